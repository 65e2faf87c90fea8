/* bundler_configs.c: reads the aliases of Vite, Vitest, webpack, Nuxt and SvelteKit into metadata.
 */
#include "lang/javascript/aliases.h"
#include "lang/javascript/constants.h"

/* Each name that is followed costs a pass over the file, and every script is tried. */
enum {
    MAX_CONFIG_NODES = 20000
};

/* The properties of a configuration that are read. A script may change others freely. */
#define READ_KEYS "resolve test root kit alias srcDir rootDir future"

static void add_pattern(lowering *lx, const char *list, slice start, const char *end, slice target)
{
    add_metadata(lx, arena_format(lx->pool, "%s%.*s%s", list, SLICE_ARGS(start), end), target);
}

static void add_unknown_aliases(lowering *lx, const char *list)
{
    add_pattern(lx, list, SLICE(""), "*", SLICE(""));
}

/* An alias stands for its name, and for what lies under that. */
static void add_alias(lowering *lx, const char *list, slice name, slice target)
{
    if (slice_contains(name, "*"))
        return;
    if (slice_ends_with(name, "/") && (!target.len || slice_ends_with(target, "/"))) {
        add_pattern(lx, list, name, "*", target);
        return;
    }
    add_pattern(lx, list, name, "", target);
    add_pattern(lx, list, name, "/*",
                target.len ? FORMAT_SLICE(lx->pool, "%.*s/", SLICE_ARGS(target)) : target);
}

/* Moves the characters at the start of a regular expression that match themselves to the result. */
static slice take_literal(lowering *lx, slice *pattern)
{
    char *literal = arena_alloc(lx->pool, pattern->len + 1);
    size_t len = 0, at = 0;
    for (; at < pattern->len && !char_is_among(pattern->ptr[at], ".^$*+?()[]{}|"); at++) {
        bool is_escape = pattern->ptr[at] == '\\';
        if (is_escape && (at + 1 == pattern->len || char_is_word(pattern->ptr[at + 1])))
            break;
        at += is_escape;
        literal[len++] = pattern->ptr[at];
    }
    *pattern = slice_cut(*pattern, at, pattern->len);
    bool last_is_optional = len && pattern->len && char_is_among(pattern->ptr[0], "*?{");
    return (slice){literal, len - last_is_optional};
}

/* Reads /^name$/, /^start/, and /^start(.*)/ with "$1". Any other hides what it may match. */
static void add_regex_alias(lowering *lx, const char *list, const node *regex, slice target)
{
    slice rest = text_of(lx, node_field(regex, F_pattern));
    if (!slice_starts_with(rest, "^") || slice_contains(rest, "|") ||
        slice_contains(path_name(text_of(lx, regex)), "i")) {
        add_unknown_aliases(lx, list);
        return;
    }
    rest = slice_cut(rest, 1, rest.len);
    slice start = take_literal(lx, &rest);
    if (slice_among(rest, "(.*) (.*)$ (.+) (.+)$") && slice_ends_with(target, "$1"))
        add_pattern(lx, list, start, "*", slice_cut(target, 0, target.len - 2));
    else if (slice_is(rest, "$"))
        add_pattern(lx, list, start, "", target);
    else
        add_pattern(lx, list, start, "*", rest.len ? SLICE("") : target);
}

static const node *value_under(js_properties object, const char *key)
{
    const js_property *found = js_property_named(object, key);
    return found ? found->value : NULL;
}

/* `[{ find: "@", replacement: "/src" }]`. */
static void add_alias_array(js_evaluator *e, const char *list, const node *array)
{
    array = js_constant(e, array, NULL);
    if (node_kind(array) != N_array) {
        add_unknown_aliases(e->lx, list);
        return;
    }
    each_named(element, array) {
        if (element->kind == N_spread_element) {
            add_alias_array(e, list, node_first_named(element));
            continue;
        }
        js_properties entry = js_constant_object(e, element);
        const node *find = js_constant(e, value_under(entry, "find"), NULL);
        slice name = js_constant_text(e, find);
        slice target = js_property_named(entry, "customResolver")
                           ? SLICE("")
                           : js_constant_text(e, value_under(entry, "replacement"));
        if (node_kind(find) == N_regex)
            add_regex_alias(e->lx, list, find, target);
        else if (name.len)
            add_alias(e->lx, list, name, target);
        else
            add_unknown_aliases(e->lx, list);
    }
}

/* Adds the `alias` of `owner`, and returns whether it is known to have one. */
static bool add_aliases(js_evaluator *e, const char *list, js_properties owner)
{
    const node *value = value_under(owner, "alias");
    if (node_kind(js_constant(e, value, NULL)) == N_array) {
        add_alias_array(e, list, value);
    } else if (value) {
        js_properties aliases = js_constant_object(e, value);
        vec_each(each, &aliases)
            add_alias(e->lx, list, each->key, js_constant_text(e, each->value));
        if (aliases.is_open)
            add_unknown_aliases(e->lx, list);
    }
    return value;
}

/* A path that an option gives from the folder in which the tool runs; empty if it is unknown. */
static slice option_path(js_evaluator *e, const node *value)
{
    slice path = js_constant_text(e, value);
    return !path.len || js_is_absolute(path)
               ? path
               : FORMAT_SLICE(e->lx->pool, JS_WORKING_FOLDER "/%.*s", SLICE_ARGS(path));
}

static void add_option_path(js_evaluator *e, const char *key, const js_property *option)
{
    if (option)
        add_metadata(e->lx, key, option_path(e, option->value));
}

/* Vite, Vitest and webpack. */
static bool read_bundler(js_evaluator *e, js_properties config)
{
    js_properties resolve = js_inner_object(e, config, "resolve");
    bool has_any = add_aliases(e, JS_ALIASES, resolve);
    has_any |= add_aliases(e, JS_TEST_ALIASES, js_inner_object(e, config, "test"));
    const node *folders = js_constant(e, value_under(resolve, "modules"), NULL);
    if (node_kind(folders) == N_array) {
        each_named(folder, folders)
            add_metadata(e->lx, JS_META_MODULE_FOLDER, js_constant_text(e, folder));
        has_any = true;
    }
    if (has_any)
        add_option_path(e, JS_META_ROOT, js_property_named(config, "root"));
    return has_any;
}

static void read_nuxt(js_evaluator *e, js_properties config)
{
    static const word_pair defaults[] = {{"~", JS_SOURCE_FOLDER},
                                         {"@", JS_SOURCE_FOLDER},
                                         {"~~", JS_CONFIG_FOLDER},
                                         {"@@", JS_CONFIG_FOLDER},
                                         {"#shared", JS_CONFIG_FOLDER "/shared"}};
    add_aliases(e, JS_ALIASES, config);
    if (js_property_named(config, "rootDir"))
        return;
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        add_alias(e->lx, JS_ALIASES, slice_of(defaults[i].from), slice_of(defaults[i].to));
    add_option_path(e, JS_META_SOURCE_FOLDER, js_property_named(config, "srcDir"));
    const node *version = value_under(js_inner_object(e, config, "future"), "compatibilityVersion");
    if (version)
        add_metadata(e->lx, JS_META_NUXT_VERSION, text_of(e->lx, js_constant(e, version, NULL)));
}

static slice svelte_library(js_evaluator *e, js_properties files)
{
    const js_property *library = js_property_named(files, "lib");
    const js_property *sources = js_property_named(files, "src");
    if (library)
        return option_path(e, library->value);
    slice folder = sources ? option_path(e, sources->value) : SLICE(JS_WORKING_FOLDER "/src");
    return folder.len ? FORMAT_SLICE(e->lx->pool, "%.*s/lib", SLICE_ARGS(folder)) : folder;
}

static void read_svelte_kit(js_evaluator *e, js_properties kit)
{
    add_alias(e->lx, JS_ALIASES, SLICE("$lib"),
              svelte_library(e, js_inner_object(e, kit, "files")));

    /* A key that ends in a star takes what lies under the name from the key without one. */
    js_properties aliases = js_inner_object(e, kit, "alias");
    vec_each(each, &aliases) {
        slice target = option_path(e, each->value);
        if (slice_ends_with(each->key, "/*"))
            add_pattern(e->lx, JS_ALIASES, each->key, "",
                        slice_cut(target, 0, slice_ends_with(target, "*") ? target.len - 1 : 0));
    }
    vec_each(each, &aliases)
        add_alias(e->lx, JS_ALIASES, each->key, option_path(e, each->value));
}

static const node *exported_value(const js_evaluator *e)
{
    each_named(statement, e->root) {
        const node *inner = node_first_named(statement);
        if (statement->kind == N_export_statement && node_child(statement, T_DEFAULT))
            return node_last_named(statement);
        if (node_kind(inner) == N_assignment_expression &&
            js_is_member(e->lx, node_field(inner, F_left), "module", "exports"))
            return js_is_changed(e, SLICE(JS_MODULE_VALUE), READ_KEYS, inner)
                       ? NULL
                       : node_field(inner, F_right);
    }
    return NULL;
}

/* The object within functions and calls such as `defineConfig()`. Of merged ones, the last wins. */
static const node *config_object(js_evaluator *e, const node *n, bool *is_nuxt)
{
    while ((n = js_constant(e, n, READ_KEYS)) && n->kind != N_object) {
        slice callee = text_of(e->lx, node_field(n, F_function));
        *is_nuxt |= slice_is(callee, "defineNuxtConfig");
        bool wraps = slice_among(callee, "defineConfig defineProject defineNuxtConfig "
                                         "defineVitestConfig mergeConfig merge");
        n = wraps ? node_last_named(node_field(n, F_arguments)) : js_sole_result(n);
    }
    return n;
}

void js_lower_bundler_config(lowering *lx, const node *root)
{
    js_evaluator e = {lx, root};
    bool is_nuxt = false;
    const node *object =
        root->size <= MAX_CONFIG_NODES ? config_object(&e, exported_value(&e), &is_nuxt) : NULL;
    if (!object)
        return;
    js_properties config = js_constant_object(&e, object);
    if (is_nuxt)
        read_nuxt(&e, config);
    else if (value_under(config, "kit"))
        read_svelte_kit(&e, js_inner_object(&e, config, "kit"));
    else if (!read_bundler(&e, config))
        return;
    js_provide(lx, SLICE(JS_BUNDLER_CONFIG));
}
