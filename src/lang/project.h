/* project.h: all that a language's module rules may know of other files.
 *
 * The graph implements this and records each question, misses too, so a rule is run again exactly
 * when its answer could change. Whatever is returned lasts as long as the rule runs. */
#pragma once

#include "base/arena.h"
#include "facts/facts.h"

/* 0 is no file. The numbers mean nothing, so no rule may prefer a file by its id. */
typedef uint32_t file_id;

/* Sorted by path. */
typedef struct {
    const file_id *items;
    uint32_t len;
} file_list;

/* The folder of the library tables. */
#define LIBRARY_FOLDER "/built-in"

/* A manifest that the workspace writes, of lines in pairs: a folder that is a link, and the folder
 * that it leads to. Module rules need not read it: a path through a link names the real file. */
#define LINKS_PATH LIBRARY_FOLDER "/links"

/* What a file of an application's settings provides. Its metadata has each key, with its value. */
#define PROVIDES_SETTINGS "settings"

/* Whether the path is that of a file of an installed dependency. */
static inline bool path_is_installed(const char *path)
{
    return path[0] == '/' && !slice_starts_with(slice_of(path), LIBRARY_FOLDER "/");
}

typedef struct project project;

struct project {
    arena *pool; /* For the rule's own strings. */

    /* Paths are relative to the root. A dependency's is absolute, and a library table's is
     * LIBRARY_FOLDER "/ECOSYSTEM/NAME". */
    file_id (*file)(project *self, slice path);
    slice (*path)(project *self, file_id file);

    /* Whether an indexed file lies in the folder, at any depth. */
    bool (*has_folder)(project *self, slice path);
    bool (*root_is_named)(project *self, slice name); /* See `package_file` in ecosystem.h. */
    file_list (*files_named)(project *self, slice name);

    /* The files with a META_PROVIDES of that value. Prefix values with the ecosystem's name. */
    file_list (*providers)(project *self, slice value);

    /* A file's facts, of which a rule may read the metadata alone. */
    const facts *(*metadata)(project *self, file_id file);

    /* The dependencies that `from` needs by that name; see installed.h. While the imports of the
     * project's own files are resolved there are none, so that they are what they are without. */
    file_list (*installed)(project *self, file_id from, slice name);
};

typedef enum {
    MODULE_UNKNOWN,  /* It should be in the project, and is not. */
    MODULE_EXTERNAL, /* It is outside the project. */
    MODULE_FILE,
    MODULE_SPACE, /* The top-level names of all files for which space_of() gives `name`. */
} module_kind;

/* A MODULE_FILE whose name starts with this is a namespace or macro in the file: "::a::b". */
#define MODULE_INNER "::"

typedef struct {
    module_kind kind;
    file_id file;
    const char *name; /* Of a space, or of an external module as its users write it. */
} module_ref;

/* `words` is a space-separated list from a language's rules, or NULL. */
static inline bool word_is_listed(slice word, const char *words)
{
    return words && word.len && slice_among(word, words);
}

/* As word_is_listed(), where a word may start and end with "*" for any text. */
bool word_fits(slice word, const char *patterns);

/* Whether a folder of `path` has one of the space-separated names. */
bool path_is_under(slice path, const char *folder_names);

/* The folder of the module that a file is in: what lies above its `src`, else its own. */
slice path_module_root(slice path);

/* Whether two files are in different repositories of which one is the other's neighbour. A package
 * there stands for the published one of its name, since that is why it was joined. */
bool project_are_neighbours(project *p, file_id a, file_id b);

slice project_folder_of(project *p, file_id file);

/* Each gives 0 if there is no such file. */
file_id project_file_in(project *p, slice folder, const char *relative);

/* The file of that name in `folder`, or in the nearest folder above it. */
file_id project_nearest(project *p, slice folder, const char *name);

/* The nearest namesake of `file` in a folder above its own. */
file_id project_next_above(project *p, file_id file);

/* `file` may be 0, which has no metadata. */
const char *project_metadata(project *p, file_id file, const char *key, uint32_t nth);
bool project_has_metadata(project *p, file_id file, const char *key, slice value);
