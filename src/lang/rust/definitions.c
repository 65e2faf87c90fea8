/* definitions.c: the `macro_rules!` that an invocation means.
 *
 * A bare name is sought in the text above it, then among the file's imports. Where that leaves a
 * doubt the answer is none, since a namesake's output would pass for a fact. */
#include "base/hash.h"
#include "lang/rust/expand.h"
#include "lang/rust/modules.h"

enum {
    MAX_NAMESAKES = 64 /* In one file, that are looked at. */
};

/* No glob is taken to bring these. */
static const char standard_macros[] = "assert* debug_assert* format* print* eprint* write* vec "
                                      "panic matches todo unreachable unimplemented dbg concat";

/* `head::...::module::name`. In `a::m`, both `head` and `module` are "a". */
typedef struct {
    slice head, module, name;
} macro_path;

typedef struct {
    macro_definition items[MAX_NAMESAKES]; /* The latest first. */
    uint32_t len;
} candidates;

static uint32_t short_hash(slice name)
{
    return (uint32_t)hash_text(name);
}

void rust_finder_start(macro_finder *self, macro_scope *scope)
{
    const facts *f = scope->plain;
    *self = (macro_finder){scope};
    for (decl_id id = 1; id < f->decl_count; id++) {
        const decl *d = &f->decls[id];
        if (d->flags & DECL_WILDCARD && self->globs.len < MAX_NAMESAKES)
            vec_push(&self->globs, id);
        else if (d->kind == DECL_MACRO || d->kind == DECL_IMPORT)
            vec_push(&self->own, f->string_hashes[d->name] << 32 | id);
    }
    u64_vec_sort_unique(&self->own);
}

void rust_finder_free(macro_finder *self)
{
    vec_free(&self->own);
    vec_free(&self->globs);
    map_free(&self->found);
    map_free(&self->rules);
}

/* The file's macros or imports of that name that start before `at`, the latest first. */
static uint32_t list_own(const macro_finder *self, decl_kind kind, slice name, uint32_t at,
                         decl_id out[MAX_NAMESAKES])
{
    const facts *f = self->scope->plain;
    const uint64_t *own = self->own.items;
    uint32_t hash = short_hash(name), end, count = 0;
    lower_bound(end, self->own.len,
                own[end] >> 32 < hash ||
                    (own[end] >> 32 == hash && f->decls[(decl_id)own[end]].at < at));
    for (uint32_t i = end; i-- && end - i <= MAX_NAMESAKES && own[i] >> 32 == hash;) {
        const decl *d = &f->decls[(decl_id)own[i]];
        if (d->kind == kind && slice_equals(facts_string(f, d->name), name))
            out[count++] = (decl_id)own[i];
    }
    return count;
}

static bool reaches(const facts *f, decl_id id, uint32_t at)
{
    span around = f->decls[f->decls[id].parent].extent;
    return around.start <= at && at < around.end;
}

/* The latest hides the rest, unless it has a condition: then the first that may be built counts. */
static rust_macro choose(macro_finder *self, const candidates *all, slice crate)
{
    project *p = self->scope->project;
    const macro_definition *chosen = NULL;
    uint32_t seen = 0;
    while (seen < all->len) {
        const macro_definition *each = &all->items[seen++];
        if (!(each->decl->flags & DECL_CONDITIONAL)) {
            chosen = chosen ? chosen : each;
            break;
        }
        if (rust_may_be_built(p, each->file, each->condition) || (!chosen && seen == all->len))
            chosen = each;
    }
    if (!chosen)
        return (rust_macro){0};
    const rule_vec *rules = map_get_pointer(&self->rules, (uintptr_t)chosen->text.ptr);
    if (!rules) {
        rule_vec read = rust_read_rules(p->pool, chosen->text);
        rules = arena_memdup(p->pool, &read, sizeof read);
        map_put_pointer(&self->rules, (uintptr_t)chosen->text.ptr, rules);
    }
    return (rust_macro){rules, crate, chosen->decl->flags & DECL_LOCAL,
                        seen > 1 || !rust_may_be_built(p, chosen->file, chosen->condition),
                        *chosen};
}

static rust_macro defined_above(macro_finder *self, slice name, uint32_t at)
{
    const facts *f = self->scope->plain;
    decl_id ids[MAX_NAMESAKES];
    candidates all;
    all.len = 0;
    for (uint32_t i = 0, count = list_own(self, DECL_MACRO, name, at, ids); i < count; i++) {
        const decl_detail *detail = facts_detail(f, ids[i]);
        if (reaches(f, ids[i], at))
            all.items[all.len++] = (macro_definition){self->scope->file, &f->decls[ids[i]],
                                                      facts_string(f, detail->definition),
                                                      facts_string(f, detail->condition)};
    }
    return choose(self, &all, SLICE("crate"));
}

/* A file's entries about a name are in the order of its macros, and tell their modules. */
static rust_macro defined_in(macro_finder *self, module_ref place, slice name, slice crate)
{
    project *p = self->scope->project;
    if (!place.file)
        return (rust_macro){0};
    const char *key = rust_key(p->pool, RUST_META_MACRO, name).ptr;
    candidates all;
    uint32_t nth = all.len = 0;
    each_of(each, self->scope->macros_named(self->scope, name, false)) {
        if (each->file != place.file || each->decl->flags & DECL_LOCAL || nth == MAX_NAMESAKES)
            continue;
        const char *inner = project_metadata(p, place.file, key, nth++);
        if (inner && strcmp(inner, place.name) == 0) {
            memmove(all.items + 1, all.items, all.len++ * sizeof *all.items);
            all.items[0] = *each;
        }
    }
    return choose(self, &all, crate);
}

/* A head that is no crate's name is a module of the file's own crate. */
static rust_macro at_path(macro_finder *self, macro_path path)
{
    project *p = self->scope->project;
    file_id from = self->scope->file;
    module_ref crate = rust_crate_named(p, from, path.head);
    bool is_own = crate.kind == MODULE_UNKNOWN;
    if (!is_own && !crate.file)
        return (rust_macro){0};
    module_ref place = rust_macro_by_path(p, is_own ? from : crate.file, path.module, path.name);
    return defined_in(self, place, path.name,
                      is_own ? SLICE("crate") : slice_of(arena_strdup(p->pool, path.head)));
}

/* The path that an import names, with `last` after it unless that is empty. */
static macro_path imported_path(const facts *f, decl_id id, slice last)
{
    macro_path path = {.name = last};
    for (const op *o = &f->ops[f->decls[id].type];; o = &f->ops[o->a]) {
        path.head = facts_string(f, o->kind == OP_MEMBER || o->kind == OP_NAME ? o->b : 0);
        if (!path.name.len)
            path.name = path.head;
        else if (!path.module.len)
            path.module = path.head;
        if (o->kind != OP_MEMBER)
            return path;
    }
}

/* An import of the name that leads to no macro of the project may lead to another crate's. */
static rust_macro imported(macro_finder *self, slice name, slice crate)
{
    const facts *f = self->scope->plain;
    decl_id ids[MAX_NAMESAKES];
    uint32_t count = list_own(self, DECL_IMPORT, name, UINT32_MAX, ids);
    rust_macro found = {0};
    for (uint32_t i = 0; i < count && !found.rules; i++)
        found = at_path(self, imported_path(f, ids[i], (slice){0}));

    /* As under `#[macro_export(local_inner_macros)]`. */
    if (!found.rules && crate.len && !word_fits(name, standard_macros))
        found = at_path(self, (macro_path){crate, .name = name});
    for (uint32_t i = 0; i < self->globs.len && !found.rules && !count; i++)
        if (!word_fits(name, standard_macros))
            found = at_path(self, imported_path(f, self->globs.items[i], name));
    return found;
}

static rust_macro defined_elsewhere(macro_finder *self, macro_path path, slice crate)
{
    if (path.head.len)
        return at_path(self, path);
    slice head = SLICE("crate");
    module_ref place =
        rust_macro_in_text(self->scope->project, self->scope->file, path.name, &head);
    return place.file ? defined_in(self, place, path.name, head) : imported(self, path.name, crate);
}

rust_macro rust_find_macro(macro_finder *self, token_run tokens, uint32_t at, slice crate)
{
    run_accept(&tokens, "::");
    macro_path path = {.name = tokens.end[-1].text};
    if (tokens.end - tokens.at > 2)
        path = (macro_path){tokens.at->text, tokens.end[-3].text, path.name};
    rust_macro found = path.head.len ? (rust_macro){0} : defined_above(self, path.name, at);
    if (found.rules)
        return found;

    uint64_t key = hash_mix(hash_mix(hash_text(path.head), hash_text(path.module)),
                            hash_mix(hash_text(path.name), hash_text(crate)));
    const rust_macro *known = map_get_pointer(&self->found, key);
    if (!known) {
        found = defined_elsewhere(self, path, crate);
        known = arena_memdup(self->scope->project->pool, &found, sizeof found);
        map_put_pointer(&self->found, key, known);
    }
    return *known;
}

static bool may_be_defined(macro_finder *self, slice name)
{
    project *p = self->scope->project;
    decl_id ids[MAX_NAMESAKES];
    if (list_own(self, DECL_IMPORT, name, UINT32_MAX, ids) &&
        imported(self, name, (slice){0}).rules)
        return true;
    return p->providers(p, rust_key(p->pool, RUST_META_MACRO, name)).len;
}

bool rust_may_invoke_macros(macro_finder *self)
{
    const facts *f = self->scope->plain;
    map asked = {0};
    bool may = false;
    for (const op *o = f->ops; !may && o < f->ops + f->op_count; o++) {
        if (!op_has_role(o) || o->sub != ROLE_MACRO || o->flags & OP_HIDDEN)
            continue;
        may = o->kind == OP_LOCAL ||
              (map_add(&asked, o->b) && may_be_defined(self, facts_string(f, o->b)));
    }
    map_free(&asked);
    return may;
}
