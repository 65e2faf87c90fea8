#include "analysis/taint/names.h"

#include "base/text.h"

enum {
    MAX_CHAIN = 6 /* Only the end of a longer chain of members is spelled. */
};

slice written_name(const facts *f, op_id id)
{
    const op *o = &f->ops[id];
    if (o->kind == OP_LOCAL)
        return facts_string(f, f->decls[o->a].name);
    return facts_string(f, o->kind >= OP_NAME && o->kind <= OP_BUILTIN ? o->b : 0);
}

/* A pattern of one word fits a whole name, and one with a dot fits its end too. */
static bool fits(const char *glob, const char *name)
{
    for (const char *rest = name; *rest; rest++) {
        if (wildcard_matches(glob, rest))
            return true;
        rest = strchr(glob, '.') ? strpbrk(rest, "./:") : NULL;
        if (!rest)
            break;
    }
    return false;
}

/* Appends a chain of members as written, without calls. If `handler` is not NULL, a parameter at
 * its root is spelled by its place, and *handler is set to its function. */
static void spell(strbuf *out, const facts *f, op_id id, decl_id *handler, int room)
{
    while (f->ops[id].kind == OP_CALL || f->ops[id].kind == OP_APPLY || f->ops[id].kind == OP_VIA ||
           f->ops[id].kind == OP_CAST)
        id = f->ops[id].a;
    const op *o = &f->ops[id];
    if (o->kind == OP_MEMBER && room) {
        spell(out, f, o->a, handler, room - 1);
        strbuf_putc(out, '.');
    }
    if (handler && o->kind == OP_LOCAL && f->decls[o->a].kind == DECL_PARAM &&
        !(f->decls[o->a].flags & DECL_RECEIVER)) {
        *handler = f->decls[o->a].parent;
        strbuf_printf(out, "$%u", facts_parameter_index(f, o->a));
    } else {
        strbuf_add(out, written_name(f, id).len ? written_name(f, id) : SLICE("?"));
    }
}

/* For `c.execute` after `with connect() as c`, the op of `connect()`; else 0. */
static op_id value_behind_member(const matcher *m, op_id id)
{
    const op *o = &m->facts->ops[id];
    if (o->kind != OP_MEMBER || m->facts->ops[o->a].kind != OP_LOCAL)
        return 0;
    op_ref made = origin_value(m->resolver, (op_ref){m->file, o->a});
    return made.file == m->file && m->facts->ops[made.op].kind == OP_VIA ? m->facts->ops[made.op].a
                                                                         : 0;
}

/* Appends the name that the op resolves to, without the marks of calls. */
static void spell_resolved(strbuf *out, const matcher *m, op_id id)
{
    const char *name = origin_name(m->resolver, (op_ref){m->file, id});
    op_id managed = *name ? 0 : value_behind_member(m, id);
    for (const char *c = managed ? origin_name(m->resolver, (op_ref){m->file, managed}) : name; *c;
         c++)
        if (*c != '(' && *c != ')')
            strbuf_putc(out, *c);
    if (managed && out->len)
        strbuf_printf(out, ".%s", written_name(m->facts, id).ptr);
}

/* The spellings of one op, each made when it is first needed. */
typedef struct {
    op_id id;
    strbuf resolved, written, by_place;
    bool is_resolved;
    decl_id handler;
} spellings;

static const char *resolved_name(const matcher *m, spellings *s)
{
    if (!s->is_resolved)
        spell_resolved(&s->resolved, m, s->id);
    s->is_resolved = true;
    return strbuf_text(&s->resolved);
}

static const char *spelling_for(const matcher *m, spellings *s, const pattern *p)
{
    if (!p->is_written)
        return resolved_name(m, s);
    bool by_place = *p->glob == '$';
    strbuf *text = by_place ? &s->by_place : &s->written;
    if (!text->len)
        spell(text, m->facts, s->id, by_place ? &s->handler : NULL, MAX_CHAIN);
    return text->data;
}

static void add_match(match_list *out, match found)
{
    for (match *known = out->items; known < out->items + out->len; known++) {
        if (known->row == found.row) {
            known->handler = found.handler ? known->handler : 0;
            known->is_written &= found.is_written;
            return;
        }
    }
    if (out->len < MAX_MATCHES)
        out->items[out->len++] = found;
}

static void try_patterns(const matcher *m, spellings *s, const pattern *list, match_list *out)
{
    for (const pattern *p = list; p; p = p->next)
        if (fits(p->glob, spelling_for(m, s, p)))
            add_match(out, (match){p->owner, *p->glob == '$' ? s->handler : 0, p->is_written});
}

static const pattern *patterns_ending(const taint_table *table, slice name)
{
    return map_get_pointer(&table->by_name, hash_text(name));
}

void match_op(const matcher *m, op_id id, bool may_be_alias, match_list *out)
{
    out->len = 0;
    spellings s = {.id = id};
    slice name = written_name(m->facts, id);
    try_patterns(m, &s, patterns_ending(m->table, name), out);
    slice real = may_be_alias ? last_name(slice_of(resolved_name(m, &s))) : name;
    if (!slice_equals(real, name))
        try_patterns(m, &s, patterns_ending(m->table, real), out);

    /* Patterns that end in a wildcard are tried on every call, so their last name goes first. */
    for (const pattern *p = m->table->open_ended; p && m->facts->ops[id].sub == ROLE_CALL;
         p = p->next)
        if (wildcard_matches(last_name(slice_of(p->glob)).ptr, name.ptr) &&
            fits(p->glob, spelling_for(m, &s, p)))
            add_match(out, (match){p->owner, 0, p->is_written});
    strbuf_free(&s.resolved);
    strbuf_free(&s.written);
    strbuf_free(&s.by_place);
}

bool is_harmless_type(const matcher *m, op_id type)
{
    const op *o = &m->facts->ops[type];
    if (o->kind == OP_UNION && facts_list(m->facts, o->b).len)
        return is_harmless_type(m, facts_list(m->facts, o->b).items[0]);
    const pattern *p = type ? patterns_ending(m->table, written_name(m->facts, type)) : NULL;
    while (p && p->owner->kind != ROW_TYPE)
        p = p->next;
    return p;
}

static bool is_decorated(const facts *f, decl_id id, const char *name)
{
    each_of(decorator, facts_list(f, facts_detail(f, id)->decorators))
        if (slice_is(written_name(f, facts_callee(f, *decorator)), name))
            return true;
    return false;
}

/* Whether a wrapper such as `Path<u32>` holds a harmless type. */
static bool wraps_harmless_type(const matcher *m, op_id type)
{
    const op *o = &m->facts->ops[type];
    op_list arguments = facts_list(m->facts, o->kind == OP_APPLY ? o->b : 0);
    return arguments.len && is_harmless_type(m, arguments.items[0]);
}

static bool has_type(const matcher *m, op_id type, const char *glob)
{
    const op *o = &m->facts->ops[type];
    if (o->kind == OP_UNION && facts_list(m->facts, o->b).len)
        return has_type(m, facts_list(m->facts, o->b).items[0], glob);
    op_id head = facts_callee(m->facts, type);
    if (!slice_equals(written_name(m->facts, head), last_name(slice_of(glob))))
        return false;
    return !strchr(glob, '.') || (fits(glob, origin_name(m->resolver, (op_ref){m->file, head})) &&
                                  !wraps_harmless_type(m, type));
}

static bool fits_parameter(const matcher *m, decl_id id, const char *glob)
{
    const facts *f = m->facts;
    const decl *d = &f->decls[id];
    if (*glob == '@')
        return is_decorated(f, id, glob + 1);
    if (*glob == '=')
        return !d->type && wildcard_matches(glob + 1, facts_string(f, d->name).ptr);
    slice place = last_name(slice_of(glob));
    if (place.ptr == glob || place.len != 1)
        return d->type && has_type(m, d->type, glob);
    const decl *function = &f->decls[d->parent];
    return function->flags & DECL_ENTRY &&
           (function->kind != DECL_METHOD || function->flags & DECL_STATIC) &&
           slice_equals(facts_string(f, function->name), (slice){glob, place.ptr - glob - 1}) &&
           facts_parameter_index(f, id) + '0' == (uint32_t)*place.ptr;
}

const row *match_parameter(const matcher *m, decl_id id)
{
    for (const pattern *p = m->table->parameters; p; p = p->next)
        if (fits_parameter(m, id, p->glob))
            return p->owner;
    return NULL;
}

const row *match_returned(const matcher *m)
{
    const pattern *p = patterns_ending(m->table, SLICE("return"));
    return p && p->owner->flags & ROW_RETURNED ? p->owner : NULL;
}

const row *match_operator(const matcher *m, op_id via)
{
    const pattern *p = patterns_ending(m->table, facts_string(m->facts, m->facts->ops[via].b));
    return p && p->owner->kind == ROW_PASS ? p->owner : NULL;
}

static bool is_false(const facts *f, op_id id)
{
    const op *o = &f->ops[id];
    return o->kind == OP_CONST &&
           word_is_listed(facts_string(f, o->b), languages[f->language]->semantics.false_literals);
}

static bool mentions(const matcher *m, op_id id, slice word)
{
    const facts *f = m->facts;
    const op *o = &f->ops[id];
    if (o->kind == OP_ARGUMENT)
        return slice_equals(facts_string(f, o->b), word) ? !is_false(f, o->a)
                                                         : mentions(m, o->a, word);
    if (o->kind == OP_DECL) {
        decl_id field = facts_find(f, o->a, hash_text(word));
        op_list values = facts_list(f, f->decls[field].values);
        return field && !(values.len && is_false(f, values.items[0]));
    }
    slice text = o->kind == OP_CONST ? facts_string(f, o->b)
                 : slice_contains(word, ".")
                     ? slice_of(origin_name(m->resolver, (op_ref){m->file, id}))
                 : o->kind == OP_LOCAL ? SLICE("")
                                       : written_name(f, id);
    return slice_find(text, word);
}

static bool mentions_any(const matcher *m, op_list arguments, const char *words)
{
    for (slice rest = slice_of(words), word; slice_next(&rest, ' ', &word);)
        for (uint32_t i = 0; i < arguments.len; i++)
            if (mentions(m, arguments.items[i], word))
                return true;
    return false;
}

bool row_applies(const matcher *m, const row *self, op_list arguments)
{
    return (!*self->required || mentions_any(m, arguments, self->required)) &&
           !mentions_any(m, arguments, self->forbidden);
}

static bool has_string(const facts *f, uint64_t hash)
{
    for (string_id id = 1; id < f->string_count; id++)
        if (f->string_hashes[id] == hash)
            return true;
    return false;
}

/* Whether a parameter could be a source, other than as that of a route's handler. */
static bool may_hold_parameter(const taint_table *table, const facts *f)
{
    for (const pattern *p = table->parameters; p; p = p->next) {
        if (!p->owner->source || p->owner->flags & ROW_IN_ROUTE)
            continue;
        slice glob = slice_of(p->glob + (*p->glob == '@')), name = last_name(glob);
        if (*p->glob == '=' ||
            has_string(f, hash_text(name.len == 1 ? slice_cut(glob, 0, glob.len - 2) : name)))
            return true;
    }
    return false;
}

taint_prefilter prefilter_file(const taint_table *table, const facts *f)
{
    taint_prefilter found = {.sources = may_hold_parameter(table, f)};
    for (const pattern *p = table->open_ended; p; p = p->next) {
        found.sources |= p->owner->kind == ROW_SOURCE;
        found.sinks |= p->owner->kind == ROW_SINK;
    }
    for (string_id id = 1; id < f->string_count; id++) {
        const pattern *p = map_get_pointer(&table->by_name, f->string_hashes[id]);
        for (; p; p = p->next) {
            found.sinks |= p->owner->kind == ROW_SINK;
            found.sources |= !found.sources && p->owner->kind == ROW_SOURCE && *p->glob != '$' &&
                             (!p->qualifier || has_string(f, p->qualifier));
        }
    }

    /* What a decorated function returns may be a sink. */
    for (uint32_t i = 0; i < f->detail_count; i++)
        found.sinks |= f->details[i].decorators && patterns_ending(table, SLICE("return"));
    return found;
}
