/* client_process.h: the process that an LSP client names in `initialize`, with which its server is
 * to end. A child that inherited the server's input would otherwise keep it running. */
#pragma once

#include "server/message.h"
#include "system/process.h"

enum {
    CLIENT_PROCESS_POLL_MS = 1000
};

/* False for 0, which stands for none. */
static inline bool client_process_is_gone(int id)
{
    return id && !process_exists(id);
}

/* 0 if there is none to follow. An id that names no process from the start is one of another
 * machine or container. */
static inline int client_process_of(json_object *params)
{
    int id = json_object_get_int(json_typed_at(params, "processId", json_type_int));
    return id > 0 && !client_process_is_gone(id) ? id : 0;
}
