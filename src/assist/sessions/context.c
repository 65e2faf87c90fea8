#include "assist/sessions/context.h"

#include <pwd.h>
#include <unistd.h>

#include "assist/sessions/sql.h"
#include "vcs/repository.h"

/* The sessions that the actor ?1 may read, with their access. ?2 is whether shares count. */
#define VISIBLE                                                                           \
    "WITH visible AS (SELECT *, iif(owner = ?1, 'owner', 'read') AS access FROM sessions" \
    " WHERE owner = ?1 OR (?2 AND id IN (SELECT session FROM shares WHERE user IN (?1, '*')))) "
#define VIEWER(self) context_actor(self), (int64_t)(self)->settings->multi_user_sessions
#define COLUMNS                                                                            \
    "id, host_session AS hostSessionId, title, owner, state, access,"                      \
    " created_at AS createdAt, updated_at AS updatedAt,"                                   \
    " (SELECT user FROM shares s WHERE session = visible.id AND s.access = 'handoff') AS " \
    "handoffTo"
#define IN_STATE " FROM visible WHERE iif(?3 = '', state != 'archived', state = ?3)"

static const char *system_user(arena *pool)
{
    struct passwd entry, *found = NULL;
    char strings[4096];
    getpwuid_r(getuid(), &entry, strings, sizeof strings, &found);
    return found ? arena_strdup(pool, slice_of(found->pw_name))
                 : arena_format(pool, "uid %u", getuid());
}

const char *context_actor(session_store *self)
{
    if (!self->actor && *self->settings->user)
        self->actor = self->settings->user;
    if (!self->actor && self->repository.git.top)
        self->actor = repository_setting(&self->repository.git, &self->pool, "user.name");
    if (!self->actor || !*self->actor)
        self->actor = system_user(&self->pool);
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

const char *context_find(session_store *self, const char *host_session)
{
    return sql_string(self, sql_query(self,
                                      VISIBLE "SELECT id FROM visible WHERE host_session = ?3 AND"
                                              " state = 'active' ORDER BY access, created_at DESC",
                                      "tit", VIEWER(self), host_session));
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

static void end_session(session_store *self, const char *id, const char *state)
{
    if (!sql_do(self, "UPDATE sessions SET state = ?2 WHERE id = ?1 AND state != ?2 RETURNING 1",
                "tt", id, state))
        session_refuse(self, CG_EREFUSED, "session %s is %s already", id, state);
    sql_do(self, "DELETE FROM shares WHERE session = ? AND access = 'handoff'", "t", id);
    context_log(self, id, state, NULL);
}

void context_close(session_store *self, const char *id)
{
    context_require(self, id, NEED_WRITE);
    end_session(self, id, "closed");
}

void context_archive(session_store *self, const char *id)
{
    context_require(self, id, NEED_OWNER);
    end_session(self, id, "archived");
}

static void require_sharing(session_store *self, const char *id, context_need need)
{
    if (!self->settings->multi_user_sessions)
        session_refuse(self, CG_EREFUSED, "sharing is turned off by `multiUserSessions`");
    context_require(self, id, need);
}

static void grant(session_store *self, const char *id, const char *user, const char *access)
{
    sql_do(self, "INSERT OR IGNORE INTO shares VALUES (?, ?, ?)", "ttt", id, user, access);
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
    grant(self, id, *user ? user : "*", "read");
    context_log(self, id, "shared", *user ? user : "*");
}

void context_offer(session_store *self, const char *id, const char *user)
{
    require_other_user(self, id, user);
    const char *waiting = sql_string(
        self, sql_query(self, "SELECT user FROM shares WHERE session = ? AND access = 'handoff'",
                        "t", id));
    if (waiting)
        session_refuse(self, CG_EREFUSED, "session %s is on offer to %s; revoke that first", id,
                       waiting);
    if (strcmp(user, "*") == 0)
        session_refuse(self, CG_EINVAL, "a hand-off goes to one user");
    grant(self, id, user, "handoff");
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

void context_write(session_store *self, strbuf *out, const char *id)
{
    jw_object(out, "session");
    sql_write_members(self, out,
                      sql_query(self, VISIBLE "SELECT " COLUMNS " FROM visible WHERE id = ?3",
                                "tit", VIEWER(self), id));
    jw_end_object(out);
}

void context_write_history(session_store *self, strbuf *out, const char *id)
{
    sql_write_rows(self, out, "shares",
                   sql_query(self,
                             "SELECT user, access FROM shares WHERE session = ? ORDER BY 1, 2", "t",
                             id));
    sql_write_rows(
        self, out, "audit",
        sql_query(self,
                  "SELECT at, actor, action, detail FROM events WHERE session = ? ORDER BY id", "t",
                  id));
}

void context_write_resume(session_store *self, strbuf *out, const char *id)
{
    jw_object(out, "resume");
    sql_write_members(
        self, out,
        sql_query(self,
                  "SELECT count(*) AS used, count(*) - count(memory) AS uncommitted,"
                  " (SELECT count(*) FROM memories WHERE session = ?1) AS memories,"
                  " (SELECT count(*) FROM pending_impact JOIN sessions USING (host_session)"
                  "  WHERE id = ?1 AND root = ?2 AND NOT " SQL_IMPACT_EXPIRED ") AS pendingReview"
                  " FROM used WHERE session = ?1",
                  "tt", id, self->root));
    sql_write_rows(
        self, out, "recentContext",
        sql_query(
            self,
            "SELECT uri, note FROM used WHERE session = ? ORDER BY used_at DESC, uri LIMIT 20", "t",
            id));
    jw_end_object(out);
}

void context_write_list(session_store *self, strbuf *out, const char *state, int64_t limit,
                        int64_t offset)
{
    jw_int(out, "total",
           sql_do(self, VISIBLE "SELECT count(*)" IN_STATE, "tit", VIEWER(self), state));
    jw_int(out, "offset", offset);
    sql_write_rows(self, out, "sessions",
                   sql_query(self,
                             VISIBLE "SELECT " COLUMNS IN_STATE
                                     " ORDER BY updated_at DESC, id LIMIT ?4 OFFSET ?5",
                             "titii", VIEWER(self), state, limit, offset));
}
