/* moves.c: mends `#include` lines. The build's include path is not known, so a header is named from
 * the folder that it was found in before, or else from its includer. */
#include "base/path.h"
#include "lang/c/modules.h"
#include "lang/common/spelling.h"

static bool leads_to(arena *pool, slice folder, slice written, slice target)
{
    const char *path = path_join(pool, folder, written);
    return path && slice_is(target, path);
}

/* Sets *out to the header's new name from the same include root; false if it has left that. */
static bool name_from_root(move_scope *s, slice written, slice target, slice *out)
{
    slice root, new_target = s->moved(s, target);
    if (!move_root_of(target, written, &root))
        return false;
    root = root.len ? s->moved(s, root) : root;
    *out = move_path_under(new_target, root);
    return path_is_within(new_target, root);
}

static void mend_include(move_scope *s, span where, slice target)
{
    slice specifier = slice_cut(s->text, where.start, where.end);
    bool is_system = slice_starts_with(specifier, "<");
    slice written = slice_cut(specifier, is_system, specifier.len - is_system), name;
    slice new_target = s->moved(s, target), folder = path_folder(s->new_path);
    bool was_beside = !is_system && leads_to(s->pool, path_folder(s->path), written, target);
    if (!was_beside && slice_equals(target, new_target))
        return;
    if (!was_beside && name_from_root(s, written, target, &name))
        move_replace(s, (span){where.start + is_system, where.end - is_system}, name);
    else if (is_system)
        move_replace(s, where,
                     FORMAT_SLICE(s->pool, "\"%s\"", move_way(s->pool, folder, new_target).ptr));
    else if (!leads_to(s->pool, folder, written, new_target))
        move_replace(s, where, move_way(s->pool, folder, new_target));
}

void c_mend_includes(move_scope *s)
{
    for (op_id id = 1; id < s->facts->op_count; id++) {
        const op *o = &s->facts->ops[id];
        file_id header = o->kind == OP_IMPORT ? s->imports[o->a].file : 0;
        if (!header || path_is_absolute(move_path_of(s, header).ptr))
            continue;
        span where =
            move_span_of(s, o->at, facts_string(s->facts, s->facts->imports[o->a].specifier));
        if (where.end > where.start)
            mend_include(s, where, move_path_of(s, header));
    }
}
