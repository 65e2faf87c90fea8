/* meaning.h: what one name or call resolves to, in more detail than its edge keeps.
 *
 * A name without an edge may be outside the project, of an unknown object, or plainly wrong. These
 * questions tell them apart. They run the resolver again, so they need WORKER_STACK_BYTES. */
#pragma once

#include "graph/query.h"

/* A resolver serves one thread. Questions about one file in a row share its cache. */
typedef struct resolver resolver;

resolver *resolver_new(const graph *revision);

/* One to which all dependencies are external, as if none were installed. Tables of frameworks and
 * of taint name things as they are imported, and not where they turn out to be declared. */
resolver *resolver_new_for_tables(const graph *revision);
void resolver_free(resolver *r);

/* Clears the cache, which frees every type and binding, and makes `home` the file asked about. */
void resolver_start(resolver *r, file_id home);

/* Begins a question about a file, and keeps the cache if the last was about that file too. */
void resolver_visit(resolver *r, file_id home);

typedef enum {
    MEANING_UNKNOWN,  /* Nothing is known of its object, or of the import that binds it. */
    MEANING_FOUND,    /* A declaration, module or package of the project. */
    MEANING_OUTSIDE,  /* Something of a library, or a mere value. */
    MEANING_MISSING,  /* The scope, module or class where it is sought has no such name. */
    MEANING_UNLISTED, /* Not found, but that place may have names that we cannot see. */
} meaning_state;

typedef struct {
    meaning_state state;
    symbol target; /* If it is found and is no package. */
    symbol owner;  /* The class or module of which it is, or would be, a member; if there is one. */
    bool is_inferred;
} meaning;

/* What the op `named`, which must have a role, resolves to. */
meaning meaning_of(resolver *r, file_id file, op_id named);

/* Whether anything is known of an op's type; and whether only that a library gave the value. */
bool meaning_has_type(resolver *r, file_id file, op_id id);
bool meaning_is_from_outside(resolver *r, file_id file, op_id id);

/* The module that an op names; MODULE_UNKNOWN if it names something else. */
module_ref meaning_as_module(resolver *r, file_id file, op_id id);

/* What a call may run, and how its arguments are passed. A zeroed one is empty. */
typedef struct {
    /* The functions that the call may mean, the chosen one first. For a generated constructor, the
     * class alone. Empty if nothing of the project says what it takes. */
    symbol_vec signatures;
    symbol_vec fields;   /* The parameters of a generated constructor, in order. */
    bool fills_receiver; /* The object of the call is passed unwritten. */
    bool is_inferred;

    /* For `f(g())` under ARGUMENTS_FROM_RESULTS: how many results g has, or RESULTS_UNKNOWN. */
    uint32_t spread_results;
} call_meaning;

#define RESULTS_UNKNOWN UINT32_MAX

/* Replaces the content of `out`. `call_id` is an OP_CALL. */
void meaning_of_call(resolver *r, file_id file, op_id call_id, call_meaning *out);
void call_meaning_free(call_meaning *self);

/* Whether the arguments' types fit no overload, in a language that chooses by them. The resolver
 * knows only the common conversions, so this is evidence and no proof. */
bool meaning_mismatches_types(resolver *r, file_id file, op_id call_id);
