/* unread.h: what a project holds besides indexed source, under the same ignore rules. The scan that
 * finds the source finds these too, so they are as fresh as the graph. */
#pragma once

#include "base/refcount.h"
#include "lang/file_types.h"
#include "workspace/changes.h"

typedef enum {
    UNREAD_FILE,       /* In none of our languages, or a manifest. */
    UNREAD_SKIPPED,    /* A source file or a folder that cannot be read. */
    UNREAD_LINK,       /* To a file, a folder or nothing. */
    UNREAD_SUBMODULE,  /* It is not checked out. */
    UNREAD_REPOSITORY, /* A neighbour that is not there. */
    UNREAD_ABSENT,     /* Tracked, outside a sparse checkout, and not to be had from git. */
} unread_kind;

typedef struct {
    const char *path;
    const char *cause; /* Why source was skipped; else NULL. */
    unread_kind kind;
    file_type type;
    uint64_t stamp; /* May be STAMP_NONE, unless the workspace is live. */
} unread_entry;

typedef VEC(unread_entry) unread_entry_vec;

/* One version of an entry, shared between lists. */
typedef struct {
    refcount owners;
    unread_entry entry;
    _Atomic(struct word_index *) words; /* Cached by the first search for mentions. */
    char strings[];
} unread_file;

/* An immutable list. */
typedef struct {
    refcount owners;
    VEC(unread_file *) files; /* Sorted by path. */
} unread_list;

unread_list *unread_list_new(void);

/* `old` with `found`, which is sorted here and copied, in the place of all that `scope` covers. */
unread_list *unread_list_update(const unread_list *old, const change_set *scope,
                                unread_entry_vec *found);
void unread_list_release(const unread_list *self);

/* The list as of the last update, so no older than any open view. The caller releases it. */
struct workspace;
const unread_list *workspace_unread(struct workspace *self);
