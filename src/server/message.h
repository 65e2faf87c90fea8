/* message.h: one JSON-RPC 2.0 message: reading and checking it, and writing it. */
#pragma once

#include "api/json.h"
#include "base/error.h"
#include "base/strbuf.h"

/* json-c spends up to a kilobyte on a value, so their number has a limit of its own. */
enum {
    MESSAGE_MAX_DEPTH = 128,
    MESSAGE_MAX_VALUES = 1000000,
};

typedef enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
} rpc_error_code;

typedef enum {
    MESSAGE_REQUEST,
    MESSAGE_NOTIFICATION,
    MESSAGE_RESULT, /* The answer to a request of ours: `params` is its result. */
    MESSAGE_ERROR,  /* The refusal of a request of ours. */
} message_kind;

typedef struct {
    message_kind kind;
    const char *method;  /* In an answer, its id. */
    json_object *params; /* May be NULL. */
    char *id;            /* A request's, as JSON. */
    json_object *root;
} message;

/* Returns 0, or the rpc_error_code to answer with; `id` is then set if there is one. Free the
 * message either way. */
int message_parse(message *out, slice text, cg_error *err);
void message_free(message *self);

/* The JSON of an id, for the caller to free. NULL unless it is a number or a string. */
char *message_encode_id(json_object *id);

/* Each appends a whole message. `id`, `params` and `result` are JSON. A call without an id is a
 * notification, and empty params are left out. */
void message_write_call(strbuf *out, const char *id, const char *method, slice params);
void message_write_result(strbuf *out, const char *id, slice result);
void message_write_error(strbuf *out, const char *id, int code, const char *reason);

/* These recognise what the three above have written, however large, without parsing it. The *result
 * of an error is empty. */
bool message_is_answer(slice *result, slice text, const char *id);
bool message_is_notification(slice text, const char *method);

/* The value at a path of members, like "range.start". NULL if anything on the way is missing. */
json_object *json_at(json_object *object, const char *path);

/* As json_at(), and NULL if the value is of another type. */
json_object *json_typed_at(json_object *object, const char *path, json_type type);

/* NULL and false if there is no such value. */
const char *json_string_at(json_object *object, const char *path);
bool json_is_true_at(json_object *object, const char *path);

/* Whether `array` is one, and holds that string. */
bool json_has_string(json_object *array, const char *wanted);

/* All of a string, which may hold NULs. */
static inline slice json_slice(json_object *string)
{
    return (slice){json_object_get_string(string), json_object_get_string_len(string)};
}
