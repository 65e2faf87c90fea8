/* file_linux.c: what libuv cannot do with files. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "system/clock.h"
#include "system/internal.h"

/* libuv gives the time of the last change where there is none of birth, and does not say which. */
uint64_t file_birth_ns(const char *path)
{
    struct statx info;
    if (statx(AT_FDCWD, path, 0, STATX_BTIME, &info) != 0 || !(info.stx_mask & STATX_BTIME))
        return 0;
    return info.stx_btime.tv_sec * NS_PER_SECOND + info.stx_btime.tv_nsec;
}

descriptor file_open_anonymous(void)
{
    return memfd_create(PACKAGE_NAME, MFD_CLOEXEC);
}
