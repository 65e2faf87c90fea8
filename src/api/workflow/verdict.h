/* verdict.h: what is kept of a review: its errors, and what became of those of earlier ones.
 *
 *   verdict.c   that                            trace.c    a commit's review, as it is stored
 *   tracer.c    makes traces as HEAD moves      changes.c  whether uncommitted changes are reviewed
 *   standing.c  gathers the facts               advice.c   the state, and what to do about it
 *   unpushed.c  whether an earlier commit that is still to be pushed has left an error
 *
 * All analysis happens when a review is made, so telling the state mostly just reads records. */
#pragma once

#include "analysis/review/sides.h"
#include "api/json.h"
#include "assist/sessions/store.h"

enum {
    /* Raise it when a state or a record changes its meaning: older records are then made again. */
    POLICY_VERSION = 2,
    SHORT_ID = 10,
};

/* Whom the work is for. All is borrowed. */
typedef struct {
    workspace *base;
    const config *settings;
    const atomic_bool *cancelled; /* Optional. */
} reviewer;

/* Writes `errors`, `warnings`, `problems` and `improved` into the open object. `earlier` is the
 * trace of the commit before, or NULL: its problems are carried on for as long as they stand. */
void verdict_write(strbuf *out, const review *found, review_sides *sides, json_object *earlier);

/* An object of just those members. The caller puts it. */
json_object *verdict_of(const review *found, review_sides *sides, json_object *earlier);

/* Whether the change that was reviewed has brought a problem that is listed, and not an earlier
 * one. */
bool verdict_has_brought(json_object *verdict, json_object *listed);

/* Fails, and soon, if the session store is busy or unusable. The next two leave it to this to say.
 */
cg_status verdict_check_store(const reviewer *who, cg_error *err);

/* NULL if no such record of this policy can be read. The caller puts it. */
json_object *verdict_load(const reviewer *who, const char *kind, const char *key);

/* Also drops the oldest of that kind, and has the workspace's listeners told. */
bool verdict_store(const reviewer *who, const char *kind, const char *key, json_object *record);
