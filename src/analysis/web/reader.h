/* reader.h: works out what the calls that declare routes, or send requests, are given.
 *
 * Values are followed backwards through variables, fields and the project's functions. Where one
 * depends on who calls, or on which element of a list a loop is at, the reader chooses. A site is
 * read once for each set of choices, so a helper that registers a route gives one for each caller:
 *
 *   web_begin(reader, site);
 *   do { ... } while (web_read_again(reader));
 *
 *   reader.c  choices, and who calls a function     values.c  where a value comes from
 *   match.c   the rule that a call fits             text.c    paths and methods
 *   sites.c   the ops of a file that are worth reading
 *
 * Private to analysis/web/. */
#pragma once

#include "analysis/web/rules.h"
#include "base/multimap.h"
#include "graph/origin.h"

enum {
    MAX_CHOICES = 12,     /* In one reading. */
    MAX_READINGS = 4096,  /* Of one site. */
    MAX_WEB_STEPS = 4000, /* In one reading. */
    MAX_WEB_METHODS = 16,
};

typedef struct {
    op_ref at;                      /* Op 0 if there is none. */
    const struct call_frame *frame; /* The calls that were entered on the way to it. */
    uint8_t choice;                 /* 1 + the last choice of a caller that led to it, or 0. */

    /* If not 0, it is the list of the call's arguments from this one on, counted from 1. */
    uint16_t rest;

    /* If set, it is the router that the call gives to a function, under this further path. */
    const char *below;
} web_value;

typedef VEC(web_value) value_vec;

typedef struct call_frame {
    symbol function;
    web_value call;
    uint32_t depth;
} call_frame;

typedef struct {
    uint64_t point;
    value_vec options; /* With none, the point stays unknown. */
    uint32_t taken;
    bool is_caller;
} choice;

/* Set the first three and zero the rest. */
typedef struct {
    const graph *graph;
    const atomic_bool *cancelled;
    bool reads_requests;

    resolver *resolver;
    const web_table *table; /* Of the site's ecosystem. */
    op_ref site;
    bool is_shallow; /* It follows no value. */
    choice choices[MAX_CHOICES];
    uint32_t choice_count, readings, steps;
    uint32_t cut_short; /* As in route_table. */
    arena pool;         /* For all that it gives. */

    value_vec scopes;      /* The calls that give a router to a function... */
    multimap scopes_given; /* ...and per function, their indexes. */
    map scopes_seen;
    map assignments, callers; /* Per symbol: what was found. */
    map routers;              /* Per op: see router_of(). */
    map in_use;               /* Per framework: 1 + whether it is. */
    struct flow *flow;
} web_reader;

typedef struct {
    const web_rule *rule; /* NULL if the op fits none. */
    web_value value;
    op_id callee;
    slice name;
    decl_id decorated;
} web_call;

typedef struct {
    const char *items[MAX_WEB_METHODS];
    uint32_t len;
} method_list;

static inline const facts *web_facts(const web_reader *self, web_value v)
{
    return graph_facts(self->graph, v.at.file);
}

static inline const op *web_op(const web_reader *self, web_value v)
{
    static const op none;
    return v.at.op ? &web_facts(self, v)->ops[v.at.op] : &none;
}

/* Another op that is evaluated where `v` is. */
static inline web_value beside(web_value v, op_id id)
{
    return (web_value){{v.at.file, id}, v.frame, v.choice};
}

static inline uint64_t op_key(op_ref at)
{
    return (uint64_t)at.file << 32 | at.op;
}

/* Counts a step. False once the reading has taken too many. */
static inline bool web_may_step(web_reader *self)
{
    self->cut_short += self->steps == MAX_WEB_STEPS;
    return self->steps++ < MAX_WEB_STEPS;
}

/* reader.c */

void web_begin(web_reader *self, op_ref site);
bool web_read_again(web_reader *self);
void web_reader_free(web_reader *self);

/* This reading's option at a point, or none. `options` must lie in the reader's pool. */
web_value web_choose(web_reader *self, uint64_t point, value_vec options);

/* The call of a function that `inside` is evaluated under, or none. */
web_value web_caller(web_reader *self, web_value inside, symbol function);

/* The call that runs the function around `v`, if one has been entered or chosen. */
op_ref web_known_caller(const web_reader *self, web_value v);

/* The call that a value came in by, or else the site. */
op_ref web_place_of(const web_reader *self, uint8_t chosen);

/* The outermost function that holds an op, or none. */
symbol web_function_around(const graph *g, op_ref at);

/* The first call from another file on a way to the site, or none. */
op_ref web_outside_caller(web_reader *self);

/* Notes that a call gives a router to the first parameter of a function. False if it was known. */
bool web_add_scope(web_reader *self, symbol function, op_ref call, const char *below);

/* Whether any file of the project shows the framework in use. */
bool web_is_in_use(web_reader *self, const framework *which);

/* values.c */

/* What `v` may come from, one step back, in the order of the text. Only with `enters` is a call of
 * the project's function followed. */
value_vec web_origins(web_reader *self, web_value v, bool enters);

/* Where `v` comes from in the end. Of several values it takes the first. */
web_value web_settle(web_reader *self, web_value v);

/* Appends the elements of a list, or else the value itself. */
void web_elements(web_reader *self, web_value v, value_vec *out);

/* A field of an object, an argument of a call, or the call of that name in a function. */
web_value web_field(web_reader *self, web_value object, slice name);

/* A call's arguments without keywords, with those that are spread written out. */
value_vec web_arguments(web_reader *self, web_value call);

/* The function or class that a value stands for, through whatever wraps it. */
symbol web_handler(web_reader *self, web_value v);

/* match.c */

/* The first rule that fits, among those of a set of WEB(role). `decorated` may be 0. */
web_call web_match(web_reader *self, web_value v, unsigned roles, decl_id decorated);

/* Appends the values at the first of the places that has any, with lists taken apart. */
void web_values_at(web_reader *self, const web_call *call, const char *places, value_vec *out);

/* The value at the first of the places that has one. */
web_value web_value_at(web_reader *self, const web_call *call, const char *places);

/* Whether a rule that fits any member of a library's object is of a framework in use. */
bool web_tries_wildcards(web_reader *self);

/* The resolved name of an op; empty if it rests on a comment's type that nothing declares. */
const char *web_typed_name(web_reader *self, op_ref at);

/* The name that a call, a name or a member is written with. */
slice web_written_name(const facts *f, op_id id);

/* text.c */

typedef struct {
    const char *text; /* With ORIGIN_HOLE for what is not constant. NULL if there is none. */
    uint8_t choice;   /* That of the value of its last constant part. */
    bool is_written;  /* It is one literal. */
} web_text;

web_text web_text_of(web_reader *self, web_value v);

/* The text at the places. Of a list it chooses one. */
web_text web_text_at(web_reader *self, const web_call *call, const char *places);

/* The call's path, with what its rule puts around it. */
web_text web_path(web_reader *self, const web_call *call);

/* The methods that a call gives at its rule's place for them: perhaps none. */
method_list web_given_methods(web_reader *self, const web_call *call);

/* The method of a call that gives none. */
const char *web_default_method(const web_call *call);

/* The HTTP method that starts a text, in any case, or NULL. */
const char *web_method_starting(slice text);

/* The value of a key in the files of settings nearest to the site, or NULL. */
const char *web_setting(web_reader *self, slice key);

/* sites.c */

typedef struct {
    op_id op;
    decl_id decorated; /* 0 unless it is a decorator. */
    uint32_t roles;    /* That its rule may have. */
} web_site;

typedef VEC(web_site) site_vec;

/* Borrowed from the graph. */
const site_vec *web_sites(web_reader *self, file_id file);

/* The declaration that a call decorates, or 0. */
decl_id web_decorated_by(const facts *f, op_id id);
