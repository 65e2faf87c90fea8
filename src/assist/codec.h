/* codec.h: what the codecs of the session store's JSON records share. */
#pragma once

#include "assist/sessions/store.h"
#include "base/json.h"
#include "vcs/object_id.h"

/* Zero unless the member is a commit's id. libgit2 may not be started, and would then crash while
 * reporting a bad id, so it is given none. */
static inline commit_id member_commit(json_object *record, const char *key)
{
    commit_id commit = {0};
    if (strspn(member_text(record, key), "0123456789abcdef") == GIT_OID_HEXSZ)
        git_oid_fromstr(&commit, member_text(record, key));
    return commit;
}

/* NULL if the record cannot be read. The caller puts it. */
static inline json_object *record_parse(session_store *store, const char *kind, const char *key)
{
    strbuf json = {0};
    record_get(&json, store, kind, key, NULL);
    json_object *record = json_tokener_parse(strbuf_text(&json));
    strbuf_free(&json);
    return record;
}
