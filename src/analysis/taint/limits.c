/* limits.c: the fields and parameters that a type, an annotation or a schema keeps harmless. */
#include "analysis/taint/interpreter.h"

#include "base/text.h"

enum {
    MAX_SCHEMA_DEPTH = 4
};

/* The field that a chain such as `body("a").isInt()` starts with, or that a key of a schema is in.
 */
static slice field_described(const interpreter *in, const call_parts *c)
{
    const facts *f = in->f;
    if (f->ops[c->id].kind != OP_CALL) {
        decl_id id = f->decls[f->ops[c->callee].a].parent;
        uint32_t start = f->decls[id].extent.start;
        while (id < f->decl_count &&
               (f->decls[id].kind != DECL_FIELD || f->decls[id].extent.start > start))
            id++;
        return facts_string(f, id < f->decl_count ? f->decls[id].name : 0);
    }
    call_parts first = *c;
    while (f->ops[first.receiver].kind == OP_CALL)
        first = parts_of_call(in, first.receiver);
    return last_name(constant_text(f, first.arguments.len ? *first.arguments.items : 0));
}

void note_limit(interpreter *in, const call_parts *c, const row *r)
{
    bool limits = r->operand_role != OPERAND_IS_PATTERN ||
                  (operand_of(in->f, c, r) && rules_of_pattern(in, c, r, true) >> RULE_SQL & 1);
    uint32_t at = node_at(in, c->callee)->where.start;
    if (limits && r->flags & ROW_KEYED)
        vec_push(&in->out->marks, (field_mark){at, {label_of(field_described(in, c)), r->rules}});
    else if (limits)
        vec_push(&in->limited, (field_mark){at, {0, r->rules}});
}

/* A bare annotation, or a constant that stands beside a field. */
void note_tag(interpreter *in, op_id id)
{
    const op *o = &in->f->ops[id];
    bool is_tag = o->kind == OP_CONST;
    if (in->is_used.items[id] || (is_tag && !frame_of(in)->is_body))
        return;
    slice name = is_tag ? SLICE("tag") : written_name(in->f, id);
    for (const row_pattern *p = patterns_ending(&in->m->table->patterns, name); p; p = p->next)
        if (row_of(p)->kind == ROW_LIMIT && !row_of(p)->operand_role && !row_of(p)->flags &&
            row_applies(in->m, p->rule, (op_list){&id, is_tag}))
            vec_push(&in->limited, (field_mark){o->at, {0, row_of(p)->rules}});
}

static bool holds(const facts *f, decl_id id, uint32_t offset)
{
    span extent = f->decls[id].extent;
    each_of(decorator, facts_list(f, facts_detail(f, id)->decorators))
        extent.start = MIN(extent.start, f->ops[facts_callee(f, *decorator)].at);
    return span_holds(extent, offset);
}

/* Offsets come nearly in order, so the search starts from the last and stops well before. */
static taint_bits rules_limited(const interpreter *in, decl_id id, uint32_t since)
{
    taint_bits rules = 0;
    for (uint32_t i = in->limited.len; i-- && in->limited.items[i].at >= since;)
        if (holds(in->f, id, in->limited.items[i].at))
            rules |= in->limited.items[i].limit.clears;
    return rules;
}

decl_id described_at(const interpreter *in, uint32_t offset)
{
    each_member(id, in->f, frame_of(in)->function)
        if (in->f->decls[id].kind == DECL_PARAM && holds(in->f, id, offset))
            return id;
    return 0;
}

/* The literal that a field's schema is made with, or 0. A value is declared before its field. */
static decl_id nested_literal(const facts *f, decl_id field)
{
    decl_id found = 0;
    for (decl_id id = field - 1; id && f->decls[id].extent.start > f->decls[field].at; id--)
        if (f->decls[id].kind == DECL_OBJECT && f->decls[id].child)
            found = id;
    return found;
}

static void add_limits(interpreter *in, decl_id owner, limit_vec *out, int room)
{
    const facts *f = in->f;
    each_member(id, f, owner) {
        const decl *d = &f->decls[id];
        if (d->kind != DECL_FIELD)
            continue;
        decl_id inner = f->decls[owner].kind == DECL_OBJECT ? nested_literal(f, id) : 0;
        uint32_t before = out->len;
        if (inner && room)
            add_limits(in, inner, out, room - 1);
        field_limit limit = {label_of(facts_string(f, d->name)),
                             d->type && is_harmless_type(in->m, d->type)
                                 ? TAINT_RULES
                                 : rules_limited(in, id, f->decls[owner].extent.start)};
        if (out->len > before || !limit.clears)
            continue;
        node_at(in, node_of_decl(f, id))->clears = limit.clears;
        if (f->decls[owner].kind == DECL_OBJECT)
            vec_push(&in->out->marks, (field_mark){d->at, limit});
        pool_push(&in->out->pool, out, limit);
    }
}

/* The number of the limits of a class's or a literal's fields, or 0 if there are none. */
static uint32_t number_limits(interpreter *in, decl_id owner)
{
    limit_vec found = {0};
    add_limits(in, owner, &found, MAX_SCHEMA_DEPTH);
    if (found.len)
        vec_push(&in->out->limits, found);
    return found.len ? in->out->limits.len : 0;
}

void close_declaration(interpreter *in, decl_id id)
{
    const facts *f = in->f;
    const decl *d = &f->decls[id];
    if (decl_is_class(d) && d->kind != DECL_OBJECT)
        map_put(&in->out->limits_of, id, number_limits(in, id));
    if (!decl_is_callable(d) || !in->limited.len || vec_last(&in->limited).at < d->extent.start)
        return;
    each_member(child, f, id) {
        taint_bits rules =
            f->decls[child].kind == DECL_PARAM ? rules_limited(in, child, d->extent.start) : 0;
        if (rules == TAINT_RULES)
            vec_keep(each, &in->out->sources, each->node != node_of_decl(f, child));
        else
            node_at(in, node_of_decl(f, child))->clears |= rules;
    }
}

void read_schema(interpreter *in, const call_parts *c)
{
    const op *first = &in->f->ops[c->arguments.len ? *c->arguments.items : 0];
    if (first->kind == OP_DECL)
        map_put(&in->schemas, c->id, number_limits(in, first->a));
}

/* A variable of another file is taken for a schema by its name. */
static bool find_schema(const interpreter *in, op_id id, flow_link *out)
{
    const op *o = &in->f->ops[id];
    out->nth = o->kind == OP_LOCAL ? map_get(&in->out->limits_of, o->a) : map_get(&in->schemas, id);
    const ref *edge = op_has_role(o) ? edge_at(in, id, REF_READ) : NULL;
    if (out->nth || !edge || !text_contains_any_case(written_name(in->f, id).ptr, "schema"))
        return out->nth;
    out->target_file = edge->target_file;
    out->target_key = edge->target_key;
    return true;
}

void apply_schemas(interpreter *in, const call_parts *c)
{
    flow_link link = {LINK_FLOW, true, MOVE_LIMIT};
    bool has_schema = c->receiver && find_schema(in, c->receiver, &link);
    if (has_schema && link.nth && !map_get(&in->schemas, c->id))
        map_put(&in->schemas, c->id, link.nth);
    vec_each(argument, &c->arguments)
        has_schema = has_schema || find_schema(in, *argument, &link);
    symbol made = c->edge && !has_schema ? graph_target(in->g, c->edge) : (symbol){0};
    if (made.file && graph_decl(in->g, made)->kind == DECL_CONSTRUCTOR)
        made.decl = graph_decl(in->g, made)->parent;
    if (made.file && decl_is_class(graph_decl(in->g, made))) {
        link.target_file = made.file;
        link.target_key = graph_decl(in->g, made)->key;
    } else if (!has_schema) {
        return;
    }
    link.node = in->values.items[c->id] = add_node(in);
    add_link(in, c->id, link);
}
