#include "assist/delegate/job.h"

#include <inttypes.h>

#include "assist/delegate/opencode.h"
#include "assist/sessions/store.h"
#include "base/hash.h"
#include "base/path.h"
#include "system/folder.h"
#include "system/ipc.h"

#define RECORD_NAME "job.json"

enum {
    MAX_RECORD_BYTES = 256 << 20
};

char *jobs_folder(const config *settings, const char *root)
{
    char *state = config_state_folder(&settings->index);
    session_store *store = session_store_open(settings, root);
    char *folder = cg_format("%s/jobs/%016" PRIx64, state, session_store_project_key(store));
    session_store_close(store);

    /* Release 0.1.0 named the folder by the root's path. */
    char *old = cg_format("%s/jobs/%016" PRIx64, state, hash_text(slice_of(root)));
    file_rename(old, folder, NULL);
    free(old);
    free(state);
    return folder;
}

static int newest_first(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)b, *(const uint32_t *)a);
}

void jobs_list(u32_vec *out, const char *jobs)
{
    string_vec folders = {0};
    folder_list(jobs, "", &folders);
    vec_each(folder, &folders) {
        /* A job that is being made has no record yet. */
        char *record = cg_format("%s/" RECORD_NAME, *folder), *rest;
        uint32_t id = strtoul(path_name(slice_of(*folder)).ptr, &rest, 10);
        if (id && !*rest && file_exists(record))
            vec_push(out, id);
        free(record);
    }
    vec_sort(out, newest_first);
    string_vec_free(&folders);
}

static void job_init(job *self, const char *jobs, uint32_t id)
{
    *self = (job){job_record_new(id), jobs};
    self->folder = arena_format(&self->pool, "%s/%u", jobs, id);
    self->prompt = arena_format(&self->pool, "%s/prompt", self->folder);
    self->events = arena_format(&self->pool, "%s/events", self->folder);
    self->errors = arena_format(&self->pool, "%s/errors", self->folder);
    self->control = arena_format(&self->pool, "%s/control", self->folder);
}

void job_free(job *self)
{
    arena_free(&self->pool);
    *self = (job){0};
}

cg_status job_create(job *out, const char *jobs, cg_error *err)
{
    *out = (job){0};
    if (folder_make(jobs, err) != CG_OK)
        return CG_EIO;
    u32_vec ids = {0};
    jobs_list(&ids, jobs);
    uint32_t id = ids.len ? ids.items[0] : 0;
    vec_free(&ids);
    for (;; job_free(out)) {
        job_init(out, jobs, ++id);
        cg_status status = folder_make_new(out->folder, false, err);
        if (status != CG_EREFUSED)
            return status;
    }
}

void job_set(job *self, const char **field, const char *text)
{
    if (*text && strcmp(*field, text) != 0)
        *field = arena_strdup(&self->pool, slice_of(text));
}

cg_status job_save(const job *self, cg_error *err)
{
    strbuf json = {0};
    char *path = cg_format("%s/" RECORD_NAME, self->folder);
    job_record_encode(&json, &self->record);
    cg_status status = file_replace(path, strbuf_slice(&json), err);
    free(path);
    strbuf_free(&json);
    return status;
}

static cg_status read_record(job *self, cg_error *err)
{
    strbuf json = {0};
    const char *path = arena_format(&self->pool, "%s/" RECORD_NAME, self->folder);
    cg_status status = file_read(&json, path, MAX_RECORD_BYTES, err);
    if (status == CG_OK)
        status = job_record_decode(&self->record, &self->pool, strbuf_text(&json), path, err);
    strbuf_free(&json);
    return status;
}

static cg_status refresh(job *self)
{
    /* The pipe is tried first, since a supervisor stores the outcome before it closes that. */
    descriptor control = named_pipe_connect(self->control);
    descriptor_close(control);
    cg_error cause;
    cg_status status = read_record(self, &cause);
    if (status != CG_OK) {
        self->record.state = JOB_UNREADABLE;
        job_set(self, &self->record.error, cause.message);
    } else if (self->record.state == JOB_RUNNING) {
        opencode_note_progress(self);
        if (control == NO_DESCRIPTOR) {
            self->record.state = JOB_LOST;
            self->record.error = "its supervisor was killed, or the machine stopped";
        }
    }
    return status;
}

cg_status job_load(job *out, const char *jobs, uint32_t id, cg_error *err)
{
    job_init(out, jobs, id);
    return refresh(out) == CG_ENOTFOUND
               ? cg_fail(err, CG_ENOTFOUND, "this project has no job %u", id)
               : CG_OK;
}

void job_cancel_at_signals(const job *self)
{
    process_survive_closed_pipes();
    process_divert_signals(named_pipe_connect(self->control), false);
}

/* The pipe loses its reader when the supervisor ends. */
static void await_end(job *self, slice order)
{
    event_loop *loop;
    descriptor control = named_pipe_connect(self->control);
    if (control != NO_DESCRIPTOR && event_loop_new(&loop, NULL) == CG_OK) {
        stream *supervisor = stream_open(loop, NO_DESCRIPTOR, control);
        stream_write(supervisor, &order);
        stream_want(supervisor, false, false);
        while (!stream_has_hung_up(supervisor))
            event_loop_wait(loop, NO_TIMEOUT);
        stream_close(supervisor);
        event_loop_free(loop);
    }
    descriptor_close(control);
    process_divert_signals(NO_DESCRIPTOR, false);
    refresh(self);
}

void job_await(job *self)
{
    await_end(self, SLICE(""));
}

void job_cancel(job *self)
{
    process_survive_closed_pipes();
    await_end(self, SLICE("\n"));
}
