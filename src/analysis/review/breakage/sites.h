/* sites.h: the written names of a file, and how each is found again in another version of it. */
#pragma once

#include "graph/query.h"

typedef struct {
    op_id id;
    uint32_t scope_key; /* Of the innermost symbol around it. */
    bool is_linked;     /* It has an edge with a target, or is a local. */
    bool is_in_macro;   /* It means whatever it does where the macro is used. */
    bool is_guarded;    /* It is tried, in a language where a missing name can be caught. */
} site;

typedef VEC(site) site_vec;

/* Replaces the content of `out`. They are in the order of their ops. */
void sites_of(const graph *g, file_id file, site_vec *out);

slice site_name(const facts *file, op_id id);

/* A digest of the name and of those before it in `a.b().c`. */
uint64_t site_spelling(const facts *file, op_id id);
