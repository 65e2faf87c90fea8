/* rewrite.c: walks declarations and statements, and rewrites the places where only a macro can be.
 *
 * Each rewrite_ function takes the tokens from `at` up to `end`, and those that return an index
 * give the first token that they left. Recursion follows the brackets, whose depth is bounded. */
#include "lang/c/rewrite.h"

#include "lang/c/tables.h"

enum {
    MAX_OLD_STYLE_TOKENS = 200, /* Between an old-style definition's parameters and its body. */
};

static void rewrite_items(rewriter *r, uint32_t at, uint32_t end, head_context context);

/* A body that is not closed yet runs to `end`. */
static uint32_t rewrite_body(rewriter *r, uint32_t open, uint32_t end, head_context context)
{
    uint32_t close = closer_of(r, open) ? closer_of(r, open) : end;
    rewrite_items(r, open + 1, close, context);
    return close + 1;
}

uint32_t c_rewrite_block(rewriter *r, uint32_t open, uint32_t end)
{
    return rewrite_body(r, open, end, (head_context){.place = IN_BLOCK});
}

static uint32_t rewrite_until_semicolon(rewriter *r, uint32_t at, uint32_t end)
{
    uint32_t semicolon = find(r, at, end, ';');
    c_rewrite_expression(r, at, semicolon);
    return semicolon + 1;
}

/* Declarations. */

/* The body of `f(a, b) int a; char *b; {`, given the name; else 0. */
static uint32_t old_style_body(const rewriter *r, uint32_t name, uint32_t end)
{
    uint32_t first = skip_macro(r, name);
    if (first == name + 1 || kind_at(r, first) < TOKEN_WORD ||
        c_contents(r, name + 1) != HOLDS_NAMES || c_looks_like_macro(text_at(r, name)))
        return 0;
    uint32_t body = find(r, first, MIN(end, first + MAX_OLD_STYLE_TOKENS), '{');
    return kind_at(r, body) == '{' && kind_at(r, body - 1) == ';' ? body : 0;
}

/* Blanks the `int a; char *b;` of an old-style definition, which the C grammar often fails on. */
static void rewrite_old_style(rewriter *r, uint32_t at, uint32_t end)
{
    uint32_t name = at;
    while ((kind_at(r, name) >= TOKEN_WORD || kind_at(r, name) == '*') &&
           kind_at(r, name + 1) != '(' && name < at + MAX_OLD_STYLE_TOKENS)
        name++;
    uint32_t body = kind_at(r, name) == TOKEN_WORD ? old_style_body(r, name, end) : 0;
    if (!body)
        return;
    c_blank(r, skip_macro(r, name), body);
    for (uint32_t i = skip_macro(r, name); i < body; i++)
        r->tokens.items[i] = (token){.kind = TOKEN_ELLIPSIS}; /* A head skips these. */
}

/* From the end of a function's head: its trailing result, its initialisers and its body. */
static uint32_t rewrite_function(rewriter *r, uint32_t at, uint32_t end)
{
    for (bool initialises = false; at < end && kind_at(r, at) != ';'; at = step_over(r, at)) {
        int kind = kind_at(r, at), before = kind_at(r, at - 1);
        initialises |= kind == ':';
        if (kind == '{' && !(initialises && (before == TOKEN_WORD || before == '>')))
            return c_rewrite_block(r, at, end);
        if (initialises && closer_of(r, at))
            c_rewrite_expression(r, at, step_over(r, at));
    }
    return at + 1;
}

/* A macro with a body, `TEST(a, b) {`, defines a function and becomes `TEST(_) {`. Others are
 * blanked. */
static uint32_t rewrite_macro_item(rewriter *r, uint32_t at, head macros, uint32_t end)
{
    uint32_t open = macros.name + 1, next = macros.end;
    if (kind_at(r, next) == '{' && opens_parentheses(r, open)) {
        c_blank(r, at, macros.name);
        if (open + 1 < closer_of(r, open))
            c_replace(r, open + 1, closer_of(r, open), "_");
        c_blank(r, step_over(r, open), next);
        return c_rewrite_block(r, next, end);
    }
    if (kind_at(r, next) == '=' || kind_at(r, next) == TOKEN_ARROW || kind_at(r, next) == '.')
        next = find(r, next, end, ';');
    next += next < end && (kind_at(r, next) == ';' || kind_at(r, next) == ':');
    c_blank(r, at, next);
    return next;
}

static uint32_t rewrite_class(rewriter *r, head class, uint32_t end)
{
    uint32_t open = find_either(r, class.end, end, '{', ';');
    if (kind_at(r, open) != '{')
        return open;
    if (class.shape == HEAD_CLASS)
        return rewrite_body(r, open, end, (head_context){IN_CLASS, .class_name = class.name});
    if (closer_of(r, open))
        c_rewrite_list(r, open, true);
    return step_over(r, open);
}

/* Whether a head ends where the next item starts, so that it was only macros. */
static bool ends_early(const rewriter *r, uint32_t at)
{
    int kind = kind_at(r, at);
    return kind == TOKEN_END || kind == '}' || (kind >= KEY_TEMPLATE && kind <= KEY_ACCESS);
}

static uint32_t rewrite_declaration(rewriter *r, uint32_t at, uint32_t end, head_context context)
{
    if (!r->is_cpp && context.place == IN_FILE)
        rewrite_old_style(r, at, end);
    for (; at < end; context.has_type = true) {
        head h = c_rewrite_head(r, at, context);
        context.needs_no_name = false;
        if (h.shape == HEAD_MACRO && !context.has_type)
            return rewrite_macro_item(r, at, h, end);
        bool has_body =
            h.shape == HEAD_OTHER && kind_at(r, h.end) == '{' && kind_at(r, h.end - 1) == ')';
        if (has_body || (h.shape == HEAD_FUNCTION && kind_at(r, h.end) != ','))
            return rewrite_function(r, h.end, end);
        if (h.shape == HEAD_MACRO)
            c_blank(r, at, h.end);
        if (h.shape == HEAD_CLASS || h.shape == HEAD_ENUM) {
            at = rewrite_class(r, h, end);
            context.needs_no_name = !h.is_typedef && (h.name || context.place == IN_CLASS);
            continue;
        }
        if (ends_early(r, h.end) && h.end > at)
            return h.end;
        for (at = h.end; at < end && kind_at(r, at) != ',' && kind_at(r, at) != ';';)
            at = kind_at(r, at) == TOKEN_WORD ? c_skip_angles(r, at + 1) : step_over(r, at);
        c_rewrite_expression(r, h.end, MIN(at, end));
        if (kind_at(r, at++) != ',')
            break;
    }
    return at;
}

static bool blank_line_precedes(const rewriter *r, uint32_t at)
{
    slice gap = slice_cut(r->text, r->tokens.items[at - 1].end, r->tokens.items[at].start);
    return memchr(gap.ptr, '\n', gap.len) != slice_find_last(gap, '\n');
}

/* Whether the word at `at` is a macro that needs no semicolon, like `BEGIN_DECLS`. */
static bool stands_alone(const rewriter *r, uint32_t at, head_context context)
{
    uint32_t next = skip_macro(r, at);
    if (ends_early(r, next) ||
        (kind_at(r, next) == KEY_SPECIFIER && kind_at(r, next + 1) == TOKEN_STRING))
        return true;
    if (!starts_line(r, next) || kind_at(r, next) < TOKEN_WORD ||
        slice_equals(text_at(r, at), text_at(r, context.class_name)))
        return false;
    bool is_macro = c_looks_like_macro(text_at(r, at));
    bool is_no_type = next > at + 1 && find_either(r, at + 2, next - 1, ',', '(') < next - 1;
    return slice_equals(text_at(r, at), text_at(r, next)) || (is_macro && is_no_type) ||
           ((is_macro || next > at + 1) && blank_line_precedes(r, next));
}

static uint32_t rewrite_namespace(rewriter *r, uint32_t at, uint32_t end)
{
    uint32_t open = find_either(r, at, end, '{', ';');
    if (kind_at(r, open) != '{')
        return open + 1;
    uint32_t name_end = at + 1 + (kind_at(r, at + 1) == TOKEN_WORD);
    if (kind_at(r, name_end) != TOKEN_SCOPE)
        c_blank(r, name_end, open);
    return rewrite_body(r, open, end, (head_context){.place = IN_FILE});
}

static uint32_t rewrite_member(rewriter *r, uint32_t at, uint32_t end, head_context context)
{
    int next = kind_at(r, at + 1);
    switch (kind_at(r, at)) {
    case KEY_NAMESPACE:
        return rewrite_namespace(r, at, end);
    case KEY_TEMPLATE:
        return c_skip_angles(r, at + 1);
    case KEY_USING:
        return find(r, at, end, ';') + 1;
    case KEY_ACCESS:
        if (next == TOKEN_WORD && kind_at(r, at + 2) == ':')
            c_blank(r, at + 1, at + 2);
        return at + 1 + (next == TOKEN_WORD);
    case KEY_SPECIFIER:
        if (next == TOKEN_STRING && kind_at(r, at + 2) == '{')
            return rewrite_body(r, at + 2, end, context);
        if (next == TOKEN_STRING)
            return at + 2;
        break;
    case KEY_CONTROL: /* The handler of a function's own `try`. */
        return skip_macro(r, at);
    case TOKEN_WORD:
        if (!stands_alone(r, at, context))
            break;
        c_blank(r, at, skip_macro(r, at));
        return skip_macro(r, at);
    case '{':
        return c_rewrite_block(r, at, end);
    case ';':
        if (context.place == IN_CLASS && kind_at(r, at - 1) != '}')
            c_blank(r, at, at + 1);
        return at + 1;
    case ':':
    case '}':
        return at + 1;
    default:
        break;
    }
    return rewrite_declaration(r, at, end, context);
}

/* Statements. */

static uint32_t indent_of(const rewriter *r, uint32_t at)
{
    uint32_t columns = 0;
    for (uint32_t i = r->tokens.items[at].start; i && r->bytes[i - 1] != '\n'; i--)
        columns += r->bytes[i - 1] == '\t' ? 8 : 1;
    return columns;
}

/* Whether the token at `next` starts a statement that is not nested in the one at `at`. */
static bool starts_sibling(const rewriter *r, uint32_t at, uint32_t next)
{
    return kind_at(r, next) == '}' || (starts_line(r, next) && kind_at(r, next) >= TOKEN_WORD &&
                                       indent_of(r, next) <= indent_of(r, at));
}

/* Rewrites a macro call that no semicolon follows. Returns 0 if there is none at `at`. */
static uint32_t rewrite_macro_statement(rewriter *r, uint32_t at)
{
    uint32_t open = at + 1, next = step_over(r, open);
    bool is_sibling = starts_sibling(r, at, next);
    if (!is_sibling && kind_at(r, next) != '{' && kind_at(r, next) < TOKEN_WORD)
        return 0;
    c_rewrite_arguments(r, open);
    if (is_sibling) {
        c_blank(r, at, open + 1);
        c_replace(r, next - 1, next, ";");
    } else if (next == open + 2 || text_at(r, at).len < strlen("if")) {
        c_blank(r, at, next);
    } else {
        /* `for_each(item, list) f(item);` becomes a `while`, or an `if` for a short name. */
        c_replace(r, at, open, text_at(r, at).len < strlen("while") ? "if" : "while");
    }
    return next;
}

/* Whether a statement that starts with a name is a declaration that may hold macros. */
static bool starts_declaration(const rewriter *r, uint32_t at)
{
    if (opens_parentheses(r, at + 1)) {
        uint32_t name = step_over(r, at + 1);
        int after = kind_at(r, name + 1);
        bool is_declarator =
            kind_at(r, name) == TOKEN_WORD && (after == ';' || after == '=' || after == ',');
        return !starts_line(r, name) && (is_declarator || is_type_keyword(kind_at(r, name)));
    }
    at += kind_at(r, at) == TOKEN_SCOPE;
    while (kind_at(r, at) == TOKEN_WORD && kind_at(r, at = c_skip_angles(r, at + 1)) == TOKEN_SCOPE)
        at++;
    bool is_pointer = kind_at(r, at) == '*' && kind_at(r, at + 1) == TOKEN_WORD &&
                      kind_at(r, at + 2) == TOKEN_WORD;
    return kind_at(r, at) == TOKEN_WORD || is_type_keyword(kind_at(r, at)) || is_pointer;
}

static uint32_t rewrite_named_statement(rewriter *r, uint32_t at, uint32_t end,
                                        head_context context)
{
    int next = kind_at(r, at + 1);
    if (next == ':')
        return at + 2;
    bool opens_block = next == '{' && kind_at(r, step_over(r, at + 1)) != '.' &&
                       kind_at(r, step_over(r, at + 1)) != ';';
    if (opens_block || next == KEY_CONTROL || starts_sibling(r, at, at + 1)) {
        c_blank(r, at, at + 1);
        return at + 1;
    }
    if (starts_declaration(r, at))
        return rewrite_declaration(r, at, end, context);
    uint32_t after = opens_parentheses(r, at + 1) ? rewrite_macro_statement(r, at) : 0;
    return after ? after : rewrite_until_semicolon(r, at, end);
}

static uint32_t rewrite_statement(rewriter *r, uint32_t at, uint32_t end, head_context context)
{
    switch (kind_at(r, at)) {
    case '{':
        return c_rewrite_block(r, at, end);
    case KEY_CONTROL:
        at += 1 + (kind_at(r, at + 1) == KEY_SPECIFIER);
        if (!opens_parentheses(r, at))
            return at;
        c_rewrite_expression(r, at + 1, closer_of(r, at));
        return step_over(r, at);
    case KEY_BLOCK:
    case '}':
        return at + 1;
    case KEY_CASE:
        end = find(r, at, end, ':');
        c_rewrite_expression(r, at, find(r, at, end, TOKEN_ELLIPSIS));
        c_blank(r, find(r, at, end, TOKEN_ELLIPSIS), end); /* The grammars know no ranges. */
        return end + 1;
    case TOKEN_WORD:
    case TOKEN_SCOPE:
        return rewrite_named_statement(r, at, end, context);
    default:
        return is_type_keyword(kind_at(r, at)) ? rewrite_declaration(r, at, end, context)
                                               : rewrite_until_semicolon(r, at, end);
    }
}

static void rewrite_items(rewriter *r, uint32_t at, uint32_t end, head_context context)
{
    while (at < end) {
        uint32_t next = context.place == IN_BLOCK ? rewrite_statement(r, at, end, context)
                                                  : rewrite_member(r, at, end, context);
        at = MAX(next, at + 1);
    }
}

/* In a string, the grammar takes a backslash to continue the line only right before an LF. */
static void close_up_continuations(char *text, size_t len)
{
    for (char *at = text;
         (at = (char *)slice_find((slice){at, text + len - at}, SLICE("\\\r\n")));) {
        *at++ = ' ';
        *at++ = '\\';
    }
}

cg_status c_rewrite(char *text, size_t len, bool is_cpp, cg_error *err)
{
    rewriter r = {.text = {text, len}, .is_cpp = is_cpp};
    r.bytes = text;
    bool is_table = c_is_table(r.text); /* Its rows are no C until they are included. */
    cg_status status = c_list_tokens(&r, err);
    if (is_table)
        c_blank(&r, REWRITE_MARGIN, r.tokens.len - REWRITE_MARGIN);
    else if (status == CG_OK)
        rewrite_items(&r, REWRITE_MARGIN, r.tokens.len - REWRITE_MARGIN,
                      (head_context){.place = IN_FILE});
    close_up_continuations(text, len);
    vec_free(&r.tokens);
    return status;
}
