/* profile.c: one symbol's figures, gathered from the other analyses. */
#include "analysis/navigate/profile.h"

#include "analysis/navigate/calls.h"
#include "graph/hierarchy.h"

static void count_calls(const graph *g, symbol s, profile *out)
{
    call_set calls = {0};
    map callers = {0}, files = {0};
    linked_calls_to(g, s, &calls);
    vec_each(site, &calls.sites) {
        if (site->use.file == s.file)
            continue;
        out->outside_callers += map_add(&callers, symbol_number(call_site_caller(site)));
        out->outside_files += map_add(&files, site->use.file);
    }
    out->fan_in = calls.symbols;
    out->unresolved = calls.unresolved;
    out->as_value = calls.as_value;
    call_set_free(&calls);
    map_free(&callers);
    map_free(&files);

    linked_calls_from(g, s, &calls);
    out->fan_out = calls.symbols;
    call_set_free(&calls);
}

static void find_overrides(const graph *g, symbol method, profile *out)
{
    symbol_vec relatives = {0};
    graph_overriders(g, method, &relatives);
    out->overriders = relatives.len;
    relatives.len = 0;
    graph_overridden(g, method, &relatives);
    if (relatives.len)
        out->base = relatives.items[0];
    vec_free(&relatives);
}

bool profile_of(const graph *g, usage *usages, symbol s, const atomic_bool *cancelled, profile *out)
{
    const route_table *web = routes_of(g, cancelled);
    if (!usages || !web)
        return false;
    *out = (profile){.is_test = symbol_is_test(g, s),
                     .is_entry = symbol_is_entry(g, s) || routes_enter(web, s),
                     .usage = usage_reason_of(usages, s)};
    count_calls(g, s, out);
    if (graph_decl(g, s)->kind == DECL_METHOD)
        find_overrides(g, s, out);
    vec_each(served, &web->routes)
        if (!out->route && served->handler.file == s.file && route_is_handled_by(g, served, s))
            out->route = served;
    return true;
}
