/* published.c: the declarations that other files publish under a key.
 *
 * Thousands of programs in one tree may each define the same name. Weighing them all for each would
 * be quadratic, and the one that is meant lies close by, so of such a crowd only the neighbours
 * count. */
#include "graph/resolve/resolver.h"

/* In files, on either side in the order of paths. */
enum {
    NEIGHBOURS = 24
};

static symbol_list declarations_of(resolver *r, u64_vec *ranked)
{
    const graph *g = r->revision;
    uint32_t count = 0;
    vec_each(each, ranked) {
        decl_id id;
        if (facts_find_key(facts_in(r, graph_ranked_file(g, *each)), (uint32_t)*each, &id) && id)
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

symbol_list see_published(resolver *r, lookup_key key, file_filter *wanted)
{
    record(r, key);
    posting_list found = postings_find(r->revision->exports, key);
    u64_vec ranked = {0};
    for (const posting *each = found.items; found.len--; each++)
        if (!wanted || wanted(r, each->file))
            vec_push(&ranked,
                     (uint64_t)r->revision->order->ranks.items[each->file] << 32 | each->item);
    return declarations_of(r, &ranked);
}

/* It depends on the revision alone, so it is kept from one home file to the next. */
static const u64_vec *crowd_of(resolver *r, lookup_key key, posting_list found)
{
    uint64_t *place = map_slot(&r->crowd_places, key);
    if (!*place) {
        vec_push(&r->crowds, (u64_vec){0});
        graph_rank_postings(r->revision, found, &vec_last(&r->crowds));
        *place = r->crowds.len;
    }
    return &r->crowds.items[*place - 1];
}

static void add_neighbours(const resolver *r, const u64_vec *crowd, file_id centre, u64_vec *out)
{
    const uint64_t *items = crowd->items;
    uint32_t start = 0;
    for (uint32_t high = crowd->len; start < high;) {
        uint32_t middle = start + (high - start) / 2;
        if (items[middle] >> 32 < r->revision->order->ranks.items[centre])
            start = middle + 1;
        else
            high = middle;
    }
    uint32_t end = start;
    for (uint32_t files = 0; start && files < NEIGHBOURS; start--)
        files += start == 1 || items[start - 1] >> 32 != items[start - 2] >> 32;
    for (uint32_t files = 0; end < crowd->len && files < NEIGHBOURS; end++)
        files += end + 1 == crowd->len || items[end] >> 32 != items[end + 1] >> 32;
    vec_append(out, items + start, end - start);
}

symbol_list see_published_near(resolver *r, lookup_key key, file_id subject)
{
    posting_list found = postings_find(r->revision->exports, key);
    if (found.len <= 4 * NEIGHBOURS)
        return see_published(r, key, NULL);
    record(r, key);
    r->hit_cap = true;
    const u64_vec *crowd = crowd_of(r, key, found);
    u64_vec ranked = {0};
    add_neighbours(r, crowd, r->home, &ranked);
    if (subject && subject != r->home)
        add_neighbours(r, crowd, subject, &ranked);
    return declarations_of(r, &ranked);
}
