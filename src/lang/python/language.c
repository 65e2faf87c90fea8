/* language.c: Python's entry in the registry, with the hooks that need no file of their own. */
#include "lang/python/modules.h"
#include "lang/python/python.h"

const TSLanguage *tree_sitter_python(void);

static slice string_text(const lowering *lx, const node *string)
{
    span content = python_string_content(string);
    return slice_cut(lx->prepared, content.start, content.end);
}

/* `package_dir={"shop": "source"}`, as a setup.py passes it to setup(). */
static void read_package_folders(lowering *lx, const node *root)
{
    for (const node *n = root; n < root + root->size; n++) {
        if (n->kind != N_keyword_argument || !text_is(lx, node_field(n, F_name), "package_dir"))
            continue;
        each_named(pair, node_field(n, F_value)) {
            const node *package = node_field(pair, F_key), *folder = node_field(pair, F_value);
            if (node_kind(package) == N_string && node_kind(folder) == N_string)
                python_set_package_folder(lx, string_text(lx, package), string_text(lx, folder));
        }
    }
}

static void lower(lowering *lx, const node *root)
{
    python_state py = {0};
    lx->state = &py;
    python_docstring(lx, 0, node_first_named(root));
    python_block(lx, root);
    python_finish_names(lx);
    read_package_folders(lx, root);

    lx->state = NULL;
    map_free(&py.bindings);
    map_free(&py.type_params);
    map_free(&py.type_variables);
    map_free(&py.instance_tests);
    map_free(&py.lowered_errors);
    map_free(&py.exports);
    vec_free(&py.globals);
}

static const uint8_t constructs[] = {
    [N_if_statement] = CONSTRUCT_IF,
    [N_conditional_expression] = CONSTRUCT_IF,
    [N_elif_clause] = CONSTRUCT_ELSE_IF,
    [N_else_clause] = CONSTRUCT_ELSE,
    [N_for_statement] = CONSTRUCT_LOOP,
    [N_while_statement] = CONSTRUCT_LOOP,
    [N_match_statement] = CONSTRUCT_SWITCH,
    [N_for_in_clause] = CONSTRUCT_CASE,
    [N_if_clause] = CONSTRUCT_CASE,
    [N_except_clause] = CONSTRUCT_CATCH,
    [T_AND] = CONSTRUCT_AND,
    [T_OR] = CONSTRUCT_OR,
    [N_boolean_operator] = CONSTRUCT_LOGICAL,
    [N_parenthesized_expression] = CONSTRUCT_LOGICAL,
    [N_lambda] = CONSTRUCT_LAMBDA,
    [N_function_definition] = CONSTRUCT_FUNCTION,
};

static int classify(const node *n, const node *parent)
{
    bool is_head = n->field == F_condition || n->field == F_subject ||
                   (n->field == F_right && parent->kind == N_for_statement);
    construct own = n->kind < COUNT_OF(constructs) ? constructs[n->kind] : CONSTRUCT_NONE;
    if (n->kind == N_case_clause && !python_is_default_case(n))
        own = CONSTRUCT_CASE;
    return own | (is_head ? CONSTRUCT_HEAD : 0);
}

/* Outside the class `A`, its member `__x` is called `_A__x`. */
static char *mangled_name(slice class, slice member)
{
    if (!slice_starts_with(member, "__"))
        return NULL;
    while (slice_starts_with(class, "_"))
        class = slice_cut(class, 1, class.len);
    return cg_format("_%.*s%.*s", SLICE_ARGS(class), SLICE_ARGS(member));
}

/* The built-in names that a project may well declare too. */
static const char builtins[] =
    "ConnectionError ExceptionGroup FileExistsError FileNotFoundError ModuleNotFoundError "
    "NotImplemented PermissionError TimeoutError Warning abs aiter all anext any ascii bin "
    "breakpoint callable chr compile complex copyright credits dir divmod eval exec exit format "
    "hash help hex id input license object oct open ord pow print property quit repr round slice "
    "sum super type vars";

const ecosystem python_ecosystem = {
    .name = "python",
    .root_class = "object",
    .promise_type = "Awaitable",
    .tuple_type = "tuple",
    .plain_bases = "ABC Exception NamedTuple Protocol",
    .builtin_names = builtins,
    .package_file = "__init__.py",
    .module_value = PYTHON_MODULE_VALUE,
    .resolve_import = python_resolve_import,
    .moves = {.mend = python_mend_imports},
    .resolve_submodule = python_resolve_submodule,
    .is_test_path = python_is_test_path,
    .dependencies = {python_find_installed, .folders = PYTHON_ENVIRONMENTS,
                     .marks = ".venv/pyvenv.cfg venv/pyvenv.cfg"},
    .usage = {.is_private = python_is_private,
              .conventional_functions = "__*__ pytest_* _jupyter_*",
              .conventional_methods = "_*_ keys",
              .inert_bases =
                  "object dict list set tuple str int *Exception *Error *Warning enum.* typing.* "
                  "abc.ABC collections.*",
              .has_reflection = true,
              .loads_by_path = true,
              .path_starts = ". .. ~",
              .mangled_name = mangled_name,
              .main_function = "main",
              .private_prefixes = "_",
              .member_functions = "getattr",
              .scope_functions = "globals eval",
              .inert_functions = "isinstance issubclass super len repr type id hasattr setattr"},
    .runtime = {.collecting =
                    "append appendleft add insert extend update setdefault put put_nowait",
                .wrapping =
                    "partial partialmethod update_wrapper staticmethod classmethod property "
                    "cached_property "
                    "cache lru_cache contextmanager asynccontextmanager cast copy deepcopy "
                    "list tuple set frozenset dict reversed iter next enumerate zip chain get pop",
                .inert = "isinstance issubclass callable len repr str id hash hasattr print wraps "
                         "raises warns signature iscoroutinefunction format assert*",
                .invoking = "__call__",

                .senders = "send emit",
                .listeners = "connect on",
                .evaluating = "exec eval",
                .reflecting = "render getmembers",
                .importing = "__import__ import_module",
                .scanning = "iter_modules walk_packages entry_points iter_entry_points",
                .listing_subclasses = "__subclasses__",
                .special_methods =
                    "_missing_ _generate_next_value_ _repr_* keys "
                    "read read1 readinto readline write flush close fileno isatty readable "
                    "writable seekable seek tell",
                .special_functions = "pytest_* load_tests",
                .plain_decorators =
                    "*property setter getter deleter abstract* overload override final "
                    "dataclass total_ordering unique runtime_checkable wraps deprecated "
                    "*_required require_* skip* patch* object dict parametrize no_type_check",

                .passive_bases = "object ABC Protocol Generic NamedTuple TypedDict *Enum *Flag "
                                 "*Exception *Error *Warning str int float bytes tuple list set "
                                 "frozenset dict",
                .imports_dotted_paths = true},
    .testing = {.runner_of = python_runner_of,
                .configuration = "pytest.ini tox.ini requirements* *.lock Pipfile setup.py",
                .helper_files = "conftest __init__ *util *utils *helper *helpers base common "
                                "mixins factories fixtures",
                .marks_classes = true,
                .shared_file = "conftest.py",
                .fixture_wrappers = "Awaitable Iterable",
                .spawning_modules = "subprocess runpy pexpect"},
};

static const char plain_decorators[] =
    "staticmethod classmethod abstractmethod overload override final cache lru_cache "
    "contextmanager asynccontextmanager dataclass total_ordering";

static const vocabulary words = SYNTAX_VOCABULARY(PYTHON_KINDS, PYTHON_FIELDS);

const language language_python = {
    .name = "python",
    .ecosystem = &python_ecosystem,
    .semantics = {.scopes = {.members = MEMBERS_IN_CLASS_BODY,
                             .fields_by_assignment = true,
                             .locals_hide_calls = true},
                  .namespaces = NAMESPACES_ONE,
                  .visibility = VISIBLE_BY_CONVENTION,
                  .overloads = OVERLOADS_LAST_WINS,
                  .inheritance = INHERITS_C3,
                  .interfaces = INTERFACES_ABSTRACT_BASES,
                  .typing = TYPING_DYNAMIC,
                  .literal_types = {NULL, "bool", "int", "float", NULL, "str"},
                  .null_names = "None NULL",
                  .false_literals = "False None 0",
                  .constructor = "__init__",
                  .call_member = "__call__",
                  .index_member = "__getitem__",
                  .get_member = "__get__",
                  .any_member = "__getattr__",
                  .calls_implicitly = true,
                  .store_member = "__setitem__",
                  .set_member = "__set__",
                  .construction_members = "__new__ __post_init__",
                  .subclass_member = "__init_subclass__",
                  .plain_decorators = plain_decorators},
    .errors = {.catch_alls = "Exception BaseException"},
    .extensions = ".py .pyi .pyw",
    .interpreters = "python pypy uv pipx",
    .grammar = tree_sitter_python,
    .vocabulary = &words,
    .lexical = {.line_comment = "#",
                .quotes = "\"'",
                .triple_quotes = true,
                .format_prefixes = "f F fr Fr fR FR rf rF Rf RF t T",
                .indented_blocks = true,
                .decorator = "@",
                .optional_semicolons = true},
    .formatting = {.tuples = TUPLES_IN_SUBSCRIPTS,
                   .value_words =
                       "return yield in is and or not if elif else while for match case assert",
                   .statement_words = "return yield import assert",
                   .head_words = "if elif while for in with except",
                   .list_words = "assert"},
    .names = {.reserved =
                  "False None True and as assert async await break class continue def del "
                  "elif else except finally for from global if import in is lambda nonlocal "
                  "not or pass raise return try while with yield",
              .contextual = "case match type",
              .has_keywords = true,
              .link_openers = ":class: :func: :meth: :attr: :exc: :data: :const: :obj:",
              .parameter_tags = ":param :type"},
    .prepare = python_prepare,
    .lower = lower,
    .classify = classify,
};
