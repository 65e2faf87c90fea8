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

/* What stands in a text for a part that is not constant. */
#define ORIGIN_HOLE "{}"

/* The dotted name of an op, or "". What is imported from the project itself is named as the import
 * spells it, so tables also fit a framework whose source is in the tree. */
const char *origin_name(resolver *r, op_ref at);

/* As origin_name(), without the marks of calls. A project's class has its foreign base's name. */
const char *origin_plain_name(resolver *r, op_ref at);

/* Whether such a name fits a row's pattern if one of the file's wildcard imports brings it. */
bool origin_fits_by_wildcard(resolver *r, file_id file, const char *found, const char *glob);

/* Appends a chain of members as it is written, without calls. If `function` is not NULL, a
 * parameter at its root is spelled by its place, as "$0", and *function is set to its own. */
void origin_spell(strbuf *out, const facts *f, op_id id, decl_id *function);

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

/* The project's declaration that an op names, or that the module which it names stands for. */
symbol origin_holder(resolver *r, op_ref at);

/* The project's member of that name of an op's value. File 0 if there is none. */
symbol origin_member(resolver *r, op_ref object, slice wanted);

/* The dotted names of a class's ancestors outside the project, the nearest first. */
text_vec origin_foreign_bases(resolver *r, symbol class);

/* The file that an import of `specifier` in `from` would name, or 0. */
file_id origin_module(resolver *r, file_id from, slice specifier);

/* The graph as module rules see it. What they return lasts until resolver_start(). */
project *resolver_project(resolver *r);

/* Whether a class has an ancestor outside the project, other than the root of all classes. */
bool origin_has_foreign_base(resolver *r, symbol class);
