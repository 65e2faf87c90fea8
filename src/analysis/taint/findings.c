#include "analysis/taint/findings.h"

#include "analysis/navigate/locate.h"
#include "analysis/taint/search.h"
#include "analysis/web/routes.h"
#include "lang/comments.h"

#define SUPPRESSION "codegraph-ignore"

typedef struct {
    flow_search search;
    const graph *g;
    finding_set *out;
    taint_bits rules; /* That there may be findings under. */
    bool has_routes;  /* Whether the next two have been filled. */
    map handlers;     /* The route of each function that handles one, by symbol_number(). */
    map with_handler; /* Their files. */
    map source_names; /* Per visit that starts a flow. */
    map found;        /* Per sink and rule: 1 + its place in the list. */
} finder;

const char *finding_severity_name(finding_severity level)
{
    static const char *const names[] = {"error", "warning", "note"};
    return names[level];
}

/* Notes a route's handler and, if that is a class, its methods that get requests. */
static void add_handlers(finder *self, const route *served)
{
    symbol handler = served->handler;
    const facts *f = graph_facts(self->g, handler.file);
    map_add(&self->with_handler, handler.file);
    map_put_pointer(&self->handlers, symbol_number(handler), served);
    if (!decl_is_class(&f->decls[handler.decl]))
        return;
    const char *methods = graph_ecosystem(self->g, served->file)->routes.handler_methods;
    each_member(id, f, handler.decl)
        if (word_is_listed(facts_string(f, f->decls[id].name), methods))
            map_put_pointer(&self->handlers, symbol_number((symbol){handler.file, id}), served);
}

static void need_routes(finder *self)
{
    const route_table *table =
        self->has_routes ? NULL : routes_of(self->g, self->search.options->cancelled);
    self->has_routes = true;
    for (uint32_t i = 0; table && i < table->routes.len; i++)
        if (table->routes.items[i].handler.file)
            add_handlers(self, &table->routes.items[i]);
}

static const route *route_of(finder *self, file_id file, decl_id function)
{
    need_routes(self);
    return map_get_pointer(&self->handlers, symbol_number((symbol){file, function}));
}

static bool is_constrained(const graph *g, const route *served, const char *parameter)
{
    const route_conventions *rules = &graph_ecosystem(g, served->file)->routes;
    return rules->constrains && rules->constrains(served->path, parameter);
}

static void add_sources(finder *self, file_id file, source_class from)
{
    const flow_summary *summary = search_summary(&self->search, file);
    vec_each(one, &summary->sources) {
        if (one->from != from || !search_admits(&self->search, file, one->node))
            continue;
        const route *served = one->handler ? route_of(self, file, one->handler) : NULL;
        if (one->handler && (!served || is_constrained(self->g, served, one->name)))
            continue;
        map_put_pointer(&self->source_names, self->search.visits.len, one->name);
        taint_bits bits = (TAINT_FRESH & ~TAINT_RULES) | self->rules | TAINT_MAY_RETURN;
        search_add(&self->search, (flow_visit){file, one->node, bits, 0});
    }
}

static const char *describe(finder *self, const finding *found, uint32_t visit, source_class from,
                            const char *sink)
{
    while (self->search.visits.items[visit].previous)
        visit = self->search.visits.items[visit].previous;
    return arena_format(&self->out->pool, "%s: %s (%s, %s:%u) reaches %s in %s. %s",
                        found->rule->title, from == SOURCE_WEB ? "request data" : "local input",
                        (const char *)map_get_pointer(&self->source_names, visit),
                        graph_path(self->g, found->flow->file),
                        flow_step_line(self->g, *found->flow), found->rule->sink, sink,
                        found->rule->advice);
}

/* A sink has one finding a rule: the most severe, and of those the one with the shortest flow. */
static void add_finding(finder *self, uint32_t visit, const flow_sink *sink, int rule,
                        source_class from)
{
    flow_visit at = self->search.visits.items[visit];
    finding found = {.rule = &taint_rules[rule], .severity = FINDING_WARNING};
    found.sink =
        (flow_step){at.file, search_summary(&self->search, at.file)->nodes.items[sink->node].where};
    if (from == SOURCE_WEB && at.bits & TAINT_EXACT)
        found.severity = FINDING_ERROR;
    else if (from == SOURCE_LOCAL && found.rule->needs_web)
        found.severity = FINDING_NOTE;

    uint64_t *place =
        map_slot(&self->found, hash_mix((uint64_t)at.file << 32 | found.sink.where.start, rule));
    if (*place && self->out->list.items[*place - 1].severity <= found.severity)
        return;
    found.function = locate_enclosing(self->g, at.file, found.sink.where.start).decl;
    found.flow = search_flow(&self->search, visit, found.sink, &self->out->pool, &found.flow_len);
    found.message = describe(self, &found, visit, from, sink->name);
    found.fingerprint = hash_mix(hash_text(slice_of(sink->name)), found.rule->cwe);
    if (!*place) {
        vec_push(&self->out->list, found);
        *place = self->out->list.len;
    }
    self->out->list.items[*place - 1] = found;
}

static void check_sink(finder *self, flow_exit exit, source_class from)
{
    flow_visit at = self->search.visits.items[exit.visit];
    const flow_sink *sink = &search_summary(&self->search, at.file)->sinks.items[exit.link->nth];
    file_id only = self->search.options->only;
    if ((only && at.file != only) || sink->needs & ~at.bits ||
        (sink->only_from && sink->only_from != from) ||
        (sink->handler && !route_of(self, at.file, sink->handler)))
        return;
    for (int rule = 0; rule < TAINT_RULE_COUNT; rule++)
        if (sink->rules & at.bits & 1 << rule)
            add_finding(self, exit.visit, sink, rule, from);
}

/* Data never passes from one ecosystem to another. */
static bool may_hold_sources(finder *self, file_id file)
{
    file_id only = self->search.options->only;
    if (self->search.region)
        return map_get(&self->search.region->files, file);
    if (only && graph_ecosystem(self->g, file) != graph_ecosystem(self->g, only))
        return false;
    need_routes(self);
    return search_prefilter(&self->search, file)->sources || map_get(&self->with_handler, file);
}

static void follow_sources(finder *self, source_class from)
{
    search_reset(&self->search);
    file_list files = graph_sources(self->g);
    for (uint32_t i = 0; i < files.len && !must_stop(self->search.options->cancelled); i++)
        if (may_hold_sources(self, files.items[i]))
            add_sources(self, files.items[i], from);
    search_run(&self->search);
    vec_each(exit, &self->search.exits)
        if (exit->link->kind == LINK_SINK)
            check_sink(self, *exit, from);
}

/* Whether a line holds the mark in a comment, alone or followed by the rule's name. With
 * `must_stand_alone`, no code may precede the comment. */
static bool suppresses(const lexical_rules *lexical, slice line, const taint_rule *rule,
                       bool must_stand_alone)
{
    const char *mark = slice_find(line, SLICE(SUPPRESSION));
    slice before = slice_trim(slice_cut(line, 0, mark ? mark - line.ptr : 0));
    slice opener = comment_opener_at_end(lexical, before);
    if (!opener.len || (must_stand_alone && opener.len < before.len))
        return false;
    slice rest = slice_cut(line, mark - line.ptr + strlen(SUPPRESSION), line.len);
    bool names_rules = false;
    for (int i = 0; i < TAINT_RULE_COUNT; i++)
        names_rules |= slice_contains(rest, taint_rules[i].id);
    return !names_rules || slice_contains(rest, rule->id);
}

static bool is_suppressed(const finder *self, const finding *found)
{
    text_source texts = self->search.options->texts;
    slice text = texts.text_of ? texts.text_of(texts.context, found->sink.file) : SLICE("");
    const line_map *lines = &graph_facts(self->g, found->sink.file)->lines;
    uint32_t line = lines_line_of(lines, found->sink.where.start);
    for (uint32_t above = 0; text.len && above <= MIN(line, 1); above++)
        if (suppresses(
                &graph_language(self->g, found->sink.file)->lexical,
                slice_cut(text, lines_start(lines, line - above), lines_end(lines, line - above)),
                found->rule, above))
            return true;
    return false;
}

static int compare_findings(const void *a, const void *b, void *g)
{
    const finding *x = a, *y = b;
    if (x->sink.file != y->sink.file)
        return strcmp(graph_path(g, x->sink.file), graph_path(g, y->sink.file));
    return x->sink.where.start != y->sink.where.start
               ? COMPARE(x->sink.where.start, y->sink.where.start)
               : COMPARE(x->rule, y->rule);
}

/* Sorts the list, completes the fingerprints and takes out what is suppressed. */
static void finish(finder *self)
{
    finding_set *out = self->out;
    vec_sort_with(&out->list, compare_findings, (void *)self->g);
    map counts = {0};
    uint32_t kept = 0;
    vec_each(found, &out->list) {
        bool is_silent = is_suppressed(self, found);
        uint64_t place =
            hash_mix(hash_text(slice_of(graph_path(self->g, found->sink.file))),
                     graph_facts(self->g, found->sink.file)->decls[found->function].key);
        uint64_t kind = hash_mix(found->fingerprint, place) + is_silent;
        found->fingerprint = hash_mix(kind, ++*map_slot(&counts, kind));
        if (is_silent)
            vec_push(&out->suppressed, *found);
        else
            out->list.items[kept++] = *found;
    }
    out->list.len = kept;
    map_free(&counts);
}

/* The rules that the declaration has a sink under. */
static taint_bits rules_within(finder *self, file_id file, decl_id id)
{
    if (!search_prefilter(&self->search, file)->sinks)
        return 0;
    span extent = id ? graph_facts(self->g, file)->decls[id].extent : WHOLE_FILE;
    return summary_rules(search_summary(&self->search, file), extent);
}

void findings_of(const graph *g, const finding_options *options, finding_set *out)
{
    finder self = {.g = g, .out = out};
    search_start(&self.search, g, options);
    flow_region region = {0};
    self.rules = options->only ? rules_within(&self, options->only, options->wanted) : TAINT_RULES;
    if (self.rules) {
        if (options->only && upstream_of(&self.search, options->only, &region))
            self.search.region = &region;
        follow_sources(&self, SOURCE_WEB);
        follow_sources(&self, SOURCE_LOCAL);
        finish(&self);
    }
    out->cut_short = self.search.cut_short;
    out->past_fields = self.search.past_fields;
    search_free(&self.search);
    map_free(&region.nodes);
    map_free(&region.files);
    map_free(&self.handlers);
    map_free(&self.with_handler);
    map_free(&self.source_names);
    map_free(&self.found);
}

void finding_set_free(finding_set *self)
{
    vec_free(&self->list);
    vec_free(&self->suppressed);
    arena_free(&self->pool);
}
