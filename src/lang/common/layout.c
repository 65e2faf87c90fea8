/* layout.c: makes a layout from a text's tokens. */
#include "lang/common/layout.h"

#include "base/text.h"

enum {
    TAB_WIDTH = 8,
    MAX_HEADER_LINES = 20, /* How far above its `{` a statement may start. */
};

typedef struct {
    layout *out;
    slice text;
    uint32_t line_start;
    uint32_t statement_indent;
    bool in_line;
    u32_vec parentheses; /* The statement's indent at each open `(` or `[`. */
} scanner;

slice layout_first_word(const layout *self, uint32_t line)
{
    uint32_t start = self->lines.items[line].start, end = start;
    while (end < self->text.len && char_is_word(self->text.ptr[end]))
        end++;
    return slice_cut(self->text, start, end);
}

/* Lines and brackets. */

static void begin_line(scanner *s, uint32_t at)
{
    code_line line = {.start = at, .first_bracket = s->out->brackets.len};
    for (uint32_t i = s->line_start; char_is_among(s->text.ptr[i], " \t"); i++)
        line.indent += s->text.ptr[i] == '\t' ? TAB_WIDTH - line.indent % TAB_WIDTH : 1;
    vec_push(&s->out->lines, line);
    s->statement_indent = line.indent;
    s->in_line = true;
}

/* A line that closes a parenthesis goes on with the statement that opened it. */
static void add_bracket(scanner *s, uint32_t at)
{
    char mark = s->text.ptr[at];
    if (mark == '(' || mark == '[') {
        vec_push(&s->parentheses, s->statement_indent);
    } else if ((mark == ')' || mark == ']') && s->parentheses.len) {
        uint32_t opener_indent = vec_pop(&s->parentheses);
        s->statement_indent = MIN(s->statement_indent, opener_indent);
    }
    vec_push(&s->out->brackets, (bracket){.at = at,
                                          .line = s->out->lines.len - 1,
                                          .mark = mark,
                                          .opens = char_is_among(mark, "([{"),
                                          .indent = s->statement_indent});
}

static void add_code(scanner *s, const lexeme *token)
{
    char c = s->text.ptr[token->at.start];
    if (!s->in_line)
        begin_line(s, token->at.start);
    if (char_is_among(c, "([{}])"))
        add_bracket(s, token->at.start);
    code_line *line = &vec_last(&s->out->lines);
    line->end = token->at.end;
    line->last = token->kind == LEXEME_STRING ? c : s->text.ptr[line->end - 1];
}

static void add_token(scanner *s, const lexeme *token)
{
    layout *out = s->out;
    bool is_comment = token->kind == LEXEME_COMMENT;
    if (token->kind == LEXEME_LINE_END) {
        s->line_start = token->at.end;
        s->in_line = false;
    } else if (!is_comment) {
        if (token->in_directive)
            return;
        add_code(s, token);
    }
    if (token->missing.len)
        vec_push(&out->open_literals,
                 (open_literal){token->content, token->missing,
                                is_comment ? LAYOUT_NONE : out->lines.len - 1});
    if (token->is_suspect)
        vec_push(&out->suspects, token->at.start);
}

/* Blocks. */

static void mark_labels(layout *self)
{
    for (uint32_t i = 0; i < self->lines.len; i++) {
        code_line *line = &self->lines.items[i];
        slice word = layout_first_word(self, i);
        line->is_label =
            word.len && (line->last == ':' || slice_is(word, "case") || slice_is(word, "default"));
    }
}

/* After a header of several lines, as in `class A\n    extends B {`, the body is no deeper than the
 * brace's line, and the statement starts where the code was last shallower than the body. */
static void find_header(const layout *self, bracket *opener)
{
    const code_line *lines = self->lines.items, *body = &lines[opener->line + 1];
    if (opener->mark != '{' || opener->line + 1 == self->lines.len || body->is_label ||
        body->indent > opener->indent)
        return;
    for (uint32_t i = opener->line; i-- && opener->line - i <= MAX_HEADER_LINES;) {
        if (char_is_among(lines[i].last, "{};:"))
            return;
        if (lines[i].indent < body->indent) {
            opener->indent = lines[i].indent;
            return;
        }
    }
}

/* Sets block_end for each opener, going backwards. `ahead` is a stack of the later lines that could
 * end a block: each is shallower than all lines between here and it. */
static void find_block_ends(layout *self, const lexical_rules *rules)
{
    const code_line *lines = self->lines.items;
    u32_vec ahead = {0};
    uint32_t next = self->brackets.len;
    for (uint32_t i = self->lines.len; i--;) {
        slice word = layout_first_word(self, i);
        bool is_flat = rules->flat_blocks && word.len && slice_among(word, rules->flat_blocks);
        while (next > lines[i].first_bracket) {
            bracket *b = &self->brackets.items[--next];
            if (!b->opens)
                continue;
            find_header(self, b);
            uint32_t depth = ahead.len;
            while (depth && lines[ahead.items[depth - 1]].indent > b->indent)
                depth--;
            b->block_end = depth ? ahead.items[depth - 1] : self->lines.len;
            b->is_flat = is_flat && b->mark == '{' && b->block_end == i + 1;
        }
        if (lines[i].is_label)
            continue;
        while (ahead.len && lines[vec_last(&ahead)].indent >= lines[i].indent)
            ahead.len--;
        vec_push(&ahead, i);
    }
    vec_free(&ahead);
}

void layout_scan(layout *self, slice text, const lexical_rules *rules, uint32_t unclosed)
{
    self->text = text;
    self->lines.len = self->brackets.len = self->open_literals.len = self->suspects.len = 0;
    scanner s = {.out = self, .text = text, .line_start = text.len - text_without_bom(text).len};
    tokenizer tokens;
    tokenizer_start(&tokens, text, rules, unclosed);
    for (lexeme token; tokenizer_next(&tokens, &token);)
        add_token(&s, &token);
    vec_free(&s.parentheses);
    if (!rules->indented_blocks)
        mark_labels(self);
    find_block_ends(self, rules);
}

void layout_free(layout *self)
{
    vec_free(&self->lines);
    vec_free(&self->brackets);
    vec_free(&self->open_literals);
    vec_free(&self->suspects);
}
