/* scan.c: a walk of the tree, one level at a time, with each level's folders shared out among
 * threads. A changed path is reached by following just its own way down from the root, so nothing
 * about folders is kept from one scan to the next. Symbolic links are never followed. */
#include "workspace/scan.h"

#include <uv.h>

#include "base/path.h"
#include "system/folder.h"
#include "system/stamp.h"
#include "system/thread.h"

enum {
    FOLDERS_PER_WORKER = 16 /* Fewer folders take less time to list than a thread takes to start. */
};

typedef struct {
    const char *path; /* Absolute. */
    const mount *home;
    const ignore_rules *rules;
    bool ignored;  /* So only tracked files count. */
    bool included; /* By the `include` setting. */
} folder;

typedef VEC(folder) folder_vec;

/* One thread's part. */
typedef struct {
    const scan_request *request;
    atomic_uint *source_count;
    arena pool, names;
    VEC(folder_entry) entries;
    strbuf path; /* Of the current entry. */
    folder_vec subfolders;
    folder_vec repositories; /* To be mounted, between two levels. */
    strbuf relative;
    VEC(found_file) files;
    unread_entry_vec unread;
} walker;

typedef struct {
    walker *walkers;
    folder_vec folders;
} level;

bool time_is_up(const time_limit *limit)
{
    return (limit->closing && *limit->closing) ||
           (limit->deadline && uv_hrtime() > limit->deadline);
}

static cg_status check_limits(const walker *self)
{
    if (*self->source_count > self->request->max_files)
        return CG_ETOOBIG;
    return time_is_up(&self->request->limit) ? CG_ECANCELLED : CG_OK;
}

/* The path from the root. It is valid until the next call. */
static slice relative(walker *self, const char *absolute)
{
    slice root = slice_of(self->request->root), path = slice_of(absolute);
    if (path_is_within(path, root))
        return slice_cut(path, root.len + 1, path.len);
    const mount *around = selection_mount_around(self->request->rules, path);
    strbuf_truncate(&self->relative, 0);
    strbuf_puts(&self->relative, around->prefix);
    strbuf_puts(&self->relative, absolute + strlen(around->root));
    return strbuf_slice(&self->relative);
}

static slice set_current(walker *self, const folder *parent, slice name)
{
    strbuf_truncate(&self->path, 0);
    strbuf_puts(&self->path, parent->path);
    strbuf_putc(&self->path, '/');
    strbuf_add(&self->path, name);
    return strbuf_slice(&self->path);
}

static void add_file(walker *self, const char *absolute, found_file file)
{
    file.path = arena_strdup(&self->pool, relative(self, absolute));
    *self->source_count += !file.cause && file.lang && !file.lang->is_manifest;
    vec_push(&self->files, file);
}

static void add_unread(walker *self, const char *absolute, unread_entry unread)
{
    unread.path = arena_strdup(&self->pool, relative(self, absolute));
    vec_push(&self->unread, unread);
}

static bool is_included(walker *self, const folder *parent, slice path, bool is_folder)
{
    return parent->included ||
           ignore_matches(self->request->rules->include, relative(self, path.ptr), is_folder);
}

static bool is_excluded(walker *self, slice path, bool is_folder)
{
    return ignore_matches(self->request->rules->exclude, relative(self, path.ptr), is_folder);
}

/* Whether the rules admit the file, apart from the `include` setting. */
static bool admits_file(walker *self, const folder *parent, slice path)
{
    if (is_excluded(self, path, false))
        return false;
    return mount_tracks(parent->home, path) == TRACKED_FILE ||
           !(parent->ignored || ignore_matches(parent->rules, path, false));
}

/* What a build writes for tools is read though git ignores it. */
static bool is_wanted_built(walker *self, slice path, bool is_folder)
{
    return !self->request->wants && language_wants_built(relative(self, path.ptr)) &&
           !is_excluded(self, path, is_folder);
}

/* Examines the current entry, whose name is relative to `at`. A file that needs a watch of its own
 * is examined again once it has it, or a change could fall between the two. */
static file_info examine(walker *self, const folder_handle *at, const char *name)
{
    file_info info = folder_lstat_afresh(at, name);
    if (!self->request->watcher || info.kind != PATH_FILE || info.link_count < 2)
        return info;
    watcher_add_file(self->request->watcher, self->path.data);
    return folder_lstat_afresh(at, name);
}

/* Visits a file that is not source. Only a live workspace caches anything of its content, so only
 * that needs a stamp. */
static void visit_other(walker *self, const folder *parent, const folder_handle *at,
                        folder_entry seen)
{
    slice path = strbuf_slice(&self->path);
    unread_entry other = {.kind = UNREAD_LINK, .type = FILE_TYPE_INERT};
    if (seen.kind != PATH_LINK)
        other = (unread_entry){.type = file_type_of(relative(self, path.ptr))};
    if ((other.kind == UNREAD_FILE && (seen.kind != PATH_FILE || other.type >= FILE_TYPE_INERT)) ||
        !is_included(self, parent, path, false) || !admits_file(self, parent, path))
        return;
    if (self->request->watcher) {
        file_info info = examine(self, at, seen.name);
        other.stamp = info.problem ? STAMP_NONE : stamp_of(&info);
    }
    add_unread(self, path.ptr, other);
}

/* `seen` is the current entry, and its name is relative to `at`. */
static void visit_file(walker *self, const folder *parent, const folder_handle *at,
                       folder_entry seen)
{
    slice path = strbuf_slice(&self->path), name = relative(self, path.ptr);
    found_file file = {.lang = language_for_path(name), .is_mounted = *parent->home->prefix};
    bool (*wants)(slice) = self->request->wants;
    if (!wants && !file.lang && (!language_needs_text(name) || seen.kind == PATH_LINK)) {
        visit_other(self, parent, at, seen);
        return;
    }
    if (wants && !wants(path))
        return;
    file.is_left_out = !is_included(self, parent, path, false);
    bool is_built = file.lang && is_wanted_built(self, path, false);
    if ((file.is_left_out && (wants || !language_may_be_manifest(name))) ||
        !(is_built || admits_file(self, parent, path)))
        return;

    file_info info = examine(self, at, seen.name);
    if (info.kind == PATH_MISSING || (is_built && info.kind == PATH_LINK))
        return;
    if (info.problem) {
        file.cause = info.problem;
    } else if (info.kind == PATH_FILE) {
        file.stamp = stamp_of(&info);
        file.size = info.size;
        file.has_other_links = info.link_count > 1;
    } else {
        file.cause = info.kind == PATH_LINK ? SCAN_CAUSE_LINK : "not a regular file";
    }
    if (wants || file.lang || !file.cause)
        add_file(self, path.ptr, file);
}

static void watch_folder(walker *self, const char *path)
{
    if (self->request->watcher)
        watcher_add(self->request->watcher, path, relative(self, path).ptr);
}

/* The folder is watched first, since its mark may come or go. */
static bool has_mark(const void *context, const char *path)
{
    walker *self = (walker *)context;
    const char *absolute = arena_format(&self->names, "%s/%s", self->request->root, path);
    watch_folder(self, arena_strdup(&self->names, path_folder(slice_of(absolute))));
    return file_lstat(absolute).kind == PATH_FILE;
}

/* Whether the current entry, a folder, is a part of the project. */
static bool admits_folder(walker *self, const folder *parent, folder *out)
{
    slice path = strbuf_slice(&self->path);
    tracked_kind tracked = mount_tracks(parent->home, path);
    bool ignored = parent->ignored || ignore_matches(parent->rules, path, true);
    if ((ignored && tracked != TRACKED_FOLDER && tracked != TRACKED_SUBMODULE &&
         !is_wanted_built(self, path, true)) ||
        is_excluded(self, path, true) ||
        path_is_in_installation(relative(self, path.ptr), (file_tree){has_mark, self, ""}))
        return false;
    *out = (folder){arena_strdup(&self->pool, path), parent->home, parent->rules, ignored,
                    is_included(self, parent, path, true)};
    return true;
}

static void visit(walker *self, const folder *parent, const folder_handle *at, folder_entry seen)
{
    folder child;
    if (seen.kind != PATH_FOLDER)
        visit_file(self, parent, at, seen);
    else if (admits_folder(self, parent, &child))
        vec_push(&self->subfolders, child);
}

typedef enum {
    FOLDER_PLAIN,
    FOLDER_REPOSITORY,  /* One that is yet to be mounted. */
    FOLDER_CHECKOUT,    /* Another worktree of code that the project has. */
    FOLDER_UNPOPULATED, /* A submodule that is not checked out. */
} folder_role;

static folder_role role_of(walker *self, const folder *at, bool has_git)
{
    const worktree *own = &at->home->git;
    tracked_kind tracked = mount_tracks(at->home, slice_of(at->path));
    worktree nested;
    if (!has_git || !worktree_at(&nested, &self->names, at->path)) {
        /* The folder may hold a repository in the making, which only its own events would tell. */
        if (has_git)
            watch_folder(self, arena_format(&self->names, "%s/.git", at->path));
        return tracked == TRACKED_SUBMODULE ? FOLDER_UNPOPULATED : FOLDER_PLAIN;
    }
    if (strcmp(at->path, at->home->root) == 0 || tracked == TRACKED_FOLDER)
        return FOLDER_PLAIN;
    bool is_linked = strcmp(nested.git_dir, nested.common_dir) != 0;
    bool is_known = (own->top && strcmp(nested.common_dir, own->common_dir) == 0) ||
                    (is_linked && tracked != TRACKED_SUBMODULE &&
                     path_is_within(slice_of(nested.common_dir), slice_of(self->request->root)));
    return is_known ? FOLDER_CHECKOUT : FOLDER_REPOSITORY;
}

static folder top_of(const mount *home, bool included)
{
    return (folder){home->root, home, home->ignored, home->root_ignored, included};
}

/* Only while no other walker runs. */
static folder mounted(walker *self, const folder *at)
{
    return top_of(selection_mount(self->request->rules, at->home, at->path), at->included);
}

/* A linked ignore file is passed over, as git does. */
static void read_rules(walker *self, folder *at)
{
    const char *path = set_current(self, at, SLICE(".gitignore")).ptr;
    if (!at->ignored && examine(self, NULL, path).kind == PATH_FILE)
        at->rules = selection_read_rules(&self->pool, path, strlen(at->path) + 1, at->rules, NULL);
}

/* Fills self->entries. */
static folder_role read_entries(walker *self, folder *at, folder_handle *listing)
{
    bool has_git = false;
    self->entries.len = 0;
    arena_reset(&self->names);
    for (folder_entry each; folder_next(listing, &each);) {
        slice name = slice_of(each.name);
        bool is_rules = slice_is(name, ".gitignore");
        if (is_rules)
            read_rules(self, at);
        if (slice_is(name, ".git"))
            has_git = true;
        else if (!is_rules || self->request->wants)
            vec_push(&self->entries, (folder_entry){arena_strdup(&self->names, name), each.kind});
    }
    return role_of(self, at, has_git);
}

static void list_folder(void *context, uint32_t index, unsigned worker)
{
    level *current = context;
    walker *self = &current->walkers[worker];
    folder at = current->folders.items[index];
    if (check_limits(self) != CG_OK)
        return;

    watch_folder(self, at.path);
    folder_handle *listing;
    cg_error cause;
    cg_status status = folder_open(&listing, at.path, &cause);
    if (status == CG_EIO)
        add_file(self, at.path,
                 (found_file){.cause = arena_strdup(&self->pool, slice_of(cause.message))});
    if (status != CG_OK)
        return;
    folder_role role = read_entries(self, &at, listing);
    if (role == FOLDER_PLAIN) {
        vec_each(each, &self->entries) {
            set_current(self, &at, slice_of(each->name));
            visit(self, &at, listing, *each);
        }
    } else if (role == FOLDER_REPOSITORY) {
        vec_push(&self->repositories, at);
    } else if (role == FOLDER_UNPOPULATED) {
        add_unread(self, at.path, (unread_entry){.kind = UNREAD_SUBMODULE});
    }
    folder_close(listing);
}

/* Visits one path, if a walk from the root would come to it. */
static void descend(walker *self, folder at, slice path)
{
    for (slice name; slice_next(&path, '/', &name);) {
        read_rules(self, &at);
        const char *absolute = set_current(self, &at, name).ptr;
        file_info info = file_lstat(absolute);
        if (info.problem || slice_is(name, "..") || slice_is(name, ".") || !name.len)
            return;
        if (!path.len) {
            visit(self, &at, NULL, (folder_entry){absolute, info.kind});
            return;
        }

        folder parent = at;
        if (info.kind != PATH_FOLDER || !admits_folder(self, &parent, &at))
            return;
        absolute = set_current(self, &at, SLICE(".git")).ptr;
        folder_role role = role_of(self, &at, !file_lstat(absolute).problem);
        if (role == FOLDER_REPOSITORY)
            at = mounted(self, &at);
        else if (role != FOLDER_PLAIN)
            return;
    }
}

static void seed_mount(walker *first, const mount *home)
{
    const change_set *scope = first->request->scope;
    slice prefix = slice_of(home->prefix);
    folder top = top_of(home, home->is_neighbour || !first->request->rules->include);
    if (change_set_covers(scope, prefix))
        vec_push(&first->subfolders, top);
    vec_each(each, &scope->paths) {
        slice path = slice_of(*each);
        if (path_is_within(path, prefix) && !change_set_covers(scope, path_folder(path)))
            descend(first, top, slice_cut(path, prefix.len ? prefix.len + 1 : 0, path.len));
    }
}

static void seed(walker *first)
{
    const selection *rules = first->request->rules;
    for (uint32_t i = 0; i < rules->mounts.len; i++)
        if (!i || rules->mounts.items[i]->is_neighbour)
            seed_mount(first, rules->mounts.items[i]);
    vec_each(prefix, &rules->unmounted)
        if (change_set_covers(first->request->scope, slice_of(*prefix)))
            vec_push(&first->unread, (unread_entry){arena_strdup(&first->pool, slice_of(*prefix)),
                                                    .kind = UNREAD_REPOSITORY});
}

static void walk_levels(walker *walkers, unsigned count)
{
    level current = {.walkers = walkers};
    do {
        current.folders.len = 0;
        for (unsigned i = 0; i < count; i++) {
            vec_append(&current.folders, walkers[i].subfolders.items, walkers[i].subfolders.len);
            vec_each(each, &walkers[i].repositories)
                vec_push(&current.folders, mounted(&walkers[i], each));
            walkers[i].subfolders.len = walkers[i].repositories.len = 0;
        }
        unsigned workers = MIN(count, 1 + current.folders.len / FOLDERS_PER_WORKER);
        parallel_for(current.folders.len, workers, list_folder, &current);
    } while (current.folders.len);
    vec_free(&current.folders);
}

static void visit_absent(walker *self, file_prober *disk, const absent_file *file)
{
    slice path = slice_of(file->path);
    file_info info;
    if (!change_set_covers(self->request->scope, path) || file_probe(disk, path.ptr, &info))
        return;
    const char *absolute = set_current(self, &(folder){self->request->root}, path).ptr;
    found_file found = {.lang = language_for_path(path), .stamp = absent_stamp(&file->blob)};
    unread_entry other = {.type = file_type_of(path), .stamp = found.stamp};
    if (file->mode == GIT_FILEMODE_COMMIT || file->mode == GIT_FILEMODE_TREE) {
        other.kind = file->mode == GIT_FILEMODE_TREE ? UNREAD_ABSENT : UNREAD_SUBMODULE;
        add_unread(self, absolute, (unread_entry){.kind = other.kind});
    } else if (found.lang || (git_mode_is_file(file->mode) && language_needs_text(path))) {
        if (file->mode == GIT_FILEMODE_LINK)
            found.cause = SCAN_CAUSE_LINK;
        else if (self->request->rules->absent->are_too_many)
            found.cause = ABSENT_CAUSE "the whole project would pass maxFiles";
        add_file(self, absolute, found);
    } else if (file->mode == GIT_FILEMODE_LINK) {
        add_unread(self, absolute, (unread_entry){.kind = UNREAD_LINK, .type = FILE_TYPE_INERT});
    } else if (other.type < FILE_TYPE_INERT) {
        add_unread(self, absolute, other);
    }
}

/* The usual update is of a few files, so those are looked up, and the list is not walked. */
static void visit_all_absent(walker *self)
{
    const absent_list *absent = self->request->rules->absent;
    const change_set *scope = self->request->scope;
    folder_handle *root;
    if (!absent || self->request->wants || folder_open(&root, self->request->root, NULL) != CG_OK)
        return;
    file_prober disk = {root};
    for (uint32_t i = 0; i < (scope->has_folders ? absent->files.len : scope->paths.len); i++) {
        const absent_file *file = scope->has_folders
                                      ? &absent->files.items[i]
                                      : absent_list_find(absent, slice_of(scope->paths.items[i]));
        if (file)
            visit_absent(self, &disk, file);
    }
    folder_close(root);
    file_prober_free(&disk);
}

static void hand_over(scan_result *out, walker *self)
{
    vec_append(&out->files, self->files.items, self->files.len);
    vec_append(&out->unread, self->unread.items, self->unread.len);
    vec_push(&out->pools, self->pool);
    vec_free(&self->unread);
    vec_free(&self->files);
    vec_free(&self->subfolders);
    vec_free(&self->repositories);
    strbuf_free(&self->relative);
    vec_free(&self->entries);
    strbuf_free(&self->path);
    arena_free(&self->names);
}

static bool is_in_scope(const void *scope, slice path)
{
    return change_set_covers(scope, path);
}

cg_status scan_run(scan_result *out, const scan_request *request)
{
    *out = (scan_result){0};
    atomic_uint source_count = 0;
    walker *walkers = cg_calloc(request->workers, sizeof *walkers);
    for (unsigned i = 0; i < request->workers; i++)
        walkers[i] = (walker){.request = request, .source_count = &source_count};

    seed(&walkers[0]);
    walk_levels(walkers, request->workers);
    visit_all_absent(&walkers[0]);
    cg_status status = check_limits(&walkers[0]);
    if (status == CG_OK && request->watcher && request->scope->has_folders)
        watcher_prune(request->watcher, is_in_scope, request->scope);

    for (unsigned i = 0; i < request->workers; i++)
        hand_over(out, &walkers[i]);
    free(walkers);
    return status;
}

void scan_once(scan_result *out, const char *root, const index_config *settings,
               const change_set *scope, bool (*wants)(slice path))
{
    selection rules;
    selection_load(&rules, root, settings, NULL);
    scan_run(out, &(scan_request){.root = root,
                                  .rules = &rules,
                                  .scope = scope,
                                  .workers = config_workers(settings),
                                  .max_files = UINT32_MAX,
                                  .wants = wants});
    selection_free(&rules);
}

bool scan_wants_any(slice path)
{
    (void)path;
    return true;
}

void scan_result_free(scan_result *result)
{
    vec_each(pool, &result->pools)
        arena_free(pool);
    vec_free(&result->pools);
    vec_free(&result->files);
    vec_free(&result->unread);
}
