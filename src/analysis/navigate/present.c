#include "analysis/navigate/present.h"

#include <ctype.h>

#include "analysis/navigate/closures.h"
#include "graph/hierarchy.h"

/* Extensions can make types each other's owners. */
enum {
    MAX_QUALIFIERS = 32
};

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

static slice after(slice text, size_t count)
{
    return slice_cut(text, count, text.len);
}

static bool is_one_of(char c, const char *set)
{
    return c && set && strchr(set, c);
}

/* How many of the first bytes are in `set`. */
static size_t run_of(slice text, const char *set)
{
    size_t len = 0;
    while (len < text.len && is_one_of(text.ptr[len], set))
        len++;
    return len;
}

static size_t line_length(slice text)
{
    size_t len = 0;
    while (len < text.len && !is_one_of(text.ptr[len], "\r\n"))
        len++;
    return len;
}

/* Signatures. */

/* The white space, comment or line continuation that `text` starts with. */
static size_t gap_length(slice text, const lexical_rules *rules)
{
    if (rules->line_comment && slice_starts_with(text, rules->line_comment))
        return line_length(text);
    if (rules->block_comments && slice_starts_with(text, "/*")) {
        const char *end = memmem(text.ptr + 2, text.len - 2, "*/", 2);
        return end ? (size_t)(end + 2 - text.ptr) : text.len;
    }
    if (slice_starts_with(text, "\\\n") || slice_starts_with(text, "\\\r"))
        return 1;
    return run_of(text, " \t\r\n\f\v");
}

/* A whole string, if `text` starts with one that ends on its line; else one byte. */
static size_t token_length(slice text, const lexical_rules *rules)
{
    char quote = text.ptr[0];
    if (!is_one_of(quote, rules->quotes) && !is_one_of(quote, rules->multiline_quotes))
        return 1;
    for (size_t i = 1; i < text.len && !is_one_of(text.ptr[i], "\r\n"); i++) {
        if (text.ptr[i] == quote)
            return i + 1;
        i += text.ptr[i] == '\\' && line_length(slice_cut(text, i, i + 2)) == 2;
    }
    return 1;
}

/* Joins two tokens that had a gap between them, as they would be written on one line. */
static void close_gap(strbuf *out, char next)
{
    char last = out->data[out->len - 1];
    if (is_one_of(next, ")]") && last == ',')
        strbuf_truncate(out, out->len - 1);
    else if (!is_one_of(next, ")]") && !is_one_of(last, "(["))
        strbuf_putc(out, ' ');
}

static slice signature_source(const facts *file, decl_id id, slice text)
{
    const decl *d = &file->decls[id];
    uint32_t end = facts_detail(file, id)->signature_end;
    slice whole = slice_cut(text, d->extent.start, end ? end : d->extent.end);

    uint32_t name_line = lines_start(&file->lines, lines_line_of(&file->lines, d->at));
    bool decorated = slice_starts_with(whole, "@") || slice_starts_with(whole, "#[");
    return decorated && name_line > d->extent.start ? after(whole, name_line - d->extent.start)
                                                    : whole;
}

void present_signature(strbuf *out, const facts *file, decl_id id, slice text)
{
    const lexical_rules *rules = &languages[file->language]->lexical;
    slice rest = id ? signature_source(file, id, text) : SLICE("");
    size_t start = out->len;
    for (bool gap = false; rest.len && out->len - start <= PRESENT_MAX_SIGNATURE;) {
        size_t len = gap_length(rest, rules);
        if (len) {
            gap = out->len > start;
        } else {
            if (gap)
                close_gap(out, rest.ptr[0]);
            len = token_length(rest, rules);
            strbuf_add(out, slice_cut(rest, 0, len));
            gap = false;
        }
        rest = after(rest, len);
    }
    while (!rest.len && out->len > start && is_one_of(out->data[out->len - 1], " :;,{"))
        strbuf_truncate(out, out->len - 1);
    abridge(out, start, PRESENT_MAX_SIGNATURE);
}

/* Doc comments. */

typedef VEC(slice) slice_vec;

static slice without_trailing(slice text, const char *set)
{
    while (text.len && is_one_of(text.ptr[text.len - 1], set))
        text.len--;
    return text;
}

static void split_lines(slice_vec *lines, slice text)
{
    while (text.len) {
        size_t len = line_length(text);
        vec_push(lines, without_trailing(slice_cut(text, 0, len), " \t"));
        text = after(text, len + 1 + slice_starts_with(after(text, len), "\r\n"));
    }
}

/* The content of a string literal, which may have a prefix of letters. */
static slice unquoted(slice literal)
{
    while (literal.len && isalpha((unsigned char)literal.ptr[0]))
        literal = after(literal, 1);
    bool triple = slice_starts_with(literal, "\"\"\"") || slice_starts_with(literal, "'''");
    size_t quotes = MIN(triple ? 3 : 1, literal.len / 2);
    return slice_cut(literal, quotes, literal.len - quotes);
}

/* `in_block` carries from line to line whether a block comment is open. */
static slice uncommented(slice line, bool *in_block)
{
    slice marked = after(line, run_of(line, " \t"));
    if (!*in_block && !slice_starts_with(marked, "/*")) {
        marked = after(marked, run_of(marked, slice_starts_with(marked, "#") ? "#" : "/"));
        return after(marked, slice_starts_with(marked, "!"));
    }

    bool opens = !*in_block;
    *in_block = !slice_ends_with(line, "*/");
    if (opens) {
        marked = after(marked, 1 + run_of(after(marked, 1), "*!"));
        line = after(marked, slice_is(marked, "/"));
    } else if (slice_starts_with(marked, "*")) {
        line = after(marked, run_of(marked, "*"));
    }
    return *in_block ? line : without_trailing(slice_cut(line, 0, line.len - !!line.len), "* \t");
}

/* The first line follows the opening mark, so it is trimmed. The others lose what they all share,
 * up to `indent`. */
static void write_dedented(strbuf *out, slice_vec *lines, size_t indent)
{
    size_t start = out->len;
    for (uint32_t i = 1; i < lines->len; i++)
        if (lines->items[i].len)
            indent = MIN(indent, run_of(lines->items[i], " \t"));
    vec_each(line, lines) {
        if (out->len > start)
            strbuf_putc(out, '\n');
        strbuf_add(out, line == lines->items ? slice_trim(*line) : after(*line, indent));
    }
    strbuf_truncate(out, start + without_trailing(after(strbuf_slice(out), start), "\n").len);
}

void present_doc(strbuf *out, const facts *file, decl_id id, slice text)
{
    span where = facts_detail(file, id)->doc;
    slice doc = slice_trim(slice_cut(text, where.start, where.end));
    bool is_comment = run_of(doc, "/#"), in_block = false;

    slice_vec lines = {0};
    split_lines(&lines, is_comment ? doc : unquoted(doc));
    for (uint32_t i = 0; is_comment && i < lines.len; i++)
        lines.items[i] = uncommented(lines.items[i], &in_block);

    size_t start = out->len, indent = SIZE_MAX;
    if (!is_comment)
        indent = lines_position(&file->lines, where.start, COLUMNS_UTF8).column;
    else if (!slice_starts_with(doc, "/*") && lines.len && lines.items[0].len)
        indent = run_of(lines.items[0], " \t");
    write_dedented(out, &lines, indent);
    abridge(out, start, PRESENT_MAX_DOC);
    vec_free(&lines);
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

span decl_name_span(const facts *file, decl_id id)
{
    const decl *d = &file->decls[id];
    return (span){d->at, d->at + facts_string(file, d->name).len};
}

uint32_t decl_line_count(const facts *file, decl_id id)
{
    span extent = file->decls[id].extent;
    uint32_t last = extent.end > extent.start ? extent.end - 1 : extent.start;
    return lines_line_of(&file->lines, last) - lines_line_of(&file->lines, extent.start) + 1;
}
