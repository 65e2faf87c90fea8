/* typing: measures how much of a file is still found after a half-typed edit.
 *
 *   typing CUTS FILE...
 *
 * Makes CUTS seeded edits to each file, one at a time. Half cut a line short; half leave only the
 * start of a function, as when a new one is being typed. Lists each cut that loses other functions
 * or types, and each text without errors whose facts are not those of a cold parse. */
#include <stdio.h>

#include "lang/extract.h"
#include "lang/survival.h"
#include "system/file.h"

typedef struct {
    extractor *ex;
    uint32_t cuts, harmful_cuts, declarations, lost, valid_edits, wrong_edits;
} tally;

/* From a random place that is not in the indentation, to the end of that line. */
static span cut_line(slice text, uint64_t seed)
{
    uint32_t start = hash_mix(hash_text(text), seed) % text.len;
    while (start < text.len && strchr(" \t\r\n", text.ptr[start]))
        start++;
    return (span){start, start + strcspn(text.ptr + start, "\r\n")};
}

/* From a random place in the line of a function's name, to the end of the function. */
static span cut_function(const facts *file, slice text, uint64_t seed)
{
    uint64_t random = hash_mix(hash_text(text), seed);
    for (uint32_t i = 0; i < file->decl_count; i++) {
        const decl *d = &file->decls[(random + i) % file->decl_count];
        if (!decl_is_callable(d) || !d->name || d->flags & (DECL_HIDDEN | DECL_LOCAL))
            continue;
        uint32_t start = d->at, end = d->at + strcspn(text.ptr + d->at, "\r\n");
        while (start > d->extent.start && text.ptr[start - 1] != '\n')
            start--;
        end = MIN(end, d->extent.end);
        if (start < end)
            return (span){start + (random >> 32) % (end - start), d->extent.end};
    }
    return cut_line(text, seed);
}

static void report(const char *path, const facts *whole, slice text, span cut, const u32_vec *lost)
{
    uint32_t line = lines_line_of(&whole->lines, cut.start);
    slice kept = slice_trim(
        slice_cut(text, lines_offset(&whole->lines, (position){line, 0}, COLUMNS_UTF8), cut.start));
    printf("%s:%u: byte %u loses %u, first %s: %.*s‸%.*s\n", path, line + 1, cut.start, lost->len,
           facts_string(whole, whole->decls[lost->items[0]].name).ptr, SLICE_ARGS(kept),
           (int)strcspn(text.ptr + cut.start, "\r\n"), text.ptr + cut.start);
}

/* Parses with the cache, and checks the result against a parse without it. */
static facts *edit(tally *t, const char *path, slice text, parse_cache *cache)
{
    const language *lang = language_for_path(slice_of(path));
    facts *edited, *cold = NULL;
    if (extract_facts(&edited, t->ex, lang, text, cache, NULL) == CG_OK && !edited->first_error &&
        extract_facts(&cold, t->ex, lang, text, NULL, NULL) == CG_OK) {
        t->valid_edits++;
        if (!slice_equals(edited->record, cold->record)) {
            printf("%s: an edit gives other facts than a cold parse\n", path);
            t->wrong_edits++;
        }
    }
    facts_free(cold);
    return edited;
}

static void try_cut(tally *t, const char *path, slice text, const facts *whole, parse_cache *cache,
                    span cut)
{
    strbuf typed = {0};
    strbuf_add(&typed, text);
    strbuf_splice(&typed, cut.start, cut.end, SLICE(""));
    facts *broken = edit(t, path, strbuf_slice(&typed), cache);
    u32_vec lost = {0};
    if (broken) {
        t->declarations += survival_check(whole, broken, cut, &lost);
        t->cuts++;
        t->harmful_cuts += lost.len > 0;
        t->lost += lost.len;
    }
    if (lost.len)
        report(path, whole, text, cut, &lost);
    facts_free(broken);
    facts_free(edit(t, path, text, cache));
    vec_free(&lost);
    strbuf_free(&typed);
}

static void try_file(tally *t, const char *path, slice text, unsigned long cuts)
{
    const language *lang = language_for_path(slice_of(path));
    parse_cache *cache = parse_cache_new();
    facts *whole = NULL;
    if (lang && text.len && extract_facts(&whole, t->ex, lang, text, cache, NULL) == CG_OK)
        for (unsigned long i = 0; i < cuts; i++)
            try_cut(t, path, text, whole, cache,
                    i % 2 ? cut_function(whole, text, i) : cut_line(text, i));
    facts_free(whole);
    parse_cache_free(cache);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: typing CUTS FILE...\n", stderr);
        return 2;
    }
    tally t = {.ex = extractor_new()};
    strbuf text = {0};
    for (int i = 2; i < argc; i++) {
        cg_error err;
        if (file_read(&text, argv[i], LINES_MAX_TEXT, &err) == CG_OK)
            try_file(&t, argv[i], strbuf_slice(&text), strtoul(argv[1], NULL, 10));
        else
            printf("%s: %s\n", argv[i], err.message);
    }
    printf("%u of %u cuts do harm; %u of %u other declarations are lost; %u of %u valid edits "
           "differ\n",
           t.harmful_cuts, t.cuts, t.lost, t.declarations, t.wrong_edits, t.valid_edits);
    strbuf_free(&text);
    extractor_free(t.ex);
    return 0;
}
