/* doubts.c: see doubts.h. */
#include "analysis/review/breakage/doubts.h"

/* Counts what may generate the members of a class or module: decorators, and macros among them. */
static uint32_t count_generators(const facts *f, decl_id owner)
{
    uint32_t count = facts_count_macros(f, owner);
    op_list decorators = facts_list(f, facts_detail(f, owner)->decorators);
    for (uint32_t i = 0; i < decorators.len; i++) {
        const op *o = &f->ops[decorators.items[i]];
        count += 1 + (o->kind == OP_CALL ? facts_list(f, o->b).len : 0);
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
    return graph_ecosystem(check->after, name->files.after)->usage->has_scripts ||
           old->ops[was->type].kind == OP_NAME || f->ops[name->at.id].sub == ROLE_MACRO ||
           facts_find(f, 0, hash_text(SLICE("*"))) ||
           supply_has_new_import(&check->supply, check->delta, name->files.after);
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
static bool is_supplied_anew(breakage_check *check, const dangling_name *name)
{
    file_id definer = file_counterpart(check->before, name->was.file, check->after);
    return !name->now.owner.decl &&
           (supply_opens(&check->supply, check->delta, name->files.after) ||
            supply_opens(&check->supply, check->delta, definer));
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
    if (name->lost && name->lost->kind == FATE_RENAMED && was->kind != DECL_IMPORT)
        return SURELY_BROKEN;

    /* With no declaration gone, only a plain absence says that something is wrong. */
    bool is_doubtful = is_unlisted || name->at.is_in_macro || is_tolerated(check, name) ||
                       may_mean_another(check, name);
    if (is_builtin || (is_doubtful && !name->lost))
        return NOT_BROKEN;

    /* A header or macro that is gone may be the system's, or the build's. */
    bool may_be_configured =
        rules->modules == MODULES_INCLUDES && (!name->is_gone || was->flags & DECL_CONDITIONAL);
    return is_doubtful || may_be_configured || map_get(&check->replaced_files, name->was.file) ||
                   (!file_counterpart(check->before, name->was.file, check->after) &&
                    map_get(&check->delta->superseded, name->was.file)) ||
                   is_supplied_anew(check, name) || may_need_no_import(check, name) ||
                   may_be_generated(check, name)
               ? PERHAPS_BROKEN
               : SURELY_BROKEN;
}
