/* slice.h: borrowed bytes with a length. They need not end in a NUL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *ptr;
    size_t len;
} slice;

#define SLICE(literal) ((slice){"" literal, sizeof(literal) - 1})

/* The arguments for "%.*s". */
#define SLICE_ARGS(s) (int)(s).len, (s).ptr

static inline slice slice_of(const char *text)
{
    return (slice){text, strlen(text)};
}

/* The bytes from `start` up to `end`, both clamped. */
static inline slice slice_cut(slice s, size_t start, size_t end)
{
    end = end < s.len ? end : s.len;
    start = start < end ? start : end;
    return (slice){s.ptr + start, end - start};
}

static inline bool slice_equals(slice a, slice b)
{
    return a.len == b.len && (!a.len || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool slice_is(slice s, const char *text)
{
    return slice_equals(s, slice_of(text));
}

static inline bool slice_starts_with(slice s, const char *prefix)
{
    return slice_is(slice_cut(s, 0, strlen(prefix)), prefix);
}

static inline bool slice_ends_with(slice s, const char *suffix)
{
    size_t len = strlen(suffix);
    return s.len >= len && slice_is(slice_cut(s, s.len - len, s.len), suffix);
}

/* As slice_is(), ignoring the case of ASCII letters. */
bool slice_is_any_case(slice s, const char *text);

/* The first occurrence of `part`, or the last of `byte`. NULL if there is none. */
const char *slice_find(slice s, slice part);
const char *slice_find_last(slice s, char byte);

static inline bool slice_contains(slice s, const char *part)
{
    return slice_find(s, slice_of(part));
}

/* Without ASCII white space at either end. */
slice slice_trim(slice s);

/* Moves what precedes the next `separator` from *rest to *part. False once *rest is empty. */
bool slice_next(slice *rest, char separator, slice *part);

/* `set` may be NULL. */
static inline bool char_is_among(char c, const char *set)
{
    return c && set && strchr(set, c);
}

/* Whether `s` is one of the space-separated `words`. */
bool slice_among(slice s, const char *words);
