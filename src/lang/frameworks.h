/* frameworks.h: what is known of libraries and frameworks, read from one file for each.
 *
 * A file is an archive (base/archive.h). Its preamble holds rows (rows.h), and its members are
 * library tables. The program carries those in lang/LANGUAGE/frameworks/, and a project may add its
 * own. Whatever these functions give never changes, and lasts as long as the process. */
#pragma once

#include "lang/language.h"
#include "lang/rows.h"

#define FRAMEWORK_FOLDER ".codegraph-ls/frameworks"

/* The folder, among the library tables, of those that type an outside module. */
#define TYPED_MODULES "modules/"

typedef struct framework {
    const char *name;
    const char *path;    /* Of a project's own; else NULL. */
    const char *imports; /* The modules that show it in use, space-separated; or NULL. */
    const char *label;   /* The META_PROVIDES of a file that imports one, or a module under one. */
    bool is_standard;    /* The language's own library. */
    bool types_modules;  /* It has a table under TYPED_MODULES. */
    bool is_unknown;     /* It has no rows yet, which answers say. */
} framework;

typedef struct {
    slice path, text;
} named_text;

typedef VEC(named_text) named_text_vec;

/* A field that is made by one of `callees`, whose first argument is a class, gives that class a
 * member. `keyword` names it, or else the field's own class in lower case and then `suffix`. It is
 * an instance of that class, or the member `through` of one. */
typedef struct {
    const char *callees, *keyword, *suffix, *through;
} relation_rule;

/* With the names of the class and of the member: what the field's file provides, and the key under
 * which it has "CLASS THROUGH". */
#define RELATION_LABEL "relation:%s.%s"

/* Those of one ecosystem: the project's first, and the standard library last. */
typedef struct frameworks {
    VEC(framework *) all;
    VEC(table_row) rows;   /* Without those of the kinds that are read here. */
    runtime_rules runtime; /* The ecosystem's, and what rows add to them. */
    VEC(relation_rule) relations;
    named_text_vec library; /* The prelude first. */
    map typed_modules;      /* Per name of such a module: its table's path. Per last part: "". */

    const ecosystem *rules;
    const struct own_frameworks *own;
    arena pool;
    struct frameworks *next;
} frameworks;

/* A project's files, in the order of their paths. */
typedef struct own_frameworks {
    named_text_vec files;
    uint64_t hash;
    arena pool;
    struct own_frameworks *next;
} own_frameworks;

/* Gives the same pointer for the same files, and NULL for none. */
const own_frameworks *own_frameworks_of(const named_text_vec *files);

/* `own` may be NULL. Bad rows are left out. */
const frameworks *frameworks_of(const ecosystem *rules, const own_frameworks *own);

/* Gives CG_ENOTFOUND for a kind that is not its own. */
typedef cg_status row_checker(const table_row *row, cg_error *err);

/* Names the first bad row of a project's files. `check` is for the kinds that analyses read. */
cg_status frameworks_check(const own_frameworks *own, row_checker *check, cg_error *err);

/* Whether the module, or one above it, is among those that show the framework in use. */
bool framework_has_module(const framework *self, slice module);

/* Each gives the labels of built-in frameworks to the file that is being lowered: by its imports,
 * or by a dependency that a manifest names. */
void frameworks_label_imports(lowering *lx);
void frameworks_label_dependency(lowering *lx, slice module);

/* Gives the file that is being lowered the labels of the relations that its fields make. */
void frameworks_label_relations(lowering *lx);

/* The manifest format of a project's files. Its metadata holds the text under this key. */
extern const language language_framework;
#define FRAMEWORK_META_TEXT "text"
