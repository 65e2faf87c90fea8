#include "server/daemon/log.h"

#include <stdio.h>

#include "system/clock.h"
#include "system/process.h"
#include "workspace/redact.h"

enum {
    MAX_LINE_BYTES = 1000,
    MAX_LOG_BYTES = 256 << 10, /* A larger log becomes PATH.old, in place of the one before. */
};

static cg_status redirect_to(const char *path, cg_error *err)
{
    descriptor file;
    cg_error cause;
    if (file_open(&file, path, FILE_WRITE | FILE_APPEND, &cause) != CG_OK)
        return cg_fail(err, CG_EIO, "%s: %s", path, cause.message);
    process_redirect(STANDARD_ERROR, file);
    descriptor_close(file);
    return CG_OK;
}

cg_status log_open(daemon_log *out, const char *path, cg_error *err)
{
    out->path = path;
    uv_mutex_init(&out->lock);
    return redirect_to(path, err);
}

static void rotate_if_full(const daemon_log *self)
{
    if (descriptor_stat(STANDARD_ERROR).size < MAX_LOG_BYTES)
        return;
    char *old = cg_format("%s.old", self->path);
    file_rename(self->path, old, NULL);
    free(old);
    redirect_to(self->path, NULL);
}

void log_line(daemon_log *self, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *raw = cg_vformat(format, args);
    va_end(args);
    for (char *line_break = raw; (line_break = strchr(line_break, '\n'));)
        *line_break = ' ';
    strbuf safe = {0};
    redact_append(&safe, slice_of(raw), MAX_LINE_BYTES);

    uv_mutex_lock(&self->lock);
    rotate_if_full(self);
    fprintf(stderr, "%s [%d] %s\n", clock_timestamp().text, process_own_id(), strbuf_text(&safe));
    uv_mutex_unlock(&self->lock);
    strbuf_free(&safe);
    free(raw);
}
