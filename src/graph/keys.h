/* keys.h: the names of the things that linking may ask about.
 *
 * A file publishes keys for what it offers, and records the key of everything that it asked for,
 * found or not. A change yields the keys whose answers differ, and whoever recorded one is linked
 * again. Keys are hashes: a collision costs a needless relink or a candidate that is checked and
 * dropped, never a wrong edge. */
#pragma once

#include "base/hash.h"
#include "base/map.h"
#include "base/vec.h"

typedef uint32_t lookup_key;

typedef enum {
    /* Published, with these two parts. */
    KEY_PATH,      /* path */
    KEY_FOLDER,    /* path of any folder above the file */
    KEY_FILE_NAME, /* last part of the path */
    KEY_PROVIDES,  /* value of the metadata */
    KEY_SYMBOL,    /* name */
    KEY_IN_SPACE,  /* space, name */
    KEY_LINKAGE,   /* space, name: a definition that needs no include */
    KEY_EXTENDS,   /* extension_subject(), a member's name or one of the EXTENSION_ marks */
    KEY_MACRO,     /* ecosystem, name: its definitions change it too */

    /* About one file. The first part is its path, or for the last three place_in_file(). */
    KEY_METADATA,
    KEY_TEXT,
    KEY_INCLUDES,
    KEY_NEEDED,  /* name */
    KEY_IMPORT,  /* specifier */
    KEY_SHAPE,   /* name: what is declared under it, and what the declarations say */
    KEY_VALUES,  /* name: what types are inferred from */
    KEY_MEMBERS, /* the list of members */

    /* In the index of edges. */
    KEY_TARGET,  /* the target_file and target_key of a written edge */
    KEY_IMPLIED, /* those of an implied one */

    KEY_RETRY, /* Changes with every update. */
} key_kind;

enum {
    EXTENSION_ANY = 1,
    EXTENSION_WITH_BASES,
};

static inline lookup_key key_of(key_kind kind, uint64_t first, uint64_t second)
{
    return hash_mix(first + kind, second);
}

static inline uint64_t place_in_file(uint64_t path, uint32_t parent_key)
{
    return hash_mix(path, parent_key);
}

static inline uint64_t extension_subject(const char *ecosystem_name, uint64_t type_name)
{
    return hash_mix(hash_text(slice_of(ecosystem_name)), type_name);
}

static inline lookup_key macro_key(const char *ecosystem_name, uint64_t macro_name)
{
    return key_of(KEY_MACRO, hash_text(slice_of(ecosystem_name)), macro_name);
}

/* Never 0, which stands for no space. */
static inline uint64_t space_named(const char *ecosystem_name, const char *space)
{
    return hash_mix(hash_text(slice_of(ecosystem_name)), hash_text(slice_of(space))) | 1;
}

static inline uint64_t space_within(uint64_t space, uint64_t namespace_name)
{
    return space ? hash_mix(space, namespace_name) | 1 : 0;
}

/* Sorted, without repeats. */
typedef struct {
    const lookup_key *items;
    uint32_t len;
} key_list;

/* Keys that are sought in the lookups of many files. */
typedef struct {
    key_list keys;
    map members;
} key_set;

/* Sorts `keys`, and borrows them. */
key_set key_set_of(u32_vec *keys);
bool key_set_meets(const key_set *self, key_list lookups);
void key_set_free(key_set *self);
