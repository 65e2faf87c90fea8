#include "analysis/review/settings.h"

#include "base/pool_vec.h"
#include "config/root.h"
#include "workspace/baseline.h"
#include "workspace/listing.h"

static void read_disk(workspace *base, strbuf *out)
{
    root_read_file(out, workspace_root(base), CONFIG_PROJECT_FILE, CONFIG_MAX_BYTES, NULL);
}

/* False if the listing lacks the file. A link is followed only within the listing. */
static bool read_stored(workspace *base, const blob_listing *files, strbuf *out)
{
    const stored_blob *file = blob_listing_find(files, CONFIG_PROJECT_FILE);
    if (!file)
        return false;
    history_read(workspace_history(base), file, false, out, NULL);
    if (stored_blob_is_file(file))
        return true;

    arena pool = {0};
    const char *target = path_join(&pool, SLICE(""), slice_of(strbuf_text(out)));
    file = target ? blob_listing_find(files, target) : NULL;
    if (file)
        history_read(workspace_history(base), file, false, out, NULL);
    else
        strbuf_truncate(out, 0);
    arena_free(&pool);
    return true;
}

/* Reads the project's file from disk. False if there is none, or git ignores it. */
static bool read_worktree(workspace *base, const blob_listing *before, strbuf *out)
{
    read_disk(base, out);
    if (!out->len || blob_listing_find(before, CONFIG_PROJECT_FILE))
        return out->len;
    change_set scope = {0};
    change_set_add(&scope, SLICE(CONFIG_PROJECT_FILE), false);
    blob_listing found = {0};
    worktree_list(&found, base, before, &scope);
    bool is_listed = found.blobs.len;
    blob_listing_free(&found);
    change_set_free(&scope);
    return is_listed;
}

static bool head_has_file(workspace *base)
{
    commit_id head;
    blob_listing files = {0};
    bool has = history_head(workspace_history(base), &head, NULL) == CG_OK &&
               history_list(workspace_history(base), &head, &files, NULL) == CG_OK &&
               blob_listing_find(&files, CONFIG_PROJECT_FILE);
    blob_listing_free(&files);
    return has;
}

/* Whether the file is on disk and not in HEAD: it is then the user's own, or their CI wrote it. */
static bool has_local_file(workspace *base)
{
    strbuf text = {0};
    read_disk(base, &text);
    bool has = text.len && !head_has_file(base);
    strbuf_free(&text);
    return has;
}

static const char *value_of(arena *pool, const config *settings, const config_key *key)
{
    strbuf json = {0};
    config_write_value(settings, key, &json, NULL);
    return pool_take(pool, &json);
}

static void list_changes(review_settings *self, const config *loaded, slice before, slice after)
{
    config old, new, unforced = {.user_file = loaded->user_file};
    config_with_project(&old, &unforced, before);
    config_with_project(&new, &unforced, after);
    for (const config_key *key = config_keys; key->name; key++) {
        setting_change change = {key, value_of(&self->pool, &old, key),
                                 value_of(&self->pool, &new, key)};
        if (strcmp(change.before, change.after) != 0)
            vec_push(&self->changes, change);
    }
    config_free(&old);
    config_free(&new);
}

void review_settings_find(review_settings *out, const view *current, const config *loaded,
                          const project_state *before, const project_state *after)
{
    *out = (review_settings){0};
    if (!before) {
        config_copy(&out->judging, loaded);
        return;
    }
    workspace *base = view_workspace(current);
    strbuf old = {0}, new = {0};
    bool had = read_stored(base, project_state_files(before), &old);
    bool has = after ? read_stored(base, project_state_files(after), &new)
                     : read_worktree(base, project_state_files(before), &new);
    if (!had && !has && has_local_file(base)) {
        config_copy(&out->judging, loaded);
    } else {
        config_with_project(&out->judging, loaded, strbuf_slice(&old));
        list_changes(out, loaded, strbuf_slice(&old), strbuf_slice(&new));
    }
    strbuf_free(&old);
    strbuf_free(&new);
}

void review_settings_free(review_settings *self)
{
    config_free(&self->judging);
    vec_free(&self->changes);
    arena_free(&self->pool);
}
