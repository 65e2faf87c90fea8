/* macros.c: invocations of macros that are not expanded.
 *
 * Most reach here as calls (see prepare.c). In the rest, and in the rules of a definition, only
 * paths and the chains of calls that hang from them are picked out of the tokens. */
#include "lang/rust/rust.h"

/* The standard macros whose meaning matters to types or to flow. */
static const char formatting_macros[] = "assert_eq assert format println write writeln panic print "
                                        "eprintln eprint format_args unreachable assert_ne todo "
                                        "debug_assert trace debug info warn error bail anyhow";
static const char diverging_macros[] = "panic unreachable unimplemented todo bail";

bool rust_macro_quotes(slice name)
{
    return slice_among(name, "stringify cfg quote quote_spanned parse_quote");
}

/* Adds the variables that a format string names, as in "{name}" and "{name:?}", to the open
 * list. */
static void push_captures(lowering *lx, const node *literal)
{
    slice text = rust_string_content(lx, literal);
    for (size_t i = 0; i + 1 < text.len; i++) {
        bool is_escape = text.ptr[i] == '\\' && literal->kind == N_string_literal;
        if (is_escape || (text.ptr[i] == '{' && text.ptr[i + 1] == '{')) {
            i += text.ptr[i + 1] == 'u' ? 2 : 1;
        } else if (text.ptr[i] == '{' && text.ptr[i + 1] > '9') {
            size_t end = i + 1;
            while (end < text.len && char_is_word(text.ptr[end]))
                end++;
            slice name = slice_cut(text, i + 1, end);
            if (name.len && end < text.len && strchr(":}", text.ptr[end]))
                list_add(lx, emit_name_at(lx, name, offset_of(lx, name), ROLE_READ));
        }
    }
}

/* `name = value` is a named argument, and no assignment. */
static op_id lower_argument(lowering *lx, const node *n)
{
    return rust_lower_expression(lx,
                                 n->kind == N_assignment_expression ? node_field(n, F_right) : n);
}

/* The format string is taken to be the first string that is no operand of an assertion. */
static list_id lower_format_arguments(lowering *lx, const node *arguments, slice name)
{
    uint32_t mark = list_open(lx), nth = 0;
    uint32_t operands = slice_starts_with(name, "assert_") ? 2 : 0;
    bool found = false;
    each_named(argument, arguments) {
        list_add(lx, lower_argument(lx, argument));
        if (nth++ >= operands && !found &&
            node_is(argument, N_string_literal, N_raw_string_literal)) {
            push_captures(lx, argument);
            found = true;
        }
    }
    return list_close(lx, mark);
}

static list_id lower_token_arguments(lowering *lx, const node *tree, slice name)
{
    rust_state *state = rust_state_of(lx);
    bool outer = state->in_matches;
    state->in_matches = slice_ends_with(name, "matches");
    list_id arguments = rust_macro_quotes(name) ? 0 : rust_lower_tokens(lx, node_first(tree));
    state->in_matches = outer;
    return arguments;
}

static list_id lower_arguments(lowering *lx, const node *n, slice name)
{
    const node *arguments = node_field(n, F_arguments);
    if (!arguments)
        return lower_token_arguments(lx, node_child(n, N_token_tree), name);
    if (slice_among(name, formatting_macros))
        return lower_format_arguments(lx, arguments, name);
    if (!slice_is(name, "vec") ||
        !slice_contains(text_of(lx, node_next(node_first_named(arguments))), ";"))
        return lower_each(lx, arguments, lower_argument);

    op_id element = rust_lower_expression(lx, node_first_named(arguments));
    rust_lower_expression(lx, node_next_named(node_first_named(arguments)));
    return LIST(lx, element);
}

op_id rust_lower_invocation(lowering *lx, const node *n)
{
    const node *path = node_first_named(n);
    if (rust_was_expanded(lx, n)) {
        emit_call(lx, rust_lower_path(lx, path, ROLE_MACRO), 0, CALL_PLAIN);
        return 0;
    }
    slice name = text_of(lx, rust_last_segment(path));
    name.len -= slice_ends_with(name, "!");
    list_id arguments = lower_arguments(lx, n, name);
    if (slice_is(name, "vec"))
        return emit_collection(lx, "Vec", arguments);
    if (slice_among(name, "format print println eprint eprintln write writeln panic"))
        for (uint32_t i = 0; i < list_items(lx, arguments).len; i++)
            imply_member_call(lx, list_nth(lx, arguments, i), "fmt");
    if (slice_is(name, "format"))
        return emit(lx, OP_MIX, MIX_TEXT, n->start, emit_builtin(lx, "String"), arguments);

    op_id call = emit_call(lx, rust_lower_path(lx, path, ROLE_MACRO), arguments, CALL_PLAIN);
    op_id first = list_nth(lx, arguments, 0);
    if (slice_among(name, "try r#try ready"))
        return emit_via(lx, first, "unwrap", VIA_MEMBER);
    if (slice_among(name, "dbg pin"))
        return first;
    if (!slice_among(name, diverging_macros))
        return call;
    emit(lx, OP_THROW, 0, n->start, call, 0);
    return 0;
}

static bool is_word(const node *n)
{
    return node_is(n, N_identifier, T_DEFAULT);
}

/* Whether the word after `n` is being declared, or is part of something that began earlier. */
static bool claims_next_word(const node *n)
{
    return node_is(n, T_FN, T_LET, T_MOD, T_STRUCT, T_ENUM, T_QUOTE, T_PATH);
}

/* Lowers the first token of a chain. A metavariable or a group has no known value. */
static op_id lower_head(lowering *lx, const node *n)
{
    int next = node_kind(node_next(n));
    switch (n->kind) {
    case N_metavariable:
        return text_is(lx, n, "$crate") ? rust_crate_root(lx, n) : 0;
    case N_token_tree:
    case N_token_repetition:
        rust_lower_tokens(lx, node_first(n));
        return 0;
    case N_self:
        return next == T_PATH ? rust_lower_path(lx, n, ROLE_QUALIFIER)
                              : emit_name(lx, n, ROLE_READ);
    case N_string_literal:
        return rust_lower_expression(lx, n);
    default:
        if (next == T_COLON || next == T_ASSIGN)
            return 0;
        return rust_lower_path(lx, n, ROLE_READ);
    }
}

/* `word(tokens)` is a call, unless it is a pattern. */
static op_id lower_token_call(lowering *lx, op_id callee, const node *word, const node *tree)
{
    list_id arguments = rust_lower_tokens(lx, node_first(tree));
    bool may_be_pattern =
        rust_state_of(lx)->in_matches || node_is(node_next(tree), T_ARROW, T_ASSIGN, T_BAR, T_IF);
    if (!callee || !is_word(word) || (may_be_pattern && is_capitalised(text_of(lx, word))))
        return callee;
    if (rust_was_macro(lx, word))
        with_role(lx, callee, ROLE_MACRO);
    return emit_call(lx, callee, arguments, CALL_PLAIN);
}

/* Lowers `a::b(c).d()?.e` from its first token, which is *cursor, and moves that to its last. */
static op_id lower_chain(lowering *lx, const node **cursor)
{
    op_id value = lower_head(lx, *cursor);
    for (const node *next; (next = node_next(*cursor)); *cursor = next) {
        const node *after = node_next(next);
        if (node_is(next, T_DOT, T_PATH) && is_word(after)) {
            if (next->kind == T_PATH)
                with_role(lx, value, ROLE_QUALIFIER);
            value = emit_member(lx, value, after, ROLE_READ);
            next = after;
        } else if (next->kind == T_DOT && node_kind(after) == N_integer_literal) {
            value = emit_on(lx, OP_INDEX, 0, value, rust_lower_expression(lx, after));
            next = after;
        } else if (next->kind == T_DOT && node_kind(after) == T_AWAIT) {
            value = emit_via(lx, value, "__await", VIA_MEMBER);
            next = after;
        } else if (next->kind == T_QUESTION) {
            value = emit_via(lx, value, "unwrap", VIA_MEMBER);
        } else if (next->kind == T_BANG && node_kind(after) == N_token_tree) {
            list_id arguments = lower_token_arguments(lx, after, text_of(lx, *cursor));
            value = emit_call(lx, with_role(lx, value, ROLE_MACRO), arguments, CALL_PLAIN);
            next = after;
        } else if (next->kind == N_token_tree && node_kind(node_first(next)) == T_PARENTHESIS) {
            value = lower_token_call(lx, value, *cursor, next);
        } else {
            break;
        }
    }
    return value;
}

list_id rust_lower_tokens(lowering *lx, const node *first)
{
    uint32_t mark = list_open(lx);
    const node *last = NULL;
    for (const node *n = first; n; last = n, n = node_next(n)) {
        if (!n->named || n->kind == N_mutable_specifier || (is_word(n) && claims_next_word(last)))
            continue;
        list_add_known(lx, lower_chain(lx, &n));
    }
    return list_close(lx, mark);
}
