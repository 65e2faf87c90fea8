#include "analysis/review/breakage/decl_diffs.h"

#include "analysis/review/breakage/check.h"

/* One version of a file, with its declarations grouped by identity. */
typedef struct {
    file_id file;
    const facts *facts;
    u64_vec identities; /* Per declaration. */
    map firsts;         /* From an identity to its first declaration. */
    map shapes;         /* From an identity to the arguments that its declarations take. */
} outline;

static bool can_be_named(const decl *d)
{
    return d->name && d->key && d->kind != DECL_EXTENSION && d->kind != DECL_TYPE_PARAM &&
           d->kind != DECL_PARAM && !(d->flags & DECL_WILDCARD);
}

static void outline_read(outline *self, const graph *g, file_id file)
{
    const facts *f = self->facts = file ? graph_facts(g, file) : NULL;
    self->file = file;
    map_clear(&self->firsts);
    map_clear(&self->shapes);
    vec_zero(&self->identities, f ? f->decl_count : 0);
    for (decl_id id = 1; id < self->identities.len; id++) {
        const decl *d = &f->decls[id];
        uint64_t sort = (d->flags & (DECL_PROTOTYPE | DECL_EXPORT_ONLY)) << 8 | d->kind;
        uint64_t identity =
            hash_mix(self->identities.items[d->parent] + sort, f->string_hashes[d->name]);
        self->identities.items[id] = identity;
        if (!can_be_named(d))
            continue;
        uint64_t *first = map_slot(&self->firsts, identity);
        *first = *first ? *first : id;
        if (decl_is_callable(d) || decl_is_class(d) || d->kind == DECL_VARIANT)
            *map_slot(&self->shapes, identity) += arity_digest(f, id);
    }
}

static void outline_free(outline *self)
{
    vec_free(&self->identities);
    map_free(&self->firsts);
    map_free(&self->shapes);
}

/* The first declaration of `in` with the identity of the declaration `id` of `from`, or 0. */
static decl_id match(const outline *from, decl_id id, const outline *in)
{
    return map_get(&in->firsts, from->identities.items[id]);
}

static uint64_t op_fingerprint(const facts *f, op_id id)
{
    const op *o = &f->ops[facts_callee(f, id)];
    return hash_mix(o->kind, op_shapes[o->kind].b == OPERAND_STRING ? f->string_hashes[o->b] : 0);
}

/* A digest of a declaration that renaming leaves the same, even if it uses its own name. */
static uint64_t fingerprint(const facts *f, decl_id id)
{
    const decl *d = &f->decls[id];
    const decl_detail *body = facts_detail(f, id);
    uint64_t digest = op_fingerprint(f, d->type);
    if (decl_is_callable(d)) {
        each_member(member, f, id)
            if (f->decls[member].kind == DECL_PARAM)
                digest = hash_mix(digest, op_fingerprint(f, f->decls[member].type));
        return hash_mix(digest + arity_digest(f, id), body->last_op - body->first_op);
    }
    op_list values = facts_list(f, d->values);
    digest = hash_mix(digest, op_fingerprint(f, values.len ? *values.items : 0));
    each_member(member, f, id)
        if (f->decls[member].kind != DECL_CONSTRUCTOR)
            digest = hash_mix(digest, f->string_hashes[f->decls[member].name]);
    return digest;
}

/* Gives each declaration that `other` lacks a place: its fingerprint, and where it stands among
 * those that both have. `places` is per declaration, and 0 for the rest. */
static void place_unmatched(const outline *self, const outline *other, u64_vec *places)
{
    map anchors = {0}, taken = {0};
    vec_zero(places, self->identities.len);
    for (decl_id id = 1; id < self->identities.len; id++) {
        const decl *d = &self->facts->decls[id];
        if (!can_be_named(d) || match(self, id, self) != id)
            continue;
        uint64_t parent = self->identities.items[d->parent];
        if (match(self, id, other)) {
            map_put(&anchors, parent, self->identities.items[id]);
            continue;
        }
        uint64_t place = hash_mix(hash_mix(parent + d->kind, map_get(&anchors, parent)),
                                  fingerprint(self->facts, id));
        places->items[id] = hash_mix(place, ++*map_slot(&taken, place)) | 1;
    }
    map_free(&anchors);
    map_free(&taken);
}

static bool becomes_hidden(const decl *was, const decl *is)
{
    decl_flags gained = is->flags & ~was->flags, lost = was->flags & ~is->flags;
    return lost & DECL_EXPORTED || gained & DECL_INTERNAL ||
           (gained & DECL_PRIVATE && !(lost & DECL_INTERNAL));
}

static void add_diff(decl_diff_table *self, const graph *before, decl_diff added)
{
    multimap_add(&self->by_name, hash_text(graph_name(before, added.before)), self->list.len);
    vec_push(&self->list, added);
    map_put(&self->by_symbol, symbol_number(added.before), self->list.len);
}

typedef struct {
    const graph_delta *delta;
    decl_diff_table *out;
    outline old, new;
    u64_vec old_places, new_places;
    map successors; /* In the file at hand: from a place to the new declaration in it. */
} comparison;

static void compare_decl(comparison *self, decl_id was)
{
    const outline *old = &self->old, *new = &self->new;
    uint64_t identity = old->identities.items[was];
    decl_id first = match(old, was, old), is = match(old, was, new);
    decl_diff found = {.before = {old->file, was}};
    if (first != was) {
        uint64_t shared = map_get(&self->out->by_symbol, symbol_number((symbol){old->file, first}));
        if (shared)
            map_put(&self->out->by_symbol, symbol_number(found.before), shared);
        return;
    }
    if (is) {
        found.is_hidden = becomes_hidden(&old->facts->decls[was], &new->facts->decls[is]);
        found.is_reshaped = map_get(&old->shapes, identity) != map_get(&new->shapes, identity);
    } else {
        is = map_get(&self->successors, self->old_places.items[was]);
        found.kind = is ? DIFF_RENAMED : DIFF_REMOVED;
    }
    found.after = is ? (symbol){new->file, is} : (symbol){0};
    if (found.kind != DIFF_KEPT || found.is_hidden || found.is_reshaped)
        add_diff(self->out, self->delta->before, found);
}

static void compare_file(comparison *self, file_pair files)
{
    outline_read(&self->old, self->delta->before, files.before);
    outline_read(&self->new, self->delta->after, files.after);
    place_unmatched(&self->old, &self->new, &self->old_places);
    place_unmatched(&self->new, &self->old, &self->new_places);
    map_clear(&self->successors);
    for (decl_id id = 1; id < self->new_places.len; id++) {
        if (!self->new_places.items[id])
            continue;
        map_put(&self->successors, self->new_places.items[id], id);
        vec_push(&self->out->added, (symbol){files.after, id});
    }
    if (!files.after) {
        file_id moved = map_get(&self->delta->moved_to, files.before);
        add_diff(self->out, self->delta->before,
                 (decl_diff){moved ? DIFF_MOVED : DIFF_REMOVED, {files.before, 0}, {moved, 0}});
    }
    for (decl_id id = 1; id < self->old.identities.len; id++)
        if (can_be_named(&self->old.facts->decls[id]))
            compare_decl(self, id);
}

/* A moved member keeps its owner's name; or its file, if it is the owner that is renamed. */
static uint64_t move_key(const graph *g, symbol s, bool by_owner)
{
    const decl *d = graph_decl(g, s);
    slice home = by_owner ? graph_owner_name(g, s) : slice_of(graph_path(g, s.file));
    uint64_t sort = (d->flags & DECL_PROTOTYPE) | d->kind << 1 | by_owner;
    return hash_mix(hash_text(graph_name(g, s)) + sort, hash_text(home));
}

static void follow_moves(const graph_delta *delta, decl_diff_table *self)
{
    map arrivals = {0};
    for (uint32_t i = 0; i < self->added.len; i++)
        for (int by_owner = 0; by_owner <= 1; by_owner++)
            map_put(&arrivals, move_key(delta->after, self->added.items[i], by_owner), i + 1);
    vec_each(each, &self->list) {
        if (each->kind == DIFF_KEPT || !decl_is_symbol(graph_decl(delta->before, each->before)))
            continue;
        uint64_t nth = map_get(&arrivals, move_key(delta->before, each->before, true));
        if (!nth && each->kind != DIFF_RENAMED)
            nth = map_get(&arrivals, move_key(delta->before, each->before, false));
        if (!nth)
            continue;
        each->kind = DIFF_MOVED;
        each->after = self->added.items[nth - 1];
        each->is_reshaped =
            arity_digest(graph_facts(delta->before, each->before.file), each->before.decl) !=
            arity_digest(graph_facts(delta->after, each->after.file), each->after.decl);
    }
    map_free(&arrivals);
}

void decl_diffs_of(const graph_delta *delta, decl_diff_table *out)
{
    comparison self = {delta, out};
    vec_each(files, &delta->files)
        if (!file_pair_has_new_error(delta, *files))
            compare_file(&self, *files);
    follow_moves(delta, out);
    outline_free(&self.old);
    outline_free(&self.new);
    vec_free(&self.old_places);
    vec_free(&self.new_places);
    map_free(&self.successors);
}

void decl_diff_table_free(decl_diff_table *self)
{
    vec_free(&self->list);
    vec_free(&self->added);
    map_free(&self->by_symbol);
    multimap_free(&self->by_name);
}

const decl_diff *decl_diff_of(const decl_diff_table *self, symbol before)
{
    uint64_t nth = map_get(&self->by_symbol, symbol_number(before));
    return nth ? &self->list.items[nth - 1] : NULL;
}

const decl_diff *decl_diff_named(const decl_diff_table *self, uint64_t name)
{
    each_value(each, &self->by_name, name)
        return &self->list.items[each->value];
    return NULL;
}
