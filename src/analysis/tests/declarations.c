/* declarations.c: the steps that a file's declarations make. */
#include "analysis/tests/steps.h"

#include "analysis/structure/roles.h"
#include "graph/hierarchy.h"

/* A declaration, with the class that it is a member of. */
typedef struct {
    decl_id id;
    const decl *d;
    slice name;
    term_id runs;
    ref class; /* Its target alone is set, and has no file unless it is a member. */
} declared;

static void always(step_maker *self, term_id holds)
{
    join_terms(self, lone_term(self, TERM_ALWAYS), 0, holds, STEP_INTERNAL);
}

/* The edge of the name in a base, a decorator or the type of an extension; or NULL. */
static const ref *edge_of(const step_maker *self, op_id id)
{
    op_id named = facts_callee(self->f, id);
    ref_list edges = named ? graph_refs_between(self->g, self->file, named, named) : (ref_list){0};
    return edges.len && edges.items->target_file ? edges.items : NULL;
}

/* The class that the members of a class or extension belong to. */
static ref class_of(const step_maker *self, decl_id container)
{
    symbol class = {self->file, container};
    const decl *d = graph_decl(self->g, class);
    if (d->kind == DECL_EXTENSION)
        class = graph_extended(self->g, class);
    d = graph_decl(self->g, class);
    return decl_is_class(d) ? (ref){.target_file = class.file, .target_key = d->key} : (ref){0};
}

/* Decorators. */

static bool is_own_parameter(const facts *f, op_id id, decl_id decorator)
{
    const op *o = &f->ops[f->ops[id].kind == OP_ARGUMENT ? f->ops[id].a : id];
    const decl *d = &f->decls[o->kind == OP_LOCAL ? o->a : 0];
    if (decl_is_callable(d))
        return true;
    if (d->flags & DECL_RECEIVER)
        return d->parent == decorator && f->decls[decorator].flags & DECL_STATIC;
    if (d->kind != DECL_PARAM || d->flags & (DECL_VARIADIC | DECL_KEYWORDS))
        return false;
    each_of(result, facts_list(f, f->decls[d->parent].values))
        if (f->ops[*result].kind == OP_LOCAL &&
            (f->ops[*result].a == o->a || decl_is_callable(&f->decls[f->ops[*result].a])))
            return true;
    return d->parent == decorator;
}

/* Whether a function, used as a decorator, stores or passes on what it is given or wraps it in. */
static bool may_keep(const step_maker *self, decl_id function)
{
    const facts *f = self->f;
    const runtime_rules *rules = self->runtime;
    const decl_detail *body = facts_detail(f, function);
    for (op_id id = body->first_op; id < body->last_op; id++) {
        const op *o = &f->ops[id];
        if (o->kind == OP_ASSIGN && f->ops[o->a].kind != OP_LOCAL &&
            is_own_parameter(f, o->b, function))
            return true;
        each_of(argument, facts_list(f, o->kind == OP_CALL ? o->b : 0))
            if (is_own_parameter(f, *argument, function) &&
                !(f->ops[*argument].flags & OP_HIDDEN) &&
                !word_fits(facts_callee_name(f, id), rules->inert) &&
                !word_fits(facts_callee_name(f, id), rules->wrapping))
                return true;
    }
    return false;
}

/* A decorator may register what it decorates, which `defined` is then enough to run. */
static void add_decorators(step_maker *self, decl_id id, term_id defined, term_id to)
{
    const runtime_rules *rules = self->runtime;
    each_of(decorator, facts_list(self->f, facts_detail(self->f, id)->decorators)) {
        slice name = facts_callee_name(self->f, *decorator);
        const ref *edge = edge_of(self, *decorator);
        const decl *d = edge ? graph_decl(self->g, graph_target(self->g, edge)) : NULL;
        if (word_fits(name, rules->plain_decorators) || word_fits(name, rules->wrapping))
            continue;
        if (!edge && word_fits(name, rules->template_decorators)) {
            join_terms(self, lone_term(self, TERM_REFLECTS), defined, to, STEP_LIBRARY);
            join_terms(self, lone_term(self, TERM_HAS_CLIENT), defined, to, STEP_LIBRARY);
            continue;
        }
        bool is_function = d && decl_is_callable(d) && d->kind != DECL_CONSTRUCTOR;
        join_terms(self, defined, is_function ? target_term(self, TERM_KEEPS, edge) : 0, to,
                   STEP_LIBRARY);
        if (is_function && !(self->f->decls[id].flags & DECL_LOCAL))
            join_terms(self, self->out->module, 0, target_term(self, TERM_RUNS, edge), STEP_LOAD);
    }
}

/* Tests. */

static void add_fixture(step_maker *self, const declared *own, term_id scope)
{
    join_terms(self, text_term(self, TERM_FIXTURE, own->name), scope, own->runs, STEP_FIXTURE);
    join_terms(self, text_term(self, TERM_WORD, own->name), scope, own->runs, STEP_NAME);
    each_of(decorator, facts_list(self->f, facts_detail(self->f, own->id)->decorators))
        each_of(id, facts_list(self->f, self->f->ops[*decorator].kind == OP_CALL
                                            ? self->f->ops[*decorator].b
                                            : 0))
            if (slice_is(op_name(self->f, *id), "name"))
                join_terms(self,
                           text_term(self, TERM_FIXTURE, op_name(self->f, self->f->ops[*id].a)),
                           scope, own->runs, STEP_FIXTURE);
}

/* `scope` holds while any test of the class or module around it runs. */
static void add_test_parts(step_maker *self, const declared *own, term_id scope)
{
    if (own->d->flags & DECL_TEST_HOOK)
        join_terms(self, scope, 0, own->runs, STEP_SETUP);
    if (own->d->flags & DECL_FIXTURE)
        add_fixture(self, own, scope);
    each_member(id, self->f, own->id)
        if (self->f->decls[id].kind == DECL_PARAM && self->rules->testing.shared_file &&
            !(self->f->decls[id].flags & DECL_RECEIVER))
            add_step(self, (step){own->runs,
                                  hash_term(self, TERM_FIXTURE,
                                            self->f->string_hashes[self->f->decls[id].name]),
                                  .at = self->f->decls[id].at, .confidence = CONFIDENCE_INFERRED});
    if (own->d->flags & DECL_TEST_CASE && own->class.target_file) {
        always(self, target_term(self, TERM_HAS_TESTS, &own->class));
        join_terms(self, target_term(self, TERM_TESTS_RUN, &own->class), 0, own->runs, STEP_CALL);
    }
}

static void add_root(step_maker *self, term_id root, decl_id id)
{
    vec_push(&self->out->tests, (test_root){root, id});
    for (decl_id around = self->f->decls[id].parent; around; around = self->f->decls[around].parent)
        if (decl_is_class(&self->f->decls[around]))
            join_terms(self, root, 0, own_term(self, TERM_EXISTS, around), STEP_SETUP);
}

/* Classes. */

static bool says_override(const facts *f, decl_id class)
{
    each_member(id, f, class)
        if (f->decls[id].flags & DECL_OVERRIDE)
            return true;
    return false;
}

static void add_base(step_maker *self, decl_id id, const ref *class, op_id base)
{
    const decl *d = &self->f->decls[id];
    const ref *edge = edge_of(self, base);
    if (!edge) {
        bool is_marked = self->runtime->marks_overrides && says_override(self->f, id);
        if (!is_marked &&
            !word_fits(facts_callee_name(self->f, base), self->runtime->passive_bases) &&
            self->f->ops[facts_callee(self->f, base)].kind != OP_BUILTIN &&
            d->kind != DECL_OBJECT && self->f->ops[base].kind != OP_SIGNATURE)
            always(self, target_term(self, TERM_OPEN, class));
        return;
    }
    term_id exists = target_term(self, TERM_EXISTS, class);
    join_terms(self, exists, 0, target_term(self, TERM_EXISTS, edge), STEP_INTERNAL);
    join_terms(self, target_term(self, TERM_EXPOSED, class), 0,
               target_term(self, TERM_EXPOSED, edge), STEP_INTERNAL);
    join_terms(self, target_term(self, TERM_OPEN, edge), 0, target_term(self, TERM_OPEN, class),
               STEP_INTERNAL);
    add_fallback(self, lone_term(self, TERM_SUBCLASSES),
                 self->rules->modules == MODULES_FILES ? self->out->module
                                                       : target_term(self, TERM_RUNS, edge),
                 exists);
    if (self->semantics->subclass_member) {
        term_id registers = target_term(self, TERM_REGISTERS, edge);
        join_terms(self, registers, 0, target_term(self, TERM_REGISTERS, class), STEP_INTERNAL);
        add_fallback(self, self->out->module, registers, exists);
    }
    if (!self->is_test_file || d->kind != DECL_CLASS)
        return;
    term_id has_tests = target_term(self, TERM_HAS_TESTS, edge),
            run = target_term(self, TERM_TESTS_RUN, edge);
    join_terms(self, has_tests, 0, own_term(self, TERM_HAS_TESTS, id), STEP_INTERNAL);
    join_terms(self, own_term(self, TERM_TESTS_RUN, id), 0, run, STEP_INTERNAL);
    if (class_is_collected(self->g, (symbol){self->file, id})) {
        term_id root = own_term(self, TERM_INHERITED, id);
        join_terms(self, root, has_tests, run, STEP_INTERNAL);
        join_terms(self, root, class_gets_tests(self->g, (symbol){self->file, id}) ? 0 : has_tests,
                   exists, STEP_SETUP);
    }
}

static void add_bases(step_maker *self, decl_id id)
{
    ref class = class_of(self, id);
    each_of(base, facts_list(self->f, class.target_file ? facts_detail(self->f, id)->bases : 0))
        add_base(self, id, &class, *base);
}

static void add_class(step_maker *self, const declared *own)
{
    term_id exists = own_term(self, TERM_EXISTS, own->id),
            exposed = own_term(self, TERM_EXPOSED, own->id);
    term_id open = own_term(self, TERM_OPEN, own->id);
    join_terms(self, exists, 0, own->runs, STEP_INTERNAL);
    if (own->d->kind == DECL_INTERFACE)
        join_terms(self, exists, 0, self->out->module, STEP_INTERNAL);
    join_terms(self, exposed, 0, exists, STEP_INTERNAL);
    join_terms(self, exists, open, exposed, STEP_LIBRARY);
    join_terms(self, exists, lone_term(self, TERM_REFLECTS), exposed, STEP_LIBRARY);

    /* A library may make an instance of a type that is only named, as for a parameter. */
    join_terms(self, own->runs, own->d->kind == DECL_ENUM ? 0 : open, exists, STEP_LIBRARY);
    add_decorators(self, own->id, own->runs, exists);
    add_decorators(self, own->id,
                   self->rules->modules == MODULES_FILES ? self->out->module
                                                         : lone_term(self, TERM_DISCOVERS),
                   exists);
    if (self->is_test_file && facts_detail(self->f, own->id)->bases &&
        class_is_collected(self->g, (symbol){self->file, own->id}))
        vec_push(&self->out->tests, (test_root){own_term(self, TERM_INHERITED, own->id), own->id});
    if (own->d->flags & DECL_LOCAL && self->is_test_file)
        join_terms(self, exists, 0, own_term(self, TERM_TESTS_RUN, own->id), STEP_INTERNAL);
    each_of(decorator, facts_list(self->f, facts_detail(self->f, own->id)->decorators))
        if (word_fits(facts_callee_name(self->f, *decorator), self->runtime->template_decorators))
            always(self, open);
    const char *mark = self->rules->usage.specialization_mark;
    if (mark && slice_contains(own->name, mark))
        join_terms(self, self->out->module, 0, exposed, STEP_LIBRARY);
    const char *hook = self->semantics->subclass_member;
    decl_id registering = hook ? facts_find(self->f, own->id, hash_text(slice_of(hook))) : 0;
    if ((registering && may_keep(self, registering)) || own->d->flags & DECL_HAS_METACLASS)
        always(self, own_term(self, TERM_REGISTERS, own->id));
}

/* Members. */

static bool runs_with_instance(const step_maker *self, const declared *own)
{
    const decl *d = own->d;
    if (!decl_is_callable(d))
        return d->kind == DECL_VARIANT || d->kind == DECL_ALIAS ||
               d->flags & DECL_GENERATES_CONSTRUCTOR ||
               (d->kind == DECL_FIELD && !(d->flags & DECL_STATIC));
    if (d->kind == DECL_CONSTRUCTOR)
        return self->semantics->constructor || !facts_takes_arguments(self->f, own->id);
    if (d->flags & DECL_PROPERTY && facts_takes_arguments(self->f, own->id))
        return true;
    return (d->flags & DECL_ENTRY && !symbol_is_main(self->g, (symbol){self->file, own->id})) ||
           !own->name.len || slice_starts_with(own->name, "[") ||
           word_fits(own->name, self->runtime->special_methods) ||
           (d->flags & DECL_OVERRIDE &&
            !graph_override_target(self->g, (symbol){self->file, own->id}).file);
}

/* A runner calls no helper of a class of tests. What the file never names is taken for a hook. */
static bool is_helper(const step_maker *self, const declared *own)
{
    return self->f->decls[own->d->parent].flags & DECL_TEST_CASE && self->is_test_file &&
           map_get(&self->member_names, hash_text(own->name));
}

static void add_spellings(step_maker *self, const declared *own, term_id named)
{
    slice first = first_word(own->name), last = last_word(own->name);
    if (first.ptr == last.ptr || !decl_is_callable(own->d) ||
        !semantics_is_duck_typed(self->semantics))
        return;
    join_terms(self, text_term(self, TERM_FIRST_WORD, first), 0, named, STEP_NAME);
    join_terms(self, text_term(self, TERM_LAST_WORD, last), 0, named, STEP_NAME);
}

/* Where a type is merely named, a conversion or a library may make one, and a string name a member.
 */
static void add_unasked_uses(step_maker *self, const declared *own, term_id used)
{
    const decl *d = own->d;
    term_id named = target_term(self, TERM_RUNS, &own->class);
    bool constructs = d->kind == DECL_CONSTRUCTOR;
    if (semantics_is_duck_typed(self->semantics) || !decl_is_callable(d))
        return;
    if (constructs && self->semantics->conversions == CONVERTS_BY_CONSTRUCTOR &&
        !(d->flags & DECL_EXPLICIT))
        join_terms(self, named, 0, used, STEP_LIBRARY);
    if (!self->rules->usage.has_reflection)
        return;
    if (constructs || word_fits(own->name, self->rules->usage.conventional_methods))
        join_terms(self, named, lone_term(self, TERM_BINDS), used, STEP_LIBRARY);
    if (d->flags & DECL_STATIC)
        join_terms(self, text_term(self, TERM_GLOBAL, own->name), 0, used, STEP_NAME);
}

static void add_member(step_maker *self, const declared *own)
{
    const decl *d = own->d;
    term_id exists = target_term(self, TERM_EXISTS, &own->class);
    term_id named = text_term(self, TERM_MEMBER, own->name);
    term_id used = decl_is_class(d) ? own_term(self, TERM_EXISTS, own->id) : own->runs;
    join_terms(self, own->runs, 0, target_term(self, TERM_RUNS, &own->class), STEP_INTERNAL);
    if (d->kind == DECL_CONSTRUCTOR || d->kind == DECL_VARIANT)
        join_terms(self, own->runs, 0, exists, STEP_INTERNAL);
    if (d->flags & (DECL_TEST | DECL_TEST_HOOK) ||
        (d->flags & DECL_TEST_CASE && self->is_test_file && !decl_is_class(d))) {
        add_test_parts(self, own, exists);
        return;
    }
    add_unasked_uses(self, own, used);
    if (runs_with_instance(self, own)) {
        join_terms(self, exists, 0, used, STEP_IMPLICIT);
        return;
    }
    join_terms(self, named, exists, used, STEP_DISPATCH);
    join_terms(self, text_term(self, TERM_WORD, own->name), 0, named, STEP_NAME);
    add_spellings(self, own, named);
    add_decorators(self, own->id, exists, used);
    bool is_hidden = !semantics_is_duck_typed(self->semantics) && d->flags & DECL_INTERNAL;
    if (!is_hidden && !is_helper(self, own))
        join_terms(self, target_term(self, TERM_EXPOSED, &own->class), 0, used, STEP_LIBRARY);
}

/* A member for a library's type, or for a type variable, needs no instance of ours. */
static void add_loose_member(step_maker *self, const declared *own)
{
    join_terms(self, text_term(self, TERM_MEMBER, own->name), 0, own->runs, STEP_DISPATCH);
    if (runs_with_instance(self, own))
        join_terms(self, self->out->module, 0, own->runs, STEP_IMPLICIT);
}

/* Top-level declarations. */

static void add_global(step_maker *self, const declared *own)
{
    const decl *d = own->d;
    term_id module = self->out->module, named = text_term(self, TERM_GLOBAL, own->name);
    term_id used =
        !decl_is_class(d)
            ? own->runs
            : own_term(self, d->kind == DECL_OBJECT ? TERM_EXPOSED : TERM_EXISTS, own->id);
    bool has_modules = self->rules->modules == MODULES_FILES;
    if (d->flags & (DECL_TEST | DECL_TEST_CASE) && !decl_is_class(d))
        add_test_parts(self, own, module);
    if (symbol_is_test(self->g, (symbol){self->file, own->id}) ||
        d->flags & (DECL_FIXTURE | DECL_TEST_HOOK) ||
        (d->flags & DECL_TEST_CASE && decl_is_class(d) && self->is_test_file))
        return;
    join_terms(self, named, has_modules ? module : 0, used, STEP_NAME);
    if (has_modules) {
        join_terms(self, text_term(self, TERM_WORD, own->name), lone_term(self, TERM_EVALUATES),
                   named, STEP_NAME);
        join_terms(self, own_term(self, TERM_OPENED, 0), 0, used, STEP_NAME);
        add_spellings(self, own, named);
    }
    if (decl_is_class(d)) {
        term_id open = own_term(self, TERM_OPEN, own->id);
        join_terms(self, text_term(self, TERM_WORD, own->name), open, used, STEP_NAME);
        join_terms(self, own_term(self, TERM_DISCOVERED, 0), open, used, STEP_LIBRARY);
    } else if (!decl_is_callable(d)) {
        join_terms(self, own_term(self, TERM_DISCOVERED, 0), 0, used, STEP_LIBRARY);
    } else {
        add_decorators(self, own->id, module, used);
    }
    if (d->flags & DECL_ENTRY || word_fits(own->name, self->runtime->special_functions))
        join_terms(self,
                   symbol_is_main(self->g, (symbol){self->file, own->id})
                       ? lone_term(self, TERM_SPAWNS)
                       : module,
                   0, used, STEP_IMPLICIT);
}

static void add_declaration(step_maker *self, decl_id id)
{
    const decl *d = &self->f->decls[id];
    declared own = {id, d, facts_string(self->f, d->name), own_term(self, TERM_RUNS, id),
                    class_of(self, decl_host(self->f->decls, d->parent))};
    const decl *parent = &self->f->decls[d->parent];
    if (symbol_is_test(self->g, (symbol){self->file, id}))
        add_root(self, own.runs, id);
    if (!decl_is_class(parent) && d->kind != DECL_INTERFACE && d->kind != DECL_ALIAS)
        join_terms(self, own.runs, 0, self->out->module, STEP_INTERNAL);
    const ref *type =
        decl_holds_value(d) && self->runtime->has_value_types ? edge_of(self, d->type) : NULL;
    if (type)
        join_terms(self, own.runs, 0, target_term(self, TERM_EXISTS, type), STEP_TYPE);
    if (d->namesake && (self->semantics->overloads == OVERLOADS_LAST_WINS ||
                        (d->flags | self->f->decls[d->namesake].flags) & DECL_TEST)) {
        join_terms(self, own.runs, 0, own_term(self, TERM_RUNS, d->namesake), STEP_INTERNAL);
        join_terms(self, own_term(self, TERM_RUNS, d->namesake), 0, own.runs, STEP_INTERNAL);
    }
    if (d->flags & DECL_TEST && decl_is_callable(parent))
        join_terms(self, own.runs, 0, own_term(self, TERM_RUNS, d->parent), STEP_SETUP);
    if (decl_is_class(d))
        add_class(self, &own);
    if (d->kind == DECL_FUNCTION || d->kind == DECL_METHOD)
        if (self->rules->modules == MODULES_FILES && facts_takes_arguments(self->f, id) &&
            may_keep(self, id))
            always(self, own_term(self, TERM_KEEPS, id));
    each_of(edge, graph_opless_refs(self->g, (symbol){self->file, id}))
        if (edge->kind == REF_DECLARES)
            join_terms(self, own.runs, 0, target_term(self, TERM_RUNS, edge), STEP_INTERNAL);

    if (own.class.target_file)
        add_member(self, &own);
    else if (parent->kind == DECL_EXTENSION)
        add_loose_member(self, &own);
    else if (!(d->flags & DECL_LOCAL) && own.name.len)
        add_global(self, &own);
}

/* The file. */

/* What a module passes on with `export *` is opened with it. */
static void add_wildcard(step_maker *self, const decl *d)
{
    const ref *edge = edge_of(self, d->type);
    if (edge && !d->parent)
        join_terms(self, own_term(self, TERM_OPENED, 0), 0, target_term(self, TERM_OPENED, edge),
                   STEP_INTERNAL);
    if (edge && !d->parent)
        join_terms(self, own_term(self, TERM_DISCOVERED, 0), 0,
                   target_term(self, TERM_DISCOVERED, edge), STEP_INTERNAL);
}

/* A file stands for the tests that its macros make, or is a script for a runner that we do not
 * know, which may call any of its functions. */
static void add_file_as_test(step_maker *self)
{
    bool is_script = !(self->f->decls[0].flags & DECL_TEST_CASE);
    if (is_script && self->out->tests.len)
        return;
    add_root(self, self->out->module, 0);
    for (decl_id id = 1; is_script && id < self->f->decl_count; id++)
        if (decl_is_callable(&self->f->decls[id]))
            join_terms(self, self->out->module, 0, own_term(self, TERM_RUNS, id), STEP_SETUP);
}

void add_declaration_steps(step_maker *self)
{
    for (decl_id id = 1; id < self->f->decl_count; id++) {
        const decl *d = &self->f->decls[id];
        if (d->flags & DECL_WILDCARD)
            add_wildcard(self, d);
        if (d->kind == DECL_EXTENSION || decl_is_class(d))
            add_bases(self, id);
        if (d->kind == DECL_NAMESPACE && d->flags & DECL_TEST_CASE) {
            add_root(self, own_term(self, TERM_RUNS, id), id);
            join_terms(self, own_term(self, TERM_RUNS, id), 0, self->out->module, STEP_INTERNAL);
        }
        if (d->key && d->kind != DECL_IMPORT && d->kind != DECL_EXTENSION &&
            d->kind != DECL_TYPE_PARAM && d->kind != DECL_PARAM && d->kind != DECL_NAMESPACE)
            add_declaration(self, id);
    }
    if (symbol_is_test(self->g, (symbol){self->file, 0}))
        add_file_as_test(self);
}
