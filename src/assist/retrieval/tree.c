#include "assist/retrieval/tree.h"

#include "analysis/navigate/naming.h"
#include "assist/sessions/memory.h"
#include "assist/sessions/skills.h"
#include "assist/sessions/texts.h"
#include "base/credentials.h"
#include "base/map.h"
#include "base/text.h"
#include "config/root.h"
#include "workspace/docs.h"

uint32_t tree_read(strbuf *out, session_store *store, const view *v, resource r)
{
    return resource_is_stored(r) ? texts_read(store, out, r) : resource_read(out, v, r);
}

/* Browsing. */

/* Adds the entry of `folder` that leads to `path`. Paths come sorted, so repeats are adjacent. */
static void add_child(text_vec *names, arena *pool, slice folder, const char *path)
{
    if (!path_is_within(slice_of(path), folder) || slice_is(folder, path))
        return;
    const char *slash = strchr(path + folder.len + 1, '/');
    slice child = slash ? (slice){path, slash + 1 - path} : slice_of(path);
    if (!names->len || !slice_is(child, vec_last(names)))
        pool_push(pool, names, arena_strdup(pool, child));
}

static void add_symbols(text_vec *names, arena *pool, const graph *g, file_id file)
{
    map seen = {0};
    const facts *all = graph_facts(g, file);
    for (symbol s = {file, 1}; s.decl < all->decl_count; s.decl++) {
        if (!decl_is_symbol(&all->decls[s.decl]))
            continue;
        const char *name = resource_of_symbol(pool, g, s).name;
        if (map_add(&seen, hash_text(slice_of(name))))
            pool_push(pool, names, name);
    }
    map_free(&seen);
}

static void add_paths(text_vec *names, arena *pool, const view *v, resource r)
{
    slice folder = slice_of(r.name);
    folder.len -= slice_ends_with(folder, "/");
    if (r.folder == FOLDER_DOCS) {
        doc_list docs = {0};
        docs_list(&docs, view_workspace(v));
        vec_each(doc, &docs.files)
            add_child(names, pool, folder, doc->path);
        doc_list_free(&docs);
        return;
    }
    each_of(file, graph_sources(view_graph(v))) {
        const char *path = graph_path(view_graph(v), *file);
        add_child(names, pool, folder, path);
        if (r.folder == FOLDER_SYMBOLS && slice_is(folder, path))
            add_symbols(names, pool, view_graph(v), *file);
    }
}

resource_vec tree_browse(arena *pool, session_store *store, const view *v, resource folder)
{
    resource_vec entries = {0};
    text_vec names = {0};
    skill each;
    if (folder.folder == FOLDER_ROOT)
        for (resource_folder top = 0; top < FOLDER_ROOT; top++)
            pool_push(pool, &entries, (resource){top, ""});
    else if (resource_is_stored(folder))
        names = texts_list(store, folder.folder);
    else if (folder.folder != FOLDER_SKILLS)
        add_paths(&names, pool, v, folder);
    else
        for (slice rest = skills_all(); !*folder.name && skill_next(&rest, &each);)
            pool_push(pool, &names, arena_strdup(pool, each.name));
    vec_each(name, &names)
        pool_push(pool, &entries, (resource){folder.folder, *name});
    return entries;
}

/* Recording a use. */

static bool exists(session_store *store, const view *v, resource r)
{
    strbuf text = {0};
    bool is_read = tree_read(resource_is_stored(r) ? NULL : &text, store, v, r);
    strbuf_free(&text);
    return is_read;
}

/* Overloads share a URI, so a name that has only those is not ambiguous. */
static const char *uri_of_symbol(arena *pool, session_store *store, const graph *g,
                                 const char *typed)
{
    symbol_vec found = {0};
    naming_find(g, slice_of(typed), 0, &found);
    const char *uri = NULL;
    vec_each(s, &found) {
        const char *next = resource_uri(pool, resource_of_symbol(pool, g, *s));
        if (uri && strcmp(uri, next) != 0)
            session_refuse(store, CG_EINVAL, "%s is ambiguous: give a URI, such as %s or %s", typed,
                           uri, next);
        uri = next;
    }
    vec_free(&found);
    return uri;
}

static const char *uri_of(arena *pool, session_store *store, const view *v, const char *typed)
{
    resource r;
    if (resource_parse(&r, typed))
        return exists(store, v, r) ? resource_uri(pool, r) : NULL;
    for (r = (resource){FOLDER_FILES, typed}; r.folder <= FOLDER_DOCS; r.folder++)
        if (exists(store, v, r))
            return resource_uri(pool, r);
    return uri_of_symbol(pool, store, view_graph(v), typed);
}

const char *tree_record_use(arena *pool, session_store *store, const view *v, const char *session,
                            const char *typed, const char *note)
{
    const char *uri = uri_of(pool, store, v, typed);
    if (uri)
        memory_record_use(store, v, session, uri, note);
    else
        session_refuse(store, CG_ENOTFOUND, "there is no resource, file or symbol %s", typed);
    return uri;
}

/* Ingesting. */

/* Both the given name and the resolved one are checked, since either may be a link's. */
static cg_status refuse_credentials(const char *root, const char *name, cg_error *err)
{
    char *resolved;
    cg_status status = root_confine_file(&resolved, root, name, err);
    if (status == CG_OK && (path_holds_credentials(slice_of(resolved)) ||
                            path_holds_credentials(path_name(slice_of(name)))))
        status = cg_fail(err, CG_EREFUSED, "such a file holds credentials");
    free(resolved);
    return status;
}

void tree_read_source_file(strbuf *out, session_store *store, const char *root, const char *name)
{
    cg_error cause;
    cg_status status = refuse_credentials(root, name, &cause);
    if (status == CG_OK)
        status = root_read_file(out, root, name, TEXTS_MAX_SOURCE_BYTES, &cause);

    /* A stray NUL in a log is accepted. UTF-16, which PowerShell writes, is refused, since no word
     * would be found in it. */
    if (status == CG_OK && slice_among(slice_cut(strbuf_slice(out), 0, 2), "\xFF\xFE \xFE\xFF"))
        status = text_check(strbuf_slice(out), &cause);
    if (status != CG_OK)
        session_refuse(store, status, "cannot ingest %s: %s", name, cause.message);
}
