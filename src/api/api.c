#include <ctype.h>

#include "api/params.h"
#include "api/schema.h"
#include "config/root.h"
#include "workspace/redact.h"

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

json_object *method_description(const method *self)
{
    json_object *none = NULL, *parsed = *self->parsed ? NULL : schema_parse(self->description);
    if (parsed && !atomic_compare_exchange_strong(self->parsed, &none, parsed))
        json_object_put(parsed);
    return *self->parsed;
}

json_object *api_describe(const method *self)
{
    return schema_copy(method_description(self));
}

bool api_is_repeatable(const method *self)
{
    json_object *description = method_description(self);
    return member_bool(description, "readOnly") || member_bool(description, "idempotent");
}

session_store *request_store(request *rq)
{
    if (!rq->store)
        rq->store = session_store_open(rq->who.settings, workspace_root(rq->base));
    return rq->store;
}

bool request_next_view(request *rq, view_loop *loop, size_t start)
{
    bool has_view = view_loop_next(loop);
    rq->view = loop->current;
    rq->graph = has_view ? view_graph(rq->view) : NULL;
    if (has_view) {
        strbuf_truncate(rq->out, start);
        rq->shown.len = 0;
        blind_spots_free(&rq->unseen);
    }
    return has_view;
}

cg_status unless_cancelled(const request *rq, cg_status status)
{
    return status == CG_OK && must_stop(rq->who.cancelled)
               ? cg_fail(rq->err, CG_ECANCELLED, "cancelled")
               : status;
}

static cg_status run_on_graph(request *rq, const method *self)
{
    view_loop loop = {.who = &rq->who, .err = rq->err};
    for (size_t start = rq->out->len; request_next_view(rq, &loop, start);)
        loop.status = unless_cancelled(rq, self->run(rq));
    return loop.status;
}

static cg_status enter_project(request *rq)
{
    const api_client *client = rq->client;
    const char *wanted = param_text(rq, "projectPath"),
               *own = workspace_root(client->project->base);
    char *root = NULL;
    services *entered = client->project;
    cg_status status =
        *wanted ? root_confine_project(&root, own, wanted, client->settings, rq->err) : CG_OK;
    if (status == CG_OK && root && strcmp(root, own) != 0)
        status = client->acquire(client->context, &entered, root, rq->err);
    if (status == CG_OK)
        rq->who =
            (requester){entered,           entered->base,
                        &rq->pool,         client->settings,
                        client->cancelled, entered == client->project ? client->buffers : NULL};
    rq->base = rq->who.base;
    free(root);
    return status;
}

void request_finish(request *rq)
{
    if (rq->store)
        session_store_close(rq->store);
    if (rq->who.project && rq->who.project != rq->client->project)
        rq->client->release(rq->client->context, rq->who.project);
    json_object_put(rq->params);
    arena_free(&rq->pool);
    vec_free(&rq->shown);
    blind_spots_free(&rq->unseen);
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
    request rq = {.client = client, .out = out, .err = err};
    cg_status status =
        schema_check_params(&rq.params, member(method_description(self), "params"), params, err);
    rq.limit = param_int(&rq, "limit");
    rq.offset = param_int(&rq, "offset");
    if (status == CG_OK)
        status = enter_project(&rq);
    in_object(out, NULL)
        if (status == CG_OK)
            status = self->needs == NEEDS_GRAPH ? run_on_graph(&rq, self) : self->run(&rq);
    request_finish(&rq);
    if (status != CG_OK) {
        strbuf_truncate(out, 0);
        redact_error(err);
    }
    return status;
}

void method_render(page *out, const method *self, json_object *result)
{
    if (member(result, "ambiguous"))
        show_ambiguous(out, member(result, "ambiguous"));
    else
        self->render(out, result);
}

void api_render(strbuf *out, const method *self, slice result, api_text_style style)
{
    json_object *parsed = json_parse(result);
    json_object *log = member(parsed, "sarif");
    if (log) {
        strbuf_printf(out, "%s\n", json_text(log));
    } else {
        page text = {.colour = style.colour};
        method_render(&text, self, parsed);
        page_finish(&text, out, style.max_chars);
    }
    json_object_put(parsed);
}
