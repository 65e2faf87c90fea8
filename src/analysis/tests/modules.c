/* modules.c: the ways in which a file comes to be loaded, other than by an import that we see. */
#include "analysis/tests/steps.h"

#include "base/path.h"

static bool is_discovered_by_path(const step_maker *self, slice path)
{
    const char *names = self->runtime->discovered_names;
    return word_fits(path_without_extension(path_name(path)), names) ||
           word_fits(path_name(path_folder(path)), names);
}

static void add_ways_in(step_maker *self, slice path)
{
    term_id module = self->out->module, opened = own_term(self, TERM_OPENED, 0);
    term_id discovered = own_term(self, TERM_DISCOVERED, 0),
            imports = lone_term(self, TERM_IMPORTS);
    slice folder = path_name(path_folder(path)), stem = path_without_extension(path_name(path));
    if (word_is_listed(path_name(path), self->rules->package_file))
        stem = folder;
    join_terms(self, opened, 0, module, STEP_INTERNAL);
    join_terms(self, discovered, 0, module, STEP_INTERNAL);
    if (self->out->tests.len)
        return;
    if (!self->is_test_file)
        join_terms(self, lone_term(self, TERM_UNSEEN), 0, opened, STEP_LIBRARY);
    bool is_top = !path_folder(path).len || self->is_test_file;
    term_id named = text_term(self, is_top ? TERM_WORD : TERM_DOTTED, stem);
    join_terms(self, named, imports, module, STEP_NAME);
    join_terms(self, named, lone_term(self, TERM_DISCOVERS), module, STEP_NAME);
    add_fallback(self, named, imports, opened);
    add_fallback(self, text_term(self, TERM_PATH_PART, stem), imports, opened);
    add_fallback(self, text_term(self, TERM_PATH_PART, path_name(path)), 0, opened);
    if (word_is_listed(folder, self->runtime->named_folders)) {
        join_terms(self, text_term(self, TERM_WORD, stem), 0, opened, STEP_NAME);
        return;
    }
    add_fallback(self, text_term(self, TERM_GLOBAL, folder), imports, opened);
    add_fallback(self, text_term(self, TERM_PATH_PART, folder), imports, opened);
    add_fallback(self, lone_term(self, TERM_SCANS), imports, opened);
    add_fallback(self, lone_term(self, TERM_SPAWNS), 0, opened);
    if (is_discovered_by_path(self, path))
        join_terms(self, lone_term(self, TERM_DISCOVERS), 0, discovered, STEP_LIBRARY);
    else
        add_fallback(self, lone_term(self, TERM_DISCOVERS), 0, discovered);
}

/* Loading a module loads the packages around it, and a test the files that serve its folder. */
static void add_folders(step_maker *self, slice path)
{
    const testing_rules *rules = &self->rules->testing;
    term_id module = self->out->module;
    slice folder = path_folder(path), name = path_name(path);
    if (self->out->tests.len)
        join_terms(self, module, 0, text_term(self, TERM_TEST_FOLDER, folder), STEP_SETUP);
    if (self->rules->package_file)
        join_terms(self, module, 0, text_term(self, TERM_FOLDER, folder), STEP_INTERNAL);
    if (word_is_listed(name, self->rules->package_file)) {
        join_terms(self, text_term(self, TERM_FOLDER, folder), 0, module, STEP_IMPORT);
        join_terms(self, module, 0, text_term(self, TERM_FOLDER, path_folder(folder)),
                   STEP_INTERNAL);
    }
    if (word_is_listed(name, rules->shared_file) ||
        (self->is_test_file && self->runtime->loads_packages))
        join_terms(self, text_term(self, TERM_TEST_FOLDER, folder), 0, module, STEP_SETUP);
    if (word_fits(path_without_extension(name), rules->setup_files))
        join_terms(self, text_term(self, TERM_TEST_FOLDER, SLICE("")), 0, module, STEP_SETUP);
    for (; self->out->tests.len && folder.len && !self->runtime->loads_packages;
         folder = path_folder(folder))
        join_terms(self, text_term(self, TERM_TEST_FOLDER, folder), 0,
                   text_term(self, TERM_TEST_FOLDER, path_folder(folder)), STEP_INTERNAL);
    if (self->runtime->loads_packages) {
        term_id space = hash_term(self, TERM_SPACE, graph_space(self->g, self->file));
        join_terms(self, module, 0, space, STEP_INTERNAL);
        if (!self->is_test_file)
            join_terms(self, space, 0, module, STEP_IMPORT);
    }
}

void add_module_steps(step_maker *self)
{
    slice path = slice_of(graph_path(self->g, self->file));
    add_folders(self, path);
    if (self->rules->modules == MODULES_FILES) {
        add_ways_in(self, path);
    } else if (self->rules->usage.has_reflection) {
        join_terms(self, lone_term(self, TERM_DISCOVERS), 0, lone_term(self, TERM_BINDS),
                   STEP_INTERNAL);
        join_terms(self, lone_term(self, TERM_REFLECTS), 0, lone_term(self, TERM_BINDS),
                   STEP_INTERNAL);
    }
}
