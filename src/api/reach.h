/* reach.h: an impact in a result: its dependents, and the tests, entry points and routes reached.
 */
#pragma once

#include "analysis/navigate/impact.h"
#include "api/params.h"

/* Writes it as a "dependent" into the open array. */
void write_dependent(request *rq, const dependent *found);

/* Writes the lists `tests`, `entryPoints` and `routes`. */
void write_reached(request *rq, const impact *found);

/* Writes `dependents`: the other files that use something in `file`, or import it. */
void write_dependent_files(request *rq, file_id file);

void show_reached(page *out, json_object *result);
void show_dependent_files(page *out, json_object *result);
