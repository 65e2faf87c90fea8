#include "assist/sessions/resource.h"

#include <inttypes.h>

#include "assist/describe.h"
#include "assist/sessions/skills.h"
#include "config/root.h"
#include "workspace/docs.h"

const char *const resource_folders[] = {"files",    "symbols", "docs",   "skills",
                                        "memories", "reviews", "sources"};

bool resource_parse(resource *out, const char *uri)
{
    slice rest = slice_of(uri), folder = {0};
    if (!slice_starts_with(rest, RESOURCE_SCHEME) && !slice_starts_with(rest, "viking://"))
        return false;
    rest = slice_of(strchr(uri, ':') + strlen("://"));
    slice_next(&rest, '/', &folder);
    *out = (resource){FOLDER_FILES, rest.len ? rest.ptr : ""};
    while (out->folder < FOLDER_ROOT && !slice_is(folder, resource_folders[out->folder]))
        out->folder++;
    return out->folder < FOLDER_ROOT || (!folder.len && !rest.len);
}

const char *resource_uri(arena *pool, resource r)
{
    return r.folder == FOLDER_ROOT
               ? RESOURCE_SCHEME
               : arena_format(pool, RESOURCE_SCHEME "%s/%s", resource_folders[r.folder], r.name);
}

resource resource_of_symbol(arena *pool, const graph *g, symbol s)
{
    if (!s.decl)
        return (resource){FOLDER_FILES, graph_path(g, s.file)};
    return (resource){FOLDER_SYMBOLS, arena_format(pool, "%s#%s", graph_path(g, s.file),
                                                   present_full_name(pool, g, s))};
}

static file_id project_file(const graph *g, slice path)
{
    file_id file = graph_file(g, path);
    return file && graph_path(g, file) && !graph_is_library(g, file) ? file : 0;
}

/* Appends the declarations that a symbol resource's name refers to. */
static void find_symbols(const graph *g, const char *name, symbol_vec *out)
{
    /* Both a path and a qualified name may hold the separator. */
    const char *mark = strchr(name, '#');
    file_id file = 0;
    while (mark && !(file = project_file(g, (slice){name, mark - name})))
        mark = strchr(mark + 1, '#');
    if (!mark)
        return;
    const facts *all = graph_facts(g, file);
    arena names = {0};
    for (symbol s = {file, 1}; s.decl < all->decl_count; s.decl++)
        if (decl_is_symbol(&all->decls[s.decl]) &&
            slice_ends_with(slice_of(mark), graph_name(g, s).ptr) &&
            strcmp(present_full_name(&names, g, s), mark + 1) == 0)
            vec_push(out, s);
    arena_free(&names);
}

/* A symbol's text, with the indentation of its first line. */
static slice symbol_text(const view *v, symbol s)
{
    slice text = view_text(v, s.file);
    span extent = graph_decl(view_graph(v), s)->extent;
    if (!text.ptr)
        return SLICE("");
    while (extent.start &&
           (text.ptr[extent.start - 1] == ' ' || text.ptr[extent.start - 1] == '\t'))
        extent.start--;
    return slice_cut(text, extent.start, extent.end);
}

static uint32_t read_symbols(strbuf *out, const view *v, const char *name)
{
    uint32_t line = 0;
    each_listed(s, symbol_vec, find_symbols, view_graph(v), name) {
        const facts *file = graph_facts(view_graph(v), s->file);
        line = line ? line : lines_line_of(&file->lines, file->decls[s->decl].extent.start) + 1;
        strbuf_add(out, symbol_text(v, *s));
        strbuf_putc(out, '\n');
    }
    return line;
}

uint32_t resource_read(strbuf *out, const view *v, resource r)
{
    if (r.folder == FOLDER_SYMBOLS)
        return read_symbols(out, v, r.name);
    if (r.folder == FOLDER_DOCS)
        return docs_read(out, workspace_root(view_workspace(v)), r.name, NULL) == CG_OK;
    skill found;
    if (r.folder == FOLDER_SKILLS && skill_find(r.name, &found)) {
        strbuf_add(out, found.text);
        return 1;
    }
    file_id file = r.folder == FOLDER_FILES ? project_file(view_graph(v), slice_of(r.name)) : 0;
    if (file && view_text(v, file).ptr)
        strbuf_add(out, view_text(v, file));
    return file != 0;
}

/* Indentation counts relative to the first line, since in some languages it has meaning. Stored
 * fingerprints depend on this: changing it takes a migration. */
static uint64_t hash_lines(slice text)
{
    strbuf plain = {0};
    ptrdiff_t margin = 0;
    for (slice line; slice_next(&text, '\n', &line);) {
        slice content = slice_trim(line);
        if (!plain.len)
            margin = content.ptr - line.ptr;
        if (content.len)
            strbuf_printf(&plain, "%td %.*s\n", content.ptr - line.ptr - margin,
                          SLICE_ARGS(content));
    }
    uint64_t hash = hash_content(strbuf_slice(&plain), 0).low;
    strbuf_free(&plain);
    return hash;
}

const char *resource_fingerprint(arena *pool, const view *v, resource r)
{
    strbuf text = {0};
    const char *fingerprint = resource_read(&text, v, r) ? "exists" : NULL;
    if (fingerprint && r.folder == FOLDER_SYMBOLS)
        fingerprint = arena_format(pool, "%016" PRIx64, hash_lines(strbuf_slice(&text)));
    strbuf_free(&text);
    return fingerprint;
}

const char *resource_content(arena *pool, const char *root, const config *settings, resource r)
{
    if (r.folder > FOLDER_DOCS)
        return NULL;
    strbuf text = {0};
    bool is_read =
        r.folder != FOLDER_SYMBOLS &&
        root_read_file(&text, root, r.name, settings->index.max_file_bytes, NULL) == CG_OK;
    const char *mark = r.folder == FOLDER_SYMBOLS ? strchr(r.name, '#') : NULL;
    for (; mark && !is_read; mark = strchr(mark + 1, '#')) {
        const char *path = arena_strdup(pool, (slice){r.name, mark - r.name});
        is_read = root_read_file(&text, root, path, settings->index.max_file_bytes, NULL) == CG_OK;
    }
    uint64_t hash = hash_content(strbuf_slice(&text), 0).low;
    strbuf_free(&text);
    return is_read ? arena_format(pool, "%016" PRIx64, hash) : "gone";
}
