#include "api/results.h"

static void write_dead_code(request *rq, const u32_vec *files)
{
    static const char *const names[] = {
        [USAGE_SPARED] = "public", [USAGE_UNKNOWN] = "unknown", [USAGE_DEAD] = "unreachable"};
    usage *judged = usage_new(rq->graph, rq->view, rq->who.cancelled);
    symbol_vec all = {0};
    /* Dead, then unknown, then public. The public ones are counted even if they are not listed. */
    for (usage_status verdict = USAGE_DEAD; verdict != USAGE_LIVE; verdict--) {
        uint32_t count = usage_select_unused(judged, files, verdict, &all);
        jw_int(rq->out, names[verdict], count);
        if (verdict == USAGE_SPARED && !param_bool(rq, "includePublic"))
            all.len -= count;
    }
    symbol_vec listed = {0};
    write_page(s, rq, "symbols", &all) {
        usage_reason reason = usage_reason_of(judged, *s);
        write_symbol_members(rq, *s);
        jw_string(rq->out, "verdict", names[usage_status_for(reason)]);
        jw_string(rq->out, "reason", usage_reason_text(reason));
        vec_push(&listed, *s);
    }
    write_mentions(rq, rq->graph, &listed, 1);

    /* A use may be anywhere in the project, whatever path was asked about. */
    write_blind_spots(rq, "", BLIND_OUT_OF_REACH);
    write_gaps(rq);
    vec_free(&listed);
    vec_free(&all);
    usage_free(judged);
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

METHOD_VIA(deadCode, NEEDS_GRAPH, run_on_own_files, write_dead_code, render_dead_code);
