#include "assist/sessions/skills.h"

#include "base/archive.h"
#include "base/path.h"
#include "system/folder.h"

static const char archive[] = {
#include "assist/sessions/skills.txt.inc"
};

slice skills_all(void)
{
    return slice_of(archive);
}

bool skill_next(slice *rest, skill *out)
{
    slice path;
    if (!archive_next(rest, &path, &out->text))
        return false;
    out->category = path_folder(path);
    out->name = path_name(path);
    slice lines = out->text;
    return slice_next(&lines, '\n', &out->summary);
}

bool skill_find(const char *name, skill *out)
{
    for (slice rest = skills_all(); skill_next(&rest, out);)
        if (slice_is(out->name, name))
            return true;
    return false;
}

cg_status skill_install(const char **path, arena *pool, const skill *self, const char *folder,
                        cg_error *err)
{
    const char *name = arena_format(pool, SKILL_PREFIX "%.*s", SLICE_ARGS(self->name));
    const char *content = arena_format(pool, "---\nname: %s\ndescription: >-\n  %.*s\n---\n%.*s",
                                       name, SLICE_ARGS(self->summary), SLICE_ARGS(self->text));
    *path = arena_format(pool, "%s/%s/SKILL.md", folder, name);
    strbuf present = {0};
    bool is_current = file_read(&present, *path, strlen(content), NULL) == CG_OK &&
                      slice_is(strbuf_slice(&present), content);
    strbuf_free(&present);
    if (is_current)
        return CG_OK;

    cg_status status = folder_make(arena_format(pool, "%s/%s", folder, name), err);
    return status == CG_OK ? file_replace(*path, slice_of(content), err) : status;
}
