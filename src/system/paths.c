#include "system/paths.h"

#include <stdio.h>
#include <uv.h>

static bool take_path(path_buffer out, int result, uv_fs_t *request)
{
    bool fits = result >= 0 &&
                snprintf(out, PATH_MAX_BYTES, "%s", (const char *)request->ptr) < PATH_MAX_BYTES;
    uv_fs_req_cleanup(request);
    return fits;
}

bool path_resolve(path_buffer out, const char *path)
{
    uv_fs_t request;
    return take_path(out, uv_fs_realpath(NULL, &request, path, NULL), &request);
}

bool path_read_link(path_buffer out, const char *path)
{
    uv_fs_t request;
    return take_path(out, uv_fs_readlink(NULL, &request, path, NULL), &request);
}

bool path_current(path_buffer out)
{
    return uv_cwd(out, &(size_t){PATH_MAX_BYTES}) == 0;
}

char *path_expand_home(const char *path)
{
    path_buffer home;
    if (path[0] != '~' || (path[1] && path[1] != '/'))
        return cg_strdup(path);
    bool has_home = uv_os_homedir(home, &(size_t){PATH_MAX_BYTES}) == 0;
    return cg_format("%s%s", has_home ? home : "", path + 1);
}
