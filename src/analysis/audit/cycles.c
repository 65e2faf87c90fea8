/* cycles.c: modules that depend on each other.
 *
 * A component is a strongly connected set of modules. Modules and links are numbered from 1. */
#include "analysis/audit/dimensions.h"

enum {
    MAX_SPELLED_LINKS = 6,
};

typedef struct {
    uint32_t from, to;
    uint32_t next; /* Another from the same module. */
    uint32_t uses;
    use first;
} module_link;

typedef struct {
    slice name;
    bool is_audited;
    uint32_t links, link_count;
    uint32_t next_link, order, lowest; /* For Tarjan's walk. */
    uint32_t component;                /* Its first module, once it is known. */
    uint32_t reached_by;               /* The link, in the search for a cycle. */
} module;

typedef struct {
    const audit *subject;
    VEC(module) modules;
    VEC(module_link) links;
    uint32_t *file_modules; /* Per file id: its module. */
    uint32_t walked;
    u32_vec stack;      /* Walked, and in no component yet. */
    uint32_t in_cycles; /* Of the audited modules. */
    measure *out;
} module_graph;

/* The files of a package see each other without asking, so they are one module. */
static void find_modules(module_graph *w)
{
    const graph *g = w->subject->graph;
    map numbers = {0};
    vec_each(file, &w->subject->project) {
        const ecosystem *rules = graph_ecosystem(g, *file);
        slice path = slice_of(graph_path(g, *file));
        const char *space =
            rules->space_of ? rules->space_of(&w->out->pool, path, graph_facts(g, *file)) : NULL;
        bool is_package = space && *space;
        slice name = is_package ? path_folder(path) : path;
        uint64_t *number = map_slot(
            &numbers, hash_mix(hash_text(name), is_package ? hash_text(slice_of(space)) : 0));
        if (!*number) {
            *number = w->modules.len;
            vec_push(&w->modules, (module){.name = name.len ? name : SLICE(".")});
        }
        w->file_modules[*file] = *number;
        w->modules.items[*number].is_audited |= w->subject->is_audited[*file];
    }
    map_free(&numbers);
}

/* Only a top-level name makes a module a dependency; a member reached through a value does not. */
static bool is_top_level(const graph *g, symbol s)
{
    const decl *decls = graph_facts(g, s.file)->decls;
    decl_id named = decls[s.decl].kind == DECL_CONSTRUCTOR ? decls[s.decl].parent : s.decl;
    return named && (!decls[named].parent || decls[decls[named].parent].kind == DECL_NAMESPACE);
}

/* Whether only a type checker sees the use, or the import that its path starts with. */
static bool is_type_only(const facts *f, op_id id)
{
    const op *o = &f->ops[id];
    if (o->flags & OP_TYPE_ONLY)
        return true;
    while (o->kind == OP_MEMBER)
        o = &f->ops[o->a];
    decl_id alias = facts_import_named(f, o);
    return alias && f->ops[f->decls[alias].type].flags & OP_TYPE_ONLY;
}

/* Whether it needs more of its target than a type: `B.make()` and `isinstance(x, B)` need B. */
static bool is_use_as_value(const graph *g, use at)
{
    const facts *f = graph_facts(g, at.file);
    const op *o = &f->ops[at.ref->op];
    if (is_type_only(f, at.ref->op) || o->sub == ROLE_TYPE)
        return false;
    if (at.ref->kind == REF_IMPLEMENTS)
        return graph_semantics(g, at.file)->namespaces != NAMESPACES_TYPES_APART;
    return at.ref->kind != REF_TYPE || o->sub == ROLE_READ;
}

/* `B::make()`, where the B is no value. */
static bool is_named_through_type(const graph *g, use at, symbol target)
{
    const op *ops = graph_facts(g, at.file)->ops, *o = &ops[at.ref->op];
    return o->kind == OP_MEMBER && op_has_role(&ops[o->a]) && ops[o->a].sub == ROLE_QUALIFIER &&
           !decl_is_type(graph_decl(g, target));
}

static bool links_modules(const module_graph *w, use at)
{
    const graph *g = w->subject->graph;
    const ref *edge = at.ref;
    uint32_t to = ref_is_use(edge) ? w->file_modules[edge->target_file] : 0;
    if (!to || to == w->file_modules[at.file] || edge->confidence != CONFIDENCE_EXACT ||
        !is_use_as_value(g, at))
        return false;

    /* A header's prototype does not make it depend on the file with the definition. */
    symbol target = graph_target(g, edge);
    return target.file && (is_top_level(g, target) || is_named_through_type(g, at, target)) &&
           (!graph_is_header(g, at.file) || graph_is_header(g, target.file)) &&
           audit_covers(w->subject, (symbol){at.file, edge->from});
}

static void find_links(module_graph *w)
{
    map numbers = {0};
    vec_each(file, &w->subject->project) {
        each_of(edge, graph_refs(w->subject->graph, *file)) {
            use at = {*file, edge};
            if (!links_modules(w, at))
                continue;
            uint32_t from = w->file_modules[*file], to = w->file_modules[at.ref->target_file];
            uint64_t *number = map_slot(&numbers, (uint64_t)from << 32 | to);
            if (!*number) {
                *number = w->links.len;
                vec_push(&w->links, (module_link){from, to, w->modules.items[from].links, 0, at});
                w->modules.items[from].links = *number;
                w->modules.items[from].link_count++;
            }
            w->links.items[*number].uses++;
        }
    }
    map_free(&numbers);
}

/* Appends the links of a shortest cycle through `start`, from the last to the first. */
static void find_cycle(module_graph *w, uint32_t start, u32_vec *out)
{
    module *modules = w->modules.items;
    u32_vec queue = {0};
    vec_push(&queue, start);
    for (uint32_t i = 0; i < queue.len && !modules[start].reached_by; i++) {
        for (uint32_t id = modules[queue.items[i]].links; id; id = w->links.items[id].next) {
            uint32_t to = w->links.items[id].to;
            if (modules[to].component == modules[start].component && !modules[to].reached_by) {
                modules[to].reached_by = id;
                vec_push(&queue, to);
            }
        }
    }
    vec_free(&queue);
    do
        vec_push(out, modules[out->len ? w->links.items[vec_last(out)].from : start].reached_by);
    while (w->links.items[vec_last(out)].from != start);
}

/* Shows one cycle of a component, at the audited link that is the least work to cut. */
static void report_component(module_graph *w, uint32_t start, uint32_t size)
{
    u32_vec cycle = {0};
    find_cycle(w, start, &cycle);
    uint32_t cut = cycle.len - 1;
    for (uint32_t i = 0; i < cycle.len; i++) {
        const module_link *link = &w->links.items[cycle.items[i]];
        if (w->subject->is_audited[link->first.file] &&
            link->uses < w->links.items[cycle.items[cut]].uses)
            cut = i;
    }
    const module_link *weakest = &w->links.items[cycle.items[cut]];
    strbuf text = {0};
    if (size > cycle.len)
        strbuf_printf(&text, "%u modules depend on each other, as in ", size);
    strbuf_add(&text, w->modules.items[weakest->from].name);
    for (uint32_t i = 0; i < MIN(cycle.len, MAX_SPELLED_LINKS); i++) {
        uint32_t to = w->links.items[cycle.items[(cut + cycle.len - i) % cycle.len]].to;
        strbuf_printf(&text, " → %.*s", SLICE_ARGS(w->modules.items[to].name));
    }
    if (cycle.len > MAX_SPELLED_LINKS)
        strbuf_printf(&text, " → … (%u in all)", cycle.len);
    use at = weakest->first;
    measure_add(w->out, at.file, ref_span(graph_facts(w->subject->graph, at.file), at.ref).start,
                size, "%s", strbuf_text(&text));
    strbuf_free(&text);
    vec_free(&cycle);
}

/* The cycle to show starts at the busiest audited module, which tends to have a short one. */
static void close_component(module_graph *w, uint32_t root)
{
    module *modules = w->modules.items;
    uint32_t size = 0, audited = 0, start = 0;
    for (uint32_t id = 0; id != root; size++) {
        id = vec_pop(&w->stack);
        modules[id].component = root;
        audited += modules[id].is_audited;
        if (modules[id].is_audited && modules[id].link_count > modules[start].link_count)
            start = id;
    }
    if (size > 1 && audited) {
        w->in_cycles += audited;
        report_component(w, start, size);
    }
}

/* Tarjan's algorithm, with a stack of its own since a chain may be as long as the project. */
static void walk_from(module_graph *w, uint32_t start)
{
    module *modules = w->modules.items;
    u32_vec path = {0};
    vec_push(&path, start);
    while (path.len) {
        module *at = &modules[vec_last(&path)];
        if (!at->order) {
            at->order = at->lowest = ++w->walked;
            at->next_link = at->links;
            vec_push(&w->stack, vec_last(&path));
        }
        const module_link *link = &w->links.items[at->next_link];
        if (!at->next_link) {
            uint32_t done = vec_pop(&path);
            if (at->lowest == at->order)
                close_component(w, done);
        } else if (!modules[link->to].order) {
            vec_push(&path, link->to);
        } else {
            if (!modules[link->to].component)
                at->lowest = MIN(at->lowest, modules[link->to].lowest);
            at->next_link = link->next;
        }
    }
    vec_free(&path);
}

static void measure_cycles(const audit *subject, measure *out)
{
    module_graph w = {.subject = subject,
                      .file_modules =
                          cg_calloc(graph_file_limit(subject->graph) + 1, sizeof *w.file_modules),
                      .out = out};
    vec_zero(&w.modules, 1);
    vec_zero(&w.links, 1);
    find_modules(&w);
    find_links(&w);
    uint32_t audited = 0;
    for (uint32_t id = 1; id < w.modules.len; id++) {
        audited += w.modules.items[id].is_audited;
        if (!w.modules.items[id].order)
            walk_from(&w, id);
    }
    measure_share(out, w.in_cycles, audited, "modules");
    vec_free(&w.modules);
    vec_free(&w.links);
    vec_free(&w.stack);
    free(w.file_modules);
}

const dimension dimension_cycles = {
    .name = "cycles",
    .title = "Dependency cycles",
    .unit = "% of modules in a cycle",
    .rule = "Modules that use each other's names in a circle, other than as types. A module is a "
            "file, or a package where its files share their names.",
    .compute = measure_cycles,
};
