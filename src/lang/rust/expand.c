/* expand.c: replaces the invocations of the project's `macro_rules!` with what they make.
 *
 *   as an item or statement   m!(INPUT);   m!(__expanded); OUTPUT;
 *   as an expression          m!(INPUT)    ({ m!(__expanded); OUTPUT })
 *
 * The `m!(__expanded)` keeps the reference to the macro, by its whole path and in its own scope. An
 * invocation stays as it is unless its output shows more than its input does, which spares most
 * files a second parse, and leaves alone the macros that stand for types and patterns. */
#include "lang/rust/expand.h"

#include "lang/rust/rust.h"

enum {
    MAX_DEPTH = 128, /* The compiler's own default. */
    INVOCATION_FUEL = 1000000,
    FILE_FUEL = 4000000,
    MAX_FILE_OUTPUT = 250000, /* Tokens. */
};

typedef struct {
    macro_finder finder;
    token_origins from;
    expansion *result;
    uint32_t copied; /* How much of the file the result has. */
    token_vec out;
    int64_t fuel, file_fuel, room;
    span outermost; /* The invocation that is being expanded. */
    bool is_unsure;
} expander;

/* The output of one rule, or the file. */
typedef struct {
    uint32_t depth;
    span site;
    slice crate;
} level;

typedef struct {
    token_run attributes, path;
    const tree_token *input; /* Its opening bracket. */
    const tree_token *next;  /* What follows it. */
    bool is_statement;
} invocation;

static void scan(expander *x, token_run in, level here);

/* A captured fragment's brackets end here, unless they are to be shown. */
static void pass(expander *x, token_run tokens, bool is_inert)
{
    for (const tree_token *t = tokens.at; t < tokens.end; t++) {
        if (!t->text.len)
            continue;
        vec_push(&x->out, *t);
        vec_last(&x->out).is_inert = is_inert;
    }
}

static void add_marks(expander *x, const char *marks, span site)
{
    for (; *marks; marks++)
        vec_push(&x->out, (tree_token){{marks, 1}, TOKEN_MARK, *marks, .size = 1, .site = site});
}

/* Whether a rule has added a declaration, a call, or a use of a value that may give a type. */
static bool shows_more(const expander *x, uint32_t first, span site, bool is_statement)
{
    for (const tree_token *t = x->out.items + first; t < x->out.items + x->out.len; t++) {
        if (!t->context || t->is_inert || t->site.start != site.start)
            continue;
        bool is_call = t->mark == '(' && t[-1].kind == TOKEN_NAME && !is_capitalised(t[-1].text);
        bool declares = rust_kind_starts_item(t->kind) && t->kind != TOKEN_MODIFIER;
        if (is_call || (declares && is_statement) || t->mark == '.' ||
            slice_among(t->text, "let match"))
            return true;
    }
    return false;
}

static void pass_conditions(expander *x, token_run attributes)
{
    while (attributes.at < attributes.end) {
        const tree_token *sign = run_take(&attributes), *group = run_take(&attributes);
        if (slice_is(group[1].text, "cfg"))
            pass(x, (token_run){sign, attributes.at}, true);
    }
}

/* `#[cfg(x)] m!();` holds for each item of the output, which starts at `first`. */
static void repeat_conditions(expander *x, uint32_t first, token_run attributes)
{
    token_vec output = {0};
    vec_append(&output, x->out.items + first, x->out.len - first);
    x->out.len = first;
    int depth = 0;
    vec_each(t, &output) {
        bool starts_item = rust_kind_starts_item(t->kind) || t->mark == '#';
        if (!depth && starts_item && (t == output.items || char_is_among(t[-1].mark, ";}")) &&
            (x->fuel -= attributes.end - attributes.at) >= 0)
            pass_conditions(x, attributes);
        depth += char_is_among(t->mark, "([{") - char_is_among(t->mark, ")]}");
        vec_push(&x->out, *t);
    }
    vec_free(&output);
}

/* Where the invocation is in the file, or else where the one is that made it. */
static span site_of(const expander *x, const invocation *call, level here)
{
    const tree_token *first = call->path.at, *last = call->input + call->input->size - 1;
    bool is_written = token_is_in(first, x->from.text) && token_is_in(last, x->from.text) &&
                      first->text.ptr < last->text.ptr;
    return is_written
               ? (span){token_span(first, x->from.text).start, token_span(last, x->from.text).end}
               : here.site;
}

/* Appends what replaces the invocation, and says whether there is any. */
static bool expand(expander *x, const invocation *call, const rust_macro *macro, level outer)
{
    level inner = {outer.depth + 1, site_of(x, call, outer), macro->crate};
    vec_push(&x->from.macros, macro->definition);
    uint32_t context =
        x->from.macros.len * CONTEXT_STEP + (macro->is_local ? CONTEXT_SEES_FILE : 0);
    rule_use use = {macro->crate, context, inner.site, &x->fuel};
    token_vec output = {0};
    x->fuel = outer.depth < MAX_DEPTH ? x->fuel : -1;
    x->is_unsure |= macro->is_unsure;

    uint32_t start = x->out.len;
    add_marks(x, call->is_statement ? "" : "({", inner.site);
    if (token_is_in(call->path.end - 1, x->from.text)) {
        pass(x, (token_run){call->path.at, call->input}, false);
        add_marks(x, "(", inner.site);
        vec_push(&x->out, (tree_token){SLICE(RUST_EXPANDED), TOKEN_NAME, .site = inner.site});
        add_marks(x, ");", inner.site);
    }
    uint32_t first = x->out.len;
    if (rust_apply_rules(macro->rules, run_inside(call->input), &use, &output))
        scan(x, run_of(&output), inner);
    vec_free(&output);
    x->fuel -= x->out.len - start;
    if (x->fuel < 0 || !shows_more(x, first, inner.site, call->is_statement)) {
        x->out.len = start;
        return false;
    }
    if (call->is_statement && call->attributes.at < call->attributes.end)
        repeat_conditions(x, first, call->attributes);
    bool needs_end = call->next->text.len && !char_is_among(call->next->mark, ";}");
    add_marks(x, !call->is_statement ? "})" : needs_end ? ";" : "", inner.site);
    return true;
}

/* Expands an invocation that is in no other's output, within the limits. */
static bool expand_in_file(expander *x, const invocation *call, const rust_macro *macro)
{
    uint32_t start = x->out.len;
    int64_t given = x->fuel = MIN(INVOCATION_FUEL, x->file_fuel);
    x->is_unsure = false;
    bool is_expanded = expand(x, call, macro, (level){0, x->outermost});
    x->file_fuel -= given - MAX(x->fuel, 0);
    if (x->fuel < 0 || x->out.len - start > x->room) {
        x->result->refused++;
        x->out.len = start;
        return false;
    }
    if (!is_expanded)
        return false;
    x->room -= x->out.len - start;
    expansion_copy(x->result, x->from.text, (span){x->copied, x->outermost.start});
    x->result->is_unsure = x->is_unsure;
    rust_write_tokens(x->result, &x->from, x->outermost,
                      (token_run){x->out.items + start, x->out.items + x->out.len});
    x->copied = x->outermost.end;
    x->out.len = start;
    add_marks(x, call->is_statement ? ";" : ")", (span){0});
    return true;
}

/* Whether it stands alone, so that its output may be several items or statements. */
static bool is_statement(const expander *x, const invocation *call)
{
    const tree_token *next = call->next;
    int before = x->out.len ? vec_last(&x->out).mark : ';';
    if (next->kind == TOKEN_CLOSE && next->fragment)
        return next->fragment >= FRAGMENT_STMT;
    if (!char_is_among(before, ";{}]"))
        return before == '(' && next->mark == ';';
    return next->kind == TOKEN_END || char_is_among(next->mark, ";}") ||
           (call->input->mark == '{' && !char_is_among(next->mark, ".?"));
}

/* Passes on the path that starts here, or replaces the invocation that it starts. */
static void scan_path(expander *x, token_run *in, token_run attributes, level here)
{
    invocation call = {attributes, {in->at, in->at}};
    run_accept(in, "::");
    while (token_is_word(run_peek(in, 0)) && run_take(in) && run_peek(in, 0)->kind == TOKEN_PATH &&
           token_is_word(run_peek(in, 1)))
        run_take(in);
    call.path.end = in->at;
    const tree_token *name = in->at - 1;
    bool is_definition = slice_is(name->text, "macro_rules");
    call.input = run_peek(in, 1 + is_definition);
    if (name->kind != TOKEN_NAME || run_peek(in, 0)->mark != '!' || !token_is_group(call.input)) {
        pass(x, call.path, false);
        return;
    }
    token_run rest = {call.input + call.input->size, in->end};
    if (is_definition || rust_macro_quotes(name->text)) {
        pass(x, (token_run){call.path.at, rest.at}, true);
        *in = rest;
        return;
    }
    call.next = run_peek(&rest, 0);
    call.is_statement = is_statement(x, &call);
    x->outermost = here.depth ? x->outermost : site_of(x, &call, here);
    rust_macro macro = rust_find_macro(&x->finder, call.path, x->outermost.start, here.crate);
    bool is_pattern = call.next->kind == TOKEN_ARROW;
    if (macro.rules && !is_pattern &&
        (here.depth ? expand(x, &call, &macro, here) : expand_in_file(x, &call, &macro)))
        *in = rest;
    else
        pass(x, call.path, false);
}

/* Passes on `in`, with the invocations at any depth in it expanded. */
static void scan(expander *x, token_run in, level here)
{
    const tree_token *attributes = in.at; /* Where the run of them before in.at starts. */
    while (in.at < in.end && (!here.depth || x->fuel >= 0)) {
        const tree_token *next = in.at;
        if (next->mark == '#' && run_peek(&in, 1)->mark == '[' && token_is_group(next + 1)) {
            in.at += 1 + next[1].size;
            pass(x, (token_run){next, in.at}, true);
            continue;
        }
        if (next->kind == TOKEN_NAME || next->kind == TOKEN_CRATE || next->kind == TOKEN_PATH)
            scan_path(x, &in, (token_run){attributes, next}, here);
        else
            pass(x, (token_run){next, ++in.at}, false);
        attributes = in.at;
    }
}

void rust_expand_macros(macro_scope *scope, expansion *out)
{
    expander x = {
        .from = {scope->project}, .result = out, .file_fuel = FILE_FUEL, .room = MAX_FILE_OUTPUT};
    token_vec tokens = {0};
    rust_finder_start(&x.finder, scope);
    if (rust_may_invoke_macros(&x.finder) && (x.from.text = scope->text(scope, scope->file)).ptr) {
        rust_read_trees(x.from.text, &tokens);
        scan(&x, run_of(&tokens), (level){0});
    }
    if (x.copied)
        expansion_copy(out, x.from.text, (span){x.copied, x.from.text.len});
    vec_free(&tokens);
    vec_free(&x.out);
    vec_free(&x.from.macros);
    rust_finder_free(&x.finder);
}
