/* decode.c: checks a stored record before anything trusts it. */
#include "facts/record.h"

static bool sections_fit(const void *record, size_t size)
{
    if (size < sizeof(record_header))
        return false;
    const uint32_t *counts = ((const record_header *)record)->counts;
    uint64_t total = sizeof(record_header);
    for (int section = 0; section < SECTION_COUNT; section++)
        total += (uint64_t)counts[section] * record_item_sizes[section];

    uint32_t slots = counts[SECTION_BY_NAME];
    return total == size && counts[SECTION_STRING_HASHES] && counts[SECTION_DECLS] &&
           counts[SECTION_DETAILS] && counts[SECTION_OPS] && counts[SECTION_LISTS] &&
           counts[SECTION_LINE_STARTS] &&
           counts[SECTION_STRING_STARTS] == counts[SECTION_STRING_HASHES] + 1 && slots &&
           !(slots & (slots - 1)) && counts[SECTION_BY_KEY] == slots;
}

static bool strings_are_valid(const facts *f)
{
    size_t byte_count = f->record.ptr + f->record.len - f->string_bytes;
    for (string_id id = 0; id < f->string_count; id++) {
        uint32_t end = f->string_starts[id + 1];
        if (end <= f->string_starts[id] || end > byte_count || f->string_bytes[end - 1])
            return false;
    }
    for (uint32_t i = 0; i < f->import_count; i++)
        if (f->imports[i].specifier >= f->string_count)
            return false;
    for (uint32_t i = 0; i < f->metadata_count; i++)
        if (MAX(f->metadata[i].key, f->metadata[i].value) >= f->string_count)
            return false;
    return true;
}

static inline bool list_is_valid(const facts *f, list_id id, op_id limit)
{
    if (id >= f->list_words || f->lists[id] >= f->list_words - id)
        return false;
    for (uint32_t i = 1; i <= f->lists[id]; i++)
        if (f->lists[id + i] >= limit)
            return false;
    return true;
}

static inline bool operand_is_valid(const facts *f, op_id user, operand_kind kind, uint32_t value)
{
    switch (kind) {
    case OPERAND_OP:
    case OPERAND_MARK:
        return value < user;
    case OPERAND_LIST:
        return list_is_valid(f, value, user);
    case OPERAND_STRING:
        return value < f->string_count;
    case OPERAND_DECL:
        return value < f->decl_count;
    case OPERAND_IMPORT:
        return value < f->import_count;
    default:
        return value == 0;
    }
}

static bool ops_are_valid(const facts *f)
{
    uint32_t open = 0;
    for (op_id id = 0; id < f->op_count; id++) {
        const op *o = &f->ops[id];
        if (o->kind >= OP_KIND_COUNT || o->at > f->lines.text_len)
            return false;
        const op_shape *shape = &op_shapes[o->kind];
        if (o->sub >= shape->sub_count || !operand_is_valid(f, id, shape->a, o->a) ||
            !operand_is_valid(f, id, shape->b, o->b) || (o->kind == OP_END && !open))
            return false;
        open += (o->kind == OP_ENTER || o->kind == OP_BRANCH) - (o->kind == OP_END);
    }
    return !open && f->ops[0].kind == OP_NONE;
}

static bool span_is_valid(const facts *f, span s)
{
    return s.start <= s.end && s.end <= f->lines.text_len;
}

/* Links that only point forward cannot loop. */
static bool link_is_valid(const facts *f, decl_id from, decl_id to)
{
    return !to || (to > from && to < f->decl_count);
}

static bool decls_are_valid(const facts *f)
{
    for (decl_id id = 0; id < f->decl_count; id++) {
        const decl *d = &f->decls[id];
        if (d->kind >= DECL_KIND_COUNT || (d->kind == DECL_MODULE) != (id == 0) ||
            d->name >= f->string_count || d->at > f->lines.text_len ||
            !span_is_valid(f, d->extent) || d->type >= f->op_count ||
            !list_is_valid(f, d->values, f->op_count) || d->parent >= MAX(id, 1) ||
            !link_is_valid(f, id, d->child) || !link_is_valid(f, id, d->sibling) ||
            !link_is_valid(f, id, d->namesake) || d->detail >= f->detail_count)
            return false;
    }
    for (uint32_t i = 0; i < f->detail_count; i++) {
        const decl_detail *d = &f->details[i];
        if (d->signature_end > f->lines.text_len || !span_is_valid(f, d->doc) ||
            !list_is_valid(f, d->bases, f->op_count) ||
            !list_is_valid(f, d->decorators, f->op_count) || d->first_op > d->last_op ||
            d->last_op >= f->op_count || d->context >= f->op_count ||
            MAX(d->condition, d->definition) >= f->string_count)
            return false;
    }
    return true;
}

/* A search ends only at a free slot, so there must be one. */
static bool slots_are_valid(const facts *f, const decl_id *slots)
{
    bool has_free = false;
    for (uint32_t i = 0; i < f->slot_count; i++) {
        if (slots[i] >= f->decl_count)
            return false;
        has_free |= !slots[i];
    }
    return has_free;
}

static bool lines_are_valid(const line_map *lines)
{
    for (uint32_t line = 0; line < lines->count; line++) {
        uint32_t end = lines_end(lines, line);
        if (lines_start(lines, line) > end || end > lines->text_len)
            return false;
    }
    return lines->text_len < LINES_MAX_TEXT;
}

cg_status facts_decode(facts **out, void *record, size_t size, cg_error *err)
{
    *out = NULL;
    if (!sections_fit(record, size)) {
        free(record);
        return cg_fail(err, CG_ECORRUPT, "stored facts have the wrong size");
    }
    facts *f = record_view(record, size);
    if (f->lists[0] || !strings_are_valid(f) || !ops_are_valid(f) || !decls_are_valid(f) ||
        !slots_are_valid(f, f->by_name) || !slots_are_valid(f, f->by_key) ||
        !lines_are_valid(&f->lines)) {
        facts_free(f);
        return cg_fail(err, CG_ECORRUPT, "stored facts are damaged");
    }
    *out = f;
    return CG_OK;
}
