/* bind.c: turns each OP_NAME that a local declaration binds into an OP_LOCAL. */
#include "facts/draft.h"

static bool can_play(const builder *self, const decl *d, name_role role)
{
    if (d->kind == DECL_IMPORT || d->kind == DECL_CONSTRUCTOR)
        return d->kind == DECL_IMPORT;
    switch (role) {
    case ROLE_TYPE:
    case ROLE_QUALIFIER:
    case ROLE_IMPLEMENTS:
        return !decl_holds_value(d) && !decl_is_callable(d) && d->kind != DECL_MACRO;
    case ROLE_CALL:
        return self->rules->locals_hide_calls || !decl_holds_value(d);
    case ROLE_MACRO:
        return d->kind == DECL_MACRO;
    default:
        return d->kind != DECL_METHOD || self->rules->locals_hide_calls ||
               self->rules->members != MEMBERS_IMPLICIT;
    }
}

/* Of a scope's namesakes, the latest before `use` wins, else the first hoisted one. */
static decl_id pick_in_scope(const builder *self, decl_id latest, op_id use)
{
    const op *name = &self->ops.items[use];
    decl_id hoisted = 0;
    for (decl_id id = latest; id; id = self->drafts.items[id].shadows) {
        const decl *d = &self->decls.items[id];
        if (self->drafts.items[id].visible_from > use || !can_play(self, d, name->sub) ||
            !draft_hygiene_allows(self, d, name))
            continue;
        if (!(d->flags & DECL_HOISTED) || d->at <= name->at)
            return id;
        hoisted = id;
    }
    return hoisted;
}

static decl_id find_local(const builder *self, op_id use)
{
    const op *name = &self->ops.items[use];
    for (scope_id in = self->op_scopes.items[use]; in; in = self->scopes.items[in].parent) {
        decl_id latest = map_get(&self->bindings, draft_binding_key(in, name->b));
        if (!latest)
            continue;
        const scope *s = &self->scopes.items[in];
        if (s->is_block || decl_is_callable(&self->decls.items[s->owner])) {
            /* Skips the declarations after the use: there may be thousands, and none is hoisted. */
            decl_id reached = map_get(&self->scratch, draft_binding_key(in, name->b));
            bool may_skip = reached && !(self->decls.items[latest].flags & DECL_HOISTED);
            decl_id found = pick_in_scope(self, may_skip ? reached : latest, use);
            if (found)
                return found;
        } else if (self->rules->members == MEMBERS_IMPLICIT || s->owner == name->a) {
            /* A member hides the locals around its class; the resolver chooses among members. */
            if (can_play(self, &self->decls.items[latest], name->sub))
                return 0;
        }
    }
    return 0;
}

void draft_bind_names(builder *self)
{
    /* The scratch map is `bindings` as it stood at the op, for names declared more than once. */
    map_clear(&self->scratch);
    decl_id next = 1;
    for (op_id id = 1; id < self->ops.len; id++) {
        for (; next < self->decls.len && self->drafts.items[next].visible_from <= id; next++)
            if (self->drafts.items[next].shadows)
                map_put(&self->scratch, self->drafts.items[next].binding, next);
        op *o = &self->ops.items[id];
        decl_id local = o->kind == OP_NAME ? find_local(self, id) : 0;
        if (local)
            *o = (op){OP_LOCAL, o->sub, o->flags, o->at, local, 0};
    }
}
