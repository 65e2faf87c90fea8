/* resources.c: the methods on the codegraph:// tree: contextRead, contextBrowse, contextDelete,
 * ingest and skillList. */
#include "api/results.h"
#include "assist/retrieval/tree.h"
#include "assist/sessions/erase.h"
#include "assist/sessions/skills.h"

typedef cg_status resource_step(request *rq, session_store *store, resource r);

/* Opens the store only for a stored resource, so that the others work when the store does not. */
static cg_status with_resource(request *rq, resource_step *step)
{
    resource r;
    if (!resource_parse(&r, param_text(rq, "uri")))
        return cg_fail(rq->err, CG_EINVAL,
                       "%s is not in the tree; browse " RESOURCE_SCHEME " for its folders",
                       param_text(rq, "uri"));
    write_uri(rq, r);
    if (!resource_is_stored(r))
        return step(rq, NULL, r);
    session_begin(request_store(rq), SESSION_READ);
    cg_status status = step(rq, rq->store, r);
    cg_status stored = session_finish_for(rq->store, &rq->who, rq->view, rq->err);
    return stored == CG_OK ? status : stored;
}

static void write_state(request *rq, session_store *store, resource r)
{
    if (store && r.folder == FOLDER_MEMORIES)
        write_memory_state(rq->out, memory_state_of(store, rq->view, r.name));
}

static void write_lines(request *rq, slice text, uint32_t first_line)
{
    line_tables tables = {0};
    line_map lines = line_tables_scan(&tables, text);
    bool ends_with_break = lines_start(&lines, lines.count - 1) == text.len;
    window part = write_window(rq, lines.count - ends_with_break);
    uint32_t cut = 0;
    jw_int(rq->out, "firstLine", first_line + part.start);
    in_array(rq->out, "lines")
        for (uint32_t i = part.start; i < part.end; i++) {
            slice line = slice_cut(text, lines_start(&lines, i), lines_end(&lines, i));
            cut += line.len > TEXTS_MAX_LINE_BYTES;
            jw_slice(rq->out, NULL, slice_cut(line, 0, TEXTS_MAX_LINE_BYTES));
        }
    jw_int(rq->out, "cutLines", cut);
    line_tables_free(&tables);
}

static cg_status read_resource(request *rq, session_store *store, resource r)
{
    strbuf text = {0};
    uint32_t first_line = tree_read(&text, store, rq->view, r);
    write_state(rq, store, r);
    write_lines(rq, strbuf_slice(&text), first_line);
    strbuf_free(&text);
    return first_line ? CG_OK
                      : cg_fail(rq->err, CG_ENOTFOUND, "there is nothing to read at %s",
                                param_text(rq, "uri"));
}

static cg_status browse_folder(request *rq, session_store *store, resource folder)
{
    if (store && *folder.name)
        return cg_fail(rq->err, CG_ENOTFOUND, "%s is not a folder", param_text(rq, "uri"));
    resource_vec entries = tree_browse(&rq->pool, store, rq->view, folder);
    if (*folder.name && !entries.len)
        return cg_fail(rq->err, CG_ENOTFOUND, "there is nothing under %s", param_text(rq, "uri"));
    write_page(each, rq, "entries", &entries) {
        write_uri(rq, *each);
        write_state(rq, store, *each);
    }
    return CG_OK;
}

static void ingest(request *rq, session_store *store)
{
    if (!member(rq->params, "file") == !member(rq->params, "text"))
        session_refuse(store, CG_EINVAL, "give either `file` or `text`");
    strbuf text = {0};
    if (member(rq->params, "file"))
        tree_read_source_file(&text, store, workspace_root(rq->base), param_text(rq, "file"));
    else
        strbuf_puts(&text, param_text(rq, "text"));
    resource r = {FOLDER_SOURCES, param_text(rq, "source")};
    jw_string(rq->out, "source", r.name);
    write_uri(rq, r);
    jw_int(rq->out, "bytes", text.len);
    jw_int(rq->out, "redacted", texts_put(store, r, strbuf_slice(&text)));
    write_jobs(rq->out, texts_progress(store, r.name));
    strbuf_free(&text);
}

static void delete_target(request *rq, session_store *store)
{
    jw_string(rq->out, "deleted", param_text(rq, "target"));
    jw_int(rq->out, "memories", erase(store, param_text(rq, "target")));
}

static cg_status run_skills(request *rq)
{
    const char *category = param_text(rq, "category");
    skill each;
    in_array(rq->out, "skills")
        for (slice rest = skills_all(); skill_next(&rest, &each);)
            if (!*category || slice_is(each.category, category))
                in_object(rq->out, NULL) {
                    jw_slice(rq->out, "name", each.name);
                    jw_slice(rq->out, "category", each.category);
                    jw_slice(rq->out, "summary", each.summary);
                    write_uri(rq, (resource){FOLDER_SKILLS, arena_strdup(&rq->pool, each.name)});
                }
    return CG_OK;
}

static void show_lines(page *out, json_object *result)
{
    show_heading(out, result, "{uri}");
    show_memory_warning(out, result);
    int number = member_int(result, "firstLine");
    each_item(line, member(result, "lines")) {
        page_write(out, STYLE_FAINT, "%5d  ", number++);
        show(out, STYLE_PLAIN, line, "{}\n");
    }
    if (member_int(result, "cutLines"))
        page_write(out, STYLE_FAINT, "Lines cut at %d bytes: %d.\n", TEXTS_MAX_LINE_BYTES,
                   member_int(result, "cutLines"));
    show_window(out, result, "lines");
}

static void show_entries(page *out, json_object *result)
{
    show_heading(out, result, "{uri} ({total})");
    each_item(entry, member(result, "entries")) {
        show(out, STYLE_PLACE, entry, "  {uri}\n");
        show_memory_warning(out, entry);
    }
    show_window(out, result, "entries");
}

static void show_ingested(page *out, json_object *result)
{
    show(out, STYLE_PLAIN, result,
         "Kept {bytes} bytes as {uri}; search it with context_fetch and its `source`.\n");
    show(out, STYLE_FAINT, result, "Places redacted as secrets: {?redacted}.\n");
    show_jobs(out, result);
}

static void show_deleted(page *out, json_object *result)
{
    show(out, STYLE_PLAIN, result, "Deleted {deleted} for good. Memories deleted: {memories}.\n");
}

static void show_skills(page *out, json_object *result)
{
    show_table(out, member(result, "skills"), {STYLE_FAINT, "{category}"}, {STYLE_NAME, "{uri}"},
               {STYLE_PLAIN, "{summary}"});
}

METHOD_VIA(contextRead, NEEDS_GRAPH, with_resource, read_resource, show_lines);
METHOD_VIA(contextBrowse, NEEDS_GRAPH, with_resource, browse_folder, show_entries);
METHOD(skillList, NEEDS_NOTHING, run_skills, show_skills);
METHOD_VIA(ingest, NEEDS_NOTHING, writing_store, ingest, show_ingested);
METHOD_VIA(contextDelete, NEEDS_NOTHING, writing_store, delete_target, show_deleted);
