/* sites.c: call sites, written and shown. */
#include "api/sites.h"

#include "analysis/structure/roles.h"
#include "api/symbols.h"

uint32_t put_tests_last(const graph *g, call_site_vec *sites)
{
    call_site_vec tests = {0};
    uint32_t kept = 0;
    vec_each(site, sites) {
        if (symbol_is_test_code(g, call_site_caller(site)))
            vec_push(&tests, *site);
        else
            sites->items[kept++] = *site;
    }
    sites->len = kept;
    vec_append(sites, tests.items, tests.len);
    vec_free(&tests);
    return sites->len - kept;
}

void write_sites(request *rq, const call_site_vec *sites, window part, call_end end)
{
    for (uint32_t i = part.start; i < part.end; i++) {
        const call_site *site = &sites->items[i];
        uint32_t at = ref_span(graph_facts(rq->graph, site->use.file), site->use.ref).start;
        jw_object(rq->out, NULL);
        write_place(rq, site->use.file, at);
        write_line_text(rq, "text", site->use.file, at);
        jw_string(rq->out, "confidence", confidence_name(site->confidence));
        write_symbol(rq, "symbol", end == END_CALLER ? call_site_caller(site) : site->callee);
        if (site->dispatch)
            write_symbol(rq, "through", site->callee);
        jw_end_object(rq->out);
    }
}

void write_site_list(request *rq, const char *key, const call_site_vec *sites, call_end end)
{
    write_sites(rq, sites, write_list(rq, key, sites->len), end);
    write_list_end(rq);
}

static void show_site(page *out, json_object *site, call_end end)
{
    json_object *other = member(site, "symbol"), *through = member(site, "through");
    bool is_inferred = strcmp(member_text(site, "confidence"), "inferred") == 0;
    page_write(out, STYLE_PLAIN, "  ");
    page_write(out, STYLE_PLACE, "%s:%d", member_text(site, "path"), member_int(site, "line"));
    if (end == END_CALLEE || strcmp(member_text(other, "kind"), "module") != 0)
        page_write(out, STYLE_NAME, "  %s", member_text(other, "qualifiedName"));
    if (end == END_CALLEE)
        page_write(out, STYLE_PLACE, "  %s:%d", member_text(other, "path"),
                   member_int(other, "line"));
    if (through)
        page_write(out, STYLE_FAINT, "  through %s", member_text(through, "qualifiedName"));
    page_write(out, STYLE_FAINT, "%s", is_inferred ? "  inferred" : "");
    page_write(out, STYLE_PLAIN, "\n");
}

static bool are_on_one_line(json_object *a, json_object *b)
{
    return member_int(a, "line") == member_int(b, "line") &&
           strcmp(member_text(a, "path"), member_text(b, "path")) == 0;
}

/* The source line goes under the last of the sites on it. */
void show_sites(page *out, json_object *sites, call_end end)
{
    each_item(site, sites) {
        show_site(out, site, end);
        if (!are_on_one_line(site, json_object_array_get_idx(sites, site_index)))
            page_write(out, STYLE_PLAIN, "      %s\n", member_text(site, "text"));
    }
}

void show_site_list(page *out, json_object *list, const char *title, call_end end)
{
    if (!member_int(list, "total"))
        return;
    page_heading(out, "%s (%d)", title, member_int(list, "total"));
    show_sites(out, member(list, "items"), end);
    show_window(out, list, "items");
}
