/* multimap.h: a hash table with several values for a key. */
#pragma once

#include "base/map.h"
#include "base/vec.h"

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
