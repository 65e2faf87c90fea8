#include "vcs/gitconfig.h"

#include <ctype.h>

#include "base/hash.h"
#include "base/text.h"
#include "system/file.h"
#include "system/paths.h"
#include "vcs/ignore.h"

enum {
    MAX_FILE_BYTES = 16 << 20,
    MAX_INCLUDE_DEPTH = 10, /* As in git. */
    MAX_FILES = 1000,       /* Files that include each other several times would take for ever. */
};

typedef struct {
    gitconfig *out;
    const worktree *tree;
    const gitconfig_observer *observer;
    const gitconfig *remotes; /* An earlier reading, for conditions on the remotes' URLs. */
    bool needs_remotes;
    bool is_local;
    unsigned depth, files;
} loader;

static void read_file(loader *self, const char *path);

/* Places. */

static const char *variable_or(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

const char *gitconfig_expand_path(arena *pool, const char *path)
{
    bool is_in_home = path[0] == '~' && (path[1] == '/' || !path[1]);
    return arena_format(pool, "%s%s", is_in_home ? variable_or("HOME", "") : "", path + is_in_home);
}

static const char *in_user_folder(arena *pool, const char *name)
{
    const char *folder = variable_or("XDG_CONFIG_HOME", gitconfig_expand_path(pool, "~/.config"));
    return arena_format(pool, "%s/git/%s", folder, name);
}

static const char *seen_from(arena *pool, slice folder, const char *path)
{
    return path_seen_from(pool, folder, gitconfig_expand_path(pool, path));
}

static const char *resolved(arena *pool, const char *path)
{
    path_buffer real;
    return path_resolve(real, path) ? arena_strdup(pool, slice_of(real)) : path;
}

static bool read_text(loader *self, const char *path, strbuf *out)
{
    if (self->observer)
        self->observer->will_read(self->observer->context, path);
    return file_read(out, path, MAX_FILE_BYTES, NULL) == CG_OK;
}

/* Includes. */

static bool take_prefix(const char **text, const char *prefix)
{
    bool has_it = slice_starts_with(slice_of(*text), prefix);
    *text += has_it ? strlen(prefix) : 0;
    return has_it;
}

static const char *with_contents(arena *pool, const char *pattern)
{
    return slice_ends_with(slice_of(pattern), "/") ? arena_format(pool, "%s**", pattern) : pattern;
}

static bool git_dir_matches(loader *self, const char *pattern, const char *file, bool any_case)
{
    arena *pool = &self->out->pool;
    if (take_prefix(&pattern, "~/"))
        pattern = arena_format(pool, "%s/%s", resolved(pool, variable_or("HOME", "")), pattern);
    else if (take_prefix(&pattern, "./"))
        pattern = seen_from(pool, path_folder(slice_of(resolved(pool, file))), pattern);
    else if (!path_is_absolute(pattern))
        pattern = arena_format(pool, "**/%s", pattern);
    return glob_matches(with_contents(pool, pattern), self->tree->git_dir, any_case);
}

static bool branch_matches(loader *self, const char *pattern)
{
    arena *pool = &self->out->pool;
    strbuf text = {0};
    read_text(self, arena_format(pool, "%s/HEAD", self->tree->git_dir), &text);
    const char *head = arena_strdup(pool, slice_trim(strbuf_slice(&text)));
    strbuf_free(&text);
    return take_prefix(&head, "ref: refs/heads/") &&
           glob_matches(with_contents(pool, pattern), head, false);
}

static bool remote_matches(loader *self, const char *pattern)
{
    self->needs_remotes = !self->remotes;
    if (!self->remotes)
        return false;
    vec_each(entry, &self->remotes->entries)
        if (gitconfig_subsection(entry, "remote", "url").ptr && entry->value &&
            glob_matches(pattern, entry->value, false))
            return true;
    return false;
}

static bool is_include(loader *self, const gitconfig_entry *entry, const char *file)
{
    slice written = gitconfig_subsection(entry, "includeif", "path");
    if (!written.ptr)
        return strcmp(entry->name, "include.path") == 0;
    const char *condition = arena_strdup(&self->out->pool, written);
    if (take_prefix(&condition, "gitdir:"))
        return git_dir_matches(self, condition, file, false);
    if (take_prefix(&condition, "gitdir/i:"))
        return git_dir_matches(self, condition, file, true);
    if (take_prefix(&condition, "onbranch:"))
        return branch_matches(self, condition);
    return take_prefix(&condition, "hasconfig:remote.*.url:") && remote_matches(self, condition);
}

static void add_entry(loader *self, slice written, const char *value, const char *file)
{
    char *name = arena_strdup(&self->out->pool, written);
    const char *first_dot = strchr(name, '.'), *last_dot = strrchr(name, '.');
    if (!first_dot)
        return;
    for (char *at = name; *at; at++)
        if (at < first_dot || at > last_dot)
            *at = (char)tolower((unsigned char)*at);

    gitconfig_entry entry = {name, value, self->is_local};
    vec_push(&self->out->entries, entry);
    if (value && self->depth <= MAX_INCLUDE_DEPTH && is_include(self, &entry, file))
        read_file(self, seen_from(&self->out->pool, path_folder(slice_of(file)), value));
}

/* Syntax. Each function returns the place after what it has read, or NULL for an error. */

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t\r");
}

static const char *parse_section(const char *at, strbuf *name)
{
    strbuf_truncate(name, 0);
    for (; isalnum((unsigned char)*at) || *at == '-' || *at == '.'; at++)
        strbuf_putc(name, (char)tolower((unsigned char)*at));
    at = skip_blanks(at);
    if (*at == '"') {
        strbuf_putc(name, '.');
        for (at++; *at != '"'; at++) {
            at += *at == '\\';
            if (!*at || *at == '\n')
                return NULL;
            strbuf_putc(name, *at);
        }
        at++;
    }
    strbuf_putc(name, '.');
    return *at == ']' ? at + 1 : NULL;
}

static const char *parse_escape(const char *at, strbuf *value)
{
    static const char written[] = "tbn\\\"", meant[] = "\t\b\n\\\"";
    at += at[0] == '\r' && at[1] == '\n';
    const char *known = *at ? strchr(written, *at) : NULL;
    if (known)
        strbuf_putc(value, meant[known - written]);
    return known || *at == '\n' ? at + 1 : NULL;
}

static const char *parse_value(const char *at, strbuf *value)
{
    bool is_quoted = false;
    size_t kept = 0; /* The length without closing blanks. */
    strbuf_truncate(value, 0);
    while (at && *at && *at != '\n' && (is_quoted || (*at != '#' && *at != ';'))) {
        char c = *at++;
        bool is_blank = !is_quoted && isspace((unsigned char)c);
        if (c == '\\')
            at = parse_escape(at, value);
        else if (c == '"')
            is_quoted = !is_quoted;
        else if (!is_blank || value->len)
            strbuf_putc(value, c);
        kept = is_blank ? kept : value->len;
    }
    strbuf_truncate(value, kept);
    return is_quoted ? NULL : at;
}

/* `name` holds the section, and is left so. */
static const char *parse_entry(loader *self, const char *at, strbuf *name, const char *file)
{
    size_t section_len = name->len;
    while (isalnum((unsigned char)*at) || *at == '-')
        strbuf_putc(name, *at++);
    at = skip_blanks(at);

    strbuf value = {0};
    bool has_value = *at == '=';
    if (has_value)
        at = parse_value(at + 1, &value);
    if (at)
        add_entry(self, strbuf_slice(name),
                  has_value ? arena_strdup(&self->out->pool, strbuf_slice(&value)) : NULL, file);
    strbuf_truncate(name, section_len);
    strbuf_free(&value);
    return at;
}

static void read_file(loader *self, const char *path)
{
    strbuf text = {0}, name = {0};
    bool is_read = self->files++ < MAX_FILES && read_text(self, path, &text);
    self->depth++;
    for (const char *at = text_without_bom(strbuf_slice(&text)).ptr; is_read && at && *at;) {
        if (isspace((unsigned char)*at))
            at++;
        else if (*at == '#' || *at == ';')
            at += strcspn(at, "\n");
        else if (*at == '[')
            at = parse_section(at + 1, &name);
        else
            at = isalpha((unsigned char)*at) ? parse_entry(self, at, &name, path) : NULL;
    }
    self->depth--;
    strbuf_free(&name);
    strbuf_free(&text);
}

/* The environment. */

static void read_numbered_variables(loader *self)
{
    arena *pool = &self->out->pool;
    long count = strtol(variable_or("GIT_CONFIG_COUNT", "0"), NULL, 10);
    for (long i = 0; i < count; i++) {
        const char *name = getenv(arena_format(pool, "GIT_CONFIG_KEY_%ld", i));
        const char *value = getenv(arena_format(pool, "GIT_CONFIG_VALUE_%ld", i));
        if (!name || !value)
            return;
        add_entry(self, slice_of(name), arena_strdup(pool, slice_of(value)), "");
    }
}

/* Loading. */

static bool means_true(const char *value)
{
    slice word = slice_of(value ? value : "true");
    return slice_is_any_case(word, "true") || slice_is_any_case(word, "yes") ||
           slice_is_any_case(word, "on") || strtol(word.ptr, NULL, 0);
}

static void read_all(loader *self)
{
    arena *pool = &self->out->pool;
    *self->out = (gitconfig){0};
    if (!means_true(variable_or("GIT_CONFIG_NOSYSTEM", "no")))
        read_file(self, variable_or("GIT_CONFIG_SYSTEM", "/etc/gitconfig"));
    const char *global = getenv("GIT_CONFIG_GLOBAL");
    if (!global)
        read_file(self, in_user_folder(pool, "config"));
    read_file(self, global ? global : gitconfig_expand_path(pool, "~/.gitconfig"));

    self->is_local = true;
    read_file(self, arena_format(pool, "%s/config", self->tree->common_dir));
    if (gitconfig_is_true(self->out, "extensions.worktreeconfig", false))
        read_file(self, arena_format(pool, "%s/config.worktree", self->tree->git_dir));
    self->is_local = false;
    read_numbered_variables(self);
}

void gitconfig_load(gitconfig *out, const worktree *tree, const gitconfig_observer *observer)
{
    loader first = {.out = out, .tree = tree, .observer = observer};
    read_all(&first);
    if (!first.needs_remotes)
        return;

    /* A remote may be set after the include that asks for it, so all is read once more. */
    gitconfig earlier = *out;
    read_all(&(loader){.out = out, .tree = tree, .observer = observer, .remotes = &earlier});
    gitconfig_free(&earlier);
}

void gitconfig_free(gitconfig *self)
{
    vec_free(&self->entries);
    arena_free(&self->pool);
}

/* Questions. */

uint64_t gitconfig_digest(const gitconfig *self)
{
    uint64_t digest = 0;
    vec_each(entry, &self->entries)
        digest = hash_mix(hash_mix(digest, hash_text(slice_of(entry->name))),
                          entry->value ? hash_text(slice_of(entry->value)) : 0);
    return digest;
}

static const gitconfig_entry *find(const gitconfig *self, const char *name)
{
    for (uint32_t i = self->entries.len; i--;)
        if (strcmp(self->entries.items[i].name, name) == 0)
            return &self->entries.items[i];
    return NULL;
}

const char *gitconfig_get(const gitconfig *self, const char *name)
{
    const gitconfig_entry *entry = find(self, name);
    return entry ? entry->value : NULL;
}

bool gitconfig_is_true(const gitconfig *self, const char *name, bool otherwise)
{
    const gitconfig_entry *entry = find(self, name);
    return entry ? means_true(entry->value) : otherwise;
}

slice gitconfig_subsection(const gitconfig_entry *entry, const char *section, const char *key)
{
    const char *start = entry->name, *end = strrchr(start, '.');
    bool fits = take_prefix(&start, section) && take_prefix(&start, ".") && start <= end &&
                strcmp(end + 1, key) == 0;
    return fits ? (slice){start, end - start} : (slice){0};
}

const char *gitconfig_user_file(const gitconfig *self, const worktree *tree, arena *pool,
                                const char *name, const char *usual)
{
    const char *path = gitconfig_get(self, name);
    return path ? seen_from(pool, slice_of(tree->top), path) : in_user_folder(pool, usual);
}
