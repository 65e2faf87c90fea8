#include "assist/sessions/sql.h"

const char *sql_column(sqlite3_stmt *statement, int column)
{
    const char *text = (const char *)sqlite3_column_text(statement, column);
    return text ? text : "";
}

const char *sql_first_string(session_store *self, sqlite3_stmt *statement)
{
    if (!sql_step(self, statement))
        return NULL;
    const char *text = arena_strdup(&self->pool, database_bytes(statement, 0));
    sqlite3_reset(statement);
    return text;
}

const char *sql_copy(session_store *self, sqlite3_stmt *statement, int column)
{
    bool is_null = sqlite3_column_type(statement, column) == SQLITE_NULL;
    return is_null ? NULL : arena_strdup(&self->pool, database_bytes(statement, column));
}
