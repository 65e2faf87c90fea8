/* json_writer.h: JSON written straight into a string, for replies too large to build as a tree.
 *
 * `key` names a member inside an object, and is NULL in an array or at the top. Commas place
 * themselves. The output is valid UTF-8, whatever bytes go in. */
#pragma once

#include <stdint.h>

#include "base/strbuf.h"

void jw_object(strbuf *out, const char *key);
void jw_end_object(strbuf *out);
void jw_array(strbuf *out, const char *key);
void jw_end_array(strbuf *out);

/* The statement that follows writes the content of an array, or of an object. It must not be left
 * by `break` or `return`. */
#define in_array(out, key) JSON_SCOPE(jw_array(out, key), jw_end_array(out), __COUNTER__)
#define in_object(out, key) JSON_SCOPE(jw_object(out, key), jw_end_object(out), __COUNTER__)
#define JSON_SCOPE(open, close, n) JSON_SCOPE_NAMED(open, close, n)
#define JSON_SCOPE_NAMED(open, close, n) \
    for (bool in_##n = ((open), true); in_##n; in_##n = ((close), false))

void jw_slice(strbuf *out, const char *key, slice text);

/* NULL is written as null. */
void jw_string(strbuf *out, const char *key, const char *text);
void jw_int(strbuf *out, const char *key, int64_t number);
void jw_double(strbuf *out, const char *key, double number);
void jw_bool(strbuf *out, const char *key, bool value);

/* `json` is one whole value, already encoded. */
void jw_raw(strbuf *out, const char *key, slice json);
