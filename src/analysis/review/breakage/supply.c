/* supply.c: see supply.h. */
#include "analysis/review/breakage/supply.h"

/* What an import names, down to its module. *root is the op that the path starts with. */
static uint64_t digest_of_import(const facts *f, const decl *d, const op **root)
{
    uint64_t digest = f->string_hashes[d->name];
    const op *o = &f->ops[d->type];
    for (; o->kind == OP_MEMBER; o = &f->ops[o->a])
        digest = hash_mix(digest, f->string_hashes[o->b]);
    *root = o;
    return hash_mix(digest, hash_text(ref_name(f, &(ref){.op = o - f->ops})));
}

static map imports_of(const facts *f)
{
    map digests = {0};
    const op *root;
    for (decl_id id = 1; id < f->decl_count; id++)
        if (f->decls[id].kind == DECL_IMPORT)
            map_add(&digests, digest_of_import(f, &f->decls[id], &root));
    for (uint32_t i = 0; i < f->import_count; i++)
        map_add(&digests, f->string_hashes[f->imports[i].specifier]);
    return digests;
}

static bool is_in_project(module_ref module)
{
    return module.kind == MODULE_FILE || module.kind == MODULE_SPACE;
}

/* The imports that the file had: under its path, or under the one that it has moved from. */
static map earlier_imports(const graph_delta *delta, file_pair files)
{
    file_id old = files.before ? files.before : map_get(&delta->origins, files.after);
    return old ? imports_of(graph_facts(delta->before, old)) : (map){0};
}

static void add_file(new_supply *self, const graph_delta *delta, file_pair files)
{
    const facts *f = graph_facts(delta->after, files.after);
    module_list modules = graph_imports(delta->after, files.after);
    map earlier = earlier_imports(delta, files);
    for (decl_id id = 1; id < f->decl_count; id++) {
        const decl *d = &f->decls[id];
        const op *root;
        if (d->kind != DECL_IMPORT || map_get(&earlier, digest_of_import(f, d, &root)) ||
            (root->kind == OP_IMPORT && root->a < modules.len &&
             is_in_project(modules.items[root->a])))
            continue;
        map_add(d->flags & DECL_WILDCARD ? &self->open_files : &self->importing_files, files.after);
    }
    for (uint32_t i = 0; i < MIN(f->import_count, modules.len); i++)
        if (f->imports[i].textual && !is_in_project(modules.items[i]) &&
            !map_get(&earlier, f->string_hashes[f->imports[i].specifier]))
            map_add(&self->open_files, files.after);
    map_free(&earlier);
}

static void fill(new_supply *self, const graph_delta *delta)
{
    for (uint32_t i = 0; !self->is_filled && i < delta->files.len; i++)
        if (delta->files.items[i].after)
            add_file(self, delta, delta->files.items[i]);
    self->is_filled = true;
}

bool supply_opens(new_supply *self, const graph_delta *delta, file_id file)
{
    fill(self, delta);
    return map_get(&self->open_files, file);
}

bool supply_has_new_import(new_supply *self, const graph_delta *delta, file_id file)
{
    fill(self, delta);
    return map_get(&self->importing_files, file);
}

void supply_free(new_supply *self)
{
    map_free(&self->open_files);
    map_free(&self->importing_files);
}
