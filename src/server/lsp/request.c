#include "server/lsp/request.h"

#include "analysis/navigate/name_uses.h"
#include "analysis/navigate/present.h"
#include "server/lsp/params.h"
#include "server/lsp/uri.h"
#include "system/paths.h"

/* If a file is rewritten during each attempt, the last answer is sent as it is. */
enum {
    MAX_ATTEMPTS = 3
};

cg_status request_enter_folder(lsp_request *self, const folder_context *folder, request_needs needs)
{
    view_options options = {folder->buffers, self->cancelled, needs == NEEDS_DOCUMENT};
    cg_status status = view_open(&self->view, folder->base, &options, &self->error);
    if (status != CG_OK)
        return status;
    self->folder = folder;
    self->settings = &folder->settings;
    self->graph = view_graph(self->view);
    self->last.named = self->last.placed = 0;
    return CG_OK;
}

static cg_status run_on_file(lsp_request *self, slice path, request_handler *handle)
{
    strbuf_truncate(&self->out, 0);
    self->file = graph_file(self->graph, path);
    if (!self->file)
        return CG_OK;
    if (self->navigates && !settings_navigate(&self->context->client_settings,
                                              graph_language(self->graph, self->file)))
        return CG_OK;
    self->facts = graph_facts(self->graph, self->file);
    return handle(self);
}

static cg_status run_alone(lsp_request *self, request_handler *handle)
{
    const request_context *context = self->context;
    self->settings = context->path ? &context->folders.items[0].settings : &context->lone_settings;
    self->graph = document_alone(context->document, context->text, self->settings);
    self->last.named = self->last.placed = 0;
    cg_status status = run_on_file(self, document_lone_path(context->document), handle);
    graph_release(self->graph);
    return status;
}

/* The project's graph knows who uses what a dependency declares, and nothing of its code. */
static bool asks_about_declaration(lsp_request *self, const char *path)
{
    self->file = graph_file(self->graph, slice_of(path));
    if (!self->file)
        return false;
    if (json_at(self->params, "item"))
        return true;
    self->facts = graph_facts(self->graph, self->file);
    bool is_as_loaded = !self->context->document ||
                        slice_equals(self->context->text, request_text(self, self->file));
    located found;
    return is_as_loaded && json_at(self->params, "position") &&
           request_locate(&found, self) == CG_OK && found.target.decl &&
           !(graph_decl(self->graph, found.target)->flags & DECL_LOCAL);
}

/* For a document that is in no project: it may be a dependency of one. */
static cg_status run_outside(lsp_request *self, request_handler *handle)
{
    const request_context *context = self->context;
    path_buffer real;
    bool is_file =
        self->params && path_is_absolute(context->name) && path_resolve(real, context->name);
    for (uint32_t i = 0; is_file && i < context->folders.len; i++) {
        if (request_enter_folder(self, &context->folders.items[i], NEEDS_DOCUMENT) != CG_OK)
            continue;
        bool is_answered = asks_about_declaration(self, real);
        cg_status status = is_answered ? run_on_file(self, slice_of(real), handle) : CG_OK;
        view_close(self->view);
        self->view = NULL;
        if (is_answered)
            return status;
    }
    return context->document ? run_alone(self, handle) : CG_OK;
}

static cg_status run_in_folder(lsp_request *self, request_needs needs, request_handler *handle)
{
    for (int attempt = 1;; attempt++) {
        cg_status status = request_enter_folder(self, &self->context->folders.items[0], needs);
        if (status != CG_OK && status != CG_ECANCELLED && self->context->document) {
            events_warn_unindexed(self->server, &self->error);
            return run_alone(self, handle);
        }
        if (status != CG_OK)
            return status == CG_ECANCELLED ? status : CG_EIO;

        status = run_on_file(self, slice_of(self->context->path), handle);
        bool outdated = view_is_outdated(self->view);
        bool is_installed = !self->file && document_is_installed(self->folder->base, self->graph,
                                                                 self->context->path);
        view_close(self->view);
        self->view = NULL;
        if (is_installed)
            return run_outside(self, handle);
        if (!outdated || attempt == MAX_ATTEMPTS)
            return status;
    }
}

cg_status request_on_document(lsp_request *self, request_needs needs, request_handler *handle)
{
    bool is_open = self->context->document;
    if (self->context->path)
        return run_in_folder(self, is_open ? needs : NEEDS_GRAPH, handle);
    return run_outside(self, handle);
}

void request_free(lsp_request *self)
{
    strbuf_free(&self->out);
    strbuf_free(&self->last.uri);
}

/* Reading. */

cg_status request_offset(uint32_t *out, lsp_request *self, const char *parameter)
{
    position at;
    cg_status status = param_position(&at, self->params, parameter, &self->error);
    *out =
        status == CG_OK ? lines_offset(&self->facts->lines, at, self->server->client.columns) : 0;
    return status;
}

static slice text_of(const void *request, file_id file)
{
    const lsp_request *self = request;
    return self->view ? view_text(self->view, file) : source_text(graph_source(self->graph, file));
}

text_source request_texts(const lsp_request *self)
{
    return (text_source){text_of, self};
}

/* A keyword, a closing tag or a link has no edge, and is found by its text. */
cg_status request_locate(located *out, lsp_request *self)
{
    uint32_t offset;
    *out = (located){0};
    cg_status status = request_offset(&offset, self, "position");
    if (status == CG_OK && !locate(out, self->graph, self->file, offset)) {
        span name;
        symbol meant = name_meant_at(self->graph, request_texts(self), self->file, offset, &name);
        bool is_shown = meant.file && graph_decl(self->graph, meant)->kind != DECL_IMPORT &&
                        (!graph_is_library(self->graph, meant.file) ||
                         graph_is_dependency(self->graph, meant.file));
        *out = is_shown ? (located){name, meant} : (located){0};
    }
    return status;
}

slice request_text(const lsp_request *self, file_id file)
{
    slice text = text_of(self, file);
    return text.ptr ? text : SLICE("");
}

symbol request_read_handle(const lsp_request *self, const char *parameter)
{
    symbol s = {self->file, 0};
    uint32_t key = json_object_get_int64(json_at(self->params, parameter));
    return key && facts_find_key(self->facts, key, &s.decl) ? s : (symbol){0};
}

/* Writing. */

void request_write_handle(lsp_request *self, const char *key, symbol s)
{
    jw_int(&self->out, key, graph_decl(self->graph, s)->key);
}

static position position_of(lsp_request *self, file_id file, uint32_t offset)
{
    const line_map *lines = &graph_facts(self->graph, file)->lines;
    column_unit unit = self->server->client.columns;
    position at = self->last.at;
    uint32_t from = self->last.offset;
    if (file != self->last.placed || offset < lines_start(lines, at.line) ||
        offset > lines_end(lines, at.line) || from < lines_start(lines, at.line))
        at = lines_position(lines, offset, unit);
    else if (offset < from)
        at.column -= lines_columns(lines, offset, from, unit);
    else
        at.column += lines_columns(lines, from, offset, unit);
    self->last.placed = file;
    self->last.offset = offset;
    return self->last.at = at;
}

void request_write_position(lsp_request *self, const char *key, file_id file, uint32_t offset)
{
    position at = position_of(self, file, offset);
    jw_object(&self->out, key);
    jw_int(&self->out, "line", at.line);
    jw_int(&self->out, "character", at.column);
    jw_end_object(&self->out);
}

void request_write_range(lsp_request *self, const char *key, file_id file, span where)
{
    jw_object(&self->out, key);
    request_write_position(self, "start", file, where.start);
    request_write_position(self, "end", file, where.end);
    jw_end_object(&self->out);
}

/* An open document keeps the spelling that the client gave it. */
static void spell_uri(const lsp_request *self, file_id file, strbuf *out)
{
    const char *path = graph_path(self->graph, file);
    const char *open = self->context->document ? self->context->document->uri : NULL;
    if (self->view && file != self->file)
        open = map_get_pointer(&self->folder->uris, hash_text(slice_of(path)));
    arena pool = {0};
    if (!open && path_leaves_root(slice_of(path)))
        path = path_join(&pool, slice_of(workspace_root(self->folder->base)), slice_of(path));
    if (open)
        strbuf_puts(out, open);
    else
        uri_write(out, self->folder->root, path);
    arena_free(&pool);
}

const char *request_uri(lsp_request *self, file_id file)
{
    if (file != self->last.named) {
        strbuf_truncate(&self->last.uri, 0);
        spell_uri(self, file, &self->last.uri);
        self->last.named = file;
    }
    return strbuf_text(&self->last.uri);
}

void request_write_uri(lsp_request *self, const char *key, file_id file)
{
    jw_string(&self->out, key, request_uri(self, file));
}

void request_write_location(lsp_request *self, const char *key, file_id file, span where)
{
    jw_object(&self->out, key);
    request_write_uri(self, "uri", file);
    request_write_range(self, "range", file, where);
    jw_end_object(&self->out);
}

static lsp_symbol_kind kind_of(const decl *d)
{
    static const uint8_t kinds[DECL_KIND_COUNT] = {
        [DECL_MODULE] = SYMBOL_KIND_MODULE,
        [DECL_IMPORT] = SYMBOL_KIND_MODULE,
        [DECL_NAMESPACE] = SYMBOL_KIND_NAMESPACE,
        [DECL_CLASS] = SYMBOL_KIND_CLASS,
        [DECL_INTERFACE] = SYMBOL_KIND_INTERFACE,
        [DECL_ALIAS] = SYMBOL_KIND_INTERFACE,
        [DECL_STRUCT] = SYMBOL_KIND_STRUCT,
        [DECL_ENUM] = SYMBOL_KIND_ENUM,
        [DECL_OBJECT] = SYMBOL_KIND_OBJECT,
        [DECL_EXTENSION] = SYMBOL_KIND_OBJECT,
        [DECL_TYPE_PARAM] = SYMBOL_KIND_TYPE_PARAMETER,
        [DECL_FUNCTION] = SYMBOL_KIND_FUNCTION,
        [DECL_METHOD] = SYMBOL_KIND_METHOD,
        [DECL_MACRO] = SYMBOL_KIND_CONSTANT,
        [DECL_CONSTRUCTOR] = SYMBOL_KIND_CONSTRUCTOR,
        [DECL_FIELD] = SYMBOL_KIND_FIELD,
        [DECL_VARIANT] = SYMBOL_KIND_ENUM_MEMBER,
        [DECL_VARIABLE] = SYMBOL_KIND_VARIABLE,
        [DECL_PARAM] = SYMBOL_KIND_VARIABLE,
    };
    if (d->flags & DECL_PROPERTY)
        return SYMBOL_KIND_PROPERTY;
    return d->kind == DECL_VARIABLE && d->flags & DECL_CONSTANT ? SYMBOL_KIND_CONSTANT
                                                                : kinds[d->kind];
}

/* What stands for a later kind in the protocol's first version. */
static lsp_symbol_kind older_kind(lsp_symbol_kind kind)
{
    return kind == SYMBOL_KIND_ENUM_MEMBER ? SYMBOL_KIND_CONSTANT : SYMBOL_KIND_CLASS;
}

void request_write_name(lsp_request *self, symbol s, bool qualified)
{
    strbuf name = {0};
    if (qualified)
        present_qualified_name(&name, self->graph, s);
    else
        strbuf_add(&name, graph_name(self->graph, s));
    /* The protocol forbids a name of white space alone. */
    bool is_blank = !slice_trim(strbuf_slice(&name)).len;
    jw_slice(&self->out, "name", is_blank ? SLICE("(anonymous)") : strbuf_slice(&name));
    lsp_symbol_kind kind = kind_of(graph_decl(self->graph, s));
    jw_int(&self->out, "kind", self->unknown_kinds >> kind & 1 ? older_kind(kind) : kind);
    strbuf_free(&name);
}

/* Clients refuse a range that does not hold its selection. */
void request_write_extent(lsp_request *self, symbol s)
{
    const facts *file = graph_facts(self->graph, s.file);
    span name = decl_name_span(file, s.decl), whole = file->decls[s.decl].extent;
    request_write_range(self, "range", s.file,
                        (span){MIN(whole.start, name.start), MAX(whole.end, name.end)});
    request_write_range(self, "selectionRange", s.file, name);
}
