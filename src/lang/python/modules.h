/* modules.h: Python's module rules, and the metadata that they read. */
#pragma once

#include "lang/language.h"
#include "lang/moves.h"
#include "lang/runners.h"

/* The files that may give the metadata below. Paths in those are relative to the file. */
#define PYTHON_TOML_FILES "pyproject.toml pytest.toml .pytest.toml"
#define PYTHON_INI_FILES "setup.cfg pytest.ini .pytest.ini tox.ini"
#define PYTHON_MANIFESTS PYTHON_TOML_FILES " setup.py " PYTHON_INI_FILES

/* A folder that holds top-level packages. */
#define PYTHON_META_ROOT "root"

/* Followed by a package's name, with slashes for dots: its folder, which may have another name. */
#define PYTHON_META_PACKAGE "package:"

/* The name of the distribution, spelled as a package: `my_shop` for "My-Shop". */
#define PYTHON_META_NAME "name"

/* The pyproject.toml has a build backend; it forbids publishing. */
#define PYTHON_META_BUILT "built"
#define PYTHON_META_PRIVATE "private"

/* The usual names of a virtual environment in a project. */
#define PYTHON_ENVIRONMENTS ".venv venv"

extern const ecosystem python_ecosystem;

/* Records an item of setuptools' `package_dir`, in which the empty name stands for every
 * package. */
void python_set_package_folder(lowering *lx, slice package, slice folder);

module_ref python_resolve_import(project *p, file_id from, slice specifier);
module_ref python_resolve_submodule(project *p, module_ref parent, slice name);
void python_find_installed(installation *disk, const dependent_file *from);

/* Whether it is a top-level module of the standard library, or one that stands in for it. */
bool python_is_standard(slice top);
bool python_is_test_path(slice path);

/* Whether the file is in a project that is marked as not for publishing, or in a Django site that
 * is no distribution. */
bool python_is_private(project *p, file_id file);

/* The variable for what `sys.modules[__name__] = value` puts in the place of the module. */
#define PYTHON_MODULE_VALUE "sys.modules[__name__]"

test_runner_finder python_runner_of;

/* moves.c */
void python_mend_imports(move_scope *s);
