/* process.h: this process, and the programs that it runs with no shell between. */
#pragma once

#include "system/event_loop.h"

/* This process. */

/* main() calls it first, before it starts any thread. */
void process_init(char **argv);

int process_own_id(void);

/* A path that runs this very build, even if its file has been replaced since. */
const char *process_own_program(void);

/* Each entry is NAME=VALUE, and the last is NULL. */
char *const *process_environment(void);
uint64_t process_resident_bytes(void);
void process_forbid_core_dump(void);

/* Makes a standard stream lead to `target`, or to nothing if that is NO_DESCRIPTOR. */
void process_redirect(descriptor standard, descriptor target);

/* From now on a write to a closed pipe fails, and does not end the process. */
void process_survive_closed_pipes(void);

/* Has the signals that ask a process to end (SIGTERM, SIGINT and SIGHUP) write a byte to `target`
 * instead. With `is_once`, a second signal ends the process; without, a signal that is being
 * ignored, as under nohup, stays so. NO_DESCRIPTOR brings back their usual effect. */
void process_divert_signals(descriptor target, bool is_once);

/* Other processes, by their id. */

bool process_exists(int id);
void process_terminate(int id, bool by_force);

/* Children. */

/* The path of a program on the PATH, or NULL. The caller frees it. Relative entries are passed
 * over, since they would find a program in whatever project is the current folder. */
char *process_find(const char *name);

typedef struct {
    char *const *argv;
    const char *folder;
    const char *variable;  /* Optional: NAME=VALUE, for its environment. */
    descriptor streams[3]; /* Its standard ones. NO_DESCRIPTOR leads to nothing. */
} process_plan;

typedef enum {
    PROCESS_RUNNING,
    PROCESS_EXITED,
    PROCESS_CRASHED,   /* By a signal that reports a fault of its own. */
    PROCESS_TIMED_OUT, /* By a limit on its time. */
    PROCESS_KILLED,    /* By any other signal. */
} process_state;

typedef struct {
    process_state state;
    int code; /* Its exit status, or the signal's number. */
} process_outcome;

static inline bool process_succeeded(process_outcome outcome)
{
    return outcome.state == PROCESS_EXITED && outcome.code == 0;
}

typedef struct process process;

/* Starts the program at argv[0] as the leader of a process group. Its exit ends a wait of `loop`,
 * and it gets SIGTERM if this thread ends first. A child that cannot run its program says why on
 * its standard error, and exits with status 127. */
cg_status process_start(process **out, event_loop *loop, const process_plan *plan, cg_error *err);
process_outcome process_check(const process *self);
void process_free(process *self);

/* Ends the child's group, and what its members have started in other groups. Whatever has left its
 * parents by now, as a daemon does, is spared. This process must have no other child. */
void process_end_tree(process *self);

/* Runs a program to its end, or for `timeout_ms`. Its output replaces the content of `output`,
 * which is optional. */
cg_status process_run(process_outcome *out, char *const *argv, slice input, strbuf *output,
                      uint64_t timeout_ms, cg_error *err);

/* Starts this program anew in a session of its own, as no descendant of this process, so that
 * nothing that ends this one ends it. It inherits no descriptor but the plan's. */
cg_status process_detach(const process_plan *plan, cg_error *err);
