/* jsonc.c: json-c takes trailing commas. It takes comments too, but misses the end of one that
 * closes with two stars, and rejects some places for them, so they are blanked first. */
#include "base/jsonc.h"

#include "base/text.h"

/* The length of the string that starts `text`, with its quotes. */
static size_t string_length(const char *text)
{
    size_t len = 1;
    while (text[len] && text[len] != text[0])
        len += text[len] == '\\' && text[len + 1] ? 2 : 1;
    return len + (text[len] != '\0');
}

/* The length of the comment that starts `text`, or 0. An open block comment is left to json-c. */
static size_t comment_length(const char *text)
{
    if (text[0] == '/' && text[1] == '/')
        return strcspn(text, "\r\n");
    const char *end = text[0] == '/' && text[1] == '*' ? strstr(text + 2, "*/") : NULL;
    return end ? (size_t)(end + 2 - text) : 0;
}

static void blank_comments(char *text)
{
    while (*(text += strcspn(text, "\"'/"))) {
        if (*text != '/') {
            text += string_length(text);
            continue;
        }
        const char *end = text + comment_length(text);
        if (end == text)
            return;
        for (; text < end; text++)
            *text = *text == '\n' ? '\n' : ' ';
    }
}

static cg_status refuse(slice text, size_t at, enum json_tokener_error error, cg_error *err)
{
    if (error == json_tokener_error_depth)
        return cg_fail(err, CG_ETOOBIG, "nested deeper than the limit of %d",
                       JSON_TOKENER_DEFAULT_DEPTH);
    unsigned line = 1;
    for (size_t i = 0; i < MIN(at, text.len); i++)
        line += text.ptr[i] == '\n';
    error = error == json_tokener_continue ? json_tokener_error_parse_eof : error;
    return cg_fail(err, CG_EINVAL, "line %u is not valid JSON: %s", line,
                   json_tokener_error_desc(error));
}

cg_status jsonc_parse(json_object **out, slice text, cg_error *err)
{
    *out = NULL;
    text = text_without_bom(text);

    /* The space ends a last number. A NUL would too, but in an open comment it makes json-c yield
     * the last inner value. */
    char *plain = cg_format("%.*s ", SLICE_ARGS(text));
    blank_comments(plain);
    size_t len = strlen(plain), end = 0;
    enum json_tokener_error error = json_tokener_success;
    if (slice_trim((slice){plain, len}).len) {
        json_tokener *parser = json_tokener_new();
        *out = json_tokener_parse_ex(parser, plain, (int)len);
        error = json_tokener_get_error(parser);
        end = json_tokener_get_parse_end(parser);
        if (!error && end < len)
            error = json_tokener_error_parse_unexpected;
        json_tokener_free(parser);
    }
    free(plain);
    if (!error)
        return CG_OK;
    json_object_put(*out);
    *out = NULL;
    return refuse(text, end, error, err);
}
