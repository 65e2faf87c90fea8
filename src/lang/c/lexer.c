#include "lang/c/lexer.h"

#include <uv.h>

#include "base/hash.h"
#include "base/map.h"
#include "base/pool_vec.h"
#include "base/utf8.h"

enum {
    MAX_RAW_DELIMITER = 16, /* The standard's limit. */
    CPP_ONLY = 1 << 8,
};

/* Keywords that are not listed, like `restrict`, are taken for macros, which does no harm. */
static const struct {
    token_kind kind;
    const char *both, *cpp_only;
} keyword_lists[] = {
    {KEY_TYPE, "void char short int long float double signed unsigned bool _Bool", "auto"},
    {KEY_TAG, "struct union enum", "class"},
    {KEY_SPECIFIER, "const volatile static extern inline register typedef",
     "constexpr consteval constinit virtual explicit friend mutable thread_local typename"},
    {KEY_TYPEOF, "typeof __typeof __typeof__ typeof_unqual", ""},
    {KEY_DECLTYPE, "", "decltype"},
    {KEY_ATTRIBUTE,
     "__attribute__ __attribute __declspec alignas _Alignas _Pragma __pragma asm __asm __asm__",
     ""},
    {KEY_EXCEPTIONS, "", "noexcept throw"},
    {KEY_OPERATOR, "", "operator"},
    {KEY_TEMPLATE, "", "template"},
    {KEY_NAMESPACE, "", "namespace"},
    {KEY_USING, "", "using concept"},
    {KEY_ACCESS, "", "public protected private"},
    {KEY_CONTROL, "if for while switch __except", "catch"},
    {KEY_BLOCK, "else do __try __finally", "try"},
    {KEY_CASE, "case default", ""},
    {KEY_OTHER,
     "return goto break continue sizeof alignof _Alignof __alignof__ offsetof _Generic true false",
     "new delete this nullptr requires typeid co_await co_return co_yield and or not xor"},
};

static map keywords; /* Filled once, and then only read. */

static void add_keywords(const char *list, uint64_t kind)
{
    for (slice rest = slice_of(list), word; slice_next(&rest, ' ', &word);)
        map_put(&keywords, hash_text(word), kind);
}

static void index_keywords(void)
{
    for (size_t i = 0; i < COUNT_OF(keyword_lists); i++) {
        add_keywords(keyword_lists[i].both, keyword_lists[i].kind);
        add_keywords(keyword_lists[i].cpp_only, keyword_lists[i].kind | CPP_ONLY);
    }
}

static token_kind classify_word(slice word, bool is_cpp)
{
    if (word.len < 2 || word.ptr[0] < '_')
        return TOKEN_WORD;
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, index_keywords);
    uint64_t kind = map_get(&keywords, hash_text(word));
    return !kind || (kind & CPP_ONLY && !is_cpp) ? TOKEN_WORD : kind & ~CPP_ONLY;
}

static bool is_break(char c)
{
    return c == '\n' || c == '\r';
}

static char byte_at(slice text, uint32_t at)
{
    return at < text.len ? text.ptr[at] : '\0';
}

/* Past the backslash at `at` and what it escapes, which may be a line break of two bytes. */
static uint32_t skip_escape(slice text, uint32_t at)
{
    bool is_crlf = byte_at(text, at + 1) == '\r' && byte_at(text, at + 2) == '\n';
    return MIN(at + 2 + is_crlf, text.len);
}

static uint32_t skip_past(slice text, uint32_t at, slice closer)
{
    const char *found = slice_find(slice_cut(text, at, text.len), closer);
    return found ? found - text.ptr + closer.len : text.len;
}

/* The end of the comment that starts at the slash `at`, or `at` itself if none does. */
static uint32_t skip_comment(slice text, uint32_t at)
{
    if (byte_at(text, at + 1) == '*')
        return skip_past(text, at + 2, SLICE("*/"));
    if (byte_at(text, at + 1) == '/')
        while (at < text.len && !is_break(text.ptr[at]))
            at = text.ptr[at] == '\\' ? skip_escape(text, at) : at + 1;
    return at;
}

/* The end of the string or character at `at`, or `at` + 1 if its line does not close it. */
static uint32_t skip_quoted(slice text, uint32_t at)
{
    if (at && text.ptr[at - 1] == '\\')
        return at + 1; /* An escaped quote in an unclosed string, already searched. */
    for (uint32_t i = at + 1; i < text.len && !is_break(text.ptr[i]);) {
        if (text.ptr[i] == text.ptr[at])
            return i + 1;
        i = text.ptr[i] == '\\' ? skip_escape(text, i) : i + 1;
    }
    return at + 1;
}

static uint32_t skip_raw_string(slice text, uint32_t quote)
{
    char closer[MAX_RAW_DELIMITER + 2] = ")";
    for (uint32_t len = 1; len <= MAX_RAW_DELIMITER + 1; len++) {
        closer[len] = byte_at(text, quote + len);
        if (closer[len] == '(') {
            closer[len] = '"';
            return skip_past(text, quote + len, (slice){closer, len + 1});
        }
    }
    return skip_quoted(text, quote);
}

static uint32_t skip_directive(slice text, uint32_t at)
{
    while (at < text.len && !is_break(text.ptr[at])) {
        switch (text.ptr[at]) {
        case '\\':
            at = skip_escape(text, at);
            break;
        case '/':
            at = MAX(at + 1, skip_comment(text, at));
            break;
        case '"':
        case '\'':
            at = skip_quoted(text, at);
            break;
        default:
            at++;
        }
    }
    return at;
}

/* Skips white space and comments. True if it passes a line break. */
static bool skip_space(lexer *self)
{
    bool passed_break = false;
    uint32_t at = self->at;
    if (!at && slice_starts_with(self->text, UTF8_BOM))
        at = strlen(UTF8_BOM);
    for (uint32_t next; at < self->text.len; at = next) {
        char c = self->text.ptr[at];
        passed_break |= is_break(c);
        if ((unsigned char)c <= ' ' || c == '\\')
            next = at + 1;
        else if (c != '/' || (next = skip_comment(self->text, at)) == at)
            break;
    }
    self->at = at;
    return passed_break;
}

static token_kind read_quoted(lexer *self)
{
    uint32_t start = self->at;
    char quote = self->text.ptr[start];
    self->at = skip_quoted(self->text, start);
    if (self->at == start + 1)
        return quote;
    return quote == '"' ? TOKEN_STRING : TOKEN_NUMBER;
}

static token_kind read_number(lexer *self)
{
    for (char c; char_is_word_or_dollar(c = byte_at(self->text, self->at)) || c == '.' ||
                 (c == '\'' && char_is_word_or_dollar(byte_at(self->text, self->at + 1)));)
        self->at++;
    return TOKEN_NUMBER;
}

static token_kind read_word(lexer *self)
{
    uint32_t start = self->at, end = start;
    while (end < self->text.len && char_is_word_or_dollar(self->text.ptr[end]))
        end++;
    self->at = end;
    slice word = slice_cut(self->text, start, end);
    char next = byte_at(self->text, end);
    if ((next == '"' || next == '\'') && slice_among(word, "L u U u8"))
        return read_quoted(self);
    if (next == '"' && self->is_cpp && slice_among(word, "R LR uR UR u8R")) {
        self->at = skip_raw_string(self->text, end);
        return TOKEN_STRING;
    }
    return classify_word(word, self->is_cpp);
}

static token_kind read_token(lexer *self)
{
    char c = byte_at(self->text, self->at), next = byte_at(self->text, self->at + 1);
    if (char_is_word_or_dollar(c))
        return char_is_digit(c) ? read_number(self) : read_word(self);
    if (c == '"' || c == '\'')
        return read_quoted(self);
    if (c == '#' && !self->in_directive) {
        self->at = skip_directive(self->text, self->at);
        return TOKEN_DIRECTIVE;
    }
    if ((c == ':' && next == ':') || (c == '-' && next == '>')) {
        self->at += 2;
        return c == ':' ? TOKEN_SCOPE : TOKEN_ARROW;
    }
    if (c == '.' && next == '.' && byte_at(self->text, self->at + 2) == '.') {
        self->at += 3;
        return TOKEN_ELLIPSIS;
    }
    self->at += c != '\0';
    return c;
}

token c_next_token(lexer *self)
{
    bool is_first = !self->at;
    token next = {.starts_line = skip_space(self) || is_first};
    next.start = self->at;
    next.kind = read_token(self);
    next.end = self->at;
    return next;
}

lexer c_directive_lexer(const lexer *file, token directive)
{
    return (lexer){slice_cut(file->text, 0, directive.end), directive.start + 1, file->is_cpp,
                   true};
}

directive_kind c_read_directive(lexer *line)
{
    slice name = token_text(line->text, c_next_token(line));
    if (slice_is(name, "define"))
        return DIRECTIVE_DEFINE;
    if (slice_is(name, "undef"))
        return DIRECTIVE_UNDEFINE;
    if (slice_starts_with(name, "include") || slice_is(name, "import"))
        return DIRECTIVE_INCLUDE;
    if (slice_is(name, "endif"))
        return DIRECTIVE_ENDIF;
    if (slice_starts_with(name, "el"))
        return DIRECTIVE_ELSE;
    if (!slice_starts_with(name, "if"))
        return DIRECTIVE_OTHER;
    lexer ahead = *line;
    bool is_zero = slice_is(token_text(line->text, c_next_token(&ahead)), "0");
    return is_zero && c_next_token(&ahead).kind == TOKEN_END ? DIRECTIVE_IF_NEVER : DIRECTIVE_IF;
}

slice c_read_specifier(lexer *line)
{
    token path = c_next_token(line);
    if (path.kind == TOKEN_STRING)
        return slice_cut(line->text, path.start + 1, path.end - 1);
    slice rest = slice_cut(line->text, path.start, line->text.len);
    const char *closer = path.kind == '<' ? memchr(rest.ptr, '>', rest.len) : NULL;
    return slice_cut(rest, 0, closer ? closer + 1 - rest.ptr : 0);
}

void c_join_tokens(strbuf *out, lexer line)
{
    uint32_t last_end = UINT32_MAX;
    for (token t; (t = c_next_token(&line)).kind != TOKEN_END; last_end = t.end) {
        if (t.start > last_end)
            strbuf_putc(out, ' ');
        strbuf_add(out, token_text(line.text, t));
    }
}

slice c_definition_text(arena *pool, lexer line)
{
    strbuf text = {0};
    if (byte_at(line.text, line.at) != '(')
        strbuf_putc(&text, ' ');
    c_join_tokens(&text, line);
    return slice_of(pool_take(pool, &text));
}
