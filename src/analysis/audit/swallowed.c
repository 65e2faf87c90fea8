/* swallowed.c: errors that are thrown away with no comment to say why.
 *
 * The ops show a handler that does nothing, or a result that nobody reads. */
#include "analysis/audit/dimensions.h"
#include "lang/comments.h"

enum {
    READ_WHOLE = UINT8_MAX,
    MAX_HEAD_BYTES = 200,

    /* A result is a status if this many calls test it, and this many use it for each that drops. */
    MIN_TESTS = 5,
    USES_PER_DROP = 9,
};

typedef enum {
    WEIGHT_DISCARDED, /* The code discards it on purpose. */
    WEIGHT_STATUS,
    WEIGHT_DROPPED,
    WEIGHT_HANDLER,
} swallow_weight;

typedef enum {
    CALL_IN_EXPRESSION, /* Or a word stands before it, as when it is deferred. */
    CALL_AS_STATEMENT,
    CALL_DISCARDED, /* It is assigned to `_`. */
} call_context;

typedef struct {
    uint8_t parts_read; /* 1 + the last element of it that is read, or READ_WHOLE. */
    bool is_tested;
} result_use;

/* What the callers of one function do with its result. */
typedef struct {
    uint32_t calls, tests, drops;
} caller_stats;

typedef struct {
    symbol callee;
    file_id file;
    uint32_t at;
} dropped_status;

typedef struct {
    const audit *subject;
    measure *out;
    VEC(caller_stats) stats;
    map stats_places; /* A function's number to 1 + the index of its stats. */
    map fallible;     /* A function's number to 1 + whether it returns errors. */
    VEC(dropped_status) dropped;

    /* The file at hand. */
    file_id file;
    const facts *f;
    const error_idioms *idioms;
    VEC(result_use) result_uses; /* Per op. */
    VEC(bool) tested_next;       /* Per declaration. */
    span_vec comments;           /* Found on first use. */
    bool has_comments;
} search;

static slice text_between(const search *s, uint32_t start, uint32_t end)
{
    slice text = view_text(s->subject->view, s->file);
    return text.ptr ? slice_cut(text, start, end) : SLICE("");
}

/* Whether the lines of `where`, and the one above, have no comment. */
static bool is_unexplained(search *s, span where)
{
    if (!s->subject->is_audited[s->file])
        return false;
    if (!s->has_comments)
        comments_find(&s->comments, &languages[s->f->language]->lexical,
                      text_between(s, 0, UINT32_MAX));
    s->has_comments = true;
    const line_map *lines = &s->f->lines;
    uint32_t first = lines_line_of(lines, where.start), last = lines_line_of(lines, where.end),
             next;
    lower_bound(next, s->comments.len,
                s->comments.items[next].end <= lines_start(lines, first - (first > 0)));
    return next == s->comments.len || s->comments.items[next].start >= lines_end(lines, last);
}

/* Handlers. */

/* Whether the op can be part of saying what a handler catches, and naming it. */
static bool is_catch_head(const facts *f, const op *o)
{
    switch (o->kind) {
    case OP_NAME:
    case OP_MEMBER:
        return o->sub != ROLE_WRITE;
    case OP_LOCAL:
        return o->flags & OP_HIDDEN;
    case OP_ASSIGN:
        return !o->b || f->ops[o->b].kind == OP_CAST;
    case OP_CAST:
        return !o->a;
    case OP_BUILTIN:
    case OP_TUPLE:
    case OP_UNION:
    case OP_APPLY:
    case OP_POINTER:
        return true;
    default:
        return false;
    }
}

static bool ends_arm(const op *o)
{
    return o->kind == OP_ARM || o->kind == OP_END;
}

/* By custom, `catch (Exception ignored)` says that the error is meant to be dropped. */
static bool is_ignored_by_name(slice handler)
{
    static const char *const names[] = {" ignore", "(ignore", " expected", "(expected", " unused"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (slice_contains(handler, names[i]))
            return true;
    return false;
}

static void check_catch(search *s, const op *arm)
{
    bool names_type = false, names_all = false;
    const op *o = arm + 1;
    for (; is_catch_head(s->f, o); o++) {
        if (o->kind == OP_NAME || o->kind == OP_MEMBER) {
            names_type = true;
            names_all |= word_is_listed(facts_string(s->f, o->b), s->idioms->catch_alls);
        }
    }
    if (!ends_arm(o) || (s->idioms->catch_alls && names_type && !names_all))
        return;
    slice handler = slice_trim(text_between(s, arm->at, o->at));
    if (!is_ignored_by_name(handler) && is_unexplained(s, (span){arm->at, arm->at + handler.len}))
        measure_add(s->out, s->file, arm->at, WEIGHT_HANDLER,
                    "the handler does nothing with what it catches");
}

static void check_failure_arm(search *s, const op *arm)
{
    const op *end = arm + 1;
    end += end->kind == OP_TUPLE && !end->b;
    if (!ends_arm(end))
        return;
    uint32_t start = arm[-1].kind == OP_BRANCH && arm[-1].sub == BRANCH_IF ? arm[-1].at : arm->at;
    slice whole = slice_trim(text_between(s, start, end->at));
    if (slice_contains(slice_cut(whole, 0, MAX_HEAD_BYTES), s->idioms->failure_test) &&
        is_unexplained(s, (span){start, start + whole.len}))
        measure_add(s->out, s->file, start, WEIGHT_HANDLER, "nothing is done about the failure");
}

static void check_callback(search *s, const op *call)
{
    op_list arguments = facts_list(s->f, call->b);
    const op *handler = &s->f->ops[arguments.len == 1 ? arguments.items[0] : 0];
    if (handler->kind != OP_DECL || !decl_is_callable(&s->f->decls[handler->a]))
        return;
    const decl_detail *detail = facts_detail(s->f, handler->a);
    uint32_t at = s->f->ops[call->a].at;
    if (detail->last_op == detail->first_op + 1 &&
        is_unexplained(s, (span){at, s->f->decls[handler->a].extent.end}))
        measure_add(s->out, s->file, at, WEIGHT_HANDLER,
                    "the handler does nothing with what it catches");
}

/* Results. */

static void note_read(search *s, op_id id, const op *reader)
{
    const op *index = &s->f->ops[reader->kind == OP_INDEX && reader->a == id ? reader->b : 0];
    unsigned long parts = index->kind == OP_CONST && index->sub == LITERAL_INT
                              ? strtoul(facts_string(s->f, index->b).ptr, NULL, 10) + 1
                              : READ_WHOLE;
    result_use *usage = &s->result_uses.items[id];
    usage->parts_read = MAX(usage->parts_read, MIN(parts, READ_WHOLE));
    if (reader->kind == OP_BRANCH || (reader->kind == OP_MIX && reader->sub == MIX_TEST))
        usage->is_tested = true;
    else if (reader->kind == OP_ASSIGN)
        usage->is_tested |= s->result_uses.items[reader - s->f->ops].is_tested;
}

/* An assignment is tested if the next thing done with its variable is a test. */
static void follow_variable(search *s, const op *o)
{
    result_use *usage = &s->result_uses.items[o - s->f->ops];
    if (o->kind == OP_LOCAL && o->sub != ROLE_WRITE) {
        s->tested_next.items[o->a] = usage->is_tested;
    } else if (o->kind == OP_ASSIGN && s->f->ops[o->a].kind == OP_LOCAL) {
        bool *is_tested_next = &s->tested_next.items[s->f->ops[o->a].a];
        usage->is_tested |= *is_tested_next;
        *is_tested_next = false;
    }
}

static void note_operand(search *s, const op *reader, operand_kind kind, uint32_t operand)
{
    if (kind == OPERAND_OP)
        note_read(s, operand, reader);
    each_of(item, facts_list(s->f, kind == OPERAND_LIST ? operand : 0))
        note_read(s, *item, reader);
}

/* Goes backwards, so that how an op is used is known before its operands are reached. */
static void find_result_uses(search *s)
{
    vec_zero(&s->result_uses, s->f->op_count);
    vec_zero(&s->tested_next, s->f->decl_count);
    for (const op *o = s->f->ops + s->f->op_count - 1; o > s->f->ops; o--) {
        follow_variable(s, o);
        note_operand(s, o, op_shapes[o->kind].a, o->a);
        note_operand(s, o, op_shapes[o->kind].b, o->b);
    }
}

static bool is_error_type(const search *s, const facts *f, op_id id)
{
    const op *type = &f->ops[f->ops[id].kind == OP_APPLY ? f->ops[id].a : id];
    return (type->kind == OP_NAME || type->kind == OP_MEMBER) &&
           word_is_listed(facts_string(f, type->b), s->idioms->error_types);
}

/* Which of the function's declared results is an error, from 1; else 0. */
static uint32_t error_rank(const search *s, symbol function)
{
    const facts *f = graph_facts(s->subject->graph, function.file);
    op_id type = f->decls[function.decl].type;
    op_list parts =
        f->ops[type].kind == OP_TUPLE ? facts_list(f, f->ops[type].b) : (op_list){&type, 1};
    for (uint32_t i = 0; i < parts.len; i++)
        if (is_error_type(s, f, parts.items[i]))
            return i + 1;
    return 0;
}

/* A function that has an error result only to fit an interface returns none but null. */
static bool returns_errors(const graph *g, symbol function)
{
    const facts *f = graph_facts(g, function.file);
    const decl_detail *detail = facts_detail(f, function.decl);
    bool returns = false;
    for (const op *o = f->ops + detail->first_op; o < f->ops + detail->last_op; o++) {
        if (o->kind != OP_RETURN)
            continue;
        const op *value = &f->ops[o->a];
        op_list parts = facts_list(f, value->kind == OP_TUPLE ? value->b : 0);
        value = parts.len ? &f->ops[parts.items[parts.len - 1]] : value;
        if (value->kind != OP_CONST || value->sub != LITERAL_NULL)
            return true;
        returns = true;
    }
    return !returns;
}

/* A lowering may leave a value unread that the code does use, so the text must agree. */
static call_context context_of(const search *s, const op *call)
{
    const op *first = call;
    while (op_shapes[first->kind].a == OPERAND_OP && first->kind != OP_CONST && first->a)
        first = &s->f->ops[first->a];
    slice before =
        slice_trim(text_between(s, first->at - MIN(first->at, MAX_HEAD_BYTES), first->at));
    for (size_t i = 0; i < COUNT_OF(s->idioms->discards); i++)
        if (s->idioms->discards[i] && slice_ends_with(before, s->idioms->discards[i]))
            return CALL_DISCARDED;
    const char *last = before.len ? &before.ptr[before.len - 1] : ";";
    uint32_t line_start = lines_start(&s->f->lines, lines_line_of(&s->f->lines, first->at));
    bool starts_line = first->at - line_start <= MAX_HEAD_BYTES &&
                       !slice_trim(text_between(s, line_start, first->at)).len;
    return strchr("{};", *last) || (starts_line && !strchr(",([=?&|", *last)) ? CALL_AS_STATEMENT
                                                                              : CALL_IN_EXPRESSION;
}

static caller_stats *stats_of(search *s, symbol function)
{
    uint64_t *place = map_slot(&s->stats_places, symbol_number(function));
    if (!*place) {
        vec_push(&s->stats, (caller_stats){0});
        *place = s->stats.len;
    }
    return &s->stats.items[*place - 1];
}

static bool can_fail(search *s, symbol function)
{
    uint64_t *known = map_slot(&s->fallible, symbol_number(function));
    if (!*known)
        *known = 1 + returns_errors(s->subject->graph, function);
    return *known > 1;
}

static void note_status(search *s, const op *call, symbol callee)
{
    result_use usage = s->result_uses.items[call - s->f->ops];
    uint32_t at = s->f->ops[call->a].at;
    bool drops = !usage.parts_read && context_of(s, call) == CALL_AS_STATEMENT;
    caller_stats *callers = stats_of(s, callee);
    callers->calls++;
    callers->tests += usage.is_tested;
    callers->drops += drops;
    if (drops && is_unexplained(s, (span){at, at}))
        vec_push(&s->dropped, (dropped_status){callee, s->file, at});
}

static void check_result(search *s, const op *call)
{
    const graph *g = s->subject->graph;
    ref_list edges = graph_refs_between(g, s->file, call->a, call->a);
    symbol callee =
        edges.len && edges.items->kind == REF_CALL ? graph_target(g, edges.items) : (symbol){0};
    if (!callee.file || !decl_is_callable(graph_decl(g, callee)))
        return;
    uint32_t rank = error_rank(s, callee), at = s->f->ops[call->a].at;
    if (!rank && s->idioms->has_status_codes)
        note_status(s, call, callee);
    if (s->result_uses.items[call - s->f->ops].parts_read >= rank)
        return;
    call_context how = context_of(s, call);
    if (how != CALL_IN_EXPRESSION && can_fail(s, callee) && is_unexplained(s, (span){at, at}))
        measure_add(s->out, s->file, at,
                    how == CALL_AS_STATEMENT ? WEIGHT_DROPPED : WEIGHT_DISCARDED,
                    "the error that %s returns is %s", graph_name(g, callee).ptr,
                    how == CALL_AS_STATEMENT ? "never read" : "discarded");
}

static void check_call(search *s, const op *call)
{
    const op *callee = &s->f->ops[call->a];
    slice member = callee->kind == OP_MEMBER ? facts_string(s->f, callee->b) : SLICE("");
    if (word_is_listed(member, s->idioms->handler_member))
        check_callback(s, call);
    if (!s->idioms->error_types)
        return;
    if (!word_is_listed(member, s->idioms->discard_member))
        check_result(s, call);
    else if (!s->result_uses.items[call - s->f->ops].parts_read &&
             context_of(s, call) == CALL_AS_STATEMENT &&
             is_unexplained(s, (span){callee->at, callee->at}))
        measure_add(s->out, s->file, callee->at, WEIGHT_DISCARDED, "the error is discarded");
}

static void check_file(search *s, file_id file)
{
    s->file = file;
    s->f = graph_facts(s->subject->graph, file);
    s->idioms = &graph_language(s->subject->graph, file)->errors;
    s->has_comments = false;
    if (s->idioms->error_types)
        find_result_uses(s);
    for (const op *o = s->f->ops + 1; o < s->f->ops + s->f->op_count; o++) {
        if (o->kind == OP_ENTER && !audit_covers(s->subject, (symbol){file, o->a}))
            o = MAX(o, s->f->ops + facts_detail(s->f, o->a)->last_op);
        else if (o->flags & OP_GENERATED)
            continue;
        else if (o->kind == OP_ARM && o->sub == ARM_CATCH)
            check_catch(s, o);
        else if (o->kind == OP_ARM && s->idioms->failure_test)
            check_failure_arm(s, o);
        else if (o->kind == OP_CALL)
            check_call(s, o);
    }
}

static void measure_swallowed_errors(const audit *subject, measure *out)
{
    search s = {.subject = subject, .out = out};
    vec_each(file, &subject->project)
        if (!must_stop(subject->cancelled))
            check_file(&s, *file);
    vec_each(each, &s.dropped) {
        const caller_stats *callers = stats_of(&s, each->callee);
        if (callers->tests >= MIN_TESTS && callers->tests >= callers->drops * USES_PER_DROP)
            measure_add(out, each->file, each->at, WEIGHT_STATUS,
                        "the result of %s is never read, though %u of its %u calls test it",
                        graph_name(subject->graph, each->callee).ptr, callers->tests,
                        callers->calls);
    }
    out->figure = out->places.len;

    vec_free(&s.stats);
    map_free(&s.stats_places);
    map_free(&s.fallible);
    vec_free(&s.dropped);
    vec_free(&s.result_uses);
    vec_free(&s.tested_next);
    vec_free(&s.comments);
}

const dimension dimension_swallowed_errors = {
    .name = "swallowedErrors",
    .title = "Swallowed errors",
    .unit = "places",
    .unit_of_one = "place",
    .rule = "Handlers that do nothing, and errors from the project's functions that nobody reads, "
            "with no comment to say why.",
    .compute = measure_swallowed_errors,
};
