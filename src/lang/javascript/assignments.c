/* assignments.c: assignments, and the members and bases that scripts declare with them:
 * `this.x = 1`, `A.prototype.f = function () {}`, `inherits(A, B)`. */
#include "lang/javascript/javascript.h"

/* The `A` of `A.prototype`, or NULL. */
static const node *prototype_owner(const lowering *lx, const node *n)
{
    bool is_prototype =
        node_kind(n) == N_member_expression && text_is(lx, node_field(n, F_property), "prototype");
    return is_prototype && js_is_path(n) ? node_first(n) : NULL;
}

static const node *last_name(const node *path)
{
    return node_kind(path) == N_identifier ? path : node_field(path, F_property);
}

static bool is_inherits_call(const lowering *lx, const node *n)
{
    return n->kind == N_call_expression && (text_is(lx, node_first(n), "inherits") ||
                                            js_is_member(lx, node_first(n), "util", "inherits"));
}

void js_scan_usages(lowering *lx, const node *root)
{
    for (const node *n = root; n < root + root->size; n++) {
        const node *first = node_first(n);
        if (n->kind == N_member_expression && node_kind(first) == N_identifier) {
            if (prototype_owner(lx, n))
                js_note_usage(lx, text_of(lx, first), JS_HAS_PROTOTYPE);
        } else if (n->kind == N_assignment_expression && node_kind(first) == N_member_expression) {
            if (js_is_function(node_field(n, F_right)))
                js_note_usage(lx, text_of(lx, last_name(node_first(first))), JS_GETS_METHODS);
        } else if (is_inherits_call(lx, n)) {
            const node *class = node_first_named(node_field(n, F_arguments));
            js_note_usage(lx, text_of(lx, class), JS_HAS_PROTOTYPE);
        }
    }
}

op_id js_assignment(lowering *lx, const node *n)
{
    const node *left = node_field(n, F_left), *right = node_field(n, F_right);
    int token = js_operator(n);
    bool may_keep = token == T_OR_ASSIGN || token == T_COALESCE_ASSIGN;
    op_id value = js_is_function(right) ? js_closure(lx, right, n)
                  : may_keep            ? lower_guarded(lx, &js_control, right, NULL, false)
                                        : js_expression(lx, right);
    if (node_is(left, N_object_pattern, N_array_pattern)) {
        js_destructure(lx, left, value, NULL);
        return value;
    }
    op_id target = js_expression(lx, left);
    if (may_keep || token == T_PLUS_ASSIGN)
        return emit_compound_assignment(lx, target, may_keep ? MIX_EITHER : MIX_ADD, value);
    return emit_assign(lx, target, value);
}

/* The class, object or extension that `this` is an instance of, or 0. */
static decl_id receiver_class(lowering *lx)
{
    decl_id id = js_state_of(lx)->receiver;
    const decl *d = decl_at(lx, id);
    return decl_is_callable(d) ? d->parent : d->kind == DECL_CLASS ? id : 0;
}

/* `this.name = value`, or a bare `this.name` that only carries a `@type`. */
static void assign_field(lowering *lx, const node *name, const node *n, const node *statement)
{
    const node *value = node_field(n, F_right);
    decl_id class = receiver_class(lx);
    js_site site = js_site_of(lx, DECL_FIELD, name, statement, js_member_flags(lx, NULL, name));
    bool in_constructor = current_decl(lx)->kind == DECL_CONSTRUCTOR;
    if (in_constructor && js_is_function(value) &&
        !builder_find_member(lx->out, class, site.spec.name)) {
        site.spec.parent = class;
        js_bind(lx, &site, value);
        return;
    }
    js_expression(lx, n);
    if (value || site.spec.type)
        vec_push(&js_state_of(lx)->assigned_fields,
                 (js_assigned_field){class, *name, statement, site.spec.type});
}

void js_declare_assigned_fields(lowering *lx)
{
    vec_each(field, &js_state_of(lx)->assigned_fields) {
        js_site site = {.spec =
                            spec_of(lx, DECL_FIELD, &field->name, field->statement, DECL_PUBLIC)};
        site.spec.parent = field->class;
        decl_id id = builder_find_member(lx->out, field->class, site.spec.name);
        decl *d = decl_at(lx, id ? id : js_declare(lx, &site, DECL_FIELD, NULL));
        if (d->kind == DECL_FIELD && !d->type)
            d->type = field->type;
    }
}

/* Enters an extension of what the path `owner` names. */
static decl_id enter_extension(lowering *lx, const node *owner, const node *statement)
{
    decl_spec spec = spec_of(lx, DECL_EXTENSION, last_name(owner), statement, 0);
    decl_id id = declare_typed(lx, spec, js_expression(lx, owner));
    builder_enter(lx->out, id);
    return id;
}

static void add_member(lowering *lx, const node *owner, const node *assignment,
                       const node *statement, decl_flags flags)
{
    const node *target = node_first(assignment), *name = node_field(target, F_property);
    node brackets = {.start = node_first(target)->end, .end = target->end, .size = 1};
    if (!name) { /* A computed name is kept as written, with its brackets. */
        js_expression(lx, node_field(target, F_index));
        name = &brackets;
    }
    enter_extension(lx, owner, statement);
    js_site site =
        js_site_of(lx, DECL_FIELD, name, statement, flags | js_member_flags(lx, NULL, name));
    js_bind(lx, &site, node_field(assignment, F_right));
    builder_leave(lx->out);
}

static void add_members(lowering *lx, const node *owner, const node *object, const node *statement)
{
    decl_id extension = enter_extension(lx, owner, statement);
    each_named(entry, object)
        if (!text_is(lx, js_entry_key(entry), "constructor"))
            js_object_member(lx, entry, extension);
    builder_leave(lx->out);
}

/* Makes the path `base` the base of the path `class`, if that is declared here and has none. */
static bool inherit(lowering *lx, const node *class, const node *base)
{
    decl_id id = class && js_is_path(base) ? js_find_in_scope(lx, text_of(lx, class)) : 0;
    if (decl_at(lx, id)->kind != DECL_CLASS || detail_at(lx, id)->bases)
        return false;
    builder_enter(lx->out, id);
    set_bases(lx, id, LIST(lx, with_role(lx, js_expression(lx, base), ROLE_EXTENDS)));
    builder_leave(lx->out);
    return true;
}

/* `A.prototype = {...}`, `= Object.create(B.prototype)` or `= new B()`. */
static bool assign_prototype(lowering *lx, const node *class, const node *value,
                             const node *statement)
{
    switch (node_kind(value)) {
    case N_object:
        add_members(lx, class, value, statement);
        return true;
    case N_call_expression:
        return js_is_member(lx, node_first(value), "Object", "create") &&
               inherit(lx, class,
                       prototype_owner(lx, node_first_named(node_field(value, F_arguments))));
    case N_new_expression:
        inherit(lx, class, node_field(value, F_constructor));
        return false;
    default:
        return false;
    }
}

/* The class, object or function that `name` or `exports.name` is declared as nearby, or 0. */
static decl_id extensible(lowering *lx, const node *path)
{
    bool is_plain = node_kind(path) == N_identifier || js_is_export_target(lx, path);
    decl_id id = is_plain ? js_find_in_scope(lx, text_of(lx, last_name(path))) : 0;
    decl_kind kind = decl_at(lx, id)->kind;
    return kind == DECL_CLASS || kind == DECL_OBJECT || kind == DECL_FUNCTION ? id : 0;
}

/* Lowers an assignment that declares something. False for any other. */
static bool declare_by_assignment(lowering *lx, const node *n, const node *statement)
{
    const node *target = node_field(n, F_left), *value = node_field(n, F_right);
    const node *object = node_field(target, F_object), *class = prototype_owner(lx, object);
    if (node_kind(target) != N_member_expression &&
        (node_kind(target) != N_subscript_expression || !js_is_function(value)))
        return false;
    if (prototype_owner(lx, target))
        return assign_prototype(lx, object, value, statement);
    if (class && !text_is(lx, node_field(target, F_property), "constructor")) {
        add_member(lx, class, n, statement, 0);
        return true;
    }
    decl_id owner = extensible(lx, object);
    bool is_definition = js_is_function(value) || node_kind(value) == N_class;
    if (!owner || (!is_definition && js_state_of(lx)->function_depth) ||
        builder_find_member(lx->out, owner, text_of(lx, node_field(target, F_property))))
        return false;
    add_member(lx, object, n, statement, decl_at(lx, owner)->kind == DECL_OBJECT ? 0 : DECL_STATIC);
    return true;
}

/* Lowers `inherits(A, B)`, or `Object.setPrototypeOf` or `Object.assign` on `A.prototype`. False if
 * the call is still to be lowered as an expression. */
static bool declare_by_call(lowering *lx, const node *n, const node *statement)
{
    const node *first = node_first_named(node_field(n, F_arguments));
    const node *second = node_next_named(first), *class = prototype_owner(lx, first);
    if (is_inherits_call(lx, n)) {
        inherit(lx, first, second);
    } else if (class && js_is_member(lx, node_first(n), "Object", "setPrototypeOf")) {
        return inherit(lx, class, prototype_owner(lx, second));
    } else if (class && node_kind(second) == N_object && !node_next_named(second) &&
               js_is_member(lx, node_first(n), "Object", "assign")) {
        add_members(lx, class, second, statement);
        return true;
    }
    return false;
}

static bool declares(lowering *lx, const node *n, const node *statement)
{
    bool assigns = n->kind == N_assignment_expression;
    const node *target = assigns ? node_field(n, F_left) : n;
    if (assigns && js_is_export_target(lx, target)) {
        js_export_assignment(lx, n, statement, 0);
        return true;
    }
    if (!js_state_of(lx)->has_jsdoc) /* In TypeScript, only `f.a = 1` on a function declares. */
        return assigns &&
               decl_at(lx, extensible(lx, node_field(target, F_object)))->kind == DECL_FUNCTION &&
               declare_by_assignment(lx, n, statement);
    if (node_kind(node_field(target, F_object)) == N_this && receiver_class(lx)) {
        node brackets;
        const node *name = target->kind == N_member_expression
                               ? node_field(target, F_property)
                               : js_symbol_key(lx, target, &brackets);
        if (name)
            assign_field(lx, name, n, statement);
        return name;
    }
    return assigns ? declare_by_assignment(lx, n, statement)
                   : n->kind == N_call_expression && declare_by_call(lx, n, statement);
}

void js_expression_statement(lowering *lx, const node *statement)
{
    each_named(n, statement)
        if (!declares(lx, n, statement))
            js_expression(lx, n);
}
