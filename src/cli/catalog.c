#include "cli/catalog.h"

#include <ctype.h>

#include "api/schema.h"

static const char commands[] = {
#include "cli/commands.json.inc"
};

static const char common_options[] = {
#include "cli/options.json.inc"
};

/* The groups of commands, with those that people type before those that programs call. */
static const char *const headings[] = {
    "Symbols",  "Review", "Refactoring",       "Structure",
    "Files",    "Index",  "Servers and tools", "Delegation",
    "Sessions", "Memory", "Agent hosts",       "For other programs",
};

static void add_members(json_object *object, json_object *more)
{
    each_entry(key, value, more)
        json_object_object_add(object, key, json_object_get(value));
}

json_object *catalog_commands(void)
{
    json_object *catalog = schema_parse(commands);
    each_entry(name, description, catalog)
        add_members(command_options(description),
                    command_options(member(catalog, member_text(description, "extends"))));
    return catalog;
}

json_object *catalog_verb(const method *verb)
{
    /* --html is no parameter of the method, so that no client can have the server write a file. */
    static const char html[] =
        "{\"type\": \"string\", \"title\": \"FILE\", \"description\": \"Write the audit to "
        "this file, as one page with a treemap and the package graph.\"}";
    json_object *description = api_describe(verb);
    if (verb == &method_audit)
        json_object_object_add(command_options(description), "html", json_tokener_parse(html));
    return description;
}

json_object *catalog_all(void)
{
    json_object *catalog = json_object_new_object(), *others = catalog_commands();
    for (const method *const *verb = api_methods; *verb; verb++) {
        char *name = api_spell(api_name(*verb), SPELLING_KEBAB);
        json_object_object_add(catalog, name, catalog_verb(*verb));
        free(name);
    }
    add_members(catalog, others);
    json_object_put(others);
    return catalog;
}

json_object *catalog_actions(json_object *catalog, const char *name)
{
    json_object *actions = NULL;
    size_t len = strlen(name);
    each_entry(other, description, catalog) {
        if (strncmp(other, name, len) != 0 || other[len] != ' ')
            continue;
        actions = actions ? actions : json_object_new_object();
        json_object_object_add(actions, other + len + 1, json_object_get(description));
    }
    return actions;
}

json_object *catalog_groups(json_object *catalog)
{
    json_object *groups = json_object_new_object();
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        json_object_object_add(groups, headings[i], json_object_new_object());
    each_entry(name, description, catalog) {
        const char *group = member_text(description, "group");
        if (*group)
            json_object_object_add(member(groups, group), name, json_object_get(description));
    }
    return groups;
}

json_object *catalog_common_options(void)
{
    return json_tokener_parse(common_options);
}

json_object *catalog_settings(void)
{
    strbuf text = {0};
    config_write_schema(&text, NULL);
    json_object *schema = json_tokener_parse(text.data);
    json_object *settings = json_object_get(member(schema, "properties"));
    json_object_put(schema);
    strbuf_free(&text);
    return settings;
}

static void add_positional(strbuf *out, json_object *description, json_object *name)
{
    bool is_required = false;
    each_item(required, member(member(description, "params"), "required"))
        is_required |= json_object_equal(required, name);
    char *word = api_spell(json_object_get_string(name), SPELLING_SNAKE);
    for (char *c = word; *c; c++)
        *c = toupper((unsigned char)*c);
    strbuf_printf(out, is_required ? " %s" : " [%s]", word);
    free(word);
}

char *catalog_arguments(json_object *catalog, const char *name)
{
    strbuf out = {0};
    json_object *description = member(catalog, name), *actions = catalog_actions(catalog, name);
    each_entry(action, unused, actions)
        strbuf_printf(&out, "%c%s", out.len ? '|' : ' ', action);
    each_item(positional, member(description, "positional"))
        add_positional(&out, description, positional);
    json_object_put(actions);
    return strbuf_take(&out);
}

char *command_purpose(json_object *description)
{
    return member(description, "description")
               ? cg_strdup(member_text(description, "description"))
               : cg_format("%s.", member_text(description, "summary"));
}

char *option_synopsis(const char *camel_name, json_object *schema)
{
    char *flag = api_spell(camel_name, SPELLING_KEBAB);
    const char *value = member(schema, "title") ? member_text(schema, "title")
                        : strcmp(member_text(schema, "type"), "integer") == 0 ? "N"
                                                                              : "VALUE";
    char *synopsis =
        option_is_switch(schema) ? cg_format("--%s", flag) : cg_format("--%s %s", flag, value);
    free(flag);
    return synopsis;
}

char *option_meaning(json_object *schema)
{
    strbuf meaning = {0};
    strbuf_puts(&meaning, member_text(schema, "description"));
    json_object *choices = option_choices(schema);
    each_item(choice, choices)
        strbuf_printf(&meaning, "%s%s%s", choice_index == 1 ? " One of: " : ", ",
                      json_object_get_string(choice),
                      choice_index == item_count(choices) ? "." : "");
    const char *initial = member_text(schema, "default");
    if (*initial && strcmp(initial, "[ ]") != 0)
        strbuf_printf(&meaning, " Default: %s.", initial);
    strbuf_splice(&meaning, 0, strspn(strbuf_text(&meaning), " "), SLICE(""));
    return strbuf_take(&meaning);
}
