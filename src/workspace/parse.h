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
    bool is_installed; /* So it counts as no work of the project's. */

    /* If these are set, `key` is the expansion's, and the facts are made from that. */
    const expansion *expanded;
    const facts *plain;
} parse_request;

/* If the text had to be parsed, *fresh, which is optional, is the blob for the store, borrowed from
 * *out; otherwise its bytes are NULL. A failure gives the cause for skipping the file, which
 * may pass if it is CG_EIO. */
cg_status parse_source(source **out, blob *fresh, workspace *base, const parse_request *request,
                       cg_error *err);
