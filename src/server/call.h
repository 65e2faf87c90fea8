/* call.h: a codegraph/ method, called for a client. */
#pragma once

#include "api/api.h"
#include "server/registry.h"
#include "server/thread_pool.h"

/* One queue serves the calls of one method on one project, since they would wait for the same
 * things. */
work_queue call_queue(const workspace *base, const method *wanted, json_object *params);

/* As api_call(), with the projects of other roots taken from `workspaces`. If that is NULL they are
 * opened for the call, and handed to the client's `release`.
 *
 * Once requestTimeoutMs has passed, it sets `cancelled` and fails with CG_ETOOBIG. The time in
 * which the project is being indexed does not count, as indexTimeoutMs limits that. */
cg_status call_in_time(strbuf *out, api_client client, registry *workspaces, atomic_bool *cancelled,
                       const method *wanted, json_object *params, cg_error *err);
