/* dump.h: facts as text, for whoever writes or debugs a lowering. */
#pragma once

#include "base/strbuf.h"
#include "facts/facts.h"

void facts_dump(const facts *self, strbuf *out);
