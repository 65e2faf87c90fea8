#include "assist/retrieval/fusion.h"

#include "analysis/navigate/calls.h"
#include "analysis/search/search.h"
#include "assist/sessions/context.h"

enum {
    RANK_OFFSET = 4,     /* The higher it is, the less the first ranks stand out. */
    SEEDS = 3,           /* The best symbols, whose neighbours are hits too. */
    NEIGHBOURS_EACH = 3, /* Callers, and as many callees. */
    MAX_WITHHELD = 1000, /* After so many memories that are not current, the search ends. */
};

static const double neighbour_share = 0.5;

typedef struct {
    fusion_result *out;
    session_store *store;
    const requester *who;
    const view *view;
    const fusion_query *query;
    uint32_t passages;
} fusion;

const char *const readiness_names[] = {"full", "sync_pending", "graph_only"};

readiness readiness_check(session_store *store, const requester *who)
{
    session_begin(store, SESSION_WRITE);
    readiness found = {.has_synced_docs = !session_failed(store)};
    if (found.has_synced_docs)
        found.skipped = texts_sync_docs(store, who->base);
    found.backlog = backlog_size(store);
    found.sources = texts_progress(store, NULL);
    found.mode = found.backlog ? READINESS_SYNC_PENDING : READINESS_FULL;
    if (session_finish_for(store, who, NULL, &found.problem) != CG_OK)
        found.mode = READINESS_GRAPH_ONLY;
    return found;
}

static double score_at(uint32_t rank)
{
    return (double)RANK_OFFSET / (RANK_OFFSET + rank);
}

static void add_symbol(fusion *self, symbol s, double score, const char *via)
{
    const char *uri = resource_uri(self->who->pool,
                                   resource_of_symbol(self->who->pool, view_graph(self->view), s));
    vec_each(known, &self->out->hits) {
        if (strcmp(known->uri, uri) == 0) {
            known->score = MAX(known->score, score);
            return;
        }
    }
    pool_push(self->who->pool, &self->out->hits, (fused_hit){uri, score, s, .via = via});
}

static void add_neighbours(fusion *self, symbol seed, double score, bool callers)
{
    const graph *g = view_graph(self->view);
    const char *via = arena_format(self->who->pool, "%s %s", callers ? "calls" : "called by",
                                   graph_name(g, seed).ptr);
    call_set calls = {0};
    (callers ? linked_calls_to : linked_calls_from)(g, seed, &calls);
    uint32_t end = self->out->hits.len + NEIGHBOURS_EACH;
    vec_each(site, &calls.sites) {
        symbol other = callers ? call_site_caller(site) : site->callee;
        if (self->out->hits.len < end && other.decl && !graph_is_library(g, other.file))
            add_symbol(self, other, score, via);
    }
    call_set_free(&calls);
}

static void add_code(fusion *self)
{
    search_query query = {.text = slice_of(self->query->text), .cancelled = self->who->cancelled};
    search_hit_vec hits = {0};
    search_symbols(&self->who->project->search, self->view, &query, &hits);
    for (uint32_t i = 0; i < MIN(hits.len, self->query->limit); i++)
        add_symbol(self, hits.items[i].symbol, score_at(i), NULL);
    for (uint32_t i = 0; i < MIN(hits.len, SEEDS); i++) {
        add_neighbours(self, hits.items[i].symbol, neighbour_share * score_at(i), true);
        add_neighbours(self, hits.items[i].symbol, neighbour_share * score_at(i), false);
    }
    vec_free(&hits);
}

static bool take_passage(void *context, passage found)
{
    fusion *self = context;
    fused_hit hit = {resource_uri(self->who->pool, found.where), score_at(self->passages),
                     .text = found};
    if (found.where.folder == FOLDER_MEMORIES)
        hit.state = memory_state_of(self->store, self->view, found.where.name);
    if (hit.state.status > self->query->worst_memory)
        return ++self->out->withheld_memories < MAX_WITHHELD;
    pool_push(self->who->pool, &self->out->hits, hit);
    return ++self->passages < self->query->limit && !must_stop(self->who->cancelled);
}

static cg_status add_passages(fusion *self, cg_error *err)
{
    session_store *store = self->store;
    const char *source_id = self->query->source;
    readiness *ready = &self->out->store;
    if (source_id)
        texts_catch_up(store, source_id);
    session_begin(store, SESSION_WRITE);
    bool is_open = !session_failed(store);
    if (self->query->session)
        context_require(store, self->query->session, NEED_ACTIVE);
    if (source_id && !texts_read(store, NULL, (resource){FOLDER_SOURCES, source_id}))
        session_refuse(store, CG_ENOTFOUND, "nothing was ingested as %s", source_id);
    ready->has_synced_docs = !source_id && !session_failed(store);
    if (ready->has_synced_docs)
        ready->skipped = texts_sync_docs(store, self->who->base);
    texts_search(store, self->query->text, source_id, take_passage, self);

    cg_status status = session_finish_for(store, self->who, NULL, &ready->problem);
    ready->mode = status == CG_OK ? READINESS_FULL : READINESS_GRAPH_ONLY;
    bool is_refusal = is_open && (status == CG_ENOTFOUND || status == CG_EREFUSED);
    return is_refusal || (source_id && status != CG_OK)
               ? cg_fail(err, status, "%s", ready->problem.message)
               : CG_OK;
}

static int compare_hits(const void *a, const void *b)
{
    const fused_hit *x = a, *y = b;
    return x->score != y->score ? COMPARE(y->score, x->score) : strcmp(y->uri, x->uri);
}

cg_status fused_search(fusion_result *out, session_store *store, const requester *who,
                       const view *v, const fusion_query *query, cg_error *err)
{
    *out = (fusion_result){0};
    fusion self = {out, store, who, v, query, 0};
    if (!query->source)
        add_code(&self);
    cg_status status = add_passages(&self, err);
    vec_sort(&out->hits, compare_hits);
    out->hits.len = MIN(out->hits.len, query->limit);
    return status;
}
