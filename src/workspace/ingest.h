/* ingest.h: reading the files that may have changed, and making sources of those that have. */
#pragma once

#include "workspace/internal.h"

typedef struct {
    const found_file *found;
    const disk_file *known; /* Its entry in the file table, or NULL. */

    disk_file result; /* It owns its cause. */
    source *content;  /* Owned. NULL unless the graph needs new content. */
    size_t tokens;    /* 0 unless they had to be counted. */
    bool vanished;
    bool done;
} ingest_job;

typedef VEC(ingest_job) job_vec;

/* indexMemoryMb is shared between the facts that stay in memory and those that linking loads for a
 * while. */
static inline size_t ingest_max_loaded_bytes(const index_config *settings)
{
    return ((size_t)settings->memory_mb << 20) / 4;
}

static inline size_t ingest_kept_bytes(const index_config *settings)
{
    return 3 * ingest_max_loaded_bytes(settings);
}

/* With the update lock. Reorders the jobs. CG_ECANCELLED if time ran out before all were done. */
cg_status ingest_files(workspace *base, job_vec *jobs, const time_limit *limit);
void ingest_jobs_free(job_vec *jobs);
