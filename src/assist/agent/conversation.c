#include "assist/agent/conversation.h"

#include "assist/describe.h"
#include "assist/sessions/backlog.h"

const char *conversation_flush(conversation *self)
{
    const char *text = self->render(self);
    self->parts.len = 0;
    return text;
}

void add_place_row(conversation *self, const graph *g, file_id file, uint32_t offset,
                   const char *text)
{
    add_part(self, PART_ROW, .cells = {place_text(self->pool, g, file, offset), text});
}

void add_omitted(conversation *self, uint32_t total, uint32_t limit)
{
    if (total > limit)
        add_text(self, "  and %u more\n", total - limit);
}

bool conversation_next_view(conversation *self, view_loop *loop)
{
    if (!loop->current) {
        self->parts_before_view = self->parts.len;
        self->told_before_view = self->record.told.len;
    } else if (view_is_outdated(loop->current)) {
        self->parts.len = self->parts_before_view;
        self->record.told.len = self->told_before_view;
    }
    return view_loop_next(loop);
}

bool is_news(conversation *self, const char *subject)
{
    uint64_t digest = hash_text(slice_of(subject));
    vec_each(each, &self->record.told)
        if (*each == digest)
            return false;
    pool_push(self->pool, &self->record.told, digest);
    return true;
}

/* An empty `id` asks for the host session's own. */
const context_status *link_session(conversation *self, const char *id)
{
    context_status *status = arena_alloc(self->pool, sizeof *status);
    view_loop loop = {.who = self->who, .err = &self->link_failure};
    while (view_loop_next(&loop)) {
        session_begin(self->store, SESSION_WRITE);
        *status = context_open(self->store, loop.current, id, self->host_session, "");
        loop.status = session_finish_for(self->store, self->who, loop.current, loop.err);
    }
    if (loop.status != CG_OK)
        return NULL;
    self->record.session = status->session.id;
    self->record.edits_owner = status->session.host_session;
    latest_session_save(self, status->session.id);
    return status;
}

const context_status *linked_session(conversation *self)
{
    const context_status *status =
        self->record.session ? link_session(self, self->record.session) : NULL;
    return status ? status : link_session(self, "");
}

const char *edits_owner(const conversation *self)
{
    return self->record.edits_owner ? self->record.edits_owner : self->host_session;
}

/* The parts before it are rendered first, since an answer among them may change the state. */
const workflow_advice *follow_workflow(conversation *self)
{
    conversation_flush(self);
    const workflow_advice *advice = workflow_advise(self->who, NULL, REVIEW_SOON);
    self->record.state = advice->state;
    self->record.head = advice->head;
    return advice;
}

void add_workflow_summary(conversation *self)
{
    const workflow_advice *advice = follow_workflow(self);
    add_heading(self, "%s", advice->summary);
}

void add_workflow(conversation *self)
{
    const workflow_advice *advice = follow_workflow(self);
    add_part(self, PART_WORKFLOW, .advice = advice);
}
