/* stamp.c: see stamp.h. */
#include "system/stamp.h"

#include <time.h>

#include "base/hash.h"

#define SECOND_NS INT64_C(1000000000)

/* Kernels advance the clock of file times at least every 10 ms. A file system that keeps no
 * fractions may count in steps of two seconds. */
#define FINE_TICK_NS (SECOND_NS / 50)
#define COARSE_TICK_NS (SECOND_NS * 3)

#define STAMP_MISSING 2 /* Real stamps are odd. */

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * SECOND_NS + time.tv_nsec;
}

uint64_t stamp_of(const struct stat *info)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t changed = nanoseconds(info->st_ctim);
    if (changed + (info->st_ctim.tv_nsec ? FINE_TICK_NS : COARSE_TICK_NS) > nanoseconds(now))
        return STAMP_NONE;
    uint64_t times = hash_mix(changed, nanoseconds(info->st_mtim));
    return hash_mix(times, hash_mix(info->st_ino, info->st_size)) | 1;
}

uint64_t stamp_of_path(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 ? stamp_of(&info) : STAMP_MISSING;
}
