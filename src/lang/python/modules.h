/* modules.h: Python's module rules, for its family. */
#pragma once

#include "lang/language.h"

/* In a pyproject.toml: a folder, relative to it, that holds top-level packages. */
#define PYTHON_SETTING_ROOT "root"

/* In a pyproject.toml: it says how to build a distribution; it says that none is published. */
#define PYTHON_SETTING_BUILT "built"
#define PYTHON_SETTING_PRIVATE "private"

extern const family python_family;

module_ref python_resolve_import(project *p, file_id from, slice specifier);
module_ref python_resolve_submodule(project *p, module_ref parent, slice name);
bool python_is_test_path(slice path);

/* Whether the file is in a project that is marked as not for publishing, or in a Django site that
 * is no distribution. */
bool python_is_private(project *p, file_id file);
