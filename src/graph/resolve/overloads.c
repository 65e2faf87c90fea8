/* overloads.c: overload resolution: by kind, then by the number and types of the arguments. */
#include "graph/resolve/resolver.h"

#define QUALIFIERS (DECL_CONSTANT | DECL_TAKES_TEMPORARY) /* Of a parameter. */

/* Scores a namesake for a use: `stat(p)` prefers the function to `struct stat`. */
static int preference(const resolver *r, const binding *found, symbol s, name_role role)
{
    const decl *d = decl_of(r, s);
    bool wants_type = role == ROLE_TYPE || role == ROLE_QUALIFIER || role == ROLE_IMPLEMENTS;
    bool is_only_type =
        d->kind == DECL_INTERFACE || d->kind == DECL_ALIAS ||
        (decl_is_class(d) && semantics_in(r, s.file)->namespaces == NAMESPACES_TAGS_APART);
    int score = 0;
    if (wants_type || role == ROLE_EXTENDS)
        score += decl_is_type(d) ? 32 : 0;
    else
        score += is_only_type ? 0 : 32;

    /* A macro yields to a function: `#define getc(f)`. So does a variable: `f = cache(f)`. */
    score += d->kind == DECL_MACRO || d->kind == DECL_NAMESPACE ? 0 : 16;
    if (found->receiver)
        score += !found->receiver->meta == !(d->flags & DECL_STATIC) ? 8 : 0;
    score += decl_holds_value(d) ? 0 : 4;
    score += d->flags & DECL_PROTOTYPE ? 0 : 2;
    return score;
}

static bool same_owner(candidate a, candidate b)
{
    return a.owner == b.owner || (a.owner && b.owner && symbol_equals(a.owner->sym, b.owner->sym));
}

candidate choose_namesake(resolver *r, const binding *found, name_role role, bool *inferred)
{
    candidate best = found->items[0];
    int best_score = found->len > 1 ? preference(r, found, best.sym, role) : 0;
    bool is_tied = false;
    for (uint32_t i = 1; i < found->len; i++) {
        const decl *d = decl_of(r, found->items[i].sym);
        int score = preference(r, found, found->items[i].sym, role);
        if (score < best_score || !same_owner(found->items[i], best))
            continue;
        bool replaces =
            semantics_in(r, found->items[i].sym.file)->overloads == OVERLOADS_LAST_WINS &&
            !(d->flags & (DECL_CONDITIONAL | DECL_PROPERTY)) && !decl_holds_value(d);
        is_tied = score == best_score && (is_tied || d->flags & DECL_CONDITIONAL) &&
                  !(d->flags & DECL_PROTOTYPE);
        if (score > best_score || replaces)
            best = found->items[i];
        best_score = score;
    }
    *inferred |= is_tied;
    return best;
}

/* A variant takes its fields as a function takes parameters: `Some(1)`. */
static bool is_parameter(const decl *d)
{
    return d->kind == DECL_PARAM || d->kind == DECL_FIELD;
}

/* Parameters come first, with type parameters and what their types declare. */
static decl_id next_parameter(const facts *f, decl_id id)
{
    for (uint32_t others = 0; id && !is_parameter(&f->decls[id]); id = f->decls[id].sibling)
        if (++others > MAX_TYPE_ARGS)
            return 0;
    return id;
}

#define each_parameter(id, f, function)                                  \
    for (decl_id id = next_parameter(f, (f)->decls[function].child); id; \
         id = next_parameter(f, (f)->decls[id].sibling))

uint32_t skipped_parameters(resolver *r, symbol function, const type *receiver, bool constructs)
{
    const facts *f = facts_in(r, function.file);
    const decl *d = read_decl(r, function);
    decl_id first = next_parameter(f, d->child);
    if (!first || !(f->decls[first].flags & DECL_RECEIVER))
        return 0;

    /* In `Base.f(self)`, the receiver is written as the first argument. */
    return constructs || d->flags & DECL_STATIC || !receiver || !receiver->meta;
}

decl_id parameter_for(resolver *r, symbol function, uint32_t skipped, call_ops site, uint32_t nth)
{
    const facts *f = facts_in(r, function.file);
    const facts *caller = nth < site.arguments.len ? facts_in(r, site.file) : NULL;
    const op *argument = caller ? &caller->ops[site.arguments.items[nth]] : NULL;
    bool is_wrapped = argument && argument->kind == OP_ARGUMENT;
    if (is_wrapped && argument->sub != ARGUMENT_KEYWORD)
        return 0;

    uint32_t place = nth + skipped;
    each_parameter(id, f, function.decl) {
        const decl *d = &f->decls[id];
        if (is_wrapped ? d->flags & DECL_KEYWORDS ||
                             f->string_hashes[d->name] == caller->string_hashes[argument->b]
                       : !(d->flags & (DECL_KEYWORDS | DECL_KEYWORD_ONLY)) &&
                             (d->flags & DECL_VARIADIC || !place--))
            return id;
    }
    return 0;
}

const type *argument_pattern(resolver *r, symbol parameter)
{
    const type *t = parameter_type(r, parameter);
    if (!(decl_of(r, parameter)->flags & (DECL_VARIADIC | DECL_KEYWORDS)))
        return t;
    return t->kind == TYPE_INSTANCE && t->count ? t->args[t->count - 1] : &unknown_type;
}

const type *whole_collection(resolver *r, symbol function, uint32_t skipped, call_ops site)
{
    if (!site.arguments.len || semantics_in(r, site.file)->arguments != ARGUMENTS_FROM_COLLECTION)
        return NULL;
    uint32_t last = site.arguments.len - 1;
    symbol parameter = {function.file, parameter_for(r, function, skipped, site, last)};
    if (!(decl_of(r, parameter)->flags & DECL_VARIADIC) ||
        (last && parameter_for(r, function, skipped, site, last - 1) == parameter.decl))
        return NULL;
    const type *given = type_of(r, site.file, site.arguments.items[last]),
               *whole = parameter_type(r, parameter);
    return as_ancestor(r, given, whole->sym, NULL) &&
                   cost_of_passing(r, given, whole).amount < COST_MISMATCH
               ? whole
               : NULL;
}

/* `f(1)` fits `f(a, b=0)` better than `f(*args)`, and does not fit `f(a, b)`. */
static cost cost_of_arity(resolver *r, symbol function, uint32_t skipped, call_ops site)
{
    const facts *f = facts_in(r, function.file);
    uint32_t required = 0, given = site.arguments.len + skipped;
    bool is_variadic = false, is_spread = false;
    each_parameter(id, f, function.decl) {
        decl_flags flags = f->decls[id].flags;
        required += !(flags & (DECL_OPTIONAL | DECL_VARIADIC | DECL_KEYWORDS));
        is_variadic |= (flags & DECL_VARIADIC) != 0;
    }
    for (uint32_t i = 0; i < site.arguments.len; i++) {
        const op *argument = &facts_in(r, site.file)->ops[site.arguments.items[i]];
        if (argument->kind == OP_ARGUMENT && argument->sub != ARGUMENT_KEYWORD)
            is_spread = true;
        else if (i < MAX_TYPE_ARGS && !parameter_for(r, function, skipped, site, i))
            return (cost){COST_WRONG_ARITY, false};
    }
    if (given < required && !is_spread)
        return (cost){COST_WRONG_ARITY, false};
    return (cost){is_variadic && !whole_collection(r, function, skipped, site) ? COST_VARIADIC : 0,
                  false};
}

/* `f<a, b>()` does not fit `template <class T> f()`, and `f<'a'>()` not `template <char *s> f()`.
 * A parameter that is left over may still be deduced. */
static uint32_t cost_of_template_arguments(resolver *r, symbol function, call_ops site)
{
    const facts *f = facts_in(r, function.file), *caller = facts_in(r, site.file);
    const op *callee = &caller->ops[site.callee];
    if (callee->kind != OP_APPLY || semantics_in(r, site.file)->visibility != VISIBLE_BY_LINKAGE)
        return 0;
    op_list given = facts_list(caller, callee->b);
    uint32_t taken = 0, amount = 0;
    each_member(id, f, function.decl) {
        if (f->decls[id].kind != DECL_TYPE_PARAM)
            continue;
        if (f->decls[id].flags & DECL_VARIADIC)
            return amount;
        if (taken == given.len) {
            amount += !(f->decls[id].flags & DECL_OPTIONAL);
            continue;
        }
        const type *value = type_of(r, site.file, given.items[taken++]);
        const type *wanted = bounds_of(r, (symbol){function.file, id});
        if (value->kind == TYPE_INSTANCE && !value->meta && wanted->kind == TYPE_INSTANCE)
            amount += cost_of_passing(r, value, wanted).amount;
    }
    return taken < given.len ? COST_MISMATCH : amount;
}

/* In `f(lib.LIMIT)`, the external name is a value of some type, and not a type itself. */
static const type *given_type(resolver *r, file_id file, op_id id)
{
    const type *t = without_module(r, type_of(r, file, id));
    bool is_named = t->kind == TYPE_EXTERNAL && op_has_role(&facts_in(r, file)->ops[id]) &&
                    !binding_of(r, file, id)->len;
    return type_inferred(&r->pool, t, is_named);
}

/* `f<Row>(...)` does not mean a dependency's overload `f<T extends string>`. */
static uint32_t cost_of_bounds(resolver *r, symbol function, const type *callee)
{
    if (callee->kind != TYPE_FUNCTION || !callee->count ||
        !graph_is_dependency(r->revision, function.file))
        return 0;
    const type *variables = generic_instance(r, function);
    uint32_t total = callee->count > variables->count ? COST_MISMATCH : 0;
    for (uint32_t i = 0; i < MIN(callee->count, variables->count); i++) {
        const type *bounds = bounds_of(r, variables->args[i]->sym);
        if (type_is_known(bounds) &&
            cost_of_passing(r, callee->args[i], bounds).amount >= COST_MISMATCH)
            total += COST_MISMATCH;
    }
    return total;
}

static cost cost_of_arguments(resolver *r, candidate function, const call *c, uint32_t skipped,
                              call_ops site)
{
    substitution sub;
    bind_member(r, &sub, function, c->receiver);
    cost total = {0};

    /* An extension of `Grid<u8>` has no say over a `Grid<f32>`. */
    symbol parent = parent_of(r, function.sym);
    if (function.owner && function.owner->count && decl_of(r, parent)->kind == DECL_EXTENSION)
        total = cost_of_passing(r, function.owner, self_type(r, parent));

    const type *whole = whole_collection(r, function.sym, skipped, site);
    for (uint32_t i = 0; i < MIN(site.arguments.len, MAX_TYPE_ARGS); i++) {
        symbol parameter = {function.sym.file, parameter_for(r, function.sym, skipped, site, i)};
        if (!parameter.decl)
            continue;
        const type *pattern =
            whole && i + 1 == site.arguments.len ? whole : argument_pattern(r, parameter);
        cost one = cost_of_passing(r, given_type(r, site.file, site.arguments.items[i]),
                                   substitute_type(r, &sub, pattern));
        total.amount += one.amount;
        total.is_unsure |= one.is_unsure;
    }
    return total;
}

/* Whether `b` takes whatever `a` takes: `f(String)` is more specific than `f(Object)`. */
static bool is_more_specific(resolver *r, candidate a, candidate b)
{
    const facts *fa = facts_in(r, a.sym.file), *fb = facts_in(r, b.sym.file);
    decl_id other = next_parameter(fb, fb->decls[b.sym.decl].child);
    each_parameter(id, fa, a.sym.decl) {
        if (!other)
            break;
        cost passing = cost_of_passing(r, argument_pattern(r, (symbol){a.sym.file, id}),
                                       argument_pattern(r, (symbol){b.sym.file, other}));
        if (passing.amount >= COST_MISMATCH || passing.is_unsure)
            return false;
        other = next_parameter(fb, fb->decls[other].sibling);
    }
    return true;
}

typedef struct {
    candidate function;
    uint32_t skipped;
    cost fit;
} overload;

static bool has_prototype(const resolver *r, const binding *found)
{
    for (uint32_t i = 0; i < found->len; i++)
        if (decl_of(r, found->items[i].sym)->flags & DECL_PROTOTYPE)
            return true;
    return false;
}

/* The functions that the number of arguments allows, or failing that all of them. */
static uint32_t list_overloads(resolver *r, const call *c, const binding *found, call_ops site,
                               overload *out)
{
    /* After `function f(a: A);`, the body `function f(a) {}` cannot be called by itself. */
    bool signatures_only =
        semantics_in(r, site.file)->overloads == OVERLOADS_SIGNATURES && has_prototype(r, found);

    uint32_t count = 0;
    bool any_fits = false;
    for (uint32_t i = 0; i < found->len; i++) {
        candidate each = found->items[i];
        const decl *d = read_decl(r, each.sym);
        bool is_private = d->kind != DECL_FUNCTION && d->flags & DECL_INTERNAL &&
                          each.sym.file != site.file &&
                          semantics_in(r, each.sym.file)->visibility == VISIBLE_UNLESS_PRIVATE;
        if (!decl_is_callable(d) || is_private || (signatures_only && !(d->flags & DECL_PROTOTYPE)))
            continue;
        uint32_t skipped = skipped_parameters(r, each.sym, c->receiver, c->constructs);
        cost fit = cost_of_arity(r, each.sym, skipped, site);
        fit.amount += cost_of_template_arguments(r, each.sym, site);
        bool fits = fit.amount < COST_WRONG_ARITY;
        if (fits && !any_fits)
            count = 0;
        if (fits || !any_fits)
            out[count++] = (overload){each, skipped, fit};
        any_fits |= fits;
    }
    return count;
}

static bool are_one_function(resolver *r, candidate a, candidate b)
{
    /* Where overloads are inherited, only an override repeats a function: never its own class. */
    if (semantics_in(r, a.sym.file)->hiding == HIDES_BY_SIGNATURE &&
        symbol_equals(parent_of(r, a.sym), parent_of(r, b.sym)) && !symbol_equals(a.sym, b.sym))
        return false;
    return match_parameters(r, a, b) >= PARAMETERS_REQUALIFIED;
}

/* `impl From<A> for C` and `impl From<B> for C` give two functions, though they look alike. */
static bool are_separate_implementations(const resolver *r, candidate a, candidate b)
{
    symbol first = parent_of(r, a.sym), second = parent_of(r, b.sym);
    return decl_of(r, first)->kind == DECL_EXTENSION && !symbol_equals(first, second) &&
           facts_detail(facts_in(r, first.file), first.decl)->bases;
}

/* Whether `a.f()` wants `f() const`: its object is reached from a constant local, or is part of
 * `this` in a constant method. What a field points to is no part of it. */
static bool is_on_constant(resolver *r, call_ops site)
{
    const facts *f = facts_in(r, site.file);
    const op *root = &f->ops[site.callee];
    op_kind step = OP_NONE;
    while (root->kind == OP_MEMBER || root->kind == OP_VIA || root->kind == OP_POINTER ||
           root->kind == OP_INDEX || root->kind == OP_APPLY || root->kind == OP_CALL) {
        step = root->kind;
        root = &f->ops[root->a];
    }
    bool is_own = root->kind == OP_NAME && root->sub != ROLE_QUALIFIER && step != OP_VIA;
    return (is_own || root->kind == OP_SELF || root->kind == OP_LOCAL) &&
           read_decl(r, (symbol){site.file, root->a})->flags & DECL_CONSTANT;
}

/* The qualifiers of the parameter that an argument would choose: `const` for `&constant`, and `&&`
 * for a temporary. Types hold neither, so only a plain name is sure. */
static decl_flags qualifiers_for(resolver *r, call *c, symbol parameter, file_id file, op_id id)
{
    const op *ops = facts_in(r, file)->ops, *root = &ops[id];
    while (root->kind == OP_POINTER)
        root = &ops[root->a];
    const type *given = given_type(r, file, id), *wanted = parameter_type(r, parameter);
    bool is_converted = given->pointers != wanted->pointers ||
                        (!wanted->pointers && wanted->kind == TYPE_INSTANCE &&
                         !as_ancestor(r, given, wanted->sym, NULL));
    bool is_plain = root->kind == OP_LOCAL || root->kind == OP_SELF;
    c->inferred |= !is_plain || wanted->kind != TYPE_INSTANCE;
    if (is_converted || (!op_has_role(root) && root->kind != OP_INDEX))
        return DECL_TAKES_TEMPORARY;

    /* In `const Handle h`, where that names a pointer, it is the pointer that is constant. */
    const decl *holder = is_plain ? read_decl(r, (symbol){file, root->a}) : NULL;
    bool is_handle =
        holder && root == &ops[id] && given->pointers && ops[holder->type].kind == OP_NAME;
    return holder && !is_handle ? holder->flags & DECL_CONSTANT : 0;
}

/* Of two that differ in such qualifiers alone, whether the arguments fit `a` better than `b`. */
static bool fits_qualifiers(resolver *r, call *c, overload a, overload b, call_ops site)
{
    if ((decl_of(r, a.function.sym)->flags ^ decl_of(r, b.function.sym)->flags) & DECL_PROTOTYPE)
        return false;
    for (uint32_t i = 0; i < MIN(site.arguments.len, MAX_TYPE_ARGS); i++) {
        symbol x = {a.function.sym.file, parameter_for(r, a.function.sym, a.skipped, site, i)};
        symbol y = {b.function.sym.file, parameter_for(r, b.function.sym, b.skipped, site, i)};
        decl_flags own = decl_of(r, x)->flags & QUALIFIERS,
                   other = decl_of(r, y)->flags & QUALIFIERS;
        if (own == other)
            continue;
        decl_flags wanted = qualifiers_for(r, c, x, site.file, site.arguments.items[i]);
        if ((own ^ other) & DECL_TAKES_TEMPORARY)
            return !((own ^ wanted) & DECL_TAKES_TEMPORARY);
        return !((own ^ wanted) & DECL_CONSTANT);
    }
    return false;
}

/* The cheapest conversions win, so `f(1)` is `f(int)` and not `f(long)`. */
static overload best_overload(resolver *r, call *c, overload *all, uint32_t count, call_ops site)
{
    uint32_t distinct = 1;
    for (uint32_t i = 1; i < count; i++)
        distinct += !are_one_function(r, all[0].function, all[i].function) ||
                    decl_of(r, parent_of(r, all[i].function.sym))->kind == DECL_EXTENSION;
    for (uint32_t i = 0; i < count && distinct > 1; i++) {
        cost types = cost_of_arguments(r, all[i].function, c, all[i].skipped, site);
        all[i].fit = (cost){all[i].fit.amount + types.amount, types.is_unsure};
    }

    for (uint32_t i = 0; i < count; i++)
        all[i].fit.amount += cost_of_bounds(r, all[i].function.sym, c->callee);

    overload best = all[0];
    for (uint32_t i = 1; i < count; i++) {
        bool is_tied = all[i].fit.amount == best.fit.amount;
        if (is_tied && are_one_function(r, best.function, all[i].function)) {
            const decl *d = decl_of(r, all[i].function.sym), *held = decl_of(r, best.function.sym);
            c->inferred |= (d->flags | held->flags) & DECL_CONDITIONAL &&
                           !((d->flags | held->flags) & DECL_PROTOTYPE);
            c->is_ambiguous |= !((d->flags | held->flags) & DECL_CONDITIONAL) &&
                               are_separate_implementations(r, best.function, all[i].function);
            if ((d->flags ^ held->flags) & DECL_CONSTANT
                    ? is_on_constant(r, site) == !!(d->flags & DECL_CONSTANT)
                    : fits_qualifiers(r, c, all[i], best, site))
                best = all[i];
        } else if (all[i].fit.amount < best.fit.amount ||
                   (is_tied && !best.fit.is_unsure &&
                    is_more_specific(r, all[i].function, best.function))) {
            best = all[i];
            c->is_ambiguous = false;
        } else if (is_tied) {
            c->is_ambiguous |=
                best.fit.is_unsure || !is_more_specific(r, best.function, all[i].function);
        }
    }
    c->inferred |= best.fit.is_unsure || best.fit.amount >= COST_MISMATCH;
    return best;
}

/* `class Out extends PrintStream` may inherit overloads that the library table does not list. */
static bool has_unlisted_overloads(resolver *r, const call *c)
{
    if (c->constructs || !c->receiver || c->receiver->kind != TYPE_INSTANCE ||
        type_semantics(r, c->receiver)->hiding != HIDES_BY_SIGNATURE)
        return false;
    const mro *ancestors = mro_of(r, c->receiver->sym);
    for (uint32_t i = 1; i + 1 < ancestors->len; i++)
        if (ancestors->items[i]->kind == TYPE_INSTANCE && in_library(r, ancestors->items[i]->sym) &&
            decl_of(r, ancestors->items[i]->sym)->child)
            return true;
    return ancestors->is_open;
}

static bool may_call_unlisted(resolver *r, const call *c, call_ops site)
{
    return c->target.sym.file && has_unlisted_overloads(r, c) &&
           cost_of_arity(r, c->target.sym, c->skipped, site).amount >= COST_WRONG_ARITY;
}

void choose_overload(resolver *r, call *out, const binding *found, call_ops site)
{
    const semantics *rules = semantics_in(r, site.file);
    overload all[MAX_CANDIDATES];
    bool needs_resolution = found->len > 1 && semantics_resolves_overloads(rules) &&
                            (semantics_compares_parameters(rules) || has_prototype(r, found) ||
                             in_library(r, found->items[0].sym) ||
                             decl_of(r, found->items[0].sym)->flags & DECL_ABSTRACT);
    uint32_t count = needs_resolution ? list_overloads(r, out, found, site, all) : 0;
    if (count) {
        overload best = count > 1 ? best_overload(r, out, all, count, site) : all[0];
        out->target = best.function;
        out->skipped = best.skipped;

        /* The best overload may lie past a cap. */
        out->is_ambiguous |= found->len == MAX_CANDIDATES;
        r->hit_cap |= count > 1 && site.arguments.len > MAX_TYPE_ARGS;

        /* Signatures or versions of one function are no different targets. */
        out->is_ambiguous &= rules->overloads == OVERLOADS_PARAMETERS;
        out->is_ambiguous |= may_call_unlisted(r, out, site);
        return;
    }
    candidate chosen = choose_namesake(r, found, ROLE_CALL, &out->inferred);
    const decl *d = read_decl(r, chosen.sym);
    if (decl_is_callable(d) || d->kind == DECL_MACRO || d->kind == DECL_VARIANT) {
        out->target = chosen;
        out->skipped = skipped_parameters(r, chosen.sym, out->receiver, out->constructs);
        out->is_ambiguous |= may_call_unlisted(r, out, site);
    }
}

bool fits_no_overload(resolver *r, const call *c, const binding *found, call_ops site)
{
    overload all[MAX_CANDIDATES];
    uint32_t count = list_overloads(r, c, found, site, all);
    for (uint32_t i = 0; i < count; i++)
        if (cost_of_arguments(r, all[i].function, c, all[i].skipped, site).amount < COST_MISMATCH)
            return false;
    return count && !has_unlisted_overloads(r, c) && !r->hit_cap;
}

static const type *parameter_of(resolver *r, candidate function, decl_id id)
{
    const type *t = parameter_type(r, (symbol){function.sym.file, id});
    return function.owner && function.owner->kind == TYPE_INSTANCE ? seen_from(r, function.owner, t)
                                                                   : t;
}

static decl_id past_receiver(const facts *f, decl_id function)
{
    decl_id first = next_parameter(f, f->decls[function].child);
    return first && f->decls[first].flags & DECL_RECEIVER
               ? next_parameter(f, f->decls[first].sibling)
               : first;
}

parameter_match match_parameters(resolver *r, candidate a, candidate b)
{
    const facts *fa = facts_in(r, a.sym.file), *fb = facts_in(r, b.sym.file);
    bool same_constness =
        !((read_decl(r, a.sym)->flags ^ read_decl(r, b.sym)->flags) & DECL_CONSTANT);
    parameter_match match = same_constness ? PARAMETERS_SAME : PARAMETERS_COMPATIBLE;
    decl_id x = past_receiver(fa, a.sym.decl), y = past_receiver(fb, b.sym.decl);
    for (; x && y; x = next_parameter(fa, fa->decls[x].sibling),
                   y = next_parameter(fb, fb->decls[y].sibling)) {
        const type *s = parameter_of(r, a, x), *t = parameter_of(r, b, y);
        decl_flags differing = (fa->decls[x].flags ^ fb->decls[y].flags) & QUALIFIERS;
        if (differing)
            match = MIN(match, differing == DECL_CONSTANT ? PARAMETERS_COMPATIBLE
                                                          : PARAMETERS_REQUALIFIED);
        if (type_equals(s, t))
            continue;
        bool same_class =
            s->kind == t->kind && s->pointers == t->pointers && s->kind != TYPE_EXTERNAL &&
            (s->kind != TYPE_INSTANCE || (symbol_equals(s->sym, t->sym) &&
                                          (s->is_open || t->is_open || !s->count || !t->count)));
        bool is_unknown = s->kind == TYPE_UNKNOWN || t->kind == TYPE_UNKNOWN;
        match = MIN(match, same_class || is_unknown ? PARAMETERS_COMPATIBLE : PARAMETERS_AS_MANY);
    }
    return x || y ? PARAMETERS_DIFFER : match;
}

/* `void f(int n)` overrides by its parameters where those tell overloads apart, else by name. */
bool may_override(resolver *r, candidate method, candidate inherited)
{
    const decl *d = decl_of(r, inherited.sym);
    if (!decl_is_callable(d) || d->kind == DECL_CONSTRUCTOR ||
        (d->flags ^ decl_of(r, method.sym)->flags) & DECL_STATIC)
        return false;
    bool by_name_alone = !semantics_compares_parameters(semantics_in(r, method.sym.file)) ||
                         decl_of(r, parent_of(r, method.sym))->kind == DECL_EXTENSION;
    return by_name_alone || match_parameters(r, method, inherited) >= PARAMETERS_COMPATIBLE;
}
