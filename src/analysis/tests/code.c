/* code.c: the steps that a file's ops make. */
#include "analysis/tests/steps.h"

#include "graph/implied.h"
#include "lang/file_types.h"

/* What tests call the objects that they send requests with. */
static const char clients[] =
    "client *_client *Client app api agent request browser driver page live_server*";

typedef struct {
    step_maker *maker;
    const facts *f;
    u32_vec open;    /* Per open ENTER or BRANCH: the declaration around it. */
    u32_vec holders; /* The outermost variables, fields and objects outside functions, in order. */

    /* Of the current op. */
    term_id owner;
    bool is_loaded; /* It runs when the module is loaded, whoever the owner is. */
} code_walk;

/* What each op is to its users. */

static void mark_value(step_maker *self, op_id id, op_part part, op_id call, uint32_t depth)
{
    const op *o = &self->f->ops[id];
    self->parts[id] |= part;
    self->calls[id] = call ? call : self->calls[id];
    if (!id || !depth)
        return;
    if (o->kind == OP_ARGUMENT || o->kind == OP_POINTER || o->kind == OP_APPLY)
        mark_value(self, o->a, part, call, depth - 1);
    else if (o->kind == OP_TUPLE || o->kind == OP_UNION ||
             (o->kind == OP_MIX && o->sub != MIX_OPAQUE))
        each_of(operand, facts_list(self->f, o->b))
            mark_value(self, *operand, part, call, depth - 1);
    else if (part == PART_HANDED && o->kind == OP_LOCAL)
        each_of(definition, facts_list(self->f, o->b))
            if (self->f->ops[*definition].kind == OP_ASSIGN)
                mark_value(self, self->f->ops[*definition].b, part, 0, depth - 1);
    if (part == PART_HANDED && (o->kind == OP_CALL || o->kind == OP_MIX))
        self->parts[facts_unapplied(self->f, o->a)] |= part;
}

static void mark_arguments(step_maker *self, op_id call)
{
    enum {
        MAX_NESTING = 3
    };
    const runtime_rules *rules = self->runtime;
    const op *o = &self->f->ops[call];
    op_id callee = facts_unapplied(self->f, o->a);
    slice name = op_name(self->f, callee);
    bool is_outside = o->b && !graph_ref_at(self->g, self->file, callee, REF_CALL);
    op_part part = !is_outside                     ? 0
                   : word_fits(name, rules->inert) ? PART_TESTED
                   : word_fits(name, rules->wrapping) || word_fits(name, rules->collecting)
                       ? 0
                       : PART_HANDED;
    each_of(argument, facts_list(self->f, o->b)) {
        const op *keyword = &self->f->ops[*argument];
        bool is_label =
            keyword->kind == OP_ARGUMENT && slice_is(op_name(self->f, *argument), "name");
        mark_value(self, *argument, is_label && !self->is_test_file ? PART_LABEL : part, call,
                   MAX_NESTING);
    }
}

/* Where types are values, a written type may be what makes one: `let id: Id = text.parse()`. */
static bool is_type_test(const step_maker *self, const op *cast)
{
    return semantics_is_duck_typed(self->semantics) ||
           (cast->a && self->semantics->interfaces == INTERFACES_IMPLICIT);
}

static void mark_parts(step_maker *self)
{
    for (op_id id = 1; id < self->f->op_count; id++) {
        const op *o = &self->f->ops[id];
        if (o->kind == OP_MEMBER)
            self->parts[o->a] |= PART_OF_MEMBER;
        else if (o->kind == OP_CALL)
            mark_arguments(self, id);
        else if (o->kind == OP_MIX && o->sub == MIX_TEST)
            mark_value(self, id, PART_TESTED, 0, 1);
        else if (o->kind == OP_NARROW || (o->kind == OP_CAST && is_type_test(self, o)))
            mark_value(self, o->b, PART_TESTED, 0, 2);
    }
}

/* Whose code an op is. */

static bool takes_its_value(const decl *d)
{
    return d->key && !(d->flags & (DECL_LOCAL | DECL_HIDDEN)) &&
           (decl_holds_value(d) || d->kind == DECL_OBJECT || d->kind == DECL_VARIANT);
}

/* A variable that nothing can read, as `var _ = register(f)`, is only a statement. */
static void list_holders(code_walk *self)
{
    step_maker *maker = self->maker;
    const decl *last = NULL;
    for (decl_id id = 1; id < self->f->decl_count; id++) {
        const decl *d = &self->f->decls[id];
        if (!takes_its_value(d) || !d->name || slice_is(facts_string(self->f, d->name), "_"))
            continue;
        if (!last || d->extent.start >= last->extent.end) {
            vec_push(&self->holders, id);
            last = d;
        } else if (d->extent.start >= last->extent.start) {
            add_step(maker,
                     (step){own_term(maker, TERM_RUNS, id),
                            own_term(maker, TERM_RUNS, vec_last(&self->holders)), .at = d->at});
        }
    }
}

static decl_id holder_at(const code_walk *self, uint32_t at)
{
    const decl *decls = self->f->decls;
    uint32_t nth;
    lower_bound(nth, self->holders.len, decls[self->holders.items[nth]].extent.end <= at);
    return nth < self->holders.len && decls[self->holders.items[nth]].extent.start <= at
               ? self->holders.items[nth]
               : 0;
}

static void find_owner(code_walk *self, const op *o)
{
    decl_id around = vec_last(&self->open);
    const decl *d = &self->f->decls[around];
    bool in_function = decl_is_callable(d) || d->kind == DECL_MACRO;
    decl_id holder = in_function ? 0 : holder_at(self, o->at);
    const decl *held = &self->f->decls[holder];
    self->is_loaded = !in_function && (held->kind != DECL_FIELD || held->flags & DECL_STATIC);
    if (!holder && (d->kind == DECL_EXTENSION || d->kind == DECL_NAMESPACE))
        while (around && !(self->f->decls[around].flags & DECL_TEST_CASE))
            around = self->f->decls[around].parent;
    self->owner = o->flags & OP_SCRIPT ? lone_term(self->maker, TERM_SPAWNS)
                                       : own_term(self->maker, TERM_RUNS, holder ? holder : around);
    self->is_loaded &= (holder || (around && self->f->decls[around].kind != DECL_NAMESPACE)) &&
                       !(o->flags & OP_SCRIPT) && !(d->flags & DECL_LOCAL);
}

static void lead_to(code_walk *self, term_id to, const op *o, step_kind kind, confidence level)
{
    add_step(self->maker, (step){self->owner, to, .at = o->at, .kind = kind, .confidence = level});
}

/* Edges. */

static bool makes_instance(const code_walk *self, const ref *edge)
{
    const step_maker *maker = self->maker;
    uint8_t parts = maker->parts[edge->op];
    if (edge->kind == REF_CALL)
        return true;
    if (edge->kind == REF_EXTENDS || edge->kind == REF_IMPLEMENTS || parts & PART_TESTED)
        return false;
    if (maker->runtime->has_value_types)
        return self->f->decls[vec_last(&self->open)].kind != DECL_EXTENSION;
    return self->f->ops[edge->op].sub <= ROLE_CALL &&
           (!(parts & PART_OF_MEMBER) || semantics_is_duck_typed(maker->semantics));
}

static void follow_class(code_walk *self, const ref *edge, const ref *class, const decl *d)
{
    step_maker *maker = self->maker;
    const op *o = &self->f->ops[edge->op];
    uint8_t parts = maker->parts[edge->op];
    step_kind kind = edge->kind == REF_CALL ? STEP_CALL : STEP_VALUE;
    if (!makes_instance(self, edge))
        return;
    lead_to(self, target_term(maker, TERM_EXISTS, class), o, kind, edge->confidence);
    if (d->kind == DECL_OBJECT ? !(parts & PART_OF_MEMBER) : parts & PART_HANDED)
        lead_to(self, target_term(maker, TERM_EXPOSED, class), o, STEP_LIBRARY,
                CONFIDENCE_POSSIBLE);
}

/* Whether a call of a member may run another class's. */
static bool may_dispatch(const code_walk *self, const ref *edge, symbol target)
{
    const step_maker *maker = self->maker;
    const decl *decls = graph_facts(maker->g, target.file)->decls, *d = &decls[target.decl];
    const op *o = &self->f->ops[edge->op];
    if (!target.decl || !decl_is_class(&decls[d->parent]) || d->kind == DECL_CONSTRUCTOR ||
        (o->kind == OP_MEMBER && self->f->ops[o->a].kind == OP_SUPER))
        return false;
    return semantics_is_duck_typed(maker->semantics) ||
           (d->kind == DECL_METHOD &&
            (!(d->flags & DECL_STATIC) || decls[d->parent].kind == DECL_INTERFACE));
}

/* The resolver may have chosen another overload, or another platform's version, than runs. */
static void follow_namesakes(code_walk *self, const op *o, symbol chosen)
{
    step_maker *maker = self->maker;
    const facts *home = graph_facts(maker->g, chosen.file);
    const decl *d = &home->decls[chosen.decl];
    uint64_t name = home->string_hashes[d->name];
    each_namesake(id, home, decl_host(home->decls, d->parent), name)
        if (id != chosen.decl && decl_is_callable(&home->decls[id]))
            lead_to(
                self,
                target_term(maker, TERM_RUNS,
                            &(ref){.target_file = chosen.file, .target_key = home->decls[id].key}),
                o, STEP_CALL, CONFIDENCE_POSSIBLE);
    if (d->flags & DECL_CONDITIONAL)
        lead_to(self, hash_term(maker, TERM_GLOBAL, name), o, STEP_NAME, CONFIDENCE_POSSIBLE);
}

static void follow_edge(code_walk *self, const ref *edge)
{
    step_maker *maker = self->maker;
    const op *o = &self->f->ops[edge->op];
    symbol target = graph_target(maker->g, edge);
    if (!target.file || edge->kind == REF_STORES || edge->via == REF_VIA_FIXTURE ||
        edge->via == REF_VIA_MACRO)
        return;
    const facts *home = graph_facts(maker->g, target.file);
    const decl *d = &home->decls[target.decl];
    term_id runs = target_term(maker, TERM_RUNS, edge);
    if (edge->kind == REF_IMPORT) {
        if (target.decl && !vec_last(&self->open))
            add_step(maker,
                     (step){own_term(maker, TERM_OPENED, 0), runs, .at = o->at, .kind = STEP_NAME});
        if (!target.decl && !(o->flags & OP_TYPE_ONLY))
            lead_to(self, runs, o, STEP_IMPORT, CONFIDENCE_EXACT);
        return;
    }

    step_kind kind = edge->via                 ? STEP_IMPLICIT
                     : edge->kind == REF_CALL  ? STEP_CALL
                     : edge->kind == REF_VALUE ? STEP_VALUE
                     : decl_is_type(d)         ? STEP_TYPE
                                               : STEP_READ;
    lead_to(self, runs, o, kind, edge->confidence);
    if (edge->kind == REF_INDIRECT)
        vec_push(&maker->out->indirect_calls, *edge);
    if (self->is_loaded && edge->kind == REF_CALL)
        add_step(maker, (step){maker->out->module, runs, .at = o->at, .kind = STEP_LOAD});
    if (decl_is_callable(d) &&
        (edge->confidence != CONFIDENCE_EXACT || d->flags & DECL_CONDITIONAL))
        follow_namesakes(self, o, target);
    if (may_dispatch(self, edge, target))
        lead_to(self, hash_term(maker, TERM_MEMBER, home->string_hashes[d->name]), o, STEP_INTERNAL,
                CONFIDENCE_INFERRED);
    ref class = {.target_file = target.file, .target_key = home->decls[d->parent].key};
    if (decl_is_class(d))
        follow_class(self, edge, edge, d);
    else if (d->kind == DECL_CONSTRUCTOR && maker->parts[edge->op] & PART_HANDED)
        follow_class(self, edge, &class, &home->decls[d->parent]);
}

/* Ops. */

static void follow_import(code_walk *self, const op *o)
{
    step_maker *maker = self->maker;
    const testing_rules *rules = &maker->rules->testing;
    module_list imports = graph_imports(maker->g, maker->file);
    if (o->a >= imports.len || o->flags & OP_TYPE_ONLY)
        return;
    slice specifier = facts_string(self->f, self->f->imports[o->a].specifier);
    if (word_fits(specifier, maker->runtime->discovering_modules))
        lead_to(self, lone_term(maker, TERM_DISCOVERS), o, STEP_LIBRARY, CONFIDENCE_POSSIBLE);
    if (maker->is_test_file && word_fits(specifier, rules->spawning_modules))
        lead_to(self, lone_term(maker, TERM_SPAWNS), o, STEP_LIBRARY, CONFIDENCE_POSSIBLE);
    module_ref module = imports.items[o->a];
    bool is_unread = module.kind == MODULE_EXTERNAL && slice_contains(specifier, "/") &&
                     file_type_of(specifier) == FILE_TYPE_CODE;
    if (is_unread || (module.kind == MODULE_UNKNOWN && maker->is_test_file))
        lead_to(self, lone_term(maker, TERM_UNSEEN), o, STEP_IMPORT, CONFIDENCE_POSSIBLE);
    if (path_extension(specifier).len && !module.file && module.kind != MODULE_SPACE)
        lead_to(self, text_term(maker, TERM_PATH_PART, path_name(specifier)), o, STEP_IMPORT,
                CONFIDENCE_INFERRED);
    if (module.kind == MODULE_SPACE && maker->runtime->loads_packages)
        lead_to(self, hash_term(maker, TERM_SPACE, graph_space_named(maker->rules, module.name)), o,
                STEP_IMPORT, CONFIDENCE_EXACT);
}

/* `use(module)` and `export * from "module"` let any of its names be used. */
static void follow_module_value(code_walk *self, op_id id)
{
    step_maker *maker = self->maker;
    const op *o = &self->f->ops[id];
    decl_id named = o->sub <= ROLE_CALL ? facts_import_named(self->f, o) : 0;
    op_id imported = named ? self->f->decls[named].type : 0;
    bool is_awaited = o->kind == OP_IMPORT && vec_last(&self->open);
    if (maker->parts[id] & PART_OF_MEMBER || !(imported || is_awaited))
        return;
    op_id at = imported ? imported : id;
    const ref *edge = graph_ref_at(maker->g, maker->file, at, REF_IMPORT);
    if (edge && !graph_target(maker->g, edge).decl)
        lead_to(self, target_term(maker, TERM_OPENED, edge), o, STEP_VALUE, CONFIDENCE_POSSIBLE);
}

static decl_id class_around(const code_walk *self, op_id object)
{
    const op *o = &self->f->ops[object];
    const decl *decls = self->f->decls;
    if (o->kind != OP_SELF && (o->kind != OP_LOCAL || !(decls[o->a].flags & DECL_RECEIVER)))
        return 0;
    decl_id id = o->a;
    while (id && !decl_is_class(&decls[id]))
        id = decls[id].parent;
    return id;
}

static void follow_built_name(code_walk *self, op_id id)
{
    step_maker *maker = self->maker;
    const op *o = &self->f->ops[id];
    name_pattern named = name_pattern_of(self->f, maker->rules, id);
    decl_id class = class_around(self, named.object);
    term_id to = 0;
    if (!named.object || named.is_whole)
        return;
    if (first_word(named.prefix).len)
        to = text_term(maker, TERM_FIRST_WORD, first_word(named.prefix));
    else if (last_word(named.suffix).len)
        to = text_term(maker, TERM_LAST_WORD, last_word(named.suffix));
    else if (class)
        to = own_term(maker, TERM_OPEN, class);
    if (to)
        lead_to(self, to, o, STEP_NAME, CONFIDENCE_POSSIBLE);
}

/* Whether a URL is written here, or comes from a call, whose own strings are then reached. */
static bool shows_url(const facts *f, op_id id, uint32_t depth)
{
    const op *o = &f->ops[id];
    if (o->kind == OP_CONST)
        return slice_contains(facts_string(f, o->b), "/");
    if (o->kind == OP_CALL || o->kind == OP_ARGUMENT)
        return o->kind == OP_CALL || shows_url(f, o->a, depth);
    op_list parts = facts_list(f, depth && (o->kind == OP_LOCAL || o->kind == OP_MIX) ? o->b : 0);
    uint32_t shown = 0;
    vec_each(part, &parts)
        shown += shows_url(f, f->ops[*part].kind == OP_ASSIGN ? f->ops[*part].b : *part, depth - 1);
    return shown && (o->kind == OP_MIX || shown == parts.len);
}

static bool is_blind_request(const code_walk *self, const op *call, slice name)
{
    enum {
        MAX_NESTING = 4
    };
    const op *callee = &self->f->ops[call->a];
    op_list arguments = facts_list(self->f, call->b);
    return self->maker->is_test_file && callee->kind == OP_MEMBER && arguments.len &&
           slice_among(name, "get post put patch delete head options") &&
           word_fits(facts_callee_name(self->f, callee->a).len
                         ? facts_callee_name(self->f, callee->a)
                         : op_name(self->f, callee->a),
                     clients) &&
           !shows_url(self->f, arguments.items[0], MAX_NESTING);
}

static void follow_call(code_walk *self, const op *o)
{
    step_maker *maker = self->maker;
    const runtime_rules *rules = maker->runtime;
    op_id callee = facts_unapplied(self->f, o->a);
    if (graph_ref_at(maker->g, maker->file, callee, REF_CALL))
        return;
    slice name = op_name(self->f, callee);
    const struct {
        const char *callees;
        term_role role;
    } kinds[] = {
        {rules->reflecting, TERM_REFLECTS},  {rules->importing, TERM_IMPORTS},
        {rules->scanning, TERM_SCANS},       {rules->listing_subclasses, TERM_SUBCLASSES},
        {rules->evaluating, TERM_EVALUATES}, {rules->evaluating, TERM_REFLECTS},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (word_fits(name, kinds[i].callees))
            lead_to(self, lone_term(maker, kinds[i].role), o, STEP_LIBRARY, CONFIDENCE_POSSIBLE);
    if (word_is_listed(name, maker->rules->usage.scope_functions))
        lead_to(self, own_term(maker, TERM_OPENED, 0), o, STEP_NAME, CONFIDENCE_POSSIBLE);
    if (is_blind_request(self, o, name))
        lead_to(self, lone_term(maker, TERM_REQUESTS), o, STEP_REQUEST, CONFIDENCE_POSSIBLE);
}

/* What is defined in code may be used by it. A test is not: its runner calls it. */
static void enter(code_walk *self, const op *o)
{
    const decl *d = &self->f->decls[o->a];
    bool is_test = d->flags & DECL_TEST && d->name;
    if (!is_test && (d->flags & DECL_LOCAL || !d->name) && d->kind != DECL_EXTENSION && d->key)
        lead_to(self, own_term(self->maker, decl_is_class(d) ? TERM_EXISTS : TERM_RUNS, o->a), o,
                STEP_VALUE, CONFIDENCE_INFERRED);
    vec_push(&self->open, d->key ? o->a : vec_last(&self->open));
}

/* Whether an op may be an object of the project's classes, as a module is not. */
static bool may_be_instance(const facts *f, op_id id)
{
    const op *o = &f->ops[id];
    decl_id imported = facts_import_named(f, o);
    return o->kind != OP_EXPECTED && o->kind != OP_IMPORT &&
           !(imported && f->ops[f->decls[imported].type].kind == OP_IMPORT);
}

static void follow_unlinked(code_walk *self, op_id id, bool is_open)
{
    step_maker *maker = self->maker;
    const op *o = &self->f->ops[id];
    uint64_t name = hash_text(op_name(self->f, id));
    if (o->kind == OP_MEMBER && may_be_instance(self->f, o->a))
        lead_to(self, hash_term(maker, TERM_MEMBER, name), o, STEP_INTERNAL, CONFIDENCE_POSSIBLE);

    /* The object may be a module, if the test loads one that it does not name. */
    bool needs_module = o->kind == OP_MEMBER && maker->rules->modules == MODULES_FILES;
    if (is_open)
        add_step(maker, (step){self->owner, hash_term(maker, TERM_GLOBAL, name),
                               needs_module ? lone_term(maker, TERM_IMPORTS) : 0, o->at, STEP_NAME,
                               CONFIDENCE_POSSIBLE});
    if (o->kind != OP_MEMBER)
        follow_module_value(self, id);
}

/* A name in an attribute, which only a macro gives a meaning. */
static bool is_left_to_macro(const code_walk *self, const op *o)
{
    return o->kind == OP_NAME && o->flags & OP_HIDDEN && o->sub == ROLE_READ &&
           !semantics_is_duck_typed(self->maker->semantics);
}

static void follow_op(code_walk *self, op_id id, ref_list edges)
{
    step_maker *maker = self->maker;
    const op *o = &self->f->ops[id];
    const decl *used = &self->f->decls[o->kind == OP_DECL || o->kind == OP_LOCAL ? o->a : 0];
    if (o->kind == OP_MEMBER)
        map_add(&maker->member_names, self->f->string_hashes[o->b]);
    if (maker->is_test_file && op_has_role(o) && word_fits(op_name(self->f, id), clients))
        lead_to(self, lone_term(maker, TERM_HAS_CLIENT), o, STEP_REQUEST, CONFIDENCE_POSSIBLE);
    if (maker->is_test_file &&
        word_fits(op_name(self->f, id), maker->rules->testing.spawning_names))
        lead_to(self, lone_term(maker, TERM_SPAWNS), o, STEP_LIBRARY, CONFIDENCE_POSSIBLE);
    if (o->kind == OP_IMPORT)
        follow_import(self, o);
    if (o->kind == OP_IMPORT ||
        (op_has_role(o) && (!edges.len || edges.items[0].kind == REF_UNRESOLVED)))
        follow_unlinked(self, id, (edges.len && o->kind != OP_IMPORT) || is_left_to_macro(self, o));
    if (o->kind == OP_CALL)
        follow_call(self, o);
    if (o->kind == OP_CALL || o->kind == OP_INDEX)
        follow_built_name(self, id);
    if (o->kind == OP_CONST && o->sub == LITERAL_STRING)
        add_text_steps(maker, self->owner, id);
    if (o->kind == OP_DECL && used->kind == DECL_OBJECT)
        lead_to(self, own_term(maker, TERM_EXPOSED, o->a), o, STEP_VALUE, CONFIDENCE_INFERRED);
}

/* The edges of an op, which are the first of those that are left. */
static ref_list take_edges(ref_list *rest, op_id id)
{
    while (rest->len && rest->items->op < id)
        *rest = (ref_list){rest->items + 1, rest->len - 1};
    ref_list own = {rest->items, 0};
    while (own.len < rest->len && rest->items[own.len].op == id)
        own.len++;
    return own;
}

void add_code_steps(step_maker *maker)
{
    code_walk self = {maker, maker->f};
    ref_list written = graph_refs(maker->g, maker->file);
    ref_list implied = graph_implied_refs(maker->g, maker->file);
    mark_parts(maker);
    list_holders(&self);
    vec_push(&self.open, 0);
    for (op_id id = 1; id < self.f->op_count; id++) {
        const op *o = &self.f->ops[id];
        if (o->kind == OP_BRANCH)
            vec_push(&self.open, vec_last(&self.open));
        self.open.len -= o->kind == OP_END && self.open.len > 1;
        find_owner(&self, o);
        if (o->kind == OP_ENTER) {
            enter(&self, o);
            find_owner(&self, o);
        }
        ref_list edges = take_edges(&written, id);
        vec_each(edge, &edges)
            follow_edge(&self, edge);
        each_of(edge, take_edges(&implied, id))
            follow_edge(&self, edge);
        follow_op(&self, id, edges);
    }
    vec_free(&self.open);
    vec_free(&self.holders);
}
