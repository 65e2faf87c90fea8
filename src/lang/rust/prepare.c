/* prepare.c: turns macro invocations into syntax that the grammar parses as code.
 *
 * To the grammar the inside of an invocation is a heap of tokens. Most hold ordinary Rust, so one
 * pass rewrites these, at equal length:
 *
 *   assert!(a, b)   vec![a; n]              assert_(a, b)   vec_(a, n)
 *   cfg_net! { ITEMS }                      mod _    { ITEMS }
 *   local!(static A: T = a);                mod _ {static A: T = a;}
 *   cfg_if! { if #[a] { X } else { Y } }    mod _   {    #[a]   X          Y   }
 *
 * The lowering knows them by the `!` in the original text. An invocation is left alone if it holds
 * a run of tokens that Rust does not allow, since rewriting that would make a syntax error. */
#include "lang/rust/rust.h"
#include "lang/rust/tokens.h"

#define MODULE_HEAD "mod _"

typedef enum {
    HOLDS_CODE,       /* Anything that is not one of the others. */
    HOLDS_ITEMS,      /* A file, or the body of a module, impl, trait or wrapper macro. */
    HOLDS_ARGUMENTS,  /* Expressions and commas, in a macro and outside any braces. */
    HOLDS_ARMS,       /* The body of a match. */
    HOLDS_CONDITIONS, /* `if #[cfg] { ITEMS } else { ITEMS }` */
    HOLDS_ATTRIBUTE,
    HOLDS_TOKENS, /* What is never rewritten. */
} content;

/* The state of one pair of brackets. */
typedef struct {
    content holds;
    content next_body; /* What the next braces in it hold, if `knows_body`. */
    bool knows_body;
    bool is_invalid; /* It has tokens that Rust does not allow, outside any inner macro. */
    bool is_macro;
    bool in_statement;
    bool in_static; /* In a `static`, which only a semicolon ends. */
    bool has_for, has_bar;
    uint32_t path, bang, open; /* Where a macro's parts are. */
    uint32_t semicolon;        /* Of `[value; count]`, or 0. */
    uint32_t first_to_blank;
} group;

typedef struct {
    char *text;
    rust_lexer lexer; /* Over `text`, which changes only behind it. */
    VEC(group) groups;
    VEC(span) to_blank;      /* The `if`, `else` and braces to blank if a `cfg_if!` is rewritten. */
    rust_token last, before; /* The two tokens before the current one. */
    uint32_t path;           /* Where the latest path began. */
    bool path_starts_statement;
} rewriter;

static slice text_of_token(const rewriter *r, rust_token token)
{
    return slice_cut(r->lexer.text, token.start, token.end);
}

static bool is_operand(rust_token token)
{
    return token.kind == TOKEN_NAME || token.kind == TOKEN_LITERAL;
}

static bool is_mark(rust_token token, const char *marks)
{
    while (token.mark && *marks && *marks != token.mark)
        marks++;
    return token.mark && *marks;
}

/* Whether `token` may follow the ones before it anywhere in Rust. */
static bool fits_code(const rewriter *r, const group *g, rust_token token)
{
    if (r->last.mark == '#')
        return is_mark(token, "[!");
    if (is_operand(token))
        return !is_operand(r->last) || slice_is(text_of_token(r, r->last), "union");
    if (token.kind == TOKEN_ARROW)
        return g->holds == HOLDS_ARMS;
    if (token.kind == TOKEN_IN)
        return g->has_for || r->last.mark == '(';
    if (token.mark == ':')
        return r->last.kind != TOKEN_LITERAL && r->before.kind != TOKEN_STRUCT;
    if (token.mark == '=')
        return r->before.kind != TOKEN_CONST || r->last.kind != TOKEN_NAME;
    if (token.mark == '>')
        return r->last.mark != '<';
    if (token.mark == '[')
        return r->before.kind != TOKEN_FN;
    return token.mark != '$' && token.mark != '~';
}

/* Whether `token` may follow the ones before it in a list of expressions. */
static bool fits_arguments(const rewriter *r, const group *g, rust_token token)
{
    rust_token last = r->last;
    bool after_operand = is_operand(last) || last.kind == TOKEN_CLOSE || last.mark == '?';
    if (token.kind == TOKEN_CLOSE)
        return after_operand || last.kind == TOKEN_RANGE || is_mark(last, "([,");
    if (token.mark == ',')
        return after_operand || last.kind == TOKEN_RANGE;
    if (token.mark == ';')
        return after_operand && r->text[g->open] == '[' && !g->semicolon;
    if (token.mark == ':')
        return g->has_bar;
    if (is_mark(token, "=>") && last.end == token.start && !is_mark(last, "([,"))
        return true; /* The rest of an operator. */
    if (token.mark == '<')
        return after_operand || last.kind == TOKEN_PATH || last.mark == '<';
    if (token.kind == TOKEN_MARK)
        return !is_mark(token, "@#") && (after_operand || is_mark(token, "-!*&|"));
    if (is_operand(token) || token.kind == TOKEN_IF)
        return !after_operand;
    return token.kind != TOKEN_LIFETIME && token.kind != TOKEN_FOR &&
           (!rust_kind_starts_item(token.kind) || token.kind == TOKEN_MODIFIER);
}

static bool fits_items(const rewriter *r, const group *g, rust_token token)
{
    if (token.kind == TOKEN_CLOSE)
        return !g->in_statement || (g->in_static && g->is_macro && r->text[token.end] == ';');
    if (r->last.kind == TOKEN_PUB)
        return token.kind != TOKEN_NAME;
    if (g->in_statement || rust_kind_starts_item(token.kind) || is_mark(token, "#;") ||
        is_mark(r->last, "#!"))
        return true;
    char next = r->text[token.end];
    return (token.kind == TOKEN_NAME || token.kind == TOKEN_CRATE) &&
           (next == '!' || (next == ':' && r->text[token.end + 1] == ':'));
}

static bool fits(const rewriter *r, const group *g, rust_token token)
{
    switch (g->holds) {
    case HOLDS_ARGUMENTS:
        return fits_code(r, g, token) && fits_arguments(r, g, token);
    case HOLDS_ITEMS:
        return fits_code(r, g, token) && fits_items(r, g, token);
    case HOLDS_CONDITIONS:
        return token.kind == TOKEN_IF || token.kind == TOKEN_ELSE || is_mark(token, "#[{}");
    default:
        return fits_code(r, g, token);
    }
}

static content content_of_macro(const rewriter *r, const group *outer, rust_token open)
{
    slice name = text_of_token(r, r->before);
    /* `matches!` takes a pattern, and a macro with a capital may well stand for a type. */
    if (rust_macro_quotes(name) || slice_ends_with(name, "matches") || is_capitalised(name))
        return HOLDS_TOKENS;
    if (!r->path_starts_statement)
        return open.mark == '{' ? HOLDS_TOKENS : HOLDS_ARGUMENTS;

    rust_lexer ahead = r->lexer;
    rust_token first = rust_next_token(&ahead);
    if (first.kind == TOKEN_IF && rust_next_token(&ahead).mark == '#')
        return HOLDS_CONDITIONS;
    if (open.mark == '{' || outer->holds == HOLDS_ITEMS ||
        (rust_kind_starts_item(first.kind) && first.kind != TOKEN_MODIFIER))
        return HOLDS_ITEMS;
    return HOLDS_ARGUMENTS;
}

static void open_group(rewriter *r, rust_token open)
{
    group *outer = &vec_last(&r->groups);
    group g = {.path = r->path, .bang = r->last.start, .open = open.start};
    g.first_to_blank = r->to_blank.len;
    g.is_macro = r->last.mark == '!' && r->before.kind == TOKEN_NAME && r->before.end == g.bang;
    bool is_rules = r->before.mark == '!' && r->last.kind == TOKEN_NAME &&
                    slice_ends_with(slice_cut(r->lexer.text, 0, r->before.start), "macro_rules");

    if (is_rules || outer->holds >= HOLDS_ATTRIBUTE)
        g.holds = HOLDS_TOKENS;
    else if (g.is_macro)
        g.holds = content_of_macro(r, outer, open);
    else if (r->last.mark == '#' || (r->last.mark == '!' && r->before.mark == '#'))
        g.holds = HOLDS_ATTRIBUTE;
    else if (open.mark != '{')
        g.holds = outer->holds == HOLDS_ARGUMENTS ? HOLDS_ARGUMENTS : HOLDS_CODE;
    else if (outer->holds == HOLDS_CONDITIONS || r->before.kind == TOKEN_EXTERN)
        g.holds = HOLDS_ITEMS;
    else if (outer->knows_body)
        g.holds = outer->next_body;
    outer->knows_body &= open.mark != '{';
    vec_push(&r->groups, g);
}

static void rewrite_as_call(rewriter *r, const group *g, uint32_t close)
{
    r->text[g->bang] = '_';
    r->text[g->open] = '(';
    r->text[close] = ')';
    if (g->semicolon)
        r->text[g->semicolon] = ',';
}

/* Rewrites `m!(ITEMS)` as `mod _ {ITEMS}`. In `m!(static A: T = a);` the `)` and `;` swap roles. */
static void rewrite_as_module(rewriter *r, const group *g, rust_token *close)
{
    size_t len = strlen(MODULE_HEAD);
    if (g->open - g->path < len || memchr(r->text + g->path, '\n', len))
        return;
    blank_bytes(r->text, g->path, g->open);
    memcpy(r->text + g->path, MODULE_HEAD, len);
    r->text[g->open] = '{';
    if (g->in_static) {
        r->text[close->start] = ';';
        rust_token semicolon = rust_next_token(&r->lexer);
        *close = (rust_token){TOKEN_CLOSE, '}', semicolon.start, semicolon.end};
    }
    r->text[close->start] = '}';
    for (uint32_t i = g->first_to_blank; i < r->to_blank.len; i++)
        blank_bytes(r->text, r->to_blank.items[i].start, r->to_blank.items[i].end);
}

static void close_group(rewriter *r, rust_token *close)
{
    group g = vec_pop(&r->groups), *outer = &vec_last(&r->groups);
    bool is_code = !g.is_invalid && g.holds < HOLDS_ATTRIBUTE;
    if (!g.is_macro)
        outer->is_invalid |= g.is_invalid && g.holds < HOLDS_ATTRIBUTE;
    else if (is_code && g.holds == HOLDS_ARGUMENTS)
        rewrite_as_call(r, &g, close->start);
    else if (is_code && r->last.start != g.open)
        rewrite_as_module(r, &g, close);

    r->to_blank.len = g.first_to_blank;
    if (outer->holds == HOLDS_CONDITIONS && close->mark == '}') {
        vec_push(&r->to_blank, (span){g.open, g.open + 1});
        vec_push(&r->to_blank, (span){close->start, close->end});
    }
    if (close->mark == '}' && !outer->in_static)
        outer->in_statement = false;
}

/* Notes what a token says about those that follow it in its group. */
static void observe(rewriter *r, group *g, rust_token token)
{
    bool continues_path =
        r->last.kind == TOKEN_PATH || (token.kind == TOKEN_PATH && r->last.end == token.start &&
                                       (r->last.kind == TOKEN_NAME || r->last.kind == TOKEN_CRATE));
    if (!continues_path && !token.mark) {
        r->path = token.start;
        r->path_starts_statement = !g->in_statement && r->text[g->open] != '(' &&
                                   r->text[g->open] != '[' && g->holds != HOLDS_ARMS;
    }
    g->in_statement = token.mark != ';' && (g->in_statement || !is_mark(token, "#!["));

    bool has_body = token.kind == TOKEN_FN || token.kind == TOKEN_CONTAINER;
    if (token.kind == TOKEN_MATCH || (has_body && !g->knows_body)) {
        g->knows_body = true;
        g->next_body = !has_body ? HOLDS_ARMS : token.kind == TOKEN_FN ? HOLDS_CODE : HOLDS_ITEMS;
    }
    g->in_static |= token.kind == TOKEN_STATIC;
    g->has_for |= token.kind == TOKEN_FOR;
    g->has_bar |= token.mark == '|';
    if (token.mark == ';') {
        g->knows_body = g->in_static = false;
        g->semicolon = token.start;
    }
    if (g->holds == HOLDS_CONDITIONS && !token.mark)
        vec_push(&r->to_blank, (span){token.start, token.end});
}

/* The grammar knows no `~` among a macro's tokens, and takes any `&raw` for a raw borrow. */
static void avoid_grammar_faults(rewriter *r, rust_token token)
{
    if (token.mark == '~')
        r->text[token.start] = '^';
    if (r->before.mark == '&' && token.kind < TOKEN_ITEM &&
        slice_is(text_of_token(r, r->last), "raw"))
        r->text[r->last.start] = '_';
}

cg_status rust_prepare(char *text, size_t len, cg_error *err)
{
    (void)err;
    rewriter r = {0};
    r.text = text;
    rust_lexer_start(&r.lexer, (slice){text, len});
    vec_push(&r.groups, (group){.holds = HOLDS_ITEMS});
    for (rust_token token; (token = rust_next_token(&r.lexer)).kind != TOKEN_END;) {
        group *g = &vec_last(&r.groups);
        g->is_invalid = g->is_invalid || !fits(&r, g, token);
        observe(&r, g, token);
        avoid_grammar_faults(&r, token);
        if (token.kind == TOKEN_OPEN)
            open_group(&r, token);
        else if (token.kind == TOKEN_CLOSE && r.groups.len > 1)
            close_group(&r, &token);
        r.before = r.last;
        r.last = token;
    }
    vec_free(&r.groups);
    vec_free(&r.to_blank);
    return CG_OK;
}
