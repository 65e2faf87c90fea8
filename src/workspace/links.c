#include "workspace/links.h"

#include "graph/graph.h"
#include "lang/extract.h"
#include "system/file.h"
#include "system/paths.h"

static void add_link(strbuf *table, const char *link, const char *target)
{
    if (!strchr(link, '\n') && !strchr(target, '\n'))
        strbuf_printf(table, "%s\n%s\n", link, *target ? target : ".");
}

static void add_linked_folder(strbuf *table, const selection *rules, arena *pool, const char *link)
{
    const char *root = rules->mounts.items[0]->root;
    path_buffer real;
    if (path_resolve(real, arena_format(pool, "%s/%s", root, link)) &&
        file_stat(real).kind == PATH_FOLDER && selection_mount_around(rules, slice_of(real)))
        add_link(table, link, path_between(pool, slice_of(root), slice_of(real)));
}

/* A neighbour reaches the root by its name: seen from there, "../shop/api" is "api". */
static void add_ways_back(strbuf *table, arena *pool, slice root)
{
    for (slice folder = root; path_folder(folder).len; folder = path_folder(folder)) {
        const char *above = path_between(pool, root, path_folder(folder));
        add_link(table, arena_format(pool, "%s/%.*s", above, SLICE_ARGS(path_name(folder))),
                 path_between(pool, root, folder));
    }
}

source *links_source(const selection *rules, const unread_list *unread)
{
    strbuf table = {0};
    arena pool = {0};
    vec_each(each, &unread->files)
        if ((*each)->entry.kind == UNREAD_LINK)
            add_linked_folder(&table, rules, &pool, (*each)->entry.path);
    if (selection_has_neighbours(rules))
        add_ways_back(&table, &pool, slice_of(rules->mounts.items[0]->root));

    const language *lang = language_for_path(SLICE(LINKS_PATH));
    facts *made = NULL;
    if (table.len) {
        extractor *reader = extractor_new();
        extract_facts(&made, reader, lang, strbuf_slice(&table), NULL, NULL);
        extractor_free(reader);
    }
    source *found =
        made ? source_new(facts_key(lang, strbuf_slice(&table)), made, (slice){0}) : NULL;
    strbuf_free(&table);
    arena_free(&pool);
    return found;
}
