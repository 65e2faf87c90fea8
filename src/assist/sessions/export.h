/* export.h: the codec of an exported session: one JSON document, which carries the session to
 * another machine. Version 1 is released.
 *
 * These are steps of a transaction (store.h). */
#pragma once

#include "assist/sessions/store.h"

/* Writes the document's members into the open object. */
void session_export(session_store *self, strbuf *out, const char *id);

/* Gives the session's id. The actor becomes its owner, and shares do not carry over. */
const char *session_import(session_store *self, const char *json);

/* The same for a file, whose path is absolute or relative to the root. */
const char *session_import_file(session_store *self, const char *name);
