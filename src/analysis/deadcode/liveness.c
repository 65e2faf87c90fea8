/* liveness.c: which functions and types can be reached, as far as the graph shows.
 *
 * One walk marks them in passes: from what surely runs, from what code outside the project may use,
 * and from what may be used in a way that no edge shows. The rest is dead. */
#include "analysis/deadcode/liveness.h"

#include "analysis/structure/roles.h"
#include "graph/derived.h"
#include "graph/hierarchy.h"

bool decl_is_judged(const decl *d)
{
    return decl_is_symbol(d) && !(d->flags & (DECL_PROTOTYPE | DECL_GENERATED)) &&
           !(decl_is_callable(d) && d->flags & DECL_ABSTRACT) &&
           (decl_is_callable(d) || (decl_is_class(d) && d->kind != DECL_OBJECT));
}

symbol class_of_member(const graph *g, symbol member)
{
    symbol owner = graph_owner(g, member);
    bool is_ours =
        owner.file && !graph_is_library(g, owner.file) && decl_is_class(graph_decl(g, owner));
    return is_ours ? owner : (symbol){0};
}

/* The class that is in use if `member` is, or file 0. */
static symbol class_used_by(const graph *g, symbol member)
{
    const decl *decls = graph_facts(g, member.file)->decls, *d = &decls[member.decl];
    symbol owner = {member.file, d->parent};
    if (decls[d->parent].kind == DECL_EXTENSION && d->kind == DECL_CONSTRUCTOR)
        owner = class_of_member(g, member);
    const decl *class = owner.file && decl_is_symbol(d) ? graph_decl(g, owner) : NULL;
    return class && decl_is_class(class) && decl_is_judged(class) ? owner : (symbol){0};
}

/* The walk. */

static void add_hops(const multimap *targets, uint64_t key, hop_vec *out)
{
    each_value(each, targets, key)
        vec_push(out, (hop){symbol_of_number(each->value), HOP_ADDED});
}

static void add_implied_uses(const hop_query *query, symbol from, hop_vec *out)
{
    add_hops(&((usage_walk *)query->context)->table->implied_uses, symbol_number(from), out);
}

/* A hop_source: the implied uses, a member's class, and whatever has a name that `from` writes. */
static void add_all_uses(const hop_query *query, symbol from, hop_vec *out)
{
    usage_walk *self = query->context;
    add_implied_uses(query, from, out);
    vec_push(out, (hop){class_used_by(query->graph, from), HOP_ADDED});
    each_value(name, &self->table->written_names, symbol_number(from))
        if (map_add(&self->followed_names, name->value))
            add_hops(&self->table->namesakes, name->value, out);
}

/* A prototype is no use of its function, unless it makes the function public. */
static inline bool leads_to_unreached(const usage_table *table, hop next)
{
    if (!next.symbol.decl || is_reached(table, next.symbol))
        return false;
    return !next.use.ref || next.use.ref->kind != REF_DECLARES ||
           graph_decl(table->graph, use_owner(next.use))->flags & DECL_PUBLIC;
}

void usage_walk_start(usage_walk *self, usage_table *table, const atomic_bool *cancelled)
{
    hop_query uses = {
        table->graph,           HOP_FORWARD,     FOLLOW_RESOLVED,       CONFIDENCE_POSSIBLE,
        .source = add_all_uses, .context = self, .cancelled = cancelled};
    *self = (usage_walk){table, {uses}};
}

void usage_walk_mark(usage_walk *self, symbol s, usage_reason reason)
{
    *reason_of(self->table, s) = reason;
    /* Most declarations are local variables, which lead nowhere. */
    const decl *d = graph_decl(self->table->graph, s);
    if (d->key || d->child)
        vec_push(&self->pending, s);
}

void usage_walk_run(usage_walk *self, usage_reason reason)
{
    while (self->pending.len) {
        neighbours_of(&self->uses, vec_pop(&self->pending));
        for (hop next; neighbours_next(&self->uses, &next);)
            if (leads_to_unreached(self->table, next))
                usage_walk_mark(self, next.symbol, reason);
    }
}

void usage_walk_free(usage_walk *self)
{
    neighbours_free(&self->uses);
    vec_free(&self->pending);
    map_free(&self->followed_names);
}

/* Implied uses. */

static void add_use(liveness *self, symbol from, symbol to)
{
    multimap_add(&self->table.implied_uses, symbol_number(from), symbol_number(to));
}

/* Makes each declaration of compiled code use its twin in the source that it was compiled from. */
static void link_to_source(liveness *self, symbol compiled, symbol original)
{
    const facts *f = graph_facts(self->graph, compiled.file);
    const facts *from = graph_facts(self->graph, original.file);
    each_member(id, f, compiled.decl) {
        symbol twin = {original.file,
                       facts_find(from, original.decl, f->string_hashes[f->decls[id].name])};
        if (!twin.decl)
            continue;
        add_use(self, (symbol){compiled.file, id}, twin);
        link_to_source(self, (symbol){compiled.file, id}, twin);
    }
}

static void add_file(liveness *self, file_id file)
{
    const facts *f = graph_facts(self->graph, file);
    self->table.first_decls[file] = self->table.reasons.len;
    for (symbol s = {file, 0}; s.decl < f->decl_count; s.decl++) {
        vec_push(&self->table.reasons, REASON_UNUSED);
        vec_push(&self->unreached, s);
        /* A class uses its constructors and fields, and what the runtime or a base calls. */
        const decl *d = &f->decls[s.decl];
        bool is_implied = d->kind == DECL_CONSTRUCTOR || d->flags & (DECL_ENTRY | DECL_OVERRIDE) ||
                          !decl_is_judged(d);
        symbol class = is_implied && d->key ? class_used_by(self->graph, s) : (symbol){0};
        if (class.file)
            add_use(self, class, s);
    }
    file_id original = file_compiled_from(self->graph, file);
    if (original)
        link_to_source(self, (symbol){file, 0}, (symbol){original, 0});

    /* A function or class that is written as an expression is used there. */
    for (const op *o = f->ops; o < f->ops + f->op_count; o++)
        if (o->kind == OP_DECL && !(o->flags & OP_HIDDEN) && f->decls[o->a].name)
            add_use(self, (symbol){file, f->decls[o->a].parent}, (symbol){file, o->a});

    each_of(edge, file_is_test(self->graph, file) ? (ref_list){0} : graph_refs(self->graph, file))
        self->is_imported[edge->target_file] |= edge->target_file != file;
}

/* The passes. */

static bool is_outside_class(const decl *decls, const decl *d)
{
    return !d->parent || decls[d->parent].kind == DECL_NAMESPACE ||
           decl_is_callable(&decls[d->parent]) || !decls[d->parent].name;
}

/* What runs whatever else does: the top of a file, and what the runtime calls. What is not judged
 * counts as used, unless it is part of a type. */
static usage_reason root_reason(liveness *self, symbol s)
{
    const facts *f = graph_facts(self->graph, s.file);
    const decl *d = &f->decls[s.decl], *parent = &f->decls[d->parent];
    if (!decl_is_judged(d))
        return decl_is_class(parent) && decl_is_judged(parent) && decl_is_symbol(d) ? REASON_UNUSED
                                                                                    : REASON_USED;
    return d->flags & DECL_ENTRY &&
                   (is_outside_class(f->decls, d) || symbol_is_entry(self->graph, s))
               ? REASON_ENTRY
               : REASON_UNUSED;
}

static bool overrides(const liveness *self, symbol method)
{
    if (graph_override_target(self->graph, method).file)
        return true;
    if (graph_semantics(self->graph, method.file)->interfaces != INTERFACES_IMPLICIT &&
        is_exposed(self, method))
        return false;

    /* Only this finds the interfaces that a type satisfies without naming them. */
    symbol_vec overridden = {0};
    graph_overridden(self->graph, method, &overridden);
    bool found = overridden.len;
    vec_free(&overridden);
    return found;
}

/* As in `Library.prototype.open = function () {}`. */
static bool is_stored_outside(const liveness *self, const decl *parent, symbol s)
{
    if (parent->kind != DECL_EXTENSION ||
        !semantics_is_duck_typed(graph_semantics(self->graph, s.file)))
        return false;
    symbol owner = graph_owner(self->graph, s);
    const decl *d = owner.file ? graph_decl(self->graph, owner) : NULL;
    return !d || graph_is_library(self->graph, owner.file) || !decl_is_judged(d);
}

static usage_reason spared_reason(liveness *self, symbol s)
{
    const facts *f = graph_facts(self->graph, s.file);
    const decl *d = &f->decls[s.decl], *parent = &f->decls[d->parent];
    if (!decl_is_judged(d))
        return REASON_UNUSED;
    if (symbol_is_test_code(self->graph, s))
        return REASON_TEST;
    if (d->flags & DECL_ENTRY && parent->kind == DECL_EXTENSION)
        return REASON_ENTRY;
    if (facts_detail(f, s.decl)->decorators)
        return REASON_DECORATED;
    if (d->flags & DECL_OVERRIDE || (d->kind == DECL_METHOD && overrides(self, s)))
        return REASON_OVERRIDE;
    if (facts_detail(f, s.decl)->context || (decl_is_class(parent) && !decl_is_judged(parent)) ||
        is_stored_outside(self, parent, s))
        return REASON_CALLBACK;
    return REASON_UNUSED;
}

static usage_reason public_reason(liveness *self, symbol s)
{
    return decl_is_judged(graph_decl(self->graph, s)) && is_exposed(self, s) ? REASON_PUBLIC
                                                                             : REASON_UNUSED;
}

/* Asks public_reason() again, since escapes_find() may have exposed more modules. */
static usage_reason outside_reason(liveness *self, symbol s)
{
    if (graph_decl(self->graph, s)->flags & DECL_PUBLIC && may_be_used_outside(self, s))
        return REASON_PUBLIC;
    return public_reason(self, s);
}

/* Marks the unreached symbols that have a reason, and gives `passed_on` to what they lead to. */
static void run_pass(liveness *self, usage_reason (*reason_for)(liveness *self, symbol s),
                     usage_reason passed_on)
{
    vec_each(s, &self->unreached) {
        usage_reason reason = must_stop(self->cancelled) ? REASON_UNUSED : reason_for(self, *s);
        /* What is public and has a user is in use, even if that user is only public too. */
        if (reason == REASON_PUBLIC && *reason_of(&self->table, *s) == REASON_DEAD_USER)
            reason = REASON_USED;
        if (reason != REASON_UNUSED)
            usage_walk_mark(&self->walk, *s, reason);
    }
    usage_walk_run(&self->walk, passed_on);
    vec_keep(s, &self->unreached, !is_reached(&self->table, *s));
}

/* Tells the unreached symbols that other unreached code uses from those that nothing does. */
static void mark_dead_users(liveness *self)
{
    neighbour_iterator uses = {self->walk.uses.query};
    uses.query.source = add_implied_uses;
    vec_each(user, &self->unreached) {
        neighbours_of(&uses, *user);
        for (hop next; neighbours_next(&uses, &next);)
            if (leads_to_unreached(&self->table, next) && !symbol_equals(next.symbol, *user))
                *reason_of(&self->table, next.symbol) = REASON_DEAD_USER;
    }
    neighbours_free(&uses);
}

static void follow_used_names(liveness *self)
{
    while (self->used_names.len) {
        used_name used = vec_pop(&self->used_names);
        each_value(each, &self->table.namesakes, used.name)
            if (!is_reached(&self->table, symbol_of_number(each->value)))
                usage_walk_mark(&self->walk, symbol_of_number(each->value), used.reason);
        usage_walk_run(&self->walk, REASON_UNKNOWN_USER);
    }
}

static void run_passes(liveness *self)
{
    exposure_find(self);
    run_pass(self, root_reason, REASON_USED);
    run_pass(self, spared_reason, REASON_USED);
    mark_dead_users(self);
    run_pass(self, public_reason, REASON_USED);
    if (!self->unreached.len || must_stop(self->cancelled))
        return;
    escapes_find(self);
    run_pass(self, outside_reason, REASON_USED);
    names_link(self);
    run_pass(self, hidden_use_of, REASON_UNKNOWN_USER);
    follow_used_names(self);
}

static void free_table(void *data)
{
    usage_table *table = data;
    free(table->first_decls);
    vec_free(&table->reasons);
    multimap_free(&table->implied_uses);
    multimap_free(&table->written_names);
    multimap_free(&table->namesakes);
    free(table);
}

static void *make_table(const graph *g, void *cancelled)
{
    liveness self = {.graph = g,
                     .cancelled = cancelled,
                     .resolver = resolver_new_for_tables(g),
                     .table = {g, cg_calloc(graph_file_limit(g), sizeof *self.table.first_decls)},
                     .exposures = cg_calloc(graph_file_limit(g), sizeof *self.exposures),
                     .is_imported = cg_calloc(graph_file_limit(g), sizeof *self.is_imported)};
    usage_walk_start(&self.walk, &self.table, cancelled);
    file_list files = graph_sources(g);
    for (uint32_t i = 0; i < files.len && !must_stop(cancelled); i++)
        add_file(&self, files.items[i]);
    run_passes(&self);
    usage_walk_free(&self.walk);
    resolver_free(self.resolver);
    free(self.exposures);
    free(self.is_imported);
    vec_free(&self.unreached);
    vec_free(&self.used_names);
    map_free(&self.leaked);
    map_free(&self.escapes);
    map_free(&self.affixes);
    map_free(&self.interface_names);
    map_free(&self.sibling_counts);

    usage_table *table = cg_memdup(&self.table, sizeof self.table);
    if (!must_stop(cancelled))
        return table;
    free_table(table);
    return NULL;
}

const usage_table *usage_table_of(const graph *g, const atomic_bool *cancelled)
{
    static const derivation tables = {make_table, free_table};
    return graph_derived(g, &tables, (void *)cancelled);
}
