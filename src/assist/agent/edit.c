/* edit.c: what an edit did that the model would want to know at once. */
#include "assist/agent/events.h"
#include "assist/describe.h"
#include "assist/sessions/backlog.h"
#include "assist/workflow/changes.h"
#include "config/root.h"

enum {
    MAX_LISTED = 20, /* Of each kind of thing. */
    COMPLEXITY_JUMP = 5,
};

/* Like a compiler's errors, these are repeated until they are mended. */
static void add_broken_uses(conversation *self, const review *found)
{
    broken_use_vec uses = list_broken_uses(self->pool, &found->breakages.list);
    if (uses.len)
        add_heading(self, "Broken callers (%u)", uses.len);
    for (uint32_t i = 0; i < MIN(uses.len, MAX_LISTED); i++) {
        occurrence at = uses.items[i].at;
        add_place_row(self, found->delta.after, at.file, at.name.start, uses.items[i].message);
    }
    add_omitted(self, uses.len, MAX_LISTED);
}

static void add_unchecked_files(conversation *self, const review *found, const path_changes *files)
{
    const graph *g = found->delta.after;
    uint32_t listed = 0;
    vec_each(file, &files->list) {
        if (!review_is_blind_to(found, file) || listed++ >= MAX_LISTED)
            continue;
        if (file_pair_has_new_error(&found->delta, file->ids))
            add_heading(self, "%s has a new syntax error, so its callers are not checked.",
                        place_text(self->pool, g, file->ids.after,
                                   graph_counts(g, file->ids.after)->first_error - 1));
        else
            add_heading(self, "%s was skipped, so its callers are not checked: %s.", file->path,
                        file->skipped);
    }
}

/* Lines move, so a finding is known by its rule, its file, and how many like it come before. */
static void add_findings(conversation *self, const review *found)
{
    const graph *g = found->delta.after;
    map alike = {0};
    uint32_t listed = 0;
    for (uint32_t i = 0; i < MIN(found->new_findings.len, MAX_LISTED); i++) {
        const finding *each = found->new_findings.items[i];
        const char *kind =
            arena_format(self->pool, "%s %s", each->rule->id, graph_path(g, each->sink.file));
        int nth = ++*map_slot(&alike, hash_text(slice_of(kind)));
        if (!is_news(self, arena_format(self->pool, "%s %d", kind, nth)))
            continue;
        if (!listed++)
            add_heading(self, "New security findings");
        add_place_row(self, g, each->sink.file, each->sink.where.start,
                      arena_format(self->pool, "%s %s: %s", finding_severity_name(each->severity),
                                   each->rule->id, each->message));
    }
    map_free(&alike);
}

/* A new function has nothing to jump from, so it counts only past the threshold. */
static bool has_jumped(const symbol_change *change, int before, int after, int threshold)
{
    return (after > before && after > threshold) ||
           (change->before.file && after - before >= COMPLEXITY_JUMP);
}

static void add_complexity_jump(conversation *self, const graph_delta *delta,
                                const symbol_change *change)
{
    const config *settings = self->who->settings;
    symbol s = change->after;
    decl_detail old = complexity_of(delta->before, change->before),
                now = complexity_of(delta->after, s);
    if (!has_jumped(change, old.cyclomatic, now.cyclomatic, settings->cyclomatic_threshold) &&
        !has_jumped(change, old.cognitive, now.cognitive, settings->cognitive_threshold))
        return;
    const char *name = present_full_name(self->pool, delta->after, s),
               *path = graph_path(delta->after, s.file);
    const char *figures =
        arena_format(self->pool, "cyclomatic %d to %d, cognitive %d to %d", old.cyclomatic,
                     now.cyclomatic, old.cognitive, now.cognitive);
    if (is_news(self, arena_format(self->pool, "%s %s %s", path, name, figures)))
        add_heading(self, "The complexity of %s (%s:%u) jumped: %s.", name, path,
                    symbol_line(delta->after, s), figures);
}

/* This review is not recorded, since the model sees only a part of it. */
static void review_edit(conversation *self, const view *current, const review_target *target)
{
    change_review edit;
    if (change_review_open(&edit, self->who, current, target, NULL) == CG_OK) {
        change_review_make(&edit);
        const review *found = &edit.found;
        add_broken_uses(self, found);
        add_unchecked_files(self, found, edit.asked.files);
        add_findings(self, found);
        for (uint32_t i = 0; i < MIN(found->symbols.len, MAX_LISTED); i++)
            add_complexity_jump(self, &found->delta, &found->symbols.items[i].change);
    }
    change_review_close(&edit);
}

/* An agent also writes files outside the project, such as its plans. Those are ignored. */
void agent_check_edit(conversation *self, text_vec paths)
{
    review_target target = {.allows_unknown_paths = true};
    vec_each(given, &paths) {
        char *path = NULL;
        root_confine_file(&path, workspace_root(self->who->base), *given, NULL);
        if (path && *path)
            pool_push_format(self->pool, &target.paths, "%s", path);
        free(path);
    }
    if (!target.paths.len)
        return;
    linked_session(self);
    session_begin(self->store, SESSION_WRITE);
    vec_each(path, &target.paths)
        pending_edits_add(self->store, edits_owner(self), *path);
    session_finish_for(self->store, self->who, NULL, NULL);
    with_view(self, loop)
        review_edit(self, loop.current, &target);
}
