/* resources.c: reading, browsing, adding to and deleting from the codegraph:// tree. */
#include "api/methods/stored.h"
#include "api/params.h"
#include "assist/sessions/erase.h"
#include "assist/sessions/memory.h"
#include "assist/sessions/skills.h"
#include "assist/sessions/texts.h"
#include "base/credentials.h"
#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "config/root.h"
#include "workspace/docs.h"

enum {
    MAX_SOURCE_BYTES = 32 << 20,
};

/* Runs `steps` with a store only if the resource needs one, so the rest outlives a broken store. */
static cg_status with_resource(request *rq, stored_steps *steps,
                               cg_status (*direct)(request *, resource))
{
    resource r;
    if (!resource_parse(&r, member_text(rq->params, "uri")))
        return cg_fail(rq->err, CG_EINVAL,
                       "%s is not in the tree; browse " RESOURCE_SCHEME " for its folders",
                       member_text(rq->params, "uri"));
    jw_string(rq->out, "uri", resource_uri(&rq->pool, r));
    return resource_is_stored(r) ? with_store(rq, SESSION_READ, steps) : direct(rq, r);
}

static resource param_resource(request *rq)
{
    resource r = {0};
    resource_parse(&r, member_text(rq->params, "uri"));
    return r;
}

static void write_state(request *rq, session_store *store, resource r)
{
    if (r.folder == FOLDER_MEMORIES)
        memory_write_state(rq->out, memory_state_of(store, rq->view, r.name));
}

static void write_lines(request *rq, slice text, uint32_t first_line)
{
    line_tables tables = {0};
    line_map lines = line_tables_scan(&tables, text);
    bool ends_with_break = lines_start(&lines, lines.count - 1) == text.len;
    window part = write_window(rq, lines.count - ends_with_break);
    uint32_t cut = 0;
    jw_int(rq->out, "firstLine", first_line + part.start);
    jw_array(rq->out, "lines");
    for (uint32_t i = part.start; i < part.end; i++) {
        slice line = slice_cut(text, lines_start(&lines, i), lines_end(&lines, i));
        cut += line.len > TEXTS_MAX_LINE_BYTES;
        jw_slice(rq->out, NULL, slice_cut(line, 0, TEXTS_MAX_LINE_BYTES));
    }
    jw_end_array(rq->out);
    jw_int(rq->out, "cutLines", cut);
    line_tables_free(&tables);
}

#define NOTHING_TO_READ "there is nothing to read at %s"

static void read_stored(request *rq, session_store *store)
{
    strbuf text = {0};
    if (!texts_read(store, &text, param_resource(rq)))
        session_refuse(store, CG_ENOTFOUND, NOTHING_TO_READ, member_text(rq->params, "uri"));
    write_state(rq, store, param_resource(rq));
    write_lines(rq, strbuf_slice(&text), 1);
    strbuf_free(&text);
}

static cg_status read_direct(request *rq, resource r)
{
    strbuf text = {0};
    uint32_t first_line = resource_read(&text, rq->view, r);
    write_lines(rq, strbuf_slice(&text), first_line);
    strbuf_free(&text);
    return first_line
               ? CG_OK
               : cg_fail(rq->err, CG_ENOTFOUND, NOTHING_TO_READ, member_text(rq->params, "uri"));
}

static cg_status run_read(request *rq)
{
    return with_resource(rq, read_stored, read_direct);
}

/* Frees `names`. `store` is NULL unless the folder is stored. */
static void write_entries(request *rq, session_store *store, resource_folder folder,
                          string_vec *names)
{
    window part = write_window(rq, names->len);
    jw_array(rq->out, "entries");
    for (uint32_t i = part.start; i < MIN(part.end, names->len); i++) {
        resource r =
            folder == FOLDER_ROOT ? (resource){i, ""} : (resource){folder, names->items[i]};
        jw_object(rq->out, NULL);
        jw_string(rq->out, "uri", resource_uri(&rq->pool, r));
        if (store)
            write_state(rq, store, r);
        jw_end_object(rq->out);
    }
    jw_end_array(rq->out);
    string_vec_free(names);
}

static void browse_stored(request *rq, session_store *store)
{
    resource r = param_resource(rq);
    if (*r.name)
        session_refuse(store, CG_ENOTFOUND, "%s is not a folder", member_text(rq->params, "uri"));
    string_vec names = {0};
    texts_list(store, r.folder, &names);
    write_entries(rq, store, r.folder, &names);
}

/* Adds the entry of `folder` that leads to `path`. Paths come sorted, so repeats are adjacent. */
static void add_child(string_vec *names, slice folder, const char *path)
{
    if (!path_is_within(slice_of(path), folder) || slice_is(folder, path))
        return;
    const char *slash = strchr(path + folder.len + 1, '/');
    slice child = slash ? (slice){path, slash + 1 - path} : slice_of(path);
    if (!names->len || !slice_is(child, vec_last(names)))
        vec_push(names, cg_strndup(child.ptr, child.len));
}

static void list_symbols(request *rq, file_id file, string_vec *names)
{
    map seen = {0};
    const facts *all = graph_facts(rq->graph, file);
    for (symbol s = {file, 1}; s.decl < all->decl_count; s.decl++) {
        if (!decl_is_symbol(&all->decls[s.decl]))
            continue;
        const char *name = resource_of_symbol(&rq->pool, rq->graph, s).name;
        if (map_add(&seen, hash_text(slice_of(name))))
            vec_push(names, cg_strdup(name));
    }
    map_free(&seen);
}

static void list_paths(request *rq, resource r, string_vec *names)
{
    slice folder = slice_of(r.name);
    folder.len -= slice_ends_with(folder, "/");
    if (r.folder == FOLDER_DOCS) {
        doc_list docs = {0};
        docs_list(&docs, rq->base);
        vec_each(doc, &docs.files)
            add_child(names, folder, doc->path);
        doc_list_free(&docs);
        return;
    }
    file_list files = graph_sources(rq->graph);
    for (uint32_t i = 0; i < files.len; i++) {
        const char *path = graph_path(rq->graph, files.items[i]);
        add_child(names, folder, path);
        if (r.folder == FOLDER_SYMBOLS && slice_is(folder, path))
            list_symbols(rq, files.items[i], names);
    }
}

static cg_status browse_direct(request *rq, resource r)
{
    string_vec names = {0};
    skill each;
    if (r.folder == FOLDER_ROOT)
        for (size_t i = 0; i < FOLDER_ROOT; i++)
            vec_push(&names, cg_strdup(resource_folders[i]));
    else if (r.folder != FOLDER_SKILLS)
        list_paths(rq, r, &names);
    else
        for (slice rest = skills_all(); !*r.name && skill_next(&rest, &each);)
            vec_push(&names, cg_strndup(each.name.ptr, each.name.len));
    bool is_missing = *r.name && !names.len;
    write_entries(rq, NULL, r.folder, &names);
    return is_missing ? cg_fail(rq->err, CG_ENOTFOUND, "there is nothing under %s",
                                member_text(rq->params, "uri"))
                      : CG_OK;
}

static cg_status run_browse(request *rq)
{
    return with_resource(rq, browse_stored, browse_direct);
}

/* A link may give such a file another name, and so may be the name itself. */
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

static void read_source(request *rq, session_store *store, strbuf *text)
{
    const char *name = member_text(rq->params, "file");
    cg_error cause;
    cg_status status = refuse_credentials(workspace_root(rq->base), name, &cause);
    if (status == CG_OK)
        status = root_read_file(text, workspace_root(rq->base), name, MAX_SOURCE_BYTES, &cause);

    /* A log may hold a stray NUL, but in UTF-16, as PowerShell writes it, no word would be found.
     */
    if (status == CG_OK && slice_among(slice_cut(strbuf_slice(text), 0, 2), "\xFF\xFE \xFE\xFF"))
        status = text_check(strbuf_slice(text), &cause);
    if (status != CG_OK)
        session_refuse(store, status, "cannot ingest %s: %s", name, cause.message);
}

static void ingest(request *rq, session_store *store)
{
    if (!member(rq->params, "file") == !member(rq->params, "text"))
        session_refuse(store, CG_EINVAL, "give either `file` or `text`");
    strbuf text = {0};
    if (member(rq->params, "file"))
        read_source(rq, store, &text);
    else
        strbuf_puts(&text, member_text(rq->params, "text"));
    resource r = {FOLDER_SOURCES, member_text(rq->params, "source")};
    size_t redacted = texts_put(store, r, strbuf_slice(&text));
    jw_string(rq->out, "source", r.name);
    jw_string(rq->out, "uri", resource_uri(&rq->pool, r));
    jw_int(rq->out, "bytes", text.len);
    jw_int(rq->out, "redacted", redacted);
    texts_write_jobs(store, rq->out, r.name);
    strbuf_free(&text);
}

static void delete_target(request *rq, session_store *store)
{
    const char *target = member_text(rq->params, "target");
    resource r;
    int64_t memories = 0;
    if (!resource_parse(&r, target)) {
        memories = erase_session(store, target);
    } else if (r.folder == FOLDER_SOURCES) {
        erase_source(store, r.name);
    } else if (r.folder == FOLDER_MEMORIES) {
        erase_memory(store, r.name);
        memories = 1;
    } else {
        session_refuse(store, CG_EINVAL, "only a source, a memory or a session can be deleted");
    }
    jw_string(rq->out, "deleted", target);
    jw_int(rq->out, "memories", memories);
}

static cg_status run_skills(request *rq)
{
    const char *category = member_text(rq->params, "category");
    skill each;
    jw_array(rq->out, "skills");
    for (slice rest = skills_all(); skill_next(&rest, &each);) {
        if (*category && !slice_is(each.category, category))
            continue;
        jw_object(rq->out, NULL);
        jw_slice(rq->out, "name", each.name);
        jw_slice(rq->out, "category", each.category);
        jw_slice(rq->out, "summary", each.summary);
        jw_string(
            rq->out, "uri",
            resource_uri(&rq->pool, (resource){FOLDER_SKILLS, arena_strdup(&rq->pool, each.name)}));
        jw_end_object(rq->out);
    }
    jw_end_array(rq->out);
    return CG_OK;
}

static void show_lines(page *out, json_object *result)
{
    page_heading(out, "%s", member_text(result, "uri"));
    show_memory_warning(out, result);
    int number = member_int(result, "firstLine");
    each_item(line, member(result, "lines")) {
        page_write(out, STYLE_FAINT, "%5d  ", number++);
        page_write(out, STYLE_PLAIN, "%s\n", json_object_get_string(line));
    }
    if (member_int(result, "cutLines"))
        page_write(out, STYLE_FAINT, "Lines cut at %d bytes: %d.\n", TEXTS_MAX_LINE_BYTES,
                   member_int(result, "cutLines"));
    show_window(out, result, "lines");
}

static void show_entries(page *out, json_object *result)
{
    page_heading(out, "%s (%d)", member_text(result, "uri"), member_int(result, "total"));
    each_item(entry, member(result, "entries")) {
        page_write(out, STYLE_PLACE, "  %s\n", member_text(entry, "uri"));
        show_memory_warning(out, entry);
    }
    show_window(out, result, "entries");
}

static void show_ingested(page *out, json_object *result)
{
    page_write(out, STYLE_PLAIN,
               "Kept %d bytes as %s; search it with context_fetch and its `source`.\n",
               member_int(result, "bytes"), member_text(result, "uri"));
    if (member_int(result, "redacted"))
        page_write(out, STYLE_FAINT, "Places redacted as secrets: %d.\n",
                   member_int(result, "redacted"));
    show_jobs(out, result);
}

static void show_deleted(page *out, json_object *result)
{
    page_write(out, STYLE_PLAIN, "Deleted %s for good. Memories deleted: %d.\n",
               member_text(result, "deleted"), member_int(result, "memories"));
}

static void show_skills(page *out, json_object *result)
{
    each_item(each, member(result, "skills")) {
        page_cell(out, STYLE_FAINT, "%s", member_text(each, "category"));
        page_cell(out, STYLE_NAME, "%s", member_text(each, "uri"));
        page_cell(out, STYLE_PLAIN, "%s", member_text(each, "summary"));
        page_end_row(out);
    }
}

METHOD(contextRead, NEEDS_GRAPH, run_read, show_lines);
METHOD(contextBrowse, NEEDS_GRAPH, run_browse, show_entries);
METHOD(skillList, NEEDS_NOTHING, run_skills, show_skills);
STORED_METHOD(ingest, NEEDS_NOTHING, SESSION_WRITE, ingest, show_ingested);
STORED_METHOD(contextDelete, NEEDS_NOTHING, SESSION_WRITE, delete_target, show_deleted);
