#include "analysis/navigate/present.h"

#include "lang/extract.h"
#include "support/suite.h"

typedef void presenter(strbuf *out, const facts *file, decl_id id, slice text);

/* Presents the first declaration named `f`. */
static void check(presenter *present, const char *path, const char *text, const char *expected)
{
    facts *file;
    extractor *parser = extractor_new();
    const language *lang = language_for_path(slice_of(path));
    ck_assert_int_eq(extract_facts(&file, parser, lang, slice_of(text), NULL, NULL), CG_OK);
    decl_id id = 0;
    while (!slice_is(facts_string(file, file->decls[id].name), "f"))
        ck_assert_uint_lt(++id, file->decl_count);

    strbuf out = {0};
    present(&out, file, id, slice_of(text));
    ck_assert_str_eq(strbuf_text(&out), expected);
    strbuf_free(&out);
    facts_free(file);
    extractor_free(parser);
}

START_TEST(puts_a_signature_on_one_line)
{
    check(present_signature, "a.py",
          "@route(\n 1)\nasync def f(\r\n  a, # why\r\n  b='#  (',\r\n): 1",
          "async def f(a, b='#  (')");
    check(present_signature, "a.ts", "function f(a /* x */ : T, // y\n b = '//'): U {\n}",
          "function f(a : T, b = '//'): U");
    check(present_signature, "a.java", "class A { @Override\n public int f() throws E { } }",
          "public int f() throws E");
}
END_TEST

START_TEST(tells_comments_from_what_looks_like_them)
{
    check(present_signature, "a.go", "package a\nconst f = `see\n\thttps://a.b` // why\n",
          "const f = `see https://a.b`");
    check(present_signature, "a.js", "const f = /[/*]/g /* why */;", "const f = /[/*]/g");
    check(present_signature, "a.js", "/** @typedef {object} f\n * @property {number} a */", "");
}
END_TEST

START_TEST(abridges_between_characters)
{
    strbuf text = {0}, expected = {0};
    strbuf_puts(&text, "f = '");
    while (text.len + 2 <= PRESENT_MAX_SIGNATURE)
        strbuf_puts(&text, "é");
    strbuf_printf(&expected, "%s…", text.data);
    strbuf_puts(&text, "éé'");
    check(present_signature, "a.py", text.data, expected.data);
    strbuf_free(&expected);
    strbuf_free(&text);
}
END_TEST

START_TEST(takes_the_marks_off_a_doc)
{
    const char *doc = "One.\n\n  two\n* three";
    check(present_doc, "a.py", "def f():\n  r'''One.\n\n    two\n  * three\n  '''", doc);
    check(present_doc, "a.py", "def f():\r\n\t\"\"\"\r\n\tOne.\r\n\r\n\t  two\r\n\t* three\"\"\"",
          doc);
    check(present_doc, "a.ts", "/**\n * One.\n *\n *   two\n * * three\n */\nfunction f() {}", doc);
    check(present_doc, "a.ts", "/* One.\n *\n *   two\n * * three */\nfunction f() {}", doc);
    check(present_doc, "a.ts", "/// One.\n///\n///   two\n/// * three\nfunction f() {}", doc);
    check(present_doc, "a.ts", "// One.\n//   two\nfunction f() {}", "One.\n  two");
    check(present_doc, "a.ts", "/** a/b **/\nfunction f() {}", "a/b");
    check(present_doc, "a.ts", "/**/\nfunction f() {}", "");
    check(present_doc, "a.py", "def f(): pass", "");
}
END_TEST

START_TEST(rates_by_the_higher_number)
{
    ck_assert_str_eq(rating_name(rating_of(&(decl_detail){.cyclomatic = 5})), "simple");
    ck_assert_str_eq(rating_name(rating_of(&(decl_detail){.cognitive = 6})), "moderate");
    ck_assert_str_eq(rating_name(rating_of(&(decl_detail){.cyclomatic = 16})), "complex");
    ck_assert_str_eq(rating_name(rating_of(&(decl_detail){.cognitive = 31})), "very complex");
}
END_TEST

SUITE(present)
{
    tcase_add_test(tests, puts_a_signature_on_one_line);
    tcase_add_test(tests, tells_comments_from_what_looks_like_them);
    tcase_add_test(tests, abridges_between_characters);
    tcase_add_test(tests, takes_the_marks_off_a_doc);
    tcase_add_test(tests, rates_by_the_higher_number);
}
