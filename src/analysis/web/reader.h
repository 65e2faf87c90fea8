/* reader.h: reads one call or decorator by the tables of lang/frameworks.h. */
#pragma once

#include "base/map.h"
#include "graph/origin.h"

/* All but `resolver` and `pool` are its own. Start it with web_reader_open() on each file. */
typedef struct {
    const graph *graph;
    resolver *resolver;
    arena *pool; /* For the strings that it gives. */
    const framework *frameworks;
    map names;   /* The last names in their rules, by hash. */
    map modules; /* The same for their modules. */
    strbuf text;
    uint32_t cut_short; /* As in route_table. */
} web_reader;

typedef struct {
    const framework *framework;
    const web_rule *rule; /* NULL if the op fits none. */
    op_ref at;
    op_ref receiver; /* Op 0 if the callee is no member of a value. */
    op_list arguments;
    slice name;
    uint32_t name_at;
} web_call;

enum {
    MAX_WEB_METHODS = 16
};

typedef struct {
    const char *items[MAX_WEB_METHODS];
    uint32_t len;
} method_list;

void web_reader_open(web_reader *self, file_id file);
void web_reader_free(web_reader *self);

/* Whether the open file names one of its ecosystem's frameworks. */
bool web_names_framework(const web_reader *self, const facts *f);

/* A quick test of whether web_read() might find a rule. Where no framework is named, a router or
 * client can only have come from another file, and a literal path is asked for as evidence. */
bool web_may_read(const web_reader *self, op_ref at, bool names_framework);

/* `at` is a call, or a decorator that is a bare name. `decorated` may be NULL. */
web_call web_read(web_reader *self, op_ref at, const decl *decorated);

/* `where` is as in a rule, and may be NULL. Op 0 if there is none. */
op_ref web_argument(web_reader *self, const web_call *call, const char *where);

/* The elements of a list or tuple that is written out, or else the value alone. */
op_list web_elements(const web_reader *self, const op_ref *value);

/* The text of an op, with ORIGIN_HOLE for what is not constant, and "" for op 0. */
const char *web_text(web_reader *self, op_ref at);

/* The HTTP methods of a route or request: at least one. */
method_list web_methods(web_reader *self, const web_call *call);

/* The HTTP method that starts a text, in any case, or NULL. */
const char *web_method_starting(slice text);

static inline const op *web_op(const web_reader *self, op_ref at)
{
    return &graph_facts(self->graph, at.file)->ops[at.op];
}
