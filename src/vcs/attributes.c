/* attributes.c: the rules for a folder are a chain, from its last line back to the user's first.
 * The first rule on it that fits a file and names an attribute decides that attribute. */
#include "vcs/attributes.h"

#include <git2/blob.h>

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "system/file.h"
#include "vcs/ignore.h"

enum {
    MAX_FILE_BYTES = 100 << 20, /* As in git. */
    MAX_EXPANSIONS = 64,        /* Of macros, for one file. */
};

#define MACRO_PREFIX "[attr]"

static const char *const names[ATTRIBUTE_COUNT] = {
    "crlf", "diff", "working-tree-encoding", "eol", "filter", "ident", "text"};

typedef struct rule {
    const struct rule *weaker;
    const ignore_rules *pattern;
    const char *settings; /* Separated by spaces. */
} rule;

struct attributes {
    git_repository *repository;
    const worktree *tree;
    const gitconfig *settings;
    const ignore_rules *no_patterns;
    const rule *top, *private_rules; /* The latter are those of info/attributes, the strongest. */
    bool has_started;
    map staged;  /* By the hash of a folder: its git_oid. */
    map folders; /* By the hash of a folder: its chain, which is never NULL. */
    map macros;  /* By the hash of a name: its settings. */
    arena pool;
};

attributes *attributes_new(git_repository *repository, const worktree *tree,
                           const gitconfig *settings)
{
    attributes *self = cg_calloc(1, sizeof *self);
    *self = (attributes){repository, tree, settings};
    if (gitconfig_is_true(settings, "core.ignorecase", false))
        self->no_patterns = ignore_in_any_case();
    map_put_pointer(&self->macros, hash_text(SLICE("binary")), "-diff -text");
    return self;
}

void attributes_free(attributes *self)
{
    map_free(&self->staged);
    map_free(&self->folders);
    map_free(&self->macros);
    arena_free(&self->pool);
    free(self);
}

void attributes_note_staged(attributes *self, slice path, const git_oid *blob)
{
    map_put_pointer(&self->staged, hash_text(path_folder(path)),
                    arena_memdup(&self->pool, blob, sizeof *blob));
}

/* Reading. */

/* Reads a pattern that is quoted as a string is in C. `at` follows its opening quote. */
static const char *take_quoted(const char *at, strbuf *out)
{
    for (; *at && *at != '"'; at++) {
        if (*at == '\\' && strspn(at + 1, "01234567") >= 3) {
            strbuf_putc(out, (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0')));
            at += 3;
        } else if (*at == '\\' && at[1]) {
            strbuf_putc(out, (char)(*++at == 't' ? '\t' : *at));
        } else {
            strbuf_putc(out, *at);
        }
    }
    return at + (*at == '"');
}

static const rule *parse_line(attributes *self, char *line, size_t base, const rule *weaker)
{
    for (char *blank = line; (blank = strpbrk(blank, "\t\r"));)
        *blank = ' ';
    strbuf pattern = {0};
    const char *rest = *line == '"' ? take_quoted(line + 1, &pattern) : line + strcspn(line, " ");
    if (*line != '"')
        strbuf_add(&pattern, (slice){line, rest - line});

    slice text = strbuf_slice(&pattern);
    if (slice_starts_with(text, MACRO_PREFIX)) {
        if (!base)
            map_put_pointer(&self->macros,
                            hash_text(slice_cut(text, strlen(MACRO_PREFIX), text.len)), rest);
    } else if (text.len && !strchr("#!", *line)) {
        rule made = {weaker, ignore_parse(&self->pool, text, base, self->no_patterns), rest};
        weaker = arena_memdup(&self->pool, &made, sizeof made);
    }
    strbuf_free(&pattern);
    return weaker;
}

static const rule *parse(attributes *self, slice text, size_t base, const rule *weaker)
{
    text = text_without_bom(text);
    for (slice line; slice_next(&text, '\n', &line);)
        weaker = parse_line(self, arena_strdup(&self->pool, slice_trim(line)), base, weaker);
    return weaker;
}

static const rule *read_file(attributes *self, const char *path, size_t base, const rule *weaker)
{
    strbuf text = {0};
    if (file_read(&text, path, MAX_FILE_BYTES, NULL) == CG_OK)
        weaker = parse(self, strbuf_slice(&text), base, weaker);
    strbuf_free(&text);
    return weaker;
}

/* A linked attributes file is passed over, as git does. */
static const rule *read_folder(attributes *self, slice folder, const rule *weaker)
{
    size_t base = folder.len ? folder.len + 1 : 0;
    const char *path =
        arena_format(&self->pool, "%s/%.*s/" ATTRIBUTES_FILE, self->tree->top, SLICE_ARGS(folder));
    if (file_lstat(path).kind == PATH_FILE)
        return read_file(self, path, base, weaker);

    const git_oid *staged = map_get_pointer(&self->staged, hash_text(folder));
    git_blob *blob = NULL;
    if (staged && git_blob_lookup(&blob, self->repository, staged) == 0)
        weaker =
            parse(self, (slice){git_blob_rawcontent(blob), git_blob_rawsize(blob)}, base, weaker);
    git_blob_free(blob);
    return weaker;
}

/* The files are read weakest first, so that a stronger definition of a macro replaces it. */
static void start(attributes *self)
{
    static const rule none = {.settings = ""};
    const char *own = gitconfig_user_file(self->settings, self->tree, &self->pool,
                                          "core.attributesfile", "attributes");
    const rule *outer = read_file(self, own, 0, read_file(self, "/etc/gitattributes", 0, &none));
    self->top = read_folder(self, SLICE(""), outer);
    self->private_rules = read_file(
        self, arena_format(&self->pool, "%s/info/attributes", self->tree->common_dir), 0, NULL);
    self->has_started = true;
}

static const rule *chain_of(attributes *self, slice folder)
{
    const rule *chain = folder.len ? map_get_pointer(&self->folders, hash_text(folder)) : self->top;
    if (!chain) {
        chain = read_folder(self, folder, chain_of(self, path_folder(folder)));
        map_put_pointer(&self->folders, hash_text(folder), chain);
    }
    return chain;
}

/* Looking up. */

typedef struct {
    attribute_values values; /* NULL until one is decided. */
    map macros;              /* Those that are decided. */
} lookup;

/* The last setting of a line is the strongest. */
static void apply(attributes *self, lookup *state, slice settings)
{
    while ((settings = slice_trim(settings)).len) {
        const char *space = slice_find_last(settings, ' ');
        slice value = slice_cut(settings, space ? space + 1 - settings.ptr : 0, settings.len), name;
        settings.len -= value.len;
        char sign = *value.ptr;
        bool has_value = slice_contains(value, "=");
        value = slice_cut(value, sign == '-' || sign == '!', value.len);
        if (!slice_next(&value, '=', &name))
            continue;

        for (attribute i = 0; i < ATTRIBUTE_COUNT; i++)
            if (!state->values.of[i] && slice_is(name, names[i]))
                state->values.of[i] = sign == '!'   ? ""
                                      : sign == '-' ? ATTRIBUTE_UNSET
                                      : has_value   ? arena_strdup(&self->pool, value)
                                                    : ATTRIBUTE_SET;
        const char *macro = map_get_pointer(&self->macros, hash_text(name));
        if (macro && state->macros.len < MAX_EXPANSIONS &&
            map_add(&state->macros, hash_text(name)) && sign != '-' && sign != '!' && !has_value)
            apply(self, state, slice_of(macro));
    }
}

attribute_values attributes_of(attributes *self, const char *path)
{
    if (!self->has_started)
        start(self);
    lookup state = {0};
    const rule *chains[] = {self->private_rules, chain_of(self, path_folder(slice_of(path)))};
    for (size_t i = 0; i < COUNT_OF(chains); i++)
        for (const rule *each = chains[i]; each; each = each->weaker)
            if (ignore_matches(each->pattern, slice_of(path), false))
                apply(self, &state, slice_of(each->settings));
    for (attribute i = 0; i < ATTRIBUTE_COUNT; i++)
        state.values.of[i] = state.values.of[i] ? state.values.of[i] : "";
    map_free(&state.macros);
    return state.values;
}
