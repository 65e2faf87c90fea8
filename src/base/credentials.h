/* credentials.h: files whose purpose is to hold secrets, known by their names. */
#pragma once

#include "base/slice.h"
#include "base/vec.h"

/* `path` is relative to a project's root. A template such as `.env.example` is none. */
bool path_holds_credentials(slice path);

/* Appends patterns that together match such paths, for other programs. `*` is any text. */
void credentials_list_patterns(string_vec *out);
