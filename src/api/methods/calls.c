/* calls.c: the methods callers and callees. */
#include "api/results.h"

enum {
    MAX_GUESSES_PER_CALL = 3
};

static void write_calls(request *rq, const call_set *calls, call_end end)
{
    jw_int(rq->out, "symbols", calls->symbols);
    jw_int(rq->out, "unresolved", calls->unresolved);
    write_sites(rq, "sites", &calls->sites, end);
}

/* Writes where `s` is passed or stored, and how often it is used in ways that are not calls. */
static void write_other_uses(request *rq, symbol s)
{
    call_site_vec values = {0};
    uint32_t others = 0;
    each_listed(each, use_vec, graph_uses, rq->graph, s) {
        ref_kind kind = each->ref->kind;
        if (kind == REF_VALUE)
            vec_push(&values, (call_site){*each, s, each->ref->confidence, false});
        others += !decl_is_callable(graph_decl(rq->graph, s)) && kind >= REF_READ &&
                  kind <= REF_IMPLEMENTS && kind != REF_VALUE;
    }
    put_tests_last(rq->graph, &values);
    write_site_list(rq, "asValue", &values, END_CALLER);
    jw_int(rq->out, "otherUses", others);
    vec_free(&values);
}

static uint64_t key_of_site(const graph *g, const call_site *site)
{
    uint32_t at = ref_span(graph_facts(g, site->use.file), site->use.ref).start;
    return (uint64_t)site->use.file << 32 | at;
}

/* A call whose target has been found needs no guess. */
static void drop_known(const graph *g, call_site_vec *guesses, const call_set *calls)
{
    map known = {0};
    vec_each(site, &calls->sites)
        if (site->via)
            map_add(&known, key_of_site(g, site));
    vec_keep(guess, guesses, !map_get(&known, key_of_site(g, guess)));
    map_free(&known);
}

static cg_status write_callers(request *rq, symbol s)
{
    call_set calls = {0};
    call_site_vec guesses = {0};
    calls_to(rq->graph, s, &calls);
    calls_guessed(rq->graph, HOP_BACKWARD, s, &guesses);
    drop_known(rq->graph, &guesses, &calls);
    put_tests_last(rq->graph, &guesses);

    jw_int(rq->out, "inTests", put_tests_last(rq->graph, &calls.sites));
    write_calls(rq, &calls, END_CALLER);
    write_other_uses(rq, s);
    write_site_list(rq, "possible", &guesses, END_CALLER);
    note_cut_flow(rq, calls.is_cut);
    write_mentions_of(rq, s);
    write_gaps(rq);
    vec_free(&guesses);
    call_set_free(&calls);
    return CG_OK;
}

/* A common name has dozens of guesses, which would hide those of other calls. Returns how many
 * were dropped. */
static uint32_t limit_guesses(call_site_vec *guesses)
{
    uint32_t kept = 0, all = guesses->len;
    vec_each(guess, guesses)
        if (kept < MAX_GUESSES_PER_CALL ||
            guesses->items[kept - MAX_GUESSES_PER_CALL].use.ref != guess->use.ref)
            guesses->items[kept++] = *guess;
    guesses->len = kept;
    return all - kept;
}

static cg_status write_callees(request *rq, symbol s)
{
    call_set calls = {0};
    call_site_vec guesses = {0};
    calls_from(rq->graph, s, &calls);
    calls_guessed(rq->graph, HOP_FORWARD, s, &guesses);
    drop_known(rq->graph, &guesses, &calls);

    write_calls(rq, &calls, END_CALLEE);
    jw_int(rq->out, "omittedGuesses", limit_guesses(&guesses));
    write_site_list(rq, "possible", &guesses, END_CALLEE);
    write_gaps(rq);
    vec_free(&guesses);
    call_set_free(&calls);
    return CG_OK;
}

static void show_summary(page *out, json_object *result, call_end end)
{
    bool has_calls = member_int(result, "total");
    if (end == END_CALLER)
        show(out, STYLE_PLAIN, result,
             has_calls ? "{total call} from {symbols caller}" : "No callers");
    else
        show(out, STYLE_PLAIN, result,
             has_calls ? "{total call} to {symbols callee}" : "No callees in the project");
    show(out, STYLE_PLAIN, result, ", {?inTests} in tests");
    if (member_int(result, "unresolved") || !has_calls)
        show(out, STYLE_PLAIN, result,
             end == END_CALLER ? "; {unresolved unresolved call} of that name"
                               : "; {unresolved unresolved call}");
    show(out, STYLE_PLAIN, result, "; {?otherUses other use}, which impact follows");
    show_mention_count(out, result);
    page_write(out, STYLE_PLAIN, "\n");
}

static void render(page *out, json_object *result)
{
    call_end end = member(result, "asValue") ? END_CALLER : END_CALLEE;
    show_subject(out, result);
    show_summary(out, result, end);
    show_sites(out, member(result, "sites"), end);
    show_window(out, result, "sites");
    show_site_list(out, member(result, "asValue"), "Passed or stored", end);
    show_site_list(out, member(result, "possible"), "Possible: guesses, not counted above", end);
    show(out, STYLE_FAINT, result, "  and {?omittedGuesses} more for the same calls\n");
    show_gaps(out, result);
    show_mentions_of(out, result);
}

METHOD_VIA(callers, NEEDS_GRAPH, run_on_symbol, write_callers, render);
METHOD_VIA(callees, NEEDS_GRAPH, run_on_symbol, write_callees, render);
