#include "api/show.h"

/* `field` is what stands between the braces. False if it hides the template. */
static bool fill_field(strbuf *out, json_object *value, slice field)
{
    bool is_condition = slice_starts_with(field, "if "),
         is_required = slice_starts_with(field, "?");
    slice noun = slice_cut(field, is_condition ? strlen("if ") : is_required, field.len),
          keys = {0};
    slice_next(&noun, ' ', &keys);
    for (slice key; slice_next(&keys, '.', &key);) {
        char *name = cg_strndup(key.ptr, key.len);
        value = member(value, name);
        free(name);
    }
    bool is_array = json_object_is_type(value, json_type_array);
    int count = is_array ? (int)item_count(value) : json_object_get_int(value);
    bool is_set = is_array ? count != 0 : json_object_get_boolean(value);
    if (is_condition)
        return is_set;
    if (is_array || noun.len)
        strbuf_printf(out, "%d", count);
    else if (value)
        strbuf_puts(out, json_object_get_string(value));
    if (noun.len)
        strbuf_printf(out, " %.*s%s", SLICE_ARGS(noun), plural(count));
    return !is_required || is_set;
}

char *template_fill(json_object *from, const char *template)
{
    strbuf text = {0};
    bool is_shown = true;
    for (slice rest = slice_of(template), literal, field; slice_next(&rest, '{', &literal);) {
        strbuf_add(&text, literal);
        if (slice_next(&rest, '}', &field))
            is_shown &= fill_field(&text, from, field);
    }
    if (is_shown)
        return strbuf_take(&text);
    strbuf_free(&text);
    return NULL;
}

void show_each(page *out, const char *title, page_style style, json_object *items,
               const char *template)
{
    if (title && item_count(items))
        page_heading(out, "%s", title);
    each_item(item, items)
        show(out, style, item, template);
}

void show_columns(page *out, json_object *from, const column *columns)
{
    for (; columns->template; columns++)
        show_cell(out, columns->style, from, columns->template);
    page_end_row(out);
}

void show_list_heading(page *out, const char *title, json_object *list)
{
    if (member_int(list, "total"))
        page_heading(out, "%s (%d)", title, member_int(list, "total"));
}

void show_more(page *out, int total, json_object *shown)
{
    int left = total - (int)item_count(shown);
    if (left > 0)
        page_write(out, STYLE_FAINT, "  and %d more\n", left);
}

void show_window(page *out, json_object *result, const char *key)
{
    int total = member_int(result, "total"), offset = member_int(result, "offset"),
        shown = item_count(member(result, key));
    if (!shown && total)
        page_write(out, STYLE_FAINT, "Offset %d is past the last of %d.\n", offset, total);
    else if (shown && offset + shown < total)
        page_write(out, STYLE_FAINT, "Showing %d-%d of %d; the next are at offset %d.\n",
                   offset + 1, offset + shown, total, offset + shown);
    else if (shown && offset)
        page_write(out, STYLE_FAINT, "Showing %d-%d of %d.\n", offset + 1, total, total);
}
