/* access.h: whether a job may write. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

#define TRUSTED_VARIABLE "OPENCODE_COMPANION_TRUSTED"

/* The verb with which the task opens, if that orders a change; else empty. */
slice access_order_to_write(slice task);

/* CG_EREFUSED if TRUSTED_VARIABLE is set, and `root` lies in none of its folders. */
cg_status access_check_trust(const char *root, cg_error *err);
