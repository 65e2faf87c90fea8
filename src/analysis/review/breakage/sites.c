/* sites.c: the written names of a file. */
#include "analysis/review/breakage/check.h"

enum {
    MAX_CHAIN = 16 /* How much of `a.b().c` a spelling takes in. */
};

uint64_t site_spelling(const facts *file, op_id id)
{
    uint64_t digest = 0;
    for (int i = 0; id && i < MAX_CHAIN; i++) {
        digest = hash_mix(digest, hash_text(op_name(file, id)));
        id = op_shapes[file->ops[id].kind].a == OPERAND_OP ? file->ops[id].a : 0;
    }
    return digest;
}

static bool is_written_name(const op *o)
{
    return (o->kind == OP_NAME || o->kind == OP_LOCAL || o->kind == OP_MEMBER ||
            o->kind == OP_IMPORT) &&
           !(o->flags & (OP_HIDDEN | OP_FALLBACK));
}

/* The surroundings within an ENTER or a BRANCH, given those outside it. */
static site site_within(site outer, const facts *f, const op *opening, const language *lang)
{
    if (opening->kind == OP_BRANCH) {
        outer.is_guarded |= opening->sub == BRANCH_TRY && semantics_is_dynamic(&lang->semantics);
    } else if (decl_is_symbol(&f->decls[opening->a])) {
        outer.scope_key = f->decls[opening->a].key;
        outer.is_in_macro |= f->decls[opening->a].kind == DECL_MACRO;
    }
    return outer;
}

void sites_of(const graph *g, file_id file, site_vec *out)
{
    const facts *f = graph_facts(g, file);
    ref_list edges = graph_refs(g, file);
    const ref *edge = edges.items, *end = edges.items + edges.len;
    site_vec open = {0};
    vec_zero(&open, 1);
    out->len = 0;
    for (op_id id = 1; id < f->op_count; id++) {
        const op *o = &f->ops[id];
        site here = vec_last(&open);
        if (o->kind == OP_ENTER || o->kind == OP_BRANCH)
            vec_push(&open, site_within(here, f, o, graph_language(g, file)));
        else if (o->kind == OP_END)
            open.len -= open.len > 1;
        if (!is_written_name(o))
            continue;
        here.id = id;
        here.is_linked = o->kind == OP_LOCAL && f->decls[o->a].kind != DECL_IMPORT;
        for (; edge < end && edge->op <= id; edge++)
            here.is_linked |= edge->op == id && edge->kind != REF_UNRESOLVED;
        vec_push(out, here);
    }
    vec_free(&open);
}
