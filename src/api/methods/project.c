/* project.c: the methods projectLoad and projectInitialize. */
#include "api/methods/methods.h"
#include "assist/retrieval/project_map.h"

static cg_status run_load(request *rq)
{
    jw_string(rq->out, "root", workspace_root(rq->base));
    code_size_vec folders = measure_code(&rq->pool, rq->graph, BY_FOLDER);
    jw_int(rq->out, "folderCount", folders.len);
    write_each_in(folder, rq->out, "folders", &folders, (window){0, rq->limit}) {
        jw_string(rq->out, "path", folder->name);
        jw_int(rq->out, "files", folder->files);
        jw_int(rq->out, "lines", folder->lines);
    }
    doc_map docs = map_docs(&rq->pool, rq->base, rq->limit);
    jw_int(rq->out, "docCount", docs.total);
    write_each(doc, rq->out, "docs", &docs.first) {
        jw_string(rq->out, "path", doc->path);
        jw_slice(rq->out, "title", doc->title);
    }
    if (!member(rq->params, "query"))
        return CG_OK;
    jw_object(rq->out, "focus");
    cg_status status = write_candidates(rq);
    jw_end_object(rq->out);
    return status;
}

static void show_load(page *out, json_object *result)
{
    show_heading(out, result, "{root}: code ({folders} of {folderCount} folders)");
    show_table(out, member(result, "folders"), {STYLE_PLACE, "{path}"},
               {STYLE_NUMBER, "{files} files"}, {STYLE_NUMBER, "{lines} lines"});
    show_heading(out, result, "Docs ({docs} of {docCount})");
    show_table(out, member(result, "docs"), {STYLE_PLACE, "{path}"}, {STYLE_PLAIN, "{title}"});
    if (member(result, "focus")) {
        page_heading(out, "Focus");
        show_candidates(out, member(result, "focus"));
    }
}

static cg_status run_initialize(request *rq)
{
    static const char *const actions[] = {"proposed", "created", "kept"};
    starter_doc docs[STARTER_DOC_COUNT];
    cg_status status = starter_docs(docs, &rq->pool, workspace_root(rq->base), rq->graph,
                                    param_bool(rq, "confirm"), rq->err);
    in_array(rq->out, "files")
        for (size_t i = 0; i < COUNT_OF(docs) && status == CG_OK; i++)
            in_object(rq->out, NULL) {
                jw_string(rq->out, "path", docs[i].path);
                jw_string(rq->out, "action", actions[docs[i].action]);
                if (docs[i].action != STARTER_KEPT)
                    jw_string(rq->out, "content", docs[i].content);
            }
    return status;
}

static void show_initialize(page *out, json_object *result)
{
    bool is_dry = false;
    each_item(file, member(result, "files")) {
        show_heading(out, file, "{path} ({action})");
        if (member_is(file, "action", "proposed")) {
            show(out, STYLE_PLAIN, file, "{content}");
            is_dry = true;
        }
    }
    if (is_dry)
        page_heading(out, "Nothing was written: set `confirm` to create the proposed files.");
}

METHOD(projectLoad, NEEDS_GRAPH, run_load, show_load);
METHOD(projectInitialize, NEEDS_GRAPH, run_initialize, show_initialize);
