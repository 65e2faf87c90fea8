/* pool_vec.h: vectors that live in an arena, and look-ups in tables of names. */
#pragma once

#include "base/arena.h"
#include "base/strbuf.h"
#include "base/vec.h"

/* Strings that the vector does not own. */
typedef VEC(const char *) text_vec;

static inline void *pool_grow(arena *pool, void *items, uint32_t len, uint32_t *cap, size_t size)
{
    if (len < *cap)
        return items;
    *cap = 2 * len + 4;
    void *larger = arena_alloc(pool, *cap * size);
    return len ? memcpy(larger, items, len * size) : larger;
}

/* As vec_push(), for a vector that is freed with `pool` and never by vec_free(). */
#define pool_push(pool, v, ...)                                                         \
    ((v)->items = pool_grow(pool, (v)->items, (v)->len, &(v)->cap, sizeof *(v)->items), \
     (v)->items[(v)->len] = (__VA_ARGS__), (void)(v)->len++)

/* Appends a formatted string to a text_vec. */
#define pool_push_format(pool, v, ...) pool_push(pool, v, arena_format(pool, __VA_ARGS__))

/* Moves the text into `pool`, and frees the buffer. */
static inline const char *pool_take(arena *pool, strbuf *text)
{
    const char *kept = arena_strdup(pool, strbuf_slice(text));
    strbuf_free(text);
    return kept;
}

static inline size_t index_among(const char *name, const char *const *names, size_t count)
{
    size_t index = 0;
    while (index < count && strcmp(names[index], name) != 0)
        index++;
    return index;
}

/* The index of `name` in an array of an enum's names, or the array's length if it is not there. */
#define INDEX_OF(name, names) index_among(name, names, COUNT_OF(names))
