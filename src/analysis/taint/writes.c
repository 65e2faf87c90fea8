/* writes.c: assignments, and data that is added to an object.
 *
 * A write to a member also changes each object that the member lies in, up to a variable. From
 * there it may leave the function: in a parameter, in the receiver, or in a variable outside. */
#include "analysis/taint/interpreter.h"

int followed_place(const interpreter *in, decl_id id)
{
    const decl *d = &in->f->decls[id];
    if (d->kind != DECL_PARAM || d->flags & DECL_RECEIVER ||
        map_get(&in->epochs, id) != map_get(&in->epochs, ~(place_key)id))
        return -1;
    uint32_t place = facts_parameter_index(in->f, id);
    return place < MAX_FOLLOWED_PLACES ? (int)place : -1;
}

/* Fields are told apart by declaration and not by object, so data in one is never exact. Only a
 * method's own object may outlive the call; any other is followed as a value. */
static void store(interpreter *in, op_id target, node_id value)
{
    const op *o = &in->f->ops[target];
    const ref *edge = edge_at(in, target, o->sub == ROLE_WRITE ? REF_WRITE : REF_READ);
    symbol place = edge                  ? graph_target(in->g, edge)
                   : o->kind == OP_LOCAL ? (symbol){in->m->file, o->a}
                                         : (symbol){0};
    const decl *d = place.file ? graph_decl(in->g, place) : NULL;
    if (!d || !d->key || !decl_holds_value(d) || d->flags & (DECL_LOCAL | DECL_HIDDEN))
        return;
    bool is_shared =
        d->kind != DECL_FIELD ||
        (d->flags & DECL_STATIC && (o->kind != OP_MEMBER || edge_at(in, o->a, REF_TYPE)));
    if (!is_shared && o->kind == OP_MEMBER && place_of(in, o->a) != receiver_place(in))
        return;
    node_id arrival = place.file == in->m->file ? node_of_decl(in->f, place.decl) : target;
    add_link(in, value,
             (flow_link){LINK_STORE, is_shared, .node = arrival, .target_file = place.file,
                         .target_key = d->key});
}

static node_id put_under(interpreter *in, node_id value, field_label label)
{
    if (!label)
        return value;
    node_id whole = add_node(in);
    add_move(in, value, whole, MOVE_PUT, label);
    return whole;
}

static void amend(interpreter *in, place_key key, op_id read, node_id added)
{
    node_id current = map_get(&in->versions, key);
    bool is_own = is_own_place(in, key);
    node_id version = add_version(in, key, current);
    if (!is_own)
        add_flow(in, value_of(in, read), version);
    add_flow(in, added, version);
    in->shapes.items[version] |= in->shapes.items[added];
    const op *o = &in->f->ops[read];
    if (o->kind == OP_LOCAL)
        clear_if_harmless(in, version, in->f->decls[o->a].type);
}

void write_into_receiver(interpreter *in, node_id added, field_label label)
{
    if (!receiver_place(in))
        return;
    added = put_under(in, added, label);
    amend(in, receiver_place(in), 0, added);
    add_flow(in, added, exit_node(in, frame_of(in)->method, EXIT_WRITTEN + RECEIVER_PLACE));
}

/* Passes a member's new data on to its object. */
static void write_outwards(interpreter *in, op_id id, node_id added)
{
    const op *o = &in->f->ops[id], *index = &in->f->ops[o->kind == OP_INDEX ? o->b : 0];
    capture(in, id, added);
    if (o->kind != OP_INDEX)
        store(in, id, added);
    if (o->kind == OP_MEMBER)
        write_into(in, o->a, added, label_of(facts_string(in->f, o->b)));
    else if (o->kind == OP_INDEX)
        write_into(in, o->a, added,
                   index->sub == LITERAL_STRING ? label_of(constant_text(in->f, o->b)) : 0);
    else if (implied_field(in, id))
        write_into_receiver(in, added, label_of(facts_string(in->f, o->b)));
}

/* The nearest place that a value comes from. */
static op_id subject_of(const interpreter *in, op_id id)
{
    while (id && !place_of(in, id)) {
        const op *o = &in->f->ops[id], *callee = &in->f->ops[o->kind == OP_CALL ? o->a : 0];
        if (o->kind == OP_CALL)
            id = callee->kind == OP_MEMBER ? callee->a : 0;
        else if (o->kind == OP_MIX)
            id = in->f->ops[o->a].kind == OP_VIA ? o->a : 0;
        else
            id = op_shapes[o->kind].a == OPERAND_OP ? o->a : 0;
    }
    return id;
}

void write_into(interpreter *in, op_id object, node_id added, field_label label)
{
    object = subject_of(in, object);
    const op *o = &in->f->ops[object];
    if (object && label && map_get(&in->states, place_of(in, object)))
        add_link(in, added, (flow_link){LINK_SHARE, .move = MOVE_PUT, .label = label});
    if (!object || !added || edge_at(in, object, REF_TYPE) || facts_import_named(in->f, o))
        return;
    if (place_of(in, object) == receiver_place(in)) {
        write_into_receiver(in, added, label);
        return;
    }
    added = put_under(in, added, label);
    amend(in, place_of(in, object), object, added);
    int place = o->kind == OP_LOCAL ? followed_place(in, o->a) : -1;
    if (place >= 0)
        add_flow(in, added, exit_node(in, in->f->decls[o->a].parent, EXIT_WRITTEN + place));
    write_outwards(in, object, added);
}

/* Returns the node of what is stored. */
static node_id apply_rows_to_write(interpreter *in, op_id target, op_id value)
{
    match_list found;
    match_op(in->m, target, false, &found);
    node_id stored = value_of(in, value);
    for (const match *one = found.items; one < found.items + found.len; one++) {
        const row *r = one->row;
        call_parts written = {target, target, .arguments = {&value, 1}};
        if (!(r->flags & ROW_ASSIGNED) || !row_applies(in->m, r, written.arguments))
            continue;
        if (r->kind == ROW_SINK) {
            add_sink(in, value, *one, r->needs, target);
        } else if (r->kind == ROW_LIMIT && in->f->ops[target].kind == OP_LOCAL) {
            note_limit(in, &written, r);
        } else if (r->kind == ROW_CLEAN) {
            node_id cleaned = add_node(in);
            node_at(in, cleaned)->clears = r->rules;
            add_flow(in, stored, cleaned);
            stored = cleaned;
        }
    }
    return stored;
}

/* A field of a literal is put into the literal, and is no place. */
static bool is_key_of_literal(const facts *f, const op *target)
{
    return target->kind == OP_LOCAL && f->decls[f->decls[target->a].parent].kind == DECL_OBJECT;
}

void interpret_assignment(interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id], *target = &in->f->ops[o->a];
    node_id given = in->values.items[id] = value_of(in, o->b);
    if (is_key_of_literal(in->f, target))
        node_at(in, o->a)->where = decl_name_span(in->f, target->a);
    if (target->kind == OP_MEMBER || is_key_of_literal(in->f, target))
        given = apply_rows_to_write(in, o->a, o->b);
    if (target->kind == OP_VIA || target->kind == OP_POINTER)
        write_into(in, target->a, given, 0);
    if (is_key_of_literal(in->f, target))
        return;

    place_key key = place_of(in, o->a);
    node_id version = key ? replace_place(in, key, given) : given;
    if (key)
        map_put(&in->given, version, o->b);
    if (key && target->kind == OP_LOCAL)
        clear_if_harmless(in, version, in->f->decls[target->a].type);
    uint32_t schema = map_get(&in->schemas, o->b);
    if (schema && target->kind == OP_LOCAL)
        map_put(&in->out->limits_of, target->a, schema);
    if (op_has_role(target) || target->kind == OP_INDEX)
        write_outwards(in, o->a, version);
}
