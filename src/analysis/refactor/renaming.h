/* renaming.h: what the steps of one rename share. Private to analysis/refactor/.
 *
 *   rename.c      the edits
 *   doubts.c      the places that may be the symbol's, and are not edited
 *   collisions.c  the declarations that the new name would meet */
#pragma once

#include "analysis/navigate/family.h"
#include "analysis/refactor/rename.h"

typedef struct {
    plan *plan;
    const graph *graph;
    symbol subject;
    slice name, new_name;
    name_table uses;
    family tied;
    u32_vec files; /* All those of the project in which the name may stand. */
    map edited;    /* The places, by renaming_place(). */
} renaming;

static inline uint64_t renaming_place(file_id file, uint32_t offset)
{
    return (uint64_t)file << 32 | offset;
}

static inline bool decl_is_member(const facts *f, decl_id id)
{
    const decl *host = &f->decls[decl_host(f->decls, f->decls[id].parent)];
    return (decl_is_class(host) || host->kind == DECL_EXTENSION) &&
           f->decls[id].kind != DECL_TYPE_PARAM;
}

/* doubts.c */

/* Of a name in a macro's body that no expansion tells about: whether it can mean nothing else. */
bool renaming_owns_macro_name(const renaming *self, name_use_list place);

/* Accounts for every member, and for every place where the name stands and is not edited. */
void renaming_find_doubts(renaming *rename);

/* collisions.c */
void renaming_find_collisions(renaming *rename, const graph *after);
