/* rules.c: matches a macro's input against its rules, and transcribes the one that fits.
 *
 * A repetition takes as many rounds as match, and gives none back. The compiler rejects as
 * ambiguous nearly every input for which that would matter. */
#include "lang/rust/rules.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/pool_vec.h"

/* What a variable holds: one fragment, or another capture for each round of a repetition. */
typedef struct capture {
    token_run tokens;
    fragment_kind kind;                  /* FRAGMENT_NONE if it repeats. */
    const struct capture *const *rounds; /* Each has all the rule's variables. */
    uint32_t round_count;
} capture;

/* `$( BODY ) SEPARATOR TIMES` */
typedef struct {
    token_run body, separator;
    char times;
} repetition;

typedef struct {
    const rule_use *use;
    const macro_rule *rule;
    arena pool;
    token_vec *out;
} application;

static bool spend(const application *a, int64_t amount)
{
    return (*a->use->fuel -= amount) >= 0;
}

/* Reading. */

static fragment_kind fragment_named(slice name)
{
    static const char *const names[] = {"",        "tt",   "ident", "lifetime", "vis",
                                        "meta",    "path", "ty",    "pat",      "pat_param",
                                        "literal", "expr", "block", "stmt",     "item"};
    for (size_t i = 1; i < COUNT_OF(names); i++)
        if (slice_is(name, names[i]))
            return i;
    return slice_starts_with(name, "expr_") ? FRAGMENT_EXPR : FRAGMENT_NONE;
}

/* Numbers each `$name:kind` of a matcher, and gives their count. */
static uint32_t declare_variables(tree_token *matcher, map *numbers)
{
    uint32_t count = 0;
    for (tree_token *t = matcher; t + 4 < matcher + matcher->size; t++) {
        if (t->mark != '$' || !token_is_word(t + 1) || t[2].mark != ':' ||
            !(t->fragment = fragment_named(t[3].text)))
            continue;

        /* Before the 2021 edition, a `|` may follow a pattern. */
        if (t->fragment == FRAGMENT_PAT && t[4].mark == '|')
            t->fragment = FRAGMENT_PAT_PARAM;
        map_put(numbers, hash_text(t[1].text), t->variable = ++count);
    }
    return count;
}

rule_vec rust_read_rules(arena *pool, slice text)
{
    token_vec read = {0};
    rust_read_trees(text, &read);
    tree_token *tokens = arena_memdup(pool, read.items, read.len * sizeof *tokens);
    token_run in = {tokens, tokens + read.len};
    vec_free(&read);

    rule_vec rules = {0};
    for (;; run_accept(&in, ";")) {
        const tree_token *matcher = run_take(&in), *arrow = run_take(&in), *body = run_take(&in);
        if (!token_is_group(matcher) || arrow->kind != TOKEN_ARROW || !token_is_group(body))
            return rules;
        map numbers = {0};
        uint32_t count = declare_variables(&tokens[matcher - tokens], &numbers);
        for (tree_token *t = &tokens[body - tokens]; t < body + body->size; t++)
            t->variable = t->mark == '$' ? map_get(&numbers, hash_text(t[1].text)) : 0;
        map_free(&numbers);
        pool_push(pool, &rules, (macro_rule){matcher, body, count});
    }
}

static bool take_repetition(token_run *in, repetition *out)
{
    const tree_token *open = run_peek(in, 1);
    if (run_peek(in, 0)->mark != '$' || open->mark != '(' || !token_is_group(open))
        return false;
    in->at = open + open->size;
    *out = (repetition){run_inside(open), {in->at, in->at}};
    if (!char_is_among(run_peek(in, 0)->mark, "*+?"))
        rust_skip_fragment(in, FRAGMENT_TT);
    out->separator.end = in->at;
    out->times = run_take(in)->mark;
    return true;
}

/* Matching. */

static bool match(application *a, token_run pattern, token_run *in, capture *captures);

static bool match_repetition(application *a, const repetition *r, token_run *in, capture *captures)
{
    VEC(const capture *) rounds = {0};
    uint32_t count = a->rule->variable_count;
    while (in->at < in->end && !(r->times == '?' && rounds.len) && spend(a, count)) {
        token_run rest = *in;
        capture *round = arena_alloc(&a->pool, count * sizeof *round);
        if ((rounds.len && !match(a, r->separator, &rest, round)) ||
            !match(a, r->body, &rest, round) || rest.at == in->at)
            break;
        pool_push(&a->pool, &rounds, round);
        *in = rest;
    }
    for (const tree_token *t = r->body.at; t < r->body.end; t++)
        if (t->variable)
            captures[t->variable - 1] = (capture){.rounds = rounds.items, rounds.len};
    return spend(a, r->body.end - r->body.at) && (rounds.len || r->times != '+');
}

static bool match_fragment(application *a, const tree_token *variable, token_run *in,
                           capture *captures)
{
    const tree_token *start = in->at;
    bool fits = rust_skip_fragment(in, variable->fragment);
    captures[variable->variable - 1] = (capture){{start, in->at}, variable->fragment};
    return spend(a, in->at - start) && fits;
}

static bool match_all(application *a, token_run pattern, token_run in, capture *captures)
{
    return match(a, pattern, &in, captures) && in.at == in.end;
}

static bool match_tree(application *a, const tree_token *wanted, const tree_token *found,
                       capture *captures)
{
    if (found->fragment || found->kind != wanted->kind || !slice_equals(found->text, wanted->text))
        return false;
    return wanted->kind != TOKEN_OPEN ||
           match_all(a, run_inside(wanted), run_inside(found), captures);
}

static bool match(application *a, token_run pattern, token_run *in, capture *captures)
{
    bool fits = true;
    while (fits && pattern.at < pattern.end) {
        const tree_token *wanted = pattern.at;
        repetition r;
        if (!spend(a, 1)) {
            fits = false;
        } else if (wanted->variable && pattern.end - wanted >= 4) {
            pattern.at += 4; /* `$`, the name, `:` and the kind. */
            fits = match_fragment(a, wanted, in, captures);
        } else if (take_repetition(&pattern, &r)) {
            fits = match_repetition(a, &r, in, captures);
        } else {
            fits = match_tree(a, run_take(&pattern), run_take(in), captures);
        }
    }
    return fits;
}

/* Transcribing. */

static void supply(application *a, tree_token token)
{
    token.context = a->use->context;
    token.site = a->use->site;
    token.variable = 0;
    vec_push(a->out, token);
}

/* Whether `$e.f()` would mean something else with the expression's own tokens in place of `$e`. */
static bool needs_parentheses(token_run in)
{
    if (in.at + in.at->size == in.end)
        return false;
    while (in.at < in.end) {
        const tree_token *t = run_take(&in);
        if (t->kind == TOKEN_RANGE || (t->kind >= TOKEN_ITEM && t->kind != TOKEN_CRATE) ||
            (t->mark && !char_is_among(t->mark, ".?([")))
            return true;
    }
    return false;
}

static void close_group(application *a, uint32_t first, tree_token close)
{
    supply(a, close);
    a->out->items[first].size = a->out->len - first;
}

/* An item is all its author's, so it is not placed at the invocation. */
static bool substitute(application *a, const capture *value)
{
    const tree_token *first = value->tokens.at;
    uint32_t count = value->tokens.end - first, start = a->out->len;
    if (!value->kind || !spend(a, count + 2))
        return false;
    bool is_whole = count && first->fragment && first->size == count;
    bool is_wrapped = value->kind > FRAGMENT_LIFETIME && !is_whole;
    bool is_shown = value->kind == FRAGMENT_EXPR && needs_parentheses(value->tokens);
    tree_token bracket = {slice_of(is_shown ? "(" : ""), TOKEN_OPEN, 0, value->kind, .size = 1};
    if (is_wrapped)
        supply(a, bracket);
    for (const tree_token *t = first; t < value->tokens.end; t++) {
        vec_push(a->out, *t);
        vec_last(a->out).is_captured |= value->kind > FRAGMENT_LIFETIME;
        if (value->kind != FRAGMENT_ITEM)
            vec_last(a->out).site = a->use->site;
    }
    bracket.text = slice_of(is_shown ? ")" : "");
    bracket.kind = TOKEN_CLOSE;
    if (is_wrapped)
        close_group(a, start, bracket);
    return true;
}

static bool transcribe(application *a, token_run body, const capture *captures);

/* The variables that still repeat do so in step. */
static bool transcribe_repetition(application *a, const repetition *r, const capture *captures)
{
    uint32_t count = a->rule->variable_count, rounds = UINT32_MAX;
    if (!spend(a, count + (r->body.end - r->body.at)))
        return false;
    u32_vec repeating = {0};
    for (const tree_token *t = r->body.at; t < r->body.end; t++) {
        if (!t->variable || captures[t->variable - 1].kind)
            continue;
        if (repeating.len && rounds != captures[t->variable - 1].round_count)
            return false;
        rounds = captures[t->variable - 1].round_count;
        pool_push(&a->pool, &repeating, t->variable - 1);
    }
    capture *current = arena_memdup(&a->pool, captures, count * sizeof *captures);
    for (uint32_t i = 0; repeating.len && i < rounds; i++) {
        vec_each(variable, &repeating)
            current[*variable] = captures[*variable].rounds[i][*variable];
        if (!spend(a, repeating.len) || (i && !transcribe(a, r->separator, current)) ||
            !transcribe(a, r->body, current))
            return false;
    }
    return repeating.len;
}

static bool transcribe_tree(application *a, const tree_token *first, const capture *captures)
{
    uint32_t start = a->out->len;
    supply(a, *first);
    if (first->kind != TOKEN_OPEN)
        return true;
    bool is_done = transcribe(a, run_inside(first), captures);
    close_group(a, start, first[first->size - 1]);
    return is_done;
}

static bool transcribe(application *a, token_run body, const capture *captures)
{
    bool is_done = true;
    while (is_done && body.at < body.end) {
        const tree_token *next = body.at;
        repetition r;
        if (!spend(a, 1)) {
            is_done = false;
        } else if (next->variable && body.end - next > 1) {
            body.at += 2;
            is_done = substitute(a, &captures[next->variable - 1]);
        } else if (next->mark == '$' && run_peek(&body, 1)->kind == TOKEN_CRATE) {
            body.at += 2;
            rust_token_kind kind = slice_is(a->use->crate, "crate") ? TOKEN_CRATE : TOKEN_NAME;
            supply(a, (tree_token){a->use->crate, kind, .size = 1});
        } else if (take_repetition(&body, &r)) {
            is_done = transcribe_repetition(a, &r, captures);
        } else {
            is_done = transcribe_tree(a, run_take(&body), captures);
        }
    }
    return is_done;
}

bool rust_apply_rules(const rule_vec *rules, token_run input, const rule_use *use, token_vec *out)
{
    application a = {use, .out = out};
    bool fits = false, is_done = false;
    for (uint32_t i = 0; !fits && i < rules->len && spend(&a, rules->items[i].variable_count);
         i++) {
        a.rule = &rules->items[i];
        capture *captures = arena_alloc(&a.pool, a.rule->variable_count * sizeof *captures);
        fits = match_all(&a, run_inside(a.rule->matcher), input, captures);
        is_done = fits && transcribe(&a, run_inside(a.rule->transcriber), captures);
    }
    arena_free(&a.pool);
    return is_done;
}
