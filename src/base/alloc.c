#include "base/alloc.h"

#include <stdio.h>

#include "base/strbuf.h"

static void *checked(void *block)
{
    if (!block) {
        fputs("codegraph-ls: out of memory\n", stderr);
        _Exit(1);
    }
    return block;
}

void *cg_malloc(size_t size)
{
    return checked(malloc(size ? size : 1));
}

void *cg_calloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *cg_realloc(void *block, size_t size)
{
    return checked(realloc(block, size ? size : 1));
}

void *cg_memdup(const void *bytes, size_t size)
{
    void *copy = cg_malloc(size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *cg_strdup(const char *text)
{
    return cg_strndup(text, strlen(text));
}

char *cg_strndup(const char *text, size_t len)
{
    char *copy = cg_malloc(len + 1);
    if (len)
        memcpy(copy, text, len);
    copy[len] = '\0';
    return copy;
}

char *cg_vformat(const char *format, va_list args)
{
    strbuf text = {0};
    strbuf_vprintf(&text, format, args);
    return strbuf_take(&text);
}

char *cg_format(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = cg_vformat(format, args);
    va_end(args);
    return text;
}
