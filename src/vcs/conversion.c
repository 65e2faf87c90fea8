#include "vcs/conversion.h"

static bool is(const char *value, const char *wanted)
{
    return value && slice_is_any_case(slice_of(value), wanted);
}

/* Whether git's config sets `section.driver.KEY` for any KEY in the space-separated `keys`. */
static bool driver_has(const gitconfig *settings, const char *section, const char *driver,
                       const char *keys)
{
    bool has = false;
    for (slice rest = slice_of(*driver ? keys : ""), key; slice_next(&rest, ' ', &key);) {
        char *name = cg_format("%s.%s.%.*s", section, driver, SLICE_ARGS(key));
        const char *value = gitconfig_get(settings, name);
        has |= slice_is(key, "binary") ? gitconfig_is_true(settings, name, false) : value && *value;
        free(name);
    }
    return has;
}

static conversion line_ends_of(attribute_values values, const gitconfig *settings)
{
    const char *text =
        *values.of[ATTRIBUTE_TEXT] ? values.of[ATTRIBUTE_TEXT] : values.of[ATTRIBUTE_CRLF];
    const char *eol = is(text, "input") ? "lf" : values.of[ATTRIBUTE_EOL];
    bool auto_crlf = gitconfig_is_true(settings, "core.autocrlf", false);
    bool auto_input = is(gitconfig_get(settings, "core.autocrlf"), "input");
    bool has_eol = is(eol, "lf") || is(eol, "crlf");
    if (is(text, ATTRIBUTE_UNSET) || !(*text || has_eol || auto_crlf || auto_input))
        return (conversion){0};
    return (conversion){
        .is_text = true,
        .is_detected = is(text, "auto") || !(*text || has_eol),
        .writes_crlf =
            has_eol ? is(eol, "crlf")
                    : auto_crlf || (!auto_input && is(gitconfig_get(settings, "core.eol"), "crlf")),
    };
}

conversion conversion_of(attributes *rules, const gitconfig *settings, const char *path)
{
    attribute_values values = attributes_of(rules, path);
    const char *encoding = values.of[ATTRIBUTE_ENCODING], *diff = values.of[ATTRIBUTE_DIFF];
    conversion how = line_ends_of(values, settings);
    how.has_ident = is(values.of[ATTRIBUTE_IDENT], ATTRIBUTE_SET);
    bool is_cleaned = driver_has(settings, "filter", values.of[ATTRIBUTE_FILTER], "clean process");
    how.may_hide_text = is_cleaned && !is(values.of[ATTRIBUTE_FILTER], "lfs");
    /* A value that starts with a space is ATTRIBUTE_SET or ATTRIBUTE_UNSET, not an encoding. */
    how.is_filtered = is_cleaned || (*encoding && *encoding != ' ' && !is(encoding, "UTF-8") &&
                                     !is(encoding, "UTF8"));
    how.hides_in_diff =
        is(diff, ATTRIBUTE_UNSET) || driver_has(settings, "diff", diff, "binary command textconv");
    return how;
}

/* A NUL or a lone CR makes git take a file for binary. */
static bool looks_binary(slice text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!text.ptr[i] || (text.ptr[i] == '\r' && (i + 1 == text.len || text.ptr[i + 1] != '\n')))
            return true;
    return false;
}

static void replace(strbuf *text, strbuf *made)
{
    strbuf_free(text);
    *text = *made;
}

static void set_line_ends(strbuf *text, const char *line_end)
{
    strbuf made = {0};
    slice rest = strbuf_slice(text);
    for (const char *end; (end = memchr(rest.ptr, '\n', rest.len));) {
        slice line = {rest.ptr, end - rest.ptr};
        rest = slice_cut(rest, line.len + 1, rest.len);
        strbuf_add(&made, slice_cut(line, 0, line.len - slice_ends_with(line, "\r")));
        strbuf_puts(&made, line_end);
    }
    strbuf_add(&made, rest);
    replace(text, &made);
}

/* Puts `ident` in the place of each `$Id$` and `$Id: ... $`. */
static void set_idents(strbuf *text, const char *ident)
{
    strbuf made = {0};
    slice rest = strbuf_slice(text);
    for (const char *at; (at = slice_find(rest, SLICE("$Id")));) {
        size_t len = at[3] == ':' ? 3 + strcspn(at + 3, "$\n") : 3;
        bool is_whole = at[len] == '$';
        strbuf_add(&made, (slice){rest.ptr, at - rest.ptr});
        strbuf_add(&made, is_whole ? slice_of(ident) : (slice){at, len});
        rest = slice_cut(rest, at + len + is_whole - rest.ptr, rest.len);
    }
    strbuf_add(&made, rest);
    replace(text, &made);
}

void convert_to_blob(conversion how, strbuf *text)
{
    if (how.is_text && !(how.is_detected && looks_binary(strbuf_slice(text))))
        set_line_ends(text, "\n");
    if (how.has_ident)
        set_idents(text, "$Id$");
}

void convert_to_disk(conversion how, const git_oid *blob, strbuf *text)
{
    if (how.has_ident) {
        char *ident = cg_format("$Id: %s $", git_oid_tostr_s(blob));
        set_idents(text, ident);
        free(ident);
    }
    slice bytes = strbuf_slice(text);
    if (how.writes_crlf &&
        !(how.is_detected && (slice_contains(bytes, "\r") || looks_binary(bytes))))
        set_line_ends(text, "\r\n");
}
