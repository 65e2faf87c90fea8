#include "graph/implied.h"

implicit_call implicit_call_of(const facts *f, const semantics *rules, op_id id)
{
    const op *o = &f->ops[id], *next = &f->ops[id + 1 < f->op_count ? id + 1 : 0];
    if (!rules->calls_implicitly)
        return (implicit_call){0};
    if (o->kind == OP_VIA)
        return (implicit_call){o->a, facts_string(f, o->b)};
    if (o->kind == OP_INDEX && rules->index_member && !(next->kind == OP_ASSIGN && next->a == id))
        return (implicit_call){o->a, slice_of(rules->index_member)};
    if (o->kind == OP_ASSIGN && rules->store_member && f->ops[o->a].kind == OP_INDEX)
        return (implicit_call){f->ops[o->a].a, slice_of(rules->store_member)};
    return (implicit_call){0};
}

static slice constant_text(const facts *f, op_id id)
{
    const op *o = &f->ops[id];
    return o->kind == OP_CONST && o->sub == LITERAL_STRING ? facts_string(f, o->b) : SLICE("");
}

/* The value of a local that one assignment reaches; else the op itself. */
static op_id through_local(const facts *f, op_id id)
{
    op_list reaching = facts_list(f, f->ops[id].kind == OP_LOCAL ? f->ops[id].b : 0);
    const op *only = &f->ops[reaching.len == 1 ? reaching.items[0] : 0];
    return only->kind == OP_ASSIGN && only->b < id ? only->b : id;
}

/* The first or last piece of a text that is put together: the format, if one is filled in. */
static op_id outer_piece(const facts *f, op_id id, bool is_last)
{
    for (;;) {
        id = through_local(f, id);
        const op *o = &f->ops[id];
        bool joins = o->kind == OP_MIX && (o->sub == MIX_TEXT || o->sub == MIX_ADD);
        op_list pieces = facts_list(f, joins ? o->b : 0);
        if (pieces.len)
            id = pieces.items[is_last ? pieces.len - 1 : 0];
        else if (o->kind == OP_CALL && f->ops[o->a].kind == OP_MEMBER && !is_last)
            id = f->ops[o->a].a;
        else
            return id;
    }
}

static name_pattern pattern_in(const facts *f, op_id object, op_id text)
{
    text = through_local(f, text);
    name_pattern found = {object, constant_text(f, outer_piece(f, text, false))};
    found.is_whole = f->ops[text].kind == OP_CONST;
    if (!found.is_whole) {
        found.prefix.len = strcspn(found.prefix.ptr, "%{");
        found.suffix = constant_text(f, outer_piece(f, text, true));
    }
    return found;
}

name_pattern name_pattern_of(const facts *f, const ecosystem *rules, op_id id)
{
    const op *o = &f->ops[id];
    if (o->kind == OP_INDEX && rules->runtime.indexes_members)
        return pattern_in(f, o->a, o->b);
    op_list arguments = facts_list(f, o->kind == OP_CALL ? o->b : 0);
    if (arguments.len >= 2 && f->ops[o->a].kind == OP_NAME &&
        word_is_listed(op_name(f, o->a), rules->usage.member_functions))
        return pattern_in(f, arguments.items[0], arguments.items[1]);
    return (name_pattern){0};
}

bool name_pattern_fits(const name_pattern *self, slice name)
{
    if (self->is_whole)
        return slice_equals(name, self->prefix);
    return name.len >= self->prefix.len + self->suffix.len &&
           slice_equals(slice_cut(name, 0, self->prefix.len), self->prefix) &&
           slice_equals(slice_cut(name, name.len - self->suffix.len, name.len), self->suffix);
}
