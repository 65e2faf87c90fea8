/* aliases.h: the metadata that a bundler's configuration leaves for the module rules.
 *
 * Facts know no path, so any script that exports something of that shape leaves it. The rules heed
 * those that are named as a configuration. */
#pragma once

#include "lang/javascript/modules.h"

/* What such a script provides. No package has this name. */
#define JS_BUNDLER_CONFIG "\"bundler\""

/* A path starts with one of these: the script's own folder, or the one in which it is run. */
#define JS_CONFIG_FOLDER "${configDir}"
#define JS_WORKING_FOLDER "${cwd}"

/* Lists of aliases, in the order that they are tried. Each key is one of these prefixes and a
 * specifier, or the start of specifiers and a star. Its value replaces that much, and is empty if
 * it is unknown. A star alone stands for aliases whose names are unknown. */
#define JS_ALIASES "alias:"
#define JS_TEST_ALIASES "test-alias:"

/* Each of webpack's `resolve.modules`, and Vite's `root`. An unknown one is empty. */
#define JS_META_MODULE_FOLDER "module-folder"
#define JS_META_ROOT "root"

/* Nuxt's `srcDir`, which is empty if it is unknown, and its `future.compatibilityVersion`. */
#define JS_META_SOURCE_FOLDER "source-folder"
#define JS_META_NUXT_VERSION "nuxt-version"

/* In a target, it stands for Nuxt's source folder. */
#define JS_SOURCE_FOLDER "${srcDir}"

static inline bool js_is_absolute(slice path)
{
    return slice_starts_with(path, "/") || slice_starts_with(path, "${");
}

/* bundler_configs.c */
void js_lower_bundler_config(lowering *lx, const node *root);
