/* facts.h: all that is known of one file from its bytes and language alone.
 *
 * The record is one flat block with no pointers and no paths, so it is stored as it is and serves
 * every file with the same content. It never changes once built. It holds:
 *
 *   declarations  a tree of everything that has a name or a scope, down to local variables
 *   ops           what the code does, language-neutral, in evaluation order (see op.h)
 *   imports       module specifiers as written
 *   metadata      key and value pairs, for the language's module rules
 *   lines         enough to turn an offset into a line and column
 *
 * Entry 0 of strings, lists, ops and details means "none". Declaration 0 is the file's module.
 * Places are byte offsets. Names are compared by their 64-bit hash, across files too. */
#pragma once

#include "base/error.h"
#include "base/lines.h"
#include "facts/op.h"

typedef enum {
    DECL_MODULE,    /* The file itself. */
    DECL_NAMESPACE, /* Also a Rust `mod` with a body. */
    DECL_CLASS,
    DECL_INTERFACE, /* Also a trait, and an object type written in place. */
    DECL_STRUCT,
    DECL_ENUM,
    DECL_OBJECT,     /* An object literal: a type with one instance. */
    DECL_EXTENSION,  /* Members for the type or namespace in `type`, declared outside it: an impl
                      * block, a Go receiver, a C++ qualifier. Named as that type's last name. */
    DECL_ALIAS,      /* Another name for the type in `type`. */
    DECL_TYPE_PARAM, /* Its bounds are its bases, and its default is `type`. */
    DECL_FUNCTION,   /* For the three callable kinds, `type` is the result. */
    DECL_METHOD,
    DECL_CONSTRUCTOR,
    DECL_MACRO,
    DECL_FIELD,
    DECL_VARIANT, /* A member of an enum, of that type. Its fields, if any, are its children. */
    DECL_VARIABLE,
    DECL_PARAM,
    DECL_IMPORT, /* Another name for whatever `type` names. References go through it. */
    DECL_KIND_COUNT,
} decl_kind;

/* A set of the flags below. They are macros so that the type can be wider than an enum's. */
typedef uint64_t decl_flags;
#define DECL_BIT(n) ((decl_flags)1 << (n))

/* Who sees the name. */
#define DECL_LOCAL DECL_BIT(0)       /* In a function or block. The builder sets this. */
#define DECL_HOISTED DECL_BIT(1)     /* A local that is in scope before its declaration too. */
#define DECL_EXPORTED DECL_BIT(2)    /* Importers see it, under VISIBLE_IF_EXPORTED. */
#define DECL_EXPORT_ONLY DECL_BIT(3) /* Importers see it and its own file does not. */
#define DECL_INTERNAL DECL_BIT(4)    /* Only its file sees it, and files that include that. */
#define DECL_TRANSPARENT DECL_BIT(5) /* Its members are found as members of its parent. */
#define DECL_WILDCARD DECL_BIT(6)    /* An import of every member of `type`. Its name is "*". */
#define DECL_HIDDEN DECL_BIT(7)      /* Made by the lowering: it resolves, but it is no symbol. */

/* How it behaves. */
#define DECL_PROTOTYPE DECL_BIT(8)    /* The definition, which edges go to, may be elsewhere. */
#define DECL_ABSTRACT DECL_BIT(9)     /* Has no body: subtypes implement it. */
#define DECL_STATIC DECL_BIT(10)      /* A member that takes no receiver. */
#define DECL_PROPERTY DECL_BIT(11)    /* A method that is read as a field. */
#define DECL_CONSTANT DECL_BIT(12)    /* Never assigned again; on a C++ method, `const`. */
#define DECL_CONDITIONAL DECL_BIT(13) /* Under `#if`, `cfg` or a build constraint. */
#define DECL_STRUCTURAL DECL_BIT(14)  /* An interface that types satisfy without naming it. */
#define DECL_ASYNC DECL_BIT(15)       /* An inferred result is wrapped in the promise type. */
#define DECL_EXPLICIT DECL_BIT(16) /* A constructor converts nothing; a method needs its trait. */

/* Parameters. The `type` of a variadic one is the collection that the body sees. */
#define DECL_RECEIVER DECL_BIT(17) /* `self`, `cls`, `this`: filled by the object of the call. */
#define DECL_OPTIONAL DECL_BIT(18) /* Also a member that an interface does not require. */
#define DECL_VARIADIC DECL_BIT(19)
#define DECL_KEYWORDS DECL_BIT(20) /* Collects the keyword arguments that are left. */
#define DECL_KEYWORD_ONLY DECL_BIT(21)
#define DECL_TAKES_TEMPORARY DECL_BIT(34) /* `T &&` */

/* For analyses. */
#define DECL_PUBLIC DECL_BIT(22)    /* The language lets code outside the project use it. */
#define DECL_OVERRIDE DECL_BIT(23)  /* Said to override, perhaps something outside the project. */
#define DECL_ENTRY DECL_BIT(24)     /* Called by the runtime: `main`, `__eq__`, a destructor. */
#define DECL_TEST DECL_BIT(25)      /* Called by a test runner. */
#define DECL_PRIVATE DECL_BIT(26)   /* Only code near it may name it: see sees_private(). */
#define DECL_PROTECTED DECL_BIT(35) /* Only that code and subclasses may. */

/* A type whose constructor is generated from its fields, as a dataclass's is; and each field that
 * is a parameter of it. Such a field has the flags of a parameter too. */
#define DECL_GENERATES_CONSTRUCTOR DECL_BIT(27)

#define DECL_HAS_METACLASS DECL_BIT(28) /* Code of the project or a library sees each subclass. */

/* What a test runner takes it for. */
#define DECL_TEST_CASE DECL_BIT(29) /* A test, or a class of tests: see symbol_is_test(). */
#define DECL_TEST_HOOK DECL_BIT(30) /* Runs around each test of its class, suite or module. */
#define DECL_FIXTURE DECL_BIT(31)   /* Gives its result to tests that have a parameter so named. */

/* A macro or an annotation makes it. It is placed where that is invoked. */
#define DECL_GENERATED DECL_BIT(32)
#define DECL_UNSPELLED DECL_BIT(33) /* Its name is written nowhere in that place. */

typedef struct {
    uint32_t start, end;
} span;

static inline bool span_holds(span where, uint32_t offset)
{
    return where.start <= offset && offset < where.end;
}

enum {
    DECL_MAX_VALUES = 16 /* A type is inferred from no more of a declaration's values. */
};

typedef struct {
    decl_flags flags;
    uint32_t kind : 6;    /* A decl_kind. */
    uint32_t detail : 26; /* Its index in `details`. */
    string_id name;       /* 0 if anonymous. */
    uint32_t at;          /* Where the name is written. */
    span extent;          /* The whole declaration. */
    op_id type;
    list_id values;   /* What is assigned to it, or what it returns. */
    decl_id parent;   /* Always an earlier declaration. */
    decl_id child;    /* The first; parameters come in order. */
    decl_id sibling;  /* The parent's next child. */
    decl_id namesake; /* The next that facts_find() would give. */
    uint32_t key;     /* Unique in the file and the same when lines move; 0 for local variables. */
} decl;

/* The part of a declaration that most have no need of, kept apart to save memory. */
typedef struct {
    uint32_t signature_end; /* The signature runs from the extent's start; 0 means to its end. */
    span doc;               /* With its comment marks or quotes. */
    list_id bases;
    list_id decorators;  /* Also annotations and attributes. */
    op_id first_op;      /* Its OP_ENTER... */
    op_id last_op;       /* ...and the matching OP_END. */
    op_id context;       /* For a closure or object literal: the op that consumes it. */
    string_id condition; /* Under which it is compiled, for may_be_built(). */
    union {
        string_id definition; /* Of a macro that may be expanded: its parameters and body. */
        string_id spelling;   /* Of a name that a macro's rule has: see expansion_spell(). */
    };
    uint16_t cyclomatic, cognitive, nesting;
    uint16_t unused;
} decl_detail;

/* With an `#include`, all that the file sees, the includer sees. */
typedef enum {
    INCLUDED_NEVER,
    INCLUDED_ALWAYS,
    INCLUDED_MAYBE, /* Under `#if`. */
} inclusion;

typedef struct {
    string_id specifier;
    uint32_t textual; /* An inclusion. */
} import;

typedef struct {
    string_id key, value;
} metadata_pair;

/* Metadata under this key makes the file findable by the value: see project.providers(). */
#define META_PROVIDES "provides"

/* A view of one record. */
typedef struct {
    slice record;
    uint32_t language;    /* Its index in `languages`. */
    uint32_t first_error; /* 1 + the offset of the first syntax error, or 0. */
    line_map lines;

    const decl *decls;
    const decl_detail *details;
    const op *ops;
    const import *imports;
    const metadata_pair *metadata;
    uint32_t decl_count, detail_count, op_count, import_count, metadata_count;

    const uint32_t *lists; /* Each is a length and that many op ids. */
    const uint64_t *string_hashes;
    const uint32_t *string_starts;   /* One more than there are strings. */
    const char *string_bytes;        /* Each string ends in a NUL. */
    const decl_id *by_name, *by_key; /* Open addressing, `slot_count` each, 0 when free. */
    uint32_t list_words, string_count, slot_count;
} facts;

/* Takes `record`, a malloc'd block, whatever the outcome. It is checked in full, so that no stored
 * bytes can lead a reader out of bounds or into a loop. Release *out with facts_free(). */
cg_status facts_decode(facts **out, void *record, size_t size, cg_error *err);
void facts_free(facts *self);

/* The first non-local member of `parent` with that name, or 0. */
decl_id facts_find(const facts *self, decl_id parent, uint64_t name);

/* Sets *out to the declaration with that key. */
bool facts_find_key(const facts *self, uint32_t key, decl_id *out);

/* The `nth` value under `key`, from 0, or NULL. */
const char *facts_metadata(const facts *self, const char *key, uint32_t nth);

/* The position of a parameter among its function's, not counting the receiver. */
uint32_t facts_parameter_index(const facts *self, decl_id parameter);

/* Whether a function has a parameter besides its receiver. */
bool facts_takes_arguments(const facts *self, decl_id function);

/* The import that a name op means, if it is a local or at the top of the file; else 0. */
decl_id facts_import_named(const facts *self, const op *o);

/* The OP_CALL whose callee is the op `named`, or 0. */
op_id facts_call_of(const facts *self, op_id named);

/* The macros that stand among the members of `owner`, each of which may write more of them. */
uint32_t facts_count_macros(const facts *self, decl_id owner);

const char *decl_kind_name(decl_kind kind);

typedef struct {
    const op_id *items;
    uint32_t len;
} op_list;

static inline op_list facts_list(const facts *self, list_id id)
{
    return (op_list){self->lists + id + 1, self->lists[id]};
}

/* The bytes are followed by a NUL. */
static inline slice facts_string(const facts *self, string_id id)
{
    uint32_t start = self->string_starts[id];
    return (slice){self->string_bytes + start, self->string_starts[id + 1] - start - 1};
}

static inline const decl_detail *facts_detail(const facts *self, decl_id id)
{
    return &self->details[self->decls[id].detail];
}

/* Whether it is generated whole, unlike a function that a macro makes around a written body. */
static inline bool decl_is_unwritten(const facts *file, decl_id id)
{
    return file->decls[id].flags & DECL_GENERATED && !facts_detail(file, id)->signature_end;
}

/* Empty for a module, an anonymous declaration, or a name that a macro makes. */
static inline span decl_name_span(const facts *file, decl_id id)
{
    const decl *d = &file->decls[id];
    uint32_t end = d->at + (d->flags & DECL_UNSPELLED ? 0 : facts_string(file, d->name).len);

    /* The name of what is generated is not written, and may be longer than its place. */
    return (span){d->at, d->flags & DECL_GENERATED ? MIN(end, d->extent.end) : end};
}

/* The op under any type arguments: `f` in `f<T>`. */
static inline op_id facts_unapplied(const facts *self, op_id id)
{
    while (self->ops[id].kind == OP_APPLY)
        id = self->ops[id].a;
    return id;
}

/* The op that a callee, base or decorator is named by: `f` in `f<T>(x)`, `Base` in `*Base[T]`. */
static inline op_id facts_callee(const facts *self, op_id id)
{
    for (;; id = self->ops[id].a) {
        op_kind kind = self->ops[id].kind;
        if (kind != OP_CALL && kind != OP_APPLY && kind != OP_INDEX && kind != OP_POINTER)
            return id;
    }
}

/* The name of facts_callee(), if that is a free name or a member; else empty. */
static inline slice facts_callee_name(const facts *self, op_id id)
{
    const op *o = &self->ops[facts_callee(self, id)];
    return facts_string(self, o->kind == OP_NAME || o->kind == OP_MEMBER ? o->b : 0);
}

/* Where the members of `parent` are filed: the nearest declaration that is not transparent. */
static inline decl_id decl_host(const decl *decls, decl_id parent)
{
    while (parent && decls[parent].flags & DECL_TRANSPARENT)
        parent = decls[parent].parent;
    return parent;
}

static inline bool decl_is_callable(const decl *d)
{
    return d->kind >= DECL_FUNCTION && d->kind <= DECL_CONSTRUCTOR;
}

/* Whether it is a type with members of its own. */
static inline bool decl_is_class(const decl *d)
{
    return d->kind >= DECL_CLASS && d->kind <= DECL_OBJECT;
}

static inline bool decl_is_type(const decl *d)
{
    return decl_is_class(d) || d->kind == DECL_ALIAS || d->kind == DECL_TYPE_PARAM;
}

/* Whether users think of it as a symbol: named, written, and no import or local variable. */
static inline bool decl_is_symbol(const decl *d)
{
    return d->name && d->key && !(d->flags & DECL_HIDDEN) && d->kind != DECL_IMPORT &&
           d->kind != DECL_EXTENSION && d->kind != DECL_TYPE_PARAM && d->kind != DECL_PARAM;
}

static inline bool decl_holds_value(const decl *d)
{
    return d->kind == DECL_FIELD || d->kind == DECL_VARIABLE || d->kind == DECL_PARAM;
}

/* vec_each() for a list that is returned by value, such as an op_list. It is evaluated once. */
#define each_of(item, list)                                                               \
    for (__typeof__(list) item##_all = (list); item##_all.items; item##_all.items = NULL) \
        vec_each(item, &item##_all)

#define each_member(id, self, parent) \
    for (decl_id id = (self)->decls[parent].child; id; id = (self)->decls[id].sibling)

#define each_namesake(id, self, parent, name) \
    for (decl_id id = facts_find(self, parent, name); id; id = (self)->decls[id].namesake)
