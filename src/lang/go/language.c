/* language.c: Go and its manifests, as the rest of the program sees them. */
#include "lang/go/lowering.h"
#include "lang/go/modules.h"

const TSLanguage *tree_sitter_go(void);

static const vocabulary words = SYNTAX_VOCABULARY(GO_KINDS, GO_FIELDS);

/* Whether the values in `list` are given to plain names. Nodes lie in preorder, so the two before
 * the list are the operator and the last leaf on its left. */
static bool is_bound_to_names(const node *list)
{
    return list->kind == N_expression_list && (list->field == F_right || list->field == F_value) &&
           list[-2].kind == N_identifier;
}

static const uint8_t constructs[] = {
    [N_for_statement] = CONSTRUCT_LOOP,
    [N_expression_switch_statement] = CONSTRUCT_SWITCH,
    [N_type_switch_statement] = CONSTRUCT_SWITCH,
    [N_select_statement] = CONSTRUCT_SWITCH,
    [N_expression_case] = CONSTRUCT_CASE,
    [N_type_case] = CONSTRUCT_CASE,
    [N_communication_case] = CONSTRUCT_CASE,
    [T_AND] = CONSTRUCT_AND,
    [T_OR] = CONSTRUCT_OR,
    [N_binary_expression] = CONSTRUCT_LOGICAL,
    [N_parenthesized_expression] = CONSTRUCT_LOGICAL,
};

static int classify_node(const node *n, const node *parent)
{
    switch (n->kind) {
    case N_if_statement:
        return n->field == F_alternative ? CONSTRUCT_ELSE_IF : CONSTRUCT_IF;
    case T_ELSE:
        return node_kind(node_next(n)) == N_if_statement ? CONSTRUCT_NONE : CONSTRUCT_ELSE;
    case N_goto_statement:
    case N_break_statement:
    case N_continue_statement:
        return node_child(n, N_label_name) ? CONSTRUCT_JUMP : CONSTRUCT_NONE;
    case N_func_literal:
        return is_bound_to_names(parent) ? CONSTRUCT_FUNCTION : CONSTRUCT_LAMBDA;
    default:
        return n->kind < COUNT_OF(constructs) ? constructs[n->kind] : CONSTRUCT_NONE;
    }
}

static bool is_head(const node *n, const node *parent)
{
    switch (parent->kind) {
    case N_if_statement:
    case N_expression_switch_statement:
    case N_type_switch_statement:
        return n->field == F_initializer || n->field == F_condition || n->field == F_value;
    case N_for_statement:
        return n->field != F_body;
    default:
        return false;
    }
}

static int classify(const node *n, const node *parent)
{
    return classify_node(n, parent) | (is_head(n, parent) ? CONSTRUCT_HEAD : 0);
}

static const ecosystem go_ecosystem = {
    .name = "go",
    .modules = MODULES_PACKAGES,
    .resolve_import = go_resolve_import,
    .moves = {.mend = go_mend_imports},
    .resolve_free_name = go_resolve_free_name,
    .space_of = go_space_of,
    .build_rank = go_build_rank,
    .is_test_path = go_is_test_path,
    .builtin_names = "clear close complex delete imag panic print println real recover",
    .dependencies = {.find = go_find_installed,
                     .resolve_import = go_installed_module,
                     .folders = GO_VENDOR,
                     .marks = GO_VENDOR_LIST,
                     .keep_declarations = go_keep_declarations},
    .usage = {.is_private = go_is_private, .main_function = "main"},
    .runtime =
        {.wrapping = "append HandlerFunc",
         .inert = "len Print* Sprint* Errorf ValueOf TypeOf",
         .called_back =
             "Len Less Swap Push Pop ServeHTTP RoundTrip Read Write MarshalJSON UnmarshalJSON",
         .reflecting = "ParseFiles ParseGlob ParseFS NumMethod MethodByName",
         .special_methods =
             "String GoString Format Error Unwrap Is As Len Less Swap Push Pop "
             "Read* Write* Close* Seek Flush Hijack Header Marshal* Unmarshal* Gob* "
             "Scan Value Set Get Type IsBoolFlag ServeHTTP RoundTrip Open Stat "
             "Accept Addr Deadline Done Err Timeout Temporary Lock Unlock LogValue Proto* Reset",
         .passive_bases = "*Mutex WaitGroup Once string bool byte rune int* uint* float* error",
         .has_value_types = true,
         .loads_packages = true},
    .testing = {.runner_of = go_runner_of,
                .configuration = "go.sum go.work.sum",
                .spawning_modules = "os/exec"},
};

const language language_go = {
    .name = "go",
    .ecosystem = &go_ecosystem,
    .semantics = {.scopes = {.locals_hide_calls = true},
                  .visibility = VISIBLE_IF_EXPORTED,
                  .inheritance = INHERITS_BY_EMBEDDING,
                  .interfaces = INTERFACES_IMPLICIT,
                  .arguments = ARGUMENTS_FROM_RESULTS,
                  .conversions = CONVERTS_BY_CALL,
                  .literal_types = {NULL, "bool", "int", "float64", "rune", "string"},
                  .null_names = "nil",
                  .false_literals = "false 0",
                  .index_member = GO_VALUE},
    .errors = {.error_types = "error", .discards = {"_ =", "_ :="}, .failure_test = "err != nil"},
    .extensions = ".go",
    .grammar = tree_sitter_go,
    .vocabulary = &words,
    .lexical = {.line_comment = "//",
                .block_comments = true,
                .quotes = "\"'",
                .raw_quotes = "`",
                .pragma = "//go:",
                .characters = true,
                .optional_semicolons = true},
    .formatting = {.statement_words = "return import"},
    .names = {.reserved =
                  "_ break case chan const continue default defer else fallthrough for func "
                  "go goto if import init interface map package range return select struct "
                  "switch type var",
              .link_openers = "["},
    .lower = go_lower_file,
    .classify = classify,
};

const language language_go_manifest = {
    .name = "go.mod",
    .ecosystem = &go_ecosystem,
    .is_manifest = true,
    .file_names = "go.mod go.work",
    .lower = go_lower_manifest,
};
