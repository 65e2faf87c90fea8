#include "lang/c/modules.h"

#include <limits.h>

#include "base/path.h"
#include "lang/c/commands.h"

/* A project's file of one of these names is rarely what `<name.h>` means. */
#define STANDARD_HEADERS                                                                     \
    "assert.h complex.h ctype.h dirent.h dlfcn.h errno.h fcntl.h fenv.h float.h inttypes.h " \
    "limits.h locale.h math.h memory.h netdb.h poll.h pthread.h sched.h setjmp.h signal.h "  \
    "stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h "  \
    "threads.h time.h unistd.h wchar.h windows.h"

enum {
    MAX_FOLDER_DEPTH = 255 /* Deeper ones count as this deep, so that ranks can be packed. */
};

static int count_folders(slice folder)
{
    int count = 0;
    for (slice part; count < MAX_FOLDER_DEPTH && slice_next(&folder, '/', &part);)
        count++;
    return count;
}

static int count_shared_folders(slice a, slice b)
{
    int count = 0;
    for (slice x, y; count < MAX_FOLDER_DEPTH && slice_next(&a, '/', &x) &&
                     slice_next(&b, '/', &y) && slice_equals(x, y);)
        count++;
    return count;
}

/* How unlikely it is that a file in `from` is compiled with `root` on its include path. From
 * src/net, the order is src/net, src, include, src/util, vendor: a folder around it or that
 * folder's `include` comes first, and then the roots that share the longest prefix with it. */
static int rank_include_root(slice from, slice root)
{
    if (slice_is(path_name(root), "include"))
        root = path_folder(root);
    int shared = count_shared_folders(from, root), apart = count_folders(root) - shared;
    return (apart > 0) << 16 | (MAX_FOLDER_DEPTH - shared) << 8 | apart;
}

/* For `#include "a/b.h"`: the likeliest file whose path ends in a/b.h; of equals, the first. */
static file_id find_by_suffix(project *p, file_id from, slice suffix)
{
    slice folder = project_folder_of(p, from);
    file_list namesakes = p->files_named(p, path_name(suffix));
    file_id best = 0;
    int best_rank = INT_MAX;
    for (uint32_t i = 0; i < namesakes.len; i++) {
        slice path = p->path(p, namesakes.items[i]);
        size_t cut = path.len - MIN(path.len, suffix.len);
        if (namesakes.items[i] == from || !slice_equals(slice_cut(path, cut, path.len), suffix) ||
            (cut && path.ptr[cut - 1] != '/'))
            continue;
        int rank = rank_include_root(folder, slice_cut(path, 0, cut - (cut > 0)));
        if (rank < best_rank) {
            best = namesakes.items[i];
            best_rank = rank;
        }
    }
    return best;
}

/* The file in the first folder of one kind on the includer's command line that has it. */
static file_id find_by_option(project *p, c_options options, int kind, slice path)
{
    file_id file = 0;
    for (slice option; !file && slice_next(&options.list, '\n', &option);) {
        if (!option.len || option.ptr[0] != kind)
            continue;
        const char *joined = path_join(p->pool, slice_cut(option, 1, option.len), path);
        slice whole = slice_of(joined ? joined : "");
        if (slice_equals(slice_cut(whole, 0, options.root.len), options.root))
            file = p->file(p, slice_cut(whole, options.root.len, whole.len));
    }
    return file;
}

module_ref c_resolve_include(project *p, file_id from, slice specifier)
{
    if (slice_is(specifier, "::"))
        return (module_ref){MODULE_SPACE, .name = ""};
    bool is_system = slice_starts_with(specifier, "<");
    slice path = slice_cut(specifier, is_system, specifier.len - is_system);
    path = replace_char(p->pool, path, '\\', '/');

    const char *beside = path_join(p->pool, project_folder_of(p, from), path);
    file_id file = beside && !is_system ? p->file(p, slice_of(beside)) : 0;
    c_options options = file ? (c_options){0} : c_options_of(p, from);
    if (!file && !is_system)
        file = find_by_option(p, options, OPTION_QUOTE_FOLDER, path);
    if (!file)
        file = find_by_option(p, options, OPTION_FOLDER, path);
    while (slice_starts_with(path, "./") || slice_starts_with(path, "../"))
        path = slice_cut(path, path.ptr[1] == '.' ? 3 : 2, path.len);
    if (!file && !(is_system && slice_among(path, STANDARD_HEADERS)))
        file = find_by_suffix(p, from, path);
    if (file)
        return (module_ref){MODULE_FILE, .file = file};
    return (module_ref){is_system ? MODULE_EXTERNAL : MODULE_UNKNOWN,
                        .name = arena_strdup(p->pool, path)};
}

const char *c_space_of(arena *pool, slice path, const facts *file)
{
    (void)pool, (void)path, (void)file;
    return "";
}

bool c_is_header_path(slice path)
{
    return word_is_listed(path_extension(path), C_HEADER_EXTENSIONS);
}

bool c_is_test_path(slice path)
{
    slice name = path_without_extension(path_name(path));
    return path_is_under(path, "test tests testing unittest unittests selftests") ||
           slice_starts_with(name, "test_") || slice_starts_with(name, "test-") ||
           slice_ends_with(name, "_test") || slice_ends_with(name, "-test") ||
           slice_ends_with(name, "_tests") || slice_ends_with(name, "_unittest") ||
           slice_ends_with(name, "Test") || slice_ends_with(name, "Tests");
}

/* For a caller outside the tests, a test's stub of a function loses to the real one. */
int c_linkage_rank(slice from_path, slice definition_path)
{
    return c_is_test_path(definition_path) && !c_is_test_path(from_path);
}
