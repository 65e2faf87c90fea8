/* prompt.c: what a model is told before it answers: of the project, and of what a message names. */
#include "analysis/search/lookup.h"
#include "analysis/structure/hotspots.h"
#include "assist/agent/events.h"
#include "assist/agent/intent.h"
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
                 .cells = {qualified_name(self->pool, g, s),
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
    uint32_t listed = 0;
    for (finding_severity level = FINDING_ERROR; level <= FINDING_NOTE; level++)
        vec_each(one, &found.list)
            if (one->severity == level && listed++ < SUMMARY_ITEMS)
                add_place_row(
                    self, view_graph(current), one->sink.file, one->sink.where.start,
                    arena_format(self->pool, "%s %s", finding_severity_name(level), one->rule->id));
    finding_set_free(&found);
}

static void describe_project(conversation *self, const view *current, void *unused)
{
    (void)unused;
    code_size_vec sizes = measure_languages(self->pool, view_graph(current));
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
    else if (conversation_with_view(self, describe_project, NULL))
        self->record.summary = arena_strdup(self->pool, slice_of(conversation_flush(self)));
    add_workflow_summary(self);
}

static void warn_of_symbol(conversation *self, const view *current, symbol s)
{
    const graph *g = view_graph(current);
    explanation known;
    if (!explain(&known, self->pool, self->who, current, s))
        return;
    const call_site_vec *calls = &known.callers.sites;
    add_heading(self, "Before editing %s (%s): %s", qualified_name(self->pool, g, s),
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

typedef struct {
    intent asked;
    text_vec files;
} message_reading;

static void describe_mentions(conversation *self, const view *current, void *context)
{
    message_reading *reading = context;
    const intent *asked = &reading->asked;
    lookup names = {self->who->base, view_graph(current), self->pool, NULL};
    text_vec files = {0};
    for (uint32_t i = 0; i < MIN(asked->paths.len, MAX_TRIED) && files.len < MAX_FILES; i++) {
        file_id file;
        if (lookup_file(&names, asked->paths.items[i], &file) != CG_OK ||
            index_among(graph_path(names.graph, file), files.items, files.len) < files.len)
            continue;
        pool_push_format(self->pool, &files, "%s", graph_path(names.graph, file));
        add_answer(self, asked->edits ? ANSWER_FILE_TO_EDIT : ANSWER_FILE_TO_READ,
                   vec_last(&files));
    }
    reading->files = files;

    for (uint32_t i = 0, shown = 0; asked->edits && i < MIN(asked->names.len, MAX_TRIED); i++) {
        symbol s =
            shown < MAX_SYMBOLS ? lookup_only_symbol(&names, asked->names.items[i]) : (symbol){0};
        if (s.file)
            warn_of_symbol(self, current, s);
        shown += s.file != 0;
    }
}

message_outcome agent_read_message(conversation *self, const char *message)
{
    message_reading reading = {.asked = intent_of(self->pool, slice_of(message))};
    const intent *asked = &reading.asked;
    if (asked->paths.len || (asked->edits && asked->names.len))
        conversation_with_view(self, describe_mentions, &reading);
    if (asked->asks_state)
        add_workflow(self);
    skill found;
    bool suggests = asked->skill && skill_find(asked->skill, &found) && is_news(self, asked->skill);
    if (suggests)
        add_heading(self, "A skill may help: " SKILL_PREFIX "%s. %.*s", asked->skill,
                    SLICE_ARGS(found.summary));
    return (message_outcome){asked->edits, asked->asks_state, reading.files,
                             suggests ? asked->skill : NULL};
}
