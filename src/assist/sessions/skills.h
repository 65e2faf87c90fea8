/* skills.h: short instructions for agents, built into the program. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* A host knows each skill by its name with this prefix. */
#define SKILL_PREFIX "codegraph-"

typedef struct {
    slice category, name;
    slice summary; /* The first line of the text. */
    slice text;
} skill;

/* The archive of all skills, for skill_next(). */
slice skills_all(void);

/* Takes the next skill off *rest. False when none is left. */
bool skill_next(slice *rest, skill *out);

/* False if there is no skill of that name. */
bool skill_find(const char *name, skill *out);

/* Hosts read skills only from files, so this keeps FOLDER/PREFIXED-NAME/SKILL.md up to date. It
 * sets *path to that, in `pool`. */
cg_status skill_install(const char **path, arena *pool, const skill *self, const char *folder,
                        cg_error *err);
