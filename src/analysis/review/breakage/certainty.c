/* certainty.c: whether a name that no longer resolves is surely broken.
 *
 * Code may work in ways that the graph does not show: a library's base class, a generated member,
 * an attribute that is set at run time. Where one of those may hold, a use is only perhaps broken,
 * unless its declaration was plainly renamed, so that the use was left behind. */
#include "analysis/review/breakage/check.h"

/* What an import names, down to its module. *root is the op that the path starts with. */
static uint64_t digest_of_import(const facts *f, const decl *d, const op **root)
{
    uint64_t digest = f->string_hashes[d->name];
    const op *o = &f->ops[d->type];
    for (; o->kind == OP_MEMBER; o = &f->ops[o->a])
        digest = hash_mix(digest, f->string_hashes[o->b]);
    *root = o;
    return hash_mix(digest, hash_text(op_name(f, o - f->ops)));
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

/* What a change makes a file import from outside the project. A function that is replaced by a
 * library's is not missed by its callers, though the graph has nothing for them to resolve to. */
enum {
    NEW_IMPORTS_KNOWN = 1 << 0,
    NEW_NAMED_IMPORT = 1 << 1,
    NEW_WILDCARD = 1 << 2, /* Or an include: either may bring any name. */
};

static bool is_in_project(module_ref module)
{
    return module.kind == MODULE_FILE || module.kind == MODULE_SPACE;
}

static unsigned new_imports_of(breakage_check *check, file_id file)
{
    unsigned found = map_get(&check->new_imports, file);
    if (found || !file)
        return found;
    file_id old = file_counterpart(check->after, file, check->before);
    old = old ? old : map_get(&check->delta->moved_from, file);
    map earlier = old ? imports_of(graph_facts(check->before, old)) : (map){0};
    const facts *f = graph_facts(check->after, file);
    module_list modules = graph_imports(check->after, file);
    for (const decl *d = f->decls + 1; d < f->decls + f->decl_count; d++) {
        const op *root;
        if (d->kind == DECL_IMPORT && !map_get(&earlier, digest_of_import(f, d, &root)) &&
            !(root->kind == OP_IMPORT && root->a < modules.len &&
              is_in_project(modules.items[root->a])))
            found |= d->flags & DECL_WILDCARD ? NEW_WILDCARD : NEW_NAMED_IMPORT;
    }
    for (uint32_t i = 0; i < MIN(f->import_count, modules.len); i++)
        if (f->imports[i].textual && !is_in_project(modules.items[i]) &&
            !map_get(&earlier, f->string_hashes[f->imports[i].specifier]))
            found |= NEW_WILDCARD;
    map_free(&earlier);
    map_put(&check->new_imports, file, found | NEW_IMPORTS_KNOWN);
    return found;
}

/* Counts what may generate the members of a class or module: decorators, and macros among them. */
static uint32_t count_generators(const facts *f, decl_id owner)
{
    uint32_t count = facts_count_macros(f, owner);
    each_of(decorator, facts_list(f, facts_detail(f, owner)->decorators)) {
        const op *o = &f->ops[*decorator];
        count += 1 + (o->kind == OP_CALL ? facts_list(f, o->b).len : 0);
    }
    return count;
}

/* Settings that are not read, such as lombok.config, may give a generated method another name. */
static bool generates_methods(const facts *f, decl_id owner)
{
    each_member(id, f, owner)
        if (f->decls[id].kind == DECL_METHOD && f->decls[id].flags & DECL_GENERATED)
            return true;
    return false;
}

/* Counts the invocations outside functions that are left as they are. Each may declare anything. */
static uint32_t count_unexpanded(const graph *g, file_id file)
{
    const facts *f = graph_facts(g, file);
    uint32_t count = graph_counts(g, file)->unexpanded;
    for (const op *o = f->ops + 1; o < f->ops + f->op_count; o++) {
        const decl *around = o->kind == OP_NAME ? &f->decls[o->a] : NULL;
        count += around && o->sub == ROLE_CALL && !(o->flags & OP_GENERATED) &&
                 (around->kind <= DECL_NAMESPACE || decl_is_class(around));
    }
    return count;
}

/* Whether the change has given the declaration's file or class something that may generate it. */
static bool may_be_generated(const breakage_check *check, const dangling_name *name)
{
    symbol owner = name->now.owner;
    file_id definer = file_counterpart(check->before, name->was.file, check->after);
    const facts *old = graph_facts(check->before, name->was.file);
    if (definer &&
        count_generators(graph_facts(check->after, definer), 0) > count_generators(old, 0))
        return true;
    const decl *was = &old->decls[name->was.decl];
    if (definer && was->flags & DECL_GENERATED &&
        count_unexpanded(check->after, definer) > count_unexpanded(check->before, name->was.file))
        return true;
    if (owner.decl && was->kind == DECL_METHOD && !(was->flags & DECL_GENERATED) &&
        generates_methods(graph_facts(check->after, owner.file), owner.decl))
        return true;
    symbol earlier =
        owner.decl ? symbol_counterpart(check->after, owner, check->before) : (symbol){0};
    return earlier.file &&
           count_generators(graph_facts(check->after, owner.file), owner.decl) >
               count_generators(graph_facts(check->before, earlier.file), earlier.decl);
}

/* The name of a library's import may still be in scope: as a global of the host, by a wildcard, by
 * another import whose name we only guess, or because it is the library's own. */
static bool may_need_no_import(breakage_check *check, const dangling_name *name)
{
    const facts *old = graph_facts(check->before, name->was.file);
    const decl *was = &old->decls[name->was.decl];
    const facts *f = graph_facts(check->after, name->files.after);
    if (was->kind != DECL_IMPORT || name->now.owner.file ||
        meaning_of(check->then, name->was.file, was->type).state == MEANING_FOUND)
        return false;
    return graph_ecosystem(check->after, name->files.after)->usage.has_scripts ||
           old->ops[was->type].kind == OP_NAME || f->ops[name->at.id].sub == ROLE_MACRO ||
           facts_find(f, 0, hash_text(SLICE("*"))) ||
           new_imports_of(check, name->files.after) & NEW_NAMED_IMPORT;
}

/* Whether the language lets the use pass at run time. */
static bool is_tolerated(const breakage_check *check, const dangling_name *name)
{
    const semantics *rules = graph_semantics(check->after, name->files.after);
    occurrence_kind kind = name->written.kind;
    if (name->at.is_guarded && kind == OCCURRENCE_IMPORT)
        return true;
    if (!semantics_is_dynamic(rules) || !name->now.owner.file)
        return false;
    bool stores = kind == OCCURRENCE_WRITE || kind == OCCURRENCE_KEY || kind == OCCURRENCE_PROP;
    return stores ||
           (rules->typing == TYPING_LOOSE && name->now.owner.decl && kind != OCCURRENCE_CALL);
}

/* An inferred object may be of another type. That matters little once no type has such a member. */
static bool may_mean_another(const breakage_check *check, const dangling_name *name)
{
    bool is_given = name->written.kind == OCCURRENCE_KEY || name->written.kind == OCCURRENCE_PROP;
    return name->now.is_inferred &&
           (!name->lost || is_given || graph_decl(check->before, name->was)->flags & DECL_HIDDEN ||
            check_has_namesake(check, graph_name(check->before, name->was), (symbol){0}));
}

/* Whether a library's wildcard or header is new in the file that uses the name, or declared it. */
static bool has_new_wildcard(breakage_check *check, const dangling_name *name)
{
    file_id definer = file_counterpart(check->before, name->was.file, check->after);
    return !name->now.owner.decl &&
           (new_imports_of(check, name->files.after) | new_imports_of(check, definer)) &
               NEW_WILDCARD;
}

certainty certainty_of(breakage_check *check, const dangling_name *name)
{
    const decl *was = graph_decl(check->before, name->was);
    const ecosystem *rules = graph_ecosystem(check->after, name->files.after);
    bool is_unlisted = name->now.state == MEANING_UNLISTED && was->kind != DECL_VARIANT;
    bool is_builtin = is_unlisted && !name->now.owner.file &&
                      word_is_listed(graph_name(check->before, name->was), rules->builtin_names);
    if (was->flags & DECL_OVERRIDE && was->kind == DECL_METHOD &&
        (is_unlisted ||
         graph_semantics(check->after, name->files.after)->scopes.members != MEMBERS_IMPLICIT))
        return NOT_BROKEN;

    /* A use such as `struct box *` does without the forward declaration `struct box;`. */
    if (was->flags & DECL_PROTOTYPE && decl_is_type(was))
        return PERHAPS_BROKEN;
    if (name->lost && name->lost->kind == DIFF_RENAMED && was->kind != DECL_IMPORT)
        return SURELY_BROKEN;

    /* With no declaration gone, only a plain absence says that something is wrong. */
    bool is_unsure = is_unlisted || name->at.is_in_macro || is_tolerated(check, name) ||
                     may_mean_another(check, name);
    if (is_builtin || (is_unsure && !name->lost))
        return NOT_BROKEN;

    /* A header or macro that is gone may be the system's, or the build's. */
    bool may_be_configured =
        rules->modules == MODULES_INCLUDES && (!name->is_gone || was->flags & DECL_CONDITIONAL);
    return is_unsure || may_be_configured || map_get(&check->replaced_files, name->was.file) ||
                   (!file_counterpart(check->before, name->was.file, check->after) &&
                    map_get(&check->delta->superseded, name->was.file)) ||
                   has_new_wildcard(check, name) || may_need_no_import(check, name) ||
                   may_be_generated(check, name)
               ? PERHAPS_BROKEN
               : SURELY_BROKEN;
}
