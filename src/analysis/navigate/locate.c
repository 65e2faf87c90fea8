#include "analysis/navigate/locate.h"

#include "analysis/navigate/present.h"
#include "graph/hierarchy.h"

/* An op may have an edge to a class and one to its constructor, and then the call is taken. */
static const ref *edge_of_op(const graph *g, file_id file, op_id id)
{
    const ref *found = NULL;
    each_of(edge, graph_refs_between(g, file, id, id))
        if (ref_names_target(edge) && (!found || edge->kind == REF_CALL))
            found = edge;
    each_of(edge, found ? (ref_list){0} : graph_outside_refs(g, file))
        if (edge->op == id && ref_names_target(edge) && (!found || edge->kind == REF_CALL))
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
    const ref *narrowest = NULL;
    span best = {0, UINT32_MAX};

    /* The specifier of an import may hold names of its own. */
    const ref_list lists[] = {graph_refs(g, file), graph_outside_refs(g, file)};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        vec_each(edge, &lists[i]) {
            bool is_written = ref_names_target(edge) && !(f->ops[edge->op].flags & OP_GENERATED);
            span name = is_written ? ref_span(f, edge) : (span){0};
            if (span_holds(name, offset) && name.end - name.start < best.end - best.start) {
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
        bool is_written = o->kind == OP_LOCAL && !(o->flags & (OP_HIDDEN | OP_GENERATED));
        span name = is_written ? ref_span(f, &(ref){.op = id}) : (span){0};
        if (span_holds(name, offset)) {
            *out = (located){name, {file, o->a}, id, NULL};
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
            !span_holds(decl_name_span(f, id), offset))
            continue;
        symbol target = d->kind == DECL_IMPORT ? target_of(g, edge_of_op(g, file, d->type))
                                               : graph_definition(g, (symbol){file, id});
        *out = (located){.name = decl_name_span(f, id), .target = target};
        return true;
    }
    return false;
}

/* A use comes before a declaration at the same place, as in the shorthand `{name}`. But an enum
 * constant means itself, though it may call a constructor too, and so does the method of an object
 * literal, though it is a key too. */
static bool locate_exactly(located *out, const graph *g, file_id file, uint32_t offset)
{
    located declared;
    if (locate_declaration(&declared, g, file, offset) && declared.target.file == file &&
        (graph_decl(g, declared.target)->kind == DECL_VARIANT ||
         graph_decl(g, declared.target)->kind == DECL_METHOD) &&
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

bool locate_names_class(const graph *g, use call, symbol class)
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
    return locate_names_class(g, (use){file, name->ref}, class) ? class : name->target;
}

symbol locate_enclosing(const graph *g, file_id file, uint32_t offset)
{
    const facts *f = graph_facts(g, file);
    decl_id innermost = 0;
    for (decl_id id = 1; id < f->decl_count; id++) {
        const decl *d = &f->decls[id];
        if (span_holds(d->extent, offset) && decl_is_symbol(d) && !decl_is_unwritten(f, id) &&
            d->extent.start >= f->decls[innermost].extent.start)
            innermost = id;
    }
    return (symbol){file, innermost};
}

void locate_prototypes(const graph *g, symbol s, symbol_vec *out)
{
    each_listed(each, use_vec, graph_uses_by, g, s, REF_DECLARES)
        vec_push(out, use_owner(*each));
}
