/* recover.c: carries out a plan of repairs, and judges the tree that comes of it. */
#include "lang/common/recover.h"

void recover_apply(const repair_plan *plan, slice text, strbuf *out)
{
    strbuf_truncate(out, 0);
    uint32_t done = 0;
    for (uint32_t i = 0; i < plan->repairs.len; i++) {
        const repair *r = &plan->repairs.items[i];
        strbuf_add(out, slice_cut(text, done, r->at));
        for (done = MAX(done, r->at); done < r->at + r->blanked; done++)
            strbuf_putc(out, strchr("\r\n", text.ptr[done]) ? text.ptr[done] : ' ');
        if (r->inserted)
            strbuf_putc(out, r->inserted);
    }
    strbuf_add(out, slice_cut(text, done, text.len));
}

/* `inserted` holds the offsets of the inserted bytes, in order. */
static uint32_t original_offset(const u32_vec *inserted, uint32_t offset)
{
    uint32_t before = 0;
    for (uint32_t high = inserted->len; before < high;) {
        uint32_t middle = before + (high - before) / 2;
        if (inserted->items[middle] < offset)
            before = middle + 1;
        else
            high = middle;
    }
    return offset - before;
}

void recover_undo(const repair_plan *plan, strbuf *text, syntax *tree)
{
    u32_vec inserted = {0};
    for (uint32_t i = 0; i < plan->repairs.len; i++)
        if (plan->repairs.items[i].inserted)
            vec_push(&inserted, plan->repairs.items[i].at + inserted.len);

    vec_each(n, &tree->nodes) {
        n->start = original_offset(&inserted, n->start);
        n->end = original_offset(&inserted, n->end);
    }
    vec_each(comment, &tree->comments)
        *comment = (span){original_offset(&inserted, comment->start),
                          original_offset(&inserted, comment->end)};

    for (uint32_t i = 0; i < inserted.len; i++) {
        uint32_t from = inserted.items[i] + 1;
        uint32_t to = i + 1 < inserted.len ? inserted.items[i + 1] : text->len;
        memmove(text->data + from - i - 1, text->data + from, to - from);
    }
    strbuf_truncate(text, text->len - inserted.len);
    vec_free(&inserted);
}

/* The damaged statement that the byte at `offset` is in, or NULL. */
static const span *damage_at(const repair_plan *plan, uint32_t offset)
{
    for (uint32_t i = 0; i < plan->damage.len && plan->damage.items[i].start <= offset; i++)
        if (offset < plan->damage.items[i].end)
            return &plan->damage.items[i];
    return NULL;
}

/* Whether `n` joins a part of a damaged statement to what follows. A list that only starts with the
 * statement has all of it, but for a terminator, as its first child. */
static bool straddles(const repair_plan *plan, const node *n)
{
    const span *statement = damage_at(plan, n->start);
    return statement && n->end > statement->end + 1 && node_first(n) &&
           node_first(n)->end + 1 < statement->end;
}

uint32_t recover_spill(const repair_plan *plan, const syntax *tree)
{
    uint32_t spill = 0;
    for (uint32_t i = 0; i < tree->nodes.len; i++) {
        const node *n = &tree->nodes.items[i];
        spill += straddles(plan, n);
        if (n->is_error)
            each_child(child, n)
                spill += child->start < child->end && !damage_at(plan, child->start);
    }
    return spill;
}
