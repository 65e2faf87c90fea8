/* values.c: lists for each declaration what is assigned to it or returned from it, and notes where
 * each closure is used. Types that nobody wrote are inferred from these. */
#include "facts/draft.h"

/* The class whose instance `object` is, when that is plainly the receiver of a method; else 0. */
static decl_id class_of_receiver(const builder *self, op_id object)
{
    const op *o = &self->ops.items[object];
    const decl *decls = self->decls.items;
    if (o->kind != OP_SELF && (o->kind != OP_LOCAL || !(decls[o->a].flags & DECL_RECEIVER)))
        return 0;
    for (decl_id id = o->a; id; id = decls[id].parent)
        if (decl_is_class(&decls[id]) || decls[id].kind == DECL_EXTENSION)
            return id;
    return 0;
}

static decl_id declare_field(builder *self, decl_id class, op member)
{
    uint32_t len = builder_string(self, member.b).len;
    decl_spec spec = {
        .kind = DECL_FIELD,
        .name = builder_string(self, member.b),
        .at = member.at,
        .extent = {member.at, MIN(member.at + len, self->text.len)},
        .parent = class,
    };
    return builder_declare(self, &spec);
}

static decl_id holder_among(const builder *self, decl_id latest)
{
    while (latest && !decl_holds_value(&self->decls.items[latest]))
        latest = self->drafts.items[latest].shadows;
    return latest;
}

static decl_id assigned_member(builder *self, op member)
{
    decl_id class = class_of_receiver(self, member.a);
    if (!class)
        return 0;
    decl_id existing = draft_member(self, class, member.b);
    if (!existing && self->rules->fields_by_assignment && member.b)
        return declare_field(self, class, member);
    return holder_among(self, existing);
}

static decl_id assigned_name(const builder *self, op name)
{
    for (decl_id in = name.a;; in = self->decls.items[in].parent) {
        const decl *owner = &self->decls.items[in];
        bool in_scope = !decl_is_callable(owner) && (!decl_is_class(owner) || in == name.a ||
                                                     self->rules->members == MEMBERS_IMPLICIT);
        decl_id found = in_scope ? draft_member(self, in, name.b) : 0;
        if (found || !in)
            return holder_among(self, found);
    }
}

static decl_id assigned_decl(builder *self, op target)
{
    switch (target.kind) {
    case OP_LOCAL:
        return target.a;
    case OP_NAME:
        return assigned_name(self, target);
    case OP_MEMBER:
        return assigned_member(self, target);
    default:
        return 0;
    }
}

static void note_context(builder *self, op_id operand, op_id user)
{
    const op *o = &self->ops.items[operand];
    if (o->kind == OP_ARGUMENT)
        o = &self->ops.items[o->a];

    /* An operand of a mix keeps any context that was stated for it. */
    bool yields = self->ops.items[user].kind == OP_MIX;
    if (o->kind == OP_DECL && !(yields && builder_detail(self, o->a)->context))
        builder_detail(self, o->a)->context = user;
}

void draft_collect_values(builder *self)
{
    u64_vec pairs = {0}; /* A declaration in the high half, a value in the low. */
    for (op_id id = 1; id < self->ops.len; id++) {
        op o = self->ops.items[id];
        decl_id owner = 0;
        op_id value = o.kind == OP_ASSIGN ? o.b : o.a;
        switch (o.kind) {
        case OP_ASSIGN:
            owner = assigned_decl(self, self->ops.items[o.a]);
            note_context(self, value, id);
            break;
        case OP_RETURN:
            owner = self->scopes.items[self->op_scopes.items[id]].owner;
            note_context(self, value, id);
            break;
        case OP_CAST:
            note_context(self, value, id);
            break;
        case OP_MIX:
        case OP_CALL:
            for (uint32_t i = 0; i < builder_list(self, o.b).len; i++)
                note_context(self, builder_list(self, o.b).items[i], id);
            break;
        default:
            break;
        }
        if (owner && value && !self->decls.items[owner].type)
            vec_push(&pairs, (uint64_t)owner << 32 | id);
    }

    u64_vec_sort_unique(&pairs);
    for (uint32_t i = 0; i < pairs.len;) {
        decl_id owner = pairs.items[i] >> 32;
        uint32_t mark = builder_list_mark(self);
        for (uint32_t taken = 0; i < pairs.len && pairs.items[i] >> 32 == owner; i++) {
            const op *o = &self->ops.items[(op_id)pairs.items[i]];
            if (taken++ < DECL_MAX_VALUES)
                builder_list_push(self, o->kind == OP_ASSIGN ? o->b : o->a);
        }
        self->decls.items[owner].values = builder_list_close(self, mark);
    }
    vec_free(&pairs);
}
