/* overview.c: a first look at a project. */
#include "api/blind_spots.h"
#include "api/findings.h"
#include "api/methods/survey.h"

typedef struct {
    const char *name;
    int64_t files, lines, symbols, functions;
} language_size;

static void write_size(strbuf *out, const language_size *size)
{
    jw_int(out, "files", size->files);
    jw_int(out, "lines", size->lines);
    jw_int(out, "symbols", size->symbols);
    jw_int(out, "functions", size->functions);
}

static void add_file(language_size *size, const file_counts *counts)
{
    size->files++;
    size->lines += counts->lines;
    size->symbols += counts->symbols;
    size->functions += counts->functions;
}

static int compare_sizes(const void *a, const void *b)
{
    const language_size *x = a, *y = b;
    return x->lines != y->lines ? COMPARE(y->lines, x->lines) : strcmp(x->name, y->name);
}

static void write_sizes(request *rq)
{
    language_size total = {0}, *sizes = arena_alloc(&rq->pool, language_count() * sizeof *sizes);
    for (uint32_t i = 0; i < language_count(); i++)
        sizes[i].name = languages[i]->name;
    file_list files = graph_sources(rq->graph);
    for (uint32_t i = 0; i < files.len; i++) {
        const file_counts *counts = graph_counts(rq->graph, files.items[i]);
        add_file(&total, counts);
        add_file(&sizes[language_index(graph_language(rq->graph, files.items[i]))], counts);
    }
    qsort(sizes, language_count(), sizeof *sizes, compare_sizes);

    write_size(rq->out, &total);
    jw_array(rq->out, "languages");
    for (uint32_t i = 0; i < language_count(); i++) {
        if (!sizes[i].files)
            continue;
        jw_object(rq->out, NULL);
        jw_string(rq->out, "name", sizes[i].name);
        write_size(rq->out, &sizes[i]);
        jw_end_object(rq->out);
    }
    jw_end_array(rq->out);
}

static cg_status run(request *rq)
{
    jw_string(rq->out, "root", workspace_root(rq->base));
    write_sizes(rq);

    u32_vec files = {0};
    own_files(rq->view, "", &files);
    write_entry_points(rq, &files);
    write_top_hotspots(rq, &files);
    write_findings_within(rq, (symbol){0});
    write_blind_spots(rq, "", BLIND_ALL);
    vec_free(&files);
    return CG_OK;
}

static void render(page *out, json_object *result)
{
    page_heading(out, "%s: %d files, %d lines, %d symbols", member_text(result, "root"),
                 member_int(result, "files"), member_int(result, "lines"),
                 member_int(result, "symbols"));
    each_item(size, member(result, "languages")) {
        page_cell(out, STYLE_NAME, "%s", member_text(size, "name"));
        page_cell(out, STYLE_NUMBER, "%d files", member_int(size, "files"));
        page_cell(out, STYLE_NUMBER, "%d lines", member_int(size, "lines"));
        page_cell(out, STYLE_NUMBER, "%d functions", member_int(size, "functions"));
        page_end_row(out);
    }
    show_survey(out, result);
    show_findings_within(out, result);
    show_blind_spots(out, result);
}

METHOD(overview, NEEDS_GRAPH, run, render);
