/* usage.c: the graph's usage table, corrected by what files that are not indexed mention. */
#include "analysis/deadcode/liveness.h"
#include "lang/file_types.h"
#include "workspace/mentions.h"

enum {
    MAX_PLACES = 8 /* How many mentions of a name are searched for one in configuration. */
};

struct usage {
    const graph *graph;
    const view *files; /* NULL once they were searched. */
    const atomic_bool *cancelled;
    usage_table table; /* Borrowed, except for `reasons`. */
};

static const char *const reason_words[REASON_COUNT] = {
    [REASON_USED] = "in use",
    [REASON_TEST] = "test code",
    [REASON_ENTRY] = "called by the runtime",
    [REASON_DECORATED] = "decorated",
    [REASON_OVERRIDE] = "overrides or implements",
    [REASON_CALLBACK] = "handed to other code",
    [REASON_PUBLIC] = "public, and unused in the project",
    [REASON_NAME_USED] = "an unresolved use has its name",
    [REASON_NAME_IN_STRING] = "a string has its name, or a part of it",
    [REASON_MENTIONED] = "a file that is not indexed names it or its class",
    [REASON_CONVENTION] = "libraries look for its name",
    [REASON_LOADED] = "may be imported or looked up under any name",
    [REASON_IMPORTABLE] = "not exported, but it can be imported",
    [REASON_ESCAPES] = "its class is handed to code that may call it",
    [REASON_FOREIGN_BASE] = "a base class outside the project may call it",
    [REASON_REGISTERED] = "a base class may register it",
    [REASON_INTERFACE] = "it may implement an interface",
    [REASON_VARIANT] = "an overload, or for another build",
    [REASON_RELATIVE] = "a related type declares its name",
    [REASON_INHERITED] = "a public class inherits it",
    [REASON_GLOBAL] = "a global of a script",
    [REASON_SYNTAX_ERROR] = "its file is partly parsed",
    [REASON_UNKNOWN_USER] = "used only by code that is unknown",
    [REASON_DEAD_USER] = "used only by dead code",
    [REASON_UNUSED] = "never used",
};

const char *usage_reason_text(usage_reason reason)
{
    return reason_words[reason];
}

usage *usage_new(const graph *g, const view *files, const atomic_bool *cancelled)
{
    const usage_table *shared = usage_table_of(g, cancelled);
    if (!shared)
        return NULL;
    usage *self = cg_memdup(&(usage){g, files, cancelled, *shared}, sizeof *self);
    memset(&self->table.reasons, 0, sizeof self->table.reasons);
    vec_append(&self->table.reasons, shared->reasons.items, shared->reasons.len);
    return self;
}

void usage_free(usage *self)
{
    if (self)
        vec_free(&self->table.reasons);
    free(self);
}

/* Whether another file has any way to name it. One that is included as text sees everything. */
static bool can_be_mentioned(const graph *g, symbol s)
{
    const decl *d = graph_decl(g, s);
    if (!decl_is_judged(d) || d->flags & DECL_LOCAL || d->kind == DECL_CONSTRUCTOR)
        return false;
    return d->parent || d->flags & DECL_PUBLIC || !usage_rules_of(g, s.file)->has_scripts;
}

/* A word in prose may be an import or a tag, but only of a public name. */
static bool is_mentioned(const decl *d, const name_mentions *found)
{
    return found->place_count && (d->flags & DECL_PUBLIC || !found->places[0].looks_like_prose);
}

/* A framework that is configured to make a class may call any of its methods. */
static bool is_configured(const name_mentions *class)
{
    for (uint32_t i = 0; i < class->place_count; i++)
        if (file_type_of(slice_of(class->places[i].path)) == FILE_TYPE_OTHER &&
            !class->places[i].looks_like_prose)
            return true;
    return false;
}

static void list_dead(const usage *self, symbol_vec *out)
{
    each_of(file, graph_sources(self->graph)) {
        uint32_t count = graph_facts(self->graph, *file)->decl_count;
        for (symbol s = {*file, 1}; s.decl < count; s.decl++)
            if (!is_reached(&self->table, s) && can_be_mentioned(self->graph, s))
                vec_push(out, s);
    }
}

static void search_unread_files(usage *self)
{
    const graph *g = self->graph;
    symbol_vec dead = {0};
    list_dead(self, &dead);
    VEC(slice) names = {0}; /* Of each symbol and its class, in turn. */
    vec_each(s, &dead) {
        symbol class =
            graph_decl(g, *s)->flags & DECL_PUBLIC ? class_of_member(g, *s) : (symbol){0};
        vec_push(&names, graph_name(g, *s));
        vec_push(&names, class.file ? graph_name(g, class) : SLICE(""));
    }
    mention_set found;
    mentions_find(&found, self->files, names.items, names.len, MAX_PLACES, self->cancelled);
    self->files = NULL;

    usage_walk walk;
    usage_walk_start(&walk, &self->table, self->cancelled);
    const name_mentions *pair = found.names;
    vec_each(s, &dead) {
        if (is_mentioned(graph_decl(g, *s), &pair[0]) || is_configured(&pair[1]))
            usage_walk_mark(&walk, *s, REASON_MENTIONED);
        pair += 2;
    }
    usage_walk_run(&walk, REASON_UNKNOWN_USER);
    usage_walk_free(&walk);
    mention_set_free(&found);
    vec_free(&names);
    vec_free(&dead);
}

usage_reason usage_reason_of(usage *self, symbol s)
{
    if (!decl_is_judged(graph_decl(self->graph, s)))
        return REASON_USED;
    if (self->files && !is_reached(&self->table, s))
        search_unread_files(self);
    return *reason_of(&self->table, s);
}

uint32_t usage_select_unused(usage *self, const u32_vec *files, usage_status wanted,
                             symbol_vec *out)
{
    if (!self)
        return 0;
    uint32_t before = out->len;
    vec_each(file, files) {
        const facts *f = graph_facts(self->graph, *file);
        for (symbol s = {*file, 1}; s.decl < f->decl_count; s.decl++) {
            usage_reason reason = usage_reason_of(self, s);
            if (usage_status_for(reason) == wanted &&
                (wanted != USAGE_SPARED || reason == REASON_PUBLIC) &&
                usage_status_of(self, (symbol){*file, f->decls[s.decl].parent}) <
                    MAX(wanted, USAGE_UNKNOWN))
                vec_push(out, s);
        }
    }
    return out->len - before;
}
