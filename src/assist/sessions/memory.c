#include "assist/sessions/memory.h"

#include <inttypes.h>

#include "assist/sessions/context.h"
#include "assist/sessions/sql.h"
#include "assist/sessions/texts.h"

/* Many memories share an anchor, so fingerprints are cached until the store is closed. */
static const char *fingerprint_of(session_store *self, const view *v, const char *uri)
{
    uint64_t key = hash_mix(graph_revision(view_graph(v)), hash_text(slice_of(uri)));
    const char *known = map_get_pointer(&self->fingerprints, key);
    resource r;
    if (!known) {
        known = resource_parse(&r, uri) ? resource_fingerprint(&self->pool, v, r) : NULL;
        if (!view_is_outdated(v))
            map_put_pointer(&self->fingerprints, key, known ? known : "");
    }
    return known && *known ? known : NULL;
}

static const char *content_of(session_store *self, const char *uri)
{
    resource r;
    return resource_parse(&r, uri) ? resource_content(&self->pool, self->root, self->settings, r)
                                   : NULL;
}

static bool has_content(session_store *self, const char *uri, const char *content)
{
    const char *now = content_of(self, uri);
    return now && strcmp(now, content) == 0;
}

void memory_record_use(session_store *self, const view *v, const char *session, const char *uri,
                       const char *note)
{
    sql_do(self,
           "INSERT INTO used VALUES (?, ?, nullif(?, ''), " SQL_NOW ", NULL, ?, ?, NULL)"
           " ON CONFLICT DO UPDATE SET note = coalesce(excluded.note, note), memory = NULL,"
           " used_at = excluded.used_at, fingerprint = ?4, content = ?5",
           "ttttt", session, uri, note, fingerprint_of(self, v, uri), content_of(self, uri));
    sql_do(self, "UPDATE sessions SET updated_at = " SQL_NOW " WHERE id = ?", "t", session);
}

#define ANCHOR_COLUMNS "uri, note, fingerprint, awaited"
#define UNCOMMITTED " FROM used WHERE session = ?1 AND memory IS NULL"

/* `anchors` has ANCHOR_COLUMNS. The digest covers their fingerprints, so the same notes on changed
 * code make a new memory. */
static const char *digest_of(session_store *self, const char *notes, sqlite3_stmt *anchors)
{
    uint64_t digest = hash_content(slice_of(notes), 0).low;
    while (sql_step(self, anchors))
        for (int column = 0; column < sqlite3_column_count(anchors); column++)
            digest = hash_content(database_bytes(anchors, column), digest).low;
    return arena_format(&self->pool, "%016" PRIx64, digest);
}

/* Sets a memory's fingerprints from `v`. With `only_awaited`, it sets just those whose file still
 * has the content that it had at the commit, since nobody has confirmed a later change. */
static void set_anchors(session_store *self, const view *v, const char *id, bool only_awaited)
{
    each_row(row, self, "SELECT uri, awaited FROM anchors WHERE memory = ?", "t", id) {
        const char *uri = sql_column(row, 0), *awaited = sql_column(row, 1);
        if (!only_awaited || (*awaited && has_content(self, uri, awaited)))
            sql_do(self, "UPDATE anchors SET fingerprint = ? WHERE memory = ? AND uri = ?", "ttt",
                   fingerprint_of(self, v, uri), id, uri);
    }
    sql_do(self, "UPDATE anchors SET awaited = NULL WHERE memory = ?", "t", id);

    const char *notes = sql_string(self, "SELECT notes FROM memories WHERE id = ?", "t", id);
    sqlite3_stmt *row = sql_query(
        self, "SELECT " ANCHOR_COLUMNS " FROM anchors WHERE memory = ? ORDER BY uri", "t", id);
    sql_do(self, "UPDATE memories SET digest = ? WHERE id = ?", "tt",
           digest_of(self, notes ? notes : "", row), id);
}

#define AWAITING " FROM anchors WHERE awaited IS NOT NULL"

int64_t memory_backlog(session_store *self)
{
    return sql_do(self, "SELECT count(DISTINCT memory)" AWAITING, "");
}

void memory_anchor_backlog(session_store *self, const view *v)
{
    for (const char *id; (id = sql_string(self, "SELECT memory" AWAITING, ""));)
        set_anchors(self, v, id, true);
}

static void note_edits_since_use(session_store *self, const char *session)
{
    each_row(row, self, "SELECT uri" UNCOMMITTED, "t", session)
        sql_do(self, "UPDATE used SET awaited = nullif(?, content) WHERE session = ? AND uri = ?",
               "ttt", content_of(self, sql_column(row, 0)), session, sql_column(row, 0));
}

void memory_publish(session_store *self, const char *id)
{
    const char *body =
        sql_string(self,
                   "SELECT notes || coalesce((SELECT char(10) || group_concat(char(10) || '- ' ||"
                   " uri || coalesce(': ' || note, ''), '') FROM anchors WHERE memory = ?1), '')"
                   " FROM memories WHERE id = ?1",
                   "t", id);
    if (body)
        texts_put(self, (resource){FOLDER_MEMORIES, id}, slice_trim(slice_of(body)));
}

const char *memory_commit(session_store *self, const char *session, const char *notes, bool *is_new)
{
    context_require(self, session, NEED_WRITE);
    note_edits_since_use(self, session);
    const char *digest = digest_of(
        self, notes,
        sql_query(self, "SELECT " ANCHOR_COLUMNS UNCOMMITTED " ORDER BY uri", "t", session));
    int64_t fresh = sql_do(self, "SELECT count(*)" UNCOMMITTED, "t", session);
    const char *id =
        sql_string(self,
                   "SELECT id FROM memories WHERE session = ?1 AND deprecated_at IS NULL AND"
                   " (digest = ?2 OR (NOT ?3 AND ?4 IN ('', notes))) ORDER BY rowid DESC",
                   "ttit", session, digest, fresh, notes);
    *is_new = !id;
    if (!id && !fresh && !*notes)
        session_refuse(self, CG_EINVAL,
                       "there is nothing to commit: record used context, or give `notes`");
    if (!id) {
        id = sql_new_id(self);
        sql_do(self, "INSERT INTO memories VALUES (?, ?, ?, ?, ?, " SQL_NOW ", NULL, NULL)",
               "ttttt", id, session, context_actor(self), notes, digest);
        sql_do(self, "INSERT INTO anchors SELECT ?2, " ANCHOR_COLUMNS UNCOMMITTED, "tt", session,
               id);
        memory_publish(self, id);
        context_log(self, session, "committed", id);
    }
    sql_do(self, "UPDATE used SET memory = ? WHERE session = ? AND memory IS NULL", "tt", id,
           session);
    return id;
}

/* A memory outlives its session, so the session need not be active. */
void memory_begin_change(session_store *self, const char *id, const char *action)
{
    const char *session = sql_string(self, "SELECT session FROM memories WHERE id = ?", "t", id);
    if (!session)
        session_refuse(self, CG_ENOTFOUND, "there is no memory %s", id);
    context_require(self, session, NEED_OWNER);
    context_log(self, session, action, id);
}

void memory_confirm(session_store *self, const view *v, const char *id)
{
    memory_begin_change(self, id, "memory_confirmed");
    sql_do(self,
           "UPDATE memories SET confirmed_at = " SQL_NOW ", deprecated_at = NULL WHERE id = ?", "t",
           id);
    set_anchors(self, v, id, false);
}

void memory_deprecate(session_store *self, const char *id)
{
    memory_begin_change(self, id, "memory_deprecated");
    sql_do(self, "UPDATE memories SET deprecated_at = " SQL_NOW " WHERE id = ?", "t", id);
}

memory_state memory_state_of(session_store *self, const view *v, const char *id)
{
    if (sql_do(self, "SELECT deprecated_at IS NOT NULL FROM memories WHERE id = ?", "t", id))
        return (memory_state){MEMORY_DEPRECATED, "it was deprecated; do not rely on it"};
    memory_state state = {MEMORY_CURRENT, NULL};
    sqlite3_stmt *row = sql_query(
        self, "SELECT " ANCHOR_COLUMNS " FROM anchors WHERE memory = ? AND fingerprint IS NOT NULL",
        "t", id);
    while (!state.warning && sql_step(self, row)) {
        const char *uri = sql_column(row, 0), *awaited = sql_column(row, 3);
        if (*awaited && has_content(self, uri, awaited))
            continue;
        const char *now = fingerprint_of(self, v, uri);
        if (!now || strcmp(now, sql_column(row, 2)) != 0)
            state = (memory_state){MEMORY_NEEDS_REVIEW,
                                   arena_format(&self->pool, "it may be outdated: %s %s", uri,
                                                now ? "has changed" : "is gone")};
    }
    sqlite3_reset(row);
    return state;
}

memory_summary_vec memory_list_recent(session_store *self, const view *v, const char *session)
{
    memory_summary_vec recent = {0};
    each_row(row, self,
             "SELECT id, substr(notes, 1, 400) FROM memories WHERE session = ?"
             " ORDER BY rowid DESC LIMIT 5",
             "t", session) {
        const char *id = sql_copy(self, row, 0);
        pool_push(&self->pool, &recent,
                  (memory_summary){id, sql_copy(self, row, 1), memory_state_of(self, v, id)});
    }
    return recent;
}
