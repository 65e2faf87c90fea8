#include "analysis/search/explore.h"

enum {
    CANDIDATES = 30,
    MIN_SYMBOLS = 7, /* Unless fewer match. There is room for more when more files are allowed. */
    MAX_BRIDGES = 2,
    MAX_OTHERS = 6,

    /* The budget for all excerpts; each line also costs the bytes of its number. */
    SOURCE_BYTES = 8000,
    LINE_NUMBER_BYTES = 6,
    MAX_HEAD_LINES = 8, /* Of a type, before its methods. */
};

/* A match with less than this share of the best score is left out, unless it was named. */
static const float LEAST_SCORE = 0.3F;

typedef struct {
    const graph *g;
    exploration *out;
    map chosen, files;
    uint32_t max_files;
} explorer;

/* Choosing. */

static bool is_inside(const graph *g, symbol inner, symbol outer)
{
    span a = graph_decl(g, inner)->extent, b = graph_decl(g, outer)->extent;
    return inner.file == outer.file && a.start >= b.start && a.end <= b.end;
}

/* Whether choosing the symbol would show some lines twice. */
static bool overlaps(const explorer *self, symbol s)
{
    vec_each(each, &self->out->symbols) {
        symbol outer = is_inside(self->g, s, each->symbol) ? each->symbol : s;
        bool nests = is_inside(self->g, s, each->symbol) || is_inside(self->g, each->symbol, s);
        if (symbol_equals(s, each->symbol) ||
            (nests && decl_is_callable(graph_decl(self->g, outer))))
            return true;
    }
    return false;
}

static void choose(explorer *self, symbol s, bool is_bridge)
{
    bool is_new_file = !map_get(&self->files, s.file);
    if ((is_new_file && self->files.len >= self->max_files) || overlaps(self, s))
        return;
    map_add(&self->files, s.file);
    map_add(&self->chosen, symbol_number(s));
    const line_map *lines = &graph_facts(self->g, s.file)->lines;
    span extent = graph_decl(self->g, s)->extent;
    line_range whole = {lines_line_of(lines, extent.start),
                        lines_line_of(lines, MAX(extent.end, extent.start + 1) - 1) + 1};
    vec_push(&self->out->symbols, (explored){s, is_bridge, .whole = whole});
}

static bool is_chosen(const explorer *self, symbol s)
{
    return map_get(&self->chosen, symbol_number(s));
}

/* Whether `middle` calls one of the chosen other than `from`. */
static bool calls_another_chosen(const explorer *self, symbol from, symbol middle)
{
    call_set onward = {0};
    linked_calls_from(self->g, middle, &onward);
    bool found = false;
    vec_each(site, &onward.sites)
        found |= is_chosen(self, site->callee) && !symbol_equals(site->callee, from) &&
                 decl_is_callable(graph_decl(self->g, site->callee));
    call_set_free(&onward);
    return found;
}

static void choose_bridges(explorer *self)
{
    uint32_t matches = self->out->symbols.len;
    for (uint32_t i = 0; i < matches; i++) {
        symbol from = self->out->symbols.items[i].symbol;
        call_set calls = {0};
        if (decl_is_callable(graph_decl(self->g, from)))
            linked_calls_from(self->g, from, &calls);
        vec_each(site, &calls.sites)
            if (self->out->symbols.len < matches + MAX_BRIDGES && !is_chosen(self, site->callee) &&
                decl_is_callable(graph_decl(self->g, site->callee)) &&
                calls_another_chosen(self, from, site->callee))
                choose(self, site->callee, true);
        call_set_free(&calls);
    }
}

/* Calls are found from the callee's side, which includes those that reach it through a base. */
static void find_calls(explorer *self)
{
    vec_each(callee, &self->out->symbols) {
        call_set calls = {0};
        map seen = {0};
        linked_calls_to(self->g, callee->symbol, &calls);
        vec_each(site, &calls.sites) {
            symbol caller = call_site_caller(site);
            site->callee = callee->symbol;
            if (is_chosen(self, caller) && map_add(&seen, symbol_number(caller)))
                vec_push(&self->out->calls, *site);
        }
        map_free(&seen);
        call_set_free(&calls);
    }
}

/* Excerpts. */

/* Adds lines from the start of `range` for as long as *budget lasts. */
static void show_lines(explored *item, const line_map *lines, line_range range, uint32_t *budget)
{
    uint32_t next = item->shown.len ? vec_last(&item->shown).end : 0;
    for (uint32_t line = MAX(range.first, next); line < range.end; line++) {
        uint32_t cost = lines_end(lines, line) - lines_start(lines, line) + LINE_NUMBER_BYTES;
        if (cost > *budget)
            return;
        *budget -= cost;
        if (!item->shown.len || vec_last(&item->shown).end != line)
            vec_push(&item->shown, (line_range){line, line});
        vec_last(&item->shown).end++;
    }
}

/* A type shows its head, and the line that names each method. */
static void show_type(explored *item, const facts *file, uint32_t *budget)
{
    line_range head = {item->whole.first, item->whole.end};
    each_member(id, file, item->symbol.decl)
        if (decl_is_callable(&file->decls[id]) && decl_is_symbol(&file->decls[id]))
            head.end = MIN(head.end, lines_line_of(&file->lines, file->decls[id].extent.start));
    if (head.end < item->whole.end)
        head.end = MAX(MIN(head.end, head.first + MAX_HEAD_LINES), head.first + 1);
    show_lines(item, &file->lines, head, budget);
    each_member(id, file, item->symbol.decl) {
        uint32_t line = lines_line_of(&file->lines, file->decls[id].at);
        if (decl_is_callable(&file->decls[id]) && decl_is_symbol(&file->decls[id]))
            show_lines(item, &file->lines, (line_range){line, line + 1}, budget);
    }
}

/* Returns the bytes that it used. */
static uint32_t excerpt(const graph *g, explored *item, uint32_t budget)
{
    const facts *file = graph_facts(g, item->symbol.file);
    const decl *d = &file->decls[item->symbol.decl];
    uint32_t left = budget;
    item->shown.len = 0;
    if (decl_is_class(d) || d->kind == DECL_NAMESPACE)
        show_type(item, file, &left);
    else
        show_lines(item, &file->lines, item->whole, &left);
    return budget - left;
}

/* Two thirds of the budget are shared equally. The better symbols get the rest first. */
static void share_source(const graph *g, exploration *out)
{
    uint32_t spare = SOURCE_BYTES, part = SOURCE_BYTES * 2 / 3 / MAX(out->symbols.len, 1);
    u32_vec used = {0};
    vec_each(item, &out->symbols) {
        vec_push(&used, excerpt(g, item, part));
        spare -= vec_last(&used);
    }
    for (uint32_t i = 0; i < used.len; i++)
        spare -= excerpt(g, &out->symbols.items[i], used.items[i] + spare) - used.items[i];
    vec_free(&used);
}

void explore(search_cache *cache, const view *v, const search_query *query, uint32_t max_files,
             exploration *out)
{
    explorer self = {view_graph(v), out, .max_files = max_files};
    search_hit_vec hits = {0};
    search_symbols(cache, v, query, &hits);
    out->matches = hits.len;
    hits.len = MIN(hits.len, CANDIDATES);
    vec_each(hit, &hits) {
        bool is_strong = hit->is_named || hit->score >= hits.items[0].score * LEAST_SCORE;
        if (is_strong && out->symbols.len < MAX(max_files, MIN_SYMBOLS))
            choose(&self, hit->symbol, false);
    }
    choose_bridges(&self);
    find_calls(&self);
    share_source(self.g, out);
    vec_each(hit, &hits)
        if (out->others.len < MAX_OTHERS && !is_chosen(&self, hit->symbol))
            vec_push(&out->others, hit->symbol);
    vec_free(&hits);
    map_free(&self.chosen);
    map_free(&self.files);
}

void exploration_free(exploration *self)
{
    vec_each(item, &self->symbols)
        vec_free(&item->shown);
    vec_free(&self->symbols);
    vec_free(&self->calls);
    vec_free(&self->others);
}
