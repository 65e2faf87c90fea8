/* op.h: what code does, in one small language for all languages.
 *
 * A file has one array of ops in evaluation order. An operand is always an earlier op, and 0 stands
 * for "absent or unknown" anywhere. Written types are ops too: the name of a class evaluates to the
 * class itself, and whoever uses it as a type takes an instance. Syntax with no op of its own is
 * spelled with these: iteration is OP_VIA, a pattern is OP_MEMBER or OP_INDEX and OP_ASSIGN. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t op_id, decl_id, string_id, list_id;

/* The comments give `a`, `b` and, after a semicolon, `sub`. */
typedef enum {
    OP_NONE,

    /* Names. They are the references. */
    OP_NAME,    /* scope, name; role. Left to the resolver. */
    OP_LOCAL,   /* declaration, the ASSIGN and NARROW ops that reach it; role. Bound in the file.
                 * A 0 in the list is the value on entry; no list means any of its values. */
    OP_MEMBER,  /* object, name; role */
    OP_SELF,    /* scope, name; role. The receiver, or as a type the receiver's type. */
    OP_SUPER,   /* scope, name; role */
    OP_BUILTIN, /* -, name. A name of the prelude that nothing shadows. */
    OP_IMPORT,  /* import; role. A module. */
    OP_DECL,    /* declaration. A closure, class expression, object literal or unnamed type. */

    /* Values. */
    OP_CONST,    /* type if not the language's usual one, text; literal_kind */
    OP_CALL,     /* callee, arguments; call_kind */
    OP_ARGUMENT, /* value, keyword; argument_kind. Wraps an argument that is not positional. */
    OP_INDEX,    /* object, index. A tuple's element, a struct's nth field, a member named by a
                  * string constant, a generic type applied, or else the language's index member. */
    OP_VIA,      /* object, name; via_kind. That member's value, called if it is a method. Where
                  * the value is unused, several names may be given: the first that exists runs. */
    OP_CAST,     /* value, type */
    OP_MIX,      /* type, operands; mix_kind. Operators, collections and unknown syntax. */
    OP_TUPLE,    /* -, elements. Of values or of types. */
    OP_POINTER,  /* value or type. INDEX and VIA undo it, and MEMBER looks through it. */
    OP_EXPECTED, /* object literal or component; expected_kind. A value of the type that is wanted
                  * there, so that each key or prop is an OP_MEMBER of it. */

    /* Types. */
    OP_APPLY,     /* generic type or function, type arguments */
    OP_UNION,     /* -, types; union_kind. Also an intersection: any may give a member. */
    OP_SIGNATURE, /* result, parameter types; signature_kind */
    OP_TYPEOF,    /* value */

    /* Effects. */
    OP_ASSIGN, /* target, value. Its own value is the value. */
    OP_NARROW, /* target, type; narrow_kind. It holds of the local from here on in this arm. */
    OP_GUARD,  /* condition, value; guard_kind. What is known of a condition, without a branch. */
    OP_RETURN, /* value */
    OP_THROW,  /* value */
    OP_JUMP,   /* -; jump_kind. Leaves the arm. A `break` that merely ends a case is none. */

    /* Structure. ENTER and BRANCH each have an END. */
    OP_ENTER,  /* declaration. Its parameters, bases and body follow. */
    OP_BRANCH, /* condition; branch_kind. What precedes its first ARM runs on every path. */
    OP_ARM,    /* -; arm_kind. At most one arm of a branch runs, or in a loop runs repeatedly. */
    OP_END,
    OP_KIND_COUNT,
} op_kind;

/* What a name is used as. It picks among namesakes and gives the kind of the edge. */
typedef enum {
    ROLE_READ, /* A value; failing that, a type or module. */
    ROLE_WRITE,
    ROLE_CALL,
    ROLE_TYPE,
    ROLE_QUALIFIER, /* Left of `::`: a type, namespace or module. */
    ROLE_EXTENDS,
    ROLE_IMPLEMENTS,
    ROLE_IMPORT, /* Whatever has the name. */
    ROLE_MACRO,  /* A macro and nothing else, invoked. */
    ROLE_COUNT,
} name_role;

typedef enum {
    LITERAL_NULL,
    LITERAL_BOOL,
    LITERAL_INT,
    LITERAL_FLOAT,
    LITERAL_CHAR,
    LITERAL_STRING,
    LITERAL_COUNT,
} literal_kind;

typedef enum {
    CALL_PLAIN,
    CALL_NEW,
} call_kind;

typedef enum {
    ARGUMENT_KEYWORD,
    ARGUMENT_SPREAD,
    ARGUMENT_SPREAD_KEYWORDS,
} argument_kind;

typedef enum {
    VIA_MEMBER,
    VIA_MEMBER_OR_SELF, /* An object without the member passes through: `await 1`, `p->x`. */
} via_kind;

typedef enum {
    EXPECTED_LITERAL,
    EXPECTED_PROPS,
} expected_kind;

typedef enum {
    UNION_WRITTEN,
    UNION_OUTCOMES, /* Of a condition on types, which is not evaluated. */
} union_kind;

typedef enum {
    SIGNATURE_VALUE, /* Of a closure, or a pointer to a function. */
    SIGNATURE_BARE,  /* Of a function itself, so that a "variable" of this type is a prototype. */
} signature_kind;

typedef enum {
    NARROW_TO,
    NARROW_EXCEPT, /* The local is not of that type. */
} narrow_kind;

typedef enum {
    MIX_OPAQUE,     /* Made from the operands; of the type `a`, if given. */
    MIX_TEXT,       /* Interpolation or formatting; a string unless `a` is given. */
    MIX_ADD,        /* `+`: a string if an operand is one, else as MIX_ARITHMETIC. */
    MIX_ARITHMETIC, /* Of the widest operand's type, unless `a` is a VIA to an overload. */
    MIX_TEST,       /* A comparison or negation: a boolean that carries no data. */
    MIX_EITHER,     /* One of the operands: `?:`, `??`, `or`, a match. */
    MIX_COLLECTION, /* The generic type `a` with the operands' type as its last type argument. */
    MIX_COUNT,
} mix_kind;

/* What an OP_MIX tests. It is kept in the flags. */
typedef enum {
    TEST_OTHER,
    TEST_TRUTH, /* Whether its operand has a value. */
    TEST_NOT,
    TEST_AND,
    TEST_OR,
    TEST_EQUAL,
    TEST_UNEQUAL,
    TEST_IN,
    TEST_NOT_IN,
} test_kind;

/* With a value, it follows the ops of that value, which run only under the condition. */
typedef enum {
    GUARD_TRUE,
    GUARD_FALSE,
    GUARD_AND,      /* As GUARD_TRUE, where the value stands for all of `condition && value`. */
    GUARD_ARM,      /* No value: it is the condition of the arm that it lies in, as of an `elif`. */
    GUARD_ASSERTED, /* No value: it holds from here on. */
} guard_kind;

typedef enum {
    JUMP_AWAY,  /* To an unknown place: `goto`. */
    JUMP_LOOP,  /* To the end of the innermost loop: `continue`, or a `break` out of it. */
    JUMP_BREAK, /* To the end of the innermost loop or switch. */
} jump_kind;

typedef enum {
    BRANCH_IF,
    BRANCH_SWITCH,
    BRANCH_LOOP,
    BRANCH_TRY,
} branch_kind;

typedef enum {
    ARM_CASE,
    ARM_OTHERWISE, /* With it, some arm always runs: `else`, `default`, the body of a `try`. */
    ARM_CATCH,
} arm_kind;

typedef enum {
    OP_HIDDEN = 1 << 0,    /* Not written in the source, so it is evaluated but is no reference. */
    OP_FALLBACK = 1 << 1,  /* A name that is a reference only if the op before it finds nothing. */
    OP_TYPE_ONLY = 1 << 2, /* Only a type checker sees it: `import type`, `if TYPE_CHECKING`. */
    OP_QUOTED = 1 << 3,    /* A name that is written in a string: `patch("a.b")`. */
    OP_MARKUP = 1 << 4,    /* A name that is written as a tag: `<Button>`. */
    OP_IMPLIED = 1 << 5,   /* A call that other syntax makes: `T(1)` for `make_unique<T>(1)`. */
    OP_SCRIPT = 1 << 6,    /* Top-level code that an import does not run. */
    OP_GENERATED = 1 << 7, /* A macro makes it. It is placed at the invocation. */
    OP_UNSURE = 1 << 8,    /* Another build may define the macro that makes it otherwise. */
    OP_ESCAPES = 1 << 9,   /* The value of markup, which escapes the values that are put into it. */
    OP_ONE_TEST = 1 << 12, /* The bits from here on count a test_kind. */
} op_flag;

typedef struct {
    uint8_t kind; /* An op_kind. */
    uint8_t sub;
    uint16_t flags;
    uint32_t at; /* For a name, where it is written. */
    uint32_t a, b;
} op;

/* What an operand holds. Code that treats all ops alike goes by this. */
typedef enum {
    OPERAND_NONE,
    OPERAND_OP,
    OPERAND_MARK, /* An earlier op, whose value it does not use. */
    OPERAND_LIST,
    OPERAND_STRING,
    OPERAND_DECL,
    OPERAND_IMPORT,
} operand_kind;

typedef struct {
    const char *name;
    uint8_t a, b;     /* Each an operand_kind. */
    const char *subs; /* The names of the values of `sub`, space-separated. */
    uint8_t sub_count;
} op_shape;

extern const op_shape op_shapes[OP_KIND_COUNT];

/* Whether a branch of that kind is one that the OP_JUMP goes to the end of. */
static inline bool op_jumps_past(const op *jump, branch_kind kind)
{
    return jump->sub != JUMP_AWAY &&
           (kind == BRANCH_LOOP || (kind == BRANCH_SWITCH && jump->sub == JUMP_BREAK));
}

static inline test_kind op_test(const op *o)
{
    return o->flags / OP_ONE_TEST;
}

/* Whether `sub` is a name_role. */
static inline bool op_has_role(const op *o)
{
    return o->kind >= OP_NAME && o->kind <= OP_IMPORT;
}
