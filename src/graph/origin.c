#include "graph/origin.h"

#include "base/text.h"
#include "graph/resolve/resolver.h"

enum {
    MAX_HOPS = 16,       /* From a name to its value. */
    MAX_TEXT_PARTS = 64, /* Of one string. */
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
    return s.decl ? dotted(r, library_name(r, parent_of(r, s)), name_of(r, s).text) : "";
}

static const char *name_of_type(resolver *r, const type *t)
{
    for (uint32_t i = 0; t->kind == TYPE_UNION && i < t->count; i++) {
        const char *found = name_of_type(r, t->args[i]);
        if (*found)
            return found;
    }
    if (t->kind == TYPE_EXTERNAL) {
        const char *base = t->base ? name_of_type(r, t->base) : "";
        return t->label.text ? dotted(r, base, t->label.text)
                             : arena_format(&r->pool, "%s()", base);
    }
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

/* What a module stands for, where it says so. */
static op_ref value_of_module(resolver *r, op_ref at)
{
    const binding *found =
        op_at(r, at)->kind == OP_IMPORT
            ? module_binding(r, read_import(r, at.file, op_at(r, at)->a), ROLE_IMPORT)
            : binding_of(r, at.file, at.op);
    const type *module = found->value;
    if (!module || module->kind != TYPE_MODULE || !module->sym.file || !r->module_value.text)
        return (op_ref){0};
    decl_id value = read_members(r, module->sym, r->module_value);
    return value ? only_value(r, (symbol){module->sym.file, value}) : (op_ref){0};
}

static op_ref value_of_name(resolver *r, op_ref at)
{
    const facts *f = facts_in(r, at.file);
    const op *o = &f->ops[at.op];
    op_list reaching = facts_list(f, o->kind == OP_LOCAL ? o->b : 0);
    if (reaching.len == 1 && f->ops[reaching.items[0]].kind == OP_ASSIGN)
        return (op_ref){at.file, reaching.items[0]};
    symbol named = named_symbol(r, at);
    if (!named.file)
        return value_of_module(r, at);
    return !in_library(r, named) && decl_holds_value(decl_of(r, named)) ? only_value(r, named)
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

static bool add_text(resolver *r, op_ref at, strbuf *out, uint32_t *parts)
{
    at = origin_value(r, at);
    const facts *f = facts_in(r, at.file);
    const op *o = &f->ops[at.op];
    if (o->kind == OP_CONST && o->sub == LITERAL_STRING) {
        strbuf_add(out, facts_string(f, o->b));
        return true;
    }
    bool joins = o->kind == OP_MIX && (o->sub == MIX_TEXT || o->sub == MIX_ADD);
    if (!joins || ++*parts > MAX_TEXT_PARTS) {
        strbuf_puts(out, ORIGIN_HOLE);
        return false;
    }

    /* The operands after a format fill its placeholders, so they are not joined to it. */
    op_list operands = facts_list(f, o->b);
    bool is_constant = true;
    for (uint32_t i = 0; i < operands.len; i++) {
        size_t start = out->len;
        is_constant &= add_text(r, (op_ref){at.file, operands.items[i]}, out, parts);
        slice added = slice_cut(strbuf_slice(out), start, out->len);
        if (!i && o->sub == MIX_TEXT &&
            (slice_contains(added, "%s") || slice_contains(added, "%d")))
            return false;
    }
    return is_constant;
}

bool origin_text(resolver *r, op_ref at, strbuf *out)
{
    uint32_t parts = 0;
    return add_text(r, at, out, &parts);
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
