#include "lang/project.h"

#include "base/path.h"

file_id project_nearest(project *p, slice folder, const char *name)
{
    for (;; folder = path_folder(folder)) {
        const char *path = path_join(p->pool, folder, slice_of(name));
        file_id file = path ? p->file(p, slice_of(path)) : 0;
        if (file || !folder.len || slice_is(folder, "/"))
            return file;
    }
}
