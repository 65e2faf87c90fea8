/* annotations.c: what is drawn into the text: complexity as inlay hints, callers as code lenses. */
#include "analysis/navigate/present.h"
#include "server/lsp/markup.h"
#include "server/lsp/params.h"
#include "server/lsp/request.h"

#define SHOW_CALLERS "codegraph.showCallers"

/* Hints. */

/* The end of the line on which the signature ends, or the function's own end if that is sooner. */
static uint32_t hint_offset(const facts *file, decl_id id, slice text)
{
    const decl *d = &file->decls[id];
    uint32_t end = MIN(facts_detail(file, id)->signature_end, text.len);
    while (end > d->at && !slice_trim(slice_cut(text, end - 1, end)).len)
        end--;
    uint32_t line = lines_line_of(&file->lines, MAX(end, d->at));
    return MIN(lines_end(&file->lines, line), d->extent.end);
}

static void write_hint(lsp_request *self, uint32_t offset, const decl_detail *counts)
{
    char *label = cg_format("cyclomatic %u · cognitive %u", counts->cyclomatic, counts->cognitive);
    jw_object(&self->out, NULL);
    request_write_position(self, "position", self->file, offset);
    jw_string(&self->out, "label", label);
    jw_string(&self->out, "tooltip", rating_name(rating_of(counts)));
    jw_bool(&self->out, "paddingLeft", true);
    jw_end_object(&self->out);
    free(label);
}

cg_status lsp_inlay_hint(lsp_request *self)
{
    span shown;
    cg_status status = request_offset(&shown.start, self, "range.start");
    if (status == CG_OK)
        status = request_offset(&shown.end, self, "range.end");
    if (status != CG_OK || !self->settings->inlay_hints)
        return status;

    const facts *file = self->facts;
    slice text = request_text(self, self->file);
    in_array(&self->out, NULL)
        for (decl_id id = 1; id < file->decl_count; id++) {
            const decl *d = &file->decls[id];
            if (d->at > shown.end || d->extent.end < shown.start || !decl_is_symbol(d) ||
                !decl_is_measured(file, id))
                continue;
            uint32_t offset = hint_offset(file, id, text);
            if (shown.start <= offset && offset <= shown.end)
                write_hint(self, offset, facts_detail(file, id));
        }
    return CG_OK;
}

/* Lenses. They are counted only when the client resolves them, as they come into view. */

static void write_part(strbuf *out, unsigned count, const char *noun, const char *rest)
{
    if (!count)
        return;
    strbuf_puts(out, " · ");
    write_count(out, count, noun);
    strbuf_puts(out, rest);
}

void describe_callers(strbuf *out, const lsp_request *self, const call_set *calls)
{
    write_count(out, calls->symbols, "caller");
    if (!self->view)
        strbuf_puts(out, " in this file");
}

void describe_calls(strbuf *out, const call_set *calls)
{
    write_part(out, calls->sites.len > calls->symbols ? calls->sites.len : 0, "call", "");
    write_part(out, calls->dispatched, "call", " by dispatch");
    write_part(out, calls->as_value, "use", " as a value");
    write_part(out, calls->unresolved, "unresolved call", " of this name");
}

static void write_lens(lsp_request *self, symbol s)
{
    jw_object(&self->out, NULL);
    request_write_range(self, "range", s.file, decl_name_span(self->facts, s.decl));
    jw_object(&self->out, "data");
    request_write_uri(self, "uri", s.file);
    request_write_handle(self, "symbol", s);
    jw_end_object(&self->out);
    jw_end_object(&self->out);
}

cg_status lsp_code_lens(lsp_request *self)
{
    bool shown = self->settings->code_lens && !(self->view && view_is_partial(self->view));
    in_array(&self->out, NULL)
        for (decl_id id = 1; shown && id < self->facts->decl_count; id++) {
            const decl *d = &self->facts->decls[id];
            if (decl_is_callable(d) && decl_is_symbol(d) && !decl_is_unwritten(self->facts, id))
                write_lens(self, (symbol){self->file, id});
        }
    return CG_OK;
}

static void write_command_arguments(lsp_request *self, symbol s, call_set *calls)
{
    jw_array(&self->out, "arguments");
    request_write_uri(self, NULL, s.file);
    request_write_position(self, NULL, s.file, graph_decl(self->graph, s)->at);
    jw_array(&self->out, NULL);
    vec_each(site, &calls->sites)
        request_write_location(self, NULL, site->use.file,
                               ref_span(graph_facts(self->graph, site->use.file), site->use.ref));
    jw_end_array(&self->out);
    jw_end_array(&self->out);
}

cg_status lsp_resolve_code_lens(lsp_request *self)
{
    symbol s = request_read_handle(self, "data.symbol");
    if (!s.file)
        return CG_OK;
    call_set calls = {0};
    strbuf title = {0};
    linked_calls_to(self->graph, graph_definition(self->graph, s), &calls);
    describe_callers(&title, self, &calls);
    describe_calls(&title, &calls);
    bool clickable = self->server->client.shows_callers && calls.sites.len;

    jw_object(&self->out, NULL);
    request_write_range(self, "range", s.file, decl_name_span(self->facts, s.decl));
    jw_object(&self->out, "command");
    jw_slice(&self->out, "title", strbuf_slice(&title));
    jw_string(&self->out, "command", clickable ? SHOW_CALLERS : "");
    if (clickable)
        write_command_arguments(self, s, &calls);
    jw_end_object(&self->out);
    jw_end_object(&self->out);
    strbuf_free(&title);
    call_set_free(&calls);
    return CG_OK;
}

cg_status lsp_finish_code_lens(lsp_request *self)
{
    json_object *range;
    cg_status status = param_typed(&range, self->params, "range", json_type_object, &self->error);
    if (status != CG_OK || self->out.len)
        return status;

    /* The lens's function has been deleted, and the protocol allows no null answer. */
    jw_object(&self->out, NULL);
    jw_raw(&self->out, "range", slice_of(json_object_to_json_string(range)));
    jw_raw(&self->out, "command", SLICE("{\"title\":\"\",\"command\":\"\"}"));
    jw_end_object(&self->out);
    return CG_OK;
}
