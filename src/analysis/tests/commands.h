/* commands.h: the shell commands that run a selection of tests. */
#pragma once

#include "analysis/tests/selection.h"

enum {
    /* Past this, a runner is given whole files, and then no selection at all: a command that a host
     * cuts short would skip tests. */
    TEST_COMMANDS_MAX_BYTES = 6000
};

typedef struct {
    const char *runner;
    const char *line; /* For a POSIX shell at the root. No name in it can be taken for code. */
    bool is_wider;    /* It runs more tests than were chosen, to be short. */
} test_command;

/* All of it is in the pool of the files. */
typedef struct {
    VEC(test_command) commands;
    u32_vec files_left; /* Those whose runner is not known. */
} test_commands;

test_commands test_commands_for(const graph *g, const test_selection *chosen,
                                const runner_files *files);
