
#include "api/schema.h"
#include "assist/delegate/supervisor.h"
#include "cli/catalog.h"
#include "cli/cli.h"
#include "system/process.h"
#include "system/thread.h"
#include "workspace/trial.h"

typedef exit_status command(const invocation *call);

static exit_status run_trial(const invocation *call)
{
    cg_error err;
    cg_status status = trial_serve(member_text(call->params, "language"), &err);
    return status == CG_OK ? EXIT_DONE : complain_of(status, &err);
}

/* The handler of each command of commands.json. An action with no row has its command's. */
static const struct {
    const char *name;
    command *run;
} commands[] = {
    {"lsp", run_lsp},
    {"mcp", run_mcp},
    {"daemon", run_daemon},
    {"index", run_index},
    {"export", run_export},
    {"call", run_call},
    {"setup", run_setup},
    {"delegate", run_delegate},
    {"delegate setup", run_delegate_setup},
    {"jobs", run_jobs},
    {"hook claude-code", run_claude_code_hook},
    {"complete", run_complete},
    {TRIAL_COMMAND, run_trial},
    {"manual", run_manual},
};

static command *find_command(const char *name, const char *full_name)
{
    command *found = NULL;
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i].name, name) == 0 || strcmp(commands[i].name, full_name) == 0)
            found = commands[i].run;
    return found;
}

static exit_status check_and_run(command *run, invocation call, json_object *description)
{
    cg_error err;
    json_object *given;
    cg_status outcome = options_to_params(&given, &call, description, &err);
    if (outcome == CG_OK && member(description, "params"))
        outcome = schema_check_params(&call.params, member(description, "params"), given, &err);
    exit_status status = outcome == CG_OK ? run(&call) : complain_of(outcome, &err);
    json_object_put(call.params);
    json_object_put(given);
    return status;
}

static exit_status run_command(const char *name, invocation call, json_object *catalog)
{
    json_object *actions = catalog_actions(catalog, name);
    if (call.count && member(actions, *call.words)) {
        call.action = *call.words++;
        call.count--;
    }
    char *full_name = call.action ? cg_format("%s %s", name, call.action) : cg_strdup(name);
    char *arguments = catalog_arguments(catalog, name);
    exit_status status =
        call.help ? print_command_help(full_name)
        : actions && !call.action
            ? complain(EXIT_USAGE, "usage: codegraph-ls %s%s", name, arguments)
            : check_and_run(find_command(name, full_name), call, member(catalog, full_name));
    free(arguments);
    free(full_name);
    json_object_put(actions);
    return status;
}

static exit_status print_verb_help(const method *verb)
{
    char *name = api_spell(api_name(verb), SPELLING_KEBAB);
    exit_status status = print_command_help(name);
    free(name);
    return status;
}

static exit_status dispatch(invocation call)
{
    if (!call.count)
        return call.help || (!call.stdio && descriptor_is_terminal(STANDARD_INPUT))
                   ? print_help()
                   : run_lsp(&call);
    const char *name = *call.words++;
    call.count--;
    if (strcmp(name, "--version") == 0)
        return print(SLICE(PACKAGE_NAME " " PACKAGE_VERSION "\n"));
    if (strcmp(name, "help") == 0) {
        call.help = true;
        return dispatch(call);
    }

    const method *verb = api_find(name);
    if (verb)
        return call.help ? print_verb_help(verb) : run_verb(&call, verb);
    json_object *catalog = catalog_commands();
    exit_status status =
        member(catalog, name) && !strchr(name, ' ')
            ? run_command(name, call, catalog)
            : complain(EXIT_USAGE, "there is no command %s; see codegraph-ls --help", name);
    json_object_put(catalog);
    return status;
}

typedef struct {
    invocation call;
    exit_status status;
} command_line;

static void run_command_line(void *argument)
{
    command_line *work = argument;
    work->status = dispatch(work->call);
}

int main(int argc, char **argv)
{
    process_init(argv);
    if (strcmp(argv[0], SUPERVISOR_NAME) == 0)
        return supervisor_main(argc, argv);
    command_line work;
    cg_error err;
    if (options_parse(&work.call, argc - 1, argv + 1, &err) != CG_OK)
        return complain(EXIT_USAGE, "%s", err.message);

    /* The main thread's stack is the user's to limit, and deep code needs more. */
    uv_thread_t thread;
    if (thread_start(&thread, run_command_line, &work, &err) == CG_OK)
        uv_thread_join(&thread);
    else
        work.status = complain(EXIT_FAILED, "%s", err.message);
    json_object_put(work.call.flags);
    return work.status;
}
