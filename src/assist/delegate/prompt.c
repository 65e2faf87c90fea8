#include "assist/delegate/prompt.h"

#include "base/archive.h"
#include "base/utf8.h"
#include "config/root.h"
#include "vcs/patch.h"
#include "workspace/scan.h"

enum {
    MAX_DIFF_BYTES = 100000
};

static const char prompts[] = {
#include "assist/delegate/prompts.txt.inc"
};

slice prompt_text(const char *name)
{
    return archive_find(slice_of(prompts), name);
}

static void add_section(strbuf *out, const char *tag, slice text)
{
    if (!text.len)
        return;
    strbuf_printf(out, "\n<%s>\n", tag);
    utf8_append_valid(out, text);
    strbuf_printf(out, "%s</%s>\n", slice_ends_with(text, "\n") ? "" : "\n", tag);
}

static void list_files(string_vec *out, const prompt_request *asked)
{
    scan_result found;
    scan_once(&found, asked->root, &asked->settings->index, &(change_set){.everything = true},
              scan_wants_any);
    vec_each(file, &found.files)
        if (!file->is_mounted)
            vec_push(out, cg_strdup(file->path));
    string_vec_sort(out);
    scan_result_free(&found);
}

/* The review covers only the files that the diff may show, so that it tells nothing of the rest. */
static cg_status review_files(strbuf *out, const prompt_request *asked, const string_vec *files,
                              cg_error *err)
{
    string_vec paths = {0};
    vec_each(path, files) {
        char *resolved; /* A link may have taken the place of a deleted file's folder. */
        if (root_confine_file(&resolved, asked->root, *path, NULL) == CG_OK &&
            !strcmp(resolved, *path))
            vec_push(&paths, cg_strdup(*path));
        free(resolved);
    }
    cg_status status = paths.len ? asked->review(out, &paths, asked->context, err) : CG_OK;
    string_vec_free(&paths);
    return status;
}

static cg_status describe_change(strbuf *review, strbuf *diff, string_vec *withheld,
                                 const prompt_request *asked, cg_error *err)
{
    string_vec files = {0};
    list_files(&files, asked);
    patch change = {0};
    cg_status status = patch_make(
        &change, &(patch_request){asked->root, asked->base, &files, MAX_DIFF_BYTES}, err);
    if (status == CG_OK)
        status = review_files(review, asked, &change.shown, err);
    if (status == CG_OK)
        strbuf_add(diff, slice_cut(strbuf_slice(&change.text), 0, MAX_DIFF_BYTES));
    if (status == CG_OK && change.text.len > MAX_DIFF_BYTES)
        strbuf_printf(diff, "\n[The diff is cut here, at %d bytes. Say so in your answer.]\n",
                      MAX_DIFF_BYTES);
    *withheld = change.withheld;
    change.withheld = (string_vec){0};
    patch_free(&change);
    string_vec_free(&files);
    return status;
}

cg_status prompt_write(prompt *out, const prompt_request *asked, cg_error *err)
{
    strbuf review = {0}, diff = {0};
    cg_status status = describe_change(&review, &diff, &out->withheld, asked, err);
    if (status == CG_OK && !diff.len && asked->needs_change)
        status = cg_fail(err, CG_ENOTFOUND,
                         "there is nothing to review: the worktree does not differ from %s; name "
                         "an earlier commit with --base",
                         *asked->base ? asked->base : "HEAD");
    if (status != CG_OK && !asked->needs_change && !*asked->base) {
        out->omission = *err;
        status = CG_OK;
    }
    strbuf *text = &out->text;
    strbuf_add(text, prompt_text(asked->instructions));
    add_section(text, "task", slice_of(asked->task));
    if (diff.len) {
        strbuf_printf(text, "\n%.*s", SLICE_ARGS(prompt_text("context")));
        add_section(text, "graph-review", strbuf_slice(&review));
        add_section(text, "diff", strbuf_slice(&diff));
    }
    strbuf_free(&review);
    strbuf_free(&diff);
    return status;
}

void prompt_free(prompt *self)
{
    strbuf_free(&self->text);
    string_vec_free(&self->withheld);
}
