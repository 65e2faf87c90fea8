#include "analysis/taint/destinations.h"

#include "analysis/navigate/present.h"
#include "analysis/taint/search.h"

/* `seen` holds the places and kinds that are listed already. */
static void add_destination(flow_search *search, flow_exit exit, symbol function, map *seen,
                            destination_set *out)
{
    flow_visit at = search->visits.items[exit.visit];
    const flow_summary *summary = search_summary(search, at.file);
    const flow_link *link = exit.link;
    destination found = {DESTINATION_STORE, "", NULL, 0};
    node_id place = at.node;
    symbol named = search_target(search->g, link);
    bool is_guess =
        link->kind == LINK_SINK && summary->sinks.items[link->nth].of->flags & ROW_GUESSED;
    if (is_guess || link->exit || link->kind == LINK_CALLBACK || link->kind == LINK_RENDER ||
        link->kind == LINK_SHARE || link->kind == LINK_RESUME ||
        (link->kind == LINK_ARGUMENT && link->nth == NTH_RECEIVER))
        return;
    if (link->kind == LINK_EXIT) {
        named = (symbol){at.file, link->nth};
        if (!symbol_equals(named, function))
            return;
        found.kind = DESTINATION_RESULT;
        place = search->visits.items[at.previous].node;
    } else if (link->kind == LINK_ARGUMENT) {
        found.kind = DESTINATION_ARGUMENT;
        place = link->node;
    } else if (link->kind == LINK_SINK) {
        found.kind = DESTINATION_SINK;
        place = summary->sinks.items[link->nth].node;
    }
    if (!map_add(seen, hash_mix((uint64_t)at.file << 32 | place, found.kind)))
        return;
    found.name = link->kind == LINK_SINK ? summary->sinks.items[link->nth].name
                 : named.file            ? present_full_name(&out->pool, search->g, named)
                                         : "";
    found.flow =
        search_flow(search, exit.visit, (flow_step){at.file, summary->nodes.items[place].where},
                    &out->pool, &found.flow_len);
    vec_push(&out->list, found);
}

void destinations_of(const graph *g, symbol parameter, const finding_options *options,
                     destination_set *out)
{
    flow_search search;
    search_start(&search, g, options);
    search.follows_safe_data = true;
    node_id start = node_of_decl(graph_facts(g, parameter.file), parameter.decl);
    search_add(&search, (flow_visit){parameter.file, start, {TAINT_FRESH}, 0});
    search_run(&search);

    map seen = {0};
    symbol function = {parameter.file, graph_decl(g, parameter)->parent};
    vec_each(exit, &search.exits)
        add_destination(&search, *exit, function, &seen, out);
    map_free(&seen);
    search_free(&search);
}

void destination_set_free(destination_set *self)
{
    vec_free(&self->list);
    arena_free(&self->pool);
}
