/* tokens.c: joins and classifies the shared tokenizer's lexemes. */
#include "lang/rust/tokens.h"

#include "lang/rust/rust.h"

enum {
    KEYWORD_SIZE = 8
};

/* Padded with NULs, so that a comparison is one machine word. */
static const struct {
    char text[KEYWORD_SIZE];
    rust_token_kind kind;
} keywords[] = {
    {"let", TOKEN_KEYWORD},    {"fn", TOKEN_FN},           {"pub", TOKEN_PUB},
    {"mut", TOKEN_KEYWORD},    {"if", TOKEN_IF},           {"use", TOKEN_ITEM},
    {"impl", TOKEN_CONTAINER}, {"for", TOKEN_FOR},         {"match", TOKEN_MATCH},
    {"as", TOKEN_KEYWORD},     {"async", TOKEN_MODIFIER},  {"break", TOKEN_KEYWORD},
    {"const", TOKEN_CONST},    {"crate", TOKEN_CRATE},     {"dyn", TOKEN_KEYWORD},
    {"else", TOKEN_ELSE},      {"enum", TOKEN_ITEM},       {"extern", TOKEN_EXTERN},
    {"in", TOKEN_IN},          {"loop", TOKEN_KEYWORD},    {"mod", TOKEN_CONTAINER},
    {"move", TOKEN_KEYWORD},   {"ref", TOKEN_KEYWORD},     {"return", TOKEN_KEYWORD},
    {"static", TOKEN_STATIC},  {"struct", TOKEN_STRUCT},   {"trait", TOKEN_CONTAINER},
    {"type", TOKEN_ITEM},      {"unsafe", TOKEN_MODIFIER}, {"where", TOKEN_KEYWORD},
    {"while", TOKEN_KEYWORD},  {"yield", TOKEN_KEYWORD},
};

static rust_token_kind kind_of_word(const char *word, size_t len)
{
    char padded[KEYWORD_SIZE] = {0};
    if (len < 2 || len > strlen("struct") || *word < 'a')
        return TOKEN_NAME;
    memcpy(padded, word, len);
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (*word == *keywords[i].text && memcmp(padded, keywords[i].text, KEYWORD_SIZE) == 0)
            return keywords[i].kind;
    return TOKEN_NAME;
}

/* Each classifier sets *more to the number of later lexemes that are part of the same token. */

/* A word may be the prefix of a literal or of a raw name: `b'a'`, `br#"a"#`, `r#type`. */
static rust_token_kind classify_word(const char *start, const char *end, size_t *more)
{
    size_t len = end - start;
    bool is_bytes = *start == 'b' || *start == 'c';
    bool is_raw = len == 1U + is_bytes && end[-1] == 'r';
    if (char_is_digit(*start))
        return TOKEN_LITERAL;
    if (!(is_raw && char_is_among(*end, "#\"")) &&
        !(len == 1 && is_bytes && char_is_among(*end, "'\"")))
        return kind_of_word(start, len);
    size_t hashes = strspn(end, "#");
    *more = hashes + 1;
    return char_is_word(end[hashes]) ? TOKEN_NAME : TOKEN_LITERAL;
}

static rust_token_kind classify_mark(const char *at, size_t *more)
{
    switch (*at) {
    case '(':
    case '[':
    case '{':
        return TOKEN_OPEN;
    case ')':
    case ']':
    case '}':
        return TOKEN_CLOSE;
    case '\'':
        return (*more = char_is_word(at[1])) ? TOKEN_LIFETIME : TOKEN_MARK;
    case ':':
        return (*more = at[1] == ':') ? TOKEN_PATH : TOKEN_MARK;
    case '.':
        return (*more = at[1] == '.') ? TOKEN_RANGE : TOKEN_MARK;
    case '=':
        return (*more = at[1] == '>') ? TOKEN_ARROW : TOKEN_MARK;
    default:
        return TOKEN_MARK;
    }
}

void rust_lexer_start(rust_lexer *self, slice text)
{
    tokenizer_start(&self->lexemes, text, &language_rust.lexical, TOKENIZER_NONE);
    self->text = text;
}

rust_token rust_next_token(rust_lexer *self)
{
    lexeme part;
    do {
        if (!tokenizer_next(&self->lexemes, &part))
            return (rust_token){TOKEN_END, 0, self->text.len, self->text.len};
    } while (part.kind < LEXEME_WORD);

    const char *start = self->text.ptr + part.at.start;
    size_t more = 0;
    rust_token token = {TOKEN_LITERAL, 0, part.at.start, part.at.end};
    if (part.kind == LEXEME_WORD)
        token.kind = classify_word(start, self->text.ptr + token.end, &more);
    else if (part.kind == LEXEME_MARK)
        token.kind = classify_mark(start, &more);
    while (more-- && tokenizer_next(&self->lexemes, &part))
        token.end = part.at.end;
    if (token.kind >= TOKEN_OPEN && token.kind <= TOKEN_MARK)
        token.mark = *start;
    return token;
}
