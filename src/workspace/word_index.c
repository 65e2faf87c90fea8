#include "workspace/word_index.h"

#include <ctype.h>

#include "base/hash.h"
#include "base/map.h"
#include "base/utf8.h"
#include "base/vec.h"

/* The first bytes of the UTF-8 blocks that hold spaces, quotes and dashes, and no letters. */
enum {
    LATIN_PUNCTUATION = 0xC2,
    GENERAL_PUNCTUATION = 0xE2,
};

static bool is_word_byte(unsigned char c)
{
    return c < 0x80 ? isalnum(c) || c == '_' : c != LATIN_PUNCTUATION && c != GENERAL_PUNCTUATION;
}

/* 0 outside the text. */
static unsigned char byte_at(slice text, size_t offset)
{
    return offset < text.len ? text.ptr[offset] : 0;
}

/* Whether the word is all lower case, except perhaps its first letter. */
static bool is_plain(slice word)
{
    for (size_t i = 1; i < word.len; i++)
        if (!islower((unsigned char)word.ptr[i]))
            return false;
    return isalpha((unsigned char)word.ptr[0]);
}

static bool looks_like_prose(slice text, size_t start, size_t end)
{
    unsigned char before = byte_at(text, start - 1), after = byte_at(text, end);
    bool word_before = isalpha(byte_at(text, start - 2)),
         word_after = isalpha(byte_at(text, end + 1));
    if ((before == '-' && word_before) || (after == '-' && word_after))
        return true;
    bool is_used = before == '.' || after == '(' || (after == '.' && word_after);
    return !is_used && ((before == ' ' && word_before) || (after == ' ' && word_after)) &&
           is_plain(slice_cut(text, start, end));
}

bool text_next_word(slice text, size_t *offset, text_word *out)
{
    size_t start = *offset;
    while (start < text.len && !is_word_byte(text.ptr[start]))
        start +=
            byte_at(text, start) < 0x80 ? 1 : MAX(utf8_width(slice_cut(text, start, text.len)), 1);
    size_t end = start;
    while (end < text.len && is_word_byte(text.ptr[end]))
        end++;
    if (start == end)
        return false;
    bool may_be_escape = byte_at(text, start - 1) == '\\' && strchr("nrt", text.ptr[start]);
    *offset = may_be_escape ? start + 1 : end;
    *out = (text_word){slice_cut(text, start, end), looks_like_prose(text, start, end)};
    return true;
}

slice longest_word(slice name)
{
    slice longest = SLICE("");
    text_word word;
    for (size_t offset = 0; text_next_word(name, &offset, &word);)
        if (word.text.len > longest.len)
            longest = word.text;
    return longest;
}

uint32_t word_key(slice word)
{
    return (uint32_t)hash_text(word) << 1;
}

word_index *word_index_new(slice text)
{
    map seen = {0};
    u32_vec entries = {0};
    text_word word;
    for (size_t offset = 0; text_next_word(text, &offset, &word);) {
        uint32_t entry = word_key(word.text) + word.looks_like_prose;
        if (map_add(&seen, entry))
            vec_push(&entries, entry);
    }
    u32_vec_sort_unique(&entries);

    word_index *self = cg_malloc(sizeof *self + entries.len * sizeof *entries.items);
    *self = (word_index){.text_bytes = text.len};
    vec_each(entry, &entries) {
        bool is_in_code_too = *entry & 1 && map_get(&seen, *entry - 1);
        if (!is_in_code_too)
            self->entries[self->count++] = *entry;
    }
    vec_free(&entries);
    map_free(&seen);
    return self;
}

static int key_to_entry(const void *key, const void *entry)
{
    return COMPARE(*(const uint32_t *)key, *(const uint32_t *)entry & ~1u);
}

word_presence word_index_find(const word_index *self, uint32_t key)
{
    const uint32_t *entry = bsearch(&key, self->entries, self->count, sizeof key, key_to_entry);
    if (!entry)
        return WORD_ABSENT;
    return *entry == key ? WORD_IN_CODE : WORD_IN_PROSE;
}
