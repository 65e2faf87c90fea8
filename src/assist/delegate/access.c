#include "assist/delegate/access.h"

#include <ctype.h>

#include "system/paths.h"

#define ORDERS                                                                              \
    "add apply change create delete edit fix implement migrate modify move patch refactor " \
    "remove rename repair replace rewrite update write"

/* After these, the word before was a noun: "update fails", "delete is slow". */
#define PREDICATES                                                                         \
    "is isn't was wasn't are has had does doesn't did didn't can can't cannot won't will " \
    "never always sometimes still seems keeps fails failed crashes crashed hangs breaks "  \
    "broke throws raises returns takes of"

/* Takes a word, without any punctuation after it, but "add()" and "add.py" stay whole. */
static slice take_word(slice *rest)
{
    *rest = slice_trim(*rest);
    size_t len = 0;
    while (len < rest->len && !isspace((unsigned char)rest->ptr[len]))
        len++;
    slice word = slice_cut(*rest, 0, len);
    *rest = slice_cut(*rest, len, rest->len);
    return len && strchr(",:.!", word.ptr[len - 1]) ? slice_cut(word, 0, len - 1) : word;
}

static bool is_among(slice word, const char *words)
{
    char *wanted = cg_strndup(word.ptr, word.len);
    bool found = false;
    for (slice rest = slice_of(words), each; slice_next(&rest, ' ', &each);)
        found |= slice_is_any_case(each, wanted);
    free(wanted);
    return found;
}

slice access_order_to_write(slice task)
{
    slice verb = take_word(&task);
    if (is_among(verb, "please"))
        verb = take_word(&task);
    return is_among(verb, ORDERS) && !is_among(take_word(&task), PREDICATES) ? verb : SLICE("");
}

/* A relative folder counts for nothing, or it would trust wherever the caller happens to be. */
static bool folder_holds(slice folder, const char *root)
{
    path_buffer real;
    char *spelled = cg_strndup(folder.ptr, folder.len), *path = path_expand_home(spelled);
    bool holds = path_is_absolute(path) && path_resolve(real, path) &&
                 path_is_within(slice_of(root), slice_of(real));
    free(path);
    free(spelled);
    return holds;
}

cg_status access_check_trust(const char *root, cg_error *err)
{
    const char *listed = getenv(TRUSTED_VARIABLE);
    if (!listed)
        return CG_OK;
    for (slice rest = slice_of(listed), folder; slice_next(&rest, ':', &folder);)
        if (folder_holds(slice_trim(folder), root))
            return CG_OK;
    return cg_fail(err, CG_EREFUSED,
                   "no job may write in %s: it is in none of the absolute folders, separated by "
                   "colons, of " TRUSTED_VARIABLE,
                   root);
}
