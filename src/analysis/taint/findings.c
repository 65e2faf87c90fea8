#include "analysis/taint/findings.h"

#include "analysis/navigate/locate.h"
#include "analysis/structure/roles.h"
#include "analysis/taint/search.h"
#include "analysis/web/routes.h"
#include "analysis/web/url.h"
#include "graph/hierarchy.h"
#include "lang/comments.h"

#define SUPPRESSION "codegraph-ignore"

typedef struct {
    flow_search search;
    const graph *g;
    finding_set *out;
    taint_bits rules;       /* That there may be findings under. */
    const route_table *web; /* Once it is set, the next three have been filled. */
    map handlers;           /* The route of each function that handles one, by symbol_number(). */
    map with_handler;       /* Their files. */
    map shared;       /* Those that several calls make handlers, each with its own validators. */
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
    const route *other = map_get_pointer(&self->handlers, symbol_number(served->handler));
    if (other && (other->file != served->file || other->at != served->at))
        map_add(&self->shared, symbol_number(served->handler));
    symbol_vec all = {0};
    vec_push(&all, served->handler);
    if (decl_is_class(graph_decl(self->g, served->handler)))
        type_ancestors(self->g, served->handler, &all);
    vec_each(handler, &all) {
        const facts *f = graph_facts(self->g, handler->file);
        map_add(&self->with_handler, handler->file);
        map_put_pointer(&self->handlers, symbol_number(*handler), served);
        each_member(id, f, handler->decl)
            if (decl_is_class(&f->decls[handler->decl]) &&
                route_method_is_named(facts_string(f, f->decls[id].name)))
                map_put_pointer(&self->handlers, symbol_number((symbol){handler->file, id}),
                                served);
    }
    vec_free(&all);
}

static void need_routes(finder *self)
{
    if (self->web || !(self->web = routes_of(self->g, self->search.options->cancelled)))
        return;
    vec_each(served, &self->web->routes)
        if (served->handler.file)
            add_handlers(self, served);
    vec_each(file, &self->web->entry_files)
        map_add(&self->with_handler, *file);
}

/* Whether the function gets requests from the row's framework, or from any if it has none. */
static bool is_served(finder *self, symbol function, const row *r, const char *parameter)
{
    need_routes(self);
    const route *served = map_get_pointer(&self->handlers, symbol_number(function));
    const web_rule *entry =
        self->web ? map_get_pointer(&self->web->entries, symbol_number(function)) : NULL;
    const framework *by = served ? served->framework : entry ? entry->owner : NULL;
    if (!by || (served && parameter && url_constrains(served->path, parameter)))
        return false;
    if (r->owner && !r->owner->is_standard)
        return strcmp(r->owner->name, by->name) == 0;
    return served ? served->kind == ROUTE_HTTP || !r->owner : entry->flags & WEB_HELPER;
}

/* The route of the handler that an offset lies in, or NULL. */
static const route *route_around(finder *self, file_id file, uint32_t offset)
{
    need_routes(self);
    const facts *f = graph_facts(self->g, file);
    for (decl_id id = map_get(&self->with_handler, file) ? f->decl_count : 1; --id;) {
        const route *served =
            span_holds(f->decls[id].extent, offset)
                ? map_get_pointer(&self->handlers, symbol_number((symbol){file, id}))
                : NULL;
        if (served)
            return map_get(&self->shared, symbol_number(served->handler)) ? NULL : served;
    }
    return NULL;
}

/* Adds those within the span. */
static void add_sources(finder *self, file_id file, source_class from, span within)
{
    const flow_summary *summary = search_summary(&self->search, file);
    vec_each(one, &summary->sources) {
        uint32_t at = summary->nodes.items[one->node].where.start;
        if (one->from->source != from || !search_admits(&self->search, file, one->node) ||
            !span_holds(within, at) ||
            (one->handler && !is_served(self, (symbol){file, one->handler}, one->from, one->name)))
            continue;
        map_put_pointer(&self->source_names, self->search.visits.len, one->name);
        taint data = {(TAINT_FRESH & ~TAINT_RULES) | self->rules | TAINT_MAY_RETURN};
        const route *served = from == SOURCE_WEB ? route_around(self, file, at) : NULL;
        if (served)
            data = search_validate(&self->search, served, data);
        search_add(&self->search, (flow_visit){file, one->node, data, 0});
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

/* What tells a query apart from the others at its sink, in a way that lasts. 0 if nothing does. */
static uint64_t builder_key(const finder *self, flow_visit at, int rule, uint32_t sink)
{
    if (rule != RULE_SQL || !at.builder.file ||
        symbol_equals(at.builder, locate_enclosing(self->g, at.file, sink)))
        return 0;
    return hash_mix(hash_text(slice_of(graph_path(self->g, at.builder.file))),
                    graph_decl(self->g, at.builder)->key);
}

/* A sink has one finding a rule, or for SQL one for each function that builds its text: the most
 * severe, and of those the one with the shortest flow. */
static void add_finding(finder *self, uint32_t visit, const flow_sink *sink, int rule,
                        source_class from)
{
    flow_visit at = self->search.visits.items[visit];
    finding found = {.rule = &taint_rules[rule], .severity = FINDING_WARNING};
    found.sink =
        (flow_step){at.file, search_summary(&self->search, at.file)->nodes.items[sink->node].where};
    if (from == SOURCE_WEB && at.data.bits & TAINT_EXACT && !(sink->of->flags & ROW_GUESSED))
        found.severity = FINDING_ERROR;
    else if (from == SOURCE_LOCAL && found.rule->needs_web)
        found.severity = FINDING_NOTE;

    uint64_t query = builder_key(self, at, rule, found.sink.where.start);
    uint64_t *place = map_slot(
        &self->found, hash_mix((uint64_t)at.file << 32 | found.sink.where.start, rule + query));
    if (*place && self->out->list.items[*place - 1].severity <= found.severity)
        return;
    found.function = locate_enclosing(self->g, at.file, found.sink.where.start).decl;
    found.flow = search_flow(&self->search, visit, found.sink, &self->out->pool, &found.flow_len);
    found.message = describe(self, &found, visit, from, sink->name);
    found.fingerprint = hash_mix(hash_text(slice_of(sink->name)), found.rule->cwe + query);
    if (!*place) {
        vec_push(&self->out->list, found);
        *place = self->out->list.len;
    }
    self->out->list.items[*place - 1] = found;
}

/* An object is a set of options or a document, not the text that a sink takes. */
static bool takes_data(const flow_sink *sink, taint data)
{
    for (slice rest = slice_of(sink->of->fields ? sink->of->fields : ""), name;
         slice_next(&rest, ' ', &name);)
        if (data.path && (data.path == label_of(name) || slice_is(name, "*")))
            return true;
    return !(sink->needs & ~data.bits) && !taint_is_in_field(data);
}

static void check_sink(finder *self, flow_exit exit, source_class from)
{
    flow_visit at = self->search.visits.items[exit.visit];
    const flow_sink *sink = &search_summary(&self->search, at.file)->sinks.items[exit.link->nth];
    file_id only = self->search.options->only;
    if ((only && at.file != only) || !takes_data(sink, at.data) ||
        (sink->of->source && sink->of->source != from) ||
        (sink->handler && !is_served(self, (symbol){at.file, sink->handler}, sink->of, NULL)))
        return;
    for (int rule = 0; rule < TAINT_RULE_COUNT; rule++)
        if (sink->of->rules & at.data.bits & 1 << rule)
            add_finding(self, exit.visit, sink, rule, from);
}

/* What a test reads is its own, and data never passes from one ecosystem to another. */
static bool may_hold_sources(finder *self, file_id file)
{
    file_id only = self->search.options->only;
    if (file_is_test(self->g, file))
        return false;
    if (self->search.region)
        return map_get(&self->search.region->files, file);
    if (only && !graph_language(self->g, only)->is_manifest &&
        graph_ecosystem(self->g, file) != graph_ecosystem(self->g, only))
        return false;
    need_routes(self);
    return search_prefilter(&self->search, file)->sources || map_get(&self->with_handler, file);
}

static void check_sinks(finder *self, source_class from)
{
    search_run(&self->search);
    vec_each(exit, &self->search.exits)
        if (exit->link->kind == LINK_SINK)
            check_sink(self, *exit, from);
    search_reset(&self->search);
}

static void follow_sources(finder *self, source_class from)
{
    file_list files = graph_sources(self->g);
    for (uint32_t i = 0; i < files.len && !must_stop(self->search.options->cancelled); i++)
        if (may_hold_sources(self, files.items[i]))
            add_sources(self, files.items[i], from, WHOLE_FILE);
    check_sinks(self, from);
}

/* One search would show a sink at just one of the functions that lead to it. */
static void follow_each_function(finder *self, file_id file)
{
    if (!may_hold_sources(self, file))
        return;
    const facts *f = graph_facts(self->g, file);
    const flow_summary *summary = search_summary(&self->search, file);
    map seen = {0};
    vec_each(one, &summary->sources) {
        uint32_t at = summary->nodes.items[one->node].where.start;
        decl_id around = 0;
        for (decl_id id = 1; id < f->decl_count; id++)
            if (decl_is_callable(&f->decls[id]) && span_holds(f->decls[id].extent, at))
                around = id;
        if (!map_add(&seen, around))
            continue;
        map_clear(&self->found);
        for (source_class from = SOURCE_WEB; from <= SOURCE_LOCAL; from++) {
            add_sources(self, file, from, around ? f->decls[around].extent : (span){at, at + 1});
            check_sinks(self, from);
        }
    }
    map_free(&seen);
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
    if (x->sink.where.start != y->sink.where.start)
        return COMPARE(x->sink.where.start, y->sink.where.start);
    return x->rule != y->rule ? COMPARE(x->rule, y->rule) : COMPARE(x->fingerprint, y->fingerprint);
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

/* The rules that the file has a sink under, in that part. */
static taint_bits rules_within(finder *self, file_id file, span within)
{
    bool has_sinks = search_prefilter(&self->search, file)->sinks;
    return has_sinks ? summary_rules(search_summary(&self->search, file), within) : 0;
}

void findings_of(const graph *g, const finding_options *options, finding_set *out)
{
    finder self = {.g = g, .out = out};
    search_start(&self.search, g, options);
    flow_region region = {0};
    span wanted =
        options->wanted ? graph_facts(g, options->only)->decls[options->wanted].extent : WHOLE_FILE;
    self.rules = options->only ? rules_within(&self, options->only, wanted) : TAINT_RULES;
    if (options->from) {
        follow_each_function(&self, options->from);
        finish(&self);
    } else if (self.rules) {
        if (options->only && upstream_of(&self.search, options->only, wanted, &region))
            self.search.region = &region;
        follow_sources(&self, SOURCE_WEB);
        follow_sources(&self, SOURCE_LOCAL);
        finish(&self);
    }
    out->cut_short =
        self.search.cut_short + (self.search.values && flow_is_spent(self.search.values));
    out->past_fields = self.search.past_fields;
    search_free(&self.search);
    map_free(&region.nodes);
    map_free(&region.files);
    map_free(&self.handlers);
    map_free(&self.shared);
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
