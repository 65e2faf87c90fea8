#include "assist/sessions/transfer.h"

#include "assist/sessions/context.h"
#include "assist/sessions/memory.h"
#include "assist/sessions/sql.h"

#define FORMAT "codegraph-ls-session"

enum {
    FORMAT_VERSION = 1
};

void transfer_export(session_store *self, strbuf *out, const char *id)
{
    context_require(self, id, NEED_READ);
    jw_string(out, "format", FORMAT);
    jw_int(out, "version", FORMAT_VERSION);
    context_write(self, out, id);
    context_write_history(self, out, id);
    sql_write_rows(
        self, out, "used",
        sql_query(self,
                  "SELECT uri, note, used_at AS usedAt, memory, fingerprint, content FROM used"
                  " WHERE session = ? ORDER BY uri",
                  "t", id));
    sql_write_rows(
        self, out, "memories",
        sql_query(self,
                  "SELECT id, author, notes, digest, created_at AS createdAt, confirmed_at AS "
                  "confirmedAt,"
                  " deprecated_at AS deprecatedAt FROM memories WHERE session = ? ORDER BY rowid",
                  "t", id));
    sql_write_rows(
        self, out, "anchors",
        sql_query(self,
                  "SELECT memory, uri, note, fingerprint, awaited FROM anchors"
                  " WHERE memory IN (SELECT id FROM memories WHERE session = ?) ORDER BY 1, 2",
                  "t", id));
}

/* ?1 is the document and ?2 the session. The tables' constraints check what comes in, and an anchor
 * can join only a memory that came with it. */
static const char *const import_steps[] = {
    "INSERT INTO memories SELECT value ->> 'id', ?2, value ->> 'author', value ->> 'notes',"
    " value ->> 'digest', value ->> 'createdAt', value ->> 'confirmedAt', value ->> 'deprecatedAt'"
    " FROM json_each(?1, '$.memories')",
    "INSERT INTO anchors SELECT (SELECT id FROM memories WHERE id = value ->> 'memory'"
    " AND session = ?2), value ->> 'uri', value ->> 'note', value ->> 'fingerprint',"
    " value ->> 'awaited' FROM json_each(?1, '$.anchors')",
    "INSERT INTO used SELECT ?2, value ->> 'uri', value ->> 'note', value ->> 'usedAt',"
    " value ->> 'memory', value ->> 'fingerprint', value ->> 'content', NULL"
    " FROM json_each(?1, '$.used')",
    "INSERT INTO events SELECT NULL, ?2, value ->> 'at', value ->> 'actor', value ->> 'action',"
    " value ->> 'detail'"
    " FROM json_each(?1, '$.audit')",
};

static void insert_rows(session_store *self, const char *json, const char *id)
{
    sql_do(
        self,
        "INSERT INTO sessions SELECT ?2, s ->> 'hostSessionId', s ->> 'title', ?3, s ->> 'state',"
        " s ->> 'createdAt', s ->> 'updatedAt' FROM (SELECT ?1 -> 'session' AS s)",
        "ttt", json, id, context_actor(self));
    for (size_t i = 0; i < COUNT_OF(import_steps); i++)
        sql_do(self, import_steps[i], "tt", json, id);
    int code = sqlite3_errcode(self->db.handle);
    if (session_failed(self) && (code == SQLITE_CONSTRAINT || code == SQLITE_ERROR))
        self->db.status = cg_fail(&self->db.error, CG_EINVAL, "the export is damaged: %s",
                                  sqlite3_errmsg(self->db.handle));
}

const char *transfer_import(session_store *self, const char *json)
{
    int64_t version =
        sql_do(self, "SELECT ?1 ->> 'version' WHERE ?1 ->> 'format' = '" FORMAT "'", "t", json);
    if (version < 1)
        session_refuse(self, CG_EINVAL, "this is not an exported session");
    if (version > FORMAT_VERSION)
        session_refuse(self, CG_EREFUSED, "the export is of a newer version; upgrade codegraph-ls");
    const char *id = sql_string(
        self, sql_query(self, "SELECT ?1 ->> '$.session.id' AS id WHERE id != ''", "t", json));
    if (sql_do(self, "SELECT count(*) FROM sessions WHERE id = ?", "t", id))
        session_refuse(self, CG_EREFUSED, "session %s is here already", id);
    if (session_failed(self))
        return NULL;

    insert_rows(self, json, id);
    sqlite3_stmt *row = sql_query(self, "SELECT id FROM memories WHERE session = ?", "t", id);
    while (sql_step(self, row))
        memory_publish(self, sql_column(row, 0));
    context_log(self, id, "imported", NULL);
    return id;
}
