/* database.c: the schema, and SQLite's calls with sticky errors.
 *
 * The file has a rollback journal and is never synced. Blobs are appended, so they are written
 * once, where a write-ahead log would write them twice. A killed process is rolled back as usual;
 * after a power cut the checksums tell, and the index is only a cache. */
#include "store/database.h"

#include <stdarg.h>

#include "base/path.h"
#include "system/folder.h"

enum {
    BUSY_TIMEOUT_MS = 10000
};

static const char settings[] = "PRAGMA page_size = 8192;"
                               "PRAGMA journal_mode = TRUNCATE;"
                               "PRAGMA synchronous = OFF;"
                               "PRAGMA secure_delete = OFF;";

/* A blob's `data` is an LZ4 block that gives `size` bytes. `epoch` changes whenever a blob is
 * deleted, and `swept_bytes` is the file's size after the last sweep. */
static const char schema[] =
    "BEGIN IMMEDIATE;"
    "CREATE TABLE IF NOT EXISTS blobs (name INTEGER UNIQUE, checksum INTEGER, size INTEGER,"
    "  data BLOB);"
    "CREATE TABLE IF NOT EXISTS snapshots (root TEXT PRIMARY KEY, git_dir TEXT, subfolder TEXT,"
    "  checksum INTEGER, record BLOB);"
    "CREATE TABLE IF NOT EXISTS state AS SELECT random() AS epoch, 0 AS swept_bytes;"
    "PRAGMA user_version = 1;"
    "COMMIT;";

/* Our statements are valid, so SQLITE_ERROR means that the tables are not ours. */
static bool means_damage(int code)
{
    return code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR;
}

/* SQLite reports a read that fails as a malformed file, and only the file's own errno tells. */
bool database_check(database *self, int code)
{
    if (self->status != CG_OK || code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return self->status == CG_OK;
    int cause = 0;
    if (self->handle && (code == SQLITE_IOERR || means_damage(code)))
        sqlite3_file_control(self->handle, "main", SQLITE_FCNTL_LAST_ERRNO, &cause);
    if (cause)
        code = SQLITE_IOERR;
    else if (code == SQLITE_IOERR || code == SQLITE_CANTOPEN)
        cause = sqlite3_system_errno(self->handle);
    self->status = cg_fail(&self->error, means_damage(code) ? CG_ECORRUPT : CG_EIO, "%s: %s%s%s",
                           self->path, cause ? sqlite3_errstr(code) : sqlite3_errmsg(self->handle),
                           cause ? ": " : "", cause ? strerror(cause) : "");
    return false;
}

static void run_script(database *self, const char *script)
{
    if (self->status == CG_OK)
        database_check(self, sqlite3_exec(self->handle, script, NULL, NULL, NULL));
}

static bool has_moved(const database *self)
{
    int moved = 0;
    sqlite3_file_control(self->handle, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved;
}

void database_connect(database *self)
{
    if (self->handle && !has_moved(self) && !sqlite3_db_readonly(self->handle, "main"))
        return;
    database_disconnect(self);
    char *folder = cg_strndup(self->path, path_folder(slice_of(self->path)).len);
    self->status = folder_make(folder, &self->error);
    free(folder);

    int mode = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (self->status == CG_OK &&
        database_check(self, sqlite3_open_v2(self->path, &self->handle, mode, NULL)))
        sqlite3_busy_timeout(self->handle, BUSY_TIMEOUT_MS);
    run_script(self, settings);
    if (!database_do(self, "PRAGMA user_version", ""))
        run_script(self, schema);
}

void database_disconnect(database *self)
{
    /* Only our statements are finalised: a virtual table has statements of its own on the
     * connection. */
    for (uint32_t i = 0; i < self->statements.cap; i++)
        sqlite3_finalize((sqlite3_stmt *)(uintptr_t)self->statements.entries[i].value);
    map_free(&self->statements);
    sqlite3_close(self->handle);
    self->handle = NULL;
}

sqlite3_stmt *database_query(database *self, const char *sql, const char *types, ...)
{
    if (self->status != CG_OK)
        return NULL;
    sqlite3_stmt *statement = map_get_pointer(&self->statements, (uintptr_t)sql);
    if (!statement) {
        if (!database_check(self, sqlite3_prepare_v2(self->handle, sql, -1, &statement, NULL)))
            return NULL;
        map_put_pointer(&self->statements, (uintptr_t)sql, statement);
    }

    va_list args;
    va_start(args, types);
    for (int at = 1; *types; types++, at++) {
        if (*types == 'i') {
            database_check(self, sqlite3_bind_int64(statement, at, va_arg(args, int64_t)));
        } else if (*types == 't') {
            database_check(
                self, sqlite3_bind_text(statement, at, va_arg(args, char *), -1, SQLITE_STATIC));
        } else {
            slice bytes = va_arg(args, slice);
            database_check(self,
                           sqlite3_bind_blob64(statement, at, bytes.ptr, bytes.len, SQLITE_STATIC));
        }
    }
    va_end(args);
    return statement;
}

bool database_step(database *self, sqlite3_stmt *statement)
{
    int code = self->status == CG_OK ? sqlite3_step(statement) : SQLITE_DONE;
    if (code == SQLITE_ROW)
        return true;
    database_check(self, code);
    sqlite3_reset(statement);
    return false;
}

int64_t database_run(database *self, sqlite3_stmt *statement)
{
    if (!database_step(self, statement))
        return 0;
    int64_t value = sqlite3_column_int64(statement, 0);
    sqlite3_reset(statement);
    return value;
}

slice database_bytes(sqlite3_stmt *statement, int column)
{
    const char *bytes = sqlite3_column_blob(statement, column);
    return (slice){bytes ? bytes : "", sqlite3_column_bytes(statement, column)};
}

void database_begin(database *self)
{
    if (self->handle && !sqlite3_get_autocommit(self->handle))
        database_finish(self, NULL);
    database_connect(self);
    database_do(self, "BEGIN IMMEDIATE", "");
}

void database_condemn(database *self, const char *why)
{
    if (self->status == CG_OK)
        self->status = cg_fail(&self->error, CG_ECORRUPT, "%s: %s", self->path, why);
}

/* Empties the file in place, under SQLite's own locks, so that other processes see it happen. */
static void empty_file(database *self)
{
    database_disconnect(self);
    if (sqlite3_open_v2(self->path, &self->handle, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK)
        return;
    sqlite3_busy_timeout(self->handle, BUSY_TIMEOUT_MS);
    sqlite3_db_config(self->handle, SQLITE_DBCONFIG_RESET_DATABASE, 1, NULL);
    sqlite3_exec(self->handle, "VACUUM", NULL, NULL, NULL);
}

cg_status database_finish(database *self, cg_error *err)
{
    if (self->handle && !sqlite3_get_autocommit(self->handle))
        database_do(self, "COMMIT", "");
    cg_status status = self->status;
    if (status == CG_OK)
        return CG_OK;

    cg_error_set(err, "%s", self->error.message);
    if (status == CG_ECORRUPT)
        empty_file(self);
    database_disconnect(self); /* Closing rolls the transaction back. */
    self->status = CG_OK;
    return status;
}

bool database_snapshot(database *self, sqlite3_stmt *statement, snapshot *out)
{
    slice record = database_bytes(statement, 1);
    if (sqlite3_column_int64(statement, 0) == checksum_of(record, 0) &&
        snapshot_decode(out, record, NULL) == CG_OK)
        return true;
    database_condemn(self, "a snapshot is damaged");
    return false;
}

int64_t database_size(database *self)
{
    int64_t pages = database_do(self, "PRAGMA page_count", "");
    pages -= database_do(self, "PRAGMA freelist_count", "");
    return pages * database_do(self, "PRAGMA page_size", "");
}
