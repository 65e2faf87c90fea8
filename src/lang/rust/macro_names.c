/* macro_names.c: the file that defines the `macro_rules!` that a name means.
 *
 * A macro is in scope in the text after it, in the modules that are declared there, and after its
 * own module if that has `#[macro_use]`. It has a path only if it is exported, or named in a `use`.
 * A file's metadata has these things in the order of its text. */
#include "lang/common/spelling.h"
#include "lang/rust/modules.h"

enum {
    MAX_VISITS = 256 /* Of files, in one search. */
};

typedef struct {
    project *p;
    slice name, key;
    slice *crate;
    bool in_any_build;
    int visits;
} search;

static module_ref macro_in(project *p, file_id file, const char *topic, slice name)
{
    const char *inner = rust_entry(p, file, topic, name);
    return (module_ref){inner ? MODULE_FILE : MODULE_UNKNOWN, inner ? file : 0, inner};
}

module_ref rust_macro_by_path(project *p, file_id member, slice module, slice name)
{
    file_list definers = p->providers(p, rust_key(p->pool, RUST_META_MACRO_PATH, name));
    file_id root = definers.len ? rust_root_of(p, member) : 0, best = 0;
    slice package = root ? rust_installed_folder(p, root) : SLICE("");
    int best_rank = 0;
    vec_each(each, &definers) {
        if (!rust_may_share_crate(p, *each, package))
            continue;

        /* The crates of one folder may share a module, which has just one of them as its root. */
        file_id own = rust_root_of(p, *each);
        bool may_be_shared =
            own != *each && slice_equals(project_folder_of(p, own), project_folder_of(p, root));
        int rank = own == root ? 2 : may_be_shared;
        rank += rank && slice_equals(rust_module_name(p->path(p, *each)), module) ? 2 : 0;
        best = rank > best_rank ? *each : rank == best_rank ? 0 : best;
        best_rank = MAX(rank, best_rank);
    }
    return macro_in(p, best, RUST_META_MACRO_PATH, name);
}

static module_ref last_before(search *s, file_id file, uint32_t end, bool takes_own);

/* What a `#[macro_use]` on a module or on an `extern crate` in `file` brings. */
static module_ref brought_by(search *s, file_id file, slice entry)
{
    slice specifier = {0};
    slice_next(&entry, '\n', &specifier);
    if (!s->in_any_build && entry.len && !rust_may_be_built(s->p, file, entry))
        return (module_ref){0};
    file_id other = rust_resolve_import(s->p, file, specifier).file;
    if (!other || !slice_starts_with(specifier, RUST_EXTERN))
        return other ? last_before(s, other, UINT32_MAX, true) : (module_ref){0};
    module_ref found = rust_macro_by_path(s->p, other, (slice){0}, s->name);
    if (found.file)
        *s->crate = slice_cut(specifier, strlen(RUST_EXTERN), specifier.len);
    return found;
}

/* The macro that is in scope after the first `end` entries of the file's metadata. Without
 * `takes_own`, those at the top of the file itself are left out. */
static module_ref last_before(search *s, file_id file, uint32_t end, bool takes_own)
{
    const facts *f = s->p->metadata(s->p, file);
    module_ref found = {0};
    for (uint32_t i = s->visits++ < MAX_VISITS ? MIN(end, f->metadata_count) : 0;
         i-- && !found.file;) {
        slice key = facts_string(f, f->metadata[i].key);
        slice value = facts_string(f, f->metadata[i].value);
        if (slice_equals(key, s->key) && (takes_own || slice_find_last(value, ':') > value.ptr + 1))
            found = (module_ref){MODULE_FILE, file, value.ptr};
        else if (slice_is(key, RUST_META_MACRO_USE) && slice_starts_with(value, RUST_MOD))
            found = brought_by(s, file, value);
    }
    return found;
}

/* An `extern crate` holds wherever it stands, and yields to any other. */
static module_ref from_other_crates(search *s, file_id root)
{
    module_ref found = {0};
    const char *entry;
    for (uint32_t i = 0; !found.file && i < MAX_VISITS &&
                         (entry = project_metadata(s->p, root, RUST_META_MACRO_USE, i));
         i++)
        if (slice_starts_with(slice_of(entry), RUST_EXTERN))
            found = brought_by(s, root, slice_of(entry));
    return found;
}

/* How many entries of its parent's metadata precede the declaration of `child`. */
static uint32_t place_in_parent(project *p, file_id parent, file_id child)
{
    const facts *f = p->metadata(p, parent);
    slice key = rust_key(p->pool, RUST_META_MOD, rust_module_name(p->path(p, child)));
    for (uint32_t i = 0; i < f->metadata_count; i++)
        if (slice_equals(facts_string(f, f->metadata[i].key), key) &&
            rust_resolve_import(p, parent, facts_string(f, f->metadata[i].value)).file == child)
            return i;
    return f->metadata_count;
}

static module_ref search_upwards(search *s, file_id file)
{
    module_ref found = last_before(s, file, UINT32_MAX, false);
    for (file_id parent;
         !found.file && s->visits < MAX_VISITS && (parent = rust_parent_of_file(s->p, file).file);
         file = parent)
        found = last_before(s, parent, place_in_parent(s->p, parent, file), true);
    return found.file ? found : from_other_crates(s, file);
}

module_ref rust_macro_in_text(project *p, file_id from, slice name, slice *crate)
{
    if (!p->providers(p, rust_key(p->pool, RUST_META_MACRO, name)).len)
        return (module_ref){0};
    search s = {p, name, rust_key(p->pool, RUST_META_MACRO_TEXT, name), crate};
    module_ref found = search_upwards(&s, from);
    s.in_any_build = true;
    s.visits = 0;
    return found.file ? found : search_upwards(&s, from);
}

/* A name in the rules of a macro means what is in scope where that is invoked, so the last resort
 * is the first in the crate. */
module_ref rust_macro_named(project *p, file_id from, slice name)
{
    file_list definers = p->providers(p, rust_key(p->pool, RUST_META_MACRO, name));
    if (!definers.len)
        return (module_ref){0};
    module_ref found = macro_in(p, from, RUST_META_MACRO, name);
    if (!found.file)
        found = rust_macro_in_text(p, from, name, &(slice){0});
    file_id root = found.file ? 0 : rust_root_of(p, from);
    slice package = rust_installed_folder(p, from);
    for (uint32_t i = 0; i < definers.len && !found.file; i++)
        if (rust_may_share_crate(p, definers.items[i], package) &&
            rust_root_of(p, definers.items[i]) == root)
            found = macro_in(p, definers.items[i], RUST_META_MACRO, name);
    return found;
}
