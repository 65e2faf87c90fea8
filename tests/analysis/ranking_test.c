#include "analysis/search/ranking.h"
#include "support/suite.h"

static const text_field TITLE = {3, 2, FIELD_TITLE}, TEXT = {1, 5, FIELD_TEXT};

static void expect_words(const char *text, const char *expected)
{
    strbuf joined = {0};
    for (slice rest = slice_of(text), word; word_next(&rest, &word);)
        strbuf_printf(&joined, "%s%.*s", joined.len ? " " : "", SLICE_ARGS(word));
    ck_assert_str_eq(strbuf_text(&joined), expected);
    strbuf_free(&joined);
}

START_TEST(splits_names_into_words)
{
    expect_words("parseHTTPDate2", "parse HTTP Date 2");
    expect_words("__MAX_SIZE__", "MAX SIZE");
    expect_words("allURLsOf(a::b)", "all URLs Of a b");
    expect_words("berechneGröße", "berechne Größe");
    expect_words(" ?! ", "");
}
END_TEST

START_TEST(gives_the_forms_of_a_word_one_term)
{
    word_reader reader = {0};
    u32_vec terms = {0};
    words_of_prose(&reader, SLICE("How is the Writer writing? It writes; writers, written."),
                   &terms);
    ck_assert_uint_eq(terms.len, 5);
    u32_vec_sort_unique(&terms);
    ck_assert_uint_eq(terms.len, 1);
    vec_free(&terms);
    word_reader_free(&reader);
}
END_TEST

/* Each document is a title and a text. */
static text_segment *segment_of(const char *const documents[][2], uint32_t count)
{
    word_reader reader = {0};
    text_builder builder = {0};
    for (uint32_t i = 0; i < 2 * count; i++) {
        u32_vec terms = {0};
        words_of_prose(&reader, slice_of(documents[i / 2][i % 2]), &terms);
        text_builder_add(&builder, i / 2, i % 2 ? &TEXT : &TITLE, &terms);
        vec_free(&terms);
    }
    word_reader_free(&reader);
    return text_builder_finish(&builder);
}

static const char *const NOTES[][2] = {
    {"cache", "small"},
    {"notes", "cache"},
    {"notes", "cache and a great many other words after that one"},
    {"notes", "eviction"},
    {"notes", "nothing"},
};

START_TEST(prefers_titles_short_texts_and_rare_words)
{
    text_segment *whole = segment_of(NOTES, 5);
    text_match_vec found = {0};
    text_rank((const text_segment *[]){whole}, 1, SLICE("the eviction of caches"), &found);
    ck_assert_uint_eq(found.len, 4);
    ck_assert_float_gt(found.items[0].score, found.items[1].score);
    ck_assert_float_gt(found.items[1].score, found.items[2].score);
    ck_assert_float_gt(found.items[3].score, found.items[1].score);
    ck_assert_float_eq(found.items[0].coverage, 0.5F);
    ck_assert_uint_eq(found.items[0].in_title, 1);
    ck_assert_uint_eq(found.items[1].in_title, 0);
    vec_free(&found);
    free(whole);
}
END_TEST

START_TEST(scores_alike_however_documents_are_divided)
{
    text_segment *segments[] = {segment_of(NOTES, 5), segment_of(NOTES, 2), segment_of(NOTES, 0),
                                segment_of(NOTES + 2, 3)};
    text_match_vec whole = {0}, divided = {0};
    text_rank((const text_segment *const *)segments, 1, SLICE("cache notes"), &whole);
    text_rank((const text_segment *const *)segments + 1, 3, SLICE("cache notes"), &divided);
    ck_assert_uint_eq(whole.len, 5);
    ck_assert_uint_eq(divided.len, 5);
    for (uint32_t i = 0; i < whole.len; i++)
        ck_assert_float_eq(whole.items[i].score, divided.items[i].score);
    vec_free(&whole);
    vec_free(&divided);
    for (size_t i = 0; i < COUNT_OF(segments); i++)
        free(segments[i]);
}
END_TEST

SUITE(ranking)
{
    tcase_add_test(tests, splits_names_into_words);
    tcase_add_test(tests, gives_the_forms_of_a_word_one_term);
    tcase_add_test(tests, prefers_titles_short_texts_and_rare_words);
    tcase_add_test(tests, scores_alike_however_documents_are_divided);
}
