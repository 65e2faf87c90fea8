/* inspect: shows what a file becomes on its way to the graph, for whoever works on a language.
 *
 *   inspect tree FILE       the syntax tree of the prepared text
 *   inspect facts FILE      the facts
 *   inspect check FILE...   names each file that is skipped, has a syntax error or bad facts
 *   inspect calls FOLDER    the call edges, from every file there and with no store */
#include <stdio.h>

#include "graph/export.h"
#include "lang/extract.h"
#include "support/dump.h"
#include "support/project.h"
#include "system/file.h"

static void print_tree(const language *lang, strbuf *text)
{
    lang = lang->refine ? lang->refine(strbuf_slice(text)) : lang;
    if (!lang->grammar || !text->len ||
        (lang->prepare && lang->prepare(text->data, text->len, NULL)))
        return;
    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, lang->grammar());
    TSTree *tree = ts_parser_parse_string(parser, NULL, text->data, text->len);
    char *printed = ts_node_string(ts_tree_root_node(tree));
    puts(printed);
    free(printed);
    ts_tree_delete(tree);
    ts_parser_delete(parser);
}

static cg_status check(const char *path, const facts *file, cg_error *err)
{
    if (file->first_error)
        printf("%s:%u: syntax error\n", path,
               lines_line_of(&file->lines, file->first_error - 1) + 1);
    facts *again;
    cg_status status =
        facts_decode(&again, cg_memdup(file->record.ptr, file->record.len), file->record.len, err);
    facts_free(again);
    return status;
}

static cg_status inspect(extractor *ex, const char *mode, const char *path, strbuf *text,
                         cg_error *err)
{
    const language *lang = language_for_path(slice_of(path));
    if (!lang)
        return cg_fail(err, CG_EINVAL, "no language claims this file");
    cg_status status = file_read(text, path, LINES_MAX_TEXT, err);
    if (status != CG_OK)
        return status;
    if (strcmp(mode, "tree") == 0) {
        print_tree(lang, text);
        return CG_OK;
    }

    facts *file;
    status = extract_facts(&file, ex, lang, strbuf_slice(text), NULL, err);
    if (status == CG_OK && strcmp(mode, "facts") == 0) {
        strbuf dump = {0};
        facts_dump(file, &dump);
        fputs(strbuf_text(&dump), stdout);
        strbuf_free(&dump);
    }
    if (status == CG_OK)
        status = check(path, file, err);
    facts_free(file);
    return status;
}

static void print_calls(const char *folder)
{
    test_project files = {0};
    project_read_folder(&files, folder);
    graph *g = project_graph(&files, 1);
    strbuf lines = {0};
    for (uint32_t i = 0; i < graph_sources(g).len; i++)
        graph_export_calls(g, graph_sources(g).items[i], &lines);
    fputs(strbuf_text(&lines), stdout);
    strbuf_free(&lines);
    graph_release(g);
    project_free(&files);
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "calls") == 0) {
        print_calls(argv[2]);
        return 0;
    }
    if (argc < 3 || !slice_among(slice_of(argv[1]), "tree facts check")) {
        fputs("usage: inspect tree|facts|check FILE..., or inspect calls FOLDER\n", stderr);
        return 2;
    }
    extractor *ex = extractor_new();
    strbuf text = {0};
    int exit_status = 0;
    for (int i = 2; i < argc; i++) {
        cg_error err;
        if (inspect(ex, argv[1], argv[i], &text, &err) != CG_OK) {
            printf("%s: %s\n", argv[i], err.message);
            exit_status = 1;
        }
    }
    strbuf_free(&text);
    extractor_free(ex);
    return exit_status;
}
