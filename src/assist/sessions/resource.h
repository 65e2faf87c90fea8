/* resource.h: the names of the codegraph:// tree, and the resources that the worktree holds.
 *
 * A URI is the scheme, a folder and a name, with no escapes. A symbol's name is
 * PATH#QUALIFIED_NAME, which survives moved lines and covers all overloads. */
#pragma once

#include "graph/query.h"
#include "workspace/view.h"

#define RESOURCE_SCHEME "codegraph://"

typedef enum {
    FOLDER_FILES,
    FOLDER_SYMBOLS,
    FOLDER_DOCS,
    FOLDER_SKILLS,
    FOLDER_MEMORIES, /* This and the rest are in the session store. */
    FOLDER_REVIEWS,
    FOLDER_SOURCES,
    FOLDER_ROOT,
} resource_folder;

typedef struct {
    resource_folder folder;
    const char *name;
} resource;

extern const char *const resource_folders[FOLDER_ROOT];

static inline bool resource_is_stored(resource r)
{
    return r.folder >= FOLDER_MEMORIES && r.folder < FOLDER_ROOT;
}

/* The name is borrowed from `uri`. viking:// is a synonym of the scheme. */
bool resource_parse(resource *out, const char *uri);
const char *resource_uri(arena *pool, resource r);
resource resource_of_symbol(arena *pool, const graph *g, symbol s);

/* Appends the text of an unstored resource, and gives its first line; 0 if it does not exist. */
uint32_t resource_read(strbuf *out, const view *v, resource r);

/* What must stay the same for a memory of the resource to hold: a symbol's text, apart from its
 * place and blank lines, or else that the resource exists. NULL if it does not, or is stored. */
const char *resource_fingerprint(arena *pool, const view *v, resource r);

/* A hash of the bytes on disk of the file that holds the resource; it needs no graph. NULL if the
 * resource is not of a kind that the worktree holds. */
const char *resource_content(arena *pool, const char *root, const config *settings, resource r);
