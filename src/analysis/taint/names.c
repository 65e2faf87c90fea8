#include "analysis/taint/names.h"

#include "analysis/taint/text.h"
#include "base/text.h"
#include "graph/hierarchy.h"

slice written_name(const facts *f, op_id id)
{
    const op *o = &f->ops[id];
    if (o->kind == OP_LOCAL)
        return facts_string(f, f->decls[o->a].name);
    return facts_string(f, o->kind >= OP_NAME && o->kind <= OP_BUILTIN ? o->b : 0);
}

/* For `c.execute` after `with connect() as c`, the op of `connect()`; else 0. */
static op_id value_behind_member(const matcher *m, op_id id)
{
    const op *ops = m->facts->ops;
    if (ops[id].kind != OP_MEMBER || ops[ops[id].a].kind != OP_LOCAL)
        return 0;
    op_ref made = origin_value(m->resolver, (op_ref){m->file, ops[id].a});
    if (made.file != m->file || ops[made.op].kind != OP_VIA)
        return 0;
    while (ops[made.op].kind == OP_VIA)
        made.op = ops[made.op].a;
    return made.op;
}

/* For `run` after `run = promisify(exec)`, the op of `exec`; else the op itself. */
static op_ref function_behind(const matcher *m, op_ref at)
{
    if (m->facts->ops[at.op].sub != ROLE_CALL)
        return at;
    op_ref made = origin_value(m->resolver, at);
    const facts *f = graph_facts(m->graph, made.file);
    op_list arguments = facts_list(f, f->ops[made.op].kind == OP_CALL ? f->ops[made.op].b : 0);
    bool wraps = arguments.len && match_named(m, facts_callee_name(f, made.op), ROW_WRAPS);
    return wraps ? (op_ref){made.file, *arguments.items} : at;
}

/* Appends the name that the op resolves to. */
static void spell_resolved(strbuf *out, const matcher *m, op_id id)
{
    op_ref at = {m->file, id};
    if (m->facts->ops[id].kind != OP_MEMBER)
        at = function_behind(m, at);
    const char *name = origin_plain_name(m->resolver, at);
    op_id managed = *name ? 0 : value_behind_member(m, id);
    strbuf_puts(out, managed ? origin_plain_name(m->resolver, (op_ref){m->file, managed}) : name);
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

static const char *spelling_for(const matcher *m, spellings *s, const row_pattern *p)
{
    if (!p->is_written)
        return resolved_name(m, s);
    bool by_place = *p->glob == '$';
    strbuf *text = by_place ? &s->by_place : &s->written;
    if (!text->len)
        origin_spell(text, m->facts, s->id, by_place ? &s->handler : NULL);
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

static void try_patterns(const matcher *m, spellings *s, const row_pattern *list, match_list *out)
{
    for (const row_pattern *p = list; p; p = p->next)
        if (pattern_fits(p->glob, spelling_for(m, s, p)) ||
            (!p->is_written &&
             origin_fits_by_wildcard(m->resolver, m->file, resolved_name(m, s), p->glob)))
            add_match(out, (match){p->rule, *p->glob == '$' ? s->handler : 0, p->is_written});
}

void match_op(const matcher *m, op_id id, bool may_be_alias, match_list *out)
{
    out->len = 0;
    spellings s = {.id = id};
    slice name = written_name(m->facts, id);
    try_patterns(m, &s, patterns_ending(&m->table->patterns, name), out);
    slice real = may_be_alias ? last_name(slice_of(resolved_name(m, &s))) : name;
    if (!slice_equals(real, name))
        try_patterns(m, &s, patterns_ending(&m->table->patterns, real), out);

    /* Patterns that end in a wildcard are tried on every call, so their last name goes first. */
    for (const row_pattern *p = m->table->patterns.open_ended;
         p && m->facts->ops[id].sub == ROLE_CALL; p = p->next)
        if (wildcard_matches(last_name(slice_of(p->glob)).ptr, name.ptr) &&
            pattern_fits(p->glob, spelling_for(m, &s, p)))
            add_match(out, (match){p->rule, 0, p->is_written});
    strbuf_free(&s.resolved);
    strbuf_free(&s.written);
    strbuf_free(&s.by_place);
}

static bool is_enumeration(const matcher *m, op_id type)
{
    symbol named = origin_symbol(m->resolver, (op_ref){m->file, type});
    const decl *d = named.file ? graph_decl(m->graph, named) : NULL;
    if (!d || !decl_is_class(d))
        return false;
    each_of(base, origin_foreign_bases(m->resolver, named))
        if (match_named(m, last_name(slice_of(*base)), ROW_TYPE))
            return true;
    const facts *f = graph_facts(m->graph, named.file);
    each_member(id, f, named.decl)
        if (f->decls[id].kind == DECL_VARIANT && f->decls[id].child)
            return false;
    return d->kind == DECL_ENUM;
}

const row *match_named(const matcher *m, slice name, row_kind kind)
{
    for (const row_pattern *p = patterns_ending(&m->table->patterns, name); p; p = p->next)
        if (row_of(p)->kind == kind)
            return p->rule;
    return NULL;
}

/* A type that only lists constants is lowered as the hidden name of theirs. */
bool is_harmless_type(const matcher *m, op_id type)
{
    const op *o = &m->facts->ops[type];
    op_list parts = facts_list(m->facts, o->kind == OP_UNION || o->kind == OP_APPLY ? o->b : 0);
    if (parts.len) {
        const row *wrapper = match_named(m, written_name(m->facts, o->a), ROW_TYPE);
        bool is_harmless = o->kind == OP_UNION || (wrapper && wrapper->flags & ROW_ELEMENT);
        vec_each(part, &parts)
            is_harmless = is_harmless &&
                          (m->facts->ops[*part].kind == OP_CONST || is_harmless_type(m, *part));
        return is_harmless;
    }
    if (o->kind == OP_POINTER)
        return is_harmless_type(m, o->a);
    if (!op_has_role(o))
        return false;
    const row *listed = match_named(m, written_name(m->facts, type), ROW_TYPE);
    if (!listed && o->kind == OP_BUILTIN &&
        word_is_listed(written_name(m->facts, type),
                       graph_semantics(m->graph, m->file)->literal_types[LITERAL_STRING]))
        listed = match_named(m, SLICE("literal"), ROW_TYPE);
    return listed
               ? !(listed->flags & ROW_ELEMENT)
               : graph_refs_between(m->graph, m->file, type, type).len && is_enumeration(m, type);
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
    const char *name = origin_name(m->resolver, (op_ref){m->file, head});
    return !strchr(glob, '.') || ((pattern_fits(glob, name) ||
                                   origin_fits_by_wildcard(m->resolver, m->file, name, glob)) &&
                                  !wraps_harmless_type(m, type));
}

static bool has_base(const matcher *m, symbol class, const char *glob)
{
    if (!class.file || !decl_is_class(graph_decl(m->graph, class)))
        return false;
    each_of(base, origin_foreign_bases(m->resolver, class))
        if (wildcard_matches(glob, last_name(slice_of(*base)).ptr))
            return true;
    return strcmp(glob, "*") == 0;
}

/* Whether a class of the project with such a base is written as the type, or within it. */
static bool holds_class(const matcher *m, op_id type, const char *glob)
{
    const op *o = &m->facts->ops[type];
    each_of(part, facts_list(m->facts, o->kind == OP_UNION || o->kind == OP_APPLY ? o->b : 0))
        if (holds_class(m, *part, glob))
            return true;
    if (o->kind == OP_POINTER)
        return holds_class(m, o->a, glob);
    const ref *edge = graph_ref_at(m->graph, m->file, type, REF_TYPE);
    symbol named = edge ? graph_target(m->graph, edge) : (symbol){0};
    return has_base(m, named, glob) ||
           (named.file && *glob == '*' && graph_decl(m->graph, named)->kind == DECL_TYPE_PARAM) ||
           (*glob == '*' && o->kind == OP_LOCAL && m->facts->decls[o->a].kind == DECL_TYPE_PARAM);
}

/* `function` is "NAME" for an entry point, or "BASE.NAME" for a method. */
static bool is_function_named(const matcher *m, decl_id id, slice function)
{
    const decl *d = &m->facts->decls[id];
    slice name = last_name(function);
    char *glob = cg_strndup(name.ptr, name.len);
    bool fits = wildcard_matches(glob, facts_string(m->facts, d->name).ptr);
    free(glob);
    if (!fits || name.len == function.len)
        return fits && d->flags & DECL_ENTRY && (d->kind != DECL_METHOD || d->flags & DECL_STATIC);
    glob = cg_strndup(function.ptr, function.len - name.len - 1);
    fits =
        d->kind == DECL_METHOD && has_base(m, graph_owner(m->graph, (symbol){m->file, id}), glob);
    free(glob);
    return fits;
}

static bool fits_parameter(const matcher *m, decl_id id, const char *glob)
{
    const facts *f = m->facts;
    const decl *d = &f->decls[id];
    if (*glob == '@')
        return is_decorated(f, id, glob + 1);
    if (*glob == '=')
        return !d->type && wildcard_matches(glob + 1, facts_string(f, d->name).ptr);
    if (*glob == '<')
        return d->type && holds_class(m, d->type, glob + 1);
    slice place = *glob == '$' ? slice_of(glob + 1) : last_name(slice_of(glob));
    if (place.ptr == glob || place.len != 1)
        return d->type && has_type(m, d->type, glob);
    if (*place.ptr != '*' && facts_parameter_index(f, id) + '0' != (uint32_t)*place.ptr)
        return false;
    return *glob == '$' || is_function_named(m, d->parent, (slice){glob, place.ptr - glob - 1});
}

/* A row for the routes of one framework leaves those of the others open. */
void match_parameter(const matcher *m, decl_id id, match_list *out)
{
    out->len = 0;
    for (const row_pattern *p = m->table->parameters; p; p = p->next) {
        if (!fits_parameter(m, id, p->glob))
            continue;
        const row *found = p->rule;
        if (found->source)
            add_match(out,
                      (match){found, found->flags & ROW_IN_ROUTE ? m->facts->decls[id].parent : 0});
        if (!found->source || !(found->flags & ROW_IN_ROUTE))
            return;
    }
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
    op_list parts = facts_list(f, o->kind == OP_TUPLE || o->kind == OP_MIX ? o->b : 0);
    vec_each(part, &parts)
        if (f->ops[*part].kind != OP_MIX && mentions(m, *part, word))
            return true;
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
    for (slice rest = slice_of(words ? words : ""), word; slice_next(&rest, ' ', &word);)
        for (uint32_t i = 0; i < arguments.len; i++)
            if (mentions(m, arguments.items[i], word))
                return true;
    return false;
}

bool row_applies(const matcher *m, const row *self, op_list arguments)
{
    return (!self->required || mentions_any(m, arguments, self->required)) &&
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
    for (const row_pattern *p = table->parameters; p; p = p->next) {
        if (!row_of(p)->source || row_of(p)->flags & ROW_IN_ROUTE)
            continue;
        slice glob = slice_of(p->glob + (*p->glob == '@')), name = last_name(glob);
        if (name.len == 1 && glob.len > 2) {
            glob.len -= 2;
            name = last_name(glob);
            if (slice_contains(name, "*"))
                slice_next(&glob, '.', &name);
        }
        if (char_is_among(*p->glob, "=$<") || has_string(f, hash_text(name)))
            return true;
    }
    return false;
}

taint_prefilter prefilter_file(const taint_table *table, const facts *f)
{
    taint_prefilter found = {.sources = may_hold_parameter(table, f)};
    for (const row_pattern *p = table->patterns.open_ended; p; p = p->next) {
        found.sources |= row_of(p)->kind == ROW_SOURCE;
        found.sinks |= row_of(p)->kind == ROW_SINK;
    }
    for (string_id id = 1; id < f->string_count; id++) {
        const row_pattern *p = map_get_pointer(&table->patterns.by_name, f->string_hashes[id]);
        for (; p; p = p->next) {
            found.sinks |= row_of(p)->kind == ROW_SINK;
            found.state |= row_of(p)->kind == ROW_STATE;
            found.sources |= !found.sources && row_of(p)->kind == ROW_SOURCE && *p->glob != '$' &&
                             (!p->qualifier || has_string(f, p->qualifier));
        }
        found.sinks = found.sinks || text_is_statement(facts_string(f, id));
    }

    /* What a decorated function returns may be a sink. */
    for (uint32_t i = 0; i < f->detail_count; i++)
        found.sinks |=
            f->details[i].decorators && patterns_ending(&table->patterns, SLICE("return"));
    return found;
}
