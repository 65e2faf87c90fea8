/* page.h: text for people and agents. Control characters are written as \xNN, so that a terminal
 * does not act on them. */
#pragma once

#include "base/strbuf.h"
#include "base/vec.h"

typedef enum {
    STYLE_PLAIN,
    STYLE_HEADING,
    STYLE_NAME,
    STYLE_PLACE,
    STYLE_NUMBER, /* In a table, aligned to the right. */
    STYLE_FAINT,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_BAD,
} page_style;

/* A zeroed page is empty. */
typedef struct {
    bool colour;
    strbuf text;
    VEC(struct page_cell {
        char *text; /* NULL ends a row. */
        page_style style;
    }) cells;
} page;

/* Each page_take_X() frees its text. NULL writes nothing, or an empty cell. */
#define page_write(self, style, ...) page_take_text(self, style, cg_format(__VA_ARGS__))
void page_take_text(page *self, page_style style, char *raw);

/* A heading gets a line of its own, after an empty one unless it comes first. */
#define page_heading(self, ...) page_take_heading(self, cg_format(__VA_ARGS__))
void page_take_heading(page *self, char *raw);

/* Cells gather into an indented table, which is laid out when something else is written. */
#define page_cell(self, style, ...) page_take_cell(self, style, cg_format(__VA_ARGS__))
void page_take_cell(page *self, page_style style, char *raw);
void page_end_row(page *self);

/* The text so far, borrowed until the next write. It ends any table. */
const char *page_text(page *self);

/* Appends the text to `out` and frees the page. `max_chars` may be 0, for no limit. */
void page_finish(page *self, strbuf *out, size_t max_chars);
