/* persist.c: a workspace to its snapshot and back. */
#include "store/gc.h"
#include "system/stamp.h"
#include "workspace/state.h"

/* The links of such a root depend on its name, which another worktree does not share. */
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
    snapshot_origin origin = store_load(self->store, &self->dormant);
    if (origin == SNAPSHOT_BORROWED && root_is_package(&self->dormant))
        snapshot_free(&self->dormant);

    uv_mutex_lock(&self->lock);
    vec_each(file, &self->dormant.seen) {
        if (origin != SNAPSHOT_OWN)
            file->stamp = STAMP_NONE;
        catalog_put(&self->files, file);
    }
    self->version++;
    if (origin == SNAPSHOT_OWN)
        self->saved_version = self->version;
    uv_mutex_unlock(&self->lock);
}

/* Ends the turn, as early as it can: a graph is immutable, but a dormant snapshot is not. */
static cg_status write_snapshot(workspace *self, cg_error *err)
{
    strbuf record = {0};
    snapshot_encode_seen(&record, self->files.files.items, self->files.files.len);

    graph *linked = self->graph;
    snapshot of_graph = {0};
    if (linked) {
        graph_retain(linked);
        turn_end(self);
        snapshot_list_graph(&of_graph, linked);
    }
    const snapshot *listed = linked ? &of_graph : &self->dormant;
    snapshot_encode_linked(&record, listed->linked.items, listed->linked.len);
    cg_status status = store_save(self->store, strbuf_slice(&record), listed, linked, err);

    /* Either way the store could not give back what this graph or snapshot had left in it. */
    if (linked ? graph_is_damaged(linked) : status == CG_ECORRUPT) {
        uv_mutex_lock(&self->lock);
        self->distrusted |= self->graph == linked;
        uv_mutex_unlock(&self->lock);
    }
    if (linked)
        graph_release(linked);
    else
        turn_end(self);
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
    turn_take(self, NULL);
    uv_mutex_lock(&self->lock);
    uint64_t version = self->version;
    bool needed = self->indexed && version != self->saved_version && !self->gone;
    bool auto_gc = self->settings.auto_gc;
    if (!needed)
        self->tried_version = version;
    uv_mutex_unlock(&self->lock);
    if (!needed) {
        turn_end(self);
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
