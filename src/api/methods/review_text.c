/* review_text.c: a review for people: the verdict, what to mend, what changed, what it reaches. */
#include "api/methods/methods.h"

typedef struct {
    const char *key, *title;
    column columns[4];
    void (*show_cells)(page *out, json_object *item); /* Optional: adds the cells instead. */
} section;

static page_style style_of_risk(const char *risk)
{
    return strcmp(risk, "high") == 0     ? STYLE_BAD
           : strcmp(risk, "medium") == 0 ? STYLE_WARNING
                                         : STYLE_GOOD;
}

static void join(strbuf *out, json_object *texts)
{
    each_item(text, texts)
        strbuf_printf(out, "%s%s", out->len ? ", " : "", json_object_get_string(text));
}

static void describe_change(strbuf *out, json_object *item)
{
    json_object *before = member(item, "before"), *after = member(item, "after");
    const char *change = member_text(item, "change");
    if (strcmp(change, "moved") == 0)
        strbuf_printf(out, "from %s", member_text(before, "path"));
    if (strcmp(change, "renamed") == 0)
        strbuf_printf(out, "from %s", member_text(before, "name"));
    if (member_bool(item, "signatureChanged"))
        strbuf_printf(out, "%ssignature", out->len ? ", " : "");
    if (member_bool(item, "bodyChanged"))
        strbuf_printf(out, "%sbody", out->len ? ", " : "");
    static const char *const measures[] = {"cyclomatic", "cognitive"};
    for (size_t i = 0; before && after && i < COUNT_OF(measures); i++) {
        int old = member_int(before, measures[i]), new = member_int(after, measures[i]);
        if (old != new)
            strbuf_printf(out, ", %s %d to %d", measures[i], old, new);
    }
}

static void show_change(page *out, json_object *item)
{
    strbuf what = {0}, why = {0};
    describe_change(&what, item);
    join(&why, member(item, "reasons"));
    show_cell(out, STYLE_PLAIN, item, "{change}");
    json_object *subject = member(item, member(item, "after") ? "after" : "before");
    show_cell(out, STYLE_NAME, subject, "{qualifiedName}");
    show_cell(out, STYLE_PLACE, subject, "{path}:{line}");
    if (what.len || why.len)
        page_cell(out, why.len ? style_of_risk(member_text(item, "risk")) : STYLE_FAINT, "%s%s%s",
                  strbuf_text(&what), what.len && why.len ? "; " : "", strbuf_text(&why));
    strbuf_free(&what);
    strbuf_free(&why);
}

static void show_setting(page *out, json_object *item)
{
    show_cell(out, STYLE_NAME, item, "{key}");
    page_cell(out, STYLE_WARNING, "from %s to %s", json_text(member(item, "before")),
              json_text(member(item, "after")));
}

static void show_file(page *out, json_object *item)
{
    show_cell(out, STYLE_PLAIN, item, "{change}");
    show_cell(out, STYLE_PLACE, item, "{path}");
    if (member(item, "oldPath"))
        show_cell(out, STYLE_FAINT, item, "from {oldPath}");
    else if (!member_bool(item, "source"))
        page_cell(out, STYLE_FAINT, member(item, "skipped") ? "skipped" : "not analysed");
}

#define USE_COLUMNS .columns = {PLACE_COLUMN, {STYLE_PLAIN, "{message}"}}
#define FINDING_COLUMNS \
    .columns = {PLACE_COLUMN, {STYLE_WARNING, "{severity}"}, {STYLE_PLAIN, "{message}"}}
#define SYMBOL_COLUMNS .columns = {NAME_COLUMN, PLACE_COLUMN}

static const section sections[] = {
    {"brokenCallers", "Broken callers", USE_COLUMNS},
    {"possiblyBroken", "Possibly broken, so check them", USE_COLUMNS},
    {"newFindings", "New findings", FINDING_COLUMNS},
    {"newlySuppressed", "Newly suppressed findings", FINDING_COLUMNS},
    {"changedSettings", "Changed in " CONFIG_PROJECT_FILE ", and not applied here",
     .show_cells = show_setting},
    {"symbols", "Symbols, riskiest first", .show_cells = show_change},
    {"files", "Files", .show_cells = show_file},
    {"newlyDead", "Newly dead", SYMBOL_COLUMNS},
    {"fixedFindings", "Fixed findings", FINDING_COLUMNS},
    {"routes", "Routes reached", .columns = {{STYLE_NAME, "{method} {route}"}, PLACE_COLUMN}},
    {"entryPoints", "Entry points reached", SYMBOL_COLUMNS},
    {"dependents", "Dependents, nearest first", SYMBOL_COLUMNS},
    {"tests", "Tests to run, likeliest first", SYMBOL_COLUMNS},
};

static void show_section(page *out, json_object *result, const section *shown)
{
    json_object *items = member(result, shown->key);
    int total = member_int(member(result, "totals"), shown->key);
    if (!total)
        return;
    page_heading(out, "%s (%d)", shown->title, total);
    each_item(item, items) {
        if (shown->show_cells)
            shown->show_cells(out, item);
        show_columns(out, item, shown->columns);
    }
    show_more(out, total, items);
}

static void show_verdict(page *out, json_object *result)
{
    strbuf why = {0};
    join(&why, member(result, "reasons"));
    show(out, style_of_risk(member_text(result, "risk")), result, "Risk {risk}");
    page_write(out, STYLE_PLAIN, "%s%s. ", why.len ? ": " : "", strbuf_text(&why));
    show(out, STYLE_PLAIN, result, "{errors error}, {warnings warning}.\n");
    strbuf_free(&why);
}

static void show_unchecked(page *out, json_object *file)
{
    show(out, STYLE_WARNING, file,
         "{path} was skipped, so its change is not checked: {?skipped}.\n");
    show(out, STYLE_WARNING, file,
         "{path}:{?syntaxErrorLine} has a new syntax error, so its calls and callers are not "
         "checked.\n");
}

void review_render(page *out, json_object *result)
{
    int files = member_int(member(result, "totals"), "sourceFiles");
    int others = member_int(member(result, "totals"), "files") - files;
    int symbols = member_int(member(result, "totals"), "symbols");
    char *rest = others ? cg_format(", and %d other file%s", others, plural(others)) : NULL;
    page_heading(out, "Review of %.*s against %.*s: %d symbol%s in %d source file%s%s", SHORT_ID,
                 member_text(result, "after"), SHORT_ID, member_text(result, "before"), symbols,
                 plural(symbols), files, plural(files), rest ? rest : "");
    free(rest);
    if (member_is(result, "risk", "none"))
        page_write(out, STYLE_GOOD, "No changes%s.\n", files || others ? " to code" : "");
    else
        show_verdict(out, result);
    each_item(file, member(result, "files"))
        show_unchecked(out, file);
    show_blind_spots(out, result);
    show_likely_mentions(out, result, "Changed names, mentioned in files that are not indexed");
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        show_section(out, result, &sections[i]);
    show_workflow(out, result);
}
