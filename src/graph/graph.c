/* graph.c: a revision's table of files. */
#include "graph/revision.h"

static void page_release(unit_page *page)
{
    if (!refcount_release(&page->owners))
        return;
    for (uint32_t i = 0; i < PAGE_UNITS; i++)
        unit_release(page->units[i]);
    free(page);
}

static void path_order_release(path_order *order)
{
    if (!order || !refcount_release(&order->owners))
        return;
    vec_free(&order->sources);
    vec_free(&order->ranks);
    vec_free(&order->by_rank);
    free(order);
}

static graph *revision_new(void)
{
    static _Atomic uint64_t last_revision;
    graph *self = cg_calloc(1, sizeof *self);
    self->revision = ++last_revision;
    return self;
}

graph *graph_new(void)
{
    graph *self = revision_new();
    graph_put(self, 0, NULL);
    graph_sort_paths(self);
    return self;
}

void graph_name_root(graph *self, slice name)
{
    self->root_name = hash_text(name);
}

void graph_set_supplier(graph *self, supplier *from)
{
    self->supplier = from;
}

graph *graph_fork(const graph *base)
{
    graph *self = revision_new();
    self->root_name = base->root_name;
    self->supplier = base->supplier;
    self->own_frameworks = base->own_frameworks;
    self->file_limit = base->file_limit;
    vec_append(&self->pages, base->pages.items, base->pages.len);
    vec_each(page, &self->pages)
        refcount_retain(&(*page)->owners);
    self->order = base->order;
    refcount_retain(&self->order->owners);
    self->loader = base->loader ? blob_loader_share(base->loader) : NULL;
    return self;
}

void graph_retain(const graph *self)
{
    refcount_retain(&self->owners);
}

void graph_release(const graph *self)
{
    if (!self || !refcount_release(&self->owners))
        return;
    derived_free(self->derived);
    vec_each(page, &self->pages)
        page_release(*page);
    free(self->pages.items);
    path_order_release(self->order);
    postings_release(self->exports);
    postings_release(self->edges);
    blob_loader_release(self->loader);
    free((void *)self);
}

void graph_put(graph *self, file_id file, const unit *file_unit)
{
    while (self->pages.len <= file / PAGE_UNITS)
        vec_push(&self->pages, cg_calloc(1, sizeof(unit_page)));
    self->file_limit = MAX(self->file_limit, file + 1);

    /* Copy on write: `owners` counts the other revisions that share the page. */
    unit_page **page = &self->pages.items[file / PAGE_UNITS];
    if ((*page)->owners) {
        unit_page *copy = cg_calloc(1, sizeof *copy);
        for (uint32_t i = 0; i < PAGE_UNITS; i++)
            if ((copy->units[i] = (*page)->units[i]))
                refcount_retain(&copy->units[i]->owners);
        page_release(*page);
        *page = copy;
    }
    unit_release((*page)->units[file % PAGE_UNITS]);
    (*page)->units[file % PAGE_UNITS] = file_unit;
}

typedef struct {
    const unit *unit;
    file_id id;
} listed_file;

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const listed_file *)a)->unit->path, ((const listed_file *)b)->unit->path);
}

void graph_sort_paths(graph *self)
{
    VEC(listed_file) files = {0};
    for (file_id id = 1; id < self->file_limit; id++)
        if (graph_unit(self, id))
            vec_push(&files, (listed_file){graph_unit(self, id), id});
    vec_sort(&files, compare_paths);

    path_order_release(self->order);
    path_order *order = self->order = cg_calloc(1, sizeof *order);
    vec_zero(&order->ranks, self->file_limit);
    vec_each(file, &files) {
        order->ranks.items[file->id] = order->by_rank.len;
        vec_push(&order->by_rank, file->id);
        if (!unit_is_library(file->unit) && !file->unit->content->lang->is_manifest)
            vec_push(&order->sources, file->id);
    }
    vec_free(&files);
}

uint64_t graph_revision(const graph *self)
{
    return self->revision;
}

uint32_t graph_relinked(const graph *self)
{
    return self->relinked;
}

file_id graph_file_limit(const graph *self)
{
    return self->file_limit;
}

file_id graph_file(const graph *self, slice path)
{
    each_of(each, postings_find(self->exports, key_of(KEY_PATH, hash_text(path), 0)))
        if (slice_is(path, graph_path(self, each->file)))
            return each->file;
    return 0;
}

file_list graph_sources(const graph *self)
{
    return (file_list){self->order->sources.items, self->order->sources.len};
}

const char *graph_path(const graph *self, file_id file)
{
    const unit *found = graph_unit(self, file);
    return found ? found->path : NULL;
}

const language *graph_language(const graph *self, file_id file)
{
    return graph_unit(self, file)->content->lang;
}

const source *graph_source(const graph *self, file_id file)
{
    return graph_unit(self, file)->content;
}

bool graph_is_library(const graph *self, file_id file)
{
    return unit_is_library(graph_unit(self, file));
}

bool graph_is_dependency(const graph *self, file_id file)
{
    return graph_unit(self, file)->tier == TIER_DEPENDENCY;
}

bool graph_is_header(const graph *self, file_id file)
{
    return word_is_listed(path_extension(slice_of(graph_path(self, file))),
                          graph_ecosystem(self, file)->header_extensions);
}

const file_counts *graph_counts(const graph *self, file_id file)
{
    return &graph_unit(self, file)->counts;
}

const facts *graph_facts(const graph *self, file_id file)
{
    return unit_facts(graph_unit(self, file));
}

module_list graph_imports(const graph *self, file_id file)
{
    return graph_unit(self, file)->imports;
}
