/* sql.c: rows as strings and as JSON. */
#include "assist/sessions/sql.h"

const char *sql_column(sqlite3_stmt *statement, int column)
{
    const char *text = (const char *)sqlite3_column_text(statement, column);
    return text ? text : "";
}

const char *sql_string(session_store *self, sqlite3_stmt *statement)
{
    if (!sql_step(self, statement))
        return NULL;
    const char *text = arena_strdup(&self->pool, database_bytes(statement, 0));
    sqlite3_reset(statement);
    return text;
}

static void write_columns(strbuf *out, sqlite3_stmt *row)
{
    for (int i = 0; i < sqlite3_column_count(row); i++) {
        if (sqlite3_column_type(row, i) == SQLITE_INTEGER)
            jw_int(out, sqlite3_column_name(row, i), sqlite3_column_int64(row, i));
        else if (sqlite3_column_type(row, i) != SQLITE_NULL)
            jw_slice(out, sqlite3_column_name(row, i), database_bytes(row, i));
    }
}

void sql_write_members(session_store *self, strbuf *out, sqlite3_stmt *statement)
{
    if (sql_step(self, statement))
        write_columns(out, statement);
    sqlite3_reset(statement);
}

void sql_write_rows(session_store *self, strbuf *out, const char *key, sqlite3_stmt *statement)
{
    jw_array(out, key);
    while (sql_step(self, statement)) {
        jw_object(out, NULL);
        write_columns(out, statement);
        jw_end_object(out);
    }
    jw_end_array(out);
}

const char *sql_new_id(session_store *self)
{
    return sql_string(self, sql_query(self, "SELECT lower(hex(randomblob(8)))", ""));
}
