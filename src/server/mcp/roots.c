/* roots.c: the folders that the host has open, for a server that it did not start in a project. */
#include "base/path.h"
#include "config/root.h"
#include "server/lsp/uri.h"
#include "server/mcp/server.h"
#include "system/clock.h"

enum {
    TIMEOUT_MS = 5000
};

void mcp_request_roots(mcp_server *self)
{
    if (!self->roots.is_followed)
        return;
    self->roots.request = rpc_request(self->connection, "roots/list", SLICE(""));
    self->roots.due_at = clock_ms() + TIMEOUT_MS;
    rpc_wake(self->connection, TIMEOUT_MS);
}

bool mcp_awaits_roots(mcp_server *self)
{
    if (!self->roots.request)
        mcp_request_roots(self);
    return self->roots.due_at;
}

static void stop_waiting(mcp_server *self)
{
    self->roots.due_at = 0;
    rpc_resume(self->connection);
}

void mcp_watch_roots(mcp_server *self)
{
    uint64_t now = clock_ms();
    if (self->roots.due_at > now)
        rpc_wake(self->connection, self->roots.due_at - now);
    else if (self->roots.due_at)
        stop_waiting(self);
}

static void add_folder(string_vec *folders, const char *uri)
{
    char *name = uri_to_name(uri), *only_a_folder = cg_format("%s/.", name), *folder;
    if (path_is_absolute(name) && root_resolve(&folder, only_a_folder, NULL) == CG_OK)
        vec_push(folders, folder);
    free(only_a_folder);
    free(name);
}

/* A refusal lists no roots. */
void mcp_take_roots(mcp_server *self, const rpc_call *answer)
{
    if (answer->answers != self->roots.request)
        return;
    char *before = cg_strdup(mcp_root(self));
    string_vec_free(&self->roots.folders);
    each_item(root, json_typed_at(answer->message.params, "roots", json_type_array))
        add_folder(&self->roots.folders, member_text(root, "uri"));
    if (strcmp(before, mcp_root(self)) != 0)
        mcp_close_projects(self);
    free(before);
    mcp_start_project(self);
    stop_waiting(self);
}

const char *mcp_root(const mcp_server *self)
{
    const char *start = self->options->root;
    vec_each(folder, &self->roots.folders)
        if (path_is_within(slice_of(start), slice_of(*folder)))
            return start;
    return self->roots.folders.len ? self->roots.folders.items[0] : start;
}
