/* results.h: the parts that the results of several methods have, as protocol/common.json defines
 * them. write_X() writes one into the open object or array, and show_X() renders what it wrote.
 * `key` is as in base/json_writer.h. */
#pragma once

#include "api/params.h"
#include "assist/describe.h"
#include "assist/retrieval/explanation.h"
#include "assist/retrieval/fusion.h"

/* symbols.c: symbols, places and source. */

/* Writes `path`, `line` and `column` into the open object. */
void write_place(request *rq, file_id file, uint32_t offset);

/* The same for the place of a use. */
void write_use_place(request *rq, use edge);

/* Writes the members of a "symbol" into the open object. */
void write_symbol_members(request *rq, symbol s);
void write_symbol(request *rq, const char *key, symbol s);

void write_signature(request *rq, symbol s);

/* Writes the line that holds `offset`, as line_excerpt() gives it. */
void write_line_text(request *rq, const char *key, file_id file, uint32_t offset);

/* Writes a "source": the lines from `first` up to `end`, counted from 0. */
void write_source(request *rq, const char *key, file_id file, uint32_t first, uint32_t end);

/* Writes `gaps`, if the result so far names a place in a partly parsed file, or files of such a
 * place's language were skipped. Call it after every place has been written. */
void write_gaps(request *rq);

/* Shows a "source" as numbered lines. */
void show_source(page *out, json_object *written);

void show_gaps(page *out, json_object *result);

/* subject.c: the symbol that an answer is about. */

/* The lines, from 0, of a declaration and its doc comment; for a module, of the file. */
window subject_lines(const graph *g, symbol s);

/* Writes the members of a "definition" into the open object. */
void write_definition_members(request *rq, symbol s);

/* Writes the members of "metrics" into the open object. */
void write_metrics_members(request *rq, symbol s, const profile *known);

void write_risks(request *rq, const char *key, edit_risk_vec risks);

/* The first line of an answer: the kind, name and place of the result's `symbol`. */
void show_subject(page *out, json_object *result);

/* Appends the marks of written metrics, such as "entry" and "dead", with commas between them. */
void add_marks(strbuf *out, json_object *metrics);

/* sites.c: lists of call sites. */

/* Which end of a call a site names. */
typedef enum {
    END_CALLER,
    END_CALLEE,
} call_end;

/* Writes `total`, `offset` and a page of the sites as the array `key`. */
void write_sites(request *rq, const char *key, const call_site_vec *sites, call_end end);

/* The same in an object of its own, whose array is `items`. */
void write_site_list(request *rq, const char *key, const call_site_vec *sites, call_end end);
void show_sites(page *out, json_object *sites, call_end end);

/* Shows nothing if the list is empty. */
void show_site_list(page *out, json_object *list, const char *title, call_end end);

/* reach.c: what an impact reaches. */

void write_dependent(request *rq, const dependent *found);

/* Writes the lists `tests`, `entryPoints` and `routes` of a symbol. */
void write_reached(request *rq, symbol s, const impact *found);

/* Writes `dependents`: the other files that use something in `file`, or import it. */
void write_dependent_files(request *rq, file_id file);

void show_reached(page *out, json_object *result);
void show_dependent_files(page *out, json_object *result);

/* findings.c: taint findings and flows. */

/* Fills an empty set with the findings of the request's view: at least those within
 * a file or a symbol, or with file 0 all. */
void request_findings(request *rq, symbol within, finding_set *out);

/* Refuses, with its place, a bad row in a file of the project's own frameworks. */
cg_status request_check_frameworks(request *rq);

typedef enum {
    FLOW_WITH_TEXT,
    FLOW_PLACES_ONLY, /* for a revision whose lines may be in no file on disk */
} flow_detail;

void write_finding_members(request *rq, const finding *found, flow_detail detail);

/* Writes `findingCount`, and as `findings` the most severe few. They are those of a file, or of the
 * project if `within.file` is 0; of one symbol in the file unless `within.decl` is 0. */
void write_findings_within(request *rq, symbol within);
void show_findings_within(page *out, json_object *result);

/* Writes `parameter`, `total`, `offset` and `destinations`: where the parameter of `function` that
 * the request's `parameter` names goes. */
cg_status write_destinations(request *rq, symbol function);
void show_destinations(page *out, json_object *result);

/* Shows a finding's place and message, and below them its flow. */
void show_finding(page *out, json_object *written);

/* mentions.c: the places in unread files that have a symbol's name. */

/* Writes `mentions` of the symbols of `g`, unless there are none, with at most `max_each` places
 * for a name. What could not be searched becomes a blind spot of the request. */
void write_mentions(request *rq, const graph *g, const symbol_vec *symbols, uint32_t max_each);

/* Writes `mentions` of one symbol, and the `blindSpots` in which there may be more. */
void write_mentions_of(request *rq, symbol s);

/* Lists the mentions that are probably real, and only counts the rest. */
void show_likely_mentions(page *out, json_object *result, const char *title);

/* For a result of write_mentions_of(): the first shows a clause of its summary, the second the
 * list. */
void show_mention_count(page *out, json_object *result);
void show_mentions_of(page *out, json_object *result);

/* blind_spots.c: what an answer could not see. */

/* Adds to the request's `unseen` those of `kinds` that lie in `scope`, and writes `blindSpots`
 * unless there are none. It comes after the analyses, and before a SARIF log, which repeats it. */
void write_blind_spots(request *rq, const char *scope, unsigned kinds);

/* The same for a graph that is derived from the request's. */
void write_blind_spots_of(request *rq, const graph *g, const char *scope, unsigned kinds);

/* Adds the limit of following values to `unseen`, if it was reached. */
void note_cut_flow(request *rq, bool is_cut);

/* A blind spot in words, as in "135 files in unread languages (131 .vue, 4 .sh)". */
const char *blind_spot_message(arena *pool, blind_kind kind, const blind_spot *spot);

/* Shows them in one line. `except` lists, with spaces between, the kinds that the page has shown in
 * full. */
void show_blind_spots_but(page *out, json_object *result, const char *except);
#define show_blind_spots(out, result) show_blind_spots_but(out, result, "")

/* stored.c: the session store. */

/* Runners for METHOD_VIA(): `steps` are one transaction, which session_finish_for() ends. */
typedef void stored_steps(request *rq, session_store *store);
cg_status reading_store(request *rq, stored_steps *steps);
cg_status writing_store(request *rq, stored_steps *steps);

void write_uri(request *rq, resource r);
void write_memory_state(strbuf *out, memory_state state);
void write_jobs(strbuf *out, source_progress_vec sources);
void show_memory_warning(page *out, json_object *memory);
void show_jobs(page *out, json_object *result);
