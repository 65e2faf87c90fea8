/* templates.h: the files that put values into HTML or SQL as they are.
 *
 * Each is a manifest. Its metadata has an entry for each such place, "OFFSET PATH", where PATH is
 * the members that lead to the value, such as "user.name". */
#pragma once

#include "lang/language.h"

/* A page's entries are under this key. What it includes or extends is under the other. */
#define TEMPLATE_META_RAW "raw"
#define TEMPLATE_META_USES "uses"
extern const language language_template;

/* A mapper's are under the name of their statement. It provides this, with its interface's name. */
#define MAPPER_LABEL "mapper:%.*s"
extern const language language_mapper;

/* Takes the next `${PATH}` off *rest. */
bool template_next_substitution(slice *rest, slice *path);
