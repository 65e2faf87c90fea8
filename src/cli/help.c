/* help.c: --help, made from the catalog. */
#include "cli/catalog.h"
#include "cli/cli.h"

static void add_row(page *text, const char *name, const char *meaning)
{
    page_cell(text, STYLE_NAME, "%s", name);
    page_cell(text, STYLE_PLAIN, "%s", meaning);
    page_end_row(text);
}

static void list_commands(page *text, const char *heading, json_object *descriptions)
{
    if (descriptions)
        page_heading(text, "%s", heading);
    each_entry(name, description, descriptions)
        add_row(text, name, member_text(description, "summary"));
}

static void list_options(page *text, const char *heading, json_object *schemas)
{
    if (schemas && json_object_object_length(schemas))
        page_heading(text, "%s", heading);
    each_entry(name, schema, schemas) {
        char *synopsis = option_synopsis(name, schema), *meaning = option_meaning(schema);
        add_row(text, synopsis, meaning);
        free(synopsis);
        free(meaning);
    }
}

static void list_common_options(page *text)
{
    json_object *options = catalog_common_options();
    list_options(text, "Options for every command", options);
    add_row(text, "--SETTING VALUE", "Any setting, such as --max-workers 2 or --no-daemon.");
    json_object_put(options);
}

exit_status print_help(void)
{
    page text = {.colour = wants_colour()};
    page_write(&text, STYLE_PLAIN,
               "A live graph of a code base, for editors, agents and the shell.\n\n"
               "usage: codegraph-ls COMMAND [ARGUMENTS] [OPTIONS]\n"
               "       codegraph-ls COMMAND --help\n"
               "       codegraph-ls --version\n\n"
               "In a new project, start with `overview`. Before a commit, run `review`.\n");
    json_object *catalog = catalog_all(), *groups = catalog_groups(catalog);
    each_entry(heading, descriptions, groups)
        list_commands(&text, heading, descriptions);
    list_common_options(&text);
    json_object_put(groups);
    json_object_put(catalog);
    return print_page(&text);
}

exit_status print_command_help(const char *name)
{
    page text = {.colour = wants_colour()};
    json_object *catalog = catalog_all(), *description = member(catalog, name);
    json_object *actions = catalog_actions(catalog, name);
    char *arguments = catalog_arguments(catalog, name), *purpose = command_purpose(description);
    page_write(&text, STYLE_PLAIN, "usage: codegraph-ls %s%s [OPTIONS]\n\n%s\n", name, arguments,
               purpose);
    list_commands(&text, "Actions", actions);
    list_options(&text, "Options", command_options(description));
    list_common_options(&text);
    free(purpose);
    free(arguments);
    json_object_put(actions);
    json_object_put(catalog);
    return print_page(&text);
}
