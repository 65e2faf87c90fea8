/* documents.c: the client's open documents, kept equal to its buffers. */
#include "base/path.h"
#include "config/root.h"
#include "lang/extract.h"
#include "server/lsp/edits.h"
#include "server/lsp/params.h"
#include "server/lsp/server.h"
#include "server/lsp/uri.h"

static uint64_t key_of(const char *text)
{
    return hash_text(slice_of(text));
}

lsp_document *document_named(lsp_server *self, const char *name)
{
    return map_get_pointer(&self->documents_by_name, key_of(name));
}

/* Two documents are one file if a symlink leads to it, and the one last changed then counts. */
static void share_text(lsp_document *document)
{
    if (!document->folder)
        return;
    map_put_pointer(&document->folder->documents, key_of(document->path), document);
    overlay_set_text(document->folder->buffers, document->path, strbuf_slice(&document->text));
    vec_each(each, &document->visits)
        overlay_set_text(each->folder->buffers, each->path, strbuf_slice(&document->text));
}

static void end_visits(lsp_document *document)
{
    vec_each(each, &document->visits) {
        overlay_close(each->folder->buffers, each->path);
        free(each->path);
    }
    vec_free(&document->visits);
}

static void start_visits(lsp_server *self, lsp_document *document)
{
    vec_each(each, &self->folders) {
        lsp_folder *other = *each;
        char *path;
        if (document->folder && other != document->folder &&
            root_is_neighbour(workspace_root(other->base), &other->settings.index,
                              workspace_root(document->folder->base)) &&
            workspace_confine(other->base, &path, document->name, NULL) == CG_OK)
            vec_push(&document->visits, (document_visit){other, path});
    }
}

static void leave_folder(lsp_document *document)
{
    end_visits(document);
    lsp_folder *folder = document->folder;
    if (folder && map_get_pointer(&folder->documents, key_of(document->path)) == document) {
        map_put(&folder->documents, key_of(document->path), 0);
        overlay_close(folder->buffers, document->path);
    }
    free(document->path);
    document->folder = NULL;
    document->path = NULL;
}

void document_place(lsp_server *self, lsp_document *document)
{
    char *path = NULL;
    lsp_folder *folder = folder_holding(self, document->name, &path);
    bool stays = folder == document->folder;
    if (stays) {
        free(path);
        end_visits(document);
    } else {
        leave_folder(document);
        document->folder = folder;
        document->path = path;
    }
    start_visits(self, document);
    if (!stays || document->visits.len)
        share_text(document);
}

void document_close(lsp_document *document)
{
    leave_folder(document);
    document_release(document);
}

void document_release(lsp_document *document)
{
    if (!refcount_release(&document->owners))
        return;
    uv_mutex_destroy(&document->lock);
    if (document->alone)
        graph_release(document->alone);
    strbuf_free(&document->text);
    free(document->language_id);
    free(document->name);
    free(document->uri);
    free(document);
}

/* A document in no folder. */

slice document_lone_path(const lsp_document *document)
{
    slice name = path_name(slice_of(document->name));
    return name.len ? name : SLICE("untitled");
}

static const language *language_of(const lsp_document *document, slice text)
{
    const language *lang = language_for_path(document_lone_path(document));
    for (const language *const *each = languages; !lang && *each; each++)
        if (strcmp((*each)->name, document->language_id) == 0)
            lang = *each;
    return lang ? lang : language_for_script(text);
}

static source *lone_source(const lsp_document *document, slice text, const config *settings)
{
    const language *lang = language_of(document, text);
    if (!lang || text.len > settings->index.max_file_bytes)
        return NULL;
    facts *found;
    extractor *parser = extractor_new();
    cg_status status = extract_facts(&found, parser, lang, text, NULL, NULL);
    extractor_free(parser);
    return status == CG_OK ? source_new(facts_key(lang, text), found, text) : NULL;
}

graph *document_alone(lsp_document *document, slice text, const config *settings)
{
    uint64_t hash = hash_text(text);
    uv_mutex_lock(&document->lock);
    if (!document->alone || document->alone_hash != hash) {
        graph *before = document->alone ? document->alone : graph_new();
        graph_change change = {document_lone_path(document).ptr,
                               lone_source(document, text, settings)};
        document->alone = graph_apply(before, &change, 1, NULL);
        document->alone_hash = hash;
        if (change.content)
            source_release(change.content);
        graph_release(before);
    }
    graph *found = document->alone;
    graph_retain(found);
    uv_mutex_unlock(&document->lock);
    return found;
}

/* Notifications. */

static cg_status find_open(lsp_document **out, lsp_server *self, json_object *params, cg_error *err)
{
    slice uri;
    cg_status status = param_string(&uri, params, "textDocument.uri", err);
    if (status != CG_OK)
        return status;
    char *name = uri_to_name(uri.ptr);
    *out = document_named(self, name);
    free(name);
    return *out ? CG_OK : cg_fail(err, CG_ENOTFOUND, "%s is not open", uri.ptr);
}

static lsp_document *add_document(lsp_server *self, const char *uri, const char *language_id)
{
    lsp_document fresh = {
        .uri = cg_strdup(uri),
        .name = uri_to_name(uri),
        .language_id = cg_strdup(language_id ? language_id : ""),
    };
    fresh.folder = folder_adopting(self, fresh.name, &fresh.path);
    lsp_document *document = cg_memdup(&fresh, sizeof fresh);
    uv_mutex_init(&document->lock);
    start_visits(self, document);
    vec_push(&self->documents, document);
    map_put_pointer(&self->documents_by_name, key_of(fresh.name), document);
    return document;
}

static void note_new_version(lsp_server *self, lsp_document *document, json_object *params)
{
    document->version = json_object_get_int(json_at(params, "textDocument.version"));
    share_text(document);
    events_document_touched(self, document);
}

cg_status lsp_did_open(lsp_server *self, json_object *params, cg_error *err)
{
    slice text;
    lsp_document *document;
    cg_status status = param_string(&text, params, "textDocument.text", err);
    if (status == CG_OK)
        status = find_open(&document, self, params, err);
    if (status == CG_ENOTFOUND)
        document = add_document(self, json_string_at(params, "textDocument.uri"),
                                json_string_at(params, "textDocument.languageId"));
    else if (status != CG_OK)
        return status;

    strbuf_splice(&document->text, 0, document->text.len, text);
    note_new_version(self, document, params);
    return CG_OK;
}

cg_status lsp_did_change(lsp_server *self, json_object *params, cg_error *err)
{
    lsp_document *document;
    cg_status status = find_open(&document, self, params, err);
    if (status == CG_OK)
        status = edits_take_change(&document->text, params, self->client.columns, err);
    if (status == CG_OK)
        note_new_version(self, document, params);
    return status;
}

cg_status lsp_did_save(lsp_server *self, json_object *params, cg_error *err)
{
    lsp_document *document;
    cg_status status = find_open(&document, self, params, err);
    if (status == CG_OK && document->folder) {
        workspace_note_change(document->folder->base, document->path);
        overlay_save(document->folder->buffers, document->path);
        vec_each(each, &document->visits)
            overlay_save(each->folder->buffers, each->path);
    }
    return status;
}

cg_status lsp_did_close(lsp_server *self, json_object *params, cg_error *err)
{
    lsp_document *document;
    cg_status status = find_open(&document, self, params, err);
    if (status != CG_OK)
        return status;

    vec_each(each, &self->documents)
        if (*each == document)
            *each = vec_last(&self->documents);
    self->documents.len--;
    map_put(&self->documents_by_name, key_of(document->name), 0);
    diagnostics_withdraw(self, document);
    document_close(document);
    events_answers_changed(self);
    return CG_OK;
}
