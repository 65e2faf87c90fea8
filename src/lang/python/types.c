/* types.c: annotations.
 *
 * Any part of an annotation may be quoted, and the grammar leaves strings whole. So annotations are
 * read from their text, by a small parser to which quotes are white space. It steps over calls,
 * which are then lowered from the tree like any others. */

#include "lang/python/python.h"

/* Deeper parts of a type are unknown. */
enum {
    MAX_TYPE_DEPTH = 32
};

typedef struct {
    lowering *lx;
    uint32_t at, end, depth;
} reader;

/* The names of `typing` that are syntax rather than classes. */
typedef enum {
    FORM_CLASS,
    FORM_UNKNOWN,
    FORM_NONE,
    FORM_SELF,
    FORM_UNION,
    FORM_FIRST, /* Stands for its first argument: `Final[int]` is `int`. */
    FORM_TYPE,
    FORM_TUPLE,
    FORM_CALLABLE,
    FORM_LITERAL,
} form;

static form form_named(slice name)
{
    static const struct {
        slice name;
        form form;
    } forms[] = {
#define FORM(name, form) {{name, sizeof(name) - 1}, FORM_##form}
        FORM("None", NONE),      FORM("Any", UNKNOWN),       FORM("Self", SELF),
        FORM("Optional", UNION), FORM("Union", UNION),       FORM("Annotated", FIRST),
        FORM("ClassVar", FIRST), FORM("Final", FIRST),       FORM("InitVar", FIRST),
        FORM("Required", FIRST), FORM("NotRequired", FIRST), FORM("ReadOnly", FIRST),
        FORM("type", TYPE),      FORM("Type", TYPE),         FORM("tuple", TUPLE),
        FORM("Tuple", TUPLE),    FORM("Callable", CALLABLE), FORM("Literal", LITERAL),
#undef FORM
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (slice_equals(name, forms[i].name))
            return forms[i].form;
    return FORM_CLASS;
}

/* Tokens. */

static char current(const reader *r)
{
    return r->at < r->end ? r->lx->prepared.ptr[r->at] : '\0';
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

static void skip_until(reader *r, char last)
{
    for (r->at++; current(r) && current(r) != last;)
        r->at += 1 + (current(r) == '\\' && last != '\n');
}

static char peek(reader *r)
{
    for (char c; (c = current(r)); r->at++) {
        if (c == '#')
            skip_until(r, '\n');
        else if ((unsigned char)c > ' ' && c != '\\' && c != '*' && !is_quote(c))
            return c;
    }
    return '\0';
}

static bool take(reader *r, char wanted)
{
    return peek(r) == wanted && ++r->at;
}

static slice take_word(reader *r)
{
    peek(r);
    uint32_t start = r->at;
    while (char_is_word(current(r)))
        r->at++;
    return slice_cut(r->lx->text, start, r->at);
}

/* Moves past the bracket that closes the one just taken. Quotes here are real strings. */
static void skip_to_close(reader *r)
{
    for (uint32_t open = 1; open && current(r); r->at++) {
        char c = current(r);
        if (is_quote(c) || c == '#')
            skip_until(r, c == '#' ? '\n' : c);
        open += (c == '[' || c == '(') - (c == ']' || c == ')');
    }
}

/* TypeVars. One is declared once and shared, so each generic definition that mentions it, like `def
 * f(x: T) -> T`, gets a type parameter of its own, whose bound is the TypeVar. */

/* An imported TypeVar shows only by the naming convention: T, _KT, ModelT, T_co. */
static bool is_type_variable(lowering *lx, slice name)
{
    if (map_get(&python_of(lx)->type_variables, builder_intern(lx->out, name)))
        return true;
    bool conventional = slice_ends_with(name, "T") || slice_ends_with(name, "_co") ||
                        slice_ends_with(name, "_contra");
    decl_id id = conventional ? builder_find(lx->out, PLACE_MODULE, name) : 0;
    return id && decl_at(lx, id)->kind == DECL_IMPORT;
}

static decl_id bind_type_variable(lowering *lx, slice name, op_id variable)
{
    uint32_t at = op_at(lx, variable)->at;
    decl_spec spec = {
        .kind = DECL_TYPE_PARAM, .flags = DECL_HIDDEN, .at = at, .extent = {at, at + name.len}};
    decl_id id = set_bases(lx, builder_declare(lx->out, &spec), LIST(lx, variable));
    map_put(&python_of(lx)->type_params, python_key(lx, current_id(lx), name), id);
    return id;
}

/* The parameter that a plain name stands for, or 0. */
static decl_id parameter_for(lowering *lx, slice name, op_id variable, bool is_variable)
{
    python_state *py = python_of(lx);
    for (decl_id in = current_id(lx); in && py->type_params.len; in = decl_at(lx, in)->parent) {
        decl_id found = map_get(&py->type_params, python_key(lx, in, name));
        if (found)
            return found;
    }
    bool binds = py->scope.generic && (is_variable || is_type_variable(lx, name));
    return binds ? bind_type_variable(lx, name, variable) : 0;
}

void python_bind_type_variables(lowering *lx, const node *subscript)
{
    each_field(argument, subscript, F_subscript) {
        const node *name = argument->kind == N_list_splat ? node_first_named(argument) : argument;
        op_id variable = with_role(lx, python_expression(lx, name), ROLE_TYPE);
        if (variable)
            parameter_for(lx, text_of(lx, name), variable, true);
    }
}

/* The parser. */

static op_id read_type(reader *r);

/* Reads up to and past the closing bracket. Sets *is_open if the last item is `...`. */
static list_id read_list(reader *r, bool *is_open)
{
    uint32_t mark = list_open(r->lx);
    while (peek(r) && peek(r) != ']' && peek(r) != ')') {
        *is_open = peek(r) == '.';
        list_add(r->lx, read_type(r));
        if (!take(r, ','))
            break;
    }
    skip_to_close(r);
    return list_close(r->lx, mark);
}

static op_id signature_of(lowering *lx, list_id arguments)
{
    const op *parameters = op_at(lx, list_nth(lx, arguments, 0));
    return emit_on(lx, OP_SIGNATURE, 0, list_nth(lx, arguments, 1),
                   parameters->kind == OP_TUPLE ? parameters->b : 0);
}

/* What follows the opening bracket of `generic[...]`. */
static op_id read_application(reader *r, form kind, op_id generic)
{
    lowering *lx = r->lx;
    if (kind == FORM_FIRST || kind == FORM_LITERAL) {
        op_id first = kind == FORM_FIRST     ? read_type(r)
                      : is_quote(current(r)) ? emit_builtin(lx, "str")
                                             : 0;
        skip_to_close(r);
        return first;
    }

    bool is_open = false;
    list_id arguments = read_list(r, &is_open);
    switch (kind) {
    case FORM_UNION:
        return emit_on(lx, OP_UNION, 0, 0, arguments);
    case FORM_TYPE:
        return emit_on(lx, OP_TYPEOF, 0, list_nth(lx, arguments, 0), 0);
    case FORM_TUPLE:
        return is_open ? python_generic_of(lx, "tuple", list_nth(lx, arguments, 0))
                       : emit_on(lx, OP_TUPLE, 0, 0, arguments);
    case FORM_CALLABLE:
        return signature_of(lx, arguments);
    default:
        return generic ? emit_on(lx, OP_APPLY, 0, generic, arguments) : 0;
    }
}

static op_id bare_form(lowering *lx, form kind, uint32_t at)
{
    switch (kind) {
    case FORM_NONE:
        return emit_const(lx, LITERAL_NULL, SLICE(""), at);
    case FORM_SELF:
        return hidden(lx, emit(lx, OP_SELF, ROLE_TYPE, at, current_id(lx), 0));
    default:
        return 0;
    }
}

/* Lowers the dotted name that `name` stands at. */
static op_id read_reference(reader name)
{
    lowering *lx = name.lx;
    slice word = take_word(&name);
    op_id id = python_name_at(lx, word, offset_of(lx, word), ROLE_READ);
    decl_id parameter = peek(&name) == '.' ? 0 : parameter_for(lx, word, id, false);
    while (take(&name, '.')) {
        word = take_word(&name);
        id = emit_member_at(lx, id, word, offset_of(lx, word), ROLE_READ);
    }
    with_role(lx, id, ROLE_TYPE);
    return parameter ? emit_local(lx, parameter, ROLE_TYPE) : id;
}

static op_id read_named(reader *r)
{
    reader start = *r;
    slice last = take_word(r), first = last;
    while (take(r, '.'))
        last = take_word(r);
    if (take(r, '(')) {
        skip_to_close(r);
        return 0;
    }

    form kind = form_named(last.ptr == first.ptr ? python_original_name(r->lx, last, NULL) : last);
    if (take(r, '['))
        return read_application(r, kind, kind == FORM_CLASS ? read_reference(start) : 0);

    /* Without brackets, names like `Type` and `Union` are as likely to be a project's classes. */
    bool is_bare_form = kind == FORM_UNKNOWN || kind == FORM_NONE || kind == FORM_SELF ||
                        kind == FORM_CALLABLE || slice_among(last, "type Final ClassVar");
    return is_bare_form ? bare_form(r->lx, kind, start.at) : read_reference(start);
}

static op_id read_operand(reader *r)
{
    bool is_open;
    if (take(r, '['))
        return emit_on(r->lx, OP_TUPLE, 0, 0, read_list(r, &is_open));
    if (take(r, '('))
        return emit_on(r->lx, OP_UNION, 0, 0, read_list(r, &is_open));
    while (take(r, '.'))
        continue;
    return char_is_word(peek(r)) ? read_named(r) : 0;
}

static op_id read_type(reader *r)
{
    if (r->depth >= MAX_TYPE_DEPTH)
        return 0;
    r->depth++;
    op_id type = read_operand(r);
    if (peek(r) == '|') {
        uint32_t mark = list_open(r->lx);
        list_add(r->lx, type);
        while (take(r, '|'))
            list_add(r->lx, read_operand(r));
        type = emit_on(r->lx, OP_UNION, 0, 0, list_close(r->lx, mark));
    }
    r->depth--;
    return type;
}

op_id python_type(lowering *lx, const node *annotation)
{
    if (!annotation)
        return 0;
    reader r = {lx, annotation->start, annotation->end, 0};
    op_id type = read_type(&r);

    const node *end = annotation + annotation->size;
    for (const node *n = annotation; n < end; n += n->kind == N_call ? n->size : 1) {
        if (n->kind == N_call)
            python_call(lx, n);
        else if (n->is_error)
            map_add(&python_of(lx)->lowered_errors, (uintptr_t)n);
    }
    return type;
}

void python_type_parameters(lowering *lx, const node *list)
{
    each_named(written, list) {
        reader r = {lx, written->start, written->end, 0};
        slice name = take_word(&r);
        decl_spec spec = spec_at(lx, DECL_TYPE_PARAM, name, 0);
        spec.extent = node_span(written);
        decl_id id = builder_declare(lx->out, &spec);
        map_put(&python_of(lx)->type_params, python_key(lx, current_id(lx), name), id);
        if (take(&r, ':'))
            set_bases(lx, id, LIST(lx, read_type(&r)));
    }
}

op_id python_generic_of(lowering *lx, const char *builtin, op_id argument)
{
    return argument ? emit_generic(lx, builtin, argument) : emit_builtin(lx, builtin);
}

op_id python_any_of(lowering *lx, op_id classes)
{
    const op *o = op_at(lx, classes);
    bool is_several = o->kind == OP_TUPLE || (o->kind == OP_MIX && o->sub == MIX_ARITHMETIC);
    return is_several ? emit_on(lx, OP_UNION, 0, 0, o->b) : classes;
}
