/* word_index.h: the words of a text in no known language, and a compact set of them. */
#pragma once

#include <stdint.h>

#include "base/slice.h"

/* A run of letters of any script, digits and underscores. */
typedef struct {
    slice text;
    bool looks_like_prose; /* A plain word in a sentence, or a part of one with hyphens. */
} text_word;

/* Finds the first word from *offset on, and moves *offset on. A word that follows `\n` or the like
 * comes with and without that letter. False at the end. */
bool text_next_word(slice text, size_t *offset, text_word *out);

/* The longest word in a name; empty if it has none. */
slice longest_word(slice name);

typedef enum {
    WORD_ABSENT,
    WORD_IN_PROSE, /* And nowhere else. */
    WORD_IN_CODE,
} word_presence;

/* Two words share a key once in two billion. Keys are even. */
uint32_t word_key(slice word);

/* It is one block, released with free(). */
typedef struct word_index {
    uint32_t text_bytes;
    uint32_t count;
    uint32_t entries[]; /* Sorted keys, each plus 1 if the word is in prose alone. */
} word_index;

word_index *word_index_new(slice text);
word_presence word_index_find(const word_index *self, uint32_t key);
