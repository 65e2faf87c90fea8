#include "assist/sessions/export.h"

#include "assist/codec.h"
#include "assist/sessions/context.h"
#include "assist/sessions/sql.h"
#include "system/file.h"

#define FORMAT "codegraph-ls-session"

enum {
    FORMAT_VERSION = 1,
    MAX_DOCUMENT_BYTES = 64 << 20,
};

/* The document's lists. ?1 is the session, and a column's name is that of its member. */
static const char *const exported_lists[][2] = {
    {"shares", "SELECT user, access FROM shares WHERE session = ? ORDER BY 1, 2"},
    {"audit", "SELECT at, actor, action, detail FROM events WHERE session = ? ORDER BY id"},
    {"used", "SELECT uri, note, used_at AS usedAt, memory, fingerprint, content FROM used"
             " WHERE session = ? ORDER BY uri"},
    {"memories", "SELECT id, author, notes, digest, created_at AS createdAt,"
                 " confirmed_at AS confirmedAt, deprecated_at AS deprecatedAt FROM memories"
                 " WHERE session = ? ORDER BY rowid"},
    {"anchors", "SELECT memory, uri, note, fingerprint, awaited FROM anchors"
                " WHERE memory IN (SELECT id FROM memories WHERE session = ?) ORDER BY 1, 2"},
};

/* Writes an object for each row, with a member for each column that is not NULL. */
static void encode_rows(session_store *self, strbuf *out, const char *key, sqlite3_stmt *row)
{
    while (sql_step(self, row))
        in_object(out, key)
            for (int i = 0; i < sqlite3_column_count(row); i++)
                if (sqlite3_column_type(row, i) != SQLITE_NULL)
                    jw_slice(out, sqlite3_column_name(row, i), database_bytes(row, i));
}

void session_export(session_store *self, strbuf *out, const char *id)
{
    context_require(self, id, NEED_READ);
    jw_string(out, "format", FORMAT);
    jw_int(out, "version", FORMAT_VERSION);
    sqlite3_stmt *row =
        sql_query(self,
                  "SELECT id, host_session AS hostSessionId, title, owner, state,"
                  " iif(owner = ?2, 'owner', 'read') AS access, created_at AS createdAt,"
                  " updated_at AS updatedAt, (SELECT user FROM shares s WHERE session = ?1"
                  " AND s.access = 'handoff') AS handoffTo FROM sessions WHERE id = ?1",
                  "tt", id, context_actor(self));
    encode_rows(self, out, "session", row);
    for (size_t i = 0; i < COUNT_OF(exported_lists); i++)
        in_array(out, exported_lists[i][0])
            encode_rows(self, out, NULL, sql_query(self, exported_lists[i][1], "t", id));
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

const char *session_import(session_store *self, const char *json)
{
    int64_t version =
        sql_do(self, "SELECT ?1 ->> 'version' WHERE ?1 ->> 'format' = '" FORMAT "'", "t", json);
    if (version < 1)
        session_refuse(self, CG_EINVAL, "this is not an exported session");
    if (version > FORMAT_VERSION)
        session_refuse(self, CG_EREFUSED, "the export is of a newer version; upgrade codegraph-ls");
    const char *id =
        sql_string(self, "SELECT ?1 ->> '$.session.id' AS id WHERE id != ''", "t", json);
    if (sql_do(self, "SELECT count(*) FROM sessions WHERE id = ?", "t", id))
        session_refuse(self, CG_EREFUSED, "session %s is here already", id);
    if (session_failed(self))
        return NULL;

    insert_rows(self, json, id);
    each_row(row, self, "SELECT id FROM memories WHERE session = ?", "t", id)
        memory_publish(self, sql_column(row, 0));
    context_log(self, id, "imported", NULL);
    return id;
}

const char *session_import_file(session_store *self, const char *name)
{
    const char *path = *name == '/' ? name : arena_format(&self->pool, "%s/%s", self->root, name);
    strbuf text = {0};
    cg_error cause;
    cg_status status = file_read_text(&text, path, MAX_DOCUMENT_BYTES, &cause);
    if (status != CG_OK)
        session_refuse(self, status, "%s: %s", path, cause.message);
    json_object *document = json_tokener_parse(strbuf_text(&text));
    if (!document)
        session_refuse(self, CG_EINVAL, "%s is not JSON", path);
    const char *id = session_import(self, json_object_to_json_string(document));
    json_object_put(document);
    strbuf_free(&text);
    return id;
}
