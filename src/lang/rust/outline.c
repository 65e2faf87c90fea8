/* outline.c: blanks what a dependency's file does not offer to other crates.
 *
 * That is bodies and values, what the target does not build, and private functions, constants and
 * fields. The last would also hide their public namesakes behind a `Deref` or in a trait, since
 * visibility is not checked later. */
#include "lang/rust/modules.h"
#include "lang/rust/tokens.h"

enum {
    MAX_NESTING = 64 /* Of modules and wrapper macros. */
};

typedef struct {
    char *text;
    rust_lexer lexer; /* Over `text`, which changes only behind it. */
    rust_token next;
    uint32_t end; /* Of the last token that was taken. */
    int depth;
} outliner;

/* What stands before an item or a field. */
typedef struct {
    uint32_t start; /* With its comments. */
    rust_truth built;
    bool is_public, is_exported_macro;
} preamble;

static bool next_is(const outliner *o, const char *words)
{
    return slice_among(slice_cut(o->lexer.text, o->next.start, o->next.end), words);
}

static bool is_done(const outliner *o)
{
    return o->next.kind == TOKEN_END || o->next.kind == TOKEN_CLOSE;
}

/* A doc is read from the file by its place, so its lines become one empty comment that keeps that.
 */
static void empty_comments(outliner *o)
{
    slice gap = slice_trim(slice_cut(o->lexer.text, o->end, o->next.start));
    if (slice_contains(gap, "/*"))
        return;
    const char *doc = slice_find(gap, SLICE("///"));
    size_t start = gap.ptr - o->text, end = start + gap.len;
    blank_bytes(o->text, start, end);
    if (doc && o->text + end - doc >= 4 && o->text[end - 2] != '\n') {
        o->text[doc - o->text] = o->text[end - 1] = '/';
        o->text[doc - o->text + 1] = o->text[end - 2] = '*';
    }
}

static rust_token take(outliner *o)
{
    rust_token taken = o->next;
    o->end = taken.end;
    o->next = rust_next_token(&o->lexer);
    return taken;
}

/* Takes a token or a whole group. */
static span take_tree(outliner *o)
{
    uint32_t start = o->next.start;
    for (int depth = 0; o->next.kind != TOKEN_END;) {
        rust_token taken = take(o);
        depth += (taken.kind == TOKEN_OPEN) - (taken.kind == TOKEN_CLOSE);
        if (depth <= 0)
            break;
    }
    return (span){start, o->end};
}

/* Takes all up to one of `marks`, and says whether that had a `for`. Neither counts in `<...>`. */
static bool take_until(outliner *o, const char *marks)
{
    bool has_for = false;
    for (int angles = 0; !is_done(o) && o->next.mark != ';';) {
        if (angles <= 0 && char_is_among(o->next.mark, marks))
            break;
        bool is_arrow = o->next.start && o->text[o->next.start - 1] == '-';
        angles += (o->next.mark == '<') - (o->next.mark == '>' && !is_arrow);
        has_for |= !angles && o->next.kind == TOKEN_FOR;
        take_tree(o);
    }
    return has_for;
}

static void empty_group(outliner *o)
{
    span group = take_tree(o);
    blank_bytes(o->text, group.start + 1, group.end - 1);
}

static preamble take_preamble(outliner *o)
{
    preamble found = {o->end, RUST_HOLDS};
    for (empty_comments(o); o->next.mark == '#'; empty_comments(o)) {
        take(o);
        bool is_inner = o->next.mark == '!' && take(o).mark;
        span group = o->next.mark == '[' ? take_tree(o) : (span){0};
        slice attribute = slice_cut(o->lexer.text, group.start + 1, group.end);
        found.is_exported_macro |= slice_starts_with(attribute, "macro_export");
        if (slice_starts_with(attribute, "cfg(")) {
            char *predicate = cg_strndup(attribute.ptr, attribute.len);
            rust_truth own = rust_holds_in_dependency(slice_of(predicate));
            free(predicate);
            found.built = MIN(found.built, own);
        }
        while (is_inner && found.built == RUST_FAILS && !is_done(o))
            take_tree(o);
    }
    if (o->next.kind == TOKEN_PUB) {
        take(o);
        found.is_public = o->next.mark != '(';
    }
    return found;
}

static void outline_items(outliner *o, bool are_public);

static void outline_body(outliner *o, bool are_public)
{
    if (o->depth == MAX_NESTING) {
        empty_group(o);
        return;
    }
    take(o);
    o->depth++;
    outline_items(o, are_public);
    o->depth--;
    take(o);
}

static void outline_fields(outliner *o)
{
    for (take(o); !is_done(o);) {
        preamble field = take_preamble(o);
        take_until(o, ",");
        if (!is_done(o))
            take(o);
        if (!field.is_public || field.built == RUST_FAILS)
            blank_bytes(o->text, field.start, o->end);
    }
    take(o);
}

/* The `if #[cfg(a)] { ... } else { ... }` of `cfg_if!`. */
static void outline_branches(outliner *o, bool are_public)
{
    for (bool is_settled = false; o->next.kind == TOKEN_IF || o->next.kind == TOKEN_ELSE;) {
        while (o->next.kind == TOKEN_IF || o->next.kind == TOKEN_ELSE)
            take(o);
        preamble branch = take_preamble(o);
        if (o->next.mark != '{')
            return;
        if (is_settled || branch.built == RUST_FAILS)
            empty_group(o);
        else
            outline_body(o, are_public);
        is_settled |= branch.built == RUST_HOLDS;
    }
}

/* Takes the rest of an item that has no body. A constant loses its value. */
static void outline_statement(outliner *o, bool has_value)
{
    take_until(o, has_value ? "=" : "");
    uint32_t value = o->next.start;
    while (!is_done(o) && o->next.mark != ';')
        take_tree(o);
    blank_bytes(o->text, value, o->end);
}

/* These take an item up to its semicolon, if it has one, and say whether it is to be kept. */

static bool outline_macro(outliner *o, const preamble *before, bool are_public)
{
    bool is_definition = next_is(o, "macro_rules");
    while (!is_done(o) && o->next.kind != TOKEN_OPEN && o->next.mark != ';')
        take(o);
    bool is_wrapper = !is_definition && o->next.mark == '{' && o->end && o->text[o->end - 1] == '!';
    if (is_wrapper)
        outline_body(o, are_public);
    else if (o->next.kind == TOKEN_OPEN)
        empty_group(o);
    return is_wrapper || before->is_exported_macro;
}

static bool outline_item(outliner *o, const preamble *before, bool are_public)
{
    bool is_public = are_public || before->is_public, has_value = false, is_foreign = false;
    while (o->next.kind == TOKEN_MODIFIER || o->next.kind == TOKEN_LITERAL || o->next.mark == '(' ||
           next_is(o, "const static extern default safe auto")) {
        has_value |= next_is(o, "const static");
        is_foreign |= o->next.kind == TOKEN_EXTERN;
        take_tree(o);
    }
    rust_token_kind kind = o->next.kind;
    if ((has_value && kind != TOKEN_FN) || next_is(o, "use type crate")) {
        outline_statement(o, has_value);
        return is_public || !has_value;
    }
    bool has_fields = next_is(o, "struct union"), is_trait = next_is(o, "trait");
    if (!has_fields && !rust_kind_starts_item(kind) && !is_foreign)
        return outline_macro(o, before, are_public);

    bool is_impl = next_is(o, "impl"), is_enum = next_is(o, "enum");
    bool is_for_trait = take_until(o, "{") && is_impl;
    if (o->next.mark != '{')
        return is_public || kind != TOKEN_FN;
    if (kind == TOKEN_FN)
        empty_group(o);
    else if (has_fields)
        outline_fields(o);
    else if (is_enum)
        take_tree(o);
    else
        outline_body(o, is_trait || is_for_trait);
    return is_public || kind != TOKEN_FN;
}

static void outline_items(outliner *o, bool are_public)
{
    while (!is_done(o)) {
        if (o->next.kind == TOKEN_IF) {
            outline_branches(o, are_public);
            continue;
        }
        preamble before = take_preamble(o);
        bool is_kept = outline_item(o, &before, are_public);
        if (o->next.mark == ';')
            take(o);
        if (!is_kept || before.built == RUST_FAILS)
            blank_bytes(o->text, before.start, o->end);
    }
}

void rust_keep_declarations(char *text, size_t len)
{
    outliner o = {0};
    o.text = text;
    rust_lexer_start(&o.lexer, (slice){text, len});
    for (take(&o); o.next.kind != TOKEN_END; take(&o))
        outline_items(&o, false);
}
