/* survey.h: the lists that several whole-project methods hold, written and shown. */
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

/* Shows whichever of them the result has. */
void show_survey(page *out, json_object *result);

/* Runs a method whose `write` gives the result's members for the files that `path` asks about. */
cg_status run_on_files(request *rq, void (*write)(request *rq, const u32_vec *files));
