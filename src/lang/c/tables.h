/* tables.h: files that mean something only where they are included, such as the rows of an X-macro.
 *
 *   COMMAND("push", do_push)
 *   COMMAND("pop", do_pop)
 *
 * A table has no include guard and includes nothing, and it defines macros only as defaults. */
#pragma once

#include "base/slice.h"

/* A table's facts have metadata under this key. */
#define C_META_TABLE "table"

bool c_is_table(slice text);

/* Whether a `.def` or `.inc` file that starts so is C or C++. Many languages have such files. */
bool c_recognizes_fragment(slice start);
