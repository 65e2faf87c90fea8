#include "graph/meaning.h"

#include "graph/hierarchy.h"
#include "graph/resolve/resolver.h"

/* Names. */

static bool declares(resolver *r, const type *object, const char *member)
{
    return member && member_of(r, object, name_from(member), ROLE_IMPORT)->len;
}

/* In a dynamic language, a base class or mixin may use what only its subclasses have. */
static bool subclass_declares(resolver *r, symbol class, name wanted)
{
    symbol_vec subclasses = {0};
    bool found = false;
    if (!recursion_enter(r))
        return true;
    graph_subtypes(r->revision, class, &subclasses);
    for (uint32_t i = 0; i < subclasses.len && !found; i++) {
        const type *subclass = generic_instance(r, subclasses.items[i]);
        found = declares(r, subclass, wanted.text) || class_is_open(r, subclass) ||
                subclass_declares(r, subclasses.items[i], wanted);
    }
    vec_free(&subclasses);
    recursion_leave(r);
    return found;
}

static meaning_state absence_from_class(resolver *r, const type *object, name wanted)
{
    if (in_library(r, object->sym))
        return MEANING_OUTSIDE;
    const semantics *own = type_semantics(r, object);
    bool is_dynamic = semantics_is_dynamic(semantics_in(r, r->home));
    bool takes_any = declares(r, object, own->any_member) ||
                     declares(r, object, own->deref_member) ||
                     declares(r, object, own->index_signature);
    bool may_grow = is_dynamic && (decl_of(r, object->sym)->kind == DECL_OBJECT ||
                                   subclass_declares(r, object->sym, wanted));
    return takes_any || may_grow || class_is_open(r, object) ? MEANING_UNLISTED : MEANING_MISSING;
}

/* Whether the module takes all the names of one that we cannot read: one that should be in the
 * project and is not, or with `libraries` any library. */
static bool has_unread_wildcard(resolver *r, symbol module, bool libraries, map *seen)
{
    const facts *f = facts_in(r, module.file);
    if (!map_add(seen, symbol_number(module)))
        return false;
    each_namesake(id, f, module.decl, r->star.hash) {
        const type *from = type_of(r, module.file, f->decls[id].type);
        if (from->kind == TYPE_UNKNOWN || (libraries && from->kind == TYPE_EXTERNAL) ||
            (from->kind == TYPE_MODULE && from->sym.file &&
             has_unread_wildcard(r, from->sym, libraries, seen)))
            return true;
    }
    return false;
}

static meaning_state absence_from_module(resolver *r, const type *module)
{
    if (!module->sym.file)
        return MEANING_MISSING;
    if (in_library(r, module->sym))
        return MEANING_OUTSIDE;
    map seen = {0};
    bool is_open = declares(r, module, type_semantics(r, module)->any_member) ||
                   has_unread_wildcard(r, module->sym, true, &seen);
    map_free(&seen);
    return is_open ? MEANING_UNLISTED : MEANING_MISSING;
}

static meaning_state absence_from(resolver *r, const type *object, name wanted)
{
    meaning_state all = MEANING_MISSING;
    switch (object->kind) {
    case TYPE_MODULE:
        return absence_from_module(r, object);
    case TYPE_INSTANCE:
        return absence_from_class(r, object, wanted);
    case TYPE_UNION:
        for (uint32_t i = 0; i < object->count; i++)
            if (absence_from(r, object->args[i], wanted) != MEANING_MISSING)
                all = MEANING_UNLISTED;
        return all;
    case TYPE_FUNCTION:
        return MEANING_UNLISTED;
    case TYPE_UNKNOWN:
    case TYPE_NULL:
    case TYPE_VARIABLE:
    case TYPE_PROJECTION:
        return MEANING_UNKNOWN;
    default:
        return MEANING_OUTSIDE;
    }
}

/* A name that nothing in scope declares may be built in, or a member of a class around it. A
 * library's wildcard does not count, since the project once declared the name itself. */
static meaning_state absence_from_scope(resolver *r, symbol scope, name wanted)
{
    if (word_is_listed(slice_of(wanted.text), r->ecosystem->builtin_names))
        return MEANING_UNLISTED;
    bool sees_members = semantics_in(r, scope.file)->scopes.members == MEMBERS_IMPLICIT;
    for (; scope.decl && sees_members; scope = parent_of(r, scope)) {
        const decl *d = decl_of(r, scope);
        bool has_members = decl_is_class(d) || d->kind == DECL_EXTENSION;
        if (has_members && class_is_open(r, self_type(r, scope)))
            return MEANING_UNLISTED;
    }
    map seen = {0};
    bool is_open = has_unread_wildcard(r, (symbol){scope.file, 0}, false, &seen);
    map_free(&seen);
    return is_open ? MEANING_UNLISTED : MEANING_MISSING;
}

/* The type whose member the op names. A variable stands for its bounds. */
static const type *object_of(resolver *r, file_id file, const op *member)
{
    const type *object = without_module(r, type_of(r, file, member->a));
    if (object->kind != TYPE_VARIABLE || !type_is_known(bounds_of(r, object->sym)))
        return object;
    return type_inferred(&r->pool, bounds_of(r, object->sym), object->inferred);
}

static meaning meaning_of_module(resolver *r, const type *module)
{
    if (module->sym.file && in_library(r, module->sym))
        return (meaning){MEANING_OUTSIDE};
    return (meaning){MEANING_FOUND, .target = module->sym};
}

static meaning meaning_of_import(resolver *r, file_id file, op_id id)
{
    const type *module = type_of(r, file, id);
    if (module->kind == TYPE_MODULE)
        return meaning_of_module(r, module);
    return (meaning){type_is_known(module) ? MEANING_OUTSIDE : MEANING_MISSING};
}

/* Whether it is what the resolver makes up for a member that it has not found. */
static bool is_placeholder(const type *value, name wanted)
{
    return value->kind == TYPE_EXTERNAL && value->base && value->label.hash == wanted.hash;
}

/* Whether the module itself binds the name, be it to something that we know nothing of. */
static bool module_binds(resolver *r, const type *module, name wanted, name_role role)
{
    return module->kind == TYPE_MODULE && binding_has_any(module_member(r, module, wanted, role));
}

meaning meaning_of(resolver *r, file_id file, op_id named)
{
    resolver_visit(r, file);
    const facts *f = facts_in(r, file);
    const op *o = &f->ops[named];
    if (o->kind == OP_IMPORT)
        return meaning_of_import(r, file, named);
    const type *object = o->kind == OP_MEMBER ? object_of(r, file, o) : &unknown_type;
    const binding *found = binding_of(r, file, named);
    meaning result = {.owner = object->sym};
    bool is_inferred = object->inferred || object->kind == TYPE_UNION;
    name wanted = name_in(f, o->kind == OP_NAME || o->kind == OP_MEMBER ? o->b : 0);

    if (found->len) {
        symbol chosen = choose_namesake(r, found, o->sub, &is_inferred).sym;
        result.state = in_library(r, chosen) ? MEANING_OUTSIDE : MEANING_FOUND;
        result.target = in_library(r, chosen) ? (symbol){0} : chosen;
    } else if (found->is_unbound) {
        result.state = absence_from_scope(r, (symbol){file, o->a}, wanted);
    } else if (found->value && found->value->kind == TYPE_MODULE) {
        result = meaning_of_module(r, found->value);
    } else if (o->kind == OP_MEMBER && !module_binds(r, object, wanted, o->sub) &&
               (!found->value || is_placeholder(found->value, wanted))) {
        result.state = absence_from(r, object, wanted);
    } else if (found->value && type_is_known(found->value)) {
        result.state = MEANING_OUTSIDE;
    }
    result.is_inferred = is_inferred || found->inferred;
    if (r->hit_cap && result.state == MEANING_MISSING)
        result.state = MEANING_UNLISTED;
    return result;
}

bool meaning_has_type(resolver *r, file_id file, op_id id)
{
    resolver_visit(r, file);
    return type_of(r, file, id)->kind != TYPE_UNKNOWN;
}

bool meaning_is_from_outside(resolver *r, file_id file, op_id id)
{
    resolver_visit(r, file);
    return type_of(r, file, id)->kind == TYPE_EXTERNAL;
}

module_ref meaning_as_module(resolver *r, file_id file, op_id id)
{
    resolver_visit(r, file);
    const type *t = type_of(r, file, id);
    const binding *found =
        op_has_role(&facts_in(r, file)->ops[id]) ? binding_of(r, file, id) : &no_binding;
    t = found->value ? found->value : t;
    return t->kind == TYPE_MODULE && !t->sym.decl ? t->module : (module_ref){MODULE_UNKNOWN};
}

/* Calls. */

/* A subclass's field replaces its base's namesake, and keeps that one's place. */
static void add_fields(resolver *r, symbol class, symbol_vec *fields)
{
    const facts *f = facts_in(r, class.file);
    uint32_t inherited = fields->len;
    each_member(id, f, class.decl) {
        symbol field = {class.file, id};
        if (f->decls[id].kind != DECL_FIELD || !(f->decls[id].flags & DECL_GENERATES_CONSTRUCTOR))
            continue;
        uint32_t nth = 0;
        while (nth < inherited && name_of(r, fields->items[nth]).hash != name_of(r, field).hash)
            nth++;
        if (nth < inherited)
            fields->items[nth] = field;
        else
            vec_push(fields, field);
    }
}

/* False unless the constructor that runs is a generated one whose fields are all known. */
static bool list_generated(resolver *r, const call *c, call_meaning *out)
{
    symbol class = c->constructs ? c->callee->sym : c->target.sym;
    if (!class.file || in_library(r, class))
        return false;
    const mro *ancestors = mro_of(r, class);
    symbol writer = c->constructs && c->target.sym.file ? parent_of(r, c->target.sym) : (symbol){0};
    uint32_t first = 0;
    for (; first < ancestors->len; first++) {
        symbol each = ancestors->items[first]->sym;
        if (!each.file || symbol_equals(each, writer))
            return false;
        if (decl_of(r, each)->flags & DECL_GENERATES_CONSTRUCTOR)
            break;
    }

    /* A class inherits fields, perhaps from a base that we cannot see. A struct does not. */
    bool inherits = decl_of(r, class)->kind == DECL_CLASS;
    if (first == ancestors->len || (inherits && class_is_open(r, ancestors->items[0])))
        return false;
    for (uint32_t i = inherits ? ancestors->len : first + 1; i-- > first;)
        if (ancestors->items[i]->kind == TYPE_INSTANCE)
            add_fields(r, ancestors->items[i]->sym, &out->fields);
    vec_push(&out->signatures, class);
    return true;
}

static const binding *overloads_of(resolver *r, const call *c)
{
    return c->constructs                      ? constructors_of(r, c->callee)
           : c->callee->kind == TYPE_FUNCTION ? c->callee->found
                                              : &no_binding;
}

static void list_written(resolver *r, const call *c, symbol_vec *out)
{
    if (!c->target.sym.file)
        return;
    vec_push(out, c->target.sym);
    const binding *namesakes = overloads_of(r, c);
    for (uint32_t i = 0; i < namesakes->len; i++)
        if (!symbol_equals(namesakes->items[i].sym, c->target.sym))
            vec_push(out, namesakes->items[i].sym);
}

static uint32_t count_spread_results(resolver *r, file_id file, op_id call_id)
{
    const facts *f = facts_in(r, file);
    op_list arguments = facts_list(f, f->ops[call_id].b);
    if (semantics_in(r, file)->arguments != ARGUMENTS_FROM_RESULTS || arguments.len != 1 ||
        f->ops[arguments.items[0]].kind != OP_CALL)
        return 0;
    const call *inner = call_of(r, file, arguments.items[0]);
    const type *result = type_of(r, file, arguments.items[0]);
    if (result->kind == TYPE_TUPLE)
        return result->count;
    return inner->target.sym.file || inner->constructs || signature_of(r, inner->callee)
               ? 1
               : RESULTS_UNKNOWN;
}

void meaning_of_call(resolver *r, file_id file, op_id call_id, call_meaning *out)
{
    resolver_visit(r, file);
    const call *c = call_of(r, file, call_id);
    out->signatures.len = out->fields.len = 0;
    if (!list_generated(r, c, out))
        list_written(r, c, &out->signatures);
    out->fills_receiver = c->constructs || !c->receiver || !c->receiver->meta;
    out->spread_results = count_spread_results(r, file, call_id);
    out->is_inferred = c->callee->inferred || r->hit_cap;
}

bool meaning_mismatches_types(resolver *r, file_id file, op_id call_id)
{
    resolver_visit(r, file);
    const facts *f = facts_in(r, file);
    const call *c = call_of(r, file, call_id);
    call_ops site = {file, facts_list(f, f->ops[call_id].b), f->ops[call_id].a};
    return r->ecosystem->conversion_cost && c->target.sym.file &&
           fits_no_overload(r, c, overloads_of(r, c), site);
}

void call_meaning_free(call_meaning *self)
{
    vec_free(&self->signatures);
    vec_free(&self->fields);
}
