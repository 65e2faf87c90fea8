/* prewarm.h: for `indexMode: full`, a thread that prepares search and taint for each revision of
 * the disk's graph, before anybody asks. It only fills caches, so no answer waits for it. */
#pragma once

#include "workspace/workspace.h"

typedef struct prewarmer prewarmer;

/* Borrows `base` until it is stopped. NULL if the settings ask for none, or no thread can start. */
prewarmer *prewarmer_start(workspace *base, const config *settings);

/* Accepts NULL. */
void prewarmer_stop(prewarmer *self);
