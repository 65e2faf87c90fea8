#include "server/daemon/journal.h"

#include "base/json_writer.h"
#include "server/client_process.h"
#include "server/daemon/client.h"
#include "server/lsp/edits.h"
#include "server/lsp/uri.h"
#include "workspace/overlay.h"

#define SETTINGS_CHANGE "workspace/didChangeConfiguration"

/* The methods of LSP and MCP whose effect lasts, documents apart. */
#define STATEFUL_METHODS                                                              \
    "initialize initialized notifications/initialized shutdown exit " SETTINGS_CHANGE \
    " workspace/didChangeWorkspaceFolders"

typedef struct {
    char *method, *id; /* A notification has no id. */
    strbuf text;
    bool lasts;   /* Its effect does, so every new daemon is sent it. */
    bool owed;    /* The client has no answer yet... */
    bool awaited; /* ...and this daemon has given none. */
    unsigned attempts;
} entry;

typedef struct {
    char *uri, *name, *language_id;
    int64_t version;
    strbuf text;
    bool saved; /* As overlay.h means it. A new daemon cannot tell, if the file has changed. */
} document;

struct journal {
    VEC(entry) entries; /* In the order of their sending. */
    VEC(document) documents;
    column_unit columns;
    int client_process;
    string_vec progress_tokens; /* Of the reports that have begun and not ended. */
};

journal *journal_new(void)
{
    return cg_calloc(1, sizeof(journal));
}

static void drop_entry(journal *self, entry *dropped)
{
    free(dropped->method);
    free(dropped->id);
    strbuf_free(&dropped->text);
    size_t later = self->entries.items + --self->entries.len - dropped;
    memmove(dropped, dropped + 1, later * sizeof *dropped);
}

static void drop_document(journal *self, document *dropped)
{
    free(dropped->uri);
    free(dropped->name);
    free(dropped->language_id);
    strbuf_free(&dropped->text);
    *dropped = vec_pop(&self->documents);
}

void journal_free(journal *self)
{
    while (self->entries.len)
        drop_entry(self, &vec_last(&self->entries));
    while (self->documents.len)
        drop_document(self, &vec_last(&self->documents));
    vec_free(&self->entries);
    vec_free(&self->documents);
    string_vec_free(&self->progress_tokens);
    free(self);
}

/* Documents. */

static document *find_document(journal *self, const char *uri)
{
    char *name = uri_to_name(uri);
    document *found = NULL;
    vec_each(each, &self->documents)
        if (strcmp(each->name, name) == 0)
            found = each;
    free(name);
    return found;
}

static void note_version(document *open, json_object *params)
{
    open->version = json_object_get_int64(json_at(params, "textDocument.version"));
    open->saved =
        path_is_absolute(open->name) && text_is_on_disk(open->name, strbuf_slice(&open->text));
}

static void note_document(journal *self, const char *event, json_object *params)
{
    const char *uri = json_string_at(params, "textDocument.uri");
    json_object *text = json_typed_at(params, "textDocument.text", json_type_string);
    document *open = uri ? find_document(self, uri) : NULL;
    bool opens = uri && text && strcmp(event, "textDocument/didOpen") == 0;
    if (open && (opens || strcmp(event, "textDocument/didClose") == 0))
        drop_document(self, open);
    else if (open && strcmp(event, "textDocument/didSave") == 0)
        open->saved = true;
    else if (open && strcmp(event, "textDocument/didChange") == 0 &&
             edits_take_change(&open->text, params, self->columns, NULL) == CG_OK)
        note_version(open, params);
    if (!opens)
        return;

    const char *language_id = member_text(member(params, "textDocument"), "languageId");
    document fresh = {cg_strdup(uri), uri_to_name(uri), .language_id = cg_strdup(language_id)};
    strbuf_add(&fresh.text, json_slice(text));
    note_version(&fresh, params);
    vec_push(&self->documents, fresh);
}

/* Sends and frees `params`, whose object is still open. */
static void notify(peer *receiver, const char *event, strbuf *params)
{
    strbuf text = {0};
    jw_end_object(params);
    message_write_call(&text, NULL, event, strbuf_slice(params));
    peer_send(receiver, strbuf_slice(&text));
    strbuf_free(&text);
    strbuf_free(params);
}

static void notify_of_document(peer *daemon, const char *event, const document *open, bool whole)
{
    strbuf params = {0};
    jw_object(&params, NULL);
    jw_object(&params, "textDocument");
    jw_string(&params, "uri", open->uri);
    if (whole) {
        jw_string(&params, "languageId", open->language_id);
        jw_int(&params, "version", open->version);
        jw_slice(&params, "text", strbuf_slice(&open->text));
    }
    jw_end_object(&params);
    notify(daemon, event, &params);
}

/* The client's messages. */

/* In MCP, a cancelled request gets no answer. */
static void forget_cancelled(journal *self, json_object *params)
{
    char *id = message_encode_id(member(params, "requestId"));
    for (uint32_t i = self->entries.len; id && i--;) {
        entry *each = &self->entries.items[i];
        if (!each->lasts && strcmp(each->id, id) == 0)
            drop_entry(self, each);
    }
    free(id);
}

static void add_entry(journal *self, const message *sent, slice text, bool lasts)
{
    if (strcmp(sent->method, "initialize") == 0 && !self->documents.len) {
        self->columns = edits_columns(member(sent->params, "capabilities"));
        self->client_process = client_process_of(sent->params);
    }
    if (strcmp(sent->method, SETTINGS_CHANGE) == 0)
        for (uint32_t i = self->entries.len; i--;)
            if (!self->entries.items[i].id && !strcmp(self->entries.items[i].method, sent->method))
                drop_entry(self, &self->entries.items[i]);

    entry fresh = {cg_strdup(sent->method), sent->id ? cg_strdup(sent->id) : NULL, .lasts = lasts};
    fresh.owed = fresh.awaited = sent->id;
    strbuf_add(&fresh.text, text);
    vec_push(&self->entries, fresh);
}

void journal_sent(journal *self, slice text)
{
    message sent;
    if (message_parse(&sent, text, NULL) == 0 && sent.kind <= MESSAGE_NOTIFICATION) {
        bool lasts = slice_among(slice_of(sent.method), STATEFUL_METHODS);
        if (lasts || sent.id)
            add_entry(self, &sent, text, lasts);
        else if (strcmp(sent.method, "notifications/cancelled") == 0)
            forget_cancelled(self, sent.params);
        else
            note_document(self, sent.method, sent.params);
    }
    message_free(&sent);
}

/* The daemon's messages. */

static void note_progress(journal *self, slice text)
{
    message report;
    message_parse(&report, text, NULL);
    const char *token = member_text(report.params, "token");
    const char *kind = member_text(member(report.params, "value"), "kind");
    if (strcmp(kind, "begin") == 0)
        vec_push(&self->progress_tokens, cg_strdup(token));
    for (uint32_t i = self->progress_tokens.len; strcmp(kind, "end") == 0 && i--;) {
        if (strcmp(self->progress_tokens.items[i], token) == 0) {
            free(self->progress_tokens.items[i]);
            self->progress_tokens.items[i] = vec_pop(&self->progress_tokens);
        }
    }
    message_free(&report);
}

/* Returns whether the client was owed the answer. */
static bool settle(journal *self, entry *request)
{
    bool owed = request->owed;
    request->owed = request->awaited = false;
    if (!request->lasts)
        drop_entry(self, request);
    return owed;
}

bool journal_received(journal *self, slice text)
{
    slice result;
    vec_each(each, &self->entries)
        if (each->awaited && message_is_answer(&result, text, each->id))
            return settle(self, each);
    if (message_is_notification(text, "$/progress"))
        note_progress(self, text);
    return true;
}

int journal_client_process(const journal *self)
{
    return self->client_process;
}

bool journal_awaits(const journal *self)
{
    vec_each(each, &self->entries)
        if (each->owed)
            return true;
    return false;
}

/* Changing daemons. */

static void end_progress(peer *client, const char *token)
{
    strbuf params = {0};
    jw_object(&params, NULL);
    jw_string(&params, "token", token);
    jw_raw(&params, "value", SLICE("{\"kind\":\"end\"}"));
    notify(client, "$/progress", &params);
}

/* The request may call a method by its name in LSP, or as a tool of MCP. */
static bool is_repeatable(const entry *request)
{
    message sent;
    message_parse(&sent, strbuf_slice(&request->text), NULL);
    const char *name = slice_starts_with(slice_of(request->method), "codegraph/")
                           ? request->method + strlen("codegraph/")
                       : strcmp(request->method, "tools/call") == 0
                           ? member_text(sent.params, "name")
                           : "";
    const method *called = api_find(name);
    message_free(&sent);
    return !called || api_is_repeatable(called);
}

void journal_cut(journal *self, peer *client, unsigned max_attempts, const char *reason)
{
    vec_each(token, &self->progress_tokens)
        end_progress(client, *token);
    string_vec_free(&self->progress_tokens);

    for (uint32_t i = self->entries.len; i--;) {
        entry *each = &self->entries.items[i];
        bool in_doubt = each->owed && !is_repeatable(each);
        if (!each->owed || (!in_doubt && ++each->attempts < max_attempts))
            continue;
        peer_send_error(client, each->id, RPC_INTERNAL_ERROR,
                        in_doubt ? DAEMON_WRITE_IN_DOUBT : reason);
        drop_entry(self, each);
    }
}

static void replay_entries(journal *self, peer *daemon, bool lasting)
{
    vec_each(each, &self->entries) {
        if (each->lasts == lasting) {
            each->awaited = each->id;
            peer_send(daemon, strbuf_slice(&each->text));
        }
    }
}

void journal_replay(journal *self, peer *daemon)
{
    replay_entries(self, daemon, true);
    vec_each(open, &self->documents) {
        notify_of_document(daemon, "textDocument/didOpen", open, true);
        if (open->saved)
            notify_of_document(daemon, "textDocument/didSave", open, false);
    }
    replay_entries(self, daemon, false);
}
