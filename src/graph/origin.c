#include "graph/origin.h"

#include "base/text.h"
#include "graph/resolve/resolver.h"

enum {
    MAX_HOPS = 16,     /* From a name to its value. */
    MAX_NAME_END = 16, /* The parts that are kept of each end of a name. */
    MAX_SPELLED = 6,   /* Only the end of a longer chain of members is spelled. */
    MAX_MATCHED_NAME = 1024,
};

static const op *op_at(const resolver *r, op_ref at)
{
    return &facts_in(r, at.file)->ops[at.op];
}

static const char *dotted(resolver *r, const char *owner, const char *member)
{
    return *owner && *member ? arena_format(&r->pool, "%s.%s", owner, member)
           : *owner          ? owner
                             : member;
}

static const char *library_name(resolver *r, symbol s)
{
    return s.decl ? dotted(r, library_name(r, parent_of(r, s)), name_of(r, s).text)
                  : typed_module_of(r, s.file);
}

/* A long chain of calls keeps its two ends, which are all that patterns look at. */
static const char *external_name(resolver *r, const type *t)
{
    VEC(const type *) chain = {0};
    for (; t; t = t->base)
        vec_push(&chain, t);
    strbuf text = {0};
    for (uint32_t i = chain.len; i--;) {
        const char *label = chain.items[i]->label.text;
        if (i < MAX_NAME_END || chain.len - i <= MAX_NAME_END)
            strbuf_printf(&text, "%s%s", label && *label && text.len ? "." : "",
                          label ? label : "()");
    }
    vec_free(&chain);
    return pool_take(&r->pool, &text);
}

static const char *name_of_type(resolver *r, const type *t)
{
    for (uint32_t i = 0; t->kind == TYPE_UNION && i < t->count; i++) {
        const char *found = name_of_type(r, t->args[i]);
        if (*found)
            return found;
    }
    if (t->kind == TYPE_EXTERNAL)
        return external_name(r, t);
    bool is_declared = t->kind == TYPE_INSTANCE || t->kind == TYPE_FUNCTION;
    return is_declared && in_library(r, t->sym) ? library_name(r, t->sym) : "";
}

static const char *imported_name(resolver *r, const facts *f, op_id id, uint32_t hops)
{
    const op *o = &f->ops[id];
    if (o->kind == OP_IMPORT)
        return facts_string(f, f->imports[o->a].specifier).ptr;
    decl_id alias = facts_import_named(f, o);
    if (hops == MAX_HOPS || (!alias && o->kind != OP_MEMBER))
        return "";
    if (alias)
        return imported_name(r, f, f->decls[alias].type, hops + 1);
    const char *owner = imported_name(r, f, o->a, hops + 1);
    return *owner ? dotted(r, owner, facts_string(f, o->b).ptr) : "";
}

static symbol named_symbol(resolver *r, op_ref at)
{
    const op *o = op_at(r, at);
    if (o->kind == OP_DECL || (o->kind == OP_LOCAL && !facts_import_named(facts_in(r, at.file), o)))
        return (symbol){at.file, o->a};
    if (o->kind != OP_NAME && o->kind != OP_MEMBER && o->kind != OP_LOCAL)
        return (symbol){0};
    const binding *found = binding_of(r, at.file, at.op);
    bool inferred = false;
    return found->len ? choose_namesake(r, found, o->sub, &inferred).sym : (symbol){0};
}

const char *origin_name(resolver *r, op_ref at)
{
    symbol named = named_symbol(r, at);
    if (named.file && in_library(r, named))
        return library_name(r, named);
    const char *found = name_of_type(r, type_of(r, at.file, at.op));
    return *found ? found : imported_name(r, facts_in(r, at.file), at.op, 0);
}

bool origin_name_matches(const char *dotted_name, const char *patterns)
{
    char plain[MAX_MATCHED_NAME], pattern[MAX_MATCHED_NAME];
    size_t len = 0;
    for (const char *c = dotted_name; *c && len + 1 < sizeof plain; c++)
        if (*c != '(' && *c != ')')
            plain[len++] = *c;
    plain[len] = '\0';

    for (slice rest = slice_of(patterns), word; len && slice_next(&rest, ' ', &word);) {
        if (!word.len || word.len >= sizeof pattern || (*word.ptr != '*' && *word.ptr != *plain))
            continue;
        memcpy(pattern, word.ptr, word.len);
        pattern[word.len] = '\0';
        if (wildcard_matches(pattern, plain))
            return true;
    }
    return false;
}

bool origin_matches(resolver *r, op_ref at, const char *patterns)
{
    const char *found = origin_name(r, at);
    if (origin_name_matches(found, patterns))
        return true;
    const facts *f = facts_in(r, at.file);
    for (decl_id id = *found ? facts_find(f, 0, r->star.hash) : 0; id; id = f->decls[id].namesake) {
        const char *module = origin_name(r, (op_ref){at.file, f->decls[id].type});
        if (*module && origin_name_matches(dotted(r, module, found), patterns))
            return true;
    }
    return false;
}

text_vec origin_foreign_bases(resolver *r, symbol class)
{
    const mro *ancestors = mro_of(r, class);
    text_vec names = {0};
    for (uint32_t i = 1; i < ancestors->len; i++) {
        const char *found = name_of_type(r, ancestors->items[i]);
        if (*found && !word_is_listed(slice_of(found), r->ecosystem->root_class))
            pool_push(&r->pool, &names, found);
    }
    return names;
}

const char *origin_plain_name(resolver *r, op_ref at)
{
    const type *t = type_of(r, at.file, at.op);
    text_vec bases = t->kind == TYPE_INSTANCE && t->meta && !in_library(r, t->sym)
                         ? origin_foreign_bases(r, t->sym)
                         : (text_vec){0};
    char *plain = arena_strdup(&r->pool, slice_of(bases.len ? *bases.items : origin_name(r, at)));
    char *end = plain;
    for (const char *c = plain; *c; c++)
        if (*c != '(' && *c != ')')
            *end++ = *c;
    *end = '\0';
    return plain;
}

bool origin_fits_by_wildcard(resolver *r, file_id file, const char *found, const char *glob)
{
    const facts *f = facts_in(r, file);
    for (decl_id id = *found ? facts_find(f, 0, r->star.hash) : 0; id; id = f->decls[id].namesake) {
        const char *module = origin_name(r, (op_ref){file, f->decls[id].type});
        if (*module && pattern_fits(glob, dotted(r, module, found)))
            return true;
    }
    return false;
}

static void spell(strbuf *out, const facts *f, op_id id, decl_id *function, int room)
{
    while (f->ops[id].kind == OP_CALL || f->ops[id].kind == OP_APPLY || f->ops[id].kind == OP_VIA ||
           f->ops[id].kind == OP_CAST)
        id = f->ops[id].a;
    const op *o = &f->ops[id];
    if (o->kind == OP_MEMBER && room) {
        spell(out, f, o->a, function, room - 1);
        strbuf_putc(out, '.');
    }
    if (function && o->kind == OP_LOCAL && f->decls[o->a].kind == DECL_PARAM &&
        !(f->decls[o->a].flags & DECL_RECEIVER)) {
        *function = f->decls[o->a].parent;
        strbuf_printf(out, "$%u", facts_parameter_index(f, o->a));
    } else {
        strbuf_add(out, op_name(f, id).len ? op_name(f, id) : SLICE("?"));
    }
}

void origin_spell(strbuf *out, const facts *f, op_id id, decl_id *function)
{
    spell(out, f, id, function, MAX_SPELLED);
}

static symbol in_project(resolver *r, symbol s)
{
    return s.file && !in_library(r, s) ? s : (symbol){0};
}

symbol origin_symbol(resolver *r, op_ref at)
{
    const type *t = without_module(r, type_of(r, at.file, at.op));
    bool is_itself =
        t->kind == TYPE_FUNCTION || t->kind == TYPE_MODULE || (t->kind == TYPE_INSTANCE && t->meta);
    return in_project(r, is_itself ? t->sym : named_symbol(r, at));
}

symbol origin_class(resolver *r, op_ref at)
{
    const type *t = type_of(r, at.file, at.op);
    return t->kind == TYPE_INSTANCE && !t->meta ? in_project(r, t->sym) : (symbol){0};
}

/* A declaration whose type is written lists no values, so they are sought among the ops: what a
 * function returns, or what is assigned to a constant or a variable of the module. */
static op_id only_written_value(const facts *f, decl_id id)
{
    const decl *d = &f->decls[id];
    bool is_function = decl_is_callable(d);
    if (!is_function && d->parent && !(d->flags & DECL_CONSTANT))
        return 0;
    op_id found = 0, last = is_function ? facts_detail(f, id)->last_op : f->op_count;
    for (op_id at = facts_detail(f, id)->first_op + 1; at < last; at++) {
        const op *o = &f->ops[at];
        if (is_function && o->kind == OP_ENTER)
            at = MAX(at, facts_detail(f, o->a)->last_op);
        bool gives = is_function ? o->kind == OP_RETURN
                                 : o->kind == OP_ASSIGN && f->ops[o->a].kind == OP_LOCAL &&
                                       f->ops[o->a].a == id;
        if (gives && found)
            return 0;
        if (gives)
            found = is_function ? o->a : o->b;
    }
    return found;
}

static op_ref only_value(resolver *r, symbol s)
{
    const facts *f = facts_in(r, s.file);
    const decl *d = &f->decls[s.decl];
    op_list values = facts_list(f, d->values);
    if (d->kind == DECL_IMPORT)
        return (op_ref){s.file, d->type};
    if (d->type && !values.len)
        return (op_ref){s.file, only_written_value(f, s.decl)};
    return values.len == 1 && d->kind != DECL_PARAM ? (op_ref){s.file, values.items[0]}
                                                    : (op_ref){0};
}

/* The declaration that a module stands for, where it says so. */
static symbol holder_of_module(resolver *r, op_ref at)
{
    const binding *found =
        op_at(r, at)->kind == OP_IMPORT
            ? module_binding(r, read_import(r, at.file, op_at(r, at)->a), ROLE_IMPORT)
            : binding_of(r, at.file, at.op);
    const type *module = found->value;
    if (!module || module->kind != TYPE_MODULE || !module->sym.file || !r->module_value.text)
        return (symbol){0};
    decl_id value = read_members(r, module->sym, r->module_value);
    return (symbol){value ? module->sym.file : 0, value};
}

symbol origin_holder(resolver *r, op_ref at)
{
    symbol named = named_symbol(r, at);
    return in_project(r, named.file ? named : holder_of_module(r, at));
}

symbol origin_member(resolver *r, op_ref object, slice wanted)
{
    const binding *found = member_of(r, type_of(r, object.file, object.op),
                                     name_from(arena_strdup(&r->pool, wanted)), ROLE_READ);
    return found->len ? in_project(r, found->items[0].sym) : (symbol){0};
}

static op_ref value_of_name(resolver *r, op_ref at)
{
    const facts *f = facts_in(r, at.file);
    const op *o = &f->ops[at.op];
    op_list reaching = facts_list(f, o->kind == OP_LOCAL ? o->b : 0);
    if (reaching.len == 1 && f->ops[reaching.items[0]].kind == OP_ASSIGN)
        return (op_ref){at.file, reaching.items[0]};
    symbol named = origin_holder(r, at);
    return named.file &&
                   (decl_holds_value(decl_of(r, named)) || decl_of(r, named)->kind == DECL_IMPORT)
               ? only_value(r, named)
               : (op_ref){0};
}

static op_ref step_to_value(resolver *r, op_ref at)
{
    const op *o = op_at(r, at);
    switch (o->kind) {
    case OP_ARGUMENT:
    case OP_CAST:
    case OP_POINTER:
        return (op_ref){at.file, o->a};
    case OP_ASSIGN:
        return (op_ref){at.file, o->b};
    case OP_IMPORT:
    case OP_LOCAL:
    case OP_MEMBER:
    case OP_NAME:
        return value_of_name(r, at);
    case OP_CALL: {
        const call *c = call_of(r, at.file, at.op);
        bool is_plain = !c->constructs && !c->is_ambiguous && in_project(r, c->target.sym).file;
        return is_plain ? only_value(r, c->target.sym) : (op_ref){0};
    }
    default:
        return (op_ref){0};
    }
}

op_ref origin_value(resolver *r, op_ref at)
{
    for (uint32_t hops = 0; hops < MAX_HOPS; hops++) {
        op_ref next = step_to_value(r, at);
        if (!next.op)
            break;
        at = next;
    }
    return at;
}

file_id origin_module(resolver *r, file_id from, slice specifier)
{
    module_ref found = r->ecosystem->resolve_import(&r->rules_view, from, specifier);
    return found.kind == MODULE_FILE ? in_project(r, (symbol){found.file, 0}).file : 0;
}

project *resolver_project(resolver *r)
{
    return &r->rules_view;
}

bool origin_has_foreign_base(resolver *r, symbol class)
{
    const mro *ancestors = mro_of(r, class);
    symbol root = prelude_type(r, r->ecosystem->root_class)->sym;
    for (uint32_t i = 1; i < ancestors->len; i++) {
        const type *base = ancestors->items[i];
        if (base->kind == TYPE_INSTANCE && in_library(r, base->sym) &&
            !symbol_equals(base->sym, root))
            return true;
    }
    return ancestors->is_open;
}
