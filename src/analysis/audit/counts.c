/* counts.c: the dimensions that count what is known: security, complexity, size and dead code. */
#include "analysis/audit/dimensions.h"
#include "analysis/deadcode/usage.h"
#include "analysis/navigate/present.h"

enum {
    LONG_FUNCTION_LINES = 100
};

static void measure_security(const audit *subject, measure *out)
{
    finding_set found = {0};
    findings_of(subject->graph, &subject->security, &found);
    blind_spots_add_taint(subject->unseen, &found);
    uint32_t errors = 0;
    vec_each(one, &found.list) {
        if (!subject->is_audited[one->sink.file] || one->severity == FINDING_NOTE)
            continue;
        errors += one->severity == FINDING_ERROR;
        measure_add(out, one->sink.file, one->sink.where.start, one->severity == FINDING_ERROR,
                    "%s: %s", finding_severity_name(one->severity), one->message);
    }
    out->figure = out->places.len;
    if (out->places.len)
        out->detail = arena_format(&out->pool, "%u at error level", errors);
    finding_set_free(&found);
}

const dimension dimension_security = {
    .name = "security",
    .title = "Security",
    .unit = "findings",
    .unit_of_one = "finding",
    .rule = "Flows of untrusted data into a dangerous call that `findings` rates error or warning.",
    .compute = measure_security,
};

static void measure_complexity(const audit *subject, measure *out)
{
    symbol_vec functions = {0};
    audit_functions(subject, &functions);
    vec_each(s, &functions) {
        const decl_detail *detail = facts_detail(graph_facts(subject->graph, s->file), s->decl);
        if (detail->cognitive > subject->cognitive_threshold)
            measure_add_symbol(out, subject->graph, *s, detail->cognitive,
                               "has cognitive complexity %u (cyclomatic %u)", detail->cognitive,
                               detail->cyclomatic);
    }
    measure_share(out, out->places.len, functions.len, "functions");
    vec_free(&functions);
}

const dimension dimension_complexity = {
    .name = "complexity",
    .title = "Complexity",
    .unit = "% of functions too complex",
    .rule = "Functions whose cognitive complexity is over `cognitiveThreshold`, by default 15.",
    .compute = measure_complexity,
};

static void measure_size(const audit *subject, measure *out)
{
    symbol_vec functions = {0};
    audit_functions(subject, &functions);
    vec_each(s, &functions) {
        uint32_t lines = decl_line_count(graph_facts(subject->graph, s->file), s->decl);
        if (lines > LONG_FUNCTION_LINES)
            measure_add_symbol(out, subject->graph, *s, lines, "is %u lines long", lines);
    }
    measure_share(out, out->places.len, functions.len, "functions");
    vec_free(&functions);
}

const dimension dimension_size = {
    .name = "size",
    .title = "Size",
    .unit = "% of functions too long",
    .rule = "Functions of more than 100 lines.",
    .compute = measure_size,
};

static void measure_dead_code(const audit *subject, measure *out)
{
    usage *usages = usage_new(subject->graph, subject->view, subject->cancelled);
    symbol_vec dead = {0};
    usage_select_unused(usages, &subject->files, USAGE_DEAD, &dead);
    uint32_t all_lines = 0;
    vec_each(s, &dead) {
        uint32_t lines = decl_line_count(graph_facts(subject->graph, s->file), s->decl);
        all_lines += lines;
        measure_add_symbol(out, subject->graph, *s, lines, "is %s (%u line%s)",
                           usage_reason_text(usage_reason_of(usages, *s)), lines, plural(lines));
    }
    out->figure = dead.len;
    if (dead.len)
        out->detail = arena_format(&out->pool, "%u line%s", all_lines, plural(all_lines));
    vec_free(&dead);
    usage_free(usages);
}

const dimension dimension_dead_code = {
    .name = "deadCode",
    .title = "Dead code",
    .unit = "unreachable symbols",
    .unit_of_one = "unreachable symbol",
    .rule = "Functions and types that `deadCode` finds unreachable. Public API is spared.",
    .compute = measure_dead_code,
};
