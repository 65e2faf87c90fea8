#include "api/results.h"
#include "vcs/ignore.h"

/* A file, or a folder that stands for the files in it. */
typedef struct {
    slice path;
    file_id file; /* 0 for a folder. */
    uint32_t files;
    int64_t lines, symbols;
} entry;

typedef VEC(entry) entry_vec;

/* As in an ignore file, a pattern that matches a folder matches all that it holds. */
static bool matches_pattern(request *rq, const ignore_rules *pattern, slice path)
{
    bool matches = ignore_matches(pattern, path, false);
    for (path = path_folder(path); path.len && !matches; path = path_folder(path))
        matches = ignore_matches(pattern, slice_of(arena_strdup(&rq->pool, path)), true);
    return matches;
}

/* A pattern may start at the root or at the scope. */
static u32_vec select_files(request *rq, slice scope)
{
    slice typed = slice_of(param_text(rq, "pattern"));
    const ignore_rules *pattern = ignore_parse(&rq->pool, typed, 0, NULL);
    u32_vec selected = {0};
    each_of(file, graph_sources(rq->graph)) {
        slice path = slice_of(graph_path(rq->graph, *file));
        if (path_is_within(path, scope) &&
            (!typed.len || matches_pattern(rq, pattern, path) ||
             (scope.len && matches_pattern(rq, pattern, slice_cut(path, scope.len + 1, path.len)))))
            vec_push(&selected, *file);
    }
    return selected;
}

/* The start of `path` that lies `depth` levels under `scope`; all of it for a depth of 0. */
static slice cut_to_depth(slice path, slice scope, uint32_t depth)
{
    for (size_t i = scope.len + 1; i < path.len && depth; i++)
        if (path.ptr[i] == '/' && !--depth)
            return slice_cut(path, 0, i);
    return path;
}

static void fold(const graph *g, const u32_vec *files, slice scope, uint32_t depth, entry_vec *out)
{
    out->len = 0;
    vec_each(file, files) {
        slice whole = slice_of(graph_path(g, *file)), path = cut_to_depth(whole, scope, depth);
        if (!out->len || !slice_equals(vec_last(out).path, path))
            vec_push(out, (entry){.path = path, .file = path.len == whole.len ? *file : 0});
        entry *last = &vec_last(out);
        last->files++;
        last->lines += graph_counts(g, *file)->lines;
        last->symbols += graph_counts(g, *file)->symbols;
    }
}

/* The greatest depth at which a tree fits on one page, or 0 if all of it does. */
static uint32_t fitting_depth(request *rq, const u32_vec *files, slice scope)
{
    uint32_t limit = rq->limit, depth = 0;
    entry_vec deeper = {0};
    while (files->len > limit && deeper.len <= limit)
        fold(rq->graph, files, scope, ++depth + 1, &deeper);
    vec_free(&deeper);
    return depth;
}

static const char *language_name(const graph *g, const entry *item)
{
    return item->file ? graph_language(g, item->file)->name : "";
}

static int compare_by_language(const void *left, const void *right, void *g)
{
    const entry *a = left, *b = right;
    int order = strcmp(language_name(g, a), language_name(g, b));
    return order ? order : strcmp(a->path.ptr, b->path.ptr);
}

static void write_skipped_count(request *rq, slice scope)
{
    workspace_status now;
    workspace_get_status(rq->base, &now);
    uint32_t skipped = 0;
    vec_each(file, &now.skipped)
        skipped += path_is_within(slice_of(file->path), scope);
    jw_int(rq->out, "skippedFiles", skipped);
    workspace_status_free(&now);
}

static cg_status run(request *rq)
{
    const char *path, *format = param_text(rq, "format");
    cg_status status = param_scope(rq, "path", &path);
    if (status != CG_OK)
        return status;
    slice scope = slice_of(path);
    u32_vec files = select_files(rq, scope);
    uint32_t depth = param_int(rq, "maxDepth");
    if (!depth && strcmp(format, "tree") == 0 && !member(rq->params, "pattern"))
        depth = fitting_depth(rq, &files, scope);
    entry_vec entries = {0};
    fold(rq->graph, &files, scope, depth, &entries);
    if (strcmp(format, "grouped") == 0)
        vec_sort_with(&entries, compare_by_language, (void *)rq->graph);

    jw_string(rq->out, "path", path);
    jw_string(rq->out, "format", format);
    jw_int(rq->out, "files", files.len);
    write_skipped_count(rq, scope);
    if (depth)
        jw_int(rq->out, "depth", depth);
    write_page(each, rq, "entries", &entries) {
        jw_slice(rq->out, "path", each->path);
        if (each->file)
            jw_string(rq->out, "language", language_name(rq->graph, each));
        else
            jw_int(rq->out, "files", each->files);
        if (param_bool(rq, "includeMetadata")) {
            jw_int(rq->out, "lines", each->lines);
            jw_int(rq->out, "symbols", each->symbols);
        }
    }
    vec_free(&entries);
    vec_free(&files);
    return CG_OK;
}

/* Text. */

static void show_entry(page *out, json_object *item, int indent, slice name)
{
    bool is_folder = member(item, "files");
    page_cell(out, is_folder ? STYLE_NAME : STYLE_PLAIN, "%*s%.*s%s", indent, "", SLICE_ARGS(name),
              is_folder ? "/" : "");
    show_cell(out, STYLE_NUMBER, item, "{?files file}");
    if (member(item, "lines"))
        show_row(out, item, {STYLE_NUMBER, "{lines line}"}, {STYLE_NUMBER, "{symbols symbol}"});
    else
        page_end_row(out);
}

/* Shows an entry of a tree, after those of its folders that the previous entry is not in. */
static void show_branch(page *out, json_object *item, json_object *previous, slice scope)
{
    slice path = slice_of(member_text(item, "path")),
          before = slice_of(member_text(previous, "path"));
    for (uint32_t depth = 1;; depth++) {
        slice part = cut_to_depth(path, scope, depth);
        int indent = 2 * (depth - 1);
        if (part.len == path.len) {
            show_entry(out, item, indent, path_name(path));
            return;
        }
        if (!path_is_within(before, part)) {
            page_cell(out, STYLE_NAME, "%*s%.*s/", indent, "", SLICE_ARGS(path_name(part)));
            page_end_row(out);
        }
    }
}

static void render(page *out, json_object *result)
{
    const char *scope = member_text(result, "path"), *format = member_text(result, "format");
    int files = member_int(result, "files"), skipped = member_int(result, "skippedFiles");
    page_heading(out, "%s: %d indexed file%s", *scope ? scope : ".", files, plural(files));
    json_object *previous = NULL;
    each_item(item, member(result, "entries")) {
        if (strcmp(format, "grouped") == 0 &&
            !json_object_equal(member(item, "language"), member(previous, "language")))
            show_heading(out, item, "{language}");
        if (strcmp(format, "tree") == 0)
            show_branch(out, item, previous, slice_of(scope));
        else
            show_entry(out, item, 0, slice_of(member_text(item, "path")));
        previous = item;
    }
    show_window(out, result, "entries");
    if (member_int(result, "total") < files)
        show(out, STYLE_FAINT, result,
             "Folders are closed at depth {depth}; path or maxDepth opens them.\n");
    if (skipped)
        page_write(out, STYLE_WARNING, "%d more %s skipped; status says why.\n", skipped,
                   skipped == 1 ? "was" : "were");
}

METHOD(files, NEEDS_GRAPH, run, render);
