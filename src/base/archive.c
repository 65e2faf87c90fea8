#include "base/archive.h"

#define MARK "//- "

slice archive_preamble(slice archive)
{
    if (!archive.len || slice_starts_with(archive, MARK))
        return slice_cut(archive, 0, 0);
    const char *mark = slice_find(archive, SLICE("\n" MARK));
    return mark ? slice_cut(archive, 0, mark + 1 - archive.ptr) : archive;
}

bool archive_next(slice *rest, slice *path, slice *content)
{
    slice header;
    *rest = slice_cut(*rest, archive_preamble(*rest).len, rest->len);
    if (!slice_next(rest, '\n', &header))
        return false;
    *path = slice_trim(slice_cut(header, sizeof MARK - 1, header.len));
    *content = archive_preamble(*rest);
    *rest = slice_cut(*rest, content->len, rest->len);
    return true;
}

slice archive_find(slice archive, const char *path)
{
    for (slice name, content; archive_next(&archive, &name, &content);)
        if (slice_is(name, path))
            return content;
    return SLICE("");
}
