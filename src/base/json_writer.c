#include "base/json_writer.h"

#include <inttypes.h>
#include <math.h>

#include "base/utf8.h"

static void write_quoted(strbuf *out, slice text)
{
    strbuf_putc(out, '"');
    size_t start = 0;
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = text.ptr[i];
        if (c >= ' ' && c != '"' && c != '\\' && c != 0x7F)
            continue;
        utf8_append_valid(out, slice_cut(text, start, i));
        start = i + 1;
        if (c == '"' || c == '\\' || c == '\n' || c == '\t')
            strbuf_add(out, (slice){(char[]){'\\', c == '\n' ? 'n' : c == '\t' ? 't' : c}, 2});
        else
            strbuf_printf(out, "\\u%04x", c);
    }
    utf8_append_valid(out, slice_cut(text, start, text.len));
    strbuf_putc(out, '"');
}

/* Writes a comma if a value precedes, then any key. No value ends in `{`, `[`, `:` or a newline. */
static void begin_value(strbuf *out, const char *key)
{
    if (out->len && !strchr("{[:\n", out->data[out->len - 1]))
        strbuf_putc(out, ',');
    if (key) {
        write_quoted(out, slice_of(key));
        strbuf_putc(out, ':');
    }
}

void jw_raw(strbuf *out, const char *key, slice json)
{
    begin_value(out, key);
    strbuf_add(out, json);
}

void jw_object(strbuf *out, const char *key)
{
    jw_raw(out, key, SLICE("{"));
}

void jw_end_object(strbuf *out)
{
    strbuf_putc(out, '}');
}

void jw_array(strbuf *out, const char *key)
{
    jw_raw(out, key, SLICE("["));
}

void jw_end_array(strbuf *out)
{
    strbuf_putc(out, ']');
}

void jw_slice(strbuf *out, const char *key, slice text)
{
    begin_value(out, key);
    write_quoted(out, text);
}

void jw_string(strbuf *out, const char *key, const char *text)
{
    if (text)
        jw_slice(out, key, slice_of(text));
    else
        jw_raw(out, key, SLICE("null"));
}

void jw_int(strbuf *out, const char *key, int64_t number)
{
    begin_value(out, key);
    strbuf_printf(out, "%" PRId64, number);
}

void jw_double(strbuf *out, const char *key, double number)
{
    begin_value(out, key);
    if (isfinite(number))
        strbuf_printf(out, "%.6g", number);
    else
        strbuf_puts(out, "null");
}

void jw_bool(strbuf *out, const char *key, bool value)
{
    jw_raw(out, key, value ? SLICE("true") : SLICE("false"));
}
