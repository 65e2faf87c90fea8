/* commands.h: the options that `compile_commands.json` gives each file.
 *
 * Its facts have a pair for each file, sorted by key: the absolute path, and the options. */
#pragma once

#include "lang/common/lower.h"

/* The first of these that exists counts. */
#define C_COMMAND_FILES "compile_commands.json build/compile_commands.json"

/* The first character of an option. */
enum {
    OPTION_FOLDER = 'I',       /* Then an absolute path. */
    OPTION_QUOTE_FOLDER = 'Q', /* The same, for `#include "a.h"` alone. */
    OPTION_DEFINE = 'D',       /* Then what follows `#define`. */
    OPTION_UNDEFINE = 'U',
};

typedef struct {
    slice list; /* One a line, in order. */
    slice root; /* Where the project lay when they were written, with a final slash. */
} c_options;

/* A file with no command, such as a header, has the options of its neighbour. */
c_options c_options_of(project *p, file_id file);

/* manifests.c */

bool c_is_command_file(slice path);
cg_status c_check_commands(char *text, size_t len, cg_error *err);
void c_lower_commands(lowering *lx, const node *root);
