#include "analysis/search/words.h"

#include <ctype.h>
#include <libstemmer.h>

#include "base/hash.h"

enum {
    MAX_WORD_BYTES = 64,   /* The rest of a longer word is not looked at. */
    MIN_ER_NOUN_BYTES = 6, /* A shorter word in -er, such as "user", is not stemmed as its verb. */
};

/* Flags in the values of `known`, above the 32 bits of the term. */
#define IS_KNOWN (UINT64_C(1) << 32)
#define IS_STOP (UINT64_C(1) << 33)

static const char stop_words[] =
    "a about an and are as at be been being but by can could did do does for from had has have how "
    "i if in into is it its me my of on or our s should so t than that the their them then there "
    "these they this those to was we were what when where which who why will with would you your";

/* Forms that the stemmer does not bring together, each before its verb. Questions are often put in
 * the passive, and names never are. */
static const char *const irregular[][2] = {
    {"added", "add"},     {"adding", "add"},    {"bound", "bind"},        {"built", "build"},
    {"caught", "catch"},  {"chosen", "choose"}, {"drawn", "draw"},        {"found", "find"},
    {"frozen", "freeze"}, {"held", "hold"},     {"hidden", "hide"},       {"kept", "keep"},
    {"made", "make"},     {"sent", "send"},     {"shown", "show"},        {"taken", "take"},
    {"thrown", "throw"},  {"written", "write"}, {"rewritten", "rewrite"}, {"rebuilt", "rebuild"},
};

void word_reader_free(word_reader *self)
{
    sb_stemmer_delete(self->stemmer);
    map_free(&self->known);
    strbuf_free(&self->scratch);
}

typedef enum {
    CHAR_OTHER,
    CHAR_LOWER, /* Also all that is not ASCII. */
    CHAR_UPPER,
    CHAR_DIGIT,
} char_class;

static char_class class_at(slice text, size_t at)
{
    unsigned char c = at < text.len ? text.ptr[at] : 0;
    if ((c >= 'a' && c <= 'z') || c >= 0x80)
        return CHAR_LOWER;
    return c >= 'A' && c <= 'Z' ? CHAR_UPPER : c >= '0' && c <= '9' ? CHAR_DIGIT : CHAR_OTHER;
}

static size_t end_of_run(slice text, size_t at, char_class wanted)
{
    while (at < text.len && class_at(text, at) == wanted)
        at++;
    return at;
}

bool word_next(slice *rest, slice *word)
{
    size_t start = end_of_run(*rest, 0, CHAR_OTHER);
    char_class first = class_at(*rest, start);
    size_t end = end_of_run(*rest, start, first);
    if (first == CHAR_UPPER && class_at(*rest, end) == CHAR_LOWER) {
        /* The last of several capitals starts the next word, except in a plural such as "URLs". */
        size_t lower_end = end_of_run(*rest, end, CHAR_LOWER);
        bool is_plural = slice_is(slice_cut(*rest, end, lower_end), "s");
        end = end - start == 1 || is_plural ? lower_end : end - 1;
    }
    *word = slice_cut(*rest, start, end);
    *rest = slice_cut(*rest, end, rest->len);
    return word->len;
}

uint32_t word_count(slice text)
{
    uint32_t count = 0;
    for (slice word; word_next(&text, &word);)
        count++;
    return count;
}

static void add_lowered(strbuf *out, slice word)
{
    for (size_t i = 0; i < MIN(word.len, MAX_WORD_BYTES); i++)
        strbuf_putc(out, (char)tolower((unsigned char)word.ptr[i]));
}

/* Maps irregular forms and nouns in -er to their verbs: "writer" is stemmed as "writed". */
static void regularise(strbuf *word)
{
    slice text = strbuf_slice(word);
    for (size_t i = 0; i < COUNT_OF(irregular); i++) {
        if (slice_is(text, irregular[i][0])) {
            strbuf_splice(word, 0, word->len, slice_of(irregular[i][1]));
            return;
        }
    }
    size_t singular = text.len - slice_ends_with(text, "s");
    if (singular >= MIN_ER_NOUN_BYTES && slice_ends_with(slice_cut(text, 0, singular), "er"))
        strbuf_splice(word, singular - 1, word->len, SLICE("d"));
}

static uint64_t stem_of(word_reader *self, slice first, slice second)
{
    strbuf *word = &self->scratch;
    strbuf_truncate(word, 0);
    add_lowered(word, first);
    add_lowered(word, second);
    bool is_stop = !second.len && slice_among(strbuf_slice(word), stop_words);
    regularise(word);

    /* The library fails only when out of memory. */
    if (!self->stemmer && !(self->stemmer = sb_stemmer_new("english", "UTF_8")))
        abort();
    const sb_symbol *stem =
        sb_stemmer_stem(self->stemmer, (const sb_symbol *)strbuf_text(word), (int)word->len);
    if (!stem)
        abort();
    uint32_t term = hash_text((slice){(const char *)stem, sb_stemmer_length(self->stemmer)});
    return IS_KNOWN | (is_stop ? IS_STOP : 0) | term;
}

static uint64_t look_up(word_reader *self, slice first, slice second)
{
    uint64_t *known =
        map_slot(&self->known,
                 second.len ? hash_mix(hash_text(first), hash_text(second)) : hash_text(first));
    return *known ? *known : (*known = stem_of(self, first, second));
}

void words_of_prose(word_reader *self, slice text, u32_vec *terms)
{
    for (slice word; word_next(&text, &word);) {
        uint64_t known = look_up(self, word, SLICE(""));
        if (!(known & IS_STOP))
            vec_push(terms, (uint32_t)known);
    }
}

void words_of_name(word_reader *self, slice name, u32_vec *terms)
{
    for (slice word; word_next(&name, &word);)
        vec_push(terms, (uint32_t)look_up(self, word, SLICE("")));
}

void word_pairs_of(word_reader *self, slice text, u32_vec *terms)
{
    for (slice word, previous = {0}; word_next(&text, &word); previous = word)
        if (previous.len)
            vec_push(terms, (uint32_t)look_up(self, previous, word));
}

uint32_t words_fold(slice name)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < name.len; i++)
        if (class_at(name, i) != CHAR_OTHER)
            hash = hash_mix(hash, tolower((unsigned char)name.ptr[i]));
    return hash;
}
