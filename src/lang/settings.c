/* settings.c: an application's settings, in a properties file or in plain YAML.
 *
 * Only values that look like a path are kept. Routes need no others, and those may be secrets. */
#include "base/text.h"
#include "lang/common/lower.h"

enum {
    MAX_DEPTH = 16
};

static void add_setting(lowering *lx, slice key, slice value)
{
    const char *comment = slice_find(value, SLICE(" #"));
    value = slice_trim(slice_cut(value, 0, comment ? (size_t)(comment - value.ptr) : value.len));
    if (value.len > 1 && char_is_among(*value.ptr, "\"'"))
        value = slice_cut(value, 1, value.len - 1);
    bool is_path = slice_starts_with(value, "/") || slice_contains(value, ":/");
    if (is_path && !slice_contains(value, "//"))
        builder_add_metadata(lx->out, key, value);
}

/* A key lies under the last one that is indented less. A second document is another profile's. */
static void lower_settings(lowering *lx, const node *root)
{
    (void)root;
    struct {
        size_t indent, key_len;
    } open[MAX_DEPTH];
    uint32_t depth = 0;
    strbuf key = {0};
    add_metadata(lx, META_PROVIDES, SLICE(PROVIDES_SETTINGS));
    for (slice rest = text_without_bom(lx->text), whole; slice_next(&rest, '\n', &whole);) {
        slice line = slice_trim(whole);
        if (slice_is(line, "---") && key.len)
            break;
        size_t end = 0, indent = line.ptr - whole.ptr;
        while (end < line.len && !char_is_among(line.ptr[end], "=:"))
            end++;
        if (end == line.len || char_is_among(*line.ptr, "#!-"))
            continue;
        while (depth && open[depth - 1].indent >= indent)
            depth--;
        strbuf_truncate(&key, depth ? open[depth - 1].key_len : 0);
        slice name = slice_trim(slice_cut(line, 0, end));
        strbuf_printf(&key, "%s%.*s", depth ? "." : "", SLICE_ARGS(name));
        slice value = slice_cut(line, end + 1, line.len);
        add_setting(lx, strbuf_slice(&key), value);
        if (!value.len && depth < MAX_DEPTH) {
            open[depth].indent = indent;
            open[depth++].key_len = key.len;
        }
    }
    strbuf_free(&key);
}

const language language_settings = {
    .name = "settings",
    .ecosystem = &no_ecosystem,
    .is_manifest = true,
    .file_names = "application.properties application.yml application.yaml",
    .lower = lower_settings,
};
