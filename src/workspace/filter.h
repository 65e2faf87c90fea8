/* filter.h: the settings that choose among a project's files, for paths that no scan visits, such
 * as those of a commit. */
#pragma once

#include "config/config.h"
#include "vcs/ignore.h"

typedef struct {
    const ignore_rules *include, *exclude;
    uint32_t max_bytes;
    uint64_t digest;
    arena pool;
} file_filter;

/* Parses the setting `include` or `exclude`. */
const ignore_rules *filter_patterns(arena *pool, const string_vec *patterns);

/* A hash of the size limit and of the `include` and `exclude` patterns, in order. */
uint64_t filter_digest(const index_config *settings);

void filter_init(file_filter *out, const index_config *settings);

/* Whether `include` and `exclude` admit a file, as in a scan. `path` is relative to the root. */
bool filter_admits(const file_filter *self, const char *path);
void filter_free(file_filter *self);
