/* log.h: the daemon's log. It is the process's standard error, so it gets the message of a crash.
 */
#pragma once

#include <uv.h>

#include "base/error.h"

typedef struct {
    const char *path;
    uv_mutex_t lock; /* Held while a line is written. */
} daemon_log;

/* Borrows `path`. The log stays open until the process ends. */
cg_status log_open(daemon_log *out, const char *path, cg_error *err);

/* Writes one bounded line, without escapes or secrets. Any thread may call it. */
void log_line(daemon_log *self, const char *format, ...) CG_PRINTF(2, 3);
