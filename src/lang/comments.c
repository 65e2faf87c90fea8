#include "lang/comments.h"

#include <ctype.h>

#include "base/text.h"
#include "lang/common/tokenizer.h"

#define BLOCK_OPENER "/*"
#define BLOCK_CLOSER "*/"

/* Follows the `#if 0` groups of a text. */
typedef struct {
    uint32_t start, depth; /* Of the open one; the depth is 0 outside any. */
} dead_group;

/* Takes a directive's line after its `#`, which is at `at`. True if that ends a group. */
static bool ends_dead_group(dead_group *self, slice line, uint32_t at)
{
    slice_next(&(slice){line.ptr, line.len}, '\n', &line);
    line = slice_trim(line);
    if (!self->depth) {
        *self = (dead_group){at, slice_is(line, "if 0") || slice_starts_with(line, "if 0 /")};
        return false;
    }
    self->depth += slice_starts_with(line, "if");
    self->depth -=
        slice_starts_with(line, "endif") || (self->depth == 1 && slice_starts_with(line, "el"));
    return !self->depth;
}

/* `kinds` has a bit for each lexeme_kind that is wanted. */
static void find_lexemes(span_vec *out, const lexical_rules *rules, slice text, unsigned kinds)
{
    strbuf plain = {0};
    strbuf_add(&plain, text);
    text_end_lines_in_lf(&plain);
    tokenizer reader;
    tokenizer_start(&reader, strbuf_slice(&plain), rules, TOKENIZER_NONE);
    out->len = 0;
    dead_group dead = {0};
    bool was_in_directive = false;
    for (lexeme next; tokenizer_next(&reader, &next);
         was_in_directive = next.in_directive && next.kind != LEXEME_LINE_END) {
        bool starts_directive =
            kinds >> LEXEME_STRING & 1 && next.in_directive && !was_in_directive;
        if (starts_directive &&
            ends_dead_group(&dead, slice_cut(strbuf_slice(&plain), next.at.end, plain.len),
                            next.at.start))
            vec_push(out, (span){dead.start, next.at.start});
        else if (kinds >> next.kind & 1 && !dead.depth)
            vec_push(out, next.at);
    }
    strbuf_free(&plain);
}

void comments_find(span_vec *out, const lexical_rules *rules, slice text)
{
    find_lexemes(out, rules, text, 1 << LEXEME_COMMENT);
}

void comments_and_strings_find(span_vec *out, const lexical_rules *rules, slice text)
{
    find_lexemes(out, rules, text,
                 1 << LEXEME_COMMENT | 1 << LEXEME_STRING | 1 << LEXEME_REGEX | 1 << LEXEME_TEXT);
}

const span *span_holding(const span_vec *spans, uint32_t offset)
{
    uint32_t nth;
    lower_bound(nth, spans->len, spans->items[nth].end <= offset);
    return nth < spans->len && span_holds(spans->items[nth], offset) ? &spans->items[nth] : NULL;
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
