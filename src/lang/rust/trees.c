#include "lang/rust/trees.h"

enum {
    MAX_NESTING = 200 /* Deeper brackets are plain marks. */
};

tree_token rust_made_token(const char *text, rust_token_kind kind)
{
    bool has_mark = kind >= TOKEN_OPEN && kind <= TOKEN_MARK;
    return (tree_token){slice_of(text), kind, has_mark ? *text : 0, .size = 1};
}

static void add_doc(token_vec *out, slice lines)
{
    tree_token attribute[] = {
        rust_made_token("#", TOKEN_MARK),   rust_made_token("[", TOKEN_OPEN),
        rust_made_token("doc", TOKEN_NAME), rust_made_token("=", TOKEN_MARK),
        {lines, TOKEN_LITERAL, .size = 1},  rust_made_token("]", TOKEN_CLOSE)};
    attribute[1].size = COUNT_OF(attribute) - 1;
    vec_append(out, attribute, COUNT_OF(attribute));
}

/* The lexer gives `1.5` and `1e-5` in three parts. This makes `digits` part of such a number. */
static bool continue_number(token_vec *out, const tree_token *digits)
{
    if (out->len < 2 || !char_is_digit(*digits->text.ptr))
        return false;
    tree_token *sign = &vec_last(out), *number = sign - 1;
    if (!char_is_digit(*number->text.ptr) || !tokens_touch(number, sign) ||
        !tokens_touch(sign, digits))
        return false;
    bool has_exponent = char_is_among(sign->mark, "+-") && slice_ends_with(number->text, "e") &&
                        !slice_starts_with(number->text, "0x");
    if (sign->mark != '.' && !has_exponent)
        return false;
    number->text.len += sign->text.len + digits->text.len;
    out->len--;
    return true;
}

/* Pairs the last token, a closing bracket, and gives up the open ones that it does not fit. */
static void close_group(token_vec *out, u32_vec *open)
{
    tree_token *close = &vec_last(out);
    int partner = close->mark == ')' ? '(' : close->mark == ']' ? '[' : '{';
    close->kind = TOKEN_MARK;
    while (open->len && close->kind != TOKEN_CLOSE) {
        tree_token *first = &out->items[vec_pop(open)];
        if (first->mark == partner) {
            first->kind = TOKEN_OPEN;
            first->size = close - first + 1;
            close->kind = TOKEN_CLOSE;
        }
    }
}

void rust_read_trees(slice text, token_vec *out)
{
    rust_lexer lexer;
    u32_vec open = {0};
    rust_lexer_start(&lexer, text);
    for (rust_token last = {0}, next; (next = rust_next_token(&lexer)).kind; last = next) {
        slice gap = slice_trim(slice_cut(text, last.end, next.start));
        if (slice_starts_with(gap, "///") && !slice_starts_with(gap, "////"))
            add_doc(out, gap);
        tree_token token = {slice_cut(text, next.start, next.end), next.kind, next.mark, .size = 1,
                            .gap = next.start - last.end};
        if (continue_number(out, &token))
            continue;
        if (next.kind == TOKEN_OPEN) {
            token.kind = TOKEN_MARK; /* Until it is closed. */
            if (open.len < MAX_NESTING)
                vec_push(&open, out->len);
        }
        vec_push(out, token);
        if (next.kind == TOKEN_CLOSE)
            close_group(out, &open);
    }
    vec_free(&open);
}
