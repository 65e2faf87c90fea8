/* api.h: the codegraph/ methods, the same through LSP, MCP and the command line.
 *
 * Each is described once, in protocol/NAME.json. A call checks its parameters against that, and
 * gives JSON; rendering turns that JSON, and nothing else, into text, so it can be done in another
 * process. */
#pragma once

#include <json.h>
#include <stdatomic.h>

#include "workspace/overlay.h"

typedef struct method method;
typedef struct services services;

/* method_NAME for each method. The build writes the registry from METHODS. */
#define REGISTER(name) extern const method method_##name;
#include "api/registry.inc"
#undef REGISTER

/* Sorted by name. Ends with NULL. */
extern const method *const api_methods[];

typedef enum {
    SPELLING_CAMEL, /* fileContext: in protocol/, and after "codegraph/". */
    SPELLING_SNAKE, /* file_context: an MCP tool. */
    SPELLING_KEBAB, /* file-context: a verb or a flag. */
} spelling;

/* Finds a method by its name in any spelling. NULL if there is none. */
const method *api_find(const char *name);
const char *api_name(const method *self);

/* A name in another spelling. The caller frees it. */
char *api_spell(const char *camel_name, spelling style);

/* A copy of the method's description, with its references resolved. The caller puts it. */
json_object *api_describe(const method *self);

/* Whether a call may be made again when it is unknown if the first took effect. */
bool api_is_repeatable(const method *self);

/* The caller of a method. All is borrowed. */
typedef struct {
    services *project;
    overlay *buffers; /* Optional. */
    const config *settings;
    const atomic_bool *cancelled; /* Optional. */

    /* These open and give back the project of another root, for `projectPath`. */
    cg_status (*acquire)(void *context, services **out, const char *root, cg_error *err);
    void (*release)(void *context, services *acquired);
    void *context;

    const config_source *source; /* Of `settings`, if the client is another process. */
} api_client;

/* Writes one JSON object to `out`, which must be empty. `params` may be NULL. CG_EINVAL means that
 * the parameters are wrong. Needs WORKER_STACK_BYTES. */
cg_status api_call(strbuf *out, const api_client *client, const method *self, json_object *params,
                   cg_error *err);

typedef struct {
    bool colour;
    size_t max_chars; /* 0 for no limit. Past it, the middle is cut and marked. */
} api_text_style;

/* Appends a result of api_call() as text that is safe for a terminal. One with a member `sarif` is
 * shown as that log alone, and whole, since a program reads it. */
void api_render(strbuf *out, const method *self, slice result, api_text_style style);
