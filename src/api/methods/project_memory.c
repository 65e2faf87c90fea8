/* project_memory.c: a map of a project, and the first documents that are drawn from it. */
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "api/methods/stored.h"
#include "base/map.h"
#include "base/path.h"
#include "config/root.h"
#include "workspace/docs.h"

enum {
    MAP_DEPTH = 2,
    MAX_PROPOSED_FOLDERS = 12,
    MAX_TITLE_BYTES = 120,
};

typedef struct {
    const char *path;
    const language *lang; /* Of its longest file. */
    uint32_t files, lines, longest;
} folder_size;

typedef VEC(folder_size) folder_size_vec;

static slice map_folder(const char *path)
{
    slice folder = path_folder(slice_of(path));
    for (size_t i = 0, depth = 0; i < folder.len; i++)
        if (folder.ptr[i] == '/' && ++depth == MAP_DEPTH)
            return slice_cut(folder, 0, i);
    return folder.len ? folder : SLICE(".");
}

static int compare_folders(const void *a, const void *b)
{
    const folder_size *x = a, *y = b;
    return x->lines != y->lines ? COMPARE(y->lines, x->lines) : strcmp(x->path, y->path);
}

/* The largest come first. */
static void measure_folders(request *rq, folder_size_vec *out)
{
    map places = {0};
    vec_reserve(out, 1);
    file_list files = graph_sources(rq->graph);
    for (uint32_t i = 0; i < files.len; i++) {
        slice folder = map_folder(graph_path(rq->graph, files.items[i]));
        uint64_t *place = map_slot(&places, hash_text(folder));
        if (!*place) {
            vec_push(out, (folder_size){.path = arena_strdup(&rq->pool, folder)});
            *place = out->len;
        }
        folder_size *size = &out->items[*place - 1];
        uint32_t lines = graph_counts(rq->graph, files.items[i])->lines;
        if (lines >= size->longest) {
            size->longest = lines;
            size->lang = graph_language(rq->graph, files.items[i]);
        }
        size->files++;
        size->lines += lines;
    }
    vec_sort(out, compare_folders);
    map_free(&places);
}

static void write_folders(request *rq, uint32_t limit)
{
    folder_size_vec folders = {0};
    measure_folders(rq, &folders);
    jw_int(rq->out, "folderCount", folders.len);
    jw_array(rq->out, "folders");
    for (uint32_t i = 0; i < MIN(folders.len, limit); i++) {
        jw_object(rq->out, NULL);
        jw_string(rq->out, "path", folders.items[i].path);
        jw_int(rq->out, "files", folders.items[i].files);
        jw_int(rq->out, "lines", folders.items[i].lines);
        jw_end_object(rq->out);
    }
    jw_end_array(rq->out);
    vec_free(&folders);
}

static slice title_of(slice text)
{
    for (slice line; slice_next(&text, '\n', &line);) {
        const char *mark = memmem(line.ptr, MIN(line.len, 8), "# ", 2);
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

static void write_docs(request *rq, uint32_t limit)
{
    doc_list docs = {0};
    docs_list(&docs, rq->base);
    vec_sort(&docs.files, compare_docs);
    jw_int(rq->out, "docCount", docs.files.len);
    jw_array(rq->out, "docs");
    for (uint32_t i = 0; i < MIN(docs.files.len, limit); i++) {
        strbuf text = {0};
        docs_read(&text, workspace_root(rq->base), docs.files.items[i].path, NULL);
        jw_object(rq->out, NULL);
        jw_string(rq->out, "path", docs.files.items[i].path);
        jw_slice(rq->out, "title", title_of(strbuf_slice(&text)));
        jw_end_object(rq->out);
        strbuf_free(&text);
    }
    jw_end_array(rq->out);
    doc_list_free(&docs);
}

static cg_status run_load(request *rq)
{
    jw_string(rq->out, "root", workspace_root(rq->base));
    write_folders(rq, member_int(rq->params, "limit"));
    write_docs(rq, member_int(rq->params, "limit"));
    if (!member(rq->params, "query"))
        return CG_OK;
    jw_object(rq->out, "focus");
    cg_status status = write_candidates(rq);
    jw_end_object(rq->out);
    return status;
}

static void show_load(page *out, json_object *result)
{
    page_heading(out, "%s: code (%zu of %d folders)", member_text(result, "root"),
                 item_count(member(result, "folders")), member_int(result, "folderCount"));
    each_item(folder, member(result, "folders")) {
        page_cell(out, STYLE_PLACE, "%s", member_text(folder, "path"));
        page_cell(out, STYLE_NUMBER, "%d files", member_int(folder, "files"));
        page_cell(out, STYLE_NUMBER, "%d lines", member_int(folder, "lines"));
        page_end_row(out);
    }
    page_heading(out, "Docs (%zu of %d)", item_count(member(result, "docs")),
                 member_int(result, "docCount"));
    each_item(doc, member(result, "docs")) {
        page_cell(out, STYLE_PLACE, "%s", member_text(doc, "path"));
        page_cell(out, STYLE_PLAIN, "%s", member_text(doc, "title"));
        page_end_row(out);
    }
    if (member(result, "focus")) {
        page_heading(out, "Focus");
        show_candidates(out, member(result, "focus"));
    }
}

/* A list in Markdown. A name that would break out of its code span is left out. */
static const char *describe_layout(request *rq)
{
    folder_size_vec folders = {0};
    measure_folders(rq, &folders);
    strbuf list = {0};
    for (uint32_t i = 0; i < MIN(folders.len, MAX_PROPOSED_FOLDERS); i++) {
        const folder_size *size = &folders.items[i];
        if (!strpbrk(size->path, "`\r\n"))
            strbuf_printf(&list, "- `%s`: %s, %u file%s\n", size->path, size->lang->name,
                          size->files, plural(size->files));
    }
    if (folders.len > MAX_PROPOSED_FOLDERS)
        strbuf_printf(&list, "- Smaller folders: %u\n", folders.len - MAX_PROPOSED_FOLDERS);
    const char *layout = arena_strdup(&rq->pool, strbuf_slice(&list));
    strbuf_free(&list);
    vec_free(&folders);
    return layout;
}

static cg_status create_file(request *rq, const char *path, const char *content)
{
    mkdir(arena_strdup(&rq->pool, path_folder(slice_of(path))),
          0777); /* If this fails, so does the next. */
    FILE *file = fopen(path, "wxe");
    bool is_written = file && fputs(content, file) >= 0;
    if (file && fclose(file) == 0 && is_written)
        return CG_OK;
    return cg_fail(rq->err, CG_EIO, "cannot write %s: %s", path, strerror(errno));
}

static cg_status propose(request *rq, const char *name, const char *content)
{
    const char *path = arena_format(&rq->pool, "%s/%s", workspace_root(rq->base), name);
    struct stat info;
    bool exists = lstat(path, &info) == 0, writes = !exists && member_bool(rq->params, "confirm");
    jw_object(rq->out, NULL);
    jw_string(rq->out, "path", name);
    jw_string(rq->out, "action", exists ? "kept" : writes ? "created" : "proposed");
    if (!exists)
        jw_string(rq->out, "content", content);
    jw_end_object(rq->out);
    if (!writes)
        return CG_OK;
    char *confined = NULL;
    cg_status status = root_confine_file(&confined, workspace_root(rq->base), name, rq->err);
    free(confined);
    return status == CG_OK ? create_file(rq, path, content) : status;
}

static cg_status run_initialize(request *rq)
{
    const char *layout = describe_layout(rq);
    const char *const files[][2] = {
        {"AGENTS.md",
         arena_format(&rq->pool,
                      "# Notes for coding agents\n\n## Layout\n\n%s\n"
                      "## Build and test\n\n<!-- The commands, as you run them. -->\n\n"
                      "## Conventions\n\n<!-- What a newcomer would get wrong. -->\n",
                      layout)},
        {"docs/README.md",
         "# Documentation\n\n- [Architecture](architecture.md): the parts, and how they fit.\n"},
        {"docs/architecture.md",
         arena_format(&rq->pool,
                      "# Architecture\n\n<!-- What the project does, and for whom. -->\n\n"
                      "## Parts\n\n%s\n## Decisions\n\n<!-- Each with its reason. -->\n",
                      layout)},
    };
    cg_status status = CG_OK;
    jw_array(rq->out, "files");
    for (size_t i = 0; i < COUNT_OF(files) && status == CG_OK; i++)
        status = propose(rq, files[i][0], files[i][1]);
    jw_end_array(rq->out);
    return status;
}

static void show_initialize(page *out, json_object *result)
{
    bool is_dry = false;
    each_item(file, member(result, "files")) {
        page_heading(out, "%s (%s)", member_text(file, "path"), member_text(file, "action"));
        if (strcmp(member_text(file, "action"), "proposed") == 0) {
            page_write(out, STYLE_PLAIN, "%s", member_text(file, "content"));
            is_dry = true;
        }
    }
    if (is_dry)
        page_heading(out, "Nothing was written: set `confirm` to create the proposed files.");
}

METHOD(projectLoad, NEEDS_GRAPH, run_load, show_load);
METHOD(projectInitialize, NEEDS_GRAPH, run_initialize, show_initialize);
