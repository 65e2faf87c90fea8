/* modules.h: the module tree of a crate, and the crates of a Cargo workspace.
 *
 * A file's facts cannot say where in the tree the file is, so they hold specifiers that are
 * relative to it, and metadata by which other files find it. */
#pragma once

#include "lang/project.h"
#include "lang/runners.h"

/* Specifiers. */
#define RUST_SELF "self"
#define RUST_CRATE "crate"
#define RUST_SUPER "super "   /* Then how many levels above the file. */
#define RUST_EXTERN "extern " /* Then a crate's name. */
#define RUST_MOD \
    "mod " /* Then "::inline::modules::name", and "=PATH" if it has a path attribute. */

/* Keys of a manifest's metadata. Names have `_` for `-`, and paths are relative to the manifest. */
#define CARGO_WORKSPACE "workspace" /* The manifest is a workspace's root. */
#define CARGO_PACKAGE "package"
#define CARGO_EDITION "edition"
#define CARGO_LIB_NAME "lib name"
#define CARGO_LIB_PATH "lib path"
#define CARGO_UNPUBLISHED "unpublished"
#define CARGO_TARGET "target" /* The root file of a program, test or build script. */

/* Topics of metadata that is about one name: see rust_key(). */
#define RUST_META_MOD "mod"           /* The specifier of a `mod name;`. */
#define RUST_META_MACRO "macro"       /* "::inline::modules::name" of a `macro_rules!`. */
#define CARGO_DEPENDENCY "dependency" /* Any property of a dependency. */
#define CARGO_PATH "path"             /* A dependency's folder. */
#define CARGO_RENAMED "renamed"       /* A dependency's package, if it has another name. */
#define CARGO_INHERITED "inherited"   /* The dependency is the workspace's. */
#define CARGO_SHARED "shared path"    /* The folder of a workspace's dependency. */
#define CARGO_PATCH "patch path"      /* The folder that replaces a package from a registry. */
#define CARGO_FEATURE "feature"       /* A default feature, or "default" itself. */

enum {
    RUST_MAX_MODULE_DEPTH = 64
};

/* The key of an entry about `name`, by which providers() may find it too. A NUL follows it. */
slice rust_key(arena *pool, const char *topic, slice name);

/* `name` without the `r#` of a raw identifier. */
slice rust_unraw(slice name);

/* "a/b.rs" and "a/b/mod.rs" give "b". */
slice rust_module_name(slice path);

/* The manifest of the package that `file` is in, or 0. */
file_id rust_manifest_of(project *p, file_id file);
bool rust_has_build_script(project *p, file_id file);

/* The entry of `file` about `name`, or NULL. `file` may be 0. */
const char *rust_entry(project *p, file_id file, const char *topic, slice name);

/* Whether the file is in a program, or in a library that is not published. */
bool rust_is_private(project *p, file_id file);

bool rust_may_be_built(project *p, file_id file, slice condition);
module_ref rust_resolve_import(project *p, file_id from, slice specifier);
module_ref rust_resolve_submodule(project *p, module_ref parent, slice name);
module_ref rust_resolve_free_name(project *p, file_id from, slice name);

test_runner_finder rust_runner_of;
