/* layout.h: a text's lines of code and its brackets, found without parsing.
 *
 * Where the brackets of half-typed code do not balance, its indentation still shows which belong
 * together. Comments and strings are no part of its lines. */
#pragma once

#include "lang/common/tokenizer.h"

enum {
    LAYOUT_NONE = TOKENIZER_NONE
};

/* A line that holds code. A string that spans lines continues the line that it starts in. */
typedef struct {
    uint32_t start, end; /* The extent of its code, without comments. */
    uint32_t indent;
    uint32_t first_bracket; /* The number of brackets before it. */
    char last;     /* The last byte of its code; a quote for any string, even an open one. */
    bool is_label; /* `case 1:` or `public:`, whose indentation is ignored. */
} code_line;

typedef struct {
    uint32_t at, line;
    uint32_t partner; /* Set by layout_pair(); LAYOUT_NONE if it has none. */
    char mark;
    bool opens;

    /* These are set only for an opening bracket. */
    bool is_flat;       /* See lexical_rules.flat_blocks. */
    uint32_t indent;    /* That of the line where its statement starts. */
    uint32_t block_end; /* The first later line that is no deeper, or the number of lines. */
} bracket;

/* A string or comment that was taken to end with its first line. */
typedef struct {
    span content;
    slice closer;
    uint32_t line; /* LAYOUT_NONE for a comment. */
} open_literal;

/* A zeroed layout is empty. */
typedef struct {
    slice text;
    VEC(code_line) lines;
    VEC(bracket) brackets;
    VEC(open_literal) open_literals;
    u32_vec suspects; /* Where each lexeme starts that `is_suspect`. */
} layout;

/* Replaces the content of `self`. A literal that starts at `unclosed` is taken to lack its
 * closer. */
void layout_scan(layout *self, slice text, const lexical_rules *rules, uint32_t unclosed);
void layout_free(layout *self);

/* The word that the line starts with, or an empty slice. */
slice layout_first_word(const layout *self, uint32_t line);

/* Gives brackets their partners, and returns the number left without one: all of them, if the
 * search grows too large. */
uint32_t layout_pair(layout *self);

static inline char layout_opposite(char mark)
{
    static const char marks[] = "([{}])";
    return marks[sizeof marks - 2 - (strchr(marks, mark) - marks)];
}

static inline bool layout_leads_line(const layout *self, const bracket *b)
{
    return self->lines.items[b->line].start == b->at;
}
