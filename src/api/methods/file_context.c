#include "api/results.h"

enum {
    MAX_SHOWN_WARNINGS = 15
};

static cg_status run(request *rq)
{
    file_id file;
    cg_status status = param_file(rq, "file", &file);
    if (status != CG_OK)
        return status;
    file_explanation known = explain_file(&rq->who, rq->view, file);
    symbol module = {file, 0};

    jw_string(rq->out, "path", graph_path(rq->graph, file));
    vec_push(&rq->shown, file);
    jw_string(rq->out, "language", graph_language(rq->graph, file)->name);
    jw_int(rq->out, "lines", subject_lines(rq->graph, module).end);
    write_page(each, rq, "functions", &known.functions) {
        write_symbol_members(rq, each->symbol);
        write_metrics_members(rq, each->symbol, &each->profile);
    }
    write_risks(rq, "warnings", known.risks);
    write_dependent_files(rq, file);
    write_findings_within(rq, module);
    write_gaps(rq);
    return CG_OK;
}

static void show_function(page *out, json_object *row)
{
    static const char *const figures[] = {"line", "cyclomatic", "cognitive", "fanIn", "fanOut"};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        page_cell(out, STYLE_NUMBER, "%s",
                  member(row, figures[i]) ? member_text(row, figures[i]) : "-");
    strbuf marks = {0};
    add_marks(&marks, row);
    show_cell(out, STYLE_NAME, row, "{qualifiedName}");
    page_cell(out, STYLE_WARNING, "%s", strbuf_text(&marks));
    page_end_row(out);
    strbuf_free(&marks);
}

static void show_warnings(page *out, json_object *warnings)
{
    each_item(warning, warnings)
        if (warning_index <= MAX_SHOWN_WARNINGS)
            show_row(out, warning, {STYLE_NUMBER, "{symbol.line}"},
                     {STYLE_WARNING, "{symbol.qualifiedName} {message}"});
    if (item_count(warnings) > MAX_SHOWN_WARNINGS)
        page_write(out, STYLE_FAINT, "  and %zu more; explain gives each function's\n",
                   item_count(warnings) - MAX_SHOWN_WARNINGS);
}

static void render(page *out, json_object *result)
{
    show_heading(out, result, "{path}: {language}, {lines line}, {total function}");
    if (item_count(member(result, "functions")))
        show_row(out, NULL, {STYLE_NUMBER, "line"}, {STYLE_NUMBER, "cyc"}, {STYLE_NUMBER, "cog"},
                 {STYLE_NUMBER, "in"}, {STYLE_NUMBER, "out"});
    each_item(row, member(result, "functions"))
        show_function(out, row);
    show_window(out, result, "functions");
    show_heading(out, result, "{if warnings}Before editing");
    show_warnings(out, member(result, "warnings"));
    show_findings_within(out, result);
    show_dependent_files(out, result);
    show_gaps(out, result);
}

METHOD(fileContext, NEEDS_GRAPH, run, render);
