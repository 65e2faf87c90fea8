#include "analysis/structure/hotspots.h"

#include "analysis/navigate/present.h"
#include "analysis/structure/roles.h"
#include "graph/derived.h"

/* Marks the project's own files, per file id. It reads their text, so the result is cached. */
static void *mark_own_files(const graph *g, void *context)
{
    const view *from = context;
    bool *is_own = cg_calloc(graph_file_limit(g) + 1, sizeof *is_own);
    each_of(file, graph_sources(g))
        is_own[*file] = !file_is_test(g, *file) && !file_compiled_from(g, *file) &&
                        !file_is_generated(g, *file, view_text(from, *file));
    if (!view_is_outdated(from))
        return is_own;
    free(is_own);
    return NULL;
}

void own_files(const view *from, const char *scope, u32_vec *out)
{
    static const derivation marks = {mark_own_files, free};
    const graph *g = view_graph(from);
    const bool *is_own = graph_derived(g, &marks, (void *)from);
    file_list files = graph_sources(g);

    /* Whoever asks for a folder of nothing but tests or generated files means those. */
    for (int takes_all = 0; takes_all <= 1 && is_own && !out->len; takes_all++)
        for (uint32_t i = 0; i < files.len; i++)
            if ((takes_all || is_own[files.items[i]]) &&
                path_is_within(slice_of(graph_path(g, files.items[i])), slice_of(scope)))
                vec_push(out, files.items[i]);
}

static int compare_hotspots(const void *a, const void *b)
{
    const hotspot *x = a, *y = b;
    int order = COMPARE(y->detail->cognitive, x->detail->cognitive);
    return order ? order : COMPARE(x->place, y->place);
}

void hotspots_find(const graph *g, const u32_vec *files, hotspot_vec *out)
{
    vec_each(file, files) {
        const facts *f = graph_facts(g, *file);
        for (decl_id id = 1; id < f->decl_count; id++)
            if (decl_is_measured(f, id) && facts_detail(f, id)->cognitive)
                vec_push(out, (hotspot){{*file, id}, facts_detail(f, id), out->len});
    }
    vec_sort(out, compare_hotspots);
}
