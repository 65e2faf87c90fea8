/* liveness.c: which functions and types can be reached, as far as the graph shows.
 *
 * Life spreads along the edges in waves: from what surely runs, from what code outside the project
 * may use, and from what there is cause to doubt. The rest is dead. */
#include "analysis/deadcode/liveness.h"

#include "analysis/structure/roles.h"
#include "graph/derived.h"
#include "graph/hierarchy.h"

uint32_t use_graph_add_node(use_graph *self)
{
    vec_push(&self->reasons, REASON_UNUSED);
    vec_push(&self->last_arcs, 0);
    return self->reasons.len - 1;
}

void use_graph_add_arc(use_graph *self, uint32_t from, uint32_t to)
{
    vec_push(&self->arcs, (struct arc){to, self->last_arcs.items[from]});
    self->last_arcs.items[from] = self->arcs.len;
}

void use_graph_spread(use_graph *self, u32_vec *pending, usage_reason reason)
{
    while (pending->len) {
        uint32_t from = vec_pop(pending);
        usage_reason passed_on = from < self->decl_count ? reason : self->reasons.items[from];
        for (uint32_t next = self->last_arcs.items[from]; next;) {
            struct arc arc = self->arcs.items[next - 1];
            next = arc.next;
            if (!node_is_reached(self, arc.to)) {
                self->reasons.items[arc.to] = passed_on;
                vec_push(pending, arc.to);
            }
        }
    }
}

/* Only arcs between dead nodes can still change a verdict. */
static void drop_spent_arcs(use_graph *self)
{
    struct arc *old = self->arcs.items;
    memset(&self->arcs, 0, sizeof self->arcs);
    for (uint32_t from = 0; from < self->reasons.len; from++) {
        uint32_t next = node_is_reached(self, from) ? 0 : self->last_arcs.items[from];
        self->last_arcs.items[from] = 0;
        for (; next; next = old[next - 1].next)
            if (!node_is_reached(self, old[next - 1].to))
                use_graph_add_arc(self, from, old[next - 1].to);
    }
    free(old);
}

bool decl_is_judged(const decl *d)
{
    return decl_is_symbol(d) && !(d->flags & DECL_PROTOTYPE) &&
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

static void add_use(liveness *self, symbol from, symbol to)
{
    if (symbol_equals(from, to) || !graph_decl(self->graph, to)->name)
        return;
    uint32_t end = node_of(&self->uses, to);
    use_graph_add_arc(&self->uses, node_of(&self->uses, from), end);
    self->uses.reasons.items[end] = REASON_DEAD_USER;
}

/* A type and its constructors are used together, and a type is used if a member is. */
static void link_member(liveness *self, const facts *f, symbol member)
{
    const decl *d = &f->decls[member.decl];
    symbol owner = {member.file, d->parent};
    if (f->decls[owner.decl].kind == DECL_EXTENSION && d->kind == DECL_CONSTRUCTOR)
        owner = class_of_member(self->graph, member);
    if (!owner.file || !decl_is_judged(graph_decl(self->graph, owner)) ||
        !decl_is_class(graph_decl(self->graph, owner)))
        return;
    if (d->kind == DECL_CONSTRUCTOR || d->flags & (DECL_ENTRY | DECL_OVERRIDE) ||
        !decl_is_judged(d))
        add_use(self, owner, member);
    use_graph_add_arc(&self->uses, node_of(&self->uses, member), node_of(&self->uses, owner));
}

/* The edges may lead to compiled code, which cannot be made again without its source. */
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

static void link_file(liveness *self, file_id file)
{
    const facts *f = graph_facts(self->graph, file);
    file_id original = file_compiled_from(self->graph, file);
    if (original)
        link_to_source(self, (symbol){file, 0}, (symbol){original, 0});
    for (decl_id id = 1; id < f->decl_count; id++)
        if (decl_is_symbol(&f->decls[id]))
            link_member(self, f, (symbol){file, id});

    /* A function or class that is written as an expression is used there, named or not. */
    for (const op *o = f->ops; o < f->ops + f->op_count; o++)
        if (o->kind == OP_DECL && !(o->flags & OP_HIDDEN))
            add_use(self, (symbol){file, f->decls[o->a].parent}, (symbol){file, o->a});

    bool is_test = file_is_test(self->graph, file);
    ref_list refs = graph_refs(self->graph, file);
    for (uint32_t i = 0; i < refs.len; i++) {
        const ref *edge = &refs.items[i];
        symbol target =
            edge->kind == REF_UNRESOLVED ? (symbol){0} : graph_target(self->graph, edge);
        if (!target.file || graph_is_library(self->graph, target.file))
            continue;
        self->is_imported[target.file] |= !is_test && target.file != file;

        /* A prototype is no use of its function, unless it makes the function public. */
        if (edge->kind != REF_DECLARES || f->decls[edge->from].flags & DECL_PUBLIC)
            add_use(self, (symbol){file, edge->from}, target);
    }
}

static bool is_loose(const decl *decls, const decl *d)
{
    return !d->parent || decls[d->parent].kind == DECL_NAMESPACE ||
           decl_is_callable(&decls[d->parent]) || !decls[d->parent].name;
}

/* What runs whatever else does: the top of a file, and what the runtime calls. What is not judged
 * counts as used, unless it is part of a type. */
static usage_reason first_reason(liveness *self, symbol s)
{
    const facts *f = graph_facts(self->graph, s.file);
    const decl *d = &f->decls[s.decl], *parent = &f->decls[d->parent];
    if (!decl_is_judged(d))
        return decl_is_class(parent) && decl_is_judged(parent) && decl_is_symbol(d) ? REASON_UNUSED
                                                                                    : REASON_USED;
    return d->flags & DECL_ENTRY && (is_loose(f->decls, d) || symbol_is_entry(self->graph, s))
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

/* A module that has escaped is exposed by now. */
static usage_reason outside_reason(liveness *self, symbol s)
{
    if (graph_decl(self->graph, s)->flags & DECL_PUBLIC && may_be_used_outside(self, s))
        return REASON_PUBLIC;
    return public_reason(self, s);
}

/* Starts from the unreached nodes that `reason_for` gives a reason, and leaves `passed_on` on what
 * they lead to. */
static void wave(liveness *self, usage_reason (*reason_for)(liveness *self, symbol s),
                 usage_reason passed_on)
{
    vec_each(id, &self->unreached) {
        if (is_cancelled(self) || node_is_reached(&self->uses, *id))
            continue;
        usage_reason reason = reason_for(self, self->symbols[*id]);
        if (reason == REASON_UNUSED)
            continue;

        /* What is public and has a user is in use, if only by more of the same. */
        uint8_t *own = &self->uses.reasons.items[*id];
        *own = reason == REASON_PUBLIC && *own == REASON_DEAD_USER ? REASON_USED : reason;
        vec_push(&self->pending, *id);
    }
    use_graph_spread(&self->uses, &self->pending, passed_on);
    uint32_t kept = 0;
    vec_each(id, &self->unreached)
        if (!node_is_reached(&self->uses, *id))
            self->unreached.items[kept++] = *id;
    self->unreached.len = kept;
}

static void number_nodes(liveness *self)
{
    file_list files = graph_sources(self->graph);
    use_graph *uses = &self->uses;
    uses->first_nodes = cg_calloc(graph_file_limit(self->graph), sizeof *uses->first_nodes);
    for (uint32_t i = 0; i < files.len; i++) {
        uses->first_nodes[files.items[i]] = uses->decl_count;
        uses->decl_count += graph_facts(self->graph, files.items[i])->decl_count;
    }
    self->symbols = cg_calloc(uses->decl_count, sizeof *self->symbols);
    for (uint32_t i = 0; i < files.len; i++) {
        for (decl_id d = 0; d < graph_facts(self->graph, files.items[i])->decl_count; d++) {
            uint32_t id = use_graph_add_node(uses);
            self->symbols[id] = (symbol){files.items[i], d};
            vec_push(&self->unreached, id);
        }
    }
}

static void judge(liveness *self)
{
    file_list files = graph_sources(self->graph);
    for (uint32_t i = 0; i < files.len && !is_cancelled(self); i++)
        link_file(self, files.items[i]);
    exposure_find(self);
    wave(self, first_reason, REASON_USED);
    wave(self, spared_reason, REASON_USED);
    wave(self, public_reason, REASON_USED);

    if (self->unreached.len) {
        escapes_find(self);
        wave(self, outside_reason, REASON_USED);
        names_link(self);
        wave(self, doubt_about, REASON_UNKNOWN_USER);
    }
    drop_spent_arcs(&self->uses);
}

static void free_use_graph(void *data)
{
    use_graph *uses = data;
    free(uses->first_nodes);
    vec_free(&uses->reasons);
    vec_free(&uses->last_arcs);
    vec_free(&uses->arcs);
    free(uses);
}

static void *make_use_graph(const graph *g, void *context)
{
    liveness self = {.graph = g,
                     .cancelled = context,
                     .asked = origins_new(g),
                     .exposures = cg_calloc(graph_file_limit(g), sizeof *self.exposures),
                     .is_imported = cg_calloc(graph_file_limit(g), sizeof *self.is_imported)};
    number_nodes(&self);
    judge(&self);

    origins_free(self.asked);
    free(self.symbols);
    free(self.exposures);
    free(self.is_imported);
    vec_free(&self.unreached);
    vec_free(&self.pending);
    map_free(&self.leaked);
    map_free(&self.escapes);
    map_free(&self.affixes);
    map_free(&self.interface_names);
    map_free(&self.alike);
    use_graph *uses = cg_memdup(&self.uses, sizeof self.uses);
    if (!is_cancelled(&self))
        return uses;
    free_use_graph(uses);
    return NULL;
}

const use_graph *use_graph_of(const graph *g, const atomic_bool *cancelled)
{
    static const derivation uses = {make_use_graph, free_use_graph};
    return graph_derived(g, &uses, (void *)cancelled);
}
