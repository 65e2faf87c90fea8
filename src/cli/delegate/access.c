#include "cli/delegate/access.h"

#include <ctype.h>

#include "base/path.h"
#include "config/config.h"

#define ORDERS                                                                              \
    "add apply change create delete edit fix implement migrate modify move patch refactor " \
    "remove rename repair replace rewrite update write"

/* After these, the word before was a noun: "update fails", "delete is slow". */
#define PREDICATES                                                                         \
    "is isn't was wasn't are has had does doesn't did didn't can can't cannot won't will " \
    "never always sometimes still seems keeps fails failed crashes crashed hangs breaks "  \
    "broke throws raises returns takes of"

/* Less any mark that closes it, but "add()" and "add.py" stay whole. */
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
    char *lower = cg_strndup(word.ptr, word.len);
    for (char *c = lower; *c; c++)
        *c = tolower((unsigned char)*c);
    bool found = slice_among(slice_of(lower), words);
    free(lower);
    return found;
}

slice access_order_to_write(slice task)
{
    slice verb = take_word(&task);
    if (is_among(verb, "please"))
        verb = take_word(&task);
    return is_among(verb, ORDERS) && !is_among(take_word(&task), PREDICATES) ? verb : SLICE("");
}

/* A relative folder would trust wherever the caller happens to be. */
static bool folder_holds(slice folder, const char *root)
{
    bool is_in_home = slice_is(folder, "~") || slice_starts_with(folder, "~/");
    char *home = config_home_folder();
    char *path = cg_format("%s%.*s", is_in_home ? home : "",
                           SLICE_ARGS(slice_cut(folder, is_in_home, folder.len)));
    char *real = *path == '/' ? realpath(path, NULL) : NULL;
    bool holds = real && (strcmp(real, "/") == 0 || path_is_within(slice_of(root), slice_of(real)));
    free(real);
    free(path);
    free(home);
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
