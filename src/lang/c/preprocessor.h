/* preprocessor.h: what the parts of macro expansion share.
 *
 * expand.c walks a file. At the name of a macro, definitions.c says which definition is in force,
 * replacement.c works out what the invocation becomes, and benefit.c judges whether that shows more
 * than the file's plain facts do. If not, it is left for the rewrite (rewrite.h), as are the macros
 * of headers that are missing. */
#pragma once

#include "base/map.h"
#include "base/pool_vec.h"
#include "lang/c/conditions.h"
#include "lang/macros.h"

/* A step is a token that is moved, or eight bytes of one. */
enum {
    MAX_INVOCATION_STEPS = 500 * 1000,
    MAX_FILE_STEPS = 5 * 1000 * 1000,
    MAX_MADE_TOKENS = 300 * 1000, /* Of all that is written for one file. */
};

typedef struct macro_name macro_name;

enum {
    TOKEN_PASTE = 1, /* `##` in a body. */
    TOKEN_RELEASE,   /* Follows a replacement while it is scanned. */
};

typedef struct {
    slice text;
    union {
        const slice *alias;   /* The word that it is another name for, if any. */
        macro_name *released; /* For TOKEN_RELEASE: the macro that may be expanded again. */
    };
    uint32_t written;   /* Its index among the file's tokens, or 0. */
    uint16_t parameter; /* In a body: 1 + the index of the parameter that it names, or 0. */
    uint8_t kind;
    bool has_space : 1;
    bool is_optional : 1;   /* In a body: within `__VA_OPT__()`. */
    bool is_final : 1;      /* It names a macro, and is never to be expanded. */
    bool is_pasted : 1;     /* `##` made it. */
    bool ends_argument : 1; /* It is the last of what took a parameter's place. */
    bool is_unsure : 1;     /* Another build may give another. */
} macro_token;

typedef VEC(macro_token) macro_tokens;

/* One `#define` or `#undef`. */
typedef struct definition {
    slice text; /* What follows the name. Empty for an `#undef`. */
    slice condition;
    estimate is_reached; /* Whether the build comes to it, apart from a header's `condition`. */
    bool is_own;         /* The file or its command line has it, so it is known to come later. */
    struct definition *next;

    /* These are read from `text` when it is first chosen. */
    bool is_read, is_function, is_variadic;
    uint16_t parameter_count;
    macro_tokens body;
} definition;

struct macro_name {
    slice text;
    definition *first; /* The file's own, latest first; then those of headers. */
    bool has_sought_afar, is_borrowed;

    /* The choice among them, which holds until the next directive. */
    uint32_t epoch;
    definition *chosen;
    estimate is_defined;
    bool has_rival, is_being_chosen;

    bool is_being_replaced;
};

/* The macros at one place of a file. */
typedef struct {
    macro_scope *scope;
    arena pool;
    bool is_cpp;
    map names;
    c_conditions conditions;
    VEC(estimate) branches; /* For each open `#if`, whether the build comes to where we are. */
    uint32_t epoch, depth;
    int32_t steps_left;
} macro_table;

/* definitions.c */

/* Starts with the definitions of the file's command line. */
void c_table_start(macro_table *self, macro_scope *scope, bool is_cpp);
void c_table_free(macro_table *self);

/* Takes in a directive, and gives its kind. `file` stands after it, and *line is left after its
 * name. */
directive_kind c_table_follow(macro_table *self, lexer file, token directive, lexer *line);

/* If the directive is an `#undef`, forgets what headers define by that name. */
void c_table_forget_headers(macro_table *self, lexer file, token directive);

/* Whether the build comes to the current place. */
estimate c_table_is_reached(const macro_table *self);

/* The macro of that name with its `chosen` definition, or NULL if none is in force. With
 * `may_borrow`, a file that may see more than it includes takes the only one in any header. */
macro_name *c_find_macro(macro_table *self, slice name, bool may_borrow);

/* Whether no other build is likely to define it otherwise. */
bool c_macro_is_sure(const macro_name *macro);

/* replacement.c */

/* What became of a token of the file. */
typedef enum {
    FATE_DROPPED,
    FATE_ABSORBED, /* By `#` or `##`. */
    FATE_REPLACED, /* It names a macro without parameters. */
    FATE_INVOKED,
    FATE_KEPT,
    FATE_CALLED, /* Kept, and somewhere before a parenthesis. */
    FATE_COPIED, /* Into the expanded text, so that it is generated from now on. */
} token_fate;

/* The tokens of a text, from index 1 to a TOKEN_END. */
typedef struct {
    slice text;
    VEC(token) tokens;
    uint8_t *fates; /* NULL unless it is the file that is expanded. */
    uint32_t at;
} token_stream;

typedef enum {
    REPLACED,
    NOT_REPLACED, /* It is no invocation, or a broken one. */
    OVER_LIMIT,
} replacement_status;

typedef struct {
    macro_tokens tokens;
    replacement_status status;
    bool quotes_argument;  /* With `#`. */
    bool invokes_argument; /* As a list does the macro that it is given. */
} replacement;

/* Replaces the invocation that the stream stands at, and moves past it. The tokens are in `pool`.
 */
replacement c_replace_macro(macro_table *table, token_stream *from, bool may_borrow, arena *pool);

/* benefit.c */

typedef enum {
    AMONG_DECLARATIONS,
    AMONG_ENUMERATORS,
    AMONG_ELEMENTS, /* Of an initialiser. */
    AMONG_STATEMENTS,
} surroundings;

typedef struct {
    const macro_name *macro;
    surroundings among;
    int before, after; /* The kinds of the tokens around the invocation. */
    bool is_cpp;
    bool drops_name; /* A name in its arguments is not in the replacement. */
} macro_site;

/* Whether the replacement, whose brackets are balanced, shows what the plain facts do not. */
bool c_is_worth_expanding(const replacement *made, const macro_site *site);

/* Empties long bodies that call nothing and hold no written name, such as unrolled arithmetic. If
 * all are such, they are not worked out for the macro's next invocation. */
void c_drop_idle_bodies(replacement *made, definition *of);

/* Whether a definition could ever be, going by its text alone. */
bool c_may_be_worth_expanding(slice definition_text);
