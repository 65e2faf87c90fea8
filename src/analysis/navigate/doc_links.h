/* doc_links.h: the symbols that documentation names: `{@link Cart#add}`, `@param limit`. */
#pragma once

#include "graph/meaning.h"

/* Appends what the name at `name` in the file's text means, if it is part of such a link. */
void doc_link_targets(resolver *r, const graph *g, file_id file, slice text, span name,
                      symbol_vec *out);
