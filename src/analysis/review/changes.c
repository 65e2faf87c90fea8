/* changes.c: pairs the symbols before with those after, in rounds from the strictest match to the
 * loosest. What is left over was removed or added. */
#include "analysis/review/changes.h"

#include "lang/digests.h"

enum {
    /* Shorter symbols are alike too often for one to be taken for the other, renamed. */
    MIN_DISTINCTIVE_TOKENS = 12
};

typedef struct entry {
    symbol symbol;
    symbol_digest digest;
    uint64_t path, owner, name; /* Digests. The name's takes in the kind. */
    bool file_has_moved;        /* So `path` is where it has moved to. */
    bool is_unwritten;          /* It is listed only as what a written symbol has become, or was. */
    struct entry *partner;
    struct entry *next_alike;
} entry;

typedef VEC(entry) entry_vec;

/* What must be equal in a round. */
typedef enum {
    BY_PATH = 1 << 0,
    BY_NAME = 1 << 1,
    BY_SIGNATURE = 1 << 2,
    BY_BODY = 1 << 3,
} match_criterion;

static const unsigned rounds[] = {
    BY_PATH | BY_NAME | BY_SIGNATURE | BY_BODY,
    BY_PATH | BY_NAME | BY_SIGNATURE,
    BY_PATH | BY_NAME | BY_BODY,
    BY_PATH | BY_NAME,
    BY_NAME | BY_SIGNATURE | BY_BODY,
    BY_PATH | BY_SIGNATURE | BY_BODY,
    BY_NAME | BY_SIGNATURE,
};

/* `moved_to` is optional. */
static void list_file(entry_vec *out, const graph *g, file_id file, const char *moved_to,
                      text_source texts)
{
    const facts *f = graph_facts(g, file);
    symbol_digest *digests =
        digests_of(f, graph_language(g, file), texts.text_of(texts.context, file));
    uint64_t *qualified_names = cg_calloc(f->decl_count, sizeof *qualified_names);
    uint64_t path = hash_text(slice_of(moved_to ? moved_to : graph_path(g, file)));
    for (decl_id id = 0; id < f->decl_count; id++) {
        const decl *d = &f->decls[id];
        uint64_t owner = qualified_names[d->parent], name = id ? f->string_hashes[d->name] : 0;
        qualified_names[id] = hash_mix(owner, name);
        bool is_unwritten =
            decl_is_unwritten(f, id) && decl_is_symbol(d) && !(d->flags & DECL_LOCAL);
        if (decl_has_digest(f, id) || is_unwritten)
            vec_push(out, (entry){{file, id},
                                  digests[id],
                                  path,
                                  owner,
                                  .name = hash_mix(name, d->kind),
                                  .file_has_moved = moved_to,
                                  .is_unwritten = is_unwritten});
    }
    free(qualified_names);
    free(digests);
}

/* 0 if it takes no part in the round. */
static uint64_t key_in_round(const entry *e, unsigned criteria)
{
    bool is_distinctive = e->symbol.decl && e->digest.tokens >= MIN_DISTINCTIVE_TOKENS;
    if (e->partner || (!is_distinctive && !(criteria & BY_NAME)) ||
        ((!e->symbol.decl || e->is_unwritten) && !e->digest.tokens && !(criteria & BY_PATH)) ||
        (!e->digest.signature && !(criteria & (BY_PATH | BY_BODY))))
        return 0;
    uint64_t key = hash_mix(e->owner, criteria & BY_PATH ? e->path : 0);
    key = hash_mix(key, criteria & BY_NAME ? e->name : 0);
    key = hash_mix(key, criteria & BY_SIGNATURE ? e->digest.signature : 0);
    return hash_mix(key, criteria & BY_BODY ? e->digest.body : 0);
}

/* Those that are alike pair off in order. */
static void pair_off(entry_vec *before, entry_vec *after, unsigned criteria)
{
    map waiting = {0};
    for (uint32_t i = before->len; i--;) {
        entry *old = &before->items[i];
        uint64_t key = key_in_round(old, criteria);
        if (!key)
            continue;
        old->next_alike = map_get_pointer(&waiting, key);
        map_put_pointer(&waiting, key, old);
    }
    vec_each(new, after) {
        uint64_t key = key_in_round(new, criteria);
        entry *old = key ? map_get_pointer(&waiting, key) : NULL;
        if (!old)
            continue;
        map_put_pointer(&waiting, key, old->next_alike);
        old->partner = new;
        new->partner = old;
    }
    map_free(&waiting);
}

/* The order of fields, variants and variables may give them their values and their places in a
 * constructor. Gives the declarations, as symbols, in which some have changed places. */
static map find_reordered(const graph *after, const entry_vec *new)
{
    map reordered = {0}, furthest = {0};
    vec_each(e, new) {
        const decl *d = graph_decl(after, e->symbol);
        bool is_data = d->kind == DECL_FIELD || d->kind == DECL_VARIANT || d->kind == DECL_VARIABLE;
        if (!is_data || !e->partner || e->partner->path != e->path || e->partner->name != e->name)
            continue;
        symbol parent = {e->symbol.file, d->parent};
        while (!decl_has_digest(graph_facts(after, parent.file), parent.decl))
            parent.decl = graph_decl(after, parent)->parent;
        uint64_t *place = map_slot(&furthest, hash_mix(e->symbol.file, d->parent));
        if (e->partner->symbol.decl < *place)
            map_add(&reordered, symbol_number(parent));
        *place = e->partner->symbol.decl;
    }
    map_free(&furthest);
    return reordered;
}

static void compare(const entry *old, const entry *new, const map *reordered, change_vec *out)
{
    bool has_code = new->symbol.decl || old->digest.tokens || new->digest.tokens;
    symbol_change change = {
        old->path != new->path           ? CHANGE_MOVED
        : old->name != new->name         ? CHANGE_RENAMED
        : old->file_has_moved &&has_code ? CHANGE_MOVED
                                         : CHANGE_EDITED,
        old->symbol, new->symbol, old->digest.signature != new->digest.signature,
        old->digest.body != new->digest.body || map_get(reordered, symbol_number(new->symbol))};
    if (old->is_unwritten && new->is_unwritten)
        return;
    if (change.kind != CHANGE_EDITED || change.in_signature || change.in_body)
        vec_push(out, change);
}

/* A module that comes or goes is worth a word only if it has code of its own. */
static bool is_worth_listing(const entry *e)
{
    return !e->partner && !e->is_unwritten && (e->symbol.decl || e->digest.tokens);
}

void changes_of(const graph_delta *delta, text_source before, text_source after, change_vec *out)
{
    entry_vec old = {0}, new = {0};
    vec_each(pair, &delta->files) {
        file_id moved = map_get(&delta->moved_to, pair->before);
        if (pair->before)
            list_file(&old, delta->before, pair->before,
                      moved ? graph_path(delta->after, moved) : NULL, before);
        if (pair->after)
            list_file(&new, delta->after, pair->after, NULL, after);
    }
    for (size_t i = 0; i < COUNT_OF(rounds); i++)
        pair_off(&old, &new, rounds[i]);

    map reordered = find_reordered(delta->after, &new);
    vec_each(e, &new) {
        if (e->partner)
            compare(e->partner, e, &reordered, out);
        else if (is_worth_listing(e))
            vec_push(out, (symbol_change){.kind = CHANGE_ADDED, .after = e->symbol});
    }
    vec_each(e, &old)
        if (is_worth_listing(e))
            vec_push(out, (symbol_change){.kind = CHANGE_REMOVED, .before = e->symbol});
    map_free(&reordered);
    vec_free(&old);
    vec_free(&new);
}

const char *change_kind_name(change_kind kind)
{
    static const char *const names[] = {"added", "removed", "changed", "moved", "renamed"};
    return names[kind];
}
