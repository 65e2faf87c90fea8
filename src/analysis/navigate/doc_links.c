/* doc_links.c: a link is read backwards, from a name in it to what opens it. */
#include "analysis/navigate/doc_links.h"

#include "analysis/navigate/locate.h"
#include "graph/ties.h"
#include "lang/common/spelling.h"

enum {
    MAX_LINK_NAMES = 12
};

static slice without_last(slice text, size_t count)
{
    return slice_cut(text, 0, text.len - MIN(count, text.len));
}

static slice without_trailing(slice text, const char *set)
{
    while (text.len && char_is_among(text.ptr[text.len - 1], set))
        text.len--;
    return text;
}

static bool ends_with_any(slice text, const char *words)
{
    for (slice rest = slice_of(words ? words : ""), word; slice_next(&rest, ' ', &word);)
        if (text.len >= word.len &&
            slice_equals(slice_cut(text, text.len - word.len, text.len), word))
            return true;
    return false;
}

/* Moves the names before the one at the end of *before to `names`, the last first. */
static uint32_t take_qualifiers(const name_rules *rules, slice *before, slice *names)
{
    uint32_t count = 0;
    while (count < MAX_LINK_NAMES && ends_with_any(*before, ". # ::")) {
        slice rest = without_last(*before, slice_ends_with(*before, "::") ? 2 : 1);
        span found = name_around(rules, rest, rest.len);
        if (found.start == found.end)
            break;
        names[count++] = slice_cut(rest, found.start, found.end);
        *before = slice_cut(rest, 0, found.start);
    }
    return count;
}

/* A bracket opens a link only in a comment, and only if it closes after the name. */
static bool opens_link(const language *lang, slice before, slice after)
{
    const char *brace = slice_find_last(before, '{'), *closer = slice_find_last(before, '}');
    if (brace && (!closer || closer < brace) && !slice_starts_with(after, ":") &&
        ends_with_any(slice_trim(slice_cut(before, 0, brace - before.ptr)), lang->names.type_tags))
        return true;
    before = without_trailing(before, " \t`~#.*!");
    if (!ends_with_any(before, lang->names.link_openers))
        return false;
    if (!slice_ends_with(before, "["))
        return true;
    size_t end = 0;
    while (end < after.len &&
           (char_is_word(after.ptr[end]) || char_is_among(after.ptr[end], ".:`()!")))
        end++;
    return slice_contains(before, lang->lexical.line_comment) &&
           !char_is_word(before.len > 1 ? before.ptr[before.len - 2] : ' ') &&
           slice_starts_with(slice_cut(after, end, after.len), "]");
}

/* A type may stand between the tag and the name: `@param {Row} row`. */
static bool tags_parameter(const name_rules *rules, slice before)
{
    before = without_trailing(before, " \t[<");
    for (uint32_t depth = 0; before.len && (depth || slice_ends_with(before, "}")); before.len--)
        depth += slice_ends_with(before, "}") - slice_ends_with(before, "{");
    return ends_with_any(without_trailing(before, " \t"), rules->parameter_tags);
}

static symbol documented_at(const graph *g, file_id file, uint32_t offset)
{
    const facts *f = graph_facts(g, file);
    for (decl_id id = f->decl_count; --id;)
        if (span_holds(facts_detail(f, id)->doc, offset) && !(f->decls[id].flags & DECL_HIDDEN))
            return (symbol){file, id};
    return locate_enclosing(g, file, offset);
}

/* The documentation of a class may list the parameters of its constructor. */
static void add_parameter(const facts *f, symbol documented, slice name, symbol_vec *out)
{
    each_member(id, f, documented.decl) {
        const decl *d = &f->decls[id];
        if (d->kind == DECL_CONSTRUCTOR && !facts_detail(f, id)->doc.end)
            add_parameter(f, (symbol){documented.file, id}, name, out);
        else if ((d->kind == DECL_PARAM || d->kind == DECL_TYPE_PARAM) &&
                 slice_equals(facts_string(f, d->name), name))
            vec_push(out, (symbol){documented.file, id});
    }
}

/* The number of parameters that follow a name, as in `add(int, int)`; -1 if none are listed. */
static int count_listed(slice after)
{
    const char *end = slice_starts_with(after, "(") ? slice_find(after, SLICE(")")) : NULL;
    int count = end ? end > after.ptr + 1 : -1;
    for (const char *c = after.ptr; end && c < end; c++)
        count += *c == ',';
    return count;
}

static bool takes_listed(const graph *g, symbol s, int listed)
{
    if (listed < 0 || graph_semantics(g, s.file)->overloads != OVERLOADS_PARAMETERS ||
        !decl_is_callable(graph_decl(g, s)))
        return true;
    const facts *f = graph_facts(g, s.file);
    each_member(id, f, s.decl)
        listed -= f->decls[id].kind == DECL_PARAM;
    return !listed;
}

void doc_link_targets(resolver *r, const graph *g, file_id file, slice text, span name,
                      symbol_vec *out)
{
    const facts *f = graph_facts(g, file);
    const language *lang = graph_language(g, file);
    uint32_t line = lines_line_of(&f->lines, name.start);
    slice before = slice_cut(text, lines_start(&f->lines, line), name.start),
          after = slice_cut(text, name.end, lines_end(&f->lines, line));
    slice backwards[MAX_LINK_NAMES + 1] = {slice_cut(text, name.start, name.end)};
    if (tags_parameter(&lang->names, before)) {
        add_parameter(f, documented_at(g, file, name.start), backwards[0], out);
        return;
    }
    uint32_t count = 1 + take_qualifiers(&lang->names, &before, backwards + 1);
    if (!opens_link(lang, before, after))
        return;
    slice names[MAX_LINK_NAMES + 1];
    for (uint32_t i = 0; i < count; i++)
        names[i] = backwards[count - 1 - i];
    each_listed(each, symbol_vec, ties_of_link, r, documented_at(g, file, name.start), names, count)
        if (takes_listed(g, *each, count_listed(after)))
            vec_push(out, *each);
}
