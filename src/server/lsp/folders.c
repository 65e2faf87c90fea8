/* folders.c: the client's workspace folders, and which of them a file belongs to. */

#include "config/root.h"
#include "server/lsp/params.h"
#include "server/lsp/server.h"
#include "server/lsp/uri.h"
#include "system/paths.h"

static lsp_folder **find_folder(lsp_server *self, const char *root)
{
    path_buffer real_root;
    bool exists = path_resolve(real_root, root);
    lsp_folder **found = NULL;
    vec_each(each, &self->folders)
        if (strcmp((*each)->root, root) == 0 ||
            (exists && strcmp(workspace_root((*each)->base), real_root) == 0))
            found = each;
    return found;
}

void folders_place_documents(lsp_server *self)
{
    vec_each(document, &self->documents)
        document_place(self, *document);
    events_answers_changed(self);
}

static void open_folder(lsp_server *self, const char *root)
{
    cg_error err;
    lsp_folder fresh = {.server = self, .root = cg_strdup(root)};
    settings_load_folder(&fresh);
    if (registry_acquire(&fresh.base, self->workspaces, root, &fresh.settings, &err) != CG_OK) {
        events_warn_unindexed(self, &err);
        config_free(&fresh.settings);
        free(fresh.root);
        return;
    }
    services_configure(registry_services(self->workspaces, fresh.base), &fresh.settings);
    fresh.buffers = overlay_new(fresh.base);
    vec_push(&self->folders, cg_memdup(&fresh, sizeof fresh));
    if (self->initialized) {
        events_listen(vec_last(&self->folders));
        folders_place_documents(self);
    }
}

void folder_add(lsp_server *self, const char *uri)
{
    char *root = uri_to_name(uri);
    if (!path_is_absolute(root))
        events_warn(self, "%s is not a local folder, so it is not indexed", uri);
    else
        vec_push(&self->given_roots, cg_strdup(root));
    free(root);
}

void folders_open(lsp_server *self)
{
    if (self->folders.len)
        settings_reload(self);
    vec_each(root, &self->given_roots)
        if (!find_folder(self, *root))
            open_folder(self, *root);
}

void folder_free(lsp_folder *folder)
{
    if (folder->listening)
        events_unlisten(folder);
    overlay_free(folder->buffers);
    registry_release(folder->server->workspaces, folder->base);
    map_free(&folder->documents);
    config_free(&folder->settings);
    free(folder->root);
    free(folder);
}

/* While the root is missing the old workspace stays, and says so to each request. */
void folder_renew(lsp_folder *folder)
{
    workspace *fresh;
    registry *workspaces = folder->server->workspaces;
    if (registry_matches(workspaces, folder->base, &folder->settings)) {
        services_configure(registry_services(workspaces, folder->base), &folder->settings);
        return;
    }
    if (registry_acquire(&fresh, workspaces, folder->root, &folder->settings, NULL) != CG_OK)
        return;

    if (folder->listening)
        events_unlisten(folder);
    folder->buffers = overlay_move(folder->buffers, fresh);
    registry_release(workspaces, folder->base);
    folder->base = fresh;
    if (folder->server->initialized)
        events_listen(folder);
}

static void remove_folder(lsp_server *self, const char *uri)
{
    char *root = uri_to_name(uri);
    lsp_folder **slot = find_folder(self, root);
    vec_each(given, &self->given_roots)
        if (strcmp(*given, root) == 0 || (slot && find_folder(self, *given) == slot)) {
            free(*given);
            *given = NULL;
        }
    vec_keep(given, &self->given_roots, *given);
    free(root);
    if (!slot)
        return;
    lsp_folder *folder = *slot;
    memmove(slot, slot + 1, (self->folders.items + --self->folders.len - slot) * sizeof *slot);
    folders_place_documents(self);
    folder_free(folder);
}

lsp_folder *folder_holding(lsp_server *self, const char *name, char **path)
{
    lsp_folder *innermost = NULL;
    *path = NULL;
    vec_each(each, &self->folders) {
        char *relative;
        if (!path_is_absolute(name) ||
            root_confine_file(&relative, workspace_root((*each)->base), name, NULL) != CG_OK)
            continue;
        if (*path && strlen(*path) < strlen(relative)) {
            free(relative);
            continue;
        }
        free(*path);
        *path = relative;
        innermost = *each;
    }
    return innermost;
}

/* The git worktree around a file, or NULL. */
static char *worktree_around(const char *name)
{
    char *root;
    if (root_find(&root, name, NULL) != CG_OK)
        return NULL;
    char *marker = cg_format("%s/.git", root);
    if (!file_exists(marker)) {
        free(root);
        root = NULL;
    }
    free(marker);
    return root;
}

/* The root that should answer for a file: one that a folder of the client's may reach, or for a
 * client without folders the file's worktree. */
static char *root_for(lsp_server *self, const char *name)
{
    if (self->rootless)
        return worktree_around(name);
    slice parent = path_folder(slice_of(name));
    char *place = cg_strndup(parent.ptr, parent.len), *root = NULL;
    for (uint32_t i = 0; i < self->folders.len && !root; i++) {
        const lsp_folder *folder = self->folders.items[i];
        const char *own = workspace_root(folder->base);
        if (root_confine_project(&root, own, place, &folder->settings, NULL) != CG_OK)
            root = NULL;
    }
    free(place);
    return root;
}

lsp_folder *folder_adopting(lsp_server *self, const char *name, char **path)
{
    char *root = path_is_absolute(name) ? root_for(self, name) : NULL;
    lsp_folder *around = folder_holding(self, name, path);
    if (root && !find_folder(self, root) && !(around && workspace_admits(around->base, *path))) {
        open_folder(self, root);
        free(*path);
        around = folder_holding(self, name, path);
    }
    free(root);
    return around;
}

void each_uri(lsp_server *self, json_object *list, void (*visit)(lsp_server *self, const char *uri))
{
    each_item(item, list) {
        const char *uri = json_string_at(item, "uri");
        if (uri)
            visit(self, uri);
    }
}

cg_status lsp_did_change_folders(lsp_server *self, json_object *params, cg_error *err)
{
    json_object *event;
    cg_status status = param_typed(&event, params, "event", json_type_object, err);
    each_uri(self, json_at(event, "removed"), remove_folder);
    each_uri(self, json_at(event, "added"), folder_add);
    folders_open(self);
    return status;
}

static void note_written(lsp_server *self, const char *uri)
{
    char *name = uri_to_name(uri), *path;
    lsp_folder *folder = folder_holding(self, name, &path);
    if (folder)
        workspace_note_change(folder->base, path);
    free(path);
    free(name);
}

cg_status lsp_did_change_watched_files(lsp_server *self, json_object *params, cg_error *err)
{
    json_object *changes;
    cg_status status = param_typed(&changes, params, "changes", json_type_array, err);
    each_uri(self, changes, note_written);
    return status;
}
