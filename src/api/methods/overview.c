#include "api/methods/methods.h"
#include "assist/retrieval/project_map.h"

static void write_size(strbuf *out, code_size size)
{
    jw_int(out, "files", size.files);
    jw_int(out, "lines", size.lines);
    jw_int(out, "symbols", size.symbols);
    jw_int(out, "functions", size.functions);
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

static void write_overview(request *rq, const u32_vec *files)
{
    jw_string(rq->out, "root", workspace_root(rq->base));
    code_size_vec sizes = measure_code(&rq->pool, rq->graph, BY_LANGUAGE);
    write_size(rq->out, code_size_sum(sizes));
    write_each(size, rq->out, "languages", &sizes) {
        jw_string(rq->out, "name", size->name);
        write_size(rq->out, *size);
    }
    write_entry_points(rq, files);
    write_top_hotspots(rq, files);
    write_findings_within(rq, (symbol){0});
    write_blind_spots(rq, "", BLIND_ALL);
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

METHOD_VIA(overview, NEEDS_GRAPH, run_on_own_files, write_overview, render);
