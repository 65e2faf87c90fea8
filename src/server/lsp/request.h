/* request.h: what a feature is handed, and how it writes its answer. */
#pragma once

#include "analysis/navigate/calls.h"
#include "analysis/navigate/locate.h"
#include "base/json_writer.h"
#include "server/lsp/request_context.h"

/* The protocol's SymbolKind. Its first version ended with the array. */
typedef enum {
    SYMBOL_KIND_MODULE = 2,
    SYMBOL_KIND_NAMESPACE = 3,
    SYMBOL_KIND_CLASS = 5,
    SYMBOL_KIND_METHOD = 6,
    SYMBOL_KIND_PROPERTY = 7,
    SYMBOL_KIND_FIELD = 8,
    SYMBOL_KIND_CONSTRUCTOR = 9,
    SYMBOL_KIND_ENUM = 10,
    SYMBOL_KIND_INTERFACE = 11,
    SYMBOL_KIND_FUNCTION = 12,
    SYMBOL_KIND_VARIABLE = 13,
    SYMBOL_KIND_CONSTANT = 14,
    SYMBOL_KIND_ARRAY = 18,
    SYMBOL_KIND_OBJECT = 19,
    SYMBOL_KIND_ENUM_MEMBER = 22,
    SYMBOL_KIND_STRUCT = 23,
    SYMBOL_KIND_TYPE_PARAMETER = 26,
} lsp_symbol_kind;

typedef struct {
    lsp_server *server;
    const request_context *context; /* NULL on the handler thread. */
    json_object *params;
    const atomic_bool *cancelled;
    uint32_t unknown_kinds; /* A bit for each SymbolKind that the answer must not have. */
    bool navigates; /* It is navigation, which a language with its own server gets none of. */
    strbuf out;     /* The result. If nothing is written, it is null. */
    cg_error error;

    /* The revision that answers. Without a view, the graph is that of one document. */
    const config *settings;
    const folder_context *folder;
    view *view;
    const graph *graph;

    /* What the request is about, if it names a document. */
    file_id file;
    const facts *facts;

    /* Locations come in runs, so the last one is kept to compute the next from. */
    struct {
        file_id named, placed;
        strbuf uri;
        uint32_t offset;
        position at;
    } last;
} lsp_request;

typedef cg_status request_handler(lsp_request *self);

typedef enum {
    NEEDS_GRAPH,    /* It waits for the first index. */
    NEEDS_DOCUMENT, /* An open document's own facts are enough. */
} request_needs;

/* Runs `handle` on a revision that holds the context's document, unless there is none: then it
 * writes nothing. If a file changes under the handler, it runs again on a new revision. */
cg_status request_on_document(lsp_request *self, request_needs needs, request_handler *handle);

/* Makes a new view of the folder the one that answers. The caller closes it. */
cg_status request_enter_folder(lsp_request *self, const folder_context *folder,
                               request_needs needs);
void request_free(lsp_request *self);

/* Reading. */

cg_status request_offset(uint32_t *out, lsp_request *self, const char *parameter);

/* What is named at the "position" parameter. All of *out is zero if nothing is. */
cg_status request_locate(located *out, lsp_request *self);

/* Empty if it cannot be read. */
slice request_text(const lsp_request *self, file_id file);

/* For the request's graph. A text that cannot be read has a NULL pointer. */
text_source request_texts(const lsp_request *self);

/* The symbol that request_write_handle() wrote, in the request's file. File 0 if it is gone. */
symbol request_read_handle(const lsp_request *self, const char *parameter);

/* Valid until the next call. */
const char *request_uri(lsp_request *self, file_id file);

/* Writing. `key` is as in base/json_writer.h. */

void request_write_position(lsp_request *self, const char *key, file_id file, uint32_t offset);
void request_write_range(lsp_request *self, const char *key, file_id file, span where);
void request_write_uri(lsp_request *self, const char *key, file_id file);
void request_write_location(lsp_request *self, const char *key, file_id file, span where);

/* What names a symbol in a later request, whatever is typed meanwhile. */
void request_write_handle(lsp_request *self, const char *key, symbol s);

/* The members "name" and "kind". The name is qualified if `qualified` says so. */
void request_write_name(lsp_request *self, symbol s, bool qualified);

/* The members "range" and "selectionRange". */
void request_write_extent(lsp_request *self, symbol s);

/* The features, each under the name of its file. */

/* lifecycle.c */
request_handler lsp_initialize, lsp_shutdown;

/* navigation.c */
request_handler lsp_definition, lsp_declaration, lsp_type_definition, lsp_implementation;
request_handler lsp_references, lsp_document_highlight, lsp_symbol_at;

/* rename.c */
request_handler lsp_prepare_rename, lsp_rename, lsp_will_rename_files;

/* symbols.c */
request_handler lsp_document_symbol, lsp_workspace_symbol;

/* hierarchy.c */
request_handler lsp_prepare_call_hierarchy, lsp_incoming_calls, lsp_outgoing_calls;
request_handler lsp_prepare_type_hierarchy, lsp_supertypes, lsp_subtypes;

/* hover.c */
request_handler lsp_hover;

/* annotations.c */
request_handler lsp_inlay_hint, lsp_code_lens, lsp_resolve_code_lens, lsp_finish_code_lens;

/* The words of a lens and a hover: how many callers there are, and what follows that. */
void describe_callers(strbuf *out, const lsp_request *self, const call_set *calls);
void describe_calls(strbuf *out, const call_set *calls);

/* diagnostics.c */
request_handler lsp_diagnostics, lsp_finish_diagnostics;
