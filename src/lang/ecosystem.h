/* ecosystem.h: what the languages that call each other share: modules, packages and libraries.
 *
 * C and C++ have one ecosystem, as do JavaScript and TypeScript. No edge leads from one ecosystem
 * to another. A space is a set of top-level names that spans files: a package or the globals. */
#pragma once

#include "base/path.h"
#include "lang/installed.h"
#include "lang/moves.h"
#include "lang/runtime.h"
#include "lang/testing.h"
#include "lang/usage.h"

/* How files see each other's names. Languages that share spaces must agree on this. */
typedef enum {
    MODULES_FILES,    /* A file is one, and its imports are among its names: `from a import b`. */
    MODULES_TREE,     /* So is a namespace, which sees no names around it: `mod a { ... }`. */
    MODULES_PACKAGES, /* Files share their declarations, but not their imports: `package a;`. */
    MODULES_INCLUDES, /* A file sees of its space what it includes: `#include "a.h"`. */
} module_model;

/* Only `name` and `resolve_import` are required. Lists are space-separated. */
typedef struct {
    const char *name;

    module_model modules;
    const char *header_extensions; /* Of files that may rely on what their includer includes. */
    const char *package_file; /* A root that holds it is a package, imported by the root's name. */
    const char *root_qualifier; /* Stands for the root of the user's package in a qualified name. */
    const char *module_value;   /* A module that declares it stands for it: `module.exports = f`. */
    const char
        *module_default; /* A module that lacks this member, or is external, stands for it. */

    /* The module that a specifier names, seen from the file `from`. */
    module_ref (*resolve_import)(project *p, file_id from, slice specifier);
    /* The module under `parent` that it does not declare: `a.b` after `import a.b`. */
    module_ref (*resolve_submodule)(project *p, module_ref parent, slice name);
    /* The module that an otherwise unbound name stands for: a crate, or a top-level package. */
    module_ref (*resolve_free_name)(project *p, file_id from, slice name);
    /* The file that declares the types of a module apart from its code, or 0. */
    file_id (*declarations_of)(project *p, file_id module);
    /* The space that a file's top-level names are in, and that it sees without imports: its
     * package, "" for the global space, or NULL for none. It may read only the file's metadata. */
    const char *(*space_of)(arena *pool, slice path, const facts *file);
    /* Ranks the definitions that linkage allows. The lowest wins: a file's own program first. */
    int (*linkage_rank)(slice from_path, slice definition_path);
    /* Ranks a space's namesakes that are each for another build. The lowest wins. */
    int (*build_rank)(project *p, file_id from, file_id definition);
    /* Whether the default build may meet the condition of a declaration in `file`. If not, the
     * declaration yields to any namesake. A NUL follows `condition`. */
    bool (*may_be_built)(project *p, file_id file, slice condition);

    /* These name what the library tables declare (see frameworks.h). Those link like any file, but
     * an edge to them leaves the project. The names in scope at the top of the first are the
     * prelude, which every file sees last. */
    const char *root_class;    /* Every class inherits from it, last. */
    const char *promise_type;  /* See DECL_ASYNC. */
    const char *tuple_type;    /* Generic in the element; it gives tuples their members. */
    const char *builtin_names; /* Every file sees them, though the library table leaves them out. */
    const char *plain_bases;   /* Library classes that give their subclasses no members of note. */
    /* The cost, from 1, of passing one library type as another that it does not inherit from, such
     * as a wider number; 0 if that is not allowed. A pointer's name ends in "*". */
    int (*conversion_cost)(slice from, slice to);

    dependency_rules dependencies;
    move_rules moves;
    usage_rules usage;
    runtime_rules runtime; /* Read it from graph_frameworks(), which adds to it. */
    testing_rules testing;
    bool (*is_test_path)(slice path);
} ecosystem;

/* That of the manifests which belong to no language. */
extern const ecosystem no_ecosystem;
