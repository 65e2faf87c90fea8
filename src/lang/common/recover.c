/* recover.c: applies a plan of repairs, and rates the tree that results. */
#include "lang/common/recover.h"

void recover_apply(const repair_plan *plan, slice text, strbuf *out)
{
    strbuf_truncate(out, 0);
    uint32_t done = 0;
    vec_each(r, &plan->repairs) {
        strbuf_add(out, slice_cut(text, done, r->at));
        for (done = MAX(done, r->at); done < r->at + r->blanked; done++)
            strbuf_putc(out, strchr("\r\n", text.ptr[done]) ? text.ptr[done] : ' ');
        if (r->inserted)
            strbuf_putc(out, r->inserted);
    }
    strbuf_add(out, slice_cut(text, done, text.len));
}

/* The bytes that repairs inserted, in order, as places in the repaired text. */
typedef VEC(span) insertions;

static uint32_t original_offset(const insertions *inserted, uint32_t offset)
{
    return offset - count_up_to(inserted, end, offset);
}

void recover_undo(const repair_plan *plan, strbuf *text, syntax *tree)
{
    insertions inserted = {0};
    vec_each(r, &plan->repairs)
        if (r->inserted)
            vec_push(&inserted, (span){r->at + inserted.len, r->at + inserted.len + 1});

    vec_each(n, &tree->nodes) {
        n->start = original_offset(&inserted, n->start);
        n->end = original_offset(&inserted, n->end);
    }
    vec_each(comment, &tree->comments)
        *comment = (span){original_offset(&inserted, comment->start),
                          original_offset(&inserted, comment->end)};

    for (uint32_t i = 0; i < inserted.len; i++) {
        uint32_t from = inserted.items[i].end;
        uint32_t to = i + 1 < inserted.len ? inserted.items[i + 1].start : text->len;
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

/* Whether `n` joins a part of a damaged statement to what follows. A block that merely starts with
 * the statement does not: its first child is all of the statement, but for a terminator. */
static bool straddles(const repair_plan *plan, const node *n)
{
    const span *statement = damage_at(plan, n->start);
    return statement && n->end > statement->end + 1 && node_first(n) &&
           node_first(n)->end + 1 < statement->end;
}

uint32_t recover_count_misread(const repair_plan *plan, const syntax *tree)
{
    uint32_t spill = 0;
    vec_each(n, &tree->nodes) {
        spill += straddles(plan, n);
        if (n->is_error)
            each_child(child, n)
                spill += child->start < child->end && !damage_at(plan, child->start);
    }
    return spill;
}
