/* folder.c: libuv has no calls relative to an open folder, which spare the kernel a walk of the
 * whole path for each file, so those are made directly. */
#include "system/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>

#include "base/hash.h"
#include "base/path.h"
#include "system/internal.h"
#include "system/user.h"

/* Making. */

cg_status folder_make_new(const char *path, bool is_shared, cg_error *err)
{
    int result = FS_CALL(mkdir, path, is_shared ? 0777 : 0700);
    if (result < 0)
        return cg_fail(err, result == UV_EEXIST ? CG_EREFUSED : CG_EIO, "cannot make %s: %s", path,
                       strerror(-result));
    file_sync_name(path);
    return CG_OK;
}

cg_status folder_make(const char *path, cg_error *err)
{
    cg_error cause;
    cg_status status = CG_OK;
    char *partial = cg_format("%s/", path);
    for (char *slash = partial; status != CG_EIO && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        status = folder_make_new(partial, false, &cause);
        *slash = '/';
    }
    free(partial);
    return status == CG_EIO ? cg_fail(err, CG_EIO, "%s", cause.message) : CG_OK;
}

cg_status folder_make_private(const char *path, cg_error *err)
{
    cg_status status = folder_make(path, err);
    if (status != CG_OK)
        return status;
    uv_fs_t request;
    int result = uv_fs_lstat(NULL, &request, path, NULL);
    if (result == 0 && (!S_ISDIR(request.statbuf.st_mode) || request.statbuf.st_uid != user_id()))
        return cg_fail(err, CG_EIO, "%s is not a folder of your own", path);
    if (result == 0 && request.statbuf.st_mode & 077)
        result = FS_CALL(chmod, path, 0700);
    return result == 0 ? CG_OK : cg_fail(err, CG_EIO, "%s: %s", path, strerror(-result));
}

uint64_t folder_free_bytes(const char *path)
{
    struct statvfs disk; /* libuv's answer lacks f_frsize, the unit of f_bavail. */
    return statvfs(path, &disk) == 0 ? (uint64_t)disk.f_bavail * disk.f_frsize : 0;
}

/* Open folders. A folder_handle is a DIR. */

cg_status folder_open(folder_handle **out, const char *path, cg_error *err)
{
    *out = (folder_handle *)opendir(path);
    return *out ? CG_OK : status_from_uv(-errno, err);
}

void folder_close(folder_handle *self)
{
    closedir((DIR *)self);
}

static file_info lstat_in(const folder_handle *self, const char *path, int flags)
{
    struct statx found;
    int at = self ? dirfd((DIR *)self) : AT_FDCWD;
    if (statx(at, path, AT_SYMLINK_NOFOLLOW | flags, STATX_BASIC_STATS, &found) != 0)
        return file_info_of(-errno, &(uv_stat_t){0});
    return file_info_of(0, &(uv_stat_t){
                               .st_dev = makedev(found.stx_dev_major, found.stx_dev_minor),
                               .st_mode = found.stx_mode,
                               .st_nlink = found.stx_nlink,
                               .st_uid = found.stx_uid,
                               .st_ino = found.stx_ino,
                               .st_size = found.stx_size,
                               .st_mtim = {found.stx_mtime.tv_sec, found.stx_mtime.tv_nsec},
                               .st_ctim = {found.stx_ctime.tv_sec, found.stx_ctime.tv_nsec},
                           });
}

file_info folder_lstat_afresh(const folder_handle *self, const char *path)
{
    return lstat_in(self, path, AT_STATX_FORCE_SYNC);
}

bool folder_is_at(const folder_handle *self, const char *path)
{
    file_info held = lstat_in(self, "", AT_EMPTY_PATH), named = file_stat(path);
    return !held.problem && !named.problem && held.inode == named.inode &&
           held.device == named.device;
}

bool folder_next(folder_handle *self, folder_entry *out)
{
    const struct dirent *entry;
    do
        entry = readdir((DIR *)self);
    while (entry && slice_among(slice_of(entry->d_name), ". .."));
    if (!entry)
        return false;
    out->name = entry->d_name;
    out->kind = entry->d_type == DT_REG       ? PATH_FILE
                : entry->d_type == DT_DIR     ? PATH_FOLDER
                : entry->d_type == DT_LNK     ? PATH_LINK
                : entry->d_type == DT_UNKNOWN ? lstat_in(self, entry->d_name, 0).kind
                                              : PATH_SPECIAL;
    return true;
}

void folder_list(const char *path, const char *suffix, string_vec *out)
{
    folder_handle *folder;
    if (folder_open(&folder, path, NULL) != CG_OK)
        return;
    for (folder_entry entry; folder_next(folder, &entry);)
        if (entry.name[0] != '.' && slice_ends_with(slice_of(entry.name), suffix))
            vec_push(out, cg_format("%s/%s", path, entry.name));
    folder_close(folder);
}

/* Probing. */

static bool is_real_folder(file_prober *self, slice folder)
{
    if (!folder.len || map_get(&self->real_folders, hash_text(folder)))
        return true;
    char *path = cg_strndup(folder.ptr, folder.len);
    file_info info;
    bool is_real = file_probe(self, path, &info) && info.kind == PATH_FOLDER;
    free(path);
    return is_real && map_add(&self->real_folders, hash_text(folder));
}

bool file_probe(file_prober *self, const char *path, file_info *out)
{
    if (!is_real_folder(self, path_folder(slice_of(path))))
        return false;
    *out = lstat_in(self->root, path, 0);
    return !out->problem;
}

void file_prober_free(file_prober *self)
{
    map_free(&self->real_folders);
}
