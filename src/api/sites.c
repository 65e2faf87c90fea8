/* sites.c: lists of call sites in results. */
#include "api/results.h"

void write_sites(request *rq, const char *key, const call_site_vec *sites, call_end end)
{
    write_page(site, rq, key, sites) {
        uint32_t at = ref_span(graph_facts(rq->graph, site->use.file), site->use.ref).start;
        write_place(rq, site->use.file, at);
        write_line_text(rq, "text", site->use.file, at);
        jw_string(rq->out, "confidence", confidence_name(site->confidence));
        write_symbol(rq, "symbol", end == END_CALLER ? call_site_caller(site) : site->callee);
        if (site->via)
            jw_string(rq->out, "via", ref_via_name(site->via));
        if (site->dispatch)
            write_symbol(rq, "through", site->callee);
    }
}

void write_site_list(request *rq, const char *key, const call_site_vec *sites, call_end end)
{
    in_object(rq->out, key)
        write_sites(rq, "items", sites, end);
}

static void show_site(page *out, json_object *site, call_end end)
{
    page_write(out, STYLE_PLAIN, "  ");
    show(out, STYLE_PLACE, site, "{path}:{line}");
    if (end == END_CALLEE || !member_is(member(site, "symbol"), "kind", "module"))
        show(out, STYLE_NAME, site, "  {symbol.qualifiedName}");
    if (end == END_CALLEE)
        show(out, STYLE_PLACE, site, "  {symbol.path}:{symbol.line}");
    if (member_bool(member(site, "symbol"), "generated"))
        page_write(out, STYLE_FAINT, "  generated");
    show(out, STYLE_FAINT, site, "  through {?through.qualifiedName}");
    show(out, STYLE_FAINT, site, "  via {?via}");
    if (member_is(site, "confidence", "inferred"))
        page_write(out, STYLE_FAINT, "  inferred");
    page_write(out, STYLE_PLAIN, "\n");
}

/* The source line goes under the last of the sites on it. */
void show_sites(page *out, json_object *sites, call_end end)
{
    each_item(site, sites) {
        show_site(out, site, end);
        json_object *next = json_object_array_get_idx(sites, site_index);
        if (member_int(site, "line") != member_int(next, "line") ||
            !member_is(next, "path", member_text(site, "path")))
            show(out, STYLE_PLAIN, site, "      {text}\n");
    }
}

void show_site_list(page *out, json_object *list, const char *title, call_end end)
{
    show_list_heading(out, title, list);
    show_sites(out, member(list, "items"), end);
    show_window(out, list, "items");
}
