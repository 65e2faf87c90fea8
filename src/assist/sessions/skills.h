/* skills.h: short instructions for agents, which the program carries. */
#pragma once

#include "base/strbuf.h"

/* Among the skills of a host, a name starts with this. */
#define SKILL_PREFIX "codegraph-"

typedef struct {
    slice category, name;
    slice summary; /* The first line of the text. */
    slice text;
} skill;

/* All of them, for skill_next(). */
slice skills_all(void);

/* Takes the next skill off *rest. False when none is left. */
bool skill_next(slice *rest, skill *out);

/* Appends its text, if there is a skill of that name. */
bool skill_read(strbuf *out, const char *name);
