/* verdict.c: see verdict.h.
 *
 * A problem is an error with an id that outlasts moving lines: a function whose calls are broken,
 * or a finding. `since` is the commit that was last without it. */
#include "api/workflow/verdict.h"

#include <inttypes.h>

#include "base/json_writer.h"

enum {
    MAX_PROBLEMS = 20,
    MAX_RECORDS = 500,

    /* A busy store must hold up no answer for long, but a review is worth more than a look. */
    READING_TIMEOUT_MS = 250,
    WRITING_TIMEOUT_MS = 3000,
};

typedef struct {
    const char *id;
    const char *mended; /* What to say once it is gone. */
    const char *message;
    const char *since;
} problem;

typedef VEC(problem) problem_vec;

typedef struct {
    const review *found;
    const view *current;
    const config *settings;
    problem_vec standing;
    VEC(const char *) improved;
    arena pool;
} inquiry;

static problem problem_of_breakage(inquiry *self, const graph_delta *delta, const breakage *cause)
{
    uint64_t id =
        hash_mix(hash_text(slice_of(cause->path)), graph_decl(delta->before, cause->before)->key);
    char *message = breakage_message(delta->after, cause);
    problem made = {
        .id = arena_format(&self->pool, "calls-%016" PRIx64, id),
        .mended = arena_format(&self->pool, "The uses of `%s` in %s are no longer broken",
                               cause->name, cause->path),
        .message = arena_format(&self->pool, "%s: %s", cause->path, message),
    };
    free(message);
    return made;
}

static problem problem_of_finding(inquiry *self, const graph *g, const finding *found)
{
    const char *path = graph_path(g, found->sink.file);
    return (problem){
        .id = arena_format(&self->pool, "finding-%016" PRIx64, found->fingerprint),
        .mended = arena_format(&self->pool, "%s in %s is fixed", found->rule->title, path),
        .message = arena_format(&self->pool, "%s:%u: %s", path, flow_step_line(g, found->sink),
                                found->message),
    };
}

static const problem *problem_find(const problem_vec *among, const char *id)
{
    vec_each(each, among)
        if (strcmp(each->id, id) == 0)
            return each;
    return NULL;
}

static void keep(inquiry *self, problem found, const char *since)
{
    found.since = since;
    if (self->standing.len < MAX_PROBLEMS && !problem_find(&self->standing, found.id))
        vec_push(&self->standing, found);
}

static void list_own(inquiry *self, const char *since)
{
    const graph_delta *delta = &self->found->delta;
    vec_each(cause, &self->found->breakages.list)
        keep(self, problem_of_breakage(self, delta, cause), since);
    vec_each(each, &self->found->new_findings)
        if ((*each)->severity == FINDING_ERROR)
            keep(self, problem_of_finding(self, delta->after, *each), since);
    vec_each(each, &self->found->fixed_findings)
        vec_push(&self->improved, problem_of_finding(self, delta->before, *each).mended);
}

/* Whether one is fixed is for the review to say, which follows a finding to another file. */
static void follow_finding(inquiry *self, const problem *old)
{
    vec_each(each, &self->found->findings_after.list) {
        problem now = problem_of_finding(self, self->found->delta.after, each);
        if (each->severity == FINDING_ERROR && strcmp(now.id, old->id) == 0)
            keep(self, now, old->since);
    }
}

/* Appends what is broken between `since` and now. False if that cannot be told for sure. */
static bool list_broken_since(inquiry *self, const char *since, problem_vec *out)
{
    commit_id commit;
    project_state *then;
    if (git_oid_fromstrp(&commit, since) != 0 ||
        project_state_open(&then, self->current, &commit, self->settings, NULL) != CG_OK)
        return false;
    graph_delta delta = graph_delta_of(project_state_graph(then), self->found->delta.after);
    breakage_set broken = {0};
    breakages_of(&delta, &broken);
    vec_each(cause, &broken.list)
        vec_push(out, problem_of_breakage(self, &delta, cause));
    bool is_sure = true;
    vec_each(files, &delta.files)
        is_sure = is_sure && !file_pair_is_garbled(&delta, *files);
    breakage_set_free(&broken);
    graph_delta_free(&delta);
    project_state_release(then);
    return is_sure;
}

/* Those of one commit lie together, so each commit is compared once. */
static void follow_earlier(inquiry *self, json_object *problems)
{
    problem_vec broken = {0};
    const char *compared = "";
    bool is_sure = false;
    each_item(item, problems) {
        problem old = {member_text(item, "id"), member_text(item, "mended"),
                       member_text(item, "message"), member_text(item, "since")};
        if (!self->found->delta.files.len) {
            keep(self, old, old.since);
        } else if (slice_starts_with(slice_of(old.id), "finding")) {
            follow_finding(self, &old);
        } else {
            if (strcmp(compared, old.since) != 0) {
                broken.len = 0;
                is_sure = list_broken_since(self, compared = old.since, &broken);
            }
            const problem *now = problem_find(&broken, old.id);
            if (now || !is_sure)
                keep(self, now ? *now : old, old.since);
            else
                vec_push(&self->improved, old.mended);
        }
    }
    vec_free(&broken);
}

void verdict_write(strbuf *out, const review *found, review_sides *sides, json_object *earlier)
{
    review_side *before = &sides->before;
    inquiry self = {
        .found = found, .current = before->current, .settings = &sides->settings.judging};
    list_own(&self, review_side_name(before));
    follow_earlier(&self, member(earlier, "problems"));

    jw_int(out, "policyVersion", POLICY_VERSION);
    jw_string(out, "before", review_side_name(before));
    jw_int(out, "errors", found->errors);
    jw_int(out, "warnings", found->warnings);
    jw_array(out, "problems");
    vec_each(each, &self.standing) {
        jw_object(out, NULL);
        jw_string(out, "id", each->id);
        jw_string(out, "message", each->message);
        jw_string(out, "since", each->since);
        jw_string(out, "mended", each->mended);
        jw_end_object(out);
    }
    jw_end_array(out);
    jw_array(out, "improved");
    for (uint32_t i = 0; i < MIN(self.improved.len, MAX_PROBLEMS); i++)
        jw_string(out, NULL, self.improved.items[i]);
    jw_end_array(out);
    vec_free(&self.standing);
    vec_free(&self.improved);
    arena_free(&self.pool);
}

json_object *verdict_of(const review *found, review_sides *sides, json_object *earlier)
{
    strbuf json = {0};
    jw_object(&json, NULL);
    verdict_write(&json, found, sides, earlier);
    jw_end_object(&json);
    json_object *verdict = json_tokener_parse(strbuf_text(&json));
    strbuf_free(&json);
    return verdict;
}

bool verdict_has_brought(json_object *verdict, json_object *listed)
{
    return strcmp(member_text(listed, "since"), member_text(verdict, "before")) == 0;
}

static session_store *open_store(const reviewer *who, int timeout_ms)
{
    session_store *store = session_store_open(who->settings, workspace_root(who->base));
    session_store_set_timeout(store, timeout_ms);
    return store;
}

/* An empty transaction meets whatever a real one would, and writes nothing. */
cg_status verdict_check_store(const reviewer *who, cg_error *err)
{
    session_store *store = open_store(who, READING_TIMEOUT_MS);
    session_begin(store, SESSION_WRITE);
    cg_status status = session_finish(store, err);
    session_store_close(store);
    return status;
}

json_object *verdict_load(const reviewer *who, const char *kind, const char *key)
{
    strbuf json = {0};
    session_store *store = open_store(who, READING_TIMEOUT_MS);
    record_get(&json, NULL, store, kind, key, NULL);
    session_store_close(store);
    json_object *record = json_tokener_parse(strbuf_text(&json));
    strbuf_free(&json);
    if (member_int(record, "policyVersion") >= POLICY_VERSION)
        return record;
    json_object_put(record);
    return NULL;
}

bool verdict_store(const reviewer *who, const char *kind, const char *key, json_object *record)
{
    int layout = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_NOSLASHESCAPE;
    slice json = slice_of(json_object_to_json_string_ext(record, layout));
    session_store *store = open_store(who, WRITING_TIMEOUT_MS);
    bool is_stored = record_put(store, kind, key, json, NULL) == CG_OK;
    if (is_stored) {
        record_trim(store, kind, MAX_RECORDS, NULL);
        workspace_announce(who->base);
    }
    session_store_close(store);
    return is_stored;
}
