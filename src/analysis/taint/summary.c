#include "analysis/taint/interpreter.h"

#include "lang/templates.h"

/* The graph. */

node_id add_node(interpreter *in)
{
    vec_push(&in->out->nodes, (flow_node){.where = in->here});
    vec_push(&in->shapes, 0);
    return in->out->nodes.len - 1;
}

static void push_link(flow_summary *self, node_id from, flow_link link)
{
    link.from = from;
    link.next = self->nodes.items[from].first_link;
    link.next_arrival = self->nodes.items[link.node].first_arrival;
    self->nodes.items[from].first_link = self->links.len;
    self->nodes.items[link.node].first_arrival = self->links.len;
    vec_push(&self->links, link);
}

void add_link(interpreter *in, node_id from, flow_link link)
{
    if (from && (from >= in->f->op_count || in->f->ops[from].kind != OP_CONST))
        push_link(in->out, from, link);
}

void add_move(interpreter *in, node_id from, node_id to, link_move move, field_label label)
{
    if (to)
        add_link(in, from, (flow_link){LINK_FLOW, true, move, .label = label, .node = to});
}

/* A name with the one before it, if there is one: `os.system`. */
static const char *display_name(interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id];
    slice owner = written_name(in->f, o->kind == OP_MEMBER ? o->a : 0);
    return arena_format(&in->out->pool, "%s%s%s", owner.ptr, owner.len ? "." : "",
                        id ? written_name(in->f, id).ptr : "return");
}

static uint64_t place_or_op(const interpreter *in, op_id id)
{
    return place_of(in, id) ? place_of(in, id) : ~(uint64_t)id;
}

void add_source(interpreter *in, node_id target, const row *from, decl_id handler, op_id name)
{
    vec_push(&in->out->sources, (flow_source){target, from, handler, display_name(in, name)});
    if (from->flags & ROW_ARGV)
        map_add(&in->argvs, place_or_op(in, name));
}

void add_sink(interpreter *in, op_id value, match sink, taint_bits needs, op_id name)
{
    if (!value || in->f->ops[value].kind == OP_CONST)
        return;
    add_link(in, value_of(in, value), (flow_link){LINK_SINK, true, .nth = in->out->sinks.len});
    flow_sink added = {name ? name : add_node(in), sink.row, needs, sink.handler,
                       display_name(in, name)};
    vec_push(&in->out->sinks, added);
}

void summary_add_slot(flow_summary *self, flow_slot slot, uint32_t at, const row *sink)
{
    slice name = {slot.path, strcspn(slot.path, ".")};
    slot.node = self->nodes.len;
    vec_push(&self->nodes, (flow_node){.where = {at, at + name.len}});
    push_link(self, slot.node, (flow_link){LINK_SINK, true, .nth = self->sinks.len});
    vec_push(&self->sinks, (flow_sink){slot.node, sink, .name = slot.path});
    vec_push(&self->slots, slot);
}

node_id exit_node(interpreter *in, decl_id function, uint8_t exit)
{
    node_id id = map_get(&in->out->exits, exit_key(function, exit));
    if (id || !function)
        return id;
    id = exit == EXIT_RESULT ? node_of_decl(in->f, function) : add_node(in);
    node_at(in, id)->where = (span){0};
    map_put(&in->out->exits, exit_key(function, exit), id);
    add_link(in, id, (flow_link){LINK_EXIT, true, .exit = exit, .nth = function});
    return id;
}

node_id thrown_node(interpreter *in)
{
    flow_frame *frame = frame_of(in);
    while (frame > in->frames.items && !frame->is_body &&
           (frame->kind != BRANCH_TRY || frame->in_catch))
        frame--;
    if (frame == in->frames.items || frame->is_body)
        return exit_node(in, frame->function, EXIT_THROWN);
    frame->thrown = frame->thrown ? frame->thrown : add_node(in);
    return frame->thrown;
}

void clear_if_harmless(interpreter *in, node_id target, op_id type)
{
    if (type && is_harmless_type(in->m, type))
        node_at(in, target)->clears = TAINT_RULES;
}

/* At the start of a URL, a constant from elsewhere holds the host. */
void join_text(interpreter *in, node_id whole, op_id part)
{
    node_id value = value_of(in, part);
    uint8_t before = in->shapes.items[whole], own = in->shapes.items[value];
    if (before & SHAPE_PAST_HOST && in->f->ops[part].kind != OP_CONST) {
        node_id tail = add_node(in);
        node_at(in, tail)->clears = RULES_OF_URLS;
        add_flow(in, value, tail);
        value = tail;
    }
    add_move(in, value, whole, MOVE_FLATTEN, 0);
    own &= before & SHAPE_JOINED ? ~(SHAPE_ROOTED | SHAPE_NORMALIZED) : ~SHAPE_NORMALIZED;
    own |= SHAPE_JOINED | (is_named_constant(in->f, part) ? SHAPE_PAST_HOST : 0);
    in->shapes.items[whole] = before | own;
    node_at(in, whole)->adds |=
        bits_of_shape(before | own) | (before & SHAPE_JOINED ? TAINT_IN_TEXT : 0);
}

/* Reads. */

static bool is_local_value(const facts *f, const op *o)
{
    return o->kind == OP_LOCAL && f->decls[o->a].flags & DECL_LOCAL &&
           f->decls[o->a].kind != DECL_IMPORT;
}

/* What a method reads of its own form is under the limits of its class. */
static void read_source(interpreter *in, op_id id, match found)
{
    const op *o = &in->f->ops[id];
    decl_id class = in->f->decls[frame_of(in)->method].parent;
    if (o->kind != OP_MEMBER || !class || place_of(in, o->a) != receiver_place(in)) {
        add_source(in, id, found.row, found.handler, id);
        return;
    }
    node_id made = add_node(in);
    add_source(in, made, found.row, found.handler, id);
    add_link(in, made,
             (flow_link){LINK_FLOW, true, MOVE_LIMIT, .node = id, .target_file = in->m->file,
                         .target_key = in->f->decls[class].key});
}

static void read_state(interpreter *in, place_key key, node_id reader)
{
    if (key)
        map_add(&in->states, key);
    vec_push(&in->out->state_reads, reader);
}

static void apply_rows_to_read(interpreter *in, op_id id)
{
    match_list found;
    match_op(in->m, id, false, &found);
    for (const match *one = found.items; one < found.items + found.len; one++) {
        const row *r = one->row;
        if (r->kind == ROW_SOURCE && !r->required && r->into == PLACE_NONE)
            read_source(in, id, *one);
        else if (r->kind == ROW_STATE)
            read_state(in, place_of(in, id), id);
        else if (r->kind == ROW_CLEAN && !r->required && !r->operand_role &&
                 !(r->flags & ROW_ASSIGNED))
            node_at(in, id)->clears |= r->rules;
        else if (r->kind == ROW_GUARD && r->flags & ROW_ALWAYS && r->flags & ROW_SELF)
            trust(in, in->f->ops[id].kind == OP_MEMBER ? in->f->ops[id].a : 0, r->rules);
        else if (r->kind == ROW_PART || r->kind == ROW_TEST || r->kind == ROW_GUARD)
            multimap_add(&in->rows, id, (uintptr_t)r);
    }
}

static bool is_program_name(const interpreter *in, const op *element)
{
    const op *index = &in->f->ops[element->b];
    return index->kind == OP_CONST && slice_is(facts_string(in->f, index->b), "0") &&
           map_get(&in->argvs, place_or_op(in, element->a));
}

/* The element that an index takes straight from a tuple, as in `a, b = c, d`; else 0. */
static op_id tuple_element(const facts *f, const op *element)
{
    const op *tuple = &f->ops[element->a], *index = &f->ops[element->b];
    if (tuple->kind != OP_TUPLE || index->kind != OP_CONST || index->sub != LITERAL_INT)
        return 0;
    unsigned long nth = strtoul(facts_string(f, index->b).ptr, NULL, 10);
    op_list elements = facts_list(f, tuple->b);
    return nth < elements.len ? elements.items[nth] : 0;
}

/* What a handler catches, for a name that is declared in it and has no value yet. */
static node_id caught_value(const interpreter *in, uint32_t declared_at)
{
    for (const flow_frame *frame = frame_of(in); !frame->is_body && frame > in->frames.items;
         frame--)
        if (frame->in_catch)
            return declared_at >= frame->arm_at ? frame->thrown : 0;
    return 0;
}

static void take_member(interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id], *index = &in->f->ops[o->kind == OP_INDEX ? o->b : 0];
    const ref *edge = o->kind == OP_INDEX ? NULL : edge_at(in, id, REF_READ);
    symbol target = edge ? graph_target(in->g, edge) : (symbol){0};
    const decl *d = target.file ? graph_decl(in->g, target) : NULL;
    node_id object = value_of(in, o->a);
    if (o->kind == OP_NAME)
        read_place(in, receiver_place(in), object = add_node(in));
    flow_link link = {LINK_FLOW, true, MOVE_TAKE, .node = id};
    if (o->kind != OP_INDEX || index->kind == OP_CONST)
        link.label = label_of(facts_string(in->f, o->kind == OP_INDEX ? index->b : o->b));
    else
        link.move = MOVE_WHOLE;
    if (d && (d->kind == DECL_FIELD || d->flags & DECL_PROPERTY)) {
        link.target_file = target.file;
        link.target_key = d->key;
    }
    if (d && d->flags & DECL_PROPERTY)
        link = (flow_link){
            LINK_ARGUMENT,       true, .node = id, .nth = NTH_RECEIVER, .target_file = target.file,
            .target_key = d->key};
    add_link(in, object, link);

    /* A key that is not constant may be that of any field, or the place of an element. */
    if (link.kind == LINK_FLOW && link.move == MOVE_WHOLE)
        add_move(in, object, id, MOVE_TAKE, 0);
}

static void interpret_read(interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id];
    place_key key = place_of(in, id);
    map_put(&in->given, id, key ? map_get(&in->given, map_get(&in->versions, key)) : 0);
    if (is_local_value(in->f, o) || o->kind == OP_SELF || o->kind == OP_SUPER) {
        if (!read_place(in, key, id) && o->kind == OP_LOCAL)
            add_flow(in, caught_value(in, in->f->decls[o->a].at), id);
        return;
    }
    if (o->kind == OP_INDEX && tuple_element(in->f, o)) {
        in->values.items[id] = value_of(in, tuple_element(in->f, o));
        return;
    }

    /* Stores from elsewhere come in at the op, and this function's own value overrides them. */
    if (is_own_place(in, key)) {
        in->values.items[id] = add_node(in);
        read_place(in, key, value_of(in, id));
        return;
    }
    read_place(in, key, id);
    if (o->kind == OP_MEMBER || implied_field(in, id) ||
        (o->kind == OP_INDEX && !is_program_name(in, o)))
        take_member(in, id);
    if (o->kind != OP_INDEX && !(o->flags & OP_HIDDEN))
        apply_rows_to_read(in, id);
}

/* Values. */

static bool may_have_keys(const facts *f, const op *o)
{
    return o->kind == OP_MIX && (o->sub == MIX_OPAQUE || slice_is(written_name(f, o->a), "dict"));
}

/* A map's key is a constant that nothing uses, just before the ops of its value. Those start with
 * the keys of any maps that the value starts with. */
static op_id key_before(const interpreter *in, op_id value)
{
    const facts *f = in->f;
    uint32_t inner_keys = 0;
    for (op_id part = value; part;) {
        const op *o = &f->ops[value = part];
        bool has_parts = o->kind == OP_MIX || o->kind == OP_TUPLE;
        op_list parts = facts_list(f, has_parts ? o->b : 0);
        inner_keys += parts.len && may_have_keys(f, o);
        part = parts.len                                          ? *parts.items
               : !has_parts && op_shapes[o->kind].a == OPERAND_OP ? o->a
                                                                  : 0;
    }
    op_id key = value > inner_keys ? value - inner_keys - 1 : 0;
    return in->is_used.items[key] ? 0 : key;
}

/* A struct's key is assigned its value. The results of a function are told apart by their places.
 */
static field_label label_in_literal(const interpreter *in, op_id literal, op_list operands,
                                    uint32_t nth)
{
    const facts *f = in->f;
    if (f->ops[literal].kind == OP_TUPLE) {
        bool is_result = literal + 1 < f->op_count && f->ops[literal + 1].kind == OP_RETURN;
        return is_result ? label_of_place(nth) : 0;
    }
    op_id value = operands.items[nth];
    if (f->ops[value].kind == OP_ARGUMENT)
        return label_of(facts_string(f, f->ops[value].b));
    op_id end = nth + 1 < operands.len ? operands.items[nth + 1] : literal;
    for (op_id id = value + 1; value && id < end; id++)
        if (f->ops[id].kind == OP_ASSIGN && f->ops[id].b == value)
            return label_of(written_name(f, f->ops[id].a));
    return may_have_keys(f, &f->ops[literal]) ? label_of(constant_text(f, key_before(in, value)))
                                              : 0;
}

static void interpret_mix(interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id];
    op_list operands = facts_list(in->f, o->b);
    mix_kind kind = o->kind == OP_TUPLE ? MIX_COLLECTION : o->sub;
    if (kind == MIX_TEST || op_test(o) == TEST_NOT)
        return;
    bool is_text = kind == MIX_TEXT || kind == MIX_ADD || kind == MIX_ARITHMETIC;
    for (uint32_t i = 0; i < operands.len; i++) {
        node_id part = value_of(in, operands.items[i]);
        if (is_text)
            join_text(in, id, operands.items[i]);
        else
            add_move(in, part, id, MOVE_PUT,
                     kind == MIX_EITHER ? 0 : label_in_literal(in, id, operands, i));
        if (!is_text)
            in->shapes.items[id] |=
                in->shapes.items[part] & (kind == MIX_EITHER ? UINT8_MAX : SHAPE_PAST_HOST - 1);
    }
    if (o->kind == OP_MIX && in->f->ops[o->a].kind == OP_VIA && operands.len == 2)
        interpret_operator(in, id);
    if (is_text)
        node_at(in, id)->adds |= TAINT_UNLISTED;
    else if (kind != MIX_EITHER && operands.len && constant_text(in->f, operands.items[0]).len)
        node_at(in, id)->clears = TAINT_UNLISTED;
}

/* The fields that are written after a spread replace those that it has. */
static void spread_into(interpreter *in, op_id id, decl_id literal, op_id spread)
{
    limit_vec replaced = {0};
    each_member(field, in->f, literal) {
        const decl *d = &in->f->decls[field];
        if (d->at > in->f->ops[spread].at)
            pool_push(&in->out->pool, &replaced,
                      (field_limit){label_of(facts_string(in->f, d->name)), TAINT_RULES});
    }
    vec_push(&in->out->limits, replaced);
    add_link(in, value_of(in, spread),
             (flow_link){LINK_FLOW, true, MOVE_LIMIT, .node = id, .nth = in->out->limits.len});
}

static void interpret_literal(interpreter *in, op_id id, decl_id literal)
{
    if (in->f->decls[literal].kind != DECL_OBJECT)
        return;
    each_of(base_op, facts_list(in->f, facts_detail(in->f, literal)->bases))
        if (in->f->ops[*base_op].kind == OP_TYPEOF)
            spread_into(in, id, literal, in->f->ops[*base_op].a);
    each_member(field, in->f, literal) {
        const decl *d = &in->f->decls[field];
        op_list values = facts_list(in->f, d->values);
        if (d->kind == DECL_FIELD && values.len)
            add_move(in, value_of(in, values.items[0]), id, MOVE_PUT,
                     label_of(facts_string(in->f, d->name)));
    }
}

/* Functions. */

/* An annotation that the project declares may have an aspect rewrite the objects that are passed.
 */
static bool may_be_rewritten(const interpreter *in, const decl *parameter)
{
    each_of(decorator, facts_list(in->f, facts_detail(in->f, parameter->parent)->decorators)) {
        op_id named = facts_callee(in->f, *decorator);
        each_of(edge, graph_refs_between(in->g, in->m->file, named, named)) {
            symbol target = graph_target(in->g, edge);
            if (target.file && graph_decl(in->g, target)->kind == DECL_INTERFACE)
                return edge_at(in, parameter->type, REF_TYPE);
        }
    }
    return false;
}

static void enter_parameter(interpreter *in, decl_id id)
{
    const decl *d = &in->f->decls[id];
    node_id passed = node_of_decl(in->f, id);
    slice name = facts_string(in->f, d->name);
    in->here = node_at(in, passed)->where = (span){d->at, d->at + name.len};
    clear_if_harmless(in, passed, d->type);
    map_put(&in->epochs, ~(place_key)id, replace_place(in, id, passed));
    for (const row_pattern *p = patterns_ending(&in->m->table->patterns, name); p; p = p->next)
        if (row_of(p)->kind == ROW_STATE && slice_is(name, p->glob))
            read_state(in, id, passed);
    match_list found;
    match_parameter(in->m, id, &found);
    if ((!found.len || found.items->handler) && may_be_rewritten(in, d))
        node_at(in, passed)->clears |= TAINT_EXACT;
    for (const match *one = found.items; one < found.items + found.len; one++)
        vec_push(&in->out->sources,
                 (flow_source){passed, one->row, one->handler,
                               name.len ? arena_strdup(&in->out->pool, name) : "a parameter"});
}

/* An annotation's text may put the method's arguments into a statement. */
static void add_substitutions(interpreter *in, decl_id method, op_id decorator)
{
    const facts *f = in->f;
    const row *sink = match_named(in->m, facts_callee_name(f, decorator), ROW_SINK);
    for (op_id id = facts_callee(f, decorator);
         sink && sink->flags & ROW_SUBSTITUTES && id < decorator; id++)
        for (slice rest = constant_text(f, id), path; template_next_substitution(&rest, &path);)
            summary_add_slot(
                in->out, (flow_slot){.method = method, .path = arena_strdup(&in->out->pool, path)},
                f->ops[id].at + 1 + (path.ptr - constant_text(f, id).ptr), sink);
    while (in->shapes.len < in->out->nodes.len)
        vec_push(&in->shapes, 0);
}

static void enter_function(interpreter *in, op_id id, decl_id function)
{
    clear_if_harmless(in, exit_node(in, function, EXIT_RESULT), in->f->decls[function].type);
    if (frame_of(in)->method == function) {
        node_at(in, id)->where = decl_name_span(in->f, function);
        replace_place(in, receiver_place(in), id);
    }
    each_member(child, in->f, function)
        if (in->f->decls[child].kind == DECL_PARAM && !(in->f->decls[child].flags & DECL_RECEIVER))
            enter_parameter(in, child);
    each_of(decorator, facts_list(in->f, facts_detail(in->f, function)->decorators))
        add_substitutions(in, function, *decorator);
}

static void interpret_return(interpreter *in, op_id id)
{
    decl_id function = frame_of(in)->function;
    op_id value = in->f->ops[id].a;
    if (!function)
        return;
    add_flow(in, value_of(in, value), id);
    add_flow(in, id, node_of_decl(in->f, function));
    note_exit(in, value);
    const row_pattern *p = patterns_ending(&in->m->table->patterns, SLICE("return"));
    for (; p && facts_detail(in->f, function)->decorators; p = p->next)
        if (row_of(p)->flags & ROW_RETURNED)
            add_sink(in, value, (match){p->rule, function, true}, row_of(p)->needs, 0);
}

/* An exception holds whatever it is made with. */
static void interpret_throw(interpreter *in, op_id value)
{
    node_id thrown = thrown_node(in);
    const op *o = &in->f->ops[value];
    add_move(in, value_of(in, value), thrown, MOVE_FLATTEN, 0);
    each_of(argument, facts_list(in->f, o->kind == OP_CALL ? o->b : 0))
        add_move(in, value_of(in, *argument), thrown, MOVE_FLATTEN, 0);
}

/* The pass. */

static void interpret(interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id];
    switch (o->kind) {
    case OP_NAME:
    case OP_LOCAL:
    case OP_MEMBER:
    case OP_SELF:
    case OP_SUPER:
    case OP_INDEX:
        if (o->kind == OP_INDEX || o->sub == ROLE_READ || o->sub == ROLE_QUALIFIER)
            interpret_read(in, id);
        if (o->kind != OP_INDEX && o->sub != ROLE_CALL)
            note_tag(in, id);
        break;
    case OP_CONST:
        in->shapes.items[id] = shape_of_text(constant_text(in->f, id));
        note_tag(in, id);
        break;
    case OP_ARGUMENT:
    case OP_POINTER:
    case OP_VIA:
        in->values.items[id] = value_of(in, o->a);
        break;
    case OP_CAST:
        add_flow(in, o->a ? value_of(in, o->a) : caught_value(in, UINT32_MAX), id);
        in->shapes.items[id] = in->shapes.items[value_of(in, o->a)];
        clear_if_harmless(in, id, o->b);
        break;
    case OP_MIX:
    case OP_TUPLE:
        interpret_mix(in, id);
        break;
    case OP_DECL:
        interpret_literal(in, id, o->a);
        break;
    case OP_CALL:
        interpret_call(in, id);
        break;
    case OP_ASSIGN:
        interpret_assignment(in, id);
        break;
    case OP_RETURN:
        interpret_return(in, id);
        break;
    case OP_THROW:
        interpret_throw(in, o->a);
        break;
    default:
        break;
    }
    if (o->flags & OP_ESCAPES)
        node_at(in, id)->clears = TAINT_RULES;
    if (o->kind >= OP_GUARD)
        follow_control(in, id);
    if (o->kind == OP_ENTER && decl_is_callable(&in->f->decls[o->a]))
        enter_function(in, id, o->a);
}

/* A guarded value starts after its condition, or after the value that the condition chose first. */
static void index_guard(interpreter *in, op_id id)
{
    const op *ops = in->f->ops, *o = &ops[id];
    uint64_t *earlier = map_slot(&in->guards, ~(uint64_t)o->a);
    op_id start =
        (*earlier && o->sub == GUARD_FALSE && ops[*earlier].sub == GUARD_TRUE ? *earlier : o->a) +
        1;
    *earlier = id;
    while (start < o->b && (ops[start].kind == OP_END || ops[start].kind == OP_JUMP ||
                            ops[start].kind == OP_GUARD || ops[start].kind == OP_VIA))
        start++;
    if (start <= o->b && !map_get(&in->guarded, start))
        map_put(&in->guarded, start, id);
    map_put(&in->guards, o->b, id);
}

/* Goes backwards, since unwrapping a value uses it only if the result is used. */
static void survey(interpreter *in)
{
    const facts *f = in->f;
    vec_zero(&in->is_used, f->op_count);
    bool *is_used = in->is_used.items;
    for (op_id id = f->op_count; --id;) {
        const op *o = &f->ops[id];
        const op_shape *shape = &op_shapes[o->kind];
        bool is_hidden_call = o->kind == OP_CALL && o->flags & OP_IMPLIED;
        if ((o->kind == OP_VIA && !is_used[id]) || o->kind == OP_TYPEOF || is_hidden_call)
            continue;
        is_used[shape->a == OPERAND_OP || shape->a == OPERAND_MARK ? o->a : 0] = true;
        is_used[shape->b == OPERAND_OP ? o->b : 0] = true;
        each_of(item, facts_list(f, shape->b == OPERAND_LIST && o->kind != OP_LOCAL ? o->b : 0))
            is_used[*item] = true;
    }
    for (op_id id = 1; id < f->op_count; id++)
        if (f->ops[id].kind == OP_GUARD && f->ops[id].b)
            index_guard(in, id);
}

static void interpreter_free(interpreter *in)
{
    vec_each(frame, &in->frames) {
        vec_free(&frame->conditions);
        vec_free(&frame->carried);
    }
    vec_free(&in->values);
    vec_free(&in->shapes);
    vec_free(&in->is_used);
    vec_free(&in->limited);
    vec_free(&in->captured);
    vec_free(&in->undo);
    vec_free(&in->outcomes);
    vec_free(&in->reads);
    vec_free(&in->frames);
    multimap_free(&in->rows);
    map *maps[] = {&in->argvs,   &in->given,  &in->guarded,  &in->guards,
                   &in->schemas, &in->states, &in->versions, &in->epochs};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
}

static flow_summary *empty_summary(uint32_t nodes)
{
    flow_summary *made = cg_calloc(1, sizeof *made);
    vec_zero(&made->nodes, nodes);
    vec_zero(&made->links, 1);
    return made;
}

flow_summary *summary_new(const matcher *m)
{
    const facts *f = m->facts;
    interpreter in = {m->graph, m, f, empty_summary(f->op_count + f->decl_count)};
    vec_zero(&in.shapes, in.out->nodes.len);
    vec_zero(&in.values, f->op_count);
    vec_push(&in.frames, (flow_frame){.function_start = in.out->nodes.len});
    survey(&in);
    for (op_id id = 1; id < f->op_count; id++) {
        const op *o = &f->ops[id], *guard = &f->ops[map_get(&in.guarded, id)];
        if (guard->kind) {
            open_arms(&in, guard - f->ops);
            assume_outcome(&in, guard->a, guard->sub == GUARD_FALSE ? OUTCOME_FALSE : OUTCOME_TRUE);
        }
        if (op_has_role(o) && o->kind != OP_IMPORT && !(o->flags & OP_HIDDEN))
            in.here = (span){o->at, o->at + written_name(f, id).len};
        node_at(&in, id)->where = in.here;
        in.values.items[id] = id;
        interpret(&in, id);
    }
    interpreter_free(&in);
    return in.out;
}

flow_summary *summary_of_template(const facts *f, bool is_page)
{
    static const row in_page = {.kind = ROW_SINK, .rules = 1 << RULE_XSS},
                     in_statement = {.kind = ROW_SINK, .rules = 1 << RULE_SQL};
    flow_summary *made = empty_summary(f->op_count + f->decl_count);
    for (uint32_t i = 0; i < f->metadata_count; i++) {
        char *path;
        unsigned long at = strtoul(facts_string(f, f->metadata[i].value).ptr, &path, 10);
        if (at && *path == ' ')
            summary_add_slot(made,
                             (flow_slot){is_page ? 0 : f->string_hashes[f->metadata[i].key],
                                         .path = arena_strdup(&made->pool, slice_of(path + 1))},
                             at, is_page ? &in_page : &in_statement);
    }
    return made;
}

void summary_free(void *summary)
{
    flow_summary *self = summary;
    vec_free(&self->nodes);
    vec_free(&self->links);
    vec_free(&self->sources);
    vec_free(&self->sinks);
    vec_free(&self->slots);
    vec_free(&self->marks);
    vec_free(&self->state_reads);
    vec_free(&self->limits);
    map_free(&self->limits_of);
    map_free(&self->exits);
    arena_free(&self->pool);
    free(self);
}

taint_bits summary_rules(const flow_summary *self, span within)
{
    taint_bits rules = 0;
    vec_each(sink, &self->sinks) {
        uint32_t at = self->nodes.items[sink->node].where.start;
        rules |= span_holds(within, at) ? sink->of->rules : 0;
    }
    return rules;
}
