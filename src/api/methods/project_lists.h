/* project_lists.h: the lists that several methods about a whole project include. Each is defined in
 * the file of its own method, and the entry points in overview.c. */
#pragma once

#include "analysis/structure/hotspots.h"
#include "analysis/structure/structure.h"
#include "api/params.h"
#include "api/symbols.h"

/* Each writes the part of its list that `offset` and `limit` ask for, and the count of all. */
void write_top_hotspots(request *rq, const u32_vec *files);
void write_entry_points(request *rq, const u32_vec *files);
void write_top_routes(request *rq, const u32_vec *files);

/* Writes the lists of `architecture` that the request's `aspects` ask for: by default, all. */
void write_structure(request *rq, const structure *s);

void show_hotspots(page *out, json_object *hotspots);
void show_routes(page *out, json_object *routes, int total);

/* Shows the hotspots, entry points and routes that the result has. */
void show_project_lists(page *out, json_object *result);
