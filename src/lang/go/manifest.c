/* manifest.c: reads go.mod and go.work, which share one syntax, into metadata. */
#include <ctype.h>

#include "base/text.h"
#include "lang/common/lower.h"
#include "lang/go/modules.h"

/* Takes the next word, string or parenthesis off the line. Empty at its end or at a comment. */
static slice next_word(slice *line)
{
    slice rest = slice_trim(*line);
    if (!rest.len || slice_starts_with(rest, "//"))
        return *line = SLICE("");

    char first = rest.ptr[0];
    bool is_quoted = first == '"' || first == '`';
    size_t end = 1;
    if (is_quoted) {
        while (end < rest.len && rest.ptr[end] != first)
            end++;
    } else if (first != '(' && first != ')') {
        while (end < rest.len && !isspace((unsigned char)rest.ptr[end]) &&
               !strchr("()", rest.ptr[end]) &&
               !slice_starts_with(slice_cut(rest, end, end + 2), "//"))
            end++;
    }
    *line = slice_cut(rest, end + is_quoted, rest.len);
    return slice_cut(rest, is_quoted, end);
}

static slice versioned(lowering *lx, slice module, slice version)
{
    return version.len
               ? FORMAT_SLICE(lx->pool, "%.*s@%.*s", SLICE_ARGS(module), SLICE_ARGS(version))
               : module;
}

static void add_entry(lowering *lx, const char *topic, slice subject, slice value)
{
    if (value.len)
        add_metadata(lx, arena_format(lx->pool, "%s%.*s", topic, SLICE_ARGS(subject)), value);
}

/* `replace a.com/m [v1] => b.com/m v2`, or `=> ./folder`. */
static void read_replacement(lowering *lx, slice module, slice rest)
{
    slice version = next_word(&rest);
    if (!slice_is(version, "=>") && slice_is(next_word(&rest), "=>"))
        module = versioned(lx, module, version);
    slice target = next_word(&rest);
    if (slice_starts_with(target, "."))
        add_metadata(lx, GO_META_USE, target);
    add_entry(lx, GO_REPLACEMENT_OF, module, versioned(lx, target, next_word(&rest)));
}

static void read_directive(lowering *lx, slice verb, slice subject, slice rest)
{
    if (slice_is(verb, "module")) {
        add_metadata(lx, GO_META_MODULE, subject);
        add_metadata(lx, META_PROVIDES, go_module_label(lx->pool, subject));
    } else if (slice_is(verb, "require")) {
        add_metadata(lx, GO_META_REQUIRE, subject);
        add_entry(lx, GO_VERSION_OF, subject, next_word(&rest));
    } else if (slice_is(verb, "use")) {
        add_metadata(lx, GO_META_USE, subject);
    } else if (slice_is(verb, "replace")) {
        read_replacement(lx, subject, rest);
    }
}

void go_lower_manifest(lowering *lx, const node *root)
{
    (void)root;
    slice text = text_without_bom(lx->prepared), line, block_verb = {0};
    while (slice_next(&text, '\n', &line)) {
        slice verb = block_verb.len ? block_verb : next_word(&line), subject = next_word(&line);
        if (slice_is(subject, "("))
            block_verb = slice_is(next_word(&line), ")") ? SLICE("") : verb;
        else if (slice_is(subject, ")"))
            block_verb = SLICE("");
        else if (subject.len)
            read_directive(lx, verb, subject, line);
    }
}
