/* runtime.h: what an ecosystem's libraries do with the functions and objects that they are given.
 *
 * Any member may be left out, and frameworks add to the lists. These are space-separated patterns
 * for the last names of functions outside the project. One that no list names may call what it is
 * given, and may return it. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *collecting; /* Methods that keep their arguments in their receiver: `append`. */
    const char *wrapping; /* Return their argument in another form, and keep nothing: `partial`. */
    const char *inert;    /* Neither call, keep nor return it: `isinstance`. */
    const char *invoking; /* Methods of a function that call it: `apply`. "*" is any. */
    const char *relating; /* Give an instance of the class that a string names: `ForeignKey`. */
    const char *called_back; /* The project's methods that they call, where none says `override`. */

    /* Send an event, and take a listener to one. A listener may be a decorator. */
    const char *senders, *listeners;

    const char *reflecting;         /* May use any member of any object, as a template does. */
    const char *evaluating;         /* Run a string as code. */
    const char *importing;          /* Load a module whose name is not constant. */
    const char *scanning;           /* List files or modules. */
    const char *listing_subclasses; /* Find the subclasses of a class. */

    /* The project's names that the language or common libraries call unasked. */
    const char *special_methods, *special_functions;
    const char
        *plain_decorators; /* Besides `wrapping`, these do not register what they decorate. */
    const char *template_decorators; /* Register what only a template calls. */
    const char *passive_bases;       /* Call no method of a subclass, but for the special ones. */

    /* Importing one brings a framework that finds modules by itself: any that nothing imports, and
     * files and folders of certain names. It takes those in `named_folders` only by their name. */
    const char *discovering_modules;
    const char *discovered_names;
    const char *named_folders;

    bool indexes_members;      /* `a[name]` is a member. */
    bool imports_dotted_paths; /* A string such as "a.b.C" may be turned into what it names. */
    bool marks_overrides;      /* A class that marks one override is trusted to mark all. */
    bool has_value_types;      /* Naming a type may make an instance: `var row Row`. */
    bool loads_packages; /* An import runs the top-level code of all the files of a package. */
} runtime_rules;
