/* published.c: the declarations that other files publish under a key.
 *
 * Thousands of programs in one tree may each define `int probe(void)`. Comparing them all for each
 * call would be quadratic, so only those near the caller in the order of paths are taken. */
#include "graph/resolve/resolver.h"

enum {
    NEIGHBOURS = 24, /* How many files count as near, on either side. */
    MAX_TAKEN_WHOLE = 4 * NEIGHBOURS,
};

static symbol_list declarations_of(resolver *r, u64_vec *ranked)
{
    const graph *g = r->revision;
    uint32_t count = 0;
    vec_each(each, ranked) {
        decl_id id;
        file_id file = graph_ranked_file(g, *each);
        if (may_see(r, file) && facts_find_key(facts_in(r, file), (uint32_t)*each, &id) && id)
            ranked->items[count++] = (*each & ~(uint64_t)UINT32_MAX) | id;
    }
    ranked->len = count;
    u64_vec_sort_unique(ranked);
    symbol *symbols = arena_alloc(&r->pool, ranked->len * sizeof *symbols);
    for (uint32_t i = 0; i < ranked->len; i++)
        symbols[i] = (symbol){graph_ranked_file(g, ranked->items[i]), (decl_id)ranked->items[i]};
    symbol_list list = {symbols, ranked->len};
    vec_free(ranked);
    return list;
}

symbol_list read_published(resolver *r, lookup_key key, file_filter *wanted)
{
    record_lookup(r, key);
    u64_vec ranked = {0};
    each_of(each, postings_find(r->revision->exports, key))
        if (!wanted || wanted(r, each->file))
            vec_push(&ranked,
                     (uint64_t)r->revision->order->ranks.items[each->file] << 32 | each->item);
    return declarations_of(r, &ranked);
}

/* The order depends on the revision alone, so it is cached from one home file to the next. */
static const u64_vec *sorted_postings(resolver *r, lookup_key key, posting_list found)
{
    uint64_t *place = map_slot(&r->common_keys, key);
    if (!*place) {
        vec_push(&r->common_postings, (u64_vec){0});
        graph_rank_postings(r->revision, found, &vec_last(&r->common_postings));
        *place = r->common_postings.len;
    }
    return &r->common_postings.items[*place - 1];
}

static void add_neighbours(const resolver *r, const u64_vec *sorted, file_id centre, u64_vec *out)
{
    const uint64_t *items = sorted->items;
    uint32_t start;
    lower_bound(start, sorted->len, items[start] >> 32 < r->revision->order->ranks.items[centre]);
    uint32_t end = start;
    for (uint32_t files = 0; start && files < NEIGHBOURS; start--)
        files += start == 1 || items[start - 1] >> 32 != items[start - 2] >> 32;
    for (uint32_t files = 0; end < sorted->len && files < NEIGHBOURS; end++)
        files += end + 1 == sorted->len || items[end] >> 32 != items[end + 1] >> 32;
    vec_append(out, items + start, end - start);
}

static bool is_no_dependency(resolver *r, file_id file)
{
    return !graph_is_dependency(r->revision, file);
}

static bool is_common_in_project(resolver *r, posting_list found)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < found.len && count <= MAX_TAKEN_WHOLE; i++)
        count += is_no_dependency(r, found.items[i].file);
    return count > MAX_TAKEN_WHOLE;
}

symbol_list read_published_near(resolver *r, lookup_key key, file_id subject)
{
    posting_list found = postings_find(r->revision->exports, key);
    if (found.len <= MAX_TAKEN_WHOLE)
        return read_published(r, key, NULL);

    /* Dependencies do not crowd out what the project publishes, nor add to its own types. */
    unit_tier tier = subject ? graph_unit(r->revision, subject)->tier : TIER_BUILT_IN;
    if (tier != TIER_DEPENDENCY && !is_common_in_project(r, found))
        return read_published(r, key, tier == TIER_PROJECT ? is_no_dependency : NULL);
    record_lookup(r, key);
    r->hit_cap = true;
    const u64_vec *sorted = sorted_postings(r, key, found);
    u64_vec ranked = {0};
    add_neighbours(r, sorted, r->home, &ranked);
    if (subject && subject != r->home)
        add_neighbours(r, sorted, subject, &ranked);
    return declarations_of(r, &ranked);
}
