#include "assist/sessions/skills.h"

#include "base/archive.h"
#include "base/path.h"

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

bool skill_read(strbuf *out, const char *name)
{
    skill each;
    for (slice rest = skills_all(); skill_next(&rest, &each);) {
        if (slice_is(each.name, name)) {
            strbuf_add(out, each.text);
            return true;
        }
    }
    return false;
}
