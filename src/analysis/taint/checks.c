/* checks.c: what a condition makes safe.
 *
 * A check protects only the arms in which it holds, and only if it leaves no room for an attack.
 * What a function of the project checks is in its own summary, so its call is a LINK_CHECK. */
#include "analysis/taint/interpreter.h"

enum {
    MAX_CHECK_DEPTH = 12,
    MAX_ORIGIN_DEPTH = 4, /* From a checked value to those that it is made of. */
    MAX_ALTERNATIVES = 32,
};

static void assume_within(interpreter *in, op_id id, outcome result, int room);

#define each_row(r, in, id)                \
    each_value(r##_entry, &(in)->rows, id) \
        for (const row *r = (const row *)(uintptr_t)r##_entry->value; r; r = NULL)

static const row *row_at(const interpreter *in, op_id id, row_kind kind)
{
    each_row(r, in, id)
        if (r->kind == kind)
            return r;
    return NULL;
}

/* The receiver, or else the first argument, that a row is about. */
static op_id subject_of_row(const interpreter *in, op_id id, const row *r)
{
    const op *o = &in->f->ops[id];
    if (o->kind != OP_CALL)
        return o->kind == OP_MEMBER ? o->a : 0;
    call_parts c = parts_of_call(in, id);
    bool takes_receiver = r->flags & ROW_SELF || !c.arguments.len;
    return takes_receiver ? c.receiver : *c.arguments.items;
}

/* Past all that leaves a value as it is, for a check. */
static op_id unwrapped(const interpreter *in, op_id id)
{
    for (;;) {
        const op *o = &in->f->ops[id];
        const row *same = row_at(in, id, ROW_PASS);
        if (o->kind == OP_VIA || o->kind == OP_CAST || o->kind == OP_POINTER ||
            o->kind == OP_ARGUMENT)
            id = o->a;
        else if (o->kind == OP_ASSIGN)
            id = o->b;
        else if (same)
            id = subject_of_row(in, id, same);
        else
            return id;
    }
}

/* Trust. */

/* A new version of what an op names, with no flow into it yet. Sets *before to the value so far. */
static node_id renew(interpreter *in, op_id id, node_id *before)
{
    place_key key = place_of(in, id);
    *before = is_own_place(in, key) ? map_get(&in->versions, key) : value_of(in, id);
    node_id version = add_version(in, key, 0);
    node_at(in, version)->where = (span){0};
    in->shapes.items[version] = in->shapes.items[*before];
    map_put(&in->given, version, map_get(&in->given, *before));
    return version;
}

/* The object remembers which field is safe, for whoever it is passed to. */
static void limit_field(interpreter *in, op_id object, slice name, taint_bits rules)
{
    object = unwrapped(in, object);
    if (!name.len || !place_of(in, object))
        return;
    limit_vec one = {0};
    pool_push(&in->out->pool, &one, (field_limit){label_of_accessor(name), rules, true});
    vec_push(&in->out->limits, one);
    node_id before, version = renew(in, object, &before);
    add_link(in, before,
             (flow_link){LINK_FLOW, true, MOVE_LIMIT, .node = version, .nth = in->out->limits.len});
}

static void trust_within(interpreter *in, op_id id, taint_bits rules, int room);

/* A check of a whole path or URL holds for what it is made of. Where an index is not kept, a
 * check of one element's length stands for all. */
static void trust_parts(interpreter *in, op_id id, taint_bits rules, int room)
{
    const op *o = &in->f->ops[id];
    if (o->kind == OP_DECL && rules == TAINT_EXACT)
        each_member(field, in->f, o->a)
            each_of(value, facts_list(in->f, in->f->decls[field].values))
                trust_within(in, *value, rules, room);
    if (o->kind == OP_INDEX && !o->b)
        trust_within(in, o->a, rules & 1 << RULE_COPY, room);
    rules &= 1 << RULE_PATH | RULES_OF_URLS;
    if (o->kind == OP_CALL)
        trust_within(in, parts_of_call(in, id).receiver, rules, room);
    each_of(part, facts_list(in->f, o->kind == OP_CALL || o->kind == OP_MIX ? o->b : 0))
        trust_within(in, *part, rules, room);
    if (o->kind == OP_INDEX && in->f->ops[o->a].kind == OP_CALL)
        trust_within(in, o->a, rules, room);
}

static void trust_within(interpreter *in, op_id id, taint_bits rules, int room)
{
    id = unwrapped(in, id);
    const op *o = &in->f->ops[id];
    if (!id || !rules || !room || o->kind == OP_CONST || edge_at(in, id, REF_TYPE))
        return;
    bool is_whole = rules == TAINT_RULES;
    const row *part = row_at(in, id, ROW_PART);
    if (part)
        trust_within(in, subject_of_row(in, id, part), rules & part->rules, room - 1);
    if (place_of(in, id)) {
        node_id before, version = renew(in, id, &before);
        add_flow(in, before, version);
        node_at(in, version)->clears = rules;
        trust_within(in, map_get(&in->given, id), rules, room - 1);
    } else if (!is_whole && !part) {
        trust_parts(in, id, rules, room - 1);
    }

    call_parts c = o->kind == OP_CALL ? parts_of_call(in, id) : (call_parts){0};
    if (room == 1)
        return;
    if (o->kind == OP_MEMBER || o->kind == OP_INDEX)
        limit_field(in, o->a,
                    o->kind == OP_MEMBER ? facts_string(in->f, o->b) : constant_text(in->f, o->b),
                    rules);
    else if (c.receiver)
        limit_field(in, c.receiver,
                    c.arguments.len ? constant_text(in->f, *c.arguments.items)
                                    : written_name(in->f, c.callee),
                    rules);
}

void trust(interpreter *in, op_id id, taint_bits rules)
{
    trust_within(in, id, rules, MAX_ORIGIN_DEPTH + 2);
}

/* Rows. */

static bool is_constant(const interpreter *in, op_id id)
{
    id = unwrapped(in, id);
    const op *o = &in->f->ops[id];
    const ref *edge = op_has_role(o) ? edge_at(in, id, REF_READ) : NULL;
    symbol named = edge ? graph_target(in->g, edge) : (symbol){0};
    const decl *d = named.file ? graph_decl(in->g, named) : NULL;
    return (o->kind == OP_CONST && (o->b || o->sub != LITERAL_INT)) ||
           is_named_constant(in->f, id) ||
           (d && (d->kind == DECL_VARIANT || (d->flags & DECL_CONSTANT && !d->parent)));
}

/* A host or a folder is compared with the one that is wanted, which is often a setting. */
static bool is_part(const interpreter *in, op_id id)
{
    id = unwrapped(in, id);
    return row_at(in, id, ROW_PART) || row_at(in, unwrapped(in, map_get(&in->given, id)), ROW_PART);
}

/* The text of a regular expression, if this file shows it. Its pointer is NULL if not. */
static slice pattern_text(const interpreter *in, op_id id)
{
    const facts *f = in->f;
    for (int i = 0; id && i < MAX_CHECK_DEPTH; i++) {
        op_ref made = origin_value(in->m->resolver, (op_ref){in->m->file, id});
        const op *o = &f->ops[made.file == in->m->file ? made.op : 0];
        op_list operands = facts_list(f, o->kind == OP_CALL || o->kind == OP_MIX ? o->b : 0);
        if (o->kind == OP_CONST)
            return facts_string(f, o->b);
        if (o->kind == OP_DECL && decl_is_callable(&f->decls[o->a]))
            operands = facts_list(f, f->decls[o->a].values);
        bool is_chained =
            o->kind == OP_CALL && f->ops[o->a].kind == OP_MEMBER &&
            (f->ops[f->ops[o->a].a].kind == OP_CALL || slice_is(op_name(f, o->a), "matcher"));
        id = o->kind == OP_MIX && operands.len > 1 ? 0
             : is_chained                          ? f->ops[o->a].a
             : operands.len                        ? *operands.items
             : o->kind == OP_VIA                   ? o->a
                                                   : 0;
    }
    return (slice){0};
}

/* One that cannot be read is taken to allow what it fits. */
taint_bits rules_of_pattern(const interpreter *in, const call_parts *c, const row *r, bool matches)
{
    slice text = pattern_text(in, operand_of(in->f, c, r));
    if (!text.ptr)
        return matches ? TAINT_RULES : 0;
    return matches ? rules_if_matched(text, r->flags) : rules_if_unmatched(text);
}

/* A prefix fixes a host only if it goes past it, and a folder only once ".." is gone. */
static taint_bits rules_of_prefix(const interpreter *in, op_id subject, op_id prefix, bool holds)
{
    slice text = constant_text(in->f, prefix);
    if (!holds)
        return slice_is(text, "//")            ? 1 << RULE_REDIRECT
               : slice_starts_with(text, "..") ? 1 << RULE_PATH
                                               : 0;
    uint8_t shape = in->shapes.items[value_of(in, subject)];
    bool is_raw = !(shape & SHAPE_NORMALIZED) && (shape & SHAPE_JOINED || text.len);
    return (is_raw ? 0 : 1 << RULE_PATH) |
           (!text.len || shape_of_text(text) & SHAPE_PAST_HOST ? RULES_OF_URLS : 0);
}

static bool is_good(const row *r, outcome result)
{
    if (result == OUTCOME_ANY)
        return !(r->flags & ROW_TESTS);
    if (r->flags & ROW_REPORTS && result >= OUTCOME_NULL)
        return result == OUTCOME_NULL;
    bool holds = result == OUTCOME_TRUE || result == OUTCOME_PRESENT;
    return holds != ((r->flags & ROW_DENIES) != 0);
}

static void assume_guard(interpreter *in, const call_parts *c, const row *r, outcome result)
{
    op_id subjects[MAX_FOLLOWED_PLACES + 1];
    uint32_t count = 0;
    if (r->flags & ROW_SELF && c->receiver)
        subjects[count++] = c->receiver;
    for (uint32_t i = 0; i < MIN(c->arguments.len, MAX_FOLLOWED_PLACES); i++)
        if (row_takes(r, i))
            subjects[count++] = c->arguments.items[i];

    bool has_word =
        !(r->flags & ROW_WORDS) || is_constant(in, c->receiver) || is_part(in, c->receiver);
    vec_each(argument, &c->arguments)
        has_word |= is_constant(in, *argument) || is_part(in, *argument);
    bool holds = is_good(r, result);
    if (!has_word || (!holds && (!r->operand_role || result == OUTCOME_ANY)))
        return;
    for (uint32_t i = 0; i < count; i++) {
        taint_bits rules = r->rules;
        if (r->operand_role == OPERAND_IS_PATTERN)
            rules &= rules_of_pattern(in, c, r, holds);
        else if (r->operand_role == OPERAND_IS_PREFIX)
            rules &= rules_of_prefix(in, subjects[i], operand_of(in->f, c, r), holds);
        trust(in, subjects[i], rules);
    }
}

static void check_by_callee(interpreter *in, const call_parts *c, op_id argument, int nth,
                            outcome result)
{
    argument = unwrapped(in, argument);
    uint32_t place = nth == NTH_RECEIVER ? RECEIVER_PLACE : nth;
    if (nth < 0 || (nth >= MAX_FOLLOWED_PLACES && nth != NTH_RECEIVER) || !place_of(in, argument) ||
        edge_at(in, argument, REF_TYPE))
        return;
    node_id before, version = renew(in, argument, &before);
    add_link(in, before,
             (flow_link){LINK_CHECK, true, .exit = checked_exit(place, result), .node = version,
                         .nth = nth, .target_file = c->edge->target_file,
                         .target_key = c->edge->target_key});
}

static void assume_callee(interpreter *in, const call_parts *c, outcome result)
{
    if (c->edge && !c->arguments.len)
        check_by_callee(in, c, c->receiver, NTH_RECEIVER, result);
    for (uint32_t i = 0; c->edge && i < c->arguments.len; i++)
        check_by_callee(in, c, c->arguments.items[i], parameter_filled(in, c, i), result);
}

static void assume_call(interpreter *in, op_id id, outcome result)
{
    const op *o = &in->f->ops[id];
    call_parts c = o->kind == OP_CALL ? parts_of_call(in, id) : (call_parts){id, id, o->a};
    each_row(r, in, id)
        if (r->kind == ROW_GUARD)
            assume_guard(in, &c, r, result);
    assume_callee(in, &c, result);
}

void assume_after_call(interpreter *in, const call_parts *c)
{
    if (in->is_used.items[c->id])
        assume_callee(in, c, OUTCOME_ANY);
    else
        assume_outcome(in, c->id, OUTCOME_ANY);
}

/* Conditions. */

static bool is_null(const interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id];
    return (o->kind == OP_CONST && o->sub == LITERAL_NULL) ||
           word_is_listed(written_name(in->f, id), graph_semantics(in->g, in->m->file)->null_names);
}

/* OUTCOME_ANY if the op is no constant that has a truth. */
static outcome outcome_of_constant(const interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id];
    slice text = facts_string(in->f, o->kind == OP_CONST ? o->b : 0);
    if (is_null(in, id))
        return OUTCOME_NULL;
    if (slice_is(text, "0") && o->sub == LITERAL_INT)
        return OUTCOME_FALSE;
    if (o->kind != OP_CONST || o->sub != LITERAL_BOOL)
        return OUTCOME_ANY;
    return slice_is_any_case(text, "false") ? OUTCOME_FALSE : OUTCOME_TRUE;
}

static outcome opposite(outcome result)
{
    static const outcome opposites[] = {OUTCOME_ANY, OUTCOME_FALSE, OUTCOME_TRUE, OUTCOME_PRESENT,
                                        OUTCOME_NULL};
    return opposites[result];
}

static void assume_comparison(interpreter *in, op_id value, op_id other, bool is_equal, int room)
{
    outcome constant = outcome_of_constant(in, other);
    if (constant)
        assume_within(in, value, is_equal ? constant : opposite(constant), room);
    else if (is_equal && (is_constant(in, other) || is_part(in, value)))
        trust(in, value, TAINT_RULES);
}

/* `".." in path`, or `name in ALLOWED`. */
static void assume_membership(interpreter *in, op_id needle, op_id haystack, bool is_in)
{
    slice text = constant_text(in->f, needle);
    if (!is_in && slice_among(text, ".. ../ /"))
        trust(in, haystack, 1 << RULE_PATH);
    else if (is_in)
        trust(in, needle, TAINT_RULES);
}

/* At least one of the ops has that outcome. */
static void assume_any(interpreter *in, op_list tests, outcome result, int room)
{
    if (tests.len > MAX_ALTERNATIVES)
        return;
    open_arms(in, 0);
    for (uint32_t i = 0; i < tests.len; i++) {
        if (i)
            next_arm(in, i + 1 == tests.len);
        assume_within(in, tests.items[i], result, room);
    }
    close_arms(in);
}

static void assume_test(interpreter *in, const op *o, bool holds, int room)
{
    op_list operands = facts_list(in->f, o->b);
    op_id left = operands.len ? *operands.items : 0,
          right = operands.len == 2 ? operands.items[1] : 0;
    outcome result = holds ? OUTCOME_TRUE : OUTCOME_FALSE;
    test_kind kind = op_test(o);
    if (kind == TEST_TRUTH || kind == TEST_NOT) {
        assume_within(in, left, kind == TEST_NOT ? opposite(result) : result, room);
    } else if (kind == (holds ? TEST_AND : TEST_OR)) {
        vec_each(operand, &operands)
            assume_within(in, *operand, result, room);
    } else if (kind == TEST_AND || kind == TEST_OR) {
        assume_any(in, operands, result, room);
    } else if (right && (kind == TEST_EQUAL || kind == TEST_UNEQUAL)) {
        assume_comparison(in, left, right, holds == (kind == TEST_EQUAL), room);
        assume_comparison(in, right, left, holds == (kind == TEST_EQUAL), room);
    } else if (right && (kind == TEST_IN || kind == TEST_NOT_IN)) {
        assume_membership(in, left, right, holds == (kind == TEST_IN));
    }
}

static void assume_value(interpreter *in, op_id id, outcome result, int room)
{
    const op *o = &in->f->ops[id];
    bool holds = result == OUTCOME_TRUE || result == OUTCOME_PRESENT;
    const row *test = row_at(in, id, ROW_TEST);
    if (test) {
        assume_within(in, subject_of_row(in, id, test),
                      test->flags & ROW_DENIES ? opposite(result) : result, room);
    } else if (o->kind == OP_MIX && result) {
        assume_test(in, o, holds, room);
    } else if (o->kind == OP_CALL || (o->kind == OP_MEMBER && row_at(in, id, ROW_GUARD))) {
        assume_call(in, id, result);
    } else if (o->kind == OP_INDEX && in->f->ops[o->a].kind == OP_CALL) {
        assume_within(in, o->a, result, room);
    } else if (o->kind == OP_INDEX && holds && in->f->ops[o->b].kind != OP_CONST) {
        trust(in, o->b, TAINT_RULES);
    } else if (result && place_of(in, id)) {
        /* What is empty holds no attack. */
        if (!holds)
            trust_within(in, id, TAINT_RULES, 1);
        assume_within(in, map_get(&in->given, id), result, room);
    }
}

/* Where `a && b` has the value of `b`, that op stands for both. */
static void assume_within(interpreter *in, op_id id, outcome result, int room)
{
    const op *guard = &in->f->ops[map_get(&in->guards, id)];
    bool is_conjunction = guard->kind && guard->sub == GUARD_AND && result;
    op_id value = unwrapped(in, id);
    if (!id || !room--)
        return;
    if (!is_conjunction) {
        assume_value(in, value, result, room);
    } else if (result == OUTCOME_TRUE || result == OUTCOME_PRESENT) {
        assume_within(in, guard->a, OUTCOME_TRUE, room);
        assume_value(in, value, result, room);
    } else {
        open_arms(in, 0);
        assume_within(in, guard->a, OUTCOME_FALSE, room);
        next_arm(in, true);
        assume_value(in, value, result, room);
        close_arms(in);
    }
}

void assume_outcome(interpreter *in, op_id id, outcome result)
{
    assume_within(in, id, result, MAX_CHECK_DEPTH);
}

/* Exits. */

/* A parameter that has been replaced no longer tells anything of what was passed. */
static void link_parameters(interpreter *in, outcome result)
{
    decl_id function = frame_of(in)->function;
    if (frame_of(in)->method == function)
        add_flow(in, map_get(&in->versions, receiver_place(in)),
                 exit_node(in, function, checked_exit(RECEIVER_PLACE, result)));
    each_member(id, in->f, function) {
        const decl *d = &in->f->decls[id];
        if (d->kind != DECL_PARAM)
            continue;
        uint32_t place = facts_parameter_index(in->f, id);
        node_id passed = node_of_decl(in->f, id);
        if (d->flags & DECL_RECEIVER || place >= MAX_FOLLOWED_PLACES ||
            node_at(in, passed)->clears & TAINT_RULES)
            continue;
        bool is_same = followed_place(in, id) >= 0;
        node_id version = map_get(&in->versions, id);
        op_id given = unwrapped(in, map_get(&in->given, version));
        is_same |= in->f->ops[given].kind == OP_LOCAL && in->f->ops[given].a == id;
        add_flow(in, is_same ? version : passed,
                 exit_node(in, function, checked_exit(place, result)));
    }
}

/* A variable that an arm returns is an error that has just been seen. */
static bool is_failure(const interpreter *in, op_id value)
{
    return row_at(in, value, ROW_ERROR) ||
           (in->f->ops[value].kind == OP_LOCAL && !frame_of(in)->is_body &&
            slice_starts_with(written_name(in->f, value), "err"));
}

static void note_outcomes(interpreter *in, op_id value, int room)
{
    const op *o = &in->f->ops[value];
    op_list parts = facts_list(
        in->f, o->kind == OP_TUPLE || (o->kind == OP_MIX && o->sub == MIX_EITHER && !op_test(o))
                   ? o->b
                   : 0);
    for (uint32_t i = o->kind == OP_TUPLE ? parts.len - 1 : 0; room && i < parts.len; i++) {
        const op *guard = &in->f->ops[o->kind == OP_MIX ? map_get(&in->guards, parts.items[i]) : 0];
        open_arms(in, 0);
        if (guard->kind && guard->sub != GUARD_AND)
            assume_outcome(in, guard->a, guard->sub == GUARD_TRUE ? OUTCOME_TRUE : OUTCOME_FALSE);
        note_outcomes(in, parts.items[i], room - 1);
        drop_arms(in);
    }
    if (room && parts.len)
        return;
    outcome known = value ? outcome_of_constant(in, value) : OUTCOME_NULL;
    const row *error = row_at(in, value, ROW_ERROR);
    bool raises = error && error->flags & ROW_RAISES;
    known = raises ? OUTCOME_FALSE : is_failure(in, value) ? OUTCOME_PRESENT : known;
    for (outcome result = raises; result < OUTCOME_COUNT; result++) {
        bool is_true = result == OUTCOME_TRUE || result == OUTCOME_PRESENT;
        if (known && result && is_true != (known == OUTCOME_TRUE || known == OUTCOME_PRESENT) &&
            !(known == OUTCOME_FALSE && result == OUTCOME_PRESENT))
            continue;
        open_arms(in, 0);
        if (!known && (result || in->f->ops[unwrapped(in, value)].kind == OP_CALL))
            assume_outcome(in, value, result);
        link_parameters(in, result);
        drop_arms(in);
    }
}

void note_exit(interpreter *in, op_id value)
{
    decl_id function = frame_of(in)->function;
    if (frame_of(in)->method == function || facts_takes_arguments(in->f, function))
        note_outcomes(in, value, MAX_ORIGIN_DEPTH);
}
