/* spelling.h: tests and edits of names and other short texts, for lexers, lowerings and module
 * rules alike. */
#pragma once

#include "base/arena.h"

/* A formatted slice that lives in `pool`. A NUL follows it. */
#define FORMAT_SLICE(pool, ...) slice_of(arena_format(pool, __VA_ARGS__))

static inline bool char_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Whether `c` may be part of an identifier. Every byte beyond ASCII may. */
static inline bool char_is_word(char c)
{
    return char_is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c & 0x80;
}

/* C and JavaScript allow a dollar sign in identifiers too. */
static inline bool char_is_word_or_dollar(char c)
{
    return char_is_word(c) || c == '$';
}

static inline bool is_capitalised(slice name)
{
    return name.len && name.ptr[0] >= 'A' && name.ptr[0] <= 'Z';
}

/* Whether any part of a path is one of the space-separated `words`. */
static inline bool has_part_among(slice path, const char *words)
{
    for (slice part; slice_next(&path, '/', &part);)
        if (slice_among(part, words))
            return true;
    return false;
}

/* One row of a table that maps words to words. A table ends with {0}. */
typedef struct {
    const char *from, *to;
} word_pair;

/* NULL if the table does not list `word`. */
static inline const char *translate_word(const word_pair *table, slice word)
{
    while (table->from && !(word.len && *table->from == *word.ptr && slice_is(word, table->from)))
        table++;
    return table->to;
}

/* A copy of `text` with `to` in place of each `from`. A NUL follows it. */
static inline slice replace_char(arena *pool, slice text, char from, char to)
{
    char *copy = arena_strdup(pool, text);
    for (char *at = copy; (at = strchr(at, from));)
        *at++ = to;
    return (slice){copy, text.len};
}

/* Overwrites the bytes from `start` up to `end` with spaces, and keeps their line breaks. */
static inline void blank_bytes(char *text, size_t start, size_t end)
{
    for (size_t i = start; i < end; i++)
        text[i] = text[i] == '\n' ? '\n' : ' ';
}
