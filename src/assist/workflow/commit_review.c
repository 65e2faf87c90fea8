#include "assist/workflow/commit_review.h"

#include "assist/describe.h"
#include "assist/workflow/records.h"

enum {
    MAX_SYMBOLS = 10,
    MAX_RECOMMENDATIONS = 5,
    MAX_NAMES = 3, /* In one recommendation. */
};

typedef struct {
    arena *pool;
    const review *found;
    commit_review *made;
} draft;

static const char *name_of(arena *pool, const graph *g, symbol s)
{
    const char *path = graph_path(g, s.file);
    return s.decl ? arena_format(pool, "`%s` in %s", present_full_name(pool, g, s), path)
                  : arena_format(pool, "the top level of %s", path);
}

static void list_changes(draft *self)
{
    const graph_delta *delta = &self->found->delta;
    uint32_t symbols = self->found->symbols.len;
    self->made->what_changed =
        symbols ? arena_format(self->pool, "%s in %s", counted(self->pool, symbols, "symbol"),
                               counted(self->pool, delta->files.len, "source file"))
                : "No code";
    for (uint32_t i = 0; i < MIN(symbols, MAX_SYMBOLS); i++) {
        const symbol_change *change = &self->found->symbols.items[i].change;
        bool in_signature = change->kind == CHANGE_EDITED && change->in_signature;
        const char *name = change->after.file ? name_of(self->pool, delta->after, change->after)
                                              : name_of(self->pool, delta->before, change->before);
        pool_push_format(self->pool, &self->made->changes, "%s %s%s",
                         change_kind_name(change->kind), in_signature ? "the signature of " : "",
                         name);
    }
}

static void list_reached(draft *self, uint32_t count, const char *noun)
{
    if (count)
        pool_push_format(self->pool, &self->made->why_it_matters, "it reaches %s",
                         counted(self->pool, count, noun));
}

/* Recommendations. */

static void recommend_for(draft *self, const char *action, symbol_vec symbols)
{
    strbuf text = {0};
    for (uint32_t i = 0; i < MIN(symbols.len, MAX_NAMES); i++)
        strbuf_printf(&text, "%s %s", i ? "," : action,
                      name_of(self->pool, self->found->delta.after, symbols.items[i]));
    if (symbols.len > MAX_NAMES)
        strbuf_printf(&text, " and %u more", symbols.len - MAX_NAMES);
    if (text.len)
        pool_push(self->pool, &self->made->recommendations, pool_take(self->pool, &text));
}

static void recommend_fixes(draft *self, finding_severity level)
{
    const graph *g = self->found->delta.after;
    vec_each(each, &self->found->new_findings) {
        const finding *found = *each;
        if (found->severity == level)
            pool_push_format(self->pool, &self->made->recommendations, "Fix %s:%u (%s). %s",
                             graph_path(g, found->sink.file), flow_step_line(g, found->sink),
                             found->rule->title, found->rule->advice);
    }
}

/* The most important come first. */
static void recommend(draft *self)
{
    commit_review *made = self->made;
    vec_each(cause, &self->found->breakages.list)
        pool_push_format(self->pool, &made->recommendations, "Mend the %s of `%s` in %s",
                         counted(self->pool, cause->uses.len, "broken use"), cause->name,
                         cause->path);
    recommend_fixes(self, FINDING_ERROR);
    recommend_fixes(self, FINDING_WARNING);
    recommend_for(self, "Run", self->found->tests);
    recommend_for(self, "Add a test that reaches",
                  symbols_raising(self->pool, self->found, CONCERN_UNTESTED));
    recommend_for(self, "Simplify", symbols_raising(self->pool, self->found, CONCERN_COMPLEX));
    recommend_for(self, "Remove or use", self->found->newly_dead);

    uint32_t count = made->recommendations.len =
        MIN(made->recommendations.len, MAX_RECOMMENDATIONS);
    made->next_action = count ? made->recommendations.items[0] : "Carry on";
    made->next_command = count ? arena_format(self->pool, PACKAGE_NAME " review --range %.*s",
                                              SHORT_ID, commit_id_text(&made->commit, self->pool))
                               : PACKAGE_NAME " workflow";
}

static const commit_review *summarise(const requester *who, const commit_note *about,
                                      review_sides *sides)
{
    review found;
    review_request asked = review_request_of(sides, NULL, who->cancelled);
    review_make(&found, &asked);
    const review_verdict *earlier = commit_verdict(commit_review_load(who, &about->parent));
    commit_review made = {sides->after.commit,
                          about->subject,
                          about->is_merge,
                          found.risk,
                          .why_it_matters = review_reasons(who->pool, &found),
                          .verdict = *verdict_of(who->pool, &found, sides, earlier)};
    draft self = {who->pool, &found, &made};
    list_changes(&self);
    list_reached(&self, found.routes.len, "route");
    list_reached(&self, found.entry_points.len, "entry point");
    list_reached(&self, found.reach.dependents.len - found.reach.tests, "dependent");
    recommend(&self);
    review_free(&found);
    return arena_memdup(who->pool, &made, sizeof made);
}

cg_status commit_review_make(const commit_review **out, const requester *who,
                             const commit_id *commit, cg_error *err)
{
    const commit_review *made = NULL;
    commit_note about;
    requester on_disk = *who;
    on_disk.buffers = NULL;
    cg_status status =
        history_describe(workspace_history(who->base), commit, &about, who->pool, err);
    view_loop loop = {.who = &on_disk, .err = err, .status = status};
    while (status == CG_OK && view_loop_next(&loop)) {
        review_sides sides = {.before.commit = about.parent, .after.commit = *commit};
        loop.status = review_sides_open(&sides, loop.current, who->settings, err);
        if (loop.status == CG_OK)
            made = summarise(who, &about, &sides);
        review_sides_close(&sides);
    }

    /* CG_ECANCELLED tells the callers that a later attempt may succeed. */
    const char *why = loop.gave_up ? "files kept changing while they were read" : "cancelled";
    if (loop.gave_up || must_stop(who->cancelled))
        loop.status = cg_fail(err, CG_ECANCELLED, "%s", why);
    *out = loop.status == CG_OK ? made : NULL;
    return loop.status;
}
