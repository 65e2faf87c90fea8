/* gc.c: the `gc` method, which deletes unneeded index data of every repository. */
#include "store/gc.h"
#include "api/method.h"

static cg_status run(request *rq)
{
    gc_report done;
    char *cache = config_cache_folder(&rq->who.settings->index);
    cg_status status = store_gc(&done, cache, rq->err);
    free(cache);
    if (status != CG_OK)
        return status;
    jw_int(rq->out, "indexesRemoved", done.databases_removed);
    jw_int(rq->out, "snapshotsRemoved", done.snapshots_removed);
    jw_int(rq->out, "blobsRemoved", done.blobs_removed);
    jw_int(rq->out, "bytesBefore", done.bytes_before);
    jw_int(rq->out, "bytesAfter", done.bytes_after);
    return CG_OK;
}

static double megabytes(json_object *result, const char *key)
{
    return json_object_get_double(member(result, key)) / (1 << 20);
}

static void render(page *out, json_object *result)
{
    show(out, STYLE_PLAIN, result,
         "Removed {indexesRemoved index file}, {snapshotsRemoved snapshot} and {blobsRemoved "
         "blob}\n");
    page_write(out, STYLE_PLAIN, "The index took %.1f MB and now takes %.1f MB\n",
               megabytes(result, "bytesBefore"), megabytes(result, "bytesAfter"));
}

METHOD(gc, NEEDS_NOTHING, run, render);
