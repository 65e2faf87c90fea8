/* options.c: words to settings and parameters. A flag is --name VALUE or --name=VALUE; a switch is
 * --name, --no-name or --name=false. Every word after "--" is positional. */
#include "cli/cli.h"

typedef struct {
    char **words;
    int count, next;
} reader;

/* Whether `word` is the flag for `camel_name`. If so, *value is what it holds itself, or NULL. */
static bool is_flag(const char *word, const char *camel_name, bool is_switch, const char **value)
{
    char *kebab = api_spell(camel_name, SPELLING_KEBAB);
    slice rest = slice_of(word), flag = {0};
    slice_next(&rest, '=', &flag);
    bool matches =
        slice_starts_with(flag, "--") && (slice_is(slice_cut(flag, 2, flag.len), kebab) ||
                                          slice_is(slice_cut(flag, 2, flag.len), camel_name));
    bool negates = is_switch && slice_starts_with(slice_of(word), "--no-") &&
                   strcmp(word + strlen("--no-"), kebab) == 0;
    free(kebab);
    *value = negates ? "false" : word[flag.len] ? word + flag.len + 1 : is_switch ? "true" : NULL;
    return matches || negates;
}

static cg_status take_value(reader *in, const char *flag, const char **value, cg_error *err)
{
    if (!*value && in->next == in->count)
        return cg_fail(err, CG_EINVAL, "%s needs a value", flag);
    if (!*value)
        *value = in->words[in->next++];
    return CG_OK;
}

/* Checks the value by giving it to a scratch configuration, which also turns it into JSON. */
static cg_status add_metadata(json_object *flags, const config_key *key, const char *value,
                              cg_error *err)
{
    config scratch;
    config_init(&scratch);
    cg_status status = config_set(&scratch, key->name, value, err);
    if (status == CG_OK) {
        strbuf written = {0};
        config_write_json(&scratch, &written, NULL);
        json_object *all = json_tokener_parse(written.data);
        json_object_object_add(flags, key->name, json_object_get(member(all, key->name)));
        json_object_put(all);
        strbuf_free(&written);
    }
    config_free(&scratch);
    return status;
}

/* After a verb, its own parameter hides a setting of the same name. */
static bool is_verb_parameter(const invocation *so_far, const char *name)
{
    const method *verb = so_far->count ? api_find(so_far->words[0]) : NULL;
    json_object *description = verb ? api_describe(verb) : NULL;
    bool found = member(member(member(description, "params"), "properties"), name);
    json_object_put(description);
    return found;
}

/* CG_ENOTFOUND if the word is not one of the common options. */
static cg_status take_common_option(invocation *out, reader *in, const char *word, cg_error *err)
{
    const char *value;
    bool *switched = strcmp(word, "--json") == 0                ? &out->json
                     : strcmp(word, "--stdio") == 0             ? &out->stdio
                     : slice_among(slice_of(word), "-h --help") ? &out->help
                                                                : NULL;
    if (switched) {
        *switched = true;
        return CG_OK;
    }
    if (is_flag(word, "root", false, &value)) {
        out->root = value;
        return take_value(in, word, &out->root, err);
    }
    for (const config_key *key = config_keys; key->name; key++) {
        if (!is_flag(word, key->name, key->type == CONFIG_BOOL, &value) ||
            is_verb_parameter(out, key->name))
            continue;
        cg_status status = take_value(in, word, &value, err);
        return status == CG_OK && add_metadata(out->flags, key, value, err) == CG_OK ? CG_OK
                                                                                     : CG_EINVAL;
    }
    return CG_ENOTFOUND;
}

cg_status options_parse(invocation *out, int argc, char **argv, cg_error *err)
{
    *out = (invocation){.words = argv, .flags = json_object_new_object()};
    bool are_positional = false;
    for (reader in = {argv, argc, 0}; in.next < in.count;) {
        char *word = in.words[in.next++];
        are_positional |= strcmp(word, "--") == 0;
        cg_status status = are_positional || word[0] != '-'
                               ? CG_ENOTFOUND
                               : take_common_option(out, &in, word, err);
        if (status == CG_ENOTFOUND) {
            out->words[out->count++] = word;
        } else if (status != CG_OK) {
            json_object_put(out->flags);
            return status;
        }
    }
    return CG_OK;
}

/* Text that is not of the wanted type stays text, for the method's own check to name. */
static json_object *typed_value(json_object *schema, const char *text)
{
    const char *wanted = member_text(schema, "type");
    json_object *parsed =
        *wanted && strcmp(wanted, "string") != 0 ? json_tokener_parse(text) : NULL;
    if (parsed && strcmp(json_object_to_json_string_ext(parsed, JSON_C_TO_STRING_PLAIN), text) == 0)
        return parsed;
    if (json_object_is_type(parsed, json_type_object))
        return parsed;
    json_object_put(parsed);
    return json_object_new_string(text);
}

/* A list grows with each use; one of choices may also be written with commas. */
static void set_param(json_object *params, const char *name, json_object *schema, const char *text)
{
    if (strcmp(member_text(schema, "type"), "array") != 0) {
        json_object_object_add(params, name, typed_value(schema, text));
        return;
    }
    if (!member(params, name))
        json_object_object_add(params, name, json_object_new_array());
    json_object *items = member(schema, "items");
    slice rest = slice_of(text), part;
    while (slice_next(&rest, member(items, "enum") ? ',' : '\0', &part)) {
        char *one = cg_strndup(part.ptr, part.len);
        json_object_array_add(member(params, name), typed_value(items, one));
        free(one);
    }
}

static cg_status take_param(json_object *params, json_object *properties, reader *in,
                            const char *word, cg_error *err)
{
    json_object_object_foreach(properties, name, schema) {
        const char *value;
        if (!is_flag(word, name, strcmp(member_text(schema, "type"), "boolean") == 0, &value))
            continue;
        cg_status status = take_value(in, word, &value, err);
        if (status == CG_OK)
            set_param(params, name, schema, value);
        return status;
    }
    return cg_fail(err, CG_EINVAL, "there is no option %s here", word);
}

/* Words past the last positional parameter join it, if it is a list or a query in words. */
static cg_status take_positional(json_object *params, json_object *description, size_t nth,
                                 const char *word, cg_error *err)
{
    json_object *names = member(description, "positional");
    size_t count = item_count(names);
    const char *name =
        count ? json_object_get_string(json_object_array_get_idx(names, MIN(nth, count - 1))) : "";
    json_object *schema = member(member(member(description, "params"), "properties"), name);
    bool is_query = strcmp(name, "query") == 0;
    if (nth >= count && !is_query && !member(schema, "items"))
        return cg_fail(err, CG_EINVAL, "one argument too many: %s%s", word,
                       count ? "" : "; a project is named with --root");
    char *text = nth >= count && is_query ? cg_format("%s %s", member_text(params, name), word)
                                          : cg_strdup(word);
    set_param(params, name, schema, text);
    free(text);
    return CG_OK;
}

cg_status options_to_params(json_object **out, const invocation *call, json_object *description,
                            cg_error *err)
{
    json_object *params = json_object_new_object(),
                *properties = member(member(description, "params"), "properties");
    cg_status status = CG_OK;
    size_t positionals = 0;
    bool are_positional = false;
    for (reader in = {call->words, call->count, 0}; in.next < in.count && status == CG_OK;) {
        const char *word = in.words[in.next++];
        if (!are_positional && strcmp(word, "--") == 0)
            are_positional = true;
        else if (!are_positional && slice_starts_with(slice_of(word), "--"))
            status = take_param(params, properties, &in, word, err);
        else
            status = take_positional(params, description, positionals++, word, err);
    }
    if (status != CG_OK)
        json_object_put(params);
    *out = status == CG_OK ? params : NULL;
    return status;
}
