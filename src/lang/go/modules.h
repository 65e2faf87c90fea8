/* modules.h: Go's packages, modules and build constraints. */
#pragma once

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

/* modules.c */

/* The values by which providers() finds the files of a package, and the go.mod of a module. */
slice go_package_label(arena *pool, slice name);
slice go_module_label(arena *pool, slice path);

const char *go_space_of(arena *pool, slice path, const facts *file);
module_ref go_resolve_import(project *p, file_id from, slice specifier);
module_ref go_resolve_free_name(project *p, file_id from, slice name);
bool go_is_test_path(slice path);

/* Whether the file is in a program, or under `internal`. */
bool go_is_private(project *p, file_id file);

/* manifest.c */

void go_lower_manifest(lowering *lx, const node *root);

/* constraints.c */

/* The build constraint in the text before a package clause; empty if there is none. */
slice go_find_constraint(arena *pool, slice header);
int go_build_rank(project *p, file_id from, file_id definition);

test_runner_finder go_runner_of;
