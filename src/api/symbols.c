/* symbols.c: symbols, places and source. */
#include "api/results.h"

enum {
    MAX_GAPS = 5
};

void write_place(request *rq, file_id file, uint32_t offset)
{
    position at = lines_position(&graph_facts(rq->graph, file)->lines, offset, COLUMNS_CODE_POINTS);
    slice path = slice_of(graph_path(rq->graph, file));
    slice root = slice_of(rq->base ? workspace_root(rq->base) : "");
    bool is_inside = root.len && path_is_absolute(path.ptr) && path_is_within(path, root);
    jw_slice(rq->out, "path", slice_cut(path, is_inside ? root.len + 1 : 0, path.len));
    jw_int(rq->out, "line", at.line + 1);
    jw_int(rq->out, "column", at.column + 1);
    vec_push(&rq->shown, file);
}

void write_use_place(request *rq, use edge)
{
    write_place(rq, edge.file, ref_span(graph_facts(rq->graph, edge.file), edge.ref).start);
}

void write_symbol_members(request *rq, symbol s)
{
    const decl *d = graph_decl(rq->graph, s);
    strbuf name = {0};
    present_name(&name, rq->graph, s);
    jw_string(rq->out, "name", pool_take(&rq->pool, &name));
    jw_string(rq->out, "qualifiedName", present_full_name(&rq->pool, rq->graph, s));
    jw_string(rq->out, "kind", decl_kind_name(d->kind));
    write_place(rq, s.file, d->at);
    if (d->flags & DECL_GENERATED)
        jw_bool(rq->out, "generated", true);
    if (graph_is_dependency(rq->graph, s.file))
        jw_bool(rq->out, "dependency", true);
}

void write_symbol(request *rq, const char *key, symbol s)
{
    in_object(rq->out, key)
        write_symbol_members(rq, s);
}

void write_signature(request *rq, symbol s)
{
    slice text = s.decl ? view_text(rq->view, s.file) : (slice){0};
    jw_string(rq->out, "signature", signature_text(&rq->pool, rq->graph, s, text));
}

void write_line_text(request *rq, const char *key, file_id file, uint32_t offset)
{
    jw_slice(rq->out, key, line_excerpt(&rq->pool, rq->view, file, offset));
}

void write_source(request *rq, const char *key, file_id file, uint32_t first, uint32_t end)
{
    const line_map *lines = &graph_facts(rq->graph, file)->lines;

    /* A file that has changed has no text, and then the method is run again. */
    slice text = view_text(rq->view, file).ptr ? view_text(rq->view, file) : SLICE("");
    jw_object(rq->out, key);
    jw_int(rq->out, "firstLine", (int64_t)first + 1);
    in_array(rq->out, "lines")
        for (uint32_t line = first; line < MIN(end, lines->count); line++)
            jw_slice(rq->out, NULL,
                     slice_cut(text, lines_start(lines, line), lines_end(lines, line)));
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

void show_gaps(page *out, json_object *result)
{
    json_object *gaps = member(result, "gaps");
    if (gaps)
        page_heading(out, "The graph may miss something in these files; read them directly");
    each_item(file, member(gaps, "files"))
        show_row(out, file, {STYLE_PLACE, member(file, "line") ? "{path}:{line}" : "{path}"},
                 {STYLE_WARNING, "{cause}"});
    show_more(out, member_int(gaps, "total"), member(gaps, "files"));
}
