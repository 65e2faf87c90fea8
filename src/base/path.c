#include "base/path.h"
#include "base/strbuf.h"

slice path_folder(slice path)
{
    size_t name_len = path_name(path).len;
    return slice_cut(path, 0, name_len < path.len ? path.len - name_len - 1 : 0);
}

slice path_name(slice path)
{
    const char *slash = slice_find_last(path, '/');
    return slash ? slice_cut(path, slash + 1 - path.ptr, path.len) : path;
}

slice path_extension(slice path)
{
    slice name = path_name(path);
    const char *dot = slice_find_last(name, '.');
    return slice_cut(name, dot && dot != name.ptr ? (size_t)(dot - name.ptr) : name.len, name.len);
}

slice path_without_extension(slice path)
{
    return slice_cut(path, 0, path.len - path_extension(path).len);
}

char *path_join(arena *pool, slice folder, slice relative)
{
    char *joined = arena_alloc(pool, folder.len + relative.len + 3);
    bool absolute = slice_starts_with(folder, "/");
    char *start = joined + absolute;
    size_t len = 0;

    slice halves[] = {folder, relative}, part;
    for (size_t i = 0; i < COUNT_OF(halves); i++) {
        while (slice_next(&halves[i], '/', &part)) {
            bool is_at_top = !len || slice_is(path_name((slice){start, len}), "..");
            if (slice_is(part, "..") && (absolute || !is_at_top)) {
                if (!len)
                    return NULL;
                len = path_folder((slice){start, len}).len;
            } else if (part.len && !slice_is(part, ".")) {
                if (len)
                    start[len++] = '/';
                memcpy(start + len, part.ptr, part.len);
                len += part.len;
            }
        }
    }
    if (absolute)
        joined[0] = '/';
    start[len] = '\0';
    return joined;
}

char *path_between(arena *pool, slice from, slice to)
{
    strbuf way = {0};
    for (; from.len && !path_is_within(to, from); from = path_folder(from))
        strbuf_puts(&way, "../");
    strbuf_add(&way, slice_cut(to, from.len + 1, to.len));
    char *joined = path_join(pool, SLICE(""), strbuf_slice(&way));
    strbuf_free(&way);
    return joined;
}

const char *path_seen_from(arena *pool, slice folder, const char *path)
{
    return path_is_absolute(path) ? path : arena_format(pool, "%.*s/%s", SLICE_ARGS(folder), path);
}

bool path_is_within(slice path, slice folder)
{
    if (!slice_equals(slice_cut(path, 0, folder.len), folder))
        return false;
    return !folder.len || path.len == folder.len || path.ptr[folder.len] == '/' ||
           folder.ptr[folder.len - 1] == '/';
}
