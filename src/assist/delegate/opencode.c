#include "assist/delegate/opencode.h"

#include <inttypes.h>
#include <stdio.h>
#include <uv.h>

#include "assist/delegate/supervisor.h"
#include "base/credentials.h"
#include "base/json.h"
#include "workspace/redact.h"

#define INLINE_CONFIG "OPENCODE_CONFIG_CONTENT"

enum {
    VERSION_TIMEOUT_MS = 120000,
    MAX_STDERR_BYTES = 16 << 20,
    MAX_ERROR_BYTES = 2000,
};

/* Finding. */

/* Version 1 prints "1.19.5", and version 2 "opencode v2.2.5". */
static cg_status ask_version(opencode *self, cg_error *err)
{
    process_outcome outcome;
    strbuf said = {0};
    cg_status status = process_run(&outcome, (char *[]){self->path, "--version", NULL}, SLICE(""),
                                   &said, VERSION_TIMEOUT_MS, err);
    const char *number = strbuf_text(&said) + strcspn(strbuf_text(&said), "0123456789");
    if (status == CG_OK &&
        (!process_succeeded(outcome) || sscanf(number, "%31s", self->version) != 1))
        status = cg_fail(err, CG_EIO, "`%s --version` gives no version", self->path);
    strbuf_free(&said);
    return status;
}

cg_status opencode_find(opencode *out, cg_error *err)
{
    *out = (opencode){.path = process_find("opencode")};
    return out->path ? ask_version(out, err)
                     : cg_fail(err, CG_ENOTFOUND,
                               "`opencode` is not on the PATH: install OpenCode, then sign in with "
                               "`opencode auth login`");
}

/* Starting. */

/* The member `key`, made an object if it is none. */
static json_object *object_at(json_object *parent, const char *key)
{
    if (!json_object_is_type(member(parent, key), json_type_object))
        json_object_object_add(parent, key, json_object_new_object());
    return member(parent, key);
}

#define READING_TOOLS "read grep glob"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

static bool starts_reading_tool(const char *start)
{
    for (slice rest = SLICE(READING_TOOLS), tool; slice_next(&rest, ' ', &tool);)
        if (slice_starts_with(tool, start))
            return true;
    return false;
}

static void deny(json_object *rules, const char *pattern)
{
    json_object_object_add(rules, pattern, json_object_new_string("deny"));
}

/* Denies every tool whose name begins with `start`, except the reading ones. The last rule that
 * matches wins, so to deny "*" and allow those again would undo the user's limits on reading, and
 * OpenCode's own on .env files. Patterns have no negation, so the other names are spelled out. */
static void deny_all_but_reading(json_object *rules, arena *pool, const char *start)
{
    if (slice_among(slice_of(start), READING_TOOLS)) {
        deny(rules, arena_format(pool, "%s?*", start));
    } else if (!starts_reading_tool(start)) {
        deny(rules, arena_format(pool, "%s*", start));
    } else {
        if (*start)
            deny(rules, start);
        for (const char *next = NAME_CHARACTERS; *next; next++)
            deny_all_but_reading(rules, pool, arena_format(pool, "%s%c", start, *next));
    }
}

/* No rule keeps `grep` from a file, other than git's ignoring it. */
static void deny_secrets(json_object *rules, arena *pool, const string_vec *withheld)
{
    string_vec patterns = {0};
    credentials_list_patterns(&patterns);
    vec_each(pattern, &patterns)
        deny(object_at(rules, "read"), *pattern);
    string_vec_free(&patterns);
    vec_each(path, withheld)
        deny(object_at(rules, "read"), arena_format(pool, "*%s", *path));
    if (withheld->len)
        deny(rules, "grep");
}

/* An agent's own rules come after those for all agents. Any configuration can add to an agent that
 * it can name, so this one's name has a random ending. */
static cg_status define_reader(const char **agent, char **variable, arena *pool,
                               const string_vec *withheld, cg_error *err)
{
    uint64_t ending;
    if (uv_random(NULL, NULL, &ending, sizeof ending, 0, NULL) != 0)
        return cg_fail(err, CG_EIO, "the system gives no random numbers");
    *agent = arena_format(pool, OPENCODE_READER "-%016" PRIx64, ending);

    const char *given = getenv(INLINE_CONFIG);
    json_object *settings = json_tokener_parse(given && *given ? given : "{}");
    bool is_object = json_object_is_type(settings, json_type_object);
    if (is_object) {
        json_object *reader = object_at(object_at(settings, "agent"), *agent);
        json_object_object_add(reader, "mode", json_object_new_string("primary"));
        deny_all_but_reading(object_at(reader, "permission"), pool, "");
        deny_secrets(member(reader, "permission"), pool, withheld);

        /* Reading a file starts its language server, which may build the project. */
        json_object_object_add(settings, "lsp", json_object_new_boolean(false));
        *variable =
            arena_format(pool, INLINE_CONFIG "=%s",
                         json_object_to_json_string_ext(settings, JSON_C_TO_STRING_NOSLASHESCAPE));
    }
    json_object_put(settings);
    return is_object ? CG_OK : cg_fail(err, CG_EREFUSED, INLINE_CONFIG " is not a JSON object");
}

cg_status opencode_start(const opencode *self, job *work, const prompt *input, bool continues,
                         cg_error *err)
{
    const job_record *record = &work->record;
    const char *agent = OPENCODE_WRITER;
    char *variable = NULL;
    cg_status status = record->writes
                           ? CG_OK
                           : define_reader(&agent, &variable, &work->pool, &input->withheld, err);
    if (status != CG_OK)
        return status;

    VEC(char *) argv = {0};
    vec_push(&argv, self->path);
    vec_push(&argv, "run");
    vec_push(&argv, "--format=json");

    /* Without this flag, version 2 leaves the work to a service, which neither our rules nor a
     * cancel reach. */
    if (strtol(self->version, NULL, 10) >= 2)
        vec_push(&argv, "--standalone");

    /* With "=", no value can be taken for a flag. */
    vec_push(&argv, arena_format(&work->pool, "--agent=%s", agent));
    if (*record->model)
        vec_push(&argv, arena_format(&work->pool, "--model=%s", record->model));
    if (*record->session)
        vec_push(&argv, arena_format(&work->pool, "--session=%s", record->session));
    else if (continues)
        vec_push(&argv, "--continue");
    else
        vec_push(&argv, arena_format(&work->pool, "--title=" PACKAGE_NAME " %s %u", record->kind,
                                     record->id));
    vec_push(&argv, NULL);

    /* The prompt is its input: an argument is limited in size, shown by ps, and requoted. */
    status = file_replace(work->prompt, strbuf_slice(&input->text), err);
    if (status == CG_OK)
        status = supervisor_start(work, argv.items, variable, err);
    vec_free(&argv);
    return status;
}

/* Reading its events, which are JSON Lines. */

typedef struct {
    strbuf answer; /* What the model has said since it last used a tool. */
    strbuf activity, failure;
} transcript;

static void read_event(transcript *self, json_object *event)
{
    const char *type = member_text(event, "type");
    json_object *part = member(event, "part"), *state = member(part, "state");
    if (strcmp(type, "text") == 0) {
        slice text = slice_trim(slice_of(member_text(part, "text")));
        strbuf_printf(&self->answer, "%s%.*s", self->answer.len && text.len ? "\n\n" : "",
                      SLICE_ARGS(text));
    } else if (strcmp(type, "tool_use") == 0) {
        strbuf_truncate(&self->answer, 0);
        strbuf_truncate(&self->activity, 0);
        strbuf_printf(&self->activity, "%s%s%s", member_text(part, "tool"),
                      member(state, "error") ? ": " : "", member_text(state, "error"));
    } else if (strcmp(type, "error") == 0) {
        json_object *error = member(event, "error");
        json_object *details = member(error, "data") ? member(error, "data") : error;
        strbuf_printf(&self->failure, "%s\n",
                      member(details, "message") ? member_text(details, "message")
                                                 : member_text(event, "error"));
    }
}

static transcript read_events(job *work)
{
    transcript seen = {0};
    strbuf events = {0};
    file_read(&events, work->events, INT32_MAX, NULL);
    for (slice rest = strbuf_slice(&events), line; slice_next(&rest, '\n', &line);) {
        json_object *event = json_parse(line);
        job_set(work, &work->record.session, member_text(event, "sessionID"));
        read_event(&seen, event);
        json_object_put(event);
    }
    strbuf_free(&events);
    job_set(work, &work->record.answer, strbuf_text(&seen.answer));
    return seen;
}

static void transcript_free(transcript *self)
{
    strbuf_free(&self->answer);
    strbuf_free(&self->activity);
    strbuf_free(&self->failure);
}

void opencode_note_progress(job *work)
{
    transcript seen = read_events(work);
    job_set(work, &work->record.activity, strbuf_text(&seen.activity));
    transcript_free(&seen);
}

static void explain_failure(job *work, const transcript *seen, process_outcome outcome)
{
    strbuf why = {0}, errors = {0}, safe = {0};
    if (seen->failure.len)
        strbuf_add(&why, strbuf_slice(&seen->failure));
    else if (outcome.state != PROCESS_EXITED)
        strbuf_printf(&why, "OpenCode was ended by signal %d\n", outcome.code);
    else if (outcome.code)
        strbuf_printf(&why, "OpenCode exited with status %d\n", outcome.code);
    else
        strbuf_printf(&why, "OpenCode stopped without an answer%s%s\n",
                      seen->activity.len ? ", after " : "", strbuf_text(&seen->activity));
    file_read(&errors, work->errors, MAX_STDERR_BYTES, NULL);
    size_t tail = errors.len - MIN(errors.len, MAX_ERROR_BYTES / 2);
    strbuf_add(&why, slice_cut(strbuf_slice(&errors), tail, errors.len));
    redact_append(&safe, slice_trim(strbuf_slice(&why)), MAX_ERROR_BYTES);
    job_set(work, &work->record.error, strbuf_text(&safe));
    strbuf_free(&safe);
    strbuf_free(&errors);
    strbuf_free(&why);
}

/* OpenCode's exit status does not show success: it is 0 when it stops at a permission that it
 * cannot ask for. */
void opencode_note_outcome(job *work, process_outcome outcome)
{
    transcript seen = read_events(work);
    bool succeeded = process_succeeded(outcome) && seen.answer.len && !seen.failure.len;
    work->record.state = succeeded ? JOB_DONE : JOB_FAILED;
    if (!succeeded)
        explain_failure(work, &seen, outcome);
    transcript_free(&seen);
}
