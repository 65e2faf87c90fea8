#include "base/map.h"

#include <string.h>

#include "base/alloc.h"

enum {
    FIRST_CAPACITY = 64,
    KEPT_CAPACITY = 1 << 13, /* Clearing a larger table costs more than growing a new one. */
};

/* Stored keys are flipped by this pattern, so that 0 marks a free entry and is a valid key too. */
#define KEY_PATTERN 0xA5C3965A3C69E1D7u

static struct map_entry *find(const map *table, uint64_t stored)
{
    uint32_t mask = table->cap - 1;
    uint32_t i = ((stored ^ stored >> 32) * 0x9E3779B97F4A7C15u) >> 32 & mask;
    while (table->entries[i].key && table->entries[i].key != stored)
        i = (i + 1) & mask;
    return &table->entries[i];
}

uint64_t map_get(const map *table, uint64_t key)
{
    return table->cap ? find(table, key ^ KEY_PATTERN)->value : 0;
}

void map_reserve(map *table, uint32_t count)
{
    map larger = {.cap = MAX(table->cap, FIRST_CAPACITY), .len = table->len};
    while (larger.cap / 2 < count)
        larger.cap *= 2;
    if (larger.cap == table->cap)
        return;
    larger.entries = cg_calloc(larger.cap, sizeof *larger.entries);
    for (uint32_t i = 0; i < table->cap; i++)
        if (table->entries[i].key)
            *find(&larger, table->entries[i].key) = table->entries[i];
    free(table->entries);
    *table = larger;
}

uint64_t *map_slot(map *table, uint64_t key)
{
    if (table->len >= table->cap / 2)
        map_reserve(table, table->len + 1);
    struct map_entry *entry = find(table, key ^ KEY_PATTERN);
    if (!entry->key) {
        entry->key = key ^ KEY_PATTERN;
        table->len++;
    }
    return &entry->value;
}

void map_clear(map *table)
{
    if (table->cap > KEPT_CAPACITY && table->len < table->cap / 16)
        map_free(table);
    else if (table->len)
        memset(table->entries, 0, table->cap * sizeof *table->entries);
    table->len = 0;
}

void map_free(map *table)
{
    free(table->entries);
    *table = (map){0};
}
