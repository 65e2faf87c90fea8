/* hook.c: Claude Code's after-edit hook. It lives here so that the plugin needs no interpreter.
 *
 * Claude Code takes status 2 as a message for the model, so no bad event may end with it. */
#include "base/json_writer.h"
#include "cli/cli.h"
#include "config/root.h"

static exit_status tell_model(const char *text)
{
    strbuf out = {0};
    jw_object(&out, NULL);
    jw_object(&out, "hookSpecificOutput");
    jw_string(&out, "hookEventName", "PostToolUse");
    jw_string(&out, "additionalContext", text);
    jw_end_object(&out);
    jw_end_object(&out);
    return print_line(&out);
}

/* The root that a client started in `folder` reaches the file through, or NULL. */
static char *root_reaching(const invocation *call, const char *folder, const char *file)
{
    char *top = NULL, *own = NULL, *root = NULL;
    if (folder && root_find(&top, folder, NULL) == CG_OK &&
        root_resolve(&own, top, NULL) == CG_OK) {
        config settings;
        caller_settings(&settings, (caller){.flags = call->flags}, own, NULL);
        root_confine_project(&root, own, file, &settings, NULL);
        config_free(&settings);
    }
    free(own);
    free(top);
    return root;
}

/* The event's folder follows every `cd` of Claude's shell, so the host's project comes first. NULL
 * if the file is in neither. */
static char *root_of_edit(const invocation *call, const char *shell_folder, const char *file)
{
    char *root = root_reaching(call, getenv("CLAUDE_PROJECT_DIR"), file);
    return root ? root : root_reaching(call, shell_folder, file);
}

static cg_status ask_about_edit(strbuf *out, const invocation *call, json_object *event,
                                cg_error *err)
{
    json_object *path = member(member(event, "tool_input"), "file_path");
    if (!path || !member(event, "session_id") || !*member_text(event, "cwd"))
        return cg_fail(err, CG_EINVAL,
                       "the event must be JSON with session_id, cwd and tool_input.file_path");
    invocation there = *call;
    char *root = call->root
                     ? cg_strdup(call->root)
                     : root_of_edit(call, member_text(event, "cwd"), json_object_get_string(path));
    if (!root)
        return CG_OK;
    there.root = root;
    cli_project place;
    cg_status status = project_locate(&place, &there, err);
    free(root);
    if (status != CG_OK)
        return status;

    json_object *params = json_object_new_object(), *paths = json_object_new_array();
    json_object_array_add(paths, json_object_get(path));
    json_object_object_add(params, "paths", paths);
    json_object_object_add(params, "hostSessionId", json_object_get(member(event, "session_id")));
    status = project_call(out, &place, &method_agentEdit, params, err);
    json_object_put(params);
    project_free(&place);
    return status;
}

exit_status run_claude_code_hook(const invocation *call)
{
    cg_error err;
    strbuf input = {0}, answer = {0};
    cg_status outcome = read_input(&input, &err);
    json_object *event = json_tokener_parse(strbuf_text(&input));
    if (outcome == CG_OK)
        outcome = ask_about_edit(&answer, call, event, &err);
    json_object *result = json_tokener_parse(strbuf_text(&answer));

    /* A folder that is refused, such as the home folder, is no project to report on. */
    exit_status status = EXIT_DONE;
    if (outcome != CG_OK && outcome != CG_EREFUSED)
        status = complain(EXIT_FAILED, "%s", err.message);
    else if (*member_text(result, "text"))
        status = tell_model(member_text(result, "text"));
    json_object_put(result);
    json_object_put(event);
    strbuf_free(&answer);
    strbuf_free(&input);
    return status;
}
