#include "assist/retrieval/explanation.h"

#include "assist/describe.h"

enum {
    MANY_CALLERS = 5, /* A function with so many in other files is hard to change. */
    TEST_DEPTH = 4,
};

#define add_risk(pool, out, s, kind, ...) \
    pool_push(pool, out, (edit_risk){s, kind, arena_format(pool, __VA_ARGS__)})

void add_main_risks(edit_risk_vec *out, arena *pool, const config *settings, const graph *g,
                    symbol s, const profile *known)
{
    const facts *file = graph_facts(g, s.file);
    const decl_detail *detail = facts_detail(file, s.decl);
    if (decl_is_measured(file, s.decl) && (detail->cognitive > settings->cognitive_threshold ||
                                           detail->cyclomatic > settings->cyclomatic_threshold))
        add_risk(pool, out, s, "complex", "is complex: cyclomatic %u, cognitive %u",
                 detail->cyclomatic, detail->cognitive);
    if (known->outside_callers >= MANY_CALLERS)
        add_risk(pool, out, s, "widelyUsed", "has %u callers in %s", known->outside_callers,
                 counted(pool, known->outside_files, "other file"));
    if (known->overriders)
        add_risk(pool, out, s, "overridden", "has %s that must keep to its signature",
                 counted(pool, known->overriders, "override"));
    if (known->route)
        add_risk(pool, out, s, "route", "serves %s %s", known->route->method, known->route->path);
    if (usage_verdict_for(known->usage) == USAGE_DEAD)
        add_risk(pool, out, s, "dead", "is dead: %s", usage_reason_text(known->usage));
}

/* These are so common that they would bury the other warnings of a whole file. */
static void add_minor_risks(explanation *self, arena *pool, const graph *g, symbol s)
{
    const profile *known = &self->profile;
    if (known->base.file)
        add_risk(pool, &self->risks, s, "overrides", "must keep to the signature of %s",
                 qualified_name(pool, g, known->base));
    if (known->unresolved || known->as_value)
        add_risk(pool, &self->risks, s, "dynamicUse",
                 "may have other callers: %s of its name, and %s as a value",
                 counted(pool, known->unresolved, "unresolved call"),
                 counted(pool, known->as_value, "use"));
    if (!self->reach.tests && !symbol_is_test_code(g, s))
        add_risk(pool, &self->risks, s, "untested", "is reached by no test within %d steps",
                 TEST_DEPTH);
}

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

static void find_neighbours(call_set *out, const graph *g, symbol s, bool callers)
{
    (callers ? calls_to : calls_from)(g, s, out);
    map seen = {0};
    uint32_t kept = 0;
    vec_each(site, &out->sites)
        if (map_add(&seen, symbol_number(callers ? call_site_caller(site) : site->callee)))
            out->sites.items[kept++] = *site;
    out->sites.len = kept;
    put_tests_last(g, &out->sites);
    map_free(&seen);
}

bool explain(explanation *out, arena *pool, const requester *who, const view *v, symbol s)
{
    const graph *g = view_graph(v);
    *out = (explanation){0};
    usage *uses = usage_new(g, v, who->cancelled);
    bool is_known = profile_of(g, uses, s, who->cancelled, &out->profile);
    usage_free(uses);
    if (!is_known)
        return false;
    impact_of(g, &s, 1, TEST_DEPTH, who->cancelled, &out->reach);
    find_neighbours(&out->callers, g, s, true);
    find_neighbours(&out->callees, g, s, false);
    add_main_risks(&out->risks, pool, who->settings, g, s, &out->profile);
    add_minor_risks(out, pool, g, s);
    return true;
}

void explanation_free(explanation *self)
{
    impact_free(&self->reach);
    call_set_free(&self->callers);
    call_set_free(&self->callees);
}
