/* text.h: what constant text says of the strings that it is joined with, or matched against. */
#pragma once

#include "analysis/taint/rules.h"

typedef enum {
    SHAPE_SQL = 1 << 0, /* The first four are in the order of their taint_bits. */
    SHAPE_MARKUP = 1 << 1,
    SHAPE_LOCATION = 1 << 2,
    SHAPE_STATEMENT = 1 << 3,
    SHAPE_PAST_HOST = 1 << 4,  /* As a URL, what follows it cannot choose the host. */
    SHAPE_NORMALIZED = 1 << 5, /* As a path, it has no "..". */
    SHAPE_JOINED = 1 << 6,     /* It is made of several parts. */
    SHAPE_ROOTED = 1 << 7,     /* It starts with a lone slash. */
} text_shape;

/* A NUL follows the text of each of these. */
uint8_t shape_of_text(slice text);
bool text_is_statement(slice text);

/* What data becomes once it is joined with text of that shape. */
static inline taint_bits bits_of_shape(uint8_t shape)
{
    return (shape & (SHAPE_PAST_HOST - 1)) * TAINT_IN_SQL;
}

/* The rules that a text is safe under if it fits the regular expression, or if it does not.
 * `anchors` holds ROW_FROM_START and ROW_TO_END. */
taint_bits rules_if_matched(slice pattern, uint32_t anchors);
taint_bits rules_if_unmatched(slice pattern);

/* The text of a constant string, or else empty. */
slice constant_text(const facts *f, op_id id);

/* A constant from elsewhere, by the usual capitals. */
bool is_named_constant(const facts *f, op_id id);
