/* cli.h: what the commands share. */
#pragma once

#include "api/api.h"
#include "api/json.h"
#include "api/page.h"
#include "server/caller.h"

typedef enum {
    EXIT_DONE,
    EXIT_FAILED,
    EXIT_USAGE,
} exit_status;

/* The command line, with the options that every command takes removed. */
typedef struct {
    char **words; /* What follows the command's name. */
    int count;
    const char *root; /* As given, or NULL. */
    bool json, help, stdio;
    json_object *flags; /* Settings, by name. */

    /* Of a command that is not a method. */
    const char *action;  /* The second word of its name, if it has one. */
    json_object *params; /* Checked, with defaults filled in. */
} invocation;

/* output.c */

/* Prints the message to standard error and returns `status`. */
exit_status complain(exit_status status, const char *format, ...) CG_PRINTF(2, 3);

/* As complain(), for a failed call, with the exit status that suits it. */
exit_status complain_of(cg_status failure, const cg_error *err);

/* Writes to standard output. Fails with a message if it could not all be written. */
exit_status print(slice text);

/* As print(), for a line that lacks its break, and for a page. Either is freed. */
exit_status print_line(strbuf *line);
exit_status print_page(page *text);
bool wants_colour(void);

/* Replaces the content of `out` with standard input, if that is no larger than a message may be. */
cg_status read_input(strbuf *out, cg_error *err);

/* options.c */

/* Sorts `argv` in place. On success the caller puts out->flags. */
cg_status options_parse(invocation *out, int argc, char **argv, cg_error *err);

/* The parameters of a verb, from its flags and positional words. The caller puts *out. */
cg_status options_to_params(json_object **out, const invocation *call, json_object *description,
                            cg_error *err);

/* project.c */

typedef struct {
    char *root;
    config settings;
    json_object *flags; /* The invocation's. */

    /* Optional. Receives a project whose background work outlasts project_call(), so that the
     * caller can print the result before it waits in services_close(). */
    services **unfinished;
} cli_project;

/* Finds the root and loads the settings, printing any problem with them. A failure leaves nothing
 * that needs freeing. */
cg_status project_locate(cli_project *out, const invocation *call, cg_error *err);
void project_free(cli_project *self);

/* As api_call(): in the daemon if there is one to use, else in this process. */
cg_status project_call(strbuf *out, const cli_project *self, const method *verb,
                       json_object *params, cg_error *err);

/* Locates the project, then opens the workspace in this process. */
cg_status project_open(workspace **out, config *settings, const invocation *call, cg_error *err);

/* report.c */

/* If `params` have --html, puts what the page needs in its place. The caller frees *file, which is
 * otherwise NULL. */
cg_status report_take_option(char **file, json_object *params, cg_error *err);
exit_status report_write(const char *file, const char *root, slice result);

/* The commands. */

exit_status run_lsp(const invocation *call);
exit_status run_mcp(const invocation *call);
exit_status run_daemon(const invocation *call);
exit_status run_index(const invocation *call);
exit_status run_export(const invocation *call);
exit_status run_call(const invocation *call);
exit_status run_setup(const invocation *call);
exit_status run_delegate(const invocation *call);
exit_status run_delegate_setup(const invocation *call);
exit_status run_jobs(const invocation *call);
exit_status run_claude_code_hook(const invocation *call);
exit_status run_complete(const invocation *call);
exit_status run_manual(const invocation *call);
exit_status run_verb(const invocation *call, const method *verb);
exit_status print_help(void);

/* `name` is one of the catalog's. */
exit_status print_command_help(const char *name);
