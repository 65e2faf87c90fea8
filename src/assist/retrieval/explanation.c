#include "assist/retrieval/explanation.h"

#include <ctype.h>

#include "analysis/tests/selection.h"
#include "assist/describe.h"
#include "graph/hierarchy.h"
#include "lang/file_types.h"

enum {
    MANY_CALLERS = 5, /* A function with so many in other files is hard to change. */
    REACH_DEPTH = 4,
};

#define add_risk(pool, out, s, kind, ...) \
    pool_push(pool, out, (edit_risk){s, kind, arena_format(pool, __VA_ARGS__)})

static void add_main_risks(edit_risk_vec *out, arena *pool, const config *settings, const graph *g,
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
    if (usage_status_for(known->usage) == USAGE_DEAD)
        add_risk(pool, out, s, "dead", "is dead: %s", usage_reason_text(known->usage));
}

/* These are so common that they would hide the other warnings of a whole file. */
static void add_minor_risks(explanation *self, const requester *who, const graph *g, symbol s)
{
    arena *pool = who->pool;
    const profile *known = &self->profile;
    if (known->base.file)
        add_risk(pool, &self->risks, s, "overrides", "must keep to the signature of %s",
                 present_full_name(pool, g, known->base));
    if (known->unresolved || known->as_value)
        add_risk(pool, &self->risks, s, "dynamicUse",
                 "may have other callers: %s of its name, and %s as a value",
                 counted(pool, known->unresolved, "unresolved call"),
                 counted(pool, known->as_value, "use"));
    if (!symbol_is_test_code(g, s) && !graph_is_library(g, s.file) &&
        !test_reach_of(g, s, who->cancelled))
        add_risk(pool, &self->risks, s, "untested", "is reached by no test");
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
    vec_keep(site, &out->sites,
             map_add(&seen, symbol_number(callers ? call_site_caller(site) : site->callee)));
    put_tests_last(g, &out->sites);
    map_free(&seen);
}

bool explain(explanation *out, const requester *who, const view *v, symbol s)
{
    const graph *g = view_graph(v);
    *out = (explanation){0};
    usage *uses = usage_new(g, v, who->cancelled);
    bool is_known = profile_of(g, uses, s, who->cancelled, &out->profile);
    usage_free(uses);
    if (!is_known)
        return false;
    impact_of(g, &s, 1, REACH_DEPTH, who->cancelled, &out->reach);
    find_neighbours(&out->callers, g, s, true);
    find_neighbours(&out->callees, g, s, false);
    add_main_risks(&out->risks, who->pool, who->settings, g, s, &out->profile);
    add_minor_risks(out, who, g, s);
    return true;
}

file_explanation explain_file(const requester *who, const view *v, file_id id)
{
    const graph *g = view_graph(v);
    const facts *file = graph_facts(g, id);
    file_explanation found = {0};
    if (file_is_generated(g, id, view_text(v, id)))
        add_risk(who->pool, &found.risks, ((symbol){id, 0}), "generated",
                 "is generated or vendored, so an edit may be lost");
    usage *uses = usage_new(g, v, who->cancelled);
    for (symbol s = {id, 1}; s.decl < file->decl_count && !must_stop(who->cancelled); s.decl++) {
        const decl *d = &file->decls[s.decl];
        struct profiled next = {.symbol = s};
        if (decl_is_symbol(d) && decl_is_callable(d) && !(d->flags & DECL_PROTOTYPE) &&
            profile_of(g, uses, s, who->cancelled, &next.profile)) {
            pool_push(who->pool, &found.functions, next);
            add_main_risks(&found.risks, who->pool, who->settings, g, s, &next.profile);
        }
    }
    usage_free(uses);
    return found;
}

void explanation_free(explanation *self)
{
    impact_free(&self->reach);
    call_set_free(&self->callers);
    call_set_free(&self->callees);
}

/* True of `run`, `Name` and `URL`, and not of `get_status` or `MonitorList`. */
static bool is_one_word(slice name)
{
    for (size_t i = 1; i < name.len; i++)
        if (name.ptr[i] == '_' ||
            (isupper((unsigned char)name.ptr[i]) && islower((unsigned char)name.ptr[i - 1])))
            return false;
    return true;
}

bool may_be_coincidence(const graph *g, slice name, const mention *place)
{
    if (place->looks_like_prose || !is_one_word(name))
        return place->looks_like_prose;
    symbol_vec namesakes = {0};
    graph_named(g, name, &namesakes);
    bool is_shared = namesakes.len > 1;
    vec_free(&namesakes);
    return is_shared || file_type_of(slice_of(place->path)) == FILE_TYPE_OTHER;
}

bool may_break_a_mention(const graph *before, const symbol_change *change)
{
    if (!change->before.decl || symbol_is_test_code(before, change->before))
        return false;
    const decl *d = graph_decl(before, change->before);
    bool is_gone = change->kind == CHANGE_REMOVED || change->kind == CHANGE_RENAMED;
    if (d->flags & DECL_PUBLIC)
        return is_gone || change->in_signature || change->kind == CHANGE_MOVED;

    /* An HTML page calls a script's functions, though nothing exports them. */
    return (is_gone || change->in_signature) && (decl_is_callable(d) || decl_is_class(d));
}

static int compare_places(const void *left, const void *right, void *g)
{
    const symbol *a = left, *b = right;
    uint32_t x = graph_decl(g, *a)->at, y = graph_decl(g, *b)->at;
    return x != y ? COMPARE(x, y) : COMPARE(a->decl, b->decl);
}

symbol_vec outline_of(const graph *g, symbol s)
{
    symbol_vec found = {0};
    const facts *file = graph_facts(g, s.file);
    for (symbol each = {s.file, 1}; each.decl < file->decl_count; each.decl++) {
        const decl *d = &file->decls[each.decl];
        if (!decl_is_symbol(d) || (d->flags & DECL_LOCAL && decl_holds_value(d)))
            continue;
        decl_id above = d->parent;
        while (above > s.decl)
            above = file->decls[above].parent;
        if (above == s.decl || symbol_equals(graph_owner(g, each), s))
            vec_push(&found, each);
    }
    vec_sort_with(&found, compare_places, (void *)g);
    return found;
}
