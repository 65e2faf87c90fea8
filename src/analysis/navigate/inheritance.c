#include "analysis/navigate/inheritance.h"

#include "base/map.h"
#include "graph/hierarchy.h"

typedef void relation(const graph *self, symbol class, symbol_vec *out);

/* Follows each relation in turn, as far as it leads from all that has been found. */
static void follow(const graph *g, symbol class, relation *const *relations, symbol_vec *out)
{
    map seen = {0};
    symbol_vec found = {0}, next = {0};
    map_add(&seen, symbol_number(class));
    vec_push(&found, class);
    for (; *relations; relations++) {
        for (uint32_t i = 0; i < found.len; i++) {
            next.len = 0;
            (*relations)(g, found.items[i], &next);
            vec_each(type, &next)
                if (map_add(&seen, symbol_number(*type)))
                    vec_push(&found, *type);
        }
    }
    vec_append(out, found.items + 1, found.len - 1);
    vec_free(&next);
    vec_free(&found);
    map_free(&seen);
}

void type_ancestors(const graph *g, symbol class, symbol_vec *out)
{
    follow(g, class, (relation *const[]){graph_supertypes, NULL}, out);
}

void type_descendants(const graph *g, symbol class, symbol_vec *out)
{
    follow(g, class, (relation *const[]){graph_subtypes, NULL}, out);
}

void compatible_types(const graph *g, symbol class, symbol_vec *out)
{
    follow(g, class, (relation *const[]){graph_subtypes, graph_supertypes, NULL}, out);
}
