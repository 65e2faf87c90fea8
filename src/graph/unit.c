#include "graph/unit.h"

#include "base/strbuf.h"

/* A summary is this header, the exports, the imports, the four key lists, a byte per import that
 * says whether it is textual, and texts that each have their NUL: the imports' names, and the name
 * and path of each needed file. */
typedef struct {
    content_key text_key;
    uint64_t space;
    file_counts counts;
    uint32_t language;
    uint32_t exports, imports, import_lookups, macro_lookups, lookups, targets;
    uint32_t needed, name_bytes, unused;
} summary_header;

typedef struct {
    uint32_t kind, file;
} stored_import;

unit *unit_new(const char *path, const source *content)
{
    unit *self = cg_calloc(1, sizeof *self);
    self->path = cg_strdup(path);
    self->path_hash = hash_text(slice_of(path));
    self->tier = !path_is_absolute(path)   ? TIER_PROJECT
                 : path_is_installed(path) ? TIER_DEPENDENCY
                                           : TIER_BUILT_IN;
    self->content = content;
    source_retain(content);
    return self;
}

unit *unit_fork(const unit *original, const source *content)
{
    unit *self = unit_new(original->path, content);
    self->space = original->space;
    self->counts = original->counts;
    self->exports = original->exports;
    self->imports = original->imports;
    self->is_textual = original->is_textual;
    self->import_lookups = original->import_lookups;
    self->needed = original->needed;
    self->macro_lookups = original->macro_lookups;
    self->lookups = original->lookups;
    self->targets = original->targets;
    return self;
}

static void edge_set_free(edge_set *edges)
{
    if (!edges)
        return;
    free(edges->by_target);
    free(edges->items);
    free(edges);
}

void unit_release(const unit *self)
{
    if (!self || !refcount_release(&self->owners))
        return;
    if (self->summary.ptr) {
        free((void *)self->imports.items);
        free((void *)self->needed.items);
    }
    free((void *)self->summary.ptr);
    edge_set_free(self->edges);
    derived_free(self->derived);
    blob_loader_release(self->loader);
    source_release(self->content);
    free(self->path);
    free((void *)self);
}

static uint64_t summary_size(const summary_header *h)
{
    return sizeof *h + h->exports * sizeof(uint64_t) + h->imports * (sizeof(stored_import) + 1) +
           ((uint64_t)h->import_lookups + h->macro_lookups + h->lookups + h->targets) *
               sizeof(lookup_key) +
           h->name_bytes;
}

/* NULL at the end. */
static const char *next_name(slice *names)
{
    const char *name = names->ptr, *end = memchr(name, '\0', names->len);
    *names = slice_cut(*names, end ? (size_t)(end + 1 - name) : names->len, names->len);
    return end ? name : NULL;
}

/* Takes `summary`, and points the unit's arrays into it. */
static bool adopt_summary(unit *self, slice summary)
{
    const summary_header *h = (const void *)summary.ptr;
    const uint64_t *exports = (const void *)(h + 1);
    const stored_import *stored = (const void *)(exports + h->exports);
    const lookup_key *keys = (const void *)(stored + h->imports);
    module_ref *imports = cg_calloc(h->imports, sizeof *imports);
    needed_file *needed = h->needed ? cg_calloc(h->needed, sizeof *needed) : NULL;

    self->summary = summary;
    self->space = h->space;
    self->counts = h->counts;
    self->exports = (export_list){exports, h->exports};
    self->imports = (module_list){imports, h->imports};
    self->import_lookups = (key_list){keys, h->import_lookups};
    self->needed = (needed_list){needed, h->needed};
    self->macro_lookups = (key_list){keys + h->import_lookups, h->macro_lookups};
    self->lookups = (key_list){self->macro_lookups.items + h->macro_lookups, h->lookups};
    self->targets = (key_list){self->lookups.items + h->lookups, h->targets};
    self->is_textual = (const void *)(self->targets.items + h->targets);

    slice names = {(const char *)self->is_textual + h->imports, h->name_bytes};
    for (uint32_t i = 0; i < h->imports; i++) {
        imports[i] = (module_ref){stored[i].kind, stored[i].file, next_name(&names)};
        if (!imports[i].name || stored[i].kind > MODULE_SPACE)
            return false;
    }
    for (uint32_t i = 0; i < h->needed; i++) {
        needed[i].name = next_name(&names);
        if (!(needed[i].path = next_name(&names)))
            return false;
    }
    return true;
}

static char *put(char *at, const void *items, size_t count, size_t item_size)
{
    return copy_and_advance(at, items, count * item_size);
}

static slice write_summary(const unit *self)
{
    strbuf names = {0};
    for (uint32_t i = 0; i < self->imports.len; i++) {
        strbuf_puts(&names, self->imports.items[i].name ? self->imports.items[i].name : "");
        strbuf_putc(&names, '\0');
    }
    vec_each(each, &self->needed)
        strbuf_printf(&names, "%s%c%s%c", each->name, '\0', each->path, '\0');
    summary_header h = {self->content->text_key,
                        self->space,
                        self->counts,
                        language_index(self->content->lang),
                        self->exports.len,
                        self->imports.len,
                        self->import_lookups.len,
                        self->macro_lookups.len,
                        self->lookups.len,
                        self->targets.len,
                        self->needed.len,
                        names.len};
    char *summary = cg_malloc(summary_size(&h));
    char *at = put(summary, &h, 1, sizeof h);
    at = put(at, self->exports.items, h.exports, sizeof(uint64_t));
    for (uint32_t i = 0; i < h.imports; i++)
        at = put(at, &(stored_import){self->imports.items[i].kind, self->imports.items[i].file}, 1,
                 sizeof(stored_import));
    at = put(at, self->import_lookups.items, h.import_lookups, sizeof(lookup_key));
    at = put(at, self->macro_lookups.items, h.macro_lookups, sizeof(lookup_key));
    at = put(at, self->lookups.items, h.lookups, sizeof(lookup_key));
    at = put(at, self->targets.items, h.targets, sizeof(lookup_key));
    at = put(at, self->is_textual, h.imports, 1);
    at = put(at, names.data, names.len, 1);
    strbuf_free(&names);
    return (slice){summary, at - summary};
}

/* Takes `items`. */
static edge_set *edge_set_new(ref *items, uint32_t len)
{
    edge_set *edges = cg_calloc(1, sizeof *edges);
    edges->items = items;
    edges->len = len;
    lower_bound(edges->inside, len, !items[edges->inside].is_outside);
    lower_bound(edges->written, edges->inside, !items[edges->written].via);
    return edges;
}

void unit_set_edges(unit *self, ref_list refs)
{
    slice bytes = {(const char *)refs.items, refs.len * sizeof(ref)};
    self->edges = edge_set_new(cg_memdup(bytes.ptr, bytes.len), refs.len);
    self->edges_key = hash_content(bytes, BLOB_EDGES);
}

void unit_seal(unit *self)
{
    adopt_summary(self, write_summary(self));
    self->summary_key = hash_content(self->summary, BLOB_SUMMARY);
}

unit *unit_restore(const stored_file *file, blob_loader *loader)
{
    size_t size = 0;
    summary_header *h =
        loader->reader->read(loader->reader, BLOB_SUMMARY, file->keys[BLOB_SUMMARY], &size);
    if (!h || size < sizeof *h || summary_size(h) != size || h->needed > h->name_bytes ||
        h->language >= language_count()) {
        free(h);
        return NULL;
    }
    source *content = cg_calloc(1, sizeof *content);
    content->key = file->keys[BLOB_FACTS];
    content->text_key = h->text_key;
    content->lang = languages[h->language];
    content->loader = blob_loader_share(loader);

    unit *self = unit_new(file->path, content);
    source_release(content);
    self->loader = blob_loader_share(loader);
    self->edges_key = file->keys[BLOB_EDGES];
    self->summary_key = file->keys[BLOB_SUMMARY];
    if (adopt_summary(self, (slice){(const char *)h, size}))
        return self;
    unit_release(self);
    return NULL;
}

static bool refs_fit(const ref *items, uint32_t len, const facts *file)
{
    for (uint32_t i = 0; i < len; i++)
        if (items[i].op >= file->op_count || items[i].from >= file->decl_count ||
            items[i].kind >= REF_KIND_COUNT || items[i].confidence > CONFIDENCE_INFERRED ||
            items[i].via >= REF_VIA_COUNT)
            return false;
    return true;
}

edge_set *unit_load_edges(const unit *self)
{
    size_t size = 0;
    ref *items =
        self->loader->reader->read(self->loader->reader, BLOB_EDGES, self->edges_key, &size);
    edge_set *loaded = edge_set_new(items ? items : cg_malloc(0), size / sizeof(ref));
    if (!items || !refs_fit(items, loaded->len, source_facts(self->content))) {
        self->loader->damaged = true;
        loaded->len = loaded->inside = loaded->written = 0;
    }
    edge_set *present = NULL;
    if (atomic_compare_exchange_strong(&((unit *)self)->edges, &present, loaded))
        return loaded;
    edge_set_free(loaded);
    return present;
}
