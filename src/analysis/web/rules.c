#include "analysis/web/rules.h"

#include <stdatomic.h>

#define ROLES "route group mount prefix request entry same format settings member file"
#define FLAGS                                                                                    \
    "listed part replaces routers fields members service generated sends trims dotted own read " \
    "joins helper only foreign"

static const struct {
    const char *key;
    size_t offset;
    bool is_list;
} options[] = {
    {"path", offsetof(web_rule, path), true},
    {"method", offsetof(web_rule, method), true},
    {"name", offsetof(web_rule, name), true},
    {"version", offsetof(web_rule, version), true},
    {"except", offsetof(web_rule, except), true},
    {"member", offsetof(web_rule, member), true},
    {"handler", offsetof(web_rule, handler), true},
    {"target", offsetof(web_rule, target), true},
    {"on", offsetof(web_rule, on), true},
    {"gives", offsetof(web_rule, gives), true},
    {"folder", offsetof(web_rule, folder), true},
    {"if", offsetof(web_rule, required), true},
    {"unless", offsetof(web_rule, forbidden), true},
    {"inherits", offsetof(web_rule, inherits), true},
    {"files", offsetof(web_rule, files), true},
    {"before", offsetof(web_rule, before), false},
    {"after", offsetof(web_rule, after), false},
    {"default", offsetof(web_rule, default_method), false},
    {"setting", offsetof(web_rule, setting), false},
    {"under", offsetof(web_rule, under), false},
};

const char *route_kind_name(route_kind kind)
{
    static const char *const names[] = {"http", "rpc", "event"};
    return names[kind];
}

static bool read_option(web_rule *out, arena *pool, slice key, slice value)
{
    int place = value.ptr ? place_among(value, "http rpc event") : place_among(key, FLAGS);
    if (place >= 0 && !value.ptr) {
        out->flags |= 1u << place;
        return true;
    }
    if (place >= 0 && slice_is(key, "kind")) {
        out->kind = place;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (!value.len || !slice_is(key, options[i].key))
            continue;
        for (slice word; slice_next(&value, options[i].is_list ? ',' : ' ', &word);)
            add_word(pool, (const char **)((char *)out + options[i].offset), word);
        return true;
    }
    return false;
}

static cg_status read_rule(web_rule *out, arena *pool, const table_row *row, cg_error *err)
{
    int role = place_among(row->kind, ROLES);
    if (role < 0)
        return CG_ENOTFOUND;
    *out = (web_rule){row->owner, role, .names = row->names};
    for (slice rest = row->options, key, value; row_next_option(&rest, &key, &value);)
        if (!read_option(out, pool, key, value))
            return cg_fail(err, CG_EINVAL, "\"%.*s%s%.*s\" is no option", SLICE_ARGS(key),
                           value.ptr ? "=" : "", SLICE_ARGS(value.ptr ? value : SLICE("")));
    if (role == WEB_FILE && !out->under)
        return cg_fail(err, CG_EINVAL, "it needs under=FOLDER");
    return CG_OK;
}

cg_status web_check_row(const table_row *row, cg_error *err)
{
    arena pool = {0};
    cg_status status = read_rule(&(web_rule){0}, &pool, row, err);
    arena_free(&pool);
    return status;
}

static void add_rule(web_table *table, const table_row *row)
{
    web_rule read;
    if (read_rule(&read, &table->pool, row, NULL) != CG_OK)
        return;
    web_rule *rule = arena_memdup(&table->pool, &read, sizeof read);
    pool_push(&table->pool, rule->role == WEB_FILE ? &table->file_rules : &table->rules, rule);
    for (uint32_t i = 0; i < row->names.len && rule->role < WEB_MEMBER; i++)
        pattern_index_add(&table->patterns, pattern_new(&table->pool, rule, row->names.items[i]));
    slice rest = slice_of(row->owner->imports ? row->owner->imports : "");
    for (slice module; slice_next(&rest, ' ', &module);)
        map_add(&table->modules, hash_text(module));
}

const web_table *web_table_of(const frameworks *all)
{
    static _Atomic(web_table *) tables;
    for (const web_table *known = tables; known; known = known->next)
        if (known->all == all)
            return known;
    web_table *made = cg_calloc(1, sizeof *made);
    made->all = all;
    vec_each(row, &all->rows)
        add_rule(made, row);

    /* Two threads may each add one. Both then stay, and later callers all find the newer. */
    made->next = tables;
    while (!atomic_compare_exchange_weak(&tables, &made->next, made))
        continue;
    return made;
}
