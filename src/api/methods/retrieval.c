/* retrieval.c: one ranking of symbols, their neighbours, docs and memories.
 *
 * The scores of code and of prose cannot be compared, so the lists are fused by reciprocal rank. */
#include "analysis/navigate/calls.h"
#include "analysis/navigate/present.h"
#include "analysis/search/search.h"
#include "api/methods/stored.h"
#include "assist/sessions/backlog.h"
#include "assist/sessions/context.h"
#include "assist/sessions/memory.h"
#include "assist/sessions/texts.h"

enum {
    CONTRACT_VERSION = 1,
    RANK_OFFSET = 4,     /* The higher it is, the less the first ranks stand out. */
    SEEDS = 3,           /* The best symbols, whose neighbours are candidates. */
    NEIGHBOURS_EACH = 3, /* Callers, and as many callees. */
    MAX_WITHHELD = 1000, /* After so many memories that are not current, the search ends. */
};

static const double neighbour_share = 0.5;

typedef struct {
    const char *uri, *kind;
    double score;
    symbol symbol;   /* For code... */
    const char *via; /* ...with how it is related to a match, if it is a neighbour. */
    passage text;    /* For the rest. */
    memory_state state;
} candidate;

typedef struct {
    request *rq;
    session_store *store;
    uint32_t limit, texts, withheld;
    VEC(candidate) found;
} fusion;

static double score_at(uint32_t rank)
{
    return (double)RANK_OFFSET / (RANK_OFFSET + rank);
}

static void add_symbol(fusion *self, symbol s, double score, const char *via)
{
    request *rq = self->rq;
    const char *uri = resource_uri(&rq->pool, resource_of_symbol(&rq->pool, rq->graph, s));
    vec_each(known, &self->found) {
        if (strcmp(known->uri, uri) == 0) {
            known->score = MAX(known->score, score);
            return;
        }
    }
    vec_push(&self->found,
             (candidate){uri, via ? "neighbour" : "symbol", score, .symbol = s, .via = via});
}

static void add_neighbours(fusion *self, symbol seed, double score, bool callers)
{
    const graph *g = self->rq->graph;
    const char *via = arena_format(&self->rq->pool, "%s %s", callers ? "calls" : "called by",
                                   graph_name(g, seed).ptr);
    call_set calls = {0};
    (callers ? calls_to : calls_from)(g, seed, &calls);
    uint32_t start = self->found.len;
    for (uint32_t i = 0; i < calls.sites.len && self->found.len - start < NEIGHBOURS_EACH; i++) {
        symbol other =
            callers ? call_site_caller(&calls.sites.items[i]) : calls.sites.items[i].callee;
        if (other.decl && !graph_is_library(g, other.file))
            add_symbol(self, other, score, via);
    }
    call_set_free(&calls);
}

static void add_code(fusion *self)
{
    request *rq = self->rq;
    search_query query = {.text = slice_of(member_text(rq->params, "query")),
                          .cancelled = rq->client->cancelled};
    search_hit_vec hits = {0};
    search_symbols(rq->view, &query, &hits);
    for (uint32_t i = 0; i < MIN(hits.len, self->limit); i++)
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
    request *rq = self->rq;
    candidate next = {resource_uri(&rq->pool, found.where),
                      found.where.folder == FOLDER_DOCS ? "doc" : "source", score_at(self->texts),
                      .text = found};
    if (found.where.folder == FOLDER_MEMORIES) {
        next.kind = "memory";
        next.state = memory_state_of(self->store, rq->view, found.where.name);
    }
    const char *policy = member_text(rq->params, "memories");
    bool is_wanted =
        next.state.status == MEMORY_CURRENT || strcmp(policy, "all") == 0 ||
        (next.state.status == MEMORY_NEEDS_REVIEW && strcmp(policy, "include_needs_review") == 0);
    if (!is_wanted)
        return ++self->withheld < MAX_WITHHELD;
    vec_push(&self->found, next);
    return ++self->texts < self->limit && !request_is_cancelled(rq);
}

static void write_readiness(request *rq, const char *mode, const char *problem)
{
    jw_string(rq->out, "readiness_mode", mode);
    if (problem)
        jw_string(rq->out, "problem", problem);
}

/* A store that fails leaves the code to answer, unless only an ingested source was asked about. */
static cg_status add_texts(fusion *self, const char *source_id)
{
    request *rq = self->rq;
    if (source_id)
        texts_catch_up(self->store, source_id);
    session_begin(self->store, SESSION_WRITE);
    bool is_open = !session_failed(self->store);
    if (*param_session(rq))
        context_require(self->store, param_session(rq), NEED_ACTIVE);
    if (source_id && !texts_read(self->store, NULL, (resource){FOLDER_SOURCES, source_id}))
        session_refuse(self->store, CG_ENOTFOUND, "nothing was ingested as %s", source_id);
    if (source_id || session_failed(self->store))
        jw_int(rq->out, "skippedDocs", 0);
    else
        texts_sync_docs(self->store, rq->base, rq->out);
    texts_search(self->store, member_text(rq->params, "query"), source_id, take_passage, self);
    bool has_backlog = backlog_size(self->store);
    cg_status status = session_finish(self->store, rq->err);
    if (has_backlog)
        backlog_start(rq->base, rq->client->settings);
    bool is_refusal = is_open && (status == CG_ENOTFOUND || status == CG_EREFUSED);
    if (is_refusal || (source_id && status != CG_OK))
        return status;
    write_readiness(rq, status == CG_OK ? "full" : "graph_only",
                    status == CG_OK ? NULL : rq->err->message);
    jw_int(rq->out, "withheldMemories", self->withheld);
    return CG_OK;
}

static void write_code(request *rq, symbol s)
{
    const facts *file = graph_facts(rq->graph, s.file);
    strbuf signature = {0};
    slice text = view_text(rq->view, s.file);
    if (s.decl && text.ptr)
        present_signature(&signature, file, s.decl, text);
    jw_string(rq->out, "path", graph_path(rq->graph, s.file));
    jw_int(rq->out, "line", lines_line_of(&file->lines, file->decls[s.decl].at) + 1);
    jw_string(rq->out, "excerpt", strbuf_text(&signature));
    strbuf_free(&signature);
}

static void write_candidate(request *rq, const candidate *c)
{
    jw_object(rq->out, NULL);
    jw_string(rq->out, "uri", c->uri);
    jw_string(rq->out, "kind", c->kind);
    jw_double(rq->out, "score", c->score);
    if (c->via)
        jw_string(rq->out, "via", c->via);
    if (c->symbol.file) {
        write_code(rq, c->symbol);
    } else {
        if (c->text.where.folder == FOLDER_DOCS)
            jw_string(rq->out, "path", c->text.where.name);
        if (c->text.where.folder == FOLDER_MEMORIES)
            memory_write_state(rq->out, c->state);
        jw_int(rq->out, "line", c->text.line);
        jw_string(rq->out, "excerpt", c->text.excerpt);
    }
    jw_end_object(rq->out);
}

static int compare_candidates(const void *a, const void *b)
{
    const candidate *x = a, *y = b;
    return x->score != y->score ? COMPARE(y->score, x->score) : strcmp(y->uri, x->uri);
}

cg_status write_candidates(request *rq)
{
    const char *source_id = json_object_get_string(member(rq->params, "source"));
    fusion self = {rq, request_store(rq), .limit = member_int(rq->params, "limit")};
    if (!source_id)
        add_code(&self);
    cg_status status = add_texts(&self, source_id);
    vec_sort(&self.found, compare_candidates);
    jw_array(rq->out, "candidates");
    for (uint32_t i = 0; i < MIN(self.found.len, self.limit); i++)
        write_candidate(rq, &self.found.items[i]);
    jw_end_array(rq->out);
    vec_free(&self.found);
    session_store_close(self.store);
    return status;
}

static void show_problem(page *out, json_object *result)
{
    if (member(result, "problem"))
        page_write(out, STYLE_WARNING, "Only the graph is available: %s\n",
                   member_text(result, "problem"));
    if (member_int(result, "skippedDocs"))
        page_write(out, STYLE_FAINT, "Docs that are too large or unreadable: %d.\n",
                   member_int(result, "skippedDocs"));
    each_item(doc, member(result, "skipped"))
        page_write(out, STYLE_FAINT, "  %s: %s\n", member_text(doc, "path"),
                   member_text(doc, "cause"));
}

void show_candidates(page *out, json_object *result)
{
    each_item(each, member(result, "candidates")) {
        page_write(out, STYLE_NAME, "%s", member_text(each, "uri"));
        page_write(out, STYLE_PLACE, "  %s%s%d", member_text(each, "path"),
                   member(each, "path") ? ":" : "line ", member_int(each, "line"));
        page_write(out, STYLE_FAINT, "%s%s\n", member(each, "via") ? "  " : "",
                   member_text(each, "via"));
        slice rest = slice_of(member_text(each, "excerpt"));
        for (slice line; slice_next(&rest, '\n', &line);)
            if (slice_trim(line).len)
                page_write(out, STYLE_PLAIN, "  %.*s\n", SLICE_ARGS(slice_trim(line)));
        show_memory_warning(out, each);
    }
    if (!item_count(member(result, "candidates")))
        page_write(out, STYLE_PLAIN, "Nothing matches.\n");
    if (member_int(result, "withheldMemories"))
        page_write(out, STYLE_FAINT,
                   "Matching memories that are not current: at least %d; set `memories` to all to "
                   "see them.\n",
                   member_int(result, "withheldMemories"));
    show_problem(out, result);
}

static void check_sync(request *rq, session_store *store)
{
    if (!session_failed(store))
        texts_sync_docs(store, rq->base, rq->out);
    int64_t pending = backlog_size(store);
    jw_int(rq->out, "pending", pending);
    texts_write_jobs(store, rq->out, NULL);
    if (!session_failed(store))
        write_readiness(rq, pending ? "sync_pending" : "full", NULL);
}

static cg_status run_sync_status(request *rq)
{
    size_t start = rq->out->len;
    if (with_store(rq, SESSION_WRITE, check_sync) != CG_OK) {
        strbuf_truncate(rq->out, start);
        write_readiness(rq, "graph_only", rq->err->message);
    }
    session_store *store = request_store(rq);
    string_vec damaged = {0};
    session_store_set_aside(store, &damaged);
    jw_int(rq->out, "contract_version", CONTRACT_VERSION);
    jw_string(rq->out, "store", session_store_path(store));
    jw_array(rq->out, "setAside");
    vec_each(path, &damaged)
        jw_string(rq->out, NULL, *path);
    jw_end_array(rq->out);
    string_vec_free(&damaged);
    session_store_close(store);
    return CG_OK;
}

static void show_sync_status(page *out, json_object *result)
{
    page_heading(out, "%s (contract version %d)", member_text(result, "readiness_mode"),
                 member_int(result, "contract_version"));
    page_write(out, STYLE_PLAIN, "Store: %s\n", member_text(result, "store"));
    if (member_int(result, "pending"))
        page_write(out, STYLE_PLAIN, "Being indexed: %d.\n", member_int(result, "pending"));
    show_jobs(out, result);
    each_item(path, member(result, "setAside"))
        page_write(out, STYLE_WARNING, "Damaged and set aside: %s\n", json_object_get_string(path));
    show_problem(out, result);
}

METHOD(fusedSearch, NEEDS_GRAPH, write_candidates, show_candidates);
METHOD(contextFetch, NEEDS_GRAPH, write_candidates, show_candidates);
METHOD(contextSyncStatus, NEEDS_NOTHING, run_sync_status, show_sync_status);
