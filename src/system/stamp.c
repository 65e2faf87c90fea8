#include "system/stamp.h"

#include "base/hash.h"
#include "system/clock.h"

/* Kernels advance the clock of file times at least every 10 ms. A file system that keeps no
 * fractions may count in steps of two seconds. */
#define FINE_TICK_NS (NS_PER_SECOND / 50)
#define COARSE_TICK_NS (NS_PER_SECOND * 3)

#define STAMP_MISSING 2 /* Real stamps are odd. */

uint64_t stamp_of(const file_info *info)
{
    uint64_t tick = info->changed_ns % NS_PER_SECOND ? FINE_TICK_NS : COARSE_TICK_NS;
    if (info->changed_ns + tick > clock_unix_ns())
        return STAMP_NONE;
    uint64_t times = hash_mix(info->changed_ns, info->modified_ns);
    return hash_mix(times, hash_mix(info->inode, info->size)) | 1;
}

uint64_t stamp_of_path(const char *path)
{
    file_info info = file_stat(path);
    return info.problem ? STAMP_MISSING : stamp_of(&info);
}
