/* test_reach.c: the functions that no test can get to.
 *
 * The figure counts those that a test reaches without a guess. Only what not even a guess reaches
 * is called untested. */
#include "analysis/audit/dimensions.h"
#include "analysis/tests/selection.h"

static void measure_test_reach(const audit *subject, measure *out)
{
    const graph *g = subject->graph;
    uint32_t counts[REACHED_BY_A_TEST + 1] = {0}, total = 0;
    each_listed(s, symbol_vec, audit_functions, subject) {
        uint32_t cognitive = facts_detail(graph_facts(g, s->file), s->decl)->cognitive;
        test_reach level = test_reach_of(g, *s, subject->cancelled);
        counts[level]++;
        total++;
        if (level == REACHED_BY_NO_TEST)
            measure_add_symbol(out, g, *s, cognitive,
                               "has no path from a test (cognitive complexity %u)", cognitive);
    }
    measure_share(out, counts[REACHED_BY_A_TEST], total, "functions");
    if (total && !tests_exist(g, subject->cancelled))
        out->detail = "no tests were found";
    else if (counts[REACHED_PERHAPS])
        out->detail =
            arena_format(&out->pool, "%s; perhaps %u more", out->detail, counts[REACHED_PERHAPS]);
}

const dimension dimension_test_reach = {
    .name = "testReach",
    .title = "Test reach",
    .unit = "% of functions reached",
    .rule = "Functions to which the graph leads from a test. No test is run, so this is not "
            "coverage. Those that not even a guess reaches are listed, the most complex first.",
    .compute = measure_test_reach,
};
