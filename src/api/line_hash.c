/* line_hash.c: a line's hash is a polynomial of the 100 UTF-16 units from its start on. Spaces and
 * tabs do not count, each line end counts as LF, and the file is followed by END and zeros. */
#include "api/line_hash.h"

#include "base/map.h"
#include "base/utf8.h"

enum {
    WINDOW = 100,
    BASE = 37,
    END = 0xFFFF,
};

typedef VEC(uint16_t) unit_vec;

static void add_character(unit_vec *units, uint32_t code)
{
    if (code > 0xFFFF) {
        vec_push(units, 0xD800 + ((code - 0x10000) >> 10));
        code = 0xDC00 + (code & 0x3FF);
    }
    vec_push(units, code);
}

static unit_vec units_of(slice text)
{
    unit_vec units = {0};
    for (uint32_t code = 0; text.len;) {
        bool after_cr = code == '\r';
        code = utf8_next(&text);
        if (code != ' ' && code != '\t' && !(after_cr && code == '\n'))
            add_character(&units, code == '\r' ? '\n' : code);
    }
    vec_push(&units, END);
    return units;
}

void line_hashes_of(line_hash_vec *out, slice text)
{
    unit_vec units = units_of(text);
    map seen = {0};
    out->len = 0;
    for (uint32_t start = 0; start < units.len; start++) {
        if (start && units.items[start - 1] != '\n')
            continue;
        uint64_t hash = 0;
        for (uint32_t i = start; i < start + WINDOW; i++)
            hash = hash * BASE + (i < units.len ? units.items[i] : 0);
        vec_push(out, (line_hash){hash, ++*map_slot(&seen, hash)});
    }
    map_free(&seen);
    vec_free(&units);
}
