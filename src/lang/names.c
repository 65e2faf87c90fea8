#include "lang/names.h"

#include "base/text.h"
#include "lang/common/spelling.h"
#include "lang/project.h"

enum {
    MAX_NAME_BYTES = 255
};

static bool is_name_byte(const name_rules *rules, slice text, size_t offset)
{
    return offset < text.len &&
           (char_is_word(text.ptr[offset]) || char_is_among(text.ptr[offset], rules->marks));
}

/* A byte order mark is made of bytes that a name may have. */
static uint32_t first_offset(slice text)
{
    return text.len - text_without_bom(text).len;
}

static uint32_t start_of_name(const name_rules *rules, slice text, uint32_t offset)
{
    while (offset > first_offset(text) && is_name_byte(rules, text, offset - 1))
        offset--;
    return offset;
}

span name_around(const name_rules *rules, slice text, uint32_t offset)
{
    offset = MIN(offset, text.len);
    offset += offset < text.len && char_is_among(text.ptr[offset], rules->sigils);
    span found = {start_of_name(rules, text, offset), offset};
    while (is_name_byte(rules, text, found.end))
        found.end++;
    if (found.start && found.end > found.start)
        found.start -= char_is_among(text.ptr[found.start - 1], rules->sigils);
    return found;
}

bool name_find(const name_rules *rules, slice text, slice name, uint32_t *offset)
{
    for (const char *found; name.len; (*offset)++) {
        if (!(found = slice_find(slice_cut(text, *offset, text.len), name)))
            break;
        *offset = found - text.ptr;
        bool starts =
            !is_name_byte(rules, name, 0) || start_of_name(rules, text, *offset) == *offset;
        if (starts && !is_name_byte(rules, text, *offset + name.len))
            return true;
    }
    return false;
}

cg_status name_check(const name_rules *rules, slice name, bool is_member, cg_error *err)
{
    if (name.len > MAX_NAME_BYTES)
        return cg_fail(err, CG_EINVAL, "a name has at most %d bytes", MAX_NAME_BYTES);
    size_t first = name.len && char_is_among(name.ptr[0], rules->sigils);
    if (name.len == first)
        return cg_fail(err, CG_EINVAL, "the new name is empty");
    bool is_valid = !char_is_digit(name.ptr[first]);
    for (size_t i = first; i < name.len; i++)
        is_valid &= is_name_byte(rules, name, i);
    if (!is_valid)
        return cg_fail(err, CG_EINVAL, "`%.*s` is not a valid name", SLICE_ARGS(name));
    if (word_is_listed(name, rules->reserved) && !(is_member && rules->has_free_members))
        return cg_fail(err, CG_EINVAL, "`%.*s` is a reserved word", SLICE_ARGS(name));
    return CG_OK;
}
