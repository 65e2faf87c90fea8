#include "base/vec.h"
#include "support/suite.h"
#include "system/process.h"
#include "workspace/trial.h"

/* Only there to end a test that hangs. */
enum {
    TIMEOUT_SECONDS = 600
};

typedef struct {
    const char *name;
    void (*add_tests)(TCase *tests);
} registered_suite;

static VEC(registered_suite) suites;

void suite_register(const char *name, void (*add_tests)(TCase *tests))
{
    vec_push(&suites, (registered_suite){name, add_tests});
}

int main(int argc, char **argv)
{
    process_init(argv);
    if (argc == 3 && strcmp(argv[1], TRIAL_COMMAND) == 0)
        return trial_serve(argv[2], NULL) != CG_OK;

    SRunner *runner = srunner_create(NULL);
    vec_each(each, &suites) {
        Suite *suite = suite_create(each->name);
        TCase *tests = tcase_create(each->name);
        tcase_set_timeout(tests, TIMEOUT_SECONDS);
        each->add_tests(tests);
        suite_add_tcase(suite, tests);
        srunner_add_suite(runner, suite);
    }
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) && !srunner_ntests_failed(runner);
    srunner_free(runner);
    vec_free(&suites);
    return !passed;
}
