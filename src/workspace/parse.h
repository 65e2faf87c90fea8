/* parse.h: from a file's text to a source, by way of the store and the quarantine. */
#pragma once

#include "workspace/internal.h"

typedef struct {
    const language *lang;
    slice text;
    content_key key;
    extractor *extractor; /* Optional. */
    parse_cache *cache;   /* Optional. */
    bool keep_text;
    bool ask_store;
} parse_request;

/* If the text had to be parsed, *fresh, which is optional, is the blob for the store, borrowed from
 * *out; otherwise its bytes are NULL. A failure gives the cause for skipping the file, which
 * may pass if it is CG_EIO. */
cg_status parse_source(source **out, blob *fresh, workspace *base, const parse_request *request,
                       cg_error *err);
