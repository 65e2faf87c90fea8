/* alloc.h: the one allocation seam. Running out of memory ends the process with a message, so no
 * caller checks for NULL. Everything is released with free(). */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define CG_PRINTF(string, first) __attribute__((format(printf, string, first)))
#define CG_ALLOCATES __attribute__((returns_nonnull, warn_unused_result))

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#ifndef MIN /* uv.h brings in the system's own. */
#define MIN(a, b) (((a) < (b)) ? (a) : (b))
#define MAX(a, b) (((a) > (b)) ? (a) : (b))
#endif

/* -1, 0 or 1, for comparison callbacks. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

CG_ALLOCATES void *cg_malloc(size_t size);
CG_ALLOCATES void *cg_calloc(size_t count, size_t size);
CG_ALLOCATES void *cg_realloc(void *block, size_t size);
CG_ALLOCATES void *cg_memdup(const void *bytes, size_t size);
CG_ALLOCATES char *cg_strdup(const char *text);

/* Copies exactly `len` bytes, NULs included, and terminates them. */
CG_ALLOCATES char *cg_strndup(const char *text, size_t len);
CG_ALLOCATES char *cg_format(const char *format, ...) CG_PRINTF(1, 2);
CG_ALLOCATES char *cg_vformat(const char *format, va_list args) CG_PRINTF(1, 0);

/* As memcpy(), but returns the end of the copy. `from` may be NULL if `size` is 0. */
static inline char *copy_and_advance(char *to, const void *from, size_t size)
{
    return size ? (char *)memcpy(to, from, size) + size : to;
}
