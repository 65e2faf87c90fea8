#include "server/lsp/uri.h"

#include <ctype.h>

static const char *local_path(const char *uri)
{
    static const char *const starts[] = {"file:///", "file://localhost/", "file:/"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        size_t len = strlen(starts[i]);
        if (slice_is_any_case(slice_cut(slice_of(uri), 0, len), starts[i]) && uri[len] != '/')
            return uri + len - 1;
    }
    return NULL;
}

/* The byte that an escape stands for. 0 if it is no escape, and for the byte that no path holds. */
static char unescape(const char *text)
{
    if (text[0] != '%' || !isxdigit((unsigned char)text[1]) || !isxdigit((unsigned char)text[2]))
        return 0;
    return (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
}

char *uri_to_name(const char *uri)
{
    const char *next = local_path(uri);
    if (!next)
        return cg_strdup(uri);
    strbuf path = {0};
    while (*next) {
        char escaped = unescape(next);
        strbuf_putc(&path, escaped ? escaped : *next);
        next += escaped ? 3 : 1;
    }
    return strbuf_take(&path);
}

static void write_escaped(strbuf *out, const char *path)
{
    static const char plain[] = "/-._~0123456789"
                                "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    while (*path) {
        size_t len = strspn(path, plain);
        strbuf_add(out, (slice){path, len});
        path += len;
        if (*path)
            strbuf_printf(out, "%%%02X", (unsigned char)*path++);
    }
}

void uri_write(strbuf *out, const char *folder, const char *path)
{
    strbuf_puts(out, "file://");
    write_escaped(out, *path == '/' ? "" : folder);
    if (*path != '/' && !slice_ends_with(slice_of(folder), "/"))
        strbuf_putc(out, '/');
    write_escaped(out, path);
}
