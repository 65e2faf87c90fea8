#include "assist/describe.h"

enum {
    MAX_EXCERPT_BYTES = 160
};

const char *counted(arena *pool, size_t count, const char *noun)
{
    return arena_format(pool, "%zu %s%s", count, noun, plural((long)count));
}

const char *place_text(arena *pool, const graph *g, file_id file, uint32_t offset)
{
    return arena_format(pool, "%s:%u", graph_path(g, file), graph_line(g, file, offset));
}

const char *signature_text(arena *pool, const graph *g, symbol s, slice text)
{
    strbuf signature = {0};
    if (s.decl && text.len == graph_facts(g, s.file)->lines.text_len)
        present_signature(&signature, graph_facts(g, s.file), s.decl, text);
    return pool_take(pool, &signature);
}

static uint32_t character_start(slice text, uint32_t offset)
{
    while (offset && offset < text.len && (text.ptr[offset] & 0xC0) == 0x80)
        offset--;
    return offset;
}

slice line_excerpt(arena *pool, const view *v, file_id file, uint32_t offset)
{
    const line_map *lines = &graph_facts(view_graph(v), file)->lines;
    slice text = view_text(v, file);
    if (!text.ptr)
        return SLICE("");
    uint32_t line = lines_line_of(lines, offset);
    slice whole = slice_trim(slice_cut(text, lines_start(lines, line), lines_end(lines, line)));
    if (whole.len <= MAX_EXCERPT_BYTES)
        return whole;
    uint32_t first = whole.ptr - text.ptr, last = first + whole.len,
             start = MAX(first, offset - MIN(offset, MAX_EXCERPT_BYTES / 2)),
             end = MIN(last, start + MAX_EXCERPT_BYTES);
    slice part = slice_cut(text, character_start(text, start), character_start(text, end));
    return slice_of(arena_format(pool, "%s%.*s%s", start > first ? "…" : "", SLICE_ARGS(part),
                                 end < last ? "…" : ""));
}

finding_vec findings_by_severity(arena *pool, const finding_set *found)
{
    finding_vec sorted = {0};
    for (finding_severity level = FINDING_ERROR; level <= FINDING_NOTE; level++)
        vec_each(one, &found->list)
            if (one->severity == level)
                pool_push(pool, &sorted, *one);
    return sorted;
}

broken_use_vec list_broken_uses(arena *pool, const breakage_vec *causes)
{
    broken_use_vec uses = {0};
    vec_each(cause, causes)
        vec_each(each, &cause->uses) {
            char *message = broken_use_message(cause, each);
            pool_push(pool, &uses,
                      (struct described_use){each->at, arena_format(pool, "%s", message)});
            free(message);
        }
    return uses;
}

text_vec review_reasons(arena *pool, const review *found)
{
    text_vec reasons = {0};
    for (concern which = 0; which < CONCERN_COUNT; which++)
        if (found->concerns[which])
            pool_push_format(pool, &reasons, "%u %s", found->concerns[which],
                             concern_of_review(which, found->concerns[which]));
    return reasons;
}

symbol_vec symbols_raising(arena *pool, const review *found, concern which)
{
    symbol_vec raising = {0};
    vec_each(each, &found->symbols)
        if (each->concerns >> which & 1)
            pool_push(pool, &raising, each->change.after);
    return raising;
}
