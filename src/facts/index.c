/* index.c: gives declarations their keys, and builds the tables that find them by name and key. */
#include "facts/draft.h"
#include "facts/record.h"

enum {
    MODULE_KEY = 1
};

static bool needs_key(const decl *d)
{
    return !(d->flags & DECL_LOCAL) || !decl_holds_value(d);
}

/* A key hashes the parent's key, the name, the kind and the number of earlier ones like it. */
static void assign_key(builder *self, decl_id id)
{
    decl *decls = self->decls.items, *d = &decls[id];
    uint64_t identity =
        hash_mix(self->string_hashes.items[d->name], (uint64_t)decls[d->parent].key << 8 | d->kind);
    uint64_t *earlier = map_slot(&self->scratch, identity);
    for (;;) {
        d->key = hash_mix(identity, (*earlier)++);
        if (d->key <= MODULE_KEY)
            continue;
        for (uint32_t slot = d->key;; slot++) {
            decl_id *entry = &self->by_key.items[slot & (self->by_key.len - 1)];
            if (!*entry) {
                *entry = id;
                return;
            }
            if (decls[*entry].key == d->key)
                break;
        }
    }
}

static void prepend_namesake(builder *self, decl_id id)
{
    decl *decls = self->decls.items, *d = &decls[id];
    decl_id host = decl_host(decls, d->parent);
    for (uint32_t slot = record_name_slot(host, self->string_hashes.items[d->name]);; slot++) {
        decl_id *entry = &self->by_name.items[slot & (self->by_name.len - 1)];
        if (!*entry ||
            (decls[*entry].name == d->name && decl_host(decls, decls[*entry].parent) == host)) {
            d->namesake = *entry;
            *entry = id;
            return;
        }
    }
}

void draft_index_decls(builder *self)
{
    uint32_t keyed = 0, slots = 2;
    vec_each(d, &self->decls)
        keyed += needs_key(d);
    while (slots < keyed + keyed / 2 + 1)
        slots *= 2;
    vec_zero(&self->by_name, slots);
    vec_zero(&self->by_key, slots);
    map_clear(&self->scratch);

    self->decls.items[0].key = MODULE_KEY;
    for (decl_id id = 1; id < self->decls.len; id++)
        if (needs_key(&self->decls.items[id]))
            assign_key(self, id);

    /* A wildcard import in a function is the one local that is searched for. */
    for (decl_id id = self->decls.len - 1; id; id--) {
        const decl *d = &self->decls.items[id];
        if (d->name && d->kind != DECL_EXTENSION &&
            (!(d->flags & DECL_LOCAL) || d->flags & DECL_WILDCARD))
            prepend_namesake(self, id);
    }
}
