#include "base/text.h"

#include "base/utf8.h"

cg_status text_check(slice text, cg_error *err)
{
    if (text.len && memchr(text.ptr, '\0', text.len))
        return cg_fail(err, CG_EINVAL, "binary, or text that is not UTF-8: it holds a NUL byte");
    return CG_OK;
}

slice text_without_bom(slice text)
{
    return slice_starts_with(text, UTF8_BOM) ? slice_cut(text, strlen(UTF8_BOM), text.len) : text;
}

void text_end_lines_in_lf(strbuf *text)
{
    for (char *cr = text->data; cr && (cr = memchr(cr, '\r', text->data + text->len - cr)); cr++)
        if (cr[1] != '\n')
            *cr = '\n';
}
