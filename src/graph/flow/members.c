/* members.c: the members of a value. This alone asks the resolver. */
#include "graph/flow/solver.h"
#include "graph/resolve/resolver.h"

enum {
    MAX_SUBCLASSES = 128 /* An object that may be of more has only the members of its class. */
};

static bool has_members(value object)
{
    return object.wrapped != AS_INSIDE &&
           (object.kind == VALUE_OBJECT || object.kind == VALUE_CLASS);
}

static void add_subclasses(flow *self, uint64_t subject, int fuel)
{
    (void)fuel;
    symbol_vec found = {0};
    map seen = {0};
    vec_push(&found, symbol_of_number(subject));
    for (uint32_t i = 0; i < found.len && found.len <= MAX_SUBCLASSES; i++)
        each_listed(each, use_vec, graph_uses_by, self->g, found.items[i], REF_EXTENDS)
            if (map_add(&seen, symbol_number(use_owner(*each))))
                vec_push(&found, use_owner(*each));
    for (uint32_t i = 1; i < found.len && found.len <= MAX_SUBCLASSES; i++)
        add_value(self, value_of(VALUE_CLASS, found.items[i]));
    map_free(&seen);
    vec_free(&found);
}

value_set subclasses_of(flow *self, value object)
{
    if (object.is_exact || graph_decl(self->g, symbol_in(object))->kind != DECL_CLASS)
        return (value_set){0};
    return cached_values(self, add_subclasses, symbol_number(symbol_in(object)), 1);
}

static const binding *find_member(resolver *r, symbol owner, name wanted)
{
    resolver_visit(r, owner.file);
    if (!owner.decl)
        return module_member(r, module_type(r, (module_ref){MODULE_FILE, owner.file}), wanted,
                             ROLE_READ);
    return member_of(r, generic_instance(r, owner), wanted, ROLE_IMPORT);
}

static void add_found(flow *self, const binding *found)
{
    bool inferred = false;
    vec_each(each, found)
        if (!in_library(self->r, each->sym) &&
            (!(decl_of(self->r, each->sym)->flags & DECL_PROTOTYPE) ||
             !symbol_equals(definition_of(self->r, each->sym, &inferred), each->sym)))
            add_value(self, value_of(VALUE_FUNCTION, definition_of(self->r, each->sym, &inferred)));
}

value_set members_named(flow *self, value object, slice text)
{
    if (!has_members(object) || !text.len)
        return (value_set){0};
    name wanted = {hash_text(text)};
    uint64_t key = hash_mix(symbol_number(symbol_in(object)), wanted.hash + object.is_exact);
    const value_set *known = map_get_pointer(&self->answers, key);
    if (known)
        return *known;

    uint32_t mark = set_open(self);
    wanted.text = arena_strdup(&self->pool, text);
    add_found(self, find_member(self->r, symbol_in(object), wanted));
    each_of(subclass, subclasses_of(self, object))
        each_namesake(id, graph_facts(self->g, subclass->file), subclass->decl, wanted.hash)
            add_value(self, value_of(VALUE_FUNCTION, (symbol){subclass->file, id}));
    value_set found = set_close(self, mark);
    map_put_pointer(&self->answers, key, arena_memdup(&self->pool, &found, sizeof found));
    return found;
}

static void add_fitting(flow *self, symbol owner, const name_pattern *pattern)
{
    const facts *f = graph_facts(self->g, owner.file);
    each_member(id, f, owner.decl)
        if (f->decls[id].key && name_pattern_fits(pattern, facts_string(f, f->decls[id].name)))
            add_value(self, value_of(VALUE_FUNCTION, (symbol){owner.file, id}));
}

value_set members_fitting(flow *self, value object, const name_pattern *pattern)
{
    if (pattern->is_whole)
        return members_named(self, object, pattern->prefix);
    if (!has_members(object))
        return (value_set){0};
    uint32_t mark = set_open(self);
    add_fitting(self, symbol_in(object), pattern);
    each_of(subclass, subclasses_of(self, object))
        add_fitting(self, symbol_in(*subclass), pattern);
    resolver_visit(self->r, object.file);
    const mro *ancestors = object.decl ? mro_of(self->r, symbol_in(object)) : NULL;
    for (uint32_t i = 1; ancestors && i < ancestors->len; i++)
        if (ancestors->items[i]->kind == TYPE_INSTANCE &&
            !in_library(self->r, ancestors->items[i]->sym))
            add_fitting(self, ancestors->items[i]->sym, pattern);
    return set_close(self, mark);
}

static bool add_attribute(flow *self, op_ref record, slice wanted, int fuel)
{
    each_of(id, operands_of(self, record)) {
        op_ref at = beside(record, *id);
        if (op_in(self, at)->kind == OP_ARGUMENT &&
            slice_equals(op_name(graph_facts(self->g, at.file), at.op), wanted)) {
            each_of(given, actual_values_at(self, at, fuel - FUEL_FOR_A_HOLDER)) {
                value passed = *given;
                passed.is_passed = passed.kind == VALUE_FUNCTION;
                add_value(self, passed);
            }
            return true;
        }
    }
    return false;
}

bool add_member(flow *self, value object, slice wanted, int fuel)
{
    if (object.kind == VALUE_RECORD)
        return add_attribute(self, (op_ref){object.file, object.decl}, wanted, fuel);
    value_set members = members_named(self, object, wanted);
    vec_each(member, &members)
        add_declared(self, symbol_in(*member), fuel);
    return members.len;
}

/* With no constant part, a name is followed only into a literal or a module: a table. */
void add_named_members(flow *self, op_ref at, const name_pattern *pattern, int fuel)
{
    uint32_t mark = set_open(self);
    each_of(object, actual_values_at(self, beside(at, pattern->object), fuel)) {
        bool is_table =
            object->kind == VALUE_OBJECT &&
            (!object->decl || graph_decl(self->g, symbol_in(*object))->kind == DECL_OBJECT);
        if (is_table || pattern->prefix.len || pattern->suffix.len)
            each_of(member, members_fitting(self, *object, pattern))
                add_declared(self, symbol_in(*member), fuel);
    }
    each_of(found, set_close(self, mark)) {
        value named = *found;
        named.is_named = true;
        add_value(self, named);
    }
}

static value_set only_functions(flow *self, value_set members)
{
    uint32_t mark = set_open(self);
    vec_each(member, &members)
        if (decl_is_callable(graph_decl(self->g, symbol_in(*member))))
            add_value(self, *member);
    return set_close(self, mark);
}

value_set methods_among(flow *self, value object, slice names)
{
    value_set found = {0};
    for (slice each; object.kind == VALUE_OBJECT && !found.len && slice_next(&names, ' ', &each);)
        found = members_named(self, object, each);
    return only_functions(self, found);
}

value_set functions_run_by(flow *self, value callee)
{
    const semantics *rules = graph_semantics(self->g, callee.file);
    uint32_t mark = set_open(self);
    if (callee.kind == VALUE_FUNCTION && callee.wrapped != AS_INSIDE) {
        add_value(self, callee);
    } else if (callee.kind == VALUE_OBJECT && rules->call_member) {
        return methods_among(self, callee, slice_of(rules->call_member));
    } else if (callee.kind == VALUE_CLASS && has_members(callee)) {
        resolver_visit(self->r, callee.file);
        add_found(self, constructors_of(self->r,
                                        type_meta(&self->r->pool,
                                                  generic_instance(self->r, symbol_in(callee)))));
    }
    return set_close(self, mark);
}
