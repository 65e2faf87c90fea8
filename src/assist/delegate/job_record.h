/* job_record.h: what is stored of a job, and its form as JSON (docs/integrations/delegation.md).
 *
 * Later releases must read every record that an earlier one wrote: add members freely, but raise
 * the format's number if one changes its meaning, and still read the old one. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/strbuf.h"

typedef enum {
    JOB_RUNNING,
    JOB_DONE,
    JOB_FAILED,
    JOB_CANCELLED,
    JOB_LOST,       /* Its supervisor died. */
    JOB_UNREADABLE, /* Its record is damaged, or of a later format. */
} job_state;

/* A text that is not known is empty. */
typedef struct {
    uint32_t id;
    job_state state;
    bool writes;
    const char *kind, *root, *task, *agent;
    const char *reason; /* Why it may write, or may not. */
    const char *base, *model, *session;
    const char *started_at, *ended_at;
    const char *answer, *error;
    const char *activity; /* The last tool that it used. */
} job_record;

job_record job_record_new(uint32_t id);
const char *job_state_name(job_state state);

/* Appends one object. */
void job_record_encode(strbuf *out, const job_record *self);

/* Fills a new record, with texts in `pool`. `path` is for the message of CG_ECORRUPT. */
cg_status job_record_decode(job_record *out, arena *pool, const char *json, const char *path,
                            cg_error *err);
