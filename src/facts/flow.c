/* flow.c: gives each use of a local the assignments and narrowings that reach it.
 *
 * One forward pass. Each local has a current list of definitions. An arm logs what it changes and
 * is undone at its end; at the end of the branch, the arms that can fall through are merged. Back
 * edges are ignored, and a nested function is an arm that never falls through. */
#include "facts/draft.h"

enum {
    MAX_DEFINITIONS = 8, /* With more, a use counts as reached by any. */
    MAX_CARRIED = 256,   /* A jump carries only this many of the latest changes. */
};

typedef struct {
    decl_id local;
    list_id definitions;
} change;

typedef struct {
    uint32_t undo_mark, outcome_mark;
    uint32_t live_arms;
    bool in_arm, in_catch, has_jumped, exhaustive, is_body;
    branch_kind kind;
    VEC(change) carried; /* What jumps to its end left, or all that a `try` body defined. */
} frame;

typedef struct {
    builder *draft;
    u32_vec current; /* Per declaration. */
    u32_vec seen_in; /* Per declaration: the stamp of the last arm that recorded it. */
    uint32_t stamp;
    VEC(change) undo;     /* What the open arms replaced. */
    VEC(change) outcomes; /* What the finished arms of open branches left. */
    VEC(frame) frames;
} flow_pass;

static void define(flow_pass *t, decl_id local, list_id definitions)
{
    vec_push(&t->undo, (change){local, t->current.items[local]});
    t->current.items[local] = definitions;
}

/* Counts a jump as one more arm of the branch that it goes to the end of. */
static void carry_changes(flow_pass *t, const op *jump)
{
    uint32_t depth = t->frames.len;
    while (depth && !t->frames.items[depth - 1].is_body &&
           !op_jumps_past(jump, t->frames.items[depth - 1].kind))
        depth--;
    frame *target = depth ? &t->frames.items[depth - 1] : NULL;
    if (!target || target->is_body)
        return;
    target->live_arms++;
    t->stamp++;
    for (uint32_t i = t->undo.len; i-- > target->undo_mark && t->undo.len - i <= MAX_CARRIED;) {
        decl_id local = t->undo.items[i].local;
        if (t->seen_in.items[local] != t->stamp)
            vec_push(&target->carried, (change){local, t->current.items[local]});
        t->seen_in.items[local] = t->stamp;
    }
}

static void close_arm(flow_pass *t, frame *f)
{
    if (!f->in_arm)
        return;
    bool falls_through = !f->has_jumped && !f->is_body;
    f->live_arms += falls_through;
    t->stamp++;
    while (t->undo.len > f->undo_mark) {
        change replaced = vec_pop(&t->undo);
        if (f->kind == BRANCH_TRY && !f->in_catch)
            vec_push(&f->carried, (change){replaced.local, t->current.items[replaced.local]});
        if (falls_through && t->seen_in.items[replaced.local] != t->stamp)
            vec_push(&t->outcomes, (change){replaced.local, t->current.items[replaced.local]});
        t->seen_in.items[replaced.local] = t->stamp;
        t->current.items[replaced.local] = replaced.definitions;
    }
}

static void add_definitions(builder *b, uint32_t mark, list_id from)
{
    static const op_id on_entry = 0;
    op_list list = from ? builder_list(b, from) : (op_list){&on_entry, 1};
    for (uint32_t i = 0; i < list.len && b->open_lists.len - mark <= MAX_DEFINITIONS; i++) {
        uint32_t at = mark;
        while (at < b->open_lists.len && b->open_lists.items[at] != list.items[i])
            at++;
        if (at == b->open_lists.len)
            builder_list_push(b, list.items[i]);
    }
}

static void open_arm(flow_pass *t, frame *f, arm_kind kind)
{
    close_arm(t, f);
    f->undo_mark = t->undo.len;
    f->in_arm = true;
    f->in_catch = kind == ARM_CATCH;
    f->has_jumped = false;
    f->exhaustive |= kind == ARM_OTHERWISE;

    /* A handler may be reached after any assignment in the body of its `try`. */
    for (uint32_t i = 0; f->in_catch && i < MIN(f->carried.len, MAX_CARRIED); i++) {
        change made = f->carried.items[i];
        uint32_t mark = builder_list_mark(t->draft);
        add_definitions(t->draft, mark, t->current.items[made.local]);
        add_definitions(t->draft, mark, made.definitions);
        if (t->draft->open_lists.len - mark > MAX_DEFINITIONS)
            t->draft->open_lists.len = mark;
        define(t, made.local, builder_list_close(t->draft, mark));
    }
}

static int compare_changes(const void *a, const void *b)
{
    const change *x = a, *y = b;
    return x->local != y->local ? COMPARE(x->local, y->local)
                                : COMPARE(x->definitions, y->definitions);
}

static void leave_arm(flow_pass *t)
{
    if (t->frames.len)
        vec_last(&t->frames).has_jumped = true;
}

static void close_branch(flow_pass *t)
{
    close_arm(t, &vec_last(&t->frames));
    frame f = vec_pop(&t->frames);
    if (f.kind != BRANCH_TRY)
        vec_append(&t->outcomes, f.carried.items, f.carried.len);
    vec_free(&f.carried);
    uint32_t paths = f.live_arms + !f.exhaustive;
    if (!paths)
        leave_arm(t);

    change *outcomes = t->outcomes.items;
    uint32_t end = t->outcomes.len;
    if (end > f.outcome_mark + 1)
        qsort(outcomes + f.outcome_mark, end - f.outcome_mark, sizeof *outcomes, compare_changes);
    for (uint32_t i = f.outcome_mark; i < end;) {
        decl_id local = outcomes[i].local;
        uint32_t mark = builder_list_mark(t->draft), first = i;
        for (; i < end && outcomes[i].local == local; i++)
            add_definitions(t->draft, mark, outcomes[i].definitions);
        if (i - first < paths)
            add_definitions(t->draft, mark, t->current.items[local]);
        if (t->draft->open_lists.len - mark > MAX_DEFINITIONS)
            t->draft->open_lists.len = mark;
        define(t, local, builder_list_close(t->draft, mark));
    }
    t->outcomes.len = f.outcome_mark;
}

static void add_definition(flow_pass *t, op_id id)
{
    builder *b = t->draft;
    const op *o = &b->ops.items[id], *target = &b->ops.items[o->a];
    if (target->kind != OP_LOCAL)
        return;
    const decl *local = &b->decls.items[target->a];
    if (!(local->flags & DECL_LOCAL) || !decl_holds_value(local))
        return;

    /* A declared type outlasts assignments: they only end a narrowing. */
    if (o->kind == OP_ASSIGN && local->type && !(local->flags & DECL_RECEIVER)) {
        if (t->current.items[target->a])
            define(t, target->a, 0);
        return;
    }
    uint32_t mark = builder_list_mark(b);
    builder_list_push(b, id);
    define(t, target->a, builder_list_close(b, mark));
}

void draft_find_reaching_definitions(builder *self)
{
    flow_pass t = {.draft = self};
    vec_zero(&t.current, self->decls.len);
    vec_zero(&t.seen_in, self->decls.len);
    for (op_id id = 1; id < self->ops.len; id++) {
        op *o = &self->ops.items[id];
        switch (o->kind) {
        case OP_LOCAL:
            o->b = o->sub == ROLE_WRITE ? 0 : t.current.items[o->a];
            break;
        case OP_ASSIGN:
        case OP_NARROW:
            add_definition(&t, id);
            break;
        case OP_JUMP:
            carry_changes(&t, o);
            leave_arm(&t);
            break;
        case OP_RETURN:
        case OP_THROW:
            leave_arm(&t);
            break;
        case OP_ENTER:
        case OP_BRANCH:
            vec_push(&t.frames, (frame){.undo_mark = t.undo.len,
                                        .outcome_mark = t.outcomes.len,
                                        .kind = o->sub,
                                        .in_arm = o->kind == OP_ENTER,
                                        .is_body = o->kind == OP_ENTER});
            break;
        case OP_ARM:
            if (t.frames.len)
                open_arm(&t, &vec_last(&t.frames), o->sub);
            break;
        case OP_END:
            if (t.frames.len)
                close_branch(&t);
            break;
        default:
            break;
        }
    }
    vec_free(&t.current);
    vec_free(&t.seen_in);
    vec_free(&t.undo);
    vec_free(&t.outcomes);
    vec_free(&t.frames);
}
