#include "assist/delegate/job_record.h"

#include "base/json.h"

enum {
    JOB_FORMAT = 1
};

static const char *const state_names[] = {
    [JOB_RUNNING] = "running",     [JOB_DONE] = "done", [JOB_FAILED] = "failed",
    [JOB_CANCELLED] = "cancelled", [JOB_LOST] = "lost", [JOB_UNREADABLE] = "unreadable",
};

#define TEXT(key, field)                 \
    {                                    \
        key, offsetof(job_record, field) \
    }

static const struct {
    const char *key;
    size_t offset;
} texts[] = {
    TEXT("kind", kind),         TEXT("root", root),       TEXT("task", task),
    TEXT("agent", agent),       TEXT("reason", reason),   TEXT("base", base),
    TEXT("model", model),       TEXT("session", session), TEXT("startedAt", started_at),
    TEXT("endedAt", ended_at),  TEXT("answer", answer),   TEXT("error", error),
    TEXT("activity", activity),
};

static const char **text_of(const job_record *self, size_t index)
{
    return (const char **)((const char *)self + texts[index].offset);
}

job_record job_record_new(uint32_t id)
{
    job_record self = {.id = id};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *text_of(&self, i) = "";
    return self;
}

const char *job_state_name(job_state state)
{
    return state_names[state];
}

void job_record_encode(strbuf *out, const job_record *self)
{
    jw_object(out, NULL);
    jw_int(out, "format", JOB_FORMAT);
    jw_int(out, "id", self->id);
    jw_string(out, "state", state_names[self->state]);
    if (self->state != JOB_UNREADABLE)
        jw_bool(out, "writes", self->writes);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (**text_of(self, i))
            jw_string(out, texts[i].key, *text_of(self, i));
    jw_end_object(out);
}

cg_status job_record_decode(job_record *out, arena *pool, const char *json, const char *path,
                            cg_error *err)
{
    json_object *stored = json_tokener_parse(json);
    int format = member_int(stored, "format");
    job_state state = INDEX_OF(member_text(stored, "state"), state_names);
    cg_status status = CG_OK;
    if (format > JOB_FORMAT) {
        status = cg_fail(err, CG_ECORRUPT, "a later release wrote it, in format %d", format);
    } else if (format < 1 || state >= JOB_UNREADABLE) {
        status = cg_fail(err, CG_ECORRUPT, "%s is damaged", path);
    } else {
        out->state = state;
        out->writes = member_bool(stored, "writes");
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            *text_of(out, i) = member_copy(pool, stored, texts[i].key);
    }
    json_object_put(stored);
    return status;
}
