/* tests.c: what unittest and pytest take a function or a class for. */
#include "lang/python/python.h"

static const char method_hooks[] = "setUp* tearDown* asyncSetUp asyncTearDown setup teardown "
                                   "setup_* teardown_*";
static const char module_hooks[] = "setUpModule tearDownModule setup_module teardown_module "
                                   "setup_function teardown_function pytest_*";

static decl_flags fixture_flags(lowering *lx, const node *whole)
{
    each_named(decorator, whole) {
        const node *value = decorator->kind == N_decorator ? node_first_named(decorator) : NULL;
        if (!slice_among(text_of(lx, python_last_name(value)), "fixture yield_fixture"))
            continue;
        const node *autouse =
            node_kind(value) == N_call ? python_keyword_value(lx, value, "autouse") : NULL;
        return DECL_TEST | DECL_FIXTURE |
               (autouse && node_kind(autouse) != N_false ? DECL_TEST_HOOK : 0);
    }
    return 0;
}

/* A test returns nothing, unlike a predicate or a handler that is named like one. */
static bool ends_in_result(const node *definition)
{
    const node *last = node_last_named(node_field(definition, F_body));
    return node_kind(last) == N_return_statement && node_first_named(last);
}

decl_flags python_test_flags(lowering *lx, const node *definition, const node *whole)
{
    slice name = text_of(lx, node_field(definition, F_name));
    decl_flags fixture = fixture_flags(lx, whole);
    if (fixture || in_function(lx))
        return fixture;
    bool is_hook = word_fits(name, in_class(lx) ? method_hooks : module_hooks);
    bool is_case = slice_starts_with(name, "test");
    if (in_class(lx))
        return (is_case   ? DECL_TEST_CASE
                : is_hook ? DECL_TEST_HOOK
                          : 0) |
               ((is_case || is_hook) && python_of(lx)->scope.holds_tests ? DECL_TEST : 0);
    if (is_hook)
        return DECL_TEST | DECL_TEST_HOOK;
    return (slice_starts_with(name, "test_") ? DECL_TEST : 0) |
           (is_case && !ends_in_result(definition) ? DECL_TEST_CASE : 0);
}

/* Any base may be a TestCase, unless the name says that the class is only mixed in. */
decl_flags python_test_class_flags(lowering *lx, const node *definition)
{
    slice name = text_of(lx, node_field(definition, F_name));
    slice bases = text_of(lx, node_field(definition, F_superclasses));
    bool is_collected = slice_starts_with(name, "Test") || slice_contains(bases, "TestCase") ||
                        (bases.len > strlen("()") && !slice_is(bases, "(object)") &&
                         !slice_contains(name, "Mixin"));
    return is_collected && !in_function(lx) ? DECL_TEST_CASE : 0;
}
