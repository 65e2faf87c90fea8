#include "assist/sessions/context.h"

#include "assist/sessions/sql.h"
#include "system/user.h"
#include "vcs/repository.h"

/* The sessions that the actor ?1 may read, with their access. ?2 is whether shares count. */
#define VISIBLE                                                                           \
    "WITH visible AS (SELECT *, iif(owner = ?1, 'owner', 'read') AS access FROM sessions" \
    " WHERE owner = ?1 OR (?2 AND id IN (SELECT session FROM shares WHERE user IN (?1, '*')))) "
#define VIEWER(self) context_actor(self), (int64_t)(self)->settings->multi_user_sessions
#define COLUMNS                                                                         \
    "id, title, owner, created_at, updated_at, host_session,"                           \
    " (SELECT user FROM shares s WHERE session = visible.id AND s.access = 'handoff')," \
    " state, owner = ?1"
#define IN_STATE " FROM visible WHERE iif(?3 IS NULL, state != 'archived', state = ?3)"

const char *const context_state_names[] = {"active", "closed", "archived"};

const char *context_actor(session_store *self)
{
    if (!self->actor && *self->settings->user)
        self->actor = self->settings->user;
    if (!self->actor && self->repository.git.top)
        self->actor = repository_setting(&self->repository.git, &self->pool, "user.name");
    if (!self->actor || !*self->actor)
        self->actor = user_name(&self->pool);
    return self->actor;
}

void context_require(session_store *self, const char *id, context_need need)
{
    sqlite3_stmt *row = sql_query(self,
                                  VISIBLE "SELECT owner, state, id IN (SELECT id FROM visible WHERE"
                                          " id = ?3) FROM sessions WHERE id = ?3",
                                  "tit", VIEWER(self), id);
    if (!sql_step(self, row)) {
        session_refuse(self, CG_ENOTFOUND, "there is no session %s", id);
        return;
    }
    const char *owner = sql_column(row, 0), *state = sql_column(row, 1);
    if (!sqlite3_column_int(row, 2))
        session_refuse(self, CG_EREFUSED, "session %s belongs to %s and is not shared with %s", id,
                       owner, self->actor);
    if (need & NEED_OWNER && strcmp(owner, self->actor) != 0)
        session_refuse(self, CG_EREFUSED,
                       "session %s is read-only for %s; only its owner, %s, writes", id,
                       self->actor, owner);
    if (need & NEED_ACTIVE && strcmp(state, "active") != 0)
        session_refuse(self, CG_EREFUSED, "session %s is %s; open a new one", id, state);
    sqlite3_reset(row);
}

void context_log(session_store *self, const char *id, const char *action, const char *detail)
{
    sql_do(self, "INSERT INTO events VALUES (NULL, ?, " SQL_NOW ", ?, ?, nullif(?, ''))", "tttt",
           id, context_actor(self), action, detail);
    sql_do(self, "UPDATE sessions SET updated_at = " SQL_NOW " WHERE id = ?", "t", id);
}

const char *context_create(session_store *self, const char *host_session, const char *title)
{
    const char *id = sql_new_id(self);
    sql_do(self,
           "INSERT INTO sessions VALUES (?, nullif(?, ''), ?, ?, 'active', " SQL_NOW ", " SQL_NOW
           ")",
           "tttt", id, host_session, title, context_actor(self));
    context_log(self, id, "opened", NULL);
    return id;
}

static void end_session(session_store *self, const char *id, context_state end)
{
    const char *state = context_state_names[end];
    if (!sql_do(self, "UPDATE sessions SET state = ?2 WHERE id = ?1 AND state != ?2 RETURNING 1",
                "tt", id, state))
        session_refuse(self, CG_EREFUSED, "session %s is %s already", id, state);
    sql_do(self, "DELETE FROM shares WHERE session = ? AND access = 'handoff'", "t", id);
    context_log(self, id, state, NULL);
}

void context_close(session_store *self, const char *id)
{
    context_require(self, id, NEED_WRITE);
    end_session(self, id, CONTEXT_CLOSED);
}

void context_archive(session_store *self, const char *id)
{
    context_require(self, id, NEED_OWNER);
    end_session(self, id, CONTEXT_ARCHIVED);
}

static void require_sharing(session_store *self, const char *id, context_need need)
{
    if (!self->settings->multi_user_sessions)
        session_refuse(self, CG_EREFUSED, "sharing is turned off by `multiUserSessions`");
    context_require(self, id, need);
}

static void require_other_user(session_store *self, const char *id, const char *user)
{
    require_sharing(self, id, NEED_WRITE);
    if (strcmp(user, context_actor(self)) == 0)
        session_refuse(self, CG_EINVAL, "%s owns session %s already", user, id);
}

void context_share(session_store *self, const char *id, const char *user)
{
    require_other_user(self, id, user);
    sql_do(self, "INSERT OR IGNORE INTO shares VALUES (?, ?, 'read')", "tt", id,
           *user ? user : "*");
    context_log(self, id, "shared", *user ? user : "*");
}

void context_offer(session_store *self, const char *id, const char *user)
{
    require_other_user(self, id, user);
    const char *waiting = sql_string(
        self, "SELECT user FROM shares WHERE session = ? AND access = 'handoff'", "t", id);
    if (waiting)
        session_refuse(self, CG_EREFUSED, "session %s is on offer to %s; revoke that first", id,
                       waiting);
    if (strcmp(user, "*") == 0)
        session_refuse(self, CG_EINVAL, "a hand-off goes to one user");
    sql_do(self, "INSERT OR IGNORE INTO shares VALUES (?, ?, 'handoff')", "tt", id, user);
    context_log(self, id, "handoff_offered", user);
}

void context_answer_offer(session_store *self, const char *id, bool accept)
{
    require_sharing(self, id, NEED_ACTIVE);
    const char *actor = context_actor(self);
    if (!sql_do(
            self,
            "DELETE FROM shares WHERE session = ? AND user = ? AND access = 'handoff' RETURNING 1",
            "tt", id, actor))
        session_refuse(self, CG_EREFUSED, "session %s is not on offer to %s", id, actor);
    if (accept) {
        sql_do(self,
               "INSERT OR IGNORE INTO shares SELECT id, owner, 'read' FROM sessions WHERE id = ?",
               "t", id);
        sql_do(self, "DELETE FROM shares WHERE session = ? AND user = ?", "tt", id, actor);
        sql_do(self, "UPDATE sessions SET owner = ? WHERE id = ?", "tt", actor, id);
    }
    context_log(self, id, accept ? "handoff_accepted" : "handoff_rejected", NULL);
}

void context_revoke(session_store *self, const char *id, const char *user)
{
    context_require(self, id, NEED_OWNER);
    if (!sql_do(self, "DELETE FROM shares WHERE session = ?1 AND ?2 IN ('', user) RETURNING 1",
                "tt", id, user))
        session_refuse(self, CG_ENOTFOUND, "session %s is not shared with %s", id,
                       *user ? user : "anyone");
    context_log(self, id, "revoked", user);
}

/* `row` has COLUMNS. */
static context_session read_session(session_store *self, sqlite3_stmt *row)
{
    return (context_session){sql_copy(self, row, 0),
                             sql_copy(self, row, 1),
                             sql_copy(self, row, 2),
                             sql_copy(self, row, 3),
                             sql_copy(self, row, 4),
                             sql_copy(self, row, 5),
                             sql_copy(self, row, 6),
                             .state = INDEX_OF(sql_column(row, 7), context_state_names),
                             .is_owned = sqlite3_column_int(row, 8)};
}

context_session context_get(session_store *self, const char *id)
{
    context_session found = {0};
    each_row(row, self, VISIBLE "SELECT " COLUMNS " FROM visible WHERE id = ?3", "tit",
             VIEWER(self), id)
        found = read_session(self, row);
    return found;
}

context_history context_history_of(session_store *self, const char *id)
{
    context_history found = {0};
    each_row(row, self,
             "SELECT user, access = 'handoff' FROM shares WHERE session = ? ORDER BY user, access",
             "t", id)
        pool_push(&self->pool, &found.shares,
                  (context_share_entry){sql_copy(self, row, 0), sqlite3_column_int(row, 1)});
    each_row(row, self,
             "SELECT at, actor, action, detail FROM events WHERE session = ? ORDER BY id", "t", id)
        pool_push(&self->pool, &found.events,
                  (context_event){sql_copy(self, row, 0), sql_copy(self, row, 1),
                                  sql_copy(self, row, 2), sql_copy(self, row, 3)});
    return found;
}

context_status context_status_of(session_store *self, const view *v, const char *id)
{
    context_status found = {
        .session = context_get(self, id),
        .used = sql_do(self, "SELECT count(*) FROM used WHERE session = ?", "t", id),
        .uncommitted =
            sql_do(self, "SELECT count(*) FROM used WHERE session = ? AND memory IS NULL", "t", id),
        .memories = sql_do(self, "SELECT count(*) FROM memories WHERE session = ?", "t", id),
        .pending_edits =
            sql_do(self,
                   "SELECT count(*) FROM pending_impact JOIN sessions USING (host_session)"
                   " WHERE id = ? AND root = ? AND NOT " SQL_IMPACT_EXPIRED,
                   "tt", id, self->root),
        .recent_memories = memory_list_recent(self, v, id),
    };
    each_row(row, self,
             "SELECT uri, note FROM used WHERE session = ? ORDER BY used_at DESC, uri LIMIT 20",
             "t", id)
        pool_push(&self->pool, &found.recent_context,
                  (used_context){sql_copy(self, row, 0), sql_copy(self, row, 1)});
    return found;
}

context_status context_open(session_store *self, const view *v, const char *id,
                            const char *host_session, const char *title)
{
    if (!*id)
        id =
            sql_string(self,
                       VISIBLE "SELECT id FROM visible WHERE host_session = ?3 AND state = 'active'"
                               " ORDER BY access, created_at DESC",
                       "tit", VIEWER(self), host_session);
    if (id)
        context_require(self, id, NEED_ACTIVE);
    context_status opened =
        context_status_of(self, v, id ? id : context_create(self, host_session, title));
    opened.is_reconnected = id;
    return opened;
}

context_session_vec context_list(session_store *self, context_state state, int64_t limit,
                                 int64_t offset, int64_t *total)
{
    const char *name = state == CONTEXT_UNARCHIVED ? NULL : context_state_names[state];
    *total = sql_do(self, VISIBLE "SELECT count(*)" IN_STATE, "tit", VIEWER(self), name);
    context_session_vec found = {0};
    each_row(row, self,
             VISIBLE "SELECT " COLUMNS IN_STATE " ORDER BY updated_at DESC, id LIMIT ?4 OFFSET ?5",
             "titii", VIEWER(self), name, limit, offset)
        pool_push(&self->pool, &found, read_session(self, row));
    return found;
}
