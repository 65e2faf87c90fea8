#include "lang/c/conditions.h"

enum {
    MAX_CONDITION_BYTES = 1024,
    MAX_NESTING = 32,
};

/* Following directives. */

bool c_is_include_guard(lexer line, lexer file)
{
    token tested = {0};
    for (token t; (t = c_next_token(&line)).kind != TOKEN_END;)
        tested = t.kind == TOKEN_WORD ? t : tested;
    token next = c_next_token(&file);
    if (next.kind != TOKEN_DIRECTIVE)
        return false;
    line = c_directive_lexer(&file, next);
    if (c_read_directive(&line) != DIRECTIVE_DEFINE ||
        !slice_equals(token_text(line.text, c_next_token(&line)), token_text(line.text, tested)) ||
        slice_starts_with(slice_cut(line.text, line.at, line.text.len), "("))
        return false;
    next = c_next_token(&file);
    line = c_directive_lexer(&file, next);
    return next.kind != TOKEN_DIRECTIVE || c_read_directive(&line) < DIRECTIVE_ELSE;
}

/* `line` stands after the directive's name, whose end tells `#if` from `#ifdef`. */
static void add_term(c_conditions *self, lexer line)
{
    slice name = slice_cut(line.text, 0, line.at);
    vec_last(&self->open).last = self->terms.len;
    if (slice_ends_with(name, "else"))
        return;
    strbuf_putc(&self->terms, slice_ends_with(name, "ndef") ? '-' : '+');
    if (slice_ends_with(name, "def"))
        strbuf_puts(&self->terms, "defined ");
    c_join_tokens(&self->terms, line);
    strbuf_putc(&self->terms, '\n');
}

void c_follow_conditions(c_conditions *self, directive_kind kind, lexer line, lexer file)
{
    if (kind == DIRECTIVE_IF || kind == DIRECTIVE_IF_NEVER) {
        vec_push(&self->open, (c_term_run){self->terms.len, self->terms.len});
        if (!c_is_include_guard(line, file))
            add_term(self, line);
    } else if (kind == DIRECTIVE_ELSE && self->open.len) {
        uint32_t last = vec_last(&self->open).last;
        if (last < self->terms.len)
            self->terms.data[last] = self->terms.data[last] == '+' ? '-' : '+';
        add_term(self, line);
    } else if (kind == DIRECTIVE_ENDIF && self->open.len) {
        strbuf_truncate(&self->terms, vec_pop(&self->open).first);
    }
}

slice c_condition_from(const c_conditions *self, uint32_t first)
{
    slice terms = slice_cut(strbuf_slice(&self->terms), first, self->terms.len);
    return terms.len <= MAX_CONDITION_BYTES ? terms : SLICE("+?\n");
}

void c_conditions_free(c_conditions *self)
{
    strbuf_free(&self->terms);
    vec_free(&self->open);
}

/* Evaluating. */

typedef struct {
    lexer in;
    c_name_reader *read;
    void *context;
} evaluator;

static const estimate unknown = {0};

estimate c_both(estimate a, estimate b)
{
    bool is_ruled_out = (a.is_sure && !a.value) || (b.is_sure && !b.value);
    return (estimate){a.value && b.value, is_ruled_out || (a.is_sure && b.is_sure)};
}

static estimate negated(estimate a)
{
    return (estimate){!a.value, a.is_sure};
}

static bool accept(evaluator *e, const char *sign)
{
    lexer ahead = e->in;
    uint32_t start = c_next_token(&ahead).start;
    if (!slice_starts_with(slice_cut(ahead.text, start, ahead.text.len), sign))
        return false;
    e->in.at = start + strlen(sign);
    return true;
}

static void skip_to_closer(evaluator *e)
{
    for (int depth = 1, kind; depth && (kind = c_next_token(&e->in).kind) != TOKEN_END;)
        depth += (kind == '(') - (kind == ')');
}

static estimate read_disjunction(evaluator *e, int nesting);

static estimate read_name(evaluator *e, slice name)
{
    if (slice_is(name, "defined")) {
        bool is_wrapped = accept(e, "(");
        name = token_text(e->in.text, c_next_token(&e->in));
        if (is_wrapped)
            skip_to_closer(e);
        return e->read(e->context, name, true);
    }
    if (!accept(e, "("))
        return e->read(e->context, name, false);

    /* A test such as `__has_builtin(x)` usually asks for what a recent compiler has. */
    skip_to_closer(e);
    return (estimate){1, false};
}

static estimate read_operand(evaluator *e, int nesting)
{
    token first = c_next_token(&e->in);
    slice text = token_text(e->in.text, first);
    if (nesting > MAX_NESTING)
        return unknown;
    if (first.kind == '!')
        return negated(read_operand(e, nesting + 1));
    if (first.kind == '(') {
        estimate inner = read_disjunction(e, nesting + 1);
        inner.is_sure &= accept(e, ")") || (skip_to_closer(e), false);
        return inner;
    }
    if (first.kind == TOKEN_NUMBER) /* A line break ends the term, and so the number. */
        return (estimate){strtoll(text.ptr, NULL, 0), char_is_digit(text.ptr[0])};
    return first.kind >= TOKEN_WORD ? read_name(e, text) : unknown;
}

static estimate read_comparison(evaluator *e, int nesting)
{
    static const struct {
        const char *sign;
        bool holds[3]; /* If the left is less, equal or greater. */
    } comparisons[] = {{"==", {0, 1, 0}}, {"!=", {1, 0, 1}}, {"<=", {1, 1, 0}},
                       {">=", {0, 1, 1}}, {"<", {1, 0, 0}},  {">", {0, 0, 1}}};
    estimate left = read_operand(e, nesting);
    for (size_t i = 0; i < COUNT_OF(comparisons); i++) {
        if (!accept(e, comparisons[i].sign))
            continue;
        estimate right = read_operand(e, nesting);
        return (estimate){comparisons[i].holds[1 + COMPARE(left.value, right.value)],
                          left.is_sure && right.is_sure};
    }
    return left;
}

static estimate read_conjunction(evaluator *e, int nesting)
{
    estimate all = read_comparison(e, nesting);
    while (accept(e, "&&"))
        all = c_both(all, read_comparison(e, nesting));
    return all;
}

static estimate read_disjunction(evaluator *e, int nesting)
{
    estimate any = read_conjunction(e, nesting);
    while (accept(e, "||"))
        any = negated(c_both(negated(any), negated(read_conjunction(e, nesting))));
    return any;
}

static estimate judge_expression(slice expression, slice assumed, evaluator e)
{
    for (slice term; !slice_is(expression, "0") && slice_next(&assumed, '\n', &term);)
        if (slice_equals(slice_cut(term, 1, term.len), expression) && !slice_is(expression, "?"))
            return (estimate){term.ptr[0] == '+', true};
    if (!e.read)
        return unknown;
    e.in = (lexer){expression, .in_directive = true};
    estimate whole = read_disjunction(&e, 0);
    whole.is_sure &= c_next_token(&e.in).kind == TOKEN_END; /* Arithmetic is not worked out. */
    return whole;
}

estimate c_judge_condition(slice condition, slice assumed, c_name_reader *read, void *context)
{
    estimate all = {1, true};
    for (slice term; slice_next(&condition, '\n', &term);) {
        estimate one = judge_expression(slice_cut(term, 1, term.len), assumed,
                                        (evaluator){.read = read, .context = context});
        all = c_both(all, slice_starts_with(term, "+") ? one : negated(one));
    }
    return all;
}
