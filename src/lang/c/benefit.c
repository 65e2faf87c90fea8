/* benefit.c: whether an invocation is worth expanding, which costs its file a second parse.
 *
 * The plain facts have the names in a macro's arguments and body, and linking gives an invocation
 * the calls that the body makes by name. They lack what only both together show: a declaration, a
 * pasted name, a call of an argument. */
#include "lang/c/preprocessor.h"
#include "lang/c/rewrite.h"

enum {
    MAX_IDLE_TOKENS = 500,
    MAX_CONSTANT_BYTES = 200, /* A longer definition is not searched at each use. */
};

typedef struct {
    const macro_token *tokens;
    int count;
    const macro_site *site;
} view;

/* Past the end comes what follows the invocation. */
static int kind_of(const view *v, int at)
{
    return at == v->count ? v->site->after : at >= 0 && at < v->count ? v->tokens[at].kind : 0;
}

static bool is_sign_among(int kind, const char *signs)
{
    return kind < TOKEN_DIRECTIVE && char_is_among((char)kind, signs);
}

/* Whether other code may use the name: it is not reserved, nor made unique by a counter. */
static bool is_usable_name(const macro_token *t)
{
    bool is_reserved = t->text.ptr[0] == '_' && c_looks_like_macro(t->text);
    return t->kind == TOKEN_WORD && !is_reserved && !slice_contains(t->text, "__LINE__") &&
           !slice_contains(t->text, "__COUNTER__");
}

static bool may_end_type(int kind)
{
    return kind == TOKEN_WORD || kind == KEY_TYPE || kind == KEY_TAG || kind == KEY_USING ||
           kind == TOKEN_SCOPE || is_sign_among(kind, "*&>}~");
}

/* Whether the token at `at`, outside any brackets, is a name that is declared. */
static bool is_declared(const view *v, int at, int before)
{
    const macro_token *t = &v->tokens[at];
    int after = kind_of(v, at + 1);
    if (v->site->among != AMONG_DECLARATIONS && !t->written)
        return false; /* A local that only the macro knows of. */
    if (t->kind == KEY_OPERATOR)
        return true;
    if (t->kind == KEY_TAG && after == '{') /* An unnamed type, unless it is a variable's. */
        return slice_is(t->text, "enum") || kind_of(v, v->count - 1) != '}' ||
               v->site->after == ';';
    bool may_be_attribute = c_looks_like_macro(t->text) && !t->ends_argument && !t->is_pasted;
    return is_usable_name(t) && !may_be_attribute && may_end_type(before) &&
           (is_sign_among(after, "(;=[{,:") || after == KEY_ATTRIBUTE);
}

static bool declares(const view *v)
{
    bool in_attribute = false;
    for (int at = 0, depth = 0, before = TOKEN_END; at < v->count; at++) {
        int kind = kind_of(v, at);
        if (!depth && is_declared(v, at, before))
            return true;
        if (!depth)
            in_attribute = kind == KEY_ATTRIBUTE || (in_attribute && kind == '(');
        depth += is_sign_among(kind, "([{") - is_sign_among(kind, ")]}");
        if (!depth && !in_attribute && kind != KEY_SPECIFIER)
            before = kind;
    }
    return false;
}

/* `f(x)`, `(*f)(x)` or `new T` where an argument gives the name, or `(p)->f(x)` the object. */
static bool calls_argument(const view *v, int at)
{
    if (!v->tokens[at].ends_argument)
        return false;
    int next = at + 1, open = next + (kind_of(v, at - 1) == '*' && kind_of(v, next) == ')');
    if (is_usable_name(&v->tokens[at]) && ((open < v->count && kind_of(v, open) == '(') ||
                                           (at && slice_is(v->tokens[at - 1].text, "new"))))
        return true;
    while (kind_of(v, next) == ')')
        next++;
    int members = next;
    while ((kind_of(v, next) == TOKEN_ARROW || kind_of(v, next) == '.') &&
           kind_of(v, next + 1) == TOKEN_WORD)
        next += 2;
    return next > members && kind_of(v, next) == '(';
}

/* The use of a constant, which a name in capitals is, counts for too little. */
static bool is_pasted_name(const view *v, int at)
{
    const macro_token *t = &v->tokens[at];
    return t->is_pasted && is_usable_name(t) &&
           (kind_of(v, at + 1) == '(' || !c_looks_like_macro(t->text));
}

static bool is_made_call(const view *v, int at)
{
    const macro_token *t = &v->tokens[at];
    return !t->written && is_usable_name(t) &&
           is_sign_among(kind_of(v, at + 1), v->site->is_cpp ? "(<" : "(");
}

static bool is_given_name(const view *v, int at)
{
    return v->tokens[at].ends_argument && is_usable_name(&v->tokens[at]);
}

static bool is_any_name(const view *v, int at)
{
    return is_usable_name(&v->tokens[at]);
}

static bool is_brace_or_designator(const view *v, int at)
{
    return kind_of(v, at) == '{' || (kind_of(v, at) == '.' && kind_of(v, at + 2) == '=');
}

static bool has(const view *v, bool (*test)(const view *v, int at))
{
    for (int at = 0; at < v->count; at++)
        if (test(v, at))
            return true;
    return false;
}

static bool is_assertion(const replacement *made, slice name)
{
    return (made->quotes_argument && !made->invokes_argument) || slice_contains(name, "assert") ||
           slice_contains(name, "ASSERT");
}

static bool helps_statement(const view *v, const replacement *made)
{
    const macro_site *site = v->site;
    if (made->invokes_argument && has(v, is_made_call))
        return true;
    if (is_assertion(made, site->macro->text))
        return false;
    if (has(v, calls_argument) || declares(v))
        return true;

    /* In C++, what a call means depends on the scope and on the types of its arguments. */
    bool is_object = site->after == TOKEN_ARROW || site->after == '.';
    return site->macro->chosen->is_function &&
           (is_object || (site->is_cpp && has(v, is_made_call)));
}

bool c_is_worth_expanding(const replacement *made, const macro_site *site)
{
    const view v = {made->tokens.items, (int)made->tokens.len, site};
    const macro_name *macro = site->macro;
    if (site->after == '{' && slice_contains(macro->text, "TEST"))
        return false; /* It heads a test, which is known by the macro's text. */

    /* What is written in a function must not be lost to a macro that other builds may lack. */
    bool may_be_function = !c_macro_is_sure(macro) && !c_looks_like_macro(macro->text);
    if (site->among == AMONG_STATEMENTS && (site->drops_name || may_be_function))
        return false;

    /* A single word in the place of another only renames it. */
    if (has(&v, is_pasted_name) && (v.count > 1 || macro->chosen->is_function))
        return true;
    switch (site->among) {
    case AMONG_DECLARATIONS:
        return declares(&v) || has(&v, calls_argument);
    case AMONG_ENUMERATORS:
        return (site->before == TOKEN_WORD || is_sign_among(site->before, "{,)")) &&
               (v.count > 1 || macro->chosen->is_function) && has(&v, is_any_name);
    case AMONG_ELEMENTS:
        return has(&v, is_given_name) && (made->invokes_argument || !macro->chosen->is_function ||
                                          has(&v, is_brace_or_designator));
    default:
        return helps_statement(&v, made);
    }
}

bool c_may_be_worth_expanding(slice definition_text)
{
    if (slice_starts_with(definition_text, "(") || definition_text.len > MAX_CONSTANT_BYTES)
        return true;
    lexer body = {definition_text, .in_directive = true};
    for (int before = TOKEN_END, kind; (kind = c_next_token(&body).kind); before = kind)
        if (is_sign_among(kind, ";,{}") ||
            (before >= TOKEN_WORD && (kind == '(' || kind >= TOKEN_WORD)))
            return true;
    return false;
}

/* Empties the long bodies of functions: all of them, or only the idle. Gives whether all were. */
static bool empty_bodies(macro_tokens *tokens, bool only_idle)
{
    macro_token *all = tokens->items;
    uint32_t kept = 0, start = 0, bodies = 0, emptied = 0;
    bool is_idle = false;
    for (uint32_t at = 0, depth = 0; at < tokens->len; at++) {
        macro_token t = all[at];
        int before = kept ? all[kept - 1].kind : TOKEN_END;
        if (t.kind == '{' && !depth++) {
            start = kept + 1;
            bodies += is_idle = before == ')';
        }
        bool matters = t.kind == '(' ? before == TOKEN_WORD : t.kind == TOKEN_WORD && t.written;
        is_idle &= !only_idle || !matters;
        if (t.kind == '}' && depth && !--depth && is_idle && kept - start > MAX_IDLE_TOKENS) {
            kept = start;
            emptied++;
        }
        all[kept++] = t;
    }
    tokens->len = kept;
    return emptied && emptied == bodies;
}

void c_drop_idle_bodies(replacement *made, definition *of)
{
    if (made->status == REPLACED && empty_bodies(&made->tokens, true) && !made->invokes_argument)
        empty_bodies(&of->body, false);
}
