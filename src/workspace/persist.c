/* persist.c: saving a workspace as a snapshot, and loading one. */
#include "store/gc.h"
#include "system/stamp.h"
#include "workspace/internal.h"

/* The edges of a root that is itself a package depend on its name, which another worktree does not
 * share. */
static bool root_is_package(const snapshot *stored)
{
    for (const language *const *lang = languages; *lang; lang++) {
        const char *marker = (*lang)->ecosystem->package_file;
        for (uint32_t i = 0; marker && i < stored->seen.len; i++)
            if (strcmp(stored->seen.items[i].path, marker) == 0)
                return true;
    }
    return false;
}

void workspace_load(workspace *self)
{
    self->loaded = true;
    snapshot_source found = store_load(self->store, &self->unrestored);
    if (found == SNAPSHOT_BORROWED && root_is_package(&self->unrestored))
        snapshot_free(&self->unrestored);

    if (found == SNAPSHOT_OWN)
        installed_disk_restore(self->installed, &self->unrestored);

    uv_mutex_lock(&self->lock);
    vec_each(file, &self->unrestored.seen) {
        if (found != SNAPSHOT_OWN)
            file->stamp = STAMP_NONE;
        file_table_put(&self->files, file);
    }
    self->version++;
    if (found == SNAPSHOT_OWN)
        self->saved_version = self->version;
    uv_mutex_unlock(&self->lock);
}

/* The shared store keeps the facts of dependencies for as long as a snapshot there names them. */
static cg_status share_dependencies(workspace *self, const snapshot *listed, const graph *linked,
                                    cg_error *err)
{
    snapshot needed = {0};
    vec_each(file, &listed->linked)
        if (path_is_installed(file->path))
            vec_push(&needed.linked, *file);
    strbuf record = {0};
    snapshot_encode_seen(&record, NULL, 0);
    snapshot_encode_probes(&record, 0, &needed.probes);
    snapshot_encode_linked(&record, needed.linked.items, needed.linked.len);
    uint64_t digest = hash_text(strbuf_slice(&record));
    cg_status status = CG_OK;
    if (needed.linked.len && digest != self->shared_digest) {
        status = store_save(self->shared_store, strbuf_slice(&record), &needed, linked, err);
        store_tidy(self->shared_store, false);
    }
    self->shared_digest = status == CG_OK ? digest : 0;
    strbuf_free(&record);
    snapshot_free(&needed);
    return status;
}

/* Releases the update lock as early as it can: a graph is immutable, but an unrestored snapshot is
 * not. */
static cg_status write_snapshot(workspace *self, cg_error *err)
{
    strbuf record = {0};
    snapshot_encode_seen(&record, self->files.files.items, self->files.files.len);
    installed_disk_encode(self->installed, &record);

    graph *linked = self->graph;
    snapshot of_graph = {0};
    if (linked) {
        graph_retain(linked);
        update_lock_release(self);
        snapshot_list_graph(&of_graph, linked);
    }
    const snapshot *listed = linked ? &of_graph : &self->unrestored;
    snapshot_encode_linked(&record, listed->linked.items, listed->linked.len);
    cg_status status = share_dependencies(self, listed, linked, err);
    if (status == CG_OK)
        status = store_save(self->store, strbuf_slice(&record), listed, linked, err);

    /* Both cases mean that the store has lost blobs that this graph or snapshot needs. */
    if (linked ? graph_is_damaged(linked) : status == CG_ECORRUPT) {
        uv_mutex_lock(&self->lock);
        self->needs_rebuild |= self->graph == linked;
        uv_mutex_unlock(&self->lock);
    }
    if (linked)
        graph_release(linked);
    else
        update_lock_release(self);
    snapshot_free(&of_graph);
    strbuf_free(&record);
    return status;
}

static void record_outcome(workspace *self, uint64_t version, cg_status status, cg_error *err)
{
    if (status != CG_OK)
        cg_error_set(err, "the index is not saved, so answers come from memory: %s", err->message);
    uv_mutex_lock(&self->lock);
    self->tried_version = version;
    if (status == CG_OK)
        self->saved_version = version;
    set_problem(&self->store_problem, status == CG_OK ? NULL : err->message);
    uv_mutex_unlock(&self->lock);
}

static cg_status save_once(workspace *self)
{
    update_lock_take(self, NULL);
    uv_mutex_lock(&self->lock);
    uint64_t version = self->version;
    bool needed = self->indexed && version != self->saved_version && !self->gone;
    bool auto_gc = self->settings.auto_gc;
    if (!needed)
        self->tried_version = version;
    uv_mutex_unlock(&self->lock);
    if (!needed) {
        update_lock_release(self);
        return CG_OK;
    }

    cg_error err;
    cg_status status = write_snapshot(self, &err);
    if (status == CG_OK) {
        self->work.saved++;
        store_tidy(self->store, auto_gc);
        if (auto_gc)
            store_gc_when_due(self->cache_folder);
    }
    record_outcome(self, version, status, &err);
    return status;
}

void workspace_save(workspace *self)
{
    /* A store that turns out to be damaged is emptied, and may then take the snapshot. */
    uv_mutex_lock(&self->save_lock);
    if (save_once(self) == CG_ECORRUPT)
        save_once(self);
    uv_mutex_unlock(&self->save_lock);
}
