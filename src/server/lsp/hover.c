/* hover.c: the summary of a symbol that a hover shows. */
#include "analysis/navigate/present.h"
#include "server/lsp/diagnostics.h"
#include "server/lsp/request.h"

enum {
    MAX_LISTED = 5
};

/* Writes a colon and the names of the first few distinct symbols. */
static void write_names(markup *out, const graph *g, symbol_vec *symbols)
{
    map seen = {0};
    strbuf name = {0};
    unsigned count = 0;
    vec_each(s, symbols) {
        if (!map_add(&seen, symbol_number(*s)) || ++count > MAX_LISTED)
            continue;
        strbuf_puts(&out->text, count == 1 ? ": " : ", ");
        strbuf_truncate(&name, 0);
        present_qualified_name(&name, g, *s);
        markup_code(out, strbuf_slice(&name));
    }
    if (count > MAX_LISTED)
        strbuf_printf(&out->text, " and %u more", count - MAX_LISTED);
    strbuf_free(&name);
    map_free(&seen);
}

static void write_other_ends(markup *out, const graph *g, call_site_vec *sites, bool incoming)
{
    symbol_vec ends = {0};
    vec_each(site, sites)
        vec_push(&ends, incoming ? call_site_caller(site) : site->callee);
    write_names(out, g, &ends);
    vec_free(&ends);
}

static void write_heading(markup *out, const lsp_request *self, symbol s)
{
    const graph *g = self->graph;
    const facts *file = graph_facts(g, s.file);
    strbuf text = {0};
    present_signature(&text, file, s.decl, request_text(self, s.file));
    if (text.len)
        markup_block(out, graph_language(g, s.file)->name, strbuf_slice(&text));

    markup_paragraph(out);
    strbuf_printf(&out->text, "%s ", decl_kind_name(file->decls[s.decl].kind));
    strbuf_truncate(&text, 0);
    if (file->decls[s.decl].key)
        present_qualified_name(&text, g, s);
    else
        strbuf_add(&text, graph_name(g, s));
    markup_code(out, strbuf_slice(&text));
    if (s.decl && s.file != self->file) {
        strbuf_puts(&out->text, " in ");
        markup_code(out, slice_of(graph_path(g, s.file)));
    }
    strbuf_free(&text);
}

static void write_complexity(markup *out, const facts *file, decl_id id)
{
    const decl_detail *counts = facts_detail(file, id);
    markup_paragraph(out);
    strbuf_puts(&out->text, "Complexity: ");
    markup_strong(out, rating_name(rating_of(counts)));
    strbuf_printf(&out->text, " · cyclomatic %u · cognitive %u · nesting %u · ", counts->cyclomatic,
                  counts->cognitive, counts->nesting);
    write_count(&out->text, decl_line_count(file, id), "line");
}

static void write_callers(markup *out, const lsp_request *self, symbol s)
{
    const decl *d = graph_decl(self->graph, s);
    call_set calls = {0};
    linked_calls_to(self->graph, s, &calls);
    if (calls.sites.len || decl_is_callable(d)) {
        markup_paragraph(out);
        describe_callers(&out->text, self, &calls);
        write_other_ends(out, self->graph, &calls.sites, true);
        describe_calls(&out->text, &calls);
    }
    call_set_free(&calls);
}

static void write_callees(markup *out, const graph *g, symbol s)
{
    call_set calls = {0};
    linked_calls_from(g, s, &calls);
    markup_paragraph(out);
    write_count(&out->text, calls.symbols, "callee");
    if (!calls.symbols)
        strbuf_puts(&out->text, " in the project");
    write_other_ends(out, g, &calls.sites, false);
    if (calls.unresolved) {
        strbuf_puts(&out->text, " · ");
        write_count(&out->text, calls.unresolved, "unresolved call");
    }
    call_set_free(&calls);
}

static void write_doc(markup *out, const lsp_request *self, symbol s)
{
    symbol_vec places = {0};
    vec_push(&places, s);
    if (!facts_detail(graph_facts(self->graph, s.file), s.decl)->doc.end)
        locate_prototypes(self->graph, s, &places);

    strbuf doc = {0};
    vec_each(place, &places) {
        const facts *file = graph_facts(self->graph, place->file);
        if (!doc.len && facts_detail(file, place->decl)->doc.end)
            present_doc(&doc, file, place->decl, request_text(self, place->file));
    }
    if (doc.len)
        markup_block(out, "text", strbuf_slice(&doc));
    strbuf_free(&doc);
    vec_free(&places);
}

/* Without navigation, or if the client asks for brevity, another server shows the signature and the
 * doc. */
static void write_symbol(markup *out, const lsp_request *self, symbol s)
{
    const facts *file = graph_facts(self->graph, s.file);
    bool whole = settings_navigate(&self->context->client_settings,
                                   graph_language(self->graph, self->file)) &&
                 !json_is_true_at(self->params, "brief");
    if (whole)
        write_heading(out, self, s);
    bool is_measured = decl_is_measured(file, s.decl) && !graph_is_library(self->graph, s.file);
    if (is_measured)
        write_complexity(out, file, s.decl);
    if (is_measured)
        describe_findings(out, self, s);
    if (s.decl)
        write_callers(out, self, s);
    if (is_measured)
        write_callees(out, self->graph, s);
    if (whole)
        write_doc(out, self, s);
}

static void write_guesses(markup *out, const lsp_request *self, const ref *call)
{
    symbol_vec targets = {0};
    graph_possible_targets(self->graph, (use){self->file, call}, &targets);
    if (targets.len) {
        markup_paragraph(out);
        strbuf_puts(&out->text, call->kind == REF_UNRESOLVED
                                    ? "Unresolved call. Possible targets, by the name alone"
                                    : "Possible targets, by what is stored here");
        write_names(out, self->graph, &targets);
    }
    vec_free(&targets);
}

cg_status lsp_hover(lsp_request *self)
{
    located name;
    cg_status status = request_locate(&name, self);
    markup content = {.is_markdown = self->server->client.markdown};
    if (name.target.file)
        write_symbol(&content, self, name.target);
    if (name.ref && (name.ref->kind == REF_UNRESOLVED || name.ref->kind == REF_INDIRECT))
        write_guesses(&content, self, name.ref);
    if (!content.text.len)
        return status;

    jw_object(&self->out, NULL);
    jw_object(&self->out, "contents");
    jw_string(&self->out, "kind", content.is_markdown ? "markdown" : "plaintext");
    jw_slice(&self->out, "value", strbuf_slice(&content.text));
    jw_end_object(&self->out);
    request_write_range(self, "range", self->file, name.name);
    jw_end_object(&self->out);
    strbuf_free(&content.text);
    return CG_OK;
}
