#include "assist/agent/intent.h"

#include <ctype.h>

#include "base/hash.h"
#include "base/map.h"
#include "lang/language.h"

#define EDIT_VERBS                                                                            \
    "add change convert delete drop edit extend extract fix implement inline migrate modify " \
    "move optimise optimize patch refactor remove rename replace rewrite simplify split update"

/* After one of these, an edit verb is a noun ("the fix") or is forbidden ("dont change"). */
#define NOT_BEFORE_AN_ORDER "a an the this that my your our each any last no not dont never"

/* Phrases are spelled as in a reader's `prose`, with a bar after each. */
#define STATE_QUESTIONS                                                                        \
    "what next|whats next|what is next|what now|next step|next steps|what should i do|"        \
    "what should we do|whats left|what is left|am i done|are we done|are you done|is it done|" \
    "am i finished|are we finished|can i push|can we push|should i push|ready to push|"        \
    "safe to push|ok to push|can i commit|ready to commit|can i merge|ready to merge|"

/* The first skill with a phrase in the message is suggested. */
static const struct {
    const char *skill, *phrases;
} skill_rules[] = {
    {"impact-review", "what breaks|what would break|what will break|did i break|did we break|"
                      "blast radius|impact of|"},
    {"review", "review|"},
    {"onboarding", "onboard|onboarding|new to this|a tour|show me around|"},
    {"project-initializer", "agents.md|docs skeleton|"},
    {"clarify-document", "clarify|"},
    {"doc-first-planning", "write a plan|make a plan|plan how|plan the|plan a|design doc|"},
    {"project-load", "get your bearings|where were we|load the project|"},
    {"analysis", "how does|how do|how is|how are|who calls|what calls|"},
};

typedef struct {
    intent found;
    arena *pool;
    map seen;
    strbuf prose; /* The words outside code, in lower case, each between spaces. */
    bool cannot_be_order;
} reader;

static bool is_word_byte(char c)
{
    return isalnum((unsigned char)c) || (c & 0x80) || (c && strchr("_-./+$'", c));
}

static slice without_punctuation(slice word)
{
    while (word.len && strchr("'-", *word.ptr))
        word = slice_cut(word, 1, word.len);
    while (word.len && strchr("'-.", word.ptr[word.len - 1]))
        word.len--;
    if (slice_ends_with(word, "'s") && memchr(word.ptr, '.', word.len))
        word.len -= 2;
    return word;
}

static bool is_identifier(slice word)
{
    for (size_t i = 1; i < word.len; i++)
        if (word.ptr[i] == '_' ||
            (isupper((unsigned char)word.ptr[i]) && !isupper((unsigned char)word.ptr[i - 1])))
            return true;
    return false;
}

static void add_once(reader *self, text_vec *list, slice word)
{
    if (map_add(&self->seen, hash_text(word)))
        pool_push(self->pool, list, arena_strdup(self->pool, word));
}

static void read_prose(reader *self, slice word)
{
    size_t start = self->prose.len;
    for (size_t i = 0; i < word.len; i++)
        if (word.ptr[i] != '\'')
            strbuf_putc(&self->prose, tolower((unsigned char)word.ptr[i]));
    slice plain = slice_cut(strbuf_slice(&self->prose), start, self->prose.len);
    self->found.edits |= !self->cannot_be_order && slice_among(plain, EDIT_VERBS);
    self->cannot_be_order = slice_among(plain, NOT_BEFORE_AN_ORDER);
    strbuf_putc(&self->prose, ' ');
}

static void read_word(reader *self, slice word, bool is_code, bool is_called)
{
    const language *lang = language_for_path(word);
    if (lang && !lang->is_manifest)
        add_once(self, &self->found.paths, word);
    else if (is_code || is_called || is_identifier(word))
        add_once(self, &self->found.names, word);
    if (!is_code)
        read_prose(self, word);
}

/* Replaces the typographic quotes and dashes that keyboards and editors put for plain ones. */
static strbuf with_plain_marks(slice text)
{
    static const char *const marks[][2] = {{"’", "'"}, {"‘", "'"}, {"“", " "},       {"”", " "},
                                           {"—", " "}, {"…", " "}, {"\xC2\xA0", " "}};
    strbuf plain = {0};
    while (text.len) {
        size_t i = *text.ptr & 0x80 ? 0 : COUNT_OF(marks);
        while (i < COUNT_OF(marks) && !slice_starts_with(text, marks[i][0]))
            i++;
        bool is_mark = i < COUNT_OF(marks);
        strbuf_putc(&plain, is_mark ? *marks[i][1] : *text.ptr);
        text = slice_cut(text, is_mark ? strlen(marks[i][0]) : 1, text.len);
    }
    return plain;
}

static bool says_any(const reader *self, const char *phrases)
{
    slice rest = slice_of(phrases);
    for (slice phrase; slice_next(&rest, '|', &phrase);)
        if (slice_contains(strbuf_slice(&self->prose),
                           arena_format(self->pool, " %.*s ", SLICE_ARGS(phrase))))
            return true;
    return false;
}

intent intent_of(arena *pool, slice message)
{
    reader self = {.pool = pool};
    strbuf plain = with_plain_marks(message);
    strbuf_putc(&self.prose, ' ');
    bool is_code = false; /* A fence's three backticks toggle it as one does. */
    for (const char *at = strbuf_text(&plain); *at;) {
        const char *start = at;
        while (is_word_byte(*at))
            at++;
        slice word = without_punctuation((slice){start, at - start});
        if (word.len)
            read_word(&self, word, is_code, *at == '(');
        bool ends_clause = *at != ' ' || (at > start && at[-1] == '.');
        self.cannot_be_order &= !ends_clause;
        is_code ^= *at == '`';
        at += *at != '\0';
    }

    self.found.asks_state = says_any(&self, STATE_QUESTIONS);
    for (size_t i = 0; i < COUNT_OF(skill_rules) && !self.found.skill; i++)
        if (says_any(&self, skill_rules[i].phrases))
            self.found.skill = skill_rules[i].skill;
    strbuf_free(&plain);
    strbuf_free(&self.prose);
    map_free(&self.seen);
    return self.found;
}
