#include "assist/jobs.h"

#include <stdatomic.h>
#include <uv.h>

#include "support/suite.h"

#define AN_HOUR (3600000 * NS_PER_MS)

static void count(void *runs)
{
    ++*(atomic_int *)runs;
}

static void wait_for(void *semaphore)
{
    uv_sem_wait(semaphore);
}

static void post(void *semaphore)
{
    uv_sem_post(semaphore);
}

START_TEST(a_long_job_does_not_delay_another)
{
    uv_sem_t done;
    uv_sem_init(&done, 0);
    background_job first = {wait_for, .context = &done}, second = {post, .context = &done};
    job_queue *jobs = job_queue_new();
    job_queue_add(jobs, &first, 0);
    job_queue_add(jobs, &second, 0);
    job_queue_free(jobs);
    uv_sem_destroy(&done);
}

START_TEST(a_waiting_job_runs_once_before_the_queue_is_freed)
{
    atomic_int runs = 0;
    background_job job = {count, .context = &runs};
    job_queue *jobs = job_queue_new();
    job_queue_add(jobs, &job, AN_HOUR);
    job_queue_add(jobs, &job, 10 * NS_PER_MS);
    job_queue_free(jobs);
    ck_assert_int_eq(runs, 1);
}

START_TEST(a_cancelled_job_does_not_run)
{
    atomic_int runs = 0;
    background_job job = {count, .context = &runs};
    job_queue *jobs = job_queue_new();
    job_queue_add(jobs, &job, AN_HOUR);
    ck_assert(!job_queue_is_idle(jobs));
    job_queue_cancel(jobs, &job);
    ck_assert(job_queue_is_idle(jobs));
    job_queue_free(jobs);
    ck_assert_int_eq(runs, 0);
}

SUITE(jobs)
{
    tcase_add_test(tests, a_long_job_does_not_delay_another);
    tcase_add_test(tests, a_waiting_job_runs_once_before_the_queue_is_freed);
    tcase_add_test(tests, a_cancelled_job_does_not_run);
}
