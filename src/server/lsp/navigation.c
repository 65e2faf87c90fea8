/* navigation.c: from a name to other places: its definition, its type, its uses. */
#include "analysis/navigate/occurrences.h"
#include "analysis/navigate/present.h"
#include "graph/hierarchy.h"
#include "server/lsp/request.h"

/* Appends where a request leads from a name. */
typedef void destinations(const lsp_request *self, const located *name, symbol_vec *out);

static destinations find_declarations;

static cg_status jump(lsp_request *self, destinations *find)
{
    located name;
    cg_status status = request_locate(&name, self);
    if (!name.name.end)
        return status;

    map seen = {0};
    symbol_vec found = {0};
    find(self, &name, &found);
    in_array(&self->out, NULL)
        vec_each(s, &found) {
            name_place to = {s->file, decl_name_span(graph_facts(self->graph, s->file), s->decl)};
            if (find == find_declarations)
                to = symbol_spelling(self->graph, *s);
            if (map_add(&seen, symbol_number(*s)))
                request_write_location(self, NULL, to.file, to.name);
        }
    vec_free(&found);
    map_free(&seen);
    return CG_OK;
}

static void find_definition(const lsp_request *self, const located *name, symbol_vec *out)
{
    (void)self;
    if (name->target.file)
        vec_push(out, name->target);
}

static void find_declarations(const lsp_request *self, const located *name, symbol_vec *out)
{
    if (name->target.file)
        locate_prototypes(self->graph, name->target, out);
    if (!out->len)
        find_definition(self, name, out);
}

static void find_types(const lsp_request *self, const located *name, symbol_vec *out)
{
    const decl *d = name->target.file ? graph_decl(self->graph, name->target) : NULL;
    if (d && decl_is_type(d))
        vec_push(out, name->target);
    else if (d && d->kind == DECL_CONSTRUCTOR)
        vec_push(out, graph_owner(self->graph, name->target));
    else if (name->op && !(d && decl_is_callable(d)))
        graph_types_of_op(self->graph, self->file, name->op, out);
    if (d && !out->len)
        graph_types_of_symbol(self->graph, name->target, out);
}

static void find_implementations(const lsp_request *self, const located *name, symbol_vec *out)
{
    const graph *g = self->graph;
    if (name->ref && name->ref->kind == REF_INDIRECT)
        graph_possible_targets(g, (use){self->file, name->ref}, out);
    if (out->len || !name->target.file)
        return;

    const decl *d = graph_decl(g, name->target);
    if (decl_is_class(d)) {
        type_descendants(g, name->target, out);
        return;
    }
    if (decl_is_callable(d) && !(d->flags & (DECL_ABSTRACT | DECL_PROTOTYPE)))
        vec_push(out, name->target);
    if (d->kind == DECL_METHOD || d->kind == DECL_FIELD)
        graph_overriders(g, name->target, out);
}

cg_status lsp_definition(lsp_request *self)
{
    return jump(self, find_definition);
}

cg_status lsp_declaration(lsp_request *self)
{
    return jump(self, find_declarations);
}

cg_status lsp_type_definition(lsp_request *self)
{
    return jump(self, find_types);
}

cg_status lsp_implementation(lsp_request *self)
{
    return jump(self, find_implementations);
}

typedef void occurrence_writer(lsp_request *self, const occurrence *place);

static cg_status list_occurrences(lsp_request *self, file_id only, occurrence_writer *write)
{
    located name;
    cg_status status = request_locate(&name, self);
    if (!name.target.file)
        return status;

    occurrence_vec places = {0};
    occurrences_of(self->graph, request_texts(self), locate_spelled(self->graph, self->file, &name),
                   only, &places);
    in_array(&self->out, NULL)
        vec_each(place, &places)
            write(self, place);
    vec_free(&places);
    return CG_OK;
}

static void write_reference(lsp_request *self, const occurrence *place)
{
    if (place->kind != OCCURRENCE_DECLARATION ||
        json_is_true_at(self->params, "context.includeDeclaration"))
        request_write_location(self, NULL, place->file, place->name);
}

static void write_highlight(lsp_request *self, const occurrence *place)
{
    enum {
        HIGHLIGHT_TEXT = 1,
        HIGHLIGHT_READ,
        HIGHLIGHT_WRITE
    };
    bool writes = place->kind == OCCURRENCE_WRITE || place->kind == OCCURRENCE_KEY;
    jw_object(&self->out, NULL);
    request_write_range(self, "range", place->file, place->name);
    jw_int(&self->out, "kind",
           place->kind == OCCURRENCE_DECLARATION ? HIGHLIGHT_TEXT
           : writes                              ? HIGHLIGHT_WRITE
                                                 : HIGHLIGHT_READ);
    jw_end_object(&self->out);
}

cg_status lsp_references(lsp_request *self)
{
    return list_occurrences(self, 0, write_reference);
}

cg_status lsp_document_highlight(lsp_request *self)
{
    return list_occurrences(self, self->file, write_highlight);
}

/* What a command at the cursor is about, as the parameters that name it to a codegraph/ method. */
cg_status lsp_symbol_at(lsp_request *self)
{
    uint32_t offset;
    cg_status status = request_offset(&offset, self, "position");
    if (status != CG_OK || !self->view)
        return status;

    const graph *g = self->graph;
    located name;
    bool is_named = locate(&name, g, self->file, offset) && name.target.file &&
                    decl_is_symbol(graph_decl(g, name.target));
    symbol s =
        is_named ? locate_spelled(g, self->file, &name) : locate_enclosing(g, self->file, offset);
    position at =
        lines_position(&graph_facts(g, s.file)->lines, graph_decl(g, s)->at, COLUMNS_CODE_POINTS);
    char *place = s.decl ? cg_format("%s:%u:%u", graph_path(g, s.file), at.line + 1, at.column + 1)
                         : cg_strdup(graph_path(g, s.file));
    jw_object(&self->out, NULL);
    jw_string(&self->out, "projectPath", self->folder->root);
    jw_string(&self->out, "symbol", place);
    jw_end_object(&self->out);
    free(place);
    return CG_OK;
}
