/* dead_code.c: the method deadCode. */
#include "analysis/deadcode/usage.h"
#include "api/blind_spots.h"
#include "api/mentions.h"
#include "api/methods/project_lists.h"

static void write_dead_code(request *rq, const u32_vec *files)
{
    static const char *const names[] = {
        [USAGE_SPARED] = "public", [USAGE_UNKNOWN] = "unknown", [USAGE_DEAD] = "unreachable"};
    usage *judged = usage_new(rq->graph, rq->view, rq->who.cancelled);
    symbol_vec all = {0};
    for (usage_verdict verdict = USAGE_DEAD; verdict != USAGE_LIVE; verdict--) {
        uint32_t count = usage_select_unused(judged, files, verdict, &all);
        jw_int(rq->out, names[verdict], count);
        if (verdict == USAGE_SPARED && !param_bool(rq, "includePublic"))
            all.len -= count;
    }
    window shown = write_window(rq, all.len);
    symbol_vec listed = {0};
    jw_array(rq->out, "symbols");
    for (uint32_t i = shown.start; i < MIN(shown.end, all.len); i++) {
        usage_reason reason = usage_reason_of(judged, all.items[i]);
        jw_object(rq->out, NULL);
        write_symbol_members(rq, all.items[i]);
        jw_string(rq->out, "verdict", names[usage_verdict_for(reason)]);
        jw_string(rq->out, "reason", usage_reason_text(reason));
        jw_end_object(rq->out);
        vec_push(&listed, all.items[i]);
    }
    jw_end_array(rq->out);
    write_mentions(rq, rq->graph, &listed, 1);

    /* A user may be anywhere in the project, whatever path was asked about. */
    write_blind_spots(rq, "", BLIND_OUT_OF_REACH);
    vec_free(&listed);
    vec_free(&all);
    usage_free(judged);
}

static cg_status run_dead_code(request *rq)
{
    return run_on_own_files(rq, write_dead_code);
}

static void render_dead_code(page *out, json_object *result)
{
    show_heading(out, result,
                 "{unreachable} unreachable, {unknown} unknown; {public} public and unused (see "
                 "includePublic)");
    show_table(out, member(result, "symbols"), {STYLE_WARNING, "{verdict}"}, NAME_COLUMN,
               PLACE_COLUMN, {STYLE_FAINT, "{reason}"});
    show_window(out, result, "symbols");
    show_likely_mentions(out, result, "Mentions in files that are not indexed");
    show_blind_spots(out, result);
    show_gaps(out, result);
}

METHOD(deadCode, NEEDS_GRAPH, run_dead_code, render_dead_code);
