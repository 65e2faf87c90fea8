/* delegate.c: the commands that start a job. None is a method, so no model can reach one as a tool
 * of ours: it has to ask its host for leave to run a command. */
#include "assist/delegate/access.h"
#include "assist/delegate/opencode.h"
#include "assist/delegate/prompt.h"
#include "base/json_writer.h"
#include "cli/jobs.h"

#define AUTH_CHECK "auth-check"

typedef struct {
    const invocation *call;
    cli_project place;
    char *jobs;
    opencode runner;

    const char *kind;
    strbuf task;
    prompt prompt;
    bool writes;
    const char *reason; /* Why it may write, or may not. */
    const char *session;
    bool continues;

    job work;
    arena pool;
    cg_error err;
} delegation;

static cg_status delegation_open(delegation *self, const invocation *call, const char *kind)
{
    *self = (delegation){.call = call, .kind = kind, .reason = "", .session = ""};
    cg_status status = project_locate(&self->place, call, &self->err);
    if (status == CG_OK)
        self->jobs = jobs_folder(&self->place.settings, self->place.root);
    return status;
}

static void delegation_close(delegation *self)
{
    job_free(&self->work);
    arena_free(&self->pool);
    strbuf_free(&self->task);
    prompt_free(&self->prompt);
    free(self->runner.path);
    free(self->jobs);
    project_free(&self->place);
}

static cg_status read_task(delegation *self)
{
    strbuf given = {0};
    each_item(word, member(self->call->params, "task"))
        strbuf_printf(&given, "%s ", json_object_get_string(word));
    cg_status status = CG_OK;
    if (slice_is(strbuf_slice(&given), "- "))
        status = read_input(&given, &self->err);
    if (status == CG_OK && strlen(strbuf_text(&given)) != given.len)
        status = cg_fail(&self->err, CG_EINVAL, "the task is not text: it holds a NUL byte");
    strbuf_add(&self->task, slice_trim(strbuf_slice(&given)));
    strbuf_free(&given);
    return status;
}

static cg_status choose_access(delegation *self)
{
    json_object *params = self->call->params;
    slice verb = access_order_to_write(strbuf_slice(&self->task));
    if (!self->task.len)
        return cg_fail(&self->err, CG_EINVAL, "rescue needs a task: say what you are stuck on");
    if (member_bool(params, "readOnly")) {
        self->reason = "--read-only was given";
    } else if (member(params, "write")) {
        self->writes = member_bool(params, "write");
        self->reason = self->writes ? "--write was given" : "--no-write was given";
    } else {
        self->writes = verb.len;
        self->reason =
            verb.len ? arena_format(&self->pool, "the task opens with \"%.*s\"", SLICE_ARGS(verb))
                     : "the task orders no change";
    }
    return self->writes ? access_check_trust(self->place.root, &self->err) : CG_OK;
}

/* OpenCode's own latest session may be a chat of the user's, so the latest job's comes first. */
static cg_status choose_session(delegation *self)
{
    bool wants_latest = member_bool(self->call->params, "continue");
    self->session = member_text(self->call->params, "session");
    self->continues = wants_latest || *self->session;
    if (wants_latest && *self->session)
        return cg_fail(&self->err, CG_EINVAL, "give --continue or --session, not both");

    cg_status status = CG_OK;
    u32_vec ids = {0};
    if (self->continues)
        jobs_list(&ids, self->jobs);
    for (uint32_t i = 0; i < ids.len && status == CG_OK; i++) {
        job earlier;
        job_load(&earlier, self->jobs, ids.items[i], NULL);
        const char *session = earlier.record.session;
        bool is_wanted = *self->session ? strcmp(session, self->session) == 0
                                        : strcmp(earlier.record.kind, AUTH_CHECK) != 0;
        if (is_wanted && earlier.record.state == JOB_RUNNING)
            status = cg_fail(&self->err, CG_EREFUSED,
                             "job %u is still running in that session: wait for it, or cancel it",
                             ids.items[i]);
        else if (is_wanted)
            self->session = arena_strdup(&self->pool, slice_of(session));
        job_free(&earlier);
    }
    vec_free(&ids);
    return status;
}

static cg_status start_job(delegation *self)
{
    job *work = &self->work;
    cg_status status = job_create(work, self->jobs, &self->err);
    if (status != CG_OK)
        return status;
    job_record *record = &work->record;
    record->kind = self->kind;
    record->root = self->place.root;
    record->task = strbuf_text(&self->task);
    record->agent = self->writes ? OPENCODE_WRITER : OPENCODE_READER;
    record->writes = self->writes;
    record->reason = self->reason;
    record->base = member_text(self->call->params, "base");
    record->model = member_text(self->call->params, "model");
    record->session = self->session;
    return opencode_start(&self->runner, work, &self->prompt, self->continues, &self->err);
}

static cg_status review_paths(strbuf *out, const string_vec *paths, void *context, cg_error *err)
{
    const delegation *self = context;
    json_object *params = json_object_new_object(), *listed = json_object_new_array();
    vec_each(path, paths)
        json_object_array_add(listed, json_object_new_string(*path));
    json_object_object_add(params, "paths", listed);
    json_object_object_add(params, "base",
                           json_object_new_string(member_text(self->call->params, "base")));
    strbuf json = {0};
    cg_status status = project_call(&json, &self->place, &method_review, params, err);
    if (status == CG_OK)
        api_render(out, &method_review, strbuf_slice(&json),
                   (api_text_style){.max_chars = self->place.settings.max_output_chars});
    json_object_put(params);
    strbuf_free(&json);
    return status;
}

/* The checks that are quick to refuse come first. */
static cg_status prepare(delegation *self)
{
    bool is_rescue = strcmp(self->kind, "rescue") == 0;
    cg_status status = read_task(self);
    if (status == CG_OK && is_rescue)
        status = choose_access(self);
    if (status == CG_OK)
        status = choose_session(self);
    if (status == CG_OK)
        status = opencode_find(&self->runner, &self->err);
    if (status != CG_OK)
        return status;
    prompt_request asked = {
        .instructions = !is_rescue     ? self->kind
                        : self->writes ? "mend"
                                       : "diagnose",
        .task = strbuf_text(&self->task),
        .base = member_text(self->call->params, "base"),
        .needs_change = !is_rescue && !self->continues,
        .root = self->place.root,
        .settings = &self->place.settings,
        .review = review_paths,
        .context = self,
    };
    status = prompt_write(&self->prompt, &asked, &self->err);
    if (*self->prompt.omission.message)
        complain(EXIT_DONE, "going on without the graph's review: %s",
                 self->prompt.omission.message);
    return status;
}

static exit_status follow(delegation *self)
{
    bool as_json = self->call->json, stays = !member_bool(self->call->params, "background");
    if (stays)
        job_cancel_at_signals(&self->work);
    exit_status status =
        as_json && stays ? EXIT_DONE : job_print_start(&self->work.record, as_json, stays);
    if (!stays)
        return status;
    job_await(&self->work);
    return job_print_result(&self->work.record, as_json);
}

exit_status run_delegate(const invocation *call)
{
    delegation self;
    cg_status outcome = delegation_open(&self, call, call->action);
    if (outcome == CG_OK)
        outcome = prepare(&self);
    if (outcome == CG_OK)
        outcome = start_job(&self);
    exit_status status = outcome == CG_OK ? follow(&self) : complain_of(outcome, &self.err);
    delegation_close(&self);
    return status;
}

/* Setup. */

/* Credentials may lie in a file, a variable or a plugin, and may be stale: only asking tells. */
static cg_status check_model(delegation *self)
{
    strbuf_add(&self->prompt.text, prompt_text(AUTH_CHECK));
    cg_status status = start_job(self);
    if (status != CG_OK)
        return status;
    job_cancel_at_signals(&self->work);
    job_await(&self->work);
    const job_record *record = &self->work.record;
    return record->state == JOB_DONE
               ? CG_OK
               : cg_fail(&self->err, CG_EIO,
                         "the model gave no answer (sign in with `opencode auth login`, or choose "
                         "another with --model): %s",
                         *record->error ? record->error : job_state_name(record->state));
}

static exit_status print_setup(const delegation *self, bool is_ready)
{
    cg_error refusal;
    bool may_write = access_check_trust(self->place.root, &refusal) == CG_OK;
    bool is_found = *self->runner.version, is_asked = self->work.record.id;
    if (self->call->json) {
        strbuf out = {0};
        jw_object(&out, NULL);
        jw_bool(&out, "ready", is_ready);
        jw_string(&out, "path", self->runner.path);
        jw_string(&out, "version", is_found ? self->runner.version : NULL);
        jw_bool(&out, "mayWrite", may_write);
        jw_raw(&out, "modelAnswers", slice_of(!is_asked ? "null" : is_ready ? "true" : "false"));
        jw_string(&out, "error", is_ready ? NULL : self->err.message);
        jw_end_object(&out);
        return print_line(&out);
    }
    if (!is_found)
        return EXIT_DONE;
    page text = {0};
    page_write(&text, STYLE_PLAIN, "OpenCode %s is at %s.\n", self->runner.version,
               self->runner.path);
    page_write(&text, STYLE_PLAIN, "%s%s.\n", may_write ? "A rescue may write here" : "Read-only: ",
               may_write ? "" : refusal.message);
    if (is_ready)
        page_write(&text, STYLE_PLAIN, "%s.\n",
                   is_asked ? "The model answers" : "--auth-check tries whether the model answers");
    return print_page(&text);
}

exit_status run_delegate_setup(const invocation *call)
{
    delegation self;
    cg_status outcome = delegation_open(&self, call, AUTH_CHECK);
    exit_status status = EXIT_DONE;
    if (outcome == CG_OK) {
        outcome = opencode_find(&self.runner, &self.err);
        if (outcome == CG_OK && member_bool(call->params, "authCheck"))
            outcome = check_model(&self);
        status = print_setup(&self, outcome == CG_OK);
    }
    if (outcome != CG_OK)
        status = complain(EXIT_FAILED, "%s", self.err.message);
    delegation_close(&self);
    return status;
}
