/* shell_line.h: what a command line does, judged from its text alone. */
#pragma once

#include "base/slice.h"

/* In rising order of importance: a line with several commands is reported as the highest. */
typedef enum {
    SHELL_OTHER,
    SHELL_INSPECTION, /* `git status` or `git diff`. */
    SHELL_TEST,
    SHELL_COMMIT,
} shell_kind;

extern const char *const shell_kind_names[];

/* The kinds of all its commands, as a set of bits: 1 << kind. */
unsigned shell_line_kinds(slice line);

/* Whether a test runner's output counts a failure. A pipe hides the runner's exit status. */
bool output_reports_failure(slice output);
