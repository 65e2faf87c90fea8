#include "lang/runners.h"

const char *runner_read(const runner_files *files, slice folder, slice name)
{
    const char *path = path_join(files->pool, folder, name);
    return path ? files->read(files->context, path) : NULL;
}

const char *runner_find(const runner_files *files, slice *folder, const char *names)
{
    for (slice at = *folder;; at = path_folder(at)) {
        for (slice rest = slice_of(names), name; slice_next(&rest, ' ', &name);) {
            const char *text = runner_read(files, at, name);
            if (text) {
                *folder = at;
                return text;
            }
        }
        if (!at.len)
            return NULL;
    }
}

void plan_start(test_plan *self, const char *words)
{
    pool_push(self->files->pool, &self->commands, (word_vec){0});
    for (slice rest = slice_of(words), word; slice_next(&rest, ' ', &word);)
        plan_add(self, arena_strdup(self->files->pool, word));
}

void plan_add(test_plan *self, const char *word)
{
    pool_push(self->files->pool, &vec_last(&self->commands), word);
}

void plan_add_once(test_plan *self, const char *word)
{
    vec_each(each, &vec_last(&self->commands))
        if (strcmp(*each, word) == 0)
            return;
    plan_add(self, word);
}

slice plan_top_folder(slice path)
{
    slice top;
    return path_folder(path).len && slice_next(&path, '/', &top) ? top : SLICE(".");
}

const char *plan_path(const test_plan *self, slice path)
{
    bool is_marked = path.len && char_is_among(path.ptr[0], "-@");
    return arena_format(self->files->pool, "%s%.*s", is_marked ? "./" : "", SLICE_ARGS(path));
}

const char *plan_name(const test_plan *self, const facts *file, decl_id id, const char *separator)
{
    const char *name = facts_string(file, file->decls[id].name).ptr;
    while (id && (id = file->decls[id].parent))
        name = arena_format(self->files->pool, "%s%s%s",
                            facts_string(file, file->decls[id].name).ptr, separator, name);
    return name;
}
