/* link.c: turns one file's ops into edges. */
#include "graph/linker.h"

linker *linker_new(const graph *revision)
{
    linker *self = cg_calloc(1, sizeof *self);
    self->r = resolver_new(revision);
    self->plain = resolver_new_for_tables(revision);
    return self;
}

void linker_free(linker *self)
{
    if (!self)
        return;
    resolver_free(self->r);
    resolver_free(self->plain);
    vec_free(&self->refs);
    vec_free(&self->implied);
    vec_free(&self->outside);
    vec_free(&self->users);
    vec_free(&self->owners);
    free(self);
}

resolver *linker_resolver(linker *self)
{
    return self->r;
}

key_list keep_keys(arena *pool, u32_vec *keys)
{
    u32_vec_sort_unique(keys);
    return (key_list){arena_memdup(pool, keys->items, keys->len * sizeof *keys->items), keys->len};
}

static needed_list find_installed(resolver *r, const unit *of, arena *pool)
{
    supplier *from = r->revision->supplier;
    if (!from || !r->ecosystem->dependencies.find || of->content->lang->is_manifest)
        return (needed_list){0};
    dependent_file own = {slice_of(of->path), unit_facts(of), &r->rules_view, r->home,
                          of->imports.items};
    return from->find_installed(from, &r->ecosystem->dependencies, own, pool);
}

needed_list linker_find_installed(linker *self, file_id file, arena *pool)
{
    resolver_start(self->r, file);
    self->r->sees_dependencies = false;
    return find_installed(self->r, graph_unit(self->r->revision, file), pool);
}

void linker_resolve_imports(linker *self, file_id file, unit *out, arena *pool)
{
    resolver *r = self->r;
    resolver_start(r, file);
    r->sees_dependencies = out->tier == TIER_DEPENDENCY;
    const facts *f = source_facts(out->content);
    module_ref *modules = arena_alloc(pool, f->import_count * sizeof *modules);
    uint8_t *is_textual = arena_alloc(pool, f->import_count);
    for (uint32_t i = 0; i < f->import_count; i++) {
        module_ref found = r->ecosystem->resolve_import(&r->rules_view, file,
                                                        facts_string(f, f->imports[i].specifier));
        if (out->tier == TIER_DEPENDENCY && found.file &&
            !graph_is_library(r->revision, found.file))
            found = (module_ref){MODULE_EXTERNAL, 0, facts_string(f, f->imports[i].specifier).ptr};
        bool is_file = found.kind == MODULE_FILE && found.file;
        modules[i] = (module_ref){
            found.kind == MODULE_FILE && !is_file ? MODULE_UNKNOWN : found.kind,
            is_file ? found.file : 0, arena_strdup(pool, slice_of(found.name ? found.name : ""))};
        is_textual[i] = f->imports[i].textual;
    }
    out->imports = (module_list){modules, f->import_count};
    out->is_textual = is_textual;
    if (out->tier == TIER_PROJECT)
        out->needed = find_installed(r, out, pool);
    out->import_lookups = keep_keys(pool, &r->lookups);
}

/* The field that a hidden accessor stands for: `p.x()` reads the `x` of `record P(int x)`. */
static decl_id field_behind(resolver *r, symbol method)
{
    const decl *decls = facts_in(r, method.file)->decls, *d = &decls[method.decl];
    if (d->kind != DECL_METHOD || !(d->flags & DECL_HIDDEN))
        return 0;
    decl_id first = read_members(r, parent_of(r, method), name_of(r, method));
    return decls[first].kind == DECL_FIELD && decls[first].at == d->at ? first : 0;
}

static bool is_named_by_key(linker *l, symbol target)
{
    const decl *d = read_decl(l->r, target);
    return !target.decl || (d->key && d->kind != DECL_TYPE_PARAM && !(d->flags & DECL_HIDDEN));
}

bool link_may_target(linker *l, symbol target)
{
    return is_named_by_key(l, target) && !in_library(l->r, target);
}

static bool is_unsurely_generated(const decl *d)
{
    return d->flags & DECL_GENERATED && d->flags & DECL_CONDITIONAL;
}

/* Where overloads are only signatures, they are one function, which the first stands for. */
static decl_id first_signature(resolver *r, symbol s)
{
    const decl *decls = facts_in(r, s.file)->decls;
    if (!decl_is_callable(&decls[s.decl]) ||
        semantics_in(r, s.file)->overloads != OVERLOADS_SIGNATURES)
        return s.decl;
    for (decl_id id = read_members(r, parent_of(r, s), name_of(r, s)); id; id = decls[id].namesake)
        if (decls[id].kind == decls[s.decl].kind &&
            !((decls[id].flags ^ decls[s.decl].flags) & DECL_STATIC))
            return id;
    return s.decl;
}

static void add_edge(linker *l, op_id id, ref_kind kind, symbol target, bool inferred)
{
    decl_id field = id ? field_behind(l->r, target) : 0;
    if (field) {
        target.decl = field;
        kind = REF_READ;
    }
    inferred |= l->facts->ops[id].flags & OP_UNSURE || is_unsurely_generated(decl_of(l->r, target));
    if (graph_is_dependency(l->r->revision, target.file))
        target.decl = first_signature(l->r, target);
    ref edge = {id,
                vec_last(&l->owners),
                target.file,
                decl_of(l->r, target)->key,
                kind,
                graph_is_dependency(l->r->revision, target.file),
                inferred || l->r->hit_cap ? CONFIDENCE_INFERRED : CONFIDENCE_EXACT};
    if (edge.is_outside && is_named_by_key(l, target)) {
        vec_push(&l->outside, edge);
    } else if (link_may_target(l, target)) {
        l->counts->calls += kind == REF_CALL;
        vec_push(&l->refs, edge);
    }
}

static void add_edge_to_definition(linker *l, op_id id, ref_kind kind, symbol declared,
                                   bool inferred)
{
    symbol definition = definition_of(l->r, declared, &inferred);
    add_edge(l, id, kind, definition, inferred);
}

static void add_unresolved(linker *l, op_id id)
{
    ref edge = {.op = id, .from = vec_last(&l->owners), .kind = REF_UNRESOLVED};
    edge.target_key = check_word(hash_text(ref_name(l->facts, &edge)));
    l->counts->unresolved_calls++;
    vec_push(&l->refs, edge);
}

/* Links a method to the nearest one that it overrides along one base: `class B(A): def f`. */
static void link_override(linker *l, symbol method, const type *base)
{
    resolver *r = l->r;
    const binding *found = base->kind == TYPE_INSTANCE
                               ? member_of(r, base, name_of(r, method), ROLE_IMPORT)
                               : &no_binding;
    for (uint32_t i = 0; i < found->len; i++) {
        if (symbol_equals(found->items[i].sym, method) ||
            !may_override(r, (candidate){method, NULL}, found->items[i]))
            continue;
        add_edge_to_definition(l, 0, REF_OVERRIDES, found->items[i].sym, base->inferred);
        return;
    }
}

/* Links `int f(void);` to its definition, and a method to what it overrides. */
static void link_declaration(linker *l, decl_id id)
{
    resolver *r = l->r;
    const decl *d = &l->facts->decls[id];
    symbol own = {l->file, id};
    vec_last(&l->owners) = id;
    r->hit_cap = false;
    bool inferred = false;
    symbol definition = d->key ? definition_of(r, own, &inferred) : own;
    if (!symbol_equals(definition, own))
        add_edge(l, 0, REF_DECLARES, definition, inferred);

    if (d->kind != DECL_METHOD || !d->name ||
        semantics_in(r, l->file)->inheritance == INHERITS_BY_EMBEDDING)
        return;
    each_of(base_op, facts_list(l->facts, facts_detail(l->facts, d->parent)->bases))
        link_override(l, own, written_type(r, l->file, *base_op));
}

/* `Row(1)` calls the class's own constructor, or the class if it has none written. */
static void link_construction(linker *l, op_id id, const call *c, bool inferred)
{
    resolver *r = l->r;
    symbol class = c->callee->sym;
    bool has_own = c->target.sym.file && !c->is_ambiguous &&
                   !(decl_of(r, c->target.sym)->flags & DECL_HIDDEN) &&
                   (!c->target.owner || symbol_equals(c->target.owner->sym, class));

    /* `super(...)` runs whichever constructor the base has, its own or not. */
    bool is_chained = l->facts->ops[id].kind == OP_SUPER && c->target.sym.file &&
                      !c->is_ambiguous && !in_library(r, c->target.sym);
    if (semantics_in(r, l->file)->conversions == CONVERTS_BY_CALL)
        add_edge(l, id, REF_TYPE, class, inferred);
    else
        add_edge_to_definition(l, id, REF_CALL, has_own || is_chained ? c->target.sym : class,
                               inferred);
}

static bool is_callee_unknown(const call *c)
{
    return !type_is_known(c->callee) || c->callee->inferred;
}

/* Whether the call is unresolved when no dependency is installed. Reading one may settle a call,
 * and never makes it less sure: what its declarations fail to tell is still outside the project. */
static bool is_open_without_dependencies(linker *l, op_id id, op_id call_id)
{
    if (!l->r->has_met_dependency)
        return true;
    resolver_visit(l->plain, l->file);
    return !binding_of(l->plain, l->file, id)->len &&
           is_callee_unknown(call_of(l->plain, l->file, call_id));
}

/* Whether a class of the project may override the method. Very many namesakes are not examined. */
static bool may_be_overridden(resolver *r, symbol method)
{
    lookup_key key = key_of(KEY_SYMBOL, name_of(r, method).hash, 0);
    record_lookup(r, key);
    if (postings_find(r->revision->exports, key).len > MAX_CANDIDATES)
        return true;
    each_of(namesake, read_published(r, key, NULL))
        if (graph_ecosystem(r->revision, namesake->file) == r->ecosystem &&
            read_decl(r, *namesake)->kind == DECL_METHOD &&
            as_ancestor(r, self_type(r, *namesake), parent_of(r, method), NULL))
            return true;
    return false;
}

/* A dependency's field, abstract method or overridden one may stand for the project's function. */
static bool may_come_back(resolver *r, symbol member)
{
    const decl *d = decl_of(r, member);
    return d->kind == DECL_FIELD || d->flags & DECL_ABSTRACT ||
           (d->kind == DECL_METHOD && may_be_overridden(r, member));
}

/* `f()` calls f. `self.on_done()` calls what the field holds, and the function if that is known. */
static void link_call(linker *l, op_id id, op_id call_id)
{
    resolver *r = l->r;
    const op *o = &l->facts->ops[id];
    bool is_receiver = o->kind == OP_SELF || o->kind == OP_SUPER;
    const binding *named = is_receiver ? &no_binding : binding_of(r, l->file, id);
    bool inferred = false;
    symbol holder = named->len ? choose_namesake(r, named, ROLE_CALL, &inferred).sym : (symbol){0};
    const decl *d = holder.file ? decl_of(r, holder) : NULL;
    bool is_held = d && (decl_holds_value(d) || d->flags & DECL_PROPERTY);

    if (is_held && is_typedef_prototype(r, holder)) {
        add_edge_to_definition(l, id, REF_CALL, holder, named->inferred);
        return;
    }

    /* In `def run(cb): cb()` the caller chooses the function, so the call gets no edge. */
    if (is_held && d->kind == DECL_PARAM && !(d->flags & DECL_RECEIVER))
        return;
    if (is_held)
        add_edge_to_definition(l, id, REF_INDIRECT, holder, named->inferred);
    const call *c = call_of(r, l->file, call_id);
    inferred = c->inferred ||
               (is_held && !(d->flags & (DECL_CONSTANT | DECL_EXPORT_ONLY | DECL_RECEIVER)));
    bool is_value = !is_held || c->callee->kind == TYPE_FUNCTION || c->constructs;

    if (c->constructs)
        link_construction(l, id, c, inferred);
    else if (c->target.sym.file && is_value && !c->is_ambiguous && decl_of(r, c->target.sym)->name)
        add_edge_to_definition(l, id, REF_CALL, c->target.sym, inferred);
    else if (d && d->kind == DECL_ALIAS)
        add_edge(l, id, REF_TYPE, holder, named->inferred);
    else if (c->is_ambiguous ? !in_library(r, c->target.sym)
                             : !d && !is_receiver && is_callee_unknown(c) &&
                                   is_open_without_dependencies(l, id, call_id))
        add_unresolved(l, id);
    if (d && graph_is_dependency(r->revision, holder.file) &&
        is_open_without_dependencies(l, id, call_id) && may_come_back(r, holder))
        add_unresolved(l, id);
}

/* Records that a function is stored in a field: `ops.read = f`, or by position in `{f, g}`. */
static void link_store(linker *l, op_id value, op_id assignment)
{
    resolver *r = l->r;
    op_id target = l->facts->ops[assignment].a;
    const op *o = &l->facts->ops[target],
             *index = o->kind == OP_INDEX ? &l->facts->ops[o->b] : NULL;
    const binding *field =
        o->kind == OP_MEMBER || o->kind == OP_NAME ? binding_of(r, l->file, target) : &no_binding;
    const type *object =
        index && index->kind == OP_CONST ? type_of(r, l->file, o->a) : &unknown_type;
    if (index && object->kind == TYPE_INSTANCE && !object->pointers)
        field = field_at(r, object, strtoul(facts_string(l->facts, index->b).ptr, NULL, 10));
    if (field->len && decl_holds_value(decl_of(r, field->items[0].sym)))
        add_edge(l, value, REF_STORES, field->items[0].sym, field->inferred);
}

static ref_kind kind_of_use(const decl *target, name_role role)
{
    switch (role) {
    case ROLE_WRITE:
        return REF_WRITE;
    case ROLE_EXTENDS:
        return REF_EXTENDS;
    case ROLE_IMPLEMENTS:
        return REF_IMPLEMENTS;
    case ROLE_IMPORT:
        return REF_IMPORT;
    case ROLE_MACRO:
        return REF_CALL;
    default:
        if (decl_is_callable(target) && !(target->flags & DECL_PROPERTY))
            return REF_VALUE;
        return decl_is_type(target) || target->kind == DECL_NAMESPACE ? REF_TYPE : REF_READ;
    }
}

/* `const f = require("./f"); use(f)` uses what the module stands for, if anything. */
static void link_module_use(linker *l, op_id id, const type *module)
{
    const op *o = &l->facts->ops[id];
    const type *value = o->kind == OP_IMPORT ? module : without_module(l->r, module);
    if (value->kind == TYPE_MODULE && value->sym.file && o->sub == ROLE_IMPORT)
        add_edge(l, id, REF_IMPORT, value->sym, false);
    else if (value->kind == TYPE_FUNCTION || (value->kind == TYPE_INSTANCE && value->meta))
        add_edge(l, id, kind_of_use(decl_of(l->r, value->sym), o->sub), value->sym,
                 value->inferred);
}

/* The target of a method reference: `Row::size`, or the constructor in `Row::new`. */
static symbol referenced_callee(linker *l, op_id id, const binding *found, bool *inferred)
{
    const type *named = type_of(l->r, l->file, id);
    if (named->kind != TYPE_INSTANCE || !named->meta)
        return referenced_function(l->r, id, found, inferred);
    const binding *constructors = constructors_of(l->r, named);
    symbol chosen =
        constructors->len ? referenced_function(l->r, id, constructors, inferred) : named->sym;
    return decl_of(l->r, chosen)->flags & DECL_HIDDEN ? named->sym : chosen;
}

/* Links a name that is not called: `x: Row`, `a.size = 1`, `map(f)`. */
static void link_use(linker *l, op_id id)
{
    const op *o = &l->facts->ops[id];
    if (o->kind == OP_SELF || o->kind == OP_SUPER ||
        (o->kind == OP_LOCAL && !l->facts->decls[o->a].key))
        return;
    const binding *found = binding_of(l->r, l->file, id);
    if (!found->len) {
        if (found->value && found->value->kind == TYPE_MODULE)
            link_module_use(l, id, found->value);
        return;
    }
    bool inferred = found->inferred;
    symbol target = o->sub == ROLE_CALL ? referenced_callee(l, id, found, &inferred)
                                        : choose_namesake(l->r, found, o->sub, &inferred).sym;
    ref_kind kind =
        is_typedef_prototype(l->r, target) ? REF_VALUE : kind_of_use(decl_of(l->r, target), o->sub);
    add_edge_to_definition(l, id, kind, target, inferred);
    if (kind == REF_VALUE && l->facts->ops[l->users.items[id]].kind == OP_ASSIGN)
        link_store(l, id, l->users.items[id]);
}

static void find_users(linker *l)
{
    const op *ops = l->facts->ops;
    vec_zero(&l->users, l->facts->op_count);
    for (op_id id = 1; id < l->facts->op_count; id++) {
        if (ops[id].kind != OP_CALL && ops[id].kind != OP_ASSIGN)
            continue;
        op_id used = ops[id].kind == OP_CALL ? ops[id].a : ops[id].b;
        while (ops[used].kind == OP_APPLY ||
               (ops[id].kind == OP_ASSIGN &&
                (ops[used].kind == OP_POINTER || ops[used].kind == OP_CAST)))
            used = ops[used].a;
        if (used && !l->users.items[used])
            l->users.items[used] = id;
    }
}

static bool is_reference(linker *l, op_id id)
{
    uint16_t flags = l->facts->ops[id].flags;
    return !(flags & OP_HIDDEN) && !(flags & OP_FALLBACK && binding_of(l->r, l->file, id - 1)->len);
}

static void link_name(linker *l, op_id id, op_id user)
{
    if (l->facts->ops[id].sub == ROLE_CALL && l->facts->ops[user].kind == OP_CALL)
        link_call(l, id, user);
    else
        link_use(l, id);
}

static bool has_resolved(const linker *l, uint32_t first)
{
    return first < l->refs.len && l->refs.items[first].kind != REF_UNRESOLVED;
}

/* A framework's table may tell what its installed source does not, as of a model's manager. Its
 * edge then takes the place of an unresolved call, which the edges from `first` on may hold. */
static void link_by_tables(linker *l, op_id id, op_id user, uint32_t first)
{
    resolver *seeing = l->r;
    uint32_t end = l->refs.len, unresolved = l->counts->unresolved_calls;
    if (l->facts->ops[id].kind != OP_MEMBER)
        return;
    resolver_visit(l->r = l->plain, l->file);
    link_name(l, id, user);
    l->r = seeing;
    l->counts->unresolved_calls = unresolved;
    if (!has_resolved(l, end)) {
        l->refs.len = end;
        return;
    }
    memmove(l->refs.items + first, l->refs.items + end, (l->refs.len - end) * sizeof(ref));
    l->refs.len -= end - first;
    l->counts->unresolved_calls -= end - first;
}

static void link_ops(linker *l)
{
    bool has_tables = uses_typed_modules(l->r);
    find_users(l);
    vec_last(&l->owners) = 0;
    for (op_id id = 1; id < l->facts->op_count; id++) {
        const op *o = &l->facts->ops[id];
        op_id user = l->users.items[id];
        l->r->hit_cap = false;
        if (o->kind == OP_ENTER || o->kind == OP_BRANCH) {
            bool is_named = o->kind == OP_ENTER && decl_is_symbol(&l->facts->decls[o->a]);
            decl_id owner = is_named ? o->a : vec_last(&l->owners);
            vec_push(&l->owners, owner);
        } else if (o->kind == OP_END) {
            l->owners.len -= l->owners.len > 1;
        } else if (op_has_role(o) && is_reference(l, id)) {
            uint32_t before = l->refs.len;
            link_name(l, id, user);
            if (has_tables && l->r->has_met_dependency && !has_resolved(l, before))
                link_by_tables(l, id, user, before);
        }
        link_implied(l, id);
    }
}

void linker_link(linker *self, file_id file, unit *out, arena *pool)
{
    resolver_start(self->r, file);
    self->r->sees_dependencies = true;
    self->plain->home = 0;
    self->file = file;
    self->facts = source_facts(out->content);
    self->counts = &out->counts;
    self->counts->calls = self->counts->unresolved_calls = 0;
    self->refs.len = self->implied.len = self->outside.len = 0;
    vec_zero(&self->owners, 1);
    if (!unit_is_library(out)) {
        for (decl_id id = 1; id < self->facts->decl_count; id++)
            link_declaration(self, id);
        link_ops(self);
    }
    vec_append(&self->refs, self->implied.items, self->implied.len);
    vec_append(&self->refs, self->outside.items, self->outside.len);
    unit_set_edges(out, (ref_list){self->refs.items, self->refs.len});
    if (self->plain->home)
        vec_append(&self->r->lookups, self->plain->lookups.items, self->plain->lookups.len);
    out->lookups = keep_keys(pool, &self->r->lookups);

    u32_vec *targets = &self->r->lookups;
    targets->len = 0;
    vec_each(edge, &self->refs)
        vec_push(targets, edge_index_key(edge));
    out->targets = keep_keys(pool, targets);
}
