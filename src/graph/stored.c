#include "graph/revision.h"
#include "system/thread.h"

enum {
    MAX_STORED_ID = 1 << 24 /* Ids are reused, so a sound one is near the number of files. */
};

typedef struct {
    const stored_file *files;
    blob_loader *loader;
    unit **units;
} restoration;

stored_file graph_stored_file(const graph *self, file_id file)
{
    const unit *u = graph_unit(self, file);
    return (stored_file){file,
                         u->path,
                         {[BLOB_FACTS] = u->content->key,
                          [BLOB_EDGES] = u->edges_key,
                          [BLOB_SUMMARY] = u->summary_key}};
}

slice graph_blob(const graph *self, file_id file, blob_kind kind)
{
    if (kind == BLOB_FACTS)
        return graph_facts(self, file)->record;
    if (kind == BLOB_SUMMARY)
        return graph_unit(self, file)->summary;
    ref_list refs = unit_all_edges(graph_unit(self, file));
    return (slice){(const char *)refs.items, refs.len * sizeof(ref)};
}

static void restore_unit(void *context, uint32_t index, unsigned worker)
{
    (void)worker;
    restoration *r = context;
    r->units[index] = unit_restore(&r->files[index], r->loader);
}

static bool imports_exist(const graph *self, const unit *u)
{
    for (uint32_t i = 0; i < u->imports.len; i++)
        if (u->imports.items[i].kind == MODULE_FILE && !graph_unit(self, u->imports.items[i].file))
            return false;
    return true;
}

cg_status graph_restore(graph **out, const stored_file *files, uint32_t count, blob_reader *reader,
                        const graph_options *options, cg_error *err)
{
    unsigned workers = options ? MAX(options->workers, 1) : 1;
    graph *empty = graph_new(), *self = graph_new();
    self->loader = blob_loader_new(reader);
    restoration r = {files, self->loader, cg_calloc(count, sizeof *r.units)};
    parallel_for(count, workers, restore_unit, &r);

    u32_vec ids = {0};
    for (uint32_t i = 0; i < count; i++) {
        file_id id = files[i].id;
        if (r.units[i] && id && id < MAX_STORED_ID && !graph_unit(self, id)) {
            graph_put(self, id, r.units[i]);
            vec_push(&ids, id);
        } else {
            unit_release(r.units[i]);
        }
    }
    bool whole = ids.len == count;
    vec_each(id, &ids)
        whole = whole && imports_exist(self, graph_unit(self, *id));
    if (whole) {
        u32_vec_sort_unique(&ids);
        graph_sort_paths(self);
        graph_find_frameworks(self);
        graph_index_exports(self, empty, (file_list){ids.items, ids.len}, workers, NULL);
        graph_index_edges(self, empty, (file_list){ids.items, ids.len}, workers);
    } else {
        graph_release(self);
    }
    graph_release(empty);
    vec_free(&ids);
    free(r.units);
    *out = whole ? self : NULL;
    return whole ? CG_OK : cg_fail(err, CG_ECORRUPT, "the stored graph is incomplete or damaged");
}

bool graph_is_damaged(const graph *self)
{
    return self->loader && self->loader->damaged;
}
