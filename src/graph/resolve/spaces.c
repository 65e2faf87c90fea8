/* spaces.c: names that span files: packages, namespaces, includes and linkage. */
#include "graph/resolve/resolver.h"

uint64_t space_of_namespace(resolver *r, symbol container)
{
    const decl *d = decl_of(r, container);
    if (!container.decl)
        return graph_unit(r->revision, container.file)->space;
    if (d->kind != DECL_NAMESPACE || d->flags & DECL_LOCAL)
        return 0;
    uint64_t outer = space_of_namespace(r, parent_of(r, container));
    return d->flags & DECL_TRANSPARENT ? outer : space_within(outer, name_of(r, container).hash);
}

/* Marks the files that the home file includes. A name in any header is resolved among them. */
static void follow_includes(resolver *r)
{
    if (!r->included.len)
        vec_zero(&r->included, graph_file_limit(r->revision));
    r->knows_includes = true;
    r->misses_includes = false;
    r->stamp += 2;

    /* Those under an `#if` wait until the others are marked. */
    u32_vec always = {0}, maybe = {0};
    vec_push(&always, r->home);
    while (always.len || maybe.len) {
        bool is_always = always.len;
        file_id file = is_always ? vec_pop(&always) : vec_pop(&maybe);
        if (r->included.items[file] >= r->stamp - 1)
            continue;
        r->included.items[file] = r->stamp - !is_always;
        const unit *u = graph_unit(r->revision, file);
        record_lookup(r, key_of(KEY_INCLUDES, u->path_hash, 0));
        for (uint32_t i = 0; i < u->imports.len; i++) {
            module_ref target = u->imports.items[i];
            u32_vec *pending = is_always && u->is_textual[i] == INCLUDED_ALWAYS ? &always : &maybe;
            r->misses_includes |= u->is_textual[i] && target.kind == MODULE_UNKNOWN;
            if (u->is_textual[i] && target.kind == MODULE_FILE &&
                r->included.items[target.file] < r->stamp - 1)
                vec_push(pending, target.file);
        }
    }
    vec_free(&always);
    vec_free(&maybe);
}

bool is_included(resolver *r, file_id file)
{
    if (graph_is_library(r->revision, file))
        return true;
    if (!r->knows_includes)
        follow_includes(r);
    return r->included.items[file] >= r->stamp - 1;
}

bool is_always_included(resolver *r, file_id file)
{
    return is_included(r, file) && r->included.items[file] == r->stamp;
}

static bool is_header(resolver *r, file_id file)
{
    return graph_is_header(r->revision, file);
}

bool may_see_more_headers(resolver *r)
{
    if (!r->knows_includes)
        follow_includes(r);
    return r->misses_includes || is_header(r, r->home);
}

static size_t shared_folders(const char *a, const char *b)
{
    size_t count = 0;
    for (; *a && *a == *b; a++, b++)
        count += *a == '/';
    return count;
}

/* Lower is better: the ecosystem's rank, then nearness to the home file. */
static int64_t rank_of(resolver *r, file_id file)
{
    const char *home = graph_path(r->revision, r->home), *path = graph_path(r->revision, file);
    int64_t rank =
        r->ecosystem->linkage_rank ? r->ecosystem->linkage_rank(slice_of(home), slice_of(path)) : 0;
    if (r->ecosystem->build_rank)
        rank += r->ecosystem->build_rank(&r->rules_view, r->home, file);
    return file == r->home ? INT64_MIN : rank * 1024 - (int64_t)shared_folders(home, path);
}

/* Keeps the best-ranked candidates: `main.c` calls the `init` of its own program. */
static void keep_nearest(resolver *r, candidate_set *g)
{
    int64_t best = INT64_MAX;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < g->len && g->len > 1; i++) {
        int64_t rank = rank_of(r, g->items[i].sym.file);
        if (rank < best)
            kept = 0;
        if (rank <= best)
            g->items[kept++] = g->items[i];
        best = MIN(best, rank);
    }
    g->len = kept ? kept : g->len;
}

/* Drops the candidates that the default build lacks, as under `#[cfg(windows)]`, unless all are. */
static void keep_built(resolver *r, candidate_set *g)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < g->len; i++)
        if (!is_unbuilt(r, g->items[i].sym))
            g->items[kept++] = g->items[i];
    g->inferred |= kept < g->len;
    g->len = kept ? kept : g->len;
}

void keep_own_build(resolver *r, candidate_set *g)
{
    if (r->ecosystem->may_be_built && g->len > 1)
        keep_built(r, g);
    if (!r->ecosystem->build_rank || g->len < 2)
        return;
    keep_nearest(r, g);
    g->inferred |= g->items[0].sym.file != r->home;
}

bool is_unbuilt(resolver *r, symbol s)
{
    if (!r->ecosystem->may_be_built || !(read_decl(r, s)->flags & DECL_CONDITIONAL))
        return false;
    const facts *f = facts_in(r, s.file);
    string_id condition = facts_detail(f, s.decl)->condition;
    if (condition &&
        !r->ecosystem->may_be_built(&r->rules_view, s.file, facts_string(f, condition)))
        return true;
    return decl_of(r, parent_of(r, s))->kind == DECL_EXTENSION && is_unbuilt(r, parent_of(r, s));
}

static void gather_published(resolver *r, candidate_set *g, lookup_key key, file_filter *wanted,
                             name sought, name_role role)
{
    bool has_namespace = false;
    each_of(each, wanted ? read_published(r, key, wanted) : read_published_near(r, key, 0)) {
        symbol s = *each;
        bool is_namespace = decl_of(r, s)->kind == DECL_NAMESPACE;
        if (name_of(r, s).hash != sought.hash || (is_namespace && has_namespace))
            continue;
        has_namespace |= is_namespace;
        if (g->len == MAX_CANDIDATES)
            keep_nearest(r, g);
        gather_candidate(r, g, s, NULL, role);
    }
}

void gather_from_space(resolver *r, candidate_set *g, uint64_t space, name wanted, name_role role)
{
    if (!space)
        return;
    lookup_key key = key_of(KEY_IN_SPACE, space, wanted.hash);
    bool textual = r->ecosystem->modules == MODULES_INCLUDES;
    gather_published(r, g, key, textual ? is_included : NULL, wanted, role);
    if (!textual && g->len > 1 && r->ecosystem->linkage_rank)
        keep_nearest(r, g);
    keep_own_build(r, g);
    if (!textual || has_candidates(g) || !postings_find(r->revision->exports, key).len)
        return;

    /* No included file declares the name, but `f()` still links. */
    if (role == ROLE_CALL)
        gather_published(r, g, key_of(KEY_LINKAGE, space, wanted.hash), NULL, wanted, role);
    if (!g->len && may_see_more_headers(r))
        gather_published(r, g, key, is_header, wanted, role);
    keep_nearest(r, g);
    g->inferred |= g->len > 0;
}

symbol_list space_wildcards(resolver *r, uint64_t space)
{
    if (!space || r->ecosystem->modules == MODULES_PACKAGES)
        return (symbol_list){0};
    return read_published(r, key_of(KEY_IN_SPACE, space, r->star.hash),
                          r->ecosystem->modules == MODULES_INCLUDES ? is_included : NULL);
}

static bool is_bare_signature(resolver *r, file_id file, op_id id)
{
    const op *o = &facts_in(r, file)->ops[id];
    if (o->kind != OP_NAME && o->kind != OP_MEMBER)
        return o->kind == OP_SIGNATURE && o->sub == SIGNATURE_BARE;
    const binding *found = binding_of(r, file, id);
    const decl *named = found->len ? read_decl(r, found->items[0].sym) : NULL;
    if (!named || named->kind != DECL_ALIAS || !recursion_enter(r))
        return false;
    bool is_bare = is_bare_signature(r, found->items[0].sym.file, named->type);
    recursion_leave(r);
    return is_bare;
}

bool is_typedef_prototype(resolver *r, symbol s)
{
    const decl *d = read_decl(r, s);
    return d->kind == DECL_VARIABLE && d->key &&
           semantics_in(r, s.file)->visibility == VISIBLE_BY_LINKAGE &&
           is_bare_signature(r, s.file, d->type);
}

static bool defines(resolver *r, symbol s, symbol declared)
{
    const decl *d = read_decl(r, s), *prototype = decl_of(r, declared);
    if (is_typedef_prototype(r, declared))
        return d->kind == DECL_FUNCTION && !(d->flags & DECL_PROTOTYPE);
    return !(d->flags & DECL_PROTOTYPE) && decl_is_callable(d) == decl_is_callable(prototype) &&
           decl_is_class(d) == decl_is_class(prototype) &&
           decl_holds_value(d) == decl_holds_value(prototype);
}

static void add_definition(resolver *r, candidate_set *g, symbol s, symbol prototype)
{
    if (name_of(r, s).hash != name_of(r, prototype).hash || !defines(r, s, prototype))
        return;
    if (g->len == MAX_CANDIDATES)
        keep_nearest(r, g);
    for (uint32_t i = 0; i < g->len; i++)
        if (symbol_equals(g->items[i].sym, s))
            return;
    if (g->len < MAX_CANDIDATES)
        g->items[g->len++] = (candidate){s, NULL};
}

static void add_definitions(resolver *r, candidate_set *g, symbol_list found, symbol prototype)
{
    for (uint32_t i = 0; i < found.len; i++)
        add_definition(r, g, found.items[i], prototype);
}

/* `int f(void);` is defined in its own scope, in an extension, or in any file with linkage. */
static void gather_definitions(resolver *r, candidate_set *g, symbol prototype)
{
    const facts *f = facts_in(r, prototype.file);
    const decl *d = decl_of(r, prototype);
    name wanted = name_of(r, prototype);
    symbol container = {prototype.file, decl_host(f->decls, d->parent)};
    while (d->flags & DECL_LOCAL && container.decl && decl_of(r, container)->kind != DECL_NAMESPACE)
        container = parent_of(r, container);

    for (decl_id id = read_members(r, container, wanted); id; id = f->decls[id].namesake)
        add_definition(r, g, (symbol){prototype.file, id}, prototype);
    if (container.decl)
        add_definitions(
            r, g,
            extension_entries(r, type_instance(&r->pool, type_of_decl(r, container)), wanted.hash),
            prototype);

    uint64_t space = space_of_namespace(r, container);
    if (!space || r->ecosystem->modules != MODULES_INCLUDES || (g->len && d->flags & DECL_INTERNAL))
        return;
    lookup_key in_space = key_of(KEY_IN_SPACE, space, wanted.hash);
    add_definitions(r, g, read_published(r, in_space, is_included), prototype);
    if (decl_is_class(d) && !g->len)
        add_definitions(r, g, read_published_near(r, in_space, prototype.file), prototype);
    else if (!(d->flags & DECL_INTERNAL))
        add_definitions(
            r, g, read_published_near(r, key_of(KEY_LINKAGE, space, wanted.hash), prototype.file),
            prototype);
}

/* Keeps the definitions whose parameters are most like the prototype's: `void f(int);`. */
static void keep_matching(resolver *r, candidate_set *g, symbol prototype)
{
    /* A class may declare an overload that nothing defines, and then no other will do. */
    bool is_member = decl_is_class(decl_of(r, parent_of(r, prototype)));
    if (!semantics_compares_parameters(semantics_in(r, prototype.file)) ||
        !decl_is_callable(decl_of(r, prototype)) || (g->len < 2 && !is_member))
        return;
    parameter_match best = is_member ? PARAMETERS_AS_MANY : PARAMETERS_DIFFER;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < g->len; i++) {
        parameter_match match = match_parameters(r, (candidate){prototype, NULL}, g->items[i]);
        if (match > best)
            kept = 0;
        if (match >= best)
            g->items[kept++] = g->items[i];
        best = MAX(best, match);
    }
    g->len = kept;
}

symbol definition_of(resolver *r, symbol declared, bool *inferred)
{
    if (in_library(r, declared) ||
        !(read_decl(r, declared)->flags & DECL_PROTOTYPE || is_typedef_prototype(r, declared)))
        return declared;
    const void *known;
    memo *entry = memo_begin(r, MEMO_DEFINITION, symbol_number(declared), 0, &known);
    if (entry) {
        CANDIDATE_SET(g);
        gather_definitions(r, &g, declared);
        keep_matching(r, &g, declared);
        g.inferred = g.len > 1;
        keep_nearest(r, &g);
        known = memo_end(r, entry, finish_binding(r, &g, NULL));
    }
    const binding *found = known;
    if (!found || !found->len)
        return declared;
    *inferred |= found->inferred;
    return found->items[0].sym;
}
