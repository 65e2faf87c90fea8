#include "graph/walk.h"

bool walk_add(graph_walk *self, walk_step step)
{
    uint64_t *number = map_slot(&self->numbers, symbol_number(step.hop.symbol));
    if (*number || !step.hop.symbol.file)
        return false;
    vec_push(&self->steps, step);
    *number = self->steps.len;
    return true;
}

void walk_reopen(graph_walk *self, walk_step step)
{
    map_put(&self->numbers, symbol_number(step.hop.symbol), 0);
    walk_add(self, step);
}

bool walk_add_root(graph_walk *self, symbol s)
{
    return walk_add(self, (walk_step){.hop.symbol = s});
}

walk_step *walk_find(const graph_walk *self, symbol s)
{
    uint64_t number = map_get(&self->numbers, symbol_number(s));
    return number ? &self->steps.items[number - 1] : NULL;
}

void walk_free(graph_walk *self)
{
    neighbours_free(&self->neighbours);
    vec_free(&self->steps);
    map_free(&self->numbers);
}
