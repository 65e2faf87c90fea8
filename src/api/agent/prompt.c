/* prompt.c: the methods agentSummary and agentMessage: what a model is told before it answers. */
#include "api/agent/conversation.h"
#include "api/agent/intent.h"
#include "api/symbols.h"
#include "assist/sessions/skills.h"
#include "base/map.h"

enum {
    SUMMARY_ITEMS = 5,
    MAX_FILES = 3,
    MAX_SYMBOLS = 3,
    MAX_TRIED = 20, /* Of a pasted log's many paths and names. */
    LISTED_FUNCTIONS = 12,
    LISTED_CALLERS = 5,
};

static void describe_project(page *out, json_object *overview)
{
    int files = member_int(overview, "files"), findings = member_int(overview, "findingCount");
    page_write(out, STYLE_PLAIN, "codegraph has a live call graph of this project: %d file%s",
               files, plural(files));
    each_item(size, member(overview, "languages"))
        page_write(out, STYLE_PLAIN, ", %d %s", member_int(size, "files"),
                   member_text(size, "name"));
    page_write(out, STYLE_PLAIN,
               ". Prefer its tools to text search for definitions, callers and impact.\n");
    if (item_count(member(overview, "hotspots")))
        page_write(out, STYLE_PLAIN, "Hotspots:\n");
    each_item(each, member(overview, "hotspots")) {
        if (each_index > SUMMARY_ITEMS)
            break;
        show_symbol_cells(out, each);
        page_cell(out, STYLE_PLAIN, "cognitive complexity %d", member_int(each, "cognitive"));
        page_end_row(out);
    }
    page_write(out, STYLE_PLAIN, "Security findings: %d\n", findings);
    each_item(each, member(overview, "findings")) {
        show_place_cell(out, each);
        page_cell(out, STYLE_PLAIN, "%s %s", member_text(each, "severity"),
                  member_text(each, "rule"));
        page_end_row(out);
    }
}

/* The project is described once in a conversation: a system prompt that changed with each edit
 * would void the provider's cache of it. */
static void summarise(conversation *self)
{
    json_object *overview =
        member(self->memory, "summary") ? NULL : ask(self, &method_overview, NULL);
    if (overview) {
        page draft = {0};
        strbuf text = {0};
        describe_project(&draft, overview);
        page_finish(&draft, &text, 0);
        remember(self, "summary", strbuf_text(&text));
        strbuf_free(&text);
    }
    page_write(&self->text, STYLE_PLAIN, "%s", member_text(self->memory, "summary"));
    tell_state(self);
}

static void tell_files(conversation *self, const intent *asked)
{
    map shown = {0};
    jw_array(self->rq->out, "files");
    for (uint32_t i = 0; i < MIN(asked->paths.len, MAX_TRIED) && shown.len < MAX_FILES; i++) {
        json_object *context = ask(self, &method_fileContext,
                                   ARGUMENTS(text_argument("file", asked->paths.items[i]),
                                             limit_argument(LISTED_FUNCTIONS)));
        const char *path = member_text(context, "path");
        if (!context || !map_add(&shown, hash_text(slice_of(path))))
            continue;
        if (!asked->edits)
            json_object_object_del(context, "warnings");
        jw_string(self->rq->out, NULL, path);
        method_fileContext.render(&self->text, context);
    }
    jw_end_array(self->rq->out);
    map_free(&shown);
}

static void warn_of_symbol(page *out, json_object *explained)
{
    json_object *subject = member(explained, "symbol"), *callers = member(explained, "callers");
    int total = member_int(callers, "total");
    page_heading(out, "Before editing %s (%s:%d): %d caller%s",
                 member_text(subject, "qualifiedName"), member_text(subject, "path"),
                 member_int(subject, "line"), total, plural(total));
    each_item(call, member(callers, "items")) {
        show_place_cell(out, call);
        page_cell(out, STYLE_PLAIN, "%s", member_text(call, "text"));
        page_end_row(out);
    }
    show_more(out, total, member(callers, "items"));
    each_item(risk, member(explained, "risks"))
        page_write(out, STYLE_WARNING, "  It %s.\n", member_text(risk, "message"));
}

static void warn_of_symbols(conversation *self, const word_vec *names)
{
    for (uint32_t i = 0, shown = 0; i < MIN(names->len, MAX_TRIED) && shown < MAX_SYMBOLS; i++) {
        json_object *explained = ask(
            self, &method_explain,
            ARGUMENTS(text_argument("symbol", names->items[i]), limit_argument(LISTED_CALLERS)));
        if (member(explained, "symbol")) {
            warn_of_symbol(&self->text, explained);
            shown++;
        }
    }
}

static void hint_at_skill(conversation *self, const char *name)
{
    skill each;
    for (slice rest = skills_all(); skill_next(&rest, &each);) {
        if (!slice_is(each.name, name) || !is_news(self, name))
            continue;
        jw_string(self->rq->out, "skill", name);
        page_heading(&self->text, "A skill may help: " SKILL_PREFIX "%s. %.*s", name,
                     SLICE_ARGS(each.summary));
    }
}

static void read_message(conversation *self)
{
    request *rq = self->rq;
    intent asked = intent_of(&rq->pool, slice_of(member_text(rq->params, "text")));
    jw_bool(rq->out, "edits", asked.edits);
    jw_bool(rq->out, "asksState", asked.asks_state);
    tell_files(self, &asked);
    if (asked.edits)
        warn_of_symbols(self, &asked.names);
    if (asked.asks_state)
        tell_guidance(self);
    if (asked.skill)
        hint_at_skill(self, asked.skill);
    intent_free(&asked);
}

EVENT_METHOD(agentSummary, summarise);
EVENT_METHOD(agentMessage, read_message);
