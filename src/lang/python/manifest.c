/* manifest.c: the configuration of packaging tools and of pytest, read for the folders that hold a
 * project's packages, and for whether they are published. */
#include <ctype.h>

#include "base/text.h"
#include "lang/common/toml.h"
#include "lang/python/modules.h"

void python_set_package_folder(lowering *lx, slice package, slice folder)
{
    slice path = replace_char(lx->pool, package, '.', '/');
    const char *key = arena_format(lx->pool, PYTHON_META_PACKAGE "%s", path.ptr);
    add_metadata(lx, package.len ? key : PYTHON_META_ROOT, folder);
}

/* "My-Shop" is imported as `my_shop`. */
static void set_name(lowering *lx, slice distribution)
{
    char *name = arena_strdup(lx->pool, distribution);
    for (char *c = name; *c; c++)
        *c = (char)(strchr("-.", *c) ? '_' : tolower((unsigned char)*c));
    add_metadata(lx, PYTHON_META_NAME, slice_of(name));
}

static void add_roots(lowering *lx, slice folders)
{
    for (slice folder; slice_next(&folders, ' ', &folder);)
        if (folder.len)
            add_metadata(lx, PYTHON_META_ROOT, folder);
}

static slice without_last_slash(slice path)
{
    return slice_cut(path, 0, path.len - slice_ends_with(path, "/"));
}

/* TOML. */

/* The folders that hold top-level packages. */
static const char root_keys[] =
    "tool.setuptools.packages.find.where tool.poetry.packages.from tool.pdm.build.package-dir "
    "tool.pdm.package-dir tool.maturin.python-source tool.uv.build-backend.module-root "
    "tool.hatch.build.sources tool.hatch.build.targets.wheel.sources";

/* pytest's search path: a list of folders, or one string of them. */
static const char pytest_keys[] =
    "tool.pytest.ini_options.pythonpath tool.pytest.pythonpath pytest.pythonpath";

/* The folders of packages that keep their names. */
static const char package_keys[] =
    "tool.hatch.build.packages tool.hatch.build.targets.wheel.packages "
    "tool.scikit-build.wheel.packages";

/* Tables from a folder to its path in the wheel. */
static const char renaming_keys[] =
    "tool.hatch.build.sources.* tool.hatch.build.targets.wheel.sources.* "
    "tool.hatch.build.targets.wheel.force-include.*";

/* Whether the entry keeps the package from being published, for package indexes, Poetry or uv. */
static bool forbids_publishing(const toml_entry *entry)
{
    if (toml_is_at(entry, "project.classifiers tool.poetry.classifiers"))
        return slice_starts_with(entry->value, "Private ::");
    return slice_is(entry->value, "false") &&
           toml_is_at(entry, "tool.poetry.package-mode tool.uv.package");
}

static void read_entry(lowering *lx, const toml_entry *entry)
{
    slice value = entry->value, key = entry->keys[entry->key_count - 1];
    if (toml_is_at(entry, pytest_keys) && !entry->array)
        add_roots(lx, value);
    else if (toml_is_at(entry, pytest_keys) || toml_is_at(entry, root_keys))
        add_metadata(lx, PYTHON_META_ROOT, value);
    else if (toml_is_at(entry, "tool.setuptools.package-dir.*"))
        python_set_package_folder(lx, key, value);
    else if (toml_is_at(entry, package_keys))
        python_set_package_folder(lx, path_name(without_last_slash(value)), value);
    else if (toml_is_at(entry, renaming_keys))
        python_set_package_folder(lx, without_last_slash(value), key);
    else if (toml_is_at(entry, "project.name tool.poetry.name"))
        set_name(lx, value);
    else if (toml_is_at(entry, "build-system.build-backend"))
        add_metadata(lx, PYTHON_META_BUILT, key);
    else if (forbids_publishing(entry))
        add_metadata(lx, PYTHON_META_PRIVATE, key);
}

static void lower_toml(lowering *lx, const node *root)
{
    toml_walk(lx, root, read_entry);
}

const language language_pyproject = {
    .name = "pyproject",
    .ecosystem = &python_ecosystem,
    .is_manifest = true,
    .file_names = PYTHON_TOML_FILES,
    .grammar = tree_sitter_toml,
    .vocabulary = &toml_vocabulary,
    .lower = lower_toml,
};

/* INI. */

/* Takes what precedes the first `=` or `:` off *line. */
static slice take_key(slice *line)
{
    size_t len = 0;
    while (len < line->len && !strchr("=:", line->ptr[len]))
        len++;
    slice key = slice_trim(slice_cut(*line, 0, len));
    *line = slice_trim(slice_cut(*line, len + 1, line->len));
    return key;
}

/* Reads one line of an option's value. */
static void read_option(lowering *lx, slice section, slice option, slice value)
{
    if (slice_among(section, "[pytest] [tool:pytest]") && slice_is(option, "pythonpath")) {
        add_roots(lx, value);
    } else if (slice_is(section, "[options.packages.find]") && slice_is(option, "where")) {
        add_metadata(lx, PYTHON_META_ROOT, value);
    } else if (slice_is(section, "[options]") && slice_is(option, "package_dir")) {
        for (slice pair; slice_next(&value, ',', &pair);) {
            slice package = take_key(&pair);
            python_set_package_folder(lx, package, pair);
        }
    } else if (slice_is(section, "[metadata]") && slice_is(option, "name")) {
        set_name(lx, value);
    }
}

/* Reads an INI file, in which an indented line continues the value above it. */
static void lower_ini(lowering *lx, const node *root)
{
    (void)root;
    slice section = SLICE(""), option = SLICE("");
    for (slice rest = text_without_bom(lx->prepared), whole; slice_next(&rest, '\n', &whole);) {
        slice line = slice_trim(whole);
        if (!line.len || strchr("#;", line.ptr[0]))
            continue;
        if (whole.ptr[0] == '[') {
            section = line;
            option = SLICE("");
            continue;
        }
        if (line.ptr == whole.ptr || !option.len)
            option = take_key(&line);
        if (line.len)
            read_option(lx, section, option, line);
    }
}

const language language_python_ini = {
    .name = "setup.cfg",
    .ecosystem = &python_ecosystem,
    .is_manifest = true,
    .file_names = PYTHON_INI_FILES,
    .lower = lower_ini,
};
