/* claims.c: a claim is lines of `KEY VALUE`. The path comes last, as it may hold line breaks. Later
 * releases must read it: add keys freely, and change none. */
#include "assist/sessions/claims.h"

#include <inttypes.h>
#include <sqlite3.h>

#include "assist/sessions/store.h"
#include "base/hash.h"
#include "base/path.h"
#include "system/folder.h"
#include "system/lock.h"

#define CLAIM_SUFFIX ".claim"
#define HEX "%016" PRIx64

enum {
    MAX_CLAIM_BYTES = 1 << 16,
    BUSY_TIMEOUT_MS = 2000,
};

typedef struct {
    uint64_t id; /* 0 if it was inferred for a store that has none: see infer_claim(). */
    const char *store, *path;
    uint64_t stamp;
    evidence recorded;
    int64_t written_at; /* In nanoseconds since 1970. */
} claim;

typedef struct {
    arena *pool;
    const char *folder;
    const identity *who;
    evidence own;
    VEC(claim) claims;
} claim_search;

/* The files. */

static const char *claim_path(const claim_search *self, uint64_t id)
{
    return arena_format(self->pool, "%s/" HEX CLAIM_SUFFIX, self->folder, id);
}

static int64_t modified_at(const char *path)
{
    return (int64_t)file_stat(path).modified_ns;
}

static void parse_claim(claim *out, arena *pool, slice rest)
{
    for (slice key, value; slice_next(&rest, ' ', &key);) {
        if (slice_is(key, "path") && slice_ends_with(rest, "\n"))
            out->path = arena_strdup(pool, slice_cut(rest, 0, rest.len - 1));
        if (out->path || !slice_next(&rest, '\n', &value))
            return;
        uint64_t number = strtoull(value.ptr, NULL, 16);
        if (slice_is(key, "store"))
            out->store = arena_format(pool, HEX, number);
        else if (slice_is(key, "stamp"))
            out->stamp = number;
        else if (slice_is(key, "origin"))
            out->recorded.remote = number;
        else if (slice_is(key, "commit"))
            vec_push(&out->recorded.commits, cg_strndup(value.ptr, value.len));
        else if (slice_is(key, "entry"))
            vec_push(&out->recorded.entries, number);
    }
}

/* Adds the claim to `claims`, unless it is missing or damaged. */
static cg_status read_claim(claim_search *self, uint64_t id, cg_error *err)
{
    const char *path = claim_path(self, id);
    claim found = {id, .written_at = modified_at(path)};
    strbuf text = {0};
    cg_error cause;
    cg_status status = file_read(&text, path, MAX_CLAIM_BYTES, &cause);
    parse_claim(&found, self->pool, strbuf_slice(&text));
    strbuf_free(&text);
    if (found.store && found.path)
        vec_push(&self->claims, found);
    else
        evidence_free(&found.recorded);
    return status == CG_EIO ? cg_fail(err, status, "%s: %s", path, cause.message) : CG_OK;
}

static cg_status write_claim(const claim_search *self, const char *store, uint64_t stamp,
                             cg_error *err)
{
    strbuf text = {0};
    strbuf_printf(&text, "store %s\nstamp " HEX "\norigin " HEX "\n", store, stamp,
                  self->own.remote);
    vec_each(commit, &self->own.commits)
        strbuf_printf(&text, "commit %s\n", *commit);
    vec_each(entry, &self->own.entries)
        strbuf_printf(&text, "entry " HEX "\n", *entry);
    strbuf_printf(&text, "path %s\n", self->who->path);
    cg_status status = file_replace(claim_path(self, self->who->id), strbuf_slice(&text), err);
    strbuf_free(&text);
    return status;
}

/* A store of release 0.1.0 has no claim, and is named by a hash of its repository's path. The store
 * holds that path, and its reviewed commits serve as evidence. */
static void infer_claim(claim_search *self, const char *file, const char *store)
{
    claim made = {0, store, "", .written_at = modified_at(file)};
    sqlite3 *handle;
    sqlite3_stmt *row = NULL;
    sqlite3_open_v2(file, &handle, SQLITE_OPEN_READWRITE, NULL);
    sqlite3_busy_timeout(handle, BUSY_TIMEOUT_MS);
    sqlite3_prepare_v2(handle,
                       "SELECT repository, substr(key, 1, 40) FROM about LEFT JOIN records"
                       " ON kind = '" RECORD_COMMIT_REVIEW "'",
                       -1, &row, NULL);
    while (sqlite3_step(row) == SQLITE_ROW) {
        made.path = arena_format(self->pool, "%s", sqlite3_column_text(row, 0));
        if (sqlite3_column_text(row, 1))
            vec_push(&made.recorded.commits, cg_strdup((const char *)sqlite3_column_text(row, 1)));
    }
    sqlite3_finalize(row);
    sqlite3_close(handle);

    /* The file's name overrides the stored path, since users of 0.1.0 renamed it after a move. */
    if (strtoull(store, NULL, 16) == hash_content(slice_of(self->who->path), 0).low)
        made.path = self->who->path;
    vec_push(&self->claims, made);
}

static cg_status read_all_claims(claim_search *self, cg_error *err)
{
    cg_status status = CG_OK;
    string_vec files = {0};
    folder_list(self->folder, CLAIM_SUFFIX, &files);
    for (uint32_t i = 0; i < files.len && status == CG_OK; i++)
        status = read_claim(self, strtoull(path_name(slice_of(files.items[i])).ptr, NULL, 16), err);
    string_vec_free(&files);

    folder_list(self->folder, STORE_SUFFIX, &files);
    vec_each(file, &files) {
        uint64_t number = strtoull(path_name(slice_of(*file)).ptr, NULL, 16);
        const char *store = arena_format(self->pool, HEX, number);
        bool is_free = slice_is(path_name(slice_of(*file)),
                                arena_format(self->pool, "%s" STORE_SUFFIX, store));
        vec_each(each, &self->claims)
            is_free &= strcmp(each->store, store) != 0;
        if (is_free)
            infer_claim(self, *file, store);
    }
    string_vec_free(&files);
    return status;
}

/* Choosing. */

/* A store without a claim also matches the repository at its path, unless that is newer than the
 * store and lacks its commits. */
static bool matches(const claim *old, const identity *candidate, const evidence *own)
{
    bool is_older = candidate->born_at && candidate->born_at <= old->written_at;
    return (!old->id && strcmp(old->path, candidate->path) == 0 &&
            (is_older || !old->recorded.commits.len)) ||
           evidence_matches(&old->recorded, candidate, own);
}

static bool is_still_there(const claim_search *self, const claim *old)
{
    identity there = identity_of(self->pool, old->path);
    return old->id ? there.id == old->id : there.id && matches(old, &there, &(evidence){0});
}

static bool is_in_use(const claim_search *self, const char *store)
{
    vec_each(each, &self->claims)
        if (strcmp(each->store, store) == 0 && is_still_there(self, each))
            return true;
    return false;
}

static int newest_first(const void *a, const void *b)
{
    return COMPARE(((const claim *)b)->written_at, ((const claim *)a)->written_at);
}

/* Prefers the repository's own claim, then that of its folder before `git init`, then a matching
 * one for its path, then a matching one whose store is unused. */
static const claim *choose(claim_search *self)
{
    const identity *who = self->who;
    vec_sort(&self->claims, newest_first);
    const uint64_t ids[] = {who->id, identity_of_folder(who->path)};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        vec_each(each, &self->claims)
            if (each->id && each->id == ids[i])
                return each;
    vec_each(each, &self->claims)
        if (strcmp(each->path, who->path) == 0 && matches(each, who, &self->own))
            return each;
    vec_each(each, &self->claims)
        if (!is_in_use(self, each->store) && matches(each, who, &self->own))
            return each;
    return NULL;
}

static claim_result result_of(const claim_search *self, const claim *held)
{
    bool has_moved =
        *held->path && strcmp(held->path, self->who->path) != 0 && !is_still_there(self, held);
    return (claim_result){held->store, has_moved ? held->path : NULL};
}

/* The caller holds the folder's lock. */
static cg_status make_claim(claim_result *out, claim_search *self, uint64_t stamp, cg_error *err)
{
    cg_status status = read_all_claims(self, err);
    if (status != CG_OK)
        return status;
    uint64_t fresh;
    sqlite3_randomness(sizeof fresh, &fresh);
    const claim *old = choose(self);
    *out = old ? result_of(self, old) : (claim_result){arena_format(self->pool, HEX, fresh)};
    status = write_claim(self, out->store, stamp, err);

    /* The plain folder's claim is deleted, or the next repository made there would adopt it. */
    if (status == CG_OK && old && old->id != self->who->id &&
        old->id == identity_of_folder(self->who->path))
        file_remove(claim_path(self, old->id), NULL);
    return old ? CG_OK : status;
}

static cg_status renew(claim_result *out, claim_search *self, uint64_t stamp, cg_error *err)
{
    bool is_held = self->claims.len;
    evidence_gather(&self->own, self->who);
    descriptor lock;
    cg_status status = folder_make(self->folder, err);
    if (status == CG_OK)
        status = lock_take(&lock, self->folder, !is_held, err);
    if (status != CG_OK)
        return is_held ? CG_OK : status;
    if (is_held)
        write_claim(self, out->store, stamp, NULL);
    else
        status = make_claim(out, self, stamp, err);
    lock_release(lock);
    return status;
}

cg_status claim_store(claim_result *out, arena *pool, const char *folder, const identity *who,
                      cg_error *err)
{
    *out = (claim_result){0};
    if (!who->id)
        return cg_fail(err, CG_EIO, "%s is gone", who->path);
    claim_search self = {pool, folder, who};
    uint64_t stamp = identity_stamp(who);
    cg_status status = read_claim(&self, who->id, err);
    const claim *held = self.claims.len ? self.claims.items : NULL;
    if (held)
        *out = result_of(&self, held);
    if (status == CG_OK && (!held || held->stamp != stamp))
        status = renew(out, &self, stamp, err);
    vec_each(each, &self.claims)
        evidence_free(&each->recorded);
    vec_free(&self.claims);
    evidence_free(&self.own);
    return status;
}
