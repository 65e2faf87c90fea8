#include "analysis/search/ranking.h"

#include <math.h>

enum {
    MAX_QUERY_TERMS = 64,
};

/* BM25's k1 and b: how soon repeats stop helping, and how much a long field dilutes a word. */
static const float SATURATION = 1.2F, DILUTION = 0.6F;

/* The weight of two query words that are adjacent in a document, as a share of one word's. */
static const float PAIR_WEIGHT = 0.4F;

typedef struct {
    uint32_t document : 30;
    uint32_t role : 2; /* The highest field_role that has the term. */
    float strength;    /* Below 1. */
} posting;

/* A segment is one allocation. The postings of terms[i] run from starts[i] to starts[i + 1]. */
struct text_segment {
    uint32_t documents, term_count;
    uint32_t *starts;
    posting *postings;
    uint32_t terms[]; /* Sorted. */
};

/* Building. */

void text_builder_add(text_builder *self, uint32_t document, const text_field *field,
                      const u32_vec *terms)
{
    float length = MAX((float)terms->len, 1) / field->usual_length;
    float weight = field->weight / (1 - DILUTION + DILUTION * length);
    vec_each(term, terms)
        vec_push(&self->entries, (text_entry){*term, document, weight, field->role});
    self->documents = document + 1;
}

/* A stable radix sort by term, so that documents stay in order. qsort() would take most of the time
 * of a build. */
static void sort_entries(text_builder *self)
{
    text_entry *from = self->entries.items, *to = cg_calloc(self->entries.len, sizeof *to);
    for (unsigned shift = 0; shift < 32; shift += 8) {
        uint32_t next[257] = {0};
        for (uint32_t i = 0; i < self->entries.len; i++)
            next[(from[i].term >> shift & 0xFF) + 1]++;
        for (unsigned digit = 1; digit < 256; digit++)
            next[digit] += next[digit - 1];
        for (uint32_t i = 0; i < self->entries.len; i++)
            to[next[from[i].term >> shift & 0xFF]++] = from[i];
        text_entry *sorted = to;
        to = from;
        from = sorted;
    }
    free(to);
}

/* Leaves one entry for each term and document. Returns the number of terms. */
static uint32_t merge_entries(text_builder *self)
{
    uint32_t kept = 0, terms = 0;
    vec_each(entry, &self->entries) {
        text_entry *last = kept ? &self->entries.items[kept - 1] : NULL;
        bool same_term = last && last->term == entry->term;
        terms += !same_term;
        if (same_term && last->document == entry->document) {
            last->weight += entry->weight;
            last->role = MAX(last->role, entry->role);
        } else {
            self->entries.items[kept++] = *entry;
        }
    }
    self->entries.len = kept;
    return terms;
}

text_segment *text_builder_finish(text_builder *self)
{
    sort_entries(self);
    size_t terms = merge_entries(self), count = self->entries.len;
    text_segment *made =
        cg_malloc(sizeof *made + (2 * terms + 1) * sizeof(uint32_t) + count * sizeof(posting));
    made->documents = self->documents;
    made->term_count = 0;
    made->starts = made->terms + terms;
    made->postings = (posting *)(made->starts + terms + 1);
    made->starts[terms] = count;
    for (uint32_t i = 0; i < count; i++) {
        const text_entry *entry = &self->entries.items[i];
        if (!i || entry[-1].term != entry->term) {
            made->starts[made->term_count] = i;
            made->terms[made->term_count++] = entry->term;
        }
        made->postings[i] =
            (posting){entry->document, entry->role, entry->weight / (entry->weight + SATURATION)};
    }
    vec_free(&self->entries);
    self->documents = 0;
    return made;
}

/* Querying. */

typedef struct {
    const posting *start, *end;
} posting_range;

typedef struct {
    uint32_t term;
    float weight;
    float share; /* Of the query's words. A pair has none. */
} query_term;

typedef VEC(query_term) query_terms;

/* Terms are hashes, so each lies near the place that its value suggests. */
static posting_range find_postings(const text_segment *segment, uint32_t term)
{
    uint32_t at = (uint64_t)term * segment->term_count >> 32;
    while (at && segment->terms[at - 1] >= term)
        at--;
    while (at < segment->term_count && segment->terms[at] < term)
        at++;
    if (at == segment->term_count || segment->terms[at] != term)
        return (posting_range){segment->postings, segment->postings};
    return (posting_range){segment->postings + segment->starts[at],
                           segment->postings + segment->starts[at + 1]};
}

static void add_terms(query_terms *out, const u32_vec *terms)
{
    vec_each(term, terms) {
        bool is_new = out->len < MAX_QUERY_TERMS;
        vec_each(earlier, out)
            is_new &= earlier->term != *term;
        if (is_new)
            vec_push(out, (query_term){*term, 0, 0});
    }
}

static query_terms read_query(slice query)
{
    word_reader reader = {0};
    u32_vec words = {0}, pairs = {0};
    words_of_prose(&reader, query, &words);
    if (!words.len)
        words_of_name(&reader, query, &words);
    word_pairs_of(&reader, query, &pairs);

    query_terms terms = {0};
    add_terms(&terms, &words);
    vec_each(term, &terms)
        term->share = 1 / (float)terms.len;
    add_terms(&terms, &pairs);
    vec_free(&words);
    vec_free(&pairs);
    word_reader_free(&reader);
    return terms;
}

/* `found` has a row of ranges for each segment. */
static void weigh_terms(query_terms *terms, const posting_range *found, uint32_t segments,
                        float documents)
{
    for (uint32_t t = 0; t < terms->len; t++) {
        size_t holders = 0;
        for (const posting_range *range = found + t; range < found + (size_t)segments * terms->len;
             range += terms->len)
            holders += range->end - range->start;
        query_term *term = &terms->items[t];
        float rarity = logf(1 + (documents - (float)holders + 0.5F) / ((float)holders + 0.5F));
        term->weight = term->share > 0 ? rarity : rarity * PAIR_WEIGHT;
    }
}

/* Merges a segment's row of ranges, and uses them up. */
static void match_segment(uint32_t segment, const query_terms *terms, posting_range *row,
                          text_match_vec *out)
{
    for (;;) {
        text_match match = {.segment = segment, .document = UINT32_MAX};
        for (uint32_t t = 0; t < terms->len; t++)
            if (row[t].start < row[t].end)
                match.document = MIN(match.document, (uint32_t)row[t].start->document);
        if (match.document == UINT32_MAX)
            return;
        for (uint32_t t = 0; t < terms->len; t++) {
            if (row[t].start == row[t].end || row[t].start->document != match.document)
                continue;
            const posting *hit = row[t].start++;
            match.score += terms->items[t].weight * hit->strength;
            match.coverage += terms->items[t].share;
            match.stated += hit->role != FIELD_HINT ? terms->items[t].share : 0;
            match.in_title += hit->role == FIELD_TITLE;
        }
        vec_push(out, match);
    }
}

void text_rank(const text_segment *const *segments, uint32_t count, slice query,
               text_match_vec *out)
{
    query_terms terms = read_query(query);
    posting_range *found = cg_calloc((size_t)count * terms.len, sizeof *found);
    size_t documents = 0;
    for (size_t i = 0; i < count; i++) {
        documents += segments[i]->documents;
        for (uint32_t t = 0; t < terms.len; t++)
            found[i * terms.len + t] = find_postings(segments[i], terms.items[t].term);
    }
    weigh_terms(&terms, found, count, (float)documents);
    for (size_t i = 0; i < count; i++)
        match_segment(i, &terms, found + i * terms.len, out);
    free(found);
    vec_free(&terms);
}
