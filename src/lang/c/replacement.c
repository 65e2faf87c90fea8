/* replacement.c: what an invocation of a macro becomes, by the rules of the C standard.
 *
 * The tokens that are still to be scanned lie on a stack. A replacement is pushed there over a
 * TOKEN_RELEASE, and until that is popped its macro is not expanded again. */
#include "lang/c/preprocessor.h"
#include "lang/c/rewrite.h"

enum {
    MAX_ARGUMENT_DEPTH = 200 /* Of invocations in the arguments of others. */
};

typedef struct {
    macro_table *table;
    token_stream *file;
    arena *pool;
    bool may_borrow;
    int32_t steps_left;
    uint32_t depth;
    replacement result;
} replacer;

typedef struct {
    macro_tokens stack;
    bool reads_file; /* An invocation may go on past the stack. */
} scanner;

typedef struct {
    macro_tokens given, expanded;
    bool is_expanded;
} argument;

static bool is_going(const replacer *self)
{
    return self->result.status == REPLACED;
}

static bool spend(replacer *self, size_t bytes)
{
    if (is_going(self) && (self->steps_left -= (int32_t)(1 + bytes / 8)) < 0)
        self->result.status = OVER_LIMIT;
    return is_going(self);
}

static void add(replacer *self, macro_tokens *to, macro_token t)
{
    if (spend(self, t.text.len))
        pool_push(self->pool, to, t);
}

static void record_fate(const replacer *self, macro_token t, token_fate fate)
{
    if (t.written)
        self->file->fates[t.written] = MAX(self->file->fates[t.written], fate);
}

/* Reading. */

static macro_token take_from_file(token_stream *file)
{
    uint32_t at = file->at;
    token t = file->tokens.items[at];
    if (t.kind == TOKEN_END || t.kind == TOKEN_DIRECTIVE)
        return (macro_token){0};
    file->at++;
    return (macro_token){token_text(file->text, t), .written = file->fates ? at : 0, .kind = t.kind,
                         .has_space = t.start > file->tokens.items[at - 1].end};
}

static int peek(const replacer *self, scanner *in)
{
    while (in->stack.len && vec_last(&in->stack).kind == TOKEN_RELEASE)
        vec_pop(&in->stack).released->is_being_replaced = false;
    if (in->stack.len)
        return vec_last(&in->stack).kind;
    return in->reads_file ? self->file->tokens.items[self->file->at].kind : TOKEN_END;
}

static macro_token take(const replacer *self, scanner *in)
{
    if (peek(self, in) == TOKEN_END)
        return (macro_token){0};
    return in->stack.len ? vec_pop(&in->stack) : take_from_file(self->file);
}

/* Pushing takes no steps, so that a TOKEN_RELEASE is never lost. */
static void push_all(const replacer *self, scanner *in, const macro_tokens *tokens)
{
    for (uint32_t i = tokens->len; i--;)
        pool_push(self->pool, &in->stack, tokens->items[i]);
}

static argument *read_arguments(replacer *self, scanner *in, const definition *d)
{
    uint32_t wanted = MAX(d->parameter_count, 1), nth = 0;
    argument *all = arena_alloc(self->pool, wanted * sizeof *all);
    spend(self, wanted * sizeof(macro_token));
    take(self, in);
    for (int depth = 1; is_going(self);) {
        macro_token t = take(self, in);
        depth += (t.kind == '(') - (t.kind == ')');
        bool separates = depth == 1 && t.kind == ',' && !(d->is_variadic && nth + 1 == wanted);
        if (!depth && nth + 1 + d->is_variadic >= wanted)
            break;
        if (!depth || t.kind == TOKEN_END || (separates && ++nth == wanted))
            self->result.status = NOT_REPLACED;
        else if (!separates)
            add(self, &all[nth].given, t);
    }
    return all;
}

/* Substituting. */

static void scan(replacer *self, scanner *in, macro_tokens *out);

static macro_tokens expand_alone(replacer *self, const macro_tokens *tokens)
{
    macro_tokens out = {0};
    scanner in = {0};
    if (self->depth == MAX_ARGUMENT_DEPTH)
        self->result.status = OVER_LIMIT;
    self->depth++;
    push_all(self, &in, tokens);
    scan(self, &in, &out);
    self->depth--;
    return out;
}

static void add_argument(replacer *self, macro_tokens *out, argument *a, bool is_operand)
{
    if (!is_operand && !a->is_expanded) {
        a->expanded = expand_alone(self, &a->given);
        a->is_expanded = true;
    }
    const macro_tokens *tokens = is_operand ? &a->given : &a->expanded;
    for (uint32_t i = 0; i < tokens->len && is_going(self); i++) {
        macro_token t = tokens->items[i];
        t.has_space |= !i;
        t.ends_argument |= i + 1 == tokens->len;
        add(self, out, t);
    }
}

static slice meaning_of(macro_token t)
{
    return t.alias ? *t.alias : t.text;
}

static macro_token quoted(replacer *self, const argument *a)
{
    strbuf text = {0};
    strbuf_putc(&text, '"');
    vec_each(t, &a->given) {
        slice spelling = spend(self, t->text.len) ? meaning_of(*t) : SLICE("");
        record_fate(self, *t, FATE_ABSORBED);
        if (t->has_space && t != a->given.items)
            strbuf_putc(&text, ' ');
        for (const char *c = spelling.ptr; c < spelling.ptr + spelling.len; c++) {
            if (*c == '"' || *c == '\\')
                strbuf_putc(&text, '\\');
            strbuf_putc(&text, (unsigned char)*c < ' ' ? ' ' : *c);
        }
    }
    strbuf_putc(&text, '"');
    self->result.quotes_argument = true;
    return (macro_token){slice_of(pool_take(self->pool, &text)), .kind = TOKEN_STRING,
                         .has_space = true};
}

/* Joins the token at `right` to the one before it. */
static void paste(replacer *self, macro_tokens *out, uint32_t right)
{
    macro_token *pair = &out->items[right - 1];
    slice a = meaning_of(pair[0]), b = meaning_of(pair[1]);
    if (!spend(self, a.len + b.len))
        return;
    record_fate(self, pair[0], FATE_ABSORBED);
    record_fate(self, pair[1], FATE_ABSORBED);
    slice text = FORMAT_SLICE(self->pool, "%.*s%.*s", SLICE_ARGS(a), SLICE_ARGS(b));
    int kind = c_next_token(&(lexer){text, 0, self->table->is_cpp, true}).kind;
    pair[0] = (macro_token){text, .kind = kind ? kind : '#', .has_space = pair[0].has_space,
                            .is_pasted = true, .is_unsure = pair[0].is_unsure || pair[1].is_unsure};
    memmove(pair + 1, pair + 2, (--out->len - right) * sizeof *pair);
}

static macro_tokens substitute(replacer *self, const definition *d, argument *arguments)
{
    macro_tokens out = {0};
    bool lacks_rest = d->is_variadic && !arguments[d->parameter_count - 1].given.len;
    uint32_t left = 0; /* Where the left operand of a `##` would start. */
    const macro_token *body = d->body.items;
    for (uint32_t i = 0, count = d->body.len; i < count && spend(self, 0); i++) {
        macro_token t = body[i], next = i + 1 < count ? body[i + 1] : (macro_token){0};
        bool is_right = i && body[i - 1].kind == TOKEN_PASTE;
        if (t.kind == TOKEN_PASTE || (t.is_optional && lacks_rest))
            continue;

        /* In `f(a, ##rest)` nothing is pasted, and the comma goes if there is no rest. */
        bool follows_comma = is_right && left < out.len && vec_last(&out).kind == ',';
        out.len -= follows_comma && lacks_rest && t.parameter == d->parameter_count;

        uint32_t first = out.len;
        t.has_space |= i && body[i - 1].parameter;
        if (t.kind == '#' && next.parameter)
            add(self, &out, quoted(self, &arguments[body[++i].parameter - 1]));
        else if (t.parameter)
            add_argument(self, &out, &arguments[t.parameter - 1],
                         is_right || next.kind == TOKEN_PASTE);
        else
            add(self, &out, t);
        if (is_right && !follows_comma && left < first && first < out.len)
            paste(self, &out, first);
        left = is_right ? left : first;
    }
    return out;
}

/* Scanning. */

/* `#define open my_open` renames a function in its definition too, where no macro is expanded. So
 * such a name stays as it is, and stands for the other only where it is pasted. */
static bool keep_as_alias(replacer *self, macro_name *macro, macro_token *name)
{
    const definition *d = macro->chosen;
    if (d->is_function || c_looks_like_macro(macro->text) || !d->body.len ||
        d->body.items[0].kind != TOKEN_WORD)
        return false;
    macro->is_being_replaced = true;
    macro_tokens body = substitute(self, d, &(argument){0}), other = expand_alone(self, &body);
    macro->is_being_replaced = false;
    if (other.len != 1 || other.items[0].kind != TOKEN_WORD)
        return false;
    slice meaning = meaning_of(other.items[0]);
    const macro_name *target = c_find_macro(self->table, meaning, false);
    if (target && target != macro && target->chosen->is_function)
        return false;
    name->alias = arena_memdup(self->pool, &meaning, sizeof meaning);
    return name->is_final = true;
}

static void replace(replacer *self, scanner *in, macro_name *macro, macro_token name)
{
    const definition *d = macro->chosen;
    record_fate(self, name, d->is_function ? FATE_INVOKED : FATE_REPLACED);
    self->result.invokes_argument |= d->is_function && name.ends_argument;
    argument *arguments = d->is_function ? read_arguments(self, in, d) : &(argument){0};
    if (!is_going(self))
        return;
    macro_tokens made = substitute(self, d, arguments);
    bool is_unsure = name.is_unsure || !c_macro_is_sure(macro);
    vec_each(t, &made) {
        t->is_unsure |= is_unsure;
        t->has_space |= t == made.items;
    }
    if (made.len)
        vec_last(&made).ends_argument |= name.ends_argument && !d->is_function;
    if (in->stack.len)
        vec_last(&in->stack).has_space = true;
    macro->is_being_replaced = true;
    pool_push(self->pool, &in->stack, (macro_token){.released = macro, .kind = TOKEN_RELEASE});
    push_all(self, in, &made);
}

/* It empties the stack even after a failure, which releases every macro. */
static void scan(replacer *self, scanner *in, macro_tokens *out)
{
    while (peek(self, in), in->stack.len) {
        macro_token t = vec_pop(&in->stack);
        macro_name *macro = t.kind == TOKEN_WORD && !t.is_final && is_going(self)
                                ? c_find_macro(self->table, t.text, self->may_borrow)
                                : NULL;
        t.is_final |= macro && macro->is_being_replaced;
        if (!macro || t.is_final || (macro->chosen->is_function && peek(self, in) != '(') ||
            keep_as_alias(self, macro, &t))
            add(self, out, t);
        else
            replace(self, in, macro, t);
    }
}

replacement c_replace_macro(macro_table *table, token_stream *from, bool may_borrow, arena *pool)
{
    int32_t allowed = MIN(table->steps_left, MAX_INVOCATION_STEPS);
    replacer self = {table, from, pool, may_borrow, allowed};
    scanner in = {.reads_file = true};
    pool_push(pool, &in.stack, take_from_file(from));
    scan(&self, &in, &self.result.tokens);
    table->steps_left = MAX(table->steps_left - (allowed - self.steps_left), -1);
    const macro_tokens *made = &self.result.tokens;
    vec_each(t, made)
        record_fate(&self, *t, t < &vec_last(made) && t[1].kind == '(' ? FATE_CALLED : FATE_KEPT);
    return self.result;
}
