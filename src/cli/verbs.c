/* verbs.c: methods as commands. */
#include "assist/services.h"
#include "cli/catalog.h"
#include "cli/cli.h"
#include "server/message.h"

static bool says_failed(slice result)
{
    if (!slice_contains(result, "\"failed\""))
        return false;
    json_object *parsed = json_parse(result);
    bool failed = json_is_true_at(parsed, "failed");
    json_object_put(parsed);
    return failed;
}

static exit_status print_result(const cli_project *place, const method *verb, slice result,
                                bool as_json)
{
    strbuf text = {0};
    if (as_json)
        strbuf_printf(&text, "%s\n", result.ptr);
    else
        api_render(&text, verb, result,
                   (api_text_style){wants_colour(), place->settings.max_output_chars});
    exit_status status = print(strbuf_slice(&text));
    strbuf_free(&text);
    return says_failed(result) ? EXIT_FAILED : status;
}

static exit_status call_method(const invocation *call, const method *verb, json_object *params,
                               bool as_json, const char *report_file)
{
    cli_project place;
    cg_error err;
    if (project_locate(&place, call, &err) != CG_OK)
        return complain(EXIT_FAILED, "%s", err.message);
    services *unfinished = NULL;
    place.unfinished = &unfinished;
    strbuf result = {0};
    cg_status outcome = project_call(&result, &place, verb, params, &err);
    exit_status status = outcome == CG_OK ? EXIT_DONE : complain_of(outcome, &err);
    if (status == EXIT_DONE && report_file)
        status = report_write(report_file, place.root, strbuf_slice(&result));
    if (status == EXIT_DONE && (as_json || !report_file))
        status = print_result(&place, verb, strbuf_slice(&result), as_json);
    strbuf_free(&result);
    services_close(unfinished);
    project_free(&place);
    return status;
}

exit_status run_verb(const invocation *call, const method *verb)
{
    json_object *description = catalog_verb(verb), *params;
    char *report_file = NULL;
    cg_error err;
    cg_status parsed = options_to_params(&params, call, description, &err);
    if (parsed == CG_OK)
        parsed = report_take_option(&report_file, params, &err);
    exit_status status = parsed == CG_OK ? call_method(call, verb, params, call->json, report_file)
                                         : complain(EXIT_USAGE, "%s", err.message);
    free(report_file);
    json_object_put(params);
    json_object_put(description);
    return status;
}

static cg_status read_params(json_object **out, const char *given, cg_error *err)
{
    strbuf piped = {0};
    bool is_piped = strcmp(given, "-") == 0;
    cg_status status = is_piped ? read_input(&piped, err) : CG_OK;
    enum json_tokener_error problem = json_tokener_success;
    if (status == CG_OK)
        *out = json_tokener_parse_verbose(is_piped ? strbuf_text(&piped) : given, &problem);
    strbuf_free(&piped);
    return problem == json_tokener_success
               ? status
               : cg_fail(err, CG_EINVAL, "the parameters are not JSON: %s",
                         json_tokener_error_desc(problem));
}

exit_status run_call(const invocation *call)
{
    slice name = slice_of(member_text(call->params, "method"));
    const method *verb =
        api_find(name.ptr + (slice_starts_with(name, "codegraph/") ? strlen("codegraph/") : 0));
    if (!verb)
        return complain(EXIT_USAGE, "there is no method %s; see codegraph-ls --help", name.ptr);

    cg_error err;
    json_object *params = NULL;
    exit_status status = read_params(&params, member_text(call->params, "params"), &err) == CG_OK
                             ? call_method(call, verb, params, true, NULL)
                             : complain(EXIT_USAGE, "%s", err.message);
    json_object_put(params);
    return status;
}
