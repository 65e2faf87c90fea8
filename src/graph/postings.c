#include "graph/postings.h"

#include "base/refcount.h"
#include "system/thread.h"

enum {
    SHARD_BITS = 10,
    SHARD_COUNT = 1 << SHARD_BITS,
    FEW_POSTINGS = 48, /* Up to here, insertion beats a radix sort. */
    FEW_FOR_THREADS = 1 << 15,
};

typedef struct {
    refcount owners;
    uint32_t len;
    posting items[]; /* Sorted. */
} shard;

struct postings {
    refcount owners;
    const shard *shards[SHARD_COUNT];
};

typedef struct {
    const postings *base;
    postings *next;
    posting *toggles; /* Grouped by shard. */
    posting *spare;   /* As long, for sorting. */
    uint32_t starts[SHARD_COUNT + 1];
} update;

static uint32_t shard_of(lookup_key key)
{
    return key >> (32 - SHARD_BITS);
}

static int compare_postings(const posting *a, const posting *b)
{
    if (a->key != b->key)
        return COMPARE(a->key, b->key);
    return a->file != b->file ? COMPARE(a->file, b->file) : COMPARE(a->item, b->item);
}

/* A stable counting sort by `bits` bits of the key. `starts` gets where each group begins. */
static void distribute(posting *to, const posting *from, uint32_t len, unsigned shift,
                       unsigned bits, uint32_t starts[static SHARD_COUNT + 1])
{
    uint32_t groups = 1u << bits, next[SHARD_COUNT];
    memset(starts, 0, (groups + 1) * sizeof *starts);
    for (uint32_t i = 0; i < len; i++)
        starts[(from[i].key >> shift & (groups - 1)) + 1]++;
    for (uint32_t group = 0; group < groups; group++)
        starts[group + 1] += next[group] = starts[group];
    for (uint32_t i = 0; i < len; i++)
        to[next[from[i].key >> shift & (groups - 1)]++] = from[i];
}

/* Sorts one shard's postings by key, stably, into whichever of the two arrays it returns. */
static const posting *sort_shard(posting *items, posting *spare, uint32_t len)
{
    if (len > FEW_POSTINGS) {
        uint32_t starts[SHARD_COUNT + 1];
        distribute(spare, items, len, 0, 8, starts);
        distribute(items, spare, len, 8, 8, starts);
        distribute(spare, items, len, 16, 16 - SHARD_BITS, starts);
        return spare;
    }
    for (uint32_t i = 1; i < len; i++) {
        posting moved = items[i];
        uint32_t at = i;
        for (; at && items[at - 1].key > moved.key; at--)
            items[at] = items[at - 1];
        items[at] = moved;
    }
    return items;
}

static void update_shard(void *context, uint32_t index, unsigned worker)
{
    (void)worker;
    update *u = context;
    const shard *old = u->base ? u->base->shards[index] : NULL;
    uint32_t start = u->starts[index], count = u->starts[index + 1] - start;
    if (!count) {
        if (old)
            refcount_retain(&old->owners);
        u->next->shards[index] = old;
        return;
    }

    const posting *toggles = sort_shard(u->toggles + start, u->spare + start, count);
    uint32_t old_len = old ? old->len : 0;
    shard *merged = cg_calloc(1, sizeof *merged + (size_t)(old_len + count) * sizeof(posting));
    for (uint32_t i = 0, j = 0; i < old_len || j < count;) {
        int order = i == old_len ? 1
                    : j == count ? -1
                                 : compare_postings(&old->items[i], &toggles[j]);
        if (order)
            merged->items[merged->len++] = order < 0 ? old->items[i] : toggles[j];
        i += order <= 0;
        j += order >= 0;
    }
    u->next->shards[index] = merged;
}

const postings *postings_toggle(const postings *base, posting_vec *toggles, unsigned workers)
{
    uint32_t count = toggles->len;
    if (!count) {
        vec_free(toggles);
        if (base)
            refcount_retain(&base->owners);
        return base;
    }
    update u = {base,
                cg_calloc(1, sizeof(postings)),
                cg_calloc(count, sizeof(posting)),
                toggles->items,
                {0}};
    distribute(u.toggles, toggles->items, count, 32 - SHARD_BITS, SHARD_BITS, u.starts);
    parallel_for(SHARD_COUNT, count < FEW_FOR_THREADS ? 1 : workers, update_shard, &u);
    free(u.toggles);
    vec_free(toggles);
    return u.next;
}

void postings_release(const postings *self)
{
    if (!self || !refcount_release(&self->owners))
        return;
    for (uint32_t i = 0; i < SHARD_COUNT; i++)
        if (self->shards[i] && refcount_release(&self->shards[i]->owners))
            free((void *)self->shards[i]);
    free((void *)self);
}

static uint32_t count_below(const shard *in, uint64_t key)
{
    uint32_t count;
    lower_bound(count, in->len, in->items[count].key < key);
    return count;
}

posting_list postings_find(const postings *self, lookup_key key)
{
    const shard *in = self ? self->shards[shard_of(key)] : NULL;
    uint32_t first = in ? count_below(in, key) : 0;
    if (!in || first == in->len || in->items[first].key != key)
        return (posting_list){0};
    return (posting_list){in->items + first, count_below(in, (uint64_t)key + 1) - first};
}
