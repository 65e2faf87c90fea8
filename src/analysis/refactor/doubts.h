/* doubts.h: the search for what a rename may have missed, as doubts.c and words.c share it. */
#pragma once

#include "analysis/refactor/renaming.h"

typedef struct {
    renaming *renaming;
    const graph *graph;
    plan *plan;

    /* What the family is made of. */
    bool has_member, has_global, is_private;
    map files;        /* That declare a member. */
    map owners;       /* The types that an object with such a member may be known by. */
    map member_names; /* The hashes of all that an object with such a member may have. */
    map called_names; /* Of the functions and classes that take it as a keyword. */
    map reached;      /* The calls that flow leads to a member, by renaming_place(). */
    bool is_unique;   /* No other member has the name, in the project or in its libraries. */
    bool is_open;     /* Such an object may have members that we cannot see. */
} doubt_search;

#define doubt(self, file, at, ...) \
    plan_remark((self)->plan, &(self)->plan->doubts, file, at, __VA_ARGS__)

/* Whether nothing in the file can name the symbol, or the file is made from another. */
bool doubts_cannot_reach(const doubt_search *self, file_id file);

bool follows_member_mark(slice text, uint32_t at);

/* Lists, as a mention or a doubt, each place of the name in the file that no use stands for. */
void doubts_check_words(doubt_search *self, file_id file);
