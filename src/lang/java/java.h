/* java.h: what the parts of the Java lowering offer each other. */
#pragma once

#include "base/map.h"
#include "lang/common/control_flow.h"
#include "lang/java/nodes.h"

/* The generic type in library.txt that stands for arrays. */
#define JAVA_ARRAY "$Array"

typedef struct {
    slice package;
    bool has_wildcards;
    uint32_t open_switches; /* The switch expressions that are collecting their values. */
    VEC(const node *) open_classes;
    bool may_use_lombok;
    map type_origins; /* Which simple names mean types of Lombok: see lombok_annotations.c. */
} java_state;

static inline java_state *java_state_of(const lowering *lx)
{
    return lx->state;
}

/* types.c */

/* The prelude's generic type `builtin` with one type argument. */
op_id java_generic(lowering *lx, const char *builtin, op_id argument);

/* Lowers a written type. 0 for `var`, `val` and for `?`, which leave the type to be inferred. */
op_id java_type(lowering *lx, const node *n);

/* `element` inside one array for each pair of brackets among the children of `dimensions`. */
op_id java_array_of(lowering *lx, op_id element, const node *dimensions);

/* `generic` applied to `arguments`, if any are written. */
op_id java_apply(lowering *lx, op_id generic, const node *arguments);

void java_type_parameters(lowering *lx, const node *parameters);

/* modifiers.c */

typedef struct {
    decl_flags flags;
    list_id annotations;
    bool is_default;
} java_modifiers;

/* Lowers the annotations of a declaration that is about to be made in the current scope. */
java_modifiers java_modifiers_of(lowering *lx, const node *declaration);
op_id java_annotation(lowering *lx, const node *n);

/* The flags of a member of `owner` that is written with those of `written`. */
decl_flags java_visibility(const decl *owner, decl_flags written);
decl_id java_declare(lowering *lx, decl_kind kind, const node *name, const node *whole,
                     java_modifiers modifiers);

/* classes.c */

void java_class(lowering *lx, const node *n);
void java_enum_constant(lowering *lx, const node *n);

/* Declares a subclass of `base` with that body, and gives the class. */
op_id java_anonymous_class(lowering *lx, op_id base, const node *body);

/* members.c */

/* A method, constructor or element of an annotation type. */
void java_method(lowering *lx, const node *n);
op_id java_lambda(lowering *lx, const node *n);

/* A field or local declaration, with all its declarators. */
void java_variables(lowering *lx, const node *n);

/* The node that has a parameter's name and dimensions. */
const node *java_declarator(const node *parameter);

/* The one variable that `n` declares with its `name` and `type`: a parameter, a resource. */
decl_id java_variable(lowering *lx, decl_kind kind, const node *n);

/* Declares a local variable of that type and value, unless `name` is `_` or missing. */
void java_bind(lowering *lx, const node *name, op_id type, op_id value);

/* lombok_annotations.c */

void lombok_start(lowering *lx, const node *root);
void lombok_note_import(lowering *lx, slice path, bool is_wildcard);

/* Whether a written type is Lombok's `val` or `var`. */
bool lombok_infers_type(lowering *lx, const node *type);

/* Whether the annotation is Lombok's, and does no more than lombok_declare_members() shows. */
bool lombok_only_generates(lowering *lx, const node *annotation);

/* lombok_members.c */

/* Gives the current class what Lombok generates for it, once its written members are lowered. */
void lombok_declare_members(lowering *lx, const node *class);

/* statements.c */

extern const control_rules java_control;

/* Lowers any node for its effects, declarations too. */
op_id java_statement(lowering *lx, const node *n);
op_id java_statements(lowering *lx, const node *parent);
op_id java_switch_value(lowering *lx, const node *n);

/* Declares the variables of a pattern that is matched against `subject`. */
void java_pattern(lowering *lx, const node *n, op_id subject);

/* expressions.c */

op_id java_expression(lowering *lx, const node *n);

/* packages.c */

/* The value by which providers() finds the files in and under a package. */
slice java_package_label(arena *pool, slice package);

void java_package(lowering *lx, const node *n);
void java_import(lowering *lx, const node *n);
void java_module(lowering *lx, const node *n);

/* Whether the file is in a module that neither exports nor opens its package. */
bool java_is_private(project *p, file_id file);
module_ref java_resolve_import(project *p, file_id from, slice specifier);
module_ref java_resolve_submodule(project *p, module_ref parent, slice name);
module_ref java_resolve_free_name(project *p, file_id from, slice name);
const char *java_space_of(arena *pool, slice path, const facts *file);
int java_linkage_rank(slice from_path, slice definition_path);

#define JAVA_META_PACKAGE "package"
#define JAVA_META_EXPOSED "exposed" /* Of a module: a package that it exports or opens, or "*". */

extern const language language_java;

test_runner_finder java_runner_of;

/* moves.c */
void java_mend_imports(move_scope *s);
