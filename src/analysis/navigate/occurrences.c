/* occurrences.c: a family's name is found by name_uses.h, and other names for it by their edges. */
#include "analysis/navigate/occurrences.h"

#include "analysis/navigate/calls.h"
#include "analysis/navigate/family.h"
#include "analysis/navigate/locate.h"
#include "analysis/navigate/present.h"

const char *occurrence_kind_name(occurrence_kind kind)
{
    static const char *const names[OCCURRENCE_KIND_COUNT] = {
        "declaration", "call",   "import",   "export",     "read", "write",
        "type",        "base",   "value",    "tag",        "prop", "key",
        "keyword",     "string", "override", "conversion", "link",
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

occurrence occurrence_of_declaration(const graph *g, symbol s)
{
    span name = decl_name_span(graph_facts(g, s.file), s.decl);
    return (occurrence){s.file, name, OCCURRENCE_DECLARATION};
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
    neighbour_iterator users = {{self->graph, HOP_BACKWARD, FOLLOW_RESOLVED | FOLLOW_CONSTRUCTORS,
                                 CONFIDENCE_INFERRED, self->only}};
    neighbours_of(&users, self->wanted);
    for (hop user; neighbours_next(&users, &user);)
        if (ref_names_target(user.use.ref) &&
            (user.kind != HOP_CONSTRUCTOR ||
             locate_names_class(self->graph, user.use, self->wanted)))
            add_op(self, user.use.file, user.use.ref->op);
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

int occurrence_compare(const void *left, const void *right, void *g)
{
    const occurrence *a = left, *b = right;
    if (a->file != b->file)
        return strcmp(graph_path(g, a->file), graph_path(g, b->file));
    return a->name.start != b->name.start ? COMPARE(a->name.start, b->name.start)
                                          : COMPARE(a->kind, b->kind);
}

/* The declaration of a member of another class is a use of the one that is asked about. */
static void add_use(const search *self, const name_use *each)
{
    const graph *g = self->graph;
    occurrence at = each->at;
    const decl *d = graph_decl(g, each->target);
    bool is_member = d->kind == DECL_METHOD || d->kind == DECL_FIELD;
    if (at.kind == OCCURRENCE_DECLARATION && d->flags & DECL_HIDDEN)
        at.kind = OCCURRENCE_KEY;
    else if (at.kind == OCCURRENCE_DECLARATION && is_member &&
             !slice_equals(graph_owner_name(g, each->target), graph_owner_name(g, self->wanted)))
        at.kind = OCCURRENCE_OVERRIDE;
    vec_push(self->found, at);
}

static void add_family(const search *self, text_source texts)
{
    const graph *g = self->graph;
    name_table uses = name_table_of(g, texts, graph_name(g, self->wanted));
    family tied = {0};
    family_add(&tied, self->wanted);
    if (self->only)
        name_table_add(&uses, self->only);
    family_complete(&tied, &uses, !self->only);
    vec_each(each, &uses.uses)
        if (covers(self, each->at.file) && family_has(&tied, each->target) &&
            !graph_is_library(g, each->at.file))
            add_use(self, each);
    family_free(&tied);
    name_table_free(&uses);
}

static void add_prototypes(const search *self)
{
    each_listed(each, symbol_vec, locate_prototypes, self->graph, self->wanted)
        if (covers(self, each->file))
            vec_push(self->found, occurrence_of_declaration(self->graph, *each));
}

void occurrences_of(const graph *g, text_source texts, symbol s, file_id only, occurrence_vec *out)
{
    search self = {g, s, only, out};
    const decl *d = graph_decl(g, s);
    out->len = 0;
    if (covers(&self, s.file))
        vec_push(out, occurrence_of_declaration(g, s));
    if (d->key)
        add_edges(&self);
    if (d->kind == DECL_CONSTRUCTOR)
        add_prototypes(&self);
    else if (d->name)
        add_family(&self, texts);
    if (d->kind == DECL_FIELD && !(d->flags & DECL_GENERATED))
        add_accessor_uses(&self);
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
