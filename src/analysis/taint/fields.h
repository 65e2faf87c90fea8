/* fields.h: which part of a value tainted data is in, and which of its fields are known to be safe.
 *
 * A field is known by a hash of its name that ignores case and underscores, so that a getter, a key
 * and a column agree. */
#pragma once

#include "analysis/taint/rules.h"

typedef uint16_t field_label; /* 0 is any field. */

field_label label_of(slice name);

/* That of a place in a tuple. Past the tenth it is 0. */
field_label label_of_place(uint32_t nth);

/* That of the field which `getName`, `isName` or `setName` stands for. */
field_label label_of_accessor(slice name);

/* The rules that one field of a value is safe under. */
typedef struct {
    field_label label;
    taint_bits clears;
    bool is_checked; /* A check set it, and so it is of no field that lies deeper. */
} field_limit;

typedef VEC(field_limit) limit_vec;

/* Data in a value. */
typedef struct {
    taint_bits bits;
    uint32_t limits; /* A number from limits_add(), or 0. */
    uint64_t path;   /* The labels that lead to the data, the outermost lowest. 0 for all of it. */
} taint;

struct limit_chain {
    const field_limit *items;
    uint32_t len, next, depth;
};

/* The chains of limits that a search has met. A zeroed one is empty. */
typedef struct {
    VEC(struct limit_chain) chains;
    map numbers;
} limit_table;

/* Each gives the data as it is in the result. Its bits are 0 if it is not there. */
taint taint_put(taint data, field_label label);
taint taint_take(const limit_table *table, taint data, field_label label);
taint taint_limit(limit_table *table, taint data, const field_limit *limits, uint32_t count);

/* Whether the data is in a named field, and so is not the value's own text. */
bool taint_is_in_field(taint data);

/* Whether it is in a field of a field. */
bool taint_is_nested(taint data);

static inline uint64_t taint_hash(taint data)
{
    return hash_mix((uint64_t)data.limits << 32 | data.bits, data.path);
}

/* Notes that the data has been at a place. False if as much had been there, under all its rules. */
bool taint_is_new(map *seen, uint64_t place, taint data);

void limit_table_free(limit_table *self);
