/* address.h: where the daemon of one store and build is found.
 *
 * Its socket, lock and log lie in a folder of the store that only the user can enter. Whoever holds
 * the lock is the daemon, and alone may replace the socket. */
#pragma once

#include "config/config.h"

typedef struct {
    char *store;  /* The indexStore setting. */
    char *folder; /* Absolute, as are the next three. */
    char *socket, *lock, *log;
} daemon_address;

/* Touches nothing on disk. */
void address_init(daemon_address *self, const config *settings);
void address_free(daemon_address *self);
