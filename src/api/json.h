/* json.h: what the methods add to base/json.h: writing one page of a list. */
#pragma once

#include "base/json.h"

#define json_text(value) json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE)

/* The items from `start` up to `end`. */
typedef struct {
    uint32_t start, end;
} window;

/* As write_each(), for the items in a window. */
#define write_each_in(item, out, key, v, ...)                                               \
    for (window item##_left = (__VA_ARGS__), *item##_once = &item##_left; item##_once;      \
         item##_once = NULL)                                                                \
        in_array(out, key)                                                                  \
            for (; item##_left.start < MIN(item##_left.end, (v)->len); item##_left.start++) \
                for (__typeof__(*(v)->items) *item = &(v)->items[item##_left.start]; item;  \
                     item = NULL)                                                           \
                    in_object(out, NULL)
