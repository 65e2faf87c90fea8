/* modules.h: Go's packages, modules and build constraints. */
#pragma once

#include "lang/common/spelling.h"
#include "lang/language.h"
#include "lang/runners.h"

/* The keys of a source file's metadata. */
#define GO_META_PACKAGE "package"
#define GO_META_IMPORT "import" /* Each path that is imported under its package's own name. */
#define GO_META_BUILD "build"   /* In the syntax of `//go:build`. */

/* The keys of the metadata of go.mod and go.work. */
#define GO_META_MODULE "module"
#define GO_META_REQUIRE "require"
#define GO_META_USE "use" /* Each folder that `use` or `replace` names. */

/* Prefixes of a module's path. The values are the version that is required; and what replaces the
 * module, or its "path@version": a folder, or another "path@version". */
#define GO_VERSION_OF "version:"
#define GO_REPLACEMENT_OF "replace:"

#define GO_VENDOR "vendor"
#define GO_VENDOR_LIST GO_VENDOR "/modules.txt"

extern const language language_go;

/* A letter beyond ASCII counts as a capital, so that no exported name is hidden. */
static inline bool go_is_exported(slice name)
{
    return is_capitalised(name) || (name.len && name.ptr[0] & 0x80);
}

/* modules.c */

/* The values by which providers() finds the files of a package, and the go.mod of a module. */
slice go_package_label(arena *pool, slice name);
slice go_module_label(arena *pool, slice path);

/* The folder of a package that is imported. */
slice go_folder_of_space(const char *space);

const char *go_space_of(arena *pool, slice path, const facts *file);
module_ref go_resolve_import(project *p, file_id from, slice specifier);
module_ref go_resolve_free_name(project *p, file_id from, slice name);
module_ref go_installed_module(project *p, file_id from, slice specifier);
bool go_is_test_path(slice path);

/* Whether `manifest` has `use ./m` or `replace x => ./m` for the folder of `module`. */
bool go_uses_module(project *p, file_id manifest, file_id module);

/* Whether the file is in a program, or under `internal`. */
bool go_is_private(project *p, file_id file);

/* manifest.c */

void go_lower_manifest(lowering *lx, const node *root);

/* constraints.c */

/* The build constraint in the text before a package clause; empty if there is none. */
slice go_find_constraint(arena *pool, slice header);
int go_build_rank(project *p, file_id from, file_id definition);

/* Whether a file of a dependency is in the default build, as far as its name says; and as far as
 * the text before its package clause does. */
bool go_is_built_by_name(slice name);
bool go_is_built_by_header(slice header);

/* installed.c and outline.c; see dependency_rules. */

void go_find_installed(installation *disk, const dependent_file *from);
void go_keep_declarations(char *text, size_t len);

test_runner_finder go_runner_of;

/* moves.c */
void go_mend_imports(move_scope *s);
