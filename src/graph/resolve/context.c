/* context.c: the resolver's cache, its recorded lookups, and the view for module rules. */
#include "base/pool_vec.h"
#include "graph/resolve/resolver.h"

enum {
    MAX_DEPTH = 250,   /* Of answers that wait for other answers. */
    MAX_STEPS = 50000, /* Of answers worked out for one question from outside. */
    NO_CYCLE = MAX_DEPTH,
    MAX_LINKS = 8, /* In one path. */
};

/* A cached answer. One that used an unfinished answer is provisional, and is dropped once that is
 * done. So a cycle, as in `a = b; b = a`, is walked once and leaves no partial answers behind. */
struct memo {
    const void *answer;
    enum {
        MEMO_EMPTY,
        MEMO_OPEN,
        MEMO_PROVISIONAL,
        MEMO_DONE
    } state;
    uint32_t depth; /* While open, its own depth; while provisional, its cycle_depth. */
    uint32_t outer_cycle_depth, first_provisional;
    bool hit_cap; /* While open, the resolver's flag before it; then whether its answer hit one. */
};

const binding no_binding;

bool recursion_enter(resolver *r)
{
    if (!r->depth)
        r->steps_left = MAX_STEPS;
    if (r->depth == MAX_DEPTH || !r->steps_left) {
        r->cycle_depth = 0;
        r->hit_cap = true;
        return false;
    }
    r->steps_left--;
    r->depth++;
    return true;
}

void recursion_leave(resolver *r)
{
    if (--r->depth)
        return;
    while (r->provisional.len)
        *vec_pop(&r->provisional) = (memo){0};
    r->cycle_depth = NO_CYCLE;
}

memo *memo_begin(resolver *r, memo_kind kind, uint64_t subject, uint64_t detail, const void **known)
{
    uint64_t *slot = map_slot(&r->memos, hash_mix(subject ^ (uint64_t)kind << 58, detail));
    if (!*slot)
        *slot = (uintptr_t)arena_alloc(&r->pool, sizeof(memo));
    memo *entry = (memo *)(uintptr_t)*slot;
    *known = entry->answer;
    if (entry->state != MEMO_EMPTY) {
        r->hit_cap |= entry->state != MEMO_OPEN && entry->hit_cap;
        if (entry->state != MEMO_DONE)
            r->cycle_depth = MIN(r->cycle_depth, entry->depth);
        return NULL;
    }

    if (!recursion_enter(r))
        return NULL;
    *entry = (memo){NULL, MEMO_OPEN, r->depth - 1, r->cycle_depth, r->provisional.len, r->hit_cap};
    r->cycle_depth = NO_CYCLE;
    r->hit_cap = false;
    return entry;
}

const void *memo_end(resolver *r, memo *entry, const void *answer)
{
    entry->answer = answer;
    bool hit_cap_before = entry->hit_cap;
    entry->hit_cap = r->hit_cap;
    r->hit_cap |= hit_cap_before;
    if (r->cycle_depth < --r->depth) {
        entry->state = MEMO_PROVISIONAL;
        entry->depth = r->cycle_depth;
        vec_push(&r->provisional, entry);
        r->cycle_depth = MIN(r->cycle_depth, entry->outer_cycle_depth);
        return answer;
    }
    while (r->provisional.len > entry->first_provisional)
        *vec_pop(&r->provisional) = (memo){0};
    entry->state = MEMO_DONE;
    r->cycle_depth = entry->outer_cycle_depth;
    return answer;
}

/* What a dependency gives is outside the project, even where its type cannot be worked out. */
static const type *as_seen_from_outside(resolver *r, symbol s, const type *t)
{
    bool is_untold =
        t->kind == TYPE_UNKNOWN && graph_unit(r->revision, s.file)->tier == TIER_DEPENDENCY;
    return is_untold ? type_inferred(&r->pool, type_external(&r->pool, NULL, name_of(r, s)), true)
                     : t;
}

const type *cached_type(resolver *r, memo_kind kind, symbol s,
                        const type *compute(resolver *r, symbol s))
{
    const void *found;
    memo *entry = memo_begin(r, kind, symbol_number(s), 0, &found);
    if (entry)
        found = memo_end(r, entry, as_seen_from_outside(r, s, compute(r, s)));
    return found ? found : &unknown_type;
}

void record_lookup(resolver *r, lookup_key key)
{
    uint32_t *recent = &r->recent_lookups[key % COUNT_OF(r->recent_lookups)];
    if (*recent != key || !key)
        vec_push(&r->lookups, key);
    *recent = key;
}

/* Skips the home file, which is linked again whenever it changes, and library tables. */
static void record_in_file(resolver *r, key_kind kind, symbol parent, uint64_t name_hash)
{
    const unit *u = graph_unit(r->revision, parent.file);
    if (parent.file == r->home || u->tier == TIER_BUILT_IN)
        return;
    const decl *decls = source_facts(u->content)->decls;
    decl_id host = kind == KEY_MEMBERS ? parent.decl : decl_host(decls, parent.decl);
    record_lookup(r, key_of(kind, place_in_file(u->path_hash, decls[host].key), name_hash));
}

decl_id read_members(resolver *r, symbol parent, name wanted)
{
    record_in_file(r, KEY_SHAPE, parent, wanted.hash);
    return facts_find(facts_in(r, parent.file), parent.decl, wanted.hash);
}

const decl *read_decl(resolver *r, symbol s)
{
    const facts *f = facts_in(r, s.file);
    const decl *d = &f->decls[s.decl];
    bool is_parameter = d->kind == DECL_PARAM || d->kind == DECL_TYPE_PARAM;
    const decl *covered = is_parameter && d->parent ? &f->decls[d->parent] : d;
    if (s.decl)
        record_in_file(r, KEY_SHAPE, (symbol){s.file, covered->parent},
                       f->string_hashes[covered->name]);
    return d;
}

void record_values(resolver *r, symbol s)
{
    record_in_file(r, KEY_VALUES, parent_of(r, s), name_of(r, s).hash);
}

void record_member_list(resolver *r, symbol s)
{
    record_in_file(r, KEY_MEMBERS, s, 0);
}

static posting_list read_postings(resolver *r, lookup_key key)
{
    record_lookup(r, key);
    return postings_find(r->revision->exports, key);
}

name name_from(const char *text)
{
    return (name){text ? hash_text(slice_of(text)) : 0, text};
}

static file_id read_file(resolver *r, slice path)
{
    record_lookup(r, key_of(KEY_PATH, hash_text(path), 0));
    file_id file = graph_file(r->revision, path);
    return file && may_see(r, file) ? file : 0;
}

static const facts *view_metadata(project *view, file_id file)
{
    resolver *r = (resolver *)view;
    record_lookup(r, key_of(KEY_METADATA, graph_unit(r->revision, file)->path_hash, 0));
    return facts_in(r, file);
}

/* The path with its outermost link followed. Its pointer is NULL if it has none. */
static slice past_link(resolver *r, slice path)
{
    record_lookup(r, r->links_path);
    const facts *table = r->links_file ? view_metadata(&r->rules_view, r->links_file) : NULL;
    for (uint32_t i = r->links.len; table && i < table->metadata_count; i++)
        map_put(&r->links, table->string_hashes[table->metadata[i].key], table->metadata[i].value);
    for (slice rest = path, part; table && slice_next(&rest, '/', &part);) {
        string_id target =
            map_get(&r->links, hash_text(slice_cut(path, 0, part.ptr + part.len - path.ptr)));
        if (target)
            return slice_of(path_join(&r->pool, facts_string(table, target), rest));
    }
    return (slice){0};
}

static file_id view_file(project *view, slice path)
{
    resolver *r = (resolver *)view;
    file_id file = read_file(r, path);
    for (int links = 0; !file && links < MAX_LINKS && (path = past_link(r, path)).ptr; links++)
        file = read_file(r, path);
    return file;
}

static slice view_path(project *view, file_id file)
{
    const char *path = graph_path(((resolver *)view)->revision, file);
    return slice_of(path ? path : "");
}

static bool view_has_folder(project *view, slice path)
{
    resolver *r = (resolver *)view;
    for (int links = 0; links <= MAX_LINKS; links++) {
        if (!path.len || read_postings(r, key_of(KEY_FOLDER, hash_text(path), 0)).len)
            return true;
        if (!(path = past_link(r, path)).ptr)
            break;
    }
    return false;
}

static bool view_root_is_named(project *view, slice text)
{
    return ((resolver *)view)->revision->root_name == hash_text(text);
}

static file_list files_publishing(resolver *r, key_kind kind, slice text)
{
    uint64_t hash = hash_text(text);
    u64_vec ranked = {0};
    graph_rank_postings(r->revision, read_postings(r, key_of(kind, hash, 0)), &ranked);
    file_id *files = arena_alloc(&r->pool, ranked.len * sizeof *files);
    uint32_t count = 0;
    vec_each(each, &ranked)
        if ((uint32_t)*each == check_word(hash) &&
            may_see(r, graph_ranked_file(r->revision, *each)))
            files[count++] = graph_ranked_file(r->revision, *each);
    vec_free(&ranked);
    return (file_list){files, count};
}

static file_list view_files_named(project *view, slice file_name)
{
    return files_publishing((resolver *)view, KEY_FILE_NAME, file_name);
}

static file_list view_providers(project *view, slice value)
{
    return files_publishing((resolver *)view, KEY_PROVIDES, value);
}

static file_list view_installed(project *view, file_id from, slice text)
{
    resolver *r = (resolver *)view;
    const unit *u = graph_unit(r->revision, from);
    if (!r->sees_dependencies || !r->ecosystem->dependencies.find)
        return (file_list){0};
    if (from != r->home || u->tier != TIER_PROJECT)
        record_lookup(r, key_of(KEY_NEEDED, u->path_hash, hash_text(text)));
    const needed_file *needed = u->needed.items;
    const char *wanted = u->needed.len ? arena_strdup(&r->pool, text) : "";
    uint32_t at;
    lower_bound(at, u->needed.len, strcmp(needed[at].name, wanted) < 0);
    VEC(file_id) files = {0};
    for (; at < u->needed.len && strcmp(needed[at].name, wanted) == 0; at++) {
        file_id file = view_file(view, slice_of(needed[at].path));
        if (file)
            pool_push(&r->pool, &files, file);
    }
    r->has_met_dependency |= files.len > 0;
    return (file_list){files.items, files.len};
}

static module_ref installed_module(resolver *r, file_id from, slice specifier)
{
    if (r->ecosystem->dependencies.resolve_import)
        return r->ecosystem->dependencies.resolve_import(&r->rules_view, from, specifier);
    file_list found = view_installed(&r->rules_view, from, specifier);
    return found.len ? (module_ref){MODULE_FILE, found.items[0], specifier.ptr} : (module_ref){0};
}

module_ref read_import(resolver *r, file_id file, uint32_t index)
{
    const unit *u = graph_unit(r->revision, file);
    const facts *f = facts_in(r, file);
    string_id specifier = f->imports[index].specifier;
    if (file != r->home)
        record_lookup(r, key_of(KEY_IMPORT, u->path_hash, f->string_hashes[specifier]));
    module_ref own = index < u->imports.len ? u->imports.items[index] : (module_ref){0};
    bool may_be_installed = u->tier == TIER_DEPENDENCY || own.kind <= MODULE_EXTERNAL;
    module_ref installed = r->sees_dependencies && may_be_installed
                               ? installed_module(r, file, facts_string(f, specifier))
                               : (module_ref){0};
    r->has_met_dependency |= installed.file != 0;
    return installed.kind ? installed : own;
}

resolver *resolver_new(const graph *revision)
{
    resolver *r = resolver_new_for_tables(revision);
    r->sees_dependencies = true;
    return r;
}

resolver *resolver_new_for_tables(const graph *revision)
{
    resolver *r = cg_calloc(1, sizeof *r);
    r->revision = revision;
    r->rules_view = (project){.pool = &r->pool,
                              .file = view_file,
                              .path = view_path,
                              .has_folder = view_has_folder,
                              .root_is_named = view_root_is_named,
                              .files_named = view_files_named,
                              .providers = view_providers,
                              .metadata = view_metadata,
                              .installed = view_installed};
    r->star = name_from("*");
    r->links_path = key_of(KEY_PATH, hash_text(SLICE(LINKS_PATH)), 0);
    r->links_file = graph_file(revision, SLICE(LINKS_PATH));
    return r;
}

void resolver_free(resolver *r)
{
    if (!r)
        return;
    vec_free(&r->lookups);
    arena_free(&r->pool);
    map_free(&r->memos);
    vec_free(&r->provisional);
    vec_free(&r->included);
    vec_each(sorted, &r->common_postings)
        vec_free(sorted);
    vec_free(&r->common_postings);
    map_free(&r->common_keys);
    map_free(&r->links);
    free(r);
}

static void adopt_ecosystem(resolver *r, const ecosystem *rules)
{
    r->ecosystem = rules;
    r->module_value = name_from(rules->module_value);
    r->module_default = name_from(rules->module_default);

    r->frameworks = frameworks_of(rules, r->revision->own_frameworks);
    slice first = r->frameworks->library.len ? r->frameworks->library.items->path : SLICE("");
    r->prelude =
        first.len ? graph_file(r->revision, slice_of(library_path(&r->pool, rules, first))) : 0;
}

void resolver_start(resolver *r, file_id home)
{
    r->home = home;
    r->lookups.len = 0;
    memset(r->recent_lookups, 0, sizeof r->recent_lookups);
    arena_reset(&r->pool);
    map_clear(&r->memos);
    r->cycle_depth = NO_CYCLE;
    r->knows_includes = r->hit_cap = r->has_met_dependency = false;

    const ecosystem *rules = graph_ecosystem(r->revision, home);
    if (rules != r->ecosystem)
        adopt_ecosystem(r, rules);
}

void resolver_visit(resolver *r, file_id home)
{
    if (r->home != home)
        resolver_start(r, home);
    r->hit_cap = false;
}
