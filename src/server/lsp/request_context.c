#include "server/lsp/request_context.h"

#include "server/lsp/uri.h"

static void add_folder(request_context *self, const lsp_folder *folder)
{
    folder_context copy = {.root = arena_strdup(&self->pool, slice_of(folder->root)),
                           .base = folder->base,
                           .buffers = overlay_clone(folder->buffers)};
    registry_pin(self->server->workspaces, folder->base);
    config_copy(&copy.settings, &folder->settings);
    vec_each(each, &self->server->documents) {
        const lsp_document *open = *each;
        uint64_t key = open->folder == folder ? hash_text(slice_of(open->path)) : 0;
        if (key && map_get_pointer(&folder->documents, key) == open)
            map_put_pointer(&copy.uris, key, arena_strdup(&self->pool, slice_of(open->uri)));
    }
    vec_push(&self->folders, copy);
}

void request_context_of_folder(request_context *out, lsp_server *server, const lsp_folder *folder)
{
    *out = (request_context){.server = server};
    config_copy(&out->client_settings, settings_of_client(server));
    config_copy(&out->lone_settings, &server->settings);
    if (folder)
        add_folder(out, folder);
}

void request_context_of_all_folders(request_context *out, lsp_server *server)
{
    request_context_of_folder(out, server, NULL);
    vec_each(folder, &server->folders)
        add_folder(out, *folder);
}

void request_context_of_document(request_context *out, lsp_server *server, const char *uri)
{
    char *name = uri_to_name(uri), *path = NULL;
    lsp_document *open = document_named(server, name);
    lsp_folder *folder = open ? open->folder : folder_adopting(server, name, &path);
    if (folder)
        request_context_of_folder(out, server, folder);
    else
        request_context_of_all_folders(out, server);
    out->name = arena_strdup(&out->pool, slice_of(name));
    if (folder)
        out->path = arena_strdup(&out->pool, slice_of(open ? open->path : path));
    if (open) {
        refcount_retain(&open->owners);
        out->document = open;
        out->text = (slice){arena_strdup(&out->pool, strbuf_slice(&open->text)), open->text.len};
        out->version = open->version;
    }
    free(path);
    free(name);
}

void request_context_free(request_context *self)
{
    vec_each(folder, &self->folders) {
        overlay_free(folder->buffers);
        registry_unpin(self->server->workspaces, folder->base);
        config_free(&folder->settings);
        map_free(&folder->uris);
    }
    vec_free(&self->folders);
    if (self->document)
        document_release(self->document);
    config_free(&self->client_settings);
    config_free(&self->lone_settings);
    arena_free(&self->pool);
}

uint64_t request_context_queue_key(const request_context *self, const char *method)
{
    uint64_t key = hash_mix(hash_text(slice_of(method)), self->document != NULL);
    vec_each(folder, &self->folders)
        key = hash_mix(key, (uintptr_t)folder->base);
    return key;
}
