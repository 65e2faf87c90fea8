/* store.c: the session store's file, its versions and its records.
 *
 * The file has a rollback journal and is synced at each commit. A connection lasts for one
 * transaction, so a file that was replaced or migrated meanwhile is always seen in its current
 * state. */
#include <uv.h>

#include "assist/sessions/claims.h"
#include "assist/sessions/sql.h"
#include "system/clock.h"
#include "system/folder.h"
#include "system/lock.h"

enum {
    BUSY_TIMEOUT_MS = 30000,
    BUSY_POLL_MS = 2,
};

#define SET_ASIDE_SUFFIX ".damaged"

static const char version1[] = {
#include "assist/sessions/version1.sql.inc"
};

/* Script N takes a file from version N to N + 1, and sets its user_version. */
static const char *const migrations[] = {version1};

/* Rewrites the paths in `column` from the folder ?1 to the folder ?2. A path may be followed by a
 * line break and more text. */
#define REPOINT(table, column)                                                              \
    "UPDATE OR REPLACE " table " SET " column " = ?2 || substr(" column ", length(?1) + 1)" \
    " WHERE substr(" column " || '/', 1, length(?1) + 1) IN (?1 || '/', ?1 || char(10))"

/* Pending edits and conversations are kept by their worktree's path. */
static void follow_move(session_store *self, const char *old_path)
{
    static const char *const steps[] = {REPOINT("pending_impact", "root"),
                                        REPOINT("records", "key"),
                                        "UPDATE about SET repository = ?2"};
    session_begin(self, SESSION_WRITE);
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        sql_do(self, steps[i], "tt", old_path, self->repository.path);
    session_finish(self, NULL);
}

session_store *session_store_open(const config *settings, const char *root)
{
    session_store *self = cg_calloc(1, sizeof *self);
    *self = (session_store){.settings = settings, .root = root, .timeout_ms = BUSY_TIMEOUT_MS};
    self->repository = identity_of(&self->pool, root);
    char *state = config_state_folder(&settings->index);
    self->folder = arena_format(&self->pool, "%s/sessions", state);
    free(state);

    claim_result claimed;
    self->is_claimed = claim_store(&claimed, &self->pool, self->folder, &self->repository,
                                   &self->claim_error) == CG_OK;
    self->db.path = arena_format(&self->pool, "%s/%s" STORE_SUFFIX, self->folder,
                                 self->is_claimed ? claimed.store : "*");
    if (self->is_claimed && claimed.moved_from)
        follow_move(self, claimed.moved_from);
    return self;
}

void session_store_close(session_store *self)
{
    database_disconnect(&self->db);
    map_free(&self->fingerprints);
    arena_free(&self->pool);
    free(self);
}

const char *session_store_path(const session_store *self)
{
    return self->db.path;
}

uint64_t session_store_project_key(const session_store *self)
{
    slice root = slice_of(self->root), repository = slice_of(self->repository.path);
    if (!self->is_claimed)
        return hash_text(root);
    if (path_is_within(root, repository))
        root = slice_cut(root, repository.len, root.len);
    return hash_mix(hash_text(path_name(slice_of(self->db.path))), hash_text(root));
}

void session_store_set_timeout(session_store *self, int milliseconds)
{
    self->timeout_ms = milliseconds;
}

text_vec session_store_damaged_files(session_store *self)
{
    text_vec own = {0};
    string_vec all = {0};
    folder_list(self->folder, SET_ASIDE_SUFFIX, &all);
    string_vec_sort(&all);
    vec_each(path, &all)
        if (slice_starts_with(slice_of(*path), self->db.path))
            pool_push_format(&self->pool, &own, "%s", *path);
    string_vec_free(&all);
    return own;
}

bool session_failed(const session_store *self)
{
    return self->db.status != CG_OK;
}

void session_refuse(session_store *self, cg_status status, const char *format, ...)
{
    if (session_failed(self))
        return;
    va_list args;
    va_start(args, format);
    char *message = cg_vformat(format, args);
    va_end(args);
    self->db.status = cg_fail(&self->db.error, status, "%s", message);
    free(message);
}

/* A busy handler that polls. SQLite's own backs off to 100 ms, and would miss the short pauses
 * between the transactions of a long job. */
static int wait_for_lock(void *context, int tries)
{
    const session_store *self = context;
    uv_sleep(BUSY_POLL_MS);
    return tries < self->timeout_ms / BUSY_POLL_MS;
}

void session_yield(void)
{
    uv_sleep(5 * BUSY_POLL_MS);
}

static void connect_file(session_store *self)
{
    self->db.status = self->is_claimed
                          ? folder_make(self->folder, &self->db.error)
                          : cg_fail(&self->db.error, CG_EIO, "%s", self->claim_error.message);
    if (session_failed(self))
        return;
    int mode = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    database_check(&self->db, sqlite3_open_v2(self->db.path, &self->db.handle, mode, NULL));
    sqlite3_busy_handler(self->db.handle, wait_for_lock, self);
    sql_do(self, "PRAGMA foreign_keys = ON", "");
    sql_do(self, "PRAGMA secure_delete = ON", "");

    /* A commit is the journal's deletion. Less than EXTRA does not sync that, so after a power cut
     * the journal could be back, and undo the commit. */
    sql_do(self, "PRAGMA synchronous = EXTRA", "");
    sql_do(self, "PRAGMA fullfsync = ON", "");
}

/* Starts a transaction, and gives the number of migrations that the file has had. */
static uint32_t begin_versioned(session_store *self, session_intent intent)
{
    sql_do(self, intent == SESSION_WRITE ? "BEGIN IMMEDIATE" : "BEGIN", "");
    uint32_t version = sql_do(self, "PRAGMA user_version", "");
    if (version > COUNT_OF(migrations))
        session_refuse(self, CG_EREFUSED,
                       "the session store is of version %u and this program knows up to %zu; "
                       "upgrade codegraph-ls (%s is untouched)",
                       version, COUNT_OF(migrations), self->db.path);
    return version;
}

void session_begin(session_store *self, session_intent intent)
{
    connect_file(self);
    if (begin_versioned(self, intent) >= COUNT_OF(migrations))
        return;

    /* Another process may get there first, so the version is read again under the write lock. */
    sql_do(self, "ROLLBACK", "");
    uint32_t version = begin_versioned(self, SESSION_WRITE);
    for (uint32_t next = version; next < COUNT_OF(migrations) && !session_failed(self); next++)
        database_check(&self->db,
                       sqlite3_exec(self->db.handle, migrations[next], NULL, NULL, NULL));
    if (!version)
        sql_do(self, "INSERT INTO about VALUES (?)", "t", self->repository.path);
    sql_do(self, "COMMIT", "");
    begin_versioned(self, intent);
}

/* SQLite's integrity check decides, since a failed statement may be a fault in this program. */
static bool is_damaged(const char *path)
{
    sqlite3 *handle;
    sqlite3_stmt *statement = NULL;
    int code = sqlite3_open_v2(path, &handle, SQLITE_OPEN_READWRITE, NULL);
    sqlite3_busy_timeout(handle, BUSY_TIMEOUT_MS);
    if (code == SQLITE_OK)
        code = sqlite3_prepare_v2(handle, "PRAGMA integrity_check(1)", -1, &statement, NULL);
    if (code == SQLITE_OK)
        code = sqlite3_step(statement);
    bool damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB ||
                   (code == SQLITE_ROW && strcmp(sql_column(statement, 0), "ok") != 0);
    sqlite3_finalize(statement);
    sqlite3_close(handle);
    return damaged;
}

/* The folder's lock keeps a second process from renaming the new file that took its place. */
static void set_aside_if_damaged(session_store *self)
{
    descriptor lock;
    if (lock_take(&lock, self->folder, true, NULL) != CG_OK)
        return;
    long long now = (long long)clock_unix_ns(), second = NS_PER_SECOND;
    const char *aside = arena_format(&self->pool, "%s.%lld.%09lld" SET_ASIDE_SUFFIX, self->db.path,
                                     now / second, now % second);
    if (is_damaged(self->db.path) && file_rename(self->db.path, aside, NULL) == CG_OK)
        cg_error_set(&self->db.error,
                     "the session store was damaged and is kept as %s; the next request starts a "
                     "new one",
                     aside);
    lock_release(lock);
}

cg_status session_finish(session_store *self, cg_error *err)
{
    sql_do(self, "COMMIT", "");

    /* Free pages may hold older copies of what was erased, from before `secure_delete` was set. The
     * change is committed, so a failure here is not the transaction's. */
    if (self->needs_vacuum && !session_failed(self))
        sqlite3_exec(self->db.handle, "VACUUM", NULL, NULL, NULL);
    self->needs_vacuum = false;
    database_disconnect(&self->db); /* This rolls back what was not committed. */
    cg_status status = self->db.status;
    if (status == CG_ECORRUPT)
        set_aside_if_damaged(self);
    if (status != CG_OK)
        cg_error_set(err, "%s", self->db.error.message);
    self->db.status = CG_OK;
    return status;
}

cg_status record_put(session_store *self, const char *kind, const char *key, slice json,
                     uint32_t keep, cg_error *err)
{
    session_begin(self, SESSION_WRITE);
    sql_do(self, "REPLACE INTO records VALUES (?, ?, CAST(? AS TEXT), " SQL_NOW ")", "ttb", kind,
           key, json);
    sql_do(self,
           "DELETE FROM records WHERE rowid IN"
           " (SELECT rowid FROM records WHERE kind = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
           "ti", kind, (int64_t)keep);
    return session_finish(self, err);
}

cg_status record_get(strbuf *json, session_store *self, const char *kind, const char *key,
                     cg_error *err)
{
    session_begin(self, SESSION_READ);
    sqlite3_stmt *row =
        sql_query(self, "SELECT json FROM records WHERE kind = ? AND key = ?", "tt", kind, key);
    if (sql_step(self, row))
        strbuf_add(json, database_bytes(row, 0));
    else
        session_refuse(self, CG_ENOTFOUND, "there is no %s for %s", kind, key);
    return session_finish(self, err);
}
