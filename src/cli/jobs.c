/* jobs.c: the commands that follow and end jobs. */
#include "cli/jobs.h"

#include "base/json_writer.h"

enum {
    MAX_LISTED_TASK_BYTES = 60
};

static exit_status print_record(const job_record *record)
{
    strbuf out = {0};
    job_record_encode(&out, record);
    return print_line(&out);
}

static void write_access(page *text, const job_record *record)
{
    page_write(text, STYLE_PLAIN, "Job %u: %s by OpenCode's %s agent, %s", record->id, record->kind,
               record->agent, record->writes ? "which may write" : "read-only");
    if (*record->reason)
        page_write(text, STYLE_PLAIN, ", as %s", record->reason);
    page_write(text, STYLE_PLAIN, ".\n");
}

exit_status job_print_start(const job_record *record, bool as_json, bool stays)
{
    if (as_json)
        return print_record(record);
    page text = {.colour = wants_colour()};
    write_access(&text, record);
    if (stays)
        page_write(&text, STYLE_PLAIN, "\n");
    else
        page_write(&text, STYLE_FAINT, "`codegraph-ls jobs result %u --wait` gives its answer.\n",
                   record->id);
    return print_page(&text);
}

static exit_status print_answer(const job_record *record)
{
    page text = {.colour = wants_colour()};
    if (*record->answer) {
        page_write(&text, STYLE_PLAIN, "%s\n", record->answer);
        if (*record->session)
            page_write(&text, STYLE_FAINT, "\nTo follow up: --session %s\n", record->session);
    }
    return print_page(&text);
}

exit_status job_print_result(const job_record *record, bool as_json)
{
    exit_status status = as_json ? print_record(record) : print_answer(record);
    uint32_t id = record->id;
    if (record->state == JOB_DONE)
        return status;
    if (record->state == JOB_RUNNING)
        return complain(EXIT_FAILED, "job %u is still running; --wait waits for it", id);
    return complain(EXIT_FAILED, "job %u %s%s%s%s", id, record->state == JOB_FAILED ? "" : "is ",
                    job_state_name(record->state), *record->error ? ": " : "", record->error);
}

static exit_status print_details(const job_record *record, bool as_json)
{
    const struct {
        const char *label, *text;
    } rows[] = {
        {"state", job_state_name(record->state)},
        {"started", record->started_at},
        {"ended", record->ended_at},
        {"model", record->model},
        {"session", record->session},
        {"base", record->base},
        {"task", record->task},
        {"last tool", record->activity},
        {"error", record->error},
    };
    if (as_json)
        return print_record(record);
    page text = {.colour = wants_colour()};
    if (*record->kind)
        write_access(&text, record);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *label = rows[i].label;
        slice rest = slice_of(rows[i].text);
        for (slice line; slice_next(&rest, '\n', &line); label = "") {
            page_cell(&text, STYLE_NAME, "%s", label);
            page_cell(&text, STYLE_PLAIN, "%.*s", SLICE_ARGS(line));
            page_end_row(&text);
        }
    }
    return print_page(&text);
}

static void add_row(page *text, const job_record *record)
{
    const char *task = record->task;
    size_t shown = MIN(strcspn(task, "\r\n"), MAX_LISTED_TASK_BYTES);
    while ((task[shown] & 0xC0) == 0x80)
        shown--;
    page_cell(text, STYLE_NUMBER, "%u", record->id);
    page_cell(text,
              record->state == JOB_DONE      ? STYLE_GOOD
              : record->state == JOB_RUNNING ? STYLE_WARNING
                                             : STYLE_BAD,
              "%s", job_state_name(record->state));
    page_cell(text, STYLE_NAME, "%s", record->kind);
    page_cell(text, STYLE_FAINT, "%s", record->started_at);
    page_cell(text, STYLE_PLAIN, "%.*s%s", (int)shown, task, task[shown] ? "..." : "");
    page_end_row(text);
}

static exit_status list_jobs(const invocation *call, const char *jobs, const u32_vec *ids)
{
    uint32_t shown = MIN(ids->len, (uint32_t)member_int(call->params, "limit"));
    page text = {.colour = wants_colour()};
    strbuf json = {0};
    jw_object(&json, NULL);
    jw_int(&json, "total", ids->len);
    jw_array(&json, "jobs");
    for (uint32_t i = 0; i < shown; i++) {
        job each;
        job_load(&each, jobs, ids->items[i], NULL);
        each.record.answer = "";
        if (call->json)
            job_record_encode(&json, &each.record);
        else
            add_row(&text, &each.record);
        job_free(&each);
    }
    jw_end_array(&json);
    jw_end_object(&json);
    if (call->json)
        return print_line(&json);
    strbuf_free(&json);
    if (!ids->len)
        page_write(&text, STYLE_PLAIN, "This project has no jobs.\n");
    else if (shown < ids->len)
        page_write(&text, STYLE_FAINT, "%u more; raise --limit.\n", ids->len - shown);
    return print_page(&text);
}

static cg_status find_running(uint32_t *out, const char *jobs, const u32_vec *ids, cg_error *err)
{
    uint32_t count = 0;
    vec_each(id, ids) {
        job each;
        job_load(&each, jobs, *id, NULL);
        if (each.record.state == JOB_RUNNING && !count++)
            *out = *id;
        job_free(&each);
    }
    return count == 1 ? CG_OK
           : count    ? cg_fail(err, CG_EINVAL, "%u jobs are running: name one", count)
                      : cg_fail(err, CG_ENOTFOUND, "no job is running in this project");
}

static exit_status cancel(job *self, bool as_json)
{
    const job_record *record = &self->record;
    bool was_running = record->state == JOB_RUNNING;
    job_cancel(self);
    if (as_json)
        return print_record(record);
    page text = {0};
    uint32_t id = record->id;
    if (was_running && record->state == JOB_CANCELLED)
        page_write(&text, STYLE_PLAIN, "Cancelled job %u.\n", id);
    else
        page_write(&text, STYLE_PLAIN, "Job %u had already ended: %s.\n", id,
                   job_state_name(record->state));
    return print_page(&text);
}

static exit_status act(const invocation *call, const char *jobs, const u32_vec *ids)
{
    bool is_status = strcmp(call->action, "status") == 0;
    bool is_cancel = strcmp(call->action, "cancel") == 0;
    uint32_t id = member_int(call->params, "id");
    if (!id && is_status)
        return list_jobs(call, jobs, ids);
    if (!ids->len)
        return complain(EXIT_FAILED, "this project has no jobs");

    cg_error err;
    job chosen = {0};
    cg_status outcome = !id && is_cancel ? find_running(&id, jobs, ids, &err) : CG_OK;
    if (outcome == CG_OK)
        outcome = job_load(&chosen, jobs, id ? id : ids->items[0], &err);
    if (outcome == CG_OK && member_bool(call->params, "wait"))
        job_await(&chosen);
    exit_status status = outcome != CG_OK ? complain_of(outcome, &err)
                         : is_status      ? print_details(&chosen.record, call->json)
                         : is_cancel      ? cancel(&chosen, call->json)
                                          : job_print_result(&chosen.record, call->json);
    job_free(&chosen);
    return status;
}

exit_status run_jobs(const invocation *call)
{
    cli_project place;
    cg_error err;
    if (project_locate(&place, call, &err) != CG_OK)
        return complain(EXIT_FAILED, "%s", err.message);
    char *jobs = jobs_folder(&place.settings, place.root);
    u32_vec ids = {0};
    jobs_list(&ids, jobs);
    exit_status status = act(call, jobs, &ids);
    vec_free(&ids);
    free(jobs);
    project_free(&place);
    return status;
}
