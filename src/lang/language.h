/* language.h: what a language supplies, and the list of languages.
 *
 * A language turns text into facts. Its family holds the rules by which those facts are linked;
 * languages that import each other, like C and C++, share one. A manifest format is a language
 * whose facts are settings. */
#pragma once

#include "facts/builder.h"
#include "lang/common/complexity.h"
#include "lang/frameworks.h"
#include "lang/project.h"

typedef struct language language;
typedef struct lowering lowering;

typedef struct {
    const char *name;
    scope_rules scopes;

    /* Declarations of library types, written in the family's own languages, as an archive (see
     * base/archive.h). They link like any file, but an edge to them leaves the project. The names
     * in scope at the top of the first file are the prelude, which every file sees last. */
    const char *library;

    /* Optional. Sources, sinks and sanitisers, as docs/guide/security-rules.md describes them. */
    const char *taint_table;

    /* Prelude types. Any may be NULL. */
    const char *literal_types[LITERAL_COUNT];
    const char *root_class;   /* Every class inherits from it, last. */
    const char *promise_type; /* See DECL_ASYNC. */
    const char *tuple_type;   /* Generic in the element; it gives tuples their members. */

    /* Members with a meaning of their own. Any may be NULL. */
    const char *constructor;    /* If NULL, constructors are named as their class. */
    const char *call_member;    /* Makes an object callable. */
    const char *index_member;   /* Gives the result of OP_INDEX. */
    const char *deref_member;   /* A member that an object lacks is sought in this one's result. */
    const char *get_member;     /* A field whose type has it reads as its result: a descriptor. */
    const char *any_member;     /* Its result is the value of any member that an object lacks. */
    const char *module_value;   /* A module that declares it stands for it: `module.exports = f`. */
    const char *module_default; /* A module that lacks it, or is external, is its own. */

    bool types_are_values;   /* One namespace holds both, so a variable can name a type. */
    bool methods_apart;      /* A field never answers a call, nor a method a read. */
    bool types_apart;        /* An interface or alias never answers where a value is wanted. */
    bool statics_apart;      /* A static member does not hide what an instance inherits. */
    bool explicit_exports;   /* Importers see only DECL_EXPORTED and DECL_EXPORT_ONLY names. */
    bool private_imports;    /* Importers and the file's space never see its imports. */
    bool public_wildcards;   /* A wildcard import brings only DECL_PUBLIC names. */
    bool closed_namespaces;  /* Code in a namespace does not see the names around it. */
    bool textual_includes;   /* A file sees of its space what it includes, or what has linkage. */
    bool last_wins;          /* Of two definitions in a scope, the later replaces the earlier. */
    bool overloads;          /* Namesakes are chosen among by their parameters. */
    bool inherits_overloads; /* A subclass's method does not hide its base's namesakes. */
    bool whole_variadics;    /* A collection may be passed in the place of variadic arguments. */
    bool converting_constructors;  /* An argument converts through a one-parameter constructor. */
    bool argument_namespaces;      /* A call sees the namespaces of its arguments' classes. */
    bool calls_through_interfaces; /* `Interface::method(object)` is that object's method. */
    bool functional_interfaces;    /* An interface with one abstract method is a function type. */
    bool linearized_bases;         /* Members are sought in C3 order, not nearest base first. */
    bool embeds_bases;             /* Bases lend their members and are not overridden. */
    bool calls_convert;            /* Calling a type is a conversion, and no call edge. */
    bool spreads_results;      /* A call's several results, passed alone, are as many arguments. */
    bool free_arity;           /* Any number of arguments fits any function. */
    bool abstract_by_omission; /* A class may leave a method abstract, until it is constructed. */

    /* Optional. Names that every file sees, though the library table leaves them out. */
    const char *builtin_names;

    /* Optional. The classes of libraries that lend their subclasses nothing of note. */
    const char *plain_bases;

    /* Optional. The decorators that give a class members which nobody wrote. */
    const char *generating_decorators;

    /* Where a decorator may replace its function: those that are known to keep its parameters. */
    const char *plain_decorators;

    /* With textual includes: the extensions of headers, which may lean on their includer's. */
    const char *header_extensions;

    /* Optional. A root that holds a file of this name is a package, imported by the root's name. */
    const char *package_file;

    /* The module that a specifier names, seen from the file `from`. */
    module_ref (*resolve_import)(project *p, file_id from, slice specifier);

    /* Optional. The module under `parent` that it does not declare: `a.b` after `import a.b`. */
    module_ref (*resolve_submodule)(project *p, module_ref parent, slice name);

    /* Optional. The file that declares the types of a module apart from its code, or 0. */
    file_id (*declarations_of)(project *p, file_id module);

    /* Optional. The module that a name stands for when nothing in scope has it: a crate, the first
     * part of a package name. */
    module_ref (*resolve_free_name)(project *p, file_id from, slice name);

    /* Optional. The space that a file's top-level names are in, and that it sees without imports:
     * its package, or "" for the global one. NULL if it has none. Reads only settings. */
    const char *(*space_of)(arena *pool, slice path, const facts *file);

    /* Optional. Among several definitions that linkage allows, those in the lowest-ranked files
     * win: a file's own program before another's. */
    int (*linkage_rank)(slice from_path, slice definition_path);

    /* Optional. The same, where a space's namesakes are each for another build. */
    int (*build_rank)(project *p, file_id from, file_id definition);

    /* Optional. Whether the default build may meet the condition of a declaration in `file`. If
     * not, the declaration yields to any namesake. A NUL follows `condition`. */
    bool (*may_be_built)(project *p, file_id file, slice condition);

    /* Optional. The cost, from 1, of passing one library type as another that it does not inherit
     * from, such as a wider number; 0 if that is not allowed. A pointer's name ends in "*". */
    int (*conversion_cost)(slice from, slice to);

    /* Optional. Whether the file `from` may name what is DECL_PRIVATE in `definer`. Without it,
     * only the files of the same space may. */
    bool (*sees_private)(slice from, slice definer);

    /* Optional. Whether a file holds tests, by the family's conventions. */
    bool (*is_test_path)(slice path);

    /* Optional. Its web frameworks and HTTP clients. */
    const framework *frameworks;

    /* Optional. How it reports errors, beyond plain exceptions: see errors.h. */
    const struct error_idioms *errors;

    /* How its code is used other than by its name: see usage.h. */
    const struct usage_rules *usage;
} ecosystem;

/* Enough of a language's syntax to find its tokens without parsing, and to tell formatting from
 * meaning. Any may be left out. */
typedef struct {
    const char *line_comment;
    bool block_comments, nested_comments;
    const char *pragma;           /* Starts a comment that the compiler reads. */
    const char *quotes;           /* Each opens a string that ends with its line. */
    const char *multiline_quotes; /* Each opens one that does not; a backtick's may hold `${}`. */
    const char *raw_quotes;       /* Each opens one that does not, and has no escapes. */
    const char *format_prefixes;  /* Words before a string that holds code, as in f"{a}". */
    bool triple_quotes;
    bool characters; /* 'a' is not "a". */
    bool regex_literals;
    bool markup;             /* `<p>text</p>` is an expression. */
    bool directives;         /* A line that starts with `#` is no code. */
    bool indented_blocks;    /* A colon and deeper lines make a block. */
    const char *flat_blocks; /* Words that start a block whose lines need not be indented. */
    bool optional_semicolons;
    bool tuples;       /* `(a,)` is not `(a)`. */
    bool block_values; /* `{ a }` is `a`. */
} lexical_rules;

struct language {
    const char *name;
    const ecosystem *ecosystem;
    bool is_manifest;
    bool lacks_overloads; /* Though its family has them: namesakes are one function. */
    bool checks_arity;    /* Though its family has free arity: its compiler counts arguments. */
    bool is_dynamic; /* Objects gain members as the program runs, and no compiler checks names. */

    /* Which files are its own: space-separated lists, and a test. Each is optional. */
    const char *extensions;
    const char *file_names;
    const char *interpreters; /* In the `#!` line of a file with no extension, less any version. */
    bool (*claims)(slice path);

    /* Optional, for a manifest. Extensions that other files have too, and a test of a file's first
     * bytes. */
    const char *shared_extensions;
    bool (*recognizes)(slice start);

    /* Optional. The extensions of the languages that compile to it, space-separated. */
    const char *compiled_from;

    /* Optional. The language that this text is really in: a `.h` file may be C++. */
    const language *(*refine)(slice text);

    /* If `grammar` is NULL nothing is parsed, and lower() reads the text itself. */
    const TSLanguage *(*grammar)(void);
    const vocabulary *vocabulary;
    lexical_rules lexical;

    /* Optional. Edits the copy of the text that the parser gets, keeping its length and line
     * breaks, or refuses text that would harm the parser. Lone CRs are LFs by then. */
    cg_status (*prepare)(char *text, size_t len, cg_error *err);

    void (*lower)(lowering *lx, const node *root);
    construct_classifier *classify;
};

/* All languages, in the order that facts number them. Ends with NULL. */
extern const language *const languages[];

uint32_t language_count(void);
uint32_t language_index(const language *lang);

/* NULL for a file that is not ours. */
const language *language_for_path(slice path);

/* No more of a file than this decides on its language. */
enum {
    LANGUAGE_SNIFF_BYTES = 4096
};

/* For a file that has no language by its path: whether its text may give it one. */
bool language_needs_text(slice path);

/* Whether the file is a manifest by its path, or its text may show it to be. */
bool language_may_be_manifest(slice path);

/* By its path, else by its text. NULL for a file that is not ours. */
const language *language_for_file(slice path, slice text);

/* For a file with no extension, given its first bytes. */
const language *language_for_script(slice text);
