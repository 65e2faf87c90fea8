/* project.c: the questions that module rules of all languages ask. */
#include "lang/project.h"

#include "base/path.h"
#include "lang/common/spelling.h"

bool path_is_under(slice path, const char *folder_names)
{
    return has_part_among(path_folder(path), folder_names);
}

static bool pattern_has_word(slice pattern, slice word)
{
    bool opens = slice_starts_with(pattern, "*"), closes = slice_ends_with(pattern, "*");
    slice fixed = slice_cut(pattern, opens, pattern.len - closes);
    if (!fixed.len || word.len < fixed.len)
        return !fixed.len && opens;
    if (opens && closes)
        return slice_find(word, fixed);
    size_t start = opens ? word.len - fixed.len : 0;
    return slice_equals(slice_cut(word, start, closes ? fixed.len : word.len), fixed);
}

bool word_fits(slice word, const char *patterns)
{
    for (slice rest = slice_of(patterns && word.len ? patterns : ""), each;
         slice_next(&rest, ' ', &each);)
        if (pattern_has_word(each, word))
            return true;
    return false;
}

/* "../lib" for a file in that neighbour, and "" for one in the root. */
static slice neighbour_of(slice path)
{
    slice folder = path;
    while (folder.len && !slice_is(path_name(path_folder(folder)), ".."))
        folder = path_folder(folder);
    return folder;
}

bool project_are_neighbours(project *p, file_id a, file_id b)
{
    return a && b && !slice_equals(neighbour_of(p->path(p, a)), neighbour_of(p->path(p, b)));
}

slice project_folder_of(project *p, file_id file)
{
    return path_folder(p->path(p, file));
}

file_id project_file_in(project *p, slice folder, const char *relative)
{
    const char *path = path_join(p->pool, folder, slice_of(relative));
    return path ? p->file(p, slice_of(path)) : 0;
}

file_id project_nearest(project *p, slice folder, const char *name)
{
    for (;; folder = path_folder(folder)) {
        file_id file = project_file_in(p, folder, name);
        if (file || !folder.len || slice_is(folder, "/") ||
            slice_is(path_name(path_folder(folder)), ".."))
            return file;
    }
}

file_id project_next_above(project *p, file_id file)
{
    slice path = p->path(p, file), folder = path_folder(path);
    const char *name = arena_strdup(p->pool, path_name(path));
    bool is_top = !folder.len || slice_is(path_name(path_folder(folder)), "..");
    return is_top ? 0 : project_nearest(p, path_folder(folder), name);
}

const char *project_metadata(project *p, file_id file, const char *key, uint32_t nth)
{
    return file ? facts_metadata(p->metadata(p, file), key, nth) : NULL;
}

bool project_has_metadata(project *p, file_id file, const char *key, slice value)
{
    const facts *f = file ? p->metadata(p, file) : NULL;
    for (uint32_t i = 0; f && i < f->metadata_count; i++)
        if (slice_equals(facts_string(f, f->metadata[i].value), value) &&
            slice_is(facts_string(f, f->metadata[i].key), key))
            return true;
    return false;
}

slice path_module_root(slice path)
{
    const char *sources = slice_find(path, SLICE("/src/"));
    if (slice_starts_with(path, "src/"))
        return slice_cut(path, 0, 0);
    return sources ? slice_cut(path, 0, sources - path.ptr) : path_folder(path);
}
