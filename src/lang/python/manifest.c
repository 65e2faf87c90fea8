/* manifest.c: pyproject.toml, read for the folders that hold its packages, and for whether they
 * are published. */
#include "lang/lower.h"
#include "lang/python/modules.h"

#define TOML_KINDS(NODE, TOKEN) NODE(pair) NODE(string) NODE(array)
#define TOML_FIELDS(FIELD)
SYNTAX_ENUMS(TOML_KINDS, TOML_FIELDS);

const TSLanguage *tree_sitter_toml(void);

/* As setuptools, Poetry, pytest, PDM, Hatch, maturin and uv name them. The empty key is the one of
 * setuptools' `package-dir` table. */
static bool names_roots(slice key)
{
    for (slice rest = key; slice_next(&rest, '.', &key) && rest.len;)
        continue;
    return slice_among(key, "where from pythonpath package-dir sources python-source module-root "
                            "\"\" ''");
}

static void add_roots(lowering *lx, const node *value)
{
    slice text = text_of(lx, value);
    if (node_kind(value) == N_string)
        builder_add_setting(lx->out, SLICE(PYTHON_SETTING_ROOT), slice_cut(text, 1, text.len - 1));
    else if (node_kind(value) == N_array)
        each_named(item, value)
            add_roots(lx, item);
}

/* As package indexes, Poetry and uv understand it. */
static bool forbids_publishing(slice key, slice value)
{
    return slice_is(key, "classifiers")
               ? slice_contains(value, "Private ::")
               : slice_among(key, "package-mode package") && slice_is(value, "false");
}

static void read_pair(lowering *lx, slice key, const node *value)
{
    if (names_roots(key))
        add_roots(lx, value);
    else if (forbids_publishing(key, text_of(lx, value)))
        builder_add_setting(lx->out, SLICE(PYTHON_SETTING_PRIVATE), key);
    else if (slice_is(key, "build-backend"))
        builder_add_setting(lx->out, SLICE(PYTHON_SETTING_BUILT), key);
}

static void lower_manifest(lowering *lx, const node *root)
{
    for (const node *n = root; n < root + root->size; n++)
        if (n->kind == N_pair)
            read_pair(lx, text_of(lx, node_first(n)), node_next_named(node_first(n)));
}

static const vocabulary words = SYNTAX_VOCABULARY(TOML_KINDS, TOML_FIELDS);

const language language_pyproject = {
    .name = "pyproject",
    .family = &python_family,
    .is_manifest = true,
    .file_names = "pyproject.toml",
    .grammar = tree_sitter_toml,
    .vocabulary = &words,
    .lower = lower_manifest,
};
