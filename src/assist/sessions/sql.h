/* sql.h: statements within a transaction of the session store. Private to sessions/.
 *
 * They run on store/database.h, but database_connect() and database_finish() must never be used
 * here, since those empty a damaged file. */
#pragma once

#include "assist/sessions/identity.h"
#include "assist/sessions/store.h"
#include "store/database.h"

struct session_store {
    database db;
    const config *settings;
    const char *root, *folder;
    identity repository;
    bool is_claimed; /* If not, the store's file is unknown, and `claim_error` says why. */
    cg_error claim_error;
    int timeout_ms;
    bool needs_vacuum; /* After this transaction. */
    const char *actor; /* NULL until it is asked for. */
    map fingerprints;  /* A cache for memory.c. */
    arena pool;        /* Lasts until the store is closed. */
};

/* Times are stored as this text, which sorts as they do. */
#define SQL_TIME(modifiers) "strftime('%Y-%m-%dT%H:%M:%fZ', 'now'" modifiers ")"
#define SQL_NOW SQL_TIME("")

/* A condition on a row of pending_impact. */
#define SQL_IMPACT_EXPIRED "recorded_at < " SQL_TIME(", '-24 hours'")

#define sql_query(self, ...) database_query(&(self)->db, __VA_ARGS__)
#define sql_do(self, ...) database_do(&(self)->db, __VA_ARGS__)
#define sql_step(self, statement) database_step(&(self)->db, statement)

/* Runs the statement that follows for each row of a query. It must not be left early. */
#define each_row(row, self, ...) \
    for (sqlite3_stmt *row = sql_query(self, __VA_ARGS__); sql_step(self, row);)

/* Valid until the next step. NULL reads as "". */
const char *sql_column(sqlite3_stmt *statement, int column);

/* The first column of the first row, in the store's pool. NULL if there is no row. */
#define sql_string(self, ...) sql_first_string(self, sql_query(self, __VA_ARGS__))
const char *sql_first_string(session_store *self, sqlite3_stmt *statement);

/* A column, copied into the store's pool. NULL stays NULL. */
const char *sql_copy(session_store *self, sqlite3_stmt *statement, int column);

/* Sixteen random hexadecimal digits. */
#define sql_new_id(self) sql_string(self, "SELECT lower(hex(randomblob(8)))", "")
