#include "base/vec.h"

void *vec_grow(void *items, uint32_t *cap, size_t wanted, size_t item_size)
{
    /* A length that 32 bits cannot count is as fatal as having no memory for it. */
    if (wanted > UINT32_MAX)
        abort();
    *cap = MIN(MAX(MAX(wanted, (size_t)*cap * 2), 8), UINT32_MAX);
    return cg_realloc(items, *cap * item_size);
}

enum {
    FEW_NUMBERS = 64
};

/* Sorting hashes is on the path of every link, and these are several times faster there than
 * qsort(). The radix sort makes an even number of passes, so it ends in the vector's own array. */
#define DEFINE_SORT_UNIQUE(vec_type, number)                                                     \
    static void vec_type##_insertion_sort(number *items, uint32_t len)                           \
    {                                                                                            \
        for (uint32_t i = 1; i < len; i++) {                                                     \
            number moved = items[i];                                                             \
            uint32_t at = i;                                                                     \
            for (; at && items[at - 1] > moved; at--)                                            \
                items[at] = items[at - 1];                                                       \
            items[at] = moved;                                                                   \
        }                                                                                        \
    }                                                                                            \
                                                                                                 \
    static void vec_type##_radix_sort(number *from, uint32_t len)                                \
    {                                                                                            \
        number *spare = cg_calloc(len, sizeof *spare), *to = spare;                              \
        for (unsigned shift = 0; shift < 8 * sizeof *to; shift += 8) {                           \
            uint32_t starts[257] = {0};                                                          \
            for (uint32_t i = 0; i < len; i++)                                                   \
                starts[(from[i] >> shift & 255) + 1]++;                                          \
            for (unsigned digit = 1; digit < 256; digit++)                                       \
                starts[digit] += starts[digit - 1];                                              \
            for (uint32_t i = 0; i < len; i++)                                                   \
                to[starts[from[i] >> shift & 255]++] = from[i];                                  \
            number *sorted = to;                                                                 \
            to = from;                                                                           \
            from = sorted;                                                                       \
        }                                                                                        \
        free(spare);                                                                             \
    }                                                                                            \
                                                                                                 \
    void vec_type##_sort_unique(vec_type *numbers)                                               \
    {                                                                                            \
        uint32_t len = numbers->len;                                                             \
        (len <= FEW_NUMBERS ? vec_type##_insertion_sort : vec_type##_radix_sort)(numbers->items, \
                                                                                 len);           \
        numbers->len = MIN(len, 1);                                                              \
        for (uint32_t i = 1; i < len; i++)                                                       \
            if (numbers->items[i] != vec_last(numbers))                                          \
                numbers->items[numbers->len++] = numbers->items[i];                              \
    }

DEFINE_SORT_UNIQUE(u32_vec, uint32_t)
DEFINE_SORT_UNIQUE(u64_vec, uint64_t)

int compare_texts_at(const void *a, const void *b, void *offset)
{
    size_t at = *(size_t *)offset;
    return strcmp(*(char *const *)((const char *)a + at), *(char *const *)((const char *)b + at));
}

void string_vec_sort(string_vec *strings)
{
    vec_sort_with(strings, compare_texts_at, &(size_t){0});
}

void string_vec_free(string_vec *strings)
{
    vec_each(string, strings)
        free(*string);
    vec_free(strings);
}
