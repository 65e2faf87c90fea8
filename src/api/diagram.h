/* diagram.h: packages and their dependencies, in the notations of drawing tools. */
#pragma once

#include "analysis/structure/structure.h"
#include "base/strbuf.h"

/* Each writes a member that is named after its notation. */
void diagram_write_mermaid(strbuf *out, const structure *s);
void diagram_write_dot(strbuf *out, const structure *s);
