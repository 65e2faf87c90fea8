#include "analysis/navigate/present.h"

#include "base/pool_vec.h"
#include "base/text.h"
#include "graph/hierarchy.h"
#include "lang/comments.h"
#include "lang/common/tokenizer.h"

enum {
    MAX_QUALIFIERS = 32, /* Bounds a cycle: extensions can make types each other's owners. */
    MAX_PATH_PARTS = 2,  /* In a closure's name. */
};

/* Names. */

/* The string that a call has as its first argument, or 0. */
static string_id title_of(const facts *f, const op *call)
{
    op_list arguments = facts_list(f, call->kind == OP_CALL ? call->b : 0);
    const op *first = &f->ops[arguments.len ? arguments.items[0] : 0];
    return first->kind == OP_CONST && first->sub == LITERAL_STRING ? first->b : 0;
}

/* Whether a closure counts as a function of its own: it lies in no other, or it is registered under
 * a string, as the handler of a route or an event is. Any other is only a part of its function. */
static bool closure_stands_alone(const facts *file, decl_id closure)
{
    decl_id around = file->decls[closure].parent;
    while (around && !decl_is_callable(&file->decls[around]))
        around = file->decls[around].parent;
    return !around || title_of(file, &file->ops[facts_detail(file, closure)->context]);
}

/* The last names of a path such as `a.b.c`. Returns whether it wrote any. */
static bool add_path(strbuf *out, const facts *f, op_id id, int parts)
{
    const op *o = &f->ops[id];
    while (o->kind == OP_APPLY)
        o = &f->ops[o->a];
    string_id name = o->kind == OP_LOCAL ? f->decls[o->a].name : op_has_role(o) ? o->b : 0;
    if (!name)
        return false;
    if (o->kind == OP_MEMBER && parts > 1 && add_path(out, f, o->a, parts - 1))
        strbuf_putc(out, '.');
    strbuf_add(out, facts_string(f, name));
    return true;
}

/* A title is cut at its first line break. */
static void add_call(strbuf *out, const facts *f, const op *call)
{
    const char *title = facts_string(f, title_of(f, call)).ptr;
    if (*title)
        strbuf_printf(out, "(\"%.*s\")", (int)strcspn(title, "\r\n"), title);
    strbuf_puts(out, " callback");
}

/* Appends a name such as `app.get("/users") callback` or `window.onload`. */
static void closure_name(strbuf *out, const facts *file, decl_id closure)
{
    const op *context = &file->ops[facts_detail(file, closure)->context];
    bool has_path = (context->kind == OP_CALL || context->kind == OP_ASSIGN) &&
                    add_path(out, file, context->a, MAX_PATH_PARTS);
    if (!has_path)
        strbuf_puts(out, context->kind == OP_RETURN ? "returned function" : "unnamed function");
    else if (context->kind == OP_CALL)
        add_call(out, file, context);
}

void present_name(strbuf *out, const graph *g, symbol s)
{
    const decl *d = graph_decl(g, s);
    if (!s.decl)
        strbuf_puts(out, graph_path(g, s.file));
    else if (!d->name && decl_is_callable(d))
        closure_name(out, graph_facts(g, s.file), s.decl);
    else
        strbuf_add(out, graph_name(g, s));
}

void present_qualified_name(strbuf *out, const graph *g, symbol s)
{
    bool is_closure = !graph_decl(g, s)->name && decl_is_measured(graph_facts(g, s.file), s.decl);
    if (!s.decl || is_closure)
        present_name(out, g, s);
    symbol chain[MAX_QUALIFIERS];
    unsigned count = 0;
    for (; s.file && s.decl && count < MAX_QUALIFIERS; s = graph_owner(g, s))
        if (graph_decl(g, s)->name)
            chain[count++] = s;
    if (is_closure && count)
        strbuf_puts(out, " in ");
    while (count--) {
        strbuf_add(out, graph_name(g, chain[count]));
        if (count)
            strbuf_putc(out, '.');
    }
}

const char *present_full_name(arena *pool, const graph *g, symbol s)
{
    strbuf text = {0};
    present_qualified_name(&text, g, s);
    return pool_take(pool, &text);
}

/* Cuts what was written since `start` down to `limit` bytes, between characters. */
static void abridge(strbuf *out, size_t start, size_t limit)
{
    size_t end = start + limit;
    if (out->len <= end)
        return;
    while (end > start && (out->data[end] & 0xC0) == 0x80)
        end--;
    strbuf_truncate(out, end);
    strbuf_puts(out, "…");
}

/* Signatures and documentation. */

/* Joins two tokens that had a gap between them, as they would be written on one line. */
static void close_gap(strbuf *out, char next)
{
    char last = out->data[out->len - 1];
    if (char_is_among(next, ")]") && last == ',')
        strbuf_truncate(out, out->len - 1);
    else if (!char_is_among(next, ")]") && !char_is_among(last, "(["))
        strbuf_putc(out, ' ');
}

/* The text of a declaration up to its body, from the line of its name if it is decorated. */
static slice signature_source(const facts *file, decl_id id, slice text)
{
    const decl *d = &file->decls[id];
    const char *decorator = languages[file->language]->lexical.decorator;
    uint32_t end = facts_detail(file, id)->signature_end;
    slice whole = slice_cut(text, d->extent.start, end ? end : d->extent.end);
    uint32_t name_line = lines_start(&file->lines, lines_line_of(&file->lines, d->at));
    return decorator && slice_starts_with(whole, decorator) && name_line > d->extent.start
               ? slice_cut(whole, name_line - d->extent.start, whole.len)
               : whole;
}

/* Appends a token. In a string that spans lines, each run of white space becomes one gap. */
static void add_token(strbuf *out, slice token, bool follows_gap)
{
    bool spans_lines = slice_contains(token, "\n");
    for (size_t i = 0; i < token.len; i++) {
        bool is_splice =
            token.ptr[i] == '\\' && i + 1 < token.len && char_is_among(token.ptr[i + 1], "\r\n");
        bool is_gap = spans_lines && (is_splice || char_is_among(token.ptr[i], " \t\r\n"));
        if (follows_gap && !is_gap)
            close_gap(out, token.ptr[i]);
        if (!is_gap)
            strbuf_putc(out, token.ptr[i]);
        follows_gap = is_gap;
    }
}

void present_signature(strbuf *out, const facts *file, decl_id id, slice text)
{
    strbuf plain = {0};
    strbuf_add(&plain, id ? signature_source(file, id, text) : SLICE(""));
    text_end_lines_in_lf(&plain);
    tokenizer reader;
    tokenizer_start(&reader, strbuf_slice(&plain), &languages[file->language]->lexical,
                    TOKENIZER_NONE);
    size_t start = out->len, end = 0; /* `end` is that of the last token. */
    for (lexeme next;
         out->len - start <= PRESENT_MAX_SIGNATURE && tokenizer_next(&reader, &next);) {
        if (next.kind == LEXEME_COMMENT && next.missing.len)
            break; /* The signature ends inside a comment, as that of a `@typedef` does. */
        if (next.kind == LEXEME_COMMENT || next.kind == LEXEME_LINE_END ||
            next.kind == LEXEME_SPLICE)
            continue;
        add_token(out, slice_cut(strbuf_slice(&plain), next.at.start, next.at.end),
                  end && end < next.at.start);
        end = next.at.end;
    }
    bool is_whole = end == plain.len || out->len - start <= PRESENT_MAX_SIGNATURE;
    while (is_whole && out->len > start && char_is_among(out->data[out->len - 1], " :;,{"))
        strbuf_truncate(out, out->len - 1);
    abridge(out, start, PRESENT_MAX_SIGNATURE);
    strbuf_free(&plain);
}

void present_doc(strbuf *out, const facts *file, decl_id id, slice text)
{
    span where = facts_detail(file, id)->doc;
    size_t start = out->len;
    comment_append_doc(out, &languages[file->language]->lexical,
                       slice_trim(slice_cut(text, where.start, where.end)),
                       lines_position(&file->lines, where.start, COLUMNS_UTF8).column);
    abridge(out, start, PRESENT_MAX_DOC);
}

/* Measures. */

bool decl_is_measured(const facts *file, decl_id id)
{
    const decl *d = &file->decls[id];
    return decl_is_callable(d) && !(d->flags & (DECL_PROTOTYPE | DECL_ABSTRACT | DECL_HIDDEN)) &&
           facts_detail(file, id)->cyclomatic && (d->name || closure_stands_alone(file, id));
}

rating rating_of(const decl_detail *function)
{
    static const unsigned highest[] = {5, 15, 30};
    rating level = RATING_SIMPLE;
    while (level < RATING_VERY_COMPLEX &&
           MAX(function->cyclomatic, function->cognitive) > highest[level])
        level++;
    return level;
}

const char *rating_name(rating level)
{
    static const char *const names[] = {"simple", "moderate", "complex", "very complex"};
    return names[level];
}

uint32_t decl_line_count(const facts *file, decl_id id)
{
    span extent = file->decls[id].extent;
    uint32_t last = extent.end > extent.start ? extent.end - 1 : extent.start;
    return lines_line_of(&file->lines, last) - lines_line_of(&file->lines, extent.start) + 1;
}
