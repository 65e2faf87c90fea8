#include "analysis/review/files.h"

bool file_pair_is_unchanged(const graph_delta *self, file_pair pair)
{
    const source *a = graph_source(self->before, pair.before);
    const source *b = graph_source(self->after, pair.after);
    return a == b || content_key_equals(source_key(a), source_key(b));
}

/* Related graphs share most of their path strings, so equal pointers spare most comparisons. */
static int compare_paths(const graph_delta *self, file_pair pair)
{
    if (!pair.before || !pair.after)
        return pair.before ? -1 : 1;
    const char *a = graph_path(self->before, pair.before), *b = graph_path(self->after, pair.after);
    return a == b ? 0 : strcmp(a, b);
}

void graph_delta_add_move(graph_delta *self, file_pair move)
{
    map_put(&self->moved_to, move.before, move.after);
    map_put(&self->moved_from, move.after, move.before);
}

static uint64_t move_key(const graph *g, file_id file, bool by_name)
{
    content_key content = source_key(graph_source(g, file));
    return hash_text(by_name ? path_name(slice_of(graph_path(g, file)))
                             : (slice){(const char *)&content, sizeof content});
}

/* Pairs removed and added files by content or name, unless several new files share that. */
static void find_moves(graph_delta *self, bool by_name)
{
    map arrivals = {0};
    vec_each(pair, &self->files) {
        if (pair->before || map_get(&self->moved_from, pair->after))
            continue;
        uint64_t *only = map_slot(&arrivals, move_key(self->after, pair->after, by_name));
        *only = *only ? UINT64_MAX : pair->after;
    }
    vec_each(pair, &self->files) {
        if (pair->after || map_get(&self->moved_to, pair->before))
            continue;
        uint64_t found = map_get(&arrivals, move_key(self->before, pair->before, by_name));
        if (found && found != UINT64_MAX && !map_get(&self->moved_from, found))
            graph_delta_add_move(self, (file_pair){pair->before, found});
    }
    map_free(&arrivals);
}

graph_delta graph_delta_of(const graph *before, const graph *after)
{
    graph_delta self = {.before = before, .after = after};
    file_list old = graph_sources(before), new = graph_sources(after);
    for (uint32_t i = 0, j = 0; i < old.len || j < new.len;) {
        file_pair pair = {i < old.len ? old.items[i] : 0, j < new.len ? new.items[j] : 0};
        int order = compare_paths(&self, pair);
        if (order || !file_pair_is_unchanged(&self, pair))
            vec_push(&self.files,
                     (file_pair){order <= 0 ? pair.before : 0, order >= 0 ? pair.after : 0});
        else if (!graph_links_alike(before, pair.before, after, pair.after))
            vec_push(&self.relinked, pair);
        i += order <= 0;
        j += order >= 0;
    }
    find_moves(&self, false);
    find_moves(&self, true);
    return self;
}

void graph_delta_free(graph_delta *self)
{
    vec_free(&self->files);
    vec_free(&self->relinked);
    map_free(&self->moved_to);
    map_free(&self->moved_from);
    map_free(&self->superseded);
}

const char *file_pair_path(const graph_delta *delta, file_pair pair)
{
    return pair.after ? graph_path(delta->after, pair.after)
                      : graph_path(delta->before, pair.before);
}

bool file_pair_has_new_error(const graph_delta *delta, file_pair pair)
{
    return pair.after && graph_counts(delta->after, pair.after)->first_error &&
           !(pair.before && graph_counts(delta->before, pair.before)->first_error);
}

file_id file_counterpart(const graph *from, file_id file, const graph *to)
{
    return graph_file(to, slice_of(graph_path(from, file)));
}

symbol symbol_counterpart(const graph *from, symbol s, const graph *to)
{
    symbol same = {file_counterpart(from, s.file, to), 0};
    return same.file &&
                   facts_find_key(graph_facts(to, same.file), graph_decl(from, s)->key, &same.decl)
               ? same
               : (symbol){0};
}
