/* macros.h: how a language's macros are expanded.
 *
 * A file's plain facts come from its own bytes, and hold the text of each macro that it defines.
 * Once imports are resolved, a language may write the file's text again with invocations expanded.
 * That text is parsed and lowered as any other, and its facts take the place of the plain ones.
 *
 * They keep the plain facts' metadata, and a macro that is generated is never found. So an
 * expansion depends on no other, and all files are expanded at once. */
#pragma once

#include "facts/expansion.h"
#include "lang/project.h"

typedef struct {
    file_id file;
    const decl *decl; /* Only its name and flags may be read in another file. */
    slice text;       /* Its detail's `definition`. */
    slice condition;
    bool is_included; /* In every build, and not only under some `#if`. */
} macro_definition;

typedef struct {
    const macro_definition *items;
    uint32_t len;
} macro_list;

/* All that an expansion may know. The graph records each question, as it does those of `project`.
 */
typedef struct macro_scope macro_scope;

struct macro_scope {
    project *project; /* Without dependencies. */
    file_id file;     /* The one that is expanded. */
    const facts *plain;

    /* The project's macros of that name that have a `definition`, by path and place. With
     * `only_included`, those of the file and of the files that it includes, at any depth. */
    macro_list (*macros_named)(macro_scope *self, slice name, bool only_included);

    /* Whether it may see files that it is not known to include: it is a header, or misses one. */
    bool (*may_see_more)(macro_scope *self);

    /* The text of this or another file. If its pointer is NULL, the expansion is dropped. */
    slice (*text)(macro_scope *self, file_id file);
};

/* Leaves `out` without invocations if the plain facts will do. It runs for every file of the
 * language, so it should cost little where there is nothing to expand. */
typedef void macro_expander(macro_scope *scope, expansion *out);
