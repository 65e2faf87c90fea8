/* installation.h: the disk as the rules for installed dependencies see it; see lang/installed.h.
 * Private to workspace/. Any thread may call these.
 *
 * Every answer is kept with a stamp. While all stamps hold, the graph has the right dependencies.
 */
#pragma once

#include "config/config.h"
#include "graph/supplier.h"
#include "store/snapshot.h"

typedef struct installed_disk installed_disk;

/* Gives the facts of a file that is not loaded as a dependency, or NULL. */
typedef source *manifest_parser(void *context, const char *path, slice text);

/* Borrows `root`. With `may_watch`, many stamps are watched and not read again each time. */
installed_disk *installed_disk_new(const char *root, bool may_watch, manifest_parser *parse,
                                   void *context);
void installed_disk_free(installed_disk *self);

/* Forgets all answers if a stamp no longer holds, or the settings differ; and tells whether. */
bool installed_disk_refresh(installed_disk *self, const index_config *settings);
void installed_disk_forget(installed_disk *self);

needed_list installed_disk_find(installed_disk *self, const dependency_rules *rules,
                                dependent_file from, arena *pool);

/* To be called before a file is read. */
void installed_disk_note_read(installed_disk *self, const char *path);

/* The stamps, for a snapshot. */
void installed_disk_restore(installed_disk *self, const snapshot *stored);
void installed_disk_encode(installed_disk *self, strbuf *out);
