/* supply.h: the files that a change makes take more from outside the project.
 *
 * A function that is replaced by a library's is not missed by its callers, though the graph has
 * nothing for them to resolve to. */
#pragma once

#include "analysis/review/files.h"
#include "base/map.h"

/* A zeroed one is filled on first use. */
typedef struct {
    bool is_filled;
    map open_files, importing_files;
} new_supply;

/* Whether the file has a new wildcard import or include, which may bring any name. */
bool supply_opens(new_supply *self, const graph_delta *delta, file_id file);

/* Whether it has a new import that binds one name. */
bool supply_has_new_import(new_supply *self, const graph_delta *delta, file_id file);
void supply_free(new_supply *self);
