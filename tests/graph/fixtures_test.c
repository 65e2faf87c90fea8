/* Runs the marker fixtures. Both what is expected and what the graph has become lines of text, and
 * the two sets must be equal. */
#include <stdio.h>

#include "analysis/navigate/calls.h"
#include "support/fixture.h"
#include "support/suite.h"

static string_vec paths;

typedef struct {
    fixture given;
    graph *linked;
    string_vec expected, required, allowed; /* `required` must be expected; `allowed` may be. */
    arena pool;
} comparison;

static const char *place(comparison *c, const char *path, uint32_t at)
{
    file_id file = graph_file(c->linked, slice_of(path));
    ck_assert_msg(file, "%s was not indexed", path);
    position p = lines_position(&graph_facts(c->linked, file)->lines, at, COLUMNS_CODE_POINTS);
    return arena_format(&c->pool, "%s:%u:%u", path, p.line + 1, p.column + 1);
}

static const char *marker_place(comparison *c, const marker *m)
{
    return place(c, c->given.files.items[m->file].path, m->at);
}

static bool is_label(const marker *m)
{
    slice rest = m->text, first;
    slice_next(&rest, ' ', &first);
    return slice_ends_with(first, ":") || (!rest.len && !slice_is(first, "unresolved"));
}

static const char *label_place(comparison *c, slice label)
{
    vec_each(m, &c->given.markers) {
        slice own = slice_cut(m->text, 0, label.len),
              after = slice_cut(m->text, label.len, m->text.len);
        if (is_label(m) && slice_equals(own, label) &&
            (!after.len || slice_starts_with(after, ": ")))
            return marker_place(c, m);
    }
    return arena_strdup(&c->pool, label);
}

static void expect_doc(comparison *c, const marker *m, slice word)
{
    const test_file *file = &c->given.files.items[m->file];
    const facts *f = graph_facts(c->linked, graph_file(c->linked, slice_of(file->path)));
    for (decl_id id = 1; id < f->decl_count; id++) {
        span doc = facts_detail(f, id)->doc;
        if (f->decls[id].at == m->at &&
            slice_contains(slice_cut(slice_of(file->text), doc.start, doc.end),
                           arena_strdup(&c->pool, word)))
            return;
    }
    vec_push(&c->expected, cg_format("%s doc %.*s", marker_place(c, m), SLICE_ARGS(word)));
}

static void expect(comparison *c, const marker *m)
{
    const char *at = marker_place(c, m);
    slice rest = m->text, first;
    slice_next(&rest, ' ', &first);
    if (is_label(m)) {
        vec_push(&c->expected, cg_format("%s declaration", at));
        if (rest.len)
            vec_push(&c->expected, cg_format("%s kind %.*s", at, SLICE_ARGS(rest)));
    } else if (slice_is(first, "doc")) {
        expect_doc(c, m, rest);
    } else if (slice_among(first, "complexity unresolved")) {
        vec_push(&c->expected, cg_format("%s %.*s", at, SLICE_ARGS(m->text)));
    } else {
        vec_push(&c->expected,
                 cg_format("%s %.*s %s", at, SLICE_ARGS(first), label_place(c, rest)));
    }
}

static string_vec *list_for(comparison *c, const char *kind)
{
    bool is_checked = strcmp(kind, "call") == 0 ||
                      slice_among(slice_of(kind), arena_strdup(&c->pool, c->given.checks));
    return is_checked ? &c->required : &c->allowed;
}

static void observe_declarations(comparison *c, file_id file)
{
    const facts *f = graph_facts(c->linked, file);
    for (decl_id id = 1; id < f->decl_count; id++) {
        const decl *d = &f->decls[id];
        const decl_detail *detail = facts_detail(f, id);
        const char *at = place(c, graph_path(c->linked, file), d->at);
        string_vec *list = decl_is_symbol(d) ? list_for(c, "symbols") : &c->allowed;
        vec_push(list, cg_format("%s declaration", at));
        vec_push(&c->allowed, cg_format("%s kind %s", at, decl_kind_name(d->kind)));
        if (detail->cyclomatic)
            vec_push(&c->allowed,
                     cg_format("%s complexity %u %u", at, detail->cyclomatic, detail->cognitive));
    }
}

static void observe_edge(comparison *c, file_id file, const ref *edge)
{
    const graph *g = c->linked;
    const char *at = place(c, graph_path(g, file), ref_span(graph_facts(g, file), edge).start);
    const char *kind = ref_kind_name(edge->kind);
    string_vec *list = list_for(c, kind);
    if (edge->kind == REF_UNRESOLVED) {
        vec_push(list, cg_format("%s %s", at, kind));
        return;
    }
    symbol target = graph_target(g, edge);
    const char *path = graph_path(g, target.file);
    const char *to = target.decl ? place(c, path, graph_decl(g, target)->at) : path;
    vec_push(list, cg_format("%s %s%s %s", at, kind,
                             edge->confidence == CONFIDENCE_EXACT ? "" : "~", to));
}

static bool has_site(const call_set *calls, use wanted, symbol callee)
{
    vec_each(site, &calls->sites)
        if (site->use.ref->op == wanted.ref->op && symbol_equals(site->callee, callee))
            return true;
    return false;
}

/* The calls of a function that have a `via`. Its callers must list it among their callees. */
static void observe_unwritten_calls(comparison *c, symbol callee)
{
    const graph *g = c->linked;
    call_set callers = {0};
    calls_to(g, callee, &callers);
    vec_keep(site, &callers.sites, site->via && !site->dispatch);
    vec_each(site, &callers.sites) {
        const facts *f = graph_facts(g, site->use.file);
        const char *at = place(c, graph_path(g, site->use.file), ref_span(f, site->use.ref).start);
        vec_push(list_for(c, "via"),
                 cg_format("%s via-%s %s", at, ref_via_name(site->via),
                           place(c, graph_path(g, callee.file), graph_decl(g, callee)->at)));
        call_set callees = {0};
        calls_from(g, call_site_caller(site), &callees);
        ck_assert_msg(has_site(&callees, site->use, callee), "%s is no callee at %s",
                      graph_name(g, callee).ptr, at);
        call_set_free(&callees);
    }
    call_set_free(&callers);
}

static bool holds(const string_vec *lines, const char *line)
{
    vec_each(each, lines)
        if (strcmp(*each, line) == 0)
            return true;
    return false;
}

START_TEST(graph_matches_markers)
{
    comparison c = {0};
    ck_assert_msg(fixture_read(&c.given, paths.items[_i]), "%s holds no file", paths.items[_i]);
    ck_assert_msg(c.given.markers.len, "%s has no marker", paths.items[_i]);
    c.linked = project_graph(&c.given.files, 1);
    vec_each(m, &c.given.markers)
        expect(&c, m);
    file_list files = graph_sources(c.linked);
    for (uint32_t i = 0; i < files.len; i++) {
        observe_declarations(&c, files.items[i]);
        ref_list refs = graph_refs(c.linked, files.items[i]);
        for (uint32_t j = 0; j < refs.len; j++)
            observe_edge(&c, files.items[i], &refs.items[j]);
        const facts *f = graph_facts(c.linked, files.items[i]);
        for (decl_id id = 1; id < f->decl_count; id++)
            if (decl_is_callable(&f->decls[id]) && decl_is_symbol(&f->decls[id]))
                observe_unwritten_calls(&c, (symbol){files.items[i], id});
    }

    strbuf report = {0};
    vec_each(line, &c.expected)
        if (!holds(&c.required, *line) && !holds(&c.allowed, *line))
            strbuf_printf(&report, "\n  missing %s", *line);
    vec_each(line, &c.required)
        if (!holds(&c.expected, *line))
            strbuf_printf(&report, "\n  extra   %s", *line);
    ck_assert_msg(!report.len, "%s%.3000s", paths.items[_i], report.data);

    string_vec_free(&c.expected);
    string_vec_free(&c.required);
    string_vec_free(&c.allowed);
    arena_free(&c.pool);
    graph_release(c.linked);
    fixture_free(&c.given);
}
END_TEST

SUITE(fixtures)
{
    const char *wanted = getenv("FIXTURE");
    string_vec all = test_paths("fixtures/*/*.txt");
    vec_each(path, &all)
        if (!wanted || strstr(*path, wanted))
            vec_push(&paths, cg_strdup(*path));
    string_vec_free(&all);
    tcase_add_loop_test(tests, graph_matches_markers, 0, paths.len);
}
