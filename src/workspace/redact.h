/* redact.h: text made safe for an error message, a log or the session store. */
#pragma once

#include "base/strbuf.h"

/* Appends `text` as valid UTF-8 of at most `max_bytes`, without terminal escapes, control
 * characters other than line breaks and tabs, or anything that looks like a secret. Returns how
 * many places it hid. Every line keeps its number. */
size_t redact_append(strbuf *out, slice text, size_t max_bytes);
