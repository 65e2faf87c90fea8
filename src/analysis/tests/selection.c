/* selection.c: searches the network backwards, the cheapest links first. */
#include "analysis/tests/selection.h"

#include "analysis/navigate/present.h"
#include "analysis/structure/roles.h"
#include "analysis/tests/network.h"
#include "base/path.h"

/* The cost says how unlikely it is that a test takes the step. */
static const struct {
    const char *use;
    uint8_t cost;
} kinds[STEP_KIND_COUNT] = {
    [STEP_INTERNAL] = {"setup", 1},    [STEP_CALL] = {"call", 1},
    [STEP_READ] = {"read", 1},         [STEP_TYPE] = {"type", 3},
    [STEP_VALUE] = {"value", 2},       [STEP_DISPATCH] = {"dispatch", 2},
    [STEP_IMPLICIT] = {"implicit", 3}, [STEP_FIXTURE] = {"fixture", 1},
    [STEP_SETUP] = {"setup", 1},       [STEP_NAME] = {"name", 4},
    [STEP_LIBRARY] = {"library", 5},   [STEP_REQUEST] = {"request", 1},
    [STEP_IMPORT] = {"import", 6},     [STEP_LOAD] = {"import", 6},
};

enum {
    COSTS_PENDING = 8, /* More than any step costs. */
    IS_GOAL = UINT32_MAX,
};

typedef struct {
    const graph *g;
    const network *net;
    u32_vec goals;
    test_set wanted;
    uint32_t *costs;  /* Per id: 1 + the least so far, or 0. */
    uint32_t *onward; /* Per id: 1 + the link that is on the way, or IS_GOAL. */
} search;

static term_id symbol_node(const network *net, const graph *g, term_role role, symbol s)
{
    return map_get(&net->nodes, key_of_symbol(role, s.file, graph_decl(g, s)->key));
}

typedef struct {
    const network_link *items;
    uint32_t len;
} link_list;

static link_list links_to(const network *net, term_id id)
{
    return (link_list){net->links.items + net->first_links[id],
                       net->first_links[id + 1] - net->first_links[id]};
}

/* The goals. */

static term_id text_node(const network *net, term_role role, const ecosystem *rules, slice text)
{
    return map_get(&net->nodes, key_of_hash(role, rules, text.len ? hash_text(text) : 0));
}

static bool is_reached(const network *net, term_id id)
{
    return sets_meet(&net->sets[id], &net->sets[id]);
}

/* False if no test reaches the term, in any ecosystem. */
static bool add_text_goal(search *self, term_role role, slice text)
{
    uint32_t before = self->goals.len;
    for (size_t i = 0; i < language_count(); i++) {
        term_id id = text_node(self->net, role, languages[i]->ecosystem, text);
        if (is_reached(self->net, id))
            vec_push(&self->goals, id);
    }
    return self->goals.len > before;
}

/* A file is named by its name, with or without its extension. One that no string names may be found
 * by a pattern or in a listing, so its nearest folder that is named stands for it, and failing that
 * its extension. */
static void add_data_goals(search *self, slice path)
{
    slice name = path_name(path), stem = path_without_extension(name);
    bool is_found = add_text_goal(self, TERM_PATH_PART, name);
    add_text_goal(self, TERM_PATH_PART, stem);
    if (!is_found)
        add_text_goal(self, TERM_WORD, stem);
    for (slice folder = path_folder(path); !is_found && folder.len; folder = path_folder(folder)) {
        is_found = add_text_goal(self, TERM_PATH_PART, path_name(folder));
        is_found |= add_text_goal(self, TERM_WORD, path_name(folder));
    }
    if (!is_found)
        add_text_goal(self, TERM_EXTENSION, path_extension(name));
}

/* The network has no dependencies, so the symbol of one is reached where it is used. */
static void add_symbol_goals(search *self, const graph *g, symbol s)
{
    if (graph_is_dependency(g, s.file)) {
        each_listed(each, use_vec, graph_uses, g, s)
            if (each->ref->kind != REF_IMPORT)
                add_symbol_goals(self, g, use_owner(*each));
        return;
    }
    vec_push(&self->goals, symbol_node(self->net, self->g, TERM_RUNS, s));
    vec_push(&self->goals, symbol_node(self->net, self->g, TERM_INHERITED, s));
}

static void list_goals(search *self, const test_subjects *changed)
{
    vec_each(s, &changed->symbols)
        add_symbol_goals(self, changed->graph, *s);
    vec_each(path, &changed->data_files)
        add_data_goals(self, slice_of(*path));
    if (changed->has_template) {
        add_text_goal(self, TERM_REFLECTS, SLICE(""));
        add_text_goal(self, TERM_DISCOVERS, SLICE(""));
    }
    vec_each(each, &changed->folders)
        vec_each(test, &self->net->tests)
            if ((!each->rules || each->rules == graph_ecosystem(self->g, test->test.file)) &&
                path_is_within(slice_of(graph_path(self->g, test->test.file)), each->folder))
                vec_push(&self->goals, test->root);
    vec_keep(goal, &self->goals, *goal);
}

/* A goal that runs while a module is loaded does so for all the tests that load it. */
static void find_wanted(search *self)
{
    const network *net = self->net;
    u32_vec pending = {0};
    bool *is_seen = cg_calloc(net->symbols.len, sizeof *is_seen);
    vec_each(goal, &self->goals) {
        set_add_all(&self->wanted, &net->sets[*goal]);
        vec_push(&pending, *goal);
    }
    while (pending.len) {
        term_id id = vec_pop(&pending);
        if (!set_has(&net->sets[id], BIT_OF_LOADING))
            continue;
        each_of(each, links_to(net, id)) {
            if (each->kind == STEP_LOAD) {
                set_add_all(&self->wanted, &net->sets[each->from]);
            } else if (!is_seen[each->from] &&
                       (!each->gate || set_has(&net->sets[each->gate], BIT_OF_LOADING))) {
                is_seen[each->from] = true;
                vec_push(&pending, each->from);
            }
        }
    }
    self->wanted.words[0] &= ~((uint64_t)1 << BIT_OF_KNOWN);
    vec_free(&pending);
    free(is_seen);
}

/* The search. */

static void search_back(search *self, const atomic_bool *cancelled)
{
    const network *net = self->net;
    bool *is_wanted = cg_malloc(net->symbols.len * sizeof *is_wanted);
    for (term_id id = 0; id < net->symbols.len; id++)
        is_wanted[id] = !id || sets_meet(&net->sets[id], &self->wanted);
    u32_vec pending[COSTS_PENDING] = {0};
    uint32_t left = self->goals.len;
    vec_each(goal, &self->goals) {
        self->costs[*goal] = 1;
        self->onward[*goal] = IS_GOAL;
        vec_push(&pending[1], *goal);
    }
    for (uint32_t cost = 1; left && !must_stop(cancelled); cost++) {
        u32_vec *due = &pending[cost % COSTS_PENDING];
        vec_each(id, due)
            each_of(each, links_to(net, self->costs[*id] == cost ? *id : 0)) {
                uint32_t total = cost + kinds[each->kind].cost, known = self->costs[each->from];
                if ((known && known <= total) || !is_wanted[each->from] || !is_wanted[each->gate])
                    continue;
                self->costs[each->from] = total;
                self->onward[each->from] = each - net->links.items + 1;
                vec_push(&pending[total % COSTS_PENDING], each->from);
                left++;
            }
        left -= due->len;
        due->len = 0;
    }
    for (size_t i = 0; i < COSTS_PENDING; i++)
        vec_free(&pending[i]);
    free(is_wanted);
}

static const network_link *onward_link(const test_selection *self, term_id id)
{
    return self->onward[id] == IS_GOAL ? NULL : &self->network->links.items[self->onward[id] - 1];
}

/* A path shows symbols and modules, and where it ends. */
static bool is_shown(const graph *g, const test_selection *self, term_id id)
{
    symbol s = self->network->symbols.items[id];
    return self->onward[id] == IS_GOAL || (s.file && (!s.decl || decl_is_symbol(graph_decl(g, s))));
}

static int compare_tests(const void *left, const void *right, void *context)
{
    const search *self = context;
    const chosen_test *a = left, *b = right;
    if (self->costs[a->root] != self->costs[b->root])
        return COMPARE(self->costs[a->root], self->costs[b->root]);
    return COMPARE(a->place, b->place);
}

void tests_select(const test_subjects *changed, const atomic_bool *cancelled, test_selection *out)
{
    const graph *g = out->graph = changed->graph;
    search self = {g, network_of(g, cancelled)};
    if (!self.net)
        return;
    out->network = self.net;
    self.costs = cg_calloc(self.net->symbols.len, sizeof *self.costs);
    out->onward = self.onward = cg_calloc(self.net->symbols.len, sizeof *self.onward);
    list_goals(&self, changed);
    find_wanted(&self);
    search_back(&self, cancelled);

    map former = {0};
    vec_each(s, &changed->former_tests)
        map_add(&former, symbol_number(*s));
    vec_each(test, &self.net->tests) {
        chosen_test chosen = {test->test, .place = out->all.len, .root = test->root};
        if (test->is_real)
            vec_push(&out->all, test->test);
        bool reaches = self.costs[test->root] && set_has(&self.wanted, test->bit);
        if (!test->is_real || (!reaches && !map_get(&former, symbol_number(test->test))))
            continue;
        if (!reaches) {
            self.costs[test->root] = UINT32_MAX;
            self.onward[test->root] = IS_GOAL;
        }
        chosen.has_no_path = self.onward[test->root] == IS_GOAL;
        vec_push(&out->tests, chosen);
    }
    vec_sort_with(&out->tests, compare_tests, &self);
    map_free(&former);
    free(self.costs);
    vec_free(&self.goals);
}

void test_selection_free(test_selection *self)
{
    vec_free(&self->tests);
    vec_free(&self->all);
    free(self->onward);
    *self = (test_selection){0};
}

confidence test_path(const test_selection *self, const chosen_test *test, test_hop_vec *out)
{
    const graph *g = self->graph;
    symbol from = test->test;
    const network_link *written = NULL;
    step_kind kind = STEP_INTERNAL;
    confidence weakest = CONFIDENCE_EXACT;
    for (const network_link *each = onward_link(self, test->root); each;
         each = onward_link(self, each->to)) {
        weakest = MAX(weakest, each->confidence);
        kind = MAX(kind, each->kind);
        written = !written && each->at ? each : written;
        if (!is_shown(g, self, each->to))
            continue;
        symbol to = self->network->symbols.items[each->to];
        vec_push(out, (test_hop){to, kinds[kind].use, written ? written->file : from.file,
                                 written ? written->at : graph_decl(g, from)->at});
        from = to;
        written = NULL;
        kind = STEP_INTERNAL;
    }
    return weakest;
}

test_reach test_reach_of(const graph *g, symbol s, const atomic_bool *cancelled)
{
    const network *net = network_of(g, cancelled);
    const test_set *set = net ? &net->sets[symbol_node(net, g, TERM_RUNS, s)] : NULL;
    return !set || !sets_meet(set, set) ? REACHED_BY_NO_TEST
           : set_has(set, BIT_OF_KNOWN) ? REACHED_BY_A_TEST
                                        : REACHED_PERHAPS;
}

bool symbol_lacks_test(const graph *g, symbol s, const atomic_bool *cancelled)
{
    return decl_is_measured(graph_facts(g, s.file), s.decl) && !symbol_is_test_code(g, s) &&
           !test_reach_of(g, s, cancelled);
}

bool tests_exist(const graph *g, const atomic_bool *cancelled)
{
    const network *net = network_of(g, cancelled);
    for (uint32_t i = 0; net && i < net->tests.len; i++)
        if (net->tests.items[i].is_real)
            return true;
    return false;
}

bool tests_may_read(const graph *g, slice path, const atomic_bool *cancelled)
{
    const network *net = network_of(g, cancelled);
    return net && is_reached(net, text_node(net, TERM_PATH_PART, NULL, path_name(path)));
}
