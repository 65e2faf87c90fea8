#include "graph/walk.h"

#include "base/strbuf.h"
#include "support/project.h"
#include "support/suite.h"

static const char code[] = "class Base:\n"
                           "    def run(self): ...\n"
                           "class Job(Base):\n"
                           "    def __init__(self): setup()\n"
                           "    def run(self): leaf()\n"
                           "def setup(): ...\n"
                           "def leaf(): ...\n"
                           "def start(job: Base): job.run()\n"
                           "def guess(thing): thing.leaf()\n"
                           "def make(): return Job()\n"
                           "def infer(): make().run()\n"
                           "def top(): start(make()); top()\n";

static graph *g;

static void make_graph(void)
{
    test_project files = {0};
    project_put(&files, SLICE("a.py"), slice_of(code));
    g = project_graph(&files, 1);
    project_free(&files);
}

static void free_graph(void)
{
    graph_release(g);
}

static symbol named(const char *name)
{
    symbol_vec found = {0};
    graph_named(g, slice_of(name), &found);
    symbol last = vec_last(&found);
    vec_free(&found);
    return last;
}

/* Walks from `start`, and checks the name and depth of each further step, and how the walk ends. */
static void check(hop_query query, const char *start, const char *expected, hop_status status)
{
    graph_walk walk = {.neighbours.query = query};
    strbuf steps = {0};
    walk_add_root(&walk, named(start));
    for (walk_step next; walk_next(&walk, &next);)
        if (walk_add(&walk, next))
            strbuf_printf(&steps, "%s%s:%u", steps.len ? " " : "",
                          graph_name(g, next.hop.symbol).ptr, next.depth);
    ck_assert_str_eq(strbuf_text(&steps), expected);
    ck_assert_int_eq(walk.neighbours.status, status);
    strbuf_free(&steps);
    walk_free(&walk);
}

static hop_query calls(hop_direction direction, unsigned also)
{
    return (hop_query){g, direction, FOLLOW_CALLS | also, CONFIDENCE_INFERRED};
}

START_TEST(goes_breadth_first_and_meets_each_symbol_once)
{
    check(calls(HOP_FORWARD, 0), "top", "start:1 make:1 run:2 __init__:2 setup:3", HOPS_COMPLETE);
    check(calls(HOP_BACKWARD, 0), "setup", "__init__:1 make:2 infer:3 top:3", HOPS_COMPLETE);
}
END_TEST

START_TEST(follows_only_what_is_asked_for)
{
    check(calls(HOP_FORWARD, 0), "start", "run:1", HOPS_COMPLETE);
    check(calls(HOP_FORWARD, FOLLOW(REF_TYPE)), "start", "Base:1 run:1", HOPS_COMPLETE);
    check(calls(HOP_FORWARD, FOLLOW_DISPATCH), "start", "run:1 run:1 leaf:2", HOPS_COMPLETE);
    check(calls(HOP_FORWARD, FOLLOW_OVERRIDERS), "start", "run:1 run:2 leaf:3", HOPS_COMPLETE);
    check(calls(HOP_FORWARD, 0), "Job", "setup:1", HOPS_COMPLETE);
    check(calls(HOP_BACKWARD, 0), "leaf", "run:1 infer:2", HOPS_COMPLETE);
    check(calls(HOP_BACKWARD, FOLLOW_DISPATCH), "leaf", "run:1 infer:2 start:2 top:3",
          HOPS_COMPLETE);
}
END_TEST

START_TEST(leaves_out_less_confident_hops)
{
    hop_query query = calls(HOP_BACKWARD, FOLLOW_GUESSES);
    query.weakest = CONFIDENCE_EXACT;
    check(query, "leaf", "run:1", HOPS_COMPLETE);
    query.weakest = CONFIDENCE_POSSIBLE;
    check(query, "leaf", "run:1 guess:1 infer:2", HOPS_COMPLETE);
}
END_TEST

static void leaf_leads_to_setup(const hop_query *query, symbol from, hop_vec *out)
{
    (void)query;
    if (symbol_equals(from, named("leaf")))
        vec_push(out, (hop){named("setup"), HOP_ADDED});
}

START_TEST(takes_hops_from_a_source)
{
    hop_query query = calls(HOP_FORWARD, 0);
    query.source = leaf_leads_to_setup;
    check(query, "run", "leaf:1 setup:2", HOPS_COMPLETE);
}
END_TEST

/* The walk from `top` has six hops, one of which leads back to it. */
START_TEST(says_when_its_budget_has_run_out)
{
    hop_query query = calls(HOP_FORWARD, 0);
    query.budget = 1;
    check(query, "top", "start:1", HOPS_OVER_BUDGET);
    query.budget = 5;
    check(query, "top", "start:1 make:1 run:2 __init__:2", HOPS_OVER_BUDGET);
    query.budget = 6;
    check(query, "top", "start:1 make:1 run:2 __init__:2 setup:3", HOPS_COMPLETE);
}
END_TEST

START_TEST(stops_for_good_at_the_hop_after_a_cancellation)
{
    atomic_bool cancelled = false;
    graph_walk walk = {.neighbours.query = calls(HOP_FORWARD, 0)};
    walk.neighbours.query.cancelled = &cancelled;
    walk_add_root(&walk, named("top"));
    walk_step next;
    ck_assert(walk_next(&walk, &next));
    cancelled = true;
    ck_assert(!walk_next(&walk, &next));
    check(walk.neighbours.query, "top", "", HOPS_CANCELLED);

    cancelled = false;
    ck_assert(!walk_next(&walk, &next));
    ck_assert_int_eq(walk.neighbours.status, HOPS_CANCELLED);
    walk_free(&walk);
}
END_TEST

SUITE(walk)
{
    tcase_add_checked_fixture(tests, make_graph, free_graph);
    tcase_add_test(tests, goes_breadth_first_and_meets_each_symbol_once);
    tcase_add_test(tests, follows_only_what_is_asked_for);
    tcase_add_test(tests, leaves_out_less_confident_hops);
    tcase_add_test(tests, takes_hops_from_a_source);
    tcase_add_test(tests, says_when_its_budget_has_run_out);
    tcase_add_test(tests, stops_for_good_at_the_hop_after_a_cancellation);
}
