/* daemon.h: the one process that holds a store's graphs (docs/reference/storage.md). */
#pragma once

#include "server/daemon/address.h"

/* Serves until it is idle or gets a signal to end. Once it listens, it gives up its standard
 * streams: standard error becomes the log. CG_EREFUSED if there is a daemon already. Call it once.
 */
cg_status daemon_run(const daemon_address *address, cg_error *err);
