#include "server/registry.h"

#include <uv.h>

#include "base/list.h"
#include "server/thread_pool.h"
#include "system/clock.h"
#include "system/paths.h"

enum {
    UNLOADS_AT_ONCE = 4
};

typedef struct {
    services *project;
    uint64_t settings_digest; /* Of the settings that decide what the graph holds. */
    uint32_t users, pins;
    uint32_t idle_ms;
    uint64_t used_at; /* By clock_ms(). */
    list_link by_use;
} entry;

struct registry {
    thread_pool *unloading;

    uv_mutex_t lock;   /* Guards the rest. */
    list_link entries; /* The most recently used comes first. */
    uint32_t max_unused;
    bool was_used;
    uint32_t idle_ms;
};

registry *registry_new(void)
{
    registry *self = cg_calloc(1, sizeof *self);
    self->unloading = thread_pool_new();
    uv_mutex_init(&self->lock);
    list_init(&self->entries);
    return self;
}

void registry_keep_unused(registry *self, uint32_t count)
{
    uv_mutex_lock(&self->lock);
    self->max_unused = count;
    uv_mutex_unlock(&self->lock);
    registry_trim(self);
}

void registry_free(registry *self)
{
    registry_keep_unused(self, 0);
    thread_pool_free(self->unloading);
    uv_mutex_destroy(&self->lock);
    free(self);
}

/* The next three functions are called with the lock held. */

static entry *find_entry(registry *self, const char *real_root, uint64_t digest)
{
    list_each(each, &self->entries, entry, by_use)
        if (each->settings_digest == digest &&
            strcmp(workspace_root(each->project->base), real_root) == 0 &&
            !workspace_is_gone(each->project->base))
            return each;
    return NULL;
}

static void mark_used(registry *self, entry *used)
{
    list_remove(&used->by_use);
    list_insert(self->entries.next, &used->by_use);
    used->used_at = clock_ms();
    self->was_used = true;
    self->idle_ms = used->idle_ms;
}

static entry *take_evictable(registry *self)
{
    uint32_t unused = 0;
    list_each(each, &self->entries, entry, by_use) {
        if (!each->users && !each->pins &&
            (++unused > self->max_unused || clock_ms() - each->used_at >= each->idle_ms ||
             workspace_is_gone(each->project->base))) {
            list_remove(&each->by_use);
            return each;
        }
    }
    return NULL;
}

cg_status registry_acquire(workspace **out, registry *self, const char *root,
                           const config *settings, cg_error *err)
{
    path_buffer real_root;
    bool exists = path_resolve(real_root, root);
    uint64_t digest = config_digest(settings, SCOPE_GRAPH);
    uv_mutex_lock(&self->lock);
    entry *known = exists ? find_entry(self, real_root, digest) : NULL;
    services *opened = NULL;
    cg_status status = known ? CG_OK : services_open(&opened, root, settings, WORKSPACE_LIVE, err);
    if (status == CG_OK) {
        if (!known) {
            known =
                cg_memdup(&(entry){.project = opened, .settings_digest = digest}, sizeof *known);
            list_insert(self->entries.next, &known->by_use);
        }
        services_prewarm(known->project, settings);
        known->users++;
        known->idle_ms = settings->idle_timeout_ms;
        mark_used(self, known);
        *out = known->project->base;
    }
    uv_mutex_unlock(&self->lock);
    return status;
}

/* Takes the lock, which the caller releases. */
static entry *lock_entry(registry *self, const workspace *acquired)
{
    uv_mutex_lock(&self->lock);
    list_link *link = self->entries.next;
    while (list_item(link, entry, by_use)->project->base != acquired)
        link = link->next;
    return list_item(link, entry, by_use);
}

void registry_release(registry *self, workspace *acquired)
{
    entry *known = lock_entry(self, acquired);
    known->users--;
    mark_used(self, known);
    uv_mutex_unlock(&self->lock);
    registry_trim(self);
}

services *registry_services(registry *self, const workspace *acquired)
{
    services *found = lock_entry(self, acquired)->project;
    uv_mutex_unlock(&self->lock);
    return found;
}

void registry_pin(registry *self, workspace *acquired)
{
    lock_entry(self, acquired)->pins++;
    uv_mutex_unlock(&self->lock);
}

void registry_unpin(registry *self, workspace *pinned)
{
    entry *known = lock_entry(self, pinned);
    bool is_unused = !--known->pins && !known->users;
    uv_mutex_unlock(&self->lock);
    if (is_unused)
        registry_trim(self);
}

bool registry_matches(registry *self, workspace *acquired, const config *settings)
{
    bool same_settings =
        lock_entry(self, acquired)->settings_digest == config_digest(settings, SCOPE_GRAPH);
    uv_mutex_unlock(&self->lock);
    return same_settings && !workspace_is_gone(acquired);
}

static void unload(void *context)
{
    entry *dropped = context;
    services_close(dropped->project);
    free(dropped);
}

void registry_trim(registry *self)
{
    for (;;) {
        uv_mutex_lock(&self->lock);
        entry *dropped = take_evictable(self);
        uv_mutex_unlock(&self->lock);
        if (!dropped)
            return;
        thread_pool_add(self->unloading, (work_queue){1, UNLOADS_AT_ONCE}, unload, dropped, NULL);
    }
}

uint32_t registry_idle_ms(registry *self, uint32_t otherwise)
{
    uv_mutex_lock(&self->lock);
    uint32_t idle_ms = self->was_used ? self->idle_ms : otherwise;
    uv_mutex_unlock(&self->lock);
    return idle_ms;
}

void registry_each(registry *self, void (*visit)(void *context, workspace *each, uint32_t users),
                   void *context)
{
    uv_mutex_lock(&self->lock);
    list_each(each, &self->entries, entry, by_use)
        visit(context, each->project->base, each->users);
    uv_mutex_unlock(&self->lock);
}
