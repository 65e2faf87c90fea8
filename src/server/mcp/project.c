/* project.c: the workspace of a connection. MCP has no message for a change of settings, so the
 * files are read again for each call. */
#include "server/mcp/server.h"

static void apply_settings(mcp_server *self, const config *settings)
{
    uint64_t digest = config_digest(settings, SCOPE_PROJECT);
    if (digest != self->applied)
        services_configure(registry_services(self->workspaces, self->base), settings);
    self->applied = digest;
}

cg_status mcp_open_project(mcp_server *self, config *settings, string_vec *problems, cg_error *err)
{
    const char *root = mcp_root(self);
    config_load_from(settings, self->options->source, root, problems);
    config_apply_from(settings, self->options->source, self->options->flags, "the command line",
                      problems);
    vec_each(folder, &self->roots.folders)
        vec_push(&settings->index.allowed_project_roots, cg_strdup(*folder));
    if (self->base && !registry_matches(self->workspaces, self->base, settings))
        mcp_close_projects(self);
    cg_status status =
        self->base ? CG_OK : registry_acquire(&self->base, self->workspaces, root, settings, err);
    if (status == CG_OK)
        apply_settings(self, settings);
    return status;
}

void mcp_start_project(mcp_server *self)
{
    config settings;
    mcp_open_project(self, &settings, NULL, NULL);
    config_free(&settings);
}

void mcp_close_projects(mcp_server *self)
{
    uv_mutex_lock(&self->lock);
    workspace *other = self->last_other;
    self->last_other = NULL;
    uv_mutex_unlock(&self->lock);
    if (other)
        registry_release(self->workspaces, other);
    if (self->base)
        registry_release(self->workspaces, self->base);
    self->base = NULL;
    self->applied = 0;
}
