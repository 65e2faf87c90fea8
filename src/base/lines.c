#include "base/lines.h"

#include "base/utf8.h"

static uint32_t offset_of(uint32_t entry)
{
    return entry >> 2;
}

static uint32_t bytes_of(uint32_t wide)
{
    return (wide & 3) + 1;
}

static uint32_t columns_of(uint32_t wide, column_unit unit)
{
    if (unit == COLUMNS_UTF8)
        return bytes_of(wide);
    return unit == COLUMNS_UTF16 && bytes_of(wide) == 4 ? 2 : 1;
}

line_map line_tables_scan(line_tables *tables, slice text)
{
    uint32_t i = slice_starts_with(text, UTF8_BOM) ? sizeof UTF8_BOM - 1 : 0;
    tables->starts.len = tables->wides.len = 0;
    vec_push(&tables->starts, i << 2);
    while (i < text.len) {
        signed char c = text.ptr[i];
        uint32_t width = 1;
        if (c > '\r') {
            /* Most bytes need nothing. */
        } else if (c == '\n' || c == '\r') {
            width += c == '\r' && i + 1 < text.len && text.ptr[i + 1] == '\n';
            vec_push(&tables->starts, (i + width) << 2 | width);
        } else if (c < 0) {
            width = MAX(utf8_width(slice_cut(text, i, text.len)), 1);
            if (width > 1)
                vec_push(&tables->wides, i << 2 | (width - 1));
        }
        i += width;
    }
    return (line_map){tables->starts.items, tables->wides.items, tables->starts.len,
                      tables->wides.len, text.len};
}

void line_tables_free(line_tables *tables)
{
    vec_free(&tables->starts);
    vec_free(&tables->wides);
}

/* How many of the entries lie before `offset`. */
static uint32_t count_before(const uint32_t *entries, uint32_t count, uint32_t offset)
{
    uint32_t at;
    lower_bound(at, count, offset_of(entries[at]) < offset);
    return at;
}

uint32_t lines_line_of(const line_map *lines, uint32_t offset)
{
    uint32_t started = count_before(lines->starts, lines->count, MIN(offset, lines->text_len) + 1);
    return started ? started - 1 : 0;
}

uint32_t lines_start(const line_map *lines, uint32_t line)
{
    return line < lines->count ? offset_of(lines->starts[line]) : lines->text_len;
}

uint32_t lines_end(const line_map *lines, uint32_t line)
{
    if (line >= lines->count - 1)
        return lines->text_len;
    return offset_of(lines->starts[line + 1]) - (lines->starts[line + 1] & 3);
}

uint32_t lines_columns(const line_map *lines, uint32_t start, uint32_t end, column_unit unit)
{
    uint32_t columns = end - start;
    for (uint32_t i = count_before(lines->wides, lines->wide_count, start); i < lines->wide_count;
         i++) {
        uint32_t wide = lines->wides[i];
        if (offset_of(wide) + bytes_of(wide) > end)
            break;
        columns -= bytes_of(wide) - columns_of(wide, unit);
    }
    return columns;
}

position lines_position(const line_map *lines, uint32_t offset, column_unit unit)
{
    uint32_t line = lines_line_of(lines, offset);
    uint32_t start = lines_start(lines, line);
    offset = MAX(MIN(offset, lines->text_len), start);
    return (position){line, lines_columns(lines, start, offset, unit)};
}

uint32_t lines_offset(const line_map *lines, position at, column_unit unit)
{
    uint32_t offset = lines_start(lines, at.line), end = lines_end(lines, at.line);
    uint32_t left = at.column;
    for (uint32_t i = count_before(lines->wides, lines->wide_count, offset); i < lines->wide_count;
         i++) {
        uint32_t wide = lines->wides[i], narrow = offset_of(wide) - offset;
        if (offset_of(wide) >= end || narrow >= left)
            break;
        if (left - narrow < columns_of(wide, unit))
            return offset_of(wide);
        left -= narrow + columns_of(wide, unit);
        offset = offset_of(wide) + bytes_of(wide);
    }
    return offset + MIN(left, end - offset);
}
