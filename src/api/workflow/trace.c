/* trace.c: see trace.h. */
#include "api/workflow/trace.h"

#include "analysis/navigate/present.h"
#include "api/page.h"
#include "base/json_writer.h"

enum {
    MAX_SYMBOLS = 10,
    MAX_RECOMMENDATIONS = 5,
    MAX_NAMES = 3, /* In one recommendation. */
    MAX_ATTEMPTS = 3,
};

typedef struct {
    strbuf out;
    const review *found;
    VEC(const char *) recommendations;
    arena pool;
} draft;

/* What changed, and why that matters. */

static const char *name_of(draft *self, const graph *g, symbol s)
{
    strbuf name = {0};
    present_qualified_name(&name, g, s);
    const char *path = graph_path(g, s.file);
    const char *told = s.decl ? arena_format(&self->pool, "`%s` in %s", strbuf_text(&name), path)
                              : arena_format(&self->pool, "the top level of %s", path);
    strbuf_free(&name);
    return told;
}

static void write_changes(draft *self)
{
    const review *found = self->found;
    const graph_delta *delta = &found->delta;
    uint32_t symbols = found->symbols.len, files = delta->files.len;
    jw_string(&self->out, "whatChanged",
              symbols ? arena_format(&self->pool, "%u symbol%s in %u source file%s", symbols,
                                     plural(symbols), files, plural(files))
                      : "No code");
    jw_array(&self->out, "changes");
    for (uint32_t i = 0; i < MIN(symbols, MAX_SYMBOLS); i++) {
        const symbol_change *change = &found->symbols.items[i].change;
        bool is_resigned = change->kind == CHANGE_EDITED && change->in_signature;
        jw_string(&self->out, NULL,
                  arena_format(&self->pool, "%s %s%s", change_kind_name(change->kind),
                               is_resigned ? "the signature of " : "",
                               change->after.file ? name_of(self, delta->after, change->after)
                                                  : name_of(self, delta->before, change->before)));
    }
    jw_end_array(&self->out);
}

static void write_count(draft *self, uint32_t count, const char *noun)
{
    if (count)
        jw_string(&self->out, NULL,
                  arena_format(&self->pool, "it reaches %u %s%s", count, noun, plural(count)));
}

static void write_significance(draft *self)
{
    const review *found = self->found;
    jw_string(&self->out, "risk", risk_level_name(found->risk));
    jw_array(&self->out, "whyItMatters");
    for (concern which = 0; which < CONCERN_COUNT; which++) {
        uint32_t count = found->concerns[which];
        if (count)
            jw_string(&self->out, NULL,
                      arena_format(&self->pool, "%u %s", count, concern_of_review(which, count)));
    }
    write_count(self, found->routes.len, "route");
    write_count(self, found->entry_points.len, "entry point");
    write_count(self, found->reach.dependents.len - found->reach.tests, "dependent");
    jw_end_array(&self->out);
}

/* Recommendations, the weightiest first. */

static void recommend_for(draft *self, const char *deed, const symbol_vec *symbols)
{
    strbuf text = {0};
    for (uint32_t i = 0; i < MIN(symbols->len, MAX_NAMES); i++)
        strbuf_printf(&text, "%s %s", i ? "," : deed,
                      name_of(self, self->found->delta.after, symbols->items[i]));
    if (symbols->len > MAX_NAMES)
        strbuf_printf(&text, " and %u more", symbols->len - MAX_NAMES);
    if (text.len)
        vec_push(&self->recommendations, arena_strdup(&self->pool, strbuf_slice(&text)));
    strbuf_free(&text);
}

static void recommend_against(draft *self, concern which, const char *deed)
{
    symbol_vec raising = {0};
    vec_each(each, &self->found->symbols)
        if (each->concerns >> which & 1)
            vec_push(&raising, each->change.after);
    recommend_for(self, deed, &raising);
    vec_free(&raising);
}

static void recommend_fixes(draft *self, finding_severity level)
{
    const graph *g = self->found->delta.after;
    vec_each(each, &self->found->new_findings) {
        const finding *found = *each;
        if (found->severity == level)
            vec_push(&self->recommendations,
                     arena_format(&self->pool, "Fix %s:%u (%s). %s",
                                  graph_path(g, found->sink.file), flow_step_line(g, found->sink),
                                  found->rule->title, found->rule->advice));
    }
}

static void write_recommendations(draft *self)
{
    const review *found = self->found;
    vec_each(cause, &found->breakages.list) {
        uint32_t uses = cause->uses.len;
        vec_push(&self->recommendations,
                 arena_format(&self->pool, "Mend the %u broken use%s of `%s` in %s", uses,
                              plural(uses), cause->name, cause->path));
    }
    recommend_fixes(self, FINDING_ERROR);
    recommend_fixes(self, FINDING_WARNING);
    recommend_for(self, "Run", &found->tests);
    recommend_against(self, CONCERN_UNTESTED, "Add a test that reaches");
    recommend_against(self, CONCERN_COMPLEX, "Simplify");
    recommend_for(self, "Remove or use", &found->newly_dead);

    jw_array(&self->out, "recommendations");
    for (uint32_t i = 0; i < MIN(self->recommendations.len, MAX_RECOMMENDATIONS); i++)
        jw_string(&self->out, NULL, self->recommendations.items[i]);
    jw_end_array(&self->out);
}

static void write_next_step(draft *self, const char *id)
{
    bool has_advice = self->recommendations.len;
    jw_string(&self->out, "nextAction", has_advice ? self->recommendations.items[0] : "Carry on");
    jw_string(&self->out, "nextCommand",
              has_advice
                  ? arena_format(&self->pool, PACKAGE_NAME " review --range %.*s", SHORT_ID, id)
                  : PACKAGE_NAME " workflow");
}

static json_object *compose(const reviewer *who, const commit_note *about, review_sides *sides)
{
    review_side *before = &sides->before, *after = &sides->after;
    review found;
    review_request asked = review_request_of(sides, NULL, who->cancelled);
    review_make(&found, &asked);
    json_object *earlier = trace_load(who, &before->commit);

    draft self = {.found = &found};
    jw_object(&self.out, NULL);
    jw_string(&self.out, "commit", review_side_name(after));
    jw_string(&self.out, "subject", about->subject);
    jw_bool(&self.out, "merge", about->is_merge);
    jw_bool(&self.out, "green", !found.errors);
    write_changes(&self);
    write_significance(&self);
    write_recommendations(&self);
    write_next_step(&self, review_side_name(after));
    verdict_write(&self.out, &found, sides, earlier);
    jw_end_object(&self.out);
    json_object *trace = json_tokener_parse(strbuf_text(&self.out));

    strbuf_free(&self.out);
    vec_free(&self.recommendations);
    arena_free(&self.pool);
    json_object_put(earlier);
    review_free(&found);
    return trace;
}

/* *out stays NULL if the view turns out to be outdated. */
static cg_status make_once(json_object **out, const reviewer *who, const commit_id *commit,
                           const commit_note *about, cg_error *err)
{
    view *current;
    cg_status status =
        view_open(&current, who->base, &(view_options){.cancelled = who->cancelled}, err);
    review_sides sides = {.before.commit = about->parent, .after.commit = *commit};
    if (status == CG_OK)
        status = review_sides_open(&sides, current, who->settings, err);
    json_object *trace = status == CG_OK ? compose(who, about, &sides) : NULL;
    if (who->cancelled && *who->cancelled)
        status = cg_fail(err, CG_ECANCELLED, "cancelled");
    if (status == CG_OK && !view_is_outdated(current))
        *out = json_object_get(trace);
    json_object_put(trace);
    review_sides_close(&sides);
    view_close(current);
    return status;
}

cg_status trace_check(const reviewer *who, const commit_id *commit, cg_error *err)
{
    arena pool = {0};
    commit_note about;
    cg_status status = history_describe(workspace_history(who->base), commit, &about, &pool, err);
    arena_free(&pool);
    return status;
}

cg_status trace_make(json_object **out, const reviewer *who, const commit_id *commit, cg_error *err)
{
    *out = NULL;
    arena pool = {0};
    commit_note about;
    cg_status status = history_describe(workspace_history(who->base), commit, &about, &pool, err);
    for (int attempt = 0; status == CG_OK && !*out; attempt++)
        status = attempt < MAX_ATTEMPTS
                     ? make_once(out, who, commit, &about, err)
                     : cg_fail(err, CG_ECANCELLED, "files kept changing while they were read");
    arena_free(&pool);
    return status;
}

/* A root below the worktree's top sees only part of a commit, so it has traces of its own. */
char *trace_key(const reviewer *who, const commit_id *commit)
{
    arena pool = {0};
    worktree tree;
    const char *root = workspace_root(who->base);
    char *key = cg_format("%s%s", commit_id_text(commit, &pool),
                          worktree_around(&tree, &pool, root) ? root + strlen(tree.top) : "");
    arena_free(&pool);
    return key;
}

json_object *trace_load(const reviewer *who, const commit_id *commit)
{
    char *key = trace_key(who, commit);
    json_object *trace = verdict_load(who, RECORD_REVIEW_TRACE, key);
    free(key);
    return trace;
}

bool trace_store(const reviewer *who, const commit_id *commit, json_object *trace)
{
    char *key = trace_key(who, commit);
    bool is_stored = verdict_store(who, RECORD_REVIEW_TRACE, key, trace);
    free(key);
    return is_stored;
}
