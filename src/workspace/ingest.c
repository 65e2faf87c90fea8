/* ingest.c: the largest files go first, so that no worker is left alone with one at the end. New
 * facts are written in batches by whichever worker fills one, while the others go on parsing; an
 * index that is interrupted resumes from them. Past indexMemoryMb, facts that the store has are
 * evicted. Those are of the smaller files, which are cheap to read back.
 *
 * The workers have equal shares of one budget for syntax trees. A file that passes its share waits
 * for a later round, with half as many workers. Waiting on a lock would not do: the allocator keeps
 * for each thread the most that it ever used. */
#include "workspace/ingest.h"

#include "system/stamp.h"
#include "system/thread.h"
#include "workspace/parse.h"

enum {
    BATCH_BYTES = 2 << 20,
    JOBS_PER_WORKER = 4,
    BUDGET_TOKENS = 2000000,
};

typedef struct {
    strbuf text;
    extractor *extractor;
    blob_vec batch;
    VEC(source *) surplus; /* To be evicted once the batch is written. */
    size_t batch_bytes;
} worker_state;

typedef struct {
    workspace *base;
    job_vec *jobs;
    const time_limit *limit;
    worker_state *states;
    unsigned workers; /* Of this round. */
    bool ask_store;
    atomic_bool store_failed;
    atomic_uint done;
    atomic_size_t facts_bytes;
} ingestion;

static const language *sniff_language(workspace *base, const char *path, strbuf *text)
{
    char *absolute = cg_format("%s/%s", base->root, path);
    cg_status status = file_read_start(text, absolute, LANGUAGE_SNIFF_BYTES, NULL);
    free(absolute);
    if (status == CG_ENOTFOUND) /* It may lie outside a sparse checkout. */
        status = workspace_read(base, path, base->active.max_file_bytes, text, NULL);
    return status == CG_OK ? language_for_file(slice_of(path), strbuf_slice(text)) : NULL;
}

static void skip(ingest_job *job, const char *cause, uint64_t stamp)
{
    job->result = (disk_file){job->found->path, cg_strdup(cause), stamp, .role = FILE_SKIPPED};
}

static bool read_text(workspace *base, ingest_job *job, strbuf *text)
{
    cg_error err;
    cg_status status =
        workspace_read(base, job->found->path, base->active.max_file_bytes, text, &err);
    job->vanished = status == CG_ENOTFOUND;
    if (status == CG_ETOOBIG)
        cg_error_set(&err, "%s (maxFileBytes)", err.message);

    /* The entry gets no stamp, as the cause may pass while the file stays as it is. */
    if (status != CG_OK)
        skip(job, err.message, STAMP_NONE);
    return status == CG_OK;
}

/* Writes a worker's batch. A failure is not reported here: saving the snapshot will meet it again.
 */
static void flush(ingestion *self, worker_state *own)
{
    if (own->batch.len && !self->store_failed &&
        store_write(self->base->store, own->batch.items, own->batch.len, NULL) != CG_OK)
        self->store_failed = true;
    for (uint32_t i = 0; i < own->surplus.len && !self->store_failed; i++)
        source_evict(own->surplus.items[i]);
    own->batch.len = own->surplus.len = own->batch_bytes = 0;
}

static void parse_job(ingestion *self, worker_state *own, ingest_job *job, const language *lang)
{
    if (self->workers > 1 && !own->extractor)
        own->extractor = extractor_new();
    parse_request request = {lang, strbuf_slice(&own->text), job->result.key, own->extractor,
                             .ask_store = self->ask_store};
    blob fresh;
    cg_error err;
    cg_status status = parse_source(&job->content, &fresh, self->base, &request, &err);
    if (status != CG_OK) {
        skip(job, err.message, status == CG_EIO ? STAMP_NONE : job->found->stamp);
        return;
    }
    size_t size = source_facts(job->content)->record.len;
    if (atomic_fetch_add(&self->facts_bytes, size) + size > ingest_kept_bytes(&self->base->active))
        vec_push(&own->surplus, job->content);
    if (fresh.bytes.ptr)
        vec_push(&own->batch, fresh);
    if ((own->batch_bytes += size) >= BATCH_BYTES)
        flush(self, own);
}

static bool passes_share(const ingestion *self, size_t tokens)
{
    return self->workers > 1 && tokens > BUDGET_TOKENS / self->workers;
}

/* False if the job must wait for a later round. */
static bool do_job(ingestion *self, worker_state *own, ingest_job *job)
{
    const found_file *found = job->found;
    job->result = (disk_file){found->path, .stamp = found->stamp, .role = FILE_FOREIGN};
    if (found->cause) {
        skip(job, found->cause, STAMP_NONE);
        return true;
    }
    const language *lang =
        found->lang ? found->lang : sniff_language(self->base, found->path, &own->text);
    if (!lang || !read_text(self->base, job, &own->text))
        return true;

    self->base->work.read++;
    job->result.role = lang->is_manifest ? FILE_MANIFEST : FILE_SOURCE;
    job->result.key = facts_key(lang, strbuf_slice(&own->text));
    if (job->known && disk_file_is_linked(job->known) &&
        content_key_equals(job->known->key, job->result.key))
        return true;

    /* A text has no more tokens than bytes. */
    if (passes_share(self, own->text.len))
        job->tokens = extract_count_tokens(strbuf_slice(&own->text));

    /* A file may be suspect for the memory that it takes, so a suspect too is parsed alone. */
    if (self->workers > 1 &&
        (passes_share(self, job->tokens) ||
         quarantine_check(self->base->quarantine, job->result.key) == CONTENT_SUSPECT))
        return false;
    parse_job(self, own, job, lang);
    return true;
}

static void run_job(void *context, uint32_t index, unsigned worker)
{
    ingestion *self = context;
    ingest_job *job = &self->jobs->items[index];
    if (job->done || passes_share(self, job->tokens) || time_is_up(self->limit))
        return;
    job->done = do_job(self, &self->states[worker], job);
    if (job->done)
        notify_progress(self->base, INDEX_PARSING, ++self->done, self->jobs->len);
}

static int largest_first(const void *a, const void *b)
{
    const found_file *x = ((const ingest_job *)a)->found, *y = ((const ingest_job *)b)->found;
    return x->size != y->size ? COMPARE(y->size, x->size) : strcmp(x->path, y->path);
}

cg_status ingest_files(workspace *base, job_vec *jobs, const time_limit *limit)
{
    if (!jobs->len)
        return CG_OK;
    vec_sort(jobs, largest_first);
    unsigned workers = MIN(config_workers(&base->active), 1 + jobs->len / JOBS_PER_WORKER);
    ingestion self = {.base = base,
                      .jobs = jobs,
                      .limit = limit,
                      .states = cg_calloc(workers, sizeof(worker_state)),
                      .workers = workers,
                      .ask_store = !store_is_empty(base->store)};

    for (; self.workers && self.done < jobs->len; self.workers /= 2) {
        parallel_for(jobs->len, self.workers, run_job, &self);
        for (unsigned i = self.workers / 2; i < self.workers; i++) {
            extractor_free(self.states[i].extractor);
            self.states[i].extractor = NULL;
        }
    }

    bool finished = self.done == jobs->len;
    for (unsigned i = 0; i < workers; i++) {
        worker_state *each = &self.states[i];
        if (!finished || each->surplus.len)
            flush(&self, each);
        vec_free(&each->batch);
        vec_free(&each->surplus);
        extractor_free(each->extractor);
        strbuf_free(&each->text);
    }
    free(self.states);
    return finished ? CG_OK : CG_ECANCELLED;
}

void ingest_jobs_free(job_vec *jobs)
{
    vec_each(job, jobs) {
        free((char *)job->result.cause);
        if (job->content)
            source_release(job->content);
    }
    vec_free(jobs);
}
