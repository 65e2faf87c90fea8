/* uri.h: document URIs and the paths in them. */
#pragma once

#include "base/path.h"
#include "base/strbuf.h"

/* The absolute path of a local file's URI, however that is escaped. Anything else, such as an
 * editor's `untitled:1`, is its own name. The caller frees it. */
char *uri_to_name(const char *uri);

/* Appends the URI of `path`, which is relative to the absolute `folder`. */
void uri_write(strbuf *out, const char *folder, const char *path);
