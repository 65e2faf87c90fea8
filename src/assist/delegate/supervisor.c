/* supervisor.c: the supervisor's standard input is the job's control pipe. */
#include "assist/delegate/supervisor.h"

#include "assist/delegate/opencode.h"
#include "system/clock.h"
#include "system/ipc.h"

/* The supervisor's arguments. */
enum {
    ARGUMENT_JOBS = 1,
    ARGUMENT_ID,
    ARGUMENT_ROOT, /* The record has it only as valid UTF-8. */
    ARGUMENT_PROGRAM,
};

cg_status supervisor_start(job *work, char *const *argv, const char *variable, cg_error *err)
{
    /* The pipe is opened before the record is stored, so that the job never seems lost. */
    descriptor control;
    cg_status status = named_pipe_create(&control, work->control, err);
    if (status != CG_OK)
        return status;
    work->record.state = JOB_RUNNING;
    job_set(work, &work->record.started_at, clock_timestamp().text);

    VEC(const char *) arguments = {0};
    vec_push(&arguments, SUPERVISOR_NAME);
    vec_push(&arguments, work->jobs);
    vec_push(&arguments, arena_format(&work->pool, "%u", work->record.id));
    vec_push(&arguments, work->record.root);
    do
        vec_push(&arguments, *argv);
    while (*argv++);
    process_plan plan = {
        (char *const *)arguments.items, "/", variable, {control, NO_DESCRIPTOR, NO_DESCRIPTOR}};
    status = job_save(work, err);
    if (status == CG_OK)
        status = process_detach(&plan, err);
    vec_free(&arguments);
    descriptor_close(control);
    return status;
}

static cg_status start_child(process **out, event_loop *loop, const job *work, char **argv,
                             cg_error *err)
{
    process_plan plan = {argv + ARGUMENT_PROGRAM, argv[ARGUMENT_ROOT]};
    const char *paths[] = {work->prompt, work->events, work->errors};
    cg_status status = CG_OK;
    for (descriptor i = STANDARD_INPUT; i <= STANDARD_ERROR; i++)
        if (file_open(&plan.streams[i], paths[i], i ? FILE_WRITE : FILE_READ, err) != CG_OK)
            status = CG_EIO;
    if (status == CG_OK)
        status = process_start(out, loop, &plan, err);
    for (descriptor i = STANDARD_INPUT; i <= STANDARD_ERROR; i++)
        descriptor_close(plan.streams[i]);
    return status;
}

static void follow_child(job *work, process *child, event_loop *loop)
{
    stream *control = stream_open(loop, STANDARD_INPUT, NO_DESCRIPTOR);
    stream_want(control, true, false);
    while (process_check(child).state == PROCESS_RUNNING && !stream_is_readable(control))
        event_loop_wait(loop, NO_TIMEOUT);
    stream_close(control);
    if (process_check(child).state == PROCESS_RUNNING) {
        process_end_tree(child);
        opencode_note_progress(work);
        work->record.state = JOB_CANCELLED;
    } else {
        opencode_note_outcome(work, process_check(child));
    }
    process_free(child);
}

int supervisor_main(int argc, char **argv)
{
    if (argc <= ARGUMENT_PROGRAM)
        return EXIT_FAILURE;
    process_divert_signals(STANDARD_INPUT, false);

    job work;
    cg_error err;
    process *child;
    event_loop *loop = NULL;
    job_load(&work, argv[ARGUMENT_JOBS], strtoul(argv[ARGUMENT_ID], NULL, 10), NULL);
    if (event_loop_new(&loop, &err) == CG_OK &&
        start_child(&child, loop, &work, argv, &err) == CG_OK) {
        follow_child(&work, child, loop);
    } else {
        work.record.state = JOB_FAILED;
        job_set(&work, &work.record.error, err.message);
    }
    event_loop_free(loop);
    job_set(&work, &work.record.ended_at, clock_timestamp().text);

    /* On a full disk the events stay, and the answer is still read from them. */
    const char *temporary[] = {work.prompt, work.events, work.errors, work.control};
    bool is_saved = job_save(&work, NULL) == CG_OK;
    for (size_t i = 0; is_saved && i < COUNT_OF(temporary); i++)
        file_remove(temporary[i], NULL);
    job_free(&work);
    return is_saved ? EXIT_SUCCESS : EXIT_FAILURE;
}
