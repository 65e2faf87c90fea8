/* coupling.c: files that lean on too many others. */
#include "analysis/audit/dimensions.h"
#include "base/map.h"
#include "base/path.h"

enum {
    MAX_FILES_USED = 20
};

typedef struct {
    file_id unit; /* One file stands for a header and the source of the same name. */
    file_id last_user;
    uint32_t used, users;
} ties;

static void find_units(const graph *g, ties *files)
{
    map stems = {0};
    file_list all = graph_sources(g);
    for (uint32_t i = 0; i < all.len; i++) {
        file_id file = all.items[i];
        slice stem = path_without_extension(path_name(slice_of(graph_path(g, file))));
        files[file].unit = file;
        if (!graph_ecosystem(g, file)->header_extensions)
            continue;
        uint64_t *first = map_slot(&stems, hash_text(stem));
        files[file].unit = *first = *first ? *first : file;
    }
    map_free(&stems);
}

static void count_ties(const audit *subject, ties *files, file_id user)
{
    ref_list refs = graph_refs(subject->graph, user);
    for (const ref *edge = refs.items; refs.len; refs.len--, edge++) {
        file_id to = ref_is_use(edge) ? files[edge->target_file].unit : 0;
        if (!to || to == files[user].unit || files[to].last_user == user ||
            !audit_covers(subject, (symbol){user, edge->from}))
            continue;
        files[to].last_user = user;
        files[to].users++;
        files[user].used++;
    }
}

static void take_coupling(const audit *subject, measure *out)
{
    ties *files = cg_calloc(graph_file_limit(subject->graph) + 1, sizeof *files);
    find_units(subject->graph, files);
    vec_each(file, &subject->project)
        count_ties(subject, files, *file);
    vec_each(file, &subject->files)
        if (files[*file].used > MAX_FILES_USED)
            measure_add(out, *file, 0, files[*file].used, "uses %u other files, and is used by %u",
                        files[*file].used, files[files[*file].unit].users);
    measure_share(out, out->places.len, subject->files.len, "files");
    free(files);
}

const dimension dimension_coupling = {
    .name = "coupling",
    .title = "Coupling",
    .unit = "% of files too coupled",
    .rule = "Files that use the symbols of more than 20 other files of the project.",
    .take = take_coupling,
};
