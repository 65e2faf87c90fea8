/* store.c: reading and writing blobs and snapshots.
 *
 * The graph calls in here to load a blob, perhaps under a lock of its own, so nothing here calls
 * the graph while it holds the store's lock. */
#include "store/store.h"

#include <inttypes.h>
#include <lz4.h>
#include <uv.h>

#include "store/build.h"
#include "store/database.h"
#include "system/file.h"

enum {
    MAX_SAVE_ATTEMPTS = 3,
    MAX_BLOBS_PER_WRITE = 4096,
    MIN_GARBAGE_BYTES = 4 << 20,
};

struct store {
    blob_reader reader; /* First, so that it leads back to the store. */
    store_owner owner;
    bool is_shared;
    store *shared;   /* Optional. */
    uv_mutex_t lock; /* Guards the rest. */
    database db;

    /* Blobs that were there in `epoch`, so that a save need not ask for each. */
    map present;
    int64_t epoch;
};

static bool belongs_in(const store *self, const stored_file *file, blob_kind kind)
{
    return self->is_shared == (kind == BLOB_FACTS && path_is_installed(file->path));
}

static void need_connection(store *self)
{
    if (!self->db.handle)
        database_connect(&self->db);
}

/* Within a transaction: forgets what is present if a blob may have been deleted. */
static void check_epoch(store *self)
{
    int64_t before = self->epoch;
    self->epoch = database_do(&self->db, "SELECT epoch FROM state", "");
    if (self->epoch != before)
        map_free(&self->present);
}

static cg_status finish(store *self, cg_error *err)
{
    cg_status status = database_finish(&self->db, err);
    if (status != CG_OK)
        map_free(&self->present);
    return status;
}

static cg_status finish_and_unlock(store *self, cg_error *err)
{
    cg_status status = finish(self, err);
    uv_mutex_unlock(&self->lock);
    return status;
}

/* The caller frees the bytes. */
static slice pack(slice bytes)
{
    int room = LZ4_compressBound((int)bytes.len);
    char *packed = cg_malloc(room);
    return (slice){packed, LZ4_compress_default(bytes.ptr, packed, (int)bytes.len, room)};
}

/* NULL if the row is damaged. The checksum covers the size too, so that is trusted only after the
 * check. */
static void *unpack(sqlite3_stmt *row, content_key key, size_t *size)
{
    slice packed = database_bytes(row, 2);
    *size = sqlite3_column_int64(row, 1);
    if (sqlite3_column_int64(row, 0) != checksum_of(packed, key.high ^ *size))
        return NULL;
    char *bytes = cg_malloc(*size);
    if (LZ4_decompress_safe(packed.ptr, bytes, (int)packed.len, (int)*size) == (int)*size)
        return bytes;
    free(bytes);
    return NULL;
}

static void *read_blob(blob_reader *reader, blob_kind kind, content_key key, size_t *size)
{
    store *self = (store *)reader;
    void *copy = NULL;
    uv_mutex_lock(&self->lock);
    need_connection(self);
    sqlite3_stmt *row =
        database_query(&self->db, "SELECT checksum, size, data FROM blobs WHERE name = ?", "i",
                       blob_name(kind, key));
    if (database_step(&self->db, row)) {
        copy = unpack(row, key, size);
        if (!copy)
            database_condemn(&self->db, "a blob is damaged");
        sqlite3_reset(row);
    } else if (map_get(&self->present, blob_name(kind, key))) {
        map_free(&self->present);
    }
    if (self->db.status != CG_OK)
        finish(self, NULL);
    uv_mutex_unlock(&self->lock);
    bool may_be_shared =
        !copy && kind == BLOB_FACTS && self->shared && file_exists(self->shared->db.path);
    return may_be_shared ? read_blob(&self->shared->reader, kind, key, size) : copy;
}

store *store_open(const char *cache_folder, const store_owner *owner)
{
    store *self = cg_calloc(1, sizeof *self);
    self->reader.read = read_blob;
    self->owner = *owner;
    self->db.path = cg_format("%s/" DATABASE_FOLDER "/%016" PRIx64 "-%s" DATABASE_SUFFIX,
                              cache_folder, hash_text(slice_of(owner->repository)), store_build);
    uv_mutex_init(&self->lock);
    return self;
}

store *store_open_shared(const char *cache_folder, store *own)
{
    store_owner owner = own->owner;
    owner.repository = "dependencies";
    own->shared = store_open(cache_folder, &owner);
    own->shared->is_shared = true;
    return own->shared;
}

void store_close(store *self)
{
    if (!self)
        return;
    database_disconnect(&self->db);
    free(self->db.path);
    map_free(&self->present);
    uv_mutex_destroy(&self->lock);
    free(self);
}

const char *store_path(const store *self)
{
    return self->db.path;
}

blob_reader *store_reader(store *self)
{
    return &self->reader;
}

void store_batch_reads(store *self, bool on)
{
    uv_mutex_lock(&self->lock);
    finish(self, NULL);
    if (on) {
        need_connection(self);
        database_do(&self->db, "BEGIN", "");
    }
    uv_mutex_unlock(&self->lock);
}

bool store_is_empty(store *self)
{
    uv_mutex_lock(&self->lock);
    need_connection(self);
    bool has_blob = database_do(&self->db, "SELECT EXISTS (SELECT 1 FROM blobs)", "");
    finish_and_unlock(self, NULL);
    return !has_blob;
}

cg_status store_write(store *self, const blob *blobs, uint32_t count, cg_error *err)
{
    /* Compression comes before the lock, so that threads do it in parallel. */
    slice *packed = cg_calloc(count, sizeof *packed);
    for (uint32_t i = 0; i < count; i++)
        packed[i] = pack(blobs[i].bytes);

    uv_mutex_lock(&self->lock);
    database_begin(&self->db);
    check_epoch(self);
    for (uint32_t i = 0; i < count; i++) {
        int64_t name = blob_name(blobs[i].kind, blobs[i].key), size = blobs[i].bytes.len;
        if (map_add(&self->present, name))
            database_do(&self->db, "INSERT OR IGNORE INTO blobs VALUES (?, ?, ?, ?)", "iiib", name,
                        checksum_of(packed[i], blobs[i].key.high ^ size), size, packed[i]);
        free((char *)packed[i].ptr);
    }
    free(packed);
    return finish_and_unlock(self, err);
}

snapshot_source store_load(store *self, snapshot *out)
{
    *out = (snapshot){0};
    snapshot_source found = SNAPSHOT_NONE;
    uv_mutex_lock(&self->lock);
    need_connection(self);
    database_do(&self->db, "BEGIN", "");
    check_epoch(self);

    /* Each save takes a new rowid, so the highest is the latest. */
    sqlite3_stmt *row = database_query(
        &self->db,
        "SELECT checksum, record, root = ?1 AND git_dir = ?2 FROM snapshots WHERE rowid = (SELECT "
        "rowid FROM snapshots WHERE subfolder = ?3 ORDER BY root = ?1 DESC, rowid DESC LIMIT 1)",
        "ttt", self->owner.root, self->owner.git_dir, self->owner.subfolder);
    if (database_step(&self->db, row) && database_snapshot(&self->db, row, out))
        found = sqlite3_column_int(row, 2) ? SNAPSHOT_OWN : SNAPSHOT_BORROWED;
    sqlite3_reset(row);

    /* A sweep spares what a snapshot names. */
    vec_each(file, &out->linked)
        for (blob_kind kind = 0; kind < BLOB_KIND_COUNT; kind++)
            if (belongs_in(self, file, kind))
                map_add(&self->present, blob_name(kind, file->keys[kind]));
    finish_and_unlock(self, NULL);
    return found;
}

typedef struct {
    const stored_file *file;
    blob_kind kind;
} wanted_blob;

typedef VEC(wanted_blob) wanted_vec;

/* Within a transaction. */
static void find_missing(store *self, const snapshot *listed, wanted_vec *missing)
{
    check_epoch(self);
    missing->len = 0;

    /* Blobs are listed kind by kind, so that the summaries, which every start reads, lie together.
     */
    for (blob_kind kind = 0; kind < BLOB_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < listed->linked.len; i++) {
            const stored_file *file = &listed->linked.items[i];
            int64_t name = blob_name(kind, file->keys[kind]);
            if (map_get(&self->present, name) || !belongs_in(self, file, kind))
                continue;
            if (database_do(&self->db, "SELECT 1 FROM blobs WHERE name = ?", "i", name))
                map_add(&self->present, name);
            else
                vec_push(missing, (wanted_blob){file, kind});
        }
    }
}

/* Replaces the snapshot only if none of its blobs is missing. */
static cg_status try_save(store *self, slice record, const snapshot *listed, wanted_vec *missing,
                          cg_error *err)
{
    uv_mutex_lock(&self->lock);
    database_begin(&self->db);
    find_missing(self, listed, missing);
    if (!missing->len)
        database_do(&self->db, "INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?, ?)", "tttib",
                    self->owner.root, self->owner.git_dir, self->owner.subfolder,
                    checksum_of(record, 0), record);
    return finish_and_unlock(self, err);
}

static cg_status write_missing(store *self, const wanted_vec *missing, const graph *linked,
                               cg_error *err)
{
    cg_status status = CG_OK;
    blob_vec batch = {0};
    for (uint32_t i = 0; i < missing->len && status == CG_OK; i++) {
        wanted_blob wanted = missing->items[i];
        slice bytes = linked ? graph_blob(linked, wanted.file->id, wanted.kind) : SLICE("");
        vec_push(&batch, (blob){wanted.kind, wanted.file->keys[wanted.kind], bytes});
        if (!linked || graph_is_damaged(linked)) {
            status = cg_fail(err, CG_ECORRUPT, "%s has lost a part of the graph", self->db.path);
        } else if (batch.len == MAX_BLOBS_PER_WRITE || i + 1 == missing->len) {
            status = store_write(self, batch.items, batch.len, err);
            batch.len = 0;
        }
    }
    vec_free(&batch);
    return status;
}

cg_status store_save(store *self, slice record, const snapshot *listed, const graph *linked,
                     cg_error *err)
{
    /* Another process may sweep new blobs away before the snapshot names them. */
    wanted_vec missing = {0};
    cg_status status = try_save(self, record, listed, &missing, err);
    for (int attempt = 0; status == CG_OK && missing.len; attempt++) {
        status = attempt < MAX_SAVE_ATTEMPTS
                     ? write_missing(self, &missing, linked, err)
                     : cg_fail(err, CG_EIO, "%s keeps being collected", self->db.path);
        if (status == CG_OK)
            status = try_save(self, record, listed, &missing, err);
    }
    vec_free(&missing);
    return status;
}

void store_tidy(store *self, bool drop_vanished)
{
    uv_mutex_lock(&self->lock);
    database *db = &self->db;
    database_begin(db);
    int64_t size = database_size(db), swept = database_do(db, "SELECT swept_bytes FROM state", "");
    bool dropped = drop_vanished && database_drop_vanished(db);
    if (dropped || (swept && size > 2 * swept + MIN_GARBAGE_BYTES))
        database_sweep(db, true);
    else if (!swept)
        database_do(db, "UPDATE state SET swept_bytes = ?", "i", size);
    finish_and_unlock(self, NULL);
}
