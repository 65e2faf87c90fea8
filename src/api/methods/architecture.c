/* architecture.c: the method architecture: a project's packages from several aspects. */
#include "api/methods/methods.h"

enum {
    MAX_SHOWN_DEPENDENCIES = 12
};

static void write_packages(request *rq, const structure *s)
{
    for (uint32_t i = 0; i < s->count; i++)
        in_object(rq->out, NULL) {
            jw_slice(rq->out, "name", structure_name(s, i));
            jw_int(rq->out, "files", s->packages[i].files);
            jw_int(rq->out, "lines", s->packages[i].lines);
        }
}

static void write_dependencies(request *rq, const structure *s)
{
    dependency_vec all = structure_dependencies(s);
    vec_each(each, &all)
        in_object(rq->out, NULL) {
            jw_slice(rq->out, "from", structure_name(s, each->from));
            jw_slice(rq->out, "to", structure_name(s, each->to));
            jw_int(rq->out, "uses", each->uses);
            jw_bool(rq->out, "upward", each->is_upward);
        }
    vec_free(&all);
}

static void write_set(request *rq, const structure *s, package_set set, int least)
{
    if (__builtin_popcountll(set) < least)
        return;
    in_array(rq->out, NULL)
        for (uint32_t i = 0; i < s->count; i++)
            if (set & package_bit(i))
                jw_slice(rq->out, NULL, structure_name(s, i));
}

static void write_layers(request *rq, const structure *s)
{
    package_set layers[MAX_PACKAGES] = {0};
    for (uint32_t i = 0; i < s->count; i++)
        layers[s->packages[i].layer] |= package_bit(i);
    for (uint32_t i = s->count; i--;)
        write_set(rq, s, layers[i], 1);
}

static void write_cycles(request *rq, const structure *s)
{
    for (uint32_t i = 0; i < s->count; i++)
        if (!(s->packages[i].cycle & (package_bit(i) - 1)))
            write_set(rq, s, s->packages[i].cycle, 2);
}

static void write_clusters(request *rq, const structure *s)
{
    package_set clusters[MAX_PACKAGES] = {0};
    for (uint32_t i = 0; i < s->count; i++)
        clusters[s->packages[i].cluster] |= package_bit(i);
    for (uint32_t i = 0; i < s->count; i++)
        write_set(rq, s, clusters[i], 2);
}

static void write_boundaries(request *rq, const structure *s)
{
    for (uint32_t i = 0; i < s->count; i++)
        if (s->packages[i].exposed)
            in_object(rq->out, NULL) {
                jw_slice(rq->out, "package", structure_name(s, i));
                jw_int(rq->out, "symbols", s->packages[i].exposed);
                write_symbol(rq, "mostUsed", s->packages[i].most_used);
            }
}

void write_structure(request *rq, const structure *s)
{
    static const struct {
        const char *name;
        void (*write)(request *rq, const structure *s);
    } lists[] = {{"packages", write_packages},     {"dependencies", write_dependencies},
                 {"layers", write_layers},         {"cycles", write_cycles},
                 {"boundaries", write_boundaries}, {"clusters", write_clusters}};
    jw_int(rq->out, "omittedPackages", s->omitted);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (param_selects(rq, "aspects", lists[i].name, true))
            in_array(rq->out, lists[i].name)
                lists[i].write(rq, s);
    write_diagrams(rq, s);
}

static void write_architecture(request *rq, const u32_vec *files)
{
    structure *found = structure_of(rq->graph, files);
    write_structure(rq, found);
    free(found);
    if (param_selects(rq, "aspects", "entryPoints", true))
        write_entry_points(rq, files);
    if (param_selects(rq, "aspects", "routes", true))
        write_top_routes(rq, files);
    if (param_selects(rq, "aspects", "hotspots", true))
        write_top_hotspots(rq, files);
}

static json_object *section(page *out, json_object *result, const char *key, const char *title)
{
    json_object *list = member(result, key);
    if (list)
        page_heading(out, "%s%s", title, item_count(list) ? "" : ": none");
    return list;
}

static void show_sets(page *out, json_object *sets)
{
    each_item(set, sets) {
        show_each(out, NULL, STYLE_NAME, set, "  {}");
        page_write(out, STYLE_PLAIN, "\n");
    }
}

/* If the result lists the packages too, only the heaviest dependencies are shown. */
static void show_dependencies(page *out, json_object *result)
{
    json_object *all = section(out, result, "dependencies", "Dependencies");
    size_t count = item_count(all),
           hidden = member(result, "packages") ? count - MIN(count, MAX_SHOWN_DEPENDENCIES) : 0;
    each_item(edge, all)
        if (edge_index <= count - hidden)
            show_row(out, edge, {STYLE_NUMBER, "{uses}"},
                     {STYLE_NAME,
                      member_bool(edge, "upward") ? "{from} -> {to} (upward)" : "{from} -> {to}"});
    if (hidden)
        page_write(out, STYLE_FAINT, "  %zu more: ask for this aspect alone.\n", hidden);
}

static void render(page *out, json_object *result)
{
    json_object *list = section(out, result, "packages", "Packages");
    show_table(out, list, {STYLE_NAME, "{name}"}, {STYLE_NUMBER, "{files} files"},
               {STYLE_NUMBER, "{lines} lines"});
    if (list && member_int(result, "omittedPackages"))
        show(out, STYLE_FAINT, result, "  {omittedPackages} smaller ones are left out.\n");
    show_dependencies(out, result);
    show_sets(out, section(out, result, "layers", "Layers, from the top"));
    show_sets(out, section(out, result, "cycles", "Cycles"));
    show_sets(out, section(out, result, "clusters", "Clusters"));
    list =
        section(out, result, "boundaries", "Boundaries (symbols used from outside, the most used)");
    show_table(out, list, {STYLE_NAME, "{package}"}, {STYLE_NUMBER, "{symbols}"},
               {STYLE_NAME, "{mostUsed.qualifiedName}"},
               {STYLE_PLACE, "{mostUsed.path}:{mostUsed.line}"});
    show_project_lists(out, result);
    show(out, STYLE_PLAIN, result, "{mermaid}{dot}");
}

METHOD_VIA(architecture, NEEDS_GRAPH, run_on_own_files, write_architecture, render);
