/* jsonc.h: JSON as people write it in settings files, with comments and trailing commas. */
#pragma once

#include <json.h>

#include "base/error.h"
#include "base/slice.h"

/* *out is NULL for a text with no value. A failure names its line. */
cg_status jsonc_parse(json_object **out, slice text, cg_error *err);
