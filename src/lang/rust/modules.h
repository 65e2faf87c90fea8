/* modules.h: the module tree of a crate, and the crates of a Cargo workspace.
 *
 * A file's facts cannot say where in the tree the file is, so they hold specifiers that are
 * relative to it, and metadata by which other files find it. */
#pragma once

#include "lang/installed.h"
#include "lang/moves.h"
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
#define CARGO_WRITTEN_NAME "written name" /* The package's, with its `-`. */
#define CARGO_VERSION "version"
#define CARGO_PROCEDURAL "procedural" /* The library is one of procedural macros. */
#define CARGO_EDITION "edition"
#define CARGO_LIB_NAME "lib name"
#define CARGO_LIB_PATH "lib path"
#define CARGO_UNPUBLISHED "unpublished"
#define CARGO_TARGET "target" /* The root file of a program, test or build script. */

/* A key of a source's metadata: what has `#[macro_use]`, as "SPECIFIER\nCONDITION". */
#define RUST_META_MACRO_USE "macro use"

/* Topics of metadata that is about one name: see rust_key(). */
#define RUST_META_MOD "mod"                  /* The specifier of a `mod name;`. */
#define RUST_META_MACRO "macro"              /* "::inline::modules::name" of a `macro_rules!`. */
#define RUST_META_MACRO_TEXT "macro in text" /* The same, if it is in scope at the file's end. */
#define RUST_META_MACRO_PATH "macro by path" /* The same, if a path may lead to it. */
#define CARGO_DEPENDENCY "dependency"        /* The `cfg(...)` of its target, or "". */
#define CARGO_REQUIREMENT "requirement"      /* The versions that it may have. */
#define CARGO_PATH "path"                    /* A dependency's folder. */
#define CARGO_RENAMED "renamed"              /* A dependency's package, if it has another name. */
#define CARGO_INHERITED "inherited"          /* The dependency is the workspace's. */
#define CARGO_SHARED "shared path"           /* The folder of a workspace's dependency. */
#define CARGO_PATCH "patch path" /* The folder that replaces a package from a registry. */
#define CARGO_FEATURE "feature"  /* A default feature, or "default" itself. */

/* The folder that `cargo vendor` fills. */
#define CARGO_VENDOR "vendor"

enum {
    RUST_MAX_MODULE_DEPTH = 64
};

/* Three-valued logic, ordered so that `all` is the minimum and `any` the maximum. */
typedef enum {
    RUST_FAILS,
    RUST_MAY_HOLD,
    RUST_HOLDS
} rust_truth;

/* Whether `cfg(...)` holds on the target, whatever the features. A NUL must follow it. */
rust_truth rust_holds_in_dependency(slice predicate);

/* The key of an entry about `name`, by which providers() may find it too. A NUL follows it. */
slice rust_key(arena *pool, const char *topic, slice name);

/* `name` without the `r#` of a raw identifier. */
slice rust_unraw(slice name);

/* "a/b.rs" and "a/b/mod.rs" give "b". */
slice rust_module_name(slice path);

/* The manifest of the package that `file` is in, or 0. */
file_id rust_manifest_of(project *p, file_id file);
file_id rust_library_of(project *p, file_id manifest);
bool rust_has_build_script(project *p, file_id file);

/* The folder of the dependency that `file` is of, or "" for the project's. With it, the files of
 * other packages are told by their paths, without a question to the graph. */
slice rust_installed_folder(project *p, file_id file);
bool rust_may_share_crate(project *p, file_id other, slice installed_folder);

/* The entry of `file` about `name`, or NULL. `file` may be 0. */
const char *rust_entry(project *p, file_id file, const char *topic, slice name);

/* Whether the file is in a program, or in a library that is not published. */
bool rust_is_private(project *p, file_id file);

/* The module whose `mod name;` declares `file`. Of several, the first by path counts. */
module_ref rust_parent_of_file(project *p, file_id file);
file_id rust_root_of(project *p, file_id file);
module_ref rust_crate_named(project *p, file_id from, slice name);

/* macro_names.c */

/* The macro that is in scope in `from` by the text of other files, or of a `#[macro_use]` module in
 * it. If it is another crate's, *crate is set to that one's name. */
module_ref rust_macro_in_text(project *p, file_id from, slice name, slice *crate);

/* The one macro that a path may lead to in the crate of `member`. Of several, the one in `module`.
 */
module_ref rust_macro_by_path(project *p, file_id member, slice module, slice name);

/* The likeliest meaning of a name that no scope has. */
module_ref rust_macro_named(project *p, file_id from, slice name);

/* The ecosystem's hooks. */

bool rust_may_be_built(project *p, file_id file, slice condition);
module_ref rust_resolve_import(project *p, file_id from, slice specifier);
module_ref rust_resolve_submodule(project *p, module_ref parent, slice name);
module_ref rust_resolve_free_name(project *p, file_id from, slice name);
void rust_find_installed(installation *disk, const dependent_file *from);
module_ref rust_resolve_installed(project *p, file_id from, slice specifier);
void rust_keep_declarations(char *text, size_t len);

test_runner_finder rust_runner_of;

/* moves.c */
void rust_mend_paths(move_scope *s);
