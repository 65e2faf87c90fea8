#include "analysis/tests/subjects.h"

#include "analysis/review/files.h"
#include "analysis/structure/roles.h"
#include "analysis/tests/selection.h"

#include "lang/file_types.h"
#include "workspace/mentions.h"

/* A manifest or a runner's settings bear on all the tests under them. False for any other file. */
static bool add_configuration(test_subjects *self, slice path)
{
    const graph *g = self->graph;
    file_id known = graph_file(g, path);
    const ecosystem *of_manifest =
        known && graph_language(g, known)->is_manifest ? graph_ecosystem(g, known) : NULL;
    uint32_t before = self->folders.len;
    for (size_t i = 0; i < language_count(); i++) {
        const ecosystem *rules = languages[i]->ecosystem;
        if ((rules == of_manifest && rules != &no_ecosystem) ||
            word_fits(path_name(path), rules->testing.configuration))
            vec_push(&self->folders, (test_folder){path_folder(path), rules});
    }
    return self->folders.len > before;
}

/* A template is rendered by the code that names it, and by the templates that include or extend it.
 * One that neither does may be found by a convention. */
static void add_template(test_subjects *self, const view *current, slice path,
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
            bool is_named = tests_may_read(self->graph, own, cancelled), is_included = false;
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

/* The nearest folder above a path that has a file of tests under it; else the root. */
static slice folder_of_tests_around(const graph *g, slice path)
{
    slice nearest = SLICE("");
    each_of(file, graph_sources(g)) {
        slice folder = path_folder(path);
        while (folder.len > nearest.len && !path_is_within(slice_of(graph_path(g, *file)), folder))
            folder = path_folder(folder);
        if (folder.len > nearest.len && file_is_test(g, *file))
            nearest = folder;
    }
    return nearest;
}

static bool is_among_tests(slice path)
{
    return path_is_under(
        path,
        "test tests testdata testing fixtures __tests__ snapshots __snapshots__ __fixtures__ spec");
}

void subjects_add_file(test_subjects *self, const view *current, const char *path,
                       const atomic_bool *cancelled)
{
    const graph *g = self->graph;
    slice own = slice_of(arena_strdup(&self->pool, slice_of(path)));
    file_type type = file_type_of(own);
    if (add_configuration(self, own))
        return;
    if (type == FILE_TYPE_MARKUP) {
        add_template(self, current, own, cancelled);
        return;
    }
    bool is_named = tests_may_read(g, own, cancelled);
    bool is_inert =
        (type == FILE_TYPE_INERT && !is_among_tests(own)) || slice_starts_with(own, ".");
    if (is_named || !is_inert)
        vec_push(&self->data_files, own.ptr);
    if (!is_named && (is_among_tests(own) || path_is_under(own, "resources migrations"))) {
        vec_push(&self->folders, (test_folder){folder_of_tests_around(g, own)});
    } else if (!is_named && !is_inert && !add_modules_beside(self, g, own)) {
        vec_push(&self->unplaced, own.ptr);
    }
}

static bool may_be_numbered(const graph *g, symbol s)
{
    const decl *d = graph_decl(g, s);
    return d->kind == DECL_VARIANT || (d->kind == DECL_VARIABLE && d->flags & DECL_CONSTANT &&
                                       graph_ecosystem(g, s.file)->runtime.has_value_types);
}

void subjects_add_symbol(test_subjects *self, symbol s)
{
    const graph *g = self->graph;
    if (!self->symbols.len || vec_last(&self->symbols).file != s.file)
        add_configuration(self, slice_of(graph_path(g, s.file)));
    vec_push(&self->symbols, s);
    while (may_be_numbered(g, s) && (s.decl = graph_decl(g, s)->sibling) && may_be_numbered(g, s))
        vec_push(&self->symbols, s);
}

/* An import of what is gone fails, whether or not a test goes on to use it. */
static void add_importers(test_subjects *former, const graph *after)
{
    const graph *before = former->graph;
    for (uint32_t i = 0, count = former->symbols.len; i < count; i++)
        each_listed(each, use_vec, graph_uses_by, before, former->symbols.items[i], REF_IMPORT)
            if (!symbol_counterpart(before, former->symbols.items[i], after).file)
                vec_push(&former->symbols, use_owner(*each));
}

void subjects_add_former(test_subjects *self, test_subjects *former, const atomic_bool *cancelled)
{
    if (!former->symbols.len)
        return;
    test_selection chosen = {0};
    add_importers(former, self->graph);
    tests_select(former, cancelled, &chosen);
    vec_each(each, &chosen.tests)
        vec_push(&self->former_tests, symbol_counterpart(former->graph, each->test, self->graph));
    test_selection_free(&chosen);
}

void subjects_free(test_subjects *self)
{
    vec_free(&self->symbols);
    vec_free(&self->data_files);
    vec_free(&self->folders);
    vec_free(&self->unplaced);
    vec_free(&self->former_tests);
    arena_free(&self->pool);
}
