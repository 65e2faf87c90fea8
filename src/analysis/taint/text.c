#include "analysis/taint/text.h"

#include <ctype.h>

#include "base/text.h"

static bool looks_like_sql(const char *text)
{
    static const char *const phrases[] = {"select ",   " where ",      "insert into ",
                                          "order by ", "delete from ", "drop table ",
                                          " values ("};
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (text_contains_any_case(text, phrases[i]))
            return true;
    return text_contains_any_case(text, "update ") && text_contains_any_case(text, " set ");
}

/* A sentence may start with one of these verbs too, but in capitals only its first letter. */
bool text_is_statement(slice text)
{
    static const char *const forms[] = {
        "select*[ \n\t]from[ \n\t]*",
        "insert*into *",
        "update *[ \n\t]set[ \n\t]*",
        "delete*from *",
        "drop table *",
        "create table *",
        "with * as (*select[ \n\t]*",
    };
    text = slice_trim(text);
    if (text.len < sizeof "drop table" || !char_is_among(*text.ptr, "SsIiUuDdCcWw") ||
        !isupper((unsigned char)text.ptr[0]) != !isupper((unsigned char)text.ptr[1]))
        return false;
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (wildcard_matches_any_case(forms[i], text.ptr))
            return true;
    return false;
}

static bool looks_like_markup(const char *text)
{
    for (const char *tag = strchr(text, '<'); tag; tag = strchr(tag + 1, '<'))
        if (isalpha((unsigned char)tag[1]) || tag[1] == '/')
            return true;
    return false;
}

static bool starts_location(slice text)
{
    return slice_ends_with(text, "Location: ") || slice_contains(text, "Location: %s") ||
           slice_starts_with(text, "redirect:");
}

/* Only what precedes a placeholder counts. A lone slash does not: a second would start a host. */
static bool is_past_host(slice text)
{
    text.len = strcspn(text.ptr, "%{");
    const char *slashes = slice_find(text, SLICE("//"));
    slice rest = slashes ? slice_cut(text, slashes + 2 - text.ptr, text.len) : text;
    return !slice_is(text, "/") && (slice_contains(rest, "/") || slice_contains(rest, "?"));
}

uint8_t shape_of_text(slice text)
{
    return (looks_like_sql(text.ptr) ? SHAPE_SQL : 0) |
           (looks_like_markup(text.ptr) ? SHAPE_MARKUP : 0) |
           (starts_location(text) ? SHAPE_LOCATION : 0) |
           (text_is_statement(text) ? SHAPE_STATEMENT | SHAPE_SQL : 0) |
           (is_past_host(text) ? SHAPE_PAST_HOST : 0) | (slice_is(text, "/") ? SHAPE_ROOTED : 0);
}

slice constant_text(const facts *f, op_id id)
{
    const op *o = &f->ops[id];
    bool is_text = o->kind == OP_CONST && (o->sub == LITERAL_STRING || o->sub == LITERAL_CHAR);
    return facts_string(f, is_text ? o->b : 0);
}

bool is_named_constant(const facts *f, op_id id)
{
    slice name = op_has_role(&f->ops[id]) ? op_name(f, id) : SLICE("");
    return name.len > 1 && strspn(name.ptr, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == name.len;
}

/* Regular expressions. */

/* The characters that a pattern lets through, as far as an attack needs them. */
typedef struct {
    bool is_open; /* Any, or any but a few. */
    bool excludes_slash;
    strbuf listed;
} alphabet;

static alphabet alphabet_of(slice pattern)
{
    alphabet found = {0};
    bool in_class = false, is_negated = false;
    for (size_t i = 0; i < pattern.len; i++) {
        char c = pattern.ptr[i];
        bool is_escaped = c == '\\';
        while (pattern.ptr[i] == '\\' && i + 1 < pattern.len)
            c = pattern.ptr[++i];
        if (!is_escaped && c == (in_class ? ']' : '[')) {
            in_class = !in_class;
            is_negated = in_class && pattern.ptr[i + 1] == '^';
            found.is_open |= is_negated;
        } else if (is_negated) {
            found.excludes_slash |= c == '/';
        } else if (is_escaped ? char_is_among(c, "SWD") : c == '.' && !in_class) {
            found.is_open = true;
        } else if (in_class || is_escaped || !char_is_among(c, "^$|(){}*+?")) {
            strbuf_putc(&found.listed, c);
        }
    }
    return found;
}

/* The rules that text made of those characters alone is safe under. */
static taint_bits rules_of_alphabet(const char *listed)
{
    taint_bits unsafe = strchr(listed, '.') && strchr(listed, '/') ? 1 << RULE_PATH : 0;
    unsafe |= strchr(listed, '\'') ? 1 << RULE_SQL : 0;
    unsafe |= strpbrk(listed, ";|&`$") ? 1 << RULE_COMMAND : 0;
    unsafe |= strchr(listed, '<') ? 1 << RULE_XSS : 0;
    return TAINT_RULES & ~unsafe;
}

/* Whether all that a pattern fits starts with one slash and no second. */
static bool fits_local_path(slice pattern)
{
    pattern = slice_cut(pattern, slice_starts_with(pattern, "^"), pattern.len);
    pattern = slice_cut(pattern, slice_starts_with(pattern, "\\/"), pattern.len);
    const char *close = slice_find(pattern, SLICE("]"));
    slice class = slice_cut(pattern, 1, close ? close - pattern.ptr : 0);
    if (!slice_starts_with(pattern, "/") || slice_contains(pattern, "|"))
        return false;
    if (!slice_starts_with(class, "["))
        return isalnum((unsigned char)pattern.ptr[1]) || slice_starts_with(pattern, "/(?!");
    return slice_starts_with(class, "[^") == slice_contains(class, "/") &&
           !char_is_among(close[1], "*?");
}

taint_bits rules_if_matched(slice pattern, uint32_t anchors)
{
    if (slice_starts_with(pattern, "(?i)"))
        pattern = slice_cut(pattern, sizeof "(?i)" - 1, pattern.len);
    bool starts = anchors & ROW_FROM_START || slice_starts_with(pattern, "^") ||
                  slice_contains(slice_cut(pattern, 0, 3), "\\A");
    bool ends = anchors & ROW_TO_END || slice_ends_with(pattern, "$") ||
                slice_ends_with(pattern, "\\z") || slice_ends_with(pattern, "\\Z");
    alphabet found = alphabet_of(pattern);
    const char *listed = strbuf_text(&found.listed), *host = strstr(listed, "://");
    bool fixes_host = host && isalnum((unsigned char)host[3]) && strchr(host + 3, '/');
    taint_bits rules = starts && (fixes_host || fits_local_path(pattern)) ? RULES_OF_URLS : 0;
    if (starts && ends && !found.is_open)
        rules |= rules_of_alphabet(listed) & (host ? ~RULES_OF_URLS : TAINT_RULES);
    else if (starts && ends && found.excludes_slash && !strchr(listed, '/'))
        rules |= 1 << RULE_PATH;
    strbuf_free(&found.listed);
    return rules;
}

taint_bits rules_if_unmatched(slice pattern)
{
    bool is_negated = slice_starts_with(pattern, "[^");
    if (is_negated || slice_is(pattern, "\\W") || slice_is(pattern, "\\W+") ||
        slice_is(pattern, "\\D")) {
        char *inside = cg_format("[%.*s", SLICE_ARGS(slice_cut(pattern, 2, pattern.len)));
        alphabet kept = alphabet_of(slice_of(inside));
        taint_bits rules = kept.is_open ? 0 : rules_of_alphabet(strbuf_text(&kept.listed));
        strbuf_free(&kept.listed);
        free(inside);
        return rules;
    }
    if (slice_starts_with(pattern, "^") || !slice_contains(pattern, "["))
        return slice_contains(pattern, "\\.\\.") && !slice_starts_with(pattern, "^")
                   ? 1 << RULE_PATH
                   : 0;
    return (slice_contains(pattern, "/") || slice_contains(pattern, "\\.\\.") ? 1 << RULE_PATH
                                                                              : 0) |
           (slice_contains(pattern, "<") ? 1 << RULE_XSS : 0) |
           (slice_contains(pattern, "'") ? 1 << RULE_SQL : 0) |
           (slice_contains(pattern, ";") && slice_contains(pattern, "`") ? 1 << RULE_COMMAND : 0);
}
