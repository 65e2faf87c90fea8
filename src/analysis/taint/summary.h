/* summary.h: how data moves within one file.
 *
 * A summary is a small graph. Its nodes are the file's ops, then one for each declaration (what a
 * parameter is passed, or what a function returns), then the versions of variables. A method's
 * receiver is at its OP_ENTER. Links leave the graph by a call, an exit or a store, and name their
 * target by key; data comes back in at the op of an edge. So it rests on nothing that the file's
 * own edges do not, and lasts as long as they do. */
#pragma once

#include "analysis/taint/fields.h"
#include "analysis/taint/names.h"

typedef uint32_t node_id;

typedef struct {
    span where;
    uint32_t first_link, first_arrival;
    taint_bits clears, adds;
} flow_node;

/* What a check says, or a function returns. */
typedef enum {
    OUTCOME_ANY,
    OUTCOME_TRUE,
    OUTCOME_FALSE,
    OUTCOME_NULL,
    OUTCOME_PRESENT,
    OUTCOME_COUNT,
} outcome;

enum {
    MAX_FOLLOWED_PLACES = 12, /* What a function does to later parameters is not seen. */
    RECEIVER_PLACE = MAX_FOLLOWED_PLACES,

    /* The ways in which data leaves a function. */
    EXIT_RESULT = 0,
    EXIT_THROWN,
    EXIT_WRITTEN, /* Plus a place: in the object that was passed there. */
    EXIT_CHECKED = EXIT_WRITTEN + RECEIVER_PLACE + 1, /* See checked_exit(). */

    NTH_RECEIVER = UINT16_MAX,
};

/* What was passed at that place, as it is when the function has that outcome. */
static inline uint8_t checked_exit(uint32_t place, outcome result)
{
    return EXIT_CHECKED + place * OUTCOME_COUNT + result;
}

typedef enum {
    LINK_FLOW,     /* To `node`. */
    LINK_ARGUMENT, /* Into the parameter `nth` of the target, which the op `node` names. */
    LINK_CALLBACK, /* As argument `nth`, or `keyword`, into whatever the call `node` runs. */
    LINK_CHECK,    /* To `node`, as the target leaves its parameter `nth` by the way `exit`. */
    LINK_RESUME, /* No flow: what leaves by `exit` from the function named here comes to `node`. */
    LINK_STORE,  /* Into the target, a field or a variable outside any function. Its `node` is the
                    target's own, or if that is in another file the op that names it. */
    LINK_EXIT,   /* Out of the function `nth`, by the way `exit`. */
    LINK_RENDER, /* Into the page whose name is the string `nth`. */
    LINK_SHARE,  /* Into the state of the request, which any later handler may read. */
    LINK_SINK,   /* Into the sink `nth`. */
} link_kind;

/* What a link does to the value. */
typedef enum {
    MOVE_WHOLE,
    MOVE_PUT,     /* It becomes the field `label` of another. */
    MOVE_TAKE,    /* Its field `label` is read. In a LINK_FLOW, the target may be that field. */
    MOVE_FLATTEN, /* Something else is made of it, in which its fields are not told apart. */
    MOVE_LIMIT,   /* Its fields get the target's limits, or else those numbered `nth`. */
} link_move;

typedef struct {
    uint8_t kind; /* A link_kind. */
    bool is_exact;
    uint8_t move; /* A link_move. */
    uint8_t exit;
    field_label label, keyword;
    uint32_t next, next_arrival; /* With the same `from`, and the same `node`. 0 ends a list. */
    node_id from, node;
    uint32_t nth;
    file_id target_file;
    uint32_t target_key;
} flow_link;

/* In both of these, a `handler` other than 0 must handle a route for them to count. */
typedef struct {
    node_id node;
    const row *from;
    decl_id handler;
    const char *name;
} flow_source;

typedef struct {
    node_id node; /* Gives its place. */
    const row *of;
    taint_bits needs;
    decl_id handler;
    const char *name;
} flow_sink;

/* A place where a template or an annotation puts a value into HTML or SQL as it is. */
typedef struct {
    uint64_t owner; /* The hash of its statement's name; 0 in a page. */
    decl_id method; /* That the annotation is on. */
    const char *path;
    node_id node;
} flow_slot;

/* A place where a validator or a schema keeps a field of a request harmless. */
typedef struct {
    uint32_t at;
    field_limit limit;
} field_mark;

typedef struct {
    VEC(flow_node) nodes;
    VEC(flow_link) links;
    VEC(flow_source) sources;
    VEC(flow_sink) sinks;
    VEC(flow_slot) slots;
    VEC(field_mark) marks;
    u32_vec state_reads;   /* The nodes at which the state of the request is read. */
    VEC(limit_vec) limits; /* Numbered from 1. Their items are in `pool`. */
    map limits_of;         /* Per class, or variable that holds a schema: the number of its own. */
    map exits;             /* Per exit_key(): its node. */
    arena pool;
} flow_summary;

/* `m` must have been started on the file. */
flow_summary *summary_new(const matcher *m);

/* That of a page or a mapper, which has only slots. */
flow_summary *summary_of_template(const facts *f, bool is_page);
void summary_free(void *summary);

/* Adds a slot whose value is a sink of that row. */
void summary_add_slot(flow_summary *self, flow_slot slot, uint32_t at, const row *sink);

#define WHOLE_FILE ((span){0, UINT32_MAX})

/* The rules that the summary has a sink under, in that part of the file. */
taint_bits summary_rules(const flow_summary *self, span within);

static inline node_id node_of_decl(const facts *f, decl_id id)
{
    return f->op_count + id;
}

static inline uint64_t exit_key(decl_id function, uint8_t exit)
{
    return (uint64_t)function << 8 | exit;
}

#define each_link(link, summary, id)                                                             \
    for (const flow_link *link = (summary)->links.items + (summary)->nodes.items[id].first_link; \
         link != (summary)->links.items; link = (summary)->links.items + link->next)
