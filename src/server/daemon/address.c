#include "server/daemon/address.h"

#include <inttypes.h>

#include "base/hash.h"

/* The build writes it: a hash of all the program's sources. */
extern const char daemon_build[];

void address_init(daemon_address *self, const config *settings)
{
    /* Without indexStore a store is two folders, and both must agree. */
    char *cache = config_cache_folder(&settings->index);
    char *state = *settings->index.store ? cg_strdup("") : config_state_folder(&settings->index);
    uint64_t name = hash_mix(hash_text(slice_of(daemon_build)), hash_text(slice_of(state)));
    self->store = cg_strdup(settings->index.store);
    self->folder = cg_format("%s/daemon", cache);
    self->socket = cg_format("%s/%016" PRIx64 ".sock", self->folder, name);
    self->lock = cg_format("%s/%016" PRIx64 ".lock", self->folder, name);
    self->log = cg_format("%s/log", self->folder);
    free(state);
    free(cache);
}

void address_free(daemon_address *self)
{
    free(self->store);
    free(self->folder);
    free(self->socket);
    free(self->lock);
    free(self->log);
}
