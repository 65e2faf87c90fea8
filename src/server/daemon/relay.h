/* relay.h: `lsp` and `mcp` as thin clients of the daemon. */
#pragma once

#include "server/daemon/address.h"
#include "server/daemon/service.h"

/* Passes messages between `channel` and the daemon until the service ends, and fails as that does.
 * If no daemon can be had, or it falls silent, it says why through `warn` and serves in this
 * process. */
cg_status relay_run(rpc_channel channel, const daemon_address *address, const service *wanted,
                    void (*warn)(const char *text), cg_error *err);
