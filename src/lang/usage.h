/* usage.h: the ways in which an ecosystem's code is used where no edge shows it.
 *
 * Any member may be left out. Lists are space-separated, and "*" in a pattern is any text. */
#pragma once

#include "lang/project.h"

typedef struct {
    /* Whether nothing outside the project can name what `file` makes public. It may read any
     * facts. */
    bool (*is_private)(project *p, file_id file);

    /* A member's name outside its class, for the caller to free; NULL if that is its own name. */
    char *(*mangled_name)(slice class, slice member);

    const char *main_function; /* The name of the DECL_ENTRY where a program starts. */
    const char
        *private_prefixes; /* A member whose name starts with one of these bytes is private. */
    const char *specialization_mark; /* In a name, shows a special case of a generic declaration. */

    /* Patterns of the names that libraries find by reflection or require by convention. */
    const char *conventional_functions;
    const char *conventional_methods;

    /* If given, defining a class runs code of its bases, which may keep it. These do not. */
    const char *inert_bases;

    bool has_reflection; /* A decorator or annotation may get at the members of its class. */
    bool swaps_modules;  /* A build may put any module in the place of another. */
    bool has_scripts;    /* A page may load files as scripts, whose top-level names are global. */
    bool loads_by_path;  /* A module is a value, and a program may compute which file to load... */
    const char *path_starts; /* ...from a string with one of these before its first slash. */

    /* Functions of a duck-typed language, by their last names. */
    const char *member_functions; /* Take an object and a member's name. If none, an index does. */
    const char *scope_functions;  /* Give all the names of the module that calls them. */
    const char *inert_functions;  /* Call no method of what they are given. */
} usage_rules;
