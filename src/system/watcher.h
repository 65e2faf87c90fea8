/* watcher.h: notification of changes on disk.
 *
 * A change that was complete before watcher_drain() is called is reported by it. libuv's watcher
 * cannot promise that, and drops overflows silently. Any thread may call these. */
#pragma once

#include "system/event_loop.h"

typedef struct watcher watcher;

/* Never fails: a watcher that cannot work says so in watcher_check(). */
watcher *watcher_new(void);
void watcher_free(watcher *self);

/* A stream that is readable while there is something to drain. The caller closes it. */
stream *watcher_open_stream(const watcher *self, event_loop *loop);

/* A different limit also gives a watcher that has given up another try. */
void watcher_set_limit(watcher *self, uint32_t max_folders);

/* Watches the entries of one folder, to be reported under `relative`. Call it before listing them,
 * or a change could fall between the two. */
void watcher_add(watcher *self, const char *absolute, const char *relative);

/* Watches a file that has several hard links, since a folder hears only of writes through its own.
 * The watch counts against the limit. It belongs to the root, which is reported for any change. */
void watcher_add_file(watcher *self, const char *absolute);

typedef bool watcher_scope(const void *context, slice path);

/* Ends a scan: drops the watches that it `covers` and that were not added again since the last
 * call. */
void watcher_prune(watcher *self, watcher_scope *covers, const void *context);

/* If events were lost, the root is reported. */
typedef void watcher_report(void *context, slice path, bool is_folder);

void watcher_drain(watcher *self, watcher_report *report, void *context);

/* Fails, with the cause and any remedy, if changes may go unreported. */
cg_status watcher_check(watcher *self, cg_error *err);

uint32_t watcher_count_folders(watcher *self);

/* How many folders the system lets a user watch in all, or 0 if that is unknown, and the advice on
 * raising it. */
long watcher_system_limit(void);
const char *watcher_limit_remedy(void);
