/* usage.h: the ways in which a family's code is used where no edge shows it.
 *
 * Any member may be left out. Lists are space-separated, and "*" in a pattern is any text. */
#pragma once

#include "lang/project.h"

typedef struct usage_rules {
    /* Whether nothing outside the project can name what `file` makes public. It is not asked while
     * files are linked, so it may read all of a file's facts. */
    bool (*is_private)(project *p, file_id file);

    /* Patterns of the names of functions and methods that libraries find by reflection or require
     * by convention. */
    const char *conventional_names;

    bool is_duck_typed;  /* Whoever gets an object may call methods that no base of it declares. */
    bool loads_by_path;  /* A module is a value, and a program may compute which file to load. */
    bool has_scripts;    /* The names of a file that neither imports nor exports are global. */
    bool bases_register; /* Defining a class runs code of its bases, which may keep it. */
} usage_rules;
