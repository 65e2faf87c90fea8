#include "assist/workflow/records.h"

#include <inttypes.h>

#include "assist/codec.h"

enum {
    MAX_RECORDS = 500,

    /* A busy store must not delay an answer for long. A write waits longer than a read, since a
     * review that is not stored has to be made again. */
    READ_TIMEOUT_MS = 250,
    WRITE_TIMEOUT_MS = 3000,
};

static const char *const problem_kinds[] = {
    [PROBLEM_BROKEN_USES] = "calls", [PROBLEM_FINDING] = "finding"};

/* Encoding. */

const char *problem_id(arena *pool, const review_problem *problem)
{
    return arena_format(pool, "%s-%016" PRIx64, problem_kinds[problem->kind], problem->fingerprint);
}

static const char *commit_name(arena *pool, const commit_id *commit)
{
    return git_oid_is_zero(commit) ? "empty" : commit_id_text(commit, pool);
}

static void encode_verdict(strbuf *out, arena *pool, const review_verdict *verdict)
{
    jw_int(out, "policyVersion", POLICY_VERSION);
    jw_string(out, "before", commit_name(pool, &verdict->before));
    jw_int(out, "errors", verdict->errors);
    jw_int(out, "warnings", verdict->warnings);
    write_each(problem, out, "problems", &verdict->problems) {
        jw_string(out, "id", problem_id(pool, problem));
        jw_string(out, "message", problem->message);
        jw_string(out, "since", commit_name(pool, &problem->since));
        jw_string(out, "mended", problem->mended);
    }
    jw_texts(out, "improved", verdict->improved);
}

void commit_review_encode(strbuf *out, arena *pool, const commit_review *reviewed)
{
    jw_string(out, "commit", commit_name(pool, &reviewed->commit));
    jw_string(out, "subject", reviewed->subject);
    jw_bool(out, "merge", reviewed->is_merge);
    jw_bool(out, "green", !reviewed->verdict.errors);
    jw_string(out, "whatChanged", reviewed->what_changed);
    jw_texts(out, "changes", reviewed->changes);
    jw_string(out, "risk", risk_level_name(reviewed->risk));
    jw_texts(out, "whyItMatters", reviewed->why_it_matters);
    jw_texts(out, "recommendations", reviewed->recommendations);
    jw_string(out, "nextAction", reviewed->next_action);
    jw_string(out, "nextCommand", reviewed->next_command);
    encode_verdict(out, pool, &reviewed->verdict);
}

/* Frees the text. The caller puts the result. */
static json_object *parse_and_free(strbuf *json)
{
    json_object *record = json_tokener_parse(json->data);
    strbuf_free(json);
    return record;
}

static json_object *encode_review(arena *pool, const commit_review *reviewed)
{
    strbuf json = {0};
    in_object(&json, NULL)
        commit_review_encode(&json, pool, reviewed);
    return parse_and_free(&json);
}

/* Decoding. */

static review_verdict decode_verdict(arena *pool, json_object *record)
{
    review_verdict verdict = {member_commit(record, "before"), member_int(record, "errors"),
                              member_int(record, "warnings"),
                              .improved = member_texts(pool, record, "improved")};
    each_item(item, member(record, "problems")) {
        slice kind = {0}, digits = slice_of(member_text(item, "id"));
        slice_next(&digits, '-', &kind);
        review_problem problem = {
            slice_is(kind, problem_kinds[PROBLEM_FINDING]) ? PROBLEM_FINDING : PROBLEM_BROKEN_USES,
            digits.len ? strtoull(digits.ptr, NULL, 16) : 0, member_copy(pool, item, "message"),
            member_copy(pool, item, "mended"), member_commit(item, "since")};
        pool_push(pool, &verdict.problems, problem);
    }
    return verdict;
}

/* Takes `record`, which may be NULL. */
static const commit_review *decode_review(arena *pool, json_object *record)
{
    if (!record)
        return NULL;
    commit_review reviewed = {
        .commit = member_commit(record, "commit"),
        .subject = member_copy(pool, record, "subject"),
        .is_merge = member_bool(record, "merge"),
        .what_changed = member_copy(pool, record, "whatChanged"),
        .next_action = member_copy(pool, record, "nextAction"),
        .next_command = member_copy(pool, record, "nextCommand"),
        .changes = member_texts(pool, record, "changes"),
        .why_it_matters = member_texts(pool, record, "whyItMatters"),
        .recommendations = member_texts(pool, record, "recommendations"),
        .verdict = decode_verdict(pool, record),
    };
    while (reviewed.risk < RISK_HIGH && !member_is(record, "risk", risk_level_name(reviewed.risk)))
        reviewed.risk++;
    json_object_put(record);
    return arena_memdup(pool, &reviewed, sizeof reviewed);
}

const commit_review *commit_review_copy(arena *pool, const commit_review *reviewed)
{
    return decode_review(pool, encode_review(pool, reviewed));
}

/* The store. */

static session_store *open_store(const requester *who, int timeout_ms)
{
    session_store *store = session_store_open(who->settings, workspace_root(who->base));
    session_store_set_timeout(store, timeout_ms);
    return store;
}

/* An empty write transaction meets the same obstacles as a real one, and changes nothing. */
cg_status records_check_store(const requester *who, cg_error *err)
{
    session_store *store = open_store(who, READ_TIMEOUT_MS);
    session_begin(store, SESSION_WRITE);
    cg_status status = session_finish(store, err);
    session_store_close(store);
    return status;
}

/* The caller puts the result. */
static json_object *load(const requester *who, const char *kind, const char *key)
{
    session_store *store = open_store(who, READ_TIMEOUT_MS);
    json_object *record = record_parse(store, kind, key);
    session_store_close(store);
    if (member_int(record, "policyVersion") >= POLICY_VERSION)
        return record;
    json_object_put(record);
    return NULL;
}

/* Takes `record`. */
static bool save(const requester *who, const char *kind, const char *key, json_object *record)
{
    int layout = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_NOSLASHESCAPE;
    slice json = slice_of(json_object_to_json_string_ext(record, layout));
    session_store *store = open_store(who, WRITE_TIMEOUT_MS);
    bool is_stored = record_put(store, kind, key, json, MAX_RECORDS, NULL) == CG_OK;
    session_store_close(store);
    json_object_put(record);
    if (is_stored)
        workspace_announce(who->base);
    return is_stored;
}

const review_verdict *verdict_load(const requester *who, const char *kind, const char *key)
{
    json_object *record = load(who, kind, key);
    if (!record)
        return NULL;
    review_verdict verdict = decode_verdict(who->pool, record);
    json_object_put(record);
    return arena_memdup(who->pool, &verdict, sizeof verdict);
}

void verdict_store(const requester *who, const char *kind, const char *key,
                   const review_verdict *verdict)
{
    strbuf json = {0};
    in_object(&json, NULL)
        encode_verdict(&json, who->pool, verdict);
    json_object *record = parse_and_free(&json), *known = load(who, kind, key);
    if (!json_object_equal(known, record))
        save(who, kind, key, json_object_get(record));
    json_object_put(known);
    json_object_put(record);
}

const char *commit_review_key(const requester *who, const commit_id *commit)
{
    worktree tree;
    const char *root = workspace_root(who->base);
    return arena_format(who->pool, "%s%s", commit_id_text(commit, who->pool),
                        worktree_around(&tree, who->pool, root) ? root + strlen(tree.top) : "");
}

const commit_review *commit_review_load(const requester *who, const commit_id *commit)
{
    return decode_review(who->pool,
                         load(who, RECORD_COMMIT_REVIEW, commit_review_key(who, commit)));
}

bool commit_review_store(const requester *who, const commit_review *reviewed)
{
    json_object *record = encode_review(who->pool, reviewed);
    return save(who, RECORD_COMMIT_REVIEW, commit_review_key(who, &reviewed->commit), record);
}
