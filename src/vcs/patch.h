/* patch.h: a change as text, to be shown to others. It holds no text that `git diff` would hide. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"
#include "base/vec.h"

typedef struct {
    const char *root;
    const char *base;        /* A revision; "" for HEAD. */
    const string_vec *files; /* Those on disk that git does not ignore. */
    size_t max_bytes;        /* It stops at the first file that takes the text past this. */
} patch_request;

/* A zeroed one is empty. */
typedef struct {
    strbuf text;
    string_vec shown;    /* The changed files whose content may be shown, relative to the root. */
    string_vec withheld; /* The tracked files, changed or not, of which a filter may hide text. */
} patch;

/* Fills an empty `out` with the unified diff from `base` to the files under `root`. An untracked
 * file is only named: nobody has chosen to share it yet. A file that passes through a filter is
 * shown as it is staged. */
cg_status patch_make(patch *out, const patch_request *request, cg_error *err);
void patch_free(patch *self);
