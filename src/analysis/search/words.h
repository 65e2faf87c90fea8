/* words.h: from text, prose or code, to the terms that it is searched by.
 *
 * Words end at punctuation, at changes of case and at digits: "parseHTTPDate2" has four. A term is
 * the hash of a word's English stem in lower case, so "Hashed" and "hashing" are one term. */
#pragma once

#include "base/map.h"
#include "base/strbuf.h"
#include "base/vec.h"

/* A zeroed one is ready. It caches the terms of words, and is for one thread. */
typedef struct {
    struct sb_stemmer *stemmer;
    map known; /* A word's hash to its term. */
    strbuf scratch;
} word_reader;

void word_reader_free(word_reader *self);

/* Moves the next word from *rest to *word. False if there is none. */
bool word_next(slice *rest, slice *word);
uint32_t word_count(slice text);

/* Appends the terms of `text`, without those of words too common to tell texts apart. */
void words_of_prose(word_reader *self, slice text, u32_vec *terms);

/* Appends the terms of all its words. */
void words_of_name(word_reader *self, slice name, u32_vec *terms);

/* Appends a term for each two words that follow each other, as if they were written as one. By
 * these "keydown", "keyDown" and "key down" find each other. */
void word_pairs_of(word_reader *self, slice text, u32_vec *terms);

/* A hash that is equal for names that differ only in case and punctuation. */
uint32_t words_fold(slice name);
