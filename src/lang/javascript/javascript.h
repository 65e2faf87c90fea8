/* javascript.h: what the parts of the JavaScript and TypeScript lowering share. */
#pragma once

#include "base/map.h"
#include "lang/javascript/jsdoc.h"
#include "lang/javascript/nodes.h"

/* Names that no identifier can spell, for what the language leaves unnamed. */
#define JS_MODULE_VALUE "module.exports"
#define JS_CALL_MEMBER "()"
#define JS_INDEX_MEMBER "[]"

/* The generic type in library.txt that stands for `x is T`. Its member `$proven` is a T. */
#define JS_PREDICATE "$Predicate"

/* What a file does with a name, anywhere in it. Old-style scripts declare things by such uses. */
typedef enum {
    JS_HAS_PROTOTYPE = 1 << 0, /* `Name.prototype` is written. */
    JS_GETS_METHODS = 1 << 1,  /* A function is assigned to `name.member`. */
    JS_IS_EXPORTED = 1 << 2,   /* An export elsewhere in the file names it. */
    JS_NAMES_EXPORTS = 1 << 3, /* It is declared as `module.exports`. */
    JS_STARTS_EMPTY = 1 << 4,  /* It is a local declared as `[]`, and typed by what is pushed. */
} js_usage;

/* A `this.name = value`, which declares a field unless the class turns out to have that member. */
typedef struct {
    decl_id class;
    node name;
    const node *statement;
    op_id type;
} js_assigned_field;

typedef struct {
    bool has_jsdoc; /* Types are written in comments, and assignments declare members. */
    bool is_module; /* It imports or exports, so its names are not global. */
    bool is_commonjs;
    bool provides_module; /* It holds a `declare module`, whose names are not global either. */
    bool is_ambient;      /* Within `declare`, where everything is exported. */
    uint32_t function_depth;
    decl_id receiver;  /* The method, class or `this` parameter that gives `this` its type, or 0. */
    map usages;        /* A name's string id to its js_usage flags. */
    map shadowed;      /* For an export that only renames: the earlier declaration of its name. */
    map ambient_names; /* A name's string id to the `declare module` that declared it last. */
    decl_id before_ambient; /* The last top-level declaration before the current one of those. */
    VEC(js_assigned_field) assigned_fields;
} js_state;

/* A name about to be declared. What it becomes depends on the value that it is given. */
typedef struct {
    decl_spec spec; /* Its kind is the one for a plain value, and its type the written one. */
    js_doc doc;
    list_id decorators;
} js_site;

static inline js_state *js_state_of(const lowering *lx)
{
    return lx->state;
}

static inline int js_operator(const node *n)
{
    return node_kind(node_field(n, F_operator));
}

static inline bool js_is_function(const node *n)
{
    return node_is(n, N_arrow_function, N_function_expression, N_generator_function);
}

/* The key of an object literal's entry, or NULL if it has none. */
static inline const node *js_entry_key(const node *entry)
{
    if (entry->kind == N_shorthand_property_identifier)
        return entry;
    return node_field(entry, entry->kind == N_method_definition ? F_name : F_key);
}

static inline const node *js_entry_value(const node *entry)
{
    return entry->kind == N_pair ? node_field(entry, F_value) : entry;
}

/* statements.c */
extern const control_rules js_control;
op_id js_statement(lowering *lx, const node *n);
op_id js_statements(lowering *lx, const node *parent);

/* expressions.c */
op_id js_expression(lowering *lx, const node *n);
op_id js_name(lowering *lx, const node *name, name_role role);
op_id js_this(lowering *lx, const node *keyword);

/* As js_expression(), but the elements of an array literal keep their own types. */
op_id js_tuple(lowering *lx, const node *n);
op_id js_element_of(lowering *lx, op_id iterable);
op_id js_awaited(lowering *lx, op_id promise);

/* `n` without the parentheses and type assertions around it. */
const node *js_unwrap(const node *n);

/* A top-level constant, such as a symbol, is the same key everywhere, so `a[key]` is the member
 * named `[key]`. Gives that name, kept in *brackets; NULL for any other node. */
const node *js_symbol_key(lowering *lx, const node *subscript, node *brackets);

/* Marks a string, or each of a union of string types, as the name of a member of `object`. */
void js_quote_keys(lowering *lx, op_id object, const node *keys);

/* Whether `n` is `a` or `a.b.c`. */
bool js_is_path(const node *n);

/* Whether `n` is written `object.property`, with these two names. */
bool js_is_member(const lowering *lx, const node *n, const char *object, const char *property);

/* literals.c */
op_id js_object_literal(lowering *lx, const node *n);
op_id js_element(lowering *lx, const node *n);

/* declarations.c */

/* `name` may be a property key, or NULL. `whole` is what the doc comment stands above. */
js_site js_site_of(lowering *lx, decl_kind kind, const node *name, const node *whole,
                   decl_flags flags);
decl_id js_declare(lowering *lx, const js_site *site, decl_kind kind, const node *body);

/* Declares the site as what `value` is: a function, class, object, import or plain value. */
decl_id js_bind(lowering *lx, js_site *site, const node *value);
decl_id js_bind_import(lowering *lx, const js_site *site, op_id target);

/* Gives each name of the pattern its part of `value`, declared as `like`, or assigned if NULL. */
void js_destructure(lowering *lx, const node *pattern, op_id value, const decl_spec *like);

/* How a declaration with this keyword declares its names. */
decl_spec js_variable_spec(const node *keyword, decl_flags flags);

/* Lowers a declaration; false if `n` is none. `whole` includes any `export` or `declare`. */
bool js_declaration(lowering *lx, const node *n, const node *whole, decl_flags flags);

/* The declaration of that name in the innermost block, function or module, or 0. */
decl_id js_find_in_scope(lowering *lx, slice name);
void js_note_usage(lowering *lx, slice name, js_usage usage);
bool js_has_usage(lowering *lx, slice name, js_usage usage);

/* ambient.c */

/* Lowers the `declare module` of a script, whose names are those of the file. */
void js_ambient_module_body(lowering *lx, slice name, const node *body);
void js_note_references(lowering *lx);

/* functions.c */
decl_id js_function(lowering *lx, const js_site *site, decl_kind kind, const node *n);

/* Lowers a function as a class if it is an old-style constructor, and else as a function. */
decl_id js_named_function(lowering *lx, const js_site *site, const node *n);
op_id js_closure(lowering *lx, const node *n, const node *whole);

/* `const a = function b() {}` is declared as `a`, and its body knows it as `b` too. */
void js_declare_inner_name(lowering *lx, const node *n, const js_site *site, decl_id id);

/* The function that a call gives to a test runner, or NULL; and the lowering of that function. */
const node *js_test_body(const lowering *lx, const node *call);
op_id js_test(lowering *lx, const node *call, const node *body);

/* The decorators from `first` up to the next sibling that is neither decorator nor keyword. */
list_id js_decorators(lowering *lx, const node *first);

/* classes.c */
decl_id js_class(lowering *lx, const js_site *site, const node *n);
op_id js_class_expression(lowering *lx, const node *n);

/* `n` is an interface declaration or a type alias, and `body` holds the members. */
decl_id js_interface(lowering *lx, const js_site *site, const node *n, const node *body);
decl_id js_object(lowering *lx, const js_site *site, const node *n);

/* Declares one entry of an object literal as a member of `parent`. */
void js_object_member(lowering *lx, const node *entry, decl_id parent);

/* The flags that a member's keywords and name give it. */
decl_flags js_member_flags(const lowering *lx, const node *member, const node *name);

/* assignments.c */
op_id js_assignment(lowering *lx, const node *n);
void js_expression_statement(lowering *lx, const node *statement);
void js_scan_usages(lowering *lx, const node *root);
void js_declare_assigned_fields(lowering *lx);

/* imports.c */
void js_import(lowering *lx, const node *n);
void js_import_alias(lowering *lx, const node *n, decl_flags flags);
void js_export(lowering *lx, const node *n);

/* Whether `n` is `require("m")`, `await import("m")` or a member of either. */
bool js_is_required(const lowering *lx, const node *n);

/* The target of an import: what js_is_required() or js_is_path() accepts. */
op_id js_import_target(lowering *lx, const node *n);

/* The module that a call of `require` or `import` with a constant names; else 0. */
op_id js_loaded_module(lowering *lx, const node *call);

/* The file's own module, which `module.exports` stands for. */
op_id js_own_module(lowering *lx);

/* Whether `n` is `module.exports`, `exports`, or a variable that holds either. */
bool js_is_exports_object(lowering *lx, const node *n);

/* Whether assigning to `target` exports, the CommonJS way; and the lowering of that assignment.
 * If `declared` is not 0, it is the value. */
bool js_is_export_target(lowering *lx, const node *target);
void js_export_assignment(lowering *lx, const node *assignment, const node *whole,
                          decl_id declared);
void js_finish_exports(lowering *lx);

/* types.c */
op_id js_type(lowering *lx, const node *n);
op_id js_with_type_arguments(lowering *lx, op_id generic, const node *owner);
void js_type_parameters(lowering *lx, const node *owner, const js_doc *doc);

/* These serve TypeScript's and JSDoc's types alike. js_keyword_type() is false for other names. */
bool js_keyword_type(lowering *lx, slice name, op_id *out);
op_id js_apply(lowering *lx, slice name, op_id generic, list_id arguments);
op_id js_lookup_type(lowering *lx, op_id type, op_id key);

/* constructs.c */
construct_classifier js_classify;

/* prepare.c */
cg_status js_prepare_typescript(char *text, size_t len, cg_error *err);

/* angular.c */

bool js_is_template(slice path);
bool js_reads_as_template(slice start);
void js_lower_template(lowering *lx, const node *root);

/* If the class is a component, lets its template find it. */
void js_export_component(lowering *lx, decl_id class);
