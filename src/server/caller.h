/* caller.h: what a client brings to every request, besides its messages. */
#pragma once

#include "config/config.h"

/* All is borrowed. */
typedef struct {
    const config_source *source; /* NULL if it is this process. */
    json_object *flags;          /* Settings from its command line. May be NULL. */
} caller;

/* Initialises *out from every layer but an editor's. `root` and `problems` may be NULL. */
static inline void caller_settings(config *out, caller who, const char *root, string_vec *problems)
{
    config_load_from(out, who.source, root, problems);
    config_apply_from(out, who.source, who.flags, "the command line", problems);
}
