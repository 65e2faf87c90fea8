/* symbols.c: a document's outline, and the search for symbols by name. */
#include "analysis/navigate/present.h"
#include "analysis/search/fuzzy.h"
#include "graph/hierarchy.h"
#include "server/lsp/params.h"
#include "server/lsp/request.h"

/* Clients ask again as the user types, so more would only be scrolled past. */
enum {
    MAX_MATCHES = 200
};

/* A SymbolInformation. */
static void write_flat(lsp_request *self, symbol s)
{
    jw_object(&self->out, NULL);
    request_write_name(self, s, false);
    request_write_location(self, "location", s.file,
                           self->file ? graph_decl(self->graph, s)->extent
                                      : decl_name_span(graph_facts(self->graph, s.file), s.decl));
    strbuf container = {0};
    symbol owner = graph_owner(self->graph, s);
    if (owner.decl)
        present_qualified_name(&container, self->graph, owner);
    if (container.len)
        jw_slice(&self->out, "containerName", strbuf_slice(&container));
    strbuf_free(&container);
    jw_end_object(&self->out);
}

static void write_members(lsp_request *self, decl_id parent, slice text);

/* A DocumentSymbol. A member of an extension is not listed under its type, so its name says which.
 */
static void write_tree(lsp_request *self, decl_id id, slice text)
{
    const decl *decls = self->facts->decls;
    symbol s = {self->file, id};
    strbuf signature = {0};
    present_signature(&signature, self->facts, id, text);

    jw_object(&self->out, NULL);
    request_write_name(self, s, decls[decls[id].parent].kind == DECL_EXTENSION);
    jw_slice(&self->out, "detail", strbuf_slice(&signature));
    request_write_extent(self, s);
    jw_array(&self->out, "children");
    write_members(self, id, text);
    jw_end_array(&self->out);
    jw_end_object(&self->out);
    strbuf_free(&signature);
}

/* The members of what is no symbol, such as a closure, take its place. */
static void write_members(lsp_request *self, decl_id parent, slice text)
{
    each_member(id, self->facts, parent) {
        if (decl_is_symbol(&self->facts->decls[id]))
            write_tree(self, id, text);
        else
            write_members(self, id, text);
    }
}

cg_status lsp_document_symbol(lsp_request *self)
{
    bool as_tree = self->server->client.symbol_trees;
    self->unknown_kinds = ~self->server->client.outline_kinds;
    jw_array(&self->out, NULL);
    if (as_tree)
        write_members(self, 0, request_text(self, self->file));
    for (decl_id id = 1; !as_tree && id < self->facts->decl_count; id++)
        if (decl_is_symbol(&self->facts->decls[id]))
            write_flat(self, (symbol){self->file, id});
    jw_end_array(&self->out);
    return CG_OK;
}

/* Search. */

typedef struct {
    uint64_t rank;
    uint32_t order; /* In which it was found: by folder, path and place. */
    lsp_request *part;
    symbol found;
} match;

typedef struct {
    slice owner, name; /* "Class.method" has both. */
    VEC(match) best;
    uint64_t cutoff; /* A match must rank above it to be among the best. */
    uint32_t seen;
    map visited; /* Files, by the hash of their absolute path. */
} search;

static search search_for(slice query)
{
    query = slice_trim(query);
    size_t start = query.len;
    while (start && query.ptr[start - 1] != '.' && query.ptr[start - 1] != ':')
        start--;
    size_t end = start;
    while (end && (query.ptr[end - 1] == '.' || query.ptr[end - 1] == ':'))
        end--;
    return (search){slice_cut(query, 0, end), .name = slice_cut(query, start, query.len)};
}

static int compare_matches(const void *left, const void *right)
{
    const match *a = left, *b = right;
    return a->rank != b->rank ? COMPARE(b->rank, a->rank) : COMPARE(a->order, b->order);
}

static void keep_best(search *self)
{
    vec_sort(&self->best, compare_matches);
    if (self->best.len >= MAX_MATCHES) {
        self->best.len = MAX_MATCHES;
        self->cutoff = vec_last(&self->best).rank;
    }
}

static uint32_t owner_score(const search *self, const graph *g, symbol s)
{
    strbuf owner = {0};
    present_qualified_name(&owner, g, graph_owner(g, s));
    uint32_t score = fuzzy_score(self->owner, strbuf_slice(&owner));
    strbuf_free(&owner);
    return score;
}

/* Among equal names, definitions rank first, then what is not in a test, then types and functions.
 */
static void search_file(search *self, lsp_request *part, file_id file)
{
    const graph *g = part->graph;
    const facts *f = graph_facts(g, file);
    const ecosystem *rules = graph_language(g, file)->ecosystem;
    bool in_tests = rules->is_test_path && rules->is_test_path(slice_of(graph_path(g, file)));
    for (decl_id id = 1; id < f->decl_count; id++) {
        const decl *d = &f->decls[id];
        uint64_t fit = decl_is_symbol(d) ? fuzzy_score(self->name, facts_string(f, d->name)) : 0;
        if (fit && self->owner.len)
            fit *= owner_score(self, g, (symbol){file, id});
        uint64_t rank =
            fit << 3 | !(d->flags & DECL_PROTOTYPE) << 2 | !in_tests << 1 | !decl_holds_value(d);
        if (!fit || rank <= self->cutoff)
            continue;
        vec_push(&self->best, (match){rank, self->seen++, part, {file, id}});
        if (self->best.len == 2 * MAX_MATCHES)
            keep_best(self);
    }
}

/* The graphs of several folders may hold one file. */
static bool is_first_visit(search *self, const lsp_request *part, file_id file)
{
    arena pool = {0};
    slice root = slice_of(workspace_root(part->folder->base)),
          path = slice_of(graph_path(part->graph, file));
    bool is_first = part->context->folders.len == 1 ||
                    map_add(&self->visited, hash_text(slice_of(path_join(&pool, root, path))));
    arena_free(&pool);
    return is_first;
}

/* A folder that cannot be indexed leaves the others to answer. */
static cg_status search_folder(search *self, lsp_request *part, const folder_context *folder)
{
    cg_status status = request_enter_folder(part, folder, NEEDS_GRAPH);
    if (status != CG_OK && status != CG_ECANCELLED) {
        events_warn_unindexed(part->server, &part->error);
        return CG_OK;
    }
    file_list files = status == CG_OK ? graph_sources(part->graph) : (file_list){0};
    for (uint32_t i = 0; i < files.len && !*part->cancelled; i++)
        if (settings_navigate(&part->context->client_settings,
                              graph_language(part->graph, files.items[i])) &&
            is_first_visit(self, part, files.items[i]))
            search_file(self, part, files.items[i]);
    return *part->cancelled ? CG_ECANCELLED : CG_OK;
}

static void write_matches(lsp_request *self, search *found)
{
    keep_best(found);
    in_array(&self->out, NULL)
        vec_each(each, &found->best) {
            strbuf_truncate(&each->part->out, 0);
            write_flat(each->part, each->found);
            jw_raw(&self->out, NULL, strbuf_slice(&each->part->out));
        }
}

cg_status lsp_workspace_symbol(lsp_request *self)
{
    slice query;
    cg_status status = param_string(&query, self->params, "query", &self->error);
    search found = search_for(query);

    /* Each folder answers as a request of its own. */
    uint32_t count = self->context->folders.len;
    lsp_request *parts = cg_calloc(count + 1, sizeof *parts);
    for (uint32_t i = 0; i < count && status == CG_OK; i++) {
        parts[i] = (lsp_request){self->server, self->context, .cancelled = self->cancelled,
                                 .unknown_kinds = ~self->server->client.search_kinds};
        status = search_folder(&found, &parts[i], &self->context->folders.items[i]);
    }
    write_matches(self, &found);

    for (uint32_t i = 0; i < count; i++) {
        view_close(parts[i].view);
        request_free(&parts[i]);
    }
    free(parts);
    map_free(&found.visited);
    vec_free(&found.best);
    return status;
}
