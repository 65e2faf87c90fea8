/* words.c: the old name where no use stands for it: in text, another language or damaged code. */
#include "analysis/navigate/locate.h"
#include "analysis/refactor/doubts.h"
#include "lang/comments.h"
#include "lang/common/spelling.h"

/* Whether the offset lies in the declaration, or else on the line, that has the first error. */
static bool is_damaged_at(const graph *g, file_id file, uint32_t offset)
{
    uint32_t error = graph_counts(g, file)->first_error;
    if (!error--)
        return false;
    symbol around = locate_enclosing(g, file, error);
    return around.decl && !decl_is_class(graph_decl(g, around)) &&
                   graph_decl(g, around)->kind != DECL_NAMESPACE
               ? span_holds(graph_decl(g, around)->extent, offset)
               : graph_line(g, file, error) == graph_line(g, file, offset);
}

static bool has_edit(const doubt_search *self, file_id file)
{
    vec_each(each, &self->plan->edits)
        if (each->file == file)
            return true;
    return false;
}

static bool lies_in_specifier(const facts *f, uint32_t offset)
{
    for (op_id id = 1; id < f->op_count; id++)
        if (f->ops[id].kind == OP_IMPORT && span_holds(ref_span(f, &(ref){.op = id}), offset))
            return true;
    return false;
}

/* A label, a keyword, a string's prefix, or the name of a parameter in a type or of a package. */
static bool names_no_symbol(const name_rules *rules, slice line, slice name)
{
    slice before = slice_trim((slice){line.ptr, name.ptr - line.ptr});
    slice rest = slice_cut(line, name.ptr + name.len - line.ptr, line.len),
          after = slice_trim(rest);
    char last = before.len ? before.ptr[before.len - 1] : '\0',
         next = after.len ? *after.ptr : '\0';
    if (slice_starts_with(before, "package "))
        return true;
    if (follows_member_mark(before, before.len))
        return false;
    return word_is_listed(name, rules->contextual) ||
           (rest.len && char_is_among(*rest.ptr, "\"'")) || slice_starts_with(after, "?:") ||
           (next == ':' && !slice_starts_with(after, "::")) ||
           ((char_is_word(last) || char_is_among(last, "*&>")) && char_is_among(next, ",)")) ||
           (char_is_among(last, "(,") && rest.len > after.len &&
            (char_is_word(next) || char_is_among(next, "*[")));
}

static bool may_be_unread_use(const doubt_search *self, file_id file, slice text, uint32_t at)
{
    const facts *f = graph_facts(self->graph, file);
    uint32_t line = lines_line_of(&f->lines, at);
    if (doubts_cannot_reach(self, file) || lies_in_specifier(f, at))
        return false;
    if (!f->first_error &&
        names_no_symbol(&graph_language(self->graph, file)->names,
                        slice_cut(text, lines_start(&f->lines, line), lines_end(&f->lines, line)),
                        slice_cut(text, at, at + self->renaming->name.len)))
        return false;
    return self->has_global || has_edit(self, file) ||
           (self->has_member && (f->first_error || follows_member_mark(text, at)));
}

void doubts_check_words(doubt_search *self, file_id file)
{
    const renaming *rename = self->renaming;
    const language *lang = graph_language(self->graph, file);
    bool is_code =
        lang->grammar && lang->ecosystem == graph_ecosystem(self->graph, rename->subject.file);
    slice text = view_text(self->plan->view, file);
    span_vec inert = {0};
    bool is_lexed = false;
    for (uint32_t at = 0; text.ptr && name_find(&lang->names, text, rename->name, &at); at++) {
        bool is_used = name_table_at(&rename->uses, file, at).len;
        if (is_used && !is_damaged_at(self->graph, file, at))
            continue;
        if (lang->grammar && !is_lexed)
            comments_and_strings_find(&inert, &lang->lexical, text);
        is_lexed = true;
        const span *around = span_holding(&inert, at);
        if (!is_used && around)
            plan_remark(self->plan, &self->plan->mentions, file, at, "in a %s",
                        char_is_among(text.ptr[around->start], "\"'`") ? "string"
                                                                       : "comment or other text");
        else if (!is_code && !is_used && (self->has_global || !lang->grammar))
            plan_remark(self->plan, &self->plan->mentions, file, at, "in another language");
        else if (!is_code)
            continue;
        else if (is_damaged_at(self->graph, file, at) && !doubts_cannot_reach(self, file))
            doubt(self, file, at, "the file has a syntax error at line %u",
                  graph_line(self->graph, file, graph_counts(self->graph, file)->first_error - 1));
        else if (!is_used && may_be_unread_use(self, file, text, at))
            doubt(self, file, at, "code that is not understood has the name");
    }
    vec_free(&inert);
}
