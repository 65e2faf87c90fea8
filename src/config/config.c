/* config.c: the table of settings, and what is derived from it. */
#include "config/config.h"

#include <ctype.h>
#include <uv.h>

#include "base/hash.h"
#include "base/json_writer.h"
#include "base/lines.h"
#include "system/paths.h"

enum {
    MAX_WORKERS = 128,
    MAX_NUMBER = INT32_MAX,
};

#define KEY(key, kind, field, value, text)                                          \
    .name = key, .type = kind, .offset = offsetof(config, field), .initial = value, \
    .description = text
#define NUMBER(key, field, value, least, most, text) \
    KEY(key, CONFIG_NUMBER, field, value, text), .min = least, .max = most
#define DEPENDENCY_FOLDER(key, field, value, name, text)                                          \
    KEY(key, CONFIG_STRING, index.field, "", text), .tool_variable = name, .usual_folder = value, \
                                                    .is_path = true, .trusted_only = true,        \
                                                    .scope = SCOPE_GRAPH

const config_key config_keys[] = {
    {KEY("indexStore", CONFIG_STRING, index.store, "",
         "The folder for everything that is written; if empty, the XDG cache and state folders."),
     .variable = "CODEGRAPH_LS_STORE", .is_path = true, .trusted_only = true, .scope = SCOPE_GRAPH},
    {KEY("daemon", CONFIG_BOOL, daemon, "true",
         "Share one graph between clients through a background process.")},
    {KEY("autoIndex", CONFIG_BOOL, index.auto_index, "true",
         "Start indexing when a project is opened, not at its first request.")},
    {KEY("autoSync", CONFIG_BOOL, index.auto_sync, "true",
         "Take in changed files in the background, not only at the next request.")},
    {KEY("autoGc", CONFIG_BOOL, index.auto_gc, "true",
         "Drop the indexes of vanished worktrees and older builds unasked."),
     .trusted_only = true},
    {KEY("indexMode", CONFIG_CHOICE, index_mode, "moderate",
         "fast: no taint in hovers or diagnostics; moderate: on demand; full: taint and search "
         "ahead."),
     .choices = "fast moderate full"},
    {NUMBER("maxWorkers", index.max_workers, "0", 0, MAX_WORKERS,
            "Threads for indexing, up to four for each processor; 0 means one for each.")},
    {NUMBER(
        "indexMemoryMb", index.memory_mb, "1280", 0, MAX_NUMBER,
        "How much parsed code an index holds in memory; it reads the rest back from the store.")},
    {NUMBER("indexTimeoutMs", index.timeout_ms, "900000", 0, MAX_NUMBER,
            "How long one index may scan and parse; 0 means no limit."),
     .scope = SCOPE_GRAPH},
    {NUMBER("refreshDebounceMs", index.debounce_ms, "600", 0, MAX_NUMBER,
            "How long the disk must be quiet before a background refresh.")},
    {NUMBER("requestTimeoutMs", request_timeout_ms, "60000", 0, MAX_NUMBER,
            "How long one request may take; 0 means no limit."),
     .scope = SCOPE_CLIENT},
    {NUMBER("idleTimeoutMs", idle_timeout_ms, "300000", 0, MAX_NUMBER,
            "How long the daemon stays after its last client."),
     .trusted_only = true},
    {KEY("include", CONFIG_LIST, index.include, "",
         "If not empty, index only the source files that these gitignore patterns match."),
     .affects_review = true, .scope = SCOPE_GRAPH},
    {KEY("exclude", CONFIG_LIST, index.exclude, "",
         "Leave out what these gitignore patterns match, even if git tracks it."),
     .affects_review = true, .scope = SCOPE_GRAPH},
    {NUMBER("maxFileBytes", index.max_file_bytes, "10485760", 1, LINES_MAX_TEXT - 1,
            "Skip and report larger files."),
     .affects_review = true, .scope = SCOPE_GRAPH},
    {NUMBER("maxFiles", index.max_files, "200000", 1, MAX_NUMBER,
            "Refuse a project with more source files."),
     .scope = SCOPE_GRAPH},
    {NUMBER("maxWatchedFolders", index.max_watched_folders, "100000", 0, MAX_NUMBER,
            "With more folders and hard-linked files to watch, rescan before each answer."),
     .scope = SCOPE_GRAPH},
    {KEY("dependencies", CONFIG_BOOL, index.dependencies, "true",
         "Read the declarations of the installed dependencies that the project imports."),
     .trusted_only = true, .scope = SCOPE_GRAPH},
    {DEPENDENCY_FOLDER(
        "pythonEnvironment", python_environment, "", "VIRTUAL_ENV",
        "The Python environment; if empty, VIRTUAL_ENV, else the project's .venv or venv.")},
    {DEPENDENCY_FOLDER("goPath", go_path, "~/go", "GOPATH",
                       "The folder whose pkg/mod is Go's module cache; if empty, GOPATH or ~/go.")},
    {DEPENDENCY_FOLDER("goModuleCache", go_module_cache, "", "GOMODCACHE",
                       "Go's module cache, if it lies elsewhere; if empty, GOMODCACHE.")},
    {DEPENDENCY_FOLDER(
        "cargoHome", cargo_home, "~/.cargo", "CARGO_HOME",
        "The folder that holds Cargo's registry; if empty, CARGO_HOME or ~/.cargo.")},
    {KEY("repositories", CONFIG_LIST, index.repositories, "",
         "Other folders that form one graph with the project."),
     .is_path = true, .trusted_only = true, .scope = SCOPE_GRAPH},
    {KEY("joinFolders", CONFIG_BOOL, join_folders, "true",
         "Take an editor's other folders for `repositories`."),
     .scope = SCOPE_CLIENT},
    {KEY("allowedProjectRoots", CONFIG_LIST, index.allowed_project_roots, "",
         "Folders that a link may lead to, and in which a request may name a project."),
     .is_path = true, .trusted_only = true, .scope = SCOPE_GRAPH},
    {NUMBER("maxOutputChars", max_output_chars, "20000", 200, MAX_NUMBER,
            "The longest text that one answer may have."),
     .scope = SCOPE_CLIENT},
    {NUMBER("cyclomaticThreshold", cyclomatic_threshold, "15", 0, MAX_NUMBER,
            "Flag functions whose cyclomatic complexity is higher."),
     .affects_review = true},
    {NUMBER("cognitiveThreshold", cognitive_threshold, "15", 0, MAX_NUMBER,
            "Flag functions whose cognitive complexity is higher."),
     .affects_review = true},
    {KEY("securityRules", CONFIG_LIST, security_rules, "",
         "The project's own taint sources, sinks and sanitisers, a row each."),
     .affects_review = true},
    {KEY("navigation", CONFIG_BOOL, navigation, "true",
         "Offer definitions, references and symbols; turn off beside another language server."),
     .scope = SCOPE_CLIENT},
    {KEY("navigationExcept", CONFIG_LIST, navigation_except, "",
         "The languages whose navigation is left to a server of their own."),
     .scope = SCOPE_CLIENT},
    {KEY("inlayHints", CONFIG_BOOL, inlay_hints, "true", "Show complexity at each function."),
     .scope = SCOPE_CLIENT},
    {KEY("codeLens", CONFIG_BOOL, code_lens, "true", "Show callers above each function."),
     .scope = SCOPE_CLIENT},
    {KEY("diagnostics", CONFIG_BOOL, diagnostics, "true", "Report problems in open documents."),
     .scope = SCOPE_CLIENT},
    {KEY("user", CONFIG_STRING, user, "", "Who acts in context sessions; if empty, git's user."),
     .trusted_only = true},
    {KEY("multiUserSessions", CONFIG_BOOL, multi_user_sessions, "true",
         "Allow context sessions to be shared and handed off."),
     .trusted_only = true},
    {0},
};

_Static_assert(COUNT_OF(config_keys) <= 64, "config.overridden has a bit for each key");

static void *field_of(const void *settings, const config_key *key)
{
    return (char *)settings + key->offset;
}

void config_init(config *self)
{
    *self = (config){0};
    for (const config_key *key = config_keys; key->name; key++)
        config_set(self, key->name, key->initial, NULL);
    self->overridden = 0;
}

/* `settings` is a struct of `size` bytes whose strings are borrowed, and gets copies of its own. */
static void own_strings(void *settings, size_t size)
{
    for (const config_key *key = config_keys; key->name; key++) {
        if (key->offset < size && key->type == CONFIG_STRING) {
            char **text = field_of(settings, key);
            *text = cg_strdup(*text);
        } else if (key->offset < size && key->type == CONFIG_LIST) {
            string_vec *list = field_of(settings, key), borrowed = *list;
            *list = (string_vec){0};
            vec_each(item, &borrowed)
                vec_push(list, cg_strdup(*item));
        }
    }
}

static void free_strings(void *settings, size_t size)
{
    for (const config_key *key = config_keys; key->name; key++) {
        if (key->offset < size && key->type == CONFIG_STRING)
            free(*(char **)field_of(settings, key));
        else if (key->offset < size && key->type == CONFIG_LIST)
            string_vec_free(field_of(settings, key));
    }
    memset(settings, 0, size);
}

void config_copy(config *out, const config *from)
{
    *out = *from;
    out->user_file = from->user_file ? cg_strdup(from->user_file) : NULL;
    own_strings(out, sizeof *out);
}

void config_free(config *self)
{
    free(self->user_file);
    free_strings(self, sizeof *self);
}

void index_config_copy(index_config *out, const index_config *from)
{
    *out = *from;
    own_strings(out, sizeof *out);
}

void index_config_free(index_config *self)
{
    free_strings(self, sizeof *self);
}

static slice nth_choice(const config_key *key, uint32_t index)
{
    slice rest = slice_of(key->choices), word = {0};
    while (slice_next(&rest, ' ', &word) && index)
        index--;
    return word;
}

void config_write_value(const config *self, const config_key *key, strbuf *out, const char *member)
{
    void *field = field_of(self, key);
    switch (key->type) {
    case CONFIG_BOOL:
        jw_bool(out, member, *(const bool *)field);
        break;
    case CONFIG_NUMBER:
        jw_int(out, member, *(const uint32_t *)field);
        break;
    case CONFIG_CHOICE:
        jw_slice(out, member, nth_choice(key, *(const uint32_t *)field));
        break;
    case CONFIG_STRING:
        jw_string(out, member, *(char *const *)field);
        break;
    case CONFIG_LIST:
        in_array(out, member)
            vec_each(item, (string_vec *)field)
                jw_string(out, NULL, *item);
        break;
    }
}

void config_write_json(const config *self, strbuf *out, const char *member)
{
    in_object(out, member)
        for (const config_key *key = config_keys; key->name; key++)
            config_write_value(self, key, out, key->name);
}

uint64_t config_digest(const config *self, config_scope least)
{
    strbuf values = {0};
    jw_array(&values, NULL);
    for (const config_key *key = config_keys; key->name; key++)
        if (key->scope >= least)
            config_write_value(self, key, &values, NULL);
    uint64_t digest = hash_text(strbuf_slice(&values));
    strbuf_free(&values);
    return digest;
}

uint64_t index_config_digest(const index_config *self)
{
    return config_digest(&(config){.index = *self}, SCOPE_GRAPH);
}

uint64_t index_config_dependency_digest(const index_config *self)
{
    uint64_t digest = hash_mix(self->dependencies, self->max_file_bytes);
    for (const config_key *key = config_keys; key->name; key++) {
        char *folder = index_config_folder(self, key);
        digest = hash_mix(digest, hash_text(slice_of(folder ? folder : "")));
        free(folder);
    }
    return digest | 1;
}

char *index_config_folder(const index_config *self, const config_key *key)
{
    const char *folder = key->tool_variable ? *(char *const *)field_of(self, key) : "";
    if (*folder)
        return cg_strdup(folder);
    return key->tool_variable && *key->usual_folder ? path_expand_home(key->usual_folder) : NULL;
}

static void write_key_schema(const config *defaults, const config_key *key, strbuf *out)
{
    static const char *const type_names[] = {
        [CONFIG_BOOL] = "boolean",  [CONFIG_NUMBER] = "integer", [CONFIG_CHOICE] = "string",
        [CONFIG_STRING] = "string", [CONFIG_LIST] = "array",
    };
    jw_object(out, key->name);
    jw_string(out, "type", type_names[key->type]);
    jw_string(out, "description", key->description);
    config_write_value(defaults, key, out, "default");
    if (key->type == CONFIG_NUMBER) {
        jw_int(out, "minimum", key->min);
        jw_int(out, "maximum", key->max);
    } else if (key->type == CONFIG_LIST) {
        jw_raw(out, "items", SLICE("{\"type\":\"string\"}"));
    } else if (key->type == CONFIG_CHOICE) {
        jw_array(out, "enum");
        for (slice rest = slice_of(key->choices), word; slice_next(&rest, ' ', &word);)
            jw_slice(out, NULL, word);
        jw_end_array(out);
    }
    jw_end_object(out);
}

void config_write_schema(strbuf *out, const char *member)
{
    config defaults;
    config_init(&defaults);
    jw_object(out, member);
    jw_string(out, "type", "object");
    jw_object(out, "properties");
    for (const config_key *key = config_keys; key->name; key++)
        write_key_schema(&defaults, key, out);
    jw_end_object(out);
    jw_end_object(out);
    config_free(&defaults);
}

char *config_variable(const config_key *key)
{
    if (key->variable)
        return cg_strdup(key->variable);
    strbuf name = {0};
    strbuf_puts(&name, CONFIG_VARIABLE_PREFIX);
    for (const char *c = key->name; *c; c++) {
        if (isupper((unsigned char)*c))
            strbuf_putc(&name, '_');
        strbuf_putc(&name, (char)toupper((unsigned char)*c));
    }
    return strbuf_take(&name);
}

/* A relative value is ignored, as the XDG specification asks. */
static char *xdg_path(const char *variable, const char *in_home, const char *name)
{
    const char *folder = getenv(variable);
    if (folder && path_is_absolute(folder))
        return cg_format("%s/%s", folder, name);
    char *home = path_expand_home("~"), *path = cg_format("%s/%s/%s", home, in_home, name);
    free(home);
    return path;
}

char *config_user_file(void)
{
    return xdg_path("XDG_CONFIG_HOME", ".config", "codegraph-ls/config.json");
}

char *config_cache_folder(const index_config *self)
{
    return *self->store ? cg_strdup(self->store)
                        : xdg_path("XDG_CACHE_HOME", ".cache", "codegraph-ls");
}

char *config_state_folder(const index_config *self)
{
    return *self->store ? cg_strdup(self->store)
                        : xdg_path("XDG_STATE_HOME", ".local/state", "codegraph-ls");
}

unsigned config_workers(const index_config *self)
{
    /* A few threads for each processor can overlap waits for a disk. More only take memory. */
    unsigned processors = MIN(uv_available_parallelism(), MAX_WORKERS);
    return self->max_workers ? MIN(self->max_workers, 4 * processors) : processors;
}
