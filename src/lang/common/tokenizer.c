/* tokenizer.c: each read_ function is given a lexeme with its start set, and sets its kind and its
 * end. One that returns false has found nothing of its kind there. */
#include "lang/common/tokenizer.h"

#include <ctype.h>

#include "base/text.h"
#include "base/utf8.h"

enum {
    MAX_TEMPLATE_DEPTH = 16,
    MAX_RAW_DELIMITER = 16,
    MAX_REGEX = 4000,          /* In bytes. */
    MAX_FORMAT_FIELD = 500,    /* In bytes: the `{a}` of f"{a}". */
    MAX_UNCLOSED_LITERALS = 8, /* Each unclosed literal costs a search to the end of the text. */
    MAX_TAG_SEARCHES = 64,     /* Bounds `searched`, in multiples of the text's length. */
};

/* The keywords that a regular expression or a tag may follow. */
#define OPERATOR_WORDS "return typeof case yield await in of else do void throw default"

static char char_at(const tokenizer *t, uint32_t at)
{
    return at < t->text.len ? t->text.ptr[at] : '\0';
}

/* White space other than a line end. */
static bool is_blank(char c)
{
    return c <= ' ' && (c == ' ' || c == '\t' || (c >= '\v' && c <= '\r'));
}

static bool is_at(const tokenizer *t, uint32_t at, slice word)
{
    return slice_equals(slice_cut(t->text, at, at + word.len), word);
}

/* The offset of `word` from `at` on, or TOKENIZER_NONE. */
static uint32_t find(const tokenizer *t, uint32_t at, slice word)
{
    slice rest = slice_cut(t->text, at, t->text.len);
    const char *found = slice_find(rest, word);
    return found ? (uint32_t)(found - t->text.ptr) : TOKENIZER_NONE;
}

static uint32_t end_of_line(const tokenizer *t, uint32_t at)
{
    return MIN(find(t, at, SLICE("\n")), t->text.len);
}

static uint32_t end_of_word(const tokenizer *t, uint32_t at)
{
    while (at < t->text.len && char_is_word(t->text.ptr[at]))
        at++;
    return at;
}

static char char_before(const tokenizer *t, uint32_t at)
{
    while (at && isspace((unsigned char)t->text.ptr[at - 1]))
        at--;
    return at ? t->text.ptr[at - 1] : '\0';
}

static bool set(lexeme *out, lexeme_kind kind, uint32_t end)
{
    out->kind = kind;
    out->at.end = end;
    return true;
}

static struct markup_context *context_of(tokenizer *t)
{
    return &t->contexts[t->depth];
}

/* Strings and comments. */

static bool may_search(const tokenizer *t, const lexeme *literal)
{
    return literal->at.start != t->unclosed && t->unclosed_literals < MAX_UNCLOSED_LITERALS;
}

/* Ends a literal with the `closer` at `end`, or with its first line if that is TOKENIZER_NONE. */
static void close_literal(const tokenizer *t, lexeme *out, slice closer, uint32_t end)
{
    uint32_t start = out->content.start;
    if (end == TOKENIZER_NONE) {
        end = end_of_line(t, start);
        out->at.end = out->content.end = end - (end > start && t->text.ptr[end - 1] == '\r');
        out->missing = closer;
    } else {
        out->content.end = end;
        out->at.end = end + closer.len;
        out->is_suspect = out->is_suspect && memchr(t->text.ptr + start, '\n', end - start);
    }
}

/* What may be interpolated in a string. */
typedef enum {
    HOLDS_TEXT,
    HOLDS_TEMPLATES, /* `${a}` */
    HOLDS_FIELDS,    /* f"{a}" */
} string_form;

/* The offset of the `}` that ends the `${` before `at`, or the end of the text. */
static uint32_t skip_interpolation(tokenizer *t, uint32_t at)
{
    tokenizer inner;
    tokenizer_start(&inner, t->text, t->rules, TOKENIZER_NONE);
    inner.at = at;
    inner.searched = t->searched;
    inner.templates = t->templates + 1;
    uint32_t braces = 1;
    lexeme next = {0};
    while (braces && inner.templates < MAX_TEMPLATE_DEPTH && !next.missing.len &&
           tokenizer_next(&inner, &next))
        if (next.kind == LEXEME_MARK)
            braces += (char_at(t, next.at.start) == '{') - (char_at(t, next.at.start) == '}');
    t->searched = inner.searched;
    return braces ? t->text.len : next.at.start;
}

/* The offset of the `}` that ends a field, which may hold its string's quote; else `at`. */
static uint32_t skip_field(const tokenizer *t, uint32_t at)
{
    if (char_at(t, at + 1) == '{')
        return at + 1;
    uint32_t limit = MIN(t->text.len, at + MAX_FORMAT_FIELD);
    for (uint32_t i = at, braces = 0; i < limit && t->text.ptr[i] != '\n'; i++)
        if (!(braces += (t->text.ptr[i] == '{') - (t->text.ptr[i] == '}')))
            return i;
    return at;
}

/* The offset of the `quote` that ends a string with escapes, or TOKENIZER_NONE. */
static uint32_t find_closer(tokenizer *t, uint32_t at, slice quote, string_form form)
{
    bool ends_with_line = quote.len == 1 && char_is_among(*quote.ptr, t->rules->quotes);
    for (; at < t->text.len; at++) {
        char c = t->text.ptr[at], next = char_at(t, at + 1);
        if (c == *quote.ptr && is_at(t, at, quote))
            return at;
        if (c == '\n' && ends_with_line)
            break;
        if (c == '\\' && next != '{')
            at += next == '\r' ? 2 : 1;
        else if (c == '$' && next == '{' && form == HOLDS_TEMPLATES)
            at = skip_interpolation(t, at + 2);
        else if (c == '{' && form == HOLDS_FIELDS)
            at = skip_field(t, at);
    }
    return TOKENIZER_NONE;
}

/* Rust's r#"..."# and C++'s R"tag(...)tag", from the quote on. */
static bool read_prefixed_raw_string(const tokenizer *t, lexeme *out)
{
    char closer[MAX_RAW_DELIMITER + 2];
    uint32_t at = out->at.start, len = 0;
    while (len < MAX_RAW_DELIMITER && len < at && t->text.ptr[at - len - 1] == '#')
        len++;
    if (char_at(t, at - len - 1) == 'r' && char_is_among('"', t->rules->multiline_quotes)) {
        memset(closer, '#', ++len);
        closer[0] = '"';
    } else if (char_at(t, at - 1) == 'R' && t->rules->directives) {
        closer[0] = ')';
        for (len = 1; len <= MAX_RAW_DELIMITER && char_at(t, at + len) != '('; len++)
            closer[len] = char_at(t, at + len);
        closer[len++] = '"';
    } else {
        return false;
    }
    uint32_t end = MIN(find(t, at + 1, (slice){closer, len}), t->text.len);
    out->content = (span){at + 1, end};
    return set(out, LEXEME_STRING, MIN(end + len, t->text.len));
}

static bool looks_like_opener(const tokenizer *t, uint32_t at, slice quote)
{
    return !strchr(" \t\r\n)]},;.:+", char_at(t, at + quote.len)) ||
           char_is_among(char_before(t, at), "(=,:[+");
}

static string_form form_of_string(const tokenizer *t, uint32_t at)
{
    bool has_prefix = t->rules->format_prefixes && t->previous.len &&
                      t->previous.ptr + t->previous.len == t->text.ptr + at;
    return t->text.ptr[at] == '`'                                              ? HOLDS_TEMPLATES
           : has_prefix && slice_among(t->previous, t->rules->format_prefixes) ? HOLDS_FIELDS
                                                                               : HOLDS_TEXT;
}

/* An apostrophe may also mark a lifetime, as in `&'a T`, or separate digits, as in `1'000`. */
static bool opens_string(const tokenizer *t, uint32_t at)
{
    const lexical_rules *rules = t->rules;
    char c = t->text.ptr[at];
    if (c != '\'')
        return char_is_among(c, rules->quotes) || char_is_among(c, rules->multiline_quotes) ||
               char_is_among(c, rules->raw_quotes);
    if (!char_is_among(c, rules->quotes))
        return char_at(t, at + 1) == '\\' ||
               char_at(t, at + 1 + MAX(utf8_width(slice_cut(t->text, at + 1, at + 5)), 1)) == c;
    return !rules->directives || !char_is_word(char_at(t, at - 1)) ||
           !char_is_word(char_at(t, at + 1)) || char_at(t, at + 2) == c;
}

static bool read_string(tokenizer *t, lexeme *out)
{
    uint32_t at = out->at.start;
    char mark = t->text.ptr[at];
    if (!opens_string(t, at))
        return false;
    if (mark == '"' && may_search(t, out) && read_prefixed_raw_string(t, out))
        return true;

    bool is_triple =
        t->rules->triple_quotes && char_at(t, at + 1) == mark && char_at(t, at + 2) == mark;
    bool is_raw =
        char_is_among(mark, t->rules->raw_quotes) || context_of(t)->kind == IN_OPENING_TAG;
    bool spans_lines = is_triple || is_raw || !char_is_among(mark, t->rules->quotes);
    slice quote = slice_cut(t->text, at, at + (is_triple ? 3 : 1));
    uint32_t content = at + quote.len;
    uint32_t end = !may_search(t, out) ? TOKENIZER_NONE
                   : is_raw            ? find(t, content, quote)
                                       : find_closer(t, content, quote, form_of_string(t, at));
    out->kind = LEXEME_STRING;
    out->content.start = content;
    out->is_suspect = end != TOKENIZER_NONE && looks_like_opener(t, end, quote);
    t->unclosed_literals += end == TOKENIZER_NONE && spans_lines;
    close_literal(t, out, quote, end);
    return true;
}

static uint32_t find_comment_closer(const tokenizer *t, uint32_t at)
{
    if (!t->rules->nested_comments)
        return find(t, at, SLICE("*/"));
    for (uint32_t depth = 1; at < t->text.len; at++) {
        int step = is_at(t, at, SLICE("/*")) - is_at(t, at, SLICE("*/"));
        if (!(depth += step))
            return at;
        at += step != 0;
    }
    return TOKENIZER_NONE;
}

static bool read_comment(tokenizer *t, lexeme *out)
{
    const lexical_rules *rules = t->rules;
    uint32_t at = out->at.start;
    char c = t->text.ptr[at];
    if (rules->line_comment && c == *rules->line_comment &&
        is_at(t, at, slice_of(rules->line_comment)))
        return set(out, LEXEME_COMMENT, end_of_line(t, at));
    if (c != '/' || !rules->block_comments || char_at(t, at + 1) != '*')
        return false;

    uint32_t end = may_search(t, out) ? find_comment_closer(t, at + 2) : TOKENIZER_NONE;
    out->kind = LEXEME_COMMENT;
    out->content.start = at + 2;
    out->is_suspect =
        end != TOKENIZER_NONE && slice_contains(slice_cut(t->text, at + 2, end), "/*");
    t->unclosed_literals += end == TOKENIZER_NONE;
    close_literal(t, out, SLICE("*/"), end);
    return true;
}

static bool read_regex(const tokenizer *t, lexeme *out)
{
    uint32_t at = out->at.start;
    if (t->text.ptr[at] != '/' || !t->rules->regex_literals || t->after_operand ||
        char_at(t, at - 1) == '<')
        return false;
    bool in_class = false;
    for (uint32_t i = at + 1; i < MIN(t->text.len, at + MAX_REGEX) && t->text.ptr[i] != '\n'; i++) {
        char c = t->text.ptr[i];
        if (c == '/' && !in_class)
            return set(out, LEXEME_REGEX, i + 1);
        in_class = c == '[' || (in_class && c != ']');
        i += c == '\\';
    }
    return false;
}

/* Markup. A mark that cannot occur in a tag or between tags ends them, so that a half-typed element
 * does not hide the code after it. */

static void enter(tokenizer *t, struct markup_context inner)
{
    if (t->depth + 1 < TOKENIZER_MAX_CONTEXTS)
        t->contexts[++t->depth] = inner;
}

static void enter_tag(tokenizer *t, uint32_t at)
{
    slice name = slice_cut(t->text, at + 1, end_of_word(t, at + 1));
    enter(t, (struct markup_context){char_at(t, at + 1) == '/' ? IN_CLOSING_TAG : IN_OPENING_TAG,
                                     .name = name});
}

/* Tells an element from `<T>(a: T) => a`, which starts alike but has no closing tag. */
static bool has_closing_tag(tokenizer *t, uint32_t at, slice name)
{
    if (t->searched > (uint64_t)MAX_TAG_SEARCHES * t->text.len)
        return true;
    uint32_t end = find(t, at, SLICE("</"));
    while (end != TOKENIZER_NONE &&
           !slice_equals(slice_cut(t->text, end + 2, end_of_word(t, end + 2)), name))
        end = find(t, end + 2, SLICE("</"));
    t->searched += MIN(end, t->text.len) - at;
    return end != TOKENIZER_NONE;
}

static void follow_code(tokenizer *t, uint32_t at)
{
    char c = t->text.ptr[at], next = char_at(t, at + 1);
    if (c == '<' && !t->after_operand && char_at(t, at - 1) != '<' &&
        (char_is_word(next) || next == '>'))
        enter_tag(t, at);
    else if (c == '{')
        context_of(t)->nesting++;
    else if (c == '}' && t->depth && !context_of(t)->nesting--)
        t->depth--;
}

static void follow_opening_tag(tokenizer *t, uint32_t at)
{
    struct markup_context *tag = context_of(t);
    char c = t->text.ptr[at], before = char_at(t, at - 1);
    if (c == '<' || (c == '>' && tag->nesting))
        tag->nesting += c == '<' ? 1 : -(before != '=');
    else if (c == '>' && before != '/' && has_closing_tag(t, at, tag->name))
        tag->kind = IN_CHILDREN;
    else if (c == '>' || (char_is_among(c, ",;()") && !tag->nesting))
        t->depth--;
}

static void follow_markup(tokenizer *t, uint32_t at)
{
    char c = t->text.ptr[at];
    while (c == '}' && context_of(t)->kind != IN_CODE)
        t->depth--;
    if (context_of(t)->kind == IN_CODE)
        follow_code(t, at);
    else if (c == '{')
        enter(t, (struct markup_context){.kind = IN_CODE});
    else if (context_of(t)->kind == IN_OPENING_TAG)
        follow_opening_tag(t, at);
    else if (context_of(t)->kind == IN_CLOSING_TAG)
        t->depth -= c == '>' ? 1 + (t->contexts[t->depth - 1].kind == IN_CHILDREN) : 0;
    else if (c == '<')
        enter_tag(t, at);
}

/* Code. */

/* Whether a `/` after this word or mark would divide, and a `<` compare. */
static bool ends_operand(tokenizer *t, slice word)
{
    char c = *word.ptr;
    if (char_is_word(c))
        return slice_is(t->previous, ".") || !slice_among(word, OPERATOR_WORDS);
    if (c == '(')
        t->conditions = t->conditions << 1 | slice_among(t->previous, "if while for");
    if (c == ')') {
        bool ends_condition = t->conditions & 1;
        t->conditions >>= 1;
        return !ends_condition;
    }
    bool is_doubled = word.ptr == t->previous.ptr + 1 && *t->previous.ptr == c;
    return char_is_among(c, "]}$") || (c == '!' && t->after_operand) ||
           (char_is_among(c, "+-") && is_doubled);
}

static void read_word_or_mark(tokenizer *t, lexeme *out)
{
    uint32_t at = out->at.start, end = end_of_word(t, at);
    bool is_text = context_of(t)->kind == IN_CHILDREN && !char_is_among(t->text.ptr[at], "<{}");
    set(out, is_text ? LEXEME_TEXT : end > at ? LEXEME_WORD : LEXEME_MARK, MAX(end, at + 1));
    slice word = slice_cut(t->text, at, out->at.end);
    if (t->rules->markup && out->kind == LEXEME_MARK)
        follow_markup(t, at);
    if (t->rules->regex_literals && !is_text)
        t->after_operand = ends_operand(t, word);
    t->previous = word;
}

static void read_code(tokenizer *t, lexeme *out)
{
    char c = t->text.ptr[out->at.start];
    t->in_directive |= c == '#' && t->rules->directives && !t->in_line;
    t->in_line = true;
    bool may_be_literal = c == '"' || c == '\'' || c == '`' || c == '/';
    if (may_be_literal && context_of(t)->kind != IN_CHILDREN &&
        (read_string(t, out) || (context_of(t)->kind == IN_CODE && read_regex(t, out))))
        t->after_operand = true;
    else
        read_word_or_mark(t, out);
}

void tokenizer_start(tokenizer *self, slice text, const lexical_rules *rules, uint32_t unclosed)
{
    *self = (tokenizer){.text = text,
                        .rules = rules,
                        .at = text.len - text_without_bom(text).len,
                        .unclosed = unclosed,
                        .previous = slice_cut(text, text.len, text.len)};
}

bool tokenizer_next(tokenizer *self, lexeme *out)
{
    uint32_t at = self->at;
    while (at < self->text.len && is_blank(self->text.ptr[at]))
        at++;
    if (at >= self->text.len)
        return false;

    char c = self->text.ptr[at];
    *out = (lexeme){.at.start = at};
    if (c == '\n')
        set(out, LEXEME_LINE_END, at + 1);
    else if (c == '\\' && char_is_among(char_at(self, at + 1), "\r\n"))
        set(out, LEXEME_SPLICE, MIN(end_of_line(self, at) + 1, self->text.len));
    else if (context_of(self)->kind == IN_CHILDREN || !read_comment(self, out))
        read_code(self, out);
    out->in_directive = self->in_directive;
    if (c == '\n')
        self->in_line = self->in_directive = false;
    self->at = out->at.end;
    return true;
}
