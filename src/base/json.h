/* json.h: reading members with json-c, and writing nested values with json_writer.h. A missing
 * object or member reads as empty. */
#pragma once

#include <json.h>

#include "base/json_writer.h"
#include "base/pool_vec.h"

enum {
    JSON_MAX_DEPTH = 512
};

/* NULL unless `json` starts with a whole value. The caller puts it. */
static inline json_object *json_parse(slice json)
{
    json_tokener *tokener = json_tokener_new_ex(JSON_MAX_DEPTH);
    json_object *parsed = json_tokener_parse_ex(tokener, json.ptr, json.len);
    json_tokener_free(tokener);
    return parsed;
}

static inline json_object *member(json_object *object, const char *key)
{
    return json_object_is_type(object, json_type_object) ? json_object_object_get(object, key)
                                                         : NULL;
}

static inline const char *member_text(json_object *object, const char *key)
{
    const char *text = json_object_get_string(member(object, key));
    return text ? text : "";
}

static inline const char *member_copy(arena *pool, json_object *object, const char *key)
{
    return arena_strdup(pool, slice_of(member_text(object, key)));
}

static inline bool member_is(json_object *object, const char *key, const char *text)
{
    return strcmp(member_text(object, key), text) == 0;
}

static inline int member_int(json_object *object, const char *key)
{
    return json_object_get_int(member(object, key));
}

static inline bool member_bool(json_object *object, const char *key)
{
    return json_object_get_boolean(member(object, key));
}

static inline size_t item_count(json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

/* The step of each_item(): sets *item to the next of `array`. */
static inline bool next_item(json_object *array, size_t *index, json_object **item)
{
    *item = *index < item_count(array) ? json_object_array_get_idx(array, *index) : NULL;
    return (*index)++ < item_count(array);
}

#define each_item(item, array)                                                   \
    for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0) \
        for (json_object * item; next_item(array, &item##_index, &item);)

/* Writes an array with an object for each item of the vector `v`. The statement that follows writes
 * the members, with `item` as in vec_each(). */
#define write_each(item, out, key, v) \
    in_array(out, key)                \
        vec_each(item, v)             \
            in_object(out, NULL)

static inline void jw_texts(strbuf *out, const char *key, text_vec texts)
{
    in_array(out, key)
        vec_each(text, &texts)
            jw_string(out, NULL, *text);
}

/* Leaves the member out if `text` is NULL. */
static inline void jw_optional(strbuf *out, const char *key, const char *text)
{
    if (text)
        jw_string(out, key, text);
}

/* Copies an array of strings into `pool`. */
static inline text_vec member_texts(arena *pool, json_object *object, const char *key)
{
    text_vec texts = {0};
    each_item(item, member(object, key))
        pool_push_format(pool, &texts, "%s", item ? json_object_get_string(item) : "");
    return texts;
}
