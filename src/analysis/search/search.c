#include "analysis/search/search.h"

#include <ctype.h>
#include <math.h>

#include "analysis/search/fuzzy.h"
#include "graph/hierarchy.h"

enum {
    WEIGHED_BY_GRAPH = 50,
};

/* Factors of a score. */
static const float NAMED = 4;
static const float SAME_SPELLING = 1.3F, OWNER_NAMED = 2;
static const float WHOLE_NAME = 1.3F; /* Each word of its name is in the question. */
static const float NAMESAKE = 0.85F;  /* For each better answer of the same name. */
static const float IN_TEST = 0.4F, GENERATED = 0.6F, LOCAL = 0.7F, DATA = 0.6F;

/* What a score gains for each doubling of a function's cyclomatic complexity and of a symbol's
 * users, and the most that it gains for links to other hits. */
static const float PER_PATHS = 0.12F, PER_USERS = 0.03F, FOR_LINKS = 0.5F;

/* A match for a question needs this share of the words that the fullest match has. */
static const float LEAST_COVERAGE = 0.49F;

/* The query. */

typedef struct {
    const search_query *query;
    const graph *g;
    const search_index *index;

    bool is_one_name;
    bool asks_for_tests;
    u32_vec names; /* The names in the query, by words_fold(). */

    search_hit_vec *hits;
    map places; /* A symbol to 1 more than its index in `hits`. */
} search;

/* What follows the last qualifier, as in `a.b`, `a::b` and `a->b()`. */
static slice final_name(slice token)
{
    size_t end = token.len;
    while (end && ispunct((unsigned char)token.ptr[end - 1]) && token.ptr[end - 1] != '_')
        end--;
    size_t start = end;
    while (start && !strchr(".:>`'\"(", token.ptr[start - 1]))
        start--;
    return slice_cut(token, start, end);
}

/* A word of a question is taken for a name if it has several parts, a qualifier or parentheses. */
static bool looks_like_code(slice token)
{
    slice name = final_name(token);
    return name.ptr != token.ptr || slice_contains(token, "_") || slice_contains(token, "()") ||
           word_count(name) > 1;
}

static void read_query(search *self)
{
    slice text = slice_trim(self->query->text);
    self->is_one_name = !slice_contains(text, " ");
    vec_push(&self->names, words_fold(self->is_one_name ? final_name(text) : text));
    for (slice rest = text, token; !self->is_one_name && slice_next(&rest, ' ', &token);)
        if (looks_like_code(token))
            vec_push(&self->names, words_fold(final_name(token)));
    for (slice rest = text, word; word_next(&rest, &word);)
        self->asks_for_tests |= slice_among(word, "test tests tested Test Tests");
}

static bool is_named(const search *self, const indexed_symbol *s)
{
    vec_each(name, &self->names)
        if (*name == s->folded_name)
            return true;
    return false;
}

/* Matching. */

static float kind_factor(const search *self, const indexed_symbol *s)
{
    bool is_data = s->kind >= DECL_FIELD;
    return (s->is_test && !self->asks_for_tests ? IN_TEST : 1) * (s->is_local ? LOCAL : 1) *
           (s->is_generated ? GENERATED : 1) * (is_data ? DATA : 1) *
           (1 + PER_PATHS * log2f(MAX((float)s->cyclomatic, 1)));
}

/* A prototype often has the doc comment, so a match on it counts for its definition. */
static void add_hit(search *self, uint32_t segment, const indexed_symbol *s, float score)
{
    if (self->query->kinds && !(self->query->kinds >> s->kind & 1))
        return;
    search_hit hit = {{graph_sources(self->g).items[segment], s->id},
                      .is_test = s->is_test,
                      .is_named = is_named(self, s),
                      .order = self->hits->len};
    hit.score = score * kind_factor(self, s) * (hit.is_named ? NAMED : 1);
    if (s->is_prototype)
        hit.symbol = graph_definition(self->g, hit.symbol);

    uint64_t *place = map_slot(&self->places, symbol_number(hit.symbol));
    if (*place) {
        search_hit *earlier = &self->hits->items[*place - 1];
        earlier->score = MAX(earlier->score, hit.score);
    } else {
        vec_push(self->hits, hit);
        *place = self->hits->len;
    }
}

/* A query of one name matches a symbol that has all its words outside of its body. */
static void match_words(search *self)
{
    text_match_vec matches = {0};
    text_rank(self->index->segments, self->index->count, self->query->text, &matches);
    float fullest = 0;
    vec_each(match, &matches)
        fullest = MAX(fullest, match->coverage);
    vec_each(match, &matches) {
        const indexed_symbol *s =
            &self->index->files[match->segment]->symbols.items[match->document];
        bool is_enough = self->is_one_name ? match->stated > 0.999F
                                           : match->coverage >= fullest * LEAST_COVERAGE;
        bool is_whole = !self->is_one_name && match->in_title >= MAX(s->name_words, 1U);
        if (is_enough || is_whole || is_named(self, s))
            add_hit(self, match->segment, s, match->score * (is_whole ? WHOLE_NAME : 1));
    }
    vec_free(&matches);
}

/* The fallback for a name that is cut short or abbreviated, or has no letters. */
static void match_letters(search *self)
{
    slice whole = slice_trim(self->query->text), name = final_name(whole);
    slice pattern = name.len ? name : whole;
    for (uint32_t i = 0; pattern.len && i < self->index->count; i++) {
        const facts *file = graph_facts(self->g, graph_sources(self->g).items[i]);
        vec_each(s, &self->index->files[i]->symbols) {
            slice own = facts_string(file, file->decls[s->id].name);
            if (fuzzy_score(pattern, own))
                add_hit(self, i, s, (float)pattern.len / (float)own.len);
        }
    }
}

/* Weighing by the graph. */

typedef struct {
    uint32_t users;
    float links; /* The scores of the hits that it uses or is used by, as shares of the best. */
} hit_edges;

static void count_edges(const search *self, uint32_t at, hit_edges *edges)
{
    const search_hit *hits = self->hits->items;
    symbol previous = {0};
    each_listed(each, use_vec, graph_uses, self->g, hits[at].symbol) {
        symbol user = {each->file, each->ref->from};
        if (symbol_equals(user, previous) || each->ref->kind == REF_IMPORT)
            continue;
        previous = user;
        edges[at].users++;
        uint64_t other = map_get(&self->places, symbol_number(user));
        if (other-- && other != at && each->ref->kind == REF_CALL) {
            edges[at].links += hits[other].score / hits[0].score;
            edges[other].links += hits[at].score / hits[0].score;
        }
    }
}

static int compare_hits(const void *a, const void *b)
{
    const search_hit *x = a, *y = b;
    return x->score != y->score ? COMPARE(y->score, x->score) : COMPARE(x->order, y->order);
}

/* Whether the query has the symbol's exact name, and not just as part of a longer one. */
static bool is_spelled(const search *self, symbol s)
{
    slice text = self->query->text, name = s.decl ? graph_name(self->g, s) : SLICE("");
    for (size_t at = 0, end = name.len; name.len && end <= text.len; at++, end++)
        if (slice_equals(slice_cut(text, at, end), name) &&
            !(at && isalnum((unsigned char)text.ptr[at - 1])) &&
            !(end < text.len && isalnum((unsigned char)text.ptr[end])))
            return true;
    return false;
}

/* Repeated names are demoted, or the overrides of one method would fill the results. */
static void demote_namesakes(const search *self, search_hit_vec *best)
{
    map seen = {0};
    vec_each(hit, best) {
        uint64_t *earlier = map_slot(&seen, hash_text(graph_name(self->g, hit->symbol)));
        hit->score *= powf(NAMESAKE, (float)(*earlier)++);
    }
    map_free(&seen);
}

static void weigh_by_graph(search *self)
{
    search_hit_vec best = {self->hits->items, MIN(self->hits->len, WEIGHED_BY_GRAPH), 0};
    hit_edges edges[WEIGHED_BY_GRAPH] = {0};
    map_free(&self->places);
    for (uint32_t i = 0; i < best.len; i++)
        map_put(&self->places, symbol_number(best.items[i].symbol), i + 1);
    for (uint32_t i = 0; i < best.len; i++)
        count_edges(self, i, edges);

    for (uint32_t i = 0; i < best.len; i++) {
        search_hit *hit = &best.items[i];
        float links = self->is_one_name ? 0 : edges[i].links;
        hit->score *=
            1 + PER_USERS * log2f(1 + (float)edges[i].users) + FOR_LINKS * links / (1 + links);
        if (hit->is_named && is_spelled(self, hit->symbol))
            hit->score *= SAME_SPELLING;
        if (hit->is_named && is_spelled(self, graph_owner(self->g, hit->symbol)))
            hit->score *= OWNER_NAMED;
    }
    vec_sort(&best, compare_hits);
    if (!self->is_one_name) {
        demote_namesakes(self, &best);
        vec_sort(self->hits, compare_hits);
    }
}

void search_symbols(search_cache *cache, const view *v, const search_query *query,
                    search_hit_vec *out)
{
    search self = {query, view_graph(v), search_index_acquire(cache, v, query->cancelled),
                   .hits = out};
    if (!self.index)
        return;
    read_query(&self);
    match_words(&self);
    if (!out->len && self.is_one_name)
        match_letters(&self);
    vec_sort(out, compare_hits);
    weigh_by_graph(&self);
    vec_free(&self.names);
    map_free(&self.places);
    search_index_release(self.index);
}
