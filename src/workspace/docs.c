#include "workspace/docs.h"

#include "base/path.h"
#include "config/root.h"
#include "system/file.h"
#include "system/stamp.h"
#include "workspace/internal.h"

bool path_is_doc(slice path)
{
    return slice_among(path_extension(path), ".md .mdx .markdown .MD");
}

static void add_doc(doc_list *list, const char *path, uint64_t stamp)
{
    vec_push(&list->files, (doc_file){arena_strdup(&list->pool, slice_of(path)), stamp});
}

static void add_all(doc_list *list, const doc_list *others)
{
    vec_each(file, &others->files)
        add_doc(list, file->path, file->stamp);
}

/* Lists the docs. False if one could change with no event: it is too new to have a stamp, or has
 * other hard links. */
static bool walk(doc_list *out, workspace *base, const index_config *settings)
{
    scan_result found;
    scan_once(&found, base->root, settings, &(change_set){.everything = true}, path_is_doc);

    bool may_be_kept = true;
    vec_each(file, &found.files) {
        if (!file->cause && path_is_doc(slice_of(file->path)) &&
            !path_leaves_root(slice_of(file->path))) {
            add_doc(out, file->path, file->stamp);
            may_be_kept &= file->stamp != STAMP_NONE && !file->has_other_links;
        }
    }
    scan_result_free(&found);
    vec_sort_by_text(&out->files, path);
    return may_be_kept;
}

/* With the lock. A new folder is watched only once an update has come to it. */
static bool watches_every_change(workspace *base)
{
    return base->watcher && base->indexed && !base->index_problem && !base->updating &&
           !base->pending.has_folders && watcher_check(base->watcher, NULL) == CG_OK;
}

void docs_list(doc_list *out, workspace *base)
{
    uv_mutex_lock(&base->lock);
    workspace_drain(base);
    uint64_t version = watches_every_change(base) ? 1 + base->doc_changes : 0;
    if (version && version == base->docs_version) {
        add_all(out, &base->docs);
        uv_mutex_unlock(&base->lock);
        return;
    }
    index_config settings;
    index_config_copy(&settings, &base->settings);
    uv_mutex_unlock(&base->lock);

    if (walk(out, base, &settings) && version) {
        uv_mutex_lock(&base->lock);
        doc_list_free(&base->docs);
        add_all(&base->docs, out);
        base->docs_version = version;
        uv_mutex_unlock(&base->lock);
    }
    index_config_free(&settings);
}

void doc_list_free(doc_list *self)
{
    vec_free(&self->files);
    arena_free(&self->pool);
    *self = (doc_list){0};
}

cg_status docs_read(strbuf *out, const char *root, const char *path, cg_error *err)
{
    char *relative = NULL;
    cg_status status = root_confine_file(&relative, root, path, err);
    if (status != CG_OK)
        return status;
    char *absolute = cg_format("%s/%s", root, relative);
    status = path_is_doc(slice_of(relative)) ? file_read_text(out, absolute, DOCS_MAX_BYTES, err)
                                             : cg_fail(err, CG_EINVAL, "not Markdown");
    free(absolute);
    free(relative);
    return status;
}
