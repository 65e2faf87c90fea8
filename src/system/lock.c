/* lock.c: libuv has no file locks. */
#include "system/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

#include "system/internal.h"

cg_status lock_take(descriptor *out, const char *path, bool waits, cg_error *err)
{
    cg_error cause;
    cg_status status = file_open(out, path, FILE_READ, &cause);
    if (status == CG_OK && flock(*out, waits ? LOCK_EX : LOCK_EX | LOCK_NB) != 0)
        status = status_from_uv(-errno, &cause);
    if (status == CG_OK)
        return CG_OK;
    descriptor_close(*out);
    *out = NO_DESCRIPTOR;
    return cg_fail(err, CG_EIO, "cannot lock %s: %s", path, cause.message);
}

/* Closing the descriptor alone would leave the lock to a child that was forked meanwhile. */
void lock_release(descriptor lock)
{
    flock(lock, LOCK_UN);
    descriptor_close(lock);
}

cg_status pid_lock_take(descriptor *out, const char *path, cg_error *err)
{
    if (file_open(out, path, FILE_READ | FILE_WRITE, err) != CG_OK)
        return CG_EIO;

    /* The last holder may have removed the file, and a lock on a removed file excludes nobody. */
    int failure = fcntl(*out, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0 ? 0 : errno;
    if (!failure && descriptor_stat(*out).link_count)
        return CG_OK;
    descriptor_close(*out);
    return !failure || failure == EAGAIN || failure == EACCES
               ? cg_fail(err, CG_EREFUSED, "another process has the lock")
               : status_from_uv(-failure, err);
}

int pid_lock_holder(descriptor file)
{
    struct flock wanted = {.l_type = F_WRLCK};
    bool is_held = fcntl(file, F_GETLK, &wanted) == 0 && wanted.l_type != F_UNLCK;
    return is_held ? MAX(wanted.l_pid, 0) : 0;
}
