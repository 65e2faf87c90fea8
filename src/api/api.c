#include <ctype.h>

#include "api/method.h"
#include "api/schema.h"
#include "config/root.h"
#include "workspace/redact.h"

enum {
    MAX_ATTEMPTS = 3,
    MAX_RESULT_DEPTH = 512,
};

const method *const api_methods[] = {
#define REGISTER(name) &method_##name,
#include "api/registry.inc"
    NULL,
};

char *api_spell(const char *camel_name, spelling style)
{
    strbuf spelled = {0};
    for (const char *c = camel_name; *c; c++) {
        bool starts_word = style != SPELLING_CAMEL && isupper((unsigned char)*c);
        if (starts_word)
            strbuf_putc(&spelled, style == SPELLING_SNAKE ? '_' : '-');
        strbuf_putc(&spelled, starts_word ? tolower((unsigned char)*c) : *c);
    }
    return strbuf_take(&spelled);
}

const method *api_find(const char *name)
{
    for (const method *const *each = api_methods; *each; each++) {
        for (spelling style = SPELLING_CAMEL; style <= SPELLING_KEBAB; style++) {
            char *spelled = api_spell((*each)->name, style);
            bool matches = strcmp(spelled, name) == 0;
            free(spelled);
            if (matches)
                return *each;
        }
    }
    return NULL;
}

const char *api_name(const method *self)
{
    return self->name;
}

json_object *api_describe(const method *self)
{
    return schema_parse(self->description);
}

bool api_bears_repeating(const method *self)
{
    json_object *description = api_describe(self);
    bool bears = member_bool(description, "readOnly") || member_bool(description, "idempotent");
    json_object_put(description);
    return bears;
}

static cg_status run_once(request *rq, const method *self)
{
    strbuf_truncate(rq->out, 0);
    rq->shown.len = 0;
    blind_spots_free(&rq->unseen);
    jw_object(rq->out, NULL);
    cg_status status = self->run(rq);
    jw_end_object(rq->out);
    if (status == CG_OK && request_is_cancelled(rq) && self->needs == NEEDS_GRAPH)
        return cg_fail(rq->err, CG_ECANCELLED, "cancelled");
    return status;
}

static cg_status run_on_graph(request *rq, const method *self)
{
    view_options options = {rq->base == rq->client->base ? rq->client->buffers : NULL,
                            rq->client->cancelled, false};
    for (int attempt = 1;; attempt++) {
        view *current;
        cg_status status = view_open(&current, rq->base, &options, rq->err);
        if (status != CG_OK)
            return status;
        rq->view = current;
        rq->graph = view_graph(current);
        status = run_once(rq, self);
        bool is_outdated = view_is_outdated(current);
        view_close(current);
        if (!is_outdated)
            return status;
        if (attempt == MAX_ATTEMPTS)
            return cg_fail(rq->err, CG_EIO, "files kept changing while they were read; ask again");
    }
}

static cg_status enter_project(request *rq)
{
    const api_client *client = rq->client;
    const char *wanted = member_text(rq->params, "projectPath");
    char *root = NULL;
    cg_status status = *wanted ? root_confine_project(&root, workspace_root(client->base), wanted,
                                                      client->settings, rq->err)
                               : CG_OK;
    if (status == CG_OK && root && strcmp(root, workspace_root(client->base)) != 0) {
        workspace *other = NULL;
        status = client->acquire
                     ? client->acquire(client->context, &other, root, rq->err)
                     : workspace_open(&other, root, client->settings, WORKSPACE_ONE_SHOT, rq->err);
        rq->base = status == CG_OK ? other : client->base;
    }
    free(root);
    return status;
}

static void leave_project(request *rq)
{
    if (rq->base != rq->client->base && rq->client->acquire)
        rq->client->release(rq->client->context, rq->base);
    else if (rq->base != rq->client->base)
        workspace_release(rq->base);
}

static void redact_error(cg_error *err)
{
    strbuf safe = {0};
    redact_append(&safe, slice_of(err->message), sizeof err->message - 1);
    cg_error_set(err, "%s", strbuf_text(&safe));
    strbuf_free(&safe);
}

cg_status api_call(strbuf *out, const api_client *client, const method *self, json_object *params,
                   cg_error *err)
{
    request rq = {.client = client, .base = client->base, .out = out, .err = err};
    json_object *description = api_describe(self);
    cg_status status = schema_check_params(&rq.params, member(description, "params"), params, err);
    json_object_put(description);
    if (status == CG_OK)
        status = enter_project(&rq);
    if (status == CG_OK)
        status = self->needs == NEEDS_GRAPH ? run_on_graph(&rq, self) : run_once(&rq, self);
    leave_project(&rq);
    json_object_put(rq.params);
    arena_free(&rq.pool);
    vec_free(&rq.shown);
    blind_spots_free(&rq.unseen);
    if (status != CG_OK) {
        strbuf_truncate(out, 0);
        redact_error(err);
    }
    return status;
}

#define SARIF_LAYOUT (JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE)

void api_render(strbuf *out, const method *self, slice result, api_text_style style)
{
    json_tokener *tokener = json_tokener_new_ex(MAX_RESULT_DEPTH);
    json_object *parsed = json_tokener_parse_ex(tokener, result.ptr, result.len);
    json_object *log = member(parsed, "sarif");
    if (log) {
        strbuf_printf(out, "%s\n", json_object_to_json_string_ext(log, SARIF_LAYOUT));
    } else {
        page text = {.colour = style.colour};
        self->render(&text, parsed);
        page_finish(&text, out, style.max_chars);
    }
    json_object_put(parsed);
    json_tokener_free(tokener);
}
