#include "base/utf8.h"

uint32_t utf8_width(slice text)
{
    const unsigned char *bytes = (const unsigned char *)text.ptr;
    if (!text.len || bytes[0] < 0x80)
        return text.len != 0;
    uint32_t width = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || text.len < width)
        return 0;

    /* The second byte's range rules out overlong forms, surrogates and values past U+10FFFF. */
    unsigned lowest = bytes[0] == 0xE0 ? 0xA0 : bytes[0] == 0xF0 ? 0x90 : 0x80;
    unsigned highest = bytes[0] == 0xED ? 0x9F : bytes[0] == 0xF4 ? 0x8F : 0xBF;
    if (bytes[1] < lowest || bytes[1] > highest)
        return 0;
    for (uint32_t i = 2; i < width; i++)
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
    return width;
}

uint32_t utf8_next(slice *text)
{
    const unsigned char *bytes = (const unsigned char *)text->ptr;
    uint32_t width = utf8_width(*text);
    *text = slice_cut(*text, MAX(width, 1), text->len);
    if (width <= 1)
        return width ? bytes[0] : 0xFFFD;
    uint32_t code = bytes[0] & (0x7F >> width);
    for (uint32_t i = 1; i < width; i++)
        code = code << 6 | (bytes[i] & 0x3F);
    return code;
}

void utf8_append_valid(strbuf *out, slice text)
{
    size_t start = 0;
    for (size_t i = 0; i < text.len;) {
        uint32_t width = utf8_width(slice_cut(text, i, text.len));
        if (!width) {
            strbuf_add(out, slice_cut(text, start, i));
            strbuf_puts(out, "\xEF\xBF\xBD");
            start = i + 1;
        }
        i += MAX(width, 1);
    }
    strbuf_add(out, slice_cut(text, start, text.len));
}
