/* jsdoc_types.c: parses the types of doc comments, in TypeScript's and Closure's notations.
 *
 * It never fails: what it cannot read is an unknown type, and the rest of the text is dropped. */
#include "lang/javascript/javascript.h"

enum {
    MAX_TYPE_DEPTH = 32
};

typedef struct {
    lowering *lx;
    slice rest;
    uint32_t depth;
} type_parser;

static void advance(slice *rest, size_t count)
{
    *rest = slice_cut(*rest, count, rest->len);
}

static char peek(slice *rest)
{
    js_doc_skip_space(rest);
    return rest->len ? rest->ptr[0] : '\0';
}

void js_doc_skip_space(slice *rest)
{
    size_t i = 0;
    for (bool starts_line = false; i < rest->len; i++) {
        char c = rest->ptr[i];
        if (c == '\n' || c == '\r')
            starts_line = true;
        else if (c == '*' && starts_line)
            starts_line = false;
        else if (c != ' ' && c != '\t')
            break;
    }
    advance(rest, i);
}

slice js_doc_take_word(slice *rest)
{
    js_doc_skip_space(rest);
    slice word = {rest->ptr, 0};
    while (word.len < rest->len && char_is_word_or_dollar(rest->ptr[word.len]))
        word.len++;
    advance(rest, word.len);
    return word;
}

slice js_doc_take_string(slice *rest)
{
    char quote = peek(rest);
    slice content = {rest->ptr, 0};
    if (quote == '"' || quote == '\'' || quote == '`') {
        advance(rest, 1);
        slice_next(rest, quote, &content);
    }
    return content;
}

bool js_doc_take(slice *rest, const char *token)
{
    if (peek(rest) != token[0] || !slice_starts_with(*rest, token))
        return false;
    size_t len = strlen(token);
    if (char_is_word_or_dollar(token[0]) && len < rest->len &&
        char_is_word_or_dollar(rest->ptr[len]))
        return false;
    advance(rest, len);
    return true;
}

slice js_doc_take_bracketed(slice *rest)
{
    size_t end = 0;
    for (int depth = 0; end < rest->len; end++) {
        char c = rest->ptr[end];
        depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
        if (!depth)
            break;
    }
    slice inside = slice_cut(*rest, 1, end);
    advance(rest, end + 1);
    return inside;
}

static op_id parse_type(type_parser *p);

static type_parser enter_brackets(type_parser *p)
{
    return (type_parser){p->lx, js_doc_take_bracketed(&p->rest), p->depth};
}

/* Takes `name:` or `name?:` if that comes next. */
static slice take_label(type_parser *p)
{
    slice ahead = p->rest;
    js_doc_take(&ahead, "...");
    slice name = js_doc_take_word(&ahead);
    if (!name.len)
        name = js_doc_take_string(&ahead);
    js_doc_take(&ahead, "?");
    if (!js_doc_take(&ahead, ":"))
        return (slice){0};
    p->rest = ahead;
    return name;
}

/* Parameters, tuple elements or type arguments. */
static list_id parse_list(type_parser *p)
{
    uint32_t mark = list_open(p->lx);
    while (peek(&p->rest)) {
        slice label = take_label(p);
        op_id type = parse_type(p);
        if (!slice_is(label, "this") && !slice_is(label, "new"))
            list_add(p->lx, type);
        if (!js_doc_take(&p->rest, ","))
            break;
    }
    return list_close(p->lx, mark);
}

static op_id parse_signature(type_parser *p, type_parser parameters, bool has_result)
{
    list_id types = parse_list(&parameters);
    op_id result = has_result ? parse_type(p) : 0;
    return emit_on(p->lx, OP_SIGNATURE, 0, result, types);
}

static op_id parse_parenthesized(type_parser *p)
{
    type_parser inside = enter_brackets(p);
    return js_doc_take(&p->rest, "=>") ? parse_signature(p, inside, true) : parse_type(&inside);
}

static void parse_member(type_parser *p, decl_id parent)
{
    js_doc_take(&p->rest, "readonly");
    bool is_index = peek(&p->rest) == '[';
    slice name = is_index                                 ? js_doc_take_bracketed(&p->rest)
                 : char_is_word_or_dollar(peek(&p->rest)) ? js_doc_take_word(&p->rest)
                                                          : js_doc_take_string(&p->rest);
    decl_spec spec = spec_at(p->lx, DECL_FIELD, name, DECL_HIDDEN);
    if (is_index)
        spec.name = SLICE(JS_INDEX_MEMBER);
    js_doc_take(&p->rest, "?");
    if (peek(&p->rest) == '(') {
        type_parser parameters = enter_brackets(p);
        spec.type = parse_signature(p, parameters, js_doc_take(&p->rest, ":"));
    } else if (js_doc_take(&p->rest, ":")) {
        spec.type = parse_type(p);
    }
    spec.parent = parent;
    if (name.len)
        builder_declare(p->lx->out, &spec);
}

static op_id parse_object(type_parser *p)
{
    type_parser inside = enter_brackets(p);
    decl_spec spec = spec_at(p->lx, DECL_INTERFACE, inside.rest, DECL_HIDDEN);
    spec.name.len = 0;
    decl_id id = builder_declare(p->lx->out, &spec);
    do
        parse_member(&inside, id);
    while (js_doc_take(&inside.rest, ",") || js_doc_take(&inside.rest, ";"));
    return emit_decl(p->lx, id);
}

/* `a.b.C` or `import("m").C`, given its first word. Leaves the last in *name. */
static op_id parse_path(type_parser *p, slice *name, name_role role)
{
    lowering *lx = p->lx;
    op_id path;
    if (slice_is(*name, "import") && peek(&p->rest) == '(') {
        slice inside = js_doc_take_bracketed(&p->rest), specifier = js_doc_take_string(&inside);
        path = emit_import(lx, specifier, offset_of(lx, specifier), false);
    } else {
        path = emit_name_at(lx, *name, offset_of(lx, *name), role);
    }
    while (js_doc_take(&p->rest, ".") && char_is_word_or_dollar(peek(&p->rest))) {
        if (role == ROLE_TYPE && op_at(lx, path)->kind != OP_IMPORT)
            with_role(lx, path, ROLE_QUALIFIER);
        *name = js_doc_take_word(&p->rest);
        path = emit_member_at(lx, path, *name, offset_of(lx, *name), role);
    }
    return path;
}

static op_id parse_named(type_parser *p)
{
    lowering *lx = p->lx;
    slice name = js_doc_take_word(&p->rest);
    if (slice_is(name, "function") && peek(&p->rest) == '(') {
        type_parser parameters = enter_brackets(p);
        return parse_signature(p, parameters, js_doc_take(&p->rest, ":"));
    }
    if (slice_is(name, "typeof")) {
        name = js_doc_take_word(&p->rest);
        return emit_on(lx, OP_TYPEOF, 0, parse_path(p, &name, ROLE_READ), 0);
    }
    if (slice_is(name, "this"))
        return hidden(lx, emit(lx, OP_SELF, ROLE_TYPE, offset_of(lx, name), current_id(lx), 0));

    bool is_record = slice_is(name, "Object") || slice_is(name, "object");
    op_id type;
    if (is_record && (js_doc_take(&p->rest, ".") || peek(&p->rest) == '<'))
        type = emit_builtin(lx, "Record");
    else if (!js_keyword_type(lx, name, &type))
        type = parse_path(p, &name, ROLE_TYPE);
    if (!js_doc_take(&p->rest, "<"))
        return type;
    list_id arguments = parse_list(p);
    js_doc_take(&p->rest, ">");
    return js_apply(lx, name, type, arguments);
}

static op_id parse_primary(type_parser *p)
{
    char next = peek(&p->rest);
    switch (next) {
    case '(':
        return parse_parenthesized(p);
    case '{':
        return parse_object(p);
    case '[': {
        type_parser inside = enter_brackets(p);
        return emit_on(p->lx, OP_TUPLE, 0, 0, parse_list(&inside));
    }
    case '"':
    case '\'':
    case '`':
        js_doc_take_string(&p->rest);
        return emit_builtin(p->lx, "String");
    case '*':
        advance(&p->rest, 1);
        return 0;
    default:
        if (next != '-' && !char_is_digit(next))
            return parse_named(p);
        js_doc_take(&p->rest, "-");
        js_doc_take_word(&p->rest);
        return emit_builtin(p->lx, "Number");
    }
}

static op_id parse_subscript(type_parser *p, op_id type)
{
    lowering *lx = p->lx;
    type_parser inside = enter_brackets(p);
    char first = peek(&inside.rest);
    if (!first)
        return emit_generic(lx, "Array", type);
    uint32_t at = offset_of(lx, inside.rest);
    slice key = js_doc_take_string(&inside.rest);
    if (key.len)
        return js_lookup_type(lx, type, emit_const(lx, LITERAL_STRING, key, at));
    if (char_is_digit(first))
        return js_lookup_type(lx, type, emit_const(lx, LITERAL_INT, inside.rest, at));
    parse_type(&inside);
    return js_lookup_type(lx, type, 0);
}

static op_id parse_operand(type_parser *p)
{
    static const char *const prefixes[] = {"...", "?", "!", "readonly", "new", "asserts", "infer"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        js_doc_take(&p->rest, prefixes[i]);
    bool is_key = js_doc_take(&p->rest, "keyof");
    op_id type = parse_primary(p);
    while (peek(&p->rest) == '[')
        type = parse_subscript(p, type);
    js_doc_take(&p->rest, "=");
    return is_key ? emit_builtin(p->lx, "String") : type;
}

static op_id parse_union(type_parser *p)
{
    uint32_t mark = list_open(p->lx);
    js_doc_take(&p->rest, "|");
    do
        list_add(p->lx, parse_operand(p));
    while (js_doc_take(&p->rest, "|") || js_doc_take(&p->rest, "&"));
    return emit_if_several(p->lx, OP_UNION, list_close(p->lx, mark));
}

/* What follows `T extends`: the type is either of the two outcomes. */
static op_id parse_conditional(type_parser *p)
{
    parse_union(p);
    uint32_t mark = list_open(p->lx);
    if (js_doc_take(&p->rest, "?"))
        list_add(p->lx, parse_type(p));
    if (js_doc_take(&p->rest, ":"))
        list_add(p->lx, parse_type(p));
    return emit_if_several(p->lx, OP_UNION, list_close(p->lx, mark));
}

static bool take_predicate_subject(type_parser *p)
{
    slice ahead = p->rest;
    if (!js_doc_take_word(&ahead).len || !js_doc_take(&ahead, "is"))
        return false;
    p->rest = ahead;
    return true;
}

static op_id parse_type(type_parser *p)
{
    if (p->depth == MAX_TYPE_DEPTH) {
        advance(&p->rest, p->rest.len);
        return 0;
    }
    p->depth++;
    bool is_predicate = take_predicate_subject(p);
    op_id type = parse_union(p);
    if (js_doc_take(&p->rest, "extends"))
        type = parse_conditional(p);
    p->depth--;
    return is_predicate ? emit_generic(p->lx, JS_PREDICATE, type) : type;
}

op_id js_doc_type(lowering *lx, slice text)
{
    return text.len ? parse_type(&(type_parser){lx, text, 0}) : 0;
}
