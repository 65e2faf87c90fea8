/* conversation.h: one event of a conversation in an agent's host, and what its model is told.
 *
 * An event's handler adds *parts* to a reply, and api/ renders them. A step that fails adds
 * nothing, so that a conversation goes on without git, or without the session store. */
#pragma once

#include "assist/agent/record.h"
#include "assist/sessions/context.h"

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
} conversation;

void conversation_begin(conversation *self);

/* Renders the rest of the reply, and saves the record. */
void conversation_end(conversation *self);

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

/* Runs a step on a fresh view. What it adds is taken back if the view was outdated. */
typedef void view_step(conversation *self, const view *current, void *context);
bool conversation_with_view(conversation *self, view_step *step, void *context);

/* True only the first time that the conversation meets `subject`, or the first since compaction. */
bool is_news(conversation *self, const char *subject);

/* The linked context session. */

/* Reconnects to the session `id` and links it, or gives NULL and sets `link_failure`. */
const context_status *link_session(conversation *self, const char *id);

/* Reconnects to the linked session, or if that is not active opens and links another. May be NULL.
 */
const context_status *linked_session(conversation *self);

/* The host session whose pending edits this conversation adds to: the one it continues, if any. */
const char *edits_owner(const conversation *self);

/* The workflow. */

/* Finds the workflow state, and records that the model knows it. */
const workflow_advice *follow_workflow(conversation *self);

/* These add its one-line form, and all of it. */
void add_workflow_summary(conversation *self);
void add_workflow(conversation *self);
