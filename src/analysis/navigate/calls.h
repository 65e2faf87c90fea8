/* calls.h: who calls a symbol, and what it calls.
 *
 * A call is a REF_CALL, a call of what a field or variable holds, or one with a `via`. A class
 * stands for its constructors too. Guesses never mix with these: they have functions of their own.
 *
 * Vectors are appended to, in an order that depends on paths and places alone. */
#pragma once

#include "graph/neighbours.h"

typedef struct {
    use use;       /* ref_span() gives its place. */
    symbol callee; /* What the call names, which under dispatch is not the symbol asked about. */
    confidence confidence;
    bool dispatch; /* It is made through an interface or base that the method implements. */
    ref_via via;
} call_site;

typedef VEC(call_site) call_site_vec;

/* A zeroed one is empty. */
typedef struct {
    call_site_vec sites;
    uint32_t symbols;    /* How many different callers, or callees, the sites have. */
    uint32_t dispatched; /* How many of the sites are marked as dispatch. */

    /* Calls whose target is not known: those of the symbol's name, or those in its body. */
    uint32_t unresolved;

    /* How often a function is passed or stored, and so may be called from where no edge shows. */
    uint32_t as_value;

    bool is_cut; /* Following values took more work than a question may. */
} call_set;

/* Each fills an empty set. Callers are sorted by path and place. */
void calls_to(const graph *g, symbol callee, call_set *out);
void calls_from(const graph *g, symbol caller, call_set *out);

/* The same without the calls that only following values shows, and so cheap enough to ask of many
 * symbols or on every keystroke. */
void linked_calls_to(const graph *g, symbol callee, call_set *out);
void linked_calls_from(const graph *g, symbol caller, call_set *out);
void call_set_free(call_set *self);

/* Appends the guesses, all CONFIDENCE_POSSIBLE: by name, or by what is stored in a field. */
void calls_guessed(const graph *g, hop_direction direction, symbol s, call_site_vec *out);

static inline symbol call_site_caller(const call_site *site)
{
    return use_owner(site->use);
}
