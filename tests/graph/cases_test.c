/* Each folder of tests/cases is a project with an expected.tsv in the format of tests/bench/truth.
 * Every listed call must have exactly its edge, or none where it leaves the project. */
#include "graph/query.h"
#include "support/project.h"
#include "support/suite.h"
#include "system/file.h"

static string_vec folders;

enum {
    PATH,
    LINE,
    COLUMN,
    NAME,
    FORM,
    TARGETS,
    COLUMN_COUNT
};

/* The targets of the call edges at a place, as "path:line", separated by spaces. */
static char *targets_at(const graph *g, slice path, position at)
{
    file_id file = graph_file(g, path);
    ck_assert_msg(file, "%.*s was not indexed", SLICE_ARGS(path));
    const facts *f = graph_facts(g, file);
    uint32_t offset = lines_offset(&f->lines, at, COLUMNS_CODE_POINTS);
    ref_list refs = graph_refs(g, file);
    strbuf found = {0};
    for (uint32_t i = 0; i < refs.len; i++) {
        if (refs.items[i].kind != REF_CALL || ref_span(f, &refs.items[i]).start != offset)
            continue;
        symbol target = graph_target(g, &refs.items[i]);
        uint32_t line =
            lines_line_of(&graph_facts(g, target.file)->lines, graph_decl(g, target)->at);
        strbuf_printf(&found, "%s%s:%u", found.len ? " " : "", graph_path(g, target.file),
                      line + 1);
    }
    return found.len ? strbuf_take(&found) : cg_strdup("-");
}

static void check_row(const graph *g, const char *folder, slice row)
{
    slice cells[COLUMN_COUNT], rest = row, target;
    for (int i = 0; i < COLUMN_COUNT; i++)
        ck_assert(slice_next(&rest, '\t', &cells[i]));
    position at = {strtoul(cells[LINE].ptr, NULL, 10) - 1,
                   strtoul(cells[COLUMN].ptr, NULL, 10) - 1};
    char *found = targets_at(g, cells[PATH], at);
    bool is_right = false;
    while (slice_next(&cells[TARGETS], ';', &target))
        is_right |= slice_is(target, found);
    ck_assert_msg(is_right, "%s: got %s for %.*s", folder, found, SLICE_ARGS(row));
    free(found);
}

START_TEST(calls_have_their_expected_targets)
{
    test_project files = {0};
    project_read_folder(&files, folders.items[_i]);
    graph *g = project_graph(&files, 1);

    strbuf table = {0};
    char *path = cg_format("%s/expected.tsv", folders.items[_i]);
    ck_assert_int_eq(file_read(&table, path, LINES_MAX_TEXT, NULL), CG_OK);
    ck_assert_uint_gt(table.len, 0);
    slice rows = strbuf_slice(&table), row;
    while (slice_next(&rows, '\n', &row))
        check_row(g, folders.items[_i], row);

    free(path);
    strbuf_free(&table);
    graph_release(g);
    project_free(&files);
}
END_TEST

SUITE(cases)
{
    folders = test_paths("cases/*");
    tcase_add_loop_test(tests, calls_have_their_expected_targets, 0, folders.len);
}
