/* conversation.h: what the methods for agents' hosts share.
 *
 * A host reports an event of a conversation and gets text to show its model. That text is put
 * together from the answers of other methods. One that fails adds nothing, so that a chat goes on
 * without git, or without the session store. */
#pragma once

#include "api/method.h"

typedef struct {
    request *rq;
    page text;
    json_object *memory;  /* Kept in the session store from one event to the next. */
    json_object *answers; /* Owns what ask() gives. */
    cg_error problem;     /* Why the latest ask() failed. */
} conversation;

typedef void event_handler(conversation *self);

/* Runs `handle`, which may write members of the result, then writes `text`. */
cg_status converse(request *rq, event_handler *handle);
void show_text(page *out, json_object *result);

#define EVENT_METHOD(name, handle)           \
    static cg_status run_##name(request *rq) \
    {                                        \
        return converse(rq, handle);         \
    }                                        \
    METHOD(name, NEEDS_NOTHING, run_##name, show_text)

/* Asking. */

typedef struct {
    const char *key;
    json_object *value; /* Taken. NULL leaves the parameter out. */
} argument;

static inline argument text_argument(const char *key, const char *text)
{
    return (argument){key, text && *text ? json_object_new_string(text) : NULL};
}

static inline argument limit_argument(int limit)
{
    return (argument){"limit", json_object_new_int(limit)};
}

#define ARGUMENTS(...) ((argument[]){__VA_ARGS__, {0}})

/* The method's result, or NULL. `arguments` may be NULL. */
json_object *ask(conversation *self, const method *which, const argument *arguments);

/* The same, and adds its text, or why it failed. */
json_object *quote(conversation *self, const method *which, const argument *arguments);

/* Remembering. */

void remember(conversation *self, const char *key, const char *text);

/* True only the first time that the conversation meets `subject`, or the first since compaction. */
bool is_news(conversation *self, const char *subject);

/* The model has lost what it was told. */
void forget_what_was_told(conversation *self);

/* The linked context session. */

/* Reconnects to the session `id`, and links it. Gives its status, or NULL. */
json_object *link_session(conversation *self, const char *id);

/* The status of the linked session. If there is no active one, one is opened. */
json_object *linked_session(conversation *self);

/* The session that a conversation in this worktree linked last, or "". */
const char *latest_session(conversation *self);

/* Whose pending impact this conversation adds to: that of the one it continues, if any. */
const char *impact_owner(conversation *self);

/* The workflow. */

/* Asks for it, and remembers its state and HEAD as known to the model. */
json_object *follow_workflow(conversation *self);

/* These add its one-line form, and all of it. */
void tell_state(conversation *self);
void tell_guidance(conversation *self);
