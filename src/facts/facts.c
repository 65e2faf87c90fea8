#include "facts/facts.h"

#include "facts/record.h"

const size_t record_item_sizes[SECTION_COUNT] = {
    [SECTION_STRING_HASHES] = sizeof(uint64_t),
    [SECTION_STRING_STARTS] = sizeof(uint32_t),
    [SECTION_DECLS] = sizeof(decl),
    [SECTION_DETAILS] = sizeof(decl_detail),
    [SECTION_OPS] = sizeof(op),
    [SECTION_LISTS] = sizeof(op_id),
    [SECTION_IMPORTS] = sizeof(import),
    [SECTION_METADATA] = sizeof(metadata_pair),
    [SECTION_BY_NAME] = sizeof(decl_id),
    [SECTION_BY_KEY] = sizeof(decl_id),
    [SECTION_LINE_STARTS] = sizeof(uint32_t),
    [SECTION_WIDES] = sizeof(uint32_t),
    [SECTION_STRING_BYTES] = 1,
};

facts *record_view(void *record, size_t size)
{
    const record_header *header = record;
    const uint32_t *counts = header->counts;
    const void *at[SECTION_COUNT];
    const char *next = (const char *)(header + 1);
    for (int section = 0; section < SECTION_COUNT; section++) {
        at[section] = next;
        next += counts[section] * record_item_sizes[section];
    }

    facts view = {
        .record = {record, size},
        .language = header->language,
        .first_error = header->first_error,
        .lines = {at[SECTION_LINE_STARTS], at[SECTION_WIDES], counts[SECTION_LINE_STARTS],
                  counts[SECTION_WIDES], header->text_len},
        .decls = at[SECTION_DECLS],
        .decl_count = counts[SECTION_DECLS],
        .details = at[SECTION_DETAILS],
        .detail_count = counts[SECTION_DETAILS],
        .ops = at[SECTION_OPS],
        .op_count = counts[SECTION_OPS],
        .imports = at[SECTION_IMPORTS],
        .import_count = counts[SECTION_IMPORTS],
        .metadata = at[SECTION_METADATA],
        .metadata_count = counts[SECTION_METADATA],
        .lists = at[SECTION_LISTS],
        .list_words = counts[SECTION_LISTS],
        .string_hashes = at[SECTION_STRING_HASHES],
        .string_starts = at[SECTION_STRING_STARTS],
        .string_bytes = at[SECTION_STRING_BYTES],
        .string_count = counts[SECTION_STRING_HASHES],
        .by_name = at[SECTION_BY_NAME],
        .by_key = at[SECTION_BY_KEY],
        .slot_count = counts[SECTION_BY_NAME],
    };
    return cg_memdup(&view, sizeof view);
}

void facts_free(facts *self)
{
    if (self)
        free((void *)self->record.ptr);
    free(self);
}

decl_id facts_find(const facts *self, decl_id parent, uint64_t name)
{
    decl_id host = decl_host(self->decls, parent);
    for (uint32_t slot = record_name_slot(host, name);; slot++) {
        decl_id id = self->by_name[slot & (self->slot_count - 1)];
        const decl *d = &self->decls[id];
        if (!id ||
            (self->string_hashes[d->name] == name && decl_host(self->decls, d->parent) == host))
            return id;
    }
}

uint32_t facts_parameter_index(const facts *self, decl_id parameter)
{
    const decl *decls = self->decls;
    uint32_t index = 0;
    for (decl_id id = decls[decls[parameter].parent].child; id && id != parameter;
         id = decls[id].sibling)
        index += decls[id].kind == DECL_PARAM && !(decls[id].flags & DECL_RECEIVER);
    return index;
}

bool facts_takes_arguments(const facts *self, decl_id function)
{
    each_member(id, self, function)
        if (self->decls[id].kind == DECL_PARAM && !(self->decls[id].flags & DECL_RECEIVER))
            return true;
    return false;
}

decl_id facts_import_named(const facts *self, const op *o)
{
    decl_id found = o->kind == OP_NAME ? facts_find(self, 0, self->string_hashes[o->b]) : o->a;
    return (o->kind == OP_NAME || o->kind == OP_LOCAL) && self->decls[found].kind == DECL_IMPORT
               ? found
               : 0;
}

op_id facts_call_of(const facts *self, op_id named)
{
    for (op_id id = named + 1; id < self->op_count; id++)
        if (facts_unapplied(self, self->ops[id].kind == OP_CALL ? self->ops[id].a : 0) == named)
            return id;
    return 0;
}

uint32_t facts_count_macros(const facts *self, decl_id owner)
{
    const decl_detail *body = facts_detail(self, owner);
    op_id first = owner ? body->first_op + 1 : 1, end = owner ? body->last_op : self->op_count;
    uint32_t count = 0, depth = 0;
    for (op_id id = first; id < end; id++) {
        const op *o = &self->ops[id];
        depth += (o->kind == OP_ENTER || o->kind == OP_BRANCH) - (o->kind == OP_END);
        count += !depth && op_has_role(o) && o->sub == ROLE_MACRO;
    }
    return count;
}

bool facts_find_key(const facts *self, uint32_t key, decl_id *out)
{
    for (uint32_t slot = key;; slot++) {
        /* A free slot reads as the module, which is how the module's own key is found. */
        *out = self->by_key[slot & (self->slot_count - 1)];
        if (self->decls[*out].key == key || !*out)
            return self->decls[*out].key == key;
    }
}

const char *facts_metadata(const facts *self, const char *key, uint32_t nth)
{
    uint64_t wanted = hash_text(slice_of(key));
    for (uint32_t i = 0; i < self->metadata_count; i++)
        if (self->string_hashes[self->metadata[i].key] == wanted && nth-- == 0)
            return facts_string(self, self->metadata[i].value).ptr;
    return NULL;
}

const char *decl_kind_name(decl_kind kind)
{
    static const char *const names[DECL_KIND_COUNT] = {
        "module",      "namespace", "class",       "interface", "struct",
        "enum",        "object",    "extension",   "type",      "type_parameter",
        "function",    "method",    "constructor", "macro",     "field",
        "enum_member", "variable",  "parameter",   "import",
    };
    return names[kind];
}
