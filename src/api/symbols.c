/* symbols.c: the shared parts of results. */
#include "api/symbols.h"

#include "analysis/navigate/present.h"
#include "base/map.h"

enum {
    MAX_LINE_TEXT = 160,
    MAX_GAPS = 5,
};

void write_place(request *rq, file_id file, uint32_t offset)
{
    position at = lines_position(&graph_facts(rq->graph, file)->lines, offset, COLUMNS_CODE_POINTS);
    jw_string(rq->out, "path", graph_path(rq->graph, file));
    jw_int(rq->out, "line", at.line + 1);
    jw_int(rq->out, "column", at.column + 1);
    vec_push(&rq->shown, file);
}

void write_symbol_members(request *rq, symbol s)
{
    const decl *d = graph_decl(rq->graph, s);
    strbuf name = {0};
    present_name(&name, rq->graph, s);
    jw_slice(rq->out, "name", strbuf_slice(&name));
    strbuf_truncate(&name, 0);
    present_qualified_name(&name, rq->graph, s);
    jw_slice(rq->out, "qualifiedName", strbuf_slice(&name));
    jw_string(rq->out, "kind", decl_kind_name(d->kind));
    write_place(rq, s.file, d->at);
    strbuf_free(&name);
}

void write_symbol(request *rq, const char *key, symbol s)
{
    jw_object(rq->out, key);
    write_symbol_members(rq, s);
    jw_end_object(rq->out);
}

void write_signature(request *rq, symbol s)
{
    strbuf signature = {0};
    slice text = s.decl ? view_text(rq->view, s.file) : (slice){0};
    if (text.ptr)
        present_signature(&signature, graph_facts(rq->graph, s.file), s.decl, text);
    jw_slice(rq->out, "signature", strbuf_slice(&signature));
    strbuf_free(&signature);
}

/* Empty if the file has changed, and then the method is run again. */
static slice text_of(request *rq, file_id file)
{
    slice text = view_text(rq->view, file);
    return text.ptr ? text : SLICE("");
}

static uint32_t character_start(slice text, uint32_t offset)
{
    while (offset && offset < text.len && (text.ptr[offset] & 0xC0) == 0x80)
        offset--;
    return offset;
}

void write_line_text(request *rq, const char *key, file_id file, uint32_t offset)
{
    const line_map *lines = &graph_facts(rq->graph, file)->lines;
    slice text = text_of(rq, file);
    uint32_t line = lines_line_of(lines, offset);
    slice whole = slice_trim(slice_cut(text, lines_start(lines, line), lines_end(lines, line)));
    if (whole.len <= MAX_LINE_TEXT) {
        jw_slice(rq->out, key, whole);
        return;
    }
    uint32_t first = whole.ptr - text.ptr, last = first + whole.len,
             start = MAX(first, offset - MIN(offset, MAX_LINE_TEXT / 2)),
             end = MIN(last, start + MAX_LINE_TEXT);
    slice part = slice_cut(text, character_start(text, start), character_start(text, end));
    jw_string(rq->out, key,
              arena_format(&rq->pool, "%s%.*s%s", start > first ? "…" : "", SLICE_ARGS(part),
                           end < last ? "…" : ""));
}

void write_source(request *rq, const char *key, file_id file, uint32_t first, uint32_t end)
{
    const line_map *lines = &graph_facts(rq->graph, file)->lines;
    slice text = text_of(rq, file);
    jw_object(rq->out, key);
    jw_int(rq->out, "firstLine", (int64_t)first + 1);
    jw_array(rq->out, "lines");
    for (uint32_t line = first; line < MIN(end, lines->count); line++)
        jw_slice(rq->out, NULL, slice_cut(text, lines_start(lines, line), lines_end(lines, line)));
    jw_end_array(rq->out);
    jw_end_object(rq->out);
    vec_push(&rq->shown, file);
}

static void write_gap(request *rq, uint32_t *total, const char *path, uint32_t line,
                      const char *cause)
{
    if (!(*total)++) {
        jw_object(rq->out, "gaps");
        jw_array(rq->out, "files");
    }
    if (*total > MAX_GAPS)
        return;
    jw_object(rq->out, NULL);
    jw_string(rq->out, "path", path);
    if (line)
        jw_int(rq->out, "line", line);
    jw_string(rq->out, "cause", cause);
    jw_end_object(rq->out);
}

void write_gaps(request *rq)
{
    uint32_t total = 0;
    map files = {0}, ecosystems = {0};
    vec_each(id, &rq->shown) {
        const facts *file = graph_facts(rq->graph, *id);
        map_add(&ecosystems, (uintptr_t)graph_language(rq->graph, *id)->ecosystem);
        if (file->first_error && map_add(&files, *id))
            write_gap(rq, &total, graph_path(rq->graph, *id),
                      lines_line_of(&file->lines, file->first_error - 1) + 1, "partly parsed");
    }

    workspace_status now;
    workspace_get_status(rq->base, &now);
    vec_each(skipped, &now.skipped) {
        const language *lang = language_for_path(slice_of(skipped->path));
        if (lang && !lang->is_manifest && map_get(&ecosystems, (uintptr_t)lang->ecosystem))
            write_gap(rq, &total, skipped->path, 0,
                      arena_format(&rq->pool, "skipped: %s", skipped->cause));
    }
    if (total) {
        jw_end_array(rq->out);
        jw_int(rq->out, "total", total);
        jw_end_object(rq->out);
    }
    workspace_status_free(&now);
    map_free(&files);
    map_free(&ecosystems);
}

void show_place_cell(page *out, json_object *written)
{
    page_cell(out, STYLE_PLACE, "%s:%d", member_text(written, "path"), member_int(written, "line"));
}

void show_symbol_cells(page *out, json_object *written)
{
    page_cell(out, STYLE_NAME, "%s", member_text(written, "qualifiedName"));
    show_place_cell(out, written);
}

void show_source(page *out, json_object *written)
{
    int number = member_int(written, "firstLine"), width = 1;
    for (size_t last = number + item_count(member(written, "lines")) - 1; last >= 10; last /= 10)
        width++;
    each_item(line, member(written, "lines")) {
        const char *text = json_object_get_string(line);
        page_write(out, STYLE_FAINT, "%*d", width, number++);
        page_write(out, STYLE_PLAIN, "%s%s\n", *text ? "\t" : "", text);
    }
}

void show_more(page *out, int total, json_object *shown)
{
    int left = total - (int)item_count(shown);
    if (left > 0)
        page_write(out, STYLE_FAINT, "  and %d more\n", left);
}

void show_gaps(page *out, json_object *result)
{
    json_object *gaps = member(result, "gaps");
    if (!gaps)
        return;
    page_heading(out, "The graph may miss something in these files; read them directly");
    each_item(file, member(gaps, "files")) {
        if (member(file, "line"))
            show_place_cell(out, file);
        else
            page_cell(out, STYLE_PLACE, "%s", member_text(file, "path"));
        page_cell(out, STYLE_WARNING, "%s", member_text(file, "cause"));
        page_end_row(out);
    }
    show_more(out, member_int(gaps, "total"), member(gaps, "files"));
}
