/* relations.c: the member that a field which points at another class gives to that class. */
#include <ctype.h>

#include "lang/common/lower.h"
#include "lang/frameworks.h"

static slice spelling_of(const lowering *lx, op_id id)
{
    const op *o = op_at(lx, id);
    return builder_string(lx->out, op_shapes[o->kind].b == OPERAND_STRING ? o->b : 0);
}

static void label_relation(lowering *lx, const relation_rule *rule, decl_id class,
                           op_list arguments)
{
    const char *own = arena_strdup(lx->pool, decl_name(lx, class));
    char *member = arena_format(lx->pool, "%s%s", own, rule->suffix);
    for (char *c = member; *c; c++)
        *c = tolower((unsigned char)*c);
    const op *first = op_at(lx, *arguments.items);
    slice target =
        last_name(spelling_of(lx, first->kind == OP_ARGUMENT ? first->a : *arguments.items));
    vec_each(argument, &arguments)
        if (op_at(lx, *argument)->kind == OP_ARGUMENT &&
            slice_is(spelling_of(lx, *argument), rule->keyword))
            member = arena_strdup(lx->pool, spelling_of(lx, op_at(lx, *argument)->a));
    const char *key =
        arena_format(lx->pool, RELATION_LABEL,
                     slice_is(target, "self") ? own : arena_strdup(lx->pool, target), member);
    add_metadata(lx, META_PROVIDES, slice_of(key));
    add_metadata(lx, key, slice_of(arena_format(lx->pool, "%s %s", own, rule->through)));
}

void frameworks_label_relations(lowering *lx)
{
    const frameworks *known = frameworks_of(lx->lang->ecosystem, NULL);
    for (op_id id = 1; known->relations.len && id < builder_next_op(lx->out); id++) {
        const op *o = op_at(lx, id);
        if (o->kind != OP_ASSIGN || op_at(lx, o->a)->kind != OP_LOCAL ||
            op_at(lx, o->b)->kind != OP_CALL)
            continue;
        const op *call = op_at(lx, o->b);
        const decl *field = decl_at(lx, op_at(lx, o->a)->a);
        vec_each(rule, &known->relations)
            if (field->kind == DECL_FIELD && list_items(lx, call->b).len &&
                word_is_listed(spelling_of(lx, call->a), rule->callees))
                label_relation(lx, rule, field->parent, list_items(lx, call->b));
    }
}
