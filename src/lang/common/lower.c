#include "lang/common/lower.h"

#include "base/utf8.h"

#include <stdio.h>

decl_spec spec_of(const lowering *lx, decl_kind kind, const node *name, const node *whole,
                  uint32_t flags)
{
    return (decl_spec){
        .kind = kind,
        .flags = flags,
        .name = text_of(lx, name),
        .at = node_start(name ? name : whole),
        .extent = node_span(whole ? whole : name),
    };
}

decl_id declare(lowering *lx, decl_kind kind, const node *name, const node *whole, uint32_t flags)
{
    decl_spec spec = spec_of(lx, kind, name, whole, flags);
    return builder_declare(lx->out, &spec);
}

void set_type(lowering *lx, decl_id id, op_id type)
{
    builder_decl(lx->out, id)->type = type;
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
    const span *comments = lx->tree->comments.items;
    uint32_t before = 0;
    for (uint32_t high = lx->tree->comments.len; before < high;) {
        uint32_t middle = before + (high - before) / 2;
        if (comments[middle].end <= offset)
            before = middle + 1;
        else
            high = middle;
    }

    span run = {0};
    for (; before--; offset = run.start) {
        span comment = comments[before];
        int breaks = breaks_between(lx, comment.end, offset);
        bool is_block = slice_starts_with(slice_cut(lx->text, comment.start, comment.end), "/*");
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
    span doc = comments_above(lx, builder_decl(lx->out, id)->extent.start);
    if (doc.end)
        builder_detail(lx->out, id)->doc = doc;
    if (body)
        builder_detail(lx->out, id)->signature_end = body->start;
}

void measure(lowering *lx, decl_id id, const node *function)
{
    complexity_measure(function, lx->lang->classify, builder_detail(lx->out, id));
}

void initialise(lowering *lx, decl_id id, op_id value)
{
    if (value)
        emit_assign(lx, emit_local(lx, id, ROLE_WRITE), value);
}

op_id emit_on(lowering *lx, op_kind kind, int sub, op_id a, uint32_t b)
{
    op_id first = a;
    if (!first && op_shapes[kind].b == OPERAND_LIST && b)
        first = builder_list(lx->out, b).items[0];
    return emit(lx, kind, sub, builder_op(lx->out, first)->at, a, b);
}

op_id emit_name(lowering *lx, const node *name, name_role role)
{
    return emit_name_at(lx, text_of(lx, name), node_start(name), role);
}

op_id emit_name_at(lowering *lx, slice name, uint32_t at, name_role role)
{
    if (!name.len)
        return 0;
    return emit(lx, OP_NAME, role, at, builder_current(lx->out), builder_intern(lx->out, name));
}

op_id emit_member(lowering *lx, op_id object, const node *name, name_role role)
{
    return emit_member_at(lx, object, text_of(lx, name), node_start(name), role);
}

op_id emit_member_at(lowering *lx, op_id object, slice name, uint32_t at, name_role role)
{
    return name.len ? emit(lx, OP_MEMBER, role, at, object, builder_intern(lx->out, name)) : 0;
}

op_id emit_receiver(lowering *lx, op_kind kind, const node *keyword, name_role role)
{
    string_id name = builder_intern(lx->out, text_of(lx, keyword));
    return emit(lx, kind, role, node_start(keyword), builder_current(lx->out), name);
}

op_id emit_builtin(lowering *lx, const char *name)
{
    return hidden(lx,
                  emit(lx, OP_BUILTIN, ROLE_READ, 0, 0, builder_intern(lx->out, slice_of(name))));
}

op_id emit_local(lowering *lx, decl_id id, name_role role)
{
    return hidden(lx, emit(lx, OP_LOCAL, role, builder_decl(lx->out, id)->at, id, 0));
}

op_id emit_decl(lowering *lx, decl_id id)
{
    return emit(lx, OP_DECL, 0, builder_decl(lx->out, id)->at, id, 0);
}

op_id emit_import(lowering *lx, slice specifier, uint32_t at, bool textual)
{
    return emit(lx, OP_IMPORT, ROLE_IMPORT, at, builder_add_import(lx->out, specifier, textual), 0);
}

op_id emit_const(lowering *lx, literal_kind kind, slice text, uint32_t at)
{
    return emit(lx, OP_CONST, kind, at, 0,
                builder_intern(lx->out, slice_cut(text, 0, LOWER_MAX_LITERAL)));
}

op_id emit_nth(lowering *lx, op_id object, uint32_t nth)
{
    char digits[sizeof "4294967295"];
    snprintf(digits, sizeof digits, "%u", nth);
    op_id index = emit_const(lx, LITERAL_INT, slice_of(digits), builder_op(lx->out, object)->at);
    return emit_on(lx, OP_INDEX, 0, object, index);
}

op_id emit_via(lowering *lx, op_id object, const char *member, via_kind kind)
{
    return object ? emit_on(lx, OP_VIA, kind, object, builder_intern(lx->out, slice_of(member)))
                  : 0;
}

op_id emit_operation(lowering *lx, mix_kind kind, uint32_t at, list_id operands, const char *method)
{
    op_list all = builder_list(lx->out, operands);
    bool may_overload = method && (kind == MIX_ADD || kind == MIX_ARITHMETIC) && all.len &&
                        builder_op(lx->out, all.items[0])->kind != OP_CONST;
    op_id overload = may_overload ? emit_via(lx, all.items[0], method, VIA_MEMBER) : 0;
    return emit(lx, OP_MIX, kind, at, overload, operands);
}

op_id emit_call(lowering *lx, op_id callee, list_id arguments, call_kind kind)
{
    const op *name = builder_op(lx->out, callee);
    if (!op_has_role(name) || name->sub != ROLE_MACRO)
        with_role(lx, callee, ROLE_CALL);
    return emit_on(lx, OP_CALL, kind, callee, arguments);
}

op_id emit_assign(lowering *lx, op_id target, op_id value)
{
    return emit_on(lx, OP_ASSIGN, 0, with_role(lx, target, ROLE_WRITE), value);
}

op_id with_role(lowering *lx, op_id id, name_role role)
{
    op *name = builder_op(lx->out, id);
    while (name->kind == OP_APPLY)
        name = builder_op(lx->out, name->a);
    if (op_has_role(name))
        name->sub = role;
    return id;
}

op_id hidden(lowering *lx, op_id id)
{
    if (id)
        builder_op(lx->out, id)->flags |= OP_HIDDEN;
    return id;
}

void mark_type_only(lowering *lx, op_id first)
{
    for (op_id id = first; id < builder_next_op(lx->out); id++)
        builder_op(lx->out, id)->flags |= OP_TYPE_ONLY;
}

void open_branch(lowering *lx, branch_kind kind, op_id condition, const node *whole)
{
    emit(lx, OP_BRANCH, kind, node_start(whole), condition, 0);
}

void open_arm(lowering *lx, arm_kind kind, const node *arm)
{
    emit(lx, OP_ARM, kind, node_start(arm), 0, 0);
}

void close_branch(lowering *lx, const node *whole)
{
    emit(lx, OP_END, 0, node_span(whole).end, 0, 0);
}

list_id lower_each(lowering *lx, const node *parent, node_lowerer *lower)
{
    uint32_t mark = builder_list_mark(lx->out);
    each_named(child, parent)
        builder_list_push(lx->out, lower(lx, child));
    return builder_list_close(lx->out, mark);
}

list_id list_of(lowering *lx, const op_id *items, uint32_t count)
{
    uint32_t mark = builder_list_mark(lx->out);
    for (uint32_t i = 0; i < count; i++)
        builder_list_push(lx->out, items[i]);
    return builder_list_close(lx->out, mark);
}
