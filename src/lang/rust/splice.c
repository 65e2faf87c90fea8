/* splice.c: writes the tokens of an expansion as text, and says which of them the file has.
 *
 * A rule may use an argument many times, and only one of them can be the reference that is written
 * there. That is the first of the highest rank. Others in the same function would list each of its
 * calls again, so they are echoes. */
#include "lang/rust/expand.h"

typedef enum {
    RANK_TAKEN,
    RANK_INERT,
    RANK_CODE,
    RANK_DECLARED, /* It is no reference, so all of these are copies. */
} rank;

typedef struct {
    expansion *out;
    const token_origins *from;
    span invocation;
    map ranks;              /* By offset: the highest. */
    map copied_in;          /* By offset: the number of the function that has the copy. */
    uint32_t function;      /* It grows with each `fn` of a rule. */
    const tree_token *last; /* The one that was written last, or NULL... */
    bool last_is_copy;      /* ...and how. */
} writer;

static rank rank_of(const tree_token *t, const tree_token *first)
{
    if (t->is_inert)
        return RANK_INERT;
    bool is_declared =
        t > first && t->kind == TOKEN_NAME && slice_among(t[-1].text, "fn struct enum trait mod");
    bool is_constant =
        t > first + 1 && slice_among(t[-1].text, "const static type") && t[-2].mark != '*';
    return is_declared || is_constant ? RANK_DECLARED : RANK_CODE;
}

static bool claims_place(writer *w, const tree_token *t, rank own)
{
    if (!token_is_in(t, w->from->text))
        return false;
    uint64_t *highest = map_slot(&w->ranks, token_span(t, w->from->text).start);
    bool is_highest = *highest == own;
    *highest = is_highest && own != RANK_DECLARED ? RANK_TAKEN : *highest;
    return is_highest;
}

static bool is_echo(writer *w, const tree_token *t, bool is_copy)
{
    w->function += t->kind == TOKEN_FN && t->context;
    if (!t->is_captured || !token_is_in(t, w->from->text))
        return false;
    uint64_t *holder = map_slot(&w->copied_in, token_span(t, w->from->text).start);
    *holder = is_copy ? w->function : *holder;
    return !is_copy && *holder == w->function;
}

/* prepare.c expects no space in `a::b!(`, so there is one only where two tokens would merge. */
static bool would_merge(const tree_token *first, const tree_token *second)
{
    bool is_bracket =
        char_is_among(*first->text.ptr, "([{}])") || char_is_among(*second->text.ptr, "([{}])");
    bool first_is_word = token_is_word(first) || first->kind < TOKEN_OPEN;
    bool second_is_word = token_is_word(second) || second->kind < TOKEN_OPEN;
    return !is_bracket && first_is_word == second_is_word && !tokens_touch(first, second);
}

static void spell(writer *w, const tree_token *name)
{
    project *p = w->from->project;
    const macro_definition *macro = &w->from->macros.items[name->context / CONTEXT_STEP - 1];
    if (!token_is_in(name, macro->text))
        return;
    uint32_t back = macro->text.len - token_span(name, macro->text).start;
    slice path = p->path(p, macro->file);
    expansion_spell(w->out, slice_of(arena_format(p->pool, "%u %u %.*s", macro->decl->key, back,
                                                  SLICE_ARGS(path))));
}

static void write_token(writer *w, const tree_token *t, rank own)
{
    bool is_copy = !token_is_doc(t) && claims_place(w, t, own);
    span place = is_copy ? token_span(t, w->from->text) : (span){0};
    w->out->invocation = t->site.end || is_copy ? t->site : w->invocation;
    w->out->context = t->context;
    w->out->is_echo = is_echo(w, t, is_copy);
    if (is_copy && w->last_is_copy &&
        place.start - t->gap == token_span(w->last, w->from->text).end)
        place.start -= t->gap;
    else if (w->last && would_merge(w->last, t))
        expansion_generate(w->out, SLICE(" "));
    if (own == RANK_DECLARED && t->context)
        spell(w, t);
    if (is_copy)
        expansion_copy(w->out, w->from->text, place);
    else
        expansion_generate(w->out, token_is_doc(t) ? SLICE("\"\"") : t->text);
    w->last = t;
    w->last_is_copy = is_copy;
}

/* The lines of a `#[doc = LINES]` that stands for comments, or NULL. */
static const tree_token *doc_at(const token_run *in)
{
    const tree_token *lines = run_peek(in, 4);
    bool fits = token_is_doc(lines) && in->at->mark == '#' && run_peek(in, 5)->mark == ']';
    return fits ? lines : NULL;
}

static void write_doc(writer *w, const tree_token *lines)
{
    expansion_generate(w->out, SLICE("\n"));
    if (token_is_in(lines, w->from->text))
        expansion_copy(w->out, w->from->text, token_span(lines, w->from->text));
    expansion_generate(w->out, SLICE("\n"));
    w->last = NULL;
    w->last_is_copy = false;
}

/* How many tokens to leave out here. A repetition with no rounds gives `impl<>` or `T: ,`, and one
 * with a closing separator `T: A +>`. Rust allows those, and the grammar does not. */
static uint32_t count_idle(const token_run *in)
{
    char own = in->at->mark, next = run_peek(in, 1)->mark;
    if (own == '<' && next == '>')
        return 2;
    return char_is_among(own, ":+") && char_is_among(next, ",>");
}

void rust_write_tokens(expansion *out, const token_origins *from, span invocation, token_run tokens)
{
    writer w = {out, from, invocation, .function = 1};
    const tree_token *first = tokens.at;
    for (const tree_token *t = first; t < tokens.end; t++) {
        if (!token_is_in(t, from->text))
            continue;
        uint64_t *highest = map_slot(&w.ranks, token_span(t, from->text).start);
        *highest = MAX(*highest, rank_of(t, first));
    }
    expansion_begin(out, invocation, (span){0});
    while (tokens.at < tokens.end) {
        const tree_token *lines = doc_at(&tokens), *t = tokens.at;
        if (lines) {
            write_doc(&w, lines);
            tokens.at = lines + 2;
        } else if (count_idle(&tokens)) {
            tokens.at += count_idle(&tokens);
        } else {
            tokens.at++;
            write_token(&w, t, rank_of(t, first));
        }
    }
    out->invocation = invocation;
    out->context = 0;
    out->is_echo = false;
    expansion_end(out);
    map_free(&w.ranks);
    map_free(&w.copied_in);
}
