/* client.h: reaching the daemon, and starting and stopping it. */
#pragma once

#include "api/api.h"
#include "server/daemon/address.h"
#include "server/daemon/service.h"

/* How often a request is sent to daemons that die before they answer, until it fails. */
enum {
    DAEMON_MAX_ATTEMPTS = 4
};

/* The answer to a write that is not idempotent, when its daemon dies or falls silent. */
#define DAEMON_WRITE_IN_DOUBT                                                                    \
    "the daemon stopped before it answered, so the change may or may not have been made; check " \
    "before you repeat it"

/* Starts a daemon if there is none. *out does not block, and is ready for the service's messages.
 * The error is a whole sentence for the user, who will be served without a daemon. */
cg_status daemon_connect(descriptor *out, const daemon_address *address, const service *wanted,
                         cg_error *err);

/* Fails as daemon_connect() does, for a daemon that has been silent for too long. */
cg_status daemon_give_up(cg_error *err);

/* As api_call(), on a SERVICE_CALLS. *reached is false if it fails as one of those two does. */
cg_status daemon_call(strbuf *out, bool *reached, const daemon_address *address,
                      const service *wanted, const method *verb, json_object *params,
                      cg_error *err);

/* Says that a request has been sent DAEMON_MAX_ATTEMPTS times. */
cg_status daemon_fail_for_deaths(const daemon_address *address, cg_error *err);

/* What the daemon says of itself, for the caller to put. CG_ENOTFOUND if none is running. */
cg_status daemon_describe(json_object **out, const daemon_address *address, cg_error *err);

/* Ends the daemon, by force if it must, and waits for that. Returns its id, or 0 if there was none.
 * The daemon itself must not call this. */
int daemon_stop(const daemon_address *address);
