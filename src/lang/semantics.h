/* semantics.h: the rules of one language that decide what its names and calls mean.
 *
 * A rule is looked up by the file that holds the op or declaration in question, so a call from one
 * language into another follows the caller's rules for its arguments and the callee's for its
 * members. Each enum answers one question, and code may ask it nothing else: a new behaviour gets a
 * new value or a new enum. A fixture or tests/graph/semantics_test.c exercises each value. */
#pragma once

#include "facts/builder.h"

/* Which kinds of declaration a name may mean, given how it is used. */
typedef enum {
    NAMESPACES_BY_KIND,     /* A variable is never a type: `var T int; var x T` is an error. */
    NAMESPACES_ONE,         /* A variable can name a type: `Alias = Row; x: Alias`. */
    NAMESPACES_TAGS_APART,  /* A value hides a class: `struct stat s; stat(path, &s);`. */
    NAMESPACES_TYPES_APART, /* An interface or alias is no value: `interface A {}; const A = 1`. */
    NAMESPACES_CALLS_APART, /* A call never means a field, nor a read a method: `a.n + a.n()`. */
} namespace_rule;

/* Who outside its file may name a declaration. */
typedef enum {
    VISIBLE_UNLESS_PRIVATE, /* Not even a subclass sees what is DECL_INTERNAL: `private int n;`. */
    VISIBLE_BY_LINKAGE,     /* Any file that declares it, unless DECL_INTERNAL: `extern int n;`. */
    VISIBLE_BY_CONVENTION,  /* Anyone, but `from a import *` brings only what is DECL_PUBLIC. */
    VISIBLE_IF_EXPORTED,    /* Importers see only what is marked: `export function f() {}`. */
} visibility_rule;

/* What several functions of one name in one scope are. */
typedef enum {
    OVERLOADS_NONE,       /* An error, so the first is taken: `func f() {}; func f(n int) {}`. */
    OVERLOADS_LAST_WINS,  /* The later replaces the earlier: `def f(): ...` twice. */
    OVERLOADS_SIGNATURES, /* Prototypes of one body: `function f(a: A); function f(a) {}`. */
    OVERLOADS_VERSIONS,   /* One function, so a tie is no ambiguity: `int f(); int f(int);`. */
    OVERLOADS_PARAMETERS, /* Different functions: `void f(int n) {} void f(String s) {}`. */
} overload_rule;

/* The order in which the bases of a class are searched for a member. */
typedef enum {
    INHERITS_NEAREST_FIRST, /* Classes before interfaces: `class C extends B implements I`. */
    INHERITS_C3,            /* By C3 linearisation: `class D(B, C)` has C before B's base. */
    INHERITS_BY_EMBEDDING,  /* The shallowest, and nothing overrides: `type C struct{ B }`. */
} inheritance_rule;

/* Which inherited namesakes a member hides. */
typedef enum {
    HIDES_BY_NAME,      /* All: `struct C : B { void f(int); };` hides `B::f()`. */
    HIDES_BY_SIGNATURE, /* Only one with its parameters: `void f(int n)` leaves `f()`. */
    HIDES_BY_RECEIVER,  /* A static member hides none from an instance: `static f() {}`. */
} hiding_rule;

/* How a type comes to implement an interface. */
typedef enum {
    INTERFACES_DECLARED,       /* It names them all, and must be complete: `C implements I`. */
    INTERFACES_ABSTRACT_BASES, /* It may stay incomplete until it is constructed: `C(ABC)`. */
    INTERFACES_BY_EXTENSION,   /* In any file, or out of sight by a derive: `impl I for C {}`. */
    INTERFACES_STRUCTURAL,     /* By having the fields and methods: `const i: I = new C()`. */
    INTERFACES_IMPLICIT,       /* By its methods alone, and it cannot say so: `var i I = C{}`. */
} interface_rule;

/* What a member is that is written outside its type, in a DECL_EXTENSION. */
typedef enum {
    EXTENSIONS_ADD_MEMBERS,    /* A further member: `func (c C) f() {}`. */
    EXTENSIONS_DEFINE_MEMBERS, /* The body of one that the type lists: `void C::f() {}`. */
} outside_member_rule;

/* How arguments fill parameters, beyond one for each. */
typedef enum {
    ARGUMENTS_ONE_EACH,        /* In no other way: `f(a, b)`. */
    ARGUMENTS_FROM_COLLECTION, /* A collection fills a variadic parameter: `format(s, array)`. */
    ARGUMENTS_FROM_RESULTS,    /* A call's several results fill as many: `f(pair())`. */
    ARGUMENTS_IGNORABLE,       /* A closure may take fewer than it is given: `map(() => 1)`. */
    ARGUMENTS_UNCOUNTED,       /* Any number fits any function: `function f(a) {}; f(1, 2)`. */
} argument_rule;

/* Where the arguments of a call lead to a callee that is not in scope. */
typedef enum {
    CALLEES_IN_SCOPE,          /* Nowhere: `f(a)` needs a visible `f`. */
    CALLEES_BY_ADL,            /* To the namespaces of their classes: `f(ns::A{})` is `ns::f`. */
    CALLEES_BY_FIRST_ARGUMENT, /* To its own method: `Clone::clone(&a)` is `a.clone()`. */
} callee_rule;

/* How a value becomes one of a project's type that it does not inherit from. */
typedef enum {
    CONVERTS_NEVER,          /* Only by a call that makes a new one: `Path(text)`. */
    CONVERTS_BY_CALL,        /* Calling a type converts, and runs no code: `Celsius(x)`. */
    CONVERTS_BY_CONSTRUCTOR, /* Even null needs a one-parameter constructor: `Path p = "a";`. */
    CONVERTS_FUNCTIONS,      /* A function becomes a one-method interface: `Task t = C::f;`. */
} conversion_rule;

/* When the use of a name that does not exist is noticed. */
typedef enum {
    TYPING_STATIC,  /* By the compiler: `a.missing` does not build. */
    TYPING_GRADUAL, /* By the compiler, unless the type is unknown: `(a as any).missing`. */
    TYPING_DYNAMIC, /* When it runs, and objects gain members: `a.added = 1`. */
    TYPING_LOOSE,   /* As TYPING_DYNAMIC, but only if called: `a.missing === undefined`. */
} typing_rule;

/* Any pointer may be NULL. Lists are space-separated. */
typedef struct {
    scope_rules scopes;
    namespace_rule namespaces;
    visibility_rule visibility;
    overload_rule overloads;
    inheritance_rule inheritance;
    hiding_rule hiding;
    interface_rule interfaces;
    outside_member_rule extensions;
    argument_rule arguments;
    callee_rule callees;
    conversion_rule conversions;
    typing_rule typing;

    const char *literal_types[LITERAL_COUNT]; /* Per literal_kind: a name in the prelude. */
    const char *null_names;                   /* Names that mean null, and are no literals. */
    const char *false_literals;               /* The text of constants that turn an option off. */

    /* Members with a meaning of their own. */
    const char *constructor;     /* If NULL, constructors are named as their class. */
    const char *call_member;     /* Makes an object callable. */
    const char *index_member;    /* Gives the result of OP_INDEX. */
    const char *deref_member;    /* A member that an object lacks is sought in this one's result. */
    const char *get_member;      /* A field whose type has it reads as its result: a descriptor. */
    const char *any_member;      /* Its result is the value of any member that an object lacks. */
    const char *index_signature; /* A class that has it may have members of any name. */

    /* Members that the language calls unasked. OP_VIA and the members above do too, if it is set.
     */
    bool calls_implicitly;
    bool constructs_bases;            /* A constructor that chains to none runs its base's. */
    const char *store_member;         /* `a[i] = x`. */
    const char *set_member;           /* The counterpart of `get_member`. */
    const char *construction_members; /* Each runs beside the constructor. */
    const char *subclass_member;      /* Runs when a subclass is defined. */
    const char *destructor;           /* "~" stands for itself and the name of the class. */

    const char *generating_decorators; /* They give a class members that nobody wrote. */
    /* If given, any other decorator may replace its function by one with other parameters. */
    const char *plain_decorators;

    /* Whether `from` may name what is DECL_PRIVATE in `definer`. By default, its space may. */
    bool (*sees_private)(slice from, slice definer);
} semantics;

/* Whether namesakes that each have a body are told apart by their parameters. */
static inline bool semantics_compares_parameters(const semantics *self)
{
    return self->overloads == OVERLOADS_VERSIONS || self->overloads == OVERLOADS_PARAMETERS;
}

/* Whether a call's arguments choose among namesakes. */
static inline bool semantics_resolves_overloads(const semantics *self)
{
    return self->overloads == OVERLOADS_SIGNATURES || semantics_compares_parameters(self);
}

/* Whether no compiler checks names. */
static inline bool semantics_is_dynamic(const semantics *self)
{
    return self->typing == TYPING_DYNAMIC || self->typing == TYPING_LOOSE;
}

/* Whether code may call a method of an object without knowing a type that declares it. */
static inline bool semantics_is_duck_typed(const semantics *self)
{
    return self->typing != TYPING_STATIC;
}
