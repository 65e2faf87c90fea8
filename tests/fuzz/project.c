/* project.c: sources and manifests, lowered, linked and analysed. */
#include "analysis/deadcode/usage.h"
#include "analysis/taint/findings.h"
#include "analysis/web/routes.h"
#include "base/archive.h"
#include "base/path.h"
#include "fuzz/fuzz.h"
#include "graph/export.h"

/* Runs the analyses that read every op and edge. */
static void read_whole_graph(const graph *g)
{
    strbuf calls = {0};
    file_list files = graph_sources(g);
    for (uint32_t i = 0; i < files.len; i++)
        graph_export_calls(g, files.items[i], &calls);
    strbuf_free(&calls);

    finding_set found = {0};
    findings_of(g, &(finding_options){0}, &found);
    finding_set_free(&found);
    routes_of(g, NULL);
    usage_free(usage_new(g, NULL, NULL));
}

/* Whether a walk of a folder could have given it. */
static bool is_plain_path(slice path)
{
    arena pool = {0};
    const char *tidy = path_join(&pool, SLICE(""), path);
    bool plain = tidy && *tidy && *tidy != '/' && slice_is(path, tidy);
    arena_free(&pool);
    return plain;
}

/* An empty file for each family, so that its library table is parsed once and not for each input.
 */
static const graph *with_libraries(void)
{
    static graph *base;
    if (!base) {
        test_project files = {0};
        for (slice rest = SLICE("_.c _.go _.java _.js _.py _.rs"), path;
             slice_next(&rest, ' ', &path);)
            project_put(&files, path, SLICE(""));
        base = project_graph(&files, 1);
        project_free(&files);
    }
    return base;
}

/* As is done to a dependency's file before it is parsed. */
static void outline(slice path, slice text)
{
    const language *lang = language_for_path(path);
    char *copy = cg_strndup(text.ptr, text.len);
    if (lang && lang->ecosystem->dependencies.keep_declarations)
        lang->ecosystem->dependencies.keep_declarations(copy, strlen(copy));
    free(copy);
}

/* The last file is then removed, which takes the incremental path. */
void fuzz_project(slice archive)
{
    test_project files = {0};
    for (slice path, text; archive_next(&archive, &path, &text);)
        if (is_plain_path(path))
            project_put(&files, path, text);
    vec_each(file, &files)
        outline(slice_of(file->path), slice_of(file->text));
    if (files.len) {
        graph *whole = project_apply(with_libraries(), &files, 1);
        read_whole_graph(whole);
        graph_release(graph_apply(whole, &(graph_change){vec_last(&files).path, NULL}, 1, NULL));
        graph_release(whole);
    }
    project_free(&files);
}
