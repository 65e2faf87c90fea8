/* effects.c: what a call does with data: as the table says, or else as the callee's summary will.
 *
 * A library call that no row knows passes on its receiver and not its arguments, so that what is
 * looked up by a tainted key is not tainted itself. */
#include "analysis/taint/interpreter.h"

enum {
    MAX_COMMAND_WORDS = 32 /* How many words of a command are searched for a shell. */
};

typedef struct {
    op_id id, callee, receiver;
    op_list arguments;
    const ref *edge; /* To the project's function, or NULL. */
} call_parts;

typedef struct {
    op_id items[MAX_COMMAND_WORDS];
    uint32_t len;
} command_words;

static bool is_chosen(const facts *f, const row *r, op_list arguments, uint32_t nth)
{
    const op *o = &f->ops[arguments.items[nth]];
    if (o->kind != OP_ARGUMENT || o->sub != ARGUMENT_KEYWORD)
        return row_takes(r, nth);
    return r->arguments == UINT32_MAX || slice_among(facts_string(f, o->b), r->keywords);
}

/* Lists are taken apart, and a chain such as `new(a).arg(b)` gives the words of all its calls. */
static void add_words(const facts *f, op_id id, command_words *out, int room)
{
    const op *o = &f->ops[id];
    bool is_list = o->kind == OP_TUPLE ||
                   (o->kind == OP_MIX && (o->sub == MIX_COLLECTION || o->sub == MIX_OPAQUE));
    if (room && (o->kind == OP_POINTER || o->kind == OP_CAST)) {
        add_words(f, o->a, out, room - 1);
    } else if (room && (is_list || (o->kind == OP_CALL && room > MAX_COMMAND_WORDS / 2))) {
        if (!is_list && f->ops[o->a].kind == OP_MEMBER && f->ops[f->ops[o->a].a].kind == OP_CALL)
            add_words(f, f->ops[o->a].a, out, room - 1);
        each_of(part, facts_list(f, o->b))
            add_words(f, *part, out, MIN(room - 1, MAX_COMMAND_WORDS / 2));
    } else if (out->len < MAX_COMMAND_WORDS) {
        out->items[out->len++] = id;
    }
}

/* The word that a shell is told to run, or 0. */
static op_id script_of(const facts *f, op_id call)
{
    command_words words = {0};
    add_words(f, call, &words, MAX_COMMAND_WORDS);
    for (uint32_t i = 2; i < words.len; i++)
        if (slice_among(constant_text(f, words.items[i - 1]), "-c /c /C -Command") &&
            slice_among(path_name(constant_text(f, words.items[i - 2])),
                        "sh bash dash zsh ksh cmd cmd.exe powershell pwsh"))
            return words.items[i];
    return 0;
}

static void apply_sink(interpreter *in, const call_parts *c, match sink)
{
    const row *r = sink.row;
    taint_bits needs = r->needs;
    for (uint32_t i = 0; i < c->arguments.len; i++) {
        if (!is_chosen(in->f, r, c->arguments, i))
            continue;
        add_sink(in, c->arguments.items[i], sink, needs, c->callee);

        /* A sink that takes a format joins the later arguments with it. */
        needs &= ~bits_of_shape(shape_of_text(constant_text(in->f, c->arguments.items[i])));
    }
    if (r->flags & ROW_SELF)
        add_sink(in, c->receiver, sink, r->needs, c->callee);
    if (r->flags & ROW_PROGRAM && c->arguments.len)
        add_sink(in, c->arguments.items[0], sink, r->needs | TAINT_UNLISTED, c->callee);
    op_id script = r->flags & ROW_SCRIPT ? script_of(in->f, c->id) : 0;
    if (script > c->callee)
        add_sink(in, script, sink, r->needs, c->callee);
}

/* The op that the row's `into` names, or 0. */
static op_id destination(const call_parts *c, const row *r)
{
    if (r->into == INTO_SELF)
        return c->receiver;
    return r->into >= 0 && (uint32_t)r->into < c->arguments.len ? c->arguments.items[r->into] : 0;
}

static void apply_pass(interpreter *in, const call_parts *c, const row *r)
{
    op_id into = destination(c, r);
    node_id joined = add_node(in);
    in->shapes.items[joined] = in->shapes.items[value_of(in, into ? into : c->receiver)];
    if (r->flags & ROW_SELF)
        join_text(in, joined, c->receiver);
    for (uint32_t i = 0; i < c->arguments.len; i++)
        if (is_chosen(in->f, r, c->arguments, i))
            join_text(in, joined, c->arguments.items[i]);

    slice first = constant_text(in->f, c->arguments.len ? c->arguments.items[0] : 0);
    bool lists = r->into == INTO_SELF || (first.len && !slice_contains(first, "%"));
    node_at(in, joined)->clears =
        (r->flags & ROW_BOUNDED ? 1 << RULE_COPY : 0) | (lists ? TAINT_UNLISTED : 0);
    node_at(in, c->id)->adds |= r->flags & ROW_ELEMENT ? TAINT_UNLISTED : 0;
    add_flow(in, joined, c->id);
    in->shapes.items[c->id] |= in->shapes.items[joined];
    if (r->flags & ROW_REPLACES && place_of(in, into))
        replace_place(in, place_of(in, into), joined);
    else
        amend_place(in, into, joined);
}

static void apply_source(interpreter *in, const call_parts *c, match found)
{
    node_id made = add_node(in);
    node_at(in, made)->where = node_at(in, c->callee)->where;
    add_source(in, made, found.row, found.handler, c->callee);
    if (found.row->into == INTO_NOTHING)
        add_flow(in, made, c->id);
    else
        amend_place(in, destination(c, found.row), made);
}

static void apply_guard(interpreter *in, const call_parts *c, const row *r)
{
    if (r->flags & ROW_SELF)
        trust_place(in, c->receiver, r->rules);
    for (uint32_t i = 0; i < c->arguments.len; i++)
        if (row_takes(r, i))
            trust_place(in, c->arguments.items[i], r->rules);
}

/* Returns whether the call is a sink, which is then not sought again inside the callee. */
static bool apply_row(interpreter *in, const call_parts *c, match found)
{
    const row *r = found.row;
    bool is_guess = found.is_written && c->edge; /* The row matched only the written name. */
    if (r->kind == ROW_SOURCE)
        apply_source(in, c, found);
    else if (r->kind == ROW_CLEAN)
        node_at(in, c->id)->clears |= r->rules;
    else if (r->kind == ROW_GUARD)
        apply_guard(in, c, r);
    else if (r->kind == ROW_PASS && !is_guess)
        apply_pass(in, c, r);
    else if (r->kind == ROW_SINK && !is_guess)
        apply_sink(in, c, found);
    return r->kind == ROW_SINK && !is_guess;
}

/* The place, among the children of `function`, of the parameter that an argument fills, or -1. */
static int parameter_filled(const facts *callee, decl_id function, uint64_t keyword, uint32_t place)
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
    const op *first = &in->f->ops[c->arguments.len ? c->arguments.items[0] : 0];
    return first->kind == OP_LOCAL && in->f->decls[first->a].flags & DECL_RECEIVER &&
           callee->decls[callee->decls[target.decl].child].flags & DECL_RECEIVER &&
           edge_at(in, c->receiver, REF_TYPE);
}

static void link_arguments(interpreter *in, const call_parts *c)
{
    symbol target = graph_target(in->g, c->edge);
    if (!target.file)
        return;
    const facts *callee = graph_facts(in->g, target.file);
    uint32_t skipped = passes_receiver(in, c, target);
    for (uint32_t i = skipped; i < c->arguments.len; i++) {
        const op *o = &in->f->ops[c->arguments.items[i]];
        if (o->kind == OP_ARGUMENT && o->sub != ARGUMENT_KEYWORD)
            break;
        uint64_t keyword = o->kind == OP_ARGUMENT ? in->f->string_hashes[o->b] : 0;
        int nth = parameter_filled(callee, target.decl, keyword, i - skipped);
        if (nth >= 0)
            add_link(in, value_of(in, c->arguments.items[i]),
                     (flow_link){LINK_ARGUMENT, c->edge->confidence == CONFIDENCE_EXACT,
                                 .node = c->callee, .nth = nth, .target_file = c->edge->target_file,
                                 .target_key = c->edge->target_key});
    }
}

/* A library's method hands its receiver's data to a closure, as `map` and `then` do. */
static void link_closures(interpreter *in, const call_parts *c)
{
    for (uint32_t i = 0; i < c->arguments.len; i++) {
        const op *o = &in->f->ops[c->arguments.items[i]];
        if (o->kind != OP_DECL || !decl_is_callable(&in->f->decls[o->a]))
            continue;
        decl_id first = in->f->decls[o->a].child;
        if (in->f->decls[first].kind == DECL_PARAM)
            add_flow(in, value_of(in, c->receiver), node_of_decl(in->f, first));
        if (word_is_listed(written_name(in->f, c->callee), in->m->table->rules->mapping_methods))
            add_flow(in, node_of_decl(in->f, o->a), c->id);
    }
}

void interpret_operator(interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id];
    const row *r = match_operator(in->m, o->a);
    op_list operands = facts_list(in->f, o->b);
    if (r)
        apply_pass(in,
                   &(call_parts){id, o->a, operands.items[0], .arguments = {operands.items + 1, 1}},
                   r);
}

void interpret_call(interpreter *in, op_id id)
{
    const facts *f = in->f;
    call_parts c = {id, facts_unapplied(f, f->ops[id].a), .arguments = facts_list(f, f->ops[id].b)};
    const op *callee = &f->ops[c.callee];
    if (!op_has_role(callee)) {
        /* A conversion to an unnamed type, such as a slice of bytes. */
        if (graph_semantics(in->g, in->m->file)->conversions == CONVERTS_BY_CALL &&
            c.arguments.len == 1 && callee->kind != OP_DECL)
            add_flow(in, value_of(in, c.arguments.items[0]), id);
        return;
    }
    if (callee->flags & OP_HIDDEN && !c.arguments.len)
        return;
    c.receiver = callee->kind == OP_MEMBER ? callee->a : 0;
    c.edge = edge_at(in, c.callee, REF_CALL);
    node_at(in, id)->where = node_at(in, c.callee)->where;

    match_list found;
    match_op(in->m, c.callee, !c.edge && !c.receiver, &found);
    bool is_sink = false;
    for (uint32_t i = 0; i < found.len; i++)
        if (row_applies(in->m, found.items[i].row, c.arguments))
            is_sink |= apply_row(in, &c, found.items[i]);
    if (is_sink && c.edge)
        return;

    /* What a callee of the project returns comes in at the op that names it. */
    if (c.edge) {
        add_flow(in, c.callee, id);
        link_arguments(in, &c);
    }
    if (!c.edge || !c.arguments.len)
        add_flow(in, value_of(in, c.receiver), id);
    if (!c.edge && c.receiver)
        link_closures(in, &c);
}
