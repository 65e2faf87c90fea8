#include "cli/delegate/job.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "assist/sessions/store.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/utf8.h"
#include "cli/delegate/opencode.h"
#include "system/file.h"
#include "system/folder.h"

#define RECORD_NAME "job.json"

enum {
    MAX_RECORD_BYTES = 256 << 20
};

char *jobs_folder(const config *settings, const char *root)
{
    char *state = config_state_folder(settings);
    session_store *store = session_store_open(settings, root);
    char *folder = cg_format("%s/jobs/%016" PRIx64, state, session_store_project_key(store));
    session_store_close(store);

    /* Release 0.1.0 named the folder by the root's path. */
    char *old = cg_format("%s/jobs/%016" PRIx64, state, hash_text(slice_of(root)));
    rename(old, folder);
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
        if (id && !*rest && access(record, F_OK) == 0)
            vec_push(out, id);
        free(record);
    }
    vec_sort(out, newest_first);
    string_vec_free(&folders);
}

static void job_init(job *self, const char *jobs, uint32_t id)
{
    *self = (job){.record = json_object_new_object()};
    json_object_object_add(self->record, "format", json_object_new_int(JOB_FORMAT));
    json_object_object_add(self->record, "id", json_object_new_int64(id));
    self->folder = arena_format(&self->pool, "%s/%u", jobs, id);
    self->prompt = arena_format(&self->pool, "%s/prompt", self->folder);
    self->events = arena_format(&self->pool, "%s/events", self->folder);
    self->complaints = arena_format(&self->pool, "%s/complaints", self->folder);
    self->control = arena_format(&self->pool, "%s/control", self->folder);
}

void job_free(job *self)
{
    json_object_put(self->record);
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
        if (mkdir(out->folder, S_IRWXU) == 0) {
            file_sync_name(out->folder);
            return CG_OK;
        }
        if (errno != EEXIST)
            return cg_fail(err, CG_EIO, "cannot make %s: %s", out->folder, strerror(errno));
    }
}

void job_set(job *self, const char *key, const char *text)
{
    strbuf valid = {0};
    utf8_append_valid(&valid, slice_of(text));
    if (valid.len)
        json_object_object_add(self->record, key, json_object_new_string(valid.data));
    strbuf_free(&valid);
}

void job_set_to_now(job *self, const char *key)
{
    char text[sizeof "2000-01-01T00:00:00Z"];
    time_t now = time(NULL);
    strftime(text, sizeof text, "%FT%TZ", gmtime(&now));
    job_set(self, key, text);
}

cg_status job_save(const job *self, cg_error *err)
{
    char *path = cg_format("%s/" RECORD_NAME, self->folder);
    int layout = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_NOSLASHESCAPE;
    cg_status status =
        file_replace(path, slice_of(json_object_to_json_string_ext(self->record, layout)), err);
    free(path);
    return status;
}

/* -1 if the job has no supervisor. */
static int open_control(const job *self)
{
    return open(self->control, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
}

static cg_status read_record(job *self, cg_error *err)
{
    strbuf text = {0};
    const char *path = arena_format(&self->pool, "%s/" RECORD_NAME, self->folder);
    cg_status status = file_read(&text, path, MAX_RECORD_BYTES, err);
    json_object *stored = json_tokener_parse(strbuf_text(&text));
    int format = member_int(stored, "format");
    if (status == CG_OK && format > JOB_FORMAT)
        status = cg_fail(err, CG_ECORRUPT, "a later release wrote it, in format %d", format);
    else if (status == CG_OK && (format < 1 || !member(stored, "state")))
        status = cg_fail(err, CG_ECORRUPT, "%s is damaged", path);
    json_object_put(status == CG_OK ? self->record : stored);
    if (status == CG_OK)
        self->record = stored;
    strbuf_free(&text);
    return status;
}

static cg_status refresh(job *self)
{
    /* In this order, since a supervisor stores the outcome before it lets go. */
    int control = open_control(self);
    if (control >= 0)
        close(control);
    cg_error cause;
    cg_status status = read_record(self, &cause);
    if (status != CG_OK) {
        job_set(self, "state", "unreadable");
        job_set(self, "error", cause.message);
    } else if (job_is(self, "running")) {
        opencode_note_progress(self);
        if (control < 0) {
            job_set(self, "state", "lost");
            job_set(self, "error", "its supervisor was killed, or the machine stopped");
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

static volatile sig_atomic_t cancel_target;

static void ask_to_cancel(int signal_number)
{
    (void)signal_number;
    int saved = errno;
    /* It fails only if the job has ended already. */
    ssize_t written = write(cancel_target, "", 1);
    (void)written;
    errno = saved;
}

/* A signal that is ignored, as under nohup, stays so. */
static void handle_endings(void (*handler)(int))
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (signal(endings[i], handler) == SIG_IGN)
            signal(endings[i], SIG_IGN);
}

static void aim_cancel_at(const job *self)
{
    signal(SIGPIPE, SIG_IGN);
    cancel_target = open_control(self);
}

void job_cancel_at_signals(const job *self)
{
    aim_cancel_at(self);
    handle_endings(ask_to_cancel);
}

void job_await(job *self)
{
    /* With no event asked for, poll() returns when the reader has gone. */
    struct pollfd control = {.fd = open_control(self)};
    if (control.fd >= 0) {
        while (poll(&control, 1, -1) < 0 && errno == EINTR) {
        }
        close(control.fd);
    }
    handle_endings(SIG_DFL);
    refresh(self);
}

void job_cancel(job *self)
{
    aim_cancel_at(self);
    ask_to_cancel(0);
    job_await(self);
}
