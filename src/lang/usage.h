/* usage.h: the ways in which a family's code is used where no edge shows it.
 *
 * Any member may be left out. Lists are space-separated, and "*" in a pattern is any text. */
#pragma once

#include "lang/project.h"

typedef struct usage_rules {
    /* Whether nothing outside the project can name what `file` makes public. It is not asked while
     * files are linked, so it may read all of a file's facts. */
    bool (*is_private)(project *p, file_id file);

    /* Patterns of the names that libraries find by reflection or require by convention. */
    const char *conventional_functions;
    const char *conventional_methods;

    /* If given, defining a class runs code of its bases, which may keep it. These do not. */
    const char *inert_bases;

    bool implements_implicitly; /* A type satisfies interfaces that it does not name. */
    bool has_reflection;        /* A decorator or annotation may get at the members of its class. */
    bool swaps_modules;         /* A build may put any module in the place of another. */
    bool loads_by_path; /* A module is a value, and a program may compute which file to load. */
    bool has_scripts;   /* Only a file that neither imports nor exports has global names. */
    bool mangles_names; /* Outside class `A`, its member `__x` is called `_A__x`. */
    bool is_duck_typed; /* Whoever gets an object may call methods that no base of it declares. */

    /* Functions of a duck-typed language, by their last names. */
    const char *member_functions; /* Take an object and a member's name. If none, an index does. */
    const char *scope_functions;  /* Give all the names of the module that calls them. */
    const char *inert_functions;  /* Call no method of what they are given. */
} usage_rules;
