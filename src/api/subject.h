/* subject.h: the symbol that an answer is about: its definition, its figures and the risks of
 * changing it, written and shown. */
#pragma once

#include "api/params.h"
#include "assist/retrieval/explanation.h"

/* The lines, from 0, of a declaration and its doc comment; for a module, of the file. */
window subject_lines(const graph *g, symbol s);

/* Writes the members of a "definition" into the open object. */
void write_definition_members(request *rq, symbol s);

/* Writes it as `symbol`. */
void write_subject(request *rq, symbol s);

/* Writes the members of "metrics" into the open object. */
void write_metrics_members(request *rq, symbol s, const profile *known);

void write_risks(request *rq, const char *key, edit_risk_vec risks);

/* The first line of an answer: the kind, name and place of the result's `symbol`. */
void show_subject(page *out, json_object *result);

/* Appends the marks of written metrics, such as "entry" and "dead", with commas between them. */
void add_marks(strbuf *out, json_object *metrics);
