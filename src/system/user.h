/* user.h: the user that this process acts for. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

/* As in file_info.owner. */
uint32_t user_id(void);

/* The login name, or "uid N" for a user who has none. */
const char *user_name(arena *pool);
