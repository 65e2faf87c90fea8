/* rewrite_tokens.c: decides which tokens the parser gets.
 *
 * It gets no directive. The branches of an `#if` follow each other as plain code where each is
 * complete. Where one is a fragment, such as half an expression or an opening brace, it alone is
 * kept and the later ones are blanked. */
#include "lang/c/rewrite.h"
#include "lang/common/syntax.h"

typedef struct {
    uint32_t first;    /* The first token of the current branch. */
    int depth, lowest; /* The bracket depth at the branch's start, and the least since. */
    bool is_blanked;   /* The current branch is blanked. */
    bool blanks_the_rest;
} conditional;

typedef struct {
    rewriter *r;
    VEC(conditional) conditionals;
    u32_vec open;      /* The brackets that are not closed yet. */
    uint32_t last_end; /* The latest `;` or `}`. */
    bool in_attribute;
    int attribute_depth;
} token_filter;

void c_blank(rewriter *r, uint32_t first, uint32_t end)
{
    for (uint32_t at = first; at < end; at++)
        blank_bytes(r->bytes, r->tokens.items[at].start, r->tokens.items[at].end);
}

void c_replace(rewriter *r, uint32_t first, uint32_t end, const char *with)
{
    c_blank(r, first, end);
    slice replacement = slice_of(with);
    memcpy(r->bytes + r->tokens.items[first].start, replacement.ptr, replacement.len);
}

static bool is_blanked(const token_filter *l)
{
    return l->conditionals.len && vec_last(&l->conditionals).is_blanked;
}

/* Whether the branch that ends here could not be followed by its alternative. */
static bool is_fragment(const token_filter *l, const conditional *c)
{
    const rewriter *r = l->r;
    if (c->first >= r->tokens.len)
        return false;
    int before = kind_at(r, c->first - 1), last = kind_at(r, r->tokens.len - 1);
    if ((int)l->open.len != c->depth || c->lowest < c->depth || before == '=')
        return true;
    if (l->last_end >= c->first)
        return false;
    bool in_braces = l->open.len && kind_at(r, vec_last(&l->open)) == '{';
    return !in_braces || (last != ',' && last != ':');
}

static void follow_directive(token_filter *l, directive_kind kind)
{
    conditional next = {l->r->tokens.len, l->open.len, l->open.len, is_blanked(l), is_blanked(l)};
    if (kind == DIRECTIVE_IF || kind == DIRECTIVE_IF_NEVER) {
        next.is_blanked |= kind == DIRECTIVE_IF_NEVER;
        vec_push(&l->conditionals, next);
        return;
    }
    if (!l->conditionals.len || (kind != DIRECTIVE_ELSE && kind != DIRECTIVE_ENDIF))
        return;
    conditional ended = vec_pop(&l->conditionals);
    if (l->conditionals.len)
        vec_last(&l->conditionals).lowest = MIN(vec_last(&l->conditionals).lowest, ended.lowest);
    if (kind == DIRECTIVE_ELSE) {
        next.is_blanked = next.blanks_the_rest = ended.blanks_the_rest || is_fragment(l, &ended);
        vec_push(&l->conditionals, next);
    }
}

/* Whether the token is part of an attribute or of inline assembly. */
static bool follow_attribute(token_filter *l, token t)
{
    if (t.kind == ';' || t.kind == '{' || t.kind == '}')
        return l->in_attribute = false;
    if (!l->in_attribute) {
        bool doubles = t.kind == '[' && t.end < l->r->text.len && l->r->bytes[t.end] == '[';
        l->attribute_depth = doubles;
        return l->in_attribute = doubles || t.kind == KEY_ATTRIBUTE;
    }
    if (t.kind == '(' || t.kind == '[')
        l->attribute_depth++;
    else if (!l->attribute_depth)
        return l->in_attribute = t.kind >= TOKEN_WORD; /* As in `asm volatile goto`. */
    else if (t.kind == ')' || t.kind == ']')
        l->in_attribute = --l->attribute_depth > 0;
    return true;
}

/* A `}` also closes any bracket left open inside it, so that a typo stays within its block. */
static void close_bracket(token_filter *l, int opener)
{
    rewriter *r = l->r;
    while (opener == '{' && l->open.len && kind_at(r, vec_last(&l->open)) != '{')
        l->open.len--;
    if (l->open.len && kind_at(r, vec_last(&l->open)) == opener)
        r->tokens.items[vec_pop(&l->open)].match = r->tokens.len;
    if (l->conditionals.len)
        vec_last(&l->conditionals).lowest =
            MIN(vec_last(&l->conditionals).lowest, (int)l->open.len);
}

/* The grammar fails on most pointers to members, so `C::*`, `->*` and `.*` become a plain `*`. */
static void drop_member_access(rewriter *r)
{
    uint32_t first = r->tokens.len;
    if (kind_at(r, first - 1) == TOKEN_ARROW || kind_at(r, first - 1) == '.')
        first--;
    while (kind_at(r, first - 1) == TOKEN_SCOPE && kind_at(r, first - 2) == TOKEN_WORD)
        first -= 2;
    c_blank(r, first, r->tokens.len);
    r->tokens.len = first;
}

static void keep(token_filter *l, token t)
{
    if (t.kind == '*')
        drop_member_access(l->r);
    if (t.kind == '(' || t.kind == '[' || t.kind == '{')
        vec_push(&l->open, l->r->tokens.len);
    else if (t.kind == ')' || t.kind == ']' || t.kind == '}')
        close_bracket(l, t.kind == ')' ? '(' : t.kind == ']' ? '[' : '{');
    if (t.kind == ';' || t.kind == '}')
        l->last_end = l->r->tokens.len;
    vec_push(&l->r->tokens, t);
}

cg_status c_list_tokens(rewriter *r, cg_error *err)
{
    token_filter l = {.r = r};
    lexer file = {.text = r->text, .is_cpp = r->is_cpp};
    vec_zero(&r->tokens, REWRITE_MARGIN);
    token t;
    while ((t = c_next_token(&file)).kind != TOKEN_END && l.open.len <= SYNTAX_MAX_DEPTH) {
        if (t.kind == TOKEN_DIRECTIVE) {
            lexer line = c_directive_lexer(&file, t);
            follow_directive(&l, c_read_directive(&line));
        }
        if (t.kind == TOKEN_DIRECTIVE || is_blanked(&l) || follow_attribute(&l, t))
            blank_bytes(r->bytes, t.start, t.end);
        else
            keep(&l, t);
    }
    for (int i = 0; i < REWRITE_MARGIN; i++)
        vec_push(&r->tokens, (token){.start = t.end, .end = t.end, .starts_line = true});

    bool too_deep = l.open.len > SYNTAX_MAX_DEPTH;
    vec_free(&l.conditionals);
    vec_free(&l.open);
    if (too_deep)
        return cg_fail(err, CG_ETOOBIG, "nested deeper than the limit of %d", SYNTAX_MAX_DEPTH);
    return CG_OK;
}
