/* intent.h: what a user's message, in English, asks for and names. */
#pragma once

#include "base/pool_vec.h"

typedef struct {
    bool edits;        /* It asks for a change to code. */
    bool asks_state;   /* It asks what comes next, or whether the work is done. */
    const char *skill; /* The one that fits best, or NULL. */
    text_vec paths;    /* Words that end as source files do, each once. */
    text_vec names;    /* Words that are written as identifiers are, each once. */
} intent;

/* The result lives in `pool`. */
intent intent_of(arena *pool, slice message);
