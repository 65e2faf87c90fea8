#include "support/suite.h"
#include "workspace/redact.h"

/* The secrets are made up. A result of NULL means that the text stays as it is. */
static const struct {
    const char *text, *result;
} cases[] = {
    {"\033[1;31mred\033[0m \033]0;title\aplain\r\n", "red plain\n"},
    {"a\xC2\x9B"
     "b \xFF",
     "ab \xEF\xBF\xBD"},
    {"push with ghp_NotARealToken0000000000 failed", "push with [redacted] failed"},
    {"ghp_NotAReal\033[0mToken0000000000", "[redacted]"},
    {"https://me:pass@example.invalid/x", "https://[redacted]@example.invalid/x"},
    {"{\"DB_PASSWORD\": \"open\"} token=a.b&x=1",
     "{\"DB_PASSWORD\": \"[redacted]\"} token=[redacted]&x=1"},
    {"Authorization: Bearer abc", "Authorization: Bearer [redacted]"},
    {"aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF", "[redacted]"},
    {"SECRET_KEY = 'two words' DB_PASS=x", "SECRET_KEY = '[redacted]' DB_PASS=[redacted]"},
    {"-----BEGIN PRIVATE KEY-----\nab\ncd\n-----END PRIVATE KEY-----\nok",
     "-----BEGIN PRIVATE KEY-----\n[redacted]\n[redacted]\n-----END PRIVATE KEY-----\nok"},
    {"k \"-----BEGIN EC PRIVATE KEY-----\\nab\\n-----END EC PRIVATE KEY-----\" ok",
     "k \"-----BEGIN EC PRIVATE KEY-----[redacted]-----END EC PRIVATE KEY-----\" ok"},
    {"-----BEGIN PGP PRIVATE KEY BLOCK-----\n\nab\n\nok",
     "-----BEGIN PGP PRIVATE KEY BLOCK-----\n\n[redacted]\n\nok"},
    {"-----BEGIN PUBLIC KEY-----\nab\n", NULL},
    {"no symbol test_parses_utf8_and_utf16_with_Sha256_keys", NULL},
    {"bad ref 0123456789abcdef0123456789abcdef01234567", NULL},
    {"a token is missing in https://example.invalid/a@b", NULL},
};

START_TEST(removes_escapes_and_secrets)
{
    strbuf out = {0};
    redact_append(&out, slice_of(cases[_i].text), 200);
    ck_assert_str_eq(out.data, cases[_i].result ? cases[_i].result : cases[_i].text);
    strbuf_free(&out);
}
END_TEST

START_TEST(cuts_between_characters)
{
    strbuf out = {0};
    strbuf_puts(&out, "> ");
    redact_append(&out, SLICE("éééééé"), 8);
    ck_assert_str_eq(out.data, "> éé...");
    strbuf_free(&out);
}
END_TEST

SUITE(redact)
{
    tcase_add_loop_test(tests, removes_escapes_and_secrets, 0, COUNT_OF(cases));
    tcase_add_test(tests, cuts_between_characters);
}
