/* cargo.c: Cargo.toml as a language whose facts are the settings that modules.h lists.
 *
 * TOML has several ways to write one entry, so each value is judged by its whole path of keys. */
#include "base/hash.h"
#include "base/map.h"
#include "lang/lower.h"
#include "lang/rust/modules.h"

/* clang-format off */
#define KINDS(NODE, TOKEN) \
    NODE(array) NODE(bare_key) NODE(dotted_key) NODE(inline_table) NODE(pair) NODE(quoted_key) \
    NODE(string) NODE(table) NODE(table_array_element)
/* clang-format on */
#define FIELDS(FIELD)
SYNTAX_ENUMS(KINDS, FIELDS);

extern const family rust_family;
const TSLanguage *tree_sitter_toml(void);

/* No entry that matters lies deeper. */
enum {
    MAX_KEYS = 6
};

typedef struct {
    slice keys[MAX_KEYS];
    uint32_t len;
} key_path;

static slice unquoted(slice text)
{
    while (text.len >= 2 && strchr("\"'", text.ptr[0]))
        text = slice_cut(text, 1, text.len - 1);
    return text;
}

static slice crate_name(lowering *lx, slice package)
{
    char *name = arena_strdup(lx->pool, package);
    for (char *dash = name; (dash = strchr(dash, '-'));)
        *dash = '_';
    return slice_of(name);
}

static void set(lowering *lx, const char *key, slice value)
{
    builder_add_setting(lx->out, slice_of(key), value);
}

/* `keys` are the dependency's name and which of its properties `value` is. */
static void read_location(lowering *lx, const char *topic, const slice *keys, slice value)
{
    if (slice_is(keys[1], "path"))
        set(lx, rust_key(lx->pool, topic, crate_name(lx, keys[0])).ptr, value);
}

static void read_entry(lowering *lx, const key_path *path, slice value)
{
    const slice *keys = path->keys + (slice_is(path->keys[0], "target") ? 2 : 0);
    bool is_package = slice_is(keys[0], "package"), is_lib = slice_is(keys[0], "lib");
    if (slice_ends_with(keys[0], "dependencies")) {
        set(lx, rust_key(lx->pool, CARGO_DEPENDENCY, crate_name(lx, keys[1])).ptr, value);
        read_location(lx, CARGO_PATH, keys + 1, value);
    } else if (slice_among(keys[0], "workspace patch")) {
        read_location(lx, CARGO_SHARED, keys + 2, value);
    } else if (is_package && slice_is(keys[1], "name")) {
        set(lx, CARGO_PACKAGE, crate_name(lx, value));
    } else if (is_package && slice_is(keys[1], "edition")) {
        set(lx, CARGO_EDITION, value);
    } else if (is_package && slice_is(keys[1], "publish") && slice_is(value, "false")) {
        set(lx, CARGO_UNPUBLISHED, value);
    } else if (is_lib && slice_is(keys[1], "name")) {
        set(lx, CARGO_LIB_NAME, value);
        set(lx, SETTING_PROVIDES, rust_key(lx->pool, CARGO_LIB_NAME, value));
    } else if (slice_is(keys[1], is_package ? "build" : "path")) {
        set(lx, is_lib ? CARGO_LIB_PATH : CARGO_TARGET, value);
    }
}

static void add_keys(const lowering *lx, key_path *path, const node *key)
{
    if (node_kind(key) == N_dotted_key) {
        each_named(part, key)
            add_keys(lx, path, part);
    } else if (path->len < MAX_KEYS) {
        path->keys[path->len++] = unquoted(text_of(lx, key));
    }
}

static void read_pairs(lowering *lx, const key_path *outer, const node *table)
{
    each_named(entry, table) {
        key_path path = *outer;
        const node *key = node_first_named(entry), *value = node_next_named(key);
        if (entry->kind == N_table || entry->kind == N_table_array_element) {
            add_keys(lx, &path, key);
            read_pairs(lx, &path, entry);
        } else if (entry->kind == N_pair) {
            add_keys(lx, &path, key);
            if (node_kind(value) == N_inline_table)
                read_pairs(lx, &path, value);
            else if (slice_is(path.keys[0], "features") && node_kind(value) == N_array)
                map_put_pointer(lx->state, hash_text(path.keys[1]), value);
            else
                read_entry(lx, &path, unquoted(text_of(lx, value)));
        }
    }
}

/* `lists` has, by a feature's name, the array of those that it turns on. Each is used up. */
static void set_default_features(lowering *lx, map *lists)
{
    VEC(slice) pending = {0};
    if (node_child(map_get_pointer(lists, hash_text(SLICE("default"))), N_string))
        vec_push(&pending, SLICE("default"));
    while (pending.len) {
        /* "dependency/feature" turns on an optional dependency, which is a feature too. */
        slice entry = vec_pop(&pending), name = {0};
        slice_next(&entry, '/', &name);
        set(lx, rust_key(lx->pool, CARGO_FEATURE, name).ptr, name);
        const node *list = map_get_pointer(lists, hash_text(name));
        map_put(lists, hash_text(name), 0);
        each_named(other, list)
            if (other->kind == N_string)
                vec_push(&pending, unquoted(text_of(lx, other)));
    }
    vec_free(&pending);
}

static void lower_manifest(lowering *lx, const node *root)
{
    map features = {0};
    lx->state = &features;
    read_pairs(lx, &(key_path){0}, root);
    set_default_features(lx, &features);
    lx->state = NULL;
    map_free(&features);
}

static const vocabulary words = SYNTAX_VOCABULARY(KINDS, FIELDS);

const language language_cargo = {
    .name = "cargo",
    .family = &rust_family,
    .is_manifest = true,
    .file_names = "Cargo.toml",
    .grammar = tree_sitter_toml,
    .vocabulary = &words,
    .lower = lower_manifest,
};
