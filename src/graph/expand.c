/* expand.c: gives files the facts of their text with macros expanded; see lang/macros.h. */
#include "graph/resolve/resolver.h"
#include "graph/update.h"

typedef struct {
    macro_scope scope; /* First, so that its callbacks can find the rest. */
    resolver *r;
    bool lacks_text;
} expander;

static macro_list macros_named(macro_scope *scope, slice text, bool only_included)
{
    resolver *r = ((expander *)scope)->r;
    lookup_key key = macro_key(r->ecosystem->name, hash_text(text));
    symbol_list found = read_published(r, key, only_included ? is_included : NULL);
    macro_definition *macros = arena_alloc(&r->pool, found.len * sizeof *macros);
    uint32_t count = 0;
    vec_each(each, &found) {
        /* The home file's places are those of its plain facts, as it may have others by now. */
        const facts *f = each->file == r->home ? scope->plain : facts_in(r, each->file);
        decl_id id;
        if (facts_find_key(f, decl_of(r, *each)->key, &id) &&
            slice_equals(facts_string(f, f->decls[id].name), text))
            macros[count++] = (macro_definition){
                each->file, &f->decls[id], facts_string(f, facts_detail(f, id)->definition),
                facts_string(f, facts_detail(f, id)->condition),
                only_included && is_always_included(r, each->file)};
    }
    return (macro_list){macros, count};
}

static bool may_see_more(macro_scope *scope)
{
    return may_see_more_headers(((expander *)scope)->r);
}

static slice text_of(macro_scope *scope, file_id file)
{
    expander *self = (expander *)scope;
    resolver *r = self->r;
    const unit *of = graph_unit(r->revision, file);
    if (file != r->home)
        record_lookup(r, key_of(KEY_TEXT, of->path_hash, 0));
    const void *known;
    memo *entry = memo_begin(r, MEMO_TEXT, file, 0, &known);
    if (entry) {
        slice text = of->content->text;
        strbuf read = {0};
        supplier *from = r->revision->supplier;
        if (!text.ptr && from->read(from, of->path, of->content->text_key, &read))
            text = (slice){arena_strdup(&r->pool, strbuf_slice(&read)), read.len};
        strbuf_free(&read);
        known = memo_end(r, entry, arena_memdup(&r->pool, &text, sizeof text));
    }
    self->lacks_text |= !((const slice *)known)->ptr;
    return *(const slice *)known;
}

/* These give a new reference, or NULL. */

static const source *plain_source(expander *self, const unit *of)
{
    supplier *from = self->r->revision->supplier;
    if (content_key_equals(of->content->key, of->content->text_key)) {
        source_retain(of->content);
        return of->content;
    }
    slice text = text_of(&self->scope, self->scope.file);
    return text.ptr ? from->parse(from, of->path, text, NULL, NULL) : NULL;
}

static const source *expanded_source(expander *self, const unit *of, const source *plain,
                                     const expansion *expanded)
{
    supplier *from = self->r->revision->supplier;
    if (self->lacks_text || !expanded->pieces.len) {
        source_retain(plain);
        return plain;
    }
    if (content_key_equals(expansion_key(expanded, plain->key), of->content->key)) {
        source_retain(of->content);
        return of->content;
    }
    slice text = text_of(&self->scope, self->scope.file);
    source *made = text.ptr ? from->parse(from, of->path, text, plain, expanded) : NULL;
    if (made)
        made->text_key = plain->key;
    return made;
}

static void expand(worker_state *own, unit *fresh, expander *self)
{
    const source *plain = plain_source(self, fresh), *made = NULL;
    expansion expanded = {0};
    if (plain) {
        self->scope.plain = source_facts(plain);
        languages[self->scope.plain->language]->expand_macros(&self->scope, &expanded);
        made = expanded_source(self, fresh, plain, &expanded);
    }
    fresh->counts.unexpanded = expanded.refused + (plain && !made);
    if (!made) {
        source_retain(made = plain ? plain : fresh->content);
    } else if (made != fresh->content) {
        source_keep_text((source *)made, fresh->content->text);
        vec_push(&own->unstored, (source *)made);
    }
    fresh->expanded = made;

    /* A text that has changed under us may change back before any update sees it. */
    if (self->lacks_text)
        record_lookup(self->r, key_of(KEY_RETRY, 0, 0));
    fresh->macro_lookups = keep_keys(&own->pool, &self->r->lookups);
    expansion_free(&expanded);
    source_release(plain);
}

static bool is_due(const update *u, const unit *fresh, const key_set *changed, file_id file)
{
    const unit *old = graph_unit(u->base, file);
    return fresh && fresh->content->lang->expand_macros && !unit_is_library(fresh) &&
           (!old || old->content != fresh->content || key_set_meets(changed, fresh->macro_lookups));
}

static void expand_file(void *context, uint32_t index, unsigned worker)
{
    update *u = context;
    file_id file = u->files.items[index];
    if (!is_due(u, open_unit(u, index), &u->changed, file))
        return;
    resolver *r = linker_resolver(update_linker(u, worker));
    resolver_start(r, file);
    r->sees_dependencies = false;
    expander self = {{&r->rules_view, file, NULL, macros_named, may_see_more, text_of}, r};
    expand(&u->workers[worker], open_unit(u, index), &self);
}

/* Other files read a unit's content while they are expanded, so it changes only after them all. */
static bool take_expanded(unit *fresh)
{
    const source *before = fresh->content;
    fresh->content = fresh->expanded;
    fresh->expanded = NULL;
    bool is_new = fresh->content != before;
    if (is_new)
        fresh->exports = (export_list){0};
    source_release(before);
    return is_new;
}

bool update_expand_macros(update *u)
{
    if (!u->next->supplier)
        return false;
    vec_push(&u->changed_keys, key_of(KEY_RETRY, 0, 0));
    update_add_dependents(u, offsetof(unit, macro_lookups));
    u->changed = key_set_of(&u->changed_keys);
    update_each_file(u, expand_file);
    key_set_free(&u->changed);

    bool has_changed = false;
    for (uint32_t i = 0; i < u->files.len; i++)
        if (open_unit(u, i) && open_unit(u, i)->expanded)
            has_changed |= take_expanded(open_unit(u, i));
    return has_changed;
}
