/* type.h: what the resolver knows of a value or a written type.
 *
 * Types are immutable and live in the resolver's arena. One evaluator serves values and types: the
 * name of a class gives its instance type with `meta` 1, and an annotation takes that level off. */
#pragma once

#include "graph/query.h"

typedef struct {
    uint64_t hash;
    const char *text;
} name;

typedef enum {
    TYPE_UNKNOWN,
    TYPE_NULL,
    TYPE_EXTERNAL,   /* From outside the project: the member `label` of `base`, or with no label the
                      * result of calling it. Only a module or a global has no base. */
    TYPE_MODULE,     /* `module`, or the namespace `sym`; `space` holds its names in other files. */
    TYPE_INSTANCE,   /* Of the class `sym`, with `args` for the first of its type parameters. */
    TYPE_VARIABLE,   /* The type parameter `sym`. */
    TYPE_PROJECTION, /* The type member `label` of `base`, a type variable. */
    TYPE_FUNCTION,   /* The function `sym`, among the namesakes `found`, with type `args`. */
    TYPE_SIGNATURE,  /* Takes `args` and gives `base`. */
    TYPE_TUPLE,
    TYPE_UNION,
} type_kind;

typedef struct type type;

struct type {
    uint8_t kind;
    uint8_t meta; /* 1 for the class itself, as opposed to an instance. */
    uint8_t pointers;
    bool inferred : 1; /* Edges through it are not exact. */
    bool is_self : 1;  /* Stands for the receiver, which may be of a subclass. */
    bool is_open : 1;  /* Holds a type variable or a self type: substitution may change it. */
    uint16_t size;     /* How many types it holds, itself included. */
    uint16_t count;
    symbol sym;
    const type *const *args;
    const type *base;
    union {
        name label;
        const struct binding *found;
        struct {
            module_ref module;
            uint64_t space;
        };
    };
};

enum {
    MAX_TYPE_ARGS = 24 /* Further elements or alternatives are dropped. */
};

typedef struct {
    const type *items[MAX_TYPE_ARGS];
    uint32_t len;
} type_list;

/* Declares an empty list, without the cost of zeroing its items. */
#define TYPE_LIST(list) \
    type_list list;     \
    list.len = 0

extern const type unknown_type, null_type;

static inline void type_list_add(type_list *list, const type *t)
{
    if (list->len < MAX_TYPE_ARGS)
        list->items[list->len++] = t;
}

static inline bool type_is_known(const type *t)
{
    return t->kind != TYPE_UNKNOWN && t->kind != TYPE_NULL;
}

/* The `nth` argument, or the unknown type. */
static inline const type *type_arg(const type *t, uint32_t nth)
{
    return nth < t->count ? t->args[nth] : &unknown_type;
}

/* Copies `model` and its array of arguments. A type that has grown too large is unknown. */
const type *type_new(arena *pool, type model);
const type *type_external(arena *pool, const type *base, name label);

/* Flattened, and without repeats, nulls and unknowns unless nothing else is left. */
const type *type_union(arena *pool, const type_list *alternatives);

const type *type_instance(arena *pool, const type *t);
const type *type_meta(arena *pool, const type *t);
const type *type_inferred(arena *pool, const type *t, bool inferred);
const type *type_with_pointers(arena *pool, const type *t, int more);

/* Whether both are the same type, however either was found. */
bool type_equals(const type *a, const type *b);
