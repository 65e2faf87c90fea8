/* lock.h: the packages of a Cargo.lock.
 *
 * Cargo writes the file in one layout, so it is searched as text. It is asked for each file of each
 * dependency, and a parse of it would be walked whole each time. */
#pragma once

#include "base/arena.h"

/* A zeroed one is none. */
typedef struct {
    slice name, version;
    slice source;       /* Empty if the package is found by a path. */
    slice dependencies; /* The lines of their list. */
} locked_package;

/* The first package of that name. */
locked_package lock_named(arena *pool, const char *lock, slice name);

/* The package of that version or, if `version` is empty, the one that is found by a path. */
locked_package lock_find(arena *pool, const char *lock, slice name, slice version);

/* The dependency of `owner` whose name is `wanted`, with `_` for `-`. If it has two versions of
 * that, the one that `requirement` allows. */
locked_package lock_dependency(arena *pool, const char *lock, const locked_package *owner,
                               slice wanted, slice requirement);
