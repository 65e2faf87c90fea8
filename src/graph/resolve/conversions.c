/* conversions.c: how well a value of one type does where another is wanted. */
#include "graph/resolve/resolver.h"

/* A base class costs its distance, and the ecosystem's own conversions are on the same scale. */
enum {
    COST_NULL = 5,
    COST_VARIABLE = 12,
    COST_ROOT_CLASS = 15,
    COST_UNSURE = 20,
    COST_CONSTRUCTOR = 60,
};

static const cost exact = {0}, unsure = {COST_UNSURE, true}, mismatch = {COST_MISMATCH, false};

static slice library_name(resolver *r, const type *t)
{
    const char *text = t->kind == TYPE_NULL       ? "null"
                       : t->kind == TYPE_EXTERNAL ? t->label.text
                                                  : name_of(r, t->sym).text;
    return slice_of(t->pointers ? arena_format(&r->pool, "%s*", text ? text : "")
                    : text      ? text
                                : "");
}

static int conversion_cost(resolver *r, const type *from, const type *to)
{
    return r->ecosystem->conversion_cost
               ? r->ecosystem->conversion_cost(library_name(r, from), library_name(r, to))
               : 0;
}

bool widens_to(resolver *r, const type *from, const type *to)
{
    int amount = conversion_cost(r, from, to), back = conversion_cost(r, to, from);
    return amount && (!back || amount < back);
}

/* A library type with no members and no bases is a primitive: `int`, `bool`. */
static bool is_primitive(resolver *r, const type *t)
{
    return !t->pointers && in_library(r, t->sym) && decl_of(r, t->sym)->kind != DECL_INTERFACE &&
           !decl_of(r, t->sym)->child &&
           !facts_detail(facts_in(r, t->sym.file), t->sym.decl)->bases;
}

/* Whether the value must be boxed to pass as an object or a type variable: `list.add(1)`. */
static bool boxes(resolver *r, const type *t)
{
    return t->kind == TYPE_INSTANCE && is_primitive(r, t) && r->ecosystem->root_class;
}

static bool has_converting_constructors(const resolver *r, const type *instance)
{
    return type_semantics(r, instance)->conversions == CONVERTS_BY_CONSTRUCTOR;
}

static bool is_root_class(resolver *r, const type *t)
{
    return t->kind == TYPE_INSTANCE &&
           symbol_equals(t->sym, prelude_type(r, r->ecosystem->root_class)->sym);
}

/* `f(null)` fits any reference, but not `f(int)`, nor a class that is passed by value. */
static cost cost_of_null(resolver *r, const type *wanted)
{
    int listed = wanted->kind == TYPE_INSTANCE ? conversion_cost(r, &null_type, wanted) : 0;
    if (listed)
        return (cost){listed, false};
    bool is_value = wanted->kind == TYPE_INSTANCE && !wanted->pointers &&
                    (has_converting_constructors(r, wanted) || is_primitive(r, wanted));
    return is_value ? mismatch : (cost){COST_NULL, false};
}

/* `run(() -> 1)` fits a parameter that can be called with as many arguments. */
static cost cost_of_callable(resolver *r, const type *given, const type *wanted)
{
    const type *signature = signature_of(r, wanted);
    if (!signature)
        return wanted->kind == TYPE_INSTANCE && !mro_of(r, wanted->sym)->is_open ? mismatch
                                                                                 : unsure;
    if (given->kind != TYPE_FUNCTION || decl_of(r, given->sym)->name)
        return exact;
    argument_rule rule = type_semantics(r, given)->arguments;
    if (rule == ARGUMENTS_IGNORABLE || rule == ARGUMENTS_UNCOUNTED)
        return exact;
    const facts *f = facts_in(r, given->sym.file);
    uint32_t count = 0;
    each_member(id, f, given->sym.decl)
        count += f->decls[id].kind == DECL_PARAM;
    return count == signature->count ? exact : mismatch;
}

/* `f("a")` fits `f(Path)` through `Path(const char *)`, unless that is `explicit`. */
static bool converts_by_constructor(resolver *r, const type *given, const type *wanted)
{
    const binding *constructors = constructors_of(r, wanted);
    for (uint32_t i = 0; i < constructors->len; i++) {
        symbol each = constructors->items[i].sym;
        symbol first = {each.file, parameter_for(r, each, 0, (call_ops){0}, 0)};
        symbol second = {each.file, parameter_for(r, each, 0, (call_ops){0}, 1)};
        if (decl_of(r, each)->flags & DECL_EXPLICIT || !first.decl ||
            (second.decl && !(decl_of(r, second)->flags & DECL_OPTIONAL)))
            continue;
        const type *taken = parameter_type(r, first);
        if (taken->kind == TYPE_INSTANCE && given->pointers == taken->pointers &&
            (as_ancestor(r, given, taken->sym, NULL) || conversion_cost(r, given, taken)))
            return true;
    }
    return false;
}

/* Compares type arguments: a `List<Row>` does not fit a `List<String>`. */
static cost cost_of_type_arguments(resolver *r, const type *given, const type *wanted,
                                   uint32_t distance)
{
    cost total = {distance, false};
    for (uint32_t i = 0; i < MIN(given->count, wanted->count); i++) {
        const type *a = given->args[i], *b = wanted->args[i];
        if (a->kind == TYPE_VARIABLE || (a->kind == TYPE_EXTERNAL && !a->inferred))
            total.amount +=
                boxes(r, b) ? COST_MISMATCH : b->kind == TYPE_EXTERNAL && !type_equals(a, b);
        if (a->kind != TYPE_INSTANCE)
            continue;
        cost inner = cost_of_passing(r, a, b);
        bool differs =
            inner.amount >= COST_MISMATCH ||
            ((b->kind == TYPE_INSTANCE || boxes(r, a)) && is_primitive(r, a) && !type_equals(a, b));
        total.amount += differs ? COST_MISMATCH : inner.amount > 0;
    }
    return total;
}

static cost cost_of_instance(resolver *r, const type *given, const type *wanted)
{
    uint32_t distance = 0;
    const type *ancestor =
        given->pointers == wanted->pointers ? as_ancestor(r, given, wanted->sym, &distance) : NULL;
    bool to_root = is_root_class(r, wanted);
    if (ancestor && !(distance && is_primitive(r, given)))
        return cost_of_type_arguments(r, ancestor, wanted,
                                      distance && to_root ? COST_ROOT_CLASS
                                                          : MIN(distance, COST_VARIABLE - 1));

    int listed = in_library(r, wanted->sym) ? conversion_cost(r, given, wanted) : 0;
    if (listed)
        return (cost){listed, false};
    if (has_converting_constructors(r, wanted) && !wanted->pointers &&
        converts_by_constructor(r, given, wanted))
        return (cost){COST_CONSTRUCTOR, false};
    const type *inner = deref_type(r, given);
    if (inner)
        return cost_of_passing(r, inner, wanted);

    /* `class Job extends Lib` may implement a library's interface, but none of the project's. */
    bool is_structural =
        decl_of(r, wanted->sym)->flags & DECL_STRUCTURAL && !is_primitive(r, given);
    bool may_inherit = in_library(r, wanted->sym) && !is_primitive(r, wanted) &&
                       mro_of(r, given->sym)->is_open &&
                       decl_of(r, wanted->sym)->kind == DECL_INTERFACE;
    return is_structural || may_inherit ? unsure : mismatch;
}

static cost cost_with_external(resolver *r, const type *given, const type *wanted)
{
    if (given->kind == wanted->kind) {
        /* A type's constant is most often of that type: `Color.RED` is a `Color`. */
        bool is_own =
            given->inferred && given->label.text && given->base && type_equals(given->base, wanted);
        return is_own ? (cost){COST_UNSURE / 2, true} : unsure;
    }
    if (given->kind == TYPE_EXTERNAL) {
        if (given->inferred || !given->label.text || wanted->kind != TYPE_INSTANCE ||
            has_converting_constructors(r, wanted))
            return unsure;
        if (is_root_class(r, wanted))
            return (cost){COST_ROOT_CLASS, false};
        return in_library(r, wanted->sym) && !is_primitive(r, wanted)
                   ? (cost){COST_UNSURE + 1, true}
                   : mismatch;
    }
    if (given->kind != TYPE_INSTANCE)
        return unsure;
    const mro *ancestors = mro_of(r, given->sym);
    for (uint32_t i = 1; i < ancestors->len; i++)
        if (ancestors->items[i]->kind == TYPE_EXTERNAL &&
            ancestors->items[i]->label.hash == wanted->label.hash)
            return (cost){ancestors->distances[i], false};
    bool is_listed_whole = !in_library(r, given->sym) ||
                           (is_primitive(r, given) && !has_converting_constructors(r, given));
    return is_listed_whole && !ancestors->is_open ? mismatch : (cost){2 * COST_UNSURE, true};
}

static cost cheapest(resolver *r, const type *given, const type *wanted)
{
    const type *choice = given->kind == TYPE_UNION ? given : wanted;
    cost best = mismatch;
    for (uint32_t i = 0; i < choice->count; i++) {
        cost one = choice == given ? cost_of_passing(r, choice->args[i], wanted)
                                   : cost_of_passing(r, given, choice->args[i]);
        if (one.amount < best.amount)
            best = one;
    }
    return best;
}

/* `f(c ? a : b)` needs a parameter that takes both types. */
static cost cost_of_alternatives(resolver *r, const type *given, const type *wanted)
{
    cost worst = exact;
    for (uint32_t i = 0; i < given->count; i++) {
        cost one = cost_of_passing(r, given->args[i], wanted);
        if (one.amount >= COST_MISMATCH) {
            cost best = cheapest(r, given, wanted);
            return (cost){best.amount + 4 * COST_UNSURE, true};
        }
        worst = one.amount > worst.amount ? one : worst;
    }
    return worst;
}

/* `f(row)` fits `<T extends Base> f(T)` if a Row meets the bound. */
static cost cost_of_binding(resolver *r, const type *given, const type *variable)
{
    const type *bounds = bounds_of(r, variable->sym);
    /* A type may implement a library's interface unseen, unless it must name them all. */
    bool sees_all = type_semantics(r, variable)->interfaces == INTERFACES_DECLARED;
    bool breaks_bound = bounds->kind == TYPE_INSTANCE &&
                        (!in_library(r, bounds->sym) || (sees_all && !boxes(r, given))) &&
                        cost_of_passing(r, given, bounds).amount >= COST_MISMATCH;

    if (breaks_bound || given->pointers < variable->pointers)
        return mismatch;
    return (cost){boxes(r, given) ? 3 * COST_VARIABLE : COST_VARIABLE, false};
}

/* In `<T extends Base> void g(T t) { f(t); }`, `t` is passed as a Base. */
static cost cost_of_bounds(resolver *r, const type *bounds, const type *wanted)
{
    if (bounds->kind == TYPE_UNION)
        return cheapest(r, bounds, wanted);
    if (type_is_known(bounds))
        return cost_of_passing(r, bounds, wanted);
    return is_root_class(r, wanted) ? (cost){COST_ROOT_CLASS, false} : unsure;
}

static cost compare_types(resolver *r, const type *given, const type *wanted)
{
    if (given->kind == TYPE_UNKNOWN || wanted->kind == TYPE_UNKNOWN)
        return unsure;
    if (type_equals(given, wanted))
        return exact;
    if (wanted->kind == TYPE_VARIABLE)
        return cost_of_binding(r, given, wanted);
    if (given->kind == TYPE_NULL)
        return cost_of_null(r, wanted);
    if (given->kind == TYPE_UNION)
        return cost_of_alternatives(r, given, wanted);
    if (wanted->kind == TYPE_UNION)
        return cheapest(r, given, wanted);
    if (given->kind == TYPE_VARIABLE)
        return cost_of_bounds(r, bounds_of(r, given->sym), wanted);
    if (given->kind == TYPE_FUNCTION || given->kind == TYPE_SIGNATURE)
        return cost_of_callable(r, given, wanted);
    if (given->kind == TYPE_EXTERNAL || wanted->kind == TYPE_EXTERNAL)
        return cost_with_external(r, given, wanted);
    if (given->kind == TYPE_INSTANCE && wanted->kind == TYPE_INSTANCE)
        return cost_of_instance(r, given, wanted);
    if (given->kind == TYPE_INSTANCE && wanted->kind == TYPE_SIGNATURE)
        return signature_of(r, given) ? exact : mismatch;
    return unsure;
}

cost cost_of_passing(resolver *r, const type *given, const type *wanted)
{
    if (!recursion_enter(r))
        return unsure;
    cost result = compare_types(r, given, wanted);
    recursion_leave(r);
    return result;
}
