/* history.c: see history.h. */
#include "vcs/history.h"

#include <limits.h>
#include <unistd.h>
#include <uv.h>

#include "base/hash.h"
#include "vcs/repository.h"

struct history {
    char *root;
    const char *staging_file;   /* NULL for the usual one. */
    uv_mutex_t lock;            /* Guards the rest. */
    git_repository *repository; /* NULL until it has opened. */
    const char *prefix;         /* The root within the worktree: "" or "a/b/". */
    cg_error refusal;           /* Why libgit2 cannot read it. That is not tried again. */
    arena pool;
};

history *history_new(const char *root)
{
    history *self = cg_calloc(1, sizeof *self);
    self->root = cg_strdup(root);
    uv_mutex_init(&self->lock);
    return self;
}

void history_free(history *self)
{
    git_repository_free(self->repository);
    uv_mutex_destroy(&self->lock);
    arena_free(&self->pool);
    free(self->root);
    free(self);
}

void history_set_staging_file(history *self, const char *path)
{
    self->staging_file = path;
}

/* Takes the lock, whatever the outcome. */
static cg_status enter(history *self, cg_error *err)
{
    uv_mutex_lock(&self->lock);
    if (self->repository)
        return CG_OK;
    if (*self->refusal.message)
        return cg_fail(err, CG_EIO, "%s", self->refusal.message);

    cg_error cause;
    cg_status status = repository_open(&self->repository, self->root, &cause);
    if (status == CG_EIO)
        self->refusal = cause;
    if (status != CG_OK)
        return cg_fail(err, status, "%s", cause.message);

    worktree tree;
    const char *below =
        worktree_around(&tree, &self->pool, self->root) ? self->root + strlen(tree.top) : "";
    self->prefix = *below ? arena_format(&self->pool, "%s/", below + 1) : "";
    return CG_OK;
}

static cg_status leave(history *self, cg_status status)
{
    uv_mutex_unlock(&self->lock);
    return status;
}

git_repository *history_borrow(history *self)
{
    uv_mutex_lock(&self->lock);
    return self->repository;
}

void history_give_back(history *self)
{
    uv_mutex_unlock(&self->lock);
}

/* Commits. */

const char *commit_id_text(const commit_id *id, arena *pool)
{
    return git_oid_tostr(arena_alloc(pool, GIT_OID_HEXSZ + 1), GIT_OID_HEXSZ + 1, id);
}

static cg_status read_head(history *self, commit_id *out, cg_error *err)
{
    int outcome = git_reference_name_to_id(out, self->repository, "HEAD");
    if (outcome == GIT_ENOTFOUND)
        *out = (commit_id){0};
    return !outcome || outcome == GIT_ENOTFOUND ? CG_OK : repository_fail(err, "cannot read HEAD");
}

cg_status history_head(history *self, commit_id *out, cg_error *err)
{
    cg_status status = enter(self, err);
    return leave(self, status == CG_OK ? read_head(self, out, err) : status);
}

/* As in a range, no revision means HEAD. */
static cg_status resolve(history *self, slice revision, commit_id *out, cg_error *err)
{
    if (!revision.len || slice_is(revision, "HEAD"))
        return read_head(self, out, err);
    char *text = cg_strndup(revision.ptr, revision.len);
    git_object *named = NULL, *commit = NULL;
    cg_status status = CG_OK;
    if (git_revparse_single(&named, self->repository, text) == 0 &&
        git_object_peel(&commit, named, GIT_OBJECT_COMMIT) == 0)
        *out = *git_object_id(commit);
    else
        status = cg_fail(err, CG_ENOTFOUND, "\"%s\" names no commit in this repository", text);
    git_object_free(commit);
    git_object_free(named);
    free(text);
    return status;
}

cg_status history_resolve(history *self, const char *revision, commit_id *out, cg_error *err)
{
    cg_status status = enter(self, err);
    return leave(self, status == CG_OK ? resolve(self, slice_of(revision), out, err) : status);
}

static cg_status first_parent(history *self, const commit_id *child, commit_id *out, cg_error *err)
{
    *out = (commit_id){0};
    git_commit *commit = NULL;
    if (!git_oid_is_zero(child) && git_commit_lookup(&commit, self->repository, child) != 0)
        return repository_fail(err, "cannot read the commit");
    if (commit && git_commit_parentcount(commit))
        *out = *git_commit_parent_id(commit, 0);
    git_commit_free(commit);
    return CG_OK;
}

cg_status history_describe(history *self, const commit_id *id, commit_note *out, arena *pool,
                           cg_error *err)
{
    git_commit *commit = NULL, *parent = NULL;
    cg_status status = enter(self, err);
    if (status == CG_OK && git_commit_lookup(&commit, self->repository, id) != 0)
        status = repository_fail(err, "cannot read the commit");
    if (status == CG_OK && git_commit_parentcount(commit) &&
        git_commit_parent(&parent, commit, 0) != 0)
        status = repository_fail(err, "cannot read the commit's parent (is the clone shallow?)");
    if (status == CG_OK) {
        out->parent = parent ? *git_commit_id(parent) : (commit_id){0};
        out->is_merge = git_commit_parentcount(commit) > 1;
        out->subject = arena_strdup(pool, slice_of(git_commit_summary(commit)));
    }
    git_commit_free(parent);
    git_commit_free(commit);
    return leave(self, status);
}

static cg_status resolve_range(history *self, const char *range, commit_id *from, commit_id *to,
                               cg_error *err)
{
    const char *dots = strstr(range, "..");
    bool from_fork = dots && dots[2] == '.';
    cg_status status = resolve(self, slice_of(dots ? dots + 2 + from_fork : range), to, err);
    if (status != CG_OK)
        return status;
    if (!dots)
        return first_parent(self, to, from, err);

    status = resolve(self, (slice){range, dots - range}, from, err);
    commit_id tip = *from;
    if (status == CG_OK && from_fork && git_merge_base(from, self->repository, &tip, to) != 0)
        return repository_fail(err, "the ends of the range have no common ancestor");
    return status;
}

cg_status history_range(history *self, const char *range, commit_id *from, commit_id *to,
                        cg_error *err)
{
    *from = *to = (commit_id){0};
    cg_status status = enter(self, err);
    return leave(self, status == CG_OK ? resolve_range(self, range, from, to, err) : status);
}

/* Returns libgit2's code. *out is NULL if the commit lacks the root's folder. */
static int root_tree(history *self, const commit_id *id, git_tree **out)
{
    git_commit *commit = NULL;
    git_object *folder = NULL;
    *out = NULL;
    int outcome = git_commit_lookup(&commit, self->repository, id);
    if (!outcome)
        outcome = git_commit_tree(out, commit);
    if (!outcome && *self->prefix) {
        git_object_lookup_bypath(&folder, (git_object *)*out, self->prefix, GIT_OBJECT_TREE);
        git_tree_free(*out);
        *out = (git_tree *)folder;
    }
    git_commit_free(commit);
    return outcome;
}

static cg_status step_back(history *self, commit_id *commit, tree_diff *out, cg_error *err)
{
    commit_id child = *commit;
    git_tree *before = NULL, *after = NULL;
    cg_status status = first_parent(self, &child, commit, err);
    if (status != CG_OK || root_tree(self, commit, &before) != 0)
        *commit = (commit_id){0};
    else if (root_tree(self, &child, &after) != 0 || tree_diff_of(out, before, after) != 0)
        status = repository_fail(err, "cannot read the commit's files");
    git_tree_free(before);
    git_tree_free(after);
    return status;
}

cg_status history_step_back(history *self, commit_id *commit, tree_diff *out, cg_error *err)
{
    cg_status status = enter(self, err);
    return leave(self, status == CG_OK ? step_back(self, commit, out, err) : status);
}

/* Listings. */

const stored_blob *blob_listing_find(const blob_listing *self, const char *path)
{
    uint64_t place = map_get(&self->places, hash_text(slice_of(path)));
    return place ? &self->blobs.items[place - 1] : NULL;
}

void blob_listing_free(blob_listing *self)
{
    vec_free(&self->blobs);
    map_free(&self->places);
    arena_free(&self->pool);
}

void blob_listing_add(blob_listing *self, stored_blob file)
{
    vec_push(&self->blobs, file);
    map_put(&self->places, hash_text(slice_of(file.path)), self->blobs.len);
}

static void add_blob(blob_listing *out, const char *path, const git_oid *blob, uint32_t mode)
{
    if (mode != GIT_FILEMODE_TREE)
        blob_listing_add(out, (stored_blob){.path = path, .blob = *blob, .mode = mode});
}

static int add_tree_entry(const char *folder, const git_tree_entry *entry, void *listing)
{
    blob_listing *out = listing;
    add_blob(out, arena_format(&out->pool, "%s%s", folder, git_tree_entry_name(entry)),
             git_tree_entry_id(entry), git_tree_entry_filemode(entry));
    return 0;
}

static cg_status list_commit(history *self, const commit_id *id, blob_listing *out, cg_error *err)
{
    git_tree *tree;
    int outcome = root_tree(self, id, &tree);
    if (tree)
        outcome = git_tree_walk(tree, GIT_TREEWALK_PRE, add_tree_entry, out);
    git_tree_free(tree);
    return outcome ? repository_fail(err, "cannot read the commit (is the clone shallow?)") : CG_OK;
}

static struct timespec time_of(git_index_time time)
{
    return (struct timespec){time.seconds, time.nanoseconds};
}

static int compare_times(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? COMPARE(a.tv_sec, b.tv_sec) : COMPARE(a.tv_nsec, b.tv_nsec);
}

/* A file as new as the index may have changed again within the same tick of the clock. */
static void note_status(stored_blob *file, const git_index_entry *entry, struct timespec written)
{
    file->is_sparse = entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE;
    if (!git_oid_equal(&file->blob, &entry->id) || file->mode != entry->mode ||
        compare_times(time_of(entry->mtime), written) >= 0)
        return;
    file->size = entry->file_size;
    file->inode = entry->ino;
    file->modified = time_of(entry->mtime);
    file->changed = time_of(entry->ctime);
}

/* Notes how git last saw the listed files, after adding the staged ones if `adds`. */
static cg_status read_index(history *self, bool adds, blob_listing *out, cg_error *err)
{
    git_index *index = NULL;
    struct stat info = {0};
    cg_status status = CG_OK;
    int outcome = self->staging_file ? git_index_open(&index, self->staging_file)
                                     : git_repository_index(&index, self->repository);
    if (outcome != 0 || git_index_read(index, false) != 0)
        status = repository_fail(err, "libgit2 cannot read the staging area");
    else if (adds && git_index_has_conflicts(index))
        status = cg_fail(err, CG_EREFUSED, "the staging area has unresolved conflicts");
    else
        stat(git_index_path(index), &info);

    for (size_t i = 0; status == CG_OK && i < git_index_entrycount(index); i++) {
        const git_index_entry *entry = git_index_get_byindex(index, i);
        if (!slice_starts_with(slice_of(entry->path), self->prefix))
            continue;
        const char *path = entry->path + strlen(self->prefix);
        if (adds && !(entry->flags_extended & GIT_INDEX_ENTRY_INTENT_TO_ADD))
            add_blob(out, arena_strdup(&out->pool, slice_of(path)), &entry->id, entry->mode);
        stored_blob *file = (stored_blob *)blob_listing_find(out, path);
        if (file)
            note_status(file, entry, info.st_mtim);
    }
    git_index_free(index);
    return status;
}

cg_status history_list(history *self, const commit_id *commit, blob_listing *out, cg_error *err)
{
    cg_status status = enter(self, err);
    if (status != CG_OK || (commit && git_oid_is_zero(commit)))
        return leave(self, status);
    if (!commit)
        return leave(self, read_index(self, true, out, err));

    /* For a commit the index only saves reading blobs, so it may be unreadable. */
    status = list_commit(self, commit, out, err);
    read_index(self, false, out, NULL);
    return leave(self, status);
}

bool stored_blob_is_on_disk(const stored_blob *self, const struct stat *info)
{
    return self->size == info->st_size && self->inode == (uint32_t)info->st_ino &&
           !compare_times(self->modified, info->st_mtim) &&
           !compare_times(self->changed, info->st_ctim);
}

/* Blobs. */

static bool trusts_file_modes(history *self)
{
    git_config *settings = NULL;
    int trusts = true;
    if (git_repository_config(&settings, self->repository) == 0)
        git_config_get_bool(&trusts, settings, "core.fileMode");
    git_config_free(settings);
    return trusts;
}

/* A file that was committed with CRLF keeps its blob, whatever the filters would now make of it. */
static void hash_file(history *self, stored_blob *file, const char *absolute, mode_t mode)
{
    git_oid raw;
    if (git_odb_hashfile(&raw, absolute, GIT_OBJECT_BLOB) != 0 ||
        (!git_oid_equal(&raw, &file->blob) &&
         git_repository_hashfile(&file->blob, self->repository, absolute, GIT_OBJECT_BLOB, NULL)))
        file->blob = (git_oid){0};
    if (!stored_blob_is_file(file) || trusts_file_modes(self))
        file->mode = mode & S_IXUSR ? GIT_FILEMODE_BLOB_EXECUTABLE : GIT_FILEMODE_BLOB;
}

static void hash_link(stored_blob *file, const char *absolute)
{
    char target[PATH_MAX];
    ssize_t len = readlink(absolute, target, sizeof target);
    git_odb_hash(&file->blob, target, MAX(len, 0), GIT_OBJECT_BLOB);
    file->mode = GIT_FILEMODE_LINK;
}

/* One that is not checked out stays at its commit. */
static void hash_submodule(stored_blob *file, const char *absolute)
{
    git_repository *nested = NULL;
    if (git_repository_open(&nested, absolute) == 0)
        git_reference_name_to_id(&file->blob, nested, "HEAD");
    git_repository_free(nested);
    file->mode = GIT_FILEMODE_COMMIT;
}

void history_hash(history *self, stored_blob *file, const struct stat *info)
{
    char *absolute = cg_format("%s/%s", self->root, file->path);
    bool is_open = enter(self, NULL) == CG_OK;
    if (is_open && S_ISREG(info->st_mode))
        hash_file(self, file, absolute, info->st_mode);
    else if (is_open && S_ISLNK(info->st_mode))
        hash_link(file, absolute);
    else if (is_open && S_ISDIR(info->st_mode))
        hash_submodule(file, absolute);
    else
        file->blob = (git_oid){0};
    leave(self, CG_OK);
    free(absolute);
}

static cg_status read_blob(history *self, const stored_blob *file, bool as_checked_out, strbuf *out,
                           cg_error *err)
{
    git_blob *blob = NULL;
    git_buf filtered = {0};
    char *path = cg_format("%s%s", self->prefix, file->path);
    cg_status status = CG_OK;

    /* Filters read attributes from the index, and do nothing where libgit2 cannot. */
    int outcome = git_blob_lookup(&blob, self->repository, &file->blob);
    if (outcome == GIT_ENOTFOUND)
        status = cg_fail(err, CG_ENOTFOUND, "this clone lacks its content");
    else if (outcome)
        status = repository_fail(err, "git's copy is unreadable");
    else if (as_checked_out && git_blob_filter(&filtered, blob, path, NULL) == 0 && filtered.size)
        strbuf_add(out, (slice){filtered.ptr, filtered.size});
    else
        strbuf_add(out, (slice){git_blob_rawcontent(blob), git_blob_rawsize(blob)});
    git_buf_dispose(&filtered);
    git_blob_free(blob);
    free(path);
    return status;
}

cg_status history_read(history *self, const stored_blob *file, bool as_checked_out, strbuf *out,
                       cg_error *err)
{
    strbuf_truncate(out, 0);
    cg_status status = enter(self, err);
    return leave(self, status == CG_OK ? read_blob(self, file, as_checked_out, out, err) : status);
}
