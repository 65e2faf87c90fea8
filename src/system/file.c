#include "system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"

static cg_status fail_with_errno(cg_error *err)
{
    cg_status status = errno == ENOENT || errno == ENOTDIR ? CG_ENOTFOUND : CG_EIO;
    return cg_fail(err, status, "%s", strerror(errno));
}

static cg_status read_open_file(strbuf *out, int fd, size_t max_bytes, cg_error *err)
{
    struct stat info;
    if (fstat(fd, &info) != 0)
        return fail_with_errno(err);
    if (!S_ISREG(info.st_mode))
        return cg_fail(err, CG_EINVAL, "not a regular file");

    /* The file may grow while it is read. */
    char chunk[1 << 16];
    for (size_t size = info.st_size; size <= max_bytes; size = out->len) {
        ssize_t got = read(fd, chunk, sizeof chunk);
        if (got == 0)
            return CG_OK;
        if (got < 0 && errno != EINTR)
            return fail_with_errno(err);
        strbuf_add(out, (slice){chunk, MAX(got, 0)});
    }
    return cg_fail(err, CG_ETOOBIG, "%zu bytes is over the limit of %zu",
                   MAX((size_t)info.st_size, out->len), max_bytes);
}

cg_status file_read(strbuf *out, const char *path, size_t max_bytes, cg_error *err)
{
    strbuf_truncate(out, 0);
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return fail_with_errno(err);
    cg_status status = read_open_file(out, fd, max_bytes, err);
    close(fd);
    return status;
}

cg_status file_replace(const char *path, slice content, cg_error *err)
{
    char *draft = cg_format("%s.new", path);
    int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    for (ssize_t put; fd >= 0 && content.len && (put = write(fd, content.ptr, content.len)) > 0;)
        content = slice_cut(content, put, content.len);
    cg_status status = fd >= 0 && !content.len && fsync(fd) == 0 && rename(draft, path) == 0
                           ? CG_OK
                           : cg_fail(err, CG_EIO, "cannot write %s: %s", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    if (status == CG_OK)
        file_sync_name(path);
    free(draft);
    return status;
}

void file_sync_name(const char *path)
{
    char *folder = cg_format("%.*s.", (int)(path_name(slice_of(path)).ptr - path), path);
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
    free(folder);
}

static bool is_real_folder(file_prober *self, slice folder)
{
    if (!folder.len || map_get(&self->folders, hash_text(folder)))
        return true;
    char *path = cg_strndup(folder.ptr, folder.len);
    struct stat info;
    bool is_real = file_probe(self, path, &info) && S_ISDIR(info.st_mode);
    free(path);
    return is_real && map_add(&self->folders, hash_text(folder));
}

bool file_probe(file_prober *self, const char *path, struct stat *info)
{
    return is_real_folder(self, path_folder(slice_of(path))) &&
           fstatat(self->root_fd, path, info, AT_SYMLINK_NOFOLLOW) == 0;
}

void file_prober_free(file_prober *self)
{
    map_free(&self->folders);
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
