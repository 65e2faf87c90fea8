/* tokenizer.h: splits a text of any language into words, marks, literals and comments, by the
 * language's lexical_rules and without parsing. It accepts half-typed code. */
#pragma once

#include "lang/common/spelling.h"
#include "lang/language.h"

enum {
    TOKENIZER_NONE = UINT32_MAX,
    TOKENIZER_MAX_CONTEXTS = 128,
};

typedef enum {
    LEXEME_LINE_END,
    LEXEME_SPLICE, /* A backslash with the line end that it cancels. */
    LEXEME_COMMENT,
    LEXEME_WORD, /* A name, a keyword or digits. */
    LEXEME_MARK, /* One byte of punctuation. */
    LEXEME_STRING,
    LEXEME_REGEX,
    LEXEME_TEXT, /* A word or a mark between the tags of markup. */
} lexeme_kind;

typedef struct {
    lexeme_kind kind;
    span at;
    span content; /* Of a string or a block comment: without its quotes or marks. */

    /* The closer that a string or comment lacks. It is then taken to end with its first line. */
    slice missing;

    /* The literal spans lines and ends in what looks like the start of another of its kind, which
     * is the sign of a missing closer. */
    bool is_suspect;
    bool in_directive;
} lexeme;

/* The members are private. */
typedef struct {
    slice text;
    const lexical_rules *rules;
    uint32_t at, unclosed, unclosed_literals;
    uint32_t templates;  /* How many `${` the text stands in. */
    uint64_t searched;   /* The bytes read so far in search of closing tags. */
    uint64_t conditions; /* A bit for each open parenthesis: whether it follows `if` or the like. */
    slice previous;      /* The last word or mark. */
    bool in_line, in_directive, after_operand;

    /* The open parts of markup, innermost last. */
    struct markup_context {
        enum {
            IN_CODE,
            IN_OPENING_TAG,
            IN_CHILDREN,
            IN_CLOSING_TAG
        } kind;
        uint32_t nesting; /* Of braces in code, and of type arguments in a tag. */
        slice name;
    } contexts[TOKENIZER_MAX_CONTEXTS];
    uint32_t depth;
} tokenizer;

/* Lines must end in LF. The literal that starts at `unclosed`, which may be TOKENIZER_NONE, is
 * taken to lack its closer. */
void tokenizer_start(tokenizer *self, slice text, const lexical_rules *rules, uint32_t unclosed);

/* Reads a lexeme, skipping white space within a line. False at the end of the text. */
bool tokenizer_next(tokenizer *self, lexeme *out);
