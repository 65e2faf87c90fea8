/* serve.c: the commands that run a server, and those that manage the daemon. */

#include "api/page.h"
#include "cli/cli.h"
#include "config/root.h"
#include "server/daemon/client.h"
#include "server/daemon/daemon.h"
#include "server/daemon/relay.h"
#include "system/paths.h"
#include "vcs/worktree.h"

/* Servers. They report problems with the settings to their clients. */

static void warn(const char *text)
{
    complain(EXIT_DONE, "%s", text);
}

static cg_status serve_on(rpc_channel channel, const service *wanted, const config *settings,
                          cg_error *err)
{
    cg_status status;
    if (settings->daemon) {
        daemon_address address;
        address_init(&address, settings);
        status = relay_run(channel, &address, wanted, warn, err);
        address_free(&address);
    } else {
        registry *workspaces = registry_new();
        status = service_run(wanted, channel, workspaces, err);
        registry_free(workspaces);
    }
    return status;
}

/* A home folder is no project, even if it is a worktree of its owner's dotfiles. */
static bool is_project_worktree(const char *folder)
{
    arena pool = {0};
    worktree tree;
    char *root = NULL;
    bool is_one = root_resolve(&root, folder, NULL) == CG_OK && worktree_around(&tree, &pool, root);
    free(root);
    arena_free(&pool);
    return is_one;
}

static exit_status serve(const invocation *call, service wanted)
{
    char *root = NULL;
    path_buffer given;
    if (!call->root)
        root_find(&root, ".", NULL);
    else if (path_resolve(given, call->root))
        root = cg_strdup(given);
    else
        return complain(EXIT_FAILED, "there is no folder %s", call->root);
    wanted.root = root ? root : "";
    wanted.root_is_guess = !call->root && !is_project_worktree(wanted.root);
    wanted.who.flags = call->flags;

    cg_error err;
    config settings;
    rpc_channel channel;
    caller_settings(&settings, wanted.who, root, NULL);
    bool served = rpc_channel_of_process(&channel, &err) == CG_OK &&
                  serve_on(channel, &wanted, &settings, &err) == CG_OK;
    config_free(&settings);
    free(root);
    return served ? EXIT_DONE : complain(EXIT_FAILED, "%s", err.message);
}

exit_status run_lsp(const invocation *call)
{
    return serve(call, (service){.kind = SERVICE_LSP});
}

exit_status run_mcp(const invocation *call)
{
    bool all = strcmp(member_text(call->params, "tools"), "all") == 0;
    return serve(call, (service){SERVICE_MCP, .tools = all ? MCP_TOOLS_ALL : MCP_TOOLS_CORE});
}

/* The daemon. */

static void describe_daemon(page *text, json_object *daemon)
{
    int clients = member_int(daemon, "clients");
    page_write(text, STYLE_PLAIN, "The daemon is process %d: up %.0f s, %.0f MB, %d client%s\n",
               member_int(daemon, "pid"), json_object_get_double(member(daemon, "uptimeMs")) / 1000,
               json_object_get_double(member(daemon, "residentBytes")) / (1 << 20), clients,
               plural(clients));
    page_write(text, STYLE_FAINT, "log: %s\n", member_text(daemon, "log"));
    each_item(loaded, member(daemon, "projects")) {
        int files = member_int(loaded, "files"), users = member_int(loaded, "clients");
        page_cell(text, STYLE_PLACE, "%s", member_text(loaded, "root"));
        page_cell(text, STYLE_PLAIN, "%s", member_text(loaded, "freshness"));
        page_cell(text, STYLE_NUMBER, "%d file%s", files, plural(files));
        page_cell(text, STYLE_NUMBER, "%d client%s", users, plural(users));
        page_end_row(text);
    }
}

static exit_status show_status(const invocation *call, const daemon_address *address)
{
    cg_error err;
    json_object *daemon;
    if (daemon_describe(&daemon, address, &err) == CG_EIO)
        return complain(EXIT_FAILED, "the daemon is stuck: %s", err.message);
    page text = {.colour = wants_colour()};
    int format = JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE;
    if (call->json)
        page_write(&text, STYLE_PLAIN, "%s\n",
                   daemon ? json_object_to_json_string_ext(daemon, format) : "{\"running\":false}");
    else if (daemon)
        describe_daemon(&text, daemon);
    else
        page_write(&text, STYLE_PLAIN, "No daemon is running\n");
    json_object_put(daemon);
    return print_page(&text);
}

static exit_status stop(const invocation *call, const daemon_address *address)
{
    page text = {0};
    int daemon = daemon_stop(address);
    if (call->json)
        page_write(&text, STYLE_PLAIN, "{\"stopped\":%s}\n", daemon ? "true" : "false");
    else if (daemon)
        page_write(&text, STYLE_PLAIN, "Stopped the daemon, process %d\n", daemon);
    else
        page_write(&text, STYLE_PLAIN, "No daemon is running\n");
    return print_page(&text);
}

/* Finding another daemon is no failure: the client that started this one needs just any. */
static exit_status run_in_foreground(const daemon_address *address)
{
    cg_error err;
    return daemon_run(address, &err) == CG_EIO ? complain(EXIT_FAILED, "%s", err.message)
                                               : EXIT_DONE;
}

exit_status run_daemon(const invocation *call)
{
    config settings;
    daemon_address address;
    caller_settings(&settings, (caller){.flags = call->flags}, NULL, NULL);
    address_init(&address, &settings);
    config_free(&settings);
    exit_status status = strcmp(call->action, "status") == 0 ? show_status(call, &address)
                         : strcmp(call->action, "stop") == 0 ? stop(call, &address)
                                                             : run_in_foreground(&address);
    address_free(&address);
    return status;
}
