#include "server/message.h"

#include <stdio.h>

#include "base/json_writer.h"
#include "workspace/redact.h"

enum {
    MAX_REASON_BYTES = 2000
};

static bool has_too_many_values(slice text)
{
    size_t values = 0;
    bool quoted = false;
    for (size_t i = 0; text.len > MESSAGE_MAX_VALUES && i < text.len; i++) {
        char c = text.ptr[i];
        i += c == '\\';
        quoted ^= c == '"';
        values += !quoted && (c == ',' || c == '[' || c == '{');
    }
    return values > MESSAGE_MAX_VALUES;
}

/* The value of the \uXXXX at that offset, or 0. */
static uint32_t escape_at(slice text, size_t at)
{
    char digits[5] = "";
    if (at + 6 <= text.len && text.ptr[at] == '\\' && text.ptr[at + 1] == 'u')
        memcpy(digits, text.ptr + at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtoul(digits, NULL, 16) : 0;
}

/* json-c 0.16 takes an escaped character such as U+2D800, whose low 16 bits are a surrogate's, for
 * a broken pair. So pairs are turned into UTF-8 first. `out` stays empty if there is none. */
static void unescape_pairs(strbuf *out, slice text)
{
    size_t copied = 0;
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] != '\\')
            continue;
        uint32_t high = escape_at(text, i) - 0xD800, low = escape_at(text, i + 6) - 0xDC00;
        if (high < 0x400 && low < 0x400) {
            uint32_t code = 0x10000 + (high << 10 | low);
            strbuf_add(out, slice_cut(text, copied, i));
            strbuf_printf(out, "%c%c%c%c", 0xF0 | code >> 18, 0x80 | (code >> 12 & 0x3F),
                          0x80 | (code >> 6 & 0x3F), 0x80 | (code & 0x3F));
            copied = i + 12;
        }
        i++;
    }
    if (copied)
        strbuf_add(out, slice_cut(text, copied, text.len));
}

static cg_status parse_json(json_object **out, slice text, cg_error *err)
{
    if (has_too_many_values(text))
        return cg_fail(err, CG_ETOOBIG, "the message is over the limit of %d values",
                       MESSAGE_MAX_VALUES);

    json_tokener *tokener = json_tokener_new_ex(MESSAGE_MAX_DEPTH);
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    *out = json_tokener_parse_ex(tokener, text.ptr, text.len);
    size_t end = json_tokener_get_parse_end(tokener);

    /* Only a NUL tells json-c that the text is over. */
    if (json_tokener_get_error(tokener) == json_tokener_continue)
        *out = json_tokener_parse_ex(tokener, "", 1);
    enum json_tokener_error problem = json_tokener_get_error(tokener);
    json_tokener_free(tokener);

    if (problem == json_tokener_success && end < text.len)
        problem = json_tokener_error_parse_unexpected;
    if (problem == json_tokener_error_depth)
        return cg_fail(err, CG_ETOOBIG, "the message nests deeper than the limit of %d",
                       MESSAGE_MAX_DEPTH);
    if (problem != json_tokener_success)
        return cg_fail(err, CG_EINVAL, "invalid JSON at byte %zu: %s", end,
                       json_tokener_error_desc(problem));
    return CG_OK;
}

static bool has_member(json_object *object, const char *name)
{
    return json_object_object_get_ex(object, name, NULL);
}

/* Fills in the message from its root, and returns what is wrong with it, if anything. */
static const char *interpret(message *self)
{
    json_object *root = self->root, *id = json_at(root, "id");
    if (!json_object_is_type(root, json_type_object))
        return "a message must be one object";

    /* A response gets no error in return, whatever its faults. */
    if (!has_member(root, "method") && (has_member(root, "result") || has_member(root, "error"))) {
        self->kind = json_at(root, "error") ? MESSAGE_ERROR : MESSAGE_RESULT;
        self->method = id ? json_object_get_string(id) : "";
        self->params = json_at(root, "result");
        return NULL;
    }

    const char *version = json_string_at(root, "jsonrpc");
    self->id = message_encode_id(id);
    self->kind = self->id ? MESSAGE_REQUEST : MESSAGE_NOTIFICATION;
    self->method = json_string_at(root, "method");
    self->params = json_at(root, "params");
    if (!self->id && has_member(root, "id"))
        return "\"id\" must be a number or a string";
    if (!version || strcmp(version, "2.0") != 0)
        return "\"jsonrpc\" must be \"2.0\"";
    return self->method ? NULL : "\"method\" must be a string";
}

int message_parse(message *out, slice text, cg_error *err)
{
    *out = (message){0};
    strbuf plain = {0};
    unescape_pairs(&plain, text);
    cg_status status = parse_json(&out->root, plain.len ? strbuf_slice(&plain) : text, err);
    strbuf_free(&plain);
    if (status != CG_OK)
        return RPC_PARSE_ERROR;
    const char *fault = interpret(out);
    if (!fault)
        return 0;
    cg_error_set(err, "%s", fault);
    return RPC_INVALID_REQUEST;
}

void message_free(message *self)
{
    json_object_put(self->root);
    free(self->id);
}

char *message_encode_id(json_object *id)
{
    strbuf json = {0};
    if (json_object_is_type(id, json_type_string))
        jw_slice(&json, NULL, json_slice(id));
    else if (json_object_is_type(id, json_type_int))
        jw_int(&json, NULL, json_object_get_int64(id));
    else if (json_object_is_type(id, json_type_double))
        jw_double(&json, NULL, json_object_get_double(id));
    return json.data;
}

json_object *json_at(json_object *object, const char *path)
{
    char name[64];
    for (slice rest = slice_of(path), part; slice_next(&rest, '.', &part);) {
        snprintf(name, sizeof name, "%.*s", SLICE_ARGS(part));
        if (!json_object_object_get_ex(object, name, &object))
            return NULL;
    }
    return object;
}

json_object *json_typed_at(json_object *object, const char *path, json_type type)
{
    json_object *value = json_at(object, path);
    return json_object_is_type(value, type) ? value : NULL;
}

const char *json_string_at(json_object *object, const char *path)
{
    return json_object_get_string(json_typed_at(object, path, json_type_string));
}

bool json_is_true_at(json_object *object, const char *path)
{
    return json_object_get_boolean(json_typed_at(object, path, json_type_boolean));
}

bool json_has_string(json_object *array, const char *wanted)
{
    each_item(item, array)
        if (json_object_is_type(item, json_type_string) && slice_is(json_slice(item), wanted))
            return true;
    return false;
}

/* Writing. */

#define OPENING "{\"jsonrpc\":\"2.0\""

static void start_message(strbuf *out, const char *id)
{
    strbuf_puts(out, OPENING);
    if (id)
        jw_raw(out, "id", slice_of(id));
}

void message_write_call(strbuf *out, const char *id, const char *method, slice params)
{
    start_message(out, id);
    jw_string(out, "method", method);
    if (params.len)
        jw_raw(out, "params", params);
    jw_end_object(out);
}

void message_write_result(strbuf *out, const char *id, slice result)
{
    start_message(out, id);
    jw_raw(out, "result", result);
    jw_end_object(out);
}

void message_write_error(strbuf *out, const char *id, int code, const char *reason)
{
    strbuf safe = {0};
    redact_append(&safe, slice_of(reason), MAX_REASON_BYTES);
    start_message(out, id ? id : "null");
    jw_object(out, "error");
    jw_int(out, "code", code);
    jw_slice(out, "message", strbuf_slice(&safe));
    jw_end_object(out);
    jw_end_object(out);
    strbuf_free(&safe);
}

static bool skip(slice *text, const char *prefix)
{
    bool found = slice_starts_with(*text, prefix);
    *text = slice_cut(*text, found ? strlen(prefix) : 0, text->len);
    return found;
}

bool message_is_answer(slice *result, slice text, const char *id)
{
    if (!skip(&text, OPENING ",\"id\":") || !skip(&text, id))
        return false;
    *result = skip(&text, ",\"result\":") ? slice_cut(text, 0, text.len - 1) : SLICE("");
    return result->len || skip(&text, ",\"error\":");
}

bool message_is_notification(slice text, const char *method)
{
    return skip(&text, OPENING ",\"method\":\"") && skip(&text, method) && skip(&text, "\"");
}
