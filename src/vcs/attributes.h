/* attributes.h: the attributes that bear on a file's content; see gitattributes(5).
 *
 * libgit2 reads them only with the index, of which it knows too few forms. */
#pragma once

#include <git2/types.h>

#include "vcs/gitconfig.h"
#include "vcs/object_id.h"

#define ATTRIBUTES_FILE ".gitattributes"

/* The values of `name` and `-name`. No written value holds a space. */
#define ATTRIBUTE_SET " set"
#define ATTRIBUTE_UNSET " unset"

typedef enum {
    ATTRIBUTE_CRLF, /* The old name of `text`. */
    ATTRIBUTE_DIFF,
    ATTRIBUTE_ENCODING,
    ATTRIBUTE_EOL,
    ATTRIBUTE_FILTER,
    ATTRIBUTE_IDENT,
    ATTRIBUTE_TEXT,
    ATTRIBUTE_COUNT
} attribute;

/* "" where it is unspecified. */
typedef struct {
    const char *of[ATTRIBUTE_COUNT];
} attribute_values;

/* Each file of rules is read once, so one of these is for one pass over a worktree. */
typedef struct attributes attributes;

/* All three are borrowed. */
attributes *attributes_new(git_repository *repository, const worktree *tree,
                           const gitconfig *settings);
void attributes_free(attributes *self);

/* Before any look-up: the staged version of a file of rules, which counts if the disk has none. */
void attributes_note_staged(attributes *self, slice path, const git_oid *blob);

/* `path` is relative to the top. The values last as long as `self`. */
attribute_values attributes_of(attributes *self, const char *path);
