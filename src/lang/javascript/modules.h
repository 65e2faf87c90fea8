/* modules.h: the metadata that source files and manifests leave for the module rules, and the
 * rules. */
#pragma once

#include "lang/common/lower.h"
#include "lang/moves.h"
#include "lang/runners.h"

/* A specifier that no import can spell, for the importing file itself. */
#define JS_OWN_MODULE "\"self\""

/* Another, for the module that has the name of a template and lies beside it. */
#define JS_TEMPLATE_MODULE "\"owner\""

/* The file is a script, so its top-level names are global. */
#define JS_META_GLOBAL "global"

/* Two of the file's ambient modules declare one name, and the facts do not keep them apart. */
#define JS_META_CLASHES "clashes"

/* What each `/// <reference>` names. */
#define JS_META_REFERENCED_PATH "reference path"
#define JS_META_REFERENCED_TYPES "reference types"

/* A bare specifier that the file passes to `require`. */
#define JS_META_REQUIRED "required"

/* The keys of tsconfig.json. JS_META_OPTION names each option that it sets, if only to null. */
#define JS_META_EXTENDS "extends"
#define JS_META_REFERENCE "reference"
#define JS_META_OPTION "option"
#define JS_OPTION_BASE_URL "baseUrl"
#define JS_OPTION_CONDITIONS "customConditions"
#define JS_OPTION_MODULE "module"
#define JS_OPTION_PATHS "paths"
#define JS_OPTION_RESOLUTION "moduleResolution"

/* The keys of package.json: its main files, best first; the format of its `.js` files; the globs of
 * its workspaces; and the packages that it takes from the project. */
#define JS_META_MAIN "main"
#define JS_META_TYPE "type"
#define JS_META_WORKSPACE "workspace"
#define JS_META_LINKED "linked"

/* Its main declaration file, which is among the main files too. */
#define JS_META_TYPES "types"

/* Each package that it depends on; and the versions of Nuxt, whose folders differ by version. */
#define JS_META_NEEDS "needs"
#define JS_META_NUXT_RANGE "nuxt"

/* Prefixes of the name under which a dependency is imported. The values are its folder, and the
 * name of its package. */
#define JS_DEPENDENCY_FOLDER "folder:"
#define JS_DEPENDENCY_NAME "name:"

/* The package.json is private or an application, so no other project depends on it. */
#define JS_META_PRIVATE "private"

/* Mappings. Each key is one of these prefixes and a pattern with at most one star. Each value is
 * a target's conditions, JS_CONDITIONS_END and the target. */
#define JS_CONDITIONS_END '\t'
#define JS_MAPPING_PATHS "paths:"
#define JS_MAPPING_EXPORTS "exports:"
#define JS_MAPPING_IMPORTS "imports:"
#define JS_MAPPING_VERSIONS "typesVersions:"

/* The name in each `declare module`. */
#define JS_META_AMBIENT "ambient"

/* Precedes the name of a package or ambient module in META_PROVIDES. */
#define JS_PROVIDES_PREFIX "javascript:"

#define JS_NODE_MODULES                                                                          \
    "assert async_hooks buffer child_process cluster console constants crypto dgram dns domain " \
    "diagnostics_channel events fs http http2 https inspector module net os path perf_hooks "    \
    "process punycode querystring readline repl stream string_decoder sys timers tls tty url "   \
    "util v8 vm worker_threads zlib"

/* installed.c */
void js_find_installed(installation *disk, const dependent_file *from);
module_ref js_installed_module(project *p, file_id from, slice specifier);
void js_keep_declarations(char *text, size_t len);

/* language.c */
bool js_is_test_path(slice path);

/* manifests.c */
void js_provide(lowering *lx, slice module_name);
cg_status js_check_manifest(char *text, size_t len, cg_error *err);
void js_lower_package(lowering *lx, const node *root);
void js_lower_tsconfig(lowering *lx, const node *root);
bool js_is_tsconfig(slice path);
bool js_reads_as_tsconfig(slice start);

/* modules.c */
module_ref js_resolve_import(project *p, file_id from, slice specifier);
/* Without the extension of a module, if it has one: "a" for "a.d.ts". */
slice js_without_extension(slice path);
bool js_is_declaration_file(slice path);

/* packages.c */

/* The .d.ts file beside a JavaScript file, or that its package gives for the same export; else
 * 0. */
file_id js_declarations_of(project *p, file_id file);

/* Whether the file is in a private package, and is neither exported by it nor a declaration
 * file. */
bool js_is_private(project *p, file_id file);

/* See testing_rules. */
bool js_is_undeclared(project *p, file_id from, slice specifier);

/* runners.c */
test_runner_finder js_runner_of;

/* moves.c */
void js_mend_imports(move_scope *s);
