#include "graph/keys.h"

enum {
    FEW_KEYS = 16 /* Up to here, a binary search for each beats a scan of a file's lookups. */
};

key_set key_set_of(u32_vec *keys)
{
    u32_vec_sort_unique(keys);
    key_set self = {{keys->items, keys->len}, {0}};
    vec_each(key, keys)
        map_add(&self.members, *key);
    return self;
}

static int compare_keys(const void *a, const void *b)
{
    return COMPARE(*(const lookup_key *)a, *(const lookup_key *)b);
}

bool key_set_meets(const key_set *self, key_list lookups)
{
    if (self->keys.len > FEW_KEYS) {
        for (uint32_t i = 0; i < lookups.len; i++)
            if (map_get(&self->members, lookups.items[i]))
                return true;
        return false;
    }
    for (uint32_t i = 0; lookups.len && i < self->keys.len; i++)
        if (bsearch(&self->keys.items[i], lookups.items, lookups.len, sizeof(lookup_key),
                    compare_keys))
            return true;
    return false;
}

void key_set_free(key_set *self)
{
    map_free(&self->members);
}
