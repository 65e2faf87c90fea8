/* outline.c: blanks what a dependency's file does not declare to other packages. */
#include "lang/common/tokenizer.h"
#include "lang/go/modules.h"

typedef struct {
    char *text;
    tokenizer reader;
    lexeme now;
} outliner;

static slice spelling(const outliner *o)
{
    return (slice){o->text + o->now.at.start, o->now.at.end - o->now.at.start};
}

static bool is_mark(const outliner *o, const char *marks)
{
    return o->now.kind == LEXEME_MARK && char_is_among(o->text[o->now.at.start], marks);
}

/* A comment keeps its marks, so that it still has its place. */
static bool advance(outliner *o)
{
    while (tokenizer_next(&o->reader, &o->now)) {
        if (o->now.kind != LEXEME_COMMENT)
            return true;
        if (slice_starts_with(spelling(o), "//"))
            blank_bytes(o->text, o->now.at.start + strlen("//"), o->now.at.end);
    }
    o->now = (lexeme){.kind = LEXEME_LINE_END, .at = {o->now.at.end, o->now.at.end}};
    return false;
}

/* From an opening bracket, moves to the one that closes it. Elsewhere it stays. */
static void skip_brackets(outliner *o)
{
    for (uint32_t depth = is_mark(o, "([{"); depth && advance(o);)
        depth += is_mark(o, "([{") - is_mark(o, ")]}");
}

/* From `func`, moves to the name; or if that is not exported, blanks the whole function. */
static void drop_unless_exported(outliner *o)
{
    uint32_t start = o->now.at.start;
    if (advance(o) && is_mark(o, "(")) {
        skip_brackets(o);
        advance(o);
    }
    if (o->now.kind != LEXEME_WORD || go_is_exported(spelling(o)))
        return;
    while (advance(o) && o->now.kind != LEXEME_LINE_END)
        skip_brackets(o);
    blank_bytes(o->text, start, o->now.at.start);
}

/* Braces hold declarations only after `struct` and `interface`; others hold code or data. */
static void drop_bodies(outliner *o)
{
    for (bool opens_type = false; advance(o);) {
        uint32_t start = o->now.at.start;
        if (is_mark(o, "{") && !opens_type) {
            skip_brackets(o);
            blank_bytes(o->text, start + 1, o->now.at.start);
        } else if (slice_is(spelling(o), "func") && o->text[start - 1] == '\n') {
            drop_unless_exported(o);
        }
        opens_type = slice_is(spelling(o), "struct") || slice_is(spelling(o), "interface");
    }
}

void go_keep_declarations(char *text, size_t len)
{
    outliner o = {text};
    tokenizer_start(&o.reader, (slice){text, len}, &language_go.lexical, TOKENIZER_NONE);
    while (tokenizer_next(&o.reader, &o.now) && o.now.kind != LEXEME_WORD)
        continue;
    if (!slice_is(spelling(&o), "package"))
        return;
    if (go_is_built_by_header((slice){text, o.now.at.start}))
        drop_bodies(&o);
    else
        blank_bytes(text, 0, len);
}
