/* origin.h: what an op stands for, for analyses that match code against tables.
 *
 * Things from outside the project have dotted names, which start with the module as it is imported,
 * whatever alias or variable leads to them: `flask.Flask().route`, `express().get`,
 * `net/http.HandleFunc`, `axum.Router.new`. "()" is the result of a call and ".[]" an element. A
 * global has no module (`fetch`), and neither has what a family's library table declares
 * (`str.format`, `Statement.executeQuery`).
 *
 * One thread at a time may use an `origins`. It works on demand and remembers its answers. */
#pragma once

#include "base/strbuf.h"
#include "graph/query.h"

typedef struct origins origins;

/* An op of some file. Op 0 means none. */
typedef struct {
    file_id file;
    op_id op;
} op_ref;

/* What origin_text() writes for a part that is not constant. */
#define ORIGIN_HOLE "{}"

origins *origins_new(const graph *g);
void origins_free(origins *self);

/* Comes before any question, and ends all earlier names. Questions may then be about any file of
 * the same family. */
void origins_start(origins *self, file_id home);

/* "" if it has none. What is imported from the project itself is named as the import spells it, so
 * tables also fit a framework whose source is in the tree. */
const char *origin_name(origins *self, op_ref at);

/* Whether a name fits one of the space-separated patterns. "()" in the name is ignored, so a
 * class and its instances are alike, and "*" in a pattern is any text. */
bool origin_name_matches(const char *dotted, const char *patterns);

/* The same for an op, which may also have come through a wildcard import. */
bool origin_matches(origins *self, op_ref at, const char *patterns);

/* The project's function, class or module that it is, through any variables; else the variable,
 * field or parameter that it names. File 0 if there is none. */
symbol origin_symbol(origins *self, op_ref at);

/* The project's class that it is an instance of. File 0 if there is none. */
symbol origin_class(origins *self, op_ref at);

/* The op that made its value: past casts, variables with one value, and calls of the project's
 * functions with one result. `at` itself if it leads nowhere. */
op_ref origin_value(origins *self, op_ref at);

/* Appends its text, with constants joined and ORIGIN_HOLE for each other part. True if it is a
 * constant string. */
bool origin_text(origins *self, op_ref at, strbuf *out);

/* The file that an import of `specifier` in `from` would name, or 0. */
file_id origin_module(origins *self, file_id from, slice specifier);

/* The graph as a family's rules see it. What they return lasts until origins_start(). */
project *origins_project(origins *self);

/* Whether a class has an ancestor outside the project, other than the root of all classes. */
bool origin_has_foreign_base(origins *self, symbol class);
