/* errors.h: how a language reports errors, and the ways in which its code throws them away.
 *
 * Any member may be left out. Lists are space-separated. */
#pragma once

#include <stdbool.h>

typedef struct {
    /* If given, only a handler of these types swallows errors; one of another is control flow. */
    const char *catch_alls;

    const char *handler_member; /* Takes a function that handles a failure: `p.catch(f)`. */
    const char *error_types;    /* A result of one of these types, or ending in one, may fail. */
    bool has_status_codes;      /* So may a result of any type, if its callers test it. */
    const char *discards[2];    /* What is written before a call to throw its result away. */
    const char *discard_member; /* Turns a result into one without the error. */
    const char *failure_test;   /* How the head of an arm that is taken on failure reads. */
} error_idioms;
