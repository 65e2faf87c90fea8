#include "graph/implied.h"
#include "graph/revision.h"

enum {
    FEW_EDGES = 256 /* Up to here, a scan of a file's edges beats sorting them by target. */
};

const char *ref_kind_name(ref_kind kind)
{
    static const char *const names[REF_KIND_COUNT] = {
        "call",    "indirect",   "read",      "write",    "type",   "value",      "import",
        "extends", "implements", "overrides", "declares", "stores", "unresolved",
    };
    return names[kind];
}

const char *ref_via_name(ref_via via)
{
    static const char *const names[REF_VIA_COUNT] = {
        NULL, "implicit", "fixture", "event", "name", "value", "receiver", "library", "macro",
    };
    return names[via];
}

const char *confidence_name(confidence level)
{
    return level == CONFIDENCE_EXACT      ? "exact"
           : level == CONFIDENCE_INFERRED ? "inferred"
                                          : "possible";
}

const decl *graph_decl(const graph *self, symbol s)
{
    return &unit_facts(graph_unit(self, s.file))->decls[s.decl];
}

slice graph_name(const graph *self, symbol s)
{
    return facts_string(graph_facts(self, s.file), graph_decl(self, s)->name);
}

uint32_t graph_line(const graph *self, file_id file, uint32_t offset)
{
    return lines_line_of(&graph_facts(self, file)->lines, offset) + 1;
}

uint32_t symbol_line(const graph *self, symbol s)
{
    return graph_line(self, s.file, graph_decl(self, s)->at);
}

name_place symbol_spelling(const graph *self, symbol s)
{
    const facts *f = graph_facts(self, s.file);
    name_place own = {s.file, decl_name_span(f, s.decl)};
    string_id place = facts_detail(f, s.decl)->spelling;
    if (!(f->decls[s.decl].flags & DECL_UNSPELLED) || !place)
        return own;
    char *rest;
    uint32_t key = strtoul(facts_string(f, place).ptr, &rest, 10), back = strtoul(rest, &rest, 10);
    symbol macro = {graph_file(self, slice_of(rest + (*rest == ' ')))};
    if (!macro.file || !facts_find_key(graph_facts(self, macro.file), key, &macro.decl))
        return own;
    uint32_t end = graph_decl(self, macro)->extent.end, start = end - MIN(back, end);
    return (name_place){macro.file, {start, MIN(start + graph_name(self, s).len, end)}};
}

slice graph_owner_name(const graph *self, symbol s)
{
    return graph_name(self, (symbol){s.file, graph_decl(self, s)->parent});
}

ref_list graph_refs(const graph *self, file_id file)
{
    const edge_set *edges = unit_edges(graph_unit(self, file));
    return (ref_list){edges->items, edges->written};
}

ref_list graph_implied_refs(const graph *self, file_id file)
{
    const edge_set *edges = unit_edges(graph_unit(self, file));
    return (ref_list){edges->items + edges->written, edges->inside - edges->written};
}

ref_list graph_outside_refs(const graph *self, file_id file)
{
    const edge_set *edges = unit_edges(graph_unit(self, file));
    return (ref_list){edges->items + edges->inside, edges->len - edges->inside};
}

static ref_list refs_between(ref_list all, op_id first, op_id last)
{
    uint32_t start, end;
    lower_bound(start, all.len, all.items[start].op < first);
    for (end = start; end < all.len && all.items[end].op <= last;)
        end++;
    return (ref_list){all.items + start, end - start};
}

ref_list graph_refs_between(const graph *self, file_id file, op_id first, op_id last)
{
    return refs_between(graph_refs(self, file), first, last);
}

ref_list graph_implied_between(const graph *self, file_id file, op_id first, op_id last)
{
    return refs_between(graph_implied_refs(self, file), first, last);
}

static const ref *first_of_kind(ref_list edges, ref_kind kind)
{
    vec_each(edge, &edges)
        if (edge->kind == kind)
            return edge;
    return NULL;
}

const ref *graph_ref_at(const graph *self, file_id file, op_id id, ref_kind kind)
{
    return id ? first_of_kind(graph_refs_between(self, file, id, id), kind) : NULL;
}

symbol graph_target(const graph *self, const ref *edge)
{
    symbol target = {edge->target_file, 0};
    const unit *home = graph_unit(self, target.file);
    bool found = home && facts_find_key(unit_facts(home), edge->target_key, &target.decl);
    return found ? target : (symbol){0};
}

slice op_name(const facts *file, op_id id)
{
    const op *o = &file->ops[id];
    if (o->kind == OP_LOCAL || o->kind == OP_DECL || o->kind == OP_ENTER)
        return facts_string(file, file->decls[o->a].name);
    if (o->kind == OP_IMPORT)
        return facts_string(file, file->imports[o->a].specifier);
    return facts_string(file, op_shapes[o->kind].b == OPERAND_STRING ? o->b : 0);
}

/* The op whose name stands for an edge's own: `rows` for the call that `rows[0]` implies. */
static op_id shown_op(const facts *file, const ref *edge)
{
    op_id id = edge->op;
    while (edge->via && op_shapes[file->ops[id].kind].a == OPERAND_OP && file->ops[id].a &&
           !op_has_role(&file->ops[id]))
        id = file->ops[id].a;
    return id;
}

slice ref_name(const facts *file, const ref *edge)
{
    return edge->op ? op_name(file, shown_op(file, edge))
                    : facts_string(file, file->decls[edge->from].name);
}

span ref_span(const facts *file, const ref *edge)
{
    const op *o = &file->ops[edge->op];
    uint32_t at = !edge->op             ? file->decls[edge->from].at
                  : o->kind == OP_ENTER ? file->decls[o->a].at
                                        : o->at;
    bool is_made =
        edge->op ? o->flags & OP_GENERATED : file->decls[edge->from].flags & DECL_UNSPELLED;
    return (span){at, is_made ? at : MIN(at + ref_name(file, edge).len, file->lines.text_len)};
}

static const uint32_t *order_by_target(edge_set *edges)
{
    uint32_t *present = atomic_load_explicit(&edges->by_target, memory_order_acquire);
    if (present)
        return present;
    u64_vec keyed = {0};
    for (uint32_t i = 0; i < edges->len; i++)
        vec_push(&keyed, (uint64_t)edge_index_key(&edges->items[i]) << 32 | i);
    u64_vec_sort_unique(&keyed);
    uint32_t *order = cg_calloc(edges->len, sizeof *order);
    for (uint32_t i = 0; i < keyed.len; i++)
        order[i] = keyed.items[i];
    vec_free(&keyed);
    if (atomic_compare_exchange_strong(&edges->by_target, &present, order))
        return order;
    free(order);
    return present;
}

static void uses_in_file(const graph *self, file_id file, const ref *wanted, use_vec *out)
{
    edge_set *edges = unit_edges(graph_unit(self, file));
    const uint32_t *order = edges->len > FEW_EDGES ? order_by_target(edges) : NULL;
    lookup_key key = edge_index_key(wanted);
    uint32_t low;
    lower_bound(low, order ? edges->len : 0, edge_index_key(&edges->items[order[low]]) < key);
    for (uint32_t i = low; i < edges->len; i++) {
        const ref *edge = &edges->items[order ? order[i] : i];
        if (edge->target_file == wanted->target_file && edge->target_key == wanted->target_key &&
            !edge->via == !wanted->via)
            vec_push(out, (use){file, edge});
        else if (order && edge_index_key(edge) != key)
            break;
    }
}

static void find_uses(const graph *self, const ref *wanted, use_vec *out)
{
    each_listed(ranked, u64_vec, graph_rank_postings, self,
                postings_find(self->edges, edge_index_key(wanted)))
        uses_in_file(self, graph_ranked_file(self, *ranked), wanted, out);
}

void graph_uses(const graph *self, symbol target, use_vec *out)
{
    find_uses(self, &(ref){.target_file = target.file, .target_key = graph_decl(self, target)->key},
              out);
}

void graph_implied_uses(const graph *self, symbol target, use_vec *out)
{
    ref wanted = {.target_file = target.file, .via = REF_VIA_IMPLICIT};
    wanted.target_key = graph_decl(self, target)->key;
    find_uses(self, &wanted, out);
}

void graph_open_uses(const graph *self, uint32_t key, use_vec *out)
{
    find_uses(self, &(ref){.target_key = key, .via = REF_VIA_IMPLICIT}, out);
}

void graph_uses_by(const graph *self, symbol target, ref_kind kind, use_vec *out)
{
    each_listed(each, use_vec, graph_uses, self, target)
        if (each->ref->kind == kind)
            vec_push(out, *each);
}

/* Edges with no op come first, in order of `from`. */
ref_list graph_opless_refs(const graph *self, symbol from)
{
    const decl *d = graph_decl(self, from);
    bool may_have_any =
        d->flags & DECL_PROTOTYPE || d->kind == DECL_VARIABLE || d->kind == DECL_METHOD;
    if (!may_have_any)
        return (ref_list){0};
    ref_list all = graph_refs(self, from.file);
    uint32_t start, end;
    lower_bound(start, all.len, !all.items[start].op && all.items[start].from < from.decl);
    for (end = start; end < all.len && !all.items[end].op && all.items[end].from == from.decl;)
        end++;
    return (ref_list){all.items + start, end - start};
}

symbol graph_override_target(const graph *self, symbol method)
{
    const ref *edge = first_of_kind(graph_opless_refs(self, method), REF_OVERRIDES);
    return edge ? graph_target(self, edge) : (symbol){0};
}

symbol graph_definition(const graph *self, symbol s)
{
    const decl *d = graph_decl(self, s);
    bool may_be_prototype = d->flags & DECL_PROTOTYPE || d->kind == DECL_VARIABLE;
    const ref *edge =
        may_be_prototype ? first_of_kind(graph_opless_refs(self, s), REF_DECLARES) : NULL;
    return edge ? graph_target(self, edge) : s;
}

void graph_readers(const graph *self, const symbol *declared, uint32_t count, u32_vec *out)
{
    u32_vec keys = {0};
    for (const symbol *s = declared; s < declared + count; s++) {
        const facts *f = graph_facts(self, s->file);
        const decl *d = &f->decls[s->decl], *host = &f->decls[decl_host(f->decls, d->parent)];
        vec_push(&keys,
                 key_of(KEY_SHAPE, place_in_file(graph_unit(self, s->file)->path_hash, host->key),
                        f->string_hashes[d->name]));
    }
    key_set wanted = key_set_of(&keys);
    file_list sources = graph_sources(self);
    for (uint32_t i = 0; count && i < sources.len; i++)
        if (key_set_meets(&wanted, graph_unit(self, sources.items[i])->lookups))
            vec_push(out, sources.items[i]);
    key_set_free(&wanted);
    vec_free(&keys);
}

bool graph_links_alike(const graph *self, file_id file, const graph *other, file_id other_file)
{
    const unit *a = graph_unit(self, file), *b = graph_unit(other, other_file);
    if (a == b)
        return true;
    bool is_alike =
        content_key_equals(a->edges_key, b->edges_key) && a->imports.len == b->imports.len;
    for (uint32_t i = 0; is_alike && i < a->imports.len; i++)
        is_alike = a->imports.items[i].kind == b->imports.items[i].kind &&
                   a->imports.items[i].file == b->imports.items[i].file;
    return is_alike;
}

uint64_t graph_space(const graph *self, file_id file)
{
    return graph_unit(self, file)->space;
}

uint64_t graph_space_named(const ecosystem *rules, const char *name)
{
    return space_named(rules->name, name);
}

void graph_unresolved_calls(const graph *self, slice name, use_vec *out)
{
    find_uses(self, &(ref){.target_key = check_word(hash_text(name))}, out);
}

void graph_named(const graph *self, slice name, symbol_vec *out)
{
    uint64_t hash = hash_text(name);
    u64_vec ranked = {0};
    each_of(each, postings_find(self->exports, key_of(KEY_SYMBOL, hash, 0))) {
        file_id file = each->file;
        const facts *f = graph_facts(self, file);
        decl_id id;
        if (facts_find_key(f, each->item, &id) && f->string_hashes[f->decls[id].name] == hash)
            vec_push(&ranked, (uint64_t)self->order->ranks.items[file] << 32 | id);
    }
    u64_vec_sort_unique(&ranked);
    vec_each(each, &ranked)
        vec_push(out, (symbol){graph_ranked_file(self, *each), (decl_id)*each});
    vec_free(&ranked);
}

static void add_stored_functions(const graph *self, symbol field, symbol_vec *out)
{
    map seen = {0};
    each_listed(store, use_vec, graph_uses_by, self, field, REF_STORES) {
        const ref *value = graph_ref_at(self, store->file, store->ref->op, REF_VALUE);
        symbol function = value ? graph_target(self, value) : (symbol){0};
        if (function.file && map_add(&seen, symbol_number(function)))
            vec_push(out, function);
    }
    map_free(&seen);
}

/* Whether an unresolved call in `file` could mean `s`, going by the language's visibility alone. */
static bool might_call(const graph *self, file_id file, symbol s)
{
    const decl *d = graph_decl(self, s);
    return (decl_is_callable(d) || d->kind == DECL_CLASS) && !(d->flags & DECL_PROTOTYPE) &&
           graph_ecosystem(self, s.file) == graph_ecosystem(self, file) &&
           (s.file == file || !(d->flags & (DECL_LOCAL | DECL_INTERNAL)));
}

static void list_named_in(const graph *self, unit_tier tier, slice name, symbol_vec *out)
{
    uint64_t wanted = hash_text(name);
    vec_each(file, &self->order->by_rank) {
        const facts *f = graph_unit(self, *file)->tier == tier ? graph_facts(self, *file) : NULL;
        for (decl_id id = 1; f && id < f->decl_count; id++)
            if (f->string_hashes[f->decls[id].name] == wanted && decl_is_symbol(&f->decls[id]) &&
                !(f->decls[id].flags & DECL_LOCAL))
                vec_push(out, (symbol){*file, id});
    }
}

void graph_named_outside(const graph *self, slice name, symbol_vec *out)
{
    list_named_in(self, TIER_DEPENDENCY, name, out);
}

void graph_named_in_tables(const graph *self, slice name, symbol_vec *out)
{
    list_named_in(self, TIER_BUILT_IN, name, out);
}

void graph_possible_targets(const graph *self, use call, symbol_vec *out)
{
    symbol field = graph_target(self, call.ref);
    if (call.ref->kind == REF_INDIRECT && field.file)
        add_stored_functions(self, field, out);
    if (call.ref->kind != REF_UNRESOLVED)
        return;
    each_listed(each, symbol_vec, graph_named, self,
                ref_name(graph_facts(self, call.file), call.ref))
        if (might_call(self, call.file, *each))
            vec_push(out, *each);
}
