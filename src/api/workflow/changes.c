/* changes.c: see changes.h. */
#include "api/workflow/changes.h"

#include <inttypes.h>

#define RECORD_CHANGES "changes-review"

/* A verdict also says which of the trace's problems remain, so it is void if it knew of others. */
static char *key_of(const commit_id *head, json_object *trace, const graph_delta *changes)
{
    uint64_t digest = hash_text((slice){(const char *)head->id, sizeof head->id});
    each_item(problem, member(trace, "problems"))
        digest = hash_mix(digest, hash_text(slice_of(member_text(problem, "id"))));
    vec_each(files, &changes->files) {
        digest = hash_mix(digest, hash_text(slice_of(file_pair_path(changes, *files))));
        if (files->after)
            digest = hash_mix(digest, source_key(graph_source(changes->after, files->after)).low);
    }
    return cg_format("%016" PRIx64, digest);
}

json_object *changes_verdict(const reviewer *who, const commit_id *head, json_object *trace,
                             const graph_delta *changes)
{
    char *key = key_of(head, trace, changes);
    json_object *verdict = verdict_load(who, RECORD_CHANGES, key);
    free(key);
    return verdict;
}

static bool covers_all_changes(const review *found)
{
    graph_delta all = graph_delta_of(found->delta.before, found->delta.after);
    bool covers = all.files.len == found->delta.files.len;
    graph_delta_free(&all);
    return covers;
}

/* A review that is repeated writes nothing, and so tells no listener: one may be what asks. */
void changes_note_review(const reviewer *who, review_sides *sides, json_object *trace,
                         const review *found)
{
    if (!found->delta.files.len || !covers_all_changes(found))
        return;
    char *key = key_of(&sides->before.commit, trace, &found->delta);
    json_object *verdict = verdict_of(found, sides, trace);
    json_object *known = verdict_load(who, RECORD_CHANGES, key);
    if (!json_object_equal(known, verdict))
        verdict_store(who, RECORD_CHANGES, key, verdict);
    json_object_put(known);
    json_object_put(verdict);
    free(key);
}
