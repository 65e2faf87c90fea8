/* pages.c: takes data into the templates and statements that put it into text as it is. */
#include "analysis/taint/search.h"
#include "graph/hierarchy.h"
#include "lang/templates.h"

enum {
    MAX_INCLUDE_DEPTH = 6
};

static void fill_slot(flow_search *self, flow_visit at, slice path)
{
    for (slice name; slice_next(&path, '.', &name);)
        at.data = taint_take(&self->limits, at.data, label_of_accessor(name));
    search_add(self, at);
}

static void fill_page(flow_search *self, flow_visit at, slice name, file_id from, int room)
{
    project *files = resolver_project(search_resolver(self, from));
    u32_vec pages = {0};
    const char *extensions = path_extension(name).len ? "" : language_template.extensions;
    slice rest = slice_of(extensions), extension = SLICE("");
    do {
        const char *wanted =
            arena_format(&self->pool, "/%.*s%.*s", SLICE_ARGS(name), SLICE_ARGS(extension));
        each_of(file, files->files_named(files, path_name(slice_of(wanted))))
            if (slice_ends_with(files->path(files, *file), wanted) &&
                graph_language(self->g, *file) == &language_template)
                vec_push(&pages, *file);
    } while (slice_next(&rest, ' ', &extension));

    vec_each(page, &pages) {
        if (!map_add(&self->seen, ~hash_mix(*page, taint_hash(at.data))))
            continue;
        vec_each(slot, &search_summary(self, *page)->slots)
            fill_slot(self, (flow_visit){*page, slot->node, at.data, at.previous},
                      slice_of(slot->path));
        const char *used;
        for (uint32_t i = 0;
             room && (used = facts_metadata(graph_facts(self->g, *page), TEMPLATE_META_USES, i));
             i++)
            fill_page(self, at, slice_of(used), from, room - 1);
    }
    vec_free(&pages);
}

/* Data whose key is not known is not taken to fill every slot. */
void enter_page(flow_search *self, uint32_t visit, slice name, taint data)
{
    if (taint_is_in_field(data) && !self->region)
        fill_page(self, (flow_visit){.data = data, .previous = visit}, name,
                  self->visits.items[visit].file, MAX_INCLUDE_DEPTH);
}

/* The name that an annotation gives a parameter, or else its own. */
static slice statement_name(const facts *f, decl_id parameter, bool *is_given)
{
    each_of(decorator, facts_list(f, facts_detail(f, parameter)->decorators)) {
        const op *o = &f->ops[*decorator];
        op_list arguments = facts_list(f, o->kind == OP_CALL ? o->b : 0);
        if (arguments.len && (*is_given = f->ops[*arguments.items].kind == OP_CONST))
            return facts_string(f, f->ops[*arguments.items].b);
    }
    return facts_string(f, f->decls[parameter].name);
}

/* A slot starts with a parameter's name. A lone parameter without one is itself the object. */
static void fill_statements(flow_search *self, file_id file, flow_callee callee, flow_visit at)
{
    const facts *f = graph_facts(self->g, callee.function.file);
    decl_id parameter = at.node - f->op_count;
    bool is_given = false;
    slice name = statement_name(f, parameter, &is_given);
    bool is_lone = !is_given && !callee.nth && !parameter_node(self->g, callee.function, 1);
    uint64_t statement = f->string_hashes[f->decls[callee.function.decl].name];
    vec_each(slot, &search_summary(self, file)->slots) {
        slice rest = slice_of(slot->path), first = {0};
        slice_next(&rest, '.', &first);
        if ((slot->owner ? slot->owner == statement : slot->method == callee.function.decl) &&
            (is_lone || slice_equals(first, name)))
            fill_slot(self, (flow_visit){file, slot->node, at.data, at.previous},
                      slice_equals(first, name) ? rest : slice_of(slot->path));
    }
}

void enter_statements(flow_search *self, uint32_t visit, flow_callee callee, taint data)
{
    const graph *g = self->g;
    file_id home = callee.function.file;
    const facts *f = graph_facts(g, home);
    node_id passed =
        callee.nth == NTH_RECEIVER ? 0 : parameter_node(g, callee.function, callee.nth);
    if (!passed || !(f->decls[callee.function.decl].flags & DECL_ABSTRACT) ||
        !graph_ecosystem(g, home)->space_of)
        return;
    data = search_arrive(self, search_summary(self, home), passed, data);
    each_listed(class, symbol_vec, graph_types_of_symbol, g, (symbol){home, passed - f->op_count})
        data = search_limit(self, *class, data);
    flow_visit at = {home, passed, data, visit};
    fill_statements(self, home, callee, at);

    const char *space =
        graph_ecosystem(g, home)->space_of(&self->pool, slice_of(graph_path(g, home)), f);
    const char *name = arena_format(&self->pool, "%s.%s", space ? space : "",
                                    graph_owner_name(g, callee.function).ptr);
    project *files = resolver_project(search_resolver(self, home));
    u32_vec mappers = {0};
    each_of(file, files->providers(files, slice_of(arena_format(&self->pool, MAPPER_LABEL,
                                                                SLICE_ARGS(slice_of(name))))))
        vec_push(&mappers, *file);
    vec_each(file, &mappers)
        fill_statements(self, *file, callee, at);
    vec_free(&mappers);
}
