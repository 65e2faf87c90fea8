/* calls.c: what is passed to the project's functions, and what comes back from them. */
#include "analysis/taint/interpreter.h"

/* The place, among the parameters of `function`, of the one that an argument fills, or -1. */
static int parameter_for(const facts *callee, decl_id function, uint64_t keyword, uint32_t place)
{
    each_member(id, callee, function) {
        const decl *d = &callee->decls[id];
        if (d->kind == DECL_PARAM && !(d->flags & DECL_RECEIVER) &&
            (keyword ? d->flags & DECL_KEYWORDS || callee->string_hashes[d->name] == keyword
                     : !(d->flags & (DECL_KEYWORDS | DECL_KEYWORD_ONLY)) &&
                           (d->flags & DECL_VARIADIC || !place--)))
            return facts_parameter_index(callee, id);
    }
    return -1;
}

/* Whether the receiver is written as the first argument, as in `Base.method(self)`. */
static bool passes_receiver(const interpreter *in, const call_parts *c, symbol target)
{
    const facts *callee = graph_facts(in->g, target.file);
    return c->arguments.len &&
           callee->decls[callee->decls[target.decl].child].flags & DECL_RECEIVER &&
           place_of(in, *c->arguments.items) == receiver_place(in) &&
           edge_at(in, c->receiver, REF_TYPE);
}

int parameter_filled(const interpreter *in, const call_parts *c, uint32_t nth)
{
    symbol target = graph_target(in->g, c->edge);
    const op *o = &in->f->ops[c->arguments.items[nth]];
    if (!target.file || (o->kind == OP_ARGUMENT && o->sub != ARGUMENT_KEYWORD))
        return -1;
    uint32_t skipped = passes_receiver(in, c, target);
    if (nth < skipped)
        return NTH_RECEIVER;
    return parameter_for(graph_facts(in->g, target.file), target.decl,
                         o->kind == OP_ARGUMENT ? in->f->string_hashes[o->b] : 0, nth - skipped);
}

static flow_link link_to(const ref *edge, op_id named, uint32_t nth)
{
    return (flow_link){
        LINK_ARGUMENT, edge->confidence == CONFIDENCE_EXACT, .node = named,
        .nth = nth,    .target_file = edge->target_file,     .target_key = edge->target_key};
}

static void resume(interpreter *in, op_id named, uint8_t exit, node_id at)
{
    if (at)
        add_link(in, named, (flow_link){LINK_RESUME, .exit = exit, .node = at});
}

/* A list may fill any parameter from its place on, and a map each that has one of its keys. */
static void link_spread(interpreter *in, const call_parts *c, uint32_t nth, symbol target)
{
    const facts *callee = graph_facts(in->g, target.file);
    bool has_keys = in->f->ops[c->arguments.items[nth]].sub == ARGUMENT_SPREAD_KEYWORDS;
    each_member(id, callee, target.decl) {
        const decl *d = &callee->decls[id];
        if (d->kind != DECL_PARAM || d->flags & DECL_RECEIVER)
            continue;
        flow_link link = link_to(c->edge, c->callee, facts_parameter_index(callee, id));
        if (has_keys && !(d->flags & DECL_KEYWORDS)) {
            link.move = MOVE_TAKE;
            link.label = label_of(facts_string(callee, d->name));
        } else if (!has_keys && !(d->flags & DECL_VARIADIC)) {
            link.move = MOVE_TAKE;
            link.label = label_of_place(link.nth - nth);
        }
        bool is_named = d->flags & (DECL_KEYWORDS | DECL_KEYWORD_ONLY);
        bool is_later = link.nth >= nth || d->flags & DECL_VARIADIC;
        bool is_given = false;
        for (uint32_t i = 0; i < c->arguments.len; i++)
            is_given |= parameter_filled(in, c, i) == (int)link.nth &&
                        !(d->flags & (DECL_KEYWORDS | DECL_VARIADIC));
        if (!is_given && (has_keys ? !(d->flags & DECL_VARIADIC) : is_later && !is_named))
            add_link(in, value_of(in, c->arguments.items[nth]), link);
    }
}

static bool parameter_has(const interpreter *in, symbol target, int place, decl_flags flag)
{
    const facts *callee = graph_facts(in->g, target.file);
    each_member(id, callee, target.decl)
        if (callee->decls[id].flags & flag)
            return (int)facts_parameter_index(callee, id) == place;
    return false;
}

static void link_argument(interpreter *in, const call_parts *c, uint32_t nth, symbol target)
{
    op_id argument = c->arguments.items[nth];
    const op *o = &in->f->ops[argument];
    int place = parameter_filled(in, c, nth);
    if (o->kind == OP_ARGUMENT && o->sub != ARGUMENT_KEYWORD)
        link_spread(in, c, nth, target);
    if (place < 0)
        return;
    flow_link link = link_to(c->edge, c->callee, place);
    if (o->kind == OP_ARGUMENT && parameter_has(in, target, place, DECL_KEYWORDS)) {
        link.move = MOVE_PUT;
        link.label = label_of(facts_string(in->f, o->b));
    } else if (o->kind != OP_ARGUMENT && parameter_has(in, target, place, DECL_VARIADIC)) {
        link.move = MOVE_PUT;
        link.label = label_of_place(nth - place);
    }
    add_link(in, value_of(in, argument), link);
    while (o->kind == OP_ARGUMENT || o->kind == OP_POINTER)
        o = &in->f->ops[argument = o->a];
    if ((place >= MAX_FOLLOWED_PLACES && place != NTH_RECEIVER) || !place_of(in, argument))
        return;
    node_id written = add_node(in);
    resume(in, c->callee, EXIT_WRITTEN + MIN(place, RECEIVER_PLACE), written);
    write_into(in, argument, written, 0);
}

/* A call without a receiver may be of a method of the caller's own object. */
static void link_receiver(interpreter *in, const call_parts *c, const decl *callee)
{
    op_kind named = in->f->ops[c->callee].kind;
    const op *object = &in->f->ops[c->receiver];
    bool is_own = named == OP_SUPER || named == OP_SELF || object->kind == OP_SUPER ||
                  (object->kind == OP_CALL && in->f->ops[object->a].kind == OP_SUPER) ||
                  (named == OP_NAME && callee->kind == DECL_METHOD);
    if (callee->kind == DECL_FUNCTION || callee->flags & DECL_STATIC)
        return;
    node_id passed = value_of(in, c->receiver), written = add_node(in);
    if (is_own)
        read_place(in, receiver_place(in), passed = add_node(in));
    add_link(in, passed, link_to(c->edge, c->callee, NTH_RECEIVER));
    resume(in, c->callee, EXIT_WRITTEN + RECEIVER_PLACE, written);
    if (is_own)
        write_into_receiver(in, written, 0);
    else if (callee->kind == DECL_CONSTRUCTOR)
        add_flow(in, written, c->id);
    else if (place_of(in, c->receiver))
        write_into(in, c->receiver, written, 0);
}

/* A class with no constructor of its own takes its fields, or hands all to a base outside. */
static void fill_fields(interpreter *in, const call_parts *c, symbol class)
{
    const facts *home = graph_facts(in->g, class.file);
    decl_id next = home->decls[class.decl].child;
    vec_each(argument, &c->arguments) {
        const op *o = &in->f->ops[*argument];
        while (next && !(home->decls[next].kind == DECL_FIELD &&
                         home->decls[next].flags & DECL_GENERATES_CONSTRUCTOR))
            next = home->decls[next].sibling;
        slice name = o->kind == OP_ARGUMENT ? facts_string(in->f, o->b)
                                            : facts_string(home, home->decls[next].name);
        bool is_field = name.len && facts_find(home, class.decl, hash_text(name));
        add_move(in, value_of(in, *argument), c->id, MOVE_PUT, is_field ? label_of(name) : 0);
        next = next ? home->decls[next].sibling : 0;
    }
}

/* What a tool generates reads or sets the field of its name, and a builder's returns the builder.
 */
static void link_accessor(interpreter *in, const call_parts *c, symbol target)
{
    const facts *home = graph_facts(in->g, target.file);
    const decl *d = &home->decls[target.decl];
    slice name = facts_string(home, d->name);
    field_label label = label_of_accessor(name);
    if (d->kind == DECL_CONSTRUCTOR) {
        decl_id parameter = d->child;
        for (uint32_t i = 0; i < c->arguments.len; i++, parameter = home->decls[parameter].sibling)
            add_move(in, value_of(in, c->arguments.items[i]), c->id, MOVE_PUT,
                     parameter ? label_of(facts_string(home, home->decls[parameter].name)) : 0);
        return;
    }
    flow_link read = {LINK_FLOW, true, MOVE_WHOLE, .label = label, .node = c->id};
    each_member(id, home, d->parent) {
        if (c->arguments.len || home->decls[id].kind != DECL_FIELD ||
            label_of(facts_string(home, home->decls[id].name)) != label)
            continue;
        read.move = slice_is(name, "build") ? MOVE_WHOLE : MOVE_TAKE;
        read.target_file = target.file;
        read.target_key = home->decls[id].key;
    }
    add_link(in, value_of(in, c->receiver), read);
    if (c->arguments.len == 1) {
        add_move(in, value_of(in, *c->arguments.items), c->id, MOVE_PUT, label);
        write_into(in, c->receiver, value_of(in, *c->arguments.items), label);
    }
}

static void link_callback(interpreter *in, const call_parts *c, uint32_t nth)
{
    const op *o = &in->f->ops[c->arguments.items[nth]];
    field_label keyword = o->kind == OP_ARGUMENT ? label_of(facts_string(in->f, o->b)) : 0;
    add_link(in, value_of(in, c->arguments.items[nth]),
             (flow_link){LINK_CALLBACK, .node = c->id, .nth = nth, .keyword = keyword});
}

/* What the callee returns comes in at the op that names it. A variable may hold other functions
 * than the one that its type names. */
void link_call(interpreter *in, const call_parts *c)
{
    symbol target = graph_target(in->g, c->edge);
    if (!target.file)
        return;
    const decl *d = graph_decl(in->g, target);
    if (decl_is_class(d)) {
        fill_fields(in, c, target);
        return;
    }
    if (d->flags & DECL_GENERATED && !(d->flags & DECL_ABSTRACT) &&
        graph_language(in->g, target.file)->expand_macros == NULL) {
        link_accessor(in, c, target);
        clear_if_harmless(in, c->id, target.file == in->m->file ? d->type : 0);
        return;
    }
    add_flow(in, c->callee, c->id);
    resume(in, c->callee, EXIT_THROWN, thrown_node(in));
    const op *named = &in->f->ops[c->callee];
    for (uint32_t i = 0; i < c->arguments.len; i++) {
        link_argument(in, c, i, target);
        if (named->kind == OP_LOCAL && decl_holds_value(&in->f->decls[named->a]))
            link_callback(in, c, i);
    }
    link_receiver(in, c, d);
    if (d->flags & DECL_ABSTRACT && !c->arguments.len)
        add_move(in, value_of(in, c->receiver), c->id, MOVE_FLATTEN, 0);
}

/* Functions as values. */

/* Passes a value to the function that an op is or names. Its result then comes in at that op. */
static void pass_to(interpreter *in, op_id function, node_id value, uint64_t keyword,
                    uint32_t place)
{
    const op *o = &in->f->ops[function];
    const ref *edge = edge_at(in, function, REF_VALUE);
    symbol target = edge                 ? graph_target(in->g, edge)
                    : o->kind == OP_DECL ? (symbol){in->m->file, o->a}
                                         : (symbol){0};
    if (!target.file || !decl_is_callable(graph_decl(in->g, target)))
        return;
    int nth = parameter_for(graph_facts(in->g, target.file), target.decl, keyword, place);
    if (edge && nth >= 0)
        add_link(in, value, link_to(edge, function, nth));
    each_member(id, in->f, target.decl * !edge)
        if (!edge && in->f->decls[id].kind == DECL_PARAM &&
            (int)facts_parameter_index(in->f, id) == nth)
            add_flow(in, value, node_of_decl(in->f, id));
}

static void take_result(interpreter *in, op_id function, node_id into)
{
    const op *o = &in->f->ops[function];
    if (o->kind == OP_DECL && decl_is_callable(&in->f->decls[o->a])) {
        add_flow(in, node_of_decl(in->f, o->a), into);
    } else if (edge_at(in, function, REF_VALUE)) {
        node_id result = add_node(in);
        resume(in, function, EXIT_RESULT, result);
        add_flow(in, result, into);
    }
}

/* A library's method hands its receiver's data to a closure, as `map` and `then` do. */
void link_closures(interpreter *in, const call_parts *c, const row *maps)
{
    vec_each(argument, &c->arguments) {
        pass_to(in, *argument, value_of(in, c->receiver), 0, maps ? MAX(maps->operand, 0) : 0);
        if (maps)
            take_result(in, *argument, c->id);
    }
}

void link_handover(interpreter *in, const call_parts *c, const row *r)
{
    op_id function = 0, first = operand_of(in->f, c, r);
    for (uint32_t i = c->arguments.len; i--;)
        function = is_chosen(in->f, r, c->arguments, i) ? c->arguments.items[i] : function;
    op_id named = in->f->ops[function].kind == OP_ARGUMENT ? in->f->ops[function].a : function;
    decl_id filled = r->flags & ROW_FILLS ? described_at(in, in->f->ops[c->callee].at) : 0;
    take_result(in, named, filled ? node_of_decl(in->f, filled) : c->id);

    const op *list = &in->f->ops[first];
    bool is_listed = r->operand_keywords && (list->kind == OP_TUPLE || list->kind == OP_MIX);
    uint32_t place = 0;
    each_of(argument, is_listed ? facts_list(in->f, list->b) : c->arguments) {
        const op *o = &in->f->ops[*argument];
        if (first && *argument != function && (is_listed || *argument >= first))
            pass_to(in, named, value_of(in, *argument),
                    o->kind == OP_ARGUMENT && o->b ? in->f->string_hashes[o->b] : 0, place++);
    }
}

/* Whether the project may have put a function of its own behind the name. */
static bool may_run_own_code(const interpreter *in, const call_parts *c)
{
    const op *o = &in->f->ops[c->callee];
    const runtime_rules *rules = &in->m->table->all->runtime;
    if (!op_has_role(o))
        return o->kind != OP_DECL;
    if (o->kind == OP_LOCAL)
        return decl_holds_value(&in->f->decls[o->a]);
    slice name = written_name(in->f, c->callee);
    return edge_at(in, c->callee, REF_INDIRECT) || edge_at(in, c->callee, REF_UNRESOLVED) ||
           word_is_listed(name, rules->senders) ||
           (c->receiver && word_fits(name, rules->invoking));
}

/* A library passes on its receiver and not its arguments, so that what is looked up by a tainted
 * key is not tainted itself. A struct that is written with its fields holds them. */
void link_unknown_call(interpreter *in, const call_parts *c)
{
    static const row any_query = {.kind = ROW_SINK, .rules = 1 << RULE_SQL, .flags = ROW_GUESSED};
    bool is_own = may_run_own_code(in, c), is_closure = in->f->ops[c->callee].kind == OP_DECL;
    for (uint32_t i = 0; i < c->arguments.len; i++) {
        op_id argument = c->arguments.items[i];
        const op *o = &in->f->ops[argument];
        if (is_closure)
            pass_to(in, c->callee, value_of(in, argument), 0, i);
        else if (in->f->ops[c->id].sub == CALL_NEW && o->kind == OP_ARGUMENT)
            add_move(in, value_of(in, argument), c->id, MOVE_PUT,
                     label_of(facts_string(in->f, o->b)));
        else if (op_has_role(&in->f->ops[c->callee]) &&
                 in->shapes.items[value_of(in, argument)] & SHAPE_STATEMENT)
            add_sink(in, argument, (match){&any_query}, TAINT_IN_STATEMENT, c->callee);
        if (is_own)
            link_callback(in, c, i);
    }
    if (is_closure)
        take_result(in, c->callee, c->id);
}
