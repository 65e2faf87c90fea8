/* registry.h: the workspaces of a process, so that all connections to one folder share one graph.
 * Any thread may call these.
 *
 * Clients whose settings choose other files, or another store, get a workspace of their own. */
#pragma once

#include "assist/services.h"

typedef struct registry registry;

registry *registry_new(void);

/* Keeps up to `count` workspaces loaded after their last user, each for its idleTimeoutMs. */
void registry_keep_unused(registry *self, uint32_t count);

/* Every workspace must have been released. Waits until all are saved. */
void registry_free(registry *self);

/* The live workspace of `root`, which is any spelling of a folder. Of the settings that do not
 * affect the graph, the first user's count until another calls services_configure(). */
cg_status registry_acquire(workspace **out, registry *self, const char *root,
                           const config *settings, cg_error *err);
void registry_release(registry *self, workspace *acquired);

/* The services of a workspace, borrowed for as long as it is acquired or pinned. */
services *registry_services(registry *self, const workspace *acquired);

/* Keeps an acquired workspace loaded for the length of a request, which may outlast its user. */
void registry_pin(registry *self, workspace *acquired);
void registry_unpin(registry *self, workspace *pinned);

/* False if its root is gone, or these settings need another workspace: acquire anew. */
bool registry_matches(registry *self, workspace *acquired, const config *settings);

/* Unloads the unused workspaces that are gone, idle for too long or too many. Saving one takes a
 * while, so that goes on in the background. */
void registry_trim(registry *self);

/* The idleTimeoutMs of the latest user, or `otherwise` if there has been none. */
uint32_t registry_idle_ms(registry *self, uint32_t otherwise);

/* Visits each workspace, the most recently used first. `visit` must not call the registry. */
void registry_each(registry *self, void (*visit)(void *context, workspace *each, uint32_t users),
                   void *context);
