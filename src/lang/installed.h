/* installed.h: how an ecosystem's installed dependencies are found.
 *
 * They are loaded by import. Each file, of the project or of a dependency, says which files it
 * needs and by what name, and the graph holds all that the project's files lead to. Module rules
 * then ask project.installed() for a name. So what is loaded depends on imports and on the disk
 * alone. */
#pragma once

#include "lang/project.h"

enum {
    MAX_INSTALLED_FILES = 20000 /* Of one project. The nearest, by imports, are loaded. */
};

/* The file that asks. */
typedef struct {
    slice path; /* Absolute. */
    const facts *facts;

    /* For a file of the project: the graph without its dependencies, the file in it, and what each
     * of its imports names there. All are 0 for a file of a dependency. */
    project *project;
    file_id file;
    const module_ref *imports;

    /* For a file of a dependency: the project, of which the rule may read the manifests alone,
     * since they choose the versions. It runs again when one of them changes. */
    project *manifests;
} dependent_file;

typedef struct {
    const char *const *items;
    uint32_t len;
} name_list;

/* The disk. It shows only the root, the folders that the user's own settings name, and those of an
 * ecosystem's `folders`, so no link or manifest leads anywhere else. Each question is
 * recorded, and asked of the disk again before a later answer, so a rule should ask few. */
typedef struct installation installation;

struct installation {
    /* By absolute paths. file() follows links, and path() gives the real one. A folder need hold no
     * file, and files_named() and providers() give none. */
    project files;
    slice root;

    /* A setting that names a folder, such as "cargoHome"; or NULL. */
    const char *(*folder_setting)(installation *self, const char *key);

    /* The names in a folder, sorted; and a file's text, or NULL. */
    name_list (*list)(installation *self, slice folder);
    const char *(*read)(installation *self, file_id file);

    /* The importer needs `file`, which is one of `files` or 0, and knows it by `name`. One name may
     * have several. A file that is in the project is passed over. */
    void (*need)(installation *self, slice name, file_id file);
};

typedef struct {
    void (*find)(installation *disk, const dependent_file *from);

    /* The module that an import names among dependencies, or MODULE_UNKNOWN. Without it, that is
     * the first file that the importer needs by the specifier. */
    module_ref (*resolve_import)(project *p, file_id from, slice specifier);

    /* Space-separated: folders that hold dependencies, in the root or any folder above it. */
    const char *folders;

    /* Space-separated, each "FOLDER/FILE": a package manager has filled a folder of that name that
     * holds that file. It is then no part of the project, even if git tracks it. A `*` is any
     * folder. */
    const char *marks;

    /* Blanks, at equal length and keeping line breaks, what declares nothing to other packages. */
    void (*keep_declarations)(char *text, size_t len);
} dependency_rules;

/* Whether the path names one of any ecosystem's `marks`. */
bool path_marks_installation(slice path);

/* The files of a disk or a commit, in which the project's root is `prefix`: "", or ending in "/".
 */
typedef struct {
    bool (*has)(const void *files, const char *path);
    const void *files;
    const char *prefix;
} file_tree;

/* Whether a path of the project is, or lies in, a folder that has one of the `marks`. */
bool path_is_in_installation(slice path, file_tree tree);
