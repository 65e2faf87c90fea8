#include "lang/rows.h"

#include <ctype.h>

#include "base/text.h"

enum {
    MAX_EXPANSIONS = 256 /* Of one word. Braces multiply, so a short one could mean millions. */
};

static bool next_word(slice *rest, slice *word)
{
    *rest = slice_trim(*rest);
    size_t end = 0;
    while (end < rest->len && !isspace((unsigned char)rest->ptr[end]))
        end++;
    *word = slice_cut(*rest, 0, end);
    *rest = slice_cut(*rest, end, rest->len);
    return end;
}

/* Adds each name that the braces in `word` stand for. False if they are unpaired or too many. */
static bool multiply(text_vec *out, arena *pool, const char *word, int *room)
{
    const char *open = strchr(word, '{'), *close = open ? strchr(open, '}') : NULL;
    if (--*room < 0 || (open && !close))
        return false;
    if (!open) {
        pool_push(pool, out, arena_strdup(pool, slice_of(word)));
        return true;
    }
    bool is_added = true;
    for (const char *start = open + 1; is_added && start <= close;
         start += strcspn(start, ",}") + 1) {
        char *one = cg_format("%.*s%.*s%s", (int)(open - word), word, (int)strcspn(start, ",}"),
                              start, close + 1);
        is_added = multiply(out, pool, one, room);
        free(one);
    }
    return is_added;
}

cg_status row_read(table_row *out, arena *pool, slice line, cg_error *err)
{
    *out = (table_row){0};
    line = slice_trim(line);
    if (!line.len || *line.ptr == '#')
        return CG_OK;

    /* An option may hold a colon, as a path does. */
    const char *spaced = slice_find(line, SLICE(" : "));
    const char *colon = spaced ? spaced + 1 : slice_find(line, SLICE(":"));
    size_t head = colon ? (size_t)(colon - line.ptr) : line.len;
    out->options = slice_cut(line, 0, head);
    out->rest = slice_trim(slice_cut(line, head + 1, line.len));
    if (!next_word(&out->options, &out->kind) || !out->rest.len)
        return cg_fail(err, CG_EINVAL, "it needs a kind, a colon and then names");
    out->options = slice_trim(out->options);
    for (slice rest = out->rest, word; next_word(&rest, &word);) {
        int room = MAX_EXPANSIONS;
        if (!multiply(&out->names, pool, arena_strdup(pool, word), &room))
            return cg_fail(err, CG_EINVAL, "braces must be paired and give under %d names",
                           MAX_EXPANSIONS);
    }
    return CG_OK;
}

bool row_next_option(slice *rest, slice *key, slice *value)
{
    if (!next_word(rest, key))
        return false;
    const char *sign = slice_find(*key, SLICE("="));
    *value = sign ? slice_cut(*key, sign + 1 - key->ptr, key->len) : (slice){0};
    key->len = sign ? (size_t)(sign - key->ptr) : key->len;
    return true;
}

int place_among(slice word, const char *words)
{
    int place = 0;
    for (slice rest = slice_of(words), next; slice_next(&rest, ' ', &next); place++)
        if (slice_equals(word, next))
            return place;
    return -1;
}

void add_word(arena *pool, const char **words, slice word)
{
    const char *before = *words ? *words : "";
    *words = arena_format(pool, "%s%s%.*s", before, *before ? " " : "", SLICE_ARGS(word));
}

row_pattern *pattern_new(arena *pool, const void *rule, const char *text)
{
    row_pattern *made = arena_alloc(pool, sizeof *made);
    *made = (row_pattern){rule, text + (*text == '~'), *text == '~'};
    slice glob = slice_of(made->glob), name = last_name(glob);
    slice qualifier = last_name(slice_cut(glob, 0, glob.len - name.len - (name.len < glob.len)));
    if (made->is_written && qualifier.len && isalpha((unsigned char)*qualifier.ptr) &&
        !slice_contains(qualifier, "*"))
        made->qualifier = hash_text(qualifier);
    return made;
}

void pattern_append(row_pattern **list, row_pattern *added)
{
    while (*list)
        list = &(*list)->next;
    *list = added;
}

void pattern_index_add(pattern_index *self, row_pattern *added)
{
    slice name = last_name(slice_of(added->glob));
    if (slice_contains(name, "*")) {
        pattern_append(&self->open_ended, added);
        return;
    }
    row_pattern *first = map_get_pointer(&self->by_name, hash_text(name));
    pattern_append(&first, added);
    map_put_pointer(&self->by_name, hash_text(name), first);
}

bool pattern_fits(const char *glob, const char *name)
{
    for (const char *rest = name; *rest; rest++) {
        if (wildcard_matches(glob, rest))
            return true;
        rest = strchr(glob, '.') ? strpbrk(rest, "./:") : NULL;
        if (!rest)
            break;
    }
    return false;
}
