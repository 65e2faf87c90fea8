/* steps.h: what may follow from what while a test runs, as one file says it. Private to
 * analysis/tests/.
 *
 * A term is something that may hold during a test, such as "this function runs" or "a member of
 * this name is used". A step says that one term follows from another, or from two together: a
 * method runs if its name is used and an instance of its class exists. Steps leave out nothing that
 * may happen, and the second term is what keeps a test from reaching everything.
 *
 *   steps.c    the record          code.c           the steps of ops
 *   texts.c    those of strings    declarations.c   those of declarations
 *   modules.c  those that load the file */
#pragma once

#include "base/map.h"
#include "graph/query.h"

typedef enum {
    /* About a declaration. */
    TERM_RUNS,       /* A function runs, a variable is read, a type is named or a module loaded. */
    TERM_EXISTS,     /* The class has an instance. */
    TERM_EXPOSED,    /* Any member of it may be used. */
    TERM_OPEN,       /* Its instances are exposed, as those of a library's subclass are. */
    TERM_KEEPS,      /* The decorator may keep what it is given. */
    TERM_REGISTERS,  /* The class keeps its subclasses as they are defined. */
    TERM_HAS_TESTS,  /* The class has tests, perhaps inherited. */
    TERM_TESTS_RUN,  /* They run, for a subclass. */
    TERM_INHERITED,  /* The tests that the class inherits run. */
    TERM_OPENED,     /* Any name of the module may be used. */
    TERM_DISCOVERED, /* A framework loads the module, and takes what is meant for it. */

    /* About a hash. */
    TERM_MEMBER,      /* A member of that name is used. */
    TERM_GLOBAL,      /* So is a top-level name, by a lookup that we cannot follow. */
    TERM_FIRST_WORD,  /* A name is built that starts with the word... */
    TERM_LAST_WORD,   /* ...or ends with it. */
    TERM_WORD,        /* A string is that name, or has it between dots. */
    TERM_DOTTED,      /* It has it between dots. */
    TERM_FIXTURE,     /* A fixture of that name is asked for. */
    TERM_SPACE,       /* The package is loaded. */
    TERM_FOLDER,      /* A module in or under the folder is. */
    TERM_TEST_FOLDER, /* A test in or under the folder runs. */

    /* On their own. */
    TERM_REFLECTS, /* Code that we cannot see may use any member, as a template does. */
    TERM_BINDS, /* A library may make objects from data, or data from them, by their accessors. */
    TERM_EVALUATES,  /* A string is run as code. */
    TERM_IMPORTS,    /* A module is loaded by a name that is not constant. */
    TERM_SCANS,      /* The files of a folder are listed. */
    TERM_SUBCLASSES, /* Subclasses may be found without their names. */
    TERM_UNSEEN,     /* Code is loaded that we cannot read, and that may import any of ours. */
    TERM_DISCOVERS,  /* A framework looks for the project's modules. */

    /* The rest hold across ecosystems. */
    TERM_PATH_PART,  /* A path or URL has that part. */
    TERM_EXTENSION,  /* A string names a file with that extension. */
    TERM_URL,        /* A string may be a URL. */
    TERM_REQUESTS,   /* A request goes to a URL that we cannot see. */
    TERM_HAS_CLIENT, /* A test has something to send requests with. */
    TERM_SPAWNS,     /* A program is started. */
    TERM_ALWAYS,
} term_role;

/* How one symbol leads to the next. Of several steps between them, the highest names the hop. */
typedef enum {
    STEP_INTERNAL,
    STEP_CALL,
    STEP_READ,
    STEP_TYPE,
    STEP_VALUE,
    STEP_DISPATCH,
    STEP_IMPLICIT,
    STEP_FIXTURE,
    STEP_SETUP,
    STEP_NAME,
    STEP_LIBRARY,
    STEP_REQUEST,
    STEP_IMPORT,
    STEP_LOAD, /* A call that a module makes to give a variable its value: see network.h. */
    STEP_KIND_COUNT,
} step_kind;

/* An index among a file's terms, or the network's nodes. 0 is none. */
typedef uint32_t term_id;

typedef struct {
    uint64_t key;
    decl_id own; /* For TERM_RUNS of the file's own declaration: 1 + that; else 0. */
    term_role role;
} term;

typedef struct {
    term_id from, to;
    term_id gate; /* Must hold too, unless it is 0. */
    uint32_t at;  /* Where it is written. */
    uint8_t kind; /* A step_kind. */
    uint8_t confidence;

    /* It holds only if no code outside the tests imports the module, or makes the class. */
    bool is_fallback;
} step;

typedef struct {
    term_id root;
    decl_id decl;
} test_root;

typedef struct {
    VEC(term) terms;
    VEC(step) steps;
    VEC(test_root) tests;
    u32_vec files; /* The others that its terms are about. */
    VEC(ref) indirect_calls;
    term_id module;
} file_steps;

/* Borrowed from the graph. */
const file_steps *steps_of(const graph *g, file_id file);

uint64_t key_of_symbol(term_role role, file_id file, uint32_t decl_key);
uint64_t key_of_hash(term_role role, const ecosystem *rules, uint64_t hash);

/* Making them. */

/* What an op is to the ops that use it. */
typedef enum {
    PART_OF_MEMBER = 1 << 0, /* The object of a member. */
    PART_TESTED = 1 << 1,    /* Only compared, or a type that is tested for. */
    PART_LABEL = 1 << 2,     /* The name that a call gives to what it makes. */
    PART_HANDED = 1 << 3,    /* An argument of a call that leaves the project. */
} op_part;

typedef struct {
    const graph *g;
    file_id file;
    const facts *f;
    const ecosystem *rules;
    const runtime_rules *runtime;
    const semantics *semantics;
    bool is_test_file;
    file_steps *out;
    map term_ids, taken;
    map member_names; /* Those that the file's ops use. */
    uint8_t *parts;   /* Per op: its op_part flags. */
    op_id *calls;     /* Per op: the call of which it is, or lies in, an argument. */
} step_maker;

term_id own_term(step_maker *self, term_role role, decl_id id);
term_id target_term(step_maker *self, term_role role, const ref *edge);
term_id hash_term(step_maker *self, term_role role, uint64_t hash);
void add_step(step_maker *self, step made);

static inline term_id text_term(step_maker *self, term_role role, slice text)
{
    return hash_term(self, role, hash_text(text));
}

static inline term_id lone_term(step_maker *self, term_role role)
{
    return hash_term(self, role, 0);
}

/* A step that is written nowhere. */
void join_terms(step_maker *self, term_id from, term_id gate, term_id to, step_kind kind);
void add_fallback(step_maker *self, term_id from, term_id gate, term_id to);

void add_code_steps(step_maker *maker);
void add_declaration_steps(step_maker *self);
void add_module_steps(step_maker *self); /* After those of the declarations. */

/* `owner` is the term of the code that has the string constant `id`. */
void add_text_steps(step_maker *self, term_id owner, op_id id);

/* The first and the last word of a name: "visit" and "call" in `visit_FunctionCall`. */
slice first_word(slice name);
slice last_word(slice name);
