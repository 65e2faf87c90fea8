/* report.c: the result of `audit` as one page that needs no other file. */

#include "api/json.h"
#include "base/json_writer.h"
#include "base/path.h"
#include "cli/cli.h"
#include "config/root.h"
#include "lang/language.h"
#include "system/file.h"

enum {
    PLACES_ON_PAGE = 50
};

static const char page_html[] = {
#include "cli/report/page.html.inc"
};

static const char page_style_sheet[] = {
#include "cli/report/page.css.inc"
};

static const char page_script[] = {
#include "cli/report/script.js.inc"
};

cg_status report_take_option(char **file, json_object *params, cg_error *err)
{
    *file = NULL;
    if (!member(params, "html"))
        return CG_OK;

    /* A user who takes --html for a switch follows it with a file to audit, which must not be
     * overwritten. */
    const char *path = member_text(params, "html");
    if (language_for_path(slice_of(path)))
        return cg_fail(err, CG_EINVAL, "--html names the page to write, and %s is a source file",
                       path);
    *file = cg_strdup(path);
    json_object_object_del(params, "html");
    json_object_object_add(params, "charts", json_object_new_boolean(true));
    if (!member(params, "limit"))
        json_object_object_add(params, "limit", json_object_new_int(PLACES_ON_PAGE));
    return CG_OK;
}

/* In JSON a `<` can only be in a string, where its escape means the same but ends no element. */
static char *report_json(const char *root, slice result)
{
    strbuf json = {0}, safe = {0};
    jw_object(&json, NULL);
    jw_slice(&json, "project", path_name(slice_of(root)));
    jw_raw(&json, "audit", result);
    jw_end_object(&json);
    for (const char *c = json.data; *c; c++)
        strbuf_add(&safe, *c == '<' ? SLICE("\\u003c") : (slice){c, 1});
    strbuf_free(&json);
    return strbuf_take(&safe);
}

/* Appends what precedes the mark, then `content` in its place. Returns what follows. */
static const char *fill_in(strbuf *out, const char *rest, const char *mark, const char *content)
{
    const char *at = strstr(rest, mark);
    strbuf_printf(out, "%.*s%s", (int)(at - rest), rest, content);
    return at + strlen(mark);
}

exit_status report_write(const char *file, const char *root, slice result)
{
    strbuf html = {0};
    char *json = report_json(root, result);
    const char *rest = fill_in(&html, page_html, "{{style}}", page_style_sheet);
    rest = fill_in(&html, rest, "{{report}}", json);
    rest = fill_in(&html, rest, "{{script}}", page_script);
    strbuf_puts(&html, rest);
    free(json);

    cg_error err;
    bool is_written = root_check_output(root, file, &err) == CG_OK &&
                      file_write(file, strbuf_slice(&html), FILE_SHARED, &err) == CG_OK;
    strbuf_free(&html);
    return is_written ? complain(EXIT_DONE, "wrote %s", file)
                      : complain(EXIT_FAILED, "cannot write %s: %s", file, err.message);
}
