/* installed.c: tells the folders that a package manager has filled from those of the project. */
#include "lang/language.h"

typedef bool mark_test(slice path, slice mark, const void *context);

static bool any_mark(mark_test *holds, slice path, const void *context)
{
    const ecosystem *last = NULL;
    for (const language *const *lang = languages; *lang; last = (*lang++)->ecosystem) {
        const char *marks = (*lang)->ecosystem != last ? (*lang)->ecosystem->dependencies.marks : 0;
        for (slice rest = slice_of(marks ? marks : ""), mark; slice_next(&rest, ' ', &mark);)
            if (holds(path, mark, context))
                return true;
    }
    return false;
}

/* Whether the path ends in the parts of `pattern`, of which a `*` is any. */
static bool ends_in(slice path, slice pattern)
{
    for (; pattern.len; path = path_folder(path), pattern = path_folder(pattern))
        if (!path.len || !(slice_is(path_name(pattern), "*") ||
                           slice_equals(path_name(path), path_name(pattern))))
            return false;
    return true;
}

static bool is_mark(slice path, slice mark, const void *context)
{
    (void)context;
    return ends_in(path, mark);
}

bool path_marks_installation(slice path)
{
    return any_mark(is_mark, path, NULL);
}

static bool is_under_mark(slice path, slice mark, const void *context)
{
    const file_tree *tree = context;
    slice folder = path_folder(mark);
    bool is_marked = false;
    for (; path.len && !is_marked; path = path_folder(path)) {
        if (!ends_in(path, folder))
            continue;
        char *file =
            cg_format("%s%.*s/%.*s", tree->prefix, SLICE_ARGS(path), SLICE_ARGS(path_name(mark)));
        is_marked = tree->has(tree->files, file);
        free(file);
    }
    return is_marked;
}

bool path_is_in_installation(slice path, file_tree tree)
{
    return any_mark(is_under_mark, path, &tree);
}
