#include "workspace/installation.h"

#include <uv.h>

#include "base/pool_vec.h"
#include "system/folder.h"
#include "system/paths.h"
#include "workspace/probes.h"

/* A file or folder, by its real path. */
typedef struct {
    const char *path;
    bool is_folder;
    const char *text;
    source *parsed;
    name_list names;
} entry;

struct installed_disk {
    installation view; /* First, so that its callbacks can find the rest. */
    manifest_parser *parse;
    void *context;

    uv_mutex_t lock; /* Guards the rest, and is held while a rule runs. */
    index_config settings;
    uint64_t settings_digest;
    probe_set probes;
    arena pool;
    VEC(entry) entries; /* Entry 0 is none. */
    map ids;            /* By the hash of any spelling: 1 + the index. */
    VEC(const char *) allowed;

    /* Of the rule that runs. */
    const dependency_rules *rules;
    VEC(needed_file) needed;
};

/* What may be seen. */

static const char *folder_of(installed_disk *self, const config_key *key, arena *pool)
{
    char *folder = index_config_folder(&self->settings, key);
    const char *kept = folder ? arena_strdup(pool, slice_of(folder)) : NULL;
    free(folder);
    return kept;
}

static const char *folder_setting(installation *view, const char *name)
{
    const config_key *key = config_keys;
    while (key->name && strcmp(key->name, name) != 0)
        key++;
    return folder_of((installed_disk *)view, key, view->files.pool);
}

static void allow(installed_disk *self, const char *folder)
{
    path_buffer real;
    if (!folder)
        return;
    vec_push(&self->allowed, folder);
    if (path_resolve(real, folder))
        vec_push(&self->allowed, arena_strdup(&self->pool, slice_of(real)));
}

static void list_allowed(installed_disk *self)
{
    vec_push(&self->allowed, self->view.root.ptr);
    for (const config_key *key = config_keys; key->name; key++)
        allow(self, folder_of(self, key, &self->pool));
}

/* Whether the path is, or lies in, a folder of dependencies beside the root or above it. */
static bool is_beside_root(const installed_disk *self, slice path)
{
    for (; path.len; path = path_folder(path))
        if (word_is_listed(path_name(path), self->rules->folders) &&
            path_is_within(self->view.root, path_folder(path)))
            return true;
    return false;
}

static bool is_allowed(installed_disk *self, slice path)
{
    if (!self->allowed.len)
        list_allowed(self);
    vec_each(folder, &self->allowed)
        if (path_is_within(path, slice_of(*folder)))
            return true;
    return is_beside_root(self, path);
}

static file_id add_entry(installed_disk *self, const char *real, bool is_folder)
{
    uint64_t *known = map_slot(&self->ids, hash_text(slice_of(real)));
    if (!*known) {
        vec_push(&self->entries, (entry){arena_strdup(&self->pool, slice_of(real)), is_folder});
        *known = self->entries.len;
    }
    return *known - 1;
}

static file_id find_entry(installed_disk *self, slice path)
{
    uint64_t known = map_get(&self->ids, hash_text(path));
    if (known || !slice_starts_with(path, "/") || !is_allowed(self, path))
        return known ? known - 1 : 0;
    const char *spelled = arena_strdup(self->view.files.pool, path);
    path_kind kind = probes_note(&self->probes, spelled, PROBE_PRESENCE);
    path_buffer real;
    bool is_seen = (kind == PATH_FILE || kind == PATH_FOLDER) && path_resolve(real, spelled) &&
                   is_allowed(self, slice_of(real));
    file_id id = is_seen ? add_entry(self, real, kind == PATH_FOLDER) : 0;
    map_put(&self->ids, hash_text(path), id + 1);
    return id;
}

/* The view. */

static file_id view_file(project *view, slice path)
{
    installed_disk *self = (installed_disk *)view;
    file_id id = find_entry(self, path);
    return self->entries.items[id].is_folder ? 0 : id;
}

static slice view_path(project *view, file_id file)
{
    return slice_of(((installed_disk *)view)->entries.items[file].path);
}

static bool view_has_folder(project *view, slice path)
{
    installed_disk *self = (installed_disk *)view;
    file_id id = find_entry(self, path);
    return self->entries.items[id].is_folder;
}

static bool view_root_is_named(project *view, slice name)
{
    (void)view, (void)name;
    return false;
}

static file_list view_no_files(project *view, slice name)
{
    (void)view, (void)name;
    return (file_list){0};
}

static const char *view_read(installation *view, file_id file)
{
    installed_disk *self = (installed_disk *)view;
    entry *each = &self->entries.items[file];
    if (!file || each->text)
        return each->text;
    strbuf text = {0};
    probes_note(&self->probes, each->path, PROBE_CONTENT);
    if (file_read_text(&text, each->path, self->settings.max_file_bytes, NULL) == CG_OK)
        each->text = arena_strdup(&self->pool, strbuf_slice(&text));
    strbuf_free(&text);
    return each->text;
}

static const facts *view_metadata(project *view, file_id file)
{
    static const facts none;
    installed_disk *self = (installed_disk *)view;
    const char *text = view_read(&self->view, file);
    entry *each = &self->entries.items[file];
    if (text && !each->parsed)
        each->parsed = self->parse(self->context, each->path, slice_of(text));
    return each->parsed ? source_facts(each->parsed) : &none;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static name_list view_list(installation *view, slice folder)
{
    installed_disk *self = (installed_disk *)view;
    file_id id = find_entry(self, folder);
    entry *each = &self->entries.items[id];
    folder_handle *listing;
    if (!each->is_folder || each->names.items)
        return each->names;
    probes_note(&self->probes, each->path, PROBE_CONTENT);
    if (folder_open(&listing, each->path, NULL) != CG_OK)
        return each->names;
    VEC(const char *) names = {0};
    for (folder_entry next; folder_next(listing, &next);)
        pool_push(&self->pool, &names, arena_strdup(&self->pool, slice_of(next.name)));
    folder_close(listing);
    vec_sort(&names, compare_names);
    return each->names = (name_list){names.items, names.len};
}

/* Inside the root, a dependency lies under a folder of dependencies or of a setting. */
static bool is_project_file(installed_disk *self, slice path)
{
    slice root = self->view.root;
    for (uint32_t i = 1; i < self->allowed.len; i++)
        if (path_is_within(path, slice_of(self->allowed.items[i])) &&
            !path_is_within(root, slice_of(self->allowed.items[i])))
            return false;
    return path_is_within(path, root) &&
           !path_is_under(slice_cut(path, root.len + 1, path.len), self->rules->folders);
}

static void view_need(installation *view, slice name, file_id file)
{
    installed_disk *self = (installed_disk *)view;
    arena *pool = view->files.pool;
    slice path = view_path(&view->files, file);
    if (file && !is_project_file(self, path))
        vec_push(&self->needed, (needed_file){arena_strdup(pool, name), arena_strdup(pool, path)});
}

static int compare_needed(const void *left, const void *right)
{
    const needed_file *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->path, b->path);
}

needed_list installed_disk_find(installed_disk *self, const dependency_rules *rules,
                                dependent_file from, arena *pool)
{
    arena scratch = {0};
    uv_mutex_lock(&self->lock);
    self->rules = rules;
    self->view.files.pool = &scratch;
    self->needed.len = 0;
    if (from.project)
        from.path = slice_of(path_join(&scratch, self->view.root, from.path));
    if (self->settings.dependencies)
        rules->find(&self->view, &from);

    vec_sort(&self->needed, compare_needed);
    VEC(needed_file) kept = {0};
    vec_each(each, &self->needed)
        if (!kept.len || compare_needed(&vec_last(&kept), each) != 0)
            pool_push(pool, &kept,
                      (needed_file){arena_strdup(pool, slice_of(each->name)),
                                    arena_strdup(pool, slice_of(each->path))});
    uv_mutex_unlock(&self->lock);
    arena_free(&scratch);
    return (needed_list){kept.items, kept.len};
}

/* Its life. */

/* With the lock. */
static void forget_answers(installed_disk *self)
{
    vec_each(each, &self->entries)
        source_release(each->parsed);
    vec_zero(&self->entries, 1);
    self->entries.items[0].path = "";
    self->allowed.len = 0;
    map_clear(&self->ids);
    arena_reset(&self->pool);
    probes_clear(&self->probes);
}

installed_disk *installed_disk_new(const char *root, bool may_watch, manifest_parser *parse,
                                   void *context)
{
    installed_disk *self = cg_calloc(1, sizeof *self);
    project files = {
        NULL,          view_file,     view_path,    view_has_folder, view_root_is_named,
        view_no_files, view_no_files, view_metadata};
    self->view =
        (installation){files, slice_of(root), folder_setting, view_list, view_read, view_need};
    self->parse = parse;
    self->context = context;
    self->probes.may_watch = may_watch;
    uv_mutex_init(&self->lock);
    forget_answers(self);
    return self;
}

void installed_disk_free(installed_disk *self)
{
    forget_answers(self);
    probes_free(&self->probes);
    index_config_free(&self->settings);
    vec_free(&self->entries);
    vec_free(&self->allowed);
    vec_free(&self->needed);
    map_free(&self->ids);
    arena_free(&self->pool);
    uv_mutex_destroy(&self->lock);
    free(self);
}

bool installed_disk_refresh(installed_disk *self, const index_config *settings)
{
    uint64_t digest = index_config_dependency_digest(settings);
    uv_mutex_lock(&self->lock);
    bool is_outdated = digest != self->settings_digest || !probes_hold(&self->probes);
    if (is_outdated)
        forget_answers(self);
    if (is_outdated || !self->settings.store) {
        index_config_free(&self->settings);
        index_config_copy(&self->settings, settings);
    }
    self->settings_digest = digest;
    uv_mutex_unlock(&self->lock);
    return is_outdated;
}

void installed_disk_forget(installed_disk *self)
{
    uv_mutex_lock(&self->lock);
    self->settings_digest = 0;
    uv_mutex_unlock(&self->lock);
}

void installed_disk_note_read(installed_disk *self, const char *path)
{
    uv_mutex_lock(&self->lock);
    probes_note(&self->probes, path, PROBE_CONTENT);
    uv_mutex_unlock(&self->lock);
}

void installed_disk_restore(installed_disk *self, const snapshot *stored)
{
    uv_mutex_lock(&self->lock);
    forget_answers(self);
    self->settings_digest = stored->dependency_settings;
    vec_each(each, &stored->probes)
        probes_add(&self->probes, *each);
    uv_mutex_unlock(&self->lock);
}

void installed_disk_encode(installed_disk *self, strbuf *out)
{
    uv_mutex_lock(&self->lock);
    snapshot_encode_probes(out, self->settings_digest, &self->probes.all);
    uv_mutex_unlock(&self->lock);
}
