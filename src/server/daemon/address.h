/* address.h: where the daemon of one store and build is found.
 *
 * Its socket, lock and log lie in a folder of the store that only the user can enter. Whoever holds
 * the lock is the daemon, and alone may replace the socket. */
#pragma once

#include <sys/types.h>

#include "config/config.h"

typedef struct {
    char *store;  /* The indexStore setting. */
    char *folder; /* Absolute, as are the next three. */
    char *socket, *lock, *log;
} daemon_address;

/* Touches nothing on disk. */
void address_init(daemon_address *self, const config *settings);
void address_free(daemon_address *self);

/* Makes the folder if need be, and closes it to others. */
cg_status address_prepare(const daemon_address *self, cg_error *err);

/* Returns a connected socket, or -1 if no daemon of this user's takes the connection. */
int address_connect(const daemon_address *self);

/* Replaces any stale socket. */
cg_status address_listen(int *out, const daemon_address *self, cg_error *err);

/* Returns -1 for nobody, and for another user. */
int address_accept(int listener);

/* Takes the lock until the process ends or closes any descriptor of its file. A forked child does
 * not inherit it. CG_EREFUSED if another process has it. */
cg_status address_lock(int *out, const daemon_address *self, cg_error *err);

/* The process that holds the lock of that descriptor, or 0. */
pid_t address_lock_holder(int lock);
