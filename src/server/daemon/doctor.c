/* doctor.c: the method that checks what the program depends on. It lies here, not with the other
 * methods, because it asks the daemon. It indexes nothing, so it works when indexing does not. */

#include "api/method.h"
#include "server/daemon/client.h"
#include "system/folder.h"
#include "system/process.h"
#include "system/watcher.h"
#include "vcs/repository.h"

enum {
    MEGABYTE = 1 << 20,
    LOW_SPACE_MEGABYTES = 200,

    /* Linux's old default, which one large project and an editor use up. */
    FEW_WATCHES = 8192,
};

typedef enum {
    CHECK_OK,
    CHECK_WARNING,
    CHECK_FAILED,
} check_state;

typedef struct {
    request *rq;
    const char *root;
    json_object *loaded; /* What the daemon says of this project, if it has it. */
    bool failed;
} checkup;

#define TEXT(...) arena_format(&self->rq->pool, __VA_ARGS__)

static void report(checkup *self, const char *name, check_state state, const char *detail,
                   const char *remedy)
{
    static const char *const states[] = {"ok", "warning", "failed"};
    strbuf *out = self->rq->out;
    jw_object(out, NULL);
    jw_string(out, "name", name);
    jw_string(out, "state", states[state]);
    jw_string(out, "detail", detail);
    if (remedy)
        jw_string(out, "remedy", remedy);
    jw_end_object(out);
    self->failed |= state == CHECK_FAILED;
}

static void check_configuration(checkup *self)
{
    config loaded;
    string_vec problems = {0};
    config_load_from(&loaded, self->rq->client->source, self->root, &problems);
    vec_each(problem, &problems)
        report(self, "configuration", CHECK_FAILED, *problem,
               "Mend or remove that entry: it is ignored as it stands.");
    if (!problems.len)
        report(self, "configuration", CHECK_OK, "every setting is valid", NULL);
    string_vec_free(&problems);
    config_free(&loaded);
}

static cg_status try_writing(checkup *self, const char *folder, cg_error *err)
{
    cg_status status = folder_make(folder, err);
    if (status != CG_OK)
        return status;
    cg_error cause;
    char *path = TEXT("%s/doctor-%d", folder, process_own_id());
    file_remove(path, NULL);
    status = file_write(path, SLICE("\n"), FILE_NEW, &cause);
    file_remove(path, NULL);
    return status == CG_OK ? CG_OK
                           : cg_fail(err, CG_EIO, "cannot write in %s: %s", folder, cause.message);
}

static void check_folder(checkup *self, const char *folder)
{
    cg_error err;
    if (try_writing(self, folder, &err) != CG_OK) {
        report(self, "store", CHECK_FAILED, err.message,
               "Make it writable, or set CODEGRAPH_LS_STORE to a folder that is.");
        return;
    }
    unsigned long long megabytes = folder_free_bytes(folder) / MEGABYTE;
    bool low = megabytes < LOW_SPACE_MEGABYTES;
    report(self, "store", low ? CHECK_WARNING : CHECK_OK,
           TEXT("%s is writable, with %llu MB free", folder, megabytes),
           low ? "Run `" PACKAGE_NAME " gc`, or free some space." : NULL);
}

static void check_store(checkup *self)
{
    char *cache = config_cache_folder(&self->rq->client->settings->index);
    char *state = config_state_folder(&self->rq->client->settings->index);
    check_folder(self, cache);
    if (strcmp(cache, state) != 0)
        check_folder(self, state);
    free(state);
    free(cache);
}

static void note_project(checkup *self, json_object *daemon)
{
    each_item(subject, member(daemon, "projects"))
        if (!self->loaded && strcmp(member_text(subject, "root"), self->root) == 0)
            self->loaded = json_object_get(subject);
}

static void check_daemon(checkup *self)
{
    cg_error err;
    json_object *daemon = NULL;
    daemon_address address;
    address_init(&address, self->rq->client->settings);
    if (!self->rq->client->settings->daemon)
        report(self, "daemon", CHECK_OK, "turned off by the `daemon` setting", NULL);
    else if (folder_make_private(address.folder, &err) != CG_OK)
        report(self, "daemon", CHECK_FAILED, TEXT("none can start: %s", err.message),
               "Mend the store, or set CODEGRAPH_LS_DAEMON=0 to do without a daemon.");
    else if (daemon_describe(&daemon, &address, &err) == CG_EIO)
        report(self, "daemon", CHECK_FAILED, err.message,
               TEXT("Stop it: the next request starts another. Its log is %s.", address.log));
    else if (!daemon)
        report(self, "daemon", CHECK_OK, "not running; the next request starts it", NULL);
    else
        report(self, "daemon", CHECK_OK, TEXT("running as process %d", member_int(daemon, "pid")),
               NULL);
    note_project(self, daemon);
    json_object_put(daemon);
    address_free(&address);
}

static void check_watcher(checkup *self)
{
    cg_error err;
    watcher *probe = watcher_new();
    const char *problem = watcher_check(probe, &err) != CG_OK
                              ? err.message
                              : member_text(self->loaded, "watchProblem");
    watcher_free(probe);
    long limit = watcher_system_limit();
    bool few = limit && limit <= FEW_WATCHES;
    if (*problem)
        report(self, "watcher", CHECK_WARNING, problem,
               "Raise that limit. Until then answers are right, but slower.");
    else
        report(self, "watcher", few ? CHECK_WARNING : CHECK_OK,
               limit ? TEXT("the system allows %ld watched folders", limit) : "it works",
               few ? watcher_limit_remedy() : NULL);
}

static void check_git(checkup *self)
{
    cg_error err;
    git_repository *repository;
    cg_status status = repository_open(&repository, self->root, &err);
    if (status == CG_OK) {
        report(self, "git", CHECK_OK, TEXT("%s is readable", git_repository_path(repository)),
               NULL);
        git_repository_free(repository);
    } else if (status == CG_ENOTFOUND) {
        report(self, "git", CHECK_WARNING, TEXT("%s is in no repository", self->root),
               "Indexing works. For methods that read changes or history, run `git init`.");
    } else {
        report(self, "git", CHECK_WARNING, err.message,
               "Indexing works. For methods that read changes or history, use a plain clone.");
    }
}

/* Only a daemon that has the project loaded knows of problems with its index. */
static void check_index(checkup *self)
{
    const char *unindexed = member_text(self->loaded, "indexProblem");
    const char *unsaved = member_text(self->loaded, "storeProblem");
    if (*unindexed)
        report(self, "index", CHECK_FAILED, unindexed, "Mend that, and ask again.");
    if (*unsaved)
        report(self, "index", CHECK_FAILED, unsaved,
               "Free some space or make the store writable: the next change is saved.");
}

static cg_status run(request *rq)
{
    checkup self = {rq, .root = workspace_root(rq->base)};
    jw_array(rq->out, "checks");
    check_configuration(&self);
    check_store(&self);
    check_daemon(&self);
    check_watcher(&self);
    check_git(&self);
    check_index(&self);
    jw_end_array(rq->out);
    jw_bool(rq->out, "failed", self.failed);
    json_object_put(self.loaded);
    return CG_OK;
}

static void render(page *out, json_object *result)
{
    each_item(check, member(result, "checks")) {
        const char *state = member_text(check, "state");
        page_style style = strcmp(state, "ok") == 0        ? STYLE_GOOD
                           : strcmp(state, "warning") == 0 ? STYLE_WARNING
                                                           : STYLE_BAD;
        page_cell(out, style, "%s", state);
        page_cell(out, STYLE_NAME, "%s", member_text(check, "name"));
        page_cell(out, STYLE_PLAIN, "%s", member_text(check, "detail"));
        page_end_row(out);
        if (!member(check, "remedy"))
            continue;
        page_cell(out, STYLE_PLAIN, "%s", "");
        page_cell(out, STYLE_PLAIN, "%s", "");
        page_cell(out, STYLE_PLAIN, "%s", member_text(check, "remedy"));
        page_end_row(out);
    }
}

METHOD(doctor, NEEDS_NOTHING, run, render);
