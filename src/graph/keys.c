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

bool key_set_meets(const key_set *self, key_list lookups)
{
    if (self->keys.len > FEW_KEYS) {
        for (uint32_t i = 0; i < lookups.len; i++)
            if (map_get(&self->members, lookups.items[i]))
                return true;
        return false;
    }
    vec_each(key, &self->keys) {
        uint32_t at;
        lower_bound(at, lookups.len, lookups.items[at] < *key);
        if (at < lookups.len && lookups.items[at] == *key)
            return true;
    }
    return false;
}

void key_set_free(key_set *self)
{
    map_free(&self->members);
}
