/* containers.h: a binary search and a multimap. */
#pragma once

#include "base/map.h"
#include "base/vec.h"

/* Sets `index` to the first below `count` for which `is_before`, an expression in `index`, is
 * false; or to `count` if there is none. */
#define lower_bound(index, count, is_before)            \
    do {                                                \
        uint32_t low_ = 0;                              \
        for (uint32_t high_ = (count); low_ < high_;) { \
            (index) = low_ + (high_ - low_) / 2;        \
            if (is_before)                              \
                low_ = (index) + 1;                     \
            else                                        \
                high_ = (index);                        \
        }                                               \
        (index) = low_;                                 \
    } while (0)

typedef struct {
    uint64_t value;
    uint32_t next; /* 1 + the index of the key's next entry, or 0. */
} multimap_entry;

/* From 64-bit keys to lists of 64-bit values, the latest first. A zeroed one is empty. */
typedef struct {
    map firsts;
    VEC(multimap_entry) entries;
} multimap;

static inline void multimap_add(multimap *self, uint64_t key, uint64_t value)
{
    uint64_t *first = map_slot(&self->firsts, key);
    vec_push(&self->entries, (multimap_entry){value, *first});
    *first = self->entries.len;
}

/* The key's entry after `previous`, or its first if that is NULL. NULL if there is none. */
static inline const multimap_entry *multimap_next(const multimap *self, uint64_t key,
                                                  const multimap_entry *previous)
{
    uint32_t number = previous ? previous->next : map_get(&self->firsts, key);
    return number ? &self->entries.items[number - 1] : NULL;
}

static inline void multimap_free(multimap *self)
{
    map_free(&self->firsts);
    vec_free(&self->entries);
}
