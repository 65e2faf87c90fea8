/* Runs the same small programs in every language, and checks which assignments reach a use: by the
 * findings of taint analysis, and by the methods that a call on the variable is linked to.
 * tests/fixtures/README.md describes the files. */
#include <stdio.h>

#include "analysis/taint/findings.h"
#include "lang/language.h"
#include "support/project.h"
#include "support/suite.h"
#include "system/file.h"

enum {
    MAX_ASSIGNMENTS = 4,
    INDENT = 4,
};

/* Bit N stands for assignment N, or for the class TN. */
typedef unsigned number_set;

/* A row of the file `expected`. */
typedef struct {
    slice name;
    number_set written, reach, lost_by_taint, lost_by_types;
    bool checks_types;
} conformance_case;

/* One language's file, run under one of its paths. */
typedef struct {
    slice cases, path;
    strbuf failures;
} run;

static string_vec case_files;
static arena pool;

static slice read_fixture(const char *path)
{
    strbuf text = {0};
    ck_assert_msg(file_read(&text, path, LINES_MAX_TEXT, NULL) == CG_OK, "cannot read %s", path);
    slice copy = slice_of(arena_strdup(&pool, strbuf_slice(&text)));
    strbuf_free(&text);
    return copy;
}

/* The value of `key:`, with the indented lines that follow it; empty if there is none. */
static slice value_of(slice cases, slice key)
{
    const char *head = arena_format(&pool, "%.*s:", SLICE_ARGS(key));
    for (slice line; slice_next(&cases, '\n', &line);) {
        if (!slice_starts_with(line, head))
            continue;
        const char *start = line.ptr + strlen(head);
        while (slice_starts_with(cases, " "))
            slice_next(&cases, '\n', &line);
        return slice_trim((slice){start, line.ptr + line.len - start});
    }
    return SLICE("");
}

/* The digits in `text`; with a `mark`, only those that follow it. */
static number_set numbers_in(slice text, char mark)
{
    number_set found = 0;
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] >= '1' && text.ptr[i] <= '0' + MAX_ASSIGNMENTS &&
            (!mark || (i && text.ptr[i - 1] == mark)))
            found |= 1U << (text.ptr[i] - '0');
    return found;
}

static const char *spell(number_set numbers)
{
    const char *text = "";
    for (int n = 0; n <= MAX_ASSIGNMENTS; n++)
        if (numbers >> n & 1)
            text = arena_format(&pool, "%s %d", text, n);
    return *text ? text + 1 : "none";
}

static bool next_case(slice *rest, conformance_case *out)
{
    slice row, columns[5] = {0};
    do {
        if (!slice_next(rest, '\n', &row))
            return false;
    } while (slice_starts_with(row, "#"));
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        slice_next(&row, '|', &columns[i]);
    *out = (conformance_case){
        .name = slice_trim(columns[0]),
        .written = numbers_in(columns[1], 0),
        .reach = numbers_in(columns[2], 0),
        .lost_by_taint = numbers_in(columns[3], 0),
        .lost_by_types = numbers_in(columns[4], 0),
        .checks_types = !slice_contains(columns[4], "-"),
    };
    return true;
}

static slice replace(slice text, const char *old, slice with)
{
    strbuf out = {0};
    while (text.len) {
        bool matches = slice_starts_with(text, old);
        strbuf_add(&out, matches ? with : slice_cut(text, 0, 1));
        text = slice_cut(text, matches ? strlen(old) : 1, text.len);
    }
    slice result = slice_of(arena_strdup(&pool, strbuf_slice(&out)));
    strbuf_free(&out);
    return result;
}

/* Links the program `frame` around a case's body, with `values[N]` in the place of $N. */
static graph *link_program(const run *r, const char *frame, const char *use_key, slice body,
                           const slice *values)
{
    const char *indent = arena_format(&pool, "\n%*s", INDENT, "");
    slice text = replace(value_of(r->cases, slice_of(frame)), indent, SLICE("\n"));
    text = replace(replace(text, "$BODY", body), "$USE", value_of(r->cases, slice_of(use_key)));
    for (int n = 1; n <= MAX_ASSIGNMENTS; n++)
        text = replace(text, arena_format(&pool, "$%d", n), values[n]);

    test_project files = {0};
    project_put(&files, r->path, slice_of(arena_format(&pool, "%s\n", text.ptr)));
    graph *g = project_graph(&files, 1);
    project_free(&files);
    ck_assert_msg(!graph_facts(g, graph_file(g, r->path))->first_error, "syntax error in\n%s",
                  text.ptr);
    return g;
}

/* The assignments that give a finding when they alone assign untrusted input. */
static number_set tainting_assignments(const run *r, const conformance_case *c, slice body)
{
    number_set found = 0;
    for (int tainted = 1; c->written >> tainted; tainted++) {
        slice values[MAX_ASSIGNMENTS + 1];
        for (int n = 1; n <= MAX_ASSIGNMENTS; n++)
            values[n] = value_of(r->cases, slice_of(n == tainted ? "input" : "constant"));
        graph *g = link_program(r, "taint", "sink", body, values);
        finding_set findings = {0};
        findings_of(g, &(finding_options){0}, &findings);
        found |= (number_set)(findings.list.len > 0) << tainted;
        finding_set_free(&findings);
        graph_release(g);
    }
    return found;
}

/* The classes whose methods the use calls. Sets *is_exact if any of those edges is exact. */
static number_set called_classes(const run *r, slice body, bool *is_exact)
{
    slice values[MAX_ASSIGNMENTS + 1];
    for (int n = 1; n <= MAX_ASSIGNMENTS; n++)
        values[n] = replace(value_of(r->cases, SLICE("object")), "$N", slice_of(spell(1U << n)));
    graph *g = link_program(r, "types", "call", body, values);
    const facts *f = graph_facts(g, graph_file(g, r->path));
    ref_list edges = graph_refs(g, graph_file(g, r->path));
    number_set found = 0;
    for (const ref *edge = edges.items; edge < edges.items + edges.len; edge++) {
        const decl *method = edge->kind == REF_CALL ? graph_decl(g, graph_target(g, edge)) : NULL;
        if (!method || !slice_starts_with(facts_string(f, method->name), "m"))
            continue;
        found |= 1U << (facts_string(f, f->decls[method->parent].name).ptr[1] - '0');
        *is_exact |= edge->confidence == CONFIDENCE_EXACT;
    }
    graph_release(g);
    return found;
}

static void compare(run *r, const conformance_case *c, const char *what, const char *got,
                    const char *wanted)
{
    if (strcmp(got, wanted) != 0)
        strbuf_printf(&r->failures, "\n  %.*s, %.*s: %s: %s, not %s", SLICE_ARGS(r->path),
                      SLICE_ARGS(c->name), what, got, wanted);
}

/* A declared type decides the call, exactly. An inferred one gives an edge to each class that may
 * reach, which is exact only if the variable is assigned once. */
static void check_types(run *r, const conformance_case *c, slice body)
{
    bool is_declared = slice_is(value_of(r->cases, SLICE("receivers")), "declared");
    number_set wanted = is_declared ? 1 : c->reach & ~c->lost_by_types;
    bool is_exact = false;
    compare(r, c, "classes", spell(called_classes(r, body, &is_exact)), spell(wanted));
    compare(r, c, "confidence", is_exact ? "exact" : "inferred",
            is_declared || c->written == 1U << 1 ? "exact" : "inferred");
}

static void check_case(run *r, const conformance_case *c)
{
    slice body = value_of(r->cases, c->name);
    const char *lacks = replace(value_of(r->cases, SLICE("lacks")), "\n", SLICE(" ")).ptr;
    if (slice_among(c->name, lacks)) {
        compare(r, c, "a case under `lacks` is", body.len ? "written" : "left out", "left out");
        return;
    }
    compare(r, c, "assignments written", spell(numbers_in(body, '$')), spell(c->written));
    if (!body.len)
        return;
    compare(r, c, "taint", spell(tainting_assignments(r, c, body)),
            spell(c->reach & ~c->lost_by_taint));
    if (c->checks_types && !slice_is(value_of(r->cases, SLICE("receivers")), "none"))
        check_types(r, c, body);
}

START_TEST(the_same_assignments_reach_a_use)
{
    run r = {.cases = read_fixture(case_files.items[_i])};
    slice expected = read_fixture(TESTS_DIR "/fixtures/conformance/expected");
    for (slice paths = value_of(r.cases, SLICE("paths")); slice_next(&paths, ' ', &r.path);) {
        conformance_case c;
        for (slice rest = expected; next_case(&rest, &c);)
            check_case(&r, &c);
    }
    ck_assert_msg(!r.failures.len, "%s%.3000s", case_files.items[_i], r.failures.data);
    arena_free(&pool);
}
END_TEST

static bool has_cases(const language *lang)
{
    vec_each(file, &case_files)
        for (slice paths = value_of(read_fixture(*file), SLICE("paths")), path;
             slice_next(&paths, ' ', &path);)
            if (language_for_path(path) == lang)
                return true;
    return false;
}

static bool has_statements(const language *lang)
{
    return !lang->is_manifest && (lang->grammar || lang->find_regions);
}

START_TEST(every_language_has_cases)
{
    for (const language *const *lang = languages; *lang; lang++)
        ck_assert_msg(!has_statements(*lang) || has_cases(*lang),
                      "no file in tests/fixtures/conformance has a path in %s", (*lang)->name);
    arena_free(&pool);
}
END_TEST

SUITE(conformance)
{
    case_files = test_paths("fixtures/conformance/*.cases");
    tcase_add_loop_test(tests, the_same_assignments_reach_a_use, 0, case_files.len);
    tcase_add_test(tests, every_language_has_cases);
}
