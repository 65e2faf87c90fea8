/* containers.h: a binary search, a filter for vectors, and a multimap. */
#pragma once

#include "base/map.h"
#include "base/vec.h"

/* Sets `index` to the first for which the expression `is_before` is false, or else to `count`. */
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

/* Keeps the items of a vector for which `is_kept`, an expression in the pointer `item`, holds. */
#define vec_keep(item, v, is_kept)           \
    do {                                     \
        uint32_t kept_ = 0;                  \
        vec_each(item, v)                    \
            if (is_kept)                     \
                (v)->items[kept_++] = *item; \
        (v)->len = kept_;                    \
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

static inline const multimap_entry *multimap_at(const multimap *self, uint32_t number)
{
    return number ? &self->entries.items[number - 1] : NULL;
}

#define each_value(entry, self, key)                                                            \
    for (const multimap_entry *entry = multimap_at(self, map_get(&(self)->firsts, key)); entry; \
         entry = multimap_at(self, entry->next))

static inline void multimap_free(multimap *self)
{
    map_free(&self->firsts);
    vec_free(&self->entries);
}
