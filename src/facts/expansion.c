#include "facts/expansion.h"

#include "facts/draft.h"

static void add_piece(expansion *self, slice text, text_piece piece)
{
    const text_piece *last = self->pieces.len ? &vec_last(&self->pieces) : NULL;
    piece.start = self->text.len;
    piece.invocation = self->invocation;
    bool continues = last && last->is_copy == piece.is_copy &&
                     last->invocation.end == piece.invocation.end &&
                     (!piece.is_copy || last->origin + piece.start - last->start == piece.origin);
    if (text.len && !continues)
        vec_push(&self->pieces, piece);
    strbuf_add(&self->text, text);
}

void expansion_copy(expansion *self, slice file_text, span part)
{
    add_piece(self, slice_cut(file_text, part.start, part.end),
              (text_piece){.origin = part.start, .is_copy = true});
}

void expansion_generate(expansion *self, slice text)
{
    add_piece(self, text, (text_piece){0});
}

void expansion_begin(expansion *self, span invocation, span name)
{
    self->invocation = invocation;
    if (name.end)
        vec_push(&self->uses, (macro_use){self->text.len, name});

    /* A space stands for the name, so that its use has a place. */
    add_piece(self, SLICE(" "), (text_piece){.origin = name.start, .is_copy = name.end > 0});
}

void expansion_end(expansion *self)
{
    expansion_generate(self, SLICE(" "));
    self->invocation = (span){0};
}

content_key expansion_key(const expansion *self, content_key plain)
{
    slice pieces = {(const char *)self->pieces.items, self->pieces.len * sizeof(text_piece)};
    return hash_content(strbuf_slice(&self->text), hash_mix(plain.low, hash_text(pieces)));
}

void expansion_free(expansion *self)
{
    strbuf_free(&self->text);
    vec_free(&self->pieces);
    vec_free(&self->uses);
}

/* Building facts from one. */

void builder_start_expanded(builder *self, const expansion *expanded, slice file_text,
                            const facts *plain, const scope_rules *rules)
{
    builder_start(self, file_text, rules);
    self->expanded = expanded;
    self->plain = plain;
}

void draft_emit_macro_uses(builder *self, uint32_t before)
{
    const expansion *expanded = self->expanded;
    for (; expanded && self->macro_uses < expanded->uses.len; self->macro_uses++) {
        macro_use next = expanded->uses.items[self->macro_uses];
        if (next.start >= before)
            break;
        string_id name =
            builder_intern(self, slice_cut(self->text, next.name.start, next.name.end));
        builder_emit(self, (op){.kind = OP_NAME, .sub = ROLE_MACRO, .at = next.start, .b = name});
    }
}

static const text_piece *piece_at(const expansion *self, uint32_t offset)
{
    uint32_t after;
    lower_bound(after, self->pieces.len, self->pieces.items[after].start <= offset);
    return &self->pieces.items[after - 1];
}

static uint32_t start_in_file(const builder *self, uint32_t offset)
{
    const text_piece *piece = piece_at(self->expanded, offset);
    return piece->is_copy ? MIN(piece->origin + offset - piece->start, self->text.len)
                          : piece->invocation.start;
}

static uint32_t end_in_file(const builder *self, uint32_t offset)
{
    const text_piece *piece = piece_at(self->expanded, offset ? offset - 1 : 0);
    return piece->is_copy ? MIN(piece->origin + offset - piece->start, self->text.len)
                          : piece->invocation.end;
}

/* A span of several pieces takes in the whole of each invocation that it ends in. */
static span span_in_file(const builder *self, span expanded)
{
    const text_piece *first = piece_at(self->expanded, expanded.start);
    const text_piece *last = piece_at(self->expanded, MAX(expanded.end, expanded.start + 1) - 1);
    span found = {start_in_file(self, expanded.start), end_in_file(self, expanded.end)};
    if (first != last && first->invocation.end)
        found.start = first->invocation.start;
    if (first != last && last->invocation.end)
        found.end = last->invocation.end;
    return (span){found.start, MAX(found.start, found.end)};
}

/* It is generated if its name is, or if an invocation makes it around a name that it was given. */
static void place_decl(builder *self, decl *d)
{
    const text_piece *name = piece_at(self->expanded, d->at);
    if (!name->is_copy ||
        (name->invocation.end && name != piece_at(self->expanded, d->extent.start)))
        d->flags |= DECL_GENERATED;
    d->at = start_in_file(self, d->at);
    d->extent = span_in_file(self, d->extent);
}

static void place_detail(builder *self, decl_detail *detail)
{
    bool is_written = detail->doc.end && piece_at(self->expanded, detail->doc.start)->is_copy;
    detail->doc = is_written ? span_in_file(self, detail->doc) : (span){0};
    if (detail->signature_end)
        detail->signature_end = span_in_file(self, (span){0, detail->signature_end}).end;
}

void draft_place_in_file(builder *self)
{
    draft_emit_macro_uses(self, UINT32_MAX);
    for (decl_id id = 1; id < self->decls.len; id++)
        place_decl(self, &self->decls.items[id]);
    vec_each(detail, &self->details)
        place_detail(self, detail);
    for (op *o = self->ops.items + 1; o < self->ops.items + self->ops.len; o++) {
        o->flags |= piece_at(self->expanded, o->at)->is_copy ? 0 : OP_GENERATED;
        o->at = o->kind == OP_END ? end_in_file(self, o->at) : start_in_file(self, o->at);
    }

    const facts *plain = self->plain;
    self->metadata.len = 0;
    for (uint32_t i = 0; i < plain->metadata_count; i++)
        builder_add_metadata(self, facts_string(plain, plain->metadata[i].key),
                             facts_string(plain, plain->metadata[i].value));
}
