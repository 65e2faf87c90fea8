/* language.c: Java's files, semantics and conversions, and what counts towards complexity. */
#include "lang/java/java.h"

const TSLanguage *tree_sitter_java(void);

/* Conversions. */

enum {
    BOXING_COST = 30 /* Any overload that fits without boxing beats any that needs it. */
};

/* Each widens to those of greater width, except that nothing widens to `char`. */
static const struct primitive {
    const char *name, *box;
    int width;
} primitives[] = {
    {"boolean", "Boolean", 0}, {"byte", "Byte", 1}, {"short", "Short", 2}, {"char", "Character", 2},
    {"int", "Integer", 3},     {"long", "Long", 4}, {"float", "Float", 5}, {"double", "Double", 6},
};

static const struct primitive *primitive_named(slice name)
{
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (slice_is(name, primitives[i].name) || slice_is(name, primitives[i].box))
            return &primitives[i];
    return NULL;
}

static int boxing_cost(const struct primitive *from, slice to)
{
    if (slice_is(to, from->box))
        return BOXING_COST;
    bool is_number = from->width && strcmp(from->name, "char") != 0;
    if (slice_among(to, "Comparable Serializable") || (is_number && slice_is(to, "Number")))
        return BOXING_COST + 1;
    return slice_is(to, "Object") ? BOXING_COST + 2 : 0;
}

static int conversion_cost(slice from, slice to)
{
    const struct primitive *source = primitive_named(from), *target = primitive_named(to);
    if (!source)
        return 0;
    int unboxing = slice_is(from, source->box) ? BOXING_COST : 0;
    if (!target || slice_is(to, target->box))
        return unboxing ? 0 : boxing_cost(source, to);
    if (source == target)
        return unboxing;
    bool widens = source->width && source->width < target->width && !slice_is(to, "char");
    return widens ? unboxing + target->width - source->width : 0;
}

/* Maven's and Gradle's source sets, and the class names that their test runners look for. */
static bool is_test_path(slice path)
{
    slice name = path_name(path), folders = path_folder(path), folder;
    while (slice_next(&folders, '/', &folder)) {
        if (slice_is(folder, "main"))
            return false;
        if (slice_among(folder, "test tests testFixtures androidTest integrationTest"))
            return true;
    }
    return slice_ends_with(name, "Test.java") || slice_ends_with(name, "Tests.java") ||
           slice_ends_with(name, "TestCase.java");
}

static const ecosystem java_ecosystem = {
    .name = "java",
    .modules = MODULES_PACKAGES,
    .root_class = "Object",
    .builtin_names = "AutoCloseable Boolean Byte Character Class Comparable Deprecated Double Enum "
                     "Error Exception Float IllegalArgumentException IllegalStateException Integer "
                     "Iterable Long Math Number Override Process Record Runnable RuntimeException "
                     "Short SuppressWarnings System Thread Throwable Void",
    .plain_bases = "Cloneable Enum Record Serializable",
    .resolve_import = java_resolve_import,
    .moves = {.mend = java_mend_imports, .has_mirror_folders = true},
    .resolve_submodule = java_resolve_submodule,
    .resolve_free_name = java_resolve_free_name,
    .space_of = java_space_of,
    .linkage_rank = java_linkage_rank,
    .conversion_cost = conversion_cost,
    .is_test_path = is_test_path,
    /* Beans, and the factories that converters and service loaders look for. */
    .usage = {.is_private = java_is_private,
              .main_function = "main",
              .conventional_methods = "get* set* is* valueOf fromString provider premain agentmain",
              .has_reflection = true},
    .runtime =
        {.collecting = "add addAll addFirst addLast put putIfAbsent push offer",
         .wrapping = "of ofNullable asList requireNonNull singletonList getOrDefault",
         .inert = "equals println assert*",
         .invoking = "*",
         .senders = "fire fireAsync post",
         .listeners = "Subscribe",
         .reflecting = "getMethods getDeclaredMethods getBeanInfo writeValue* readValue "
                       "convertValue toJson fromJson marshal unmarshal",
         .listing_subclasses = "load forName getSubTypesOf",
         .special_methods = "toString equals hashCode clone compareTo compare close iterator",
         .plain_decorators = "Nullable Nonnull NonNull NotNull CheckReturnValue *ForTesting",
         .passive_bases =
             "Object Serializable Cloneable Comparable Iterable *Closeable *Exception *Error",
         .discovering_modules = "io.quarkus.test* io.micronaut.test* org.jboss.arquillian*",
         .marks_overrides = true},
    .testing = {.runner_of = java_runner_of,
                .configuration =
                    "pom.xml *.gradle *.gradle.kts gradle.properties libs.versions.toml",
                .spawning_names = "ProcessBuilder",
                .tests_anywhere = true},
};

/* Complexity. */

static const uint8_t constructs[] = {
    [N_ternary_expression] = CONSTRUCT_IF,
    [N_for_statement] = CONSTRUCT_LOOP,
    [N_enhanced_for_statement] = CONSTRUCT_LOOP,
    [N_while_statement] = CONSTRUCT_LOOP,
    [N_do_statement] = CONSTRUCT_LOOP,
    [N_switch_expression] = CONSTRUCT_SWITCH,
    [T_CASE] = CONSTRUCT_CASE,
    [N_guard] = CONSTRUCT_CASE,
    [N_catch_clause] = CONSTRUCT_CATCH,
    [T_AND] = CONSTRUCT_AND,
    [T_OR] = CONSTRUCT_OR,
    [N_parenthesized_expression] = CONSTRUCT_LOGICAL,
    [N_lambda_expression] = CONSTRUCT_LAMBDA,
    [N_method_declaration] = CONSTRUCT_FUNCTION,
    [N_constructor_declaration] = CONSTRUCT_FUNCTION,
    [N_compact_constructor_declaration] = CONSTRUCT_FUNCTION,
};

static construct construct_of(const node *n, const node *parent)
{
    switch (n->kind) {
    case N_if_statement:
        return n->field == F_alternative ? CONSTRUCT_ELSE_IF : CONSTRUCT_IF;
    case T_ELSE:
        return node_kind(node_next(n)) == N_if_statement ? CONSTRUCT_NONE : CONSTRUCT_ELSE;
    case N_binary_expression:
        return node_child(n, T_AND) || node_child(n, T_OR) ? CONSTRUCT_LOGICAL : CONSTRUCT_NONE;
    case N_identifier:
        return parent->kind == N_break_statement || parent->kind == N_continue_statement
                   ? CONSTRUCT_JUMP
                   : CONSTRUCT_NONE;
    default:
        return n->kind < COUNT_OF(constructs) ? constructs[n->kind] : CONSTRUCT_NONE;
    }
}

static int classify(const node *n, const node *parent)
{
    bool is_head = n->field == F_condition || n->field == F_init || n->field == F_update ||
                   (n->field == F_value && parent->kind == N_enhanced_for_statement);
    return (int)construct_of(n, parent) | (is_head ? CONSTRUCT_HEAD : 0);
}

static void lower(lowering *lx, const node *root)
{
    java_state state = {0};
    lx->state = &state;
    lombok_start(lx, root);
    java_statements(lx, root);
    vec_free(&state.open_classes);
    map_free(&state.type_origins);
    lx->state = NULL;
}

static const vocabulary words = SYNTAX_VOCABULARY(JAVA_KINDS, JAVA_FIELDS);

const language language_java = {
    .name = "java",
    .ecosystem = &java_ecosystem,
    .semantics = {.scopes = {.members = MEMBERS_IMPLICIT},
                  .namespaces = NAMESPACES_CALLS_APART,
                  .overloads = OVERLOADS_PARAMETERS,
                  .hiding = HIDES_BY_SIGNATURE,
                  .arguments = ARGUMENTS_FROM_COLLECTION,
                  .conversions = CONVERTS_FUNCTIONS,
                  .literal_types = {NULL, "boolean", "int", "double", "char", "String"},
                  .null_names = "NULL",
                  .false_literals = "false null 0",
                  .index_member = "$element",
                  .calls_implicitly = true,
                  .constructs_bases = true,
                  .generating_decorators = "Delegate"},
    .extensions = ".java",
    .interpreters = "java",
    .grammar = tree_sitter_java,
    .vocabulary = &words,
    .lexical = {.line_comment = "//",
                .block_comments = true,
                .quotes = "\"'",
                .decorator = "@",
                .triple_quotes = true,
                .characters = true},
    .formatting = {.infix_words = "instanceof", .statement_words = "return yield assert"},
    .names = {.reserved =
                  "_ abstract assert boolean break byte case catch char class const continue "
                  "default do double else enum extends false final finally float for goto "
                  "if implements import instanceof int interface long native new null "
                  "package private protected public return short static strictfp super "
                  "switch synchronized this throw throws transient true try void volatile "
                  "while",
              .contextual = "exports module open opens permits provides record requires sealed to "
                            "transitive uses var when with yield",
              .marks = "$",
              .names_files = true,
              .link_openers = "{@link {@linkplain {@value @see @throws @exception",
              .parameter_tags = "@param"},
    .lower = lower,
    .classify = classify,
};
