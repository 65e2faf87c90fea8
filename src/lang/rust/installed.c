/* installed.c: the crates that a file names, where Cargo has put them.
 *
 * Cargo.lock says which version is meant and where it is from. A crate is loaded with all its
 * modules, since an impl may lie in any of them. */
#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "lang/common/spelling.h"
#include "lang/rust/lock.h"
#include "lang/rust/modules.h"

enum {
    /* A file with more modules is a generated binding, of which a build takes a few. */
    MAX_OPTIONAL_MODULES = 256,
    SHORT_COMMIT = 7,
};

typedef struct {
    installation *disk;
    const dependent_file *from;
    arena *pool;
    project *home; /* In which `manifest` is: the project, or the disk. */
    file_id manifest;

    /* These are sought when a crate is first needed. */
    bool has_sought_lock;
    const char *lock;
    slice lock_folder;
    locked_package own;
} search;

static slice under(const search *s, slice folder, slice relative)
{
    const char *path = path_join(s->pool, folder, relative);
    return slice_of(path ? path : "");
}

static slice manifest_entry(project *p, file_id manifest, const char *key)
{
    const char *value = project_metadata(p, manifest, key, 0);
    return slice_of(value ? value : "");
}

/* The lock. */

/* Takes the lock beside one of the project's manifests, if it has the package that asks. */
static bool try_lock(search *s, slice manifest_folder)
{
    project *files = &s->disk->files;
    s->lock_folder = under(s, s->disk->root, manifest_folder);
    s->lock = s->disk->read(s->disk, project_file_in(files, s->lock_folder, "Cargo.lock"));
    slice name = manifest_entry(s->home, s->manifest, CARGO_WRITTEN_NAME);
    slice version = manifest_entry(s->home, s->manifest, CARGO_VERSION);
    if (!s->lock || !name.len)
        return false;
    if (s->from->project)
        s->own = lock_find(s->pool, s->lock, name, SLICE(""));
    else if (version.len)
        s->own = lock_find(s->pool, s->lock, name, version);
    else /* A checkout's manifest may inherit its version. */
        s->own = lock_named(s->pool, s->lock, name);
    return s->own.name.len;
}

static void find_lock(search *s)
{
    project *p = s->from->project;
    s->has_sought_lock = true;
    if (p) {
        file_id manifest = s->manifest;
        while (manifest && !try_lock(s, project_folder_of(p, manifest)))
            manifest = project_next_above(p, manifest);
    } else if (!try_lock(s, SLICE(""))) {
        p = s->from->manifests;
        each_of(manifest, p->files_named(p, SLICE("Cargo.toml")))
            if (!s->own.name.len)
                try_lock(s, project_folder_of(p, *manifest));
    }
}

/* Where packages lie. Each gives the package's manifest, or 0. */

static file_id package_in(const search *s, slice folder, const locked_package *wanted)
{
    project *files = &s->disk->files;
    file_id manifest = project_file_in(files, folder, "Cargo.toml");
    slice version = manifest_entry(files, manifest, CARGO_VERSION);
    bool fits = slice_equals(manifest_entry(files, manifest, CARGO_WRITTEN_NAME), wanted->name) &&
                (!version.len || slice_equals(version, wanted->version));
    return fits ? manifest : 0;
}

static slice versioned_name(const search *s, const locked_package *wanted)
{
    return FORMAT_SLICE(s->pool, "%.*s-%.*s", SLICE_ARGS(wanted->name),
                        SLICE_ARGS(wanted->version));
}

static file_id find_vendored(const search *s, const locked_package *wanted)
{
    slice vendor = under(s, s->lock_folder, SLICE(CARGO_VENDOR));
    if (!s->disk->files.has_folder(&s->disk->files, vendor))
        return 0;
    file_id found = package_in(s, under(s, vendor, versioned_name(s, wanted)), wanted);
    return found ? found : package_in(s, under(s, vendor, wanted->name), wanted);
}

/* A registry's folder is named for its host. That of crates.io has had two, and may have a mirror.
 */
static file_id find_in_registry(const search *s, slice cargo_home, const locked_package *wanted)
{
    slice sources = under(s, cargo_home, SLICE("registry/src"));
    name_list registries = s->disk->list(s->disk, sources);
    file_id found = 0;
    vec_each(each, &registries) {
        slice registry = slice_of(*each), host = slice_cut(registry, 0, strcspn(*each, "-"));
        file_id own =
            package_in(s, under(s, under(s, sources, registry), versioned_name(s, wanted)), wanted);
        found = own && (!found || slice_find(wanted->source, host)) ? own : found;
    }
    return found;
}

/* "git+https://host/repository?branch=b#COMMIT" lies in git/checkouts/repository-HASH/COMMIT. */
static file_id find_checked_out(const search *s, slice cargo_home, const locked_package *wanted)
{
    slice commit = wanted->source, address = {0},
          checkouts = under(s, cargo_home, SLICE("git/checkouts"));
    slice_next(&commit, '#', &address);
    name_list repositories = s->disk->list(s->disk, checkouts);
    file_id found = 0;
    for (uint32_t i = 0; i < repositories.len && !found && commit.len; i++) {
        slice top = under(s, under(s, checkouts, slice_of(repositories.items[i])),
                          slice_cut(commit, 0, SHORT_COMMIT));
        if (!s->disk->files.has_folder(&s->disk->files, top))
            continue;
        slice places[] = {top, under(s, top, wanted->name),
                          under(s, under(s, top, SLICE("crates")), wanted->name)};
        for (size_t j = 0; j < COUNT_OF(places) && !found; j++)
            found = package_in(s, places[j], wanted);
    }
    return found;
}

/* `dependency` is its key in the manifest. */
static file_id find_package(search *s, slice dependency)
{
    if (!s->has_sought_lock)
        find_lock(s);
    const char *renamed = rust_entry(s->home, s->manifest, CARGO_RENAMED, dependency);
    const char *requirement = rust_entry(s->home, s->manifest, CARGO_REQUIREMENT, dependency);
    locked_package wanted =
        lock_dependency(s->pool, s->lock, &s->own, renamed ? slice_of(renamed) : dependency,
                        slice_of(requirement ? requirement : ""));
    file_id found = wanted.source.len ? find_vendored(s, &wanted) : 0;
    const char *cargo_home = s->disk->folder_setting(s->disk, "cargoHome");
    if (found || !wanted.source.len || !cargo_home)
        return found;
    return slice_starts_with(wanted.source, "git+")
               ? find_checked_out(s, slice_of(cargo_home), &wanted)
               : find_in_registry(s, slice_of(cargo_home), &wanted);
}

/* What a file needs. */

/* A package may name its library otherwise, as `md-5` does `md5`, but seldom much otherwise. */
static bool may_be_called(const search *s, slice dependency, slice name)
{
    char *joined = arena_strdup(s->pool, dependency), *end = joined;
    for (const char *at = joined; *at; at++)
        if (*at != '_')
            *end++ = *at;
    return slice_find(dependency, name) || slice_find((slice){joined, end - joined}, name);
}

/* A crate of procedural macros declares nothing that a caller sees, and would bring a parser. */
static void need_crate(search *s, slice name)
{
    const facts *manifest = s->home->metadata(s->home, s->manifest);
    slice topic = rust_key(s->pool, CARGO_DEPENDENCY, SLICE(""));
    bool is_listed = rust_entry(s->home, s->manifest, CARGO_DEPENDENCY, name);
    project *files = &s->disk->files;
    for (uint32_t i = 0; i < manifest->metadata_count; i++) {
        slice key = facts_string(manifest, manifest->metadata[i].key);
        slice dependency = slice_cut(key, topic.len, key.len);
        if (!slice_starts_with(key, topic.ptr) ||
            !(is_listed ? slice_equals(dependency, name) : may_be_called(s, dependency, name)) ||
            rust_holds_in_dependency(facts_string(manifest, manifest->metadata[i].value)) ==
                RUST_FAILS)
            continue;
        file_id found = find_package(s, dependency);
        if (found && !project_metadata(files, found, CARGO_PROCEDURAL, 0) &&
            (is_listed || slice_equals(manifest_entry(files, found, CARGO_LIB_NAME), name))) {
            s->disk->need(s->disk, name, rust_library_of(files, found));
            s->disk->need(s->disk, SLICE(""), found);
            return;
        }
    }
}

static op_id head_of_path(const facts *f, op_id id)
{
    while (f->ops[id].kind == OP_MEMBER)
        id = f->ops[id].a;
    return id;
}

/* Notes the paths of private imports that nothing uses, as most are once bodies are gone. */
static void find_idle_imports(const facts *f, map *is_idle)
{
    map used = {0};
    for (const op *o = f->ops; o < f->ops + f->op_count; o++)
        if (o->kind == OP_NAME)
            map_add(&used, o->b);
    for (int in_use = 0; in_use <= 1; in_use++)
        for (const decl *d = f->decls; d < f->decls + f->decl_count; d++)
            if (d->kind == DECL_IMPORT &&
                in_use == (!(d->flags & DECL_PRIVATE) || d->flags & DECL_WILDCARD ||
                           map_get(&used, d->name)))
                map_put(is_idle, head_of_path(f, d->type), !in_use);
    map_free(&used);
}

/* The crate that an op may name, or nothing. */
static slice crate_named_by(const facts *f, const op *o)
{
    if (o->kind == OP_IMPORT) {
        slice specifier = facts_string(f, f->imports[o->a].specifier);
        return slice_cut(specifier, strlen(RUST_EXTERN),
                         slice_starts_with(specifier, RUST_EXTERN) ? specifier.len : 0);
    }
    bool is_head = o->kind == OP_NAME && (o->sub == ROLE_QUALIFIER || o->sub == ROLE_IMPORT);
    return facts_string(f, is_head ? o->b : 0);
}

static void need_crates(search *s)
{
    const facts *f = s->from->facts;
    map is_idle = {0}, seen = {0};
    if (!s->from->project)
        find_idle_imports(f, &is_idle);
    for (op_id id = 1; id < f->op_count; id++) {
        slice name = crate_named_by(f, &f->ops[id]);
        bool may_idle = f->ops[id].kind == OP_NAME;
        if (name.len && !is_capitalised(name) && !(may_idle && map_get(&is_idle, id)) &&
            map_add(&seen, hash_text(name)) && !slice_among(name, "std core alloc"))
            need_crate(s, name);
    }
    map_free(&is_idle);
    map_free(&seen);
}

static void need_modules(const search *s, file_id file)
{
    const facts *f = s->from->facts;
    for (const decl *d = f->decls; d < f->decls + f->decl_count; d++) {
        const op *module = &f->ops[d->type];
        if (d->kind != DECL_IMPORT || module->kind != OP_IMPORT ||
            (d->flags & DECL_CONDITIONAL && f->import_count > MAX_OPTIONAL_MODULES))
            continue;
        slice specifier = facts_string(f, f->imports[module->a].specifier);
        if (slice_starts_with(specifier, RUST_MOD))
            s->disk->need(s->disk, SLICE(""), rust_resolve_import(s->home, file, specifier).file);
    }
}

void rust_find_installed(installation *disk, const dependent_file *from)
{
    project *files = &disk->files;
    search s = {disk, from, files->pool, from->project ? from->project : files};
    file_id file = from->project ? from->file : files->file(files, from->path);
    if (file && !from->project)
        need_modules(&s, file);
    s.manifest = file ? rust_manifest_of(s.home, file) : 0;
    if (s.manifest)
        need_crates(&s);
}

module_ref rust_resolve_installed(project *p, file_id from, slice specifier)
{
    return slice_starts_with(specifier, RUST_EXTERN) ? rust_resolve_import(p, from, specifier)
                                                     : (module_ref){0};
}
