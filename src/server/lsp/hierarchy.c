/* hierarchy.c: the call hierarchy and the type hierarchy, which share their items. */
#include "graph/hierarchy.h"
#include "server/lsp/request.h"

static void write_item(lsp_request *self, const char *key, symbol s, bool dispatch)
{
    const char *path = graph_path(self->graph, s.file);
    char *detail = cg_format("%s%s", dispatch ? "by dispatch · " : "", path);
    jw_object(&self->out, key);
    request_write_name(self, s, true);
    jw_string(&self->out, "detail", detail);
    request_write_uri(self, "uri", s.file);
    request_write_extent(self, s);
    request_write_handle(self, "data", s);
    jw_end_object(&self->out);
    free(detail);
}

static cg_status write_only_item(lsp_request *self, symbol s)
{
    in_array(&self->out, NULL)
        write_item(self, NULL, s, false);
    return CG_OK;
}

/* A client may drop an item's data, and its position is then used. */
static cg_status read_item(symbol *out, lsp_request *self)
{
    if (json_at(self->params, "item.data")) {
        *out = request_read_handle(self, "item.data");
        return CG_OK;
    }
    uint32_t offset;
    cg_status status = request_offset(&offset, self, "item.selectionRange.start");
    *out = status == CG_OK ? locate_enclosing(self->graph, self->file, offset) : (symbol){0};
    return status;
}

/* Calls. */

cg_status lsp_prepare_call_hierarchy(lsp_request *self)
{
    located name;
    cg_status status = request_locate(&name, self);
    if (!name.target.file)
        return status;
    const decl *d = graph_decl(self->graph, name.target);
    bool takes_part = d->key && (!decl_is_type(d) || decl_is_class(d));
    return takes_part ? write_only_item(self, name.target) : CG_OK;
}

/* A call site, filed under the symbol at its other end. */
typedef struct {
    uint32_t group; /* Numbered in order of first appearance. */
    symbol other;
    const call_site *site;
} filed_site;

static int compare_filed(const void *left, const void *right)
{
    const filed_site *a = left, *b = right;
    return a->group != b->group ? COMPARE(a->group, b->group) : COMPARE(a->site, b->site);
}

/* The protocol wants ranges in the caller's file, and a constructor's sites may lie in another. */
static void write_group(lsp_request *self, const char *key, const filed_site *first,
                        const filed_site *end, file_id caller_file)
{
    bool all_dispatch = true;
    jw_object(&self->out, NULL);
    jw_array(&self->out, "fromRanges");
    for (const filed_site *each = first; each < end; each++) {
        use call = each->site->use;
        all_dispatch &= each->site->dispatch;
        if (call.file == caller_file)
            request_write_range(self, NULL, call.file,
                                ref_span(graph_facts(self->graph, call.file), call.ref));
    }
    jw_end_array(&self->out);
    write_item(self, key, first->other, all_dispatch);
    jw_end_object(&self->out);
}

static void write_calls(lsp_request *self, call_site_vec *sites, bool incoming)
{
    map groups = {0};
    VEC(filed_site) filed = {0};
    vec_reserve(&filed, sites->len);
    vec_each(site, sites) {
        symbol other = incoming ? call_site_caller(site) : site->callee;
        uint64_t *group = map_slot(&groups, symbol_number(other));
        *group = *group ? *group : filed.len + 1;
        vec_push(&filed, (filed_site){*group, other, site});
    }
    vec_sort(&filed, compare_filed);

    jw_array(&self->out, NULL);
    const filed_site *end = filed.items + filed.len;
    for (const filed_site *first = filed.items, *next = first; first < end; first = next) {
        while (next < end && next->group == first->group)
            next++;
        write_group(self, incoming ? "from" : "to", first, next,
                    incoming ? first->other.file : self->file);
    }
    jw_end_array(&self->out);
    vec_free(&filed);
    map_free(&groups);
}

static cg_status list_calls(lsp_request *self, bool incoming)
{
    symbol item;
    cg_status status = read_item(&item, self);
    if (!item.file)
        return status;
    call_set calls = {0};
    (incoming ? calls_to : calls_from)(self->graph, item, &calls);
    write_calls(self, &calls.sites, incoming);
    call_set_free(&calls);
    return CG_OK;
}

cg_status lsp_incoming_calls(lsp_request *self)
{
    return list_calls(self, true);
}

cg_status lsp_outgoing_calls(lsp_request *self)
{
    return list_calls(self, false);
}

/* Types. */

cg_status lsp_prepare_type_hierarchy(lsp_request *self)
{
    located name;
    cg_status status = request_locate(&name, self);
    if (!name.target.file)
        return status;
    symbol s = name.target;
    if (graph_decl(self->graph, s)->kind == DECL_CONSTRUCTOR)
        s = graph_owner(self->graph, s);
    return decl_is_class(graph_decl(self->graph, s)) ? write_only_item(self, s) : CG_OK;
}

static cg_status list_types(lsp_request *self, bool upwards)
{
    symbol item;
    cg_status status = read_item(&item, self);
    if (!item.file || !decl_is_class(graph_decl(self->graph, item)))
        return status;
    symbol_vec types = {0};
    (upwards ? graph_supertypes : graph_subtypes)(self->graph, item, &types);
    in_array(&self->out, NULL)
        vec_each(type, &types)
            write_item(self, NULL, *type, false);
    vec_free(&types);
    return CG_OK;
}

cg_status lsp_supertypes(lsp_request *self)
{
    return list_types(self, true);
}

cg_status lsp_subtypes(lsp_request *self)
{
    return list_types(self, false);
}
