/* toml.h: a TOML manifest as a list of values, each under its whole path of keys.
 *
 * TOML has several ways to write one entry: under a table's header, with dotted keys, or in an
 * inline table. All give the same path. */
#pragma once

#include "lang/common/lower.h"

/* Entries with more keys are skipped: no manifest needs them. */
enum {
    TOML_MAX_KEYS = 8
};

typedef struct {
    slice keys[TOML_MAX_KEYS]; /* Those past `key_count` are empty. */
    uint32_t key_count;
    slice value;       /* Without its quotes. */
    const node *array; /* The array that the value is an item of, or NULL. */
} toml_entry;

/* The grammar and vocabulary for the `language` of a TOML manifest. */
const TSLanguage *tree_sitter_toml(void);
extern const vocabulary toml_vocabulary;

typedef void toml_visitor(lowering *lx, const toml_entry *entry);

/* Visits each string, number and boolean, in order. An array adds nothing to its items' path. */
void toml_walk(lowering *lx, const node *root, toml_visitor *visit);

/* Whether the entry's keys match one of the space-separated `patterns`, such as "patch.*.path", in
 * which `*` stands for any one key. */
bool toml_is_at(const toml_entry *entry, const char *patterns);

/* The text of a key or a value, without its quotes. */
slice toml_text(const lowering *lx, const node *n);
