#include "support/project.h"

#include <fts.h>
#include <glob.h>

#include "base/path.h"
#include "lang/extract.h"
#include "system/file.h"

static void add_file(test_project *files, slice path, slice text)
{
    vec_push(files, (test_file){cg_strndup(path.ptr, path.len), cg_strndup(text.ptr, text.len)});
}

void project_put(test_project *files, slice path, slice text)
{
    vec_each(file, files) {
        if (slice_is(path, file->path)) {
            char *copy = cg_strndup(text.ptr, text.len);
            free(file->text);
            file->text = copy;
            return;
        }
    }
    add_file(files, path, text);
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

void project_read_folder(test_project *files, const char *root)
{
    FTS *walk = fts_open((char *[]){(char *)root, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                         compare_names);
    strbuf text = {0};
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        slice path = slice_cut(slice_of(entry->fts_path),
                               strlen(root) + !slice_ends_with(slice_of(root), "/"), SIZE_MAX);
        if (strcmp(entry->fts_name, ".git") == 0)
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F && language_for_path(path) &&
                 file_read(&text, entry->fts_path, LINES_MAX_TEXT, NULL) == CG_OK)
            add_file(files, path, strbuf_slice(&text));
    }
    strbuf_free(&text);
    if (walk)
        fts_close(walk);
}

void project_free(test_project *files)
{
    vec_each(file, files) {
        free(file->path);
        free(file->text);
    }
    vec_free(files);
}

source *project_source(const test_file *file)
{
    static extractor *parser;
    parser = parser ? parser : extractor_new();
    slice path = slice_of(file->path), text = slice_of(file->text);
    const language *lang = language_for_file(path, text);
    facts *extracted;
    if (!lang || extract_facts(&extracted, parser, lang, text, NULL, NULL) != CG_OK)
        return NULL;
    return source_new(facts_key(lang, text), extracted, text);
}

/* Every source keeps its text, and nothing is installed. */

static needed_list find_nothing(supplier *self, const dependency_rules *rules, dependent_file from,
                                arena *pool)
{
    (void)self, (void)rules, (void)from, (void)pool;
    return (needed_list){0};
}

static bool read_nothing(supplier *self, const char *path, content_key key, strbuf *out)
{
    (void)self, (void)path, (void)key, (void)out;
    return false;
}

static source *parse_text(supplier *self, const char *path, slice text, const source *plain,
                          const expansion *expanded)
{
    (void)self;
    extractor *parser = extractor_new();
    const language *lang = language_for_file(slice_of(path), text);
    content_key key = facts_key(lang, text);
    facts *made;
    if (expanded)
        extract_expanded(&made, parser, source_facts(plain), text, expanded, NULL);
    else
        extract_facts(&made, parser, lang, text, NULL, NULL);
    extractor_free(parser);
    return made ? source_new(expanded ? expansion_key(expanded, key) : key, made, text) : NULL;
}

supplier project_supplier = {find_nothing, .read = read_nothing, .parse = parse_text};

graph *project_apply(const graph *base, const test_project *files, unsigned workers)
{
    VEC(graph_change) changes = {0};
    vec_each(file, files)
        vec_push(&changes, (graph_change){file->path, project_source(file)});
    graph *linked =
        graph_apply(base, changes.items, changes.len, &(graph_options){.workers = workers});
    vec_each(change, &changes)
        source_release(change->content);
    vec_free(&changes);
    return linked;
}

graph *project_graph(const test_project *files, unsigned workers)
{
    graph *empty = graph_new();
    graph_set_supplier(empty, &project_supplier);
    graph *linked = project_apply(empty, files, workers);
    graph_release(empty);
    return linked;
}

string_vec test_paths(const char *pattern)
{
    string_vec paths = {0};
    char *full = cg_format("%s/%s", TESTS_DIR, pattern);
    glob_t found;
    if (glob(full, 0, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++)
            vec_push(&paths, cg_strdup(found.gl_pathv[i]));
        globfree(&found);
    }
    free(full);
    return paths;
}
