#include "analysis/search/fuzzy.h"

#include <ctype.h>

#include "base/alloc.h"

/* The score of a matched character. */
enum {
    INSIDE_WORD = 1,
    STARTS_WORD = 4,
    CONTINUES = 6,
    STARTS_NAME = 8,
};

enum {
    SCORE_SAME_LETTERS = 1 << 20,
    SCORE_SAME_NAME,
};

static unsigned char byte_at(slice text, size_t i)
{
    return text.ptr[i];
}

static bool same_letter(slice a, size_t i, slice b, size_t j)
{
    return tolower(byte_at(a, i)) == tolower(byte_at(b, j));
}

static bool is_subsequence(slice pattern, slice name)
{
    size_t matched = 0;
    for (size_t i = 0; i < name.len && matched < pattern.len; i++)
        matched += same_letter(pattern, matched, name, i);
    return matched == pattern.len;
}

/* The words of `parseHTTPDate_v2` are parse, HTTP, Date, _, v and 2. */
static bool starts_word(slice name, size_t i)
{
    unsigned char before = byte_at(name, i - 1), here = byte_at(name, i);
    if (ispunct(before) || ispunct(here) || !isdigit(before) != !isdigit(here))
        return true;
    return isupper(here) &&
           (!isupper(before) || (i + 1 < name.len && islower(byte_at(name, i + 1))));
}

/* ending[i] is the best score of the pattern so far with its last character at i, or 0. */
static uint32_t best_alignment(slice pattern, slice name)
{
    uint32_t ending[FUZZY_MAX_NAME] = {0}, best = 0;
    for (size_t i = 0; i < name.len; i++)
        if (same_letter(pattern, 0, name, i))
            ending[i] = !i ? STARTS_NAME : starts_word(name, i) ? STARTS_WORD : INSIDE_WORD;

    for (size_t next = 1; next < pattern.len; next++) {
        uint32_t adjacent = 0, earlier = 0;
        for (size_t i = 0; i < name.len; i++) {
            uint32_t score = 0;
            if (same_letter(pattern, next, name, i))
                score = MAX(adjacent ? adjacent + CONTINUES : 0,
                            earlier && starts_word(name, i) ? earlier + STARTS_WORD : 0);
            adjacent = ending[i];
            earlier = MAX(earlier, adjacent);
            ending[i] = score;
        }
    }
    for (size_t i = 0; i < name.len; i++)
        best = MAX(best, ending[i]);
    return best;
}

uint32_t fuzzy_score(slice pattern, slice name)
{
    if (!pattern.len)
        return 1;
    if (!is_subsequence(pattern, name))
        return 0;
    if (pattern.len == name.len)
        return slice_equals(pattern, name) ? SCORE_SAME_NAME : SCORE_SAME_LETTERS;

    /* Between equal scores, the shorter name wins. */
    name = slice_cut(name, 0, FUZZY_MAX_NAME);
    uint32_t fit = pattern.len <= name.len ? best_alignment(pattern, name) : 0;
    return fit ? fit * FUZZY_MAX_NAME + FUZZY_MAX_NAME - name.len : 0;
}
