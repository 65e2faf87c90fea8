#include "lang/moves.h"

#include "base/path.h"
#include "lang/common/spelling.h"

span move_span_of(const move_scope *s, uint32_t offset, slice expected)
{
    bool is_there = slice_equals(slice_cut(s->text, offset, offset + expected.len), expected);
    return (span){offset, offset + (is_there ? expected.len : 0)};
}

void move_replace(move_scope *s, span where, slice text)
{
    if (!slice_equals(slice_cut(s->text, where.start, where.end), text))
        s->edit(s, s->file, where, text);
}

const char *move_line_end(slice text)
{
    return slice_contains(text, "\r\n") ? "\r\n" : slice_contains(text, "\r") ? "\r" : "\n";
}

slice move_way(arena *pool, slice folder, slice path)
{
    return slice_of(path_between(
        pool, FORMAT_SLICE(pool, "/root%s%.*s", folder.len ? "/" : "", SLICE_ARGS(folder)),
        FORMAT_SLICE(pool, "/root/%.*s", SLICE_ARGS(path))));
}

bool move_root_of(slice path, slice suffix, slice *root)
{
    size_t cut = path.len - MIN(path.len, suffix.len);
    *root = suffix.len ? slice_cut(path, 0, cut - (cut > 0)) : path;
    return !suffix.len || (slice_equals(slice_cut(path, cut, path.len), suffix) &&
                           (!cut || path.ptr[cut - 1] == '/'));
}

op_id move_chain_start(const facts *f, op_id id)
{
    while (f->ops[id].kind == OP_MEMBER)
        id = f->ops[id].a;
    return id;
}
