/* hidden_uses.c: the ways in which a declaration that no edge reaches might still be used. */
#include "analysis/deadcode/liveness.h"
#include "graph/hierarchy.h"
#include "lang/common/tokenizer.h"

/* The declaration in question. */
typedef struct {
    liveness *all;
    const graph *graph;
    symbol symbol;
    symbol class; /* That it is a member of, or file 0. */
    const facts *facts;
    const decl *decl;
    const usage_rules *rules;
    const semantics *semantics;
    const ecosystem *ecosystem;
} subject;

static uint64_t name_hash(const subject *self)
{
    return self->facts->string_hashes[self->decl->name];
}

static bool is_declared_private(const subject *self)
{
    return self->decl->flags & DECL_INTERNAL &&
           self->semantics->visibility == VISIBLE_UNLESS_PRIVATE;
}

static bool is_private_member(const subject *self)
{
    char first = *facts_string(self->facts, self->decl->name).ptr;
    bool is_withheld =
        self->facts->decls[self->decl->parent].flags & ~self->decl->flags & DECL_PUBLIC;
    return is_withheld || is_declared_private(self) ||
           char_is_among(first, self->rules->private_prefixes);
}

static bool is_conventional(const subject *self)
{
    const char *patterns =
        self->class.file ? self->rules->conventional_methods : self->rules->conventional_functions;
    return patterns && decl_is_callable(self->decl) && !(self->decl->flags & DECL_LOCAL) &&
           !is_declared_private(self) &&
           origin_name_matches(facts_string(self->facts, self->decl->name).ptr, patterns);
}

/* An importer names a default export as it likes, so no search by name finds its uses. */
static bool is_default_export(const subject *self)
{
    const char *names[] = {self->ecosystem->module_default, self->ecosystem->module_value};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i] && name_hash(self) == hash_text(slice_of(names[i])))
            return true;
    return false;
}

static bool is_loaded(const subject *self)
{
    file_id file = self->symbol.file;
    if (self->decl->flags & DECL_PUBLIC)
        return is_default_export(self);
    return !self->decl->parent && self->semantics->visibility != VISIBLE_IF_EXPORTED &&
           map_get(&self->all->escapes, symbol_number((symbol){file, 0})) == ESCAPE_ALL;
}

/* Where exports need not be marked, a list of them such as `__all__` stops no import by name. */
static bool is_importable(const subject *self)
{
    return self->rules->loads_by_path && self->semantics->visibility != VISIBLE_IF_EXPORTED &&
           !self->decl->parent && self->all->exposures[self->symbol.file] &&
           !is_private_member(self);
}

/* A decorator is handed all the members of what it decorates: a class, a module or an extension. */
static bool has_escaped(const subject *self)
{
    decl_kind around = self->facts->decls[self->decl->parent].kind;
    if ((around == DECL_NAMESPACE || around == DECL_EXTENSION) &&
        facts_detail(self->facts, self->decl->parent)->decorators)
        return true;
    if (!self->class.file)
        return false;
    escape level = map_get(&self->all->escapes, symbol_number(self->class));
    const facts *home = graph_facts(self->graph, self->class.file);
    if (self->rules->has_reflection && facts_detail(home, self->class.decl)->decorators)
        level = MAX(level, ESCAPE_PUBLIC);
    return level >= (is_private_member(self) ? ESCAPE_ALL : ESCAPE_PUBLIC);
}

static uint64_t name_key(const decl *d)
{
    return hash_mix(d->parent, d->name);
}

/* Counts once for each file, which spares most declarations a search of their many siblings. */
static void count_siblings(liveness *self, file_id file)
{
    if (self->counted == file)
        return;
    const facts *f = graph_facts(self->graph, file);
    self->counted = file;
    map_free(&self->sibling_counts);
    for (decl_id id = 1; id < f->decl_count; id++)
        ++*map_slot(&self->sibling_counts, name_key(&f->decls[id]));
    self->has_exports = false;
    each_member(id, f, 0)
        self->has_exports |= (f->decls[id].flags & (DECL_EXPORTED | DECL_EXPORT_ONLY)) != 0;
}

static bool is_reached_sibling(const subject *self, decl_id id)
{
    return id != self->symbol.decl &&
           is_reached(&self->all->table, (symbol){self->symbol.file, id});
}

static bool has_built_name(const subject *self)
{
    return names_may_build(self->all, self->symbol);
}

static bool has_used_sibling_namesake(const subject *self)
{
    const decl *d = self->decl, *decls = self->facts->decls;
    if (map_get(&self->all->sibling_counts, name_key(d)) < 2)
        return false;
    each_member(id, self->facts, d->parent)
        if (decls[id].name == d->name && (decl_is_judged(&decls[id]) || d->flags & DECL_LOCAL) &&
            is_reached_sibling(self, id))
            return true;
    return false;
}

/* A build may choose among files that lie side by side, or have one name, or that one file includes
 * under different conditions. The edges lead to only one of them. */
static bool is_for_another_build(const subject *self, symbol other)
{
    slice own = slice_of(graph_path(self->graph, self->symbol.file)),
          theirs = slice_of(graph_path(self->graph, other.file));
    if (!slice_equals(graph_owner_name(self->graph, other),
                      graph_owner_name(self->graph, self->symbol)))
        return false;
    if (self->ecosystem->modules == MODULES_INCLUDES)
        return self->all->is_imported[self->symbol.file] && self->all->is_imported[other.file];
    return self->rules->swaps_modules || slice_equals(path_folder(own), path_folder(theirs)) ||
           slice_equals(path_name(own), path_name(theirs));
}

static bool is_instance_method(const decl *d)
{
    return d->kind == DECL_METHOD && !(d->flags & DECL_STATIC);
}

static bool is_method_of_any_class(const subject *self, symbol other)
{
    return is_instance_method(graph_decl(self->graph, other));
}

static bool has_used_namesake(const subject *self, bool (*fits)(const subject *self, symbol other))
{
    bool found = false;
    each_listed(each, symbol_vec, graph_named, self->graph, graph_name(self->graph, self->symbol))
        found = found || (graph_ecosystem(self->graph, each->file) == self->ecosystem &&
                          decl_is_judged(graph_decl(self->graph, *each)) &&
                          is_reached(&self->all->table, *each) && fits(self, *each));
    return found;
}

/* `Traits<int>` gets no edges, since they lead to the template. */
static bool is_specialization(const subject *self)
{
    const char *mark = self->rules->specialization_mark;
    return mark && (slice_contains(graph_name(self->graph, self->symbol), mark) ||
                    slice_contains(graph_owner_name(self->graph, self->symbol), mark));
}

static bool is_variant(const subject *self)
{
    if (self->decl->flags & DECL_CONDITIONAL || has_used_sibling_namesake(self) ||
        is_specialization(self))
        return true;
    return !self->rules->loads_by_path && !(self->decl->flags & DECL_LOCAL) &&
           has_used_namesake(self, is_for_another_build);
}

/* An object may be passed as one of another class that has the same methods. */
static bool may_be_duck_typed(const subject *self)
{
    return semantics_is_duck_typed(self->semantics) && is_instance_method(self->decl) &&
           !is_private_member(self) && has_used_namesake(self, is_method_of_any_class);
}

static bool has_foreign_base(const subject *self)
{
    if (!self->class.file || self->decl->kind == DECL_CONSTRUCTOR || is_declared_private(self))
        return false;
    resolver_start(self->all->resolver, self->symbol.file);
    return origin_has_foreign_base(self->all->resolver, self->class);
}

/* A base may keep a list of its subclasses, as those of models and plugins do. */
static bool is_registered(const subject *self)
{
    op_list bases = facts_list(self->facts, facts_detail(self->facts, self->symbol.decl)->bases);
    if (!self->rules->inert_bases || !bases.len)
        return false;
    resolver_start(self->all->resolver, self->symbol.file);
    for (uint32_t i = 0; i < bases.len; i++)
        if (!origin_matches(self->all->resolver, (op_ref){self->symbol.file, bases.items[i]},
                            self->rules->inert_bases))
            return true;
    return false;
}

static bool names_project_type_in_signature(const subject *self)
{
    const decl_detail *detail = facts_detail(self->facts, self->symbol.decl);
    each_of(edge,
            graph_refs_between(self->graph, self->symbol.file, detail->first_op, detail->last_op)) {
        if (edge->kind != REF_TYPE || self->facts->ops[edge->op].at >= detail->signature_end)
            continue;
        symbol type = graph_target(self->graph, edge);
        if (type.file && decl_is_class(graph_decl(self->graph, type)) &&
            !symbol_equals(type, self->class))
            return true;
    }
    return false;
}

/* An interface outside the project cannot ask for a method that takes or gives one of its types. */
static bool may_implement(const subject *self)
{
    return self->decl->kind == DECL_METHOD && self->semantics->interfaces == INTERFACES_IMPLICIT &&
           self->decl->flags & DECL_PUBLIC && !names_project_type_in_signature(self);
}

static bool is_named_by_interface(const subject *self)
{
    return self->decl->kind == DECL_METHOD &&
           (self->semantics->interfaces == INTERFACES_IMPLICIT ||
            semantics_is_duck_typed(self->semantics)) &&
           !is_declared_private(self) && map_get(&self->all->interface_names, name_hash(self));
}

/* A getter may implement a field, which no edge shows. */
static bool is_declared_by_relative(const subject *self)
{
    bool found = false;
    if (self->class.file && self->decl->kind == DECL_METHOD)
        each_listed(each, symbol_vec, compatible_types, self->graph, self->class)
            found |=
                facts_find(graph_facts(self->graph, each->file), each->decl, name_hash(self)) != 0;
    return found;
}

static bool is_inherited_by_exposed(const subject *self)
{
    bool found = false;
    if (self->class.file && self->decl->kind == DECL_METHOD && !is_private_member(self) &&
        !is_exposed(self->all, self->class) &&
        self->semantics->inheritance != INHERITS_BY_EMBEDDING)
        each_listed(each, symbol_vec, type_descendants, self->graph, self->class)
            found |= is_exposed(self->all, *each);
    return found;
}

/* A page that loads a script sees its names, and the methods of its classes. */
static bool is_script_global(const subject *self)
{
    const decl *decls = self->facts->decls;
    decl_id parent = self->decl->parent;
    bool is_global = !parent || (self->class.file && !decls[parent].parent);
    return self->rules->has_scripts && is_global && !self->facts->import_count &&
           !self->all->has_exports;
}

static bool is_partly_parsed(const subject *self)
{
    return self->facts->first_error;
}

typedef struct {
    bool (*holds)(const subject *self);
    usage_reason reason;
} hidden_use;

/* Each list ends with an empty entry. */
static const hidden_use outside_uses[] = {
    {is_conventional, REASON_CONVENTION},
    {is_loaded, REASON_LOADED},
    {is_importable, REASON_IMPORTABLE},
    {has_foreign_base, REASON_FOREIGN_BASE},
    {is_registered, REASON_REGISTERED},
    {may_implement, REASON_INTERFACE},
    {has_escaped, REASON_ESCAPES},
    {is_inherited_by_exposed, REASON_INHERITED},
    {0},
};

static const hidden_use inside_uses[] = {
    {has_built_name, REASON_NAME_IN_STRING},    {is_variant, REASON_VARIANT},
    {is_declared_by_relative, REASON_RELATIVE}, {is_named_by_interface, REASON_INTERFACE},
    {may_be_duck_typed, REASON_INTERFACE},      {is_script_global, REASON_GLOBAL},
    {is_partly_parsed, REASON_SYNTAX_ERROR},    {0},
};

static usage_reason first_hidden_use(liveness *self, symbol s, const hidden_use *tests)
{
    const facts *f = graph_facts(self->graph, s.file);
    if (!decl_is_judged(&f->decls[s.decl]))
        return REASON_UNUSED;
    subject asked = {self,
                     self->graph,
                     s,
                     class_of_member(self->graph, s),
                     f,
                     &f->decls[s.decl],
                     usage_rules_of(self->graph, s.file),
                     graph_semantics(self->graph, s.file),
                     graph_ecosystem(self->graph, s.file)};
    count_siblings(self, s.file);
    for (; tests->holds; tests++)
        if (tests->holds(&asked))
            return tests->reason;
    return REASON_UNUSED;
}

bool may_be_used_outside(liveness *self, symbol s)
{
    return first_hidden_use(self, s, outside_uses) != REASON_UNUSED;
}

usage_reason hidden_use_of(liveness *self, symbol s)
{
    usage_reason reason = first_hidden_use(self, s, inside_uses);
    return reason != REASON_UNUSED ? reason : first_hidden_use(self, s, outside_uses);
}
