#include "system/file.h"

#include "base/path.h"
#include "base/text.h"
#include "system/clock.h"
#include "system/internal.h"

/* Examining. */

static bool means_missing(int result)
{
    return result == UV_ENOENT || result == UV_ENOTDIR;
}

/* libuv's codes are negated errno values, and it has no words for some of them. */
cg_status status_from_uv(int result, cg_error *err)
{
    return result >= 0 ? CG_OK
                       : cg_fail(err, means_missing(result) ? CG_ENOTFOUND : CG_EIO, "%s",
                                 strerror(-result));
}

static uint64_t nanoseconds(uv_timespec_t time)
{
    return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

file_info file_info_of(int result, const uv_stat_t *stat)
{
    if (result < 0)
        return (file_info){means_missing(result) ? PATH_MISSING : PATH_UNKNOWN, strerror(-result)};
    return (file_info){
        .kind = S_ISREG(stat->st_mode)   ? PATH_FILE
                : S_ISDIR(stat->st_mode) ? PATH_FOLDER
                : S_ISLNK(stat->st_mode) ? PATH_LINK
                                         : PATH_SPECIAL,
        .is_executable = stat->st_mode & S_IXUSR,
        .link_count = stat->st_nlink,
        .owner = stat->st_uid,
        .size = stat->st_size,
        .inode = stat->st_ino,
        .device = stat->st_dev,
        .modified_ns = nanoseconds(stat->st_mtim),
        .changed_ns = nanoseconds(stat->st_ctim),
    };
}

file_info file_stat(const char *path)
{
    uv_fs_t request;
    return file_info_of(uv_fs_stat(NULL, &request, path, NULL), &request.statbuf);
}

file_info file_lstat(const char *path)
{
    uv_fs_t request;
    return file_info_of(uv_fs_lstat(NULL, &request, path, NULL), &request.statbuf);
}

/* Descriptors. */

cg_status file_open(descriptor *out, const char *path, unsigned modes, cg_error *err)
{
    int flags = !(modes & FILE_WRITE) ? UV_FS_O_RDONLY
                : modes & FILE_READ   ? UV_FS_O_RDWR | UV_FS_O_CREAT
                                      : UV_FS_O_WRONLY | UV_FS_O_CREAT;
    flags |= (modes & FILE_APPEND ? UV_FS_O_APPEND : 0) | (modes & FILE_NEW ? UV_FS_O_EXCL : 0) |
             (modes & FILE_TRUNCATE ? UV_FS_O_TRUNC : 0);
    int result = FS_CALL(open, path, flags, modes & FILE_SHARED ? 0666 : 0600);
    *out = MAX(result, NO_DESCRIPTOR);
    return status_from_uv(result, err);
}

void descriptor_close(descriptor self)
{
    if (self != NO_DESCRIPTOR)
        FS_CALL(close, self);
}

file_info descriptor_stat(descriptor self)
{
    uv_fs_t request;
    return file_info_of(uv_fs_fstat(NULL, &request, self, NULL), &request.statbuf);
}

bool descriptor_is_terminal(descriptor self)
{
    return uv_guess_handle(self) == UV_TTY;
}

bool descriptor_read_some(strbuf *out, descriptor from)
{
    char chunk[1 << 16];
    uv_buf_t room = uv_buf_init(chunk, sizeof chunk);
    int count = FS_CALL(read, from, &room, 1, -1);
    strbuf_add(out, (slice){chunk, MAX(count, 0)});
    return count > 0 || count == UV_EAGAIN || count == UV_EINTR;
}

/* Stops at the end of the input, or once `out` has `enough` bytes. */
static cg_status read_up_to(strbuf *out, descriptor from, size_t enough, cg_error *err)
{
    char chunk[1 << 16];
    while (out->len < enough) {
        uv_buf_t room = uv_buf_init(chunk, MIN(sizeof chunk, enough - out->len));
        int count = FS_CALL(read, from, &room, 1, -1);
        if (count <= 0 && count != UV_EINTR)
            return status_from_uv(count, err);
        strbuf_add(out, (slice){chunk, MAX(count, 0)});
    }
    return CG_OK;
}

static cg_status check_size(uint64_t size, size_t max_bytes, cg_error *err)
{
    return size <= max_bytes ? CG_OK
                             : cg_fail(err, CG_ETOOBIG, "%zu bytes is over the limit of %zu",
                                       (size_t)size, max_bytes);
}

cg_status descriptor_read_all(strbuf *out, descriptor self, size_t max_bytes, cg_error *err)
{
    strbuf_truncate(out, 0);
    cg_status status = read_up_to(out, self, MIN(max_bytes, SIZE_MAX - 1) + 1, err);
    return status == CG_OK ? check_size(out->len, max_bytes, err) : status;
}

/* An `offset` of -1 is the descriptor's own. */
static int write_all(descriptor to, int64_t offset, slice bytes)
{
    while (bytes.len) {
        uv_buf_t part = uv_buf_init((char *)bytes.ptr, MIN(bytes.len, INT32_MAX));
        int count = FS_CALL(write, to, &part, 1, offset);
        if (count < 0)
            return count;
        bytes = slice_cut(bytes, count, bytes.len);
        offset += offset < 0 ? 0 : count;
    }
    return 0;
}

cg_status descriptor_write_at(descriptor self, uint64_t offset, slice bytes, cg_error *err)
{
    return status_from_uv(write_all(self, (int64_t)offset, bytes), err);
}

/* Whole files. */

/* Without O_NONBLOCK, opening a named pipe would wait for a writer. Close *out in any case. */
static cg_status open_regular(descriptor *out, uint64_t *size, const char *path, int flags,
                              cg_error *err)
{
    int result = FS_CALL(open, path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK | flags, 0);
    *out = MAX(result, NO_DESCRIPTOR);
    if (result < 0 && !(result == UV_ELOOP && flags & UV_FS_O_NOFOLLOW))
        return status_from_uv(result, err);
    file_info info = descriptor_stat(*out);
    *size = info.size;
    return info.kind == PATH_FILE ? CG_OK : cg_fail(err, CG_EINVAL, "not a regular file");
}

cg_status file_read(strbuf *out, const char *path, size_t max_bytes, cg_error *err)
{
    descriptor file;
    uint64_t size = 0;
    strbuf_truncate(out, 0);
    cg_status status = open_regular(&file, &size, path, 0, err);
    if (status == CG_OK)
        status = check_size(size, max_bytes, err);
    if (status == CG_OK)
        status = descriptor_read_all(out, file, max_bytes, err);
    descriptor_close(file);
    return status;
}

cg_status file_read_text(strbuf *out, const char *path, size_t max_bytes, cg_error *err)
{
    cg_status status = file_read(out, path, max_bytes, err);
    if (status == CG_OK)
        status = text_check(strbuf_slice(out), err);
    if (status != CG_OK) {
        strbuf_truncate(out, 0);
        return status;
    }
    strbuf_splice(out, 0, out->len - text_without_bom(strbuf_slice(out)).len, SLICE(""));
    text_end_lines_in_lf(out);
    return CG_OK;
}

cg_status file_read_start(strbuf *out, const char *path, size_t bytes, cg_error *err)
{
    descriptor file;
    uint64_t size;
    strbuf_truncate(out, 0);
    cg_status status = open_regular(&file, &size, path, UV_FS_O_NOFOLLOW, err);
    if (status == CG_OK)
        status = read_up_to(out, file, bytes, err);
    descriptor_close(file);
    return status;
}

/* Some file systems report a failed write only when the file is closed. */
static int write_and_close(descriptor file, slice content, bool syncs)
{
    int result = write_all(file, -1, content);
    if (result == 0 && syncs)
        result = FS_CALL(fsync, file);
    int closing = FS_CALL(close, file);
    return result < 0 ? result : closing;
}

cg_status file_write(const char *path, slice content, unsigned modes, cg_error *err)
{
    descriptor file;
    cg_status status = file_open(&file, path, FILE_WRITE | FILE_TRUNCATE | modes, err);
    return status == CG_OK ? status_from_uv(write_and_close(file, content, false), err) : status;
}

cg_status file_replace(const char *path, slice content, cg_error *err)
{
    uv_fs_t draft;
    char *template = cg_format("%s.XXXXXX", path);
    int file = uv_fs_mkstemp(NULL, &draft, template, NULL);
    int result = file < 0 ? file : write_and_close(file, content, true);
    if (result == 0)
        result = FS_CALL(rename, draft.path, path);
    if (result == 0)
        file_sync_name(path);
    else if (file >= 0)
        file_remove(draft.path, NULL);
    uv_fs_req_cleanup(&draft);
    free(template);
    return result ? cg_fail(err, CG_EIO, "cannot write %s: %s", path, strerror(-result)) : CG_OK;
}

cg_status file_write_like(const char *path, slice content, const char *model, cg_error *err)
{
    uv_fs_t original;
    descriptor file;
    cg_status status = status_from_uv(uv_fs_stat(NULL, &original, model, NULL), err);
    if (status == CG_OK)
        status = file_open(&file, path, FILE_WRITE | FILE_NEW, err);
    if (status != CG_OK)
        return status;
    FS_CALL(fchown, file, original.statbuf.st_uid, original.statbuf.st_gid);
    int result = FS_CALL(fchmod, file, original.statbuf.st_mode & ~S_IFMT);
    int written = write_and_close(file, content, true);
    return status_from_uv(result < 0 ? result : written, err);
}

cg_status file_rename(const char *from, const char *to, cg_error *err)
{
    return status_from_uv(FS_CALL(rename, from, to), err);
}

cg_status file_remove(const char *path, cg_error *err)
{
    return status_from_uv(FS_CALL(unlink, path), err);
}

void file_sync_name(const char *path)
{
    descriptor folder;
    char *parent = cg_format("%.*s.", (int)(path_name(slice_of(path)).ptr - path), path);
    if (file_open(&folder, parent, FILE_READ, NULL) == CG_OK)
        FS_CALL(fsync, folder);
    descriptor_close(folder);
    free(parent);
}
