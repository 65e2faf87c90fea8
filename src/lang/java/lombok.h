/* lombok.h: what the parts that declare Lombok's members share.
 *
 * The members are declared once the written ones of a class are lowered. Each is a symbol with the
 * body that Lombok gives it, in short, so that a call of a getter leads on to its field. One that
 * serves a single field is placed at that field's name, and any other at its annotation. */
#pragma once

#include "lang/java/java.h"

typedef enum {
    LOMBOK_NONE,
    LOMBOK_ACCESSORS,
    LOMBOK_ALL_ARGS,
    LOMBOK_BUILDER,
    LOMBOK_BUILDER_DEFAULT,
    LOMBOK_DATA,
    LOMBOK_EQUALS,
    LOMBOK_EQUALS_EXCLUDE,
    LOMBOK_EQUALS_INCLUDE,
    LOMBOK_FIELD_DEFAULTS,
    LOMBOK_GETTER,
    LOMBOK_LOGGER,
    LOMBOK_NAMES,
    LOMBOK_NAMES_EXCLUDE,
    LOMBOK_NAMES_INCLUDE,
    LOMBOK_NO_ARGS,
    LOMBOK_NON_FINAL,
    LOMBOK_NON_NULL,
    LOMBOK_REQUIRED_ARGS,
    LOMBOK_SETTER,
    LOMBOK_SINGULAR,
    LOMBOK_SUPER_BUILDER,
    LOMBOK_TO_STRING,
    LOMBOK_TO_STRING_EXCLUDE,
    LOMBOK_TO_STRING_INCLUDE,
    LOMBOK_TOLERATE,
    LOMBOK_UTILITY_CLASS,
    LOMBOK_VAL,
    LOMBOK_VALUE,
    LOMBOK_WITH,
    LOMBOK_KIND_COUNT,
} lombok_kind;

/* The annotations of one declaration, by kind; NULL for those that it lacks. */
typedef struct {
    const node *of[LOMBOK_KIND_COUNT];
} lombok_annotations;

/* A field, or a parameter of what has a builder. */
typedef struct {
    decl_id id;
    op_id type;
    span place;
    slice name;
    slice
        property; /* The name without its prefix. Empty if it lacks the prefix that is asked for. */
    const lombok_annotations *has;
    bool is_static, is_final, is_transient, is_initialised, is_boolean;
} lombok_field;

typedef VEC(lombok_field) lombok_fields;

typedef struct {
    lowering *lx;
    decl_id id;
    const node *syntax;
    const lombok_annotations *has;
    lombok_fields fields;
    VEC(const node *)
    accessors;            /* The @Accessors of it and the classes around it, innermost last. */
    map methods;          /* Those that it and its builders have, written or not. */
    bool has_constructor; /* A written one. */
} lombok_class;

/* A member that is about to be declared. */
typedef struct {
    decl_id owner;
    span place;
    decl_flags flags;
} lombok_site;

enum {
    LOMBOK_ANY_ARITY = -1
};

/* lombok_annotations.c */

const lombok_annotations *lombok_annotations_of(lowering *lx, const node *declaration);

/* The qualified name of the class of a logger annotation's field; NULL if it is configured. */
const char *lombok_logger_class(lowering *lx, const node *annotation);

/* The value of an annotation's element, or NULL. `annotation` may be NULL. */
const node *lombok_option(const lowering *lx, const node *annotation, const char *key);
bool lombok_is_set(const lowering *lx, const node *annotation, const char *key);
slice lombok_text(const lowering *lx, const node *annotation, const char *key, slice otherwise);

/* Sets *flags to the AccessLevel under `key`, which is public unless given. False for NONE. */
bool lombok_access(const lowering *lx, const node *annotation, const char *key, decl_flags *flags);

/* The first string of an option that is a string or an array. node_next_named() gives the rest. */
const node *lombok_first_string(const node *option);

/* lombok_classes.c */

/* Reads the current class, whose syntax is `n`. */
lombok_class lombok_class_read(lowering *lx, const node *n);
void lombok_class_free(lombok_class *self);

/* The first member in the body of a class, past the constants of an enum. */
const node *lombok_first_member(const node *class);

#define each_lombok_member(member, class) \
    for (const node *member = lombok_first_member(class); member; member = node_next_named(member))

/* The child of `parent` that is named at `name`, sought after *cursor, which moves to it; else 0.
 */
decl_id lombok_find_declared(lowering *lx, decl_id parent, decl_id *cursor, const node *name);

/* Describes the variable `id`, which `declarator` declares as part of `declaration`. */
lombok_field lombok_variable(lowering *lx, decl_id id, const node *declaration,
                             const node *declarator);

/* An option of the @Accessors that is nearest to the field and gives it, or NULL. */
const node *lombok_accessor_option(const lombok_class *self, const lombok_field *field,
                                   const char *key);

/* Whether a constructor of all arguments, or a builder, takes the field. */
bool lombok_is_assignable(const lombok_field *field);

/* "get" and "size" give "getSize". With no prefix, it is the name itself. */
slice lombok_prefixed(lowering *lx, slice prefix, slice name);

/* "isOpen" and "is" give "Open". Empty if the name lacks the prefix, as "island" does. */
slice lombok_without_prefix(slice name, slice prefix);

/* Records the methods that are written in `class`, which declares `owner`. */
void lombok_note_methods(lombok_class *self, decl_id owner, const node *class);
bool lombok_has_method(const lombok_class *self, decl_id owner, slice name, int arity);

/* A public member of the class, at the name of an annotation. */
lombok_site lombok_site_at(const lombok_class *self, const node *annotation);
decl_id lombok_declare(lowering *lx, lombok_site site, decl_kind kind, slice name, op_id type);

/* Declares and enters a method, unless the owner has one of that name and arity; then it is false.
 */
bool lombok_open_method(lombok_class *self, lombok_site site, slice name, int arity, op_id result);

/* Declares a parameter of the current method, and gives its value. */
op_id lombok_parameter(lowering *lx, slice name, op_id type);

/* These make edges from the current member. `callee` is a method, or a class to construct. */
op_id lombok_read(lowering *lx, const lombok_field *field);
void lombok_write(lowering *lx, const lombok_field *field, op_id value);
void lombok_return_call(lowering *lx, decl_id callee, list_id arguments);

/* The class `id`, applied to the type parameters of `generic`. */
op_id lombok_applied(lowering *lx, decl_id id, decl_id generic);

/* The nested class of that name, or 0. */
decl_id lombok_nested_class(const lombok_class *self, slice name);

/* lombok_builders.c */
void lombok_declare_builders(lombok_class *self);
