#include "lang/comments.h"

#include <ctype.h>

#include "base/text.h"
#include "lang/common/tokenizer.h"

#define BLOCK_OPENER "/*"
#define BLOCK_CLOSER "*/"

void comments_find(span_vec *out, const lexical_rules *rules, slice text)
{
    strbuf plain = {0};
    strbuf_add(&plain, text);
    text_end_lines_in_lf(&plain);
    tokenizer reader;
    tokenizer_start(&reader, strbuf_slice(&plain), rules, TOKENIZER_NONE);
    out->len = 0;
    for (lexeme next; tokenizer_next(&reader, &next);)
        if (next.kind == LEXEME_COMMENT)
            vec_push(out, next.at);
    strbuf_free(&plain);
}

static slice find_opener(const lexical_rules *rules, slice text, bool (*has)(slice, const char *))
{
    if (rules->line_comment && has(text, rules->line_comment))
        return slice_of(rules->line_comment);
    return slice_of(rules->block_comments && has(text, BLOCK_OPENER) ? BLOCK_OPENER : "");
}

slice comment_opener(const lexical_rules *rules, slice text)
{
    return find_opener(rules, text, slice_starts_with);
}

slice comment_opener_at_end(const lexical_rules *rules, slice text)
{
    return find_opener(rules, text, slice_ends_with);
}

slice comment_closer(const lexical_rules *rules, slice text)
{
    return slice_of(rules->block_comments && slice_ends_with(text, BLOCK_CLOSER) ? BLOCK_CLOSER
                                                                                 : "");
}

/* Documentation. */

static slice after(slice text, size_t count)
{
    return slice_cut(text, count, text.len);
}

/* How many of the first bytes are in `set`. */
static size_t run_of(slice text, const char *set)
{
    size_t len = 0;
    while (len < text.len && char_is_among(text.ptr[len], set))
        len++;
    return len;
}

static size_t line_length(slice text)
{
    size_t len = 0;
    while (len < text.len && !char_is_among(text.ptr[len], "\r\n"))
        len++;
    return len;
}

typedef VEC(slice) slice_vec;

static slice without_trailing(slice text, const char *set)
{
    while (text.len && char_is_among(text.ptr[text.len - 1], set))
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
static slice uncommented(const lexical_rules *rules, slice line, bool *in_block)
{
    slice marked = after(line, run_of(line, " \t"));
    if (!*in_block && !slice_starts_with(marked, BLOCK_OPENER)) {
        marked = after(marked, run_of(marked, rules->line_comment));
        return after(marked, slice_starts_with(marked, "!"));
    }

    bool opens = !*in_block;
    *in_block = !slice_ends_with(line, BLOCK_CLOSER);
    if (opens) {
        marked = after(marked, 1 + run_of(after(marked, 1), "*!"));
        line = after(marked, slice_is(marked, "/"));
    } else if (slice_starts_with(marked, "*")) {
        line = after(marked, run_of(marked, "*"));
    }
    return *in_block ? line : without_trailing(slice_cut(line, 0, line.len - !!line.len), "* \t");
}

/* Trims the first line, and takes the common indentation, up to `indent`, off the others. */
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

void comment_append_doc(strbuf *out, const lexical_rules *rules, slice doc, uint32_t column)
{
    bool is_comment = comment_opener(rules, doc).len, in_block = false;
    slice_vec lines = {0};
    split_lines(&lines, is_comment ? doc : unquoted(doc));
    for (uint32_t i = 0; is_comment && i < lines.len; i++)
        lines.items[i] = uncommented(rules, lines.items[i], &in_block);

    size_t indent = is_comment ? SIZE_MAX : column;
    if (is_comment && !slice_starts_with(doc, BLOCK_OPENER) && lines.items[0].len)
        indent = run_of(lines.items[0], " \t");
    write_dedented(out, &lines, indent);
    vec_free(&lines);
}
