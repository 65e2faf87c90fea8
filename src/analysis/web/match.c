/* match.c: the rule that a call fits, and the values at its places. */
#include <ctype.h>

#include "analysis/web/routers.h"
#include "base/text.h"

slice web_written_name(const facts *f, op_id id)
{
    return op_name(f, facts_unapplied(f, f->ops[id].kind == OP_CALL ? f->ops[id].a : id));
}

/* Places. */

/* The nearest use of a variable of that name: in the call, or else after it. */
static web_value local_named(web_reader *self, const web_call *call, slice name)
{
    const facts *f = web_facts(self, call->value);
    for (op_id id = call->callee; id < f->op_count; id++) {
        const op *o = &f->ops[id];
        if (o->kind == OP_LOCAL && o->sub == ROLE_READ && slice_equals(op_name(f, id), name))
            return beside(call->value, id);
        if (o->kind == OP_RETURN && id > call->value.at.op)
            break;
    }
    return (web_value){0};
}

/* Appends what the first step of a place gives. */
static void add_first_step(web_reader *self, const web_call *call, slice step, value_vec *out)
{
    const op *callee = web_op(self, beside(call->value, call->callee));
    web_value found = {0};
    if (slice_is(step, "self")) {
        found = beside(call->value, callee->kind == OP_MEMBER ? callee->a : 0);
    } else if (slice_starts_with(step, "~")) {
        found = local_named(self, call, slice_cut(step, 1, step.len));
    } else if (slice_is(step, "last") || (step.len && isdigit((unsigned char)*step.ptr))) {
        value_vec all = web_arguments(self, call->value);
        uint32_t first = *step.ptr == 'l' ? all.len - 1 : strtoul(step.ptr, NULL, 10);
        for (uint32_t i = first; i < all.len && (i == first || slice_ends_with(step, "+")); i++)
            pool_push(&self->pool, out, all.items[i]);
    } else if (web_op(self, call->value)->kind == OP_CALL) {
        web_value whole = call->value;
        whole.rest = 1; /* So that it is the call's arguments, and not its result. */
        found = web_field(self, whole, step);
    }
    if (found.at.op)
        pool_push(&self->pool, out, found);
}

static value_vec values_at_one(web_reader *self, const web_call *call, slice place)
{
    value_vec found = {0};
    slice step = {0};
    slice_next(&place, '.', &step);
    add_first_step(self, call, step, &found);
    while (slice_next(&place, '.', &step))
        vec_keep(each, &found, (*each = web_field(self, *each, step)).at.op);
    return found;
}

static value_vec values_at(web_reader *self, const web_call *call, const char *places)
{
    value_vec found = {0};
    for (slice rest = slice_of(places ? places : ""), place;
         !found.len && slice_next(&rest, ' ', &place);)
        found = values_at_one(self, call, place);
    return found;
}

void web_values_at(web_reader *self, const web_call *call, const char *places, value_vec *out)
{
    each_of(each, values_at(self, call, places))
        web_elements(self, *each, out);
}

web_value web_value_at(web_reader *self, const web_call *call, const char *places)
{
    value_vec found = values_at(self, call, places);
    return found.len ? *found.items : (web_value){0};
}

/* Conditions. */

/* Whether the value is the word as a literal, or has it in a name that it is made with. */
static bool mentions(web_reader *self, web_value v, const char *word, int room)
{
    const op *o = web_op(self, v);
    if (!o->kind || !room)
        return false;
    const facts *f = web_facts(self, v);
    if (o->kind == OP_CONST)
        return slice_is(facts_string(f, o->b), word);
    if (slice_contains(web_written_name(f, v.at.op), word) ||
        strstr(origin_name(self->resolver, v.at), word))
        return true;
    each_of(each, o->kind == OP_CALL ? web_arguments(self, v) : web_origins(self, v, false))
        if (mentions(self, *each, word, room - 1))
            return true;
    return false;
}

static bool meets(web_reader *self, const web_call *call, slice condition)
{
    enum {
        MAX_DEPTH = 5
    };
    slice place;
    slice_next(&condition, '=', &place);
    value_vec found = values_at_one(self, call, place);
    if (!found.len)
        return false;
    if (condition.len)
        return mentions(self, *found.items, arena_strdup(&self->pool, condition), MAX_DEPTH);
    const op *o = web_op(self, *found.items);
    return o->kind != OP_CONST ||
           !word_is_listed(facts_string(web_facts(self, *found.items), o->b),
                           graph_semantics(self->graph, found.items->at.file)->false_literals);
}

static bool meets_any(web_reader *self, const web_call *call, const char *conditions)
{
    for (slice rest = slice_of(conditions ? conditions : ""), one; slice_next(&rest, ' ', &one);)
        if (meets(self, call, one))
            return true;
    return false;
}

static bool applies(web_reader *self, const web_call *call)
{
    const web_rule *rule = call->rule;
    if ((rule->required && !meets_any(self, call, rule->required)) ||
        meets_any(self, call, rule->forbidden))
        return false;
    return !(rule->flags & WEB_ROUTERS) ||
           router_of(self, web_value_at(self, call, rule->target)).is_known;
}

/* Names. */

const char *web_typed_name(web_reader *self, op_ref at)
{
    const facts *f = graph_facts(self->graph, at.file);
    const op *o = &f->ops[at.op], *object = o->kind == OP_MEMBER ? &f->ops[o->a] : o;
    const decl *d = &f->decls[object->kind == OP_LOCAL ? object->a : 0];
    bool is_only_documented = d->kind == DECL_PARAM && f->ops[d->type].kind == OP_NAME &&
                              f->ops[d->type].at < f->decls[d->parent].at;
    return is_only_documented ? "" : origin_plain_name(self->resolver, at);
}

/* Where no type says what a value is, it is named after what it comes from. */
static const char *name_of_value(web_reader *self, web_value v)
{
    const op *o = web_op(self, v);
    const char *name = o->kind && !v.rest ? web_typed_name(self, v.at) : "";
    if (*name || !o->kind || self->is_shallow || !web_may_step(self))
        return name;
    each_of(origin, o->kind == OP_MEMBER && o->sub == ROLE_CALL ? (value_vec){0}
                                                                : web_origins(self, v, true))
        if (*(name = name_of_value(self, *origin)))
            return name;
    if (o->kind != OP_CALL && o->kind != OP_MEMBER && o->kind != OP_APPLY)
        return "";
    name = name_of_value(self, beside(v, o->a));
    return *name && o->kind == OP_MEMBER ? arena_format(&self->pool, "%s.%s", name,
                                                        facts_string(web_facts(self, v), o->b).ptr)
                                         : name;
}

typedef struct {
    web_reader *reader;
    web_call call;
    unsigned roles;
    const char *resolved, *written; /* Each is spelled when it is first needed. */
} matching;

static const char *resolved_name(matching *m)
{
    if (!m->resolved)
        m->resolved = name_of_value(m->reader, beside(m->call.value, m->call.callee));
    return m->resolved;
}

static bool fits(matching *m, const row_pattern *p)
{
    web_reader *self = m->reader;
    op_ref callee = {m->call.value.at.file, m->call.callee};
    if (!p->is_written)
        return pattern_fits(p->glob, resolved_name(m)) ||
               origin_fits_by_wildcard(self->resolver, callee.file, m->resolved, p->glob);
    if (!m->written) {
        strbuf text = {0};
        origin_spell(&text, web_facts(self, m->call.value), callee.op, NULL);
        m->written = pool_take(&self->pool, &text);
    }
    return pattern_fits(p->glob, m->written);
}

bool web_tries_wildcards(web_reader *self)
{
    for (const row_pattern *p = self->table->patterns.open_ended; p; p = p->next)
        if (!p->is_written && web_is_in_use(self, ((const web_rule *)p->rule)->owner))
            return true;
    return false;
}

/* In a shallow reading a condition may fail for want of a value, so only one that narrows a
 * wildcard is tried. */
static bool try_patterns(matching *m, const row_pattern *list, bool is_open_ended)
{
    web_reader *self = m->reader;
    bool is_read = web_op(self, m->call.value)->kind != OP_CALL && !m->call.decorated;
    for (const row_pattern *p = list; p; p = p->next) {
        const web_rule *rule = m->call.rule = p->rule;
        if (!(m->roles >> rule->role & 1) ||
            is_read != (rule->flags & WEB_READ || rule->role == WEB_SETTINGS))
            continue;
        if (rule->flags & WEB_FOREIGN &&
            graph_ref_at(self->graph, m->call.value.at.file, m->call.callee, REF_CALL))
            continue;
        if (is_open_ended &&
            (!wildcard_matches(last_name(slice_of(p->glob)).ptr, m->call.name.ptr) ||
             (!p->is_written && !web_tries_wildcards(self))))
            continue;
        if (fits(m, p) && ((self->is_shallow && !is_open_ended) || applies(self, &m->call)))
            return true;
    }
    m->call.rule = NULL;
    return false;
}

web_call web_match(web_reader *self, web_value v, unsigned roles, decl_id decorated)
{
    const op *o = web_op(self, v);
    if (!o->kind || v.rest)
        return (web_call){.value = v};
    const facts *f = web_facts(self, v);
    op_id callee = facts_unapplied(f, o->kind == OP_CALL ? o->a : v.at.op);
    slice name = op_name(f, callee);
    matching m = {self, {NULL, v, callee, name.len ? name : SLICE(""), decorated}, roles};
    const pattern_index *patterns = &self->table->patterns;
    if (!callee || try_patterns(&m, patterns_ending(patterns, m.call.name), false))
        return m.call;

    /* A plain name may be an alias of anything. */
    if (f->ops[callee].kind != OP_MEMBER && (o->kind == OP_CALL || decorated)) {
        m.call.name = last_name(slice_of(arena_strdup(&self->pool, slice_of(resolved_name(&m)))));
        if (!slice_equals(m.call.name, name) &&
            try_patterns(&m, patterns_ending(patterns, m.call.name), false))
            return m.call;
        m.call.name = name.len ? name : SLICE("");
    }
    try_patterns(&m, patterns->open_ended, true);
    return m.call;
}
