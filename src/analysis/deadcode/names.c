/* names.c: uses that have only a name to go by: those that did not resolve, and strings. Each leads
 * from the code around it to every unreached declaration of that name. */
#include <ctype.h>

#include "analysis/deadcode/liveness.h"
#include "lang/common/tokenizer.h"

enum {
    MIN_AFFIX = 2 /* Bytes in the constant part of a name that is built at run time. */
};

/* Where a string stands in a concatenation. */
typedef enum {
    JOIN_NONE,
    JOIN_START,
    JOIN_END,
} join;

typedef struct {
    liveness *all;
    map dead_names; /* Those that unreached code uses. */
    symbol user;    /* The named function or type around the op in hand, else the module. */
} scan;

/* A class's name has a second key, which leads to its public members. */
static uint64_t members_key(uint64_t class_name)
{
    return ~class_name;
}

static void index_unreached(liveness *all)
{
    const graph *g = all->graph;
    multimap *namesakes = &all->table.namesakes;
    vec_each(s, &all->unreached) {
        const decl *d = graph_decl(g, *s);
        if (!decl_is_judged(d) || d->kind == DECL_CONSTRUCTOR)
            continue;
        multimap_add(namesakes, hash_text(graph_name(g, *s)), symbol_number(*s));
        const usage_rules *rules = usage_rules_of(g, s->file);
        char *mangled = rules->mangled_name
                            ? rules->mangled_name(graph_owner_name(g, *s), graph_name(g, *s))
                            : NULL;
        if (mangled)
            multimap_add(namesakes, hash_text(slice_of(mangled)), symbol_number(*s));
        free(mangled);
        symbol class = d->flags & DECL_PUBLIC ? class_of_member(g, *s) : (symbol){0};
        if (class.file)
            multimap_add(namesakes, members_key(hash_text(graph_name(g, class))),
                         symbol_number(*s));
    }
}

/* With REASON_ESCAPES, the use is of the members of the class that has the name. */
static void add_use(scan *self, uint64_t name, usage_reason reason)
{
    uint64_t key = reason == REASON_ESCAPES ? members_key(name) : name;
    liveness *all = self->all;
    usage_table *table = &all->table;
    if (!map_get(&table->namesakes.firsts, key) || map_get(&all->walk.followed_names, key))
        return;
    if (is_reached(table, self->user)) {
        map_add(&all->walk.followed_names, key);
        vec_push(&all->used_names, (used_name){key, reason});
    } else if (hash_text(graph_name(all->graph, self->user)) != name) {
        multimap_add(&table->written_names, symbol_number(self->user), key);
        if (key == name && map_add(&self->dead_names, key))
            each_value(each, &table->namesakes, key)
                *reason_of(table, symbol_of_number(each->value)) = REASON_DEAD_USER;
    }
}

/* A word of a string may name code if it stands as code would: alone, as in `a,b`, as a part of a
 * path, as in `{{.Title}}` or `tasks:run`, or called, as in `onclick="close()"`. */
static bool looks_like_code(slice text, size_t start, size_t end)
{
    char before = start ? text.ptr[start - 1] : ',', after = end < text.len ? text.ptr[end] : ',';
    return before == '.' || before == ':' || before == '#' || after == '(' ||
           (before == ',' && (after == ',' || after == '.'));
}

/* A name that is built at run time is one of the same language. */
static uint64_t affix_key(const graph *g, file_id file, slice affix, join side)
{
    return hash_mix(hash_mix(hash_text(affix), side), (uintptr_t)usage_rules_of(g, file));
}

/* Notes a word that is all the constant part of a name: "visit_", "get%s" or "{}_handler". */
static void note_affix(scan *self, slice text, size_t start, size_t end, join joined)
{
    slice before = slice_cut(text, 0, start), after = slice_cut(text, end, text.len),
          word = slice_cut(text, start, end);
    if (slice_is(before, "%") && slice_starts_with(word, "s")) {
        before = SLICE("{}");
        word = slice_cut(word, 1, word.len);
    }
    bool is_prefix =
        !before.len && (after.len ? after.ptr[0] == '%' || after.ptr[0] == '{'
                                  : joined == JOIN_START || slice_ends_with(word, "_"));
    bool is_suffix = !after.len && (before.len ? slice_is(before, "{}") : joined == JOIN_END);
    if (word.len >= MIN_AFFIX && (is_prefix || is_suffix))
        map_add(&self->all->affixes, affix_key(self->all->graph, self->user.file, word,
                                               is_prefix ? JOIN_START : JOIN_END));
}

static void note_words(scan *self, slice text, join joined)
{
    for (size_t start = 0, end; start < text.len; start = end + 1) {
        for (end = start; end < text.len && (char_is_word(text.ptr[end]) || text.ptr[end] == '$');)
            end++;
        if (end == start)
            continue;
        uint64_t word = hash_text(slice_cut(text, start, end));
        note_affix(self, text, start, end, joined);
        if (looks_like_code(text, start, end))
            add_use(self, word, REASON_NAME_IN_STRING);

        /* A nested class is loaded as `Outer$Inner`. */
        const char *dollar = slice_find_last(slice_cut(text, start, end), '$');
        if (dollar && dollar > text.ptr + start)
            add_use(self, hash_text(slice_cut(text, dollar + 1 - text.ptr, end)),
                    REASON_NAME_IN_STRING);

        /* Whoever loads a class by its dotted path calls methods that no edge shows. */
        if (end == text.len && start && text.ptr[start - 1] == '.')
            add_use(self, word, REASON_ESCAPES);
    }
}

static bool is_resolved(const graph *g, file_id file, op_id id)
{
    ref_list there = graph_refs_between(g, file, id, id);
    return there.len && there.items[0].kind != REF_UNRESOLVED &&
           there.items[0].confidence == CONFIDENCE_EXACT;
}

/* Per op: a join. */
static uint8_t *find_joins(const facts *f)
{
    uint8_t *joins = cg_calloc(f->op_count, sizeof *joins);
    for (const op *o = f->ops; o < f->ops + f->op_count; o++) {
        bool is_join = o->kind == OP_MIX && (o->sub == MIX_TEXT || o->sub == MIX_ADD);
        op_list parts = is_join ? facts_list(f, o->b) : (op_list){0};
        if (parts.len > 1) {
            joins[parts.items[0]] = JOIN_START;
            joins[parts.items[parts.len - 1]] = JOIN_END;
        }
    }
    return joins;
}

static void scan_ops(scan *self, file_id file)
{
    const graph *g = self->all->graph;
    const facts *f = graph_facts(g, file);
    uint8_t *joins = find_joins(f);
    u32_vec users = {0};
    self->user = (symbol){file, 0};
    for (op_id id = 1; id < f->op_count; id++) {
        const op *o = &f->ops[id];
        if (o->kind == OP_ENTER || o->kind == OP_BRANCH) {
            vec_push(&users, self->user.decl);
            if (o->kind == OP_ENTER && decl_is_symbol(&f->decls[o->a]))
                self->user.decl = o->a;
        } else if (o->kind == OP_END && users.len) {
            self->user.decl = vec_pop(&users);
        } else if (o->kind == OP_CONST && o->sub == LITERAL_STRING) {
            note_words(self, facts_string(f, o->b), joins[id]);
        } else if ((o->kind == OP_NAME || o->kind == OP_MEMBER || o->kind == OP_VIA) &&
                   map_get(&self->all->table.namesakes.firsts, f->string_hashes[o->b]) &&
                   !is_resolved(g, file, id)) {
            add_use(self, f->string_hashes[o->b], REASON_NAME_USED);
        }
    }
    vec_free(&users);
    free(joins);
}

static void note_interfaces(liveness *self, file_id file)
{
    const facts *f = graph_facts(self->graph, file);
    for (const decl *d = f->decls + 1; d < f->decls + f->decl_count; d++)
        if (f->decls[d->parent].kind == DECL_INTERFACE)
            map_add(&self->interface_names, f->string_hashes[d->name]);
}

void names_link(liveness *self)
{
    scan found = {.all = self};
    index_unreached(self);
    file_list files = graph_sources(self->graph);
    for (uint32_t i = 0; i < files.len && !must_stop(self->cancelled); i++) {
        scan_ops(&found, files.items[i]);
        note_interfaces(self, files.items[i]);
    }
    map_free(&found.dead_names);
}

bool names_may_build(const liveness *self, symbol s)
{
    const graph *g = self->graph;
    slice name = graph_name(g, s);
    for (size_t cut = 1; cut < name.len; cut++) {
        bool parts_words = name.ptr[cut - 1] == '_' || !islower((unsigned char)name.ptr[cut]);
        if (parts_words &&
            (map_get(&self->affixes, affix_key(g, s.file, slice_cut(name, 0, cut), JOIN_START)) ||
             map_get(&self->affixes,
                     affix_key(g, s.file, slice_cut(name, cut, name.len), JOIN_END))))
            return true;
    }
    return false;
}
