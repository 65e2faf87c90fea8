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

static const char *relative(const walker *self, const char *absolute)
{
    const char *rest = absolute + strlen(self->request->root);
    return rest + (*rest == '/');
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
    file.path = arena_strdup(&self->pool, slice_of(relative(self, absolute)));
    *self->source_count += !file.cause && file.lang && !file.lang->is_manifest;
    vec_push(&self->files, file);
}

static void add_unread(walker *self, const char *absolute, unread_entry unread)
{
    unread.path = arena_strdup(&self->pool, slice_of(relative(self, absolute)));
    vec_push(&self->unread, unread);
}

static bool is_included(const selection *rules, const folder *parent, slice path)
{
    return parent->included || ignore_matches(rules->include, path, false);
}

/* Whether the rules admit the file, apart from the `include` setting. */
static bool admits_file(const selection *rules, const folder *parent, slice path)
{
    if (ignore_matches(rules->exclude, path, false))
        return false;
    return selection_tracks(rules, path) == TRACKED_FILE ||
           !(parent->ignored || ignore_matches(parent->rules, path, false));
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
        other = (unread_entry){.type = file_type_of(slice_of(relative(self, path.ptr)))};
    if ((other.kind == UNREAD_FILE && (seen.kind != PATH_FILE || other.type >= FILE_TYPE_INERT)) ||
        !is_included(self->request->rules, parent, path) ||
        !admits_file(self->request->rules, parent, path))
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
    slice path = strbuf_slice(&self->path), name = slice_of(relative(self, path.ptr));
    found_file file = {.lang = language_for_path(name)};
    bool (*wants)(slice) = self->request->wants;
    if (!wants && !file.lang && (!language_needs_text(name) || seen.kind == PATH_LINK)) {
        visit_other(self, parent, at, seen);
        return;
    }
    if (wants && !wants(path))
        return;
    file.is_left_out = !is_included(self->request->rules, parent, path);
    if ((file.is_left_out && (wants || !language_may_be_manifest(name))) ||
        !admits_file(self->request->rules, parent, path))
        return;

    file_info info = examine(self, at, seen.name);
    if (info.kind == PATH_MISSING)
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
        watcher_add(self->request->watcher, path, relative(self, path));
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
    const selection *rules = self->request->rules;
    slice path = strbuf_slice(&self->path);
    tracked_kind tracked = selection_tracks(rules, path);
    bool ignored = parent->ignored || ignore_matches(parent->rules, path, true);
    if ((ignored && tracked != TRACKED_FOLDER && tracked != TRACKED_SUBMODULE) ||
        ignore_matches(rules->exclude, path, true) ||
        path_is_in_installation(slice_of(relative(self, path.ptr)),
                                (file_tree){has_mark, self, ""}))
        return false;
    *out = (folder){arena_strdup(&self->pool, path), parent->rules, ignored,
                    parent->included || ignore_matches(rules->include, path, true)};
    return true;
}

static bool is_submodule(const walker *self, const folder *at)
{
    return selection_tracks(self->request->rules, slice_of(at->path)) == TRACKED_SUBMODULE;
}

static void visit(walker *self, const folder *parent, const folder_handle *at, folder_entry seen)
{
    folder child;
    if (seen.kind != PATH_FOLDER)
        visit_file(self, parent, at, seen);
    else if (!admits_folder(self, parent, &child))
        return;
    else if (is_submodule(self, &child))
        add_unread(self, child.path, (unread_entry){.kind = UNREAD_SUBMODULE});
    else
        vec_push(&self->subfolders, child);
}

/* Whether a folder with a `.git` is left out. A repository leaves out the worktrees that are nested
 * in it; a plain folder takes in all the repositories that it holds, but not their linked
 * worktrees. */
static bool is_foreign(walker *self, const folder *at)
{
    const selection *rules = self->request->rules;
    worktree nested;

    /* The folder may hold a repository in the making, which only its own events would tell. */
    if (!worktree_at(&nested, &self->names, at->path)) {
        watch_folder(self, arena_format(&self->names, "%s/.git", at->path));
        return false;
    }
    if (!*relative(self, at->path))
        return false;
    if (rules->git.top)
        return selection_tracks(rules, slice_of(at->path)) != TRACKED_FOLDER;
    return strcmp(nested.git_dir, nested.common_dir) != 0 &&
           path_is_within(slice_of(nested.common_dir), slice_of(self->request->root));
}

/* Whether a foreign folder holds other code, and not another checkout of the project's own. */
static bool is_other_repository(walker *self, const folder *at)
{
    const worktree *own = &self->request->rules->git;
    worktree nested;
    return own->top && worktree_at(&nested, &self->names, at->path) &&
           strcmp(nested.common_dir, own->common_dir) != 0;
}

/* A linked ignore file is passed over, as git does. */
static void read_rules(walker *self, folder *at)
{
    const char *path = set_current(self, at, SLICE(".gitignore")).ptr;
    if (!at->ignored && examine(self, NULL, path).kind == PATH_FILE)
        at->rules = selection_read_rules(&self->pool, path, strlen(at->path) + 1, at->rules, NULL);
}

/* Fills self->entries, and tells whether the folder's files belong to the project. */
static bool read_entries(walker *self, folder *at, folder_handle *listing)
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
    return !has_git || !is_foreign(self, at);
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
    if (read_entries(self, &at, listing)) {
        vec_each(each, &self->entries) {
            set_current(self, &at, slice_of(each->name));
            visit(self, &at, listing, *each);
        }
    } else if (is_other_repository(self, &at)) {
        add_unread(self, at.path, (unread_entry){.kind = UNREAD_REPOSITORY});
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
        if (info.kind != PATH_FOLDER || !admits_folder(self, &parent, &at) ||
            is_submodule(self, &at))
            return;
        absolute = set_current(self, &at, SLICE(".git")).ptr;
        if (!file_lstat(absolute).problem && is_foreign(self, &at))
            return;
    }
}

static void seed(walker *first)
{
    const scan_request *request = first->request;
    const selection *rules = request->rules;
    folder root = {request->root, rules->ignored, rules->root_ignored, !rules->include};
    if (request->scope->everything)
        vec_push(&first->subfolders, root);
    for (uint32_t i = 0; i < request->scope->paths.len; i++) {
        slice path = slice_of(request->scope->paths.items[i]);
        if (!change_set_covers(request->scope, path_folder(path)))
            descend(first, root, path);
    }
}

static void walk_levels(walker *walkers, unsigned count)
{
    level current = {.walkers = walkers};
    do {
        current.folders.len = 0;
        for (unsigned i = 0; i < count; i++) {
            vec_append(&current.folders, walkers[i].subfolders.items, walkers[i].subfolders.len);
            walkers[i].subfolders.len = 0;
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
    selection_load(&rules, root, settings);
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
