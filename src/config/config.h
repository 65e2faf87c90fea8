/* config.h: the settings, their one table, and the layers that give them values.
 *
 * Each layer overrides the one before: defaults, the user's file, the project's file, the
 * environment, an editor's settings, flags. A bad entry is named in `problems` and skipped, so the
 * rest still counts. `problems` may be NULL. */
#pragma once

#include <json.h>

#include "base/error.h"
#include "base/strbuf.h"
#include "base/vec.h"

#define CONFIG_PROJECT_FILE ".codegraph-ls.json"
#define CONFIG_VARIABLE_PREFIX "CODEGRAPH_LS_"

enum {
    CONFIG_MAX_BYTES = 1 << 20 /* Of a file. */
};

typedef enum {
    INDEX_FAST,
    INDEX_MODERATE,
    INDEX_FULL,
} index_mode;

/* The settings that a workspace works by. config_keys describes each field. */
typedef struct {
    char *store;
    bool auto_index, auto_sync, auto_gc;
    uint32_t max_workers, memory_mb, timeout_ms, debounce_ms;
    string_vec include, exclude;
    uint32_t max_file_bytes, max_files, max_watched_folders;
    string_vec repositories, allowed_project_roots;
    bool dependencies;
    char *python_environment, *go_path, *go_module_cache, *cargo_home;
} index_config;

/* All settings, as one client has them. Both structs own their strings, none of which is NULL. */
typedef struct {
    index_config index; /* First, so that a key's offset holds for both structs. */

    bool daemon;
    uint32_t index_mode; /* An index_mode. */
    uint32_t request_timeout_ms, idle_timeout_ms;
    uint32_t max_output_chars;

    uint32_t cyclomatic_threshold, cognitive_threshold;
    string_vec security_rules, navigation_except;
    bool join_folders, navigation, inlay_hints, code_lens, diagnostics;

    char *user;
    bool multi_user_sessions;

    /* What config_with_project() needs to put another file in the place of the project's. */
    char *user_file;     /* NULL unless the settings were loaded. */
    uint64_t overridden; /* A bit for each key that a layer after the project's has set. */
} config;

typedef enum {
    CONFIG_BOOL,
    CONFIG_NUMBER,
    CONFIG_CHOICE, /* Stored as the index of the word. */
    CONFIG_STRING,
    CONFIG_LIST,
} config_type;

/* What a key can change, from the least to the most. */
typedef enum {
    SCOPE_CLIENT = -1, /* Only the answers to the client that has it. */
    SCOPE_PROJECT,     /* How a shared project does its work, and its background jobs. */
    SCOPE_GRAPH,       /* Whether there is a graph, what is in it, and how fresh. */
} config_scope;

typedef struct {
    const char *name; /* As in JSON. */
    config_type type;
    size_t offset;       /* Of its field. */
    const char *initial; /* The default, as config_set() takes it. */
    const char *description;
    uint32_t min, max;    /* Of a number. */
    const char *choices;  /* Space-separated. */
    const char *variable; /* In the environment, if it is not the name in capitals. */

    /* For a folder that dependencies may be read from: the variable by which its own tools know it,
     * which any layer overrides; and where it is if nothing says, or "". */
    const char *tool_variable, *usual_folder;
    bool is_path;      /* Made absolute, with a leading "~/" expanded. */
    bool trusted_only; /* A project's file may not set it. */
    bool affects_review;
    config_scope scope;
} config_key;

/* Ends with a key that has no name. */
extern const config_key config_keys[];

/* Sets every key to its default. */
void config_init(config *self);
void config_copy(config *out, const config *from);
void config_free(config *self);
void index_config_copy(index_config *out, const index_config *from);
void index_config_free(index_config *self);

/* Initialises `self` from the first four layers. `root` may be NULL, to leave out the project's
 * file. Each problem is a sentence that names its source and key. */
void config_load(config *self, const char *root, string_vec *problems);

/* What a process adds to the settings. A daemon is told this by each of its clients. */
typedef struct {
    const char *user_file;
    const char *folder;     /* The current one. */
    char *const *variables; /* As process_environment() gives them. */
} config_source;

/* As config_load(), for another process. A NULL `source` is this one. */
void config_load_from(config *self, const config_source *source, const char *root,
                      string_vec *problems);

/* Initialises *out with what `loaded` would be if the project's file held `text`. */
void config_with_project(config *out, const config *loaded, slice text);

/* Applies the members of an object, as from an editor or config_write_json(). A null object or
 * member changes nothing. `origin` starts each problem. */
void config_apply_from(config *self, const config_source *source, json_object *settings,
                       const char *origin, string_vec *problems);

/* Sets one key from text, as in a flag: a list is comma-separated or a JSON array. */
cg_status config_set(config *self, const char *name, const char *text, cg_error *err);

/* Every key and its value, as an object. `member` is as in base/json_writer.h. */
void config_write_json(const config *self, strbuf *out, const char *member);
void config_write_value(const config *self, const config_key *key, strbuf *out, const char *member);

/* A hash of the values of the keys with at least that scope. */
uint64_t config_digest(const config *self, config_scope least);

/* As config_digest() for SCOPE_GRAPH, all of whose keys are in an index_config. */
uint64_t index_config_digest(const index_config *self);

/* A hash of the keys that decide which dependencies are found. It is never 0. */
uint64_t index_config_dependency_digest(const index_config *self);

/* The folder of a key that has a `tool_variable`, or NULL. The caller frees it. */
char *index_config_folder(const index_config *self, const config_key *key);

/* Whether an entry of the environment, "NAME=value", bears on the settings. */
bool config_reads_variable(const char *entry);

/* The JSON Schema of a settings object, for editors. */
void config_write_schema(strbuf *out, const char *member);

/* The caller frees each of these. */
char *config_variable(const config_key *key);
char *config_user_file(void);

/* The folders for the index, and for the user's own data. Neither need exist yet. */
char *config_cache_folder(const index_config *self);
char *config_state_folder(const index_config *self);

/* maxWorkers, as it applies to this machine. */
unsigned config_workers(const index_config *self);
