/* prompt.c: what a model is told before it answers: of the project, and of what a message names. */
#include "analysis/search/lookup.h"
#include "analysis/structure/hotspots.h"
#include "assist/agent/events.h"
#include "assist/describe.h"
#include "assist/retrieval/explanation.h"
#include "assist/retrieval/project_map.h"
#include "assist/sessions/skills.h"

enum {
    SUMMARY_ITEMS = 5,
    MAX_FILES = 3,
    MAX_SYMBOLS = 3,
    MAX_TRIED = 20, /* Of the many paths and names in a pasted log. */
    MAX_CALLERS = 5,
};

static void add_hotspots(conversation *self, const view *current)
{
    const graph *g = view_graph(current);
    u32_vec files = {0};
    hotspot_vec found = {0};
    own_files(current, "", &files);
    hotspots_find(g, &files, &found);
    if (found.len)
        add_text(self, "Hotspots:\n");
    for (uint32_t i = 0; i < MIN(found.len, SUMMARY_ITEMS); i++) {
        symbol s = found.items[i].function;
        add_part(self, PART_ROW,
                 .cells = {present_full_name(self->pool, g, s),
                           place_text(self->pool, g, s.file, graph_decl(g, s)->at),
                           arena_format(self->pool, "cognitive complexity %d",
                                        found.items[i].detail->cognitive)});
    }
    vec_free(&found);
    vec_free(&files);
}

static void add_findings(conversation *self, const view *current)
{
    finding_set found = {0};
    finding_options options = finding_options_for(self->who, current);
    findings_of(view_graph(current), &options, &found);
    add_text(self, "Security findings: %u\n", found.list.len);
    finding_vec sorted = findings_by_severity(self->pool, &found);
    sorted.len = MIN(sorted.len, SUMMARY_ITEMS);
    vec_each(one, &sorted)
        add_place_row(
            self, view_graph(current), one->sink.file, one->sink.where.start,
            arena_format(self->pool, "%s %s", finding_severity_name(one->severity), one->rule->id));
    finding_set_free(&found);
}

static void describe_project(conversation *self, const view *current)
{
    code_size_vec sizes = measure_code(self->pool, view_graph(current), BY_LANGUAGE);
    add_text(self, "codegraph has a live call graph of this project: %s",
             counted(self->pool, code_size_sum(sizes).files, "file"));
    vec_each(size, &sizes)
        add_text(self, ", %d %s", (int)size->files, size->name);
    add_text(self, ". Prefer its tools to text search for definitions, callers and impact.\n");
    add_hotspots(self, current);
    add_findings(self, current);
}

/* The project is described once in a conversation, since a system prompt that changed with each
 * edit would invalidate the provider's cache of it. */
void agent_summarise(conversation *self)
{
    if (self->record.summary)
        add_text(self, "%s", self->record.summary);
    else
        with_view(self, loop)
            describe_project(self, loop.current);
    if (self->parts.len)
        self->record.summary = arena_strdup(self->pool, slice_of(conversation_flush(self)));
    add_workflow_summary(self);
}

static void warn_of_symbol(conversation *self, const view *current, symbol s)
{
    const graph *g = view_graph(current);
    explanation known;
    if (!explain(&known, self->who, current, s))
        return;
    const call_site_vec *calls = &known.callers.sites;
    add_heading(self, "Before editing %s (%s): %s", present_full_name(self->pool, g, s),
                place_text(self->pool, g, s.file, graph_decl(g, s)->at),
                counted(self->pool, calls->len, "caller"));
    for (uint32_t i = 0; i < MIN(calls->len, MAX_CALLERS); i++) {
        use call = calls->items[i].use;
        uint32_t at = ref_span(graph_facts(g, call.file), call.ref).start;
        add_place_row(self, g, call.file, at,
                      arena_strdup(self->pool, line_excerpt(self->pool, current, call.file, at)));
    }
    add_omitted(self, calls->len, MAX_CALLERS);
    vec_each(risk, &known.risks)
        add_text(self, "  It %s.\n", risk->message);
    explanation_free(&known);
}

static void warn_of_symbols(conversation *self, const view *current, text_vec names)
{
    lookup among = {self->who->base, view_graph(current), self->pool, NULL};
    for (uint32_t i = 0, shown = 0; i < MIN(names.len, MAX_TRIED) && shown < MAX_SYMBOLS; i++) {
        symbol s = lookup_only_symbol(&among, names.items[i]);
        if (s.file)
            warn_of_symbol(self, current, s);
        shown += s.file != 0;
    }
}

static text_vec add_files(conversation *self, const graph *g, text_vec paths, part_kind kind)
{
    lookup among = {self->who->base, g, self->pool, NULL};
    text_vec files = {0};
    for (uint32_t i = 0; i < MIN(paths.len, MAX_TRIED) && files.len < MAX_FILES; i++) {
        file_id file;
        if (lookup_file(&among, paths.items[i], &file) != CG_OK ||
            index_among(graph_path(g, file), files.items, files.len) < files.len)
            continue;
        pool_push_format(self->pool, &files, "%s", graph_path(g, file));
        add_answer(self, kind, vec_last(&files));
    }
    return files;
}

intent agent_read_message(conversation *self, const char *message)
{
    intent asked = intent_of(self->pool, slice_of(message));
    part_kind kind = asked.edits ? ANSWER_FILE_TO_EDIT : ANSWER_FILE_TO_READ;
    text_vec files = {0};
    if (asked.paths.len || (asked.edits && asked.names.len))
        with_view(self, loop) {
            files = add_files(self, view_graph(loop.current), asked.paths, kind);
            if (asked.edits)
                warn_of_symbols(self, loop.current, asked.names);
        }
    asked.paths = files;
    if (asked.asks_state)
        add_workflow(self);
    skill found;
    if (asked.skill && skill_find(asked.skill, &found) && is_news(self, asked.skill))
        add_heading(self, "A skill may help: " SKILL_PREFIX "%s. %.*s", asked.skill,
                    SLICE_ARGS(found.summary));
    else
        asked.skill = NULL;
    return asked;
}
