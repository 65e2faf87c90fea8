/* arity.c: binds arguments to parameters as the languages do. Whatever is unsure fits. */
#include "analysis/review/breakage/check.h"

#define SHAPING_FLAGS \
    (DECL_RECEIVER | DECL_OPTIONAL | DECL_VARIADIC | DECL_KEYWORDS | DECL_KEYWORD_ONLY)

enum {
    MAX_PARAMETERS = 64, /* They are bits of a word. */
};

typedef struct {
    slice name; /* Empty if no call can spell it. */
    decl_flags flags;
} parameter;

/* Those that are positional come first. */
typedef struct {
    parameter items[MAX_PARAMETERS];
    uint32_t len, positional;
    decl_flags flags; /* Those of all parameters together. */
} parameters;

typedef struct {
    const facts *file;
    op_list items;
    uint32_t positional;
    bool is_open; /* Some may stand for any number of arguments. */
} arguments;

uint64_t arity_digest(const facts *file, decl_id called)
{
    decl_flags own = DECL_STATIC | DECL_PROTOTYPE | DECL_GENERATES_CONSTRUCTOR;
    uint64_t digest = (file->decls[called].flags & own) + 1;
    each_member(id, file, called) {
        const decl *d = &file->decls[id];
        if (d->kind == DECL_PARAM ||
            (d->kind == DECL_FIELD && d->flags & DECL_GENERATES_CONSTRUCTOR))
            digest = hash_mix(digest + (d->flags & SHAPING_FLAGS), file->string_hashes[d->name]);
        else if (d->kind == DECL_CONSTRUCTOR)
            digest += d->flags & DECL_HIDDEN ? arity_digest(file, id) : 1;
    }
    return digest;
}

/* False if there are more than MAX_PARAMETERS. */
static bool add_parameter(parameters *self, const facts *file, decl_id id)
{
    const decl *d = &file->decls[id];
    self->flags |= d->flags;
    if (d->flags & (DECL_VARIADIC | DECL_KEYWORDS))
        return true;
    if (self->len == MAX_PARAMETERS)
        return false;
    parameter *place = &self->items[d->flags & DECL_KEYWORD_ONLY ? self->len : self->positional++];
    memmove(place + 1, place, (self->items + self->len++ - place) * sizeof *place);
    *place = (parameter){facts_string(file, d->flags & DECL_HIDDEN ? 0 : d->name), d->flags};
    return true;
}

static bool read_parameters(parameters *out, const graph *g, symbol function,
                            const call_meaning *found)
{
    const facts *file = graph_facts(g, function.file);
    bool is_bound = found->fills_receiver || file->decls[function.decl].flags & DECL_STATIC;
    bool is_whole = true;
    out->len = out->positional = out->flags = 0;
    vec_each(field, &found->fields)
        is_whole &= add_parameter(out, graph_facts(g, field->file), field->decl);
    each_member(id, file, function.decl)
        if (file->decls[id].kind == DECL_PARAM &&
            !(is_bound && file->decls[id].flags & DECL_RECEIVER))
            is_whole &= add_parameter(out, file, id);
    return is_whole;
}

static arguments read_arguments(const facts *file, op_id call, uint32_t spread_results)
{
    arguments given = {.file = file, .items = facts_list(file, file->ops[call].b)};
    for (uint32_t i = 0; i < given.items.len; i++) {
        const op *o = &file->ops[given.items.items[i]];
        given.positional += o->kind != OP_ARGUMENT;
        given.is_open |= o->kind == OP_ARGUMENT && o->sub != ARGUMENT_KEYWORD;
    }
    if (spread_results == RESULTS_UNKNOWN)
        given.is_open = true;
    else if (spread_results)
        given.positional = spread_results;
    return given;
}

static bool refuse_count(const parameters *taken, const arguments *given, arity_error *why)
{
    uint32_t required = 0;
    for (uint32_t i = 0; i < taken->positional; i++)
        required += !(taken->items[i].flags & DECL_OPTIONAL);
    bool has_too_many = given->positional > taken->positional;
    bool is_exact = required == taken->positional && !(taken->flags & DECL_VARIADIC);
    uint32_t limit = has_too_many ? taken->positional : required;
    strbuf_printf(&why->problem, "it takes %s%u%s argument%s and is given %u",
                  is_exact       ? ""
                  : has_too_many ? "at most "
                                 : "at least ",
                  limit, taken->len > taken->positional ? " positional" : "", plural(limit),
                  given->positional);
    return false;
}

static bool refuse(arity_error *why, const char *before, slice name, const char *after)
{
    strbuf_printf(&why->problem, "%s`%.*s`%s", before, SLICE_ARGS(name), after);
    return false;
}

static bool bind_keywords(const parameters *taken, const arguments *given, uint64_t *filled,
                          arity_error *why)
{
    for (uint32_t i = 0; i < given->items.len; i++) {
        const op *o = &given->file->ops[given->items.items[i]];
        if (o->kind != OP_ARGUMENT || o->sub != ARGUMENT_KEYWORD)
            continue;
        slice keyword = facts_string(given->file, o->b);
        uint32_t nth = 0;
        while (nth < taken->len && !slice_equals(taken->items[nth].name, keyword))
            nth++;
        why->keyword = given->items.items[i];
        uint64_t bit = nth < taken->len ? UINT64_C(1) << nth : 0;

        /* `**kwargs` also takes the name of a parameter that is positional only. */
        if (!(taken->flags & DECL_KEYWORDS) && !bit)
            return refuse(why, "it has no parameter ", keyword, "");
        if (!(taken->flags & DECL_KEYWORDS) && *filled & bit)
            return refuse(why, "the argument ", keyword, " is given twice");
        *filled |= bit;
    }
    why->keyword = 0;
    return true;
}

static bool bind(const parameters *taken, const arguments *given, arity_error *why)
{
    if (given->positional > taken->positional && !(taken->flags & DECL_VARIADIC))
        return refuse_count(taken, given, why);
    uint64_t filled = 0;
    for (uint32_t i = 0; i < MIN(given->positional, taken->positional); i++)
        filled |= UINT64_C(1) << i;
    if (!bind_keywords(taken, given, &filled, why))
        return false;

    for (uint32_t i = 0; i < taken->len && !given->is_open; i++) {
        parameter each = taken->items[i];
        if (filled >> i & 1 || each.flags & DECL_OPTIONAL)
            continue;
        return each.name.len ? refuse(why, "the argument ", each.name, " is missing")
                             : refuse_count(taken, given, why);
    }
    return true;
}

static bool may_be_wrapped(const facts *file, decl_id function, const semantics *rules)
{
    op_list decorators = facts_list(file, facts_detail(file, function)->decorators);
    for (uint32_t i = 0; rules->plain_decorators && i < decorators.len; i++)
        if (!slice_among(facts_callee_name(file, decorators.items[i]), rules->plain_decorators))
            return true;
    return false;
}

static bool fits(const graph *g, symbol function, const arguments *given, const call_meaning *found,
                 arity_error *why)
{
    const facts *file = graph_facts(g, function.file);
    const semantics *rules = graph_semantics(g, function.file);
    const decl *d = &file->decls[function.decl];
    bool says_what_it_takes = decl_is_callable(d)
                                  ? !(d->flags & DECL_PROPERTY) &&
                                        (!(d->flags & DECL_HIDDEN) || d->kind == DECL_CONSTRUCTOR)
                                  : found->fields.len || d->flags & DECL_GENERATES_CONSTRUCTOR;
    parameters taken;
    strbuf_truncate(&why->problem, 0);
    why->keyword = 0;
    return !says_what_it_takes || graph_is_library(g, function.file) ||
           rules->arguments == ARGUMENTS_UNCOUNTED || may_be_wrapped(file, function.decl, rules) ||
           !read_parameters(&taken, g, function, found) || bind(&taken, given, why);
}

bool arity_is_wrong(const graph *g, file_id file, op_id call, const call_meaning *found,
                    symbol linked, arity_error *why)
{
    const semantics *rules = graph_semantics(g, file);
    if (rules->arguments == ARGUMENTS_UNCOUNTED || !found->signatures.len)
        return false;
    arguments given = read_arguments(graph_facts(g, file), call, found->spread_results);

    /* Prototypes are only versions of the definition here, so the definition decides. */
    if (rules->overloads == OVERLOADS_VERSIONS && linked.file)
        return !fits(g, linked, &given, found, why);

    /* The chosen signature is tried last, so that its problem is the one that is told. */
    for (uint32_t i = found->signatures.len; i--;)
        if (fits(g, found->signatures.items[i], &given, found, why))
            return false;
    return true;
}
