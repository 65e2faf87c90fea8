/* coupling.c: files that depend on too many others. */
#include "analysis/audit/dimensions.h"

enum {
    MAX_FILES_USED = 20
};

typedef struct {
    file_id group; /* One file stands for a header and the source of the same name. */
    file_id last_user;
    uint32_t used, users;
} file_coupling;

static void pair_headers(const graph *g, file_coupling *files)
{
    map stems = {0};
    each_of(each, graph_sources(g)) {
        file_id file = *each;
        slice stem = path_without_extension(path_name(slice_of(graph_path(g, file))));
        files[file].group = file;
        if (!graph_ecosystem(g, file)->header_extensions)
            continue;
        uint64_t *first = map_slot(&stems, hash_text(stem));
        files[file].group = *first = *first ? *first : file;
    }
    map_free(&stems);
}

static void count_used_files(const audit *subject, file_coupling *files, file_id user)
{
    each_of(edge, graph_refs(subject->graph, user)) {
        file_id to = ref_is_use(edge) ? files[edge->target_file].group : 0;
        if (!to || to == files[user].group || files[to].last_user == user ||
            !audit_covers(subject, (symbol){user, edge->from}))
            continue;
        files[to].last_user = user;
        files[to].users++;
        files[user].used++;
    }
}

static void measure_coupling(const audit *subject, measure *out)
{
    file_coupling *files = cg_calloc(graph_file_limit(subject->graph) + 1, sizeof *files);
    pair_headers(subject->graph, files);
    vec_each(file, &subject->project)
        count_used_files(subject, files, *file);
    vec_each(file, &subject->files)
        if (files[*file].used > MAX_FILES_USED)
            measure_add(out, *file, 0, files[*file].used, "uses %u other files, and is used by %u",
                        files[*file].used, files[files[*file].group].users);
    measure_share(out, out->places.len, subject->files.len, "files");
    free(files);
}

const dimension dimension_coupling = {
    .name = "coupling",
    .title = "Coupling",
    .unit = "% of files too coupled",
    .rule = "Files that use the symbols of more than 20 other files of the project.",
    .compute = measure_coupling,
};
