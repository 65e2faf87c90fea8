#include "analysis/taint/fields.h"

#include <ctype.h>

enum {
    LABEL_BITS = 16,
    MAX_PATH_LABELS = 3, /* Data that lies deeper counts as all of the field there. */
    MAX_LIMIT_DEPTH = 8,
    NUMBERED = 16, /* The labels below this are the places of a tuple. */
};

field_label label_of_place(uint32_t nth)
{
    return nth < 10 ? 1 + nth : 0;
}

field_label label_of(slice name)
{
    if (name.len == 1 && isdigit((unsigned char)*name.ptr))
        return label_of_place(*name.ptr - '0');
    uint64_t hash = 0;
    for (size_t i = 0; i < name.len; i++)
        if (name.ptr[i] != '_')
            hash = hash_mix(hash, tolower((unsigned char)name.ptr[i]));
    return name.len ? NUMBERED + hash % (UINT16_MAX - NUMBERED) : 0;
}

field_label label_of_accessor(slice name)
{
    size_t verb = slice_starts_with(name, "is") ? 2 : 3;
    bool has_verb = name.len > verb && isupper((unsigned char)name.ptr[verb]) &&
                    slice_among(slice_cut(name, 0, verb), "get set is Get Set");
    return label_of(slice_cut(name, has_verb ? verb : 0, name.len));
}

bool taint_is_in_field(taint data)
{
    return (field_label)data.path >= NUMBERED;
}

bool taint_is_nested(taint data)
{
    return data.path >> LABEL_BITS;
}

taint taint_put(taint data, field_label label)
{
    if (label)
        data.path =
            (data.path << LABEL_BITS | label) & ((1ull << LABEL_BITS * MAX_PATH_LABELS) - 1);
    return data;
}

/* A place is also how a pattern unwraps an option, so it and a name never contradict each other. */
taint taint_take(const limit_table *table, taint data, field_label label)
{
    bool is_place = label && label < NUMBERED;
    if (is_place && taint_is_in_field(data))
        return data;
    if (label && !is_place && data.path && !taint_is_in_field(data))
        data.path >>= LABEL_BITS;
    if (label && data.path && (field_label)data.path != label)
        return (taint){0};
    data.path >>= LABEL_BITS;
    for (uint32_t at = data.limits; at; at = table->chains.items[at - 1].next)
        vec_each(limit, &table->chains.items[at - 1])
            data.bits &= limit->label == label ? ~limit->clears : UINT32_MAX;
    return data;
}

taint taint_limit(limit_table *table, taint data, const field_limit *limits, uint32_t count)
{
    uint32_t depth = data.limits ? table->chains.items[data.limits - 1].depth : 0;
    for (uint32_t at = data.limits; at; at = table->chains.items[at - 1].next)
        if (table->chains.items[at - 1].items == limits)
            return data;
    if (!count || depth == MAX_LIMIT_DEPTH)
        return data;
    if (taint_is_in_field(data) && limits->is_checked) {
        data.bits &= limits->label == (field_label)data.path ? ~limits->clears : UINT32_MAX;
        return data;
    }
    uint64_t *number = map_slot(&table->numbers, hash_mix((uintptr_t)limits, data.limits));
    if (!*number) {
        vec_push(&table->chains, (struct limit_chain){limits, count, data.limits, depth + 1});
        *number = table->chains.len;
    }
    data.limits = *number;
    return data;
}

/* Each rule goes its own way, so those of one state are kept together. Data covers the same in
 * fewer fields or under more limits. */
bool taint_is_new(map *seen, uint64_t place, taint data)
{
    taint_bits rules = data.bits & TAINT_RULES, known = 0;
    data.bits &= ~TAINT_RULES;
    if (data.path || data.limits)
        known |= map_get(seen, hash_mix(place, taint_hash((taint){data.bits})));
    if (data.path && data.limits)
        known |= map_get(seen, hash_mix(place, taint_hash((taint){data.bits, 0, data.path})));
    if (!(rules & ~known))
        return false;
    uint64_t *own = map_slot(seen, hash_mix(place, taint_hash(data)));
    known |= *own;
    *own |= rules;
    return rules & ~known;
}

void limit_table_free(limit_table *self)
{
    vec_free(&self->chains);
    map_free(&self->numbers);
}
