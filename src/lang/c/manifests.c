/* manifests.c: reads `compile_commands.json` into metadata; see commands.h. */
#include "base/jsonc.h"
#include "base/pool_vec.h"
#include "lang/c/commands.h"

typedef struct {
    const char *path, *options;
} command;

bool c_is_command_file(slice path)
{
    return slice_among(path, C_COMMAND_FILES);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the hook may edit the text. */
cg_status c_check_commands(char *text, size_t len, cg_error *err)
{
    json_object *value;
    cg_status status = jsonc_parse(&value, (slice){text, len}, err);
    json_object_put(value);
    return status;
}

static const char *string_or_empty(json_object *value)
{
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : "";
}

static size_t length_of(json_object *list)
{
    return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
}

/* Splits a command at blanks, with quotes and backslashes as a shell has them. */
static void split_words(arena *pool, const char *line, text_vec *out)
{
    char *to = arena_alloc(pool, strlen(line) + 1);
    while (*(line += strspn(line, " \t\n"))) {
        pool_push(pool, out, to);
        for (char quote = 0; *line && (quote || !strchr(" \t\n", *line)); line++) {
            if (*line == '\\' && quote != '\'' && line[1])
                *to++ = *++line;
            else if (quote ? *line == quote : *line == '"' || *line == '\'')
                quote = quote ? '\0' : *line;
            else
                *to++ = *line;
        }
        to++;
    }
}

static const char *absolute(arena *pool, const char *folder, const char *path)
{
    bool is_absolute = path_is_absolute(path);
    return path_join(pool, slice_of(is_absolute ? "/" : folder), slice_of(path + is_absolute));
}

static void add_option(strbuf *out, arena *pool, int kind, const char *value, const char *folder)
{
    if (kind == OPTION_FOLDER || kind == OPTION_QUOTE_FOLDER) {
        value = absolute(pool, folder, value);
    } else if (kind == OPTION_DEFINE) {
        int name = (int)strcspn(value, "=");
        value = arena_format(pool, "%.*s %s", name, value, value[name] ? value + name + 1 : "1");
    }
    if (value && !strchr(value, '\n'))
        strbuf_printf(out, "%c%s\n", kind, value);
}

static const char *read_options(arena *pool, const text_vec *words, const char *folder)
{
    static const struct {
        const char *flag;
        int kind;
    } flags[] = {{"-I", OPTION_FOLDER},
                 {"-isystem", OPTION_FOLDER},
                 {"-iquote", OPTION_QUOTE_FOLDER},
                 {"-D", OPTION_DEFINE},
                 {"-U", OPTION_UNDEFINE}};
    strbuf options = {0};
    for (uint32_t at = 0; at < words->len; at++) {
        const char *word = words->items[at];
        for (size_t i = 0; i < COUNT_OF(flags); i++) {
            if (!slice_starts_with(slice_of(word), flags[i].flag))
                continue;
            const char *value = word + strlen(flags[i].flag);
            value = *value || at + 1 == words->len ? value : words->items[++at];
            add_option(&options, pool, flags[i].kind, value, folder);
        }
    }
    return pool_take(pool, &options);
}

static command read_command(arena *pool, json_object *entry)
{
    json_object *arguments = json_object_object_get(entry, "arguments");
    const char *folder = string_or_empty(json_object_object_get(entry, "directory"));
    text_vec words = {0};
    for (size_t i = 0; i < length_of(arguments); i++)
        pool_push(pool, &words, string_or_empty(json_object_array_get_idx(arguments, i)));
    if (!words.len)
        split_words(pool, string_or_empty(json_object_object_get(entry, "command")), &words);

    /* A relative folder is taken to start at the root. */
    folder = absolute(pool, "/", folder);
    const char *file = string_or_empty(json_object_object_get(entry, "file"));
    if (!folder)
        return (command){0};
    return (command){absolute(pool, folder, file), read_options(pool, &words, folder)};
}

/* Of the commands for one file, the order of their options picks one. */
static int compare_commands(const void *left, const void *right)
{
    const command *a = left, *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : strcmp(a->options, b->options);
}

void c_lower_commands(lowering *lx, const node *root)
{
    (void)root;
    json_object *entries;
    if (jsonc_parse(&entries, lx->prepared, NULL) != CG_OK)
        return;
    VEC(command) commands = {0};
    for (size_t i = 0; i < length_of(entries); i++) {
        command each = read_command(lx->pool, json_object_array_get_idx(entries, i));
        if (each.path)
            vec_push(&commands, each);
    }
    vec_sort(&commands, compare_commands);
    vec_each(each, &commands)
        add_metadata(lx, each->path, slice_of(each->options));
    vec_free(&commands);
    json_object_put(entries);
}
