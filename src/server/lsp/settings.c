/* settings.c: the client's settings, laid over those of the files and the environment. */

#include "server/lsp/server.h"
#include "system/stamp.h"

#define SECTION "codegraph"

enum {
    MAX_JOINED_FOLDERS = 8
};

/* Some clients send all their settings, and some only those of this server. */
json_object *settings_section(json_object *settings)
{
    json_object *section = json_typed_at(settings, SECTION, json_type_object);
    for (const config_key *key = config_keys; key->name && !section; key++)
        if (json_at(settings, key->name))
            section = settings;
    return json_object_get(section);
}

void settings_request(lsp_server *self)
{
    if (self->client.configuration)
        rpc_request(self->connection, "workspace/configuration",
                    SLICE("{\"items\":[{\"section\":\"" SECTION "\"}]}"));
}

static void check_ecosystems(lsp_server *self, const string_vec *names)
{
    vec_each(name, names) {
        const language *const *lang = languages;
        while (*lang && strcmp((*lang)->ecosystem->name, *name) != 0)
            lang++;
        if (!*lang)
            events_warn(self, "navigationExcept: \"%s\" is no ecosystem of languages", *name);
    }
}

void settings_load(lsp_server *self, const char *root, config *out)
{
    string_vec problems = {0};
    const config_source *from = self->who.source;
    config_load_from(out, from, root, &problems);
    config_apply_from(out, from, self->initial_settings, "the editor's settings", &problems);
    config_apply_from(out, from, self->later_settings, "the editor's settings", &problems);
    config_apply_from(out, from, self->who.flags, "the command line", &problems);
    vec_each(problem, &problems)
        events_warn(self, "%s", *problem);
    string_vec_free(&problems);
    check_ecosystems(self, &out->navigation_except);
}

static uint64_t stamp_of_file(const lsp_folder *folder)
{
    char *path = cg_format("%s/" CONFIG_PROJECT_FILE, folder->root);
    uint64_t stamp = stamp_of_path(path);
    free(path);
    return stamp;
}

/* Each folder has a graph of its own, so the cost grows with the square of their number. */
static void join_others(lsp_folder *folder)
{
    const string_vec *given = &folder->server->given_roots;
    bool is_given = false;
    vec_each(root, given)
        is_given |= strcmp(*root, folder->root) == 0;
    if (!is_given || !folder->settings.join_folders || given->len > MAX_JOINED_FOLDERS)
        return;
    vec_each(root, given)
        if (strcmp(*root, folder->root) != 0)
            vec_push(&folder->settings.index.repositories, cg_strdup(*root));
}

void settings_load_folder(lsp_folder *folder)
{
    folder->settings_stamp = stamp_of_file(folder);
    settings_load(folder->server, folder->root, &folder->settings);
    join_others(folder);
}

static bool differ(const config *before, const config *after, config_scope least)
{
    return config_digest(before, least) != config_digest(after, least);
}

static bool is_replaced(const lsp_folder *folder)
{
    return workspace_is_gone(folder->base) && file_exists(folder->root);
}

/* Returns whether its answers may have changed. */
static bool reload_folder(lsp_folder *folder)
{
    config before = folder->settings;
    settings_load_folder(folder);
    bool renews = is_replaced(folder) || differ(&before, &folder->settings, SCOPE_PROJECT);
    bool changed = renews || differ(&before, &folder->settings, SCOPE_CLIENT);
    config_free(&before);
    if (renews)
        folder_renew(folder);
    return changed;
}

void settings_reload(lsp_server *self)
{
    config before = self->settings;
    self->settings_stamp = stamp_of_path(self->settings.user_file);
    settings_load(self, NULL, &self->settings);
    bool changed = differ(&before, &self->settings, SCOPE_CLIENT);
    config_free(&before);
    vec_each(folder, &self->folders)
        changed |= reload_folder(*folder);
    if (changed)
        folders_place_documents(self);
}

void settings_follow_files(lsp_server *self)
{
    bool holds = stamp_holds(self->settings_stamp, stamp_of_path(self->settings.user_file));
    vec_each(each, &self->folders) {
        const lsp_folder *folder = *each;
        holds &= stamp_holds(folder->settings_stamp, stamp_of_file(folder)) && !is_replaced(folder);
    }
    if (!holds)
        settings_reload(self);
}

const config *settings_of_client(const lsp_server *self)
{
    return self->folders.len ? &self->folders.items[0]->settings : &self->settings;
}

bool settings_navigate(const config *of_client, const language *lang)
{
    vec_each(name, &of_client->navigation_except)
        if (strcmp(*name, lang->ecosystem->name) == 0)
            return false;
    return of_client->navigation;
}

/* Takes `section`. */
static void replace_settings(lsp_server *self, json_object *section)
{
    bool same = json_object_equal(section, self->later_settings);
    json_object_put(self->later_settings);
    self->later_settings = section;
    if (!same)
        settings_reload(self);
}

cg_status lsp_did_change_configuration(lsp_server *self, json_object *params, cg_error *err)
{
    (void)err;
    json_object *section = settings_section(json_at(params, "settings"));
    if (section || !self->client.configuration)
        replace_settings(self, section);
    else
        settings_request(self);
    return CG_OK;
}

cg_status lsp_take_configuration(lsp_server *self, json_object *result, cg_error *err)
{
    (void)err;
    json_object *section = item_count(result) ? json_object_array_get_idx(result, 0) : NULL;
    if (section)
        replace_settings(self, json_object_get(section));
    return CG_OK;
}
