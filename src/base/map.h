/* map.h: a hash table from 64-bit keys to 64-bit values. A zeroed map is empty.
 *
 * Strings are keyed by hash_text(). An absent key reads as 0, which is also how one is removed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    struct map_entry {
        uint64_t key, value;
    } * entries;
    uint32_t len;
    uint32_t cap; /* 0 or a power of two. */
} map;

uint64_t map_get(const map *table, uint64_t key);

/* The value's address, made if absent. It is valid until the next insertion. */
uint64_t *map_slot(map *table, uint64_t key);

/* Makes room for `count` keys in all. */
void map_reserve(map *table, uint32_t count);
void map_clear(map *table);
void map_free(map *table);

static inline void map_put(map *table, uint64_t key, uint64_t value)
{
    *map_slot(table, key) = value;
}

/* Uses the map as a set: true if the key is new. */
static inline bool map_add(map *table, uint64_t key)
{
    uint64_t *slot = map_slot(table, key);
    return !*slot && (*slot = 1);
}

static inline void *map_get_pointer(const map *table, uint64_t key)
{
    return (void *)(uintptr_t)map_get(table, key);
}

static inline void map_put_pointer(map *table, uint64_t key, const void *value)
{
    map_put(table, key, (uintptr_t)value);
}
