/* places.c: gives each read of a variable, or of a member of one, the version that reaches it.
 *
 * An arm logs what it changes and is undone at its end; at the end of the branch, a new version
 * joins those of the arms that fall through. A function is an arm that never does. Facts list the
 * assignments that reach a local too, but not for typed ones, members or what a call changes. */
#include "analysis/taint/interpreter.h"

enum {
    MAX_CARRIED = 256,   /* A jump carries only this many of the latest versions. */
    MAX_PATH_LENGTH = 8, /* A longer path of members is no place. */
    MAX_CONDITIONS = 32, /* Of earlier arms, that an arm assumes to have failed. */
};

place_key member_place(const interpreter *in, place_key object, uint64_t name)
{
    return object ? hash_mix(hash_mix(object, map_get(&in->epochs, object)), name) : 0;
}

place_key receiver_place(const interpreter *in)
{
    return frame_of(in)->method ? hash_mix(frame_of(in)->method, 0) : 0;
}

const ref *implied_field(const interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id];
    if (o->kind != OP_NAME || !frame_of(in)->method)
        return NULL;
    const ref *edge = edge_at(in, id, REF_READ);
    edge = edge ? edge : edge_at(in, id, REF_WRITE);
    symbol named = edge ? graph_target(in->g, edge) : (symbol){0};
    const decl *d = named.file ? graph_decl(in->g, named) : NULL;
    return d && d->kind == DECL_FIELD && !(d->flags & DECL_STATIC) ? edge : NULL;
}

static place_key path_of(const interpreter *in, op_id id, int room)
{
    const facts *f = in->f;
    const op *o = &f->ops[id];
    switch (room ? o->kind : OP_NONE) {
    case OP_LOCAL:
        if (f->decls[o->a].flags & DECL_RECEIVER)
            return receiver_place(in);
        return f->decls[o->a].flags & DECL_LOCAL ? o->a : f->string_hashes[f->decls[o->a].name];
    case OP_SELF:
    case OP_SUPER:
        return receiver_place(in);
    case OP_NAME:
        return implied_field(in, id) ? member_place(in, receiver_place(in), f->string_hashes[o->b])
                                     : f->string_hashes[o->b];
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

node_id add_version(interpreter *in, place_key key, node_id value)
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

void capture(interpreter *in, op_id variable, node_id value)
{
    const op *o = &in->f->ops[variable];
    if (o->kind == OP_LOCAL && o->a < frame_of(in)->function && place_of(in, variable) == o->a &&
        in->captured.len < MAX_CARRIED)
        vec_push(&in->captured, (place_version){o->a, value});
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

void close_arms(interpreter *in)
{
    close_arm(in, &vec_last(&in->frames));
    flow_frame frame = vec_pop(&in->frames);
    if (frame.kind != BRANCH_TRY)
        vec_append(&in->outcomes, frame.carried.items, frame.carried.len);
    vec_free(&frame.carried);
    vec_free(&frame.conditions);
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

static void open_frame(interpreter *in, op_id id, bool is_body, branch_kind kind)
{
    const op *o = &in->f->ops[id];
    const decl *d = &in->f->decls[is_body ? o->a : 0];
    flow_frame outer = *frame_of(in);
    bool is_function = decl_is_callable(d);
    bool has_receiver = is_function && d->kind != DECL_FUNCTION && !(d->flags & DECL_STATIC);
    flow_frame opened = {
        .undo_mark = in->undo.len,
        .outcome_mark = in->outcomes.len,
        .read_mark = in->reads.len,
        .first_node = in->out->nodes.len,
        .function = is_function ? o->a : outer.function,
        .function_start = is_function ? in->out->nodes.len : outer.function_start,
        .method = has_receiver ? o->a : outer.method,
        .in_arm = is_body,
        .is_body = is_body,
        .kind = kind,
        .opener = id,
    };
    vec_push(&in->frames, opened);
}

void open_arms(interpreter *in, op_id opener)
{
    open_frame(in, opener, false, BRANCH_IF);
    frame_of(in)->in_arm = true;
}

void next_arm(interpreter *in, bool is_last)
{
    flow_frame *frame = frame_of(in);
    close_arm(in, frame);
    frame->undo_mark = in->undo.len;
    frame->in_arm = true;
    frame->has_jumped = false;
    frame->exhaustive |= is_last;
}

void drop_arms(interpreter *in)
{
    frame_of(in)->has_jumped = true;
    close_arms(in);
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

/* An arm runs only if the conditions of those before it fail. A case has a constant's value. */
static void enter_arm(interpreter *in, arm_kind kind, uint32_t at)
{
    flow_frame *frame = frame_of(in);
    op_id condition = frame->in_arm ? 0 : in->f->ops[frame->opener].a;
    next_arm(in, kind == ARM_OTHERWISE);
    frame->in_catch = kind == ARM_CATCH;
    frame->arm_at = at;
    if (frame->in_catch)
        enter_handler(in, frame);
    if (frame->kind != BRANCH_IF)
        return;
    for (uint32_t i = 0; i < MIN(frame_of(in)->conditions.len, MAX_CONDITIONS); i++)
        assume_outcome(in, frame_of(in)->conditions.items[i], OUTCOME_FALSE);
    if (condition)
        vec_push(&frame_of(in)->conditions, condition);
    assume_outcome(in, condition, OUTCOME_TRUE);
}

/* A pattern that binds a name may fit anything. */
static bool is_constant_case(const interpreter *in, op_id arm)
{
    op_id first = arm + 1 < in->f->op_count ? arm + 1 : 0;
    op_kind kind = in->f->ops[first].kind;
    return is_named_constant(in->f, first) ||
           (kind != OP_LOCAL && kind != OP_CAST && kind != OP_VIA);
}

/* What a closure assigns to the variables around it may hold from there on. */
static void close_body(interpreter *in)
{
    decl_id owner = in->f->ops[frame_of(in)->opener].a;
    const decl *d = &in->f->decls[owner];
    if (decl_is_callable(d) && !frame_of(in)->has_jumped &&
        !(d->flags & (DECL_ABSTRACT | DECL_PROTOTYPE)))
        note_exit(in, 0);
    close_declaration(in, owner);
    close_arms(in);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < in->captured.len; i++) {
        place_version made = in->captured.items[i];
        if (made.key >= owner && made.key < in->f->decl_count)
            continue;
        add_flow(in, made.version, add_version(in, made.key, map_get(&in->versions, made.key)));
        in->captured.items[kept++] = made;
    }
    in->captured.len =
        frame_of(in)->function && in->f->decls[frame_of(in)->function].flags & DECL_LOCAL ? kept
                                                                                          : 0;
}

static void follow_guard(interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id];
    if (frame_of(in)->opener == id)
        close_arms(in);
    if (o->sub == GUARD_ARM)
        vec_push(&frame_of(in)->conditions, o->a);
    if (o->sub >= GUARD_ARM)
        assume_outcome(in, o->a, OUTCOME_TRUE);
}

void follow_control(interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id];
    if (o->kind == OP_GUARD) {
        follow_guard(in, id);
        return;
    }
    if (o->kind == OP_ENTER || o->kind == OP_BRANCH) {
        open_frame(in, id, o->kind == OP_ENTER, o->sub);
        return;
    }
    while ((o->kind == OP_END || o->kind == OP_ARM) &&
           in->f->ops[frame_of(in)->opener].kind == OP_GUARD)
        close_arms(in);
    flow_frame *frame = frame_of(in);
    if (in->frames.len == 1)
        return;
    if (o->kind == OP_ARM) {
        enter_arm(in, o->sub, o->at);
        if (frame_of(in)->kind == BRANCH_SWITCH && o->sub == ARM_CASE && is_constant_case(in, id))
            trust(in, in->f->ops[frame_of(in)->opener].a, TAINT_RULES);
    } else if (o->kind == OP_END && frame->is_body) {
        close_body(in);
    } else if (o->kind == OP_END) {
        if (frame->kind == BRANCH_IF && frame->conditions.len && !frame->exhaustive)
            enter_arm(in, ARM_OTHERWISE, o->at);
        close_arms(in);
    } else {
        if (o->kind == OP_JUMP)
            carry_versions(in, o);
        frame->has_jumped = true;
    }
}
