/* language.h: what a language provides, and the list of languages.
 *
 * A language turns text into facts. They are linked by its semantics, within an ecosystem that it
 * may share with other languages. A manifest format is a language whose facts are metadata, and it
 * needs no semantics. */
#pragma once

#include "lang/common/complexity.h"
#include "lang/ecosystem.h"
#include "lang/errors.h"
#include "lang/macros.h"
#include "lang/names.h"
#include "lang/semantics.h"

typedef struct language language;
typedef struct lowering lowering;

/* Enough of a language's syntax to find its tokens without parsing. Any member may be left out. */
typedef struct {
    const char *line_comment;
    bool block_comments, nested_comments;
    const char *pragma;           /* Starts a comment that the compiler reads. */
    const char *quotes;           /* Each opens a string that ends with its line. */
    const char *multiline_quotes; /* Each opens one that does not; a backtick's may hold `${}`. */
    const char *raw_quotes;       /* Each opens one that does not, and has no escapes. */
    const char *format_prefixes;  /* Words before a string that holds code, as in f"{a}". */
    const char *decorator;        /* Starts a decorator, annotation or attribute. */
    bool triple_quotes;
    bool characters; /* 'a' is not "a". */
    bool regex_literals;
    bool markup;             /* `<p>text</p>` is an expression. */
    bool directives;         /* A line that starts with `#` is no code. */
    bool indented_blocks;    /* A colon and deeper lines make a block. */
    const char *flat_blocks; /* Words that start a block whose lines need not be indented. */
    bool optional_semicolons;
} lexical_rules;

/* Where a trailing comma after one element means something. */
typedef enum {
    TUPLES_NONE,
    TUPLES_IN_PARENTHESES, /* `(a,)` is not `(a)`. */
    TUPLES_IN_SUBSCRIPTS,  /* Nor is `x[a,]` the same as `x[a]`. */
} tuple_syntax;

/* How digests.h tells a formatter's changes from an edit. Lists are space-separated, or NULL. */
typedef struct {
    tuple_syntax tuples;
    const char *value_words; /* A parenthesis after one starts a value, not a list of arguments. */
    const char *infix_words; /* At the start of a line, one continues the statement above. */
    const char *statement_words; /* The rest of the statement may be wrapped: `return (a)`. */
    const char *head_words; /* What follows may be wrapped, up to `:`, `in` or `as`: `if (a):`. */
    const char *list_words; /* One takes a list that may not be wrapped: `assert (a, b)`. */
    const char *line_ending_words; /* A line break after one ends the statement: `return`. */
    bool block_values;             /* `{ a }` is `a`. */
    bool loose_member_commas;      /* `{ a: A, b: B }` is `{ a: A; b: B }`. */
} formatting_rules;

/* A part of a file that is in another language than the file, such as a script in a page. */
typedef struct {
    span range;
    const language *lang;
} language_region;

typedef VEC(language_region) region_vec;

struct language {
    const char *name;
    const ecosystem *ecosystem;
    semantics semantics;
    error_idioms errors;
    bool is_manifest;

    /* Which files are its own: space-separated lists, and a test. Each is optional. */
    const char *extensions;
    const char *file_names;
    const char *interpreters; /* In the `#!` line of a file with no extension, less any version. */
    bool (*claims)(slice path);

    /* Extensions that other files have too, and a test of a file's start. */
    const char *shared_extensions;
    bool (*recognizes)(slice start);

    /* Optional, space-separated: paths from the root that are read even if git ignores them. */
    const char *built_paths;

    /* Optional, space-separated: the extensions of what compiles to it, and the folders it goes
     * to. */
    const char *compiled_from, *output_folders;

    /* Optional. Gives the language that a text is really in: a `.h` file may be C++. */
    const language *(*refine)(slice text);

    /* Optional. Appends the file's regions, in order and without overlap. All those of one language
     * are parsed as one text, and lowered into the file's facts before the file's own lower(), if
     * it has one. The file's semantics hold for them all. */
    void (*find_regions)(slice text, region_vec *out);

    /* If `grammar` is NULL nothing is parsed, and lower() reads the text itself. */
    const TSLanguage *(*grammar)(void);
    const vocabulary *vocabulary;
    lexical_rules lexical;
    formatting_rules formatting;
    name_rules names;

    /* Optional. Edits the copy of the text that the parser gets, keeping its length and line
     * breaks, or refuses text that would harm the parser. Lone CRs are LFs by then. */
    cg_status (*prepare)(char *text, size_t len, cg_error *err);

    void (*lower)(lowering *lx, const node *root);
    construct_classifier *classify;
    macro_expander *expand_macros; /* Optional. */
};

/* All languages, in the order that facts number them. Ends with NULL. */
extern const language *const languages[];

uint32_t language_count(void);
uint32_t language_index(const language *lang);

/* Whether the path is among a language's `built_paths`, or a folder on the way to one. */
bool language_wants_built(slice path);

/* NULL for a file that is not ours. */
const language *language_for_path(slice path);

enum {
    LANGUAGE_SNIFF_BYTES = 4096 /* No more of a file than this decides on its language. */
};

/* For a file that has no language by its path: whether its text may give it one. */
bool language_needs_text(slice path);

/* Whether the file is a manifest by its path, or its text may show it to be. */
bool language_may_be_manifest(slice path);

/* The language by the file's path, else by its text. NULL for a file that is not ours. */
const language *language_for_file(slice path, slice text);

/* The language that a `#!` line names, given a file's first bytes; or NULL. */
const language *language_for_script(slice text);
