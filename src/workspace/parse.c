#include "workspace/parse.h"

#include "base/text.h"
#include "workspace/trial.h"

typedef struct {
    parse_request request;
    facts *result;
    cg_status status;
    cg_error *err;
} extraction;

static facts *stored_facts(workspace *base, const parse_request *request)
{
    blob_reader *reader = store_reader(request->is_installed ? base->shared_store : base->store);
    size_t size;
    void *record = reader->read(reader, BLOB_FACTS, request->key, &size);
    facts *found = NULL;
    if (record && facts_decode(&found, record, size, NULL) == CG_OK)
        base->work.reused += !request->is_installed;
    return found;
}

static void extract(void *context)
{
    extraction *job = context;
    const parse_request *request = &job->request;
    if (request->expanded)
        job->status = extract_expanded(&job->result, request->extractor, request->plain,
                                       request->text, request->expanded, job->err);
    else
        job->status = extract_facts(&job->result, request->extractor, request->lang, request->text,
                                    request->cache, job->err);
}

static void extract_safely(workspace *base, extraction *job)
{
    content_key key = job->request.key;
    content_safety known = quarantine_check(base->quarantine, key);
    const parse_request *request = &job->request;
    if (known == CONTENT_SUSPECT)
        known =
            trial_run(base->quarantine, key, request->lang,
                      request->expanded ? strbuf_slice(&request->expanded->text) : request->text);
    if (known == CONTENT_CLEAR) {
        base->work.parsed += !request->is_installed;
        base->work.dependencies_parsed += request->is_installed && !request->lang->is_manifest;
        quarantine_guard(base->quarantine, key, extract, job);
    } else if (known == CONTENT_UNDECIDED) {
        job->status = cg_fail(job->err, CG_EIO,
                              "quarantined until the next start: a process died while parsing it, "
                              "and its trial was cut short");
    } else {
        job->status =
            cg_fail(job->err, CG_EREFUSED, "quarantined until it changes: it %s the parser",
                    known == CONTENT_HANGS ? "hangs" : "crashes");
    }
}

cg_status parse_source(source **out, blob *fresh, workspace *base, const parse_request *request,
                       cg_error *err)
{
    extraction job = {.request = *request, .err = err};
    job.result = request->ask_store ? stored_facts(base, request) : NULL;
    bool is_new = !job.result;
    if (is_new && request->extractor) {
        extract_safely(base, &job);
    } else if (is_new) {
        /* Making an extractor costs more than parsing an edit, so one is kept. */
        extractor *spare = atomic_exchange(&base->spare_extractor, NULL);
        job.request.extractor = spare ? spare : extractor_new();
        extract_safely(base, &job);
        extractor_free(atomic_exchange(&base->spare_extractor, job.request.extractor));
    }

    if (fresh)
        *fresh = (blob){BLOB_FACTS, request->key,
                        is_new && job.result ? job.result->record : (slice){0}};
    slice kept = request->keep_text ? request->text : (slice){0};
    *out = job.status == CG_OK ? source_new(request->key, job.result, kept) : NULL;
    return job.status;
}

cg_status workspace_source(source **out, workspace *self, const char *path, slice text,
                           uint32_t limit, cg_error *err)
{
    *out = NULL;
    text.ptr = text.ptr ? text.ptr : "";
    const language *lang = language_for_file(slice_of(path), text);
    if (!lang)
        return cg_fail(err, CG_ENOTFOUND, "%s is in no language that is indexed", path);
    if (text.len > limit)
        return cg_fail(err, CG_ETOOBIG, "%zu bytes is over maxFileBytes, %u", text.len, limit);

    blob fresh;
    parse_request request = {lang, text, facts_key(lang, text), .keep_text = true,
                             .ask_store = true};
    cg_status status = parse_source(out, &fresh, self, &request, err);
    if (fresh.bytes.ptr)
        store_write(self->store, &fresh, 1, NULL);
    return status;
}
