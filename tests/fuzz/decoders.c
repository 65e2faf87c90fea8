/* decoders.c: damaged copies of what the store holds. An input is a list of patches to real
 * records, since random bytes would hardly pass the first check. */
#include "fuzz/fuzz.h"
#include "graph/query.h"
#include "store/snapshot.h"
#include "support/dump.h"

typedef struct {
    uint16_t record; /* Each is taken modulo what there is. */
    uint16_t width;  /* How many bytes of the value are written. With none, the record is cut. */
    uint32_t at, value;
} patch;

static const graph *sample(void)
{
    static graph *linked;
    if (!linked) {
        test_project files = {0};
        project_read_folder(&files, TESTS_DIR "/cases");
        linked = project_graph(&files, 1);
        project_free(&files);
    }
    return linked;
}

static bool next_patch(slice *rest, patch *out)
{
    if (rest->len < sizeof *out)
        return false;
    memcpy(out, rest->ptr, sizeof *out);
    *rest = slice_cut(*rest, sizeof *out, rest->len);
    return true;
}

static void apply_patch(char *bytes, size_t *size, patch change)
{
    size_t at = *size ? change.at % *size : 0, width = change.width % (sizeof change.value + 1);
    memcpy(bytes + at, &change.value, MIN(width, *size - at));
    if (!width)
        *size = at;
}

/* A copy with the patches for record `wanted` of `count`. It is no larger than *size, so that a
 * read past its end is seen. */
static void *patched(slice original, slice patches, uint32_t wanted, uint32_t count, size_t *size)
{
    char *bytes = cg_memdup(original.ptr, original.len);
    *size = original.len;
    for (patch change; next_patch(&patches, &change);)
        if (change.record % count == wanted)
            apply_patch(bytes, size, change);
    void *exact = cg_memdup(bytes, *size);
    free(bytes);
    return exact;
}

void fuzz_facts(slice patches)
{
    patch first;
    if (!next_patch(&(slice){patches.ptr, patches.len}, &first))
        return;
    file_list files = graph_sources(sample());
    slice original = graph_blob(sample(), files.items[first.record % files.len], BLOB_FACTS);
    size_t size;
    void *record = patched(original, patches, 0, 1, &size);

    facts *decoded;
    if (facts_decode(&decoded, record, size, NULL) != CG_OK)
        return;
    strbuf text = {0};
    facts_dump(decoded, &text);
    strbuf_free(&text);
    facts_free(decoded);
}

/* Record 0 is the snapshot's own; then come each file's blobs. */
typedef struct {
    blob_reader reader;
    const snapshot *listed;
    slice patches;
} damaged_store;

static uint32_t record_count(const snapshot *listed)
{
    return 1 + listed->linked.len * BLOB_KIND_COUNT;
}

static void *read_damaged(blob_reader *reader, blob_kind kind, content_key key, size_t *size)
{
    const damaged_store *self = (const damaged_store *)reader;
    for (uint32_t i = 0; i < self->listed->linked.len; i++) {
        const stored_file *file = &self->listed->linked.items[i];
        if (memcmp(&file->keys[kind], &key, sizeof key) == 0)
            return patched(graph_blob(sample(), file->id, kind), self->patches,
                           1 + i * BLOB_KIND_COUNT + kind, record_count(self->listed), size);
    }
    return NULL;
}

static void follow_edges(const graph *g)
{
    file_list files = graph_sources(g);
    for (uint32_t i = 0; i < files.len; i++) {
        ref_list edges = graph_refs(g, files.items[i]);
        for (uint32_t j = 0; j < edges.len; j++) {
            ref_span(graph_facts(g, files.items[i]), &edges.items[j]);
            graph_target(g, &edges.items[j]);
        }
    }
}

static slice encode(const snapshot *listed, strbuf *out)
{
    const disk_file seen[] = {{"main.c", .stamp = 1}, {"big.c", "too large", .role = FILE_SKIPPED}};
    snapshot_encode_seen(out, seen, COUNT_OF(seen));
    probe looks[] = {{"/lib/a.d.ts", 1, PROBE_CONTENT}};
    snapshot_encode_probes(out, 1, &(probe_vec){looks, COUNT_OF(looks)});
    snapshot_encode_linked(out, listed->linked.items, listed->linked.len);
    return strbuf_slice(out);
}

void fuzz_snapshot(slice patches)
{
    snapshot listed = {0}, decoded;
    strbuf whole = {0};
    size_t size;
    snapshot_list_graph(&listed, sample());
    char *record = patched(encode(&listed, &whole), patches, 0, record_count(&listed), &size);

    graph *restored;
    damaged_store store = {{read_damaged}, &listed, patches};
    if (snapshot_decode(&decoded, (slice){record, size}, NULL) == CG_OK &&
        graph_restore(&restored, decoded.linked.items, decoded.linked.len, &store.reader, NULL,
                      NULL) == CG_OK) {
        follow_edges(restored);
        graph_release(restored);
    }
    snapshot_free(&decoded);
    snapshot_free(&listed);
    strbuf_free(&whole);
    free(record);
}
