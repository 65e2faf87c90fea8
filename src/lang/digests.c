/* digests.c: lists a file's tokens, drops mere formatting, and hashes the rest by their symbol. */
#include "lang/digests.h"

#include "base/hash.h"
#include "base/text.h"
#include "lang/common/tokenizer.h"

enum {
    NO_TOKEN = UINT32_MAX
};

typedef struct {
    lexeme_kind kind;
    span at, content;
    decl_id owner;
    uint32_t opener; /* The innermost bracket around it; for a closer, its partner. */
    uint32_t block;  /* If it starts a statement where indentation counts: 1 + its depth. */
    bool starts_line, is_dropped;
    bool holds_comma; /* For an opener: a comma that is not trailing stands right inside it. */
} token;

typedef struct {
    const facts *file;
    const lexical_rules *rules;
    const formatting_rules *format;
    slice text;
    VEC(token) tokens;
} token_list;

bool decl_has_digest(const facts *file, decl_id id)
{
    const decl *d = &file->decls[id];
    return !id || (decl_is_symbol(d) && !(d->flags & DECL_LOCAL) && !decl_is_unwritten(file, id));
}

/* The text of a word or mark. Empty for a literal, or past either end. */
static slice word_at(const token_list *self, uint32_t nth)
{
    const token *t = nth < self->tokens.len ? &self->tokens.items[nth] : NULL;
    bool is_code = t && (t->kind == LEXEME_WORD || t->kind == LEXEME_MARK);
    return is_code ? slice_cut(self->text, t->at.start, t->at.end) : SLICE("");
}

static bool is_word(const token_list *self, uint32_t nth)
{
    return nth < self->tokens.len && self->tokens.items[nth].kind == LEXEME_WORD;
}

/* Listing tokens. */

typedef struct {
    decl_id owner : 31;
    bool in_doc : 1;
} byte_role;

/* The symbol that owns each byte. A parent comes before its members, so they overwrite it. */
static byte_role *roles_of(const facts *file, uint32_t len)
{
    byte_role *roles = cg_calloc(len + 1, sizeof *roles);
    for (decl_id id = 0; id < file->decl_count; id++) {
        span extent = id && decl_has_digest(file, id) ? file->decls[id].extent : (span){0};
        span doc = facts_detail(file, id)->doc;
        for (uint32_t at = extent.start; at < MIN(extent.end, len); at++)
            roles[at].owner = id;
        for (uint32_t at = doc.start; at < MIN(doc.end, len); at++)
            roles[at].in_doc = true;
    }
    return roles;
}

static bool is_code(const token_list *self, const lexeme *found, byte_role role)
{
    if (found->kind == LEXEME_COMMENT)
        return self->rules->pragma &&
               slice_starts_with(slice_cut(self->text, found->at.start, found->at.end),
                                 self->rules->pragma);
    return found->kind != LEXEME_LINE_END && found->kind != LEXEME_SPLICE && !role.in_doc;
}

static void list_tokens(token_list *self)
{
    byte_role *roles = roles_of(self->file, self->text.len);
    tokenizer reader;
    tokenizer_start(&reader, self->text, self->rules, TOKENIZER_NONE);
    uint32_t opener = NO_TOKEN;
    bool starts_line = true;
    for (lexeme next; tokenizer_next(&reader, &next);) {
        byte_role role = roles[next.at.start];
        starts_line |= next.kind == LEXEME_LINE_END;
        if (!is_code(self, &next, role))
            continue;
        vec_push(&self->tokens, (token){next.kind, next.at, next.content, role.owner, opener,
                                        .starts_line = starts_line});
        starts_line = false;
        char mark = next.kind == LEXEME_MARK ? self->text.ptr[next.at.start] : '\0';
        if (char_is_among(mark, "([{"))
            opener = self->tokens.len - 1;
        else if (char_is_among(mark, ")]}") && opener != NO_TOKEN)
            opener = self->tokens.items[opener].opener;
    }
    free(roles);
}

/* An attribute such as `#[test]` stands before the extent of the symbol that it belongs to. */
static void adopt_attributes(token_list *self)
{
    token *tokens = self->tokens.items;
    for (uint32_t i = self->tokens.len; i-- > 1;) {
        uint32_t open = tokens[i - 1].opener;
        if (!slice_is(word_at(self, i - 1), "]") || !slice_is(word_at(self, open - 1), "#"))
            continue;
        for (uint32_t each = open - 1; each < i; each++)
            tokens[each].owner = tokens[i].owner;
        i = open;
    }
}

/* Dropping what formatters add. */

/* Whether a statement ends before the `nth` token. An infix word continues the line above. */
static bool follows_statement(const token_list *self, uint32_t nth)
{
    slice word = word_at(self, nth);
    if (nth == self->tokens.len || slice_among(word, "; } @"))
        return true;
    const token *t = &self->tokens.items[nth];
    return t->starts_line &&
           (self->rules->indented_blocks
                ? t->opener == NO_TOKEN
                : is_word(self, nth) && !word_is_listed(word, self->format->infix_words));
}

/* Whether a pair of brackets only wraps a value, as formatters do to break it over lines. */
static bool wraps_whole_value(const token_list *self, uint32_t open, uint32_t close)
{
    const token *opener = &self->tokens.items[open];
    slice before = word_at(self, open - 1), after = word_at(self, close + 1);
    bool follows_arrow = slice_is(before, ">") && slice_is(word_at(self, open - 2), "=");
    bool precedes_markup =
        slice_is(after, "<") ||
        (close + 1 < self->tokens.len && self->tokens.items[close + 1].kind == LEXEME_TEXT);
    if (self->rules->markup && close == open + 1 && precedes_markup)
        return slice_is(word_at(self, open), "{"); /* It holds a comment. */
    if (slice_is(word_at(self, open), "{"))
        return self->format->block_values && (follows_arrow || slice_is(before, "|"));
    if (close == open + 1 ||
        (opener->holds_comma && word_is_listed(before, self->format->list_words)))
        return false;
    if (slice_is(word_at(self, open + 1), "<") && slice_is(word_at(self, close - 1), ">"))
        return self->rules->markup;
    if (word_is_listed(before, self->format->head_words))
        return slice_among(after, ": in as");
    if (slice_is(before, "=") || word_is_listed(before, self->format->statement_words))
        return follows_statement(self, close + 1);
    return opener->starts_line && slice_is(after, "=") &&
           !slice_among(word_at(self, close + 2), "= >");
}

/* Whether a trailing comma makes a tuple here: in `(a,)` and `x[a,]`, not `f(a,)` and `[a,]`. */
static bool makes_tuple(const token_list *self, uint32_t open)
{
    if (self->format->tuples == TUPLES_NONE || open == NO_TOKEN ||
        self->tokens.items[open].holds_comma)
        return false;
    slice before = word_at(self, open - 1);
    bool is_arrow = slice_is(before, ">") && slice_among(word_at(self, open - 2), "- =");
    bool follows_operand = is_word(self, open - 1)
                               ? !word_is_listed(before, self->format->value_words)
                               : slice_among(before, ") ] > !") && !is_arrow;
    return slice_is(word_at(self, open), follows_operand ? "[" : "(") &&
           (!follows_operand || self->format->tuples == TUPLES_IN_SUBSCRIPTS);
}

static bool is_optional_comma(token_list *self, uint32_t nth)
{
    uint32_t open = self->tokens.items[nth].opener;
    slice after = word_at(self, nth + 1);
    if (slice_among(after, ") ] } >"))
        return slice_is(after, ">") || !makes_tuple(self, open);
    if (open != NO_TOKEN)
        self->tokens.items[open].holds_comma = true;

    return self->format->loose_member_commas && slice_is(word_at(self, open), "{") &&
           is_word(self, nth + 1);
}

/* Whether a formatter may drop a semicolon. It may not in `for (;;)` and `if (a);`, nor where the
 * next line would then continue this one. */
static bool is_optional_semicolon(const token_list *self, uint32_t nth)
{
    const token *t = &self->tokens.items[nth];
    if (!self->rules->optional_semicolons || slice_is(word_at(self, t->opener), "("))
        return false;
    if (slice_is(word_at(self, nth - 1), ")") && t[-1].opener != NO_TOKEN &&
        slice_among(word_at(self, t[-1].opener - 1), "if for while") &&
        !slice_is(word_at(self, t[-1].opener - 2), "}"))
        return false;
    return self->rules->indented_blocks || !slice_among(word_at(self, nth + 1), "( [") ||
           t[1].owner != t->owner;
}

/* A separator after a member is no part of the parent, which would else change with each member. */
static bool follows_member(const token_list *self, uint32_t nth)
{
    const token *t = &self->tokens.items[nth];
    return nth && t[-1].owner != t->owner;
}

static void drop_formatting(token_list *self)
{
    for (uint32_t i = 0; i < self->tokens.len; i++) {
        token *t = &self->tokens.items[i];
        char mark = t->kind == LEXEME_MARK ? self->text.ptr[t->at.start] : '\0';
        if (mark == ',')
            t->is_dropped = is_optional_comma(self, i) || follows_member(self, i);
        else if (mark == ';')
            t->is_dropped = is_optional_semicolon(self, i) || follows_member(self, i);
        else if (char_is_among(mark, ")}") && t->opener != NO_TOKEN &&
                 wraps_whole_value(self, t->opener, i))
            t->is_dropped = self->tokens.items[t->opener].is_dropped = true;
    }
}

/* What white space means. */

static bool is_bracketed(const token_list *self, const token *t)
{
    const token *opener = t->opener == NO_TOKEN ? NULL : &self->tokens.items[t->opener];
    return opener && (!opener->is_dropped || opener->opener != NO_TOKEN);
}

/* Gives each statement its depth, which is the same for `if a: b` as for the two lines. */
static void mark_indented_blocks(token_list *self)
{
    u32_vec indents = {0};
    bool follows_colon = false, awaits_statement = false;
    for (uint32_t i = 0; i < self->tokens.len; i++) {
        token *t = &self->tokens.items[i];
        if (t->starts_line && t->opener == NO_TOKEN) {
            const line_map *lines = &self->file->lines;
            uint32_t line = MAX(lines_start(lines, lines_line_of(lines, t->at.start)),
                                self->text.len - text_without_bom(self->text).len);
            while (indents.len && vec_last(&indents) >= t->at.start - line)
                indents.len--;
            vec_push(&indents, t->at.start - line);
            follows_colon = false;
            awaits_statement = true;
        }
        t->block = awaits_statement && !t->is_dropped ? indents.len + follows_colon : 0;
        awaits_statement = awaits_statement && t->is_dropped;
        if (!is_bracketed(self, t) && slice_among(word_at(self, i), ": ;")) {
            follows_colon |= slice_is(word_at(self, i), ":");
            awaits_statement = true;
        }
    }
    vec_free(&indents);
}

/* Whether the white space before a token matters: `a - -b` is not `a--b`. */
static bool is_placed_with_meaning(const token_list *self, uint32_t nth)
{
    const token *t = &self->tokens.items[nth];
    if (!nth || t[-1].owner != t->owner)
        return false;
    bool touches = t[-1].at.end == t->at.start;
    slice word = word_at(self, nth), before = word_at(self, nth - 1);
    if (t->kind == LEXEME_TEXT)
        return touches && t[-1].kind == LEXEME_TEXT;
    if (slice_among(word, "+ - &"))
        return touches && slice_equals(word, before);
    if (slice_is(word, "(") && slice_is(word_at(self, nth - 2), "define"))
        return touches && self->rules->directives;
    return t->starts_line && word_is_listed(before, self->format->line_ending_words) &&
           !slice_among(word, "} case default");
}

/* Digests. */

/* Leaves out CRs and the backslashes before quotes, which a formatter may change. */
static uint64_t hash_string(const token_list *self, const token *t)
{
    slice bytes = slice_cut(self->text, t->content.start, t->content.end);
    char quote = self->text.ptr[t->at.start];
    bool is_raw = char_is_among(quote, self->rules->raw_quotes);
    bool quote_counts = (quote == '\'' && self->rules->characters) ||
                        (is_raw && slice_contains(bytes, "\\")) ||
                        (quote == '`' && slice_contains(bytes, "${"));
    uint64_t hash = quote_counts ? (uint64_t)quote : 1;
    for (size_t i = 0; i < bytes.len; i++) {
        bool escapes_quote = bytes.ptr[i] == '\\' && !is_raw && i + 1 < bytes.len &&
                             char_is_among(bytes.ptr[i + 1], "'\"");
        if (bytes.ptr[i] != '\r' && !escapes_quote)
            hash = hash_mix(hash, (unsigned char)bytes.ptr[i]);
    }
    return hash;
}

static uint64_t hash_token(const token_list *self, uint32_t nth)
{
    const token *t = &self->tokens.items[nth];
    uint64_t hash = t->kind == LEXEME_STRING
                        ? hash_string(self, t)
                        : hash_text(slice_trim(slice_cut(self->text, t->at.start, t->at.end)));
    return hash_mix(hash, t->block << 1 | is_placed_with_meaning(self, nth));
}

static bool is_in_signature(const facts *file, decl_id id, uint32_t at)
{
    const decl *d = &file->decls[id];
    uint32_t end = facts_detail(file, id)->signature_end;
    if (at < d->extent.start)
        return false;
    return end ? at < end && (decl_is_callable(d) || decl_is_class(d)) : decl_is_callable(d);
}

static void add_token(symbol_digest *digest, const token_list *self, uint32_t nth)
{
    const token *t = &self->tokens.items[nth];
    bool is_name = t->owner && self->file->decls[t->owner].at == t->at.start;
    if (t->is_dropped || (is_name && !t->block))
        return;
    uint64_t *part =
        is_in_signature(self->file, t->owner, t->at.start) ? &digest->signature : &digest->body;
    *part = hash_mix(*part, is_name ? t->block : hash_token(self, nth));
    digest->tokens++;
}

symbol_digest *digests_of(const facts *file, const language *lang, slice text)
{
    strbuf plain = {0};
    strbuf_add(&plain, text);
    text_end_lines_in_lf(&plain);
    token_list list = {.file = file,
                       .rules = &lang->lexical,
                       .format = &lang->formatting,
                       .text = strbuf_slice(&plain)};
    list_tokens(&list);
    adopt_attributes(&list);
    drop_formatting(&list);
    if (list.rules->indented_blocks)
        mark_indented_blocks(&list);

    symbol_digest *digests = cg_calloc(file->decl_count, sizeof *digests);
    for (uint32_t i = 0; i < list.tokens.len; i++)
        add_token(&digests[list.tokens.items[i].owner], &list, i);
    vec_free(&list.tokens);
    strbuf_free(&plain);
    return digests;
}
