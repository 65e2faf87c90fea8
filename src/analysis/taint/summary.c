#include "analysis/taint/interpreter.h"

node_id add_node(interpreter *in)
{
    vec_push(&in->out->nodes, (flow_node){.where = in->here});
    vec_push(&in->shapes, 0);
    return in->out->nodes.len - 1;
}

void add_link(interpreter *in, node_id from, flow_link link)
{
    if (!from || (from < in->f->op_count && in->f->ops[from].kind == OP_CONST))
        return;
    link.from = from;
    link.next = node_at(in, from)->first_link;
    link.next_arrival = node_at(in, link.node)->first_arrival;
    node_at(in, from)->first_link = node_at(in, link.node)->first_arrival = in->out->links.len;
    vec_push(&in->out->links, link);
}

void add_flow(interpreter *in, node_id from, node_id to)
{
    add_link(in, from, (flow_link){LINK_FLOW, true, .node = to});
}

/* A name with the one before it, if there is one: `os.system`. */
static const char *display_name(interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id];
    slice owner = written_name(in->f, o->kind == OP_MEMBER ? o->a : 0);
    return arena_format(&in->out->names, "%s%s%s", owner.ptr, owner.len ? "." : "",
                        id ? written_name(in->f, id).ptr : "return");
}

void add_source(interpreter *in, node_id target, const row *from, decl_id handler, op_id name)
{
    flow_source added = {target, from->source, handler, display_name(in, name)};
    vec_push(&in->out->sources, added);
    if (from->flags & ROW_ARGV)
        map_add(&in->argvs, name);
}

void add_sink(interpreter *in, op_id value, match sink, taint_bits needs, op_id name)
{
    /* An object literal is a set of options or a document, not the text that a sink takes. */
    op_kind kind = in->f->ops[value].kind;
    if (!value || kind == OP_CONST || kind == OP_DECL)
        return;
    add_link(in, value_of(in, value), (flow_link){LINK_SINK, true, .nth = in->out->sinks.len});
    flow_sink added = {name ? name : add_node(in), sink.row->rules, needs,
                       sink.row->source,           sink.handler,    display_name(in, name)};
    vec_push(&in->out->sinks, added);
}

void clear_if_harmless(interpreter *in, node_id target, op_id type)
{
    if (is_harmless_type(in->m, type))
        node_at(in, target)->clears = TAINT_RULES;
}

static bool is_local_value(const facts *f, const op *o)
{
    return o->kind == OP_LOCAL && f->decls[o->a].flags & DECL_LOCAL &&
           f->decls[o->a].kind != DECL_IMPORT;
}

static void apply_rows_to_read(interpreter *in, op_id id)
{
    match_list found;
    match_op(in->m, id, false, &found);
    for (const match *one = found.items; one < found.items + found.len; one++) {
        if (one->row->kind == ROW_SOURCE && !*one->row->required && one->row->into == INTO_NOTHING)
            add_source(in, id, one->row, one->handler, id);
        else if (one->row->kind == ROW_CLEAN && !*one->row->required)
            node_at(in, id)->clears |= one->row->rules;
        else if (one->row->kind == ROW_GUARD && one->row->flags & ROW_SELF)
            trust_place(in, in->f->ops[id].kind == OP_MEMBER ? in->f->ops[id].a : 0,
                        one->row->rules);
    }
}

static bool is_program_name(const interpreter *in, const op *element)
{
    const op *index = &in->f->ops[element->b];
    return index->kind == OP_CONST && slice_is(facts_string(in->f, index->b), "0") &&
           map_get(&in->argvs, element->a);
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

static void interpret_read(interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id];
    place_key key = place_of(in, id);
    if (is_local_value(in->f, o)) {
        read_place(in, key, id);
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
    if (o->kind == OP_MEMBER || (o->kind == OP_INDEX && !is_program_name(in, o)))
        add_flow(in, value_of(in, o->a), id);
    if (o->kind != OP_INDEX && !(o->flags & OP_HIDDEN))
        apply_rows_to_read(in, id);
}

/* Whether a field holds a generic container's element, and so the data of unrelated users. */
static bool holds_type_parameter(const facts *f, const decl *field)
{
    each_member(id, f, field->parent)
        if (f->decls[id].kind == DECL_TYPE_PARAM &&
            slice_equals(facts_string(f, f->decls[id].name), written_name(f, field->type)))
            return true;
    return false;
}

/* Fields are told apart by declaration and not by object, so data in one is never exact. */
static void store(interpreter *in, op_id target, op_id value, node_id version)
{
    const op *o = &in->f->ops[target];
    const ref *edge = edge_at(in, target, REF_WRITE);
    symbol place = edge                  ? graph_target(in->g, edge)
                   : o->kind == OP_LOCAL ? (symbol){in->m->file, o->a}
                                         : (symbol){0};
    const decl *d = place.file ? graph_decl(in->g, place) : NULL;
    if (!d || !d->key || !decl_holds_value(d) || d->flags & (DECL_LOCAL | DECL_HIDDEN) ||
        (d->type && holds_type_parameter(graph_facts(in->g, place.file), d)))
        return;
    node_id arrival = place.file == in->m->file ? node_of_decl(in->f, place.decl) : target;
    add_link(in, version,
             (flow_link){LINK_STORE, d->kind != DECL_FIELD, .node = arrival,
                         .target_file = place.file, .target_key = d->key});
    if (d->kind == DECL_FIELD)
        map_add(&in->stored, value);
}

/* The fields of a literal keep their own values, so one tainted field does not spoil the rest. */
static void assign_fields(interpreter *in, place_key key, decl_id literal)
{
    each_member(id, in->f, literal) {
        op_list values = facts_list(in->f, in->f->decls[id].values);
        if (in->f->decls[id].kind == DECL_FIELD && values.len && value_of(in, values.items[0]))
            replace_place(in, member_place(in, key, in->f->string_hashes[in->f->decls[id].name]),
                          value_of(in, values.items[0]));
    }
}

/* A map's constant entries keep their values too. Each key is the op before its value. */
static void assign_entries(interpreter *in, place_key key, op_list values)
{
    for (uint32_t i = 0; i < values.len; i++) {
        op_id value = values.items[i], name = value - 1;
        if (in->f->ops[value].kind == OP_CONST && constant_text(in->f, name).len &&
            (!i || values.items[i - 1] != name))
            replace_place(in, member_place(in, key, in->f->string_hashes[in->f->ops[name].b]),
                          value);
    }
}

static void apply_rows_to_write(interpreter *in, op_id target, op_id value)
{
    match_list found;
    match_op(in->m, target, false, &found);
    for (const match *one = found.items; one < found.items + found.len; one++)
        if (one->row->flags & ROW_ASSIGNED)
            add_sink(in, value, *one, one->row->needs, target);
}

static void interpret_assignment(interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id], *target = &in->f->ops[o->a], *value = &in->f->ops[o->b];
    node_id given = in->values.items[id] = value_of(in, o->b);
    if (target->kind == OP_INDEX || target->kind == OP_VIA)
        amend_place(in, target->a, given);
    if (target->kind == OP_MEMBER)
        apply_rows_to_write(in, o->a, o->b);

    place_key key = place_of(in, o->a);
    node_id version = key ? replace_place(in, key, given) : given;
    if (key && target->kind == OP_LOCAL)
        clear_if_harmless(in, version, in->f->decls[target->a].type);
    if (key && value->kind == OP_DECL && in->f->decls[value->a].kind == DECL_OBJECT)
        assign_fields(in, key, value->a);
    if (key && value->kind == OP_MIX && value->sub == MIX_COLLECTION)
        assign_entries(in, key, facts_list(in->f, value->b));
    store(in, o->a, o->b, version);
}

/* A value that is compared with a word, or sought in a collection, counts as checked. */
static void interpret_test(interpreter *in, op_list operands)
{
    if (operands.len != 2)
        return;
    const op *other = &in->f->ops[operands.items[1]];
    bool is_list = other->kind == OP_TUPLE || other->kind == OP_NAME || other->kind == OP_LOCAL ||
                   other->kind == OP_MEMBER ||
                   (other->kind == OP_MIX && other->sub == MIX_COLLECTION);
    if (slice_contains(constant_text(in->f, operands.items[0]), ".."))
        trust_place(in, operands.items[1], 1 << RULE_PATH);
    else if ((is_list || constant_text(in->f, operands.items[1]).len) &&
             place_of(in, operands.items[0]) &&
             !word_is_listed(written_name(in->f, operands.items[1]),
                             graph_semantics(in->g, in->m->file)->null_names))
        trust_place(in, operands.items[0], TAINT_RULES);
}

static void interpret_mix(interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id];
    op_list operands = facts_list(in->f, o->b);
    mix_kind kind = o->kind == OP_TUPLE ? MIX_COLLECTION : o->sub;
    if (kind == MIX_TEST) {
        interpret_test(in, operands);
        return;
    }
    bool is_text = kind == MIX_TEXT || kind == MIX_ADD || kind == MIX_ARITHMETIC;
    for (uint32_t i = 0; i < operands.len; i++) {
        if (is_text)
            join_text(in, id, operands.items[i]);
        else if (!map_get(&in->stored, operands.items[i]))
            add_flow(in, value_of(in, operands.items[i]), id);
    }
    if (o->kind == OP_MIX && in->f->ops[o->a].kind == OP_VIA && operands.len == 2)
        interpret_operator(in, id);
    if (is_text)
        node_at(in, id)->adds |= TAINT_UNLISTED;
    else if (kind != MIX_EITHER && operands.len && constant_text(in->f, operands.items[0]).len)
        node_at(in, id)->clears = TAINT_UNLISTED;
}

static void enter_function(interpreter *in, decl_id function)
{
    node_id result = node_of_decl(in->f, function);
    clear_if_harmless(in, result, in->f->decls[function].type);
    add_link(in, result, (flow_link){LINK_RETURN, true, .nth = function});
    each_member(id, in->f, function) {
        const decl *d = &in->f->decls[id];
        if (d->kind != DECL_PARAM || d->flags & DECL_RECEIVER)
            continue;
        node_id passed = node_of_decl(in->f, id);
        slice name = facts_string(in->f, d->name);
        in->here = node_at(in, passed)->where = (span){d->at, d->at + name.len};
        clear_if_harmless(in, passed, d->type);
        replace_place(in, id, passed);
        const row *from = match_parameter(in->m, id);
        if (from && from->source)
            vec_push(&in->out->sources,
                     (flow_source){passed, from->source, from->flags & ROW_IN_ROUTE ? function : 0,
                                   name.len ? arena_strdup(&in->out->names, name) : "a parameter"});
    }
}

static void interpret_return(interpreter *in, op_id id)
{
    decl_id function = vec_last(&in->frames).function;
    op_id value = in->f->ops[id].a;
    if (!function)
        return;
    add_flow(in, value_of(in, value), id);
    add_flow(in, id, node_of_decl(in->f, function));
    const row *sink = facts_detail(in->f, function)->decorators ? match_returned(in->m) : NULL;
    if (sink)
        add_sink(in, value, (match){sink, function, true}, sink->needs, 0);
}

static void interpret_literal(interpreter *in, op_id id, decl_id literal)
{
    if (in->f->decls[literal].kind != DECL_OBJECT)
        return;
    each_of(base_op, facts_list(in->f, facts_detail(in->f, literal)->bases))
        if (in->f->ops[*base_op].kind == OP_TYPEOF)
            add_flow(in, value_of(in, in->f->ops[*base_op].a), id);
    each_member(field, in->f, literal) {
        op_list values = facts_list(in->f, in->f->decls[field].values);
        if (in->f->decls[field].kind == DECL_FIELD && values.len)
            add_flow(in, value_of(in, values.items[0]), id);
    }
}

static void interpret(interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id];
    switch (o->kind) {
    case OP_NAME:
    case OP_LOCAL:
    case OP_MEMBER:
    case OP_INDEX:
        if (o->kind == OP_INDEX || o->sub == ROLE_READ || o->sub == ROLE_QUALIFIER)
            interpret_read(in, id);
        break;
    case OP_CONST:
        in->shapes.items[id] =
            o->sub == LITERAL_STRING ? shape_of_text(facts_string(in->f, o->b)) : 0;
        break;
    case OP_ARGUMENT:
    case OP_POINTER:
    case OP_VIA:
        in->values.items[id] = value_of(in, o->a);
        break;
    case OP_CAST:
        add_flow(in, value_of(in, o->a), id);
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
        follow_control(in, o);
        break;
    default:
        if (o->kind >= OP_THROW)
            follow_control(in, o);
        if (o->kind == OP_ENTER && decl_is_callable(&in->f->decls[o->a]))
            enter_function(in, o->a);
    }
}

flow_summary *summary_new(const graph *g, const matcher *m)
{
    const facts *f = m->facts;
    interpreter in = {.g = g, .m = m, .f = f, .out = cg_calloc(1, sizeof *in.out)};
    vec_zero(&in.out->nodes, f->op_count + f->decl_count);
    vec_zero(&in.shapes, in.out->nodes.len);
    vec_zero(&in.out->links, 1);
    vec_zero(&in.values, f->op_count);
    vec_push(&in.frames, (flow_frame){.function_start = in.out->nodes.len});
    for (op_id id = 1; id < f->op_count; id++) {
        const op *o = &f->ops[id];
        if (op_has_role(o) && o->kind != OP_IMPORT && !(o->flags & OP_HIDDEN))
            in.here = (span){o->at, o->at + written_name(f, id).len};
        node_at(&in, id)->where = in.here;
        in.values.items[id] = id;
        interpret(&in, id);
    }
    vec_free(&in.values);
    vec_free(&in.shapes);
    vec_free(&in.undo);
    vec_free(&in.outcomes);
    vec_free(&in.reads);
    vec_free(&in.frames);
    map_free(&in.argvs);
    map_free(&in.stored);
    map_free(&in.versions);
    map_free(&in.epochs);
    return in.out;
}

void summary_free(void *summary)
{
    flow_summary *self = summary;
    vec_free(&self->nodes);
    vec_free(&self->links);
    vec_free(&self->sources);
    vec_free(&self->sinks);
    arena_free(&self->names);
    free(self);
}

taint_bits summary_rules(const flow_summary *self, span within)
{
    taint_bits rules = 0;
    vec_each(sink, &self->sinks) {
        uint32_t at = self->nodes.items[sink->node].where.start;
        rules |= at >= within.start && at < within.end ? sink->rules : 0;
    }
    return rules;
}
