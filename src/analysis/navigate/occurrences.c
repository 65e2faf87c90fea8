/* occurrences.c: most are edges; locals, keywords and unnamed types' members are found in ops. */
#include "analysis/navigate/occurrences.h"

#include "analysis/navigate/calls.h"
#include "analysis/navigate/locate.h"
#include "analysis/navigate/present.h"
#include "graph/meaning.h"

const char *occurrence_kind_name(occurrence_kind kind)
{
    static const char *const names[OCCURRENCE_KIND_COUNT] = {
        "declaration", "call", "import", "export", "read",    "write",  "type",     "base",
        "value",       "tag",  "prop",   "key",    "keyword", "string", "override", "conversion",
    };
    return names[kind];
}

/* A name that is imported with no module is one of the file's own, which it exports. */
static occurrence_kind kind_of_import(const facts *f, op_id named)
{
    for (decl_id id = 1; id < f->decl_count; id++)
        if (f->decls[id].kind == DECL_IMPORT && f->decls[id].type == named)
            return f->decls[id].flags & DECL_EXPORT_ONLY ? OCCURRENCE_EXPORT : OCCURRENCE_IMPORT;
    bool starts_path = named + 1 < f->op_count && f->ops[named + 1].kind == OP_MEMBER;
    return f->ops[named].kind == OP_NAME && !starts_path ? OCCURRENCE_EXPORT : OCCURRENCE_IMPORT;
}

/* A literal's keys are members of what is expected, or of a cast of no value. */
static occurrence_kind kind_of_write(const facts *f, const op *o)
{
    const op *object = &f->ops[o->kind == OP_MEMBER ? o->a : 0];
    if (object->kind == OP_EXPECTED)
        return object->sub == EXPECTED_PROPS ? OCCURRENCE_PROP : OCCURRENCE_KEY;
    return object->kind == OP_CAST && !object->a ? OCCURRENCE_KEY : OCCURRENCE_WRITE;
}

static occurrence_kind kind_at(const facts *f, op_id named, const decl *target)
{
    const op *o = &f->ops[named];
    if (o->flags & (OP_QUOTED | OP_MARKUP))
        return o->flags & OP_QUOTED ? OCCURRENCE_STRING : OCCURRENCE_TAG;
    switch (o->sub) {
    case ROLE_WRITE:
        return kind_of_write(f, o);
    case ROLE_CALL:
    case ROLE_MACRO:
        return OCCURRENCE_CALL;
    case ROLE_TYPE:
    case ROLE_QUALIFIER:
        return OCCURRENCE_TYPE;
    case ROLE_EXTENDS:
    case ROLE_IMPLEMENTS:
        return OCCURRENCE_BASE;
    case ROLE_IMPORT:
        return kind_of_import(f, named);
    default:
        if (target && decl_is_callable(target) && !(target->flags & DECL_PROPERTY))
            return OCCURRENCE_VALUE;
        return target && decl_is_type(target) ? OCCURRENCE_TYPE : OCCURRENCE_READ;
    }
}

occurrence occurrence_at(const graph *g, file_id file, op_id named, const decl *target)
{
    const facts *f = graph_facts(g, file);
    return (occurrence){file, ref_span(f, &(ref){.op = named}), kind_at(f, named, target)};
}

occurrence occurrence_of_keyword(const graph *g, file_id file, op_id argument)
{
    span name = ref_span(graph_facts(g, file), &(ref){.op = argument});
    return (occurrence){file, name, OCCURRENCE_KEYWORD};
}

typedef struct {
    const graph *graph;
    symbol wanted;
    file_id only;
    occurrence_vec *found;
} search;

static bool covers(const search *self, file_id file)
{
    return !self->only || file == self->only;
}

static void add_op(const search *self, file_id file, op_id named)
{
    const decl *target = graph_decl(self->graph, self->wanted);
    vec_push(self->found, occurrence_at(self->graph, file, named, target));
}

static void add_edges(const search *self)
{
    unsigned follow = FOLLOW_RESOLVED | FOLLOW_CONSTRUCTORS | FOLLOW_DISPATCH;
    neighbour_iterator users = {
        {self->graph, HOP_BACKWARD, follow, CONFIDENCE_INFERRED, self->only}};
    neighbours_of(&users, self->wanted);
    for (hop user; neighbours_next(&users, &user);) {
        use edge = user.use;
        if (edge.ref->kind == REF_DECLARES)
            vec_push(self->found,
                     (occurrence){edge.file,
                                  ref_span(graph_facts(self->graph, edge.file), edge.ref),
                                  OCCURRENCE_DECLARATION});
        else if (ref_names_target(edge.ref) &&
                 (user.kind != HOP_CONSTRUCTOR ||
                  locate_names_class(self->graph, edge, self->wanted)))
            add_op(self, edge.file, edge.ref->op);
    }
    neighbours_free(&users);
}

/* A member that is generated for a field is placed at its name, and `getSize()` is a use of it. */
static void add_accessor_uses(const search *self)
{
    const facts *f = graph_facts(self->graph, self->wanted.file);
    search accessor = *self;
    for (decl_id id = self->wanted.decl + 1; id < f->decl_count; id++) {
        accessor.wanted.decl = id;
        if (f->decls[id].flags & DECL_GENERATED && decl_is_symbol(&f->decls[id]) &&
            f->decls[id].at == f->decls[self->wanted.decl].at)
            add_edges(&accessor);
    }
}

static void add_local_uses(const search *self)
{
    const facts *f = graph_facts(self->graph, self->wanted.file);
    for (op_id id = 1; id < f->op_count; id++)
        if (f->ops[id].kind == OP_LOCAL && !(f->ops[id].flags & OP_HIDDEN) &&
            f->ops[id].a == self->wanted.decl)
            add_op(self, self->wanted.file, id);
}

/* The keyword arguments that fill a parameter, or a field through a generated constructor. */
static void add_keywords(const search *self)
{
    const graph *g = self->graph;
    uint64_t name = hash_text(graph_name(g, self->wanted));
    call_set calls = {0};
    linked_calls_to(g, (symbol){self->wanted.file, graph_decl(g, self->wanted)->parent}, &calls);
    vec_each(site, &calls.sites) {
        const facts *f = graph_facts(g, site->use.file);
        op_id call = covers(self, site->use.file) ? facts_call_of(f, site->use.ref->op) : 0;
        op_list arguments = facts_list(f, f->ops[call].sub == CALL_PLAIN ? f->ops[call].b : 0);
        for (uint32_t i = 0; i < arguments.len && !site->dispatch; i++) {
            const op *o = &f->ops[arguments.items[i]];
            if (o->kind == OP_ARGUMENT && f->string_hashes[o->b] == name)
                vec_push(self->found, occurrence_of_keyword(g, site->use.file, arguments.items[i]));
        }
    }
    call_set_free(&calls);
}

/* A member of an unnamed type, as in `props: { size: number }`, is no target of edges. */
static void add_unlinked_members(const search *self)
{
    const graph *g = self->graph;
    uint64_t name = hash_text(graph_name(g, self->wanted));
    resolver *r = resolver_new(g);
    u32_vec files = {0};
    graph_readers(g, &self->wanted, 1, &files);
    vec_push(&files, self->wanted.file);
    vec_each(file, &files) {
        const facts *f = graph_facts(g, *file);
        for (op_id id = 1; covers(self, *file) && id < f->op_count; id++) {
            const op *o = &f->ops[id];
            if (o->kind == OP_MEMBER && !(o->flags & OP_HIDDEN) && f->string_hashes[o->b] == name &&
                symbol_equals(meaning_of(r, *file, id).target, self->wanted))
                add_op(self, *file, id);
        }
    }
    vec_free(&files);
    resolver_free(r);
}

int occurrence_compare(const void *left, const void *right, void *g)
{
    const occurrence *a = left, *b = right;
    if (a->file != b->file)
        return strcmp(graph_path(g, a->file), graph_path(g, b->file));
    return a->name.start != b->name.start ? COMPARE(a->name.start, b->name.start)
                                          : COMPARE(a->kind, b->kind);
}

void occurrences_of(const graph *g, symbol s, file_id only, occurrence_vec *out)
{
    search self = {g, s, only, out};
    const decl *d = graph_decl(g, s);
    out->len = 0;
    if (covers(&self, s.file))
        vec_push(out, (occurrence){s.file, decl_name_span(graph_facts(g, s.file), s.decl),
                                   OCCURRENCE_DECLARATION});
    if (covers(&self, s.file) && d->flags & DECL_LOCAL)
        add_local_uses(&self);
    if (d->kind == DECL_FIELD && d->flags & DECL_HIDDEN)
        add_unlinked_members(&self);
    else if (d->key)
        add_edges(&self);
    if (d->kind == DECL_FIELD && !(d->flags & DECL_GENERATED))
        add_accessor_uses(&self);
    if (d->kind == DECL_PARAM || (d->kind == DECL_FIELD && d->flags & DECL_GENERATES_CONSTRUCTOR))
        add_keywords(&self);
    vec_sort_with(out, occurrence_compare, (void *)g);
    vec_keep(each, out,
             each == out->items || each->file != each[-1].file ||
                 each->name.start != each[-1].name.start);
}

void occurrences_unresolved(const graph *g, slice name, const ecosystem *rules, occurrence_vec *out)
{
    each_listed(call, use_vec, graph_unresolved_calls, g, name) {
        const facts *f = graph_facts(g, call->file);
        if (graph_ecosystem(g, call->file) == rules && f->ops[call->ref->op].kind == OP_MEMBER &&
            slice_equals(ref_name(f, call->ref), name))
            vec_push(out, occurrence_at(g, call->file, call->ref->op, NULL));
    }
}
