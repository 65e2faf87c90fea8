#include "lang/survival.h"

/* Keys count namesakes, so one that comes after a damaged overload would get another. Its place,
 * and the names and kinds of its parents, tell that it is the same. */
static bool is_same(const facts *before, decl_id old, const facts *after, decl_id new)
{
    for (;; old = before->decls[old].parent, new = after->decls[new].parent) {
        const decl *a = &before->decls[old], *b = &after->decls[new];
        if (a->kind != b->kind || before->string_hashes[a->name] != after->string_hashes[b->name])
            return false;
        if (!old || !new)
            return old == new;
    }
}

static bool survives(const facts *before, decl_id id, const facts *after, span cut)
{
    uint32_t at = before->decls[id].at;
    at -= at >= cut.end ? cut.end - cut.start : 0;
    for (decl_id new = 1; new < after->decl_count; new ++)
        if (after->decls[new].at == at && is_same(before, id, after, new))
            return true;
    return false;
}

/* Whether the cut takes the name of the declaration or of one around it. An extension is shared by
 * methods that each repeat its name. */
static bool is_renamed_by(const facts *file, decl_id id, span cut)
{
    for (; id; id = file->decls[id].parent) {
        const decl *d = &file->decls[id];
        uint32_t name_end = d->at + facts_string(file, d->name).len;
        if (cut.start <= name_end && cut.end > MIN(d->at, d->extent.start))
            return true;
    }
    return false;
}

static bool is_counted(const facts *file, decl_id id, span cut)
{
    const decl *d = &file->decls[id];
    if (!(decl_is_callable(d) || decl_is_class(d)) || d->flags & DECL_HIDDEN ||
        (d->extent.start <= cut.end && cut.start < d->extent.end))
        return false;
    for (decl_id up = id; up; up = file->decls[up].parent)
        if (file->decls[up].flags & DECL_LOCAL || !file->decls[up].name)
            return false;
    return !is_renamed_by(file, id, cut);
}

uint32_t survival_check(const facts *before, const facts *after, span cut, u32_vec *lost)
{
    uint32_t count = 0;
    for (decl_id id = 1; id < before->decl_count; id++) {
        if (!is_counted(before, id, cut))
            continue;
        count++;
        if (!survives(before, id, after, cut))
            vec_push(lost, id);
    }
    return count;
}
