/* layout.h: a text's lines of code and its brackets, found without parsing.
 *
 * Where the brackets of half-typed code do not balance, its indentation still shows which belong
 * together. Comments and strings are no part of its lines. */
#pragma once

#include "lang/common/tokenizer.h"

enum {
    LAYOUT_NONE = TOKENIZER_NONE
};

/* A string that spans lines continues the line that it starts in. */
typedef struct {
    uint32_t start, end; /* Of its code. */
    uint32_t indent;
    uint32_t first_bracket; /* The number of brackets before it. */
    char last;              /* Of its code; for a string, even an open one, a quote. */
    bool is_label;          /* Its indentation says nothing: `case 1:`, `public:`. */
} code_line;

typedef struct {
    uint32_t at, line;
    uint32_t partner; /* Set by layout_pair(); LAYOUT_NONE if it has none. */
    char mark;
    bool opens;

    /* For an opener. */
    bool is_flat;       /* See lexical_rules.flat_blocks. */
    uint32_t indent;    /* Of the line where its statement starts. */
    uint32_t block_end; /* The first later line that is no deeper, or the number of lines. */
} bracket;

/* A string or comment that was taken to end with its first line. */
typedef struct {
    span content;
    slice closer;
    uint32_t line; /* LAYOUT_NONE for a comment. */
} open_literal;

/* A zeroed one is empty. */
typedef struct {
    slice text;
    VEC(code_line) lines;
    VEC(bracket) brackets;
    VEC(open_literal) open_literals;
    VEC(span) comments; /* With their marks. */
    u32_vec suspects;   /* Where each lexeme starts that `is_suspect`. */
} layout;

/* The literal that starts at `unclosed`, if any, is taken to lack its closer. */
void layout_scan(layout *self, slice text, const lexical_rules *rules, uint32_t unclosed);
void layout_free(layout *self);

/* Empty if the line starts with anything else. */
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
