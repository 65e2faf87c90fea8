#include "analysis/navigate/trace.h"

#include "api/results.h"

/* The defaults are lower without a goal, since the paths then multiply with each step. */
enum {
    DEPTH_TO_GOAL = 20,
    DEPTH_OF_TREE = 3,
    LIMIT_TO_GOAL = 5,
    LIMIT_OF_TREE = 25,
    MAX_OPEN_ENDS = 5,
};

static const char *const directions[] = {
    [TRACE_OUTBOUND] = "outbound", [TRACE_INBOUND] = "inbound"};

/* Writes the steps that lead to `step`, and it. */
static void write_steps(request *rq, const trace *found, const trace_step *step)
{
    if (!step->depth)
        return;
    write_steps(rq, found, &found->steps.items[step->parent]);
    jw_object(rq->out, NULL);
    write_symbol(rq, "symbol", step->symbol);
    jw_string(rq->out, "via",
              step->route      ? route_kind_name(step->route->kind)
              : step->via      ? ref_via_name(step->via)
              : step->dispatch ? "dispatch"
                               : "call");
    if (step->route)
        jw_string(rq->out, "route",
                  arena_format(&rq->pool, "%s %s", step->route->method, step->route->path));
    write_place(rq, step->file, step->at);
    jw_string(rq->out, "confidence", confidence_name(step->confidence));
    jw_end_object(rq->out);
}

static void write_path(request *rq, const trace *found, uint32_t end, trace_direction direction)
{
    const trace_step *last = &found->steps.items[end];
    jw_object(rq->out, NULL);
    jw_string(rq->out, "direction", directions[direction]);
    in_array(rq->out, "steps")
        write_steps(rq, found, last);
    jw_string(rq->out, "end",
              *param_text(rq, "to") ? "goal"
              : last->is_repeat     ? "repeat"
              : last->is_cut        ? "depth"
                                    : "leaf");
    jw_end_object(rq->out);
}

static void write_paths(request *rq, const trace traces[2])
{
    window part =
        write_window(rq, traces[TRACE_OUTBOUND].ends.len + traces[TRACE_INBOUND].ends.len);
    uint32_t index = 0;
    in_array(rq->out, "paths")
        for (trace_direction direction = TRACE_OUTBOUND; direction <= TRACE_INBOUND; direction++)
            vec_each(end, &traces[direction].ends)
                if (window_holds(part, index++))
                    write_path(rq, &traces[direction], *end, direction);
}

/* Of several symbols with the name, it is the one that the first path reaches. */
static void write_goal(request *rq, const trace traces[2], const trace_query *asked)
{
    const trace *first = &traces[traces[TRACE_OUTBOUND].ends.len ? TRACE_OUTBOUND : TRACE_INBOUND];
    write_symbol(rq, "to",
                 first->ends.len ? trace_goal_at(rq->graph, asked,
                                                 first->steps.items[*first->ends.items].symbol)
                                 : *asked->goals.items);
    if (asked->goals.len > 1)
        jw_int(rq->out, "targets", asked->goals.len);
}

static void write_open_end(request *rq, const open_end *end)
{
    uint32_t at = graph_facts(rq->graph, end->caller.file)->ops[end->op].at;
    write_symbol(rq, "symbol", end->caller);
    write_place(rq, end->caller.file, at);
    write_line_text(rq, "text", end->caller.file, at);
    jw_string(rq->out, "kind", end->is_value ? "value" : "call");
    jw_int(rq->out, "candidates", end->candidates);
    if (end->lead.file)
        write_symbol(rq, "lead", end->lead);
}

/* Open ends are left out once a path has reached the goal. */
static void write_open_ends(request *rq, const trace traces[2], const trace_query *asked)
{
    bool has_goal = asked->goals.len;
    if (has_goal && traces[TRACE_OUTBOUND].ends.len + traces[TRACE_INBOUND].ends.len)
        return;
    trace other = {0};
    bool starts_outbound = traces[TRACE_OUTBOUND].steps.len;
    trace_query back = {has_goal ? *asked->goals.items : (symbol){0},
                        {0},
                        starts_outbound ? TRACE_INBOUND : TRACE_OUTBOUND,
                        asked->depth,
                        asked->cancelled};
    if (has_goal)
        trace_calls(rq->graph, &back, &other);
    open_end_vec ends = {0};
    trace_open_ends(rq->graph, starts_outbound ? &traces[TRACE_OUTBOUND] : &other,
                    starts_outbound ? &other : &traces[TRACE_INBOUND], &ends);

    jw_object(rq->out, "dynamic");
    jw_int(rq->out, "total", ends.len);
    write_each_in(end, rq->out, "calls", &ends, (window){0, MAX_OPEN_ENDS})
        write_open_end(rq, end);
    jw_end_object(rq->out);
    vec_free(&ends);
    trace_free(&other);
}

static cg_status run_data_flow(request *rq)
{
    if (member(rq->params, "to") || member(rq->params, "depth") ||
        strcmp(param_text(rq, "direction"), directions[TRACE_OUTBOUND]) != 0)
        return cg_fail(rq->err, CG_EINVAL, "`parameter` takes no `to`, `direction` or `depth`");
    symbol function;
    cg_status status = param_symbol(rq, "from", &function);
    if (status != CG_OK || !function.file)
        return status;
    rq->limit = rq->limit ? rq->limit : LIMIT_OF_TREE;
    write_symbol(rq, "from", function);
    status = write_destinations(rq, function);
    write_gaps(rq);
    return status;
}

static cg_status run(request *rq)
{
    if (member(rq->params, "parameter"))
        return run_data_flow(rq);
    trace_query query = {.cancelled = rq->who.cancelled};
    bool has_goal = *param_text(rq, "to");
    cg_status status = param_symbol(rq, "from", &query.start);
    if (status == CG_OK && query.start.file && has_goal)
        status = lookup_symbols(LOOKUP(rq), param_text(rq, "to"), 0, 0, &query.goals);
    if (status != CG_OK || !query.start.file) {
        vec_free(&query.goals);
        return status;
    }
    query.depth = param_int(rq, "depth") ? param_int(rq, "depth")
                  : has_goal             ? DEPTH_TO_GOAL
                                         : DEPTH_OF_TREE;
    rq->limit = rq->limit ? rq->limit : has_goal ? LIMIT_TO_GOAL : LIMIT_OF_TREE;

    trace traces[2] = {0};
    const char *wanted = param_text(rq, "direction");
    for (query.direction = TRACE_OUTBOUND; query.direction <= TRACE_INBOUND; query.direction++)
        if (strcmp(wanted, "both") == 0 || strcmp(wanted, directions[query.direction]) == 0)
            trace_calls(rq->graph, &query, &traces[query.direction]);

    write_symbol(rq, "from", query.start);
    if (has_goal)
        write_goal(rq, traces, &query);
    jw_int(rq->out, "depth", query.depth);
    jw_bool(rq->out, "goesDeeper", traces[TRACE_OUTBOUND].is_cut || traces[TRACE_INBOUND].is_cut);
    write_paths(rq, traces);
    write_open_ends(rq, traces, &query);
    write_gaps(rq);
    trace_free(&traces[TRACE_OUTBOUND]);
    trace_free(&traces[TRACE_INBOUND]);
    vec_free(&query.goals);
    return CG_OK;
}

/* Text. */

static void show_step(page *out, json_object *path, json_object *step, size_t depth)
{
    json_object *reached = member(step, "symbol");
    bool is_outbound = member_is(path, "direction", "outbound");
    page_write(out, STYLE_FAINT, "%*s%s ", (int)depth * 2, "", is_outbound ? "->" : "<-");
    show(out, STYLE_GOOD, step,
         member_is(step, "via", "http") ? "[HTTP {?route}] " : "[{?route}] ");
    show(out, STYLE_NAME, reached, *member_text(reached, "name") ? "{qualifiedName}" : "(handler)");
    show(out, STYLE_PLACE, is_outbound ? reached : step, "  {path}:{line}");
    if (is_outbound)
        show(out, STYLE_FAINT, step, "  from line {line}");
    if (member_is(step, "via", "dispatch"))
        page_write(out, STYLE_FAINT, "  by dispatch");
    else if (member(step, "via") && !member_is(step, "via", "call") && !member(step, "route"))
        show(out, STYLE_FAINT, step, "  via {via}");
    if (member_is(step, "confidence", "inferred"))
        page_write(out, STYLE_FAINT, "  inferred");
}

/* Steps that a path shares with the one before are not shown again, so paths form a tree. */
static void show_path(page *out, json_object *path, json_object *previous)
{
    bool is_shared = json_object_equal(member(path, "direction"), member(previous, "direction"));
    each_item(step, member(path, "steps")) {
        is_shared = is_shared &&
                    json_object_equal(
                        step, json_object_array_get_idx(member(previous, "steps"), step_index - 1));
        if (is_shared)
            continue;
        show_step(out, path, step, step_index);
        bool is_last = step_index == item_count(member(path, "steps"));
        if (is_last && member_is(path, "end", "repeat"))
            page_write(out, STYLE_FAINT, "  (again)");
        else if (is_last && member_is(path, "end", "depth"))
            page_write(out, STYLE_FAINT, "  ...");
        page_write(out, STYLE_PLAIN, "\n");
    }
}

static void show_open_ends(page *out, json_object *dynamic)
{
    show_heading(out, dynamic, "Dynamic dispatch ends a path here ({?total})");
    each_item(call, member(dynamic, "calls")) {
        json_object *lead = member(call, "lead");
        show(out, STYLE_PLACE, call, "  {path}:{line}");
        show(out, STYLE_NAME, call, "  {symbol.qualifiedName}");
        if (lead)
            show(out, STYLE_FAINT, lead,
                 member_is(call, "kind", "call")
                     ? "  possibly calls {qualifiedName} {path}:{line}"
                     : "  passes or stores {qualifiedName} {path}:{line}");
        show(out, STYLE_PLAIN, call, "\n      {text}\n");
    }
    show_more(out, member_int(dynamic, "total"), member(dynamic, "calls"));
}

static void show_paths(page *out, json_object *result)
{
    json_object *from = member(result, "from"), *to = member(result, "to"), *previous = NULL;
    int total = member_int(result, "total");
    bool is_any = member(result, "targets");
    page_heading(out, "%d path%s%s%s within depth %d%s", total, plural(total),
                 is_any ? " to any "
                 : to   ? " to "
                        : "",
                 member_text(to, is_any ? "name" : "qualifiedName"), member_int(result, "depth"),
                 member_bool(result, "goesDeeper") ? "; calls go on past it" : "");
    show(out, STYLE_NAME, from, "{qualifiedName}");
    show(out, STYLE_PLACE, from, "  {path}:{line}");
    page_write(out, STYLE_PLAIN, "\n");
    each_item(path, member(result, "paths")) {
        show_path(out, path, previous);
        previous = path;
    }
    show_window(out, result, "paths");
    show_open_ends(out, member(result, "dynamic"));
}

static void render(page *out, json_object *result)
{
    (member(result, "destinations") ? show_destinations : show_paths)(out, result);
    show_gaps(out, result);
}

METHOD(trace, NEEDS_GRAPH, run, render);
