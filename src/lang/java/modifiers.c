/* modifiers.c: turns keywords and annotations into a declaration's flags and decorators. */
#include "lang/java/java.h"

/* Only the compiler reads these, so they are no sign that a framework calls the code. */
static const char compiler_annotations[] =
    "Override SuppressWarnings Deprecated FunctionalInterface SafeVarargs";

/* From JUnit 4 and 5, TestNG and JMH. */
static const char test_annotations[] = "*Test TestFactory TestTemplate Theory";
static const char hook_annotations[] = "Before After BeforeEach AfterEach BeforeAll AfterAll "
                                       "BeforeClass AfterClass BeforeMethod AfterMethod";

static op_id lower_element(lowering *lx, const node *n, op_id annotation)
{
    if (n->kind != N_element_value_pair)
        return java_expression(lx, n);
    const node *key = node_field(n, F_key);
    emit_member(lx, annotation, key, ROLE_CALL);
    op_id value = java_expression(lx, node_field(n, F_value));
    return emit_on(lx, OP_ARGUMENT, ARGUMENT_KEYWORD, value, intern_node(lx, key));
}

/* `@A(x = 1)` is lowered like a call with a keyword argument, but A stays a use of a type. */
op_id java_annotation(lowering *lx, const node *n)
{
    op_id type = java_type(lx, node_field(n, F_name));
    if (n->kind == N_marker_annotation)
        return type;
    uint32_t mark = list_open(lx);
    each_named(element, node_field(n, F_arguments))
        list_add(lx, lower_element(lx, element, type));
    return emit_on(lx, OP_CALL, CALL_PLAIN, type, list_close(lx, mark));
}

/* Adds the annotation to the open list, and returns the flags that it implies. */
static decl_flags add_annotation(lowering *lx, const node *n)
{
    const node *name = node_field(n, F_name);
    slice simple = text_of(lx, node_first(name) ? node_field(name, F_name) : name);
    if (slice_among(simple, compiler_annotations))
        return slice_is(simple, "Override") ? DECL_OVERRIDE : 0;
    op_id annotation = java_annotation(lx, n);
    if (!lombok_only_generates(lx, n))
        list_add(lx, annotation);
    if (word_fits(simple, test_annotations))
        return DECL_TEST | DECL_TEST_CASE;
    return slice_among(simple, hook_annotations) ? DECL_TEST | DECL_TEST_HOOK
           : slice_is(simple, "Benchmark")       ? DECL_TEST
                                                 : 0;
}

static const decl_flags keyword_flags[] = {
    [T_PUBLIC] = DECL_PUBLIC,     [T_PROTECTED] = DECL_PUBLIC | DECL_PROTECTED,
    [T_PRIVATE] = DECL_INTERNAL,  [T_STATIC] = DECL_STATIC,
    [T_ABSTRACT] = DECL_ABSTRACT, [T_FINAL] = DECL_CONSTANT,
};

java_modifiers java_modifiers_of(lowering *lx, const node *declaration)
{
    java_modifiers found = {0};
    const node *modifiers = node_first(declaration);
    if (node_kind(modifiers) != N_modifiers)
        return found;

    uint32_t mark = list_open(lx);
    each_child(modifier, modifiers) {
        bool annotates = node_is(modifier, N_annotation, N_marker_annotation);
        found.flags |= annotates ? add_annotation(lx, modifier) : BY_KIND(keyword_flags, modifier);
        found.is_default |= modifier->kind == T_DEFAULT;
    }
    found.annotations = list_close(lx, mark);
    return found;
}

decl_flags java_visibility(const decl *owner, decl_flags written)
{
    decl_flags flags = written;
    if (owner->kind == DECL_INTERFACE && !(flags & DECL_INTERNAL))
        flags |= DECL_PUBLIC;
    if (!(flags & (DECL_PUBLIC | DECL_INTERNAL)))
        flags |= DECL_PRIVATE;
    if (owner->kind != DECL_MODULE && !(decl_is_class(owner) && owner->flags & DECL_PUBLIC))
        flags &= ~DECL_PUBLIC;
    return flags;
}

decl_id java_declare(lowering *lx, decl_kind kind, const node *name, const node *whole,
                     java_modifiers modifiers)
{
    decl_flags flags = java_visibility(current_decl(lx), modifiers.flags);
    if (!decl_holds_value(&(decl){.kind = kind}))
        flags &= ~DECL_CONSTANT;

    decl_id id = declare(lx, kind, name, whole, flags);
    if (modifiers.annotations)
        detail_at(lx, id)->decorators = modifiers.annotations;
    return id;
}
