/* debt.c: the comments in which authors admit to unfinished work. */
#include <ctype.h>

#include "analysis/audit/dimensions.h"
#include "base/utf8.h"
#include "lang/comments.h"

enum {
    MAX_QUOTED_BYTES = 120
};

/* What people put before a marker, in a comment of any language. */
#define DECORATION "/*#!@-[ \t"

/* In rising order of weight. */
static const char *const markers[] = {"TODO", "XXX", "HACK", "FIXME"};

static bool is_word_byte(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* The note that starts with `marker` in a line of a comment, or nothing. A marker opens the line or
 * is followed by a colon or bracket: elsewhere the word is only talked about. */
static slice note_in(slice line, const char *marker)
{
    size_t len = strlen(marker);
    const char *start = slice_find(line, (slice){marker, len});
    if (!start)
        return SLICE("");
    slice before = {line.ptr, start - line.ptr}, note = slice_cut(line, before.len, line.len);
    char next = note.len > len ? start[len] : ' ', last = before.len ? start[-1] : ' ';
    bool opens_line = true;
    for (size_t i = 0; i < before.len; i++)
        opens_line &= strchr(DECORATION, before.ptr[i]) != NULL;
    bool is_marker = opens_line ? !is_word_byte(next) && next != '/'
                                : isspace((unsigned char)last) && (next == ':' || next == '(');
    return is_marker ? note : SLICE("");
}

static void add_note(measure *out, file_id file, uint32_t at, uint64_t weight, slice note)
{
    note = slice_trim(note);
    size_t len = 0;
    while (len < note.len && len < MAX_QUOTED_BYTES)
        len += MAX(utf8_width(slice_cut(note, len, note.len)), 1);
    measure_add(out, file, at, weight, "%.*s%s", (int)len, note.ptr, len < note.len ? "…" : "");
}

static void read_comment(measure *out, const graph *g, file_id file, slice text, span where)
{
    const line_map *lines = &graph_facts(g, file)->lines;
    for (uint32_t line = lines_line_of(lines, where.start);
         line < lines->count && lines_start(lines, line) < where.end; line++) {
        slice part = slice_cut(text, MAX(where.start, lines_start(lines, line)),
                               MIN(where.end, lines_end(lines, line))),
              note = {0};
        size_t weight = COUNT_OF(markers);
        while (weight && !note.len)
            note = note_in(part, markers[--weight]);
        note.len -= comment_closer(&graph_language(g, file)->lexical, note).len;
        if (note.len)
            add_note(out, file, note.ptr - text.ptr, weight, note);
    }
}

static bool may_have_marker(slice text)
{
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if (slice_contains(text, markers[i]))
            return true;
    return false;
}

static void measure_debt_markers(const audit *subject, measure *out)
{
    span_vec comments = {0};
    vec_each(file, &subject->files) {
        slice text = view_text(subject->view, *file);
        if (must_stop(subject->cancelled) || !may_have_marker(text))
            continue;
        comments_find(&comments, &graph_language(subject->graph, *file)->lexical, text);
        vec_each(comment, &comments)
            read_comment(out, subject->graph, *file, text, *comment);
    }
    vec_free(&comments);
    out->figure = out->places.len;
}

const dimension dimension_debt_markers = {
    .name = "debtMarkers",
    .title = "Debt markers",
    .unit = "markers",
    .unit_of_one = "marker",
    .rule = "Comments marked FIXME, HACK, XXX or TODO, in that order.",
    .compute = measure_debt_markers,
};
