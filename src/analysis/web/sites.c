/* sites.c: the ops of a file that may declare a route or send a request.
 *
 * What is called is settled when a file is linked, so its sites last as long. Their paths and
 * routers may come from any file, and are read for each revision. */
#include "analysis/web/reader.h"

#define SITE_ROLES (WEB(ROUTE) | WEB(GROUP) | WEB(MOUNT) | WEB(PREFIX) | WEB(REQUEST) | WEB(ENTRY))

typedef struct {
    web_reader *reader;
    file_id file;
    const facts *f;
    bool names_framework;
} site_search;

decl_id web_decorated_by(const facts *f, op_id id)
{
    for (decl_id owner = 1; owner < f->decl_count; owner++)
        each_of(decorator, facts_list(f, facts_detail(f, owner)->decorators))
            if (*decorator == id)
                return owner;
    return 0;
}

static bool names_framework(const web_table *table, const facts *f)
{
    for (uint32_t i = 0; i < f->import_count; i++)
        vec_each(each, &table->all->all)
            if (framework_has_module(*each, facts_string(f, f->imports[i].specifier)))
                return true;
    for (string_id id = 1; id < f->string_count; id++)
        if (map_get(&table->modules, f->string_hashes[id]))
            return true;
    return false;
}

static bool has_slash(const facts *f, op_id id)
{
    const op *o = &f->ops[id];
    each_of(part, facts_list(f, o->kind == OP_MIX ? o->b : 0))
        if (f->ops[*part].kind == OP_CONST && has_slash(f, *part))
            return true;
    return o->kind == OP_CONST && slice_contains(facts_string(f, o->b), "/");
}

static bool has_edge(const site_search *s, op_id id, ref_kind kind)
{
    return graph_ref_at(s->reader->graph, s->file, id, kind);
}

/* Whether a call is given a path, or a function after something else. */
static bool looks_like_one(const site_search *s, const op *call)
{
    op_list arguments = facts_list(s->f, call->kind == OP_CALL ? call->b : 0);
    for (uint32_t i = 0; i < arguments.len; i++) {
        op_id id = arguments.items[i];
        const op *o = &s->f->ops[id];
        if ((i < 2 && has_slash(s->f, id)) ||
            (o->kind == OP_DECL && facts_find(s->f, o->a, hash_text(SLICE("url")))) ||
            (o->kind == OP_DECL && facts_find(s->f, o->a, hash_text(SLICE("method")))) ||
            (o->kind == OP_DECL && facts_find(s->f, o->a, hash_text(SLICE("prefix")))) ||
            (i && (has_edge(s, id, REF_VALUE) ||
                   (o->kind == OP_DECL && decl_is_callable(&s->f->decls[o->a])))))
            return true;
    }
    return false;
}

/* The name that a chain of members and calls starts with. */
static op_id root_of(const facts *f, op_id id)
{
    while (f->ops[id].kind == OP_MEMBER || f->ops[id].kind == OP_CALL ||
           f->ops[id].kind == OP_APPLY)
        id = f->ops[id].a;
    return id;
}

/* Where no framework is named, a router or client is another file's variable or a parameter. */
static bool is_worth_naming(const site_search *s, op_id id, op_id callee)
{
    if (s->names_framework || looks_like_one(s, &s->f->ops[id]))
        return true;
    const op *o = &s->f->ops[callee];
    if (o->kind != OP_MEMBER)
        return has_edge(s, callee, REF_INDIRECT) ||
               patterns_ending(&s->reader->table->patterns, op_name(s->f, callee));
    op_id root = root_of(s->f, callee);
    const op *start = &s->f->ops[root];
    op_list values = facts_list(s->f, start->kind == OP_LOCAL ? s->f->decls[start->a].values : 0);
    return has_edge(s, root, REF_READ) ||
           (values.len && has_edge(s, root_of(s->f, *values.items), REF_INDIRECT));
}

static uint32_t roles_named(const site_search *s, slice name)
{
    uint32_t roles = 0;
    for (const row_pattern *p = patterns_ending(&s->reader->table->patterns, name); p; p = p->next)
        roles |= 1u << ((const web_rule *)p->rule)->role;
    return roles & SITE_ROLES;
}

/* A call on an object of no known type is a site if it looks like one, as its callers may pass a
 * router. */
static uint32_t roles_of(const site_search *s, op_id id, decl_id decorated)
{
    web_reader *reader = s->reader;
    op_id callee = facts_unapplied(s->f, s->f->ops[id].kind == OP_CALL ? s->f->ops[id].a : id);
    if (!callee || !is_worth_naming(s, id, callee))
        return 0;
    reader->steps = 0;
    web_call call = web_match(reader, (web_value){{s->file, id}}, SITE_ROLES, decorated);
    if (call.rule)
        return roles_named(s, call.name) | 1u << call.rule->role;
    uint32_t roles = s->f->ops[callee].kind == OP_MEMBER ? roles_named(s, call.name) : 0;
    if (!roles || !(decorated || looks_like_one(s, &s->f->ops[id])))
        return 0;
    const ref *edge = graph_ref_at(reader->graph, s->file, callee, REF_CALL);
    symbol target = edge ? graph_target(reader->graph, edge) : (symbol){0};
    bool is_own = target.file && !(graph_decl(reader->graph, target)->flags & DECL_ABSTRACT);
    return is_own || *web_typed_name(reader, (op_ref){s->file, callee}) ? 0 : roles;
}

static void *find_sites(const graph *g, void *context)
{
    site_search *s = context;
    s->f = graph_facts(g, s->file);
    s->names_framework = names_framework(s->reader->table, s->f);
    map decorated = {0};
    for (decl_id id = 1; id < s->f->decl_count; id++)
        each_of(decorator, facts_list(s->f, facts_detail(s->f, id)->decorators))
            map_put(&decorated, *decorator, id);
    site_vec *found = cg_calloc(1, sizeof *found);
    s->reader->is_shallow = true;
    for (op_id id = 1; id < s->f->op_count; id++) {
        const op *o = &s->f->ops[id];
        decl_id owner = o->kind == OP_CALL || op_has_role(o) ? map_get(&decorated, id) : 0;
        uint32_t roles = o->kind == OP_CALL || owner ? roles_of(s, id, owner) : 0;
        if (roles)
            vec_push(found, (web_site){id, owner, roles});
    }
    s->reader->is_shallow = false;
    map_free(&decorated);
    return found;
}

static void free_sites(void *data)
{
    vec_free((site_vec *)data);
    free(data);
}

/* Rules that fit any member cost a look at every call, so they are tried only where one of their
 * frameworks is in use. Sites are kept under one key for each case. */
const site_vec *web_sites(web_reader *self, file_id file)
{
    static const derivation keys[] = {{find_sites, free_sites}, {find_sites, free_sites}};
    static const site_vec none;
    web_begin(self, (op_ref){file, 0});
    if (!self->table->rules.len)
        return &none;
    return graph_file_derived(self->graph, file, &keys[web_tries_wildcards(self)],
                              &(site_search){self, file});
}
