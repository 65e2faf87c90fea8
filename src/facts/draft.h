/* draft.h: the builder's state, shared by the passes that finish a file. */
#pragma once

#include "base/map.h"
#include "base/strbuf.h"
#include "facts/builder.h"

typedef uint32_t scope_id;

typedef struct {
    scope_id parent;
    decl_id owner;
    bool is_block;
} scope;

/* What is known of a declaration only while its file is built. */
typedef struct {
    uint64_t binding; /* Its key in `bindings`. */
    op_id visible_from;
    decl_id shadows;    /* The earlier one of its name in its scope. */
    scope_id own_scope; /* 0 until it is entered or given a member. */
    decl_id last_child;
} decl_draft;

struct builder {
    slice text;
    const scope_rules *rules;
    const expansion *expanded; /* NULL unless places are in its text, and not yet in `text`. */
    const facts *plain;
    uint32_t macro_uses; /* How many of the expansion's have their op. */

    VEC(decl) decls;
    VEC(decl_detail) details;
    VEC(op) ops;
    VEC(import) imports;
    VEC(metadata_pair) metadata;
    u32_vec lists;
    u64_vec string_hashes;
    u32_vec string_starts;
    strbuf string_bytes;
    u32_vec by_name, by_key;
    line_tables lines;

    VEC(decl_draft) drafts; /* Parallel to `decls`. */
    u32_vec op_scopes;      /* Parallel to `ops`. */
    VEC(scope) scopes;      /* Scope 0 is the module's. */
    u32_vec open_scopes;
    u32_vec open_lists;
    map string_ids;
    map import_ids;
    map bindings; /* draft_binding_key() to the latest declaration. */
    map scratch;  /* For one pass at a time. */
};

static inline uint64_t draft_binding_key(scope_id in, string_id name)
{
    return (uint64_t)in << 32 | name;
}

/* The latest member `name` of `parent`, or 0. */
decl_id draft_member(const builder *self, decl_id parent, string_id name);

/* Emits the uses of expanded macros that start before that place. It is called on entering and
 * leaving a declaration, so each has the right owner and comes between no two ops of one statement.
 */
void draft_emit_macro_uses(builder *self, uint32_t before);

/* Whether the name may mean that local, by the contexts of an expansion. */
bool draft_hygiene_allows(const builder *self, const decl *local, const op *name);

/* The passes, in the order that they run. The second is for an expansion alone. */
void draft_bind_names(builder *self);
void draft_place_in_file(builder *self);
void draft_collect_values(builder *self);
void draft_find_reaching_definitions(builder *self);
void draft_index_decls(builder *self);
