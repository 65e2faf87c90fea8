/* doubts.c: each place where the old name stands is edited, or means something else, or is no code.
 * What is left might be the symbol's, unless something speaks against that. */
#include "analysis/refactor/doubts.h"

#include "analysis/navigate/locate.h"
#include "analysis/structure/roles.h"
#include "graph/flow/flow.h"
#include "graph/hierarchy.h"
#include "graph/ties.h"
#include "lang/common/spelling.h"

enum {
    MAX_FLOW_STEPS = 50000,
    MAX_CHAIN_DEPTH = 24, /* Of the calls that an object is followed back through. */
};

/* The family. */

static void add_member_names(doubt_search *self, symbol class)
{
    const facts *f = graph_facts(self->graph, class.file);
    each_member(id, f, class.decl)
        map_add(&self->member_names, f->string_hashes[f->decls[id].name]);
    each_listed(member, symbol_vec, graph_members, self->graph, class)
        map_add(&self->member_names, hash_text(graph_name(self->graph, *member)));
}

static void describe_owner(doubt_search *self, symbol owner)
{
    if (!decl_is_class(graph_decl(self->graph, owner)) ||
        !map_add(&self->owners, symbol_number(owner)))
        return;
    add_member_names(self, owner);
    self->is_open |= class_has_outside_base(self->renaming->uses.resolver, owner);
    map_add(&self->called_names, hash_text(graph_name(self->graph, owner)));
    each_listed(relative, symbol_vec, compatible_types, self->graph, owner)
        if (map_add(&self->owners, symbol_number(*relative)))
            add_member_names(self, *relative);
}

static bool is_private_to_file(const graph *g, symbol s)
{
    decl_flags flags = graph_decl(g, s)->flags;
    if (graph_decl(g, s)->kind == DECL_PARAM)
        return false;
    return (flags & DECL_INTERNAL && !graph_is_header(g, s.file)) ||
           (flags & DECL_PRIVATE && semantics_is_duck_typed(graph_semantics(g, s.file)));
}

static void describe_family(doubt_search *self)
{
    const graph *g = self->graph;

    self->is_private = true;
    vec_each(member, &self->renaming->tied.members) {
        const facts *f = graph_facts(g, member->file);
        const decl *d = &f->decls[member->decl];
        symbol parent = {member->file, d->parent};
        if (graph_is_library(g, member->file) || d->kind == DECL_IMPORT ||
            d->kind == DECL_CONSTRUCTOR)
            continue;
        map_add(&self->files, member->file);
        if (d->kind == DECL_PARAM) {
            map_add(&self->called_names, hash_text(graph_name(g, parent)));
            map_add(&self->called_names, hash_text(graph_name(g, graph_called_as(g, parent))));
        } else if (decl_is_member(f, member->decl)) {
            self->has_member = true;
            describe_owner(self, graph_owner(g, *member));
        } else {
            self->has_global |= !(d->flags & DECL_LOCAL) && d->kind != DECL_TYPE_PARAM;
        }
        self->is_private &= is_private_to_file(g, *member);
    }
}

static void check_member(doubt_search *self, symbol member)
{
    const graph *g = self->graph;
    const decl *d = graph_decl(g, member);
    symbol subject = self->renaming->subject;
    if (graph_is_library(g, member.file)) {
        doubt(self, subject.file, graph_decl(g, subject)->at,
              "`%.*s.%.*s` outside the project has the name too",
              SLICE_ARGS(graph_owner_name(g, member)), SLICE_ARGS(graph_name(g, member)));
        return;
    }
    const ecosystem *rules = graph_ecosystem(g, member.file);
    const char *conventions = d->kind == DECL_METHOD ? rules->usage.conventional_methods : NULL;
    if (d->flags & DECL_UNSPELLED && !self->renaming->edited.len)
        doubt(self, member.file, d->at, "a macro builds the name");
    else if (may_override_unseen(self->renaming->uses.resolver, member))
        doubt(self, member.file, d->at, "it may override a member of a base outside the project");
    else if (d->kind != DECL_CONSTRUCTOR && decl_is_callable(d) &&
             (symbol_is_main(g, member) ||
              (d->flags & DECL_ENTRY &&
               !facts_detail(graph_facts(g, member.file), member.decl)->decorators) ||
              word_is_listed(self->renaming->name, conventions)))
        doubt(self, member.file, d->at, "a runtime or a library may call it by this name");
    else if (d->kind == DECL_FIELD &&
             word_is_listed(self->renaming->name,
                            graph_language(g, member.file)->names.implied_props))
        doubt(self, member.file, d->at, "what stands between two tags is passed by this name");
    else if (file_is_generated(g, member.file, view_text(self->plan->view, member.file)))
        doubt(self, member.file, d->at,
              "the file is generated or vendored, so the old name would come back");
}

/* Uses with no known target. */

bool doubts_cannot_reach(const doubt_search *self, file_id file)
{
    const graph *g = self->graph;
    return !map_get(&self->files, file) && (self->is_private || file_compiled_from(g, file) ||
                                            file_is_generated(g, file, (slice){0}));
}

static bool is_same_object(const facts *f, op_id a, op_id b)
{
    const op *x = &f->ops[a], *y = &f->ops[b];
    if (a == b || x->kind != y->kind)
        return a == b;
    return x->kind == OP_LOCAL    ? x->a == y->a && facts_list(f, f->decls[x->a].values).len < 2
           : x->kind == OP_MEMBER ? x->b == y->b && is_same_object(f, x->a, y->a)
                                  : false;
}

/* Whether the object is used with a member that nothing with the symbol has. */
static bool has_foreign_member(const doubt_search *self, const facts *f, op_id object)
{
    for (op_id id = 1; object && !self->is_open && id < f->op_count; id++) {
        const op *o = &f->ops[id];
        if (o->kind == OP_MEMBER && !(o->flags & OP_HIDDEN) && is_same_object(f, object, o->a) &&
            !map_get(&self->member_names, f->string_hashes[o->b]))
            return true;
    }
    return false;
}

/* Whether it is used as no member can be: a method that is assigned to, or a field that is called
 * where calls are kept apart. */
static bool fits_no_member(const doubt_search *self, file_id file, const op *o)
{
    const semantics *rules = graph_semantics(self->graph, file);
    if (rules->namespaces != NAMESPACES_CALLS_APART)
        return false;
    vec_each(member, &self->renaming->tied.members) {
        const decl *d = graph_decl(self->graph, *member);
        if (o->sub == ROLE_CALL ? d->kind != DECL_FIELD : true)
            return false;
    }
    return true;
}

/* A library can give back an object of ours only if it was given one, or something unknown. */
static bool may_hand_back(const doubt_search *self, file_id file, op_id id, int depth)
{
    const facts *f = graph_facts(self->graph, file);
    const op *o = &f->ops[id];
    bool may = depth == MAX_CHAIN_DEPTH;
    if (!id || may || o->kind == OP_CONST)
        return may;
    if (!meaning_is_from_outside(self->renaming->uses.resolver, file, id)) {
        each_listed(class, symbol_vec, graph_types_of_op, self->graph, file, id)
            may |= map_get(&self->owners, symbol_number(*class)) != 0;
        return may || !meaning_has_type(self->renaming->uses.resolver, file, id);
    }
    each_of(part, facts_list(f, o->kind == OP_LOCAL                    ? f->decls[o->a].values
                                : op_shapes[o->kind].b == OPERAND_LIST ? o->b
                                                                       : 0))
        may = may || may_hand_back(self, file, *part, depth + 1);
    return may ||
           (op_shapes[o->kind].a == OPERAND_OP ? may_hand_back(self, file, o->a, depth + 1)
                                               : o->kind == OP_LOCAL && !f->decls[o->a].values);
}

/* In `<Box size={1}>`, an untyped `Box({ size })` is all that reads the prop. */
static bool is_read_by_component(const graph *g, file_id file, const op *prop)
{
    const facts *f = graph_facts(g, file);
    const op *props = &f->ops[prop->a];
    const ref *edge = props->kind == OP_EXPECTED && props->sub == EXPECTED_PROPS
                          ? graph_ref_at(g, file, props->a, REF_CALL)
                          : NULL;
    symbol component = edge ? graph_target(g, edge) : (symbol){0};
    if (!component.file)
        return false;
    const facts *home = graph_facts(g, component.file);
    const decl_detail *body = facts_detail(home, component.decl);
    for (op_id id = body->first_op; id < body->last_op; id++) {
        const op *o = &home->ops[id];
        if (o->kind != OP_MEMBER || home->string_hashes[o->b] != f->string_hashes[prop->b] ||
            home->ops[o->a].kind != OP_LOCAL)
            continue;
        const decl *pattern = &home->decls[home->ops[o->a].a];
        if (pattern->kind == DECL_PARAM && pattern->parent == component.decl && !pattern->name &&
            !pattern->type)
            return true;
    }
    return false;
}

static bool may_be_member(const doubt_search *self, file_id file, op_id named, meaning found)
{
    const facts *f = graph_facts(self->graph, file);
    const op *o = &f->ops[named];
    bool is_static = graph_semantics(self->graph, file)->typing == TYPING_STATIC;
    bool is_unknown =
        found.state == MEANING_UNKNOWN || (is_static && found.state == MEANING_MISSING) ||
        (found.state == MEANING_OUTSIDE && found.is_inferred && may_hand_back(self, file, o->a, 0));
    if (o->sub == ROLE_IMPORT || o->sub == ROLE_QUALIFIER || o->sub == ROLE_TYPE)
        return self->has_global && is_unknown && found.state != MEANING_OUTSIDE;
    return self->has_member && is_unknown && !fits_no_member(self, file, o) &&
           !has_foreign_member(self, f, o->a) && !is_read_by_component(self->graph, file, o);
}

/* A compiler has found what the name means, so if we have not, it may be anything. */
static bool may_be_free_name(const doubt_search *self, file_id file, meaning found)
{
    const semantics *rules = graph_semantics(self->graph, file);
    bool fits = self->has_global ||
                (self->has_member && rules->scopes.members == MEMBERS_IMPLICIT &&
                 graph_language(self->graph, file)->semantics.overloads == OVERLOADS_PARAMETERS);
    return fits && rules->typing == TYPING_STATIC && found.state == MEANING_MISSING;
}

static op_id call_with(const facts *f, op_id argument)
{
    for (op_id id = argument + 1; id < f->op_count; id++)
        each_of(each, facts_list(f, f->ops[id].kind == OP_CALL ? f->ops[id].b : 0))
            if (*each == argument)
                return id;
    return 0;
}

/* Whether a callee in `a.b.c(...)` or `a.b().c(...)` has one of the names that take the keyword. */
static bool may_be_keyword(const doubt_search *self, file_id file, op_id argument)
{
    const facts *f = graph_facts(self->graph, file);
    op_id call = call_with(f, argument), callee = facts_callee(f, call);
    symbol_vec filled = {0};
    ties_of_keyword(self->renaming->uses.resolver, file, call, argument, &filled);
    bool is_collected = filled.len;
    vec_free(&filled);
    if (!is_collected && graph_ref_at(self->graph, file, callee, REF_CALL) && !self->is_open)
        return false;
    for (; callee; callee = f->ops[callee].kind == OP_MEMBER && self->has_member
                                ? facts_callee(f, f->ops[callee].a)
                                : 0)
        if (map_get(&self->called_names, hash_text(op_name(f, callee))))
            return true;
    return false;
}

static bool may_be_symbol(const doubt_search *self, const name_use *each)
{
    file_id file = each->at.file;
    const op *o = &graph_facts(self->graph, file)->ops[each->op];
    if (!each->op || o->flags & OP_HIDDEN || doubts_cannot_reach(self, file))
        return false;
    if (o->kind == OP_ARGUMENT)
        return may_be_keyword(self, file, each->op);
    meaning found = meaning_of(self->renaming->uses.resolver, file, each->op);
    return o->kind == OP_MEMBER ? may_be_member(self, file, each->op, found)
                                : may_be_free_name(self, file, found);
}

/* Whether the function around an op uses anything of a file that declares a member. */
static bool is_near_member(const doubt_search *self, file_id file, op_id id)
{
    const facts *f = graph_facts(self->graph, file);
    const decl_detail *around =
        facts_detail(f, locate_enclosing(self->graph, file, f->ops[id].at).decl);
    each_of(edge, graph_refs_between(self->graph, file, around->first_op, around->last_op))
        if (map_get(&self->files, edge->target_file))
            return true;
    return false;
}

/* Where objects need no type, many have none that we know, and a common name is mostly another's.
 * Then something must point to the symbol: that nothing else has the name, that the code around
 * deals with it, or that one of its objects is seen to get there. */
static bool is_likely(const doubt_search *self, const name_use *each)
{
    file_id file = each->at.file;
    const op *o = &graph_facts(self->graph, file)->ops[each->op];
    return !semantics_is_duck_typed(graph_semantics(self->graph, file)) || o->kind != OP_MEMBER ||
           o->sub > ROLE_CALL || self->is_unique || is_near_member(self, file, each->op) ||
           map_get(&self->reached, renaming_place(file, each->at.name.start));
}

/* Macros. */

bool follows_member_mark(slice text, uint32_t at)
{
    slice before = slice_trim(slice_cut(text, 0, at));
    return slice_ends_with(before, ".") || slice_ends_with(before, "->") ||
           slice_ends_with(before, "::");
}

static bool means_other(const renaming *self, name_use_list place)
{
    vec_each(each, &place)
        if (each->target.file && !family_has(&self->tied, each->target))
            return true;
    return false;
}

static bool has_namesake(const renaming *self, bool as_member)
{
    vec_each(each, &self->uses.uses)
        if (each->at.kind == OCCURRENCE_DECLARATION && each->target.file &&
            !family_has(&self->tied, each->target) &&
            decl_is_member(graph_facts(self->graph, each->target.file), each->target.decl) ==
                as_member)
            return true;
    return false;
}

bool renaming_owns_macro_name(const renaming *self, name_use_list place)
{
    occurrence at = place.items->at;
    const facts *f = graph_facts(self->graph, self->subject.file);
    return !(f->decls[self->subject.decl].flags & DECL_LOCAL) &&
           !decl_is_member(f, self->subject.decl) &&
           !follows_member_mark(view_text(self->plan->view, at.file), at.name.start) &&
           !means_other(self, place) && !has_namesake(self, false);
}

static void check_macro(doubt_search *self, name_use_list place, bool is_edited)
{
    occurrence at = place.items->at;
    bool is_member = follows_member_mark(view_text(self->plan->view, at.file), at.name.start);
    bool has_unknown = false;
    vec_each(each, &place)
        has_unknown |= !each->op && !each->target.file;
    if (is_edited && means_other(self->renaming, place))
        doubt(self, at.file, at.name.start, "a macro uses the name for other things too");
    else if (has_unknown && (is_member ? self->has_member : self->has_global) &&
             (is_edited ? is_member && has_namesake(self->renaming, true)
                        : is_member || !means_other(self->renaming, place)))
        doubt(self, at.file, at.name.start, "a macro may mean it here");
}

static bool is_known(name_use_list place, name_part part)
{
    vec_each(each, &place)
        if (each->part == part && each->target.file)
            return true;
    return false;
}

static void check_place(doubt_search *self, name_use_list place)
{
    occurrence at = place.items->at;
    bool is_edited = map_get(&self->renaming->edited, renaming_place(at.file, at.name.start));
    if (place.items->part == PART_MACRO) {
        check_macro(self, place, is_edited);
        return;
    }
    vec_each(each, &place) {
        bool is_ours = family_is_at(&self->renaming->tied, place, each->part);
        if (each->target.file || (!is_ours && is_known(place, each->part)))
            continue;
        if (!is_ours && may_be_symbol(self, each))
            plan_remark(self->plan,
                        is_likely(self, each) ? &self->plan->doubts : &self->plan->mentions,
                        at.file, at.name.start, "a use whose target is not known");
    }
}

/* The search. */

/* A literal's key declares nothing that others mean. */
static bool is_only_member(const renaming *self)
{
    bool is_only = true;
    vec_each(each, &self->uses.uses) {
        const facts *f = each->target.file ? graph_facts(self->graph, each->target.file) : NULL;
        is_only &= !f || family_has(&self->tied, each->target) ||
                   !decl_is_member(f, each->target.decl) ||
                   f->decls[f->decls[each->target.decl].parent].kind == DECL_OBJECT;
    }
    each_listed(listed, symbol_vec, graph_named_in_tables, self->graph, self->name)
        is_only &= graph_ecosystem(self->graph, listed->file) !=
                   graph_ecosystem(self->graph, self->subject.file);
    return is_only;
}

static bool has_unknown_call(const renaming *self)
{
    vec_each(each, &self->uses.uses)
        if (!each->target.file && each->at.kind == OCCURRENCE_CALL)
            return true;
    return false;
}

static void find_reached(doubt_search *self)
{
    const graph *g = self->graph;
    if (!self->has_member || self->is_unique || !has_unknown_call(self->renaming))
        return;
    flow *values = flow_new_within(g, self->plan->cancelled, MAX_FLOW_STEPS);
    vec_each(member, &self->renaming->tied.members)
        if (graph_decl(g, *member)->kind == DECL_METHOD &&
            semantics_is_duck_typed(graph_semantics(g, member->file)))
            each_listed(call, flow_call_vec, flow_calls_to, values, *member)
                map_add(
                    &self->reached,
                    renaming_place(call->use.file,
                                   ref_span(graph_facts(g, call->use.file), call->use.ref).start));
    flow_free(values);
}

void renaming_find_doubts(renaming *rename)
{
    doubt_search self = {rename, rename->graph, rename->plan};
    describe_family(&self);
    self.is_unique = self.has_member && is_only_member(rename);
    find_reached(&self);
    vec_each(member, &rename->tied.members)
        check_member(&self, *member);
    each_place(place, &rename->uses)
        check_place(&self, place);
    vec_each(file, &rename->files)
        doubts_check_words(&self, *file);
    map_free(&self.files);
    map_free(&self.owners);
    map_free(&self.reached);
    map_free(&self.member_names);
    map_free(&self.called_names);
}
