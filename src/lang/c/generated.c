/* generated.c: declares the functions that a macro of the same file defines where it is used.
 *
 *   #define GETTER(field) int get_##field(point *p) { return p->field; }
 *   GETTER(x)
 *
 * Only the names are worked out. The calls in the bodies count as the macro's. */
#include "lang/c/lowering.h"

enum {
    MAX_MACRO_BYTES = 4096, /* A definition is read again for each use. */
    MAX_ARGUMENTS = 16,
    MAX_NAME = 200,
};

typedef struct {
    slice words[MAX_ARGUMENTS]; /* Empty for an item of several tokens. */
    uint32_t count;
} word_list;

/* Reads a list in parentheses. False if none follows. */
static bool read_list(lexer *in, word_list *out)
{
    if (c_next_token(in).kind != '(')
        return false;
    *out = (word_list){0};
    for (int depth = 1, length = 0; depth;) {
        token t = c_next_token(in);
        if (t.kind == TOKEN_END)
            return false;
        depth += (t.kind == '(') - (t.kind == ')');
        if (!depth || (depth == 1 && t.kind == ',')) {
            out->count += out->count < MAX_ARGUMENTS;
            length = 0;
        } else if (out->count < MAX_ARGUMENTS) {
            out->words[out->count] = length++ ? (slice){0} : token_text(in->text, t);
        }
    }
    return true;
}

typedef struct {
    word_list parameters, arguments;
    char name[MAX_NAME];
    size_t len;
    bool is_known, has_argument;
} macro_call;

static void paste(macro_call *e, slice word)
{
    for (uint32_t i = 0; i < MIN(e->parameters.count, e->arguments.count); i++) {
        if (slice_equals(word, e->parameters.words[i])) {
            word = e->arguments.words[i];
            e->has_argument = true;
            break;
        }
    }
    e->is_known &= word.len && char_is_word_or_dollar(word.ptr[0]) && e->len + word.len <= MAX_NAME;
    if (e->is_known) {
        memcpy(e->name + e->len, word.ptr, word.len);
        e->len += word.len;
    }
}

static void declare_function(lowering *lx, slice name, span use, bool is_static)
{
    bool is_member = in_class(lx);
    decl_flags flags = !is_static  ? state_of(lx)->member_flags
                       : is_member ? DECL_STATIC
                                   : DECL_INTERNAL;
    flags |= c_group_at(lx, use.start) ? DECL_CONDITIONAL : 0;
    decl_spec spec = {is_member ? DECL_METHOD : DECL_FUNCTION, flags, name, use.start, use};
    builder_enter(lx->out, builder_declare(lx->out, &spec));
    builder_declare(lx->out,
                    &(decl_spec){DECL_PARAM, DECL_VARIADIC, .at = use.start, .extent = use});
    builder_leave(lx->out);
}

/* Declares each function in a macro's body: a name, parentheses and a brace, outside any
 * brackets. */
static void expand(lowering *lx, lexer *body, macro_call *e, span use)
{
    slice function = {0};
    bool is_static = false;
    int depth = 0, before = TOKEN_END;
    for (token t; (t = c_next_token(body)).kind != TOKEN_END; before = t.kind) {
        if (!depth && (t.kind == TOKEN_WORD || t.kind == TOKEN_NUMBER)) {
            if (before != '#') {
                e->len = 0;
                e->has_argument = false;
                e->is_known = before != TOKEN_SCOPE;
            }
            paste(e, token_text(body->text, t));
        } else if (!depth && t.kind == '(' && before == TOKEN_WORD && !function.len &&
                   e->is_known && e->has_argument) {
            function = (slice){arena_memdup(lx->pool, e->name, e->len), e->len};
        } else if (!depth && (t.kind == '{' || t.kind == ';')) {
            if (function.len && t.kind == '{' && before != '=')
                declare_function(lx, function, use, is_static);
            function.len = 0;
            is_static = false;
        }
        is_static |= !depth && slice_is(token_text(body->text, t), "static");
        depth += (t.kind == '(' || t.kind == '{') - (t.kind == ')' || t.kind == '}');
    }
}

void c_declare_generated(lowering *lx, token use)
{
    decl_id id = builder_find(lx->out, PLACE_MODULE, token_text(lx->text, use));
    const decl *macro = decl_at(lx, id);
    if (macro->kind != DECL_MACRO || macro->extent.end - macro->at > MAX_MACRO_BYTES)
        return;
    bool is_cpp = state_of(lx)->is_cpp;
    lexer definition = {slice_cut(lx->text, 0, macro->extent.end), macro->at, is_cpp, true};
    lexer call = {slice_cut(lx->text, 0, use.end + MAX_MACRO_BYTES), use.end, is_cpp, true};
    c_next_token(&definition);
    macro_call e = {0};
    if (read_list(&definition, &e.parameters) && read_list(&call, &e.arguments))
        expand(lx, &definition, &e, (span){use.start, call.at});
}
