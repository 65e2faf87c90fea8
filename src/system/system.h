/* system.h: what each kernel does in its own way. A port implements this header and watcher.h. */
#pragma once

#include <signal.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "base/slice.h"
#include "base/vec.h"

/* This process. */

/* A path that runs this very build, even if its file has been replaced since. */
const char *system_own_program(void);

/* Sets the name that ps lists. */
void system_name_process(const char *name);

/* Has this process get SIGTERM when the thread that forked it ends. */
void system_end_with_parent(void);

/* From now on, a descendant whose parent ends becomes a child of this process. */
void system_adopt_orphans(void);

/* Appends the id of each child that has not been reaped. */
void system_list_children(u32_vec *out);

/* Blocks the signals, and returns a descriptor that is readable while one is pending. */
int system_catch_signals(const sigset_t *signals);

/* The number of the next signal from that descriptor, or 0 on failure. */
int system_take_signal(int signals);

/* Files and sockets. A descriptor of -1 is a failure, with errno set. */

/* An empty file in no folder. While the descriptor is open, *path opens it here and in a child that
 * has not yet run its program. The caller frees *path in any case. */
int system_scratch_file(char **path);

/* Names a socket in `folder`, whose path may be far longer than an address has room for. The name
 * holds until the caller closes the returned descriptor. */
int system_name_socket(struct sockaddr_un *out, const char *folder, slice name);

/* As fstatat() that follows no link, but a network file system asks its server and not its cache.
 * Gives the mode, inode, links, size, and times of change and modification. */
bool system_stat_afresh(int folder, const char *name, struct stat *out);

/* When the file was made, in nanoseconds since 1970. 0 if its file system does not say. */
int64_t system_birth_time(const char *path);

bool system_peer_is_same_user(int connection);

/* How many folders a user may watch in all, or 0 if that is unknown, and how to allow more. */
long system_watch_limit(void);
const char *system_watch_remedy(void);
