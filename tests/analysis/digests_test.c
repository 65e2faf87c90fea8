#include "lang/digests.h"

#include "lang/extract.h"
#include "support/suite.h"

/* A word has a meaning for formatting only in the languages whose keyword it is. */
static const struct {
    const char *path, *before, *after;
    bool is_same;
} edits[] = {
    {"a.py", "def f(): return a and (b,)", "def f(): return a and (b)", false},
    {"a.rs", "fn f() { a.and(b,) }", "fn f() { a.and(b) }", true},
    {"a.py", "def f(): assert (a, b)", "def f(): assert a, b", false},
    {"a.js", "function f() { x = (a)\nif (b) c() }", "function f() { x = a\nif (b) c() }", true},
    {"a.js", "function f() { x = (a + b)\nin c }", "function f() { x = a + b\nin c }", false},
    {"a.rs", "fn f() { if (a + b) as u8 > 0 {} }", "fn f() { if a + b as u8 > 0 {} }", false},
};

/* Of the first declaration after the module. */
static uint64_t body_digest(const char *path, const char *text)
{
    facts *file;
    extractor *parser = extractor_new();
    const language *lang = language_for_path(slice_of(path));
    ck_assert_int_eq(extract_facts(&file, parser, lang, slice_of(text), NULL, NULL), CG_OK);
    symbol_digest *digests = digests_of(file, lang, slice_of(text));
    uint64_t body = digests[1].body;
    free(digests);
    facts_free(file);
    extractor_free(parser);
    return body;
}

START_TEST(tells_formatting_from_an_edit)
{
    bool is_same = body_digest(edits[_i].path, edits[_i].before) ==
                   body_digest(edits[_i].path, edits[_i].after);
    ck_assert_msg(is_same == edits[_i].is_same, "%s", edits[_i].before);
}
END_TEST

SUITE(digests)
{
    tcase_add_loop_test(tests, tells_formatting_from_an_edit, 0, COUNT_OF(edits));
}
