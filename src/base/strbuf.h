/* strbuf.h: a growable string. A zeroed strbuf is empty. */
#pragma once

#include "base/alloc.h"
#include "base/slice.h"

typedef struct {
    char *data; /* NULL until the first write, then always terminated. */
    size_t len;
    size_t cap;
} strbuf;

void strbuf_add(strbuf *buf, slice text);
void strbuf_puts(strbuf *buf, const char *text);
void strbuf_putc(strbuf *buf, char c);
void strbuf_printf(strbuf *buf, const char *format, ...) CG_PRINTF(2, 3);
void strbuf_vprintf(strbuf *buf, const char *format, va_list args) CG_PRINTF(2, 0);

/* Replaces the bytes from `start` up to `end`, which must lie in the buffer. */
void strbuf_splice(strbuf *buf, size_t start, size_t end, slice text);
void strbuf_truncate(strbuf *buf, size_t len);

/* Hands the string to the caller and leaves the buffer empty. */
CG_ALLOCATES char *strbuf_take(strbuf *buf);
void strbuf_free(strbuf *buf);

static inline const char *strbuf_text(const strbuf *buf)
{
    return buf->data ? buf->data : "";
}

static inline slice strbuf_slice(const strbuf *buf)
{
    return (slice){strbuf_text(buf), buf->len};
}

/* "s" unless the count is 1. */
static inline const char *plural(long count)
{
    return count == 1 ? "" : "s";
}
