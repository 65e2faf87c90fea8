/* places.c: gives each read of a variable, or of a member of one, the version that reaches it.
 *
 * An arm logs what it changes and is undone at its end; at the end of the branch, a new version
 * joins those of the arms that fall through. A function is an arm that never does. Facts list the
 * assignments that reach a local too, but not for typed ones, members or what a call changes. */
#include "analysis/taint/interpreter.h"

enum {
    MAX_CARRIED = 256,  /* A jump carries only this many of the latest versions. */
    MAX_PATH_LENGTH = 8 /* A longer path of members is no place. */
};

place_key member_place(const interpreter *in, place_key object, uint64_t name)
{
    return object ? hash_mix(hash_mix(object, map_get(&in->epochs, object)), name) : 0;
}

static place_key path_of(const interpreter *in, op_id id, int room)
{
    const facts *f = in->f;
    const op *o = &f->ops[id];
    switch (room ? o->kind : OP_NONE) {
    case OP_LOCAL:
        return f->decls[o->a].flags & DECL_LOCAL ? o->a : f->string_hashes[f->decls[o->a].name];
    case OP_NAME:
    case OP_SELF:
        return f->string_hashes[o->b];
    case OP_MEMBER:
        return member_place(in, path_of(in, o->a, room - 1), f->string_hashes[o->b]);
    case OP_INDEX:
        return f->ops[o->b].kind != OP_CONST ? 0
                                             : member_place(in, path_of(in, o->a, room - 1),
                                                            f->string_hashes[f->ops[o->b].b]);
    default:
        return 0;
    }
}

place_key place_of(const interpreter *in, op_id id)
{
    return path_of(in, id, MAX_PATH_LENGTH);
}

bool read_place(interpreter *in, place_key key, node_id reader)
{
    node_id version = key ? map_get(&in->versions, key) : 0;
    add_flow(in, version, reader);
    in->shapes.items[reader] |= in->shapes.items[version];
    if (key)
        vec_push(&in->reads, (struct place_read){{key, version}, reader});
    return version;
}

bool is_own_place(const interpreter *in, place_key key)
{
    return key && map_get(&in->versions, key) >= vec_last(&in->frames).function_start;
}

static node_id add_version(interpreter *in, place_key key, node_id value)
{
    node_id version = add_node(in);
    add_flow(in, value, version);
    in->shapes.items[version] = in->shapes.items[value];
    vec_push(&in->undo, (place_version){key, map_get(&in->versions, key)});
    map_put(&in->versions, key, version);
    return version;
}

node_id replace_place(interpreter *in, place_key key, node_id value)
{
    node_id version = add_version(in, key, value);
    map_put(&in->epochs, key, version);
    return version;
}

/* The nearest place that a value comes from: `a` in `a.trim()`, `&a[i]`, `a << b` or `f(a)`. */
static op_id subject_of(const interpreter *in, op_id id, bool through_arguments)
{
    while (id && !place_of(in, id)) {
        const op *o = &in->f->ops[id], *callee = &in->f->ops[o->kind == OP_CALL ? o->a : 0];
        op_list arguments = facts_list(in->f, o->kind == OP_CALL ? o->b : 0);
        if (through_arguments && arguments.len)
            id = arguments.items[0];
        else if (o->kind == OP_CALL)
            id = callee->kind == OP_MEMBER ? callee->a : 0;
        else if (o->kind == OP_MIX && !through_arguments)
            id = in->f->ops[o->a].kind == OP_VIA ? o->a : 0;
        else
            id = o->kind != OP_MIX && op_shapes[o->kind].a == OPERAND_OP ? o->a : 0;
    }
    return id;
}

node_id amend_place(interpreter *in, op_id id, node_id added)
{
    id = subject_of(in, id, false);
    if (!id)
        return 0;
    place_key key = place_of(in, id);
    node_id current = map_get(&in->versions, key);
    node_id version = add_version(in, key, current ? current : value_of(in, id));
    add_flow(in, value_of(in, id), version);
    add_flow(in, added, version);
    in->shapes.items[version] |= in->shapes.items[added];
    if (in->f->ops[id].kind == OP_LOCAL)
        clear_if_harmless(in, version, in->f->decls[in->f->ops[id].a].type);
    return version;
}

void trust_place(interpreter *in, op_id id, taint_bits rules)
{
    id = subject_of(in, id, true);
    if (id && in->f->ops[id].kind != OP_SELF) {
        place_key key = place_of(in, id);
        node_id version = add_version(
            in, key, is_own_place(in, key) ? map_get(&in->versions, key) : value_of(in, id));
        node_at(in, version)->clears = rules;
    }
}

/* What a loop's body leaves in a place reaches the reads in it that saw the value from before. */
static void close_loop(interpreter *in, const flow_frame *loop)
{
    for (uint32_t i = loop->read_mark; i < in->reads.len; i++) {
        struct place_read read = in->reads.items[i];
        node_id last = map_get(&in->versions, read.of.key);
        if (read.of.version < loop->first_node && last >= loop->first_node)
            add_flow(in, last, read.node);
    }
}

static void close_arm(interpreter *in, flow_frame *frame)
{
    if (!frame->in_arm)
        return;
    if (frame->kind == BRANCH_LOOP)
        close_loop(in, frame);
    bool falls_through = !frame->has_jumped && !frame->is_body;
    frame->live_arms += falls_through;

    map seen = {0};
    while (in->undo.len > frame->undo_mark) {
        place_version replaced = vec_pop(&in->undo);
        if (frame->kind == BRANCH_TRY && !frame->in_catch)
            vec_push(&frame->carried,
                     (place_version){replaced.key, map_get(&in->versions, replaced.key)});
        if (falls_through && map_add(&seen, replaced.key))
            vec_push(&in->outcomes,
                     (place_version){replaced.key, map_get(&in->versions, replaced.key)});
        map_put(&in->versions, replaced.key, replaced.version);
    }
    map_free(&seen);
}

static int compare_outcomes(const void *a, const void *b)
{
    const place_version *x = a, *y = b;
    return x->key != y->key ? COMPARE(x->key, y->key) : COMPARE(x->version, y->version);
}

static void close_branch(interpreter *in)
{
    close_arm(in, &vec_last(&in->frames));
    flow_frame frame = vec_pop(&in->frames);
    if (frame.kind != BRANCH_TRY)
        vec_append(&in->outcomes, frame.carried.items, frame.carried.len);
    vec_free(&frame.carried);
    uint32_t paths = frame.live_arms + !frame.exhaustive, end = in->outcomes.len;
    vec_last(&in->frames).has_jumped |= !paths;
    place_version *outcomes = in->outcomes.items;
    if (end > frame.outcome_mark)
        qsort(outcomes + frame.outcome_mark, end - frame.outcome_mark, sizeof *outcomes,
              compare_outcomes);
    for (uint32_t i = frame.outcome_mark; i < end;) {
        uint32_t first = i;
        node_id before = map_get(&in->versions, outcomes[i].key);
        node_id joined = add_version(in, outcomes[i].key, outcomes[i].version);
        node_at(in, joined)->where = (span){0};
        for (i++; i < end && outcomes[i].key == outcomes[first].key; i++)
            add_flow(in, outcomes[i].version, joined);
        if (i - first < paths)
            add_flow(in, before, joined);
    }
    in->outcomes.len = frame.outcome_mark;
}

static void open_frame(interpreter *in, const op *o)
{
    flow_frame outer = vec_last(&in->frames);
    bool is_body = o->kind == OP_ENTER;
    bool is_function = is_body && decl_is_callable(&in->f->decls[o->a]);
    flow_frame opened = {
        .undo_mark = in->undo.len,
        .outcome_mark = in->outcomes.len,
        .read_mark = in->reads.len,
        .first_node = in->out->nodes.len,
        .function = is_function ? o->a : outer.function,
        .function_start = is_function ? in->out->nodes.len : outer.function_start,
        .in_arm = is_body,
        .is_body = is_body,
        .kind = o->sub,
    };
    vec_push(&in->frames, opened);
}

/* Counts a jump as one more arm of the branch that it goes to the end of. */
static void carry_versions(interpreter *in, const op *jump)
{
    flow_frame *target = &vec_last(&in->frames);
    while (target > in->frames.items && !target->is_body && !op_jumps_past(jump, target->kind))
        target--;
    if (target == in->frames.items || target->is_body)
        return;
    target->live_arms++;
    map seen = {0};
    for (uint32_t i = in->undo.len; i-- > target->undo_mark && in->undo.len - i <= MAX_CARRIED;) {
        place_key key = in->undo.items[i].key;
        if (map_add(&seen, key))
            vec_push(&target->carried, (place_version){key, map_get(&in->versions, key)});
    }
    map_free(&seen);
}

/* A handler may be reached with any version that the body of its `try` made. */
static void enter_handler(interpreter *in, const flow_frame *frame)
{
    for (uint32_t i = 0; i < MIN(frame->carried.len, MAX_CARRIED); i++) {
        place_version made = frame->carried.items[i];
        node_id before = map_get(&in->versions, made.key);
        node_id joined = add_version(in, made.key, made.version);
        node_at(in, joined)->where = (span){0};
        add_flow(in, before, joined);
    }
}

void follow_control(interpreter *in, const op *o)
{
    flow_frame *frame = &vec_last(&in->frames);
    if (o->kind == OP_ENTER || o->kind == OP_BRANCH) {
        open_frame(in, o);
    } else if (in->frames.len == 1) {
        return;
    } else if (o->kind == OP_END) {
        close_branch(in);
    } else if (o->kind == OP_ARM) {
        close_arm(in, frame);
        frame->undo_mark = in->undo.len;
        frame->in_arm = true;
        frame->has_jumped = false;
        frame->exhaustive |= o->sub == ARM_OTHERWISE;
        frame->in_catch = o->sub == ARM_CATCH;
        if (frame->in_catch)
            enter_handler(in, frame);
    } else {
        if (o->kind == OP_JUMP)
            carry_versions(in, o);
        frame->has_jumped = true;
    }
}
