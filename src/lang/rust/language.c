/* language.c: Rust's entry in the list of languages, and what its constructs add to complexity. */
#include "lang/rust/modules.h"
#include "lang/rust/rust.h"

const TSLanguage *tree_sitter_rust(void);

/* `_ => ...` with no guard. */
static bool is_default_arm(const node *arm)
{
    const node *pattern = node_first(node_field(arm, F_pattern));
    return node_kind(pattern) == T_UNDERSCORE && pattern->is_last;
}

static const uint8_t constructs[] = {
    [N_for_expression] = CONSTRUCT_LOOP,       [N_while_expression] = CONSTRUCT_LOOP,
    [N_loop_expression] = CONSTRUCT_LOOP,      [N_match_expression] = CONSTRUCT_SWITCH,
    [N_try_expression] = CONSTRUCT_CASE,       [N_binary_expression] = CONSTRUCT_LOGICAL,
    [N_let_chain] = CONSTRUCT_LOGICAL,         [N_parenthesized_expression] = CONSTRUCT_LOGICAL,
    [N_closure_expression] = CONSTRUCT_LAMBDA, [N_function_item] = CONSTRUCT_FUNCTION,
};

static construct construct_of(const node *n, const node *parent)
{
    switch (n->kind) {
    case N_if_expression:
        return parent->kind == N_else_clause ? CONSTRUCT_ELSE_IF : CONSTRUCT_IF;
    case N_else_clause:
        return node_child(n, N_if_expression) ? CONSTRUCT_NONE : CONSTRUCT_ELSE;
    case N_block:
        return n->field == F_alternative ? CONSTRUCT_IF : CONSTRUCT_NONE; /* `let ... else` */
    case N_match_arm:
        return is_default_arm(n) ? CONSTRUCT_NONE : CONSTRUCT_CASE;
    case T_IF:
        return parent->kind == N_match_pattern ? CONSTRUCT_CASE : CONSTRUCT_NONE;
    case T_AND:
    case T_OR:
        if (parent->kind != N_binary_expression && parent->kind != N_let_chain)
            return CONSTRUCT_NONE;
        return n->kind == T_AND ? CONSTRUCT_AND : CONSTRUCT_OR;
    case N_break_expression:
    case N_continue_expression:
        return node_child(n, N_label) ? CONSTRUCT_JUMP : CONSTRUCT_NONE;
    default:
        return n->kind < COUNT_OF(constructs) ? constructs[n->kind] : CONSTRUCT_NONE;
    }
}

static int classify(const node *n, const node *parent)
{
    bool has_subject = parent->kind == N_match_expression || parent->kind == N_for_expression;
    bool is_head = n->field == F_condition || (has_subject && n->field == F_value);
    return (int)construct_of(n, parent) | (is_head ? CONSTRUCT_HEAD : 0);
}

static void lower_file(lowering *lx, const node *root)
{
    rust_state state = {0};
    lx->state = &state;
    rust_lower_contents(lx, root);
    rust_lower_doctests(lx);
    lx->state = NULL;
}

static bool is_test_path(slice path)
{
    slice name = path_name(path);
    return path_is_under(path, "tests benches") || slice_among(name, "test.rs tests.rs") ||
           slice_ends_with(name, "_test.rs") || slice_ends_with(name, "_tests.rs");
}

/* A private item is seen in the modules under its own, which lie in that module's folder. Outside
 * `src`, any file may be the root of a crate, whose modules lie beside it. */
static bool sees_private(slice from, slice definer)
{
    slice folder = path_folder(definer), stem = path_without_extension(path_name(definer));
    bool is_in_src = slice_starts_with(definer, "src/") || slice_contains(definer, "/src/");
    if (is_in_src && !slice_among(stem, "lib main mod") && !slice_ends_with(folder, "/bin"))
        folder = slice_cut(definer, 0, stem.ptr + stem.len - definer.ptr);
    return path_is_within(from, folder);
}

const ecosystem rust_ecosystem = {
    .name = "rust",
    .modules = MODULES_TREE,
    .root_qualifier = "crate",
    .root_class = "__Any",
    .promise_type = "__Future",
    .builtin_names =
        "AsMut AsRef Copy Drop Eq Extend FromIterator Future Ord PartialEq PartialOrd "
        "Send Sized Sync ToOwned ToString TryFrom TryInto align_of drop matches size_of "
        "size_of_val",
    .resolve_import = rust_resolve_import,
    .moves = {.mend = rust_mend_paths, .has_folders_beside = true},
    .resolve_submodule = rust_resolve_submodule,
    .resolve_free_name = rust_resolve_free_name,
    .may_be_built = rust_may_be_built,
    .is_test_path = is_test_path,
    .dependencies = {.find = rust_find_installed,
                     .resolve_import = rust_resolve_installed,
                     .folders = CARGO_VENDOR,
                     .marks = CARGO_VENDOR "/*/.cargo-checksum.json",
                     .keep_declarations = rust_keep_declarations},
    .usage = {.is_private = rust_is_private, .main_function = "main", .swaps_modules = true},
    .runtime = {.collecting = "push push_back push_front insert extend",
                .wrapping = "new Some Ok Err clone from into",
                .inert = "drop assert*",
                .plain_decorators = "serde error",
                .template_decorators = "template",
                .marks_overrides = true,
                .has_value_types = true},
    .testing = {.runner_of = rust_runner_of,
                .configuration = "Cargo.lock build.rs",
                .tests_anywhere = true,
                .spawning_names = "CARGO_BIN_EXE_* cargo_bin",
                .spawning_modules = "assert_cmd* escargot* trycmd* snapbox*"},
};

static const vocabulary words = SYNTAX_VOCABULARY(RUST_KINDS, RUST_FIELDS);

const language language_rust = {
    .name = "rust",
    .ecosystem = &rust_ecosystem,
    .semantics = {.scopes = {.locals_hide_calls = true},
                  .namespaces = NAMESPACES_CALLS_APART,
                  .overloads = OVERLOADS_PARAMETERS,
                  .interfaces = INTERFACES_BY_EXTENSION,
                  .callees = CALLEES_BY_FIRST_ARGUMENT,
                  .literal_types = {NULL, "bool", "i32", "f64", "char", "str"},
                  .null_names = "None",
                  .false_literals = "false 0",
                  .index_member = "index",
                  .deref_member = "deref",
                  .calls_implicitly = true,
                  .store_member = "index_mut",
                  .destructor = "drop",
                  .sees_private = sees_private},
    .errors = {.error_types = "Result",
               .discards = {"_ ="},
               .discard_member = "ok",
               .failure_test = "Err(_)"},
    .extensions = ".rs",
    .interpreters = "rust-script",
    .grammar = tree_sitter_rust,
    .vocabulary = &words,
    .lexical = {.line_comment = "//",
                .block_comments = true,
                .nested_comments = true,
                .multiline_quotes = "\"",
                .decorator = "#[",
                .characters = true},
    .formatting = {.tuples = TUPLES_IN_PARENTHESES,
                   .value_words = "return yield in if else while for match let mut",
                   .infix_words = "else as",
                   .statement_words = "return",
                   .block_values = true},
    .names = {.reserved =
                  "_ Self abstract as async await become box break const continue crate do "
                  "dyn else enum extern false final fn for if impl in let loop macro match "
                  "mod move mut override priv pub ref return self static struct super trait "
                  "true try type typeof unsafe unsized use virtual where while yield",
              .contextual = "auto default raw union",
              .shorthand = ": ",
              .binding_modifiers = "ref mut",
              .link_openers = "[ ]( ]:"},
    .prepare = rust_prepare,
    .lower = lower_file,
    .classify = classify,
    .expand_macros = rust_expand_macros,
};
