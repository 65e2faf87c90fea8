/* status.h: the files on disk as git would record them. Private to vcs/.
 *
 * libgit2's own status knows neither sparse checkouts nor filters. */
#pragma once

#include "vcs/checkout.h"

/* As history_hash(). If the disk had to be read, the optional `content` gets the blob's bytes. */
void status_hash(const checkout *place, stored_blob *file, const file_info *info, strbuf *content);

/* A tracked path whose state on disk is not that of a commit. A mode of 0 means no file. */
typedef struct {
    stored_blob before, after;
    strbuf content; /* Of `after`, if it was asked for and was read from the disk. */
} disk_change;

/* A zeroed one is empty. */
typedef struct {
    VEC(disk_change) changes; /* Sorted by path. */
    blob_listing committed, tracked;
} disk_status;

/* What `git diff COMMIT` compares. Free *out whatever the outcome. */
cg_status status_against(disk_status *out, const checkout *place, const commit_id *commit,
                         bool keeps_content, cg_error *err);
void status_free(disk_status *self);
