/* transfer.h: a session as one JSON document, to carry it to another machine.
 *
 * These are steps of a transaction (store.h). */
#pragma once

#include "assist/sessions/store.h"

/* Writes the document's members into the open object. */
void transfer_export(session_store *self, strbuf *out, const char *id);

/* Gives the session's id. The actor becomes its owner, and shares do not carry over. */
const char *transfer_import(session_store *self, const char *json);
