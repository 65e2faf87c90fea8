#include "facts/draft.h"
#include "facts/record.h"

builder *builder_new(void)
{
    return cg_calloc(1, sizeof(builder));
}

void builder_free(builder *self)
{
    if (!self)
        return;
    vec_free(&self->decls);
    vec_free(&self->details);
    vec_free(&self->ops);
    vec_free(&self->imports);
    vec_free(&self->metadata);
    vec_free(&self->lists);
    vec_free(&self->string_hashes);
    vec_free(&self->string_starts);
    strbuf_free(&self->string_bytes);
    vec_free(&self->by_name);
    vec_free(&self->by_key);
    line_tables_free(&self->lines);
    vec_free(&self->drafts);
    vec_free(&self->op_scopes);
    vec_free(&self->scopes);
    vec_free(&self->open_scopes);
    vec_free(&self->open_lists);
    map_free(&self->string_ids);
    map_free(&self->import_ids);
    map_free(&self->bindings);
    map_free(&self->scratch);
    free(self);
}

void builder_start(builder *self, slice text, const scope_rules *rules)
{
    self->text = text;
    self->rules = rules;
    self->expanded = NULL;
    self->macro_uses = 0;
    self->imports.len = self->metadata.len = self->open_lists.len = 0;
    map_clear(&self->string_ids);
    map_clear(&self->import_ids);
    map_clear(&self->bindings);

    vec_zero(&self->decls, 1);
    vec_zero(&self->drafts, 1);
    vec_zero(&self->details, 1);
    vec_zero(&self->ops, 1);
    vec_zero(&self->op_scopes, 1);
    vec_zero(&self->lists, 1);
    vec_zero(&self->scopes, 1);
    vec_zero(&self->open_scopes, 1);
    self->decls.items[0].extent.end = text.len;

    vec_zero(&self->string_hashes, 1);
    vec_zero(&self->string_starts, 1);
    vec_push(&self->string_starts, 1);
    strbuf_truncate(&self->string_bytes, 0);
    strbuf_putc(&self->string_bytes, '\0');
}

static facts *write_record(builder *self, uint32_t language, uint32_t first_error)
{
    line_map lines = line_tables_scan(&self->lines, self->text);
    const struct {
        const void *items;
        size_t count;
    } sections[SECTION_COUNT] = {
        [SECTION_STRING_HASHES] = {self->string_hashes.items, self->string_hashes.len},
        [SECTION_STRING_STARTS] = {self->string_starts.items, self->string_starts.len},
        [SECTION_DECLS] = {self->decls.items, self->decls.len},
        [SECTION_DETAILS] = {self->details.items, self->details.len},
        [SECTION_OPS] = {self->ops.items, self->ops.len},
        [SECTION_LISTS] = {self->lists.items, self->lists.len},
        [SECTION_IMPORTS] = {self->imports.items, self->imports.len},
        [SECTION_METADATA] = {self->metadata.items, self->metadata.len},
        [SECTION_BY_NAME] = {self->by_name.items, self->by_name.len},
        [SECTION_BY_KEY] = {self->by_key.items, self->by_key.len},
        [SECTION_LINE_STARTS] = {lines.starts, lines.count},
        [SECTION_WIDES] = {lines.wides, lines.wide_count},
        [SECTION_STRING_BYTES] = {self->string_bytes.data, self->string_bytes.len},
    };

    record_header header = {language, first_error, self->text.len, {0}};
    size_t size = sizeof header;
    for (int i = 0; i < SECTION_COUNT; i++) {
        header.counts[i] = sections[i].count;
        size += sections[i].count * record_item_sizes[i];
    }
    char *record = cg_malloc(size);
    char *next = copy_and_advance(record, &header, sizeof header);
    for (int i = 0; i < SECTION_COUNT; i++)
        next = copy_and_advance(next, sections[i].items, sections[i].count * record_item_sizes[i]);
    return record_view(record, size);
}

facts *builder_finish(builder *self, uint32_t language, uint32_t first_error)
{
    draft_emit_macro_uses(self, UINT32_MAX);
    builder_detail(self, 0)->last_op = self->ops.len - 1;
    draft_bind_names(self);
    if (self->expanded)
        draft_place_in_file(self);
    draft_collect_values(self);
    draft_find_reaching_definitions(self);
    draft_index_decls(self);
    return write_record(self, language, first_error);
}

string_id builder_intern(builder *self, slice text)
{
    if (!text.len)
        return 0;
    uint64_t hash = hash_text(text);
    uint64_t *id = map_slot(&self->string_ids, hash);
    if (!*id) {
        *id = self->string_hashes.len;
        vec_push(&self->string_hashes, hash);
        strbuf_add(&self->string_bytes, text);
        strbuf_putc(&self->string_bytes, '\0');
        vec_push(&self->string_starts, self->string_bytes.len);
    }
    return *id;
}

slice builder_string(const builder *self, string_id id)
{
    const uint32_t *starts = self->string_starts.items;
    return (slice){self->string_bytes.data + starts[id], starts[id + 1] - starts[id] - 1};
}

void builder_add_metadata(builder *self, slice key, slice value)
{
    string_id key_id = builder_intern(self, key);
    vec_push(&self->metadata, (metadata_pair){key_id, builder_intern(self, value)});
}

void builder_list_modules(const builder *self, u32_vec *out)
{
    vec_each(each, &self->imports)
        vec_push(out, each->specifier);
    for (const op *o = self->ops.items; !self->imports.len && o < self->ops.items + self->ops.len;
         o++)
        if (o->kind == OP_NAME && o->sub == ROLE_QUALIFIER)
            vec_push(out, o->b);
    u32_vec_sort_unique(out);
}

uint32_t builder_add_import(builder *self, slice specifier, inclusion textual)
{
    string_id text = builder_intern(self, specifier);
    uint64_t *count = map_slot(&self->import_ids, text);
    if (!*count) {
        vec_push(&self->imports, (import){text, textual});
        *count = self->imports.len;
    }
    return *count - 1;
}

static scope_id scope_of_decl(builder *self, decl_id id, scope_id parent)
{
    if (id && !self->drafts.items[id].own_scope) {
        self->drafts.items[id].own_scope = self->scopes.len;
        vec_push(&self->scopes, (scope){parent, id, false});
    }
    return self->drafts.items[id].own_scope;
}

static scope_id scope_at(const builder *self, decl_place place)
{
    scope_id in = place == PLACE_MODULE ? 0 : vec_last(&self->open_scopes);
    while (place == PLACE_FUNCTION && self->scopes.items[in].is_block)
        in = self->scopes.items[in].parent;
    return in;
}

/* The members of a transparent declaration are bound where it is. */
static scope_id binding_scope(const builder *self, scope_id in)
{
    for (;; in = self->scopes.items[in].parent) {
        const scope *s = &self->scopes.items[in];
        if (!in || s->is_block || !(self->decls.items[s->owner].flags & DECL_TRANSPARENT))
            return in;
    }
}

decl_id builder_declare(builder *self, const decl_spec *spec)
{
    scope_id in = scope_at(self, spec->place);
    if (spec->parent)
        in = scope_of_decl(self, spec->parent, in);
    const scope *home = &self->scopes.items[in];
    bool is_local = home->is_block || decl_is_callable(&self->decls.items[home->owner]);

    decl_id id = self->decls.len, parent = home->owner;
    decl fresh = {
        .kind = spec->kind,
        .flags = spec->flags | (is_local ? DECL_LOCAL : 0),
        .name = builder_intern(self, spec->name),
        .at = spec->at,
        .extent = spec->extent,
        .type = spec->type,
        .parent = parent,
    };
    vec_push(&self->decls, fresh);

    decl_draft draft = {.visible_from = spec->flags & DECL_HOISTED ? 0 : self->ops.len};
    if (fresh.name && spec->kind != DECL_EXTENSION) {
        draft.binding = draft_binding_key(binding_scope(self, in), fresh.name);
        uint64_t *latest = map_slot(&self->bindings, draft.binding);
        draft.shadows = *latest;
        *latest = id;
    }
    vec_push(&self->drafts, draft);

    decl_id *last = &self->drafts.items[parent].last_child;
    *(*last ? &self->decls.items[*last].sibling : &self->decls.items[parent].child) = id;
    return *last = id;
}

decl *builder_decl(builder *self, decl_id id)
{
    return &self->decls.items[id];
}

decl_detail *builder_detail(builder *self, decl_id id)
{
    decl *d = &self->decls.items[id];
    if (!d->detail) {
        d->detail = self->details.len;
        vec_push(&self->details, (decl_detail){0});
    }
    return &self->details.items[d->detail];
}

static decl_id find_in(const builder *self, scope_id in, string_id name)
{
    return map_get(&self->bindings, draft_binding_key(binding_scope(self, in), name));
}

decl_id builder_find(builder *self, decl_place place, slice name)
{
    return find_in(self, scope_at(self, place), builder_intern(self, name));
}

decl_id draft_member(const builder *self, decl_id parent, string_id name)
{
    scope_id in = self->drafts.items[parent].own_scope;
    return in || !parent ? find_in(self, in, name) : 0;
}

decl_id builder_find_member(builder *self, decl_id parent, slice name)
{
    return draft_member(self, parent, builder_intern(self, name));
}

void builder_enter(builder *self, decl_id id)
{
    if (self->decls.items[id].kind != DECL_MACRO) /* Those may be lowered ahead of their turn. */
        draft_emit_macro_uses(self, self->decls.items[id].extent.start);
    scope_id own = scope_of_decl(self, id, vec_last(&self->open_scopes));
    vec_push(&self->open_scopes, own);
    op_id enter =
        builder_emit(self, (op){.kind = OP_ENTER, .at = self->decls.items[id].at, .a = id});
    decl_detail *detail = builder_detail(self, id);
    if (!detail->first_op)
        detail->first_op = enter;
}

void builder_leave(builder *self)
{
    decl_id id = builder_current(self);
    if (self->decls.items[id].kind != DECL_MACRO)
        draft_emit_macro_uses(self, self->decls.items[id].extent.end);
    op_id end = builder_emit(self, (op){.kind = OP_END, .at = self->decls.items[id].extent.end});
    builder_detail(self, id)->last_op = end;
    self->open_scopes.len--;
}

decl_id builder_current(const builder *self)
{
    return self->scopes.items[vec_last(&self->open_scopes)].owner;
}

void builder_open_block(builder *self)
{
    scope block = {vec_last(&self->open_scopes), builder_current(self), true};
    vec_push(&self->open_scopes, self->scopes.len);
    vec_push(&self->scopes, block);
}

void builder_close_block(builder *self)
{
    self->open_scopes.len--;
}

op_id builder_emit(builder *self, op new_op)
{
    vec_push(&self->op_scopes, vec_last(&self->open_scopes));
    vec_push(&self->ops, new_op);
    return self->ops.len - 1;
}

op *builder_op(builder *self, op_id id)
{
    return &self->ops.items[id];
}

op_id builder_next_op(const builder *self)
{
    return self->ops.len;
}

uint32_t builder_list_mark(const builder *self)
{
    return self->open_lists.len;
}

void builder_list_push(builder *self, op_id item)
{
    vec_push(&self->open_lists, item);
}

list_id builder_list_close(builder *self, uint32_t mark)
{
    uint32_t len = self->open_lists.len - mark;
    if (!len)
        return 0;
    list_id id = self->lists.len;
    vec_push(&self->lists, len);
    vec_append(&self->lists, self->open_lists.items + mark, len);
    self->open_lists.len = mark;
    return id;
}

op_list builder_list(const builder *self, list_id id)
{
    return (op_list){self->lists.items + id + 1, self->lists.items[id]};
}
