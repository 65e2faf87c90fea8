/* quarantine.h: remembering content that crashes or hangs a parser.
 *
 * A process notes on disk what it is parsing. Whatever a dead process had noted is only a suspect,
 * as the process may simply have been killed. When a suspect is next met it gets a trial run in a
 * child process, and is quarantined only if the child crashes or hangs. A trial that cannot start,
 * or is ended from outside, proves nothing, and is left for the next process to repeat.
 *
 * Any thread may call these. If the folder cannot be written, nothing is remembered. */
#pragma once

#include "base/hash.h"

typedef struct quarantine quarantine;

typedef enum {
    CONTENT_CLEAR,
    CONTENT_SUSPECT,
    CONTENT_CRASHES,
    CONTENT_HANGS,
    CONTENT_UNDECIDED, /* A suspect whose trial in this process proved nothing. */
} content_safety;

/* A parse that takes longer than `hang_ms` ends the process, as nothing else can stop it. */
quarantine *quarantine_open(const char *cache_folder, unsigned hang_ms);
void quarantine_close(quarantine *self);
content_safety quarantine_check(quarantine *self, content_key key);

/* Calls `parse`, with `key` noted for as long as it runs. */
void quarantine_guard(quarantine *self, content_key key, void (*parse)(void *), void *context);

/* Runs the program at argv[0] with `text` as its input, and records and returns what became of it.
 * It must exit with 0 once it has parsed that. */
content_safety quarantine_try(quarantine *self, content_key key, char *const *argv, slice text);
