#include "base/strbuf.h"

#include <stdarg.h>
#include <stdio.h>

static void reserve(strbuf *buf, size_t extra)
{
    if (buf->data && buf->len + extra < buf->cap)
        return;
    buf->cap = MAX(MAX(buf->len + extra + 1, buf->cap * 2), 64);
    buf->data = cg_realloc(buf->data, buf->cap);
}

void strbuf_add(strbuf *buf, slice text)
{
    reserve(buf, text.len);
    if (text.len)
        memcpy(buf->data + buf->len, text.ptr, text.len);
    buf->len += text.len;
    buf->data[buf->len] = '\0';
}

void strbuf_puts(strbuf *buf, const char *text)
{
    strbuf_add(buf, slice_of(text));
}

void strbuf_putc(strbuf *buf, char c)
{
    strbuf_add(buf, (slice){&c, 1});
}

void strbuf_vprintf(strbuf *buf, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    reserve(buf, 0);
    int len = vsnprintf(buf->data + buf->len, buf->cap - buf->len, format, args);
    if (len > 0 && (size_t)len >= buf->cap - buf->len) {
        reserve(buf, len);
        vsnprintf(buf->data + buf->len, buf->cap - buf->len, format, again);
    }
    buf->len += MAX(len, 0);
    buf->data[buf->len] = '\0';
    va_end(again);
}

void strbuf_printf(strbuf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    strbuf_vprintf(buf, format, args);
    va_end(args);
}

void strbuf_splice(strbuf *buf, size_t start, size_t end, slice text)
{
    reserve(buf, text.len);
    memmove(buf->data + start + text.len, buf->data + end, buf->len - end);
    if (text.len)
        memcpy(buf->data + start, text.ptr, text.len);
    buf->len = buf->len - (end - start) + text.len;
    buf->data[buf->len] = '\0';
}

void strbuf_truncate(strbuf *buf, size_t len)
{
    if (len < buf->len)
        buf->data[buf->len = len] = '\0';
}

char *strbuf_take(strbuf *buf)
{
    char *text = buf->data ? buf->data : cg_strdup("");
    *buf = (strbuf){0};
    return text;
}

void strbuf_free(strbuf *buf)
{
    free(buf->data);
    *buf = (strbuf){0};
}
