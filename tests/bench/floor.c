/* floor: the least that an indexer built on tree-sitter can cost. It reads the files that stdin
 * lists, each ended by a NUL, parses them with our grammars on every core, largest first, and walks
 * each tree once. It leaves out what the default settings leave out. */
#include <stdio.h>
#include <sys/stat.h>

#include "config/config.h"
#include "lang/language.h"
#include "system/file.h"
#include "system/thread.h"

typedef struct {
    char *path;
    const language *lang;
    off_t size;
} input;

typedef struct {
    TSParser *parser;
    strbuf text;
    uint64_t nodes;
} worker;

typedef struct {
    VEC(input) files;
    worker *workers;
} run;

static uint64_t count_nodes(const TSTree *tree)
{
    uint64_t nodes = 0;
    TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
    for (bool more = true; more; nodes++) {
        if (ts_tree_cursor_goto_first_child(&cursor))
            continue;
        while (more && !ts_tree_cursor_goto_next_sibling(&cursor))
            more = ts_tree_cursor_goto_parent(&cursor);
    }
    ts_tree_cursor_delete(&cursor);
    return nodes;
}

static void parse_file(void *context, uint32_t index, unsigned nth)
{
    const input *file = &((run *)context)->files.items[index];
    worker *w = &((run *)context)->workers[nth];
    if (file_read(&w->text, file->path, LINES_MAX_TEXT, NULL) != CG_OK)
        return;
    slice text = strbuf_slice(&w->text);
    const language *lang = file->lang->refine ? file->lang->refine(text) : file->lang;
    w->parser = w->parser ? w->parser : ts_parser_new();
    ts_parser_set_language(w->parser, lang->grammar());
    TSTree *tree = ts_parser_parse_string(w->parser, NULL, text.ptr, text.len);
    w->nodes += count_nodes(tree);
    ts_tree_delete(tree);
}

static int compare_sizes(const void *a, const void *b)
{
    return COMPARE(((const input *)b)->size, ((const input *)a)->size);
}

int main(void)
{
    config defaults;
    config_init(&defaults);
    unsigned workers = config_workers(&defaults.index);
    run all = {.workers = cg_calloc(workers, sizeof(worker))};

    char *path = NULL;
    for (size_t capacity = 0; getdelim(&path, &capacity, '\0', stdin) > 0;) {
        const language *lang = language_for_path(slice_of(path));
        struct stat info;
        if (lang && !lang->is_manifest && lstat(path, &info) == 0 && S_ISREG(info.st_mode) &&
            info.st_size <= defaults.index.max_file_bytes)
            vec_push(&all.files, (input){cg_strdup(path), lang, info.st_size});
    }
    vec_sort(&all.files, compare_sizes);
    parallel_for(all.files.len, workers, parse_file, &all);

    uint64_t nodes = 0;
    for (unsigned i = 0; i < workers; i++)
        nodes += all.workers[i].nodes;
    printf("%u files, %lu nodes\n", all.files.len, (unsigned long)nodes);

    /* Freeing would only add to the time that is being measured. */
    fflush(stdout);
    _Exit(0);
}
