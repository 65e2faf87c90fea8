/* rewrite.c: the journal is a list of fields, each ended by a NUL:
 *
 *   file PATH OLD-HASH NEW-HASH     for each file
 *   move FROM TO                    for each move
 *   ready                           once every draft is on the disk
 *
 * A draft is gone once it has replaced its file, and so is the source of a move that was made. */
#include "workspace/rewrite.h"

#include <inttypes.h>

#include "base/pool_vec.h"
#include "config/root.h"
#include "lang/common/spelling.h"
#include "system/lock.h"
#include "workspace/internal.h"

#define DRAFT_SUFFIX ".codegraph-draft"

typedef struct {
    const char *path, *old_hash, *new_hash;
} journal_file;

typedef struct {
    workspace *base;
    arena pool;
    const char *path;
    descriptor lock;
    VEC(journal_file) files;
    VEC(path_move) moves;
    bool is_ready;
} journal;

static const char *absolute(journal *self, const char *path)
{
    return path_seen_from(&self->pool, slice_of(self->base->root), path);
}

static const char *draft_of(journal *self, const char *path)
{
    slice whole = slice_of(absolute(self, path));
    return arena_format(&self->pool, "%.*s/.%.*s" DRAFT_SUFFIX, SLICE_ARGS(path_folder(whole)),
                        SLICE_ARGS(path_name(whole)));
}

static const char *hash_of(journal *self, slice text)
{
    content_key key = hash_content(text, 0);
    return arena_format(&self->pool, "%016" PRIx64 "%016" PRIx64, key.high, key.low);
}

static bool has_hash(journal *self, const char *path, const char *hash)
{
    strbuf text = {0};
    bool has = file_read(&text, absolute(self, path), LINES_MAX_TEXT, NULL) == CG_OK &&
               strcmp(hash_of(self, strbuf_slice(&text)), hash) == 0;
    strbuf_free(&text);
    return has;
}

/* Prefixes the message of a failure with what was being done. */
static cg_status explain(cg_status status, cg_error *err, const char *verb, const char *path)
{
    cg_error cause = *err;
    return status == CG_OK
               ? CG_OK
               : cg_fail(err, CG_EIO, "cannot %s %s: %.300s", verb, path, cause.message);
}

/* The journal. */

static journal journal_of(workspace *base)
{
    journal self = {base, .lock = NO_DESCRIPTOR};
    index_config settings;
    workspace_copy_settings(base, &settings);
    char *state = config_state_folder(&settings);
    self.path =
        arena_format(&self.pool, "%s/writes/%s", state, hash_of(&self, slice_of(base->root)));
    free(state);
    index_config_free(&settings);
    return self;
}

static void journal_close(journal *self)
{
    lock_release(self->lock);
    arena_free(&self->pool);
}

static void add_field(strbuf *out, const char *text)
{
    strbuf_add(out, (slice){text, strlen(text) + 1});
}

static cg_status journal_save(journal *self, cg_error *err)
{
    strbuf out = {0};
    vec_each(file, &self->files) {
        add_field(&out, "file");
        add_field(&out, file->path);
        add_field(&out, file->old_hash);
        add_field(&out, file->new_hash);
    }
    vec_each(move, &self->moves) {
        add_field(&out, "move");
        add_field(&out, move->from);
        add_field(&out, move->to);
    }
    if (self->is_ready)
        add_field(&out, "ready");
    cg_status status =
        folder_make(arena_strdup(&self->pool, path_folder(slice_of(self->path))), err);
    if (status == CG_OK)
        status = file_replace(self->path, strbuf_slice(&out), err);
    strbuf_free(&out);
    return status;
}

static const char *take_field(journal *self, slice *rest)
{
    slice field = SLICE("");
    slice_next(rest, '\0', &field);
    return arena_strdup(&self->pool, field);
}

static void journal_load(journal *self)
{
    strbuf text = {0};
    file_read(&text, self->path, LINES_MAX_TEXT, NULL);
    for (slice rest = strbuf_slice(&text); rest.len;) {
        const char *kind = take_field(self, &rest), *first = take_field(self, &rest),
                   *second = take_field(self, &rest);
        self->is_ready |= strcmp(kind, "ready") == 0;
        if (strcmp(kind, "file") == 0) {
            journal_file file = {first, second, take_field(self, &rest)};
            pool_push(&self->pool, &self->files, file);
        } else if (strcmp(kind, "move") == 0) {
            pool_push(&self->pool, &self->moves, (path_move){first, second});
        }
    }
    strbuf_free(&text);
}

/* Removes the drafts that are left, and the journal. */
static void journal_end(journal *self)
{
    vec_each(file, &self->files) {
        file_remove(draft_of(self, file->path), NULL);
        workspace_note_change(self->base, file->path);
    }
    vec_each(move, &self->moves) {
        workspace_note_change(self->base, move->from);
        workspace_note_change(self->base, move->to);
    }
    file_remove(self->path, NULL);
}

/* Checks. */

static bool exists(const void *nothing, const char *path)
{
    (void)nothing;
    return file_exists(path);
}

/* A path through a link would write elsewhere than it says. */
static cg_status check_path(workspace *self, const char *path, cg_error *err)
{
    char *real = NULL, *prefix = cg_format("%s/", self->root);
    cg_status status = root_confine_file(&real, self->root, path, err);
    if (status == CG_OK && (!*path || strcmp(real, path) != 0))
        status = cg_fail(
            err, CG_EREFUSED,
            *path ? "%s is reached through a symbolic link" : "the root%s cannot be moved", path);
    else if (status == CG_OK && has_part_among(slice_of(path), ".git"))
        status = cg_fail(err, CG_EREFUSED, "%s is git's own", path);
    else if (status == CG_OK &&
             path_is_in_installation(slice_of(path), (file_tree){exists, NULL, prefix}))
        status = cg_fail(err, CG_EREFUSED, "%s is a dependency's", path);
    free(prefix);
    free(real);
    return status;
}

cg_status workspace_check_move(workspace *self, path_move move, cg_error *err)
{
    journal paths = {self};
    cg_status status = check_path(self, move.from, err);
    if (status == CG_OK)
        status = check_path(self, move.to, err);
    if (status == CG_OK && file_lstat(absolute(&paths, move.from)).problem)
        status = cg_fail(err, CG_ENOTFOUND, "there is no file or folder %s", move.from);
    else if (status == CG_OK && file_lstat(absolute(&paths, move.to)).kind != PATH_MISSING)
        status = cg_fail(err, CG_EREFUSED, "%s exists", move.to);
    else if (status == CG_OK && path_is_within(slice_of(move.to), slice_of(move.from)))
        status = cg_fail(err, CG_EINVAL, "%s cannot be moved into itself", move.from);
    else if (status == CG_OK &&
             file_exists(absolute(&paths, arena_format(&paths.pool, "%s/.git", move.from))))
        status =
            cg_fail(err, CG_EREFUSED, "%s is a repository of its own: move it with git", move.from);
    arena_free(&paths.pool);
    return status;
}

static cg_status check_change(journal *self, cg_error *err)
{
    cg_status status = CG_OK;
    vec_each(file, &self->files) {
        status = status == CG_OK ? check_path(self->base, file->path, err) : status;
        if (status == CG_OK && !has_hash(self, file->path, file->old_hash))
            status = cg_fail(err, CG_EREFUSED,
                             "%s has changed on disk, or has unsaved edits; nothing was written",
                             file->path);
    }
    vec_each(move, &self->moves)
        status = status == CG_OK ? workspace_check_move(self->base, *move, err) : status;
    return status;
}

/* Writing. */

static cg_status write_draft(journal *self, const char *path, slice text, cg_error *err)
{
    file_remove(draft_of(self, path), NULL);
    return explain(file_write_like(draft_of(self, path), text, absolute(self, path), err), err,
                   "write", path);
}

static cg_status take_draft(journal *self, const char *path, cg_error *err)
{
    return explain(file_rename(draft_of(self, path), absolute(self, path), err), err, "replace",
                   path);
}

static cg_status make_folders(journal *self, slice folder, cg_error *err)
{
    const char *path = absolute(self, arena_strdup(&self->pool, folder));
    if (file_stat(path).kind == PATH_FOLDER)
        return CG_OK;
    cg_status status = make_folders(self, path_folder(folder), err);
    return status == CG_OK ? folder_make_new(path, true, err) : status;
}

static cg_status make_move(journal *self, const char *from, const char *to, cg_error *err)
{
    cg_status status = make_folders(self, path_folder(slice_of(to)), err);
    if (status == CG_OK)
        status = file_rename(absolute(self, from), absolute(self, to), err);
    return explain(status, err, "move", from);
}

static bool is_made(journal *self, path_move move)
{
    return file_lstat(absolute(self, move.from)).kind == PATH_MISSING;
}

/* Does what is still to do. */
static cg_status carry_out(journal *self, cg_error *err)
{
    cg_status status = CG_OK;
    vec_each(file, &self->files)
        if (status == CG_OK && file_exists(draft_of(self, file->path)))
            status = take_draft(self, file->path, err);
    vec_each(move, &self->moves)
        if (status == CG_OK && !is_made(self, *move))
            status = make_move(self, move->from, move->to, err);
    vec_each(file, &self->files)
        file_sync_name(absolute(self, file->path));
    return status;
}

/* False if something could not be put back. */
static bool undo(journal *self, const worktree_change *change)
{
    cg_error ignored;
    bool is_undone = true;
    vec_each(move, &self->moves)
        if (is_made(self, *move))
            is_undone &= make_move(self, move->to, move->from, &ignored) == CG_OK;
    for (uint32_t i = 0; i < change->file_count; i++) {
        const char *path = change->files[i].path;
        if (has_hash(self, path, self->files.items[i].new_hash))
            is_undone &= write_draft(self, path, change->files[i].text, &ignored) == CG_OK &&
                         take_draft(self, path, &ignored) == CG_OK;
    }
    return is_undone;
}

/* The files are checked again after the slow part, which is to get the drafts on the disk. */
static cg_status write_change(journal *self, const worktree_change *change, cg_error *err)
{
    cg_status status = journal_save(self, err);
    for (uint32_t i = 0; status == CG_OK && i < change->file_count; i++)
        status = write_draft(self, change->files[i].path, change->files[i].new_text, err);
    self->is_ready = true;
    if (status == CG_OK)
        status = journal_save(self, err);
    if (status == CG_OK)
        status = check_change(self, err);
    if (status != CG_OK || carry_out(self, err) == CG_OK)
        return status;
    cg_error cause = *err;
    return cg_fail(err, CG_EIO, "%.400s; %s", cause.message,
                   undo(self, change) ? "nothing was changed"
                                      : "SOME FILES ARE CHANGED, and could not be put back");
}

cg_status workspace_rewrite(workspace *self, const worktree_change *change, cg_error *err)
{
    journal entry = journal_of(self);
    for (const file_rewrite *each = change->files; each < change->files + change->file_count;
         each++) {
        journal_file file = {each->path, hash_of(&entry, each->text),
                             hash_of(&entry, each->new_text)};
        pool_push(&entry.pool, &entry.files, file);
    }
    for (uint32_t i = 0; i < change->move_count; i++)
        pool_push(&entry.pool, &entry.moves, change->moves[i]);
    cg_status status = lock_take(&entry.lock, self->root, true, err);
    if (status == CG_OK)
        status = check_change(&entry, err);
    if (status == CG_OK) {
        status = write_change(&entry, change, err);
        journal_end(&entry);
    }
    journal_close(&entry);
    return status;
}

/* Recovery. */

/* A journal that another writer has is no sign of an interruption. */
bool workspace_has_unfinished_rewrite(workspace *self)
{
    journal entry = journal_of(self);
    bool has = file_exists(entry.path) && lock_take(&entry.lock, self->root, true, NULL) == CG_OK &&
               file_exists(entry.path);
    journal_close(&entry);
    return has;
}

/* Whether it had begun, and each file is as that left it. Files are all written before any move. */
static bool may_finish(journal *self)
{
    bool has_moved = false, has_begun = false, is_untouched = self->is_ready;
    vec_each(move, &self->moves) {
        has_moved |= is_made(self, *move);
        is_untouched &=
            is_made(self, *move) || workspace_check_move(self->base, *move, NULL) == CG_OK;
    }
    vec_each(file, &self->files) {
        bool is_done = !file_exists(draft_of(self, file->path));
        has_begun |= is_done;
        is_untouched &=
            has_moved || has_hash(self, file->path, is_done ? file->new_hash : file->old_hash);
    }
    return is_untouched && (has_begun || has_moved);
}

cg_status workspace_recover_rewrite(workspace *self, bool *is_finished, cg_error *err)
{
    journal entry = journal_of(self);
    cg_status status = lock_take(&entry.lock, self->root, true, err);
    journal_load(&entry);
    *is_finished = status == CG_OK && may_finish(&entry);
    if (*is_finished)
        status = carry_out(&entry, err);
    if (status == CG_OK)
        journal_end(&entry);
    journal_close(&entry);
    return status;
}
