#include "lang/c/tables.h"

#include "lang/c/conditions.h"
#include "lang/c/rewrite.h"

/* Whether a table may have the directive. `depth` counts the open `#if`s. */
static bool admits_directive(const lexer *file, token directive, int *depth)
{
    lexer line = c_directive_lexer(file, directive);
    switch (c_read_directive(&line)) {
    case DIRECTIVE_INCLUDE:
        return false;
    case DIRECTIVE_DEFINE:
        return *depth > 0;
    case DIRECTIVE_IF:
    case DIRECTIVE_IF_NEVER:
        ++*depth;
        return !c_is_include_guard(line, *file);
    case DIRECTIVE_ENDIF:
        --*depth;
        return true;
    default:
        return !slice_is(token_text(line.text, c_next_token(&line)), "once");
    }
}

/* A row is `NAME(...)`, `{...}` or `NAME,`. The text may end in the middle of one. */
bool c_is_table(slice text)
{
    lexer file = {.text = text};
    int conditions = 0, brackets = 0, before = ',';
    slice last_name = {0};
    bool has_row = false, has_name = false;
    for (token t; (t = c_next_token(&file)).kind != TOKEN_END;) {
        if (t.kind == TOKEN_DIRECTIVE) {
            if (!admits_directive(&file, t, &conditions))
                return false;
            continue;
        }
        bool fits = before == TOKEN_WORD ? t.kind == '(' || t.kind == ','
                    : t.kind == '{'      ? before == ',' || before == ';'
                                         : t.kind == TOKEN_WORD || t.kind == ',' || t.kind == ';';
        if (!brackets && t.kind == TOKEN_WORD) {
            /* `API(int) f(void)` is no pair of rows. */
            slice name = token_text(text, t);
            fits &= before != ')' || c_looks_like_macro(name) || slice_equals(name, last_name);
            last_name = name;
        }
        if (!brackets && !fits)
            return false;
        brackets += (t.kind == '(' || t.kind == '{') - (t.kind == ')' || t.kind == '}');
        has_name |= t.kind == TOKEN_WORD;
        has_row |= !brackets && t.kind != TOKEN_WORD;
        before = t.kind;
    }
    return has_row && has_name;
}

bool c_recognizes_fragment(slice start)
{
    if (c_is_table(start))
        return true;
    lexer file = {.text = start};
    int before = c_next_token(&file).kind;
    if (before != TOKEN_DIRECTIVE && before < TOKEN_WORD)
        return false;
    bool has_type = false, has_statement = false;
    for (int kind; (kind = c_next_token(&file).kind) != TOKEN_END; before = kind) {
        has_type |=
            (before == KEY_TYPE || before == KEY_TAG) && (kind == TOKEN_WORD || kind == '*');
        has_statement |= (before == ';' && kind == '}') || (before == ')' && kind == ';');
    }
    return has_type && has_statement;
}
