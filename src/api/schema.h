/* schema.h: checks parameters against the part of JSON Schema that protocol/ uses: type, enum,
 * minimum, maximum, minLength, items, properties, required, additionalProperties and default. */
#pragma once

#include <json.h>

#include "base/error.h"

/* Parses a file of protocol/. Each {"$ref": "common.json#/$defs/NAME"} gains that definition's
 * members, except those that it has itself. The caller puts the result. */
json_object *schema_parse(const char *text);

/* A deep copy. json-c's reference counts are not atomic, so threads share a schema only by reading
 * or copying it. */
json_object *schema_copy(json_object *schema);

/* Sets *out to a new object: the members of `params` that are not null, and the defaults of the
 * rest. A failure is CG_EINVAL and names the parameter. */
cg_status schema_check_params(json_object **out, json_object *schema, json_object *params,
                              cg_error *err);
