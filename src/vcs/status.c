#include "vcs/status.h"

#include "system/folder.h"
#include "system/paths.h"
#include "vcs/repository.h"

enum {
    MAX_READ_BYTES = 64 << 20 /* A larger file is hashed as it is, and never held in memory. */
};

static bool is_turned_off(const checkout *place, const char *setting)
{
    gitconfig settings;
    gitconfig_load(&settings, &place->tree, NULL);
    bool is_off = !gitconfig_is_true(&settings, setting, true);
    gitconfig_free(&settings);
    return is_off;
}

/* Some file systems have no links, or make every file executable. */
static uint32_t mode_of_file(const checkout *place, const stored_blob *file, bool is_executable)
{
    uint32_t seen = is_executable ? GIT_FILEMODE_BLOB_EXECUTABLE : GIT_FILEMODE_BLOB;
    uint32_t known = file->staged_mode ? file->staged_mode : file->mode;
    bool is_link = known == GIT_FILEMODE_LINK;
    bool keeps = seen != known && (git_mode_is_file(known) || is_link) &&
                 is_turned_off(place, is_link ? "core.symlinks" : "core.filemode");
    return keeps ? known : seen;
}

static bool staged_blob_has_crlf(const checkout *place, const stored_blob *file)
{
    strbuf text = {0};
    checkout_read(place, &(stored_blob){.blob = file->staged_blob}, false, &text, NULL);
    bool has = slice_contains(strbuf_slice(&text), "\r\n");
    strbuf_free(&text);
    return has;
}

static git_oid hash_bytes(const strbuf *text)
{
    git_oid id;
    git_odb_hash(&id, strbuf_text(text), text->len, GIT_OBJECT_BLOB);
    return id;
}

static git_oid hash_file(const checkout *place, const stored_blob *file, const char *path,
                         strbuf *text)
{
    git_oid id = {0};
    if (file_read(text, path, MAX_READ_BYTES, NULL) == CG_OK) {
        id = hash_bytes(text);
    } else {
        strbuf_free(text);
        git_odb_hashfile(&id, path, GIT_OBJECT_BLOB);
    }
    if (git_oid_equal(&id, &file->staged_blob))
        return id;
    if (file->how.is_filtered) {
        strbuf_free(text);
        return (git_oid){0};
    }

    conversion how = file->how;
    how.is_text &= slice_contains(strbuf_slice(text), "\r\n") &&
                   !(how.is_detected && staged_blob_has_crlf(place, file));
    if (!text->len || (!how.is_text && !how.has_ident))
        return id;
    convert_to_blob(how, text);
    return hash_bytes(text);
}

static git_oid hash_link(const char *path, strbuf *text)
{
    path_buffer target;
    if (path_read_link(target, path))
        strbuf_puts(text, target);
    return hash_bytes(text);
}

/* A submodule that is not checked out stays at its commit. */
static git_oid hash_submodule(const stored_blob *file, const char *path)
{
    arena pool = {0};
    worktree tree;
    git_repository *nested = NULL;
    git_oid id = file->staged_blob;
    if (worktree_at(&tree, &pool, path) && repository_open(&nested, path, NULL) == CG_OK)
        git_reference_name_to_id(&id, nested, "HEAD");
    git_repository_free(nested);
    arena_free(&pool);
    return id;
}

void status_hash(const checkout *place, stored_blob *file, const file_info *info, strbuf *content)
{
    if (info->kind != PATH_FOLDER && staged_blob_is_on_disk(file, info)) {
        file->blob = file->staged_blob;
        file->mode = file->staged_mode;
        return;
    }
    char *path = cg_format("%s/%s%s", place->tree.top, place->prefix, file->path);
    strbuf unwanted = {0}, *text = content ? content : &unwanted;
    if (info->kind == PATH_FILE) {
        file->blob = hash_file(place, file, path, text);
        file->mode = mode_of_file(place, file, info->is_executable);
    } else if (info->kind == PATH_LINK) {
        file->blob = hash_link(path, text);
        file->mode = GIT_FILEMODE_LINK;
    } else if (info->kind == PATH_FOLDER) {
        file->blob = hash_submodule(file, path);
        file->mode = GIT_FILEMODE_COMMIT;
    } else {
        file->blob = (git_oid){0};
    }
    strbuf_free(&unwanted);
    free(path);
}

static void compare_tracked(disk_status *out, const checkout *place, file_prober *disk,
                            const stored_blob *tracked, bool keeps_content)
{
    const stored_blob *old = blob_listing_find(&out->committed, tracked->path);
    disk_change change = {old ? *old : (stored_blob){tracked->path}, *tracked};
    file_info info;
    if (!tracked->is_sparse && !tracked->is_assumed) {
        if (file_probe(disk, tracked->path, &info) &&
            (info.kind != PATH_FOLDER || tracked->mode == GIT_FILEMODE_COMMIT))
            status_hash(place, &change.after, &info, keeps_content ? &change.content : NULL);
        else
            change.after = (stored_blob){tracked->path, .how = tracked->how};
    }
    if (change.before.mode == change.after.mode &&
        git_oid_equal(&change.before.blob, &change.after.blob))
        strbuf_free(&change.content);
    else
        vec_push(&out->changes, change);
}

cg_status status_against(disk_status *out, const checkout *place, const commit_id *commit,
                         bool keeps_content, cg_error *err)
{
    *out = (disk_status){0};
    cg_status status = checkout_list(place, commit, &out->committed, err);
    if (status == CG_OK)
        status = checkout_list_tracked(place, &out->tracked, err);
    if (status != CG_OK)
        return status;

    const char *root = arena_format(&out->tracked.pool, "%s/%s", place->tree.top, place->prefix);
    folder_handle *folder;
    if (folder_open(&folder, root, NULL) != CG_OK)
        return cg_fail(err, CG_EIO, "cannot open %s", root);
    file_prober disk = {folder};
    vec_each(file, &out->tracked.blobs)
        compare_tracked(out, place, &disk, file, keeps_content);
    folder_close(folder);
    file_prober_free(&disk);

    vec_each(file, &out->committed.blobs)
        if (!blob_listing_find(&out->tracked, file->path))
            vec_push(&out->changes, (disk_change){*file, {file->path, .how = file->how}});
    vec_sort_by_text(&out->changes, after.path);
    return CG_OK;
}

void status_free(disk_status *self)
{
    vec_each(change, &self->changes)
        strbuf_free(&change->content);
    vec_free(&self->changes);
    blob_listing_free(&self->committed);
    blob_listing_free(&self->tracked);
}
