/* internal.h: what the files here share. Private to system/. */
#pragma once

#include <uv.h>

#include "system/process.h"

/* Runs one of libuv's file calls on this thread, and yields its result: negative for an error. The
 * call must be one that leaves nothing to free in its request. */
#define FS_CALL(name, ...) uv_fs_##name(NULL, &(uv_fs_t){0}, __VA_ARGS__, NULL)

/* CG_OK unless `result`, which is libuv's or a negated errno, is negative. */
cg_status status_from_uv(int result, cg_error *err);

/* `stat` counts only if `result` is 0. */
file_info file_info_of(int result, const uv_stat_t *stat);

/* An empty file that has no name. NO_DESCRIPTOR on failure. */
descriptor file_open_anonymous(void);

/* Appends what one read gives, which is nothing if it would block. False at the end of the input.
 */
bool descriptor_read_some(strbuf *out, descriptor from);

uv_loop_t *event_loop_uv(event_loop *self);

/* Closes a handle of libuv that was allocated alone. Its loop frees it on the next run. */
void handle_close_and_free(void *handle);

/* Set in the environment of this program to have process_init() do what uv_spawn() cannot. */
#define LAUNCH_VARIABLE "CODEGRAPH_LAUNCH"
#define LAUNCH_TIED "tied"
#define LAUNCH_DETACHED "detached"

struct process {
    uv_process_t handle; /* First, so that it leads back to the process. */
    process_outcome outcome;
};
