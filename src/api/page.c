#include "api/page.h"

#include "base/utf8.h"

enum {
    MAX_COLUMNS = 12,
    MAX_PADDED_WIDTH = 60, /* A wider cell pushes its own row out, not the whole column. */
    ROOM_FOR_MARKER = 100,
};

static const char *const colours[] = {
    [STYLE_HEADING] = "1", [STYLE_NAME] = "1",     [STYLE_PLACE] = "36", [STYLE_FAINT] = "2",
    [STYLE_GOOD] = "32",   [STYLE_WARNING] = "33", [STYLE_BAD] = "31",
};

/* True of C0 and C1 controls, and of the marks that change the direction of text. */
static bool is_control(slice character)
{
    const unsigned char *b = (const unsigned char *)character.ptr;
    if (character.len == 3)
        return b[0] == 0xE2 && ((b[1] == 0x80 && b[2] >= 0xAA && b[2] <= 0xAE) ||
                                (b[1] == 0x81 && b[2] >= 0xA6 && b[2] <= 0xA9));
    return character.len == 2 ? b[0] == 0xC2 && b[1] < 0xA0
                              : character.len == 1 && (b[0] < ' ' || b[0] == 0x7F);
}

/* Escapes the control characters that are not in `kept`. It frees `raw`, and the caller frees the
 * result. */
static char *escape(const char *kept, char *raw)
{
    strbuf safe = {0};
    for (slice rest = slice_of(raw); rest.len;) {
        slice character = slice_cut(rest, 0, MAX(utf8_width(rest), 1));
        if (!is_control(character) || strchr(kept, *character.ptr))
            utf8_append_valid(&safe, character);
        else
            for (size_t i = 0; i < character.len; i++)
                strbuf_printf(&safe, "\\x%02x", (unsigned char)character.ptr[i]);
        rest = slice_cut(rest, character.len, rest.len);
    }
    free(raw);
    return strbuf_take(&safe);
}

static void add_styled(page *self, page_style style, const char *text)
{
    if (self->colour && colours[style] && *text)
        strbuf_printf(&self->text, "\033[%sm%s\033[0m", colours[style], text);
    else
        strbuf_puts(&self->text, text);
}

static size_t count_characters(slice text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += (text.ptr[i] & 0xC0) != 0x80;
    return count;
}

static void lay_out_table(page *self)
{
    size_t widths[MAX_COLUMNS] = {0}, column = 0;
    vec_each(cell, &self->cells) {
        size_t width = cell->text ? count_characters(slice_of(cell->text)) : 0;
        if (column < MAX_COLUMNS && width <= MAX_PADDED_WIDTH)
            widths[column] = MAX(widths[column], width);
        column = cell->text ? column + 1 : 0;
    }

    int pending_spaces = 0; /* Spaces are written only when something follows them. */
    column = 0;
    vec_each(cell, &self->cells) {
        if (!cell->text) {
            strbuf_putc(&self->text, '\n');
            column = pending_spaces = 0;
            continue;
        }
        size_t width = count_characters(slice_of(cell->text)),
               full = column < MAX_COLUMNS ? widths[column] : 0;
        int padding = full > width ? full - width : 0;
        pending_spaces += (full || width ? 2 : 0) + (cell->style == STYLE_NUMBER ? padding : 0);
        if (width) {
            strbuf_printf(&self->text, "%*s", pending_spaces, "");
            add_styled(self, cell->style, cell->text);
            pending_spaces = 0;
        }
        pending_spaces += cell->style == STYLE_NUMBER ? 0 : padding;
        column++;
        free(cell->text);
    }
    self->cells.len = 0;
}

void page_take_text(page *self, page_style style, char *raw)
{
    if (!raw)
        return;
    char *text = escape("\n\t", raw);
    lay_out_table(self);
    add_styled(self, style, text);
    free(text);
}

void page_take_heading(page *self, char *raw)
{
    if (!raw)
        return;
    char *text = escape("", raw);
    strbuf_puts(&self->text, *page_text(self) ? "\n" : "");
    add_styled(self, STYLE_HEADING, text);
    strbuf_putc(&self->text, '\n');
    free(text);
}

void page_take_cell(page *self, page_style style, char *raw)
{
    vec_push(&self->cells, (struct page_cell){escape("\t", raw ? raw : cg_strdup("")), style});
}

void page_end_row(page *self)
{
    vec_push(&self->cells, (struct page_cell){0});
}

/* The longest start of `text` within `bytes`, cut at a line end if that keeps half of them. */
static slice head_of(slice text, size_t bytes)
{
    const char *line_end = slice_find_last(slice_cut(text, bytes / 2, bytes), '\n');
    while (!line_end && bytes && (text.ptr[bytes] & 0xC0) == 0x80)
        bytes--;
    return slice_cut(text, 0, line_end ? (size_t)(line_end - text.ptr) : bytes);
}

static slice tail_of(slice text, size_t bytes)
{
    size_t start = text.len - bytes;
    const char *line_end = memchr(text.ptr + start, '\n', bytes / 2);
    while (!line_end && start < text.len && (text.ptr[start] & 0xC0) == 0x80)
        start++;
    return slice_cut(text, line_end ? (size_t)(line_end + 1 - text.ptr) : start, text.len);
}

const char *page_text(page *self)
{
    lay_out_table(self);
    return strbuf_text(&self->text);
}

void page_finish(page *self, strbuf *out, size_t max_chars)
{
    slice text = slice_of(page_text(self));
    if (max_chars && count_characters(text) > max_chars) {
        size_t room = max_chars - MIN(max_chars, ROOM_FOR_MARKER);
        slice head = head_of(text, room - room / 4), tail = tail_of(text, room / 4);
        size_t cut = count_characters(text) - count_characters(head) - count_characters(tail);
        strbuf_printf(out,
                      "%.*s%s\n[... %zu characters cut by maxOutputChars; narrow or page the "
                      "request ...]\n%.*s",
                      SLICE_ARGS(head), self->colour ? "\033[0m" : "", cut, SLICE_ARGS(tail));
    } else {
        strbuf_add(out, text);
    }
    strbuf_free(&self->text);
    vec_free(&self->cells);
}
