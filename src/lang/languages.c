#include <ctype.h>

#include "base/text.h"
#include "lang/file_types.h"
#include "lang/language.h"

/* The build writes the registry from LANGUAGES, to which each language's local.mk adds. */
#define LANGUAGE(name) extern const language language_##name;
#include "lang/registry.inc"
#undef LANGUAGE

const language *const languages[] = {
#define LANGUAGE(name) &language_##name,
#include "lang/registry.inc"
    NULL,
};

uint32_t language_count(void)
{
    return COUNT_OF(languages) - 1;
}

uint32_t language_index(const language *lang)
{
    uint32_t index = 0;
    while (languages[index] && languages[index] != lang)
        index++;
    return index;
}

bool language_wants_built(slice path)
{
    for (const language *const *each = languages; *each; each++) {
        slice rest = slice_of((*each)->built_paths ? (*each)->built_paths : "");
        for (slice wanted; slice_next(&rest, ' ', &wanted);)
            if (path_is_within(wanted, path))
                return true;
    }
    return false;
}

const language *language_for_path(slice path)
{
    slice name = path_name(path), extension = path_extension(path);
    for (const language *const *each = languages; *each; each++) {
        const language *lang = *each;
        if (word_is_listed(extension, lang->extensions) || word_is_listed(name, lang->file_names) ||
            (lang->claims && lang->claims(path)))
            return lang;
    }
    return NULL;
}

/* Takes the next word off a `#!` line. Empty at the end of the line. */
static slice next_word(slice *line)
{
    size_t start = 0;
    while (start < line->len && isblank((unsigned char)line->ptr[start]))
        start++;
    size_t end = start;
    while (end < line->len && !isspace((unsigned char)line->ptr[end]))
        end++;
    slice word = slice_cut(*line, start, end);
    *line = slice_cut(*line, end, line->len);
    return word;
}

const language *language_for_script(slice text)
{
    if (!slice_starts_with(text, "#!"))
        return NULL;
    slice line = slice_cut(text, 2, text.len);
    for (slice word; (word = next_word(&line)).len;) {
        slice program = path_name(word);
        if (word.ptr[0] == '-' || slice_contains(word, "=") || slice_among(program, "env npx"))
            continue;
        while (program.len && strchr("0123456789.", program.ptr[program.len - 1]))
            program.len--;
        for (const language *const *each = languages; *each; each++)
            if (word_is_listed(program, (*each)->interpreters))
                return *each;
        break;
    }
    return NULL;
}

static bool shares_extension(const language *lang, slice path)
{
    return word_is_listed(path_extension(path), lang->shared_extensions) &&
           (!lang->is_manifest || file_type_of(path) == FILE_TYPE_OTHER ||
            file_type_of(path) == FILE_TYPE_MARKUP);
}

bool language_needs_text(slice path)
{
    for (const language *const *each = languages; *each; each++)
        if (shares_extension(*each, path))
            return true;
    return !path_extension(path).len || language_may_be_manifest(path);
}

bool language_may_be_manifest(slice path)
{
    const language *known = language_for_path(path);
    for (const language *const *each = languages; *each && !known; each++)
        if ((*each)->is_manifest && shares_extension(*each, path))
            return true;
    return known && known->is_manifest;
}

const language *language_for_file(slice path, slice text)
{
    const language *lang = language_for_path(path);
    if (lang)
        return lang;
    slice start = text_without_bom(slice_cut(text, 0, LANGUAGE_SNIFF_BYTES));
    for (const language *const *each = languages; *each; each++)
        if (shares_extension(*each, path) && (*each)->recognizes(start))
            return *each;
    return path_extension(path).len ? NULL : language_for_script(start);
}
