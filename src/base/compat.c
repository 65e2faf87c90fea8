/* compat.c: the functions of slice.h, text.h and vec.h that rest on extensions to ISO C. C
 * libraries differ in those, so no other file of base/ calls them. */
#include <fnmatch.h>
#include <strings.h>

#include "base/text.h"
#include "base/vec.h"

const char *slice_find(slice s, slice part)
{
    return s.len ? memmem(s.ptr, s.len, part.ptr, part.len) : NULL;
}

const char *slice_find_last(slice s, char byte)
{
    return s.len ? memrchr(s.ptr, byte, s.len) : NULL;
}

bool slice_is_any_case(slice s, const char *text)
{
    return s.len == strlen(text) && (!s.len || strncasecmp(s.ptr, text, s.len) == 0);
}

bool text_contains_any_case(const char *text, const char *part)
{
    return strcasestr(text, part);
}

bool wildcard_matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, 0) == 0;
}

bool wildcard_matches_any_case(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_CASEFOLD) == 0;
}

void sort_with(void *items, size_t count, size_t item_size,
               int (*compare)(const void *a, const void *b, void *context), void *context)
{
    if (count > 1)
        qsort_r(items, count, item_size, compare, context);
}
