#include "analysis/audit/audit.h"

#include "api/methods/methods.h"

static void write_dimension(request *rq, const dimension *which, const measure *taken)
{
    jw_object(rq->out, NULL);
    jw_string(rq->out, "name", which->name);
    jw_string(rq->out, "title", which->title);
    jw_double(rq->out, "figure", taken->figure);
    jw_string(rq->out, "unit",
              taken->figure == 1 && which->unit_of_one ? which->unit_of_one : which->unit);
    jw_string(rq->out, "rule", which->rule);
    jw_optional(rq->out, "detail", taken->detail);
    jw_optional(rq->out, "unmeasured", taken->unmeasured);
    write_page(place, rq, "worst", &taken->places) {
        write_place(rq, place->file, place->at);
        jw_string(rq->out, "message", place->message);
    }
    jw_end_object(rq->out);
}

static void write_file_tile(request *rq, const audit *subject, file_id file)
{
    symbol_vec functions = {0};
    audit_outer_functions(subject, file, &functions);
    jw_string(rq->out, "path", graph_path(rq->graph, file));
    jw_int(rq->out, "lines", graph_counts(rq->graph, file)->lines);
    write_each(s, rq->out, "functions", &functions) {
        const facts *f = graph_facts(rq->graph, s->file);
        jw_string(rq->out, "name", present_full_name(&rq->pool, rq->graph, *s));
        jw_int(rq->out, "line", symbol_line(rq->graph, *s));
        jw_int(rq->out, "lines", decl_line_count(f, s->decl));
        jw_int(rq->out, "cognitive", facts_detail(f, s->decl)->cognitive);
    }
    vec_free(&functions);
}

static void write_charts(request *rq, const audit *subject)
{
    write_each(file, rq->out, "treemap", &subject->files)
        write_file_tile(rq, subject, *file);

    structure *packages = structure_of(rq->graph, &subject->files);
    in_object(rq->out, "architecture")
        write_structure(rq, packages);
    free(packages);
}

static cg_status run(request *rq)
{
    cg_status status = param_scope(rq, "path", &rq->scope);
    if (status != CG_OK)
        return status;
    audit subject = {.view = rq->view,
                     .graph = rq->graph,
                     .cancelled = rq->who.cancelled,
                     .unseen = &rq->unseen,
                     .security = finding_options_for(&rq->who, rq->view),
                     .cognitive_threshold = rq->who.settings->cognitive_threshold};
    audit_choose_files(&subject, rq->scope);
    jw_int(rq->out, "files", subject.files.len);
    jw_int(rq->out, "lines", subject.lines);
    in_array(rq->out, "dimensions")
        for (const dimension *const *each = audit_dimensions; *each; each++) {
            if (!param_selects(rq, "dimensions", (*each)->name, true) ||
                must_stop(rq->who.cancelled))
                continue;
            measure taken = {0};
            audit_measure(&subject, *each, &taken);
            write_dimension(rq, *each, &taken);
            measure_free(&taken);
        }
    if (param_bool(rq, "charts"))
        write_charts(rq, &subject);
    write_blind_spots(rq, rq->scope, BLIND_ALL);
    write_gaps(rq);
    audit_free(&subject);
    return CG_OK;
}

static void show_figure(page *out, json_object *measured)
{
    const char *unit = member_text(measured, "unit"), *detail = member_text(measured, "detail");
    show_cell(out, STYLE_NAME, measured, "{title}");
    if (member(measured, "unmeasured"))
        show_cell(out, STYLE_FAINT, measured, "not measured: {unmeasured}");
    else
        page_cell(out, member_int(measured, "total") ? STYLE_PLAIN : STYLE_GOOD, "%g%s%s%s%s%s",
                  json_object_get_double(member(measured, "figure")), *unit == '%' ? "" : " ", unit,
                  *detail ? " (" : "", detail, *detail ? ")" : "");
    page_end_row(out);
}

static void show_worst(page *out, json_object *measured)
{
    show_heading(out, measured, "{title}");
    show(out, STYLE_FAINT, measured, "{rule}\n");
    show_table(out, member(measured, "worst"), PLACE_COLUMN, {STYLE_PLAIN, "{message}"});
    show_window(out, measured, "worst");
}

static void render(page *out, json_object *result)
{
    show_heading(out, result, "Audit of {files file}, {lines line}");
    each_item(measured, member(result, "dimensions"))
        show_figure(out, measured);
    each_item(measured, member(result, "dimensions"))
        show_worst(out, measured);
    show_blind_spots(out, result);
}

METHOD(audit, NEEDS_GRAPH, run, render);
