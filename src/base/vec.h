/* vec.h: a typed growable array. A zeroed VEC is empty. The macros may evaluate their vector
 * argument several times, and a pushed value must not itself change the vector. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/alloc.h"

#define VEC(T)        \
    struct {          \
        T *items;     \
        uint32_t len; \
        uint32_t cap; \
    }

typedef VEC(uint32_t) u32_vec;
typedef VEC(uint64_t) u64_vec;

/* Strings that the vector owns. */
typedef VEC(char *) string_vec;

CG_ALLOCATES void *vec_grow(void *items, uint32_t *cap, size_t wanted, size_t item_size);

/* Makes room for `extra` more items. */
#define vec_reserve(v, extra)                                                              \
    ((void)((size_t)(v)->len + (extra) > (v)->cap || !(v)->items                           \
                ? (v)->items = vec_grow((v)->items, &(v)->cap, (size_t)(v)->len + (extra), \
                                        sizeof *(v)->items)                                \
                : NULL))

#define vec_push(v, ...) (vec_reserve(v, 1), (v)->items[(v)->len] = (__VA_ARGS__), (void)(v)->len++)

#define vec_append(v, source, count)                                                         \
    ((count) ? (vec_reserve(v, count),                                                       \
                memcpy((v)->items + (v)->len, source, (size_t)(count) * sizeof *(v)->items), \
                (void)((v)->len += (count)))                                                 \
             : (void)0)

/* Makes the vector `count` zeroed items. */
#define vec_zero(v, count)                \
    ((v)->len = 0, vec_reserve(v, count), \
     memset((v)->items, 0, (size_t)(count) * sizeof *(v)->items), (void)((v)->len = (count)))

#define vec_last(v) ((v)->items[(v)->len - 1])
#define vec_pop(v) ((v)->items[--(v)->len])
#define vec_free(v) (free((v)->items), (v)->items = NULL, (void)((v)->len = (v)->cap = 0))

#define vec_sort(v, compare) \
    ((v)->len > 1 ? qsort((v)->items, (v)->len, sizeof *(v)->items, compare) : (void)0)

/* As qsort(), with a third argument for `compare`. */
void sort_with(void *items, size_t count, size_t item_size,
               int (*compare)(const void *a, const void *b, void *context), void *context);

#define vec_sort_with(v, compare, context) \
    sort_with((v)->items, (v)->len, sizeof *(v)->items, compare, context)

/* Sorts a vector of structs by their `member`, which must be a pointer to a string. */
#define vec_sort_by_text(v, member) \
    vec_sort_with(v, compare_texts_at, &(size_t){offsetof(__typeof__(*(v)->items), member)})
int compare_texts_at(const void *a, const void *b, void *offset);

/* `item` points at each element in turn; the body must not grow the vector. */
#define vec_each(item, v) \
    for (__typeof__(*(v)->items) *item = (v)->items; item && item < (v)->items + (v)->len; item++)

/* As vec_each(), over what `list(..., &vector)` appends to a new vector of type T. The vector is
 * freed after the loop, so the body must not return. */
#define each_listed(item, T, list, ...)                                                    \
    for (T item##_all = {0}, *item##_once = (list(__VA_ARGS__, &item##_all), &item##_all); \
         item##_once; vec_free(&item##_all), item##_once = NULL)                           \
        vec_each(item, &item##_all)

/* Sets `index` to the first for which the expression `is_before` is false, or else to `count`. */
#define lower_bound(index, count, is_before)            \
    do {                                                \
        uint32_t low_ = 0;                              \
        for (uint32_t high_ = (count); low_ < high_;) { \
            (index) = low_ + (high_ - low_) / 2;        \
            if (is_before)                              \
                low_ = (index) + 1;                     \
            else                                        \
                high_ = (index);                        \
        }                                               \
        (index) = low_;                                 \
    } while (0)

/* Keeps the items of a vector for which `is_kept`, an expression in the pointer `item`, holds. */
#define vec_keep(item, v, is_kept)           \
    do {                                     \
        uint32_t kept_ = 0;                  \
        vec_each(item, v)                    \
            if (is_kept)                     \
                (v)->items[kept_++] = *item; \
        (v)->len = kept_;                    \
    } while (0)

void u32_vec_sort_unique(u32_vec *numbers);
void u64_vec_sort_unique(u64_vec *numbers);
void string_vec_sort(string_vec *strings);
void string_vec_free(string_vec *strings);
