#include "lang/common/lower.h"

#include "base/utf8.h"

#include <ctype.h>
#include <stdio.h>

decl_spec spec_of(const lowering *lx, decl_kind kind, const node *name, const node *whole,
                  decl_flags flags)
{
    return (decl_spec){
        .kind = kind,
        .flags = flags,
        .name = text_of(lx, name),
        .at = node_start(name ? name : whole),
        .extent = node_span(whole ? whole : name),
    };
}

decl_id declare(lowering *lx, decl_kind kind, const node *name, const node *whole, decl_flags flags)
{
    decl_spec spec = spec_of(lx, kind, name, whole, flags);
    return builder_declare(lx->out, &spec);
}

decl_spec spec_at(const lowering *lx, decl_kind kind, slice name, decl_flags flags)
{
    uint32_t at = offset_of(lx, name);
    return (decl_spec){
        .kind = kind, .flags = flags, .name = name, .at = at, .extent = {at, at + name.len}};
}

decl_id declare_typed(lowering *lx, decl_spec spec, op_id type)
{
    spec.type = type;
    return builder_declare(lx->out, &spec);
}

decl_id declare_variable(lowering *lx, const node *name, const node *whole, op_id type, op_id value)
{
    decl_id id = declare_typed(lx, spec_of(lx, DECL_VARIABLE, name, whole, 0), type);
    return initialise(lx, id, value);
}

decl_id declare_wildcard(lowering *lx, decl_spec spec, op_id module)
{
    spec.name = SLICE("*");
    spec.flags |= DECL_WILDCARD;
    return declare_typed(lx, spec, module);
}

decl_id set_type(lowering *lx, decl_id id, op_id type)
{
    decl_at(lx, id)->type = type;
    return id;
}

decl_id set_bases(lowering *lx, decl_id id, list_id bases)
{
    if (bases)
        detail_at(lx, id)->bases = bases;
    return id;
}

/* The line breaks between two places, up to 2, or -1 if more than white space comes first. */
static int breaks_between(const lowering *lx, uint32_t from, uint32_t to)
{
    const char *text = lx->prepared.ptr;
    int breaks = from && text[from - 1] == '\n'; /* Some grammars end a comment after its LF. */
    for (uint32_t i = from; i < to && breaks < 2; i++) {
        if ((unsigned char)text[i] > ' ')
            return -1;
        breaks += text[i] == '\n';
    }
    return breaks;
}

static bool starts_its_line(const lowering *lx, uint32_t offset)
{
    const char *text = lx->prepared.ptr;
    while (offset && (text[offset - 1] == ' ' || text[offset - 1] == '\t'))
        offset--;
    return !offset || text[offset - 1] == '\n' || slice_is((slice){text, offset}, UTF8_BOM);
}

span comments_above(const lowering *lx, uint32_t offset)
{
    span run = {0};
    for (uint32_t i = count_up_to(&lx->tree->comments, end, offset); i--; offset = run.start) {
        span comment = lx->tree->comments.items[i];
        int breaks = breaks_between(lx, comment.end, offset);
        bool is_block = slice_starts_with(text_in(lx, comment), "/*");
        if (breaks < 0 || breaks > 1 || !starts_its_line(lx, comment.start) ||
            (is_block && run.end))
            break;
        run = (span){comment.start, run.end ? run.end : comment.end};
        if (is_block)
            break;
    }
    return run;
}

void describe(lowering *lx, decl_id id, const node *body)
{
    span doc = comments_above(lx, decl_at(lx, id)->extent.start);
    if (doc.end)
        detail_at(lx, id)->doc = doc;
    if (body)
        detail_at(lx, id)->signature_end = body->start;
}

void measure(lowering *lx, decl_id id, const node *function)
{
    complexity_measure(function, lx->lang->classify, detail_at(lx, id));
}

decl_id initialise(lowering *lx, decl_id id, op_id value)
{
    if (value)
        emit_assign(lx, emit_local(lx, id, ROLE_WRITE), value);
    return id;
}

op_id emit_on(lowering *lx, op_kind kind, int sub, op_id a, uint32_t b)
{
    op_id first = !a && op_shapes[kind].b == OPERAND_LIST ? list_nth(lx, b, 0) : a;
    return emit(lx, kind, sub, op_at(lx, first)->at, a, b);
}

op_id emit_copy(lowering *lx, op_id id)
{
    return id ? hidden(lx, builder_emit(lx->out, *op_at(lx, id))) : 0;
}

op_id emit_name(lowering *lx, const node *name, name_role role)
{
    return emit_name_at(lx, text_of(lx, name), node_start(name), role);
}

op_id emit_name_at(lowering *lx, slice name, uint32_t at, name_role role)
{
    if (!name.len)
        return 0;
    return emit(lx, OP_NAME, role, at, current_id(lx), builder_intern(lx->out, name));
}

op_id emit_member(lowering *lx, op_id object, const node *name, name_role role)
{
    return emit_member_at(lx, object, text_of(lx, name), node_start(name), role);
}

op_id emit_member_at(lowering *lx, op_id object, slice name, uint32_t at, name_role role)
{
    return name.len ? emit(lx, OP_MEMBER, role, at, object, builder_intern(lx->out, name)) : 0;
}

void emit_quoted_member(lowering *lx, op_id object, slice name)
{
    op_id id =
        object && name.len ? emit_member_at(lx, object, name, offset_of(lx, name), ROLE_READ) : 0;
    if (id)
        op_at(lx, id)->flags |= OP_HIDDEN | OP_QUOTED;
}

op_id emit_receiver(lowering *lx, op_kind kind, const node *keyword, name_role role)
{
    string_id name = intern_node(lx, keyword);
    return emit(lx, kind, role, node_start(keyword), current_id(lx), name);
}

op_id emit_builtin(lowering *lx, const char *name)
{
    return hidden(lx,
                  emit(lx, OP_BUILTIN, ROLE_READ, 0, 0, builder_intern(lx->out, slice_of(name))));
}

op_id shared_builtin(lowering *lx, slice name)
{
    string_id id = builder_intern(lx->out, name);
    op_id *slot = lx->shared_builtins, *last = slot + LOWER_MAX_SHARED_BUILTINS - 1;
    while (*slot && op_at(lx, *slot)->b != id && slot < last)
        slot++;
    if (!*slot || op_at(lx, *slot)->b != id)
        *slot = hidden(lx, emit(lx, OP_BUILTIN, ROLE_READ, 0, 0, id));
    return *slot;
}

op_id emit_local(lowering *lx, decl_id id, name_role role)
{
    return hidden(lx, emit(lx, OP_LOCAL, role, decl_at(lx, id)->at, id, 0));
}

op_id emit_decl(lowering *lx, decl_id id)
{
    return emit(lx, OP_DECL, 0, decl_at(lx, id)->at, id, 0);
}

op_id emit_import(lowering *lx, slice specifier, uint32_t at, inclusion textual)
{
    return emit(lx, OP_IMPORT, ROLE_IMPORT, at, builder_add_import(lx->out, specifier, textual), 0);
}

/* A template is cut short like any string, so each name after a dot or a bar is kept apart. */
static void emit_template_names(lowering *lx, slice text, uint32_t at)
{
    for (size_t start = 1, end; start < text.len; start = end + 1) {
        for (end = start;
             end < text.len && (isalnum((unsigned char)text.ptr[end]) || text.ptr[end] == '_');)
            end++;
        if (end > start && (text.ptr[start - 1] == '.' || text.ptr[start - 1] == '|'))
            hidden(lx, emit_const(lx, LITERAL_STRING, slice_cut(text, start, end), at));
    }
}

op_id emit_typed_const(lowering *lx, literal_kind kind, slice text, uint32_t at, op_id type)
{
    if (kind == LITERAL_STRING && slice_contains(text, "{{"))
        emit_template_names(lx, text, at);
    string_id kept = builder_intern(lx->out, slice_cut(text, 0, LOWER_MAX_LITERAL));
    return emit(lx, OP_CONST, kind, at, type, kept);
}

op_id lower_literal(lowering *lx, const node *n)
{
    bool is_quoted = n->literal == LITERAL_STRING || n->literal == LITERAL_CHAR;
    slice text = is_quoted ? unquoted(lx, n) : text_of(lx, n);
    return emit_const(lx, n->literal, n->literal == LITERAL_NULL ? SLICE("") : text, n->start);
}

op_id emit_collection(lowering *lx, const char *builtin, list_id elements)
{
    return emit_on(lx, OP_MIX, MIX_COLLECTION, emit_builtin(lx, builtin), elements);
}

op_id emit_nth(lowering *lx, op_id object, uint32_t nth)
{
    char digits[sizeof "4294967295"];
    snprintf(digits, sizeof digits, "%u", nth);
    op_id index = emit_const(lx, LITERAL_INT, slice_of(digits), op_at(lx, object)->at);
    return emit_on(lx, OP_INDEX, 0, object, index);
}

op_id emit_via(lowering *lx, op_id object, const char *member, via_kind kind)
{
    return object ? emit_on(lx, OP_VIA, kind, object, builder_intern(lx->out, slice_of(member)))
                  : 0;
}

void imply_member_call(lowering *lx, op_id object, const char *members)
{
    const op *o = op_at(lx, object);
    bool is_plain = o->kind == OP_CONST || o->kind == OP_TUPLE ||
                    (o->kind == OP_MIX &&
                     (o->sub == MIX_TEST || o->sub == MIX_TEXT || o->sub == MIX_COLLECTION));
    if (members && !is_plain)
        emit_via(lx, object, members, VIA_MEMBER);
}

op_id imply_call(lowering *lx, op_id callee, list_id arguments, call_kind kind, uint32_t at)
{
    op_id id = emit(lx, OP_CALL, kind, at, callee, arguments);
    op_at(lx, id)->flags |= OP_IMPLIED;
    return id;
}

mix_kind mix_of_operator(const lowering *lx, const node *sign)
{
    static const char *const tests[] = {
        "==", "!=", "!", "<", ">", "<=", ">=", "===", "!==", "&&", "||", "not", "in", "instanceof"};
    slice text = text_of(lx, sign);
    for (size_t i = 0; text.len && i < COUNT_OF(tests); i++)
        if (*tests[i] == *text.ptr && slice_is(text, tests[i]))
            return MIX_TEST;
    return slice_is(text, "+") || slice_is(text, "+=") ? MIX_ADD : MIX_ARITHMETIC;
}

op_id emit_operation(lowering *lx, mix_kind kind, uint32_t at, list_id operands, const char *method)
{
    op_id left = list_nth(lx, operands, 0);
    bool may_overload = method && kind != MIX_TEST && op_at(lx, left)->kind != OP_CONST;
    if (kind == MIX_TEST)
        imply_member_call(lx, left, method);
    op_id overload = may_overload ? emit_via(lx, left, method, VIA_MEMBER) : 0;
    return emit(lx, OP_MIX, kind, at, overload, operands);
}

bool is_text(lowering *lx, op_id id)
{
    const op *o = op_at(lx, id);
    return (o->kind == OP_CONST && o->sub == LITERAL_STRING) ||
           (o->kind == OP_MIX && o->sub == MIX_TEXT);
}

op_id emit_call(lowering *lx, op_id callee, list_id arguments, call_kind kind)
{
    const op *name = op_at(lx, callee);
    if (!op_has_role(name) || name->sub != ROLE_MACRO)
        with_role(lx, callee, ROLE_CALL);
    return emit_on(lx, OP_CALL, kind, callee, arguments);
}

op_id emit_assign(lowering *lx, op_id target, op_id value)
{
    return emit_on(lx, OP_ASSIGN, 0, with_role(lx, target, ROLE_WRITE), value);
}

op_id emit_apply(lowering *lx, op_id generic, list_id arguments)
{
    return arguments ? emit_on(lx, OP_APPLY, 0, generic, arguments) : generic;
}

op_id emit_generic(lowering *lx, const char *builtin, op_id argument)
{
    op_id generic = emit_builtin(lx, builtin);
    return emit_apply(lx, generic, LIST(lx, argument));
}

op_id emit_if_several(lowering *lx, op_kind kind, list_id items)
{
    return list_items(lx, items).len > 1 ? emit_on(lx, kind, 0, 0, items) : list_nth(lx, items, 0);
}

op_id with_role(lowering *lx, op_id id, name_role role)
{
    op *name = op_at(lx, id);
    while (name->kind == OP_APPLY)
        name = op_at(lx, name->a);
    if (op_has_role(name))
        name->sub = role;
    return id;
}

op_id hidden(lowering *lx, op_id id)
{
    if (id)
        op_at(lx, id)->flags |= OP_HIDDEN;
    return id;
}

void mark_ops(lowering *lx, op_id first, op_flag flag)
{
    for (op_id id = first; id < builder_next_op(lx->out); id++)
        op_at(lx, id)->flags |= flag;
}

list_id list_of(lowering *lx, const op_id *items, uint32_t count)
{
    uint32_t mark = list_open(lx);
    for (uint32_t i = 0; i < count; i++)
        list_add(lx, items[i]);
    return list_close(lx, mark);
}

void list_add_known(lowering *lx, op_id item)
{
    if (item)
        list_add(lx, item);
}

void list_add_all(lowering *lx, list_id items)
{
    for (uint32_t i = 0; i < list_items(lx, items).len; i++)
        list_add(lx, list_nth(lx, items, i));
}

op_id list_nth(lowering *lx, list_id list, uint32_t nth)
{
    op_list items = list_items(lx, list);
    return nth < items.len ? items.items[nth] : 0;
}

list_id lower_each(lowering *lx, const node *parent, node_lowerer *lower)
{
    uint32_t mark = list_open(lx);
    each_named(child, parent)
        list_add(lx, lower(lx, child));
    return list_close(lx, mark);
}

list_id lower_each_field(lowering *lx, const node *parent, int field, node_lowerer *lower)
{
    uint32_t mark = list_open(lx);
    each_field(child, parent, field)
        list_add(lx, lower(lx, child));
    return list_close(lx, mark);
}

op_id lower_first(lowering *lx, const node *parent, node_lowerer *lower)
{
    const node *child = node_first_named(parent);
    op_id value = lower(lx, child);
    while ((child = node_next_named(child)))
        lower(lx, child);
    return value;
}

op_id lower_children(lowering *lx, const node *parent, node_lowerer *lower)
{
    op_id value = 0;
    each_named(child, parent)
        value = lower(lx, child);
    return value;
}

op_id lower_in_block(lowering *lx, const node *n, node_lowerer *lower)
{
    builder_open_block(lx->out);
    op_id value = lower(lx, n);
    builder_close_block(lx->out);
    return value;
}
