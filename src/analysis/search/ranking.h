/* ranking.h: ranks documents of any kind against words, by BM25F.
 *
 * Documents are indexed in segments, which never change once built, and a query runs over any list
 * of them: when some text changes, only its segment is built again. To keep segments independent,
 * a field's length is compared with a stated usual length, and not with the average. */
#pragma once

#include "analysis/search/words.h"

typedef enum {
    FIELD_HINT, /* Adds to a score, but does not count as stating the word. */
    FIELD_TEXT,
    FIELD_TITLE,
} field_role;

/* One kind of text that a document has, such as its title. */
typedef struct {
    float weight;       /* Of one occurrence, in a field of the usual length. */
    float usual_length; /* In terms. */
    field_role role;
} text_field;

typedef struct text_segment text_segment;

typedef struct {
    uint32_t term, document;
    float weight;
    field_role role;
} text_entry;

/* A zeroed one is empty. */
typedef struct {
    VEC(text_entry) entries;
    uint32_t documents;
} text_builder;

/* Documents are numbered from 0 in each segment, and are added in rising order. */
void text_builder_add(text_builder *self, uint32_t document, const text_field *field,
                      const u32_vec *terms);

/* Leaves the builder empty. Release the segment with free(). */
text_segment *text_builder_finish(text_builder *self);

typedef struct {
    uint32_t segment, document;
    float score;

    /* The share of the query's words that it has, from 0 to 1. */
    float coverage;
    float stated;      /* The coverage, without FIELD_HINT fields. */
    uint32_t in_title; /* How many of the query's terms its title has. */
} text_match;

typedef VEC(text_match) text_match_vec;

/* Appends the documents that have any word of `query`, in the order of the index. Stop words count
 * only if there are no others. */
void text_rank(const text_segment *const *segments, uint32_t count, slice query,
               text_match_vec *out);
