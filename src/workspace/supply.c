/* supply.c: the workspace as its graph's supplier; see graph/supplier.h. */
#include "system/thread.h"
#include "workspace/parse.h"

enum {
    FILES_PER_WORKER = 2
};

static workspace *workspace_of(supplier *self)
{
    return (workspace *)((char *)self - offsetof(workspace, supplier));
}

static needed_list find_installed(supplier *self, const dependency_rules *rules,
                                  dependent_file from, arena *pool)
{
    return installed_disk_find(workspace_of(self)->installed, rules, from, pool);
}

/* Dependencies. */

/* Makes the text into what is parsed of it, and gives its language or NULL. */
static const language *outline_installed(const char *path, strbuf *text)
{
    const language *lang = language_for_file(slice_of(path), strbuf_slice(text));
    if (lang && !lang->is_manifest && lang->ecosystem->dependencies.keep_declarations && text->len)
        lang->ecosystem->dependencies.keep_declarations(text->data, text->len);
    return lang;
}

typedef struct {
    workspace *base;
    file_order *orders;
    uint32_t max_bytes;
    bool ask_store;
    extractor **extractors; /* Per worker. */
} delivery;

static void load_file(void *context, uint32_t index, unsigned worker)
{
    const delivery *job = context;
    file_order *order = &job->orders[index];
    strbuf text = {0};
    installed_disk_note_read(job->base->installed, order->path);
    bool is_read =
        !job->base->closing && file_read(&text, order->path, job->max_bytes, NULL) == CG_OK;
    const language *lang = is_read ? outline_installed(order->path, &text) : NULL;
    content_key key = lang ? facts_key(lang, strbuf_slice(&text)) : (content_key){0};
    if (order->present && content_key_equals(key, source_key(order->present))) {
        source_retain(order->content = order->present);
    } else if (lang) {
        if (worker && !job->extractors[worker])
            job->extractors[worker] = extractor_new();
        parse_request request = {lang,
                                 strbuf_slice(&text),
                                 key,
                                 job->extractors[worker],
                                 .ask_store = job->ask_store,
                                 .is_installed = true};
        parse_source((source **)&order->content, NULL, job->base, &request, NULL);
    }
    strbuf_free(&text);
}

/* The facts are stored with the next snapshot. */
static void load_installed(supplier *self, file_order *orders, uint32_t count)
{
    workspace *base = workspace_of(self);
    if (!count)
        return;
    uv_mutex_lock(&base->lock);
    unsigned workers = MIN(config_workers(&base->settings), 1 + count / FILES_PER_WORKER);
    delivery job = {base, orders, base->settings.max_file_bytes};
    uv_mutex_unlock(&base->lock);
    job.ask_store = !store_is_empty(base->shared_store);
    job.extractors = cg_calloc(workers, sizeof *job.extractors);
    parallel_for(count, workers, load_file, &job);
    for (unsigned i = 0; i < workers; i++)
        extractor_free(job.extractors[i]);
    free(job.extractors);
    if (base->closing)
        installed_disk_forget(base->installed);
}

static source *parse_manifest(void *context, const char *path, slice text)
{
    const language *lang = language_for_file(slice_of(path), text);
    source *made = NULL;
    if (lang)
        parse_source(&made, NULL, context,
                     &(parse_request){lang, text, facts_key(lang, text), .is_installed = true},
                     NULL);
    return made;
}

/* Macros. */

static bool read_text(supplier *self, const char *path, content_key key, strbuf *out)
{
    const language *lang =
        workspace_read(workspace_of(self), path, LINES_MAX_TEXT, out, NULL) == CG_OK
            ? language_for_file(slice_of(path), strbuf_slice(out))
            : NULL;
    return lang && content_key_equals(facts_key(lang, strbuf_slice(out)), key);
}

static source *parse_text(supplier *self, const char *path, slice text, const source *plain,
                          const expansion *expanded)
{
    const language *lang = language_for_file(slice_of(path), text);
    parse_request request = {lang, text, facts_key(lang, text), .ask_store = true};
    if (expanded) {
        request.key = expansion_key(expanded, request.key);
        request.plain = source_facts(plain);
        request.expanded = expanded;
    }
    source *made;
    parse_source(&made, NULL, workspace_of(self), &request, NULL);
    return made;
}

static bool store_facts(supplier *self, source *const *sources, uint32_t count)
{
    blob_vec blobs = {0};
    for (uint32_t i = 0; i < count; i++)
        vec_push(&blobs, (blob){BLOB_FACTS, source_facts_key(sources[i]),
                                source_facts(sources[i])->record});
    cg_status status = store_write(workspace_of(self)->store, blobs.items, blobs.len, NULL);
    vec_free(&blobs);
    return status == CG_OK;
}

void workspace_start_supplying(workspace *self, workspace_mode mode)
{
    self->supplier = (supplier){find_installed, load_installed, read_text, parse_text, store_facts};
    self->installed = installed_disk_new(self->root, mode == WORKSPACE_LIVE, parse_manifest, self);
}
