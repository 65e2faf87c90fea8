/* blobs.h: the files of a commit or of the staging area, as a list. */
#pragma once

#include "base/map.h"
#include "system/file.h"
#include "vcs/conversion.h"
#include "vcs/index.h"

typedef struct {
    const char *path; /* Relative to the root. */
    git_oid blob;
    uint32_t mode; /* A git_filemode_t. That of a submodule has a commit for its blob. */
    conversion how;
    struct history *owner; /* That of the mount that it is in; NULL in the root's own repository. */

    /* What the index has for the path. All zero if it has nothing. */
    git_oid staged_blob;
    uint32_t staged_mode;
    file_status status; /* Zero unless a file with this status surely holds the staged blob. */
    bool is_sparse;     /* Git does not look at the disk for it, as outside a sparse checkout... */
    bool is_assumed;    /* ...or after `git update-index --assume-unchanged`. */
} stored_blob;

/* False for a symbolic link and a submodule. */
static inline bool stored_blob_is_file(const stored_blob *self)
{
    return git_mode_is_file(self->mode);
}

/* Whether the index has this very version. */
bool stored_blob_is_staged(const stored_blob *self);

/* Whether git's index shows that the file described by `info` holds the staged blob. The second
 * function also asks that the staged blob be this one. */
bool staged_blob_is_on_disk(const stored_blob *self, const file_info *info);
bool stored_blob_is_on_disk(const stored_blob *self, const file_info *info);

/* A zeroed one is empty. */
typedef struct {
    VEC(stored_blob) blobs;
    map places;  /* A path's hash to 1 more than its index. */
    map folders; /* What blob_listing_mark() was told, by the hash of the path. */
    VEC(const char *) unknown;
    arena pool;
} blob_listing;

/* Borrows the file's path. */
void blob_listing_add(blob_listing *self, stored_blob file);
const stored_blob *blob_listing_find(const blob_listing *self, const char *path);

/* Says whether git could tell what a folder held. Where it could not, the listing has no files. */
void blob_listing_mark(blob_listing *self, const char *folder, bool is_known);
bool blob_listing_knows(const blob_listing *self, slice path);
void blob_listing_free(blob_listing *self);
