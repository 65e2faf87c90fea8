/* moves.h: how a language's files are mended when some of them move.
 *
 * A mender is run on each file that moves or may name one that does. It edits what it knows how to;
 * whoever runs it then checks that every name has kept its meaning. Paths are from the root. */
#pragma once

#include "lang/project.h"

typedef struct move_scope move_scope;

struct move_scope {
    arena *pool;
    project *before;
    project *after;    /* The files have moved there, and none is edited. */
    file_list sources; /* Before, as are all the ids here but the last. */

    /* The file to mend. */
    file_id file;
    const facts *facts;
    const module_ref *imports;
    slice text, path, new_path;
    file_id file_after;

    /* Where a file or folder will be. A NUL follows it if it moves. */
    slice (*moved)(move_scope *self, slice path);

    /* The module that an op of the file names; MODULE_UNKNOWN if it is none. */
    module_ref (*module_of)(move_scope *self, op_id id);

    /* The file of the project's top-level declaration that an op names, or 0. */
    file_id (*definer_of)(move_scope *self, op_id id);
    slice (*text_of)(move_scope *self, file_id file);

    void (*edit)(move_scope *self, file_id file, span where, slice text);

    /* These say why something in the file is left to the user, and why nothing could mend it. */
    void (*give_up)(move_scope *self, uint32_t offset, const char *reason);
    void (*refuse)(move_scope *self, uint32_t offset, const char *reason);
};

typedef struct {
    void (*mend)(move_scope *scope);

    /* A file's submodules lie in the folder that has its name, which goes where the file does. */
    bool has_folders_beside;

    /* A package may have a folder in each source root, and they go together. */
    bool has_mirror_folders;
} move_rules;

static inline slice move_path_of(move_scope *s, file_id file)
{
    return s->before->path(s->before, file);
}

static inline slice move_new_path_of(move_scope *s, file_id file)
{
    return s->moved(s, move_path_of(s, file));
}

/* The span of the file's text at `offset`, if `expected` is written there; else an empty one. */
span move_span_of(const move_scope *s, uint32_t offset, slice expected);

/* Edits the file, unless it has that text there already. */
void move_replace(move_scope *s, span where, slice text);

/* The line end that a text uses. */
const char *move_line_end(slice text);

/* The way from a folder to a path: "../b/c" from "a" to "b/c". */
slice move_way(arena *pool, slice folder, slice path);

/* `path` less the folder, which holds it. */
static inline slice move_path_under(slice path, slice folder)
{
    return slice_cut(path, folder.len + (folder.len > 0), path.len);
}

/* The folder from which `suffix` leads to `path`. False if `path` does not end with it. */
bool move_root_of(slice path, slice suffix, slice *root);

/* The first op of `a.b.c`. */
op_id move_chain_start(const facts *f, op_id id);
