#include "analysis/locate.h"

#include "analysis/calls.h"
#include "analysis/present.h"
#include "graph/hierarchy.h"

static bool is_written_local(const op *o)
{
    return o->kind == OP_LOCAL && !(o->flags & OP_HIDDEN);
}

static span local_span(const facts *file, const op *local)
{
    return (span){local->at, local->at + facts_string(file, file->decls[local->a].name).len};
}

static bool holds(span where, uint32_t offset)
{
    return where.start <= offset && offset < where.end;
}

/* Whether the edge leads to what its op names. The others repeat an op or have none. */
static bool names_target(const ref *edge)
{
    return edge->op && edge->kind != REF_STORES;
}

/* An op may have an edge to a class and one to its constructor: the call says more. */
static const ref *edge_of_op(const graph *g, file_id file, op_id id)
{
    ref_list edges = graph_refs_between(g, file, id, id);
    const ref *found = NULL;
    for (const ref *edge = edges.items; edge < edges.items + edges.len; edge++)
        if (names_target(edge) && (!found || edge->kind == REF_CALL))
            found = edge;
    return found;
}

static symbol target_of(const graph *g, const ref *edge)
{
    return edge ? graph_target(g, edge) : (symbol){0};
}

static bool locate_edge(located *out, const graph *g, file_id file, uint32_t offset)
{
    const facts *f = graph_facts(g, file);
    ref_list edges = graph_refs(g, file);
    const ref *narrowest = NULL;
    span best = {0, UINT32_MAX};

    /* The specifier of an import may hold names of its own. */
    for (const ref *edge = edges.items; edge < edges.items + edges.len; edge++) {
        span name = names_target(edge) ? ref_span(f, edge) : (span){0};
        if (holds(name, offset) && name.end - name.start < best.end - best.start) {
            narrowest = edge;
            best = name;
        }
    }
    if (!narrowest)
        return false;
    const ref *edge = edge_of_op(g, file, narrowest->op);
    *out = (located){best, target_of(g, edge), edge->op, edge};
    return true;
}

static bool locate_local(located *out, const graph *g, file_id file, uint32_t offset)
{
    const facts *f = graph_facts(g, file);
    for (op_id id = 1; id < f->op_count; id++) {
        const op *o = &f->ops[id];
        if (is_written_local(o) && holds(local_span(f, o), offset)) {
            *out = (located){local_span(f, o), {file, o->a}, id, NULL};
            return true;
        }
    }
    return false;
}

static bool locate_declaration(located *out, const graph *g, file_id file, uint32_t offset)
{
    const facts *f = graph_facts(g, file);
    for (decl_id id = 1; id < f->decl_count; id++) {
        const decl *d = &f->decls[id];
        if (d->at > offset || d->flags & DECL_HIDDEN || d->kind == DECL_EXTENSION ||
            !holds(decl_name_span(f, id), offset))
            continue;
        symbol target = d->kind == DECL_IMPORT ? target_of(g, edge_of_op(g, file, d->type))
                                               : locate_definition(g, (symbol){file, id});
        *out = (located){.name = decl_name_span(f, id), .target = target};
        return true;
    }
    return false;
}

/* A use comes before a declaration at the same place, as in the shorthand `{name}`. But the name
 * of an enum constant means the constant, though it may call a constructor too. */
static bool locate_exactly(located *out, const graph *g, file_id file, uint32_t offset)
{
    located declared;
    if (locate_declaration(&declared, g, file, offset) && declared.target.file == file &&
        graph_decl(g, declared.target)->kind == DECL_VARIANT &&
        graph_decl(g, declared.target)->at == declared.name.start) {
        *out = declared;
        return true;
    }
    return locate_edge(out, g, file, offset) || locate_local(out, g, file, offset) ||
           locate_declaration(out, g, file, offset);
}

bool locate(located *out, const graph *g, file_id file, uint32_t offset)
{
    return locate_exactly(out, g, file, offset) ||
           (offset && locate_exactly(out, g, file, offset - 1));
}

/* Whether a call of a constructor is spelled with a name for its class, not `super` or such. */
static bool names_class(const graph *g, use call, symbol class)
{
    const facts *f = graph_facts(g, call.file);
    const op *callee = &f->ops[call.ref->op];
    if (callee->kind != OP_MEMBER)
        return callee->kind != OP_SELF && callee->kind != OP_SUPER;
    return slice_equals(facts_string(f, callee->b), graph_name(g, class));
}

symbol locate_spelled(const graph *g, file_id file, const located *name)
{
    if (!name->ref || graph_decl(g, name->target)->kind != DECL_CONSTRUCTOR)
        return name->target;
    symbol class = graph_owner(g, name->target);
    return names_class(g, (use){file, name->ref}, class) ? class : name->target;
}

symbol locate_enclosing(const graph *g, file_id file, uint32_t offset)
{
    const facts *f = graph_facts(g, file);
    decl_id innermost = 0;
    for (decl_id id = 1; id < f->decl_count; id++) {
        const decl *d = &f->decls[id];
        if (holds(d->extent, offset) && decl_is_symbol(d) &&
            d->extent.start >= f->decls[innermost].extent.start)
            innermost = id;
    }
    return (symbol){file, innermost};
}

symbol locate_definition(const graph *g, symbol s)
{
    const decl *d = graph_decl(g, s);
    if (!(d->flags & DECL_PROTOTYPE) && d->kind != DECL_VARIABLE)
        return s;
    ref_list edges = graph_refs_between(g, s.file, 0, 0);
    for (const ref *edge = edges.items; edge < edges.items + edges.len; edge++)
        if (edge->kind == REF_DECLARES && edge->from == s.decl)
            return graph_target(g, edge);
    return s;
}

void locate_prototypes(const graph *g, symbol s, symbol_vec *out)
{
    use_vec uses = {0};
    graph_uses(g, s, &uses);
    vec_each(each, &uses)
        if (each->ref->kind == REF_DECLARES)
            vec_push(out, (symbol){each->file, each->ref->from});
    vec_free(&uses);
}

typedef struct {
    const graph *graph;
    file_id only;
    occurrence_vec *found;
} gathering;

static void gather_use(const gathering *self, use edge)
{
    ref_kind kind = edge.ref->kind;
    if ((self->only && edge.file != self->only) ||
        (!names_target(edge.ref) && kind != REF_DECLARES))
        return;
    vec_push(self->found,
             (occurrence){edge.file, ref_span(graph_facts(self->graph, edge.file), edge.ref),
                          kind == REF_DECLARES ? OCCURRENCE_DECLARATION
                          : kind == REF_WRITE  ? OCCURRENCE_WRITE
                                               : OCCURRENCE_READ});
}

static void gather_edges(const gathering *self, symbol s)
{
    use_vec uses = {0};
    graph_uses(self->graph, s, &uses);
    vec_each(each, &uses)
        gather_use(self, *each);
    vec_free(&uses);

    call_site_vec others = {0};
    calls_through_others(self->graph, s, self->only, &others);
    vec_each(site, &others)
        if (site->dispatch || names_class(self->graph, site->use, s))
            gather_use(self, site->use);
    vec_free(&others);
}

static void gather_in_own_file(const gathering *self, symbol s)
{
    const facts *f = graph_facts(self->graph, s.file);
    vec_push(self->found, (occurrence){s.file, decl_name_span(f, s.decl), OCCURRENCE_DECLARATION});
    if (!(f->decls[s.decl].flags & DECL_LOCAL))
        return;
    for (const op *o = f->ops; o < f->ops + f->op_count; o++)
        if (is_written_local(o) && o->a == s.decl)
            vec_push(self->found,
                     (occurrence){s.file, local_span(f, o),
                                  o->sub == ROLE_WRITE ? OCCURRENCE_WRITE : OCCURRENCE_READ});
}

static int compare_occurrences(const void *left, const void *right, void *g)
{
    const occurrence *a = left, *b = right;
    if (a->file != b->file)
        return strcmp(graph_path(g, a->file), graph_path(g, b->file));
    return a->name.start != b->name.start ? COMPARE(a->name.start, b->name.start)
                                          : COMPARE(a->kind, b->kind);
}

void locate_occurrences(const graph *g, symbol s, file_id only, occurrence_vec *out)
{
    gathering self = {g, only, out};
    out->len = 0;
    if (!only || only == s.file)
        gather_in_own_file(&self, s);
    if (graph_decl(g, s)->key)
        gather_edges(&self, s);
    if (!out->len)
        return;

    qsort_r(out->items, out->len, sizeof *out->items, compare_occurrences, (void *)g);
    occurrence *last = out->items;
    vec_each(each, out)
        if (each->file != last->file || each->name.start != last->name.start)
            *++last = *each;
    out->len = last + 1 - out->items;
}
