/* ipc.h: pipes and local sockets, between the processes of one user.
 *
 * No socket blocks, so a process that has stopped answering holds nobody up. */
#pragma once

#include "system/file.h"

/* What is written to ends[1] is read from ends[0]. */
cg_status pipe_open(descriptor ends[2], cg_error *err);

/* Makes a named pipe, and opens it for reading and writing, so that it never reaches an end. */
cg_status named_pipe_create(descriptor *out, const char *path, cg_error *err);

/* Opens a named pipe for writing. NO_DESCRIPTOR if no process has it open for reading. */
descriptor named_pipe_connect(const char *path);

/* Replaces any socket at `path`, which may have any length. */
cg_status socket_listen(descriptor *out, const char *path, cg_error *err);

/* Each gives NO_DESCRIPTOR if there is no peer, or the peer is another user. */
descriptor socket_connect(const char *path);
descriptor socket_accept(descriptor listener);
bool socket_pair(descriptor ends[2]);

/* The peer sees the end of its input. socket_hang_up() also ends this side's. */
void socket_end_output(descriptor self);
void socket_hang_up(descriptor self);

/* These wait for a peer, outside any event loop, but for no more than `timeout_ms` at a time. */

bool socket_send(descriptor self, slice bytes, int timeout_ms);

/* Appends what comes next from a socket or pipe. CG_ENOTFOUND if the peer is gone, and CG_ETOOBIG
 * if it is silent. */
cg_status ipc_receive(strbuf *out, descriptor from, int timeout_ms);
