#include "vcs/checkout.h"

#include "base/path.h"
#include "vcs/remote.h"
#include "vcs/repository.h"

cg_status checkout_open(checkout *out, arena *pool, const char *root, cg_error *err)
{
    *out = (checkout){0};
    if (!worktree_around(&out->tree, pool, root))
        return cg_fail(err, CG_ENOTFOUND, "%s is not in a git repository", root);
    out->prefix = worktree_prefix(&out->tree, pool, root);
    return repository_open(&out->repository, root, err);
}

const char *checkout_branch(const checkout *self, arena *pool)
{
    git_reference *head = NULL;
    const char *target = git_reference_lookup(&head, self->repository, "HEAD") == 0
                             ? git_reference_symbolic_target(head)
                             : NULL;
    const char *branch = target && slice_starts_with(slice_of(target), BRANCHES)
                             ? arena_strdup(pool, slice_of(target + strlen(BRANCHES)))
                             : NULL;
    git_reference_free(head);
    return branch;
}

bool checkout_is_shallow(const checkout *self)
{
    char *path = cg_format("%s/shallow", self->tree.common_dir);
    bool exists = file_exists(path);
    free(path);
    return exists;
}

int checkout_root_tree(const checkout *self, const commit_id *id, git_tree **out)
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

/* Listings. */

typedef enum {
    ADD_NONE,
    ADD_STAGED,
    ADD_TRACKED,
} additions;

/* One pass over the index. */
typedef struct {
    const checkout *place;
    additions adds;
    blob_listing *out;
    attributes *rules;
    uint64_t written_ns; /* When the index was last written. */
    const char *problem; /* Why the staging area is no state that could be committed. */
} index_pass;

/* A file as new as the index may have changed again within the same tick of the clock. */
static void note_entry(stored_blob *file, const index_entry *entry, uint64_t written_ns)
{
    file->staged_blob = entry->id;
    file->staged_mode = entry->mode;
    file->is_sparse = entry->skips_worktree;
    file->is_assumed = entry->assume_unchanged;
    if (entry->status.modified_ns < written_ns)
        file->status = entry->status;
}

static void take_entry(void *context, const index_entry *entry)
{
    static const git_oid unknown;
    index_pass *self = context;
    if (slice_is(path_name(entry->path), ATTRIBUTES_FILE))
        attributes_note_staged(self->rules, entry->path, &entry->id);
    if (entry->is_conflict)
        self->problem = "the staging area has unresolved conflicts";
    if (!slice_starts_with(entry->path, self->place->prefix))
        return;
    if (entry->mode == GIT_FILEMODE_TREE) {
        self->problem = "the clone lacks a folder of its sparse index";
        return;
    }

    const char *path = entry->path.ptr + strlen(self->place->prefix);
    bool has_blob = !entry->is_conflict && !entry->intent_to_add;
    if (self->adds >= (has_blob ? ADD_STAGED : ADD_TRACKED) && !blob_listing_find(self->out, path))
        blob_listing_add(self->out,
                         (stored_blob){.path = arena_strdup(&self->out->pool, slice_of(path)),
                                       .blob = has_blob ? entry->id : unknown,
                                       .mode = entry->mode});
    stored_blob *file = (stored_blob *)blob_listing_find(self->out, path);
    if (file && has_blob)
        note_entry(file, entry, self->written_ns);
}

/* Tells each listed file what the index and the attributes say of it, after any additions. */
static cg_status read_index(const checkout *self, additions adds, blob_listing *out, cg_error *err)
{
    gitconfig settings;
    gitconfig_load(&settings, &self->tree, NULL);
    const char *path = self->staging_file
                           ? self->staging_file
                           : arena_format(&settings.pool, "%s/index", self->tree.git_dir);
    index_pass pass = {self, adds, out, attributes_new(self->repository, &self->tree, &settings),
                       file_stat(path).modified_ns};
    cg_status status =
        index_read(path, &self->tree, &settings, (index_visitor){take_entry, &pass}, err);

    strbuf whole = {0};
    vec_each(file, &out->blobs) {
        strbuf_truncate(&whole, 0);
        strbuf_puts(&whole, self->prefix);
        strbuf_puts(&whole, file->path);
        if (stored_blob_is_file(file))
            file->how = conversion_of(pass.rules, &settings, whole.data);
    }
    strbuf_free(&whole);
    attributes_free(pass.rules);
    gitconfig_free(&settings);
    if (status == CG_OK && adds == ADD_STAGED && pass.problem)
        return cg_fail(err, CG_EREFUSED, "%s", pass.problem);
    return status == CG_OK ? CG_OK : CG_EIO;
}

static int add_tree_entry(const char *folder, const git_tree_entry *entry, void *listing)
{
    blob_listing *out = listing;
    if (git_tree_entry_type(entry) != GIT_OBJECT_TREE)
        blob_listing_add(
            out, (stored_blob){arena_format(&out->pool, "%s%s", folder, git_tree_entry_name(entry)),
                               *git_tree_entry_id(entry), git_tree_entry_filemode(entry)});
    return 0;
}

cg_status checkout_list(const checkout *self, const commit_id *commit, blob_listing *out,
                        cg_error *err)
{
    if (!commit)
        return read_index(self, ADD_STAGED, out, err);
    if (git_oid_is_zero(commit))
        return CG_OK;

    git_tree *tree;
    int outcome = checkout_root_tree(self, commit, &tree);
    if (tree)
        outcome = git_tree_walk(tree, GIT_TREEWALK_PRE, add_tree_entry, out);
    git_tree_free(tree);
    if (outcome)
        return repository_fail(err, "cannot read the commit (is the clone shallow?)");

    /* For a commit the index only saves reading blobs, so it may be unreadable. */
    read_index(self, ADD_NONE, out, NULL);
    return CG_OK;
}

cg_status checkout_list_tracked(const checkout *self, blob_listing *out, cg_error *err)
{
    return read_index(self, ADD_TRACKED, out, err);
}

/* Blobs. */

cg_status checkout_read(const checkout *self, const stored_blob *file, bool as_checked_out,
                        strbuf *out, cg_error *err)
{
    strbuf_truncate(out, 0);
    git_blob *blob = NULL;
    int outcome = git_blob_lookup(&blob, self->repository, &file->blob);
    if (outcome == GIT_ENOTFOUND)
        return cg_fail(err, CG_ENOTFOUND, "this clone lacks its content");
    if (outcome)
        return repository_fail(err, "git's copy is unreadable");
    strbuf_add(out, (slice){git_blob_rawcontent(blob), git_blob_rawsize(blob)});
    git_blob_free(blob);
    if (as_checked_out)
        convert_to_disk(file->how, &file->blob, out);
    return CG_OK;
}
