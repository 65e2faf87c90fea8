/* search.h: what the module rules of the project and of its dependencies share. */
#pragma once

#include "lang/javascript/modules.h"

/* One import being resolved. */
typedef struct {
    project *p;
    file_id from;
    bool is_required; /* By `require`, and not by `import`. */
    bool wants_types; /* It seeks a declaration file, and not the implementation. */
    bool is_aliased;  /* A bundler's alias says that it is a file of the project. */
} js_request;

/* One target of a mapping, with its stars replaced. */
typedef struct {
    slice path;
    slice conditions; /* Space-separated; all must hold. */
} js_target;

typedef struct {
    js_target *items;
    uint32_t len;
} js_targets;

/* modules.c. Each function that finds a file gives 0 if there is none. */

file_id js_file_or_index(const js_request *r, slice folder, slice relative);

/* The file at `relative`, else the main file or index of the folder there. */
file_id js_relative_module(const js_request *r, slice folder, slice relative);

/* The file or index at `relative`, else the source from which that is built. */
file_id js_built_or_source(const js_request *r, slice folder, slice relative);
file_id js_main_file(const js_request *r, slice folder);

/* The targets, in order, of the pattern in the manifest's mapping that fits `text` best. */
js_targets js_mapped(project *p, file_id manifest, const char *mapping, slice text);
bool js_is_typescript(slice path);
slice js_without_node_prefix(slice specifier);

/* packages.c */

/* Splits "@scope/name/a/b" into "@scope/name" and "./a/b". */
slice js_split_package(arena *pool, slice specifier, slice *subpath);

/* The manifests of packages of that name, and the files that declare such a module. */
file_list js_providers_of(project *p, slice name);
bool js_condition_holds(const js_request *r, slice condition);

/* The folder of the project's package that starts `specifier`, or NULL. Sets *subpath to the rest,
 * as "." or "./a/b". */
const char *js_find_package(project *p, file_id from, slice specifier, slice *subpath);
file_id js_package_module(const js_request *r, slice specifier);
file_id js_ambient_module(project *p, slice specifier);

/* Resolves "#name". If the mapping gives another package, sets *specifier to that and returns 0. */
file_id js_private_import(const js_request *r, slice *specifier);

/* aliases.c */

/* Whether a bundler's configuration settles the import: as *file, which is 0 if the target is not
 * constant or not indexed. An alias of another package changes *specifier, and settles nothing. */
bool js_bundled_module(js_request *r, slice *specifier, file_id *file);

/* tsconfig.c */

/* Resolves "@/a" and its like by `paths` and `baseUrl`. */
file_id js_aliased_module(const js_request *r, slice specifier);
bool js_is_custom_condition(const js_request *r, slice condition);
bool js_is_for_bundler(project *p, file_id file);

/* Whether the compiler turns the file's imports into calls of `require`. */
bool js_compiles_to_commonjs(project *p, file_id file);
