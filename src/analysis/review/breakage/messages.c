/* messages.c: a breakage and its uses in words. */
#include "analysis/navigate/present.h"
#include "analysis/review/breakage/check.h"

enum {
    MAX_NAMED_USES = 10
};

/* Whether the declaration has kept its name and is now in another file. */
static bool has_moved(const breakage_check *check, cause why)
{
    return why.kind == CAUSE_GONE && why.after.file &&
           graph_decl(check->before, why.before)->kind != DECL_IMPORT &&
           slice_equals(graph_name(check->after, why.after),
                        graph_name(check->before, why.before)) &&
           file_counterpart(check->before, why.before.file, check->after) != why.after.file;
}

static const char *summary_of_gone(const breakage_check *check, cause why, const char *name)
{
    const decl *d = graph_decl(check->before, why.before);
    if (d->kind == DECL_IMPORT)
        return arena_format(check->pool, "`%s` is no longer %s", name,
                            d->flags & DECL_EXPORT_ONLY ? "exported" : "imported");
    if (!why.after.file)
        return arena_format(check->pool, "`%s` was removed", name);
    if (has_moved(check, why))
        return arena_format(check->pool, "`%s` was moved to %s", name,
                            graph_path(check->after, why.after.file));
    slice now = graph_name(check->after, why.after);
    if (!slice_equals(now, graph_name(check->before, why.before)))
        return arena_format(check->pool, "`%s` was renamed to `%s`", name, now.ptr);
    return arena_format(check->pool, "`%s` is now `%s`", name,
                        present_full_name(check->pool, check->after, why.after));
}

static const char *summary_of(const breakage_check *check, cause why, const char *name)
{
    arena *pool = check->pool;
    switch (why.kind) {
    case CAUSE_GONE:
        return summary_of_gone(check, why, name);
    case CAUSE_HIDDEN:
        return arena_format(pool, "`%s` is no longer %s", name,
                            graph_decl(check->before, why.before)->flags & DECL_EXPORTED
                                ? "exported"
                                : "visible outside");
    case CAUSE_RESHAPED:
        return arena_format(pool, "The parameters of `%s` changed", name);
    case CAUSE_REQUIRED:
        return arena_format(pool, "`%s` is now required",
                            present_full_name(pool, check->after, why.after));
    case CAUSE_NO_MODULE:
        return arena_format(pool, "`%s` no longer resolves", name);
    case CAUSE_NO_MEMBER:
        return arena_format(pool, "`%s` is not declared", name);
    default:
        return arena_format(pool, "`%s` can no longer be reached", name);
    }
}

/* The first line of what followed the declaration, which is where it would stand. */
static span place_left_by(const facts *old, decl_id gone, const facts *new)
{
    uint32_t line = lines_line_of(&old->lines, old->decls[gone].extent.start);
    line = MIN(line, new->lines.count - 1);
    return (span){lines_start(&new->lines, line), lines_end(&new->lines, line)};
}

void breakage_describe(const breakage_check *check, cause why, breakage *out)
{
    const graph *before = check->before, *after = check->after;
    out->before = why.before;
    if (!graph_decl(before, why.before)->key)
        why.name = graph_name(before, why.before);
    out->name = why.name.len ? arena_strdup(check->pool, why.name)
                             : present_full_name(check->pool, before, why.before);
    out->summary = summary_of(check, why, out->name);
    out->has_moved = has_moved(check, why);

    /* What has moved is shown where it was, since that is where its users still look. */
    bool is_in_place =
        why.after.file && (why.kind != CAUSE_GONE ||
                           file_counterpart(after, why.after.file, before) == why.before.file);
    out->file = is_in_place ? why.after.file : file_counterpart(before, why.before.file, after);
    out->path =
        arena_strdup(check->pool, slice_of(out->file ? graph_path(after, out->file)
                                                     : graph_path(before, why.before.file)));
    if (is_in_place)
        out->where = decl_name_span(graph_facts(after, out->file), why.after.decl);
    else if (out->file)
        out->where = place_left_by(graph_facts(before, why.before.file), why.before.decl,
                                   graph_facts(after, out->file));
}

const char *broken_use_note(const broken_use *broken)
{
    static const char *const notes[OCCURRENCE_KIND_COUNT] = {
        [OCCURRENCE_CALL] = "still called here",
        [OCCURRENCE_IMPORT] = "still imported here",
        [OCCURRENCE_EXPORT] = "still exported here",
        [OCCURRENCE_WRITE] = "still written here",
        [OCCURRENCE_PROP] = "still given here",
        [OCCURRENCE_KEY] = "still given here",
        [OCCURRENCE_KEYWORD] = "still given here",
        [OCCURRENCE_STRING] = "still named here",
        [OCCURRENCE_OVERRIDE] = "still overridden here",
    };
    return broken->problem          ? broken->problem
           : notes[broken->at.kind] ? notes[broken->at.kind]
                                    : "still used here";
}

char *breakage_message(const graph *after, const breakage *self)
{
    strbuf text = {0};
    uint32_t count = self->uses.len;
    bool are_calls = true;
    vec_each(broken, &self->uses)
        are_calls &= broken->at.kind == OCCURRENCE_CALL;
    strbuf_printf(&text, "%s, which breaks %u %s%s: ", self->summary, count,
                  are_calls ? "call" : "use", plural(count));
    for (uint32_t i = 0; i < MIN(count, MAX_NAMED_USES); i++) {
        const broken_use *broken = &self->uses.items[i];
        strbuf_printf(&text, "%s%s:%u", i ? ", " : "", graph_path(after, broken->at.file),
                      graph_line(after, broken->at.file, broken->at.name.start));
        if (broken->problem)
            strbuf_printf(&text, " (%s)", broken->problem);
    }
    if (count > MAX_NAMED_USES)
        strbuf_printf(&text, " and %u more, which `review` lists", count - MAX_NAMED_USES);
    return strbuf_take(&text);
}

char *broken_use_message(const breakage *owner, const broken_use *broken)
{
    /* A module is named by its path, and a move says where it went. */
    strbuf text = {0};
    strbuf_printf(&text, "%s", owner->summary);
    if (owner->before.decl || broken->problem)
        strbuf_printf(&text, owner->has_moved ? " from %s" : " in %s", owner->path);
    strbuf_printf(&text, broken->problem ? ": %s" : ", and is %s", broken_use_note(broken));
    return strbuf_take(&text);
}
