/* conversation.h: one event of a conversation in an agent's host, and what its model is told.
 *
 * An event's handler adds *parts* to a reply, and api/ renders them. A step that fails adds
 * nothing, so that a conversation goes on without git, or without the session store. */
#pragma once

#include "assist/sessions/context.h"
#include "assist/workflow/status.h"

typedef enum {
    PART_HEADING,
    PART_TEXT,
    PART_ROW,           /* Of a table. */
    PART_WORKFLOW,      /* All of `advice`. */
    PART_COMMIT_REVIEW, /* `review`, or that HEAD's is pending, and then the state of `advice`. */
    PART_SESSION,

    /* Each of the rest is the text of a method's answer about `text`. */
    ANSWER_ACTIVE_SESSIONS,
    ANSWER_AUDIT,
    ANSWER_EXPLAIN,
    ANSWER_FILE_TO_EDIT,
    ANSWER_FILE_TO_READ,
    ANSWER_IMPACT,
    ANSWER_OVERVIEW,
    ANSWER_PENDING_EDITS,
    ANSWER_PROJECT_MAP,
    ANSWER_REVIEW_AGAINST,
    ANSWER_REVIEW_EDITS,
    ANSWER_REVIEW_PATH,
    ANSWER_REVIEW_RANGE,
    ANSWER_REVIEW_STAGED,
    ANSWER_SEARCH,
    ANSWER_STARTER_DOCS,
    ANSWER_STATUS,
    ANSWER_SYNC,
} part_kind;

typedef struct {
    part_kind kind;
    const char *text;
    const char *cells[3]; /* Those that are not needed are NULL. */
    const workflow_advice *advice;
    const commit_review *review;
    const context_status *session;
} reply_part;

/* What the session store keeps from one event to the next. Each string may be NULL. */
typedef struct {
    const char *session;     /* The id of the linked context session. */
    const char *edits_owner; /* The host session that opened that. */
    const char *summary;     /* The description of the project that the model was given. */
    u64_vec told;            /* The hashes of is_news(), the oldest first. */
    workflow_state state;    /* As the model last heard it, like the next; STATE_COUNT if never. */
    commit_id head;
} conversation_record;

/* Set the first group, and zero the rest. */
typedef struct conversation {
    const requester *who;
    const char *host_session;
    session_store *store;
    arena *pool;
    /* Renders `parts` after those that it was given before, and returns all the text so far. */
    const char *(*render)(struct conversation *self);

    VEC(reply_part) parts;
    conversation_record record, stored; /* As it is, and as it was before this event. */
    const char *session_id;             /* Of the context session, if the reply has named it. */
    cg_error link_failure;
    uint32_t parts_before_view, told_before_view;
} conversation;

/* record.c: the codec of the records. What cannot be loaded is empty, and a failure to save is
 * ignored. Saving writes nothing unless there is a change. */
void conversation_load(conversation *self);
void conversation_save(conversation *self);

/* The id of the session that a conversation in this root linked last, or NULL. */
const char *latest_session_load(conversation *self);
void latest_session_save(conversation *self, const char *id);

/* Adding to the reply. */

#define add_part(self, ...) pool_push((self)->pool, &(self)->parts, (reply_part){__VA_ARGS__})
#define add_answer(self, kind, subject) add_part(self, kind, .text = (subject))
#define add_heading(self, ...) \
    add_part(self, PART_HEADING, .text = arena_format((self)->pool, __VA_ARGS__))
#define add_text(self, ...) \
    add_part(self, PART_TEXT, .text = arena_format((self)->pool, __VA_ARGS__))

/* A row of a place, as "path:line", and a text that lasts as long as the pool. */
void add_place_row(conversation *self, const graph *g, file_id file, uint32_t offset,
                   const char *text);

/* Says how many rows of `total` were left out after `limit`, if any. */
void add_omitted(conversation *self, uint32_t total, uint32_t limit);

/* Renders the parts so far. The text of the reply up to here is borrowed until more is rendered. */
const char *conversation_flush(conversation *self);

/* Runs the statement that follows with a fresh view in `loop.current`, and again if that turns out
 * to be outdated, having taken back what it added. */
#define with_view(self, loop) \
    for (view_loop loop = {.who = (self)->who}; conversation_next_view(self, &loop);)
bool conversation_next_view(conversation *self, view_loop *loop);

/* True only the first time that the conversation meets `subject`, or the first since compaction. */
bool is_news(conversation *self, const char *subject);

/* The linked context session. */

/* Reconnects to the session `id` and links it, or gives NULL and sets `link_failure`. */
const context_status *link_session(conversation *self, const char *id);

/* Reconnects to the linked session, or else opens and links another. NULL if that fails too. */
const context_status *linked_session(conversation *self);

/* The host session whose pending edits this conversation adds to: the one it continues, if any. */
const char *edits_owner(const conversation *self);

/* The workflow. */

/* Finds the workflow state, and records that the model knows it. */
const workflow_advice *follow_workflow(conversation *self);

/* These add its one-line form, and all of it. */
void add_workflow_summary(conversation *self);
void add_workflow(conversation *self);
