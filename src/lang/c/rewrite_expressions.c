/* rewrite_expressions.c: rewrites the macros in expressions, argument lists and lists in braces. */
#include "lang/c/rewrite.h"

enum {
    MIN_TABLE_TOKENS = 64 /* A list of literals with this many tokens is not worth parsing. */
};

/* Whether only a macro could take this argument: `char *`, `int n`, `.field = 1` or a bare `+`. */
static bool is_no_expression(const rewriter *r, uint32_t at, uint32_t end)
{
    int first = kind_at(r, at), second = kind_at(r, at + 1), last = kind_at(r, end - 1);
    if (first == '.' && second == TOKEN_WORD)
        return true;
    if (first == KEY_EXCEPTIONS)
        return second != '(';
    if (end == at + 1 && slice_ends_with(text_at(r, at), "_t"))
        return r->is_cpp; /* The C++ grammar takes `size_t` and the like for type keywords. */
    if (is_type_keyword(first))
        return !r->is_cpp || (last != ')' && last != '}');
    if (first == TOKEN_WORD && second == TOKEN_WORD && end == at + 2)
        return true;
    return last == '*' || last == '&' || last == '=' || last == '<' || last == ';' ||
           (end == at + 1 && first < TOKEN_DIRECTIVE);
}

void c_rewrite_arguments(rewriter *r, uint32_t open)
{
    uint32_t close = closer_of(r, open);
    for (uint32_t at = open + 1, end; at < close; at = end + 1) {
        for (end = at; end < close && kind_at(r, end) != ',';)
            end = kind_at(r, end) == TOKEN_WORD ? c_skip_angles(r, end + 1) : step_over(r, end);
        if (at == end)
            c_blank(r, at, at + 1);
        else if (is_no_expression(r, at, end))
            c_replace(r, at, end, "0");
        else
            c_rewrite_expression(r, at, end);
        if (end + 1 == close)
            c_blank(r, end, close);
    }
}

/* Whether parentheses hold a type with a macro in it, as in `(void USER *)`. */
static bool is_annotated_type(const rewriter *r, uint32_t open)
{
    bool has_neighbours = false; /* Two words in a row, as `void USER`. */
    for (uint32_t at = open + 1; at < closer_of(r, open); at++) {
        int kind = kind_at(r, at);
        if (kind == KEY_TYPEOF)
            return at == open + 1 || is_type_keyword(kind_at(r, at - 1)) || has_neighbours;
        if (kind != TOKEN_WORD && kind != '*' && !is_type_keyword(kind))
            return false;
        has_neighbours |= kind != '*' && kind_at(r, at + 1) >= TOKEN_WORD;
    }
    return has_neighbours;
}

static void rewrite_parentheses(rewriter *r, uint32_t open)
{
    int before = kind_at(r, open - 1);
    /* As in `function<R(A)>` or `R (*)(A)`. */
    bool in_function_type = (r->is_cpp && kind_at(r, open - 2) == '<') ||
                            (kind_at(r, open + 1) == '*' && kind_at(r, open + 2) == ')');
    /* As in `[](T a)`, `f(T a)`, `int (T a)` or `(*f)(T a)`. */
    bool may_be_parameters = before == ']' || before == TOKEN_WORD || before == KEY_TYPE ||
                             (before == ')' && kind_at(r, open - 3) == '*');
    if (before == TOKEN_WORD && !in_function_type)
        c_rewrite_arguments(r, open);
    else if (!may_be_parameters && is_annotated_type(r, open))
        c_rewrite_head(r, open + 1, (head_context){.place = IN_CAST});
    else
        c_rewrite_expression(r, open + 1, closer_of(r, open));
}

/* Whether the macro at `at` expands to list elements and their commas, as in `{ COMMON 1, 2 }`. */
static bool lacks_comma(const rewriter *r, uint32_t at)
{
    if (kind_at(r, at) != TOKEN_WORD)
        return false;
    uint32_t next = skip_macro(r, at);
    int kind = kind_at(r, next);
    if (kind == '.')
        return starts_line(r, next) && kind_at(r, next + 2) != '(';
    return kind == TOKEN_WORD || kind == TOKEN_NUMBER ||
           ((kind == '{' || kind == '[') && starts_line(r, next));
}

/* Whether a macro follows the enumerator, as in `OLD DEPRECATED = 1`. */
static bool has_attribute(const rewriter *r, uint32_t enumerator)
{
    return kind_at(r, enumerator + 1) == TOKEN_WORD && !starts_line(r, enumerator + 1);
}

static bool is_table_of_literals(rewriter *r, uint32_t open)
{
    uint32_t close = closer_of(r, open);
    r->next_word = MAX(r->next_word, open);
    while (r->next_word < close && kind_at(r, r->next_word) < TOKEN_WORD)
        r->next_word++;
    return r->next_word >= close && close - open > MIN_TABLE_TOKENS;
}

void c_rewrite_list(rewriter *r, uint32_t open, bool is_enum)
{
    uint32_t close = closer_of(r, open);
    if (is_table_of_literals(r, open)) {
        c_blank(r, open + 1, close);
        return;
    }
    for (uint32_t at = open + 1, end; at < close; at = end + 1) {
        end = find(r, at, close, ',');
        for (; lacks_comma(r, at) && !(is_enum && has_attribute(r, at)); at = skip_macro(r, at))
            c_blank(r, at, skip_macro(r, at));
        if (is_enum && has_attribute(r, at))
            c_blank(r, at + 1, skip_macro(r, at + 1));
        if (is_enum && kind_at(r, at + 1) == '(')
            c_blank(r, at, MIN(end + 1, close));
        else
            c_rewrite_expression(r, at, end);
    }
}

static void rewrite_braces(rewriter *r, uint32_t open)
{
    uint32_t close = closer_of(r, open);
    int first = kind_at(r, open + 1);
    if (first == KEY_CONTROL || first == KEY_BLOCK || find(r, open + 1, close, ';') < close)
        c_rewrite_block(r, open, close);
    else
        c_rewrite_list(r, open, false);
}

/* Blanks the macros among strings that stand side by side, as in `LEVEL "at " STR(line)`. */
static uint32_t rewrite_strings(rewriter *r, uint32_t at, uint32_t end)
{
    uint32_t stop = at;
    bool has_string = false;
    for (int kind; stop < end && ((kind = kind_at(r, stop)) == TOKEN_STRING || kind == TOKEN_WORD);
         stop = kind == TOKEN_WORD ? skip_macro(r, stop) : stop + 1)
        has_string |= kind == TOKEN_STRING;
    /* Three names in a row, as in `RED BOLD RESET`, are taken for string macros. Keep the first. */
    if (!has_string && kind_at(r, at + 1) == TOKEN_WORD && kind_at(r, at + 2) == TOKEN_WORD) {
        c_blank(r, at + 1, stop);
        return stop;
    }
    for (uint32_t i = at, next; i < stop; i = next) {
        next = kind_at(r, i) == TOKEN_WORD ? skip_macro(r, i) : i + 1;
        if (has_string && kind_at(r, i) == TOKEN_WORD)
            c_blank(r, i, next);
        else if (next > i + 1)
            rewrite_parentheses(r, i + 1);
    }
    return stop;
}

/* Simplifies valid uses of a few keywords that the grammars fail on. */
static void rewrite_keyword(rewriter *r, uint32_t at)
{
    slice word = text_at(r, at);
    if (slice_contains(word, "lignof")) { /* `alignof`, `_Alignof` or `__alignof__`. */
        c_replace(r, at, at + 1, "sizeof");
    } else if (slice_is(word, "offsetof") && opens_parentheses(r, at + 1)) {
        uint32_t close = closer_of(r, at + 1);
        c_blank(r, find(r, at + 2, close, ',') + 2, close); /* `(T, a.b[1])` becomes `(T, a)`. */
    } else if (slice_is(word, "typename")) {
        c_blank(r, at, at + 1);
    } else if (slice_is(word, "delete") && kind_at(r, at + 1) == '[') {
        c_blank(r, at + 1, step_over(r, at + 1));
    } else if (slice_is(word, "new")) { /* `new T *[n]` becomes `new T [n]`. */
        uint32_t star = at + 1;
        while (kind_at(r, star) == TOKEN_WORD || kind_at(r, star) == TOKEN_SCOPE ||
               is_type_keyword(kind_at(r, star)))
            star = c_skip_angles(r, star + 1);
        for (; kind_at(r, star) == '*'; star++)
            c_blank(r, star, star + 1);
    }
}

void c_rewrite_expression(rewriter *r, uint32_t at, uint32_t end)
{
    while (at < end) {
        int kind = kind_at(r, at);
        if (kind == TOKEN_WORD || kind == TOKEN_STRING) {
            at = rewrite_strings(r, at, end);
            continue;
        }
        if (kind == KEY_OTHER || kind == KEY_SPECIFIER)
            rewrite_keyword(r, at);
        else if (kind == '(' && closer_of(r, at))
            rewrite_parentheses(r, at);
        else if (kind == '{' && closer_of(r, at))
            rewrite_braces(r, at);
        else if (closer_of(r, at))
            c_rewrite_expression(r, at + 1, closer_of(r, at));
        at = step_over(r, at);
    }
}
