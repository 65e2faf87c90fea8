#include "analysis/navigate/name_uses.h"

#include "analysis/navigate/doc_links.h"
#include "analysis/navigate/locate.h"
#include "graph/hierarchy.h"
#include "graph/ties.h"
#include "lang/comments.h"

/* One file, while it is added. */
typedef struct {
    name_table *table;
    file_id file;
    const facts *facts;
    string_id name; /* 0 if the facts lack it. */
    slice text;
    symbol_vec targets;
} file_reader;

name_table name_table_of(const graph *g, text_source texts, slice name)
{
    return (name_table){g, texts, name, resolver_new(g)};
}

void name_table_free(name_table *self)
{
    resolver_free(self->resolver);
    vec_free(&self->uses);
    map_free(&self->files);
}

static string_id find_string(const facts *f, slice text)
{
    uint64_t hash = hash_text(text);
    for (string_id id = 1; id < f->string_count; id++)
        if (f->string_hashes[id] == hash)
            return id;
    return 0;
}

static bool is_written_at(const file_reader *self, uint32_t offset)
{
    slice name = self->table->name;
    const name_rules *rules = &graph_language(self->table->graph, self->file)->names;
    span found = self->text.ptr ? name_around(rules, self->text, offset) : (span){0};
    return found.start == offset && slice_equals(slice_cut(self->text, offset, found.end), name);
}

/* Adds a use for each of `targets`, and empties them. */
static void add_uses(file_reader *self, name_use each)
{
    vec_each(target, &self->targets) {
        each.target = *target;
        vec_push(&self->table->uses, each);
    }
    if (!self->targets.len)
        vec_push(&self->table->uses, each);
    self->targets.len = 0;
}

static occurrence occurrence_here(const file_reader *self, uint32_t at, occurrence_kind kind)
{
    return (occurrence){self->file, {at, at + self->table->name.len}, kind};
}

/* Ops. */

static bool has_name(const name_table *table, symbol s)
{
    return s.file && slice_equals(graph_name(table->graph, s), table->name);
}

/* The import that gives a name to what has another, or none, of its own. */
static symbol alias_of(const name_table *table, file_id file, op_id named)
{
    const facts *f = graph_facts(table->graph, file);
    const op *o = &f->ops[named];
    if (o->kind == OP_LOCAL)
        return (symbol){file, o->a};
    symbol scope = {file, o->a};
    if (o->kind == OP_MEMBER)
        scope = meaning_of(table->resolver, file, named).owner;
    for (; scope.file; scope.decl = f->decls[scope.decl].parent) {
        f = graph_facts(table->graph, scope.file);
        each_namesake(id, f, scope.decl, hash_text(table->name))
            if (f->decls[id].kind == DECL_IMPORT &&
                (o->kind == OP_MEMBER || !(f->decls[id].flags & DECL_EXPORT_ONLY)))
                return (symbol){scope.file, id};
        if (!scope.decl || o->kind == OP_MEMBER)
            break;
    }
    return (symbol){0};
}

/* An exact edge says all, unless the name is imported or may have been found in a union. */
static void find_targets(name_table *table, file_id file, op_id named, symbol_vec *out)
{
    const graph *g = table->graph;
    const op *o = &graph_facts(g, file)->ops[named];
    uint32_t first = out->len;
    bool is_settled = false;
    each_of(edge, graph_refs_between(g, file, named, named)) {
        symbol target = ref_names_target(edge) ? graph_target(g, edge) : (symbol){0};
        bool is_held = edge->kind == REF_CALL && graph_ref_at(g, file, named, REF_INDIRECT);
        if (!has_name(table, target) || is_held)
            continue;
        vec_push(out, target);
        is_settled = edge->confidence == CONFIDENCE_EXACT && o->sub != ROLE_IMPORT;
    }
    if (o->kind == OP_LOCAL && graph_facts(g, file)->decls[o->a].kind != DECL_IMPORT)
        out->len = first;
    else if (!is_settled)
        ties_of_name(table->resolver, file, named, out);
    vec_keep(each, out, each < out->items + first || has_name(table, *each));
    symbol alias = out->len == first ? alias_of(table, file, named) : (symbol){0};
    if (alias.file)
        vec_push(out, alias);
}

static bool names_it(const facts *f, const op *o, string_id name)
{
    if (o->kind == OP_LOCAL)
        return f->decls[o->a].name == name;
    return (o->kind == OP_NAME || o->kind == OP_MEMBER) && o->b == name;
}

/* Whether it is the read that `a += b` implies. */
static bool reads_written(const op *o, const op *before)
{
    return o->flags & OP_HIDDEN && o->sub == ROLE_READ && before->sub == ROLE_WRITE &&
           o->kind == before->kind && o->at == before->at && o->a == before->a;
}

static void add_name(file_reader *self, op_id id)
{
    const graph *g = self->table->graph;
    const op *o = &self->facts->ops[id];
    bool is_declared_here = o->kind == OP_LOCAL && self->facts->decls[o->a].at == o->at;
    if (o->flags & OP_HIDDEN &&
        (is_declared_here || o->flags & OP_GENERATED || !is_written_at(self, o->at)))
        return;
    const name_use *last = self->table->uses.len ? &vec_last(&self->table->uses) : NULL;
    if (o->flags & OP_FALLBACK && last && last->op == id - 1 && last->target.file)
        return;
    if (last && last->at.file == self->file && reads_written(o, &self->facts->ops[last->op]))
        return;
    find_targets(self->table, self->file, id, &self->targets);
    if (o->flags & OP_HIDDEN && o->flags & OP_QUOTED && !self->targets.len)
        return;
    const decl *target = self->targets.len ? graph_decl(g, self->targets.items[0]) : NULL;
    add_uses(self, (name_use){occurrence_at(g, self->file, id, target), id});
}

static void add_keywords(file_reader *self, op_id call)
{
    each_of(argument, facts_list(self->facts, self->facts->ops[call].b)) {
        const op *o = &self->facts->ops[*argument];
        if (o->kind != OP_ARGUMENT || o->b != self->name)
            continue;
        ties_of_keyword(self->table->resolver, self->file, call, *argument, &self->targets);
        vec_keep(each, &self->targets, has_name(self->table, *each));
        add_uses(self, (name_use){occurrence_of_keyword(self->table->graph, self->file, *argument),
                                  *argument});
    }
}

static void add_ops(file_reader *self)
{
    bool has_keywords = graph_language(self->table->graph, self->file)->names.has_keywords;
    for (op_id id = 1; id < self->facts->op_count; id++) {
        const op *o = &self->facts->ops[id];
        if (names_it(self->facts, o, self->name))
            add_name(self, id);
        else if (o->kind == OP_CALL && has_keywords)
            add_keywords(self, id);
    }
}

/* Declarations. */

static void add_declaration(file_reader *self, decl_id id)
{
    const decl *d = &self->facts->decls[id];
    symbol s = {self->file, id};
    if (d->kind == DECL_EXTENSION || (d->flags & DECL_HIDDEN && !is_written_at(self, d->at)))
        return;
    vec_push(&self->targets, s);
    occurrence_kind kind = OCCURRENCE_DECLARATION;
    if (d->kind == DECL_IMPORT) {
        kind = d->flags & DECL_EXPORT_ONLY ? OCCURRENCE_EXPORT : OCCURRENCE_IMPORT;
        if (op_has_role(&self->facts->ops[d->type]))
            ties_of_name(self->table->resolver, self->file, d->type, &self->targets);
        vec_keep(each, &self->targets, has_name(self->table, *each));
    } else if (!decl_is_symbol(d)) {
        ties_to_bases(self->table->resolver, s, &self->targets);
    }
    add_uses(self, (name_use){{self->file, decl_name_span(self->facts, id), kind}});
}

/* Macros. */

/* Where the expansion is placed that a macro's name at `offset` starts or lies in; else 0. */
static uint32_t expansion_at(const facts *f, uint32_t offset)
{
    uint32_t line = lines_start(&f->lines, lines_line_of(&f->lines, offset)), found = 0;
    for (op_id id = 1; id < f->op_count; id++) {
        const op *o = &f->ops[id];
        if (o->flags & OP_GENERATED && o->kind != OP_END && o->at >= line && o->at <= offset)
            found = MAX(found, o->at + 1);
    }
    for (decl_id id = 1; id < f->decl_count; id++)
        if (f->decls[id].flags & DECL_UNSPELLED && f->decls[id].at == offset)
            found = offset + 1;
    return found;
}

/* What the name means in one invocation. None stands for what is not known. */
static void find_in_invocation(file_reader *self, use invocation)
{
    const facts *f = graph_facts(self->table->graph, invocation.file);
    uint32_t place = expansion_at(f, f->ops[invocation.ref->op].at);
    string_id name = find_string(f, self->table->name);
    if (!place--) {
        vec_push(&self->targets, (symbol){0});
        return;
    }
    for (decl_id id = 1; name && id < f->decl_count; id++)
        if (f->decls[id].flags & DECL_UNSPELLED && f->decls[id].at == place &&
            f->decls[id].name == name)
            vec_push(&self->targets, (symbol){invocation.file, id});
    for (op_id id = 1; name && id < f->op_count; id++) {
        const op *o = &f->ops[id];
        if (o->at != place || !(o->flags & OP_GENERATED) || !names_it(f, o, name))
            continue;
        uint32_t before = self->targets.len;
        find_targets(self->table, invocation.file, id, &self->targets);
        if (self->targets.len == before && !(o->flags & OP_HIDDEN))
            vec_push(&self->targets, (symbol){0});
    }
}

/* What the name means in each expansion of a macro, and of the macros that invoke that one. */
static void find_in_expansions(file_reader *self, symbol macro)
{
    const graph *g = self->table->graph;
    symbol_vec macros = {0};
    map seen = {0};
    vec_push(&macros, macro);
    for (uint32_t i = 0; i < macros.len; i++) {
        each_listed(each, use_vec, graph_uses, g, macros.items[i]) {
            symbol user = use_owner(*each);
            if (graph_decl(g, user)->kind == DECL_MACRO && map_add(&seen, symbol_number(user)))
                vec_push(&macros, user);
            else if (graph_decl(g, user)->kind != DECL_MACRO && each->ref->op)
                find_in_invocation(self, *each);
        }
    }
    map_free(&seen);
    vec_free(&macros);
}

static bool declares_local(const file_reader *self, decl_id macro)
{
    each_member(id, self->facts, macro)
        if (self->name && self->facts->decls[id].name == self->name)
            return true;
    return false;
}

/* A name in a macro's body, unless it is the macro's own, means what it comes to mean. */
static void add_macro_body(file_reader *self, decl_id macro, uint32_t first_use)
{
    const language *lang = graph_language(self->table->graph, self->file);
    span whole = self->facts->decls[macro].extent;
    slice text = slice_cut(self->text, whole.start, whole.end);
    uint32_t at = decl_name_span(self->facts, macro).end - whole.start;
    if (!name_find(&lang->names, text, self->table->name, &at) || declares_local(self, macro))
        return;
    span_vec inert = {0};
    comments_and_strings_find(&inert, &lang->lexical, text);
    for (; name_find(&lang->names, text, self->table->name, &at); at++) {
        if (span_holding(&inert, at))
            continue;
        name_use each = {occurrence_here(self, whole.start + at, OCCURRENCE_READ),
                         .part = PART_MACRO};
        for (uint32_t i = first_use; i < self->table->uses.len; i++)
            if (self->table->uses.items[i].at.name.start == each.at.name.start)
                self->table->uses.items[i].part = PART_MACRO;
        find_in_expansions(self, (symbol){self->file, macro});
        add_uses(self, each);
    }
    vec_free(&inert);
}

/* Places. */

static int compare_uses(const void *left, const void *right)
{
    const name_use *a = left, *b = right;
    int order = COMPARE(a->at.name.start, b->at.name.start);
    order = order ? order : COMPARE(b->at.name.end, a->at.name.end);
    order = order ? order : COMPARE(a->op, b->op);
    return order ? order : COMPARE(symbol_number(a->target), symbol_number(b->target));
}

static void sort_from(name_table *self, uint32_t first)
{
    if (self->uses.len > first)
        qsort(self->uses.items + first, self->uses.len - first, sizeof(name_use), compare_uses);
}

/* Which side of a shorthand a use would be on; PART_WHOLE for neither. */
static name_part side_of(const facts *f, const name_use *each, file_id file)
{
    const op *o = &f->ops[each->op];
    if (each->op)
        return o->flags & OP_HIDDEN || o->sub == ROLE_IMPORT ? PART_WHOLE
               : o->kind == OP_MEMBER                        ? PART_KEY
                                                             : PART_VALUE;
    const decl *d = each->target.file == file ? &f->decls[each->target.decl] : NULL;
    if (!d || d->at != each->at.name.start)
        return PART_WHOLE;
    return d->kind == DECL_VARIABLE || d->kind == DECL_PARAM                 ? PART_VALUE
           : d->kind == DECL_FIELD && f->decls[d->parent].kind != DECL_CLASS ? PART_KEY
                                                                             : PART_WHOLE;
}

/* What is on neither side, as a member that the key overrides, goes with the key. */
static void split_shorthand(const file_reader *self, name_use *uses, uint32_t count)
{
    unsigned sides = 0;
    for (uint32_t i = 0; i < count; i++)
        sides |= uses[i].part == PART_WHOLE ? 1U << side_of(self->facts, &uses[i], self->file) : 0;
    if (!(sides >> PART_KEY & 1) || !(sides >> PART_VALUE & 1))
        return;
    for (uint32_t i = 0; i < count; i++)
        uses[i].part =
            side_of(self->facts, &uses[i], self->file) == PART_VALUE ? PART_VALUE : PART_KEY;
}

/* The class in the name of a destructor: `~Row`. */
static void find_destroyed(file_reader *self, uint32_t at)
{
    const graph *g = self->table->graph;
    const char *mark = graph_semantics(g, self->file)->destructor;
    located found;
    if (mark && slice_ends_with(slice_cut(self->text, 0, at), mark) &&
        locate(&found, g, self->file, at) && found.target.file)
        vec_push(&self->targets, graph_owner(g, found.target));
}

/* The macro in `#ifdef A`, `#if A > 1` or `#undef A`. */
static void find_tested(file_reader *self, uint32_t at)
{
    const graph *g = self->table->graph;
    const line_map *lines = &self->facts->lines;
    if (!graph_language(g, self->file)->lexical.directives)
        return;
    uint32_t line = lines_line_of(lines, at);
    while (line && slice_ends_with(slice_cut(self->text, 0, lines_end(lines, line - 1)), "\\"))
        line--;
    slice before = slice_trim(slice_cut(self->text, lines_start(lines, line), at));
    slice directive = slice_trim(slice_cut(before, 1, before.len));
    if (!slice_starts_with(before, "#") || slice_contains(before, "/*") ||
        slice_contains(before, "//") ||
        !(slice_starts_with(directive, "if") || slice_starts_with(directive, "elif") ||
          slice_starts_with(directive, "undef")))
        return;
    ties_of_link(self->table->resolver, (symbol){self->file, 0}, &self->table->name, 1,
                 &self->targets);
    vec_keep(each, &self->targets, graph_decl(g, *each)->kind == DECL_MACRO);
}

/* What the facts have no trace of: a destructor's name, directives, and links in documentation. */
static void add_from_text(file_reader *self, uint32_t first_use)
{
    name_table *table = self->table;
    const language *lang = graph_language(table->graph, self->file);
    uint32_t next = first_use, end = table->uses.len;
    for (uint32_t at = 0; name_find(&lang->names, self->text, table->name, &at); at++) {
        while (next < end && table->uses.items[next].at.name.start < at)
            next++;
        if (next < end && table->uses.items[next].at.name.start == at &&
            table->uses.items[next].at.name.end > at)
            continue;
        name_use each = {occurrence_here(self, at, OCCURRENCE_TYPE)};
        find_destroyed(self, at);
        find_tested(self, at);
        if (!self->targets.len) {
            each = (name_use){occurrence_here(self, at, OCCURRENCE_LINK), .part = PART_LINK};
            doc_link_targets(table->resolver, table->graph, self->file, self->text, each.at.name,
                             &self->targets);
        }
        vec_keep(target, &self->targets, has_name(table, *target));
        if (self->targets.len)
            add_uses(self, each);
    }
}

void name_table_add(name_table *self, file_id file)
{
    uint32_t first = self->uses.len;
    if (map_get(&self->files, file))
        return;
    map_put(&self->files, file, first + 1);
    const facts *f = graph_facts(self->graph, file);
    file_reader reader = {self, file, f, find_string(f, self->name)};
    if (self->texts.text_of)
        reader.text = self->texts.text_of(self->texts.context, file);

    if (reader.name)
        add_ops(&reader);
    for (decl_id id = 1; reader.name && id < f->decl_count; id++)
        if (f->decls[id].name == reader.name)
            add_declaration(&reader, id);
    for (decl_id id = 1; reader.text.ptr && id < f->decl_count; id++)
        if (f->decls[id].kind == DECL_MACRO && !(f->decls[id].flags & DECL_GENERATED))
            add_macro_body(&reader, id, first);
    sort_from(self, first);
    if (reader.text.ptr)
        add_from_text(&reader, first);
    sort_from(self, first);

    for (uint32_t i = first, count;
         graph_language(self->graph, file)->names.shorthand && i < self->uses.len; i += count) {
        count = name_table_place(self, i).len;
        split_shorthand(&reader, self->uses.items + i, count);
    }
    vec_free(&reader.targets);
}

/* What a macro makes has no place of its own, so each such use stands alone. */
name_use_list name_table_place(const name_table *self, uint32_t first)
{
    const name_use *uses = self->uses.items;
    uint32_t end = first + (first < self->uses.len);
    for (; end < self->uses.len && uses[end].at.file == uses[first].at.file; end++) {
        span a = uses[first].at.name, b = uses[end].at.name;
        if (a.start != b.start || a.end != b.end ||
            (a.start == a.end && (!uses[first].op || uses[first].op != uses[end].op)))
            break;
    }
    return (name_use_list){first < self->uses.len ? uses + first : NULL, end - first};
}

name_use_list name_table_at(const name_table *self, file_id file, uint32_t offset)
{
    uint32_t first = map_get(&self->files, file), nth;
    if (!first-- || !self->uses.items)
        return (name_use_list){0};
    lower_bound(nth, self->uses.len - first,
                self->uses.items[first + nth].at.file == file &&
                    self->uses.items[first + nth].at.name.start < offset);
    name_use_list found = name_table_place(self, first + nth);
    return found.len && found.items->at.file == file && span_holds(found.items->at.name, offset)
               ? found
               : (name_use_list){0};
}

/* Lower is better: a variable before a key, and a declaration of its own before an import. */
static int rank_as_meaning(const graph *g, const name_use *each)
{
    if (!each->target.file)
        return INT32_MAX;
    const decl *d = graph_decl(g, each->target);
    bool is_here = each->target.file == each->at.file && d->at == each->at.name.start;
    return 8 * (each->part == PART_KEY) + 4 * (d->kind == DECL_IMPORT) +
           2 * !!(d->flags & DECL_HIDDEN) + !is_here;
}

symbol name_meant_at(const graph *g, text_source texts, file_id file, uint32_t offset, span *name)
{
    slice text = texts.text_of(texts.context, file);
    *name = text.ptr ? name_around(&graph_language(g, file)->names, text, offset) : (span){0};
    if (name->start == name->end)
        return (symbol){0};
    name_table table = name_table_of(g, texts, slice_cut(text, name->start, name->end));
    name_table_add(&table, file);
    const name_use *best = NULL;
    each_of(each, name_table_at(&table, file, name->start))
        if (!best || rank_as_meaning(g, each) < rank_as_meaning(g, best))
            best = each;
    symbol meant = best ? best->target : (symbol){0};
    if (!best)
        *name = (span){0};
    name_table_free(&table);
    return meant;
}
