/* expand.c: walks a file, and writes it again with the invocations that are worth it expanded, and
 * with the tables that it includes in their places. */
#include "lang/c/expand.h"

#include "lang/c/modules.h"
#include "lang/c/preprocessor.h"
#include "lang/c/tables.h"

enum {
    TABLE_BYTES_PER_TOKEN = 8 /* So a table counts by its size, before it is read. */
};

typedef struct {
    macro_table table;
    token_stream file;
    expansion *out;
    uint32_t copied; /* The file's text up to here is in `out`. */
    uint32_t made;   /* How many tokens have been written in the place of others. */
    arena scratch;   /* For one invocation. */

    VEC(uint8_t) braces;     /* The surroundings inside each open brace. */
    u32_vec braces_at_if;    /* How many were open at each open `#if`. */
    surroundings next_brace; /* What a brace would open, by the keywords since the last one. */
    int before;              /* The kind of the last token. */
    VEC(bool) macro_braces;  /* For each macro that left a brace open, whether it was expanded. */
} walker;

static void read_tokens(token_stream *out, slice text, bool is_cpp)
{
    *out = (token_stream){text, .at = 1};
    lexer in = {text, .is_cpp = is_cpp};
    vec_zero(&out->tokens, 1);
    do
        vec_push(&out->tokens, c_next_token(&in));
    while (vec_last(&out->tokens).kind != TOKEN_END);
}

static token next_of(const token_stream *stream)
{
    return stream->tokens.items[stream->at];
}

static span span_of(token t)
{
    return (span){t.start, t.end};
}

/* Surroundings. */

static surroundings surroundings_of(const walker *w)
{
    return w->braces.len ? vec_last(&w->braces) : AMONG_DECLARATIONS;
}

static surroundings inside_brace(const walker *w)
{
    if (w->before == ')')
        return AMONG_STATEMENTS;
    return w->before == '=' || surroundings_of(w) == AMONG_ELEMENTS ? AMONG_ELEMENTS
                                                                    : w->next_brace;
}

static void pass_token(walker *w, int kind, slice text)
{
    if (kind == '{') {
        surroundings inside = inside_brace(w);
        vec_push(&w->braces, inside);
    }
    w->braces.len -= kind == '}' && w->braces.len;
    if (kind == '{' || kind == '}' || kind == ';' || kind == ')')
        w->next_brace = AMONG_STATEMENTS;
    else if (kind == KEY_TAG && w->before != KEY_TAG)
        w->next_brace = slice_is(text, "enum") ? AMONG_ENUMERATORS : AMONG_DECLARATIONS;
    else if (kind == KEY_NAMESPACE || (kind == TOKEN_STRING && w->before == KEY_SPECIFIER))
        w->next_brace = AMONG_DECLARATIONS;
    w->before = kind;
}

/* Each branch of an `#if` may open the same brace. */
static void pass_condition(walker *w, directive_kind kind)
{
    if (kind == DIRECTIVE_IF || kind == DIRECTIVE_IF_NEVER)
        vec_push(&w->braces_at_if, w->braces.len);
    else if (kind == DIRECTIVE_ELSE && w->braces_at_if.len)
        w->braces.len = MIN(w->braces.len, vec_last(&w->braces_at_if));
    else if (kind == DIRECTIVE_ENDIF && w->braces_at_if.len)
        w->braces_at_if.len--;
}

/* Writing. */

static void begin_invocation(walker *w, span invocation, uint32_t kept_until)
{
    expansion_copy(w->out, w->file.text, (span){w->copied, kept_until});
    w->copied = invocation.end;
    expansion_begin(w->out, invocation, (span){0});
}

/* A line for each statement keeps the rewrite's view of indentation short. */
static void generate(walker *w, macro_token t)
{
    if (t.has_space)
        expansion_generate(w->out, SLICE(" "));
    if (t.kind != '#')
        expansion_generate(w->out, t.text);
    if (t.kind == ';')
        expansion_generate(w->out, SLICE("\n"));
}

/* A token that is used twice is copied once: where it is called, or else at first. */
static bool is_copied(const walker *w, const macro_token *t, const macro_tokens *all)
{
    token_fate fate = t->written ? w->file.fates[t->written] : FATE_COPIED;
    return fate == FATE_CALLED ? t < &vec_last(all) && t[1].kind == '(' : fate != FATE_COPIED;
}

/* False, counting a refusal, if the file has no room for so many more. */
static bool make_room(walker *w, uint32_t tokens)
{
    bool fits = tokens <= MAX_MADE_TOKENS - w->made;
    w->made += fits ? tokens : 0;
    w->out->refused += !fits;
    return fits;
}

static void write_tokens(walker *w, const macro_tokens *tokens)
{
    uint32_t last_copy = 0;
    vec_each(t, tokens) {
        w->out->is_unsure = t->is_unsure;
        if (!is_copied(w, t, tokens)) {
            t->has_space |= last_copy > 0;
            last_copy = 0;
            generate(w, *t);
            continue;
        }
        span part = span_of(w->file.tokens.items[t->written]);
        if (t->written == last_copy + 1)
            part.start = w->file.tokens.items[last_copy].end;
        else
            expansion_generate(w->out, SLICE(" "));
        expansion_copy(w->out, w->file.text, part);
        w->file.fates[last_copy = t->written] = FATE_COPIED;
    }
}

/* Whether the token is a free name that the replacement has lost. */
static bool is_dropped_name(const token_stream *file, uint32_t at)
{
    int before = file->tokens.items[at - 1].kind;
    return file->tokens.items[at].kind == TOKEN_WORD && file->fates[at] == FATE_DROPPED &&
           before != '.' && before != TOKEN_ARROW && before != TOKEN_SCOPE;
}

/* The invocation runs from the token `first` to where the file stands. */
static void write_invocation(walker *w, uint32_t first, const macro_tokens *tokens)
{
    const token *written = w->file.tokens.items;
    uint32_t start = written[first].start;
    begin_invocation(w, (span){start, written[w->file.at - 1].end}, start);
    for (uint32_t at = first; at < w->file.at; at++) {
        token_fate fate = w->file.fates[at];
        if (fate == FATE_INVOKED || fate == FATE_REPLACED || is_dropped_name(&w->file, at))
            expansion_use(w->out,
                          (macro_use){.name = span_of(written[at]),
                                      .role = fate == FATE_INVOKED ? ROLE_MACRO : ROLE_READ});
    }
    write_tokens(w, tokens);
    expansion_end(w->out);
    vec_each(t, tokens)
        pass_token(w, t->kind, t->text);
}

/* Invocations. */

/* Of the macros that open a brace and leave another to close it, those of namespaces are
 * expanded, in pairs. */
static bool pairs_braces(walker *w, const macro_tokens *tokens, int opened)
{
    if (opened < 0)
        return w->macro_braces.len && vec_pop(&w->macro_braces);
    bool is_namespace = false;
    vec_each(t, tokens)
        is_namespace |= t->kind == KEY_NAMESPACE;
    vec_push(&w->macro_braces, is_namespace);
    return is_namespace;
}

static bool is_wanted(walker *w, const replacement *made, macro_site site, uint32_t first)
{
    int braces = 0, parentheses = 0;
    vec_each(t, &made->tokens) {
        braces += (t->kind == '{') - (t->kind == '}');
        parentheses += (t->kind == '(') - (t->kind == ')');
    }
    if (braces || parentheses)
        return !parentheses && pairs_braces(w, &made->tokens, braces);
    for (uint32_t at = first; at < w->file.at; at++)
        site.drops_name |= is_dropped_name(&w->file, at);
    return c_is_worth_expanding(made, &site);
}

/* The macro whose invocation the stream stands at, or NULL. */
static macro_name *invoked_macro(walker *w, const token_stream *stream, bool may_borrow)
{
    token name = next_of(stream);
    if (name.kind != TOKEN_WORD)
        return NULL;
    bool has_arguments = stream->tokens.items[stream->at + 1].kind == '(';
    macro_name *macro =
        c_find_macro(&w->table, token_text(stream->text, name), may_borrow && has_arguments);
    return macro && (has_arguments || !macro->chosen->is_function) ? macro : NULL;
}

static replacement replace(walker *w, const macro_name *macro, token_stream *stream,
                           bool may_borrow)
{
    arena_reset(&w->scratch);
    replacement made = c_replace_macro(&w->table, stream, may_borrow, &w->scratch);
    w->out->refused += made.status == OVER_LIMIT;
    c_drop_idle_bodies(&made, macro->chosen);
    return made;
}

/* Expands the invocation that the file stands at. False if there is none that is worth it. */
static bool expand_invocation(walker *w)
{
    surroundings among = surroundings_of(w);
    bool starts_item = w->before == TOKEN_END || w->before == KEY_SPECIFIER || w->before == ';' ||
                       w->before == '{' || w->before == '}' || w->before == ')' || w->before == ':';
    bool may_borrow = among == AMONG_DECLARATIONS && starts_item;
    macro_name *macro = invoked_macro(w, &w->file, may_borrow);
    if (!macro || !c_may_be_worth_expanding(macro->chosen->text))
        return false;

    uint32_t first = w->file.at;
    replacement made = replace(w, macro, &w->file, may_borrow);
    macro_site site = {macro, among, w->before, next_of(&w->file).kind, w->table.is_cpp};
    if (made.status == REPLACED && w->file.fates[first] < FATE_KEPT &&
        is_wanted(w, &made, site, first) && make_room(w, made.tokens.len)) {
        write_invocation(w, first, &made.tokens);
        return true;
    }
    memset(w->file.fates + first, FATE_DROPPED, w->file.at - first);
    w->file.at = first;
    return false;
}

/* Tables. */

static directive_kind follow_directive(walker *w, const token_stream *stream, lexer *line)
{
    token directive = next_of(stream);
    lexer file = {stream->text, directive.end, w->table.is_cpp};
    return c_table_follow(&w->table, file, directive, line);
}

static bool is_left_out(const walker *w)
{
    estimate is_reached = c_table_is_reached(&w->table);
    return is_reached.is_sure && !is_reached.value;
}

/* Writes the row or the token that the table stands at, and moves on. */
static void write_from_table(walker *w, token_stream *table)
{
    uint32_t first = table->at;
    token t = next_of(table);
    const macro_name *macro = invoked_macro(w, table, false);
    replacement made =
        macro ? replace(w, macro, table, false) : (replacement){.status = NOT_REPLACED};
    if (made.status == REPLACED && make_room(w, made.tokens.len)) {
        slice name = token_text(table->text, t);
        expansion_use(w->out, (macro_use){.made = name, .role = ROLE_MACRO});
        write_tokens(w, &made.tokens);
        return;
    }
    table->at = first + 1;
    generate(w, (macro_token){token_text(table->text, t), .kind = t.kind,
                              .has_space = t.start > table->tokens.items[first - 1].end});
}

static void write_table(walker *w, token directive, slice text)
{
    if (!make_room(w, text.len / TABLE_BYTES_PER_TOKEN))
        return;
    token_stream table;
    read_tokens(&table, text, w->table.is_cpp);

    /* What a table takes back, a header has defined only for its own inclusion of that table. */
    vec_each(t, &table.tokens)
        if (t->kind == TOKEN_DIRECTIVE)
            c_table_forget_headers(&w->table, (lexer){text}, *t);

    begin_invocation(w, span_of(directive), directive.end);
    expansion_generate(w->out, SLICE("\n"));
    for (lexer line; next_of(&table).kind != TOKEN_END;) {
        if (next_of(&table).kind == TOKEN_DIRECTIVE)
            follow_directive(w, &table, &line);
        if (next_of(&table).kind == TOKEN_DIRECTIVE || is_left_out(w))
            table.at++;
        else
            write_from_table(w, &table);
    }
    expansion_end(w->out);
    vec_free(&table.tokens);
}

/* The table that an `#include` of the file names, or 0. */
static file_id included_table(const macro_scope *scope, slice specifier)
{
    file_id file =
        specifier.len ? c_resolve_include(scope->project, scope->file, specifier).file : 0;
    return project_metadata(scope->project, file, C_META_TABLE, 0) ? file : 0;
}

/* The file. */

static void pass_directive(walker *w)
{
    macro_scope *scope = w->table.scope;
    lexer line;
    directive_kind kind = follow_directive(w, &w->file, &line);
    pass_condition(w, kind);
    file_id table = kind == DIRECTIVE_INCLUDE && !is_left_out(w)
                        ? included_table(scope, c_read_specifier(&line))
                        : 0;
    if (table)
        write_table(w, next_of(&w->file), scope->text(scope, table));
    w->file.at++;
}

static void walk(walker *w)
{
    for (token t; (t = next_of(&w->file)).kind != TOKEN_END;) {
        if (t.kind == TOKEN_DIRECTIVE) {
            pass_directive(w);
        } else if (t.kind != TOKEN_WORD || is_left_out(w) || !expand_invocation(w)) {
            pass_token(w, t.kind, token_text(w->file.text, t));
            w->file.at++;
        }
    }
    w->out->refused += w->table.steps_left < 0 && !w->out->refused;
    if (w->out->pieces.len)
        expansion_copy(w->out, w->file.text, (span){w->copied, w->file.text.len});
}

static void expand(macro_scope *scope, expansion *out, bool is_cpp)
{
    if (facts_metadata(scope->plain, C_META_TABLE, 0))
        return;
    walker w = {.out = out, .next_brace = AMONG_STATEMENTS};
    c_table_start(&w.table, scope, is_cpp);
    read_tokens(&w.file, scope->text(scope, scope->file), is_cpp);
    w.file.fates = cg_calloc(w.file.tokens.len, 1);
    walk(&w);

    free(w.file.fates);
    vec_free(&w.file.tokens);
    c_table_free(&w.table);
    arena_free(&w.scratch);
    vec_free(&w.braces);
    vec_free(&w.braces_at_if);
    vec_free(&w.macro_braces);
}

void c_expand_macros(macro_scope *scope, expansion *out)
{
    expand(scope, out, false);
}

void cpp_expand_macros(macro_scope *scope, expansion *out)
{
    expand(scope, out, true);
}
