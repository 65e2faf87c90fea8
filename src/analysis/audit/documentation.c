/* documentation.c: public functions and types that have no doc comment. */
#include "analysis/audit/dimensions.h"
#include "graph/hierarchy.h"
#include "lang/comments.h"

/* A name in a scope: its overloads, accessors and prototypes are one entry of the API. */
typedef struct {
    symbol first;
    bool is_documented;
    bool is_covered; /* It needs no doc of its own: it overrides, or has a prototype. */
    file_id last_user;
    uint32_t users; /* Other files. */
} api_entry;

typedef struct {
    const audit *subject;
    VEC(api_entry) entries;
    map places;            /* The key of a name in a scope to 1 + the index of its entry. */
    map interface_methods; /* The names of the methods of structural interfaces. */
} api_table;

static uint64_t key_of(const graph *g, symbol s)
{
    const facts *f = graph_facts(g, s.file);
    const decl *d = &f->decls[s.decl];
    return hash_mix(symbol_number((symbol){s.file, d->parent}), f->string_hashes[d->name]);
}

static api_entry *entry_of(const api_table *api, symbol s)
{
    uint64_t place = s.decl ? map_get(&api->places, key_of(api->subject->graph, s)) : 0;
    return place ? &api->entries.items[place - 1] : NULL;
}

/* Leaves out constructors, which are documented with their class, and what the runtime calls. */
static bool is_api(const graph *g, symbol s)
{
    const decl *d = graph_decl(g, s);
    bool is_function = d->kind == DECL_FUNCTION || d->kind == DECL_METHOD;
    if (!(is_function || (decl_is_class(d) && d->kind != DECL_OBJECT)) || !decl_is_symbol(d) ||
        !(d->flags & DECL_PUBLIC) ||
        d->flags & (DECL_LOCAL | DECL_ENTRY | DECL_OVERRIDE | DECL_GENERATED))
        return false;
    symbol owner = graph_owner(g, s);
    const decl *around = owner.file ? graph_decl(g, owner) : NULL;
    if (around && decl_is_class(around))
        return around->name && around->flags & DECL_PUBLIC;
    return is_function || !(d->flags & DECL_PROTOTYPE);
}

/* A type that is declared in a doc comment, as by `@typedef`, is documented. */
static bool has_doc(const audit *subject, symbol s)
{
    const facts *f = graph_facts(subject->graph, s.file);
    const decl *d = &f->decls[s.decl];
    slice text = d->kind == DECL_INTERFACE ? view_text(subject->view, s.file) : (slice){0};
    return facts_detail(f, s.decl)->doc.end ||
           (text.ptr && comment_opener(&languages[f->language]->lexical,
                                       slice_cut(text, d->extent.start, d->extent.end))
                            .len);
}

static void add_entries(api_table *api, file_id file)
{
    const graph *g = api->subject->graph;
    const facts *f = graph_facts(g, file);
    for (symbol s = {file, 1}; s.decl < f->decl_count; s.decl++) {
        if (!is_api(g, s) || !audit_covers(api->subject, s))
            continue;
        uint64_t *place = map_slot(&api->places, key_of(g, s));
        if (!*place) {
            vec_push(&api->entries, (api_entry){.first = s});
            *place = api->entries.len;
        }
        api->entries.items[*place - 1].is_documented |= has_doc(api->subject, s);
    }
}

/* A function's prototype stands for it, with the documentation of either. */
static void join_prototype(api_table *api, symbol prototype, symbol definition)
{
    const graph *g = api->subject->graph;
    api_entry *declared = entry_of(api, prototype), *defined = entry_of(api, definition);
    if (declared)
        declared->is_documented |= has_doc(api->subject, definition);
    if (defined && defined != declared)
        defined->is_covered = true;
    if (declared)
        map_put(&api->places, key_of(g, definition), declared - api->entries.items + 1);
}

static void read_declarations(api_table *api, file_id file)
{
    const graph *g = api->subject->graph;
    const facts *f = graph_facts(g, file);
    for (const decl *d = f->decls + 1; d < f->decls + f->decl_count; d++)
        if (d->kind == DECL_METHOD && f->decls[d->parent].flags & DECL_STRUCTURAL)
            map_add(&api->interface_methods, f->string_hashes[d->name]);

    each_of(edge, graph_refs_between(g, file, 0, 0)) {
        symbol from = {file, edge->from}, target = graph_target(g, edge);
        if (edge->kind == REF_OVERRIDES && entry_of(api, from))
            entry_of(api, from)->is_covered = true;
        if (edge->kind == REF_DECLARES && target.file)
            join_prototype(api, from, target);
    }
}

static void count_users(api_table *api, file_id file)
{
    const graph *g = api->subject->graph;
    each_of(edge, graph_refs(g, file)) {
        bool is_use = edge->op && edge->kind != REF_UNRESOLVED && edge->target_file != file;
        api_entry *used = is_use ? entry_of(api, graph_target(g, edge)) : NULL;
        if (used && used->last_user != file) {
            used->last_user = file;
            used->users++;
        }
    }
}

static bool may_implement(const api_table *api, symbol s)
{
    const facts *f = graph_facts(api->subject->graph, s.file);
    const decl *d = &f->decls[s.decl];
    return d->kind == DECL_METHOD && !(f->decls[d->parent].flags & DECL_STRUCTURAL) &&
           map_get(&api->interface_methods, f->string_hashes[d->name]);
}

static void measure_documentation(const audit *subject, measure *out)
{
    api_table api = {.subject = subject};
    vec_each(file, &subject->files)
        add_entries(&api, *file);
    vec_each(file, &subject->project)
        read_declarations(&api, *file);
    vec_each(file, &subject->project)
        count_users(&api, *file);

    uint32_t count = 0;
    vec_each(each, &api.entries) {
        if (each->is_covered || may_implement(&api, each->first))
            continue;
        count++;
        if (!each->is_documented)
            measure_add_symbol(out, subject->graph, each->first, each->users,
                               "is undocumented (used in %u other file%s)", each->users,
                               plural(each->users));
    }
    measure_share(out, count - out->places.len, count, "public functions and types");
    vec_free(&api.entries);
    map_free(&api.places);
    map_free(&api.interface_methods);
}

const dimension dimension_documentation = {
    .name = "documentation",
    .title = "Documented API",
    .unit = "% documented",
    .rule = "Public functions and types with a doc comment, leaving out constructors and "
            "overrides. The most used of the rest come first.",
    .compute = measure_documentation,
};
