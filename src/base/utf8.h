/* utf8.h: source files are bytes, and whatever we print is UTF-8. */
#pragma once

#include <stdint.h>

#include "base/strbuf.h"

#define UTF8_BOM "\xEF\xBB\xBF"

/* The bytes in the first character of `text`; 0 if it is empty or not well formed there. */
uint32_t utf8_width(slice text);

/* Takes the first character off `text`, which is not empty. A byte that is not well formed gives
 * U+FFFD. */
uint32_t utf8_next(slice *text);

/* Appends `text`, with U+FFFD for each byte that is not well formed. */
void utf8_append_valid(strbuf *out, slice text);
