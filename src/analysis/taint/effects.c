/* effects.c: what a call does with data: as the rows say, or else as the callee's summary will. */
#include "analysis/taint/interpreter.h"

enum {
    MAX_COMMAND_WORDS = 32 /* How many words of a command are searched for a shell. */
};

typedef struct {
    op_id items[MAX_COMMAND_WORDS];
    uint32_t len;
} command_words;

bool is_chosen(const facts *f, const row *r, op_list arguments, uint32_t nth)
{
    const op *o = &f->ops[arguments.items[nth]];
    if (o->kind != OP_ARGUMENT || o->sub != ARGUMENT_KEYWORD)
        return row_takes(r, nth);
    return r->arguments == UINT32_MAX || word_is_listed(facts_string(f, o->b), r->keywords);
}

/* Lists are taken apart, and a chain such as `new(a).arg(b)` gives the words of all its calls. */
static void add_words(const facts *f, op_id id, command_words *out, int room)
{
    const op *o = &f->ops[id];
    bool is_list = o->kind == OP_TUPLE ||
                   (o->kind == OP_MIX && (o->sub == MIX_COLLECTION || o->sub == MIX_OPAQUE));
    op_list given = facts_list(f, o->kind == OP_CALL ? o->b : 0);
    bool lists_words = given.len > 2 && constant_text(f, *given.items).len;
    if (room && (o->kind == OP_POINTER || o->kind == OP_CAST)) {
        add_words(f, o->a, out, room - 1);
    } else if (room &&
               (is_list || lists_words || (o->kind == OP_CALL && room > MAX_COMMAND_WORDS / 2))) {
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

static op_id argument_at(const call_parts *c, int place)
{
    if (place == PLACE_SELF)
        return c->receiver;
    return place >= 0 && (uint32_t)place < c->arguments.len ? c->arguments.items[place] : 0;
}

op_id operand_of(const facts *f, const call_parts *c, const row *r)
{
    vec_each(argument, &c->arguments)
        if (f->ops[*argument].kind == OP_ARGUMENT &&
            word_is_listed(facts_string(f, f->ops[*argument].b), r->operand_keywords))
            return f->ops[*argument].a;
    op_id found = argument_at(c, r->operand);
    return f->ops[found].kind == OP_ARGUMENT && r->operand_role != OPERAND_IS_PASSED ? 0 : found;
}

/* A page is given an object of values, or keywords. */
static void apply_render(interpreter *in, const call_parts *c, const row *r)
{
    op_ref page = origin_value(in->m->resolver, (op_ref){in->m->file, operand_of(in->f, c, r)});
    if (page.file != in->m->file || !constant_text(in->f, page.op).len)
        return;
    for (uint32_t i = 0; i < c->arguments.len; i++) {
        const op *o = &in->f->ops[c->arguments.items[i]];
        slice keyword = facts_string(in->f, o->kind == OP_ARGUMENT ? o->b : 0);
        add_link(in, value_of(in, c->arguments.items[i]),
                 (flow_link){LINK_RENDER, true, MOVE_PUT,
                             .label = word_is_listed(keyword, r->keywords) ? 0 : label_of(keyword),
                             .nth = in->f->ops[page.op].b});
    }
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

/* The operands that a row passes on keep their fields. */
static void pass_whole(interpreter *in, const call_parts *c, const row *r, node_id result)
{
    bool is_keyed = r->flags & ROW_KEYED && c->arguments.len;
    field_label key = is_keyed ? label_of(constant_text(in->f, *c->arguments.items)) : 0;
    if (r->flags & ROW_SELF) {
        if (!key)
            add_flow(in, value_of(in, c->receiver), result);
        if (is_keyed)
            add_move(in, value_of(in, c->receiver), result, MOVE_TAKE, key);
        in->shapes.items[result] |= in->shapes.items[value_of(in, c->receiver)];
    }
    for (uint32_t i = 0; i < c->arguments.len; i++) {
        const op *o = &in->f->ops[c->arguments.items[i]];
        node_id given = value_of(in, c->arguments.items[i]);
        field_label label = o->kind == OP_ARGUMENT ? label_of(facts_string(in->f, o->b)) : 0;
        if (!is_chosen(in->f, r, c->arguments, i))
            continue;
        add_move(in, given, result, MOVE_PUT, r->into == PLACE_NONE || !is_keyed ? label : key);
        in->shapes.items[result] |= in->shapes.items[given];
    }
}

static void pass_as_text(interpreter *in, const call_parts *c, const row *r, node_id result)
{
    op_id into = argument_at(c, r->into);
    in->shapes.items[result] = in->shapes.items[value_of(in, into ? into : c->receiver)];
    uint32_t parts = c->receiver && in->shapes.items[result];
    uint8_t was_joined = 0;
    if (r->flags & ROW_SELF) {
        join_text(in, result, c->receiver);
        parts = 1;
    }
    for (uint32_t i = 0; i < c->arguments.len; i++) {
        if (!is_chosen(in->f, r, c->arguments, i))
            continue;
        join_text(in, result, c->arguments.items[i]);
        was_joined |= in->shapes.items[value_of(in, c->arguments.items[i])] & SHAPE_NORMALIZED;
        parts++;
    }
    if (parts == 1)
        in->shapes.items[result] |= was_joined;
}

static void apply_pass(interpreter *in, const call_parts *c, const row *r)
{
    if (r->flags & ROW_MAPS) {
        link_closures(in, c, r);
        return;
    }
    if (r->flags & ROW_KEYS) {
        add_move(in, value_of(in, argument_at(c, 0)), c->id, MOVE_TAKE, label_of(SLICE("(keys)")));
        return;
    }
    op_id into = argument_at(c, r->into);
    node_id joined = add_node(in);
    (r->flags & (ROW_SAME | ROW_KEYED) ? pass_whole : pass_as_text)(in, c, r, joined);

    slice first = constant_text(in->f, c->arguments.len ? c->arguments.items[0] : 0);
    bool lists = r->into == PLACE_SELF ||
                 (first.len && !slice_contains(first, "%") && !(r->flags & ROW_KEYED));
    taint_bits clears =
        (r->flags & ROW_BOUNDED ? 1 << RULE_COPY : 0) | (lists ? TAINT_UNLISTED : 0);
    if (r->flags & ROW_NORMALIZES) {
        clears |=
            c->arguments.len == 1 && in->shapes.items[joined] & SHAPE_ROOTED ? 1 << RULE_PATH : 0;
        in->shapes.items[joined] |= SHAPE_NORMALIZED;
    }
    node_at(in, joined)->clears = clears;
    node_at(in, c->id)->adds |= r->flags & ROW_ELEMENT ? TAINT_UNLISTED : 0;
    add_flow(in, joined, c->id);
    in->shapes.items[c->id] |= in->shapes.items[joined];
    if (r->flags & ROW_REPLACES && place_of(in, into))
        replace_place(in, place_of(in, into), 0);
    if (r->into == PLACE_SELF && !c->receiver)
        write_into_receiver(in, joined, 0);
    write_into(in, into, joined, 0);
    if (r->flags & ROW_SAME && r->into == PLACE_NONE && c->arguments.len <= 1)
        multimap_add(&in->rows, c->id, (uintptr_t)r);
}

static void apply_source(interpreter *in, const call_parts *c, match found)
{
    node_id made = add_node(in);
    node_at(in, made)->where = node_at(in, c->callee)->where;
    add_source(in, made, found.row, found.handler, c->callee);
    if (found.row->into == PLACE_NONE)
        add_flow(in, made, c->id);
    else
        write_into(in, argument_at(c, found.row->into), made, 0);
}

/* A function of the project that is only named like a check may be one, and its summary will say.
 */
static void apply_guard(interpreter *in, const call_parts *c, const row *r, bool is_guess)
{
    if (!(r->flags & ROW_ALWAYS) && !is_guess) {
        multimap_add(&in->rows, c->id, (uintptr_t)r);

        /* A validator may return what it was given. */
        node_at(in, c->id)->clears |= r->flags & ROW_TESTS ? 0 : r->rules;
        return;
    }
    taint_bits rules = r->flags & ROW_GUESSED || is_guess ? TAINT_EXACT : r->rules;
    if (r->flags & ROW_SELF)
        trust(in, c->receiver, rules);
    for (uint32_t i = 0; i < c->arguments.len; i++)
        if (row_takes(r, i))
            trust(in, c->arguments.items[i], rules);
}

/* What the rows have said of a call. */
typedef struct {
    bool is_sink;         /* So it is not sought again inside the callee. */
    bool is_explained;    /* It is a library's, which runs no text as SQL and none of our code. */
    bool passes_receiver; /* So that is not done again. */
    bool exits;
} call_effects;

static void apply_row(interpreter *in, const call_parts *c, match found, call_effects *done)
{
    const row *r = found.row;
    bool is_guess = found.is_written && c->edge; /* The row matched only the written name. */
    bool is_common = r->owner && r->owner->is_standard;
    if (is_guess &&
        (r->kind == ROW_PASS || r->kind == ROW_SINK || (is_common && r->flags & ROW_TESTS)))
        return;
    done->is_explained |= !found.is_written || r->kind == ROW_INERT ||
                          (r->kind == ROW_PASS && r->arguments) ||
                          (r->kind == ROW_SINK && r->rules & 1 << RULE_SQL);
    switch (r->kind) {
    case ROW_SOURCE:
        apply_source(in, c, found);
        break;
    case ROW_SINK:
        done->is_sink = true;
        if (r->operand_role == OPERAND_IS_TEMPLATE)
            apply_render(in, c, r);
        else
            apply_sink(in, c, found);
        break;
    case ROW_CLEAN:
        if (!(r->flags & ROW_SELF) || !c->arguments.len)
            node_at(in, c->id)->clears |=
                r->rules & (r->operand_role ? rules_of_pattern(in, c, r, false) : TAINT_RULES);
        break;
    case ROW_GUARD:
        apply_guard(in, c, r, is_guess && is_common);
        break;
    case ROW_PASS:
        done->passes_receiver |= (r->flags & (ROW_SELF | ROW_MAPS) && r->into == PLACE_NONE) ||
                                 (r->flags & ROW_KEYED && r->into == PLACE_SELF);
        apply_pass(in, c, r);
        break;
    case ROW_LIMIT:
        note_limit(in, c, r);
        break;
    case ROW_SCHEMA:
        read_schema(in, c);
        break;
    case ROW_CALLS:
        link_handover(in, c, r);
        break;
    case ROW_EXIT:
        done->exits = true;
        break;
    default:
        multimap_add(&in->rows, c->id, (uintptr_t)r);
    }
}

void interpret_operator(interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id];
    const row *r = match_named(in->m, facts_string(in->f, in->f->ops[o->a].b), ROW_PASS);
    op_list operands = facts_list(in->f, o->b);
    if (r && r->into != PLACE_NONE && !(r->flags & ROW_SAME))
        apply_pass(in, &(call_parts){id, o->a, operands.items[0], {operands.items + 1, 1}}, r);
}

call_parts parts_of_call(const interpreter *in, op_id id)
{
    const facts *f = in->f;
    op_id callee = facts_unapplied(f, f->ops[id].a);
    return (call_parts){id, callee, f->ops[callee].kind == OP_MEMBER ? f->ops[callee].a : 0,
                        facts_list(f, f->ops[id].b), callee ? edge_at(in, callee, REF_CALL) : NULL};
}

/* A library's getter reads the field of its name. */
static void pass_receiver(interpreter *in, const call_parts *c)
{
    slice name = written_name(in->f, c->callee);
    bool is_getter = !c->arguments.len && label_of_accessor(name) != label_of(name);
    add_move(in, value_of(in, c->receiver), c->id, is_getter ? MOVE_TAKE : MOVE_WHOLE,
             is_getter ? label_of_accessor(name) : 0);
    if (!c->arguments.len)
        in->shapes.items[c->id] |= in->shapes.items[value_of(in, c->receiver)];
    link_closures(in, c, NULL);
}

/* To a type of the project, or to an unnamed one such as a slice of bytes. */
static bool is_conversion(const interpreter *in, const call_parts *c)
{
    const op *ops = in->f->ops;
    op_kind named = ops[c->callee].kind;
    if (graph_semantics(in->g, in->m->file)->conversions != CONVERTS_BY_CALL ||
        c->arguments.len != 1 || c->edge)
        return false;
    return named == OP_BUILTIN || named == OP_POINTER || edge_at(in, c->callee, REF_TYPE) ||
           (named != OP_MEMBER && ops[ops[c->id].a].kind == OP_APPLY);
}

void interpret_call(interpreter *in, op_id id)
{
    call_parts c = parts_of_call(in, id);
    const op *callee = &in->f->ops[c.callee];
    if (!c.callee || (callee->flags & OP_HIDDEN && !c.arguments.len))
        return;

    if (is_conversion(in, &c))
        add_flow(in, value_of(in, c.arguments.items[0]), id);
    node_at(in, id)->where = node_at(in, c.callee)->where;

    match_list found = {.len = 0};
    call_effects done = {0};
    if (op_has_role(callee))
        match_op(in->m, c.callee,
                 !c.receiver &&
                     (!c.edge || decl_is_class(graph_decl(in->g, graph_target(in->g, c.edge)))),
                 &found);
    for (uint32_t i = 0; i < found.len; i++) {
        if (!(found.items[i].row->flags & ROW_ASSIGNED) &&
            row_applies(in->m, found.items[i].row, c.arguments))
            apply_row(in, &c, found.items[i], &done);
    }
    if (c.edge && !done.is_sink)
        link_call(in, &c);
    if (!c.edge && c.receiver && !done.passes_receiver)
        pass_receiver(in, &c);
    if (!c.edge && !done.is_explained)
        link_unknown_call(in, &c);
    apply_schemas(in, &c);

    /* A check whose result nobody looks at must throw. */
    if (c.edge || !in->is_used.items[id])
        assume_after_call(in, &c);
    if (done.exits && in->frames.len > 1)
        frame_of(in)->has_jumped = true;
}
