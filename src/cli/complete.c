/* complete.c: what the scripts of completions/ ask for. It prints a line for each candidate: the
 * word, then a tab and its meaning if it has one. Where it prints none, they offer files. */
#include "cli/catalog.h"
#include "cli/cli.h"

typedef struct {
    json_object *catalog;
    json_object *command; /* Its description. NULL until the words name one. */
    const char *name;
    json_object *options; /* The schemas of the flags that may follow, by flag. */
    json_object *awaited; /* The schema of the flag whose value comes next. */
    size_t positionals;
    bool are_positional;

    const char *typed; /* The start of the word. */
    arena pool;
    page out;
} completion;

static void offer(completion *self, const char *word, const char *meaning)
{
    if (slice_starts_with(slice_of(word), self->typed))
        page_write(&self->out, STYLE_PLAIN, "%s%s%s\n", word, *meaning ? "\t" : "", meaning);
}

static void offer_choices(completion *self, const char *prefix, json_object *schema)
{
    each_item(choice, option_choices(schema))
        offer(self, arena_format(&self->pool, "%s%s", prefix, json_object_get_string(choice)), "");
}

static void offer_commands(completion *self, json_object *descriptions)
{
    each_entry(name, description, descriptions)
        if (!strchr(name, ' '))
            offer(self, name, member_text(description, "summary"));
}

static void offer_flags(completion *self)
{
    const char *equals = strchr(self->typed, '=');
    if (equals) {
        const char *flag = arena_strdup(&self->pool, (slice){self->typed, equals - self->typed});
        offer_choices(self, arena_format(&self->pool, "%s=", flag), member(self->options, flag));
        return;
    }
    each_entry(flag, schema, self->options) {
        bool is_on = option_is_switch(schema) && member_bool(schema, "default");
        offer(self, flag, member_text(schema, "description"));
        if (is_on)
            offer(self, arena_format(&self->pool, "--no-%s", flag + strlen("--")), "");
    }
    if (!self->command)
        offer(self, "--version", "");
}

static void offer_arguments(completion *self)
{
    json_object *actions = catalog_actions(self->catalog, self->name);
    offer_commands(self, actions);
    json_object_put(actions);

    each_item(name, member(self->command, "positional"))
        if (name_index - 1 == self->positionals)
            offer_choices(self, "",
                          member(command_options(self->command), json_object_get_string(name)));
    if (strcmp(self->name, "call") == 0 && !self->positionals)
        for (const method *const *verb = api_methods; *verb; verb++)
            offer(self, api_name(*verb), "");
}

static void allow_options(completion *self, json_object *schemas)
{
    each_entry(name, schema, schemas) {
        char *kebab = api_spell(name, SPELLING_KEBAB);
        json_object_object_add(self->options, arena_format(&self->pool, "--%s", kebab),
                               json_object_get(schema));
        free(kebab);
    }
}

/* Takes in a word that precedes the one being typed. */
static void read_word(completion *self, const char *word)
{
    const char *name = self->command ? arena_format(&self->pool, "%s %s", self->name, word) : word;
    if (self->awaited) {
        self->awaited = NULL;
    } else if (!self->are_positional && slice_starts_with(slice_of(word), "--")) {
        json_object *schema = member(self->options, word);
        self->awaited = option_is_switch(schema) ? NULL : schema;
        self->are_positional = strcmp(word, "--") == 0;
    } else if (member(self->catalog, name)) {
        self->name = name;
        self->command = member(self->catalog, name);
        allow_options(self, command_options(self->command));
    } else if (self->command) {
        self->positionals++;
    }
}

exit_status run_complete(const invocation *call)
{
    completion self = {.catalog = catalog_all(), .options = json_object_new_object()};
    json_object *common = catalog_common_options(), *settings = catalog_settings();
    allow_options(&self, common);
    allow_options(&self, settings);

    /* The raw words are used, since the parsed parameter drops an empty last one. */
    int first = call->count && strcmp(call->words[0], "--") == 0;
    for (int i = first; i < call->count - 1; i++)
        read_word(&self, call->words[i]);
    self.typed = call->count > first ? call->words[call->count - 1] : "";

    if (self.awaited)
        offer_choices(&self, "", self.awaited);
    else if (*self.typed == '-' && !self.are_positional)
        offer_flags(&self);
    else if (self.command)
        offer_arguments(&self);
    else
        offer_commands(&self, self.catalog);

    json_object_put(settings);
    json_object_put(common);
    json_object_put(self.options);
    json_object_put(self.catalog);
    arena_free(&self.pool);
    return print_page(&self.out);
}
