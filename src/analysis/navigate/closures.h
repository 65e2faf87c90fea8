/* closures.h: functions without a name, told by where they stand. */
#pragma once

#include "base/strbuf.h"
#include "facts/facts.h"

/* Whether it counts as a function of its own: it lies in no other, or it is registered under a
 * string, as the handler of a route or an event is. Any other is only a part of its function. */
bool closure_stands_alone(const facts *file, decl_id closure);

/* Appends a name such as `app.get("/users") callback` or `window.onload`. */
void closure_name(strbuf *out, const facts *file, decl_id closure);
