/* file_context.c: the method fileContext. */
#include "api/findings.h"
#include "api/reach.h"
#include "api/subject.h"
#include "api/symbols.h"

enum {
    MAX_SHOWN_WARNINGS = 15
};

typedef struct {
    symbol symbol;
    profile known;
} function;

typedef VEC(function) function_vec;

static function_vec profile_functions(request *rq, file_id id)
{
    function_vec found = {0};
    const facts *file = graph_facts(rq->graph, id);
    usage *uses = usage_new(rq->graph, rq->view, rq->who.cancelled);
    for (symbol s = {id, 1}; s.decl < file->decl_count && !is_cancelled(&rq->who); s.decl++) {
        const decl *d = &file->decls[s.decl];
        function next = {.symbol = s};
        if (decl_is_symbol(d) && decl_is_callable(d) && !(d->flags & DECL_PROTOTYPE) &&
            profile_of(rq->graph, uses, s, rq->who.cancelled, &next.known))
            vec_push(&found, next);
    }
    usage_free(uses);
    return found;
}

static cg_status run(request *rq)
{
    file_id file;
    cg_status status = param_file(rq, "file", &file);
    if (status != CG_OK)
        return status;
    function_vec functions = profile_functions(rq, file);
    symbol module = {file, 0};

    jw_string(rq->out, "path", graph_path(rq->graph, file));
    vec_push(&rq->shown, file);
    jw_string(rq->out, "language", graph_language(rq->graph, file)->name);
    jw_int(rq->out, "lines", subject_lines(rq->graph, module).end);
    window part = write_window(rq, functions.len);
    jw_array(rq->out, "functions");
    for (uint32_t i = part.start; i < MIN(part.end, functions.len); i++) {
        jw_object(rq->out, NULL);
        write_symbol_members(rq, functions.items[i].symbol);
        write_metrics_members(rq, functions.items[i].symbol, &functions.items[i].known);
        jw_end_object(rq->out);
    }
    jw_end_array(rq->out);

    edit_risk_vec risks = {0};
    if (file_is_generated(rq->graph, file, view_text(rq->view, file)))
        pool_push(
            &rq->pool, &risks,
            (edit_risk){module, "generated", "is generated or vendored, so an edit may be lost"});
    vec_each(each, &functions)
        add_main_risks(&risks, &rq->pool, rq->who.settings, rq->graph, each->symbol, &each->known);
    write_risks(rq, "warnings", risks);
    write_dependent_files(rq, file);
    write_findings_within(rq, module);
    write_gaps(rq);
    vec_free(&functions);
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
    if (item_count(warnings))
        page_heading(out, "Before editing");
    each_item(warning, warnings) {
        if (warning_index > MAX_SHOWN_WARNINGS)
            break;
        show_row(out, warning, {STYLE_NUMBER, "{symbol.line}"},
                 {STYLE_WARNING, "{symbol.qualifiedName} {message}"});
    }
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
    show_warnings(out, member(result, "warnings"));
    show_findings_within(out, result);
    show_dependent_files(out, result);
    show_gaps(out, result);
}

METHOD(fileContext, NEEDS_GRAPH, run, render);
