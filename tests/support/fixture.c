#include "support/fixture.h"

#include "base/archive.h"
#include "system/file.h"

#define OPEN "‹"
#define CLOSE "›"

static slice take_until(slice *rest, const char *mark)
{
    const char *found = rest->len ? memmem(rest->ptr, rest->len, mark, strlen(mark)) : NULL;
    slice taken = slice_cut(*rest, 0, found ? (size_t)(found - rest->ptr) : rest->len);
    *rest = slice_cut(*rest, taken.len + strlen(mark), rest->len);
    return taken;
}

static void add_file(fixture *out, slice path, slice marked)
{
    strbuf text = {0};
    while (marked.len) {
        strbuf_add(&text, take_until(&marked, OPEN));
        slice inside = take_until(&marked, CLOSE);
        if (inside.len)
            vec_push(&out->markers, (marker){out->files.len, text.len, inside});
    }
    project_put(&out->files, path, strbuf_slice(&text));
    strbuf_free(&text);
}

bool fixture_read(fixture *out, const char *path)
{
    *out = (fixture){0};
    if (file_read(&out->archive, path, LINES_MAX_TEXT, NULL) != CG_OK)
        return false;
    slice rest = strbuf_slice(&out->archive), preamble = archive_preamble(rest), line, name,
          content;
    while (slice_next(&preamble, '\n', &line))
        if (slice_starts_with(line, "check:"))
            out->checks = slice_trim(slice_cut(line, strlen("check:"), line.len));
    while (archive_next(&rest, &name, &content))
        add_file(out, name, content);
    return out->files.len;
}

void fixture_free(fixture *self)
{
    strbuf_free(&self->archive);
    project_free(&self->files);
    vec_free(&self->markers);
}
