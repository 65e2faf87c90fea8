#include "assist/sessions/impact.h"

#include "assist/sessions/sql.h"

#define OF_SESSION " FROM pending_impact WHERE root = ?1 AND host_session = ?2"

void impact_record(session_store *self, const char *host_session, const char *path)
{
    sql_do(self, "REPLACE INTO pending_impact VALUES (?, ?, ?, " SQL_NOW ")", "ttt", self->root,
           host_session, path);
}

void impact_write(session_store *self, strbuf *out, const char *host_session, int64_t limit,
                  int64_t offset)
{
    sql_write_members(self, out,
                      sql_query(self,
                                "SELECT count(*) AS total, ?3 AS offset,"
                                " count(*) FILTER (WHERE NOT " SQL_IMPACT_EXPIRED ") AS pending,"
                                " count(*) FILTER (WHERE " SQL_IMPACT_EXPIRED
                                ") AS expired" OF_SESSION,
                                "tti", self->root, host_session, offset));
    sql_write_rows(self, out, "paths",
                   sql_query(self,
                             "SELECT path, iif(" SQL_IMPACT_EXPIRED
                             ", 'expired', 'pending') AS state,"
                             " recorded_at AS recordedAt" OF_SESSION
                             " ORDER BY state DESC, path LIMIT ?3 OFFSET ?4",
                             "ttii", self->root, host_session, limit, offset));
}

void impact_list(session_store *self, const char *host_session, string_vec *out)
{
    sqlite3_stmt *row =
        sql_query(self, "SELECT path" OF_SESSION " AND NOT " SQL_IMPACT_EXPIRED " ORDER BY path",
                  "tt", self->root, host_session);
    while (sql_step(self, row))
        vec_push(out, cg_strdup(sql_column(row, 0)));
}

void impact_clear(session_store *self, const char *host_session, const char *path)
{
    sql_do(self, "DELETE" OF_SESSION " AND path = ?3", "ttt", self->root, host_session, path);
}
