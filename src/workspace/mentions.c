/* mentions.c: files are taken in a fixed order and the limits count work, not time, so a search
 * gives the same answer whatever is cached. */
#include "workspace/mentions.h"

#include <ctype.h>

#include "base/pool_vec.h"
#include "base/text.h"
#include "workspace/internal.h"
#include "workspace/redact.h"
#include "workspace/word_index.h"

enum {
    SNIFF_BYTES = 8000, /* As in git, a NUL among these makes a file binary. */
    FIRST_READ_BYTES = 1 << 16,
    MAX_TEXT_BYTES = 120,
    BYTES_BEFORE_NAME = 40,
    MAX_PROBES = 16, /* For more names than this, a file's words are gone through instead. */
};

/* A word that is sought. */
typedef struct {
    slice word;
    uint32_t files;
    VEC(mention) places[2]; /* In code, and in prose. */

    /* Its uses in the file being searched. */
    uint32_t count;
    text_word best;
} target;

typedef struct {
    workspace *base;
    mention_set *out;
    uint32_t max_places;
    VEC(target) targets;
    map by_key; /* A word's key to 1 more than its index in `targets`. */

    u32_vec met; /* The targets found in the file being searched. */
    strbuf text;
    uint64_t files_searched, bytes_searched;
} search;

static target *target_of(search *self, uint32_t key)
{
    uint64_t place = map_get(&self->by_key, key);
    return place ? &self->targets.items[place - 1] : NULL;
}

/* Source that was skipped for its NULs is mostly UTF-16, whose ASCII is left once they are gone. */
static void drop_nuls(strbuf *text)
{
    size_t kept = 0;
    for (size_t i = 0; i < text->len; i++)
        if (text->data[i] && (unsigned char)text->data[i] < 0xFE)
            text->data[kept++] = text->data[i];
    strbuf_truncate(text, kept);
}

static bool is_binary(const unread_entry *file, const strbuf *text)
{
    return file->type != FILE_TYPE_CODE &&
           text_check(slice_cut(strbuf_slice(text), 0, SNIFF_BYTES), NULL) != CG_OK;
}

/* Fills self->text, which stays empty for what is no text. False if the file has text that cannot
 * be had. A file that is not on disk may lie outside a sparse checkout. */
static bool read_file(search *self, const unread_entry *file)
{
    strbuf *text = &self->text;
    char *absolute = cg_format("%s/%s", self->base->root, file->path);
    cg_status status = file_read_start(text, absolute, FIRST_READ_BYTES, NULL);
    free(absolute);
    if (status == CG_ENOTFOUND || (text->len == FIRST_READ_BYTES && !is_binary(file, text)))
        status = workspace_read(self->base, file->path, MENTIONS_MAX_FILE_BYTES, text, NULL);
    if (is_binary(file, text)) {
        strbuf_truncate(text, 0);
        return true;
    }
    if (text_check(strbuf_slice(text), NULL) != CG_OK)
        drop_nuls(text);
    text_end_lines_in_lf(text);
    return status == CG_OK || status == CG_ENOTFOUND || status == CG_EINVAL;
}

static bool is_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* In configuration nothing but the dotted name is shown, as what stands beside it may be secret. */
static const char *dotted_name(arena *pool, slice line, slice word)
{
    const char *start = word.ptr, *end = word.ptr + word.len;
    while (start > line.ptr && word.ptr - start < MAX_TEXT_BYTES &&
           (isalnum((unsigned char)start[-1]) || start[-1] == '_' || start[-1] == '.'))
        start--;
    return arena_strdup(pool, (slice){start, end - start});
}

/* The cut falls at a space where there is one, so that it leaves no half of a secret. */
static const char *excerpt(arena *pool, slice line, slice word)
{
    line = slice_trim(line);
    size_t at = word.ptr - line.ptr,
           start = line.len > MAX_TEXT_BYTES && at > BYTES_BEFORE_NAME ? at - BYTES_BEFORE_NAME : 0;
    while (start && start < at && line.ptr[start - 1] != ' ')
        start++;
    strbuf safe = {0};
    strbuf_puts(&safe, start ? "..." : "");
    redact_append(&safe, slice_cut(line, start, start + 4 * MAX_TEXT_BYTES), MAX_TEXT_BYTES);
    return pool_take(pool, &safe);
}

static mention describe(search *self, const unread_entry *file, slice text, const target *found)
{
    arena *pool = &self->out->pool;
    slice word = found->best.text;
    mention place = {.path = arena_strdup(pool, slice_of(file->path)),
                     .line = 1,
                     .column = 1,
                     .count = found->count,
                     .looks_like_prose = found->best.looks_like_prose};
    const char *start = text.ptr;
    for (const char *end; (end = memchr(start, '\n', word.ptr - start)); start = end + 1)
        place.line++;
    for (const char *c = start; c < word.ptr; c++)
        place.column += !is_continuation(*c);

    slice rest = slice_cut(text, start - text.ptr, text.len), line = rest;
    slice_next(&rest, '\n', &line);
    place.text =
        file->type == FILE_TYPE_OTHER ? dotted_name(pool, line, word) : excerpt(pool, line, word);
    return place;
}

static bool wants_place(const search *self, const target *sought, bool in_prose)
{
    return sought->places[false].len + (in_prose ? sought->places[true].len : 0) < self->max_places;
}

static bool may_hold_target(const search *self, slice text)
{
    const slice only = self->targets.items[0].word;
    return self->targets.len > 1 || slice_find(text, only);
}

static void search_text(search *self, const unread_entry *file, slice text)
{
    if (!may_hold_target(self, text))
        return;
    self->met.len = 0;
    text_word word;
    for (size_t offset = 0; text_next_word(text, &offset, &word);) {
        target *sought = target_of(self, word_key(word.text));
        if (!sought || !slice_equals(sought->word, word.text))
            continue;
        if (!sought->count)
            vec_push(&self->met, sought - self->targets.items);
        if (!sought->count++ || (sought->best.looks_like_prose && !word.looks_like_prose))
            sought->best = word;
    }
    vec_each(index, &self->met) {
        target *found = &self->targets.items[*index];
        bool in_prose = found->best.looks_like_prose;
        if (wants_place(self, found, in_prose))
            vec_push(&found->places[in_prose], describe(self, file, text, found));
        found->files++;
        found->count = 0;
    }
}

static void list_met(search *self, const word_index *words)
{
    self->met.len = 0;
    if (self->targets.len <= MAX_PROBES) {
        for (uint32_t i = 0; i < self->targets.len; i++)
            if (word_index_find(words, word_key(self->targets.items[i].word)))
                vec_push(&self->met, i);
        return;
    }
    for (uint32_t i = 0; i < words->count; i++) {
        const target *sought = target_of(self, words->entries[i] & ~1u);
        if (sought)
            vec_push(&self->met, sought - self->targets.items);
    }
}

/* False if a place in the file is wanted, so that it must be read. */
static bool search_index(search *self, const word_index *words)
{
    list_met(self, words);
    vec_each(index, &self->met) {
        const target *found = &self->targets.items[*index];
        if (wants_place(self, found,
                        word_index_find(words, word_key(found->word)) == WORD_IN_PROSE))
            return false;
    }
    vec_each(index, &self->met)
        self->targets.items[*index].files++;
    return true;
}

static void remember_words(unread_file *file, slice text)
{
    word_index *none = NULL, *words = word_index_new(text);
    if (!atomic_compare_exchange_strong(&file->words, &none, words))
        free(words);
}

static bool search_file(search *self, unread_file *file)
{
    if (self->files_searched++ >= MENTIONS_MAX_FILES || self->bytes_searched >= MENTIONS_MAX_BYTES)
        return false;
    const word_index *words = file->words;
    if (words && search_index(self, words)) {
        self->bytes_searched += words->text_bytes;
        return true;
    }
    if (!read_file(self, &file->entry))
        return false;
    slice text = text_without_bom(strbuf_slice(&self->text));
    self->bytes_searched += text.len;
    if (!words && self->base->watcher)
        remember_words(file, text);
    search_text(self, &file->entry, text);
    return true;
}

static void search_files(search *self, const atomic_bool *cancelled)
{
    const unread_list *list = workspace_unread(self->base);
    mention_set *out = self->out;
    for (file_type type = FILE_TYPE_CODE; type <= FILE_TYPE_OTHER; type++) {
        vec_each(each, &list->files) {
            const unread_entry *file = &(*each)->entry;
            if (file->type != type || (file->kind != UNREAD_FILE && file->kind != UNREAD_SKIPPED) ||
                (cancelled && *cancelled))
                continue;
            if (!search_file(self, *each) && !out->unsearched++)
                out->first_unsearched = arena_strdup(&out->pool, slice_of(file->path));
        }
    }
    unread_list_release(list);
}

static name_mentions result_of(search *self, const target *found)
{
    uint32_t in_code = found->places[false].len,
             count = MIN(in_code + found->places[true].len, self->max_places);
    mention *places = arena_alloc(&self->out->pool, count * sizeof *places);
    for (uint32_t i = 0; i < count; i++)
        places[i] =
            i < in_code ? found->places[false].items[i] : found->places[true].items[i - in_code];
    return (name_mentions){found->files, places, count};
}

void mentions_find(mention_set *out, const view *current, const slice *names, uint32_t count,
                   uint32_t max_places, const atomic_bool *cancelled)
{
    *out = (mention_set){0};
    out->names = arena_alloc(&out->pool, count * sizeof *out->names);
    search self = {.base = view_workspace(current), .out = out, .max_places = max_places};
    for (uint32_t i = 0; i < count; i++) {
        slice word = longest_word(names[i]);
        if (word.len && !target_of(&self, word_key(word))) {
            vec_push(&self.targets, (target){.word = word});
            map_put(&self.by_key, word_key(word), self.targets.len);
        }
    }
    if (self.targets.len)
        search_files(&self, cancelled);
    for (uint32_t i = 0; i < count; i++) {
        const target *found = target_of(&self, word_key(longest_word(names[i])));
        if (found)
            out->names[i] = result_of(&self, found);
    }

    vec_each(each, &self.targets) {
        vec_free(&each->places[false]);
        vec_free(&each->places[true]);
    }
    vec_free(&self.targets);
    vec_free(&self.met);
    map_free(&self.by_key);
    strbuf_free(&self.text);
}

void mention_set_free(mention_set *self)
{
    arena_free(&self->pool);
}
