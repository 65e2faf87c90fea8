#include "system/user.h"

#include <unistd.h>
#include <uv.h>

uint32_t user_id(void)
{
    return geteuid();
}

const char *user_name(arena *pool)
{
    uv_passwd_t entry;
    if (uv_os_get_passwd(&entry) != 0)
        return arena_format(pool, "uid %u", user_id());
    const char *name = arena_strdup(pool, slice_of(entry.username));
    uv_os_free_passwd(&entry);
    return name;
}
