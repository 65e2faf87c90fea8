/* redact.c: escapes go first, so that none can split a secret in two; then secrets, word by word;
 * the cut comes last, so that it cannot leave half a secret unrecognised. */
#include "workspace/redact.h"

#include <ctype.h>

#include "base/utf8.h"

#define ESCAPE '\033'
#define ELLIPSIS "..."
#define MARK "[redacted]"

enum {
    MIN_TOKEN_BYTES = 20,  /* Of a token with a known prefix. */
    MIN_RANDOM_BYTES = 32, /* Of a token without one. */
    MAX_BEGIN_LINE_BYTES = 48,
};

static const char *const token_prefixes[] = {
    "ghp_", "gho_",     "ghu_",  "ghs_",  "ghr_",     "github_pat_", "glpat-",
    "sk-",  "sk_live_", "xoxb-", "xoxp-", "rk_live_", "AKIA",        "ASIA",
    "AIza", "npm_",     "pypi-", "hf_",   "eyJ",
};

/* The endings of names whose values are secrets. */
static const char *const secret_names[] = {
    "password",   "passwd",     "passphrase",  "_pass",           "_pwd",        "secret",
    "token",      "apikey",     "api_key",     "api-key",         "access_key",  "accesskey",
    "accountkey", "secret_key", "secretkey",   "secret_key_base", "private_key", "privatekey",
    "_auth",      "master_key", "signing_key", "encryption_key",
};

/* The length of the escape sequence that starts `text`. */
static size_t escape_length(slice text)
{
    size_t at = 2;
    if (slice_starts_with(text, "\033[")) {
        while (at < text.len && text.ptr[at] >= ' ' && text.ptr[at] < '@')
            at++;
        return at + 1;
    }
    if (slice_starts_with(text, "\033]")) {
        while (at < text.len && !strchr("\a\n\033", text.ptr[at]))
            at++;
    }
    return at;
}

static void strip_controls(strbuf *out, slice text)
{
    while (text.len) {
        unsigned char c = text.ptr[0];
        size_t width = c == ESCAPE ? escape_length(text) : MAX(utf8_width(text), 1);
        bool is_c1 = c == 0xC2 && width == 2 && (unsigned char)text.ptr[1] < 0xA0;
        if (c == '\n' || c == '\t' || (c >= ' ' && c != 0x7F && !is_c1))
            utf8_append_valid(out, slice_cut(text, 0, width));
        text = slice_cut(text, width, text.len);
    }
}

static bool ends_like(slice text, const char *word)
{
    return slice_is_any_case(slice_cut(text, text.len - strlen(word), text.len), word);
}

static size_t word_length(const char *text)
{
    size_t len = 0;
    while (isalnum((unsigned char)text[len]) || text[len] == '_' || text[len] == '-')
        len++;
    return len;
}

/* Long identifiers have few digits, and commit ids have no capitals. */
static bool looks_like_token(slice word)
{
    size_t digits = 0, capitals = 0, small = 0;
    for (size_t i = 0; i < word.len; i++) {
        digits += !!isdigit((unsigned char)word.ptr[i]);
        capitals += !!isupper((unsigned char)word.ptr[i]);
        small += !!islower((unsigned char)word.ptr[i]);
    }
    if (word.len < MIN_TOKEN_BYTES || !(digits || capitals))
        return false;
    for (size_t i = 0; i < COUNT_OF(token_prefixes); i++)
        if (slice_starts_with(word, token_prefixes[i]))
            return true;
    return word.len >= MIN_RANDOM_BYTES && digits >= 3 && MIN(capitals, small) * 5 >= word.len;
}

/* Whether `before` ends as in `password=` or `"token": "`. */
static bool announces_secret(slice before)
{
    bool assigned = false;
    if (ends_like(before, "bearer ") || ends_like(before, "authorization: basic "))
        return true;
    for (; before.len && strchr("=:\"' ", before.ptr[before.len - 1]); before.len--)
        assigned |= strchr("=:", before.ptr[before.len - 1]) != NULL;
    for (size_t i = 0; assigned && i < COUNT_OF(secret_names); i++)
        if (ends_like(before, secret_names[i]))
            return true;
    return false;
}

/* A quoted value may hold spaces. */
static size_t value_length(slice before, const char *at)
{
    bool is_quoted = slice_ends_with(before, "\"") || slice_ends_with(before, "'");
    if (!is_quoted)
        return strcspn(at, "\"'&,; \t\n");
    return strcspn(at, slice_ends_with(before, "'") ? "'\n" : "\"\n");
}

/* How many bytes at `at` are a secret, given the text before them. */
static size_t secret_length(slice before, const char *at)
{
    if (slice_ends_with(before, "://")) {
        size_t len = strcspn(at, "@/ \t\n");
        return at[len] == '@' ? len : 0;
    }
    size_t len = word_length(at);
    if (looks_like_token((slice){at, len})) {
        while (at[len] == '.' && word_length(at + len + 1))
            len += 1 + word_length(at + len + 1);
        return len;
    }
    return !strchr("=:\"' ", *at) && announces_secret(before) ? value_length(before, at) : 0;
}

/* Whether `before` ends with the BEGIN line of a private key, as in PEM and PGP. */
static bool opens_key(slice before)
{
    if (!slice_ends_with(before, "KEY-----") && !slice_ends_with(before, "KEY BLOCK-----"))
        return false;
    slice label = slice_cut(before, before.len - MIN(before.len, MAX_BEGIN_LINE_BYTES), before.len);
    const char *begin = slice_find(label, SLICE("-----BEGIN "));
    return begin && slice_contains(slice_cut(label, begin - label.ptr, label.len), "PRIVATE KEY");
}

/* Hides each line up to the END line or, in a key that was cut short, up to an empty line
 * after it. Returns how many bytes it took. */
static size_t hide_key(strbuf *out, const char *text, size_t *count)
{
    const char *at = text;
    for (bool has_body = false; *at && !(has_body && strncmp(at, "\n\n", 2) == 0);) {
        if (*at == '\n')
            strbuf_putc(out, *at++);
        slice line = {at, strcspn(at, "\n")};
        const char *end = slice_find(line, SLICE("-----END "));
        line.len = end ? (size_t)(end - at) : line.len;
        if (line.len)
            strbuf_puts(out, MARK);
        *count += line.len > 0;
        has_body |= line.len && !slice_contains(line, ": ");
        at += line.len;
        if (end)
            break;
    }
    return at - text;
}

size_t redact_append(strbuf *out, slice text, size_t max_bytes)
{
    strbuf plain = {0};
    strip_controls(&plain, text);

    size_t start = out->len, count = 0;
    for (size_t at = 0; at < plain.len && out->len - start <= max_bytes;) {
        if (opens_key((slice){plain.data, at}))
            at += hide_key(out, plain.data + at, &count);
        if (at == plain.len)
            break;
        size_t hidden = secret_length((slice){plain.data, at}, plain.data + at);
        size_t len = hidden ? hidden : MAX(word_length(plain.data + at), 1);
        strbuf_add(out, hidden ? SLICE(MARK) : (slice){plain.data + at, len});
        count += hidden > 0;
        at += len;
    }
    strbuf_free(&plain);
    if (out->len - start <= max_bytes)
        return count;

    slice mark = slice_cut(SLICE(ELLIPSIS), 0, max_bytes);
    size_t end = start + max_bytes - mark.len;
    while (end > start && (out->data[end] & 0xC0) == 0x80)
        end--;
    strbuf_splice(out, end, out->len, mark);
    return count;
}
