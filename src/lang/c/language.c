/* language.c: C and C++ as two languages of one ecosystem, and what counts towards complexity. */
#include "lang/c/commands.h"
#include "lang/c/expand.h"
#include "lang/c/lowering.h"
#include "lang/c/modules.h"
#include "lang/c/rewrite.h"
#include "lang/c/tables.h"

const TSLanguage *tree_sitter_c(void);
const TSLanguage *tree_sitter_cpp(void);

extern const language language_c, language_c_header, language_cpp;

static const vocabulary words = SYNTAX_VOCABULARY(C_KINDS, C_FIELDS);

static const uint8_t constructs[] = {
    [N_conditional_expression] = CONSTRUCT_IF,
    [N_while_statement] = CONSTRUCT_LOOP,
    [N_do_statement] = CONSTRUCT_LOOP,
    [N_for_statement] = CONSTRUCT_LOOP,
    [N_for_range_loop] = CONSTRUCT_LOOP,
    [N_switch_statement] = CONSTRUCT_SWITCH,
    [N_catch_clause] = CONSTRUCT_CATCH,
    [N_seh_except_clause] = CONSTRUCT_CATCH,
    [T_OR] = CONSTRUCT_OR,
    [T_OR_WORD] = CONSTRUCT_OR,
    [N_parenthesized_expression] = CONSTRUCT_LOGICAL,
    [N_goto_statement] = CONSTRUCT_JUMP,
    [N_lambda_expression] = CONSTRUCT_LAMBDA,
    [N_function_definition] = CONSTRUCT_FUNCTION,
};

static int construct_of(const node *n, const node *parent)
{
    switch (n->kind) {
    case N_if_statement:
        return parent->kind == N_else_clause ? CONSTRUCT_ELSE_IF : CONSTRUCT_IF;
    case N_else_clause:
        return node_kind(node_first_named(n)) == N_if_statement ? CONSTRUCT_NONE : CONSTRUCT_ELSE;
    case N_case_statement:
        return node_field(n, F_value) ? CONSTRUCT_CASE : CONSTRUCT_NONE;
    case T_AND:
    case T_AND_WORD:
        return parent->kind == N_binary_expression ? CONSTRUCT_AND : CONSTRUCT_NONE;
    case N_binary_expression: {
        int sign = node_kind(node_field(n, F_operator));
        return sign >= T_AND && sign <= T_OR_WORD ? CONSTRUCT_LOGICAL : CONSTRUCT_NONE;
    }
    default:
        return n->kind < COUNT_OF(constructs) ? constructs[n->kind] : CONSTRUCT_NONE;
    }
}

static int classify(const node *n, const node *parent)
{
    bool is_head = n->field == F_condition || n->field == F_initializer || n->field == F_update ||
                   (n->field == F_right && parent->kind == N_for_range_loop);
    return construct_of(n, parent) | (is_head ? CONSTRUCT_HEAD : 0);
}

static void lower_file(lowering *lx, const node *root)
{
    c_state state = {.is_cpp = lx->lang == &language_cpp, .member_flags = DECL_PUBLIC};
    lx->state = &state;
    c_lower_directives(lx);
    c_lower_items(lx, root);
    c_lower_unparsed(lx, lx->text.len);
    if (c_is_table(lx->text)) {
        add_metadata(lx, C_META_TABLE, SLICE("yes"));
        mark_ops(lx, 1, OP_UNSURE); /* Each includer may give its names another meaning. */
    }
    vec_free(&state.groups);
    vec_free(&state.group_marks);
    map_free(&state.fallbacks);
    vec_free(&state.unparsed);
    lx->state = NULL;
}

/* Whether a directive includes a header with no extension, as C++'s standard ones are. */
static bool includes_cpp_header(lexer line)
{
    return c_read_directive(&line) == DIRECTIVE_INCLUDE && c_next_token(&line).kind == '<' &&
           c_next_token(&line).kind >= TOKEN_WORD && c_next_token(&line).kind == '>';
}

/* Whether three tokens in a row are C++, though C is free to use its keywords as names. */
static bool are_cpp(slice text, const token t[3])
{
    int second = t[1].kind, third = t[2].kind;
    switch (t[0].kind) {
    case KEY_TAG:
        return second >= TOKEN_WORD &&
               (third == ':' || slice_is(token_text(text, t[0]), "class")) &&
               !slice_is(token_text(text, t[0]), "enum");
    case KEY_NAMESPACE:
        return second == '{' || (second == TOKEN_WORD && third == '{');
    case KEY_TEMPLATE:
        return second == '<' && (third == KEY_TAG || third == KEY_SPECIFIER || third == '>');
    case KEY_USING:
        return second == KEY_NAMESPACE || (second == TOKEN_WORD && third == '=');
    case KEY_ACCESS:
        return second == ':' && t[0].starts_line && third != TOKEN_NUMBER;
    case KEY_SPECIFIER:
        return second >= TOKEN_WORD &&
               slice_among(token_text(text, t[0]), "virtual explicit constexpr friend");
    case KEY_TYPE:
        return second == '&' || second == KEY_OPERATOR;
    case TOKEN_WORD:
        return second == TOKEN_SCOPE && third == TOKEN_WORD && t[0].end == t[1].start;
    case ')':
        return second == KEY_SPECIFIER && (third == '{' || third == ';');
    case ';':
        return second == '~' && third == TOKEN_WORD;
    default:
        return false;
    }
}

static const language *refine_header(slice text)
{
    lexer file = {.text = text, .is_cpp = true};
    for (token last[3] = {0}; (last[2] = c_next_token(&file)).kind != TOKEN_END;) {
        if (last[2].kind == TOKEN_DIRECTIVE ? includes_cpp_header(c_directive_lexer(&file, last[2]))
                                            : are_cpp(text, last))
            return &language_cpp;
        last[0] = last[1];
        last[1] = last[2];
    }
    return &language_c;
}

static cg_status prepare_c(char *text, size_t len, cg_error *err)
{
    return c_rewrite(text, len, false, err);
}

static cg_status prepare_cpp(char *text, size_t len, cg_error *err)
{
    return c_rewrite(text, len, true, err);
}

/* The rank of a number type, from 1 for the narrowest; 0 for any other type. */
static int width_of(slice type)
{
    slice rest = SLICE("bool char unsigned_char short unsigned_short int unsigned_int long "
                       "unsigned_long float double");
    int width = 1;
    for (slice number; slice_next(&rest, ' ', &number); width++)
        if (slice_equals(number, type))
            return width;
    return 0;
}

static int conversion_cost(slice from, slice to)
{
    /* These costs start above COST_VARIABLE, since a template that fits beats any conversion. */
    enum {
        PROMOTION = 13,
        WIDENING,
        NARROWING
    };
    if (slice_ends_with(from, "*"))
        return slice_is(to, "void*") ? WIDENING : slice_is(to, "bool") ? NARROWING : 0;
    int given = width_of(from), wanted = width_of(to);
    if (!given || !wanted)
        return 0;
    if (given > wanted)
        return NARROWING;
    bool promotes = slice_is(to, "int") || (slice_is(from, "float") && slice_is(to, "double"));
    return promotes ? PROMOTION : WIDENING;
}

static bool is_test_script(slice path)
{
    slice stem = path_without_extension(path_name(path));
    return !slice_starts_with(path_extension(path), ".h") &&
           (word_fits(stem, "*_test *_tests *Test *Tests") ||
            (word_fits(stem, "test_* test-*") && path_is_under(path, "test tests")));
}

static const ecosystem c_ecosystem = {
    .name = "c",
    .modules = MODULES_INCLUDES,
    .header_extensions = C_HEADER_EXTENSIONS,
    .resolve_import = c_resolve_include,
    .moves = {.mend = c_mend_includes},
    .space_of = c_space_of,
    .linkage_rank = c_linkage_rank,
    .conversion_cost = conversion_cost,
    .is_test_path = c_is_test_path,
    /* Only a build script tells a library from a program, so no file is private. Loops, structured
     * bindings, coroutines and the standard library call these by name. */
    .usage = {.main_function = "main",
              .specialization_mark = "<",
              .conventional_functions =
                  "begin end swap get to_json from_json PrintTo AbslHashValue "
                  "hash_value",
              .conventional_methods =
                  "begin end get swap lock unlock try_lock push_back allocate deallocate "
                  "await_* *_suspend return_* yield_value get_return_object "
                  "unhandled_exception"},
    .runtime = {.collecting = "push_back push_front push emplace_back emplace insert",
                .wrapping = "move forward bind ref mem_fn",
                .inert = "printf fprintf snprintf memset free assert",
                .special_methods = "begin end swap lock unlock what",
                .special_functions = "swap to_json from_json PrintTo AbslHashValue hash_value",
                .has_value_types = true},
    .testing = {.configuration = "CMakeLists.txt Makefile Makefile.am meson.build",
                .tests_anywhere = true,
                .spawning_names = "system popen execv* execl* posix_spawn*",
                .runs_programs = true,
                .is_script = is_test_script},
};

#define C_RESERVED                                                                             \
    "auto bool break case char const continue default do double else enum extern false float " \
    "for goto if inline int long register restrict return short signed sizeof static struct "  \
    "switch true typedef typeof union unsigned void volatile while"
#define CPP_RESERVED                                                                            \
    C_RESERVED " alignas alignof and asm catch class concept const_cast constexpr decltype "    \
               "delete dynamic_cast explicit export friend mutable namespace new noexcept not " \
               "nullptr operator or private protected public reinterpret_cast requires "        \
               "static_assert static_cast template this thread_local throw try typeid "         \
               "typename using virtual xor"

/* C differs from C++ only in overloading, since a header that reads as C may be either. */
#define DIALECT(overloading)                                                                    \
    .ecosystem = &c_ecosystem, .vocabulary = &words, .lower = lower_file, .classify = classify, \
    .semantics = {.scopes = {.members = MEMBERS_IMPLICIT, .locals_hide_calls = true},           \
                  .namespaces = NAMESPACES_TAGS_APART,                                          \
                  .visibility = VISIBLE_BY_LINKAGE,                                             \
                  .overloads = (overloading),                                                   \
                  .interfaces = INTERFACES_ABSTRACT_BASES,                                      \
                  .extensions = EXTENSIONS_DEFINE_MEMBERS,                                      \
                  .callees = CALLEES_BY_ADL,                                                    \
                  .conversions = CONVERTS_BY_CONSTRUCTOR,                                       \
                  .literal_types = {NULL, "bool", "int", "double", "char", NULL},               \
                  .null_names = "NULL nil",                                                     \
                  .false_literals = "false 0",                                                  \
                  .calls_implicitly = (overloading) == OVERLOADS_PARAMETERS,                    \
                  .constructs_bases = true,                                                     \
                  .destructor = (overloading) == OVERLOADS_PARAMETERS ? "~" : NULL,             \
                  .call_member = "operator()",                                                  \
                  .index_member = "operator[]"},                                                \
    .errors = {.error_types = "Status StatusOr error_code expected",                            \
               .has_status_codes = true,                                                        \
               .discards = {"_ ="}},                                                            \
    .lexical = {.line_comment = "//",                                                           \
                .block_comments = true,                                                         \
                .directives = true,                                                             \
                .characters = true,                                                             \
                .flat_blocks = "namespace extern",                                              \
                .quotes = "\"'"},                                                               \
    .formatting = {.infix_words = "and or", .statement_words = "return"},                       \
    .names = {.reserved = (overloading) == OVERLOADS_PARAMETERS ? CPP_RESERVED : C_RESERVED,    \
              .contextual = "define defined error final include line override pragma warning",  \
              .marks = "$",                                                                     \
              .link_openers = "@ref \\ref @see \\see @sa \\sa @link \\link",                    \
              .parameter_tags = "@param \\param @param[in] @param[out] @tparam \\tparam"}

const language language_c = {
    .name = "c",
    .extensions = ".c",
    .interpreters = "tcc",
    .grammar = tree_sitter_c,
    .prepare = prepare_c,
    .expand_macros = c_expand_macros,
    DIALECT(OVERLOADS_VERSIONS),
};

const language language_cpp = {
    .name = "cpp",
    .extensions = ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .tcc .tpp",
    .grammar = tree_sitter_cpp,
    .prepare = prepare_cpp,
    .expand_macros = cpp_expand_macros,
    DIALECT(OVERLOADS_PARAMETERS),
};

/* Every file of this language turns out to be in one of the other two. */
const language language_c_header = {
    .name = "c-header",
    .extensions = ".h",
    .shared_extensions = ".def .inc",
    .recognizes = c_recognizes_fragment,
    .refine = refine_header,
    .grammar = tree_sitter_c,
    .prepare = prepare_c,
    DIALECT(OVERLOADS_VERSIONS),
};

const language language_c_commands = {
    .name = "compile_commands.json",
    .ecosystem = &c_ecosystem,
    .is_manifest = true,
    .claims = c_is_command_file,
    .built_paths = C_COMMAND_FILES,
    .prepare = c_check_commands,
    .lower = c_lower_commands,
};
