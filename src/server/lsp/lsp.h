/* lsp.h: the language server. docs/reference/lsp.md says what it offers. */
#pragma once

#include "server/caller.h"
#include "server/registry.h"
#include "server/rpc.h"

/* Serves one client to its end. Its flags override the editor's settings. It fails if the client
 * exits without a shutdown, or does not read its answers. */
cg_status lsp_serve(rpc_channel channel, registry *workspaces, caller who, cg_error *err);
