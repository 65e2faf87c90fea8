/* load.c: reading settings from files, variables, editors and flags. Text is first made into
 * a JSON value, so that every layer goes through the same checks. */

#include "base/jsonc.h"
#include "base/text.h"
#include "config/config.h"
#include "config/root.h"
#include "system/file.h"
#include "system/paths.h"
#include "system/process.h"

typedef struct {
    const char *origin;
    const char *folder; /* What relative paths start from; NULL for the current folder. */
    bool trusted;
    bool overrides; /* It comes after the project's file. */
} layer;

static cg_status find_key(const config_key **out, const char *name, cg_error *err)
{
    const char *alike = NULL;
    for (*out = config_keys; (*out)->name; ++*out) {
        if (strcmp((*out)->name, name) == 0)
            return CG_OK;
        if (slice_is_any_case(slice_of(name), (*out)->name))
            alike = (*out)->name;
    }
    return alike ? cg_fail(err, CG_EINVAL, "unknown key \"%s\": it is spelled %s", name, alike)
                 : cg_fail(err, CG_EINVAL, "unknown key \"%.100s\"", name);
}

static char *absolute_path(const char *path, const layer *from)
{
    path_buffer current;
    char *expanded = path_expand_home(path);
    const char *start = path_is_absolute(expanded) ? "/"
                        : from->folder             ? from->folder
                        : path_current(current)    ? current
                                                   : NULL;
    arena pool = {0};
    const char *joined = start ? path_join(&pool, slice_of(start), slice_of(expanded)) : NULL;
    char *result = cg_strdup(joined ? joined : path);
    arena_free(&pool);
    free(expanded);
    return result;
}

static char *string_from(json_object *value, const config_key *key, const layer *from)
{
    const char *text = json_object_get_string(value);
    return key->is_path && *text ? absolute_path(text, from) : cg_strdup(text);
}

static bool set_number(uint32_t *field, const config_key *key, json_object *value)
{
    double number = json_object_get_double(value);
    bool is_number =
        json_object_is_type(value, json_type_int) || json_object_is_type(value, json_type_double);
    if (!is_number || !(number >= key->min && number <= key->max) || number != (uint32_t)number)
        return false;
    *field = (uint32_t)number;
    return true;
}

static bool set_choice(uint32_t *field, const config_key *key, json_object *value)
{
    slice rest = slice_of(key->choices), word;
    for (uint32_t index = 0; slice_next(&rest, ' ', &word); index++) {
        if (slice_is(word, json_object_get_string(value))) {
            *field = index;
            return true;
        }
    }
    return false;
}

static bool set_list(string_vec *field, const config_key *key, json_object *value,
                     const layer *from)
{
    /* Lua has one empty table, which editors may send as an object. */
    bool is_array = json_object_is_type(value, json_type_array);
    if (!is_array &&
        !(json_object_is_type(value, json_type_object) && !json_object_object_length(value)))
        return false;
    size_t len = is_array ? json_object_array_length(value) : 0;
    for (size_t i = 0; i < len; i++)
        if (!json_object_is_type(json_object_array_get_idx(value, i), json_type_string))
            return false;

    string_vec_free(field);
    for (size_t i = 0; i < len; i++)
        vec_push(field, string_from(json_object_array_get_idx(value, i), key, from));
    return true;
}

static bool set_field(config *self, const config_key *key, json_object *value, const layer *from)
{
    void *field = (char *)self + key->offset;
    switch (key->type) {
    case CONFIG_BOOL:
        if (!json_object_is_type(value, json_type_boolean))
            return false;
        *(bool *)field = json_object_get_boolean(value);
        return true;
    case CONFIG_STRING:
        if (!json_object_is_type(value, json_type_string))
            return false;
        free(*(char **)field);
        *(char **)field = string_from(value, key, from);
        return true;
    case CONFIG_NUMBER:
        return set_number(field, key, value);
    case CONFIG_CHOICE:
        return set_choice(field, key, value);
    case CONFIG_LIST:
        return set_list(field, key, value, from);
    }
    return false;
}

static cg_status set_value(config *self, const config_key *key, json_object *value,
                           const layer *from, cg_error *err)
{
    static const char *const wanted[] = {[CONFIG_BOOL] = "true or false",
                                         [CONFIG_STRING] = "a string",
                                         [CONFIG_LIST] = "a list of strings"};
    if (key->trusted_only && !from->trusted)
        return cg_fail(err, CG_EREFUSED,
                       "a project may not set %s: put it in your own configuration", key->name);
    if (set_field(self, key, value, from)) {
        self->overridden |= (uint64_t)from->overrides << (key - config_keys);
        return CG_OK;
    }

    const char *given = json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE);
    if (key->type == CONFIG_NUMBER)
        return cg_fail(err, CG_EINVAL, "%s must be a whole number from %u to %u, not %.100s",
                       key->name, key->min, key->max, given);
    if (key->type == CONFIG_CHOICE)
        return cg_fail(err, CG_EINVAL, "%s must be one of (%s), not %.100s", key->name,
                       key->choices, given);
    return cg_fail(err, CG_EINVAL, "%s must be %s, not %.100s", key->name, wanted[key->type],
                   given);
}

static json_object *list_from_text(const char *text)
{
    json_object *list = text[0] == '[' ? json_tokener_parse(text) : NULL;
    if (list)
        return list;
    list = json_object_new_array();
    for (slice rest = slice_of(text), item; slice_next(&rest, ',', &item);)
        if ((item = slice_trim(item)).len)
            json_object_array_add(list, json_object_new_string_len(item.ptr, (int)item.len));
    return list;
}

/* Text that is not of the key's type stays a string, for set_value() to refuse. */
static json_object *value_from_text(const config_key *key, const char *text)
{
    slice word = slice_trim(slice_of(text));
    char *end;
    long long number = strtoll(text, &end, 10);
    if (key->type == CONFIG_LIST)
        return list_from_text(text);
    if (key->type == CONFIG_NUMBER && word.len && end == word.ptr + word.len)
        return json_object_new_int64(number);
    if (key->type == CONFIG_BOOL && slice_among(word, "1 true on yes 0 false off no"))
        return json_object_new_boolean(slice_among(word, "1 true on yes"));
    return json_object_new_string(text);
}

static layer layer_of(const config_source *source, const char *origin)
{
    return (layer){origin, source ? source->folder : NULL, .trusted = true, .overrides = true};
}

static cg_status set_text(config *self, const config_key *key, const char *text, layer from,
                          cg_error *err)
{
    json_object *value = value_from_text(key, text);
    cg_status status = set_value(self, key, value, &from, err);
    json_object_put(value);
    return status;
}

cg_status config_set(config *self, const char *name, const char *text, cg_error *err)
{
    const config_key *key;
    cg_status status = find_key(&key, name, err);
    return status == CG_OK ? set_text(self, key, text, layer_of(NULL, name), err) : status;
}

static void add_problem(string_vec *problems, const char *origin, const char *message)
{
    if (problems)
        vec_push(problems, cg_format("%s: %s", origin, message));
}

static void apply_object(config *self, json_object *settings, const layer *from,
                         string_vec *problems)
{
    if (!json_object_is_type(settings, json_type_object)) {
        if (settings &&
            (!json_object_is_type(settings, json_type_array) || json_object_array_length(settings)))
            add_problem(problems, from->origin, "the settings must be a JSON object");
        return;
    }
    json_object_object_foreach(settings, name, value) {
        const config_key *key;
        cg_error err;
        if (value && strcmp(name, "$schema") != 0 &&
            (find_key(&key, name, &err) != CG_OK ||
             set_value(self, key, value, from, &err) != CG_OK))
            add_problem(problems, from->origin, err.message);
    }
}

void config_apply_from(config *self, const config_source *source, json_object *settings,
                       const char *origin, string_vec *problems)
{
    layer from = layer_of(source, origin);
    apply_object(self, settings, &from, problems);
}

static void apply_text(config *self, slice text, const layer *from, string_vec *problems)
{
    json_object *values;
    cg_error err;
    if (jsonc_parse(&values, text, &err) != CG_OK)
        add_problem(problems, from->origin, err.message);
    apply_object(self, values, from, problems);
    json_object_put(values);
}

static void apply_file(config *self, const char *path, bool trusted, string_vec *problems)
{
    strbuf text = {0};
    cg_error err;
    char *folder = cg_strndup(path, path_folder(slice_of(path)).len);
    cg_status status = file_read_text(&text, path, CONFIG_MAX_BYTES, &err);
    if (status == CG_OK)
        apply_text(self, strbuf_slice(&text), &(layer){path, folder, .trusted = trusted}, problems);
    else if (status != CG_ENOTFOUND)
        add_problem(problems, path, err.message);
    free(folder);
    strbuf_free(&text);
}

/* The file may be a committed link, and an error message would quote whatever that leads to. */
static void apply_project_file(config *self, const char *root, string_vec *problems)
{
    char *path = cg_format("%s/%s", root, CONFIG_PROJECT_FILE);
    char *within = NULL;
    path_buffer real_root;
    bool exists = path_resolve(real_root, root);
    if (exists && root_confine_file(&within, real_root, CONFIG_PROJECT_FILE, NULL) == CG_OK)
        apply_file(self, path, false, problems);
    else if (exists)
        add_problem(problems, path, "it is not read, as it links to a file outside the project");
    free(within);
    free(path);
}

/* A key with a variable of its own still answers to the regular one. */
static const config_key *key_for_variable(const char *variable)
{
    for (const config_key *key = config_keys; key->name; key++) {
        char *regular = config_variable(&(config_key){.name = key->name});
        bool fits =
            !strcmp(variable, regular) || (key->variable && !strcmp(variable, key->variable));
        free(regular);
        if (fits)
            return key;
    }
    return NULL;
}

static const config_key *key_for_tool_variable(const char *entry)
{
    slice name = {entry, strcspn(entry, "=")};
    for (const config_key *key = config_keys; key->name; key++)
        if (key->tool_variable && entry[name.len] && slice_is(name, key->tool_variable))
            return key;
    return NULL;
}

bool config_reads_variable(const char *entry)
{
    return slice_starts_with(slice_of(entry), CONFIG_VARIABLE_PREFIX) ||
           key_for_tool_variable(entry);
}

static void apply_tool_variables(config *self, const config_source *source)
{
    for (char *const *entry = source ? source->variables : process_environment(); *entry; entry++) {
        const config_key *key = key_for_tool_variable(*entry);
        if (key)
            set_text(self, key, strchr(*entry, '=') + 1, layer_of(source, key->tool_variable),
                     NULL);
    }
}

static void apply_environment(config *self, const config_source *source, string_vec *problems)
{
    for (char *const *entry = source ? source->variables : process_environment(); *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (!equals || !equals[1] || !slice_starts_with(slice_of(*entry), CONFIG_VARIABLE_PREFIX))
            continue;
        char *variable = cg_strndup(*entry, equals - *entry);
        const config_key *key = key_for_variable(variable);
        cg_error err;
        if (!key)
            add_problem(problems, variable, "no setting has this variable");
        else if (set_text(self, key, equals + 1, layer_of(source, variable), &err) != CG_OK)
            add_problem(problems, variable, err.message);
        free(variable);
    }
}

void config_load_from(config *self, const config_source *source, const char *root,
                      string_vec *problems)
{
    config_init(self);
    self->user_file = source ? cg_strdup(source->user_file) : config_user_file();
    apply_tool_variables(self, source);
    apply_file(self, self->user_file, true, problems);

    /* The user's file serves all projects, so its repositories join only each other. */
    path_buffer real_root;
    if (root && path_resolve(real_root, root) &&
        !root_is_among(real_root, &self->index.repositories))
        string_vec_free(&self->index.repositories);
    if (root)
        apply_project_file(self, root, problems);
    apply_environment(self, source, problems);
}

void config_load(config *self, const char *root, string_vec *problems)
{
    config_load_from(self, NULL, root, problems);
}

static void copy_value(config *self, const config *from, const config_key *key)
{
    strbuf json = {0};
    config_write_value(from, key, &json, NULL);
    json_object *value = json_tokener_parse(strbuf_text(&json));
    set_field(self, key, value, &(layer){0});
    json_object_put(value);
    strbuf_free(&json);
}

void config_with_project(config *out, const config *loaded, slice text)
{
    config_init(out);
    if (loaded->user_file)
        apply_file(out, loaded->user_file, true, NULL);

    strbuf lines = {0};
    if (text.len && text.len <= CONFIG_MAX_BYTES && text_check(text, NULL) == CG_OK) {
        strbuf_add(&lines, text_without_bom(text));
        text_end_lines_in_lf(&lines);
        apply_text(out, strbuf_slice(&lines), &(layer){.origin = CONFIG_PROJECT_FILE}, NULL);
    }
    strbuf_free(&lines);

    for (const config_key *key = config_keys; key->name; key++)
        if (loaded->overridden >> (key - config_keys) & 1)
            copy_value(out, loaded, key);
}
