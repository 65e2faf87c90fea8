/* gc.c: marking the blobs that snapshots name, and sweeping the others. */
#include "store/gc.h"

#include "store/build.h"
#include "store/database.h"
#include "system/clock.h"
#include "system/folder.h"

enum {
    DAY_SECONDS = 24 * 60 * 60
};

static bool has_vanished(const char *path)
{
    return file_stat(path).kind == PATH_MISSING;
}

uint32_t database_drop_vanished(database *self)
{
    u64_vec gone = {0};
    sqlite3_stmt *row = database_query(self, "SELECT rowid, root, git_dir FROM snapshots", "");
    while (database_step(self, row))
        for (int column = 1; column <= 2; column++) {
            const char *folder = (const char *)sqlite3_column_text(row, column);
            if (!folder || has_vanished(folder))
                vec_push(&gone, sqlite3_column_int64(row, 0));
        }
    u64_vec_sort_unique(&gone);
    vec_each(id, &gone)
        database_do(self, "DELETE FROM snapshots WHERE rowid = ?", "i", *id);
    uint32_t count = gone.len;
    vec_free(&gone);
    return count;
}

static void mark(database *self, map *named)
{
    sqlite3_stmt *row = database_query(self, "SELECT checksum, record FROM snapshots", "");
    while (database_step(self, row)) {
        snapshot each = {0};
        database_snapshot(self, row, &each);
        vec_each(file, &each.linked)
            for (blob_kind kind = 0; kind < BLOB_KIND_COUNT; kind++)
                map_add(named, blob_name(kind, file->keys[kind]));
        snapshot_free(&each);
    }
}

typedef struct {
    int64_t id, bytes;
} orphan;

uint64_t database_sweep(database *self, bool lenient)
{
    map named = {0};
    mark(self, &named);

    VEC(orphan) orphans = {0};
    int64_t named_bytes = 0;
    sqlite3_stmt *row =
        database_query(self, "SELECT rowid, length(data), name FROM blobs ORDER BY rowid DESC", "");
    while (database_step(self, row)) {
        orphan each = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)};
        if (map_get(&named, sqlite3_column_int64(row, 2)))
            named_bytes += each.bytes;
        else
            vec_push(&orphans, each);
    }

    uint64_t removed = 0;
    int64_t allowance = lenient ? named_bytes / 2 : -1;
    vec_each(each, &orphans) {
        if ((allowance -= each->bytes) >= 0)
            continue;
        database_do(self, "DELETE FROM blobs WHERE rowid = ?", "i", each->id);
        removed++;
    }
    database_do(self, "UPDATE state SET epoch = random(), swept_bytes = ?", "i",
                database_size(self));
    vec_free(&orphans);
    map_free(&named);
    return removed;
}

static bool is_older_than_a_day(const char *path)
{
    file_info info = file_stat(path);
    return !info.problem && info.modified_ns + DAY_SECONDS * NS_PER_SECOND < clock_unix_ns();
}

/* A process that still has the database open notices, and makes a new one. */
static cg_status remove_database(gc_report *report, const char *path, cg_error *err)
{
    cg_error cause;
    if (file_remove(path, &cause) == CG_EIO)
        return cg_fail(err, CG_EIO, "cannot delete %s: %s", path, cause.message);
    char *journal = cg_format("%s-journal", path);
    file_remove(journal, NULL);
    free(journal);
    report->databases_removed++;
    return CG_OK;
}

static cg_status collect(gc_report *report, char *path, bool thorough, cg_error *err)
{
    if (!strstr(strrchr(path, '/'), store_build))
        return remove_database(report, path, err);

    database db = {.path = path};
    database_begin(&db);
    uint32_t snapshots = database_drop_vanished(&db);
    bool in_use = database_do(&db, "SELECT count(*) FROM snapshots", "");
    uint64_t blobs = thorough ? database_sweep(&db, false) : 0;
    cg_status status = database_finish(&db, err);
    if (status == CG_OK) {
        report->snapshots_removed += snapshots;
        report->blobs_removed += blobs;
    }
    if (status == CG_OK && in_use && thorough) {
        database_do(&db, "VACUUM", "");
        status = database_finish(&db, err);
    }
    database_disconnect(&db);
    bool is_useless = status == CG_ECORRUPT || (status == CG_OK && !in_use);
    return is_useless ? remove_database(report, path, err) : status;
}

static string_vec list_databases(const char *cache_folder)
{
    string_vec paths = {0};
    char *folder = cg_format("%s/" DATABASE_FOLDER, cache_folder);
    folder_list(folder, DATABASE_SUFFIX, &paths);
    free(folder);
    return paths;
}

cg_status store_gc(gc_report *out, const char *cache_folder, cg_error *err)
{
    *out = (gc_report){0};
    cg_status status = CG_OK;
    string_vec paths = list_databases(cache_folder);
    vec_each(path, &paths) {
        out->bytes_before += file_stat(*path).size;
        cg_status outcome = collect(out, *path, true, status == CG_OK ? err : NULL);
        status = status == CG_OK ? outcome : status;
        out->bytes_after += file_stat(*path).size;
    }
    string_vec_free(&paths);
    return status;
}

void store_gc_when_due(const char *cache_folder)
{
    char *stamp = cg_format("%s/" DATABASE_FOLDER "/gc.stamp", cache_folder);
    bool is_due = (has_vanished(stamp) || is_older_than_a_day(stamp)) &&
                  file_write(stamp, SLICE(""), 0, NULL) == CG_OK;
    free(stamp);
    if (!is_due)
        return;

    gc_report unused = {0};
    string_vec paths = list_databases(cache_folder);
    vec_each(path, &paths)
        if (is_older_than_a_day(*path))
            collect(&unused, *path, false, NULL);
    string_vec_free(&paths);
}
