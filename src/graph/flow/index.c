/* index.c: a file's ops, from each to those that use it. */
#include "graph/derived.h"
#include "graph/flow/solver.h"

enum {
    MAX_HEIGHT = 64
};

/* Row n of `users` is that of op n, and the declarations' rows follow. */
typedef struct {
    uint32_t *row_starts;
    op_id *users;
    decl_id *owners;
    uint8_t *heights;
} op_index;

typedef struct {
    const facts *f;
    op_index *index;
    bool is_counting;
} indexer;

static void note_user(indexer *self, uint32_t row, op_id user)
{
    uint32_t *starts = self->index->row_starts;
    if (self->is_counting)
        starts[row + 2]++;
    else
        self->index->users[starts[row + 1]++] = user;
}

static void note_operand(indexer *self, op_id operand, op_id user)
{
    uint8_t *heights = self->index->heights;
    if (!operand)
        return;
    note_user(self, operand, user);
    heights[user] = MAX(heights[user], MIN(heights[operand] + 1, MAX_HEIGHT));
}

/* The field in a hidden `this.x`, as a constructor's `private x` assigns it. */
static decl_id hidden_field(const facts *f, const op *member)
{
    const op *object = &f->ops[member->a];
    if (!(member->flags & OP_HIDDEN) || object->kind != OP_SELF)
        return 0;
    return facts_find(f, f->decls[object->a].parent, f->string_hashes[member->b]);
}

static decl_id declaration_used(const indexer *self, op_id id)
{
    const op *o = &self->f->ops[id];
    switch (o->kind) {
    case OP_LOCAL:
        return o->flags & OP_HIDDEN || !self->f->decls[o->a].key ? o->a : 0;
    case OP_DECL:
        return o->a;
    case OP_MEMBER:
        return hidden_field(self->f, o);
    case OP_RETURN:
        return self->index->owners[id];
    default:
        return 0;
    }
}

static void note_ops(indexer *self)
{
    const facts *f = self->f;
    for (op_id id = 1; id < f->op_count; id++) {
        const op *o = &f->ops[id];
        const op_shape *shape = &op_shapes[o->kind];
        if (shape->a == OPERAND_OP)
            note_operand(self, o->a, id);
        if (shape->b == OPERAND_OP)
            note_operand(self, o->b, id);
        if (shape->b == OPERAND_LIST && o->kind != OP_LOCAL)
            each_of(operand, facts_list(f, o->b))
                note_operand(self, *operand, id);
        decl_id used = declaration_used(self, id);
        if (used)
            note_user(self, f->op_count + used, id);
    }
}

static decl_id *list_owners(const facts *f)
{
    decl_id *owners = cg_calloc(f->op_count, sizeof *owners);
    u32_vec open = {0};
    vec_push(&open, 0);
    for (op_id id = 1; id < f->op_count; id++) {
        const op *o = &f->ops[id];
        decl_id inner = o->kind == OP_ENTER ? o->a : vec_last(&open);
        owners[id] = inner;
        if (o->kind == OP_ENTER || o->kind == OP_BRANCH)
            vec_push(&open, inner);
        open.len -= o->kind == OP_END && open.len > 1;
    }
    vec_free(&open);
    return owners;
}

static void *make_index(const graph *g, void *file)
{
    const facts *f = graph_facts(g, *(file_id *)file);
    uint32_t rows = f->op_count + f->decl_count;
    op_index *index = cg_calloc(1, sizeof *index);
    index->row_starts = cg_calloc(rows + 2, sizeof *index->row_starts);
    index->heights = cg_calloc(f->op_count, sizeof *index->heights);
    index->owners = list_owners(f);
    note_ops(&(indexer){f, index, true});
    for (uint32_t row = 2; row < rows + 2; row++)
        index->row_starts[row] += index->row_starts[row - 1];
    index->users = cg_calloc(index->row_starts[rows + 1] + 1, sizeof *index->users);
    note_ops(&(indexer){f, index, false});
    return index;
}

static void free_index(void *data)
{
    op_index *index = data;
    free(index->row_starts);
    free(index->users);
    free(index->owners);
    free(index->heights);
    free(index);
}

static const op_index *index_of(const flow *self, file_id file)
{
    static const derivation indexes = {make_index, free_index};
    return graph_file_derived(self->g, file, &indexes, &file);
}

static op_list row_of(const op_index *index, uint32_t row)
{
    return (op_list){index->users + index->row_starts[row],
                     index->row_starts[row + 1] - index->row_starts[row]};
}

op_list users_of(const flow *self, op_ref at)
{
    return row_of(index_of(self, at.file), at.op);
}

op_list hidden_uses_of(const flow *self, symbol s)
{
    return row_of(index_of(self, s.file), graph_facts(self->g, s.file)->op_count + s.decl);
}

symbol owner_of_op(const flow *self, op_ref at)
{
    return (symbol){at.file, index_of(self, at.file)->owners[at.op]};
}

bool is_too_deep(const flow *self, op_ref at)
{
    return index_of(self, at.file)->heights[at.op] == MAX_HEIGHT;
}

op_id call_made_by(const flow *self, op_ref callee)
{
    each_of(user, users_of(self, callee)) {
        const op *o = op_in(self, beside(callee, *user));
        if (o->a == callee.op && (o->kind == OP_CALL || o->kind == OP_APPLY))
            return o->kind == OP_CALL ? *user : call_made_by(self, beside(callee, *user));
    }
    return 0;
}

decl_id decorated_by(const flow *self, op_ref call)
{
    op_list arguments = operands_of(self, call);
    const op *only = op_in(self, beside(call, arguments.len == 1 ? arguments.items[0] : 0));
    bool is_own = only->kind == OP_LOCAL && only->flags & OP_HIDDEN &&
                  only->a == owner_of_op(self, call).decl;
    return is_own ? only->a : 0;
}
