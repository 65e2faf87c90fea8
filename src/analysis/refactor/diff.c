/* diff.c: the edits say which lines change, so nothing is compared. As in git, lines end in LF. */
#include "analysis/refactor/diff.h"

enum {
    CONTEXT_LINES = 1
};

/* A run of whole lines, before and after. */
typedef struct {
    span old, new;
} changed_lines;

static uint32_t line_start(slice text, uint32_t offset)
{
    const char *end = slice_find_last(slice_cut(text, 0, offset), '\n');
    return end ? end + 1 - text.ptr : 0;
}

static uint32_t next_line(slice text, uint32_t offset)
{
    const char *end = slice_find(slice_cut(text, offset, text.len), SLICE("\n"));
    return end ? (size_t)(end + 1 - text.ptr) : text.len;
}

/* Takes the edits from *next on that lie on one line, or on lines that touch. `shift` is how much
 * longer the new text is so far. */
static changed_lines take_change(const planned_file *file, uint32_t *next, int64_t *shift)
{
    uint32_t start = line_start(file->text, file->edits.items[*next].where.start);
    changed_lines found = {{start, start}, {start + *shift}};
    for (; *next < file->edits.len; (*next)++) {
        const text_edit *each = &file->edits.items[*next];
        if (line_start(file->text, each->where.start) > found.old.end)
            break;
        found.old.end = next_line(file->text, each->where.end);
        *shift += (int64_t)each->text.len - (each->where.end - each->where.start);
    }
    found.new.end = found.old.end + *shift;
    return found;
}

static uint32_t count_lines(slice text, span part)
{
    uint32_t count = 0;
    for (uint32_t at = part.start; at < part.end; at = next_line(text, at))
        count++;
    return count;
}

static void append_lines(strbuf *out, char mark, slice text, span part)
{
    for (uint32_t at = part.start; at < part.end; at = next_line(text, at)) {
        slice line = slice_cut(text, at, next_line(text, at));
        strbuf_putc(out, mark);
        strbuf_add(out, line);
        if (!slice_ends_with(line, "\n"))
            strbuf_puts(out, "\n\\ No newline at end of file\n");
    }
}

static uint32_t lines_back(slice text, uint32_t start, uint32_t count)
{
    for (; count && start; count--)
        start = line_start(text, start - 1);
    return start;
}

static uint32_t lines_on(slice text, uint32_t end, uint32_t count)
{
    for (; count; count--)
        end = next_line(text, end);
    return end;
}

/* Appends the lines of the changes from *next on whose contexts meet, and gives all their lines. */
static changed_lines take_hunk(strbuf *out, const planned_file *file, uint32_t *next,
                               int64_t *shift)
{
    slice text = file->text;
    uint32_t start = line_start(text, file->edits.items[*next].where.start);
    uint32_t shown = lines_back(text, start, CONTEXT_LINES);
    changed_lines whole = {{shown}, {shown + *shift}};
    do {
        changed_lines change = take_change(file, next, shift);
        append_lines(out, ' ', text, (span){shown, change.old.start});
        append_lines(out, '-', text, change.old);
        append_lines(out, '+', file->new_text, change.new);
        shown = change.old.end;
    } while (*next < file->edits.len && line_start(text, file->edits.items[*next].where.start) <=
                                            lines_on(text, shown, 2 * CONTEXT_LINES));
    whole.old.end = lines_on(text, shown, CONTEXT_LINES);
    whole.new.end = whole.old.end + *shift;
    append_lines(out, ' ', text, (span){shown, whole.old.end});
    return whole;
}

void plan_append_diff(strbuf *out, const planned_file *file)
{
    strbuf_printf(out, "diff --git a/%s b/%s\n", file->path, file->new_path);
    if (file->new_path != file->path)
        strbuf_printf(out, "rename from %s\nrename to %s\n", file->path, file->new_path);
    if (file->edits.len)
        strbuf_printf(out, "--- a/%s\n+++ b/%s\n", file->path, file->new_path);

    strbuf body = {0};
    changed_lines last = {0};
    uint32_t old_line = 1, new_line = 1;
    int64_t shift = 0;
    for (uint32_t next = 0; next < file->edits.len;) {
        strbuf_truncate(&body, 0);
        changed_lines hunk = take_hunk(&body, file, &next, &shift);
        old_line += count_lines(file->text, (span){last.old.start, hunk.old.start});
        new_line += count_lines(file->new_text, (span){last.new.start, hunk.new.start});
        strbuf_printf(out, "@@ -%u,%u +%u,%u @@\n", old_line, count_lines(file->text, hunk.old),
                      new_line, count_lines(file->new_text, hunk.new));
        strbuf_add(out, strbuf_slice(&body));
        last = hunk;
    }
    strbuf_free(&body);
}
