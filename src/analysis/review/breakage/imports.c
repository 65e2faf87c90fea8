/* imports.c: the specifiers that led to a module of the project, and no longer do: the file was
 * removed or moved, the importer was moved, or a manifest has changed. */
#include "analysis/review/breakage/check.h"

static bool is_in_project(const graph *g, module_ref module)
{
    return module.kind == MODULE_SPACE ||
           (module.kind == MODULE_FILE && !graph_is_library(g, module.file));
}

/* What the file's version before took the specifier for. */
static module_ref module_before(const breakage_check *self, file_id file, uint64_t specifier)
{
    const facts *f = graph_facts(self->before, file);
    module_list modules = graph_imports(self->before, file);
    for (uint32_t i = 0; i < MIN(f->import_count, modules.len); i++)
        if (f->string_hashes[f->imports[i].specifier] == specifier)
            return modules.items[i];
    return (module_ref){MODULE_UNKNOWN};
}

/* A package that has left the project with its manifest may well be a dependency now. */
static bool left_with_manifest(const breakage_check *self, module_ref was)
{
    slice path = slice_of(was.file ? graph_path(self->before, was.file) : was.name);
    for (file_id file = 1; file < graph_file_limit(self->before); file++) {
        const char *manifest = graph_path(self->before, file);
        if (manifest && graph_language(self->before, file)->is_manifest &&
            !file_counterpart(self->before, file, self->after) &&
            (was.file
                 ? path_is_within(path, path_folder(slice_of(manifest)))
                 : slice_contains(path, arena_strdup(self->pool, path_folder(slice_of(manifest))))))
            return true;
    }
    return false;
}

/* Whether the module may still be there for a compiler, though it is not for us. */
static bool may_be_replaced(const breakage_check *self, file_id importer, module_ref was,
                            module_ref is)
{
    bool is_gone = !was.file || !file_counterpart(self->before, was.file, self->after);
    if (!is_gone)
        return false;
    if (is.kind == MODULE_EXTERNAL &&
        (graph_ecosystem(self->after, importer)->modules == MODULES_INCLUDES ||
         left_with_manifest(self, was)))
        return true;
    return was.file && map_get(&self->delta->superseded, was.file);
}

static cause cause_of_import(const breakage_check *self, file_pair importer, module_ref was,
                             slice specifier)
{
    const decl_diff *gone = was.file ? decl_diff_of(&self->diffs, (symbol){was.file, 0}) : NULL;
    return gone ? cause_of_diff(gone)
                : (cause){
                      CAUSE_NO_MODULE, {was.file ? was.file : importer.before}, .name = specifier};
}

static void check_import(breakage_check *self, file_pair files, uint32_t index)
{
    const facts *f = graph_facts(self->after, files.after);
    string_id specifier = f->imports[index].specifier;
    module_ref was = module_before(self, files.before, f->string_hashes[specifier]);
    if (!is_in_project(self->before, was))
        return;
    module_ref is = graph_imports(self->after, files.after).items[index];
    bool is_replaced = may_be_replaced(self, files.after, was, is);
    if (is_replaced && was.file)
        map_add(&self->replaced_files, was.file);

    each_listed(each, site_vec, sites_of, self->after, files.after)
        if (f->ops[each->id].kind == OP_IMPORT && f->ops[each->id].a == index)
            check_report(self, cause_of_import(self, files, was, facts_string(f, specifier)),
                         (broken_use){occurrence_at(self->after, files.after, each->id, NULL)},
                         !is_replaced && !each->is_guarded);
}

void check_imports(breakage_check *self)
{
    vec_each(files, &self->files) {
        module_list modules = graph_imports(self->after, files->after);
        for (uint32_t i = 0; files->before && i < modules.len; i++)
            if (modules.items[i].kind == MODULE_UNKNOWN || modules.items[i].kind == MODULE_EXTERNAL)
                check_import(self, *files, i);
    }
}
