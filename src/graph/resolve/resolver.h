/* resolver.h: what names mean and what types values have, for every language.
 *
 * A resolver works for one file at a time, its home, and evaluates ops on demand, in other files
 * too. Its cache is cleared before each file. So a file's edges are a pure function of the
 * revision, even where a cycle or a cap cuts an answer short, and all that they rest on is in
 * `lookups`. The price is that each file works out again the few foreign types that it uses; the
 * gain is that files link in parallel with no lock.
 *
 * The one rule: whatever is read from another file must first be recorded under a key whose digest
 * covers it (see diff.c). That is what the read_*() functions do.
 *
 *   context.c    the cache, recorded lookups, and what module rules may ask
 *   scopes.c     a name, from the inside out       spaces.c     names that span files
 *   members.c    a member of a type or module      mro.c        a class's ancestors
 *   infer.c      the type of an op                 declared.c   the type of a declaration
 *   calls.c      a call's target and result        overloads.c  the choice among namesakes
 *   generics.c   type variables                    conversions.c  an argument's fit
 *   extensions.c members outside their type        expected.c   the type that a context wants
 *   published.c  what other files publish          fixtures.c   what a test is given
 *   frameworks.c what their files declare */
#pragma once

#include "graph/meaning.h"
#include "graph/resolve/type.h"
#include "graph/revision.h"

typedef struct {
    symbol sym;
    const type *owner; /* For a member: the ancestor of the receiver that has it. */
} candidate;

/* What a name stands for: declarations, or failing those a bare value, or nothing known. */
typedef struct binding {
    const candidate *items;
    uint32_t len;
    bool inferred;
    bool is_unbound; /* Nothing in scope has the name, so `value` takes it for an external one. */
    const type *receiver;
    const type *value;
} binding;

extern const binding no_binding;

enum {
    MAX_CANDIDATES = 64
};

/* The candidates of a binding while they are gathered. */
typedef struct {
    candidate items[MAX_CANDIDATES];
    uint32_t len;
    bool inferred;
    const type *value;
} candidate_set;

typedef struct memo memo;

struct resolver {
    project rules_view; /* First, so that its callbacks can find the resolver. */
    const graph *revision;
    file_id home;
    const ecosystem *ecosystem; /* Of the home file, and so of every file that it leads to. */
    const frameworks *frameworks;
    bool sees_dependencies;
    bool has_met_dependency; /* Until then, its answers are those of one that sees none. */
    u32_vec lookups;
    uint32_t recent_lookups[256]; /* Drops most repeats before they reach the vector. */

    arena pool;
    map memos;
    VEC(memo *) provisional;
    uint32_t depth, steps_left;
    uint32_t cycle_depth; /* The least depth of an unfinished answer that the current one used. */

    /* Set when a cap cuts an answer short, and again when such an answer comes from the cache. The
     * linker clears it before each name, and gives no exact edge while it is set. */
    bool hit_cap;

    VEC(u64_vec) common_postings; /* The postings of very common keys, in order of path. */
    map common_keys;

    lookup_key links_path;
    file_id links_file; /* See LINKS_PATH. */
    map links;          /* Its metadata, by the hash of the key. */

    file_id prelude;
    /* Per file id: the stamp of the last home that includes it, less 1 if only under an `#if`. */
    u32_vec included;
    uint32_t stamp;
    bool knows_includes, misses_includes;

    name star, module_value, module_default;
};

/* context.c */

typedef enum {
    MEMO_BINDING,
    MEMO_TYPE,
    MEMO_CALL,
    MEMO_DECL_TYPE,
    MEMO_RESULT,
    MEMO_MRO,
    MEMO_SCOPE,
    MEMO_MODULE_MEMBER,
    MEMO_CLASS_MEMBER,
    MEMO_DEFINITION,
    MEMO_PRELUDE,
    MEMO_SELF,
    MEMO_EXPECTED,
    MEMO_TEXT,
    MEMO_IMPORTED,
} memo_kind;

/* NULL means that *known is the answer, which is itself NULL in a cycle or past a cap. Otherwise
 * the caller works it out and passes it through memo_end(). */
memo *memo_begin(resolver *r, memo_kind kind, uint64_t subject, uint64_t detail,
                 const void **known);
const void *memo_end(resolver *r, memo *entry, const void *answer);

/* The type that `compute` gives for a symbol, worked out once. */
const type *cached_type(resolver *r, memo_kind kind, symbol s,
                        const type *compute(resolver *r, symbol s));

/* Counts a level of recursion: false past a cap, else to be matched by recursion_leave(). */
bool recursion_enter(resolver *r);
void recursion_leave(resolver *r);

/* Notes that the home file's edges depend on the key. */
void record_lookup(resolver *r, lookup_key key);

/* The first member of that name, or 0. */
decl_id read_members(resolver *r, symbol parent, name wanted);

/* Records a lookup of the declaration's flags, written type, bases and parameters. */
const decl *read_decl(resolver *r, symbol s);
void record_values(resolver *r, symbol s);
void record_member_list(resolver *r, symbol s);
module_ref read_import(resolver *r, file_id file, uint32_t index);

typedef struct {
    const symbol *items;
    uint32_t len;
} symbol_list;

typedef bool file_filter(resolver *r, file_id file);
/* The declarations that were published under the key, in order of path. */
symbol_list read_published(resolver *r, lookup_key key, file_filter *wanted);

/* If very many were, gives only those near the home file or `subject`, which may be 0. */
symbol_list read_published_near(resolver *r, lookup_key key, file_id subject);

static inline const facts *facts_in(const resolver *r, file_id file)
{
    return unit_facts(graph_unit(r->revision, file));
}

static inline const semantics *semantics_in(const resolver *r, file_id file)
{
    return &graph_unit(r->revision, file)->content->lang->semantics;
}

/* Of the file that declares the type; of the home file for a tuple or an external type. */
static inline const semantics *type_semantics(const resolver *r, const type *t)
{
    return semantics_in(r, t->sym.file ? t->sym.file : r->home);
}

/* Records nothing: use it after read_decl(), or for the kinds and flags of the parents. */
static inline const decl *decl_of(const resolver *r, symbol s)
{
    return &facts_in(r, s.file)->decls[s.decl];
}

static inline symbol parent_of(const resolver *r, symbol s)
{
    return (symbol){s.file, decl_of(r, s)->parent};
}

static inline name name_in(const facts *f, string_id id)
{
    return (name){f->string_hashes[id], f->string_bytes + f->string_starts[id]};
}

static inline name name_of(const resolver *r, symbol s)
{
    return name_in(facts_in(r, s.file), decl_of(r, s)->name);
}

static inline bool in_library(const resolver *r, symbol s)
{
    return unit_is_library(graph_unit(r->revision, s.file));
}

static inline bool may_see(const resolver *r, file_id file)
{
    return r->sees_dependencies || graph_unit(r->revision, file)->tier != TIER_DEPENDENCY;
}

name name_from(const char *text);

/* scopes.c */

static inline void candidates_start(candidate_set *g)
{
    g->len = 0;
    g->inferred = false;
    g->value = NULL;
}

/* Declares an empty set, without the cost of zeroing its items. */
#define CANDIDATE_SET(g) \
    candidate_set g;     \
    candidates_start(&g)

static inline bool has_candidates(const candidate_set *g)
{
    return g->len || g->value;
}

static inline bool binding_has_any(const binding *b)
{
    return b->len || b->value;
}

/* Adds `s` if it can play the role; for an import, adds what that leads to. */
void gather_candidate(resolver *r, candidate_set *g, symbol s, const type *owner, name_role role);
/* Adds what an import in `importer` leads to. */
void gather_binding(resolver *r, candidate_set *g, file_id importer, const binding *found,
                    name_role role);
const binding *finish_binding(resolver *r, const candidate_set *g, const type *receiver);
const binding *value_binding(resolver *r, const type *value);

const binding *binding_of(resolver *r, file_id file, op_id id);

/* What a name that is no local would mean in a scope. */
const binding *binding_in_scope(resolver *r, symbol scope, name wanted, name_role role);
const type *prelude_type(resolver *r, const char *type_name);

/* spaces.c */

/* Whether the home file is, or includes, the file. */
bool is_included(resolver *r, file_id file);
bool is_always_included(resolver *r, file_id file);

/* Whether it may see more headers than we do: it is one, or an include was not found. */
bool may_see_more_headers(resolver *r);
uint64_t space_of_namespace(resolver *r, symbol container);
void gather_from_space(resolver *r, candidate_set *g, uint64_t space, name wanted, name_role role);
symbol_list space_wildcards(resolver *r, uint64_t space);

/* Of namesakes that are each for another build, keeps those that are built with the home file. */
void keep_own_build(resolver *r, candidate_set *g);

/* Whether the default build surely lacks `s`, by its own condition or its extension's. */
bool is_unbuilt(resolver *r, symbol s);

/* Whether it is the prototype that `handler f;` makes after `typedef int handler(int);`. */
bool is_typedef_prototype(resolver *r, symbol s);

/* The definition of `int f(void);`, else the symbol itself. Sets *inferred if several fit. */
symbol definition_of(resolver *r, symbol declared, bool *inferred);

/* members.c */

const binding *member_of(resolver *r, const type *object, name wanted, name_role role);

/* A member as `super` finds it: without what the object's own class declares. */
const binding *inherited_member(resolver *r, const type *object, name wanted, name_role role);

/* These look in a container, or through its `import a.*`: as its own code or an importer does. */
void gather_own_members(resolver *r, candidate_set *g, symbol container, name wanted,
                        name_role role, bool from_outside);
void gather_wildcards(resolver *r, candidate_set *g, symbol container, name wanted, name_role role,
                      bool from_outside);

/* The members that one ancestor itself declares, in its body or in extensions. */
void gather_declared_members(resolver *r, candidate_set *g, const type *ancestor, name wanted,
                             name_role role);

/* What a module declares or passes on: `export function f`, `export * from "./b"`. */
const binding *module_member(resolver *r, const type *module, name wanted, name_role role);

/* The binding for a module rule's answer, such as `crate::a`, as far as it can play the role. */
const binding *module_binding(resolver *r, module_ref module, name_role role);

/* What a module stands for, if it says so; any other type as it is. */
const type *without_module(resolver *r, const type *t);

/* mro.c */

/* The method resolution order: a class's ancestors, in the order that members are sought. */
typedef struct {
    const type *const *items; /* The class first; each in terms of its type variables. */
    const uint8_t *distances;
    uint32_t len;
    bool is_open; /* An ancestor is unknown or external, so it may have any member. */
} mro;

const mro *mro_of(resolver *r, symbol class);

/* `t` as its ancestor: `List<Row>` for an `ArrayList<Row>`; or NULL. `distance` may be NULL. */
const type *as_ancestor(resolver *r, const type *t, symbol class, uint32_t *distance);

/* Whether a class may have members that we cannot see: from a base, or made by a decorator. */
bool class_is_open(resolver *r, const type *class);

/* Whether one of its bases is unknown or external; with `or_listed`, or known from a table alone.
 */
bool has_unseen_base(resolver *r, const type *class, bool or_listed);
bool class_generates_members(resolver *r, symbol class);

/* The bounds of a type variable, as a union. */
const type *bounds_of(resolver *r, symbol variable);

/* extensions.c */

/* The members of that name in each `impl Row`; or for an EXTENSION_ mark, those extensions. */
symbol_list extension_entries(resolver *r, const type *target, uint64_t what);

/* What an extension implements, or the unknown type. */
const type *interface_of_extension(resolver *r, symbol extension);

/* What extensions add to the type itself, or else for an interface. */
void gather_extension_members(resolver *r, candidate_set *g, const type *ancestor, name wanted,
                              name_role role);

/* The extensions that each implement an interface for a type variable. */
symbol_list blanket_extensions(resolver *r);

typedef struct {
    uint32_t met, unmet;
    uint32_t unseen; /* External, and not among the ancestors. */
} bounds_count;

bounds_count count_bounds(resolver *r, symbol blanket, const type *const *ancestors,
                          uint32_t count);

/* The member that exactly one `impl<T: Bound> Ext for T` may give an instance or external type. */
const binding *blanket_member(resolver *r, const type *object, name wanted, name_role role);

/* generics.c */

enum {
    MAX_SUBSTITUTIONS = 24
};

typedef struct {
    symbol variables[MAX_SUBSTITUTIONS];
    const type *values[MAX_SUBSTITUTIONS]; /* NULL while a variable is still free to be inferred. */
    uint32_t len;
    const type *self;
} substitution;

/* Adds the type parameters of `generic`, bound to `args` as far as those go. */
void bind_parameters(resolver *r, substitution *sub, symbol generic, const type *const *args,
                     uint32_t count);

/* Starts a substitution for the types of a member, as found on a receiver. */
void bind_member(resolver *r, substitution *sub, candidate member, const type *receiver);

/* Binds the free variables in `pattern` to the matching parts of `actual`. */
void unify_types(resolver *r, substitution *sub, const type *pattern, const type *actual);

/* Makes unknown the free variables in `pattern` that a compiler would infer from `actual`. */
void bind_undecided(resolver *r, substitution *sub, const type *pattern, const type *actual);
const type *substitute_type(resolver *r, const substitution *sub, const type *t);

/* `t`, which is in terms of the type variables of the instance's class, with their values. */
const type *seen_from(resolver *r, const type *instance, const type *t);

/* The place of a type parameter among those of `generic`, or -1. */
int type_parameter_place(resolver *r, symbol generic, name wanted);

/* What `t` gives for the type parameter of that name of an interface among its ancestors: the
 * parameter itself if it gives nothing, and NULL if there is none. */
const type *associated_type(resolver *r, const type *t, name wanted);

/* An instance with its own type variables as arguments: `Box<T>`. */
const type *generic_instance(resolver *r, symbol class);

/* infer.c */

const type *type_of(resolver *r, file_id file, op_id id);

/* The type that an op names, as an annotation does. */
const type *written_type(resolver *r, file_id file, op_id id);
const type *type_of_binding(resolver *r, const binding *found, name_role role);

/* `a.member`, called if it is a method. NULL if `member` is, or nothing declares it. */
const type *type_via(resolver *r, const type *object, const char *member);
/* What a smart pointer points to, and the element of a collection; NULL for any other type. */
const type *deref_type(resolver *r, const type *object);
const type *element_type(resolver *r, const type *object);

const binding *field_at(resolver *r, const type *object, uint32_t nth);

/* declared.c */

const type *type_of_decl(resolver *r, symbol s);
const type *result_of(resolver *r, symbol function);

/* The type of a parameter as written, not inferred. */
const type *parameter_type(resolver *r, symbol parameter);

/* The type of `self` in a scope. */
const type *self_type(resolver *r, symbol scope);
const type *module_type(resolver *r, module_ref module);

/* fixtures.c */

/* The fixture that fills a parameter of a test or fixture, if one does; and the type it gives. */
symbol fixture_for(resolver *r, symbol parameter);
const type *fixture_type(resolver *r, symbol parameter);

/* frameworks.c */

/* What a framework's table declares for a member of an external module; else no candidates. */
const binding *typed_member(resolver *r, const type *module, name wanted, name_role role);

/* The module that a library table is for, or "". */
const char *typed_module_of(resolver *r, file_id table);
bool uses_typed_modules(resolver *r);

/* A field's type, with the class that it is read from as a table's type parameter `Owner`. */
const type *owned_by(resolver *r, const type *field, const type *receiver);

/* The type of a member that another class's relation gives to this one, or NULL. */
const type *reverse_relation(resolver *r, symbol class, name wanted);

/* expected.c */

/* The type that a closure or object literal is meant to have: Row in `const r: Row = {}`. It is
 * inferred unless a compiler would check the literal against it. */
const type *expected_type(resolver *r, symbol literal);

/* The type of an OP_EXPECTED. */
const type *type_of_expectation(resolver *r, file_id file, const op *o);

/* The type that the call, assignment, cast or return which takes a value expects of it. */
const type *expected_of(resolver *r, file_id file, op_id value);

/* What one op of the home file, as `f(value)`, expects of a value; NULL if it does not take it. */
const type *expected_by(resolver *r, op_id user, op_id value);

/* Visits each value of the file of which a call, an assignment, a cast or the like expects a type.
 */
typedef void conversion_visitor(resolver *r, op_id value, const type *wanted, void *context);
void each_conversion(resolver *r, file_id file, conversion_visitor *visit, void *context);

/* calls.c */

typedef struct {
    file_id file;
    op_list arguments;
    op_id callee;
} call_ops;

typedef struct {
    candidate target;   /* What runs, if that is known: a function, a macro or a bare class. */
    const type *callee; /* With any module and union taken off. */
    const type *receiver;
    uint32_t skipped; /* Leading parameters that the arguments do not fill. */
    bool constructs, inferred, is_ambiguous;
} call;

/* `id` is an OP_CALL. */
const call *call_of(resolver *r, file_id file, op_id id);
const type *result_of_call(resolver *r, file_id file, op_id id);

/* The result of calling a method with arguments that need no choice of overload. */
const type *result_of_method(resolver *r, const binding *found, call_ops site);

/* The type that the call expects of its `nth` argument, or of the closure or object `literal`. */
const type *expected_at(resolver *r, file_id file, op_id id, uint32_t nth);
const type *expected_argument(resolver *r, file_id file, op_id id, decl_id literal);

/* Among overloads that an op of the home file names without a call, the one that fits its use. */
symbol referenced_function(resolver *r, op_id id, const binding *found, bool *inferred);

/* A TYPE_SIGNATURE for whatever `t(...)` can call, else NULL. */
const type *signature_of(resolver *r, const type *t);
const binding *constructors_of(resolver *r, const type *class);

/* overloads.c */

/* The namesake that a plain use means: of `def f` twice, the later where the last one wins. */
candidate choose_namesake(resolver *r, const binding *found, name_role role, bool *inferred);

/* Picks the `f(int)` for `f(1)`: sets `target`, `skipped`, `inferred` and `is_ambiguous`. */
void choose_overload(resolver *r, call *out, const binding *found, call_ops site);

/* Whether each overload has a parameter that its argument's type does not convert to. */
bool fits_no_overload(resolver *r, const call *c, const binding *found, call_ops site);

/* The parameter that the `nth` argument of `f(1, key=2)` fills, or 0; and the type it must have. */
decl_id parameter_for(resolver *r, symbol function, uint32_t skipped, call_ops site, uint32_t nth);
const type *argument_pattern(resolver *r, symbol parameter);

/* The type of the variadic parameter if it is filled whole, as in `format(s, array)`; else NULL. */
const type *whole_collection(resolver *r, symbol function, uint32_t skipped, call_ops site);
uint32_t skipped_parameters(resolver *r, symbol function, const type *receiver, bool constructs);

typedef enum {
    PARAMETERS_DIFFER,
    PARAMETERS_AS_MANY,
    PARAMETERS_REQUALIFIED, /* As the next, but for `T &&` against `const T &`. */
    PARAMETERS_COMPATIBLE,  /* No two known types differ. */
    PARAMETERS_SAME,
} parameter_match;

parameter_match match_parameters(resolver *r, candidate a, candidate b);
bool may_override(resolver *r, candidate method, candidate inherited);

/* conversions.c */

enum {
    COST_VARIADIC = 500,
    COST_MISMATCH = 10000,
    COST_WRONG_ARITY = 1000000,
};

typedef struct {
    uint32_t amount;
    bool is_unsure; /* A type that is not known stood in the way. */
} cost;

cost cost_of_passing(resolver *r, const type *given, const type *wanted);

/* Whether one of the library's number types converts to a wider one. */
bool widens_to(resolver *r, const type *from, const type *to);
