/* mentions.h: the places in unread files that have a symbol's name: written, and shown. */
#pragma once

#include "api/method.h"
#include "graph/query.h"

/* Writes `mentions` of the symbols of `g`, unless there are none, with at most `max_each` places
 * for a name. What could not be searched becomes a blind spot of the request. */
void write_mentions(request *rq, const graph *g, const symbol_vec *symbols, uint32_t max_each);

/* Writes `mentions` of one symbol, and the `blindSpots` in which there may be more. */
void write_mentions_of(request *rq, symbol s);

/* Only counts those that are doubtful. */
void show_likely_mentions(page *out, json_object *result, const char *title);

/* For a result of write_mentions_of(): a clause for its summary, and then all of it. */
void show_mention_count(page *out, json_object *result);
void show_mentions_of(page *out, json_object *result);
