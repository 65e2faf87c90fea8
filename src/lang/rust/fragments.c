/* fragments.c: where an expression, a type or another fragment of a macro's input ends.
 *
 * The compiler rejects a fragment that starts well and goes on badly. So it is enough to know what
 * may start each kind and what may continue it, and no group need be looked into. */
#include "lang/rust/trees.h"

#define BIT(fragment) (1U << (fragment))

/* Moves past a captured fragment of one of those kinds. */
static bool accept_captured(token_run *in, unsigned kinds)
{
    const tree_token *next = run_peek(in, 0);
    return next->kind == TOKEN_OPEN && kinds & BIT(next->fragment) && run_take(in);
}

static bool accept_kind(token_run *in, rust_token_kind kind)
{
    return run_peek(in, 0)->kind == kind && run_take(in);
}

static bool accept_segment(token_run *in)
{
    return accept_kind(in, TOKEN_NAME) || accept_kind(in, TOKEN_CRATE);
}

/* Moves past a mark, and those that make one operator with it. */
static bool take_operator(token_run *in)
{
    static const char joined[] =
        "-> == != <= >= && || += -= *= /= %= ^= &= |= << >> <<= >>= ..= ...";
    slice text = run_take(in)->text;
    for (; in->at < in->end && tokens_touch(in->at - 1, in->at); in->at++) {
        text.len += in->at->text.len;
        if (!in->at->text.len || !slice_among(text, joined))
            break;
    }
    return true;
}

static bool accept_arrow(token_run *in)
{
    bool is_arrow = run_peek(in, 0)->mark == '-' && run_peek(in, 1)->mark == '>';
    in->at += is_arrow ? 2 : 0;
    return is_arrow;
}

/* Moves past `<...>`. */
static bool accept_angles(token_run *in)
{
    if (run_peek(in, 0)->mark != '<')
        return false;
    int depth = 0;
    do {
        char mark = accept_arrow(in) ? '-' : run_take(in)->mark;
        depth += (mark == '<') - (mark == '>');
    } while (depth && in->at < in->end);
    return true;
}

static bool accept_macro_arguments(token_run *in)
{
    return run_peek(in, 0)->mark == '!' && token_is_group(run_peek(in, 1)) && run_take(in) &&
           run_take(in);
}

/* Moves up to the next tree that starts with one of the space-separated texts. */
static void skip_until(token_run *in, const char *texts)
{
    for (token_run ahead = *in; in->at < in->end && !run_accept(&ahead, texts); ahead = *in)
        run_take(in);
}

/* A path as a type has it: `a::B<C>::D`, `<A as B>::C`, `Fn(A)`. */
static bool skip_path(token_run *in)
{
    accept_kind(in, TOKEN_PATH);
    if (!accept_captured(in, BIT(FRAGMENT_PATH) | BIT(FRAGMENT_TY)) && !accept_angles(in) &&
        !accept_segment(in))
        return false;
    for (accept_angles(in); run_peek(in, 0)->kind == TOKEN_PATH; accept_angles(in)) {
        if (run_peek(in, 1)->kind != TOKEN_NAME && run_peek(in, 1)->mark != '<')
            break;
        run_take(in);
        accept_segment(in);
    }
    run_accept(in, "(");
    return true;
}

/* After `as`, a `+` is an addition. */
static bool skip_type(token_run *in, bool may_be_sum)
{
    for (;;) {
        if (run_accept(in, "& * ? mut const dyn impl unsafe") ||
            (run_accept(in, "for") && accept_angles(in)))
            continue;
        if (run_accept(in, "extern"))
            accept_kind(in, TOKEN_LITERAL);
        bool is_lifetime = accept_kind(in, TOKEN_LIFETIME);
        if (is_lifetime && in->at[-2].mark == '&')
            continue;
        run_accept(in, "fn");
        if (!is_lifetime && !run_accept(in, "( [ !") && !skip_path(in))
            return false;
        accept_macro_arguments(in);
        if (!accept_arrow(in) && !(may_be_sum && run_accept(in, "+")))
            return true;
    }
}

/* Moves past one of the things that may precede an operand. */
static bool accept_prefix(token_run *in)
{
    if (run_accept(in, "#"))
        return run_take(in);
    if (run_accept(in, "let for")) {
        skip_until(in, "= in");
        return run_take(in);
    }
    if (run_accept(in, "|")) {
        skip_until(in, "|");
        run_take(in);
        return !accept_arrow(in) || skip_type(in, true);
    }
    if (accept_kind(in, TOKEN_LIFETIME)) {
        run_accept(in, ":");
        return true;
    }
    if (run_peek(in, 0)->kind == TOKEN_RANGE)
        return take_operator(in);
    return run_accept(in,
                      "- ! * & :: mut move return break yield async unsafe const static loop if "
                      "match while");
}

static bool accept_operand(token_run *in)
{
    return accept_segment(in) || accept_kind(in, TOKEN_LITERAL) || run_accept(in, "( [ {") ||
           accept_angles(in) ||
           accept_captured(in, BIT(FRAGMENT_EXPR) | BIT(FRAGMENT_LITERAL) | BIT(FRAGMENT_BLOCK) |
                                   BIT(FRAGMENT_PATH) | BIT(FRAGMENT_TY));
}

/* The braces are a struct's fields, or the body of an `if`, a `match` or a loop. */
static bool accept_suffix(token_run *in)
{
    return run_accept(in, "( [ { ?") || accept_captured(in, BIT(FRAGMENT_BLOCK)) ||
           accept_macro_arguments(in) || (run_accept(in, "as") && skip_type(in, false));
}

static bool accept_infix(token_run *in)
{
    const tree_token *next = run_peek(in, 0);
    token_run ahead = *in;
    if (accept_arrow(&ahead))
        return false;
    if (next->kind == TOKEN_RANGE || char_is_among(next->mark, "+-*/%^&|<>=!."))
        return take_operator(in);
    return run_accept(in, ":: else");
}

/* An operand may be missing at the end, as in `return` or `a..`. */
static bool skip_expression(token_run *in)
{
    const tree_token *first = run_peek(in, 0);
    if (slice_is(first->text, "let") || first->fragment == FRAGMENT_TY)
        return false;
    const tree_token *start = in->at;
    do {
        while (accept_prefix(in))
            continue;
        if (!accept_operand(in))
            break;
        while (accept_suffix(in))
            continue;
    } while (accept_infix(in));
    return in->at > start;
}

static bool skip_pattern(token_run *in, bool has_alternatives)
{
    const tree_token *start = in->at;
    for (bool wants_operand = true;;) {
        if (run_peek(in, 0)->kind == TOKEN_RANGE) {
            take_operator(in);
            wants_operand = true;
        } else if ((in->at > start && run_accept(in, "@")) || run_accept(in, "::") ||
                   (wants_operand && run_accept(in, "& - ref mut")) ||
                   (has_alternatives && run_accept(in, "|"))) {
            wants_operand = true;
        } else if (wants_operand
                       ? run_peek(in, 0)->mark != '{' &&
                             (accept_operand(in) ||
                              accept_captured(in, BIT(FRAGMENT_PAT) | BIT(FRAGMENT_PAT_PARAM)))
                       : run_accept(in, "( {") || accept_macro_arguments(in)) {
            wants_operand = false;
        } else {
            return in->at > start;
        }
    }
}

static bool skip_visibility(token_run *in)
{
    if (!accept_captured(in, BIT(FRAGMENT_VIS)) && run_accept(in, "pub") &&
        run_peek(in, 0)->mark == '(' && slice_among(run_peek(in, 1)->text, "crate super self in"))
        run_take(in);
    return true;
}

/* An item ends with a semicolon, or with its body if its kind has one. */
static bool skip_item(token_run *in)
{
    while (run_accept(in, "#"))
        run_take(in);
    if (accept_captured(in, BIT(FRAGMENT_ITEM)))
        return true;
    skip_visibility(in);
    const tree_token *first = run_peek(in, 0), *second = run_peek(in, 1);
    bool is_invocation = second->mark == '!' || second->kind == TOKEN_PATH;
    if (!is_invocation && !rust_kind_starts_item(first->kind) && !slice_is(first->text, "union"))
        return false;
    bool has_body = !slice_among(first->text, "use static type") &&
                    !(first->kind == TOKEN_CONST && second->kind == TOKEN_NAME);
    while (in->at < in->end) {
        const tree_token *part = run_take(in);
        if (part->mark == ';' ||
            (has_body && (part->mark == '{' || part->fragment == FRAGMENT_BLOCK)))
            return true;
    }
    return false;
}

static bool skip_statement(token_run *in)
{
    token_run item = *in;
    if (accept_captured(in, BIT(FRAGMENT_STMT)))
        return true;
    if (run_accept(in, "let")) {
        skip_until(in, "= ; ,");
        return !run_accept(in, "=") || skip_expression(in);
    }
    if (run_peek(in, 0)->kind == TOKEN_NAME || !skip_item(&item))
        return skip_expression(in);
    *in = item;
    return true;
}

static bool skip_meta(token_run *in)
{
    if (accept_captured(in, BIT(FRAGMENT_META)))
        return true;
    if (!run_accept(in, "unsafe") && !skip_path(in))
        return false;
    return run_accept(in, "( [ {") || !run_accept(in, "=") || skip_expression(in);
}

static bool skip_literal(token_run *in)
{
    const tree_token *next = run_peek(in, 0);
    if (next->fragment == FRAGMENT_EXPR && next->size == 3 && next[1].kind == TOKEN_LITERAL)
        return run_take(in);
    run_accept(in, "-");
    return accept_kind(in, TOKEN_LITERAL) || run_accept(in, "true false") ||
           accept_captured(in, BIT(FRAGMENT_LITERAL));
}

bool rust_skip_fragment(token_run *in, fragment_kind kind)
{
    const tree_token *next = run_peek(in, 0);
    switch (kind) {
    case FRAGMENT_TT:
        return next->kind == TOKEN_MARK || next->kind == TOKEN_RANGE ? take_operator(in)
                                                                     : run_take(in)->size > 0;
    case FRAGMENT_IDENT:
        return token_is_word(next) && !slice_is(next->text, "_") && run_take(in);
    case FRAGMENT_LIFETIME:
        return accept_kind(in, TOKEN_LIFETIME);
    case FRAGMENT_VIS:
        return skip_visibility(in);
    case FRAGMENT_META:
        return skip_meta(in);
    case FRAGMENT_PATH:
        return skip_path(in) && (!accept_arrow(in) || skip_type(in, false));
    case FRAGMENT_TY:
        return next->kind != TOKEN_LIFETIME && skip_type(in, true);
    case FRAGMENT_PAT:
    case FRAGMENT_PAT_PARAM:
        return skip_pattern(in, kind == FRAGMENT_PAT);
    case FRAGMENT_LITERAL:
        return skip_literal(in);
    case FRAGMENT_EXPR:
        return skip_expression(in);
    case FRAGMENT_BLOCK:
        return run_accept(in, "{") || accept_captured(in, BIT(FRAGMENT_BLOCK));
    case FRAGMENT_STMT:
        return skip_statement(in);
    case FRAGMENT_ITEM:
        return skip_item(in);
    default:
        return false;
    }
}
