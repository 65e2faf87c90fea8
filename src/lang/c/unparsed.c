/* unparsed.c: lowers what the rewrite hid from the parser: directives, macros and `#if` fragments.
 *
 * It is found where the text and the prepared text differ. With no tree to go by, it yields names,
 * members and calls, but no data flow. */
#include "base/hash.h"
#include "lang/c/conditions.h"
#include "lang/c/lowering.h"

enum {
    MAX_PREFIX_TOKENS = 64,
    MAX_UNDEFINED = 16, /* Definitions that one `#undef` takes back. */
};

typedef struct {
    lowering *lx;
    lexer file;
    VEC(token) line;      /* The directive at hand, after its name. */
    u32_vec open;         /* For each open `#if`, the group around it. */
    uint32_t group;       /* The innermost that is open. */
    uint32_t never_depth; /* The place in `open` of the `#if 0` around, from 1, or 0. */
    c_conditions conditions;
    map latest, earlier; /* The last macro of each name, and the namesake before each macro. */
} reader;

/* Whether the next thing in the text after a token is `c`. */
static bool precedes(const lowering *lx, token t, char c)
{
    uint32_t at = t.end;
    while (at < lx->text.len && (unsigned char)lx->text.ptr[at] <= ' ')
        at++;
    return at < lx->text.len && lx->text.ptr[at] == c;
}

static op_id lower_word(lowering *lx, token word, int before, op_id left)
{
    slice name = token_text(lx->text, word);
    name_role role = before == KEY_TAG ? ROLE_TYPE : ROLE_READ;
    bool is_member = before == '.' || before == TOKEN_ARROW || (before == TOKEN_SCOPE && left);
    if (before == TOKEN_SCOPE)
        with_role(lx, left, ROLE_QUALIFIER);
    else if (before == TOKEN_ARROW && state_of(lx)->is_cpp)
        left = emit_via(lx, left, "operator->", VIA_MEMBER_OR_SELF);
    op_id id = is_member ? emit_member_at(lx, left, name, word.start, role)
                         : emit_name_at(lx, name, word.start, role);

    bool is_declared = before == KEY_TYPE || before == KEY_TAG;
    if (is_declared || !precedes(lx, word, '('))
        return id;
    op_id unknown_arguments = emit(lx, OP_ARGUMENT, ARGUMENT_SPREAD, word.end, 0, 0);
    emit_call(lx, id, LIST(lx, unknown_arguments), CALL_PLAIN);
    return 0;
}

/* The index of the first token after the attribute at `at` that can be a name of the program. */
static uint32_t skip_attribute_name(const token *tokens, uint32_t at, uint32_t count)
{
    while (at + 1 < count && tokens[at + 1].kind == '(')
        at++;
    return at + 1 + (at + 1 < count && tokens[at + 1].kind == TOKEN_WORD);
}

/* A pasted word, as in `get_##x`, is kept as the string "get_{}": a pattern for the names it
 * makes. */
static void lower_pasted(lowering *lx, token word, bool has_start, bool has_end)
{
    slice pattern = FORMAT_SLICE(lx->pool, "%s%.*s%s", has_start ? "{}" : "",
                                 SLICE_ARGS(token_text(lx->text, word)), has_end ? "{}" : "");
    emit_const(lx, LITERAL_STRING, pattern, word.start);
}

static void lower_tokens(lowering *lx, const token *tokens, uint32_t count)
{
    op_id left = 0;
    for (uint32_t i = 0; i < count; i++) {
        int kind = tokens[i].kind, before = i ? tokens[i - 1].kind : TOKEN_END;
        bool is_continued = i + 2 < count && tokens[i + 2].kind == '#' && tokens[i + 1].kind == '#';
        bool continues = before == '#' && i > 1 && tokens[i - 2].kind == '#';
        bool is_pasted = before == '#' || is_continued;
        slice text = token_text(lx->text, tokens[i]);
        if (kind == TOKEN_STRING)
            emit_const(lx, LITERAL_STRING, slice_cut(text, 1, text.len - 1), tokens[i].start);
        else if (kind == TOKEN_WORD && (continues || is_continued))
            lower_pasted(lx, tokens[i], continues, is_continued);
        if (kind == KEY_ATTRIBUTE || (kind == '[' && before == '['))
            i = skip_attribute_name(tokens, i, count) - 1;
        else if (kind == TOKEN_WORD && !is_pasted)
            left = lower_word(lx, tokens[i], before, left);
        else if (kind != '.' && kind != TOKEN_ARROW && kind != TOKEN_SCOPE)
            left = 0;
    }
}

void c_lower_unparsed(lowering *lx, uint32_t offset)
{
    c_state *state = state_of(lx);
    uint32_t first = state->next_unparsed;
    while (state->next_unparsed < state->unparsed.len &&
           state->unparsed.items[state->next_unparsed].start < offset)
        state->next_unparsed++;
    if (first < state->next_unparsed)
        lower_tokens(lx, state->unparsed.items + first, state->next_unparsed - first);
}

/* Whether only blanks and at most one line break lie between two places. */
static bool are_adjacent(const lowering *lx, uint32_t from, uint32_t to)
{
    int breaks = 0;
    for (; from < to && (unsigned char)lx->text.ptr[from] <= ' '; from++)
        breaks += lx->prepared.ptr[from] == '\n';
    return from == to && breaks <= 1;
}

uint32_t c_start_with_macros(const lowering *lx, uint32_t offset)
{
    const token *tokens = state_of(lx)->unparsed.items;
    uint32_t before = count_up_to(&state_of(lx)->unparsed, end, offset);
    uint32_t farthest = before - MIN(before, MAX_PREFIX_TOKENS);
    while (before-- > farthest && tokens[before].kind != ';' && tokens[before].kind != ':' &&
           tokens[before].kind != '{' && tokens[before].kind != '}' &&
           lx->prepared.ptr[tokens[before].start] == ' ' &&
           are_adjacent(lx, tokens[before].end, offset))
        offset = tokens[before].start;
    return offset;
}

uint32_t c_group_at(const lowering *lx, uint32_t offset)
{
    uint32_t passed = count_up_to(&state_of(lx)->group_marks, offset, offset);
    return passed ? state_of(lx)->group_marks.items[passed - 1].group : 0;
}

/* Directives. */

static void lower_include(const reader *in, lexer *line)
{
    slice specifier = c_read_specifier(line);
    if (specifier.len)
        emit_import(in->lx, specifier, offset_of(in->lx, specifier),
                    in->group ? INCLUDED_MAYBE : INCLUDED_ALWAYS);
}

/* A macro's parameters are declared as locals, so that their uses refer to nothing else. */
static void lower_macro_body(lowering *lx, decl_id macro, const token *tokens, uint32_t body,
                             uint32_t count)
{
    builder_enter(lx->out, macro);
    builder_open_block(lx->out);
    for (uint32_t i = 0; i < body; i++)
        if (tokens[i].kind == TOKEN_WORD)
            declare_typed(lx, spec_at(lx, DECL_VARIABLE, token_text(lx->text, tokens[i]), 0), 0);
    lower_tokens(lx, tokens + body, count - body);
    builder_close_block(lx->out);
    builder_leave(lx->out);
}

/* Whether expanding other code may need it. Headers have numbers by the million, and of those only
 * 0 and 1 switch conditions. */
static bool is_worth_keeping(const lowering *lx, const token *tokens, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (tokens[i].kind >= TOKEN_WORD || tokens[i].kind == '}' || tokens[i].kind == ',')
            return true;
    return !count || (count == 1 && slice_among(token_text(lx->text, tokens[0]), "0 1"));
}

/* Gives the macro's flags. Uses of one that is defined twice may mean either. */
static decl_flags note_namesake(reader *in, slice name, decl_id macro)
{
    uint64_t *latest = map_slot(&in->latest, hash_text(name));
    decl_id earlier = *latest;
    *latest = macro;
    if (earlier)
        map_put(&in->earlier, macro, earlier);
    return earlier ? DECL_CONDITIONAL : 0;
}

static void lower_define(reader *in, lexer *line, token directive)
{
    lowering *lx = in->lx;
    token name = c_next_token(line);
    if (name.kind < TOKEN_WORD)
        return;
    lexer rest = *line;
    in->line.len = 0;
    for (token t; (t = c_next_token(line)).kind != TOKEN_END;)
        vec_push(&in->line, t);
    const token *tokens = in->line.items;
    uint32_t count = in->line.len, body = 0;
    if (count && tokens[0].kind == '(' && tokens[0].start == name.end)
        while (body < count && tokens[body++].kind != ')')
            continue;

    decl_flags flags = DECL_INTERNAL | (in->group ? DECL_CONDITIONAL : 0);
    decl_spec spec = spec_at(lx, DECL_MACRO, token_text(lx->text, name), flags);
    spec.extent = (span){directive.start, count ? tokens[count - 1].end : name.end};
    decl_id macro = builder_declare(lx->out, &spec);
    decl_at(lx, macro)->flags |= note_namesake(in, spec.name, macro);
    describe(lx, macro, NULL);
    if (body || is_worth_keeping(lx, tokens, count)) {
        string_id text = builder_intern(lx->out, c_definition_text(lx->pool, rest));
        string_id condition = builder_intern(lx->out, c_condition_from(&in->conditions, 0));
        detail_at(lx, macro)->definition = text;
        detail_at(lx, macro)->condition = condition;
    }
    if (body)
        detail_at(lx, macro)->signature_end = tokens[body - 1].end;

    uint32_t word = body;
    while (word < count && tokens[word].kind != TOKEN_WORD)
        word++;
    if (word < count)
        lower_macro_body(lx, macro, tokens, body, count);
}

/* No includer sees a macro that its own file takes back. */
static void lower_undefine(reader *in, lexer *line)
{
    lowering *lx = in->lx;
    uint64_t name = hash_text(token_text(lx->text, c_next_token(line)));
    decl_id macro = map_get(&in->latest, name);
    for (int i = 0; macro && i < MAX_UNDEFINED; i++, macro = map_get(&in->earlier, macro))
        if (decl_at(lx, macro)->detail &&
            (!in->group || in->group == c_group_at(lx, decl_at(lx, macro)->at)))
            detail_at(lx, macro)->condition = builder_intern(lx->out, SLICE(C_NEVER));
}

static void mark_group(reader *in, uint32_t group, uint32_t offset)
{
    in->group = group;
    vec_push(&state_of(in->lx)->group_marks, (c_group_mark){offset, group});
}

static void open_group(reader *in, directive_kind kind, lexer condition, uint32_t start)
{
    c_state *state = state_of(in->lx);
    vec_push(&in->open, in->group);
    if (kind == DIRECTIVE_IF_NEVER && !in->never_depth)
        in->never_depth = in->open.len;
    if (c_is_include_guard(condition, in->file))
        return;
    vec_push(&state->groups, (c_group){.extent = {start, in->lx->text.len}});
    mark_group(in, state->groups.len - 1, start);
}

static void end_branch(reader *in, directive_kind kind, uint32_t end)
{
    if (!in->open.len)
        return;
    if (in->never_depth == in->open.len)
        in->never_depth = 0;
    c_group *group = &state_of(in->lx)->groups.items[in->group];
    bool is_guard = in->group == vec_last(&in->open);
    if (kind == DIRECTIVE_ELSE) {
        group->has_alternative |= !is_guard;
        return;
    }
    if (!is_guard)
        group->extent.end = end;
    mark_group(in, vec_pop(&in->open), end);
}

static void lower_directive(reader *in, token directive)
{
    lexer line = c_directive_lexer(&in->file, directive);
    directive_kind kind = c_read_directive(&line);
    c_follow_conditions(&in->conditions, kind, line, in->file);
    if (kind == DIRECTIVE_IF || kind == DIRECTIVE_IF_NEVER)
        open_group(in, kind, line, directive.start);
    else if (kind == DIRECTIVE_ELSE || kind == DIRECTIVE_ENDIF)
        end_branch(in, kind, directive.end);
    else if (kind == DIRECTIVE_INCLUDE && !in->never_depth)
        lower_include(in, &line);
    else if (kind == DIRECTIVE_DEFINE && !in->never_depth)
        lower_define(in, &line, directive);
    else if (kind == DIRECTIVE_UNDEFINE && !in->never_depth)
        lower_undefine(in, &line);
}

/* Moves the lexer to the next token that was overwritten. False if there is none. */
static bool seek_difference(const lowering *lx, lexer *file)
{
    const char *text = lx->text.ptr, *prepared = lx->prepared.ptr;
    size_t at = file->at, word = sizeof(uint64_t);
    for (; at < lx->text.len; at++) {
        while (at + word < lx->text.len && memcmp(text + at, prepared + at, word) == 0)
            at += word;
        /* A line ending may differ inside a string, which is no place to start lexing. */
        bool is_line_ending = text[at] == '\r' || text[at] == '\\';
        if (text[at] != prepared[at] && !is_line_ending)
            break;
    }
    if (at == lx->text.len)
        return false;
    /* Goes back to the word's start, since a replacement may begin with the same letters. */
    while (at > file->at && char_is_word_or_dollar(text[at]) &&
           char_is_word_or_dollar(text[at - 1]) && text[at - 1] != '\xBF')
        at--;
    file->at = at;
    return true;
}

void c_lower_directives(lowering *lx)
{
    c_state *state = state_of(lx);
    reader in = {lx, .file = {.text = lx->text, .is_cpp = state->is_cpp}};
    vec_push(&state->groups, (c_group){.extent = {0, lx->text.len}});
    while (seek_difference(lx, &in.file)) {
        token t = c_next_token(&in.file);
        if (t.kind == TOKEN_DIRECTIVE)
            lower_directive(&in, t);
        else if (!in.never_depth && t.kind != TOKEN_END)
            vec_push(&state->unparsed, t);
    }
    vec_free(&in.line);
    vec_free(&in.open);
    c_conditions_free(&in.conditions);
    map_free(&in.latest);
    map_free(&in.earlier);
}
