#include "api/schema.h"

#include <uv.h>

#include "api/show.h"
#include "base/path.h"

extern const char protocol_common[];

json_object *schema_copy(json_object *schema)
{
    json_object *copy = NULL;
    json_object_deep_copy(schema, &copy, NULL);
    return copy;
}

/* Those of common.json: parsed on first use, and constant from then on. */
static json_object *definitions;

static void parse_definitions(void)
{
    json_object *common = json_parse(slice_of(protocol_common));
    definitions = json_object_get(member(common, "$defs"));
    json_object_put(common);
}

static void resolve_references(json_object *node)
{
    each_item(item, node)
        resolve_references(item);
    if (!json_object_is_type(node, json_type_object))
        return;
    json_object_object_foreach(node, own_key, own) {
        (void)own_key;
        resolve_references(own);
    }
    json_object *shared = member(definitions, path_name(slice_of(member_text(node, "$ref"))).ptr);
    if (!shared)
        return;
    shared = schema_copy(shared);
    resolve_references(shared);
    json_object_object_del(node, "$ref");
    json_object_object_foreach(shared, key, value) {
        if (!member(node, key))
            json_object_object_add(node, key, json_object_get(value));
    }
    json_object_put(shared);
}

json_object *schema_parse(const char *text)
{
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, parse_definitions);
    json_object *schema = json_parse(slice_of(text));
    resolve_references(schema);
    return schema;
}

static bool has_type(json_object *value, const char *wanted)
{
    const char *actual = json_type_to_name(json_object_get_type(value));
    bool is_whole = json_object_is_type(value, json_type_int) ||
                    (json_object_is_type(value, json_type_double) &&
                     json_object_get_double(value) == (double)json_object_get_int64(value));
    if (strcmp(wanted, "integer") == 0)
        return is_whole;
    if (strcmp(wanted, "number") == 0)
        return is_whole || json_object_is_type(value, json_type_double);
    return !*wanted || strcmp(actual, wanted) == 0;
}

static cg_status check_choice(json_object *choices, json_object *value, const char *name,
                              cg_error *err)
{
    strbuf listed = {0};
    bool is_listed = false;
    each_item(choice, choices) {
        is_listed |= json_object_equal(choice, value);
        strbuf_printf(&listed, "%s%s", listed.len ? ", " : "", json_object_get_string(choice));
    }
    cg_status status =
        is_listed ? CG_OK : cg_fail(err, CG_EINVAL, "`%s` must be one of: %s", name, listed.data);
    strbuf_free(&listed);
    return status;
}

static cg_status check_string(json_object *schema, json_object *value, const char *name,
                              cg_error *err)
{
    int len = json_object_get_string_len(value);
    if (strlen(json_object_get_string(value)) != (size_t)len)
        return cg_fail(err, CG_EINVAL, "`%s` must not hold a NUL character", name);
    if (len < member_int(schema, "minLength"))
        return cg_fail(err, CG_EINVAL, "`%s` must not be empty", name);
    if (member(schema, "maxLength") && len > member_int(schema, "maxLength"))
        return cg_fail(err, CG_EINVAL, "`%s` is over the limit of %d bytes", name,
                       member_int(schema, "maxLength"));
    return CG_OK;
}

static cg_status check_members(json_object *schema, json_object *object, cg_error *err);

static cg_status check_value(json_object *schema, json_object *value, const char *name,
                             cg_error *err)
{
    const char *wanted = member_text(schema, "type");
    if (!has_type(value, wanted))
        return cg_fail(err, CG_EINVAL, "`%s` must be %s %s", name,
                       strchr("aio", *wanted) ? "an" : "a", wanted);
    if (member(schema, "enum"))
        return check_choice(member(schema, "enum"), value, name, err);
    if (json_object_is_type(value, json_type_string))
        return check_string(schema, value, name, err);
    if (member(schema, "minimum") && json_object_get_double(value) < member_int(schema, "minimum"))
        return cg_fail(err, CG_EINVAL, "`%s` must be at least %d", name,
                       member_int(schema, "minimum"));
    if (member(schema, "maximum") && json_object_get_double(value) > member_int(schema, "maximum"))
        return cg_fail(err, CG_EINVAL, "`%s` must be at most %d", name,
                       member_int(schema, "maximum"));
    each_item(item, value)
        if (check_value(member(schema, "items"), item, name, err) != CG_OK)
            return CG_EINVAL;
    return member(schema, "properties") ? check_members(schema, value, err) : CG_OK;
}

static cg_status refuse_unknown(json_object *properties, const char *name, cg_error *err)
{
    strbuf known = {0};
    json_object_object_foreach(properties, key, unused) {
        (void)unused;
        strbuf_printf(&known, "%s%s", known.len ? ", " : "", key);
    }
    cg_error_set(err, "there is no parameter `%.60s`; there are: %s", name, strbuf_text(&known));
    strbuf_free(&known);
    return CG_EINVAL;
}

static cg_status check_members(json_object *schema, json_object *object, cg_error *err)
{
    json_object *properties = member(schema, "properties");
    json_object_object_foreach(object, key, value) {
        if (!member(properties, key) && !member_bool(schema, "additionalProperties"))
            return refuse_unknown(properties, key, err);
        if (value && check_value(member(properties, key), value, key, err) != CG_OK)
            return CG_EINVAL;
    }
    each_item(name, member(schema, "required"))
        if (!member(object, json_object_get_string(name)))
            return cg_fail(err, CG_EINVAL, "`%s` is required", json_object_get_string(name));
    return CG_OK;
}

cg_status schema_check_params(json_object **out, json_object *schema, json_object *params,
                              cg_error *err)
{
    *out = NULL;
    if (params && !json_object_is_type(params, json_type_object))
        return cg_fail(err, CG_EINVAL, "the parameters must be an object");
    json_object *filled = json_object_new_object();
    cg_status status = check_members(schema, params ? params : filled, err);
    if (status != CG_OK) {
        json_object_put(filled);
        return status;
    }
    json_object_object_foreach(member(schema, "properties"), key, property) {
        if (member(params, key))
            json_object_object_add(filled, key, json_object_get(member(params, key)));
        else if (member(property, "default"))
            json_object_object_add(filled, key, schema_copy(member(property, "default")));
    }
    *out = filled;
    return CG_OK;
}
