/* spread.c: carries the tests along the links of a network, until no set grows. */
#include "analysis/tests/network.h"

/* A link as one of the two nodes that it follows from sees it. It is small, as it is read often. */
typedef struct {
    term_id to;
    term_id
        other : 30; /* The node that must hold too; for a link with no gate, the one that does. */
    bool is_guess : 1, loads : 1;
} arrow;

typedef struct {
    network *net;
    uint32_t *starts; /* Of each node's arrows. */
    arrow *arrows;
} spreader;

typedef struct {
    term_id id;
    uint32_t next; /* Among the arrows. */
} visit;

/* Turns counts, which lie two places late, into where each row ends, one place late. */
static void sum_counts(uint32_t *starts, uint32_t rows)
{
    for (uint32_t i = 2; i < rows + 2; i++)
        starts[i] += starts[i - 1];
}

static void list_arrows(spreader *self, term_id always)
{
    const network *net = self->net;
    uint32_t *starts = self->starts = cg_calloc(net->symbols.len + 2, sizeof *starts);
    vec_each(each, &net->links) {
        starts[each->from + 2]++;
        starts[each->gate + 2] += each->gate != 0;
    }
    sum_counts(starts, net->symbols.len);
    self->arrows = cg_malloc(starts[net->symbols.len + 1] * sizeof(arrow));
    vec_each(each, &net->links) {
        arrow made = {each->to, each->gate ? each->gate : always,
                      each->confidence == CONFIDENCE_POSSIBLE, each->kind == STEP_LOAD};
        self->arrows[starts[each->from + 1]++] = made;
        made.other = each->from;
        if (each->gate)
            self->arrows[starts[each->gate + 1]++] = made;
    }
}

/* Neighbouring files share a bit if there are too many. */
static void give_bits(network *self)
{
    uint32_t files = 0, nth = 0, room = SET_WORDS * 64 - FIRST_GROUP_BIT;
    vec_each(test, &self->tests)
        files += test == self->tests.items || test->test.file != test[-1].test.file;
    vec_each(test, &self->tests) {
        nth += test != self->tests.items && test->test.file != test[-1].test.file;
        test->bit = FIRST_GROUP_BIT + (files <= room ? nth : (uint64_t)nth * room / files);
        set_add(&self->sets[test->root], test->bit);
        set_add(&self->sets[test->root], BIT_OF_KNOWN);
    }
}

/* The nodes that the tests may lead to, each before those that it leads to but for cycles. In this
 * order a set is mostly whole by the time that it is passed on. */
static u32_vec order_nodes(const spreader *self, term_id always)
{
    const network *net = self->net;
    bool *is_seen = cg_calloc(net->symbols.len, sizeof *is_seen);
    u32_vec finished = {0};
    VEC(visit) path = {0};
    for (uint32_t i = 0; i <= net->tests.len; i++) {
        term_id root = i < net->tests.len ? net->tests.items[i].root : always;
        if (!is_seen[root])
            vec_push(&path, (visit){root, self->starts[root]});
        is_seen[root] = true;
        while (path.len) {
            visit *top = &vec_last(&path);
            if (top->next == self->starts[top->id + 1]) {
                vec_push(&finished, vec_pop(&path).id);
                continue;
            }
            term_id to = self->arrows[top->next++].to;
            if (!is_seen[to])
                vec_push(&path, (visit){to, self->starts[to]});
            is_seen[to] = true;
        }
    }
    vec_free(&path);
    free(is_seen);
    return finished;
}

static inline test_set carried_by(arrow way, const test_set *own, const test_set *other)
{
    test_set carried;
    for (int i = 0; i < SET_WORDS; i++)
        carried.words[i] = own->words[i] & other->words[i];
    carried.words[0] &= ~((uint64_t)way.is_guess << BIT_OF_KNOWN);
    return way.loads ? (test_set){{1 << BIT_OF_LOADING}} : carried;
}

/* False if no set grew. */
static bool pass_on(const spreader *self, const u32_vec *reversed, bool *has_grown)
{
    test_set *sets = self->net->sets;
    bool is_any = false;
    for (uint32_t nth = reversed->len; nth--;) {
        term_id id = reversed->items[nth];
        if (!has_grown[id])
            continue;
        has_grown[id] = false;
        test_set own = sets[id];
        for (const arrow *way = self->arrows + self->starts[id];
             way < self->arrows + self->starts[id + 1]; way++) {
            test_set carried = carried_by(*way, &own, &sets[way->other]);
            if (set_add_all(&sets[way->to], &carried))
                is_any = has_grown[way->to] = true;
        }
    }
    return is_any;
}

static bool holds(const network *self, const bool *is_reached, const network_link *each)
{
    return is_reached[each->from] &&
           (!each->gate || sets_meet(&self->sets[each->from], &self->sets[each->gate]));
}

static void keep_holding_links(network *self)
{
    bool *is_reached = cg_malloc(self->symbols.len * sizeof *is_reached);
    for (term_id id = 0; id < self->symbols.len; id++)
        is_reached[id] = sets_meet(&self->sets[id], &self->sets[id]);
    vec_keep(each, &self->links, holds(self, is_reached, each));
    free(is_reached);

    uint32_t *starts = self->first_links = cg_calloc(self->symbols.len + 2, sizeof *starts);
    vec_each(each, &self->links)
        starts[each->to + 2]++;
    sum_counts(starts, self->symbols.len);
    network_link *sorted = cg_malloc(self->links.len * sizeof *sorted);
    vec_each(each, &self->links)
        sorted[starts[each->to + 1]++] = *each;
    free(self->links.items);
    self->links.items = sorted;
    self->links.cap = self->links.len;
}

void network_spread(network *net, term_id always, const atomic_bool *cancelled)
{
    spreader self = {net};
    net->sets = cg_calloc(net->symbols.len, sizeof *net->sets);
    bool *has_grown = cg_calloc(net->symbols.len, sizeof *has_grown);
    give_bits(net);
    vec_each(test, &net->tests)
        has_grown[test->root] = true;
    memset(&net->sets[always], 0xFF, sizeof(test_set));
    has_grown[always] = true;

    list_arrows(&self, always);
    u32_vec reversed = order_nodes(&self, always);
    while (!must_stop(cancelled) && pass_on(&self, &reversed, has_grown))
        continue;
    keep_holding_links(net);
    vec_free(&reversed);
    free(has_grown);
    free(self.starts);
    free(self.arrows);
}
