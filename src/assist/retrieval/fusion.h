/* fusion.h: one ranking of symbols, their neighbours, docs and memories.
 *
 * The scores of code and of prose cannot be compared, so the lists are fused by reciprocal rank.
 * These run their own transactions, and their results last as long as the store and the pool. */
#pragma once

#include "assist/sessions/backlog.h"
#include "assist/sessions/memory.h"
#include "assist/sessions/texts.h"

typedef enum {
    READINESS_FULL,
    READINESS_SYNC_PENDING,
    READINESS_GRAPH_ONLY,
} readiness_mode;

/* How much of the session store can be searched. */
typedef struct {
    readiness_mode mode;
    cg_error problem; /* Why it is READINESS_GRAPH_ONLY; else empty. */
    bool has_synced_docs;
    skipped_docs skipped;
    int64_t backlog; /* This and the next are set by readiness_check() alone. */
    source_progress_vec sources;
} readiness;

extern const char *const readiness_names[];
readiness readiness_check(session_store *store, const requester *who);

typedef struct {
    const char *text;
    const char *session; /* Optional: one that must be active. */
    const char *source;  /* Optional: an ingested source, which is then all that is searched. */
    uint32_t limit;
    memory_status worst_memory; /* Memories past this status are withheld. */
} fusion_query;

typedef struct {
    const char *uri;
    double score;
    symbol symbol;      /* File 0 unless it is code. */
    const char *via;    /* How a neighbour is related to a match; else NULL. */
    passage text;       /* Unless it is code. */
    memory_state state; /* Of a memory. */
} fused_hit;

typedef struct {
    VEC(fused_hit) hits; /* The best first. */
    uint32_t withheld_memories;
    readiness store;
} fusion_result;

/* If the store fails, the code alone answers, unless the query is of a source. */
cg_status fused_search(fusion_result *out, session_store *store, const requester *who,
                       const view *v, const fusion_query *query, cg_error *err);
