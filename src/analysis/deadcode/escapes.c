/* escapes.c: the classes and modules whose members may be called by code that no edge shows.
 *
 * In a duck-typed language an object need not declare what it implements. Once it is handed to a
 * library, put in a table or indexed by a computed name, any of its methods may be called. The same
 * holds of a module that is used as a value, as a lazy import is. */
#include "analysis/deadcode/liveness.h"
#include "graph/hierarchy.h"

typedef struct {
    liveness *all;
    file_id file;
    const facts *facts;
    const usage_rules *rules;
} scan;

static void raise_escape(liveness *self, symbol holder, escape level)
{
    uint64_t *known = map_slot(&self->escapes, symbol_number(holder));
    *known = MAX(*known, level);
}

static void add_escape(liveness *self, symbol holder, escape level)
{
    if (map_get(&self->escapes, symbol_number(holder)) >= level)
        return;
    raise_escape(self, holder, level);
    if (!holder.decl) {
        exposure_raise(self, holder.file, EXPOSURE_LOADED);
        return;
    }
    each_listed(each, symbol_vec, compatible_types, self->graph, holder)
        raise_escape(self, *each, level);
}

/* Notes that a value is passed on; `level` is ESCAPE_NONE if it stays in the project. The edges
 * follow an instance there, but no class or module that is used as a value. */
static void pass_value(scan *self, op_id value, escape level)
{
    const op *o = &self->facts->ops[value];
    if (o->kind == OP_ARGUMENT)
        o = &self->facts->ops[value = o->a];
    if (!value || o->kind == OP_CONST || o->kind == OP_DECL)
        return;
    op_ref at = {self->file, value};
    symbol class = origin_class(self->all->resolver, at);
    symbol itself = class.file ? (symbol){0} : origin_symbol(self->all->resolver, at);
    if (class.file && level)
        add_escape(self->all, class, level);
    if (itself.file && (!itself.decl || decl_is_class(graph_decl(self->all->graph, itself))))
        add_escape(self->all, itself, MAX(level, ESCAPE_PUBLIC));
}

static void pass_values(scan *self, list_id values, escape level)
{
    each_of(item, facts_list(self->facts, values))
        pass_value(self, *item, level);
}

static bool has_edge(const scan *self, op_id id, ref_kind kind)
{
    ref_list there = graph_refs_between(self->all->graph, self->file, id, id);
    return id && there.len && there.items[0].kind == kind;
}

static void scan_call(scan *self, const op *call)
{
    const facts *f = self->facts;
    const op *callee = &f->ops[call->a];
    slice name =
        facts_string(f, callee->kind == OP_NAME || callee->kind == OP_MEMBER ? callee->b : 0);
    op_list arguments = facts_list(f, call->b);
    if (callee->kind == OP_NAME && word_is_listed(name, self->rules->scope_functions)) {
        add_escape(self->all, (symbol){self->file, 0}, ESCAPE_ALL);
    } else if (word_is_listed(name, self->rules->member_functions) && arguments.len > 1) {
        if (f->ops[arguments.items[1]].kind != OP_CONST)
            pass_value(self, arguments.items[0], ESCAPE_ALL);
    } else if (!word_is_listed(name, self->rules->inert_functions)) {
        pass_values(self, call->b, has_edge(self, call->a, REF_CALL) ? ESCAPE_NONE : ESCAPE_PUBLIC);
    }
}

/* Whether the edges lose what is assigned: to an entry of a literal or a table, to a member of an
 * outside object, or to a variable that outside code can read. */
static bool is_beyond_edges(const scan *self, op_id target)
{
    const op *o = &self->facts->ops[target];
    if (o->kind == OP_MEMBER)
        return !has_edge(self, target, REF_WRITE);
    if (o->kind != OP_LOCAL)
        return o->kind == OP_INDEX;
    const decl *d = &self->facts->decls[o->a];
    return self->facts->decls[d->parent].kind == DECL_OBJECT ||
           (d->flags & DECL_PUBLIC && self->all->exposures[self->file]);
}

static void scan_op(scan *self, const op *o)
{
    switch (o->kind) {
    case OP_CALL:
        scan_call(self, o);
        break;
    case OP_MIX:
    case OP_TUPLE:
        if (o->kind == OP_TUPLE || o->sub == MIX_COLLECTION || o->sub == MIX_OPAQUE)
            pass_values(self, o->b, ESCAPE_PUBLIC);
        else if (o->sub == MIX_EITHER)
            pass_values(self, o->b, ESCAPE_NONE);
        break;
    case OP_ASSIGN:
        if (is_beyond_edges(self, o->a))
            pass_value(self, o->b, ESCAPE_PUBLIC);
        break;
    case OP_RETURN:
        pass_value(self, o->a, self->all->exposures[self->file] ? ESCAPE_PUBLIC : ESCAPE_NONE);
        break;
    case OP_INDEX:
        if (!self->rules->member_functions && self->facts->ops[o->b].kind != OP_CONST)
            pass_value(self, o->a, ESCAPE_ALL);
        break;
    default:
        break;
    }
}

static bool touches(const graph *g, file_id file, const bool *files)
{
    each_of(edge, graph_refs(g, file))
        if (edge->kind != REF_UNRESOLVED && files[edge->target_file])
            return true;
    each_of(module, graph_imports(g, file))
        if (files[module->file])
            return true;
    return files[file];
}

/* Per file id: whether it has unreached code, or may pass on the names of a file that has. */
static bool *find_relevant_files(const liveness *self)
{
    bool *is_relevant = cg_calloc(graph_file_limit(self->graph), sizeof *is_relevant);
    vec_each(s, &self->unreached)
        is_relevant[s->file] = true;
    each_of(file, graph_sources(self->graph)) {
        const facts *f = graph_facts(self->graph, *file);
        each_member(id, f, 0)
            is_relevant[*file] |= (f->decls[id].flags & DECL_WILDCARD) != 0;
    }
    return is_relevant;
}

/* Working out types costs as much as linking, so only the users of relevant files are read. */
void escapes_find(liveness *self)
{
    const graph *g = self->graph;
    bool *is_relevant = find_relevant_files(self);
    file_list files = graph_sources(g);
    for (uint32_t i = 0; i < files.len && !must_stop(self->cancelled); i++) {
        file_id file = files.items[i];
        scan found = {self, file, graph_facts(g, file), usage_rules_of(g, file)};
        if (!semantics_is_duck_typed(graph_semantics(g, file)) || !touches(g, file, is_relevant))
            continue;
        resolver_start(self->resolver, file);
        for (op_id id = 1; id < found.facts->op_count; id++)
            scan_op(&found, &found.facts->ops[id]);
    }
    free(is_relevant);
}
