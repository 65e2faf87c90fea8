/* show.h: what renderers share, to turn the JSON of a result into text.
 *
 * A *template* is text with the members of an object filled in:
 *
 *   {path}         a member; an array gives its length, and a missing member nothing
 *   {symbol.name}  a member of a member
 *   {files file}   a count with its noun: "1 file", "2 files"
 *   {?total}       as {total}, but if that is missing, empty or 0, nothing at all is shown
 *   {if total}     only that condition; it adds no text
 *   {}             the value itself, for the strings of an array */
#pragma once

#include "api/json.h"
#include "api/page.h"

/* NULL if nothing is to be shown. The caller frees the result. */
char *template_fill(json_object *from, const char *template);

/* As page_write(), page_heading() and page_cell(). */
#define show(out, style, from, template) page_take_text(out, style, template_fill(from, template))
#define show_heading(out, from, template) page_take_heading(out, template_fill(from, template))
#define show_cell(out, style, from, text) page_take_cell(out, style, template_fill(from, text))

/* Shows the template for each of `items`, under `title` if that is not NULL and there are any. */
void show_each(page *out, const char *title, page_style style, json_object *items,
               const char *template);

typedef struct {
    page_style style;
    const char *template;
} column;

#define NAME_COLUMN                   \
    {                                 \
        STYLE_NAME, "{qualifiedName}" \
    }
#define PLACE_COLUMN                 \
    {                                \
        STYLE_PLACE, "{path}:{line}" \
    }

/* Each takes columns: for one row of a table, or for a row for each of `items`. */
#define show_row(out, from, ...) show_columns(out, from, (const column[]){__VA_ARGS__, {0}})
#define show_table(out, items, ...) \
    each_item(row_, items)          \
    show_row(out, row_, __VA_ARGS__)
void show_columns(page *out, json_object *from, const column *columns);

/* The heading "TITLE (TOTAL)" of a list with a member `total`, unless that is 0. */
void show_list_heading(page *out, const char *title, json_object *list);

/* Says how many of `total` the array `shown` leaves out, if any. */
void show_more(page *out, int total, json_object *shown);

/* Says how to get the rest, if the array `key` of `result` is not all of its paged list. */
void show_window(page *out, json_object *result, const char *key);
