/* ignore.h: patterns in the syntax of gitignore(5).
 *
 * libgit2's matcher re-reads every ancestor's rules for each path and loses nested negations, and a
 * folder without git has no repository to ask. */
#pragma once

#include "base/arena.h"

/* One file's rules, over those that it overrides. Immutable; NULL has no rules. */
typedef struct ignore_rules ignore_rules;

/* `base` is how many bytes at the start of each path to be matched spell the folder that the rules
 * belong to, with its closing slash. */
const ignore_rules *ignore_parse(arena *pool, slice text, size_t base, const ignore_rules *outer);

/* Whether the last rule that fits `path` is not a negation. The path must be followed by a NUL.
 * Its folders are not tested: a walk has done that on its way down. */
bool ignore_matches(const ignore_rules *rules, slice path, bool is_folder);

/* No rules. Those that are parsed over it match in either case, as under core.ignoreCase. */
const ignore_rules *ignore_in_any_case(void);

/* Whether one pattern fits the whole of `path`. */
bool glob_matches(const char *pattern, const char *path, bool any_case);
