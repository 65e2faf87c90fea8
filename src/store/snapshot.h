/* snapshot.h: what one worktree held when it was last indexed, and its form as bytes. */
#pragma once

#include "base/strbuf.h"
#include "graph/stored.h"

typedef enum {
    FILE_SOURCE,
    FILE_MANIFEST,
    FILE_SKIPPED, /* Its name makes it source, and it is not in the graph. */
    FILE_FOREIGN, /* Its name left its language open, and its text is in none of ours. */
    FILE_ROLE_COUNT,
} file_role;

typedef struct {
    const char *path;
    const char *cause; /* Why it is skipped; else NULL. */
    uint64_t stamp;    /* While the file's stamp is this, the rest holds. STAMP_NONE never holds. */
    content_key key;   /* Of a source or manifest. */
    file_role role;
} disk_file;

typedef enum {
    PROBE_PRESENCE,
    PROBE_CONTENT, /* Of a file, or the names in a folder. */
} probe_kind;

/* A look at the disk in search of dependencies. */
typedef struct {
    const char *path; /* Absolute. */
    uint64_t stamp;
    probe_kind kind;
} probe;

typedef VEC(probe) probe_vec;
typedef VEC(disk_file) disk_file_vec;
typedef VEC(stored_file) stored_file_vec;

/* A zeroed snapshot is empty. */
typedef struct {
    stored_file_vec linked;
    disk_file_vec seen;
    probe_vec probes;
    uint64_t dependency_settings; /* Their digest, as the probes were made under. */
    arena pool;                   /* May hold the strings. */
} snapshot;

static inline bool disk_file_is_linked(const disk_file *file)
{
    return file->role == FILE_SOURCE || file->role == FILE_MANIFEST;
}

/* Fills `linked`, with paths borrowed from the graph. */
void snapshot_list_graph(snapshot *self, const graph *linked);

/* The three parts, in this order, make one record. They are apart so that each can be taken under
 * its own lock. */
void snapshot_encode_seen(strbuf *out, const disk_file *files, uint32_t count);
void snapshot_encode_probes(strbuf *out, uint64_t settings, const probe_vec *probes);
void snapshot_encode_linked(strbuf *out, const stored_file *files, uint32_t count);

/* Copies what it needs from `record`. On CG_ECORRUPT *out is empty. */
cg_status snapshot_decode(snapshot *out, slice record, cg_error *err);
void snapshot_free(snapshot *self);
