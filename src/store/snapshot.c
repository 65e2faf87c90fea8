/* snapshot.c: each part is a count and then its files, field by field in the machine's byte order,
 * with strings ending in a NUL. */
#include "store/snapshot.h"

#define put(out, field) strbuf_add(out, (slice){(const char *)&(field), sizeof(field)})
#define get(in, field) get_bytes(in, &(field), sizeof(field))

void snapshot_list_graph(snapshot *self, const graph *linked)
{
    for (file_id file = 1; file < graph_file_limit(linked); file++)
        if (graph_path(linked, file))
            vec_push(&self->linked, graph_stored_file(linked, file));
}

static void put_string(strbuf *out, const char *text)
{
    strbuf_add(out, (slice){text, strlen(text) + 1});
}

void snapshot_encode_seen(strbuf *out, const disk_file *files, uint32_t count)
{
    put(out, count);
    for (uint32_t i = 0; i < count; i++) {
        const disk_file *file = &files[i];
        uint8_t role = file->role;
        put(out, role);
        put(out, file->stamp);
        put(out, file->key);
        put_string(out, file->path);
        if (role == FILE_SKIPPED)
            put_string(out, file->cause);
    }
}

void snapshot_encode_probes(strbuf *out, uint64_t settings, const probe_vec *probes)
{
    put(out, settings);
    put(out, probes->len);
    vec_each(each, probes) {
        uint8_t kind = each->kind;
        put(out, kind);
        put(out, each->stamp);
        put_string(out, each->path);
    }
}

void snapshot_encode_linked(strbuf *out, const stored_file *files, uint32_t count)
{
    put(out, count);
    for (uint32_t i = 0; i < count; i++) {
        put(out, files[i].id);
        put(out, files[i].keys);
        put_string(out, files[i].path);
    }
}

static bool get_bytes(slice *in, void *out, size_t size)
{
    if (in->len < size)
        return false;
    memcpy(out, in->ptr, size);
    *in = slice_cut(*in, size, in->len);
    return true;
}

static bool get_string(slice *in, const char **out)
{
    const char *end = memchr(in->ptr, '\0', in->len);
    *out = in->ptr;
    *in = slice_cut(*in, end ? (size_t)(end + 1 - in->ptr) : in->len, in->len);
    return end;
}

static bool decode_seen(snapshot *out, slice *in)
{
    uint32_t count;
    if (!get(in, count))
        return false;
    while (count--) {
        disk_file file = {0};
        uint8_t role;
        if (!get(in, role) || role >= FILE_ROLE_COUNT || !get(in, file.stamp) ||
            !get(in, file.key) || !get_string(in, &file.path) ||
            (role == FILE_SKIPPED && !get_string(in, &file.cause)))
            return false;
        file.role = role;
        vec_push(&out->seen, file);
    }
    return true;
}

static bool decode_probes(snapshot *out, slice *in)
{
    uint32_t count;
    if (!get(in, out->dependency_settings) || !get(in, count))
        return false;
    while (count--) {
        probe each;
        uint8_t kind;
        if (!get(in, kind) || !get(in, each.stamp) || !get_string(in, &each.path))
            return false;
        each.kind = kind ? PROBE_CONTENT : PROBE_PRESENCE;
        vec_push(&out->probes, each);
    }
    return true;
}

static bool decode_linked(snapshot *out, slice *in)
{
    uint32_t count;
    if (!get(in, count))
        return false;
    while (count--) {
        stored_file file;
        if (!get(in, file.id) || !get(in, file.keys) || !get_string(in, &file.path))
            return false;
        vec_push(&out->linked, file);
    }
    return true;
}

cg_status snapshot_decode(snapshot *out, slice record, cg_error *err)
{
    *out = (snapshot){0};
    slice in = {arena_strdup(&out->pool, record), record.len};
    if (decode_seen(out, &in) && decode_probes(out, &in) && decode_linked(out, &in) && !in.len)
        return CG_OK;
    snapshot_free(out);
    return cg_fail(err, CG_ECORRUPT, "a snapshot is damaged");
}

void snapshot_free(snapshot *self)
{
    vec_free(&self->linked);
    vec_free(&self->seen);
    vec_free(&self->probes);
    arena_free(&self->pool);
}
