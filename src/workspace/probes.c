#include "workspace/probes.h"

#include "base/path.h"
#include "system/stamp.h"

enum {
    FEW_PROBES = 256, /* Up to here, looking at each costs too little to spend a watcher on. */
    MAX_WATCHED_FOLDERS = 4096,
};

/* The inode tells where links lead. A folder keeps its own if it is moved and leaves a link. */
static uint64_t stamp_for(const char *path, const file_info *info, probe_kind kind)
{
    if (kind == PROBE_CONTENT && !info->problem)
        return stamp_of(info);
    return hash_mix(info->kind == PATH_FOLDER ? file_lstat(path).kind : info->kind, info->inode) |
           1;
}

void probes_add(probe_set *self, probe stored)
{
    if (!map_add(&self->known, hash_mix(hash_text(slice_of(stored.path)), stored.kind)))
        return;
    stored.path = arena_strdup(&self->pool, slice_of(stored.path));
    vec_push(&self->all, stored);
}

path_kind probes_note(probe_set *self, const char *path, probe_kind kind)
{
    file_info info = file_stat(path);
    probes_add(self, (probe){path, stamp_for(path, &info, kind), kind});
    return info.kind;
}

/* Any folder on the way may be replaced, or be a link that is. */
static void watch(probe_set *self, slice folder)
{
    for (; folder.len && map_add(&self->watched, hash_text(folder)); folder = path_folder(folder)) {
        char *path = cg_format("%.*s/.", SLICE_ARGS(folder));
        watcher_add(self->watcher, path, "");
        free(path);
    }
}

static void note_event(void *context, slice path, bool is_folder)
{
    (void)path, (void)is_folder;
    *(bool *)context = true;
}

/* Watches the folders of the probes that no watch covers yet, and gives the first of those. */
static uint32_t first_in_doubt(probe_set *self)
{
    if (!self->may_watch || self->all.len <= FEW_PROBES)
        return 0;
    if (!self->watcher) {
        self->watcher = watcher_new();
        watcher_set_limit(self->watcher, MAX_WATCHED_FOLDERS);
    }
    bool has_event = false;
    watcher_drain(self->watcher, note_event, &has_event);
    if (has_event) {
        self->covered = 0;
        map_clear(&self->watched);
    }
    for (uint32_t i = self->covered; i < self->all.len; i++) {
        const probe *each = &self->all.items[i];
        slice path = slice_of(each->path);
        watch(self, each->kind == PROBE_CONTENT ? path : path_folder(path));
    }
    return watcher_check(self->watcher, NULL) == CG_OK ? self->covered : 0;
}

bool probes_hold(probe_set *self)
{
    for (uint32_t i = first_in_doubt(self); i < self->all.len; i++) {
        const probe *each = &self->all.items[i];
        file_info info = file_stat(each->path);
        if (!stamp_holds(each->stamp, stamp_for(each->path, &info, each->kind)))
            return false;
    }
    self->covered = self->watcher ? self->all.len : 0;
    return true;
}

void probes_clear(probe_set *self)
{
    self->all.len = self->covered = 0;
    map_clear(&self->known);
    map_clear(&self->watched);
    arena_reset(&self->pool);
    watcher_free(self->watcher);
    self->watcher = NULL;
}

void probes_free(probe_set *self)
{
    probes_clear(self);
    vec_free(&self->all);
    map_free(&self->known);
    map_free(&self->watched);
    arena_free(&self->pool);
}
