/* language.c: JavaScript, TypeScript and TSX, their manifests, and the ecosystem of them all. */
#include "lang/javascript/aliases.h"
#include "lang/javascript/javascript.h"

const TSLanguage *tree_sitter_javascript(void);
const TSLanguage *tree_sitter_typescript(void);
const TSLanguage *tree_sitter_tsx(void);

static const vocabulary words = SYNTAX_VOCABULARY(JS_KINDS, JS_FIELDS);

/* The globals of browsers, Node and test runners that projects often have their own version of. */
static const char globals[] =
    "AbortController AbortSignal Blob Buffer Comment CustomEvent Document Element Error Event "
    "EventTarget File FormData Headers History Image Intl JSX Location Node Notification Range "
    "React ReadableStream Request Response Selection Storage Text TextDecoder TextEncoder URL "
    "URLSearchParams WebSocket Window Worker __dirname __filename afterAll afterEach alert atob "
    "beforeAll beforeEach btoa clearTimeout close confirm console crypto describe document event "
    "expect fetch global globalThis history it jest length localStorage location name navigator "
    "open origin parent performance print process queueMicrotask require screen self setImmediate "
    "setTimeout status test top vi window";

static void lower_program(lowering *lx, const node *root)
{
    js_state state = {.has_jsdoc = lx->lang->grammar == tree_sitter_javascript,
                      .is_ambient = lx->lang->claims == js_is_declaration_file};
    lx->state = &state;
    if (state.has_jsdoc) {
        js_scan_usages(lx, root);
        js_doc_declarations(lx);
    }
    js_statements(lx, root);
    js_declare_assigned_fields(lx);
    js_finish_exports(lx);
    js_lower_bundler_config(lx, root);
    js_note_references(lx);
    if (!state.is_module && !state.provides_module)
        add_metadata(lx, JS_META_GLOBAL, SLICE("true"));
    map_free(&state.usages);
    map_free(&state.shadowed);
    map_free(&state.ambient_names);
    vec_free(&state.assigned_fields);
    lx->state = NULL;
}

static const char *space_of(arena *pool, slice path, const facts *file)
{
    (void)pool;
    bool is_always_module = slice_among(path_extension(path), ".mjs .cjs .mts .cts");
    if (is_always_module || !facts_metadata(file, JS_META_GLOBAL, 0))
        return NULL;
    return path_is_installed(path.ptr) ? "node_modules" : "";
}

bool js_is_test_path(slice path)
{
    for (slice name = path_name(path), part; slice_next(&name, '.', &part) && name.len;)
        if (slice_among(part, "test spec e2e-spec cy") || slice_ends_with(part, "_test"))
            return true;
    return path_is_under(path, "test tests spec e2e __tests__ __mocks__");
}

static bool is_test_script(slice path)
{
    slice stem = path_without_extension(path_name(path));
    return word_fits(stem, "*.test *.spec *_test test-*") || slice_is(stem, "test");
}

static const ecosystem javascript_ecosystem = {
    .name = "javascript",
    .root_class = "$Object",
    .promise_type = "Promise",
    .tuple_type = "Array",
    .module_value = JS_MODULE_VALUE,
    .module_default = "default",
    .builtin_names = globals,
    .resolve_import = js_resolve_import,
    .moves = {.mend = js_mend_imports},
    .declarations_of = js_declarations_of,
    .space_of = space_of,
    .is_test_path = js_is_test_path,
    .dependencies = {.find = js_find_installed,
                     .resolve_import = js_installed_module,
                     .folders = "node_modules",
                     .marks = "node_modules/.package-lock.json node_modules/.modules.yaml "
                              "node_modules/.yarn-integrity node_modules/.yarn-state.yml",
                     .keep_declarations = js_keep_declarations},
    .usage = {.is_private = js_is_private,
              .conventional_functions = "middleware proxy handler",
              .conventional_methods = "then next return throw handleEvent",
              .has_reflection = true,
              .loads_by_path = true,
              .has_scripts = true,
              .main_function = "main",
              .private_prefixes = "_#",
              .path_starts = ". .. @ ~",
              .inert_functions = "bind call apply"},
    .runtime = {.collecting = "push unshift add set",
                .wrapping = "bind memo forwardRef useCallback useRef useState freeze assign concat "
                            "values entries from resolve promisify debounce throttle memoize",
                .inert = "expect log isArray isFunction stringify includes indexOf has off "
                         "removeListener removeEventListener toBe* toEqual toHave*",
                .invoking = "call apply current",
                .senders = "emit emitAsync trigger publish dispatch fire next",
                .listeners = "on once addListener prependListener subscribe",
                .evaluating = "eval Function runIn*",
                .importing = "require import importActual requireActual",
                .scanning = "readdir readdirSync glob globSync",
                .special_methods = "then handleEvent",
                .passive_bases = "Object *Error Array Map Set EventEmitter EventTarget",
                .indexes_members = true},
    .testing = {.runner_of = js_runner_of,
                .configuration =
                    "package-lock.json yarn.lock pnpm-lock.yaml bun.lock* jest.config.* "
                    "vitest.config.* vite.config.* babel.config.* .babelrc* .mocharc*",
                .is_script = is_test_script,
                .is_undeclared = js_is_undeclared,
                .setup_files = "setupTests *.setup *-setup setup-test* global*etup",
                .spawning_modules = "child_process node:child_process execa"},
};

#define SEMANTICS(arity, checking)                                                                 \
    {                                                                                              \
        .scopes = {.locals_hide_calls = true}, .namespaces = NAMESPACES_TYPES_APART,               \
        .visibility = VISIBLE_IF_EXPORTED, .overloads = OVERLOADS_SIGNATURES,                      \
        .hiding = HIDES_BY_RECEIVER, .interfaces = INTERFACES_STRUCTURAL,                          \
        .calls_implicitly = true, .arguments = (arity), .typing = (checking),                      \
        .literal_types =                                                                           \
            {[LITERAL_BOOL] = "Boolean", [LITERAL_INT] = "Number", [LITERAL_STRING] = "String"},   \
        .null_names = "undefined", .false_literals = "false null 0", .constructor = "constructor", \
        .call_member = JS_CALL_MEMBER, .index_member = JS_INDEX_MEMBER,                            \
        .index_signature = JS_INDEX_MEMBER                                                         \
    }

static const char reserved[] =
    "arguments await break case catch class const continue debugger default delete do else enum "
    "eval export extends false finally for function if implements import in instanceof interface "
    "let new null package private protected public return static super switch this throw true try "
    "typeof undefined var void while with yield";

static const char contextual[] =
    "abstract accessor any as asserts async boolean declare from get global infer is keyof module "
    "namespace never number object of override readonly satisfies set string symbol type unknown "
    "using";

#define NAME_RULES(has_jsx)                                                           \
    {                                                                                 \
        .reserved = reserved, .contextual = contextual, .marks = "$", .sigils = "#",  \
        .implied_props = (has_jsx) ? "children" : NULL, .has_free_members = true,     \
        .shorthand = ": ", .link_openers = "{@link {@linkcode {@linkplain @see",      \
        .parameter_tags = "@param @template",                                         \
        .type_tags = "@param @returns @return @type @typedef @property @prop @throws" \
    }

#define DIALECT(has_jsx, arity, checking)                                             \
    .ecosystem = &javascript_ecosystem, .vocabulary = &words, .lower = lower_program, \
    .classify = js_classify, .semantics = SEMANTICS(arity, checking),                 \
    .errors = {.handler_member = "catch"},                                            \
    .lexical = {.line_comment = "//",                                                 \
                .block_comments = true,                                               \
                .quotes = "'\"",                                                      \
                .multiline_quotes = "`",                                              \
                .decorator = "@",                                                     \
                .regex_literals = true,                                               \
                .markup = (has_jsx),                                                  \
                .optional_semicolons = true},                                         \
    .formatting = {.infix_words = "in as instanceof satisfies",                       \
                   .statement_words = "return yield",                                 \
                   .line_ending_words = "return",                                     \
                   .loose_member_commas = true},                                      \
    .names = NAME_RULES(has_jsx)

#define TYPESCRIPT(has_jsx) DIALECT(has_jsx, ARGUMENTS_IGNORABLE, TYPING_GRADUAL)

const language language_javascript = {
    .name = "javascript",
    .extensions = ".js .jsx .mjs .cjs",
    .interpreters = "node nodejs",
    .compiled_from = ".ts .tsx .mts .cts",
    .output_folders = "dist build lib out es esm cjs",
    .grammar = tree_sitter_javascript,
    DIALECT(true, ARGUMENTS_UNCOUNTED, TYPING_LOOSE),
};

/* This must precede TypeScript in the registry, whose extensions would take its files. */
const language language_typescript_declarations = {
    .name = "typescript-declarations",
    .claims = js_is_declaration_file,
    .grammar = tree_sitter_typescript,
    .prepare = js_prepare_typescript,
    TYPESCRIPT(false),
};

const language language_typescript = {
    .name = "typescript",
    .extensions = ".ts .mts .cts",
    .interpreters = "ts-node tsx deno bun",
    .grammar = tree_sitter_typescript,
    .prepare = js_prepare_typescript,
    TYPESCRIPT(false),
};

const language language_tsx = {
    .name = "tsx",
    .extensions = ".tsx",
    .grammar = tree_sitter_tsx,
    .prepare = js_prepare_typescript,
    TYPESCRIPT(true),
};

/* This must precede other templates in the registry, which would take its `{{`. */
const language language_angular = {
    .name = "angular-template",
    .ecosystem = &javascript_ecosystem,
    .claims = js_is_template,
    .shared_extensions = ".html",
    .recognizes = js_reads_as_template,
    .lower = js_lower_template,
    .names = NAME_RULES(false),
    .semantics = SEMANTICS(ARGUMENTS_UNCOUNTED, TYPING_LOOSE),
};

const language language_package_json = {
    .name = "package.json",
    .ecosystem = &javascript_ecosystem,
    .is_manifest = true,
    .file_names = "package.json",
    .prepare = js_check_manifest,
    .lower = js_lower_package,
};

const language language_tsconfig = {
    .name = "tsconfig.json",
    .ecosystem = &javascript_ecosystem,
    .is_manifest = true,
    .claims = js_is_tsconfig,
    .shared_extensions = ".json .jsonc",
    .recognizes = js_reads_as_tsconfig,
    .prepare = js_check_manifest,
    .lower = js_lower_tsconfig,
};
