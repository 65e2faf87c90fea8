/* supervisor.h: the process that runs a job, and outlives whoever started it. */
#pragma once

#include "assist/delegate/job.h"

/* The supervisor is this program, started under this name. It is no command, since it runs whatever
 * its arguments say, and a host's leave to run our commands must not extend to that. */
#define SUPERVISOR_NAME PACKAGE_NAME "-job"

/* Stores the job as running, and has a supervisor run `argv` in its root and store the outcome.
 * `variable` is optional: NAME=VALUE, for the environment. */
cg_status supervisor_start(job *work, char *const *argv, const char *variable, cg_error *err);

/* main() calls this if argv[0] is SUPERVISOR_NAME, and exits with the result. */
int supervisor_main(int argc, char **argv);
