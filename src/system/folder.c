/* folder.c: see folder.h. */
#include "system/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/slice.h"
#include "system/file.h"

cg_status folder_make(const char *path, cg_error *err)
{
    cg_status status = CG_OK;
    char *partial = cg_format("%s/", path);
    for (char *slash = partial; status == CG_OK && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(partial, S_IRWXU) == 0)
            file_sync_name(partial);
        else if (errno != EEXIST)
            status = cg_fail(err, CG_EIO, "cannot make %s: %s", partial, strerror(errno));
        *slash = '/';
    }
    free(partial);
    return status;
}

void folder_list(const char *path, const char *suffix, string_vec *out)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.' && slice_ends_with(slice_of(entry->d_name), suffix))
            vec_push(out, cg_format("%s/%s", path, entry->d_name));
    closedir(folder);
}

cg_status folder_lock(int *out, const char *path, bool waits, cg_error *err)
{
    *out = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*out >= 0 && flock(*out, waits ? LOCK_EX : LOCK_EX | LOCK_NB) == 0)
        return CG_OK;
    cg_error_set(err, "cannot lock %s: %s", path, strerror(errno));
    if (*out >= 0)
        close(*out);
    return CG_EIO;
}

/* Closing alone would leave it to a child that was forked meanwhile. */
void folder_unlock(int lock)
{
    flock(lock, LOCK_UN);
    close(lock);
}
