#include "lang/c/commands.h"

enum {
    MAX_PROBES = 8 /* Commands whose file is sought in the project. */
};

static slice path_at(const facts *commands, uint32_t index)
{
    return facts_string(commands, commands->metadata[index].key);
}

/* The project may have moved, or have been built in a container. So its root is what precedes the
 * longest end of a path that names a file of ours. */
static slice find_root(project *p, const facts *commands)
{
    uint32_t count = commands->metadata_count, probes = MIN(count, MAX_PROBES);
    slice best = {0};
    for (uint32_t i = 0; i < probes; i++) {
        slice path = path_at(commands, (uint64_t)i * count / probes), rest = path;
        for (slice name; slice_next(&rest, '/', &name) && rest.len;) {
            size_t cut = path.len - rest.len;
            if (best.len && cut >= best.len)
                break;
            if (p->file(p, rest))
                best = slice_cut(path, 0, cut);
        }
    }
    return best;
}

static size_t shared_length(const char *a, const char *b)
{
    size_t len = 0;
    while (a[len] && a[len] == b[len])
        len++;
    return len;
}

c_options c_options_of(project *p, file_id file)
{
    file_id manifest = 0;
    for (slice rest = SLICE(C_COMMAND_FILES), path; !manifest && slice_next(&rest, ' ', &path);)
        manifest = p->file(p, path);
    const facts *commands = manifest ? p->metadata(p, manifest) : NULL;
    slice root = commands ? find_root(p, commands) : (slice){0};
    if (!root.len)
        return (c_options){0};

    slice own = p->path(p, file);
    const char *path = arena_format(p->pool, "%.*s%.*s", SLICE_ARGS(root), SLICE_ARGS(own));
    uint32_t at, count = commands->metadata_count;
    lower_bound(at, count, strcmp(path_at(commands, at).ptr, path) < 0);
    if (at == count || (at && strcmp(path_at(commands, at).ptr, path) != 0 &&
                        shared_length(path_at(commands, at - 1).ptr, path) >
                            shared_length(path_at(commands, at).ptr, path)))
        at--;
    return (c_options){facts_string(commands, commands->metadata[at].value), root};
}
