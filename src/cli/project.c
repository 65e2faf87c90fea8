/* project.c: from a command line to its project. */
#include "cli/cli.h"
#include "config/root.h"
#include "server/call.h"
#include "server/daemon/client.h"
#include "server/message.h"
#include "workspace/baseline.h"

cg_status project_locate(cli_project *out, const invocation *call, cg_error *err)
{
    *out = (cli_project){.flags = call->flags};
    cg_status status =
        call->root ? root_resolve(&out->root, call->root, err) : root_find(&out->root, ".", err);
    if (status != CG_OK)
        return status;
    string_vec problems = {0};
    caller_settings(&out->settings, (caller){.flags = call->flags}, out->root, &problems);
    vec_each(problem, &problems)
        complain(EXIT_DONE, "%s", *problem);
    string_vec_free(&problems);
    return CG_OK;
}

void project_free(cli_project *self)
{
    config_free(&self->settings);
    free(self->root);
}

cg_status project_open(workspace **out, config *settings, const invocation *call, cg_error *err)
{
    cli_project place;
    cg_status status = project_locate(&place, call, err);
    if (status == CG_OK)
        status = workspace_open(out, place.root, &place.settings.index, WORKSPACE_ONE_SHOT, err);
    if (status == CG_OK)
        config_copy(settings, &place.settings);
    project_free(&place);
    return status;
}

/* Git names its index file to hooks in this variable. For `git commit --all` it is not the usual
 * one. */
static const char *staging_file_for(json_object *params)
{
    const char *path = getenv("GIT_INDEX_FILE");
    return path && *path && json_is_true_at(params, "staged") ? path : NULL;
}

static void close_services(void *unfinished, services *opened)
{
    services **kept = unfinished;
    if (kept && !*kept && !job_queue_is_idle(opened->jobs))
        *kept = opened;
    else
        services_close(opened);
}

static cg_status call_here(strbuf *out, const cli_project *self, const method *verb,
                           json_object *params, cg_error *err)
{
    api_client client = {
        .settings = &self->settings, .release = close_services, .context = self->unfinished};
    cg_status status =
        services_open(&client.project, self->root, &self->settings, WORKSPACE_ONE_SHOT, err);
    if (status != CG_OK)
        return status;
    history_set_staging_file(workspace_history(client.project->base), staging_file_for(params));
    atomic_bool cancelled = false;
    status = call_in_time(out, client, NULL, &cancelled, verb, params, err);
    close_services(self->unfinished, client.project);
    return status;
}

cg_status project_call(strbuf *out, const cli_project *self, const method *verb,
                       json_object *params, cg_error *err)
{
    /* The doctor must work when the daemon does not, and a staging file is for this call alone. */
    if (!self->settings.daemon || verb == &method_doctor || staging_file_for(params))
        return call_here(out, self, verb, params, err);

    bool reached;
    daemon_address address;
    address_init(&address, &self->settings);
    service wanted = {SERVICE_CALLS, .who.flags = self->flags, .root = self->root};
    cg_status status = daemon_call(out, &reached, &address, &wanted, verb, params, err);
    address_free(&address);
    if (reached)
        return status;
    complain(EXIT_DONE, "%s", err->message);
    return call_here(out, self, verb, params, err);
}
