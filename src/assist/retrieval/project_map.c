#include "assist/retrieval/project_map.h"

#include "assist/describe.h"
#include "config/root.h"
#include "system/folder.h"
#include "workspace/docs.h"

enum {
    FOLDER_DEPTH = 2,
    MAX_PROPOSED_FOLDERS = 12,
    MAX_TITLE_BYTES = 120,
};

/* Code. */

static int compare_sizes(const void *a, const void *b)
{
    const code_size *x = a, *y = b;
    return x->lines != y->lines ? COMPARE(y->lines, x->lines) : strcmp(x->name, y->name);
}

static slice folder_of(const graph *g, file_id file)
{
    slice folder = path_folder(slice_of(graph_path(g, file)));
    for (size_t i = 0, depth = 0; i < folder.len; i++)
        if (folder.ptr[i] == '/' && ++depth == FOLDER_DEPTH)
            return slice_cut(folder, 0, i);
    return folder.len ? folder : SLICE(".");
}

code_size_vec measure_code(arena *pool, const graph *g, code_grouping by)
{
    code_size_vec sizes = {0};
    map places = {0}; /* A group's name to 1 more than its index. */
    each_of(file, graph_sources(g)) {
        slice group =
            by == BY_FOLDER ? folder_of(g, *file) : slice_of(graph_language(g, *file)->name);
        uint64_t *place = map_slot(&places, hash_text(group));
        if (!sizes.len || !*place) {
            pool_push(pool, &sizes, (code_size){arena_strdup(pool, group), .longest = *file});
            *place = sizes.len;
        }
        code_size *size = &sizes.items[*place - 1];
        const file_counts *counts = graph_counts(g, *file);
        if (counts->lines >= graph_counts(g, size->longest)->lines)
            size->longest = *file;
        size->files++;
        size->lines += counts->lines;
        size->symbols += counts->symbols;
        size->functions += counts->functions;
    }
    vec_sort(&sizes, compare_sizes);
    map_free(&places);
    return sizes;
}

code_size code_size_sum(code_size_vec parts)
{
    code_size sum = {0};
    vec_each(part, &parts) {
        sum.files += part->files;
        sum.lines += part->lines;
        sum.symbols += part->symbols;
        sum.functions += part->functions;
    }
    return sum;
}

/* Docs. */

static slice title_of(slice text)
{
    for (slice line; slice_next(&text, '\n', &line);) {
        const char *mark = slice_find(slice_cut(line, 0, 8), SLICE("# "));
        if (mark)
            return slice_cut(slice_trim(slice_cut(line, mark + 2 - line.ptr, line.len)), 0,
                             MAX_TITLE_BYTES);
    }
    return SLICE("");
}

static size_t depth_of(const char *path)
{
    size_t depth = 0;
    for (; *path; path++)
        depth += *path == '/';
    return depth;
}

static int compare_docs(const void *a, const void *b)
{
    const char *x = ((const doc_file *)a)->path, *y = ((const doc_file *)b)->path;
    return depth_of(x) != depth_of(y) ? COMPARE(depth_of(x), depth_of(y)) : strcmp(x, y);
}

doc_map map_docs(arena *pool, workspace *base, uint32_t limit)
{
    doc_list docs = {0};
    docs_list(&docs, base);
    vec_sort(&docs.files, compare_docs);
    doc_map found = {.total = docs.files.len};
    for (uint32_t i = 0; i < MIN(docs.files.len, limit); i++) {
        const char *path = arena_strdup(pool, slice_of(docs.files.items[i].path));
        strbuf text = {0};
        docs_read(&text, workspace_root(base), path, NULL);
        slice title = title_of(strbuf_slice(&text));
        pool_push(pool, &found.first,
                  (struct titled_doc){path, {arena_strdup(pool, title), title.len}});
        strbuf_free(&text);
    }
    doc_list_free(&docs);
    return found;
}

/* Starter documents. */

/* The folders as a Markdown list. A name that would break out of its code span is left out. */
static const char *describe_layout(arena *pool, const graph *g)
{
    code_size_vec folders = measure_code(pool, g, BY_FOLDER);
    strbuf list = {0};
    for (uint32_t i = 0; i < MIN(folders.len, MAX_PROPOSED_FOLDERS); i++) {
        const code_size *size = &folders.items[i];
        if (!strpbrk(size->name, "`\r\n"))
            strbuf_printf(&list, "- `%s`: %s, %s\n", size->name,
                          graph_language(g, size->longest)->name,
                          counted(pool, size->files, "file"));
    }
    if (folders.len > MAX_PROPOSED_FOLDERS)
        strbuf_printf(&list, "- Smaller folders: %u\n", folders.len - MAX_PROPOSED_FOLDERS);
    return pool_take(pool, &list);
}

static cg_status propose(starter_doc *doc, arena *pool, const char *root, bool creates,
                         cg_error *err)
{
    const char *path = arena_format(pool, "%s/%s", root, doc->path);
    doc->action = !file_lstat(path).problem ? STARTER_KEPT
                  : creates                 ? STARTER_CREATED
                                            : STARTER_PROPOSED;
    if (doc->action != STARTER_CREATED)
        return CG_OK;
    char *confined = NULL;
    cg_status status = root_confine_file(&confined, root, doc->path, err);
    free(confined);
    if (status != CG_OK)
        return status;

    /* A failure to make the folder shows when the file is opened. */
    cg_error cause;
    folder_make_new(arena_strdup(pool, path_folder(slice_of(path))), true, NULL);
    return file_write(path, slice_of(doc->content), FILE_NEW | FILE_SHARED, &cause) == CG_OK
               ? CG_OK
               : cg_fail(err, CG_EIO, "cannot write %s: %s", path, cause.message);
}

cg_status starter_docs(starter_doc out[STARTER_DOC_COUNT], arena *pool, const char *root,
                       const graph *g, bool creates, cg_error *err)
{
    const char *layout = describe_layout(pool, g);
    const char *const docs[STARTER_DOC_COUNT][2] = {
        {"AGENTS.md",
         arena_format(pool,
                      "# Notes for coding agents\n\n## Layout\n\n%s\n"
                      "## Build and test\n\n<!-- The commands, as you run them. -->\n\n"
                      "## Conventions\n\n<!-- What a newcomer would get wrong. -->\n",
                      layout)},
        {"docs/README.md",
         "# Documentation\n\n- [Architecture](architecture.md): the parts, and how they fit.\n"},
        {"docs/architecture.md",
         arena_format(pool,
                      "# Architecture\n\n<!-- What the project does, and for whom. -->\n\n"
                      "## Parts\n\n%s\n## Decisions\n\n<!-- Each with its reason. -->\n",
                      layout)},
    };
    cg_status status = CG_OK;
    for (size_t i = 0; i < STARTER_DOC_COUNT && status == CG_OK; i++) {
        out[i] = (starter_doc){.path = docs[i][0], .content = docs[i][1]};
        status = propose(&out[i], pool, root, creates, err);
    }
    return status;
}
