/* constants.h: the values of a configuration script that are known without running it.
 *
 * A value is followed through the file's own constants, one-line helpers and the functions of
 * `path` and `url`. Whatever rests on anything else, such as a condition or an import, is unknown.
 */
#pragma once

#include "lang/javascript/javascript.h"

typedef struct {
    lowering *lx;
    const node *root;
    uint32_t steps;             /* Taken so far. Past a limit, all is unknown. */
    const struct js_call *call; /* The innermost call of a helper that is being followed. */
} js_evaluator;

typedef struct {
    slice key;
    const node *value; /* NULL if it is unknown. */
} js_property;

typedef struct {
    js_property *items; /* In the order that the object has them. */
    uint32_t len;
    bool is_open; /* It may have others. */
} js_properties;

/* The expression that `n` stands for, past names and properties; NULL if that is unknown. An object
 * counts as unknown if the file changes one of the space-separated `keys`, or with NULL, any. */
const node *js_constant(js_evaluator *e, const node *n, const char *keys);

/* Whether the file changes the variable or one of those `keys`, other than in the node `except`. */
bool js_is_changed(const js_evaluator *e, slice variable, const char *keys, const node *except);

/* The one expression that a function returns, or NULL. */
const node *js_sole_result(const node *function);

/* The string that `n` is; empty if that is unknown. A path starts with JS_CONFIG_FOLDER or
 * JS_WORKING_FOLDER, since facts know no path. */
slice js_constant_text(js_evaluator *e, const node *n);

/* The properties of the object that `n` is. Anything else is open, and has none. */
js_properties js_constant_object(js_evaluator *e, const node *n);

/* NULL if the object surely lacks the property. */
const js_property *js_property_named(js_properties object, const char *key);

/* The object under `key`, which is empty if there is surely none. */
js_properties js_inner_object(js_evaluator *e, js_properties object, const char *key);
