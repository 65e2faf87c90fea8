/* link_implied.c: the edges of implied.h. */
#include "graph/implied.h"
#include "graph/linker.h"

static void add_call(linker *l, op_id id, ref_via via, symbol declared, bool inferred)
{
    symbol target = definition_of(l->r, declared, &inferred);
    if (link_may_target(l, target) && decl_is_callable(decl_of(l->r, target)))
        vec_push(&l->implied,
                 (ref){id, vec_last(&l->owners), target.file, decl_of(l->r, target)->key, REF_CALL,
                       false, inferred || l->r->hit_cap ? CONFIDENCE_INFERRED : CONFIDENCE_EXACT,
                       via});
}

static void add_open(linker *l, op_id id, ref_kind kind, ref_via via, uint32_t key)
{
    vec_push(&l->implied,
             (ref){id, vec_last(&l->owners), 0, key, kind, false, CONFIDENCE_INFERRED, via});
}

/* Members. */

static bool is_project_instance(const resolver *r, const type *t)
{
    return t->kind == TYPE_INSTANCE && !t->meta && !in_library(r, t->sym);
}

/* Calls the member of that name. Overloads are not told apart, so each may run. */
static bool call_member(linker *l, op_id id, const type *object, name wanted)
{
    const binding *found = member_of(l->r, object, wanted, ROLE_IMPORT);
    bool inferred = found->inferred;
    if (found->len && semantics_compares_parameters(type_semantics(l->r, object)))
        vec_each(each, found)
            add_call(l, id, REF_VIA_IMPLICIT, each->sym, inferred || found->len > 1);
    else if (found->len) {
        symbol chosen = choose_namesake(l->r, found, ROLE_CALL, &inferred).sym;
        add_call(l, id, REF_VIA_IMPLICIT, chosen, inferred);
    }
    return found->len && !in_library(l->r, found->items[0].sym);
}

static void call_first_member(linker *l, op_id id, const type *object, slice members)
{
    for (uint32_t i = 0; object->kind == TYPE_UNION && i < object->count; i++)
        call_first_member(l, id, type_inferred(&l->r->pool, object->args[i], true), members);
    if (!is_project_instance(l->r, object) || object->pointers)
        return;
    for (slice each; slice_next(&members, ' ', &each);) {
        slice class = slice_of(slice_is(each, "~") ? name_of(l->r, object->sym).text : "");
        char *text = arena_format(&l->r->pool, "%.*s%.*s", SLICE_ARGS(each), SLICE_ARGS(class));
        if (call_member(l, id, object, name_from(text)))
            return;
    }
}

static void call_listed(linker *l, op_id id, const type *object, const char *members)
{
    if (members)
        call_first_member(l, id, object, slice_of(members));
}

/* The written edge of `a.size = 1` leads to the getter, and that of `a.size` to a descriptor. */
static void link_accessors(linker *l, op_id id, const binding *found)
{
    resolver *r = l->r;
    const semantics *rules = semantics_in(r, found->items[0].sym.file);
    bool writes = l->facts->ops[id].sub == ROLE_WRITE;
    const decl *first = decl_of(r, found->items[0].sym);
    if (first->kind == DECL_FIELD && first->flags & DECL_STATIC && rules->get_member)
        call_listed(l, id, type_of_decl(r, found->items[0].sym),
                    writes ? rules->set_member : rules->get_member);
    const facts *home = facts_in(r, found->items[0].sym.file);
    if (first->flags & DECL_PROPERTY && rules->get_member)
        each_of(decorator,
                facts_list(home, facts_detail(home, found->items[0].sym.decl)->decorators))
            call_listed(l, id, written_type(r, found->items[0].sym.file, *decorator),
                        writes ? rules->set_member : rules->get_member);
    for (uint32_t i = 1; writes && i < found->len; i++) {
        symbol s = found->items[i].sym;
        if (read_decl(r, s)->flags & DECL_PROPERTY &&
            facts_takes_arguments(facts_in(r, s.file), s.decl))
            add_call(l, id, REF_VIA_IMPLICIT, s, found->inferred);
    }
}

static void link_member(linker *l, op_id id, const op *o)
{
    const binding *found = binding_of(l->r, l->file, id);
    if (found->len) {
        link_accessors(l, id, found);
        return;
    }
    const type *object = type_of(l->r, l->file, o->a);
    if (o->sub != ROLE_WRITE)
        call_listed(l, id, object, type_semantics(l->r, object)->any_member);
    bool is_open = !type_is_known(object) || object->inferred || is_project_instance(l->r, object);
    if (is_open && o->sub != ROLE_CALL && l->facts->ops[o->a].kind != OP_EXPECTED)
        add_open(l, id, o->sub == ROLE_WRITE ? REF_WRITE : REF_READ, REF_VIA_RECEIVER,
                 open_key_of_name(l->facts->string_hashes[o->b]));
}

static void link_named_member(linker *l, op_id id)
{
    name_pattern named = name_pattern_of(l->facts, l->r->ecosystem, id);
    if (named.object && (named.prefix.len || named.suffix.len) &&
        (!named.is_whole || !slice_contains(named.prefix, " ")))
        add_open(l, id, REF_READ, REF_VIA_NAME,
                 named.is_whole ? open_key_of_name(hash_text(named.prefix)) : OPEN_KEY_OF_PATTERNS);
}

/* Construction and destruction. */

/* Each base's constructor that takes no arguments, where a class runs it unasked. */
static void construct_bases(linker *l, op_id id, symbol class)
{
    resolver *r = l->r;
    const mro *ancestors = mro_of(r, class);
    for (uint32_t i = 1; i < ancestors->len; i++) {
        if (!is_project_instance(r, ancestors->items[i]))
            continue;
        const binding *own = constructors_of(r, ancestors->items[i]);
        vec_each(each, own)
            if (!facts_takes_arguments(facts_in(r, each->sym.file), each->sym.decl))
                add_call(l, id, REF_VIA_IMPLICIT, each->sym, false);
        if (own->len)
            return;
    }
}

/* Whether a constructor calls another, or names a base among its initialisers. */
static bool chains(linker *l, decl_id constructor, symbol class)
{
    const decl_detail *body = facts_detail(l->facts, constructor);
    for (op_id id = body->first_op; id < body->last_op; id++) {
        const op *o = &l->facts->ops[id];
        const call *c = o->kind == OP_CALL ? call_of(l->r, l->file, id) : NULL;
        if (c && c->constructs &&
            as_ancestor(l->r, generic_instance(l->r, class), c->callee->sym, NULL))
            return true;
    }
    return false;
}

static void link_construction(linker *l, op_id id, const call *c)
{
    resolver *r = l->r;
    const semantics *rules = type_semantics(r, c->callee);
    bool is_inherited = c->target.owner && !symbol_equals(c->target.owner->sym, c->callee->sym);
    if (is_inherited && l->facts->ops[l->facts->ops[id].a].kind != OP_SUPER)
        add_call(l, id, REF_VIA_IMPLICIT, c->target.sym, c->inferred);
    if (!c->target.sym.file && rules->constructs_bases)
        construct_bases(l, id, c->callee->sym);
    slice rest = slice_of(rules->construction_members ? rules->construction_members : "");
    for (slice each; slice_next(&rest, ' ', &each);)
        call_first_member(l, id, type_instance(&r->pool, c->callee), each);
}

/* A local that owns an object, be it through a smart pointer, destroys it. */
static void link_destruction(linker *l, op_id id, decl_id local)
{
    const type *held = type_instance(&l->r->pool, type_of_decl(l->r, (symbol){l->file, local}));
    const type *inner =
        held->kind == TYPE_INSTANCE && in_library(l->r, held->sym) && !held->pointers
            ? deref_type(l->r, held)
            : NULL;
    call_listed(l, id, inner ? type_with_pointers(&l->r->pool, inner, -inner->pointers) : held,
                semantics_in(l->r, l->file)->destructor);
}

/* Events. A channel is a string, a constant, a signal object or the class of what is sent. */

static uint32_t channel_of_symbol(linker *l, symbol s)
{
    if (!s.decl || !link_may_target(l, s) || decl_is_callable(decl_of(l->r, s)))
        return 0;
    return hash_mix(graph_unit(l->r->revision, s.file)->path_hash, decl_of(l->r, s)->key) | 2;
}

static uint32_t channel_named(linker *l, op_id id)
{
    const op *o = &l->facts->ops[id];
    if (o->kind == OP_CONST)
        return o->sub == LITERAL_STRING ? hash_mix(0, l->facts->string_hashes[o->b]) | 2 : 0;
    const binding *found = op_has_role(o) ? binding_of(l->r, l->file, id) : &no_binding;
    return found->len ? channel_of_symbol(l, found->items[0].sym) : 0;
}

static void add_channel(linker *l, op_id id, ref_kind kind, uint32_t channel)
{
    if (channel)
        add_open(l, id, kind, REF_VIA_EVENT, channel);
}

static op_id receiver_of(const facts *f, op_id callee)
{
    return f->ops[callee].kind == OP_MEMBER ? f->ops[callee].a : 0;
}

static void link_sender(linker *l, op_id id, op_id callee, op_id first)
{
    add_channel(l, id, REF_CALL, channel_named(l, first));
    add_channel(l, id, REF_CALL, channel_named(l, receiver_of(l->facts, callee)));
    const type *event = type_of(l->r, l->file, first);
    const mro *classes = is_project_instance(l->r, event) ? mro_of(l->r, event->sym) : NULL;
    for (uint32_t i = 0; classes && i < classes->len; i++)
        add_channel(l, id, REF_CALL, channel_of_symbol(l, classes->items[i]->sym));
}

/* `bus.on("saved", f)` listens to its first argument, and `saved.connect(f)` to its receiver. */
static void link_event(linker *l, op_id id, const op *o)
{
    const runtime_rules *rules = &l->r->frameworks->runtime;
    op_id callee = facts_unapplied(l->facts, o->a);
    op_list arguments = facts_list(l->facts, o->b);
    if (word_is_listed(op_name(l->facts, callee), rules->senders)) {
        link_sender(l, id, callee, arguments.len ? arguments.items[0] : 0);
    } else if (arguments.len && word_is_listed(op_name(l->facts, callee), rules->listeners)) {
        uint32_t named = arguments.len > 1 ? channel_named(l, arguments.items[0]) : 0;
        add_channel(l, id, REF_VALUE,
                    named ? named : channel_named(l, receiver_of(l->facts, callee)));
    }
}

/* `@receiver(saved)` listens to its argument, and a bare `@EventListener` to a parameter's type. */
static void link_listener(linker *l, op_id id, decl_id function, op_id decorator)
{
    const facts *f = l->facts;
    op_list arguments = facts_list(f, f->ops[decorator].kind == OP_CALL ? f->ops[decorator].b : 0);
    if (arguments.len) {
        const op *first = &f->ops[arguments.items[0]];
        bool is_list = first->kind == OP_MIX && first->sub == MIX_COLLECTION;
        arguments = is_list ? facts_list(f, first->b) : (op_list){arguments.items, 1};
        vec_each(each, &arguments)
            add_channel(l, id, REF_VALUE, channel_named(l, *each));
    }
    each_member(child, f, function)
        if (f->decls[child].kind == DECL_PARAM && f->decls[child].type)
            add_channel(l, id, REF_VALUE,
                        channel_of_symbol(l, parameter_type(l->r, (symbol){l->file, child})->sym));
}

/* Macros. */

enum {
    MAX_MACROS = 32 /* That one invocation is followed through. */
};

typedef struct {
    symbol items[MAX_MACROS];
    uint32_t len;
} macro_set;

static bool add_macro(macro_set *seen, symbol macro)
{
    for (uint32_t i = 0; i < seen->len; i++)
        if (symbol_equals(seen->items[i], macro))
            return false;
    if (seen->len == MAX_MACROS)
        return false;
    seen->items[seen->len++] = macro;
    return true;
}

static bool has_call(const linker *l, op_id id, symbol target)
{
    uint32_t key = decl_of(l->r, target)->key;
    for (uint32_t i = l->implied.len; i-- && l->implied.items[i].op == id;)
        if (l->implied.items[i].target_file == target.file && l->implied.items[i].target_key == key)
            return true;
    return false;
}

/* An invocation that is left as it is calls the functions that its macro's body names. */
static void call_through_macro(linker *l, op_id id, symbol macro, bool inferred, macro_set *seen)
{
    resolver *r = l->r;
    if (!add_macro(seen, macro))
        return;
    const facts *f = facts_in(r, macro.file);
    const decl_detail *body = facts_detail(f, macro.decl);
    record_lookup(r, macro_key(r->ecosystem->name, name_of(r, macro).hash));
    inferred |= f->decls[macro.decl].flags & DECL_CONDITIONAL || !is_always_included(r, macro.file);
    for (op_id named = body->first_op; named < body->last_op; named++) {
        const op *o = &f->ops[named];
        const binding *found = o->kind == OP_NAME && o->sub == ROLE_CALL
                                   ? binding_of(r, macro.file, named)
                                   : &no_binding;
        if (!found->len)
            continue;
        bool is_unsure =
            inferred || found->inferred ||
            (found->len > 1 && semantics_compares_parameters(semantics_in(r, l->file)));
        symbol callee = choose_namesake(r, found, ROLE_CALL, &is_unsure).sym;
        if (decl_of(r, callee)->kind == DECL_MACRO)
            call_through_macro(l, id, callee, is_unsure, seen);
        else if (!has_call(l, id, definition_of(r, callee, &is_unsure)))
            add_call(l, id, REF_VIA_MACRO, callee, is_unsure);
    }
}

static void link_invocation(linker *l, op_id id, const op *o)
{

    if (l->r->ecosystem->modules != MODULES_INCLUDES || l->facts->ops[o->a].kind != OP_NAME ||
        l->facts->decls[vec_last(&l->owners)].kind == DECL_MACRO)
        return;
    const call *c = call_of(l->r, l->file, id);
    if (c->target.sym.file && decl_of(l->r, c->target.sym)->kind == DECL_MACRO)
        call_through_macro(l, id, c->target.sym, c->inferred, &(macro_set){0});
}

/* Ops. */

/* `f()?` converts an error only by a `from` that takes its type. */
static bool fits_an_overload(linker *l, const call *c, const op *o)
{
    call_ops site = {l->file, facts_list(l->facts, o->b), o->a};
    return c->callee->kind != TYPE_FUNCTION || !fits_no_overload(l->r, c, c->callee->found, site);
}

static void link_call(linker *l, op_id id, const op *o)
{
    resolver *r = l->r;
    const semantics *rules = semantics_in(r, l->file);
    if (!rules->calls_implicitly && !r->frameworks->runtime.senders)
        return;
    const call *c = call_of(r, l->file, id);
    bool is_ours = c->target.sym.file && !in_library(r, c->target.sym);
    bool calls_object = c->callee->kind == TYPE_INSTANCE && !c->callee->meta;
    if (is_ours && (calls_object || (o->flags & OP_IMPLIED && fits_an_overload(l, c, o))))
        add_call(l, id, REF_VIA_IMPLICIT, c->target.sym, c->inferred || c->is_ambiguous);
    else if (c->constructs && !in_library(r, c->callee->sym))
        link_construction(l, id, c);
    else if (!is_ours)
        link_event(l, id, o);
}

static void link_entry(linker *l, op_id id, decl_id entered)
{
    resolver *r = l->r;
    const facts *f = l->facts;
    const decl *d = &f->decls[entered];
    const semantics *rules = semantics_in(r, l->file);
    symbol own = {l->file, entered};
    each_of(decorator, facts_list(f, facts_detail(f, entered)->decorators))
        if (word_is_listed(facts_callee_name(f, *decorator), r->frameworks->runtime.listeners))
            link_listener(l, id, entered, *decorator);
    if (d->flags & DECL_TEST)
        each_member(child, f, entered) {
            symbol fixture = fixture_for(r, (symbol){l->file, child});
            if (fixture.file)
                add_call(l, id, REF_VIA_FIXTURE, fixture, true);
        }
    if (d->kind == DECL_CLASS && rules->subclass_member)
        each_of(base, facts_list(f, facts_detail(f, entered)->bases))
            call_listed(l, id, written_type(r, l->file, *base), rules->subclass_member);
    if (d->kind == DECL_CONSTRUCTOR && rules->constructs_bases && !(d->flags & DECL_PROTOTYPE)) {
        const type *self = self_type(r, own);
        if (is_project_instance(r, self) && mro_of(r, self->sym)->len > 1 &&
            !chains(l, entered, self->sym))
            construct_bases(l, id, self->sym);
    }
}

void link_implied(linker *l, op_id id)
{
    const op *o = &l->facts->ops[id];
    const semantics *rules = semantics_in(l->r, l->file);
    implicit_call made = implicit_call_of(l->facts, rules, id);
    if (made.object)
        call_first_member(l, id, type_of(l->r, l->file, made.object), made.members);

    switch (o->kind) {
    case OP_MEMBER:
        if (o->sub <= ROLE_CALL && !(o->flags & OP_HIDDEN) && semantics_is_duck_typed(rules))
            link_member(l, id, o);
        break;
    case OP_CALL:
        link_call(l, id, o);
        link_invocation(l, id, o);
        link_named_member(l, id);
        break;
    case OP_INDEX:
        link_named_member(l, id);
        break;
    case OP_LOCAL:
        if (rules->destructor && o->flags & OP_HIDDEN && o->sub == ROLE_WRITE &&
            l->facts->decls[o->a].kind == DECL_VARIABLE && !l->facts->decls[o->a].key)
            link_destruction(l, id, o->a);
        break;
    case OP_ENTER:
        link_entry(l, id, o->a);
        break;
    default:
        break;
    }
}
