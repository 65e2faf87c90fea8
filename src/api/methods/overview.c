/* overview.c: the method overview. */
#include "api/methods/methods.h"
#include "assist/retrieval/project_map.h"

static void write_size(strbuf *out, code_size size)
{
    jw_int(out, "files", size.files);
    jw_int(out, "lines", size.lines);
    jw_int(out, "symbols", size.symbols);
    jw_int(out, "functions", size.functions);
}

static void write_sizes(request *rq)
{
    code_size_vec sizes = measure_languages(&rq->pool, rq->graph);
    write_size(rq->out, code_size_sum(sizes));
    write_each(size, rq->out, "languages", &sizes) {
        jw_string(rq->out, "name", size->name);
        write_size(rq->out, *size);
    }
}

void write_entry_points(request *rq, const u32_vec *files)
{
    window shown = param_window(rq, UINT32_MAX);
    uint32_t count = 0;
    in_array(rq->out, "entryPoints")
        vec_each(file, files)
            for (symbol s = {*file, 0}; s.decl < graph_facts(rq->graph, *file)->decl_count;
                 s.decl++)
                if (symbol_is_entry(rq->graph, s) && window_holds(shown, count++))
                    write_symbol(rq, NULL, s);
    jw_int(rq->out, "entryPointCount", count);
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

void show_project_lists(page *out, json_object *result)
{
    show_hotspots(out, member(result, "hotspots"));
    show_heading(out, result, "Entry points ({?entryPointCount})");
    show_table(out, member(result, "entryPoints"), NAME_COLUMN, PLACE_COLUMN);
    show_routes(out, member(result, "routes"), member_int(result, "routeCount"));
}

static void render(page *out, json_object *result)
{
    show_heading(out, result, "{root}: {files} files, {lines} lines, {symbols} symbols");
    show_table(out, member(result, "languages"), {STYLE_NAME, "{name}"},
               {STYLE_NUMBER, "{files} files"}, {STYLE_NUMBER, "{lines} lines"},
               {STYLE_NUMBER, "{functions} functions"});
    show_project_lists(out, result);
    show_findings_within(out, result);
    show_blind_spots(out, result);
}

METHOD(overview, NEEDS_GRAPH, run, render);
