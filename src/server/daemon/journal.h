/* journal.h: what a new daemon must be told, to go on where a dead one left off: the messages that
 * set up the connection, the open documents, and the requests that have no answer yet. */
#pragma once

#include "server/message.h"
#include "server/peer.h"

typedef struct journal journal;

journal *journal_new(void);
void journal_free(journal *self);

/* Notes a message of the client's. */
void journal_sent(journal *self, slice text);

/* Notes a message of the daemon's. False if it repeats an answer that the client has had. */
bool journal_received(journal *self, slice text);

/* The process that the client named in `initialize`: see client_process.h. */
int journal_client_process(const journal *self);

/* Whether the client is waiting for something. */
bool journal_awaits(const journal *self);

/* Says that the daemon is gone. The client is told that its reports of progress are over, and that
 * the requests which have now been sent `max_attempts` times have failed for `reason`. A write that
 * is not idempotent fails at once. */
void journal_cut(journal *self, peer *client, unsigned max_attempts, const char *reason);
void journal_replay(journal *self, peer *daemon);
