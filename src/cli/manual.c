/* manual.c: the man page, made from the catalog and the fixed text of manual.txt. */
#include "base/archive.h"
#include "cli/catalog.h"
#include "cli/cli.h"

static const char fixed_parts[] = {
#include "cli/manual.txt.inc"
};

/* Text that roff shows as it is, with the hyphens and quotes that a shell takes. */
static void add_escaped(strbuf *out, const char *text)
{
    static const char *const escapes[] = {
        ['\n'] = " ",   ['"'] = "\\(dq", ['\''] = "\\(aq", ['-'] = "\\-",
        ['\\'] = "\\e", ['^'] = "\\(ha", ['`'] = "\\(ga",  ['~'] = "\\(ti",
    };
    strbuf_puts(out, "\\&"); /* Without this, a leading dot would start a request. */
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < COUNT_OF(escapes) && escapes[*c])
            strbuf_puts(out, escapes[*c]);
        else
            strbuf_putc(out, *c);
    }
}

static void add_entry(strbuf *out, const char *term, const char *arguments, const char *meaning)
{
    strbuf_puts(out, ".TP\n\\fB");
    add_escaped(out, term);
    strbuf_puts(out, "\\fR");
    add_escaped(out, arguments);
    strbuf_putc(out, '\n');
    add_escaped(out, meaning);
    strbuf_putc(out, '\n');
}

static void add_options(strbuf *out, json_object *schemas)
{
    each_entry(name, schema, schemas) {
        char *synopsis = option_synopsis(name, schema), *meaning = option_meaning(schema);
        add_entry(out, synopsis, "", meaning);
        free(synopsis);
        free(meaning);
    }
}

static void add_command(strbuf *out, json_object *catalog, const char *name)
{
    json_object *description = member(catalog, name), *actions = catalog_actions(catalog, name);
    char *arguments = catalog_arguments(catalog, name), *purpose = command_purpose(description);
    add_entry(out, name, arguments, purpose);
    strbuf_puts(out, ".RS\n");
    add_options(out, command_options(description));
    strbuf_puts(out, ".RE\n");
    each_entry(action, unused, actions) {
        char *full_name = cg_format("%s %s", name, action);
        add_command(out, catalog, full_name);
        free(full_name);
    }
    free(purpose);
    free(arguments);
    json_object_put(actions);
}

exit_status run_manual(const invocation *call)
{
    (void)call;
    json_object *catalog = catalog_all(), *groups = catalog_groups(catalog);
    json_object *options = catalog_common_options(), *settings = catalog_settings();
    slice fixed = slice_of(fixed_parts);
    strbuf out = {0};
    strbuf_puts(&out, ".TH CODEGRAPH\\-LS 1 \"\" \"" PACKAGE_STRING "\" \"User Commands\"\n");
    strbuf_add(&out, archive_find(fixed, "before the options"));
    add_options(&out, options);
    strbuf_add(&out, archive_find(fixed, "before the commands"));
    each_entry(heading, descriptions, groups) {
        strbuf_printf(&out, ".SS %s\n", heading);
        each_entry(name, unused, descriptions)
            add_command(&out, catalog, name);
    }
    strbuf_add(&out, archive_find(fixed, "before the settings"));
    add_options(&out, settings);
    strbuf_add(&out, archive_find(fixed, "end"));

    exit_status status = print(strbuf_slice(&out));
    strbuf_free(&out);
    json_object_put(settings);
    json_object_put(options);
    json_object_put(groups);
    json_object_put(catalog);
    return status;
}
