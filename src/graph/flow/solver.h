/* solver.h: what the files of flow/ share. Private to graph/flow/.
 *
 *   flow.c      sets, the cache and the interface     index.c     who uses each op of a file
 *   values.c    what an op may be                     holders.c   what a declaration may hold
 *   members.c   the members of a value                calls.c     what a call runs and gives
 *   outside.c   what libraries do with values         callers.c   where a function is called */
#pragma once

#include "base/map.h"
#include "graph/flow/flow.h"
#include "graph/implied.h"
#include "graph/origin.h"

enum {
    FULL_FUEL = 16,
    FUEL_FOR_A_HOLDER = 1,
    FUEL_FOR_A_RESULT = 1,
    FUEL_FOR_ARGUMENTS = 2, /* To go from a parameter to its function's callers. */

    /* Callers that have no edge are dear. On the way to another answer they are sought only with
     * a multiple of this much fuel, so that few answers are worked out again. */
    NESTED_FUEL = 6,
    MAX_VALUES = 256, /* A set of more says nothing, and counts as empty. */
};

typedef enum {
    VALUE_FUNCTION,
    VALUE_CLASS,
    VALUE_OBJECT,    /* An instance of the class, an object literal or a module. */
    VALUE_RECORD,    /* The attributes of a tag. Its `decl` is the op that lists them. */
    VALUE_PARAMETER, /* Whatever is passed for it. A call replaces this by its own argument. */
} value_kind;

/* Containers have no values of their own: a list of functions is those functions, inside. */
typedef enum {
    AS_ITSELF,
    AS_INSIDE,
    AS_EITHER, /* It came out of a container or a library, so it is itself or still inside. */
} wrapping;

typedef union {
    struct {
        uint64_t file : 27, decl : 28;
        uint64_t kind : 3;
        uint64_t wrapped : 2;
        uint64_t is_exact : 1;   /* Of that class, and no subclass. */
        uint64_t is_unbound : 1; /* A method that takes its receiver as an argument. */
        uint64_t is_passed : 1;  /* It came as an argument, and has not been in a field or global
                                    since. */
        uint64_t is_named : 1;   /* It was found by a name that is built at run time. */
    };
    uint64_t bits;
} value;

typedef struct {
    const value *items;
    uint32_t len;
} value_set;

/* A call, with what the binding of its arguments needs. */
typedef struct {
    op_ref at;
    value target;
    ref_via via;
} site;

typedef struct {
    const site *items;
    uint32_t len;
} site_list;

typedef VEC(site) site_vec;

typedef struct {
    op_ref at;
    name_pattern pattern;
} pattern_site;

typedef VEC(pattern_site) pattern_site_vec;

struct flow {
    const graph *g;
    const atomic_bool *cancelled;
    resolver *r;
    arena pool;
    map answers;
    uint64_t work;             /* In steps, ever. */
    u64_vec gathered;          /* The sets that are being made, one above the other. */
    pattern_site_vec patterns; /* The project's names that are only partly constant. */
    bool has_patterns;
};

/* The fuel for hidden callers, where the question that needs them has `fuel`. */
static inline int nested_fuel(int fuel)
{
    return (fuel - 1) / NESTED_FUEL * NESTED_FUEL;
}

static inline value value_of(value_kind kind, symbol s)
{
    return (value){{.file = s.file, .decl = s.decl, .kind = kind}};
}

static inline symbol symbol_in(value v)
{
    return (symbol){v.file, v.decl};
}

static inline value wrapped_as(value v, wrapping how)
{
    v.wrapped = how == AS_ITSELF ? v.wrapped : how;
    return v;
}

static inline const op *op_in(const flow *self, op_ref at)
{
    return &graph_facts(self->g, at.file)->ops[at.op];
}

static inline op_ref beside(op_ref at, op_id id)
{
    return (op_ref){at.file, id};
}

static inline op_list operands_of(const flow *self, op_ref at)
{
    return facts_list(graph_facts(self->g, at.file), op_in(self, at)->b);
}

static inline ref_list written_at(const flow *self, op_ref at)
{
    return at.op ? graph_refs_between(self->g, at.file, at.op, at.op) : (ref_list){0};
}

static inline ref_list implied_at(const flow *self, op_ref at)
{
    return graph_implied_between(self->g, at.file, at.op, at.op);
}

static inline const runtime_rules *runtime_in(const flow *self, file_id file)
{
    return &graph_frameworks(self->g, file)->runtime;
}

/* flow.c. A function named add_*() adds to the set that is being made. */

static inline void add_value(flow *self, value v)
{
    vec_push(&self->gathered, v.bits);
}

void add_values(flow *self, value_set values, wrapping how);

/* Counts a step. False once the work is spent, or cancelled. */
static inline bool may_work(flow *self)
{
    return self->work++ < FLOW_MAX_WORK && !must_stop(self->cancelled);
}

/* Starts a set, and takes what has been added since. */
#define set_open(self) ((self)->gathered.len)
value_set set_close(flow *self, uint32_t mark);

typedef void value_adder(flow *self, uint64_t subject, int fuel);

/* The set that `add` makes for a subject, worked out once. Empty without fuel. */
value_set cached_values(flow *self, value_adder *add, uint64_t subject, int fuel);

typedef void site_lister(flow *self, uint64_t subject, int fuel, site_vec *out);
site_list cached_sites(flow *self, site_lister *list, uint64_t subject, int fuel);

static inline uint64_t op_number(op_ref at)
{
    return (uint64_t)at.file << 32 | at.op;
}

static inline op_ref op_of_number(uint64_t number)
{
    return (op_ref){number >> 32, (op_id)number};
}

/* index.c */

/* The ops that take an op as an operand. */
op_list users_of(const flow *self, op_ref at);

/* The ops that name a declaration and have no edge for it; for a function, its OP_RETURNs too. */
op_list hidden_uses_of(const flow *self, symbol s);

/* The innermost declaration that an op lies in. */
symbol owner_of_op(const flow *self, op_ref at);

/* Whether an op lies on so many others that it is not evaluated. */
bool is_too_deep(const flow *self, op_ref at);

/* The call of which an op is the callee, or 0. */
op_id call_made_by(const flow *self, op_ref callee);

/* The declaration that a call decorates, or 0. */
decl_id decorated_by(const flow *self, op_ref call);

/* values.c */

/* The first may hold parameters. The second has what is passed for them. */
value_set values_at(flow *self, op_ref at, int fuel);
value_set actual_values_at(flow *self, op_ref at, int fuel);
void add_actual(flow *self, value_set values, int fuel);

/* Adds the instances that a written type names. True if it leaves room for no other values. */
bool add_typed(flow *self, op_ref type, wrapping how);

/* holders.c */

/* Adds what the name of a declaration gives. */
void add_declared(flow *self, symbol s, int fuel);
value_set passed_for(flow *self, symbol parameter, int fuel);
value_set results_of(flow *self, symbol function, int fuel);

/* The ops that name a declaration, as sites with no target. */
site_list mentions_of(flow *self, symbol s);

/* members.c */

/* The classes that an object may be of, besides its own. */
value_set subclasses_of(flow *self, value object);

/* The declarations that are a value's member of that name. Each one's kind means nothing. */
value_set members_named(flow *self, value object, slice text);
value_set members_fitting(flow *self, value object, const name_pattern *pattern);

/* Adds what reading that member gives. False if the value has none. */
bool add_member(flow *self, value object, slice wanted, int fuel);
void add_named_members(flow *self, op_ref at, const name_pattern *pattern, int fuel);

/* The functions that calling a value runs, and the first of an implicit call's members. */
value_set functions_run_by(flow *self, value callee);
value_set methods_among(flow *self, value object, slice names);

/* calls.c */

/* The values that an OP_CALL calls. */
value_set callees_at(flow *self, op_ref call, int fuel);
void add_result(flow *self, op_ref call, int fuel);

/* Adds what a call passes for a parameter, or for a field of a generated constructor. */
void add_argument(flow *self, site call, decl_id parameter, int fuel);

/* Whether an argument, at that place among the call's, may fill the parameter. */
bool may_fill(const flow *self, site call, uint32_t nth, decl_id parameter);

/* The calls that an op makes and that have no edge: all, or those of its callee alone. */
site_list hidden_calls_at(flow *self, op_ref at, int fuel);
site_list hidden_callees_at(flow *self, op_ref call, int fuel);

/* outside.c */

/* Whether a call may run code that the project does not have. */
bool leaves_project(flow *self, op_ref call, int fuel);
bool callee_fits(const flow *self, op_ref call, const char *patterns);
void add_outside_result(flow *self, op_ref call, int fuel);

/* Adds what a library or an event may pass to a callback. */
void add_outside_arguments(flow *self, site call, int fuel);

/* Whether a method is there for outside code: it overrides what the project does not declare. */
bool is_called_back(const flow *self, symbol method);
void list_callbacks(flow *self, op_ref at, int fuel, site_vec *out);
void list_listeners(flow *self, op_ref call, int fuel, site_vec *out);

/* callers.c */

/* The calls of a function that have no edge, and all its calls. */
site_list hidden_calls_to(flow *self, symbol function, int fuel);
site_list all_calls_to(flow *self, symbol function, int fuel);
