/* report.c: the result of `audit` as one page that needs no other file. */
#include <errno.h>
#include <stdio.h>

#include "api/json.h"
#include "base/json_writer.h"
#include "base/path.h"
#include "cli/cli.h"
#include "config/root.h"
#include "lang/language.h"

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

    /* Whoever takes the option for a switch has named what to audit, not where to write. */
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

/* Writes what precedes the mark, then `content` in its place. Returns what follows. */
static const char *fill_in(FILE *out, const char *rest, const char *mark, const char *content)
{
    const char *at = strstr(rest, mark);
    fprintf(out, "%.*s%s", (int)(at - rest), rest, content);
    return at + strlen(mark);
}

static bool write_page(FILE *out, const char *root, slice result)
{
    char *json = report_json(root, result);
    const char *rest = fill_in(out, page_html, "{{style}}", page_style_sheet);
    rest = fill_in(out, rest, "{{report}}", json);
    fputs(fill_in(out, rest, "{{script}}", page_script), out);
    free(json);
    bool has_failed = ferror(out);
    return fclose(out) == 0 && !has_failed;
}

exit_status report_write(const char *file, const char *root, slice result)
{
    cg_error err;
    if (root_check_output(root, file, &err) != CG_OK)
        return complain(EXIT_FAILED, "cannot write %s: %s", file, err.message);
    FILE *out = fopen(file, "we");
    return out && write_page(out, root, result)
               ? complain(EXIT_DONE, "wrote %s", file)
               : complain(EXIT_FAILED, "cannot write %s: %s", file, strerror(errno));
}
