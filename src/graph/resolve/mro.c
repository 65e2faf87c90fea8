/* mro.c: the method resolution order of a class, and the bounds of type variables. */
#include "graph/resolve/resolver.h"

enum {
    MAX_ANCESTORS = 96,
    MAX_BASES = 48
};

typedef struct {
    const type *items[MAX_ANCESTORS];
    uint8_t distances[MAX_ANCESTORS];
    uint32_t len;
    bool is_open;
    inheritance_rule order; /* Of the class's own language. */
} mro_draft;

typedef struct {
    const type *types[MAX_BASES];
    const mro *mros[MAX_BASES];
    uint32_t taken[MAX_BASES]; /* How much of each base's MRO is merged. */
    uint32_t len;
} base_list;

static const mro unknown_mro = {.is_open = true};

static bool has_class(const type *const *items, uint32_t len, symbol class)
{
    for (uint32_t i = 0; i < len; i++)
        if (items[i]->kind == TYPE_INSTANCE && symbol_equals(items[i]->sym, class))
            return true;
    return false;
}

static void add_ancestor(mro_draft *a, const type *t, uint32_t distance)
{
    a->is_open |= a->len == MAX_ANCESTORS;
    if (a->len == MAX_ANCESTORS ||
        (t->kind == TYPE_INSTANCE && has_class(a->items, a->len, t->sym)))
        return;
    a->items[a->len] = t;
    a->distances[a->len++] = MIN(distance, UINT8_MAX);
}

/* In `class Job(threading.Thread)`, nothing is known of the base but its position in the order. */
static const mro *external_mro(resolver *r, const type *class)
{
    static const uint8_t distance = 0;
    mro alone = {arena_memdup(&r->pool, &class, sizeof class), &distance, 1, true};
    return arena_memdup(&r->pool, &alone, sizeof alone);
}

static void add_base(resolver *r, mro_draft *a, base_list *bases, const type *base)
{
    if (base->kind == TYPE_UNION) {
        for (uint32_t i = 0; i < base->count; i++)
            add_base(r, a, bases, base->args[i]);
    } else if ((base->kind == TYPE_INSTANCE || base->kind == TYPE_EXTERNAL) &&
               bases->len < MAX_BASES) {
        const mro *inherited =
            base->kind == TYPE_INSTANCE ? mro_of(r, base->sym) : external_mro(r, base);
        a->is_open |= inherited->is_open;
        bases->types[bases->len] = base;
        bases->mros[bases->len] = inherited;
        bases->taken[bases->len++] = 0;
    } else {
        r->hit_cap |= bases->len == MAX_BASES;

        /* A function type or a variable is kept: `template <class T> struct A : T`. */
        a->is_open |= base->kind != TYPE_SIGNATURE;
        if (type_is_known(base))
            add_ancestor(a, base, 1);
    }
}

static void add_written_bases(resolver *r, mro_draft *a, base_list *bases, symbol from,
                              const substitution *sub)
{
    const facts *f = facts_in(r, from.file);
    read_decl(r, from);
    each_of(base_op, facts_list(f, facts_detail(f, from.decl)->bases)) {
        const type *base = written_type(r, from.file, *base_op);
        add_base(r, a, bases, sub ? substitute_type(r, sub, base) : base);
    }
}

/* `impl<T> Shape for Grid<T>` makes Shape a base of Grid. */
static void add_extension_bases(resolver *r, mro_draft *a, base_list *bases, symbol extension,
                                const type *own)
{
    substitution sub = {.self = NULL};
    bind_parameters(r, &sub, extension, NULL, 0);
    unify_types(r, &sub, self_type(r, extension), own);
    add_written_bases(r, a, bases, extension, &sub);
}

/* The base whose next ancestor comes first. By C3 that is the first head in no list's tail, so
 * `class D(B, C)` has C before their common base. Otherwise, or if C3 fails, it is the nearest. */
static int next_base(const resolver *r, inheritance_rule order, const base_list *bases)
{
    int nearest = -1;
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < bases->len; i++) {
        const mro *own = bases->mros[i];
        if (bases->taken[i] == own->len)
            continue;
        const type *head = own->items[bases->taken[i]];
        bool is_blocked = order != INHERITS_C3;
        for (uint32_t j = 0; j < bases->len && !is_blocked && head->kind == TYPE_INSTANCE; j++) {
            const mro *other = bases->mros[j];
            uint32_t tail = bases->taken[j] + 1;
            is_blocked =
                tail < other->len && has_class(other->items + tail, other->len - tail, head->sym);
        }
        if (!is_blocked)
            return i;

        /* A class at any distance comes before an interface, unless both are embedded. */
        bool is_deferred = order != INHERITS_BY_EMBEDDING && head->kind == TYPE_INSTANCE &&
                           decl_of(r, head->sym)->kind == DECL_INTERFACE;
        uint32_t distance = own->distances[bases->taken[i]] + (is_deferred ? UINT8_MAX : 0);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}

static void merge_bases(resolver *r, mro_draft *a, base_list *bases, symbol root)
{
    for (int i; (i = next_base(r, a->order, bases)) >= 0;) {
        const mro *from = bases->mros[i];
        const type *base = bases->types[i], *next = from->items[bases->taken[i]];
        uint32_t distance = from->distances[bases->taken[i]++] + 1;
        if (next->kind == TYPE_INSTANCE &&
            (symbol_equals(next->sym, root) || has_class(a->items, a->len, next->sym)))
            continue;
        add_ancestor(a, seen_from(r, base, next), distance);
    }
}

/* `impl<T: Read> Ext for T` makes Ext a base of each class that is seen to implement Read. */
static void add_blanket_bases(resolver *r, mro_draft *a, symbol root)
{
    each_of(blanket, blanket_extensions(r)) {
        bounds_count bounds = count_bounds(r, *blanket, a->items, a->len);
        if (bounds.unmet || bounds.unseen)
            continue;
        base_list bases;
        bases.len = 0;
        bool was_open = a->is_open;
        add_extension_bases(r, a, &bases, *blanket, a->items[0]);
        merge_bases(r, a, &bases, root);
        a->is_open = was_open;
    }
}

static const mro *compute_mro(resolver *r, symbol class)
{
    mro_draft a;
    base_list bases;
    a.len = bases.len = a.is_open = 0;
    a.order = semantics_in(r, class.file)->inheritance;
    const type *own = generic_instance(r, class), *root = prelude_type(r, r->ecosystem->root_class);
    add_ancestor(&a, own, 0);
    add_written_bases(r, &a, &bases, class, NULL);
    each_of(extension, extension_entries(r, own, EXTENSION_WITH_BASES))
        add_extension_bases(r, &a, &bases, *extension, own);
    merge_bases(r, &a, &bases, root->sym);
    add_blanket_bases(r, &a, root->sym);
    if (root->kind == TYPE_INSTANCE)
        add_ancestor(&a, root, a.distances[a.len - 1] + 1);
    r->hit_cap |= a.len == MAX_ANCESTORS;

    mro finished = {arena_memdup(&r->pool, a.items, a.len * sizeof *a.items),
                    arena_memdup(&r->pool, a.distances, a.len), a.len, a.is_open};
    return arena_memdup(&r->pool, &finished, sizeof finished);
}

const mro *mro_of(resolver *r, symbol class)
{
    const void *found;
    memo *entry = memo_begin(r, MEMO_MRO, symbol_number(class), 0, &found);
    if (entry)
        found = memo_end(r, entry, compute_mro(r, class));
    return found ? found : &unknown_mro;
}

const type *as_ancestor(resolver *r, const type *t, symbol class, uint32_t *distance)
{
    if (distance)
        *distance = 0;
    if (t->kind != TYPE_INSTANCE || symbol_equals(t->sym, class))
        return t->kind == TYPE_INSTANCE ? t : NULL;
    const mro *ancestors = mro_of(r, t->sym);
    for (uint32_t i = 1; i < ancestors->len; i++) {
        if (ancestors->items[i]->kind != TYPE_INSTANCE ||
            !symbol_equals(ancestors->items[i]->sym, class))
            continue;
        if (distance)
            *distance = ancestors->distances[i];
        return seen_from(r, t, ancestors->items[i]);
    }
    return NULL;
}

static bool has_decorator(const facts *f, decl_id id, const char *names)
{
    each_of(decorator, facts_list(f, facts_detail(f, id)->decorators))
        if (slice_among(facts_callee_name(f, *decorator), names))
            return true;
    return false;
}

/* `class Rows { @Delegate List<Row> all; }` has a `size()` that nobody wrote. */
bool class_generates_members(resolver *r, symbol class)
{
    const facts *f = facts_in(r, class.file);
    const char *generators = semantics_in(r, class.file)->generating_decorators;
    if (!generators)
        return false;
    each_member(id, f, class.decl)
        if (has_decorator(f, id, generators))
            return true;
    return has_decorator(f, class.decl, generators);
}

static bool is_plain_base(const resolver *r, const char *base)
{
    return base && (word_is_listed(slice_of(base), r->ecosystem->root_class) ||
                    word_is_listed(slice_of(base), r->ecosystem->plain_bases));
}

/* `class Job(Thread)` is open. What extensions implement does not count. */
bool class_is_open(resolver *r, const type *class)
{
    if (class->kind == TYPE_EXTERNAL)
        return !is_plain_base(r, class->label.text);
    if (class->kind != TYPE_INSTANCE)
        return true;
    if (in_library(r, class->sym))
        return !is_plain_base(r, name_of(r, class->sym).text);
    if (!recursion_enter(r))
        return true;
    const facts *f = facts_in(r, class->sym.file);
    op_list bases = facts_list(f, facts_detail(f, class->sym.decl)->bases);
    bool is_open = class_generates_members(r, class->sym);
    for (uint32_t i = 0; i < bases.len && !is_open; i++)
        is_open = class_is_open(r, written_type(r, class->sym.file, bases.items[i]));
    recursion_leave(r);
    return is_open;
}

bool has_unseen_base(resolver *r, const type *class, bool or_listed)
{
    const mro *ancestors = class->kind == TYPE_INSTANCE ? mro_of(r, class->sym) : &unknown_mro;
    bool has_external = false;
    for (uint32_t i = 1; i < ancestors->len; i++) {
        const type *base = ancestors->items[i];
        bool is_listed = or_listed && base->kind == TYPE_INSTANCE &&
                         graph_unit(r->revision, base->sym.file)->tier == TIER_BUILT_IN;
        has_external |= base->kind == TYPE_EXTERNAL;
        if ((is_listed || base->kind == TYPE_EXTERNAL) && class_is_open(r, base))
            return true;
    }
    return ancestors->is_open && !has_external;
}

/* In `func (s Set[T]) f()`, T has the bounds that the declaration of Set gives it. */
static const type *bounds_from_target(resolver *r, symbol variable, symbol extension)
{
    const type *target = self_type(r, extension);
    if (target->kind != TYPE_INSTANCE)
        return &unknown_type;
    const type *own = generic_instance(r, target->sym);
    for (uint32_t i = 0; i < MIN(target->count, own->count); i++)
        if (target->args[i]->kind == TYPE_VARIABLE && symbol_equals(target->args[i]->sym, variable))
            return seen_from(r, target, bounds_of(r, own->args[i]->sym));
    return &unknown_type;
}

const type *bounds_of(resolver *r, symbol variable)
{
    const facts *f = facts_in(r, variable.file);
    read_decl(r, variable);
    op_list written = facts_list(f, facts_detail(f, variable.decl)->bases);
    if (!written.len && decl_of(r, parent_of(r, variable))->kind == DECL_EXTENSION)
        return bounds_from_target(r, variable, parent_of(r, variable));
    TYPE_LIST(bounds);
    for (uint32_t i = 0; i < written.len; i++) {
        const type *bound = written_type(r, variable.file, written.items[i]);

        /* In `<A extends Row, B extends A>` B has A's bounds. Only an earlier A counts. */
        if (bound->kind != TYPE_VARIABLE)
            type_list_add(&bounds, bound);
        else if (bound->sym.file == variable.file && bound->sym.decl < variable.decl &&
                 written.len == 1)
            return bounds_of(r, bound->sym);
    }
    return type_union(&r->pool, &bounds);
}
