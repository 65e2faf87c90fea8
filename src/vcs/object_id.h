/* object_id.h: the ids of git's objects. */
#pragma once

#include <git2/oid.h>

#include "base/hash.h"

/* All zero for the empty state before the first commit. */
typedef git_oid commit_id;

/* For use as the key of a map. */
static inline uint64_t object_id_hash(const git_oid *id)
{
    return hash_text((slice){(const char *)id->id, sizeof id->id});
}
