#include "analysis/search/fuzzy.h"
#include "base/alloc.h"
#include "support/suite.h"

static uint32_t score(const char *pattern, const char *name)
{
    return fuzzy_score(slice_of(pattern), slice_of(name));
}

START_TEST(follows_the_words_of_a_name)
{
    ck_assert(score("gr", "get_response"));
    ck_assert(score("getres", "getResponse"));
    ck_assert(score("phd", "parseHTTPDate"));
    ck_assert(score("spons", "get_response"));
    ck_assert(score("größe", "berechne_größe"));
    ck_assert(score("", "anything"));
    ck_assert(!score("gs", "get_response"));
    ck_assert(!score("rg", "get_response"));
    ck_assert(!score("longer", "long"));
}
END_TEST

START_TEST(ranks_closer_names_higher)
{
    const char *names[] = {"save", "Save", "saved", "save_base", "pre_save", "unsaved"};
    for (size_t i = 1; i < COUNT_OF(names); i++)
        ck_assert_msg(score("save", names[i - 1]) > score("save", names[i]), "%s", names[i]);
    ck_assert(score("save", "unsaved"));
}
END_TEST

START_TEST(takes_names_of_any_length)
{
    char *name = cg_format("a%0*d", 4 * FUZZY_MAX_NAME, 0);
    ck_assert_uint_gt(score(name, name), score("a0", name));
    ck_assert(score("a0", name));
    free(name);
}
END_TEST

SUITE(fuzzy)
{
    tcase_add_test(tests, follows_the_words_of_a_name);
    tcase_add_test(tests, ranks_closer_names_higher);
    tcase_add_test(tests, takes_names_of_any_length);
}
