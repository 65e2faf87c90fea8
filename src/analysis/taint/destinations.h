/* destinations.h: where the value of a parameter goes, even if it is made safe on the way. */
#pragma once

#include "analysis/taint/findings.h"

typedef enum {
    DESTINATION_ARGUMENT, /* Of a function of the project. */
    DESTINATION_STORE,    /* A field, or a variable outside any function. */
    DESTINATION_RESULT,   /* Of the parameter's own function. */
    DESTINATION_SINK,
} destination_kind;

typedef struct {
    destination_kind kind;
    const char *name;      /* Of the function, field or sink. */
    const flow_step *flow; /* From the parameter to the place where it leaves. */
    uint32_t flow_len;
} destination;

/* A zeroed one is empty. */
typedef struct {
    VEC(destination) list; /* The nearest first. */
    arena pool;
} destination_set;

/* Fills an empty set. `parameter` is a DECL_PARAM. Needs WORKER_STACK_BYTES. */
void destinations_of(const graph *g, symbol parameter, const finding_options *options,
                     destination_set *out);
void destination_set_free(destination_set *self);
