/* ignore.c: a pattern is a list of parts, each matched against one name as a wildcard, where the
 * part `**` stands for any number of names. */
#include "vcs/ignore.h"

#include "base/path.h"
#include "base/text.h"
#include "base/vec.h"

typedef struct {
    slice head, tail; /* Literal text that a match starts and ends with, to refuse most at once. */
    slice parts;      /* Each ends in a NUL. */
    bool negated, folders_only;
    bool anchored; /* It matches the whole path, not the last name. */
} rule;

struct ignore_rules {
    const ignore_rules *outer;
    size_t base;
    const rule *items;
    uint32_t count;
    bool any_case;
};

static const char *next_part(const char *part)
{
    return part + strlen(part) + 1;
}

static void split_at_slashes(char *text, size_t len)
{
    for (char *slash = text; (slash = memchr(slash, '/', text + len - slash));)
        *slash = '\0';
}

static bool is_any_depth(const char *part)
{
    size_t stars = strspn(part, "*");
    return stars >= 2 && !part[stars];
}

/* The line without its CR, and without closing spaces that no backslash protects. */
static slice trim_line(slice line)
{
    line.len -= slice_ends_with(line, "\r");
    size_t kept = 0;
    for (size_t i = 0; i < line.len; i++) {
        if (line.ptr[i] == '\\')
            kept = ++i + 1;
        else if (line.ptr[i] != ' ')
            kept = i + 1;
    }
    return slice_cut(line, 0, kept);
}

static rule parse_rule(arena *pool, slice line)
{
    rule made = {.negated = slice_starts_with(line, "!")};
    line = slice_cut(line, made.negated, line.len);
    made.folders_only = slice_ends_with(line, "/");
    line.len -= made.folders_only;
    made.anchored = slice_contains(line, "/");
    line = slice_cut(line, slice_starts_with(line, "/"), line.len);

    /* A closing `**` matches what is inside a folder, but not the folder. */
    bool open_ended = made.anchored && is_any_depth(arena_strdup(pool, path_name(line)));
    slice text = slice_of(arena_format(pool, "%.*s%s", SLICE_ARGS(line), open_ended ? "/*" : ""));
    size_t tail = text.len;
    while (tail && !strchr("*?]\\/", text.ptr[tail - 1]))
        tail--;
    made.head = slice_cut(text, 0, strcspn(text.ptr, "*?[\\"));
    made.tail = slice_cut(text, tail, text.len);

    char *parts = arena_strdup(pool, text);
    split_at_slashes(parts, text.len);
    made.parts = (slice){parts, text.len + 1};
    return made;
}

const ignore_rules *ignore_parse(arena *pool, slice text, size_t base, const ignore_rules *outer)
{
    VEC(rule) rules = {0};
    text = text_without_bom(text);
    for (slice line; slice_next(&text, '\n', &line);) {
        line = trim_line(line);
        if (line.len && line.ptr[0] != '#')
            vec_push(&rules, parse_rule(pool, line));
    }
    if (!rules.len)
        return outer;

    ignore_rules made = {outer, base, arena_memdup(pool, rules.items, rules.len * sizeof(rule)),
                         rules.len, outer && outer->any_case};
    vec_free(&rules);
    return arena_memdup(pool, &made, sizeof made);
}

const ignore_rules *ignore_in_any_case(void)
{
    static const ignore_rules none = {.any_case = true};
    return &none;
}

static bool name_matches(const char *pattern, const char *name, bool any_case)
{
    return (any_case ? wildcard_matches_any_case : wildcard_matches)(pattern, name);
}

/* A mismatch goes back to the latest `**` only, so no pattern takes exponential time. */
static bool parts_match(slice parts, slice path, bool any_case)
{
    path_buffer names;
    if (path.len >= sizeof names)
        return false;
    memcpy(names, path.ptr, path.len + 1);
    split_at_slashes(names, path.len);

    const char *part = parts.ptr, *parts_end = parts.ptr + parts.len;
    const char *retry_part = NULL, *retry_name = NULL;
    for (const char *name = names; name <= names + path.len;) {
        if (part < parts_end && is_any_depth(part)) {
            retry_part = part = next_part(part);
            retry_name = name;
        } else if (part < parts_end && name_matches(part, name, any_case)) {
            part = next_part(part);
            name = next_part(name);
        } else if (retry_part) {
            part = retry_part;
            name = retry_name = next_part(retry_name);
        } else {
            return false;
        }
    }
    return part == parts_end;
}

static bool has_literal_ends(const rule *self, slice text)
{
    return (!self->head.len || text.ptr[0] == self->head.ptr[0]) &&
           slice_equals(slice_cut(text, text.len - self->tail.len, text.len), self->tail) &&
           slice_equals(slice_cut(text, 0, self->head.len), self->head);
}

static bool rule_fits(const rule *self, slice text, bool any_case)
{
    if (!any_case && !has_literal_ends(self, text))
        return false;
    return self->anchored ? parts_match(self->parts, text, any_case)
                          : name_matches(self->parts.ptr, text.ptr, any_case);
}

bool glob_matches(const char *pattern, const char *path, bool any_case)
{
    arena pool = {0};
    rule whole = parse_rule(&pool, slice_of(arena_format(&pool, "/%s", pattern)));
    bool matches = !whole.folders_only && rule_fits(&whole, slice_of(path), any_case);
    arena_free(&pool);
    return matches;
}

bool ignore_matches(const ignore_rules *rules, slice path, bool is_folder)
{
    slice name = path_name(path);
    for (; rules; rules = rules->outer) {
        slice below = slice_cut(path, rules->base, path.len);
        for (uint32_t i = rules->count; i--;) {
            const rule *each = &rules->items[i];
            if ((is_folder || !each->folders_only) &&
                rule_fits(each, each->anchored ? below : name, rules->any_case))
                return !each->negated;
        }
    }
    return false;
}
