/* page.h: text for people and agents. Whatever is written is made harmless for a terminal: escapes
 * and other control characters are shown, not obeyed. */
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

void page_write(page *self, page_style style, const char *format, ...) CG_PRINTF(3, 4);

/* On a line of its own, after an empty one unless it comes first. */
void page_heading(page *self, const char *format, ...) CG_PRINTF(2, 3);

/* Cells gather into an indented table, which is laid out when something else is written. */
void page_cell(page *self, page_style style, const char *format, ...) CG_PRINTF(3, 4);
void page_end_row(page *self);

/* The text so far, borrowed until the next write. It ends any table. */
const char *page_text(page *self);

/* Appends the text to `out` and frees the page. `max_chars` may be 0, for no limit. */
void page_finish(page *self, strbuf *out, size_t max_chars);
