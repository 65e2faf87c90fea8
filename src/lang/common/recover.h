/* recover.h: repairs half-typed code for the parser, from the text alone.
 *
 * One missing bracket or quote makes a parser misread all that follows. Repairs put what is missing
 * where the indentation shows it to belong. If a half-typed statement still misleads the parser
 * about others, it is blanked. All this happens in the parser's copy of the text only. */
#pragma once

#include "base/strbuf.h"
#include "lang/language.h"

/* A repair either blanks some bytes or inserts one. */
typedef struct {
    uint32_t at, blanked;
    char inserted;
    uint64_t order; /* Orders the repairs at one offset. */
} repair;

/* Both lists are in the order of the text. A zeroed plan is empty. */
typedef struct {
    VEC(repair) repairs;
    VEC(span) damage; /* The statements that need them. None overlaps another. */
} repair_plan;

/* Replaces the content of `out`, given a text and its tree with errors. The plan is empty if no
 * error is found, or more than typing would cause. */
void repair_plan_make(repair_plan *out, slice text, const syntax *tree, const lexical_rules *rules);

/* Changes the plan into one that blanks the damaged statements. */
void repair_plan_blank_damage(repair_plan *self);
void repair_plan_free(repair_plan *self);

/* Replaces the content of `out` with the repaired text. */
void recover_apply(const repair_plan *plan, slice text, strbuf *out);

/* Takes the inserted bytes out of a repaired text, and out of the offsets of its tree. */
void recover_undo(const repair_plan *plan, strbuf *text, syntax *tree);

/* Counts the nodes that the parser misread outside the damaged statements. */
uint32_t recover_count_misread(const repair_plan *plan, const syntax *tree);
