#include "graph/resolve/type.h"

enum {
    MAX_TYPE_SIZE = 200 /* Without a cap, each `Pair<T, T>` would double the work of every walk. */
};

const type unknown_type = {.kind = TYPE_UNKNOWN, .size = 1};
const type null_type = {.kind = TYPE_NULL, .size = 1};

const type *type_new(arena *pool, type model)
{
    /* Nothing walks the base of an external type but to print it. */
    bool owns_base = model.base && model.kind != TYPE_EXTERNAL;
    uint32_t size = 1 + (owns_base ? model.base->size : 0);
    model.is_open =
        model.is_self || model.kind == TYPE_VARIABLE || (owns_base && model.base->is_open);
    for (uint32_t i = 0; i < model.count; i++) {
        model.is_open |= model.args[i]->is_open;
        size += model.args[i]->size;
    }
    if (size > MAX_TYPE_SIZE)
        return &unknown_type;
    model.size = size;
    model.args =
        model.count ? arena_memdup(pool, model.args, model.count * sizeof *model.args) : NULL;
    return arena_memdup(pool, &model, sizeof model);
}

const type *type_external(arena *pool, const type *base, name label)
{
    return type_new(pool, (type){.kind = TYPE_EXTERNAL,
                                 .inferred = base && base->inferred,
                                 .base = base,
                                 .label = label});
}

static void add_alternative(type_list *list, const type *t)
{
    if (t->kind == TYPE_UNION) {
        for (uint32_t i = 0; i < t->count; i++)
            add_alternative(list, t->args[i]);
        return;
    }
    for (uint32_t i = 0; i < list->len; i++)
        if (type_equals(list->items[i], t))
            return;
    if (type_is_known(t))
        type_list_add(list, t);
}

const type *type_union(arena *pool, const type_list *alternatives)
{
    TYPE_LIST(kept);
    bool all_null = alternatives->len, inferred = false;
    for (uint32_t i = 0; i < alternatives->len; i++) {
        const type *t = alternatives->items[i];
        add_alternative(&kept, t);
        all_null &= t->kind == TYPE_NULL;
        inferred |= t->inferred || t->kind == TYPE_UNKNOWN;
    }
    if (kept.len <= 1)
        return kept.len   ? type_inferred(pool, kept.items[0], inferred)
               : all_null ? &null_type
                          : &unknown_type;
    return type_new(
        pool,
        (type){.kind = TYPE_UNION, .inferred = inferred, .count = kept.len, .args = kept.items});
}

static const type *shift_meta(arena *pool, const type *t, int by)
{
    type shifted = *t;
    TYPE_LIST(parts);
    switch (t->kind) {
    case TYPE_UNION:
    case TYPE_TUPLE:
        for (uint32_t i = 0; i < t->count; i++)
            type_list_add(&parts, shift_meta(pool, t->args[i], by));
        shifted.args = parts.items;
        shifted.count = parts.len;
        return type_new(pool, shifted);
    case TYPE_INSTANCE:
    case TYPE_VARIABLE:
    case TYPE_PROJECTION:
        if (t->meta + by < 0 || t->meta + by > UINT8_MAX)
            return t;
        shifted.meta += by;
        return arena_memdup(pool, &shifted, sizeof shifted);
    default:
        return t;
    }
}

const type *type_instance(arena *pool, const type *t)
{
    return shift_meta(pool, t, -1);
}

const type *type_meta(arena *pool, const type *t)
{
    return shift_meta(pool, t, 1);
}

const type *type_inferred(arena *pool, const type *t, bool inferred)
{
    if (!inferred || t->inferred || !type_is_known(t))
        return t;
    type *copy = arena_memdup(pool, t, sizeof *t);
    copy->inferred = true;
    return copy;
}

const type *type_with_pointers(arena *pool, const type *t, int more)
{
    if (!more || !type_is_known(t) || t->pointers + more < 0 || t->pointers + more > UINT8_MAX)
        return t;
    type *copy = arena_memdup(pool, t, sizeof *t);
    copy->pointers += more;
    return copy;
}

/* `std::string` and `string` agree: a qualifier may be written in full, in part or not at all. */
static bool qualifiers_agree(const type *a, const type *b)
{
    if (!a || !b || a->kind != TYPE_EXTERNAL || b->kind != TYPE_EXTERNAL || !a->label.text ||
        !b->label.text)
        return true;
    return slice_ends_with(slice_of(a->label.text), b->label.text) ||
           slice_ends_with(slice_of(b->label.text), a->label.text);
}

bool type_equals(const type *a, const type *b)
{
    if (a == b)
        return true;
    if (a->kind != b->kind || a->meta != b->meta || a->pointers != b->pointers ||
        a->count != b->count || !symbol_equals(a->sym, b->sym))
        return false;
    if ((a->kind == TYPE_EXTERNAL || a->kind == TYPE_PROJECTION) && a->label.hash != b->label.hash)
        return false;
    if (a->kind == TYPE_MODULE && a->space != b->space)
        return false;
    if (a->kind == TYPE_EXTERNAL ? !qualifiers_agree(a->base, b->base)
                                 : a->base && !type_equals(a->base, b->base))
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!type_equals(a->args[i], b->args[i]))
            return false;
    return true;
}
