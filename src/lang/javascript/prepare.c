/* prepare.c: edits the TypeScript that the grammar cannot read. It blanks the variance in
 * `<in T, out U>` and the `type` of `export type * from`, and ends the member before a generic call
 * signature where no semicolon does.
 *
 * Strings and comments need no care, as their text is read from the file as it is. */
#include <ctype.h>

#include "lang/javascript/javascript.h"

/* The place of the next `word` that stands alone and is followed by a space, or NULL. */
static char *find_word(char *from, slice text, const char *word)
{
    const char *end = text.ptr + text.len;
    size_t len = strlen(word);
    for (char *at = from; (at = (char *)slice_find((slice){at, end - at}, (slice){word, len}));
         at += len)
        if (at > text.ptr && at + len + 1 < end && at[len] == ' ' && strchr(" \t\n<,", at[-1]))
            return at;
    return NULL;
}

static bool names_type(char initial)
{
    return (initial >= 'A' && initial <= 'Z') || initial == '_' || initial == '$';
}

/* Whether `at` follows `<` or `,`, which tells the variance `in` from the operator. */
static bool starts_item(const char *at, const char *start)
{
    while (at > start && strchr(" \t\r\n", at[-1]))
        at--;
    return at > start && (at[-1] == '<' || at[-1] == ',');
}

/* Whether the line may be an interface's member that a line starting with `<` would run on from. */
static bool ends_in_type(slice line)
{
    char last = line.len ? line.ptr[line.len - 1] : ';';
    return (isalnum((unsigned char)last) || last == '>' || last == ']') &&
           !slice_ends_with(line, "=>") && slice_contains(line, ": ");
}

static void separate_call_signatures(char *text, size_t len)
{
    slice rest = {text, len}, indented, previous = {0};
    while (slice_next(&rest, '\n', &indented)) {
        slice line = slice_trim(indented);
        if (!line.len || line.ptr[0] == '/' || line.ptr[0] == '*')
            continue;
        if (line.ptr[0] == '<' && line.ptr > indented.ptr && slice_contains(line, ">(") &&
            ends_in_type(previous))
            text[indented.ptr - text] = ';';
        previous = line;
    }
}

cg_status js_prepare_typescript(char *text, size_t len, cg_error *err)
{
    (void)err;
    slice whole = {text, len};
    for (char *at = text; (at = find_word(at, whole, "in")); at++)
        if (starts_item(at, text))
            memset(at, ' ', strlen("in"));
    for (char *at = text; (at = find_word(at, whole, "out")); at++)
        if (names_type(at[strlen("out ")]))
            memset(at, ' ', strlen("out"));
    for (char *at = text;
         (at = (char *)slice_find((slice){at, text + len - at}, SLICE("export type *"))); at++)
        memset(at + strlen("export "), ' ', strlen("type"));
    separate_call_signatures(text, len);
    return CG_OK;
}
