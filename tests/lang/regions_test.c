/* A file in several languages, by way of a made-up host language whose tags name them. */
#include "lang/extract.h"
#include "support/suite.h"

static void find_scripts(slice text, region_vec *out)
{
    for (const char *at = text.ptr; (at = strstr(at, "<script ")); at++) {
        const char *name = at + strlen("<script "), *start = strchr(name, '>') + 1;
        span range = {start - text.ptr, strstr(start, "</script>") - text.ptr};
        vec_push(out, (language_region){range, language_for_path((slice){name, start - 1 - name})});
    }
}

static facts *extract_page(const char *page)
{
    const language *script = language_for_path(SLICE("a.ts"));
    language host = {"page", script->ecosystem, script->semantics, .find_regions = find_scripts};
    facts *found;
    extractor *parser = extractor_new();
    ck_assert_int_eq(extract_facts(&found, parser, &host, slice_of(page), NULL, NULL), CG_OK);
    extractor_free(parser);
    return found;
}

static void assert_declared(const facts *found, const char *page, const char *name)
{
    decl_id id = facts_find(found, 0, hash_text(slice_of(name)));
    ck_assert_msg(id, "%s is not declared", name);
    ck_assert_uint_eq(found->decls[id].at, strstr(page, name) - page);
}

START_TEST(regions_share_one_record_and_keep_their_offsets)
{
    const char *page = "<p>It's { é function prose() {}</p>\r\n"
                       "<script a.js>function first() {}</script>\n"
                       "<script a.ts>function second<T>(a: T): void {}</script>\n"
                       "<script a.js>function third() {}</script>\n";
    facts *found = extract_page(page);
    assert_declared(found, page, "first");
    assert_declared(found, page, "second");
    assert_declared(found, page, "third");
    ck_assert(!facts_find(found, 0, hash_text(SLICE("prose"))));
    ck_assert_uint_eq(found->first_error, 0);
    facts_free(found);
}
END_TEST

START_TEST(a_half_typed_region_is_repaired_and_reported)
{
    const char *page = "<p>)</p>\n<script a.js>\nfunction first() {\n  go(1,\n}\n"
                       "function second() {}\n</script>\n<script a.ts>let third</script>";
    facts *found = extract_page(page);
    assert_declared(found, page, "second");
    assert_declared(found, page, "third");
    ck_assert_uint_gt(found->first_error, strstr(page, "<script") - page);
    facts_free(found);
}
END_TEST

SUITE(regions)
{
    tcase_add_test(tests, regions_share_one_record_and_keep_their_offsets);
    tcase_add_test(tests, a_half_typed_region_is_repaired_and_reported);
}
