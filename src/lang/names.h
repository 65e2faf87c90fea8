/* names.h: how a language spells names, and where it writes one that is no plain reference. */
#pragma once

#include "base/error.h"
#include "base/slice.h"
#include "facts/facts.h"

/* Any member may be left out. Lists are space-separated. */
typedef struct {
    const char *reserved;
    const char *contextual; /* Keywords that may be names too. */
    const char *marks;      /* The bytes that a name may have besides letters, digits and "_". */
    const char *sigils;     /* A name that starts with one of these bytes keeps it: `#count`. */
    bool has_free_members;  /* A member may have a reserved name: `a.delete`. */
    bool names_files;       /* A top-level type must have the name of its file, or none may. */
    bool has_keywords;      /* An argument may name its parameter: `f(mode=1)`. */

    const char *implied_props; /* Markup passes them without naming them. */

    /* What goes between a key and its value where one name may stand for both: `{ a }`. */
    const char *shorthand;
    const char *binding_modifiers; /* They belong to the value's side of it: `{ mut a }`. */

    /* In documentation, what starts a link to a symbol, and what comes before a parameter. */
    const char *link_openers, *parameter_tags;
    const char *type_tags; /* A type in braces follows each: `@returns {Row}`. */
} name_rules;

/* The whole name around `offset`, or just before it; empty if there is none. */
span name_around(const name_rules *rules, slice text, uint32_t offset);

/* Finds the next place from *offset on where `name` stands as a whole, and moves *offset there. */
bool name_find(const name_rules *rules, slice text, slice name, uint32_t *offset);

/* CG_EINVAL, with the reason, for what cannot be a name. */
cg_status name_check(const name_rules *rules, slice name, bool is_member, cg_error *err);
