#include "analysis/tests/network.h"

#include <ctype.h>

#include "analysis/structure/roles.h"
#include "analysis/web/routes.h"
#include "graph/derived.h"
#include "graph/hierarchy.h"
#include "graph/origin.h"

enum {
    STEPS_FOR_EACH_NODE = 3 /* Roughly. */
};

typedef struct {
    const graph *g;
    network *out;
    resolver *r;
    VEC(network_link) fallbacks;
    u32_vec witnesses;    /* Per fallback: the id that, if used, makes it void. */
    VEC(uint8_t) is_used; /* Per id. */
    map handlers;         /* From a id to the file that declares a route for it. */
    map route_places;
    u32_vec nodes_of_terms;
} joiner;

static term_id node_for(joiner *self, uint64_t key)
{
    uint64_t *id = map_slot(&self->out->nodes, key);
    if (!*id) {
        *id = self->out->symbols.len;
        vec_push(&self->out->symbols, (symbol){0});
        vec_push(&self->is_used, false);
    }
    return *id;
}

static term_id symbol_node(joiner *self, term_role role, symbol s)
{
    return node_for(self, key_of_symbol(role, s.file, graph_decl(self->g, s)->key));
}

static term_id text_node(joiner *self, term_role role, file_id file, slice text)
{
    return node_for(
        self, key_of_hash(role, graph_ecosystem(self->g, file), text.len ? hash_text(text) : 0));
}

/* Routes. A handler is named where its route is declared, and still runs only for a request. */

static bool is_literal_part(slice part)
{
    for (size_t i = 0; i < part.len; i++)
        if (!isalnum((unsigned char)part.ptr[i]) && !char_is_among(part.ptr[i], "_-.~"))
            return false;
    return part.len;
}

/* Prefixes are often unknown, so a URL needs to share only this with a route. */
static slice last_literal_part(const char *path)
{
    slice last = {0};
    for (slice rest = slice_of(path), part; slice_next(&rest, '/', &part);) {
        part = slice_cut(part, slice_starts_with(part, "^"), part.len - slice_ends_with(part, "$"));
        last = is_literal_part(part) ? part : last;
    }
    return last;
}

static void add_request(joiner *self, term_id from, term_id gate, const route *served)
{
    symbol handler = served->handler;
    const decl *d = graph_decl(self->g, handler);
    network_link made = {from,
                         symbol_node(self, decl_is_class(d) ? TERM_EXPOSED : TERM_RUNS, handler),
                         gate, .kind = STEP_REQUEST, .confidence = CONFIDENCE_INFERRED};
    vec_push(&self->out->links, made);
    if (d->kind == DECL_METHOD) {
        made.to = symbol_node(self, TERM_EXISTS, graph_owner(self->g, handler));
        vec_push(&self->out->links, made);
    }
}

static void add_route(joiner *self, const route *served)
{
    map_add(&self->route_places, (uint64_t)served->file << 32 | served->at);
    symbol handler = served->handler;
    if (!handler.decl || symbol_is_test_code(self->g, handler))
        return;
    slice part = last_literal_part(served->path);
    add_request(self, text_node(self, part.len ? TERM_PATH_PART : TERM_URL, served->file, part), 0,
                served);
    add_request(self, text_node(self, TERM_REQUESTS, served->file, SLICE("")), 0, served);
    slice name = served->name ? slice_of(served->name) : graph_name(self->g, handler);
    if (name.len)
        add_request(self, text_node(self, TERM_WORD, served->file, name),
                    text_node(self, TERM_HAS_CLIENT, served->file, SLICE("")), served);
    for (term_role role = TERM_RUNS; role <= TERM_EXPOSED; role++)
        map_put(&self->handlers, symbol_node(self, role, handler), served->file);
}

static bool declares_route(const joiner *self, const network_link *made, term_role role)
{
    if (role == TERM_PATH_PART || role == TERM_URL)
        return map_get(&self->route_places, (uint64_t)made->file << 32 | made->at);
    return role <= TERM_EXPOSED && map_get(&self->handlers, made->to) == made->file &&
           (made->kind == STEP_VALUE || made->kind == STEP_TYPE || made->kind == STEP_LIBRARY);
}

/* Files. */

static void add_file(joiner *self, file_id file, const file_steps *steps)
{
    network *out = self->out;
    bool is_test_file = file_is_test(self->g, file);
    vec_zero(&self->nodes_of_terms, steps->terms.len);
    term_id *nodes = self->nodes_of_terms.items;
    for (term_id id = 1; id < steps->terms.len; id++) {
        nodes[id] = node_for(self, steps->terms.items[id].key);
        if (steps->terms.items[id].own)
            out->symbols.items[nodes[id]] = (symbol){file, steps->terms.items[id].own - 1};
    }
    vec_each(each, &steps->steps) {
        network_link made = {nodes[each->from], nodes[each->to], nodes[each->gate], file,
                             each->at,          each->kind,      each->confidence};
        term_role role = steps->terms.items[each->to].role;
        if (each->is_fallback) {
            vec_push(&self->fallbacks, made);
            vec_push(&self->witnesses, role == TERM_EXISTS ? made.to : nodes[steps->module]);
        } else if (!self->route_places.len || !declares_route(self, &made, role)) {
            vec_push(&out->links, made);
            self->is_used.items[made.to] |=
                !is_test_file && each->at && (role == TERM_EXISTS || each->kind == STEP_IMPORT);
        }
    }
    vec_each(test, &steps->tests)
        vec_push(&out->tests, (network_test){{file, test->decl}, nodes[test->root]});
}

static bool is_read_by_code(const graph *g, symbol variable)
{
    bool is_read = false;
    each_listed(each, use_vec, graph_uses, g, variable)
        is_read |= ref_names_target(each->ref) && each->ref->from &&
                   !symbol_equals(use_owner(*each), variable);
    return is_read;
}

/* A table of functions that no code names gets to its callers through a macro, a generated file or
 * the linker. So a call through one of its fields is taken to read it. */
static void add_unnamed_tables(joiner *self, symbol field, u32_vec *files)
{
    each_listed(store, use_vec, graph_uses_by, self->g, field, REF_STORES) {
        symbol table = use_owner(*store);
        if (graph_decl(self->g, table)->kind != DECL_VARIABLE || is_read_by_code(self->g, table))
            continue;
        vec_push(files, table.file);
        vec_push(&self->out->links,
                 (network_link){symbol_node(self, TERM_RUNS, field),
                                symbol_node(self, TERM_RUNS, table), .kind = STEP_LIBRARY,
                                .confidence = CONFIDENCE_POSSIBLE});
    }
}

/* Where files include each other, nothing is found by its name alone. So there a file counts only
 * if a test leads to it, and a large project is not read for the sake of a few tests. */
static bool *choose_files(joiner *self, const atomic_bool *cancelled)
{
    const graph *g = self->g;
    bool *is_chosen = cg_calloc(graph_file_limit(g), sizeof *is_chosen);
    u32_vec pending = {0};
    map called_fields = {0};
    each_of(file, graph_sources(g)) {
        is_chosen[*file] = graph_ecosystem(g, *file)->modules != MODULES_INCLUDES;
        if (!is_chosen[*file] && file_is_test(g, *file))
            vec_push(&pending, *file);
    }
    while (pending.len && !must_stop(cancelled)) {
        file_id file = vec_pop(&pending);
        if (is_chosen[file])
            continue;
        is_chosen[file] = true;
        const file_steps *steps = steps_of(g, file);
        vec_append(&pending, steps->files.items, steps->files.len);
        vec_each(edge, &steps->indirect_calls)
            if (map_add(&called_fields, (uint64_t)edge->target_file << 32 | edge->target_key))
                add_unnamed_tables(self, graph_target(g, edge), &pending);
    }
    map_free(&called_fields);
    vec_free(&pending);
    return is_chosen;
}

/* This rests on manifests, which a file's own steps may not. */
static void add_undeclared_imports(joiner *self, file_id file)
{
    const testing_rules *rules = &graph_ecosystem(self->g, file)->testing;
    if (!rules->is_undeclared || !file_is_test(self->g, file))
        return;
    resolver_start(self->r, file);
    each_of(module, graph_imports(self->g, file))
        if (module->kind == MODULE_EXTERNAL &&
            rules->is_undeclared(resolver_project(self->r), file, slice_of(module->name)))
            vec_push(&self->out->links,
                     (network_link){symbol_node(self, TERM_RUNS, (symbol){file, 0}),
                                    text_node(self, TERM_UNSEEN, file, SLICE("")),
                                    .kind = STEP_IMPORT, .confidence = CONFIDENCE_POSSIBLE});
}

static void add_files(joiner *self, const atomic_bool *cancelled)
{
    bool *is_chosen = choose_files(self, cancelled);
    uint32_t steps = 0;
    each_of(file, graph_sources(self->g))
        if (is_chosen[*file] && !must_stop(cancelled))
            steps += steps_of(self->g, *file)->steps.len;
    vec_reserve(&self->out->links, steps);
    map_reserve(&self->out->nodes, steps / STEPS_FOR_EACH_NODE);
    each_of(file, graph_sources(self->g)) {
        if (!is_chosen[*file] || must_stop(cancelled))
            continue;
        add_file(self, *file, steps_of(self->g, *file));
        add_undeclared_imports(self, *file);
    }
    free(is_chosen);
    for (uint32_t i = 0; i < self->fallbacks.len; i++)
        if (!self->is_used.items[self->witnesses.items[i]])
            vec_push(&self->out->links, self->fallbacks.items[i]);
}

/* Each test that has anything to run is the start of a link that holds. */
static void find_real_tests(joiner *self)
{
    vec_zero(&self->is_used, self->out->symbols.len);
    vec_each(each, &self->out->links)
        self->is_used.items[each->from] = true;
    vec_each(test, &self->out->tests)
        test->is_real = self->is_used.items[test->root];
}

static void free_network(void *data)
{
    network *self = data;
    map_free(&self->nodes);
    vec_free(&self->symbols);
    free(self->sets);
    vec_free(&self->links);
    free(self->first_links);
    vec_free(&self->tests);
    free(self);
}

static void *make_network(const graph *g, void *cancelled)
{
    const route_table *web = routes_of(g, cancelled);
    if (!web)
        return NULL;
    network *out = cg_calloc(1, sizeof *out);
    joiner self = {g, out, resolver_new_for_tables(g)};
    vec_push(&out->symbols, (symbol){0});
    vec_push(&self.is_used, false);
    term_id always = node_for(&self, key_of_hash(TERM_ALWAYS, NULL, 0));
    vec_each(served, &web->routes)
        add_route(&self, served);
    vec_each(place, &web->mounts)
        map_add(&self.route_places, *place);
    add_files(&self, cancelled);

    network_spread(out, always, cancelled);
    find_real_tests(&self);

    resolver_free(self.r);
    vec_free(&self.fallbacks);
    vec_free(&self.witnesses);
    vec_free(&self.is_used);
    map_free(&self.handlers);
    map_free(&self.route_places);
    vec_free(&self.nodes_of_terms);
    if (!must_stop(cancelled))
        return out;
    free_network(out);
    return NULL;
}

const network *network_of(const graph *g, const atomic_bool *cancelled)
{
    static const derivation networks = {make_network, free_network};
    return graph_derived(g, &networks, (void *)cancelled);
}
