#include "analysis/tests/subjects.h"

#include "analysis/review/files.h"
#include "analysis/tests/selection.h"
#include "graph/hierarchy.h"
#include "graph/implied.h"
#include "lang/file_types.h"
#include "workspace/mentions.h"

bool subjects_add_configuration(test_subjects *self, const graph *g, const char *given)
{
    slice path = slice_of(arena_strdup(&self->pool, slice_of(given)));
    file_id manifest = graph_file(g, path);
    uint32_t before = self->folders.len;
    for (size_t i = 0; i < language_count(); i++) {
        const ecosystem *rules = languages[i]->ecosystem;
        if ((manifest && graph_ecosystem(g, manifest) == rules &&
             graph_language(g, manifest)->is_manifest) ||
            word_fits(path_name(path), rules->testing.configuration))
            vec_push(&self->folders, (test_folder){path_folder(path), rules});
    }
    return self->folders.len > before;
}

/* A template is rendered by the code that names it, and by the templates that include or extend it.
 * One that neither does may be found by a convention. */
static void add_template(test_subjects *self, const graph *g, const view *current, slice path,
                         const atomic_bool *cancelled)
{
    map seen = {0};
    VEC(slice) paths = {0}, names = {0};
    vec_push(&paths, path);
    map_add(&seen, hash_text(path));
    for (uint32_t first = 0; first < paths.len; first += names.len) {
        for (names.len = 0; first + names.len < paths.len;)
            vec_push(&names, path_without_extension(path_name(paths.items[first + names.len])));
        mention_set found;
        mentions_find(&found, current, names.items, names.len, MENTIONS_MAX_FILES, cancelled);
        for (uint32_t i = 0; i < names.len; i++) {
            slice own = paths.items[first + i];
            bool is_named = tests_may_read(g, own, cancelled), is_included = false;
            for (uint32_t nth = 0; nth < found.names[i].place_count; nth++) {
                slice user = slice_of(found.names[i].places[nth].path);
                if (file_type_of(user) != FILE_TYPE_MARKUP || slice_equals(user, own))
                    continue;
                is_included = true;
                if (map_add(&seen, hash_text(user)))
                    vec_push(&paths, slice_of(arena_strdup(&self->pool, user)));
            }
            if (is_named || !is_included)
                vec_push(&self->data_files, own.ptr);
            self->has_template |= (!is_named && !is_included) || found.unsearched;
        }
        mention_set_free(&found);
    }
    vec_free(&paths);
    vec_free(&names);
    map_free(&seen);
}

/* Adds the modules of the nearest folder that has any. False if that is the root. */
static bool add_modules_beside(test_subjects *self, const graph *g, slice path)
{
    uint32_t before = self->symbols.len;
    for (slice folder = path_folder(path); folder.len && self->symbols.len == before;
         folder = path_folder(folder))
        each_of(file, graph_sources(g))
            if (slice_equals(path_folder(slice_of(graph_path(g, *file))), folder))
                vec_push(&self->symbols, (symbol){*file, 0});
    return self->symbols.len > before;
}

static bool is_among_tests(slice path)
{
    return path_is_under(
        path, "test tests testdata testing fixtures __tests__ __snapshots__ __fixtures__ spec");
}

void subjects_add_file(test_subjects *self, const graph *g, const view *current, const char *path,
                       const atomic_bool *cancelled)
{
    slice own = slice_of(arena_strdup(&self->pool, slice_of(path)));
    file_type type = file_type_of(own);
    if (subjects_add_configuration(self, g, path))
        return;
    if (type == FILE_TYPE_MARKUP) {
        add_template(self, g, current, own, cancelled);
        return;
    }
    bool is_named = tests_may_read(g, own, cancelled);
    bool is_inert =
        (type == FILE_TYPE_INERT && !is_among_tests(own)) || slice_starts_with(own, ".");
    if (is_named || !is_inert)
        vec_push(&self->data_files, own.ptr);
    if (!is_named && is_among_tests(own)) {
        slice folder = path_folder(own);
        while (is_among_tests(folder))
            folder = path_folder(folder);
        vec_push(&self->folders, (test_folder){path_folder(folder)});
    } else if (!is_named && !is_inert && !add_modules_beside(self, g, own)) {
        vec_push(&self->unplaced, own.ptr);
    }
}

static void add_counterpart(test_subjects *self, const graph *before, symbol s, const graph *after)
{
    symbol same = symbol_counterpart(before, s, after);
    if (same.file)
        vec_push(&self->symbols, same);
}

/* What no edge leads to may have been used through its class, or registered by its module. */
void subjects_add_removed(test_subjects *self, const graph *before, symbol removed,
                          const graph *after)
{
    use_vec uses = {0};
    graph_uses(before, removed, &uses);
    graph_implied_uses(before, removed, &uses);
    vec_each(each, &uses)
        add_counterpart(self, before, use_owner(*each), after);
    const decl *d = graph_decl(before, removed);
    bool is_registered =
        facts_detail(graph_facts(before, removed.file), removed.decl)->decorators ||
        d->flags & (DECL_ENTRY | DECL_TEST_HOOK);
    if (removed.decl && !(d->flags & DECL_TEST_CASE) && (d->parent || is_registered))
        add_counterpart(self, before, graph_owner(before, removed), after);
    vec_free(&uses);
}

void subjects_free(test_subjects *self)
{
    vec_free(&self->symbols);
    vec_free(&self->data_files);
    vec_free(&self->folders);
    vec_free(&self->unplaced);
    arena_free(&self->pool);
}
