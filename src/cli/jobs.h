/* jobs.h: how jobs are shown. As JSON, a job is its record. */
#pragma once

#include "assist/delegate/job.h"
#include "cli/cli.h"

/* Says which agent has the job and why, and unless the caller `stays`, how to follow it. */
exit_status job_print_start(const job_record *record, bool as_json, bool stays);

/* Prints the answer, and fails unless the job is done. */
exit_status job_print_result(const job_record *record, bool as_json);
