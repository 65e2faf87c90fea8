/* origin.h: what an op stands for, for analyses that match code against tables.
 *
 * Things from outside the project have dotted names, which start with the module as it is imported,
 * whatever alias or variable leads to them: `flask.Flask().route`, `express().get`,
 * `net/http.HandleFunc`, `axum.Router.new`. "()" is the result of a call and ".[]" an element. A
 * global has no module (`fetch`), and neither has what a library table declares
 * (`str.format`, `Statement.executeQuery`).
 *
 * resolver_start() comes before any question, and ends the lifetime of all earlier names.
 * Questions may then be about any file of the same ecosystem. */
#pragma once

#include "base/strbuf.h"
#include "graph/meaning.h"

/* An op of some file. Op 0 means none. */
typedef struct {
    file_id file;
    op_id op;
} op_ref;

/* What origin_text() writes for a part that is not constant. */
#define ORIGIN_HOLE "{}"

/* The dotted name of an op, or "". What is imported from the project itself is named as the import
 * spells it, so tables also fit a framework whose source is in the tree. */
const char *origin_name(resolver *r, op_ref at);

/* Whether a name fits one of the space-separated patterns. "()" in the name is ignored, so a
 * class and its instances are alike, and "*" in a pattern is any text. */
bool origin_name_matches(const char *dotted, const char *patterns);

/* Whether an op's dotted name fits a pattern, also through a wildcard import. */
bool origin_matches(resolver *r, op_ref at, const char *patterns);

/* The project's function, class or module that an op is, through any variables; else the variable,
 * field or parameter that it names. File 0 if there is none. */
symbol origin_symbol(resolver *r, op_ref at);

/* The project's class that an op is an instance of. File 0 if there is none. */
symbol origin_class(resolver *r, op_ref at);

/* The op that made an op's value: past casts, variables with one value, and calls of the project's
 * functions with one result. `at` itself if it leads nowhere. */
op_ref origin_value(resolver *r, op_ref at);

/* Appends an op's text, with ORIGIN_HOLE for each part that is not constant. False if any. */
bool origin_text(resolver *r, op_ref at, strbuf *out);

/* The file that an import of `specifier` in `from` would name, or 0. */
file_id origin_module(resolver *r, file_id from, slice specifier);

/* The graph as module rules see it. What they return lasts until resolver_start(). */
project *resolver_project(resolver *r);

/* Whether a class has an ancestor outside the project, other than the root of all classes. */
bool origin_has_foreign_base(resolver *r, symbol class);
