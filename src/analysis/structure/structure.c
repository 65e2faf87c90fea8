#include "analysis/structure/structure.h"

#include "base/map.h"

enum {
    WANTED_PACKAGES = 24, /* As many as a diagram can show. */
    MAX_CLUSTER_ROUNDS = 16,
};

typedef struct {
    const graph *graph;
    const u32_vec *files;
    map split;        /* The folders whose subfolders are packages apart, by hash. */
    bool by_file;     /* All lie in one folder, so each file is a package. */
    VEC(package) all; /* The largest first. */
} grouping;

static slice package_name(const grouping *by, file_id file)
{
    slice path = slice_of(graph_path(by->graph, file)), name = slice_cut(path, 0, 0);
    for (const char *end = strchr(path.ptr, '/'); end && map_get(&by->split, hash_text(name));
         end = strchr(end + 1, '/'))
        name.len = end - path.ptr;
    return by->by_file ? path : name;
}

static int compare_packages(const void *a, const void *b)
{
    const package *x = a, *y = b;
    return x->lines != y->lines ? COMPARE(y->lines, x->lines) : strcmp(x->name.ptr, y->name.ptr);
}

static void regroup(grouping *by)
{
    map places = {0};
    vec_zero(&by->all, 0);
    vec_each(file, by->files) {
        slice name = package_name(by, *file);
        uint64_t *place = map_slot(&places, hash_text(name));
        if (!*place) {
            vec_push(&by->all, (package){.name = name});
            *place = by->all.len;
        }
        by->all.items[*place - 1].files++;
        by->all.items[*place - 1].lines += graph_counts(by->graph, *file)->lines;
    }
    map_free(&places);
    vec_sort(&by->all, compare_packages);
}

/* Splits the largest package while few enough result, or if it holds most of the code. */
static void choose_packages(grouping *by)
{
    map tried = {0};
    uint64_t lines = 0;
    regroup(by);
    vec_each(each, &by->all)
        lines += each->lines;
    for (uint32_t i = 0; i < by->all.len && by->all.len < WANTED_PACKAGES;) {
        uint64_t folder = hash_text(by->all.items[i].name);
        bool is_most = by->all.items[i++].lines * 2ull >= lines;
        if (!map_add(&tried, folder))
            continue;
        map_put(&by->split, folder, 1);
        regroup(by);
        if (by->all.len > WANTED_PACKAGES && !is_most) {
            map_put(&by->split, folder, 0);
            regroup(by);
        }
        i = 0;
    }
    by->by_file = by->all.len == 1;
    regroup(by);
    map_free(&tried);
}

/* Per file id: 1 + the index of its package, or 0. The caller frees it. */
static uint8_t *place_files(const structure *self, const grouping *by)
{
    uint8_t *file_packages = cg_calloc(graph_file_limit(by->graph) + 1, 1);
    vec_each(file, by->files) {
        slice name = package_name(by, *file);
        for (uint32_t i = 0; i < self->count; i++)
            if (slice_equals(self->packages[i].name, name))
                file_packages[*file] = i + 1;
    }
    return file_packages;
}

static void count_uses(structure *self, const grouping *by)
{
    uint8_t *file_packages = place_files(self, by);
    uint64_t most[MAX_PACKAGES] = {0};
    map counts = {0};
    vec_each(file, by->files) {
        each_of(edge, file_packages[*file] ? graph_refs(by->graph, *file) : (ref_list){0}) {
            uint32_t to = file_packages[edge->target_file];
            if (!to || to == file_packages[*file] || edge->kind == REF_DECLARES)
                continue;
            self->uses[file_packages[*file] - 1][--to]++;
            symbol target = graph_target(by->graph, edge);
            uint64_t count = target.decl ? ++*map_slot(&counts, symbol_number(target)) : 0;
            self->packages[to].exposed += count == 1;
            if (count > most[to]) {
                most[to] = count;
                self->packages[to].most_used = target;
            }
        }
    }
    map_free(&counts);
    free(file_packages);
}

/* Keeps `reach` closed under the new dependency. */
static void add_reach(package_set *reach, uint32_t from, uint32_t to)
{
    for (uint32_t i = 0; i < MAX_PACKAGES; i++)
        if (i == from || reach[i] & package_bit(from))
            reach[i] |= reach[to] | package_bit(to);
}

/* Takes dependencies from the heaviest down. One that would close a cycle points upward. */
static void find_layers(structure *self)
{
    u64_vec by_weight = {0};
    for (uint32_t from = 0; from < self->count; from++)
        for (uint32_t to = 0; to < self->count; to++)
            if (self->uses[from][to])
                vec_push(&by_weight, (uint64_t)self->uses[from][to] << 16 | from << 8 | to);
    u64_vec_sort_unique(&by_weight);
    package_set reach[MAX_PACKAGES] = {0}, below[MAX_PACKAGES] = {0};
    while (by_weight.len) {
        uint32_t pair = vec_pop(&by_weight), from = pair >> 8 & 0xFF, to = pair & 0xFF;
        add_reach(reach, from, to);
        if (below[to] & package_bit(from))
            self->packages[from].upward |= package_bit(to);
        else
            add_reach(below, from, to);
    }
    vec_free(&by_weight);

    for (uint32_t round = 0; round < self->count; round++) {
        for (uint32_t from = 0; from < self->count; from++) {
            package *p = &self->packages[from];
            for (uint32_t to = 0; to < self->count; to++) {
                if (below[from] & package_bit(to))
                    p->layer = MAX(p->layer, self->packages[to].layer + 1);
                if (reach[from] & package_bit(to) && reach[to] & package_bit(from))
                    p->cycle |= package_bit(to);
            }
        }
    }
}

/* The cluster whose modularity gains most from the package. */
static uint32_t best_cluster(const structure *self, const double *degrees, double total, uint32_t i)
{
    double gains[MAX_PACKAGES] = {0};
    for (uint32_t j = 0; j < self->count; j++)
        if (j != i)
            gains[self->packages[j].cluster] +=
                self->uses[i][j] + self->uses[j][i] - degrees[i] * degrees[j] / total;
    uint32_t best = self->packages[i].cluster;
    for (uint32_t c = 0; c < self->count; c++)
        best = gains[c] > gains[best] ? c : best;
    return best;
}

static void find_clusters(structure *self)
{
    double degrees[MAX_PACKAGES] = {0}, total = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        self->packages[i].cluster = i;
        for (uint32_t j = 0; j < self->count; j++)
            degrees[i] += self->uses[i][j] + self->uses[j][i];
        total += degrees[i];
    }
    for (uint32_t round = 0; round < MAX_CLUSTER_ROUNDS && total > 0; round++)
        for (uint32_t i = 0; i < self->count; i++)
            self->packages[i].cluster = best_cluster(self, degrees, total, i);
}

structure *structure_of(const graph *g, const u32_vec *files)
{
    structure *self = cg_calloc(1, sizeof *self);
    grouping by = {.graph = g, .files = files};
    choose_packages(&by);
    for (; self->count < MIN(by.all.len, MAX_PACKAGES); self->count++)
        self->packages[self->count] = by.all.items[self->count];
    self->omitted = by.all.len - self->count;
    count_uses(self, &by);
    find_layers(self);
    find_clusters(self);
    map_free(&by.split);
    vec_free(&by.all);
    return self;
}

dependency_vec structure_dependencies(const structure *s)
{
    u64_vec by_weight = {0};
    for (uint32_t from = 0; from < s->count; from++)
        for (uint32_t to = 0; to < s->count; to++)
            if (s->uses[from][to])
                vec_push(&by_weight, (uint64_t)~s->uses[from][to] << 16 | from << 8 | to);
    u64_vec_sort_unique(&by_weight);

    dependency_vec all = {0};
    vec_each(each, &by_weight) {
        uint32_t from = *each >> 8 & 0xFF, to = *each & 0xFF;
        bool is_upward = s->packages[from].upward & package_bit(to);
        vec_push(&all, (package_dependency){from, to, s->uses[from][to], is_upward});
    }
    vec_free(&by_weight);
    return all;
}
