#include "facts/expansion.h"

#include "facts/draft.h"

static void add_piece(expansion *self, slice text, text_piece piece)
{
    const text_piece *last = self->pieces.len ? &vec_last(&self->pieces) : NULL;
    piece.start = self->text.len;
    piece.invocation = self->invocation;
    piece.context = self->context;
    piece.is_unsure = self->is_unsure;
    piece.is_echo = self->is_echo;
    bool continues = last && last->is_copy == piece.is_copy && last->is_unsure == piece.is_unsure &&
                     last->invocation.end == piece.invocation.end &&
                     last->context == piece.context && last->is_echo == piece.is_echo &&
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

void expansion_spell(expansion *self, slice place)
{
    vec_push(&self->spellings, (name_spelling){self->text.len, place});
}

/* A space stands for the name, so that its use has a place. */
void expansion_use(expansion *self, macro_use use)
{
    use.start = self->text.len;
    vec_push(&self->uses, use);
    add_piece(self, SLICE(" "), (text_piece){.origin = use.name.start, .is_copy = !use.made.len});
}

void expansion_begin(expansion *self, span invocation, span name)
{
    self->invocation = invocation;
    if (name.end)
        expansion_use(self, (macro_use){.name = name, .role = ROLE_MACRO});
    else
        expansion_generate(self, SLICE(" "));
}

void expansion_end(expansion *self)
{
    self->is_unsure = false;
    expansion_generate(self, SLICE(" "));
    self->invocation = (span){0};
}

content_key expansion_key(const expansion *self, content_key plain)
{
    slice pieces = {(const char *)self->pieces.items, self->pieces.len * sizeof(text_piece)};
    uint64_t seed = hash_mix(plain.low, hash_text(pieces));
    vec_each(each, &self->uses)
        seed = hash_mix(seed + each->role, hash_text(each->made));
    vec_each(each, &self->spellings)
        seed = hash_mix(seed, hash_text(each->place));
    return hash_content(strbuf_slice(&self->text), seed);
}

void expansion_free(expansion *self)
{
    strbuf_free(&self->text);
    vec_free(&self->pieces);
    vec_free(&self->uses);
    vec_free(&self->spellings);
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
        slice written = slice_cut(self->text, next.name.start, next.name.end);
        string_id name = builder_intern(self, next.made.len ? next.made : written);
        builder_emit(self, (op){OP_NAME, next.role, 0, next.start, builder_current(self), name});
    }
}

static const text_piece *piece_at(const expansion *self, uint32_t offset)
{
    uint32_t after;
    lower_bound(after, self->pieces.len, self->pieces.items[after].start <= offset);
    return &self->pieces.items[after - 1];
}

bool draft_hygiene_allows(const builder *self, const decl *local, const op *name)
{
    if (!self->expanded || !decl_holds_value(local) || local->flags & DECL_HOISTED)
        return true;
    uint32_t own = piece_at(self->expanded, local->at)->context;
    uint32_t user = piece_at(self->expanded, name->at)->context;
    return own == user || (!own && user & CONTEXT_SEES_FILE);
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

static bool is_generated_at(const expansion *self, uint32_t offset)
{
    return !piece_at(self, offset)->is_copy;
}

static void place_spelling(builder *self, decl_id id)
{
    const name_spelling *all = self->expanded->spellings.items;
    uint32_t count = self->expanded->spellings.len, at = self->decls.items[id].at, found;
    lower_bound(found, count, all[found].start < at);
    if (found == count || all[found].start != at)
        return;
    string_id place = builder_intern(self, all[found].place);
    builder_detail(self, id)->spelling = place;
}

/* It is generated if its name is, or if an invocation makes it around a name that it was given. */
static void place_decl(builder *self, decl *d)
{
    const text_piece *name = piece_at(self->expanded, d->at);
    if (!name->is_copy ||
        (name->invocation.end && name != piece_at(self->expanded, d->extent.start)))
        d->flags |= DECL_GENERATED | (name->is_copy ? 0 : DECL_UNSPELLED) |
                    (name->is_unsure ? DECL_CONDITIONAL : 0);

    /* See decl_is_unwritten(). */
    decl_detail *detail = &self->details.items[d->detail];
    if (d->flags & DECL_GENERATED && is_generated_at(self->expanded, detail->signature_end))
        detail->signature_end = 0;
    d->at = start_in_file(self, d->at);
    d->extent = span_in_file(self, d->extent);
}

static void place_detail(builder *self, decl_detail *detail)
{
    bool is_written = detail->doc.end && !is_generated_at(self->expanded, detail->doc.start);
    detail->doc = is_written ? span_in_file(self, detail->doc) : (span){0};
    if (detail->signature_end)
        detail->signature_end = span_in_file(self, (span){0, detail->signature_end}).end;
}

/* Complexity is that of what is written, so a function has the figures of the plain one that ends
 * where it does. */
static void measure_as_written(builder *self)
{
    const facts *plain = self->plain;
    map_clear(&self->scratch);
    for (decl_id id = 1; id < plain->decl_count; id++)
        if (facts_detail(plain, id)->cyclomatic)
            map_put(&self->scratch, plain->decls[id].extent.end, id);
    vec_each(d, &self->decls) {
        decl_detail *detail = &self->details.items[d->detail];
        bool is_unwritten = d->flags & DECL_GENERATED && !detail->signature_end;
        decl_id written = is_unwritten ? 0 : map_get(&self->scratch, d->extent.end);
        if (!detail->cyclomatic || !(written || is_unwritten))
            continue;
        const decl_detail *figures = written ? facts_detail(plain, written) : plain->details;
        detail->cyclomatic = figures->cyclomatic;
        detail->cognitive = figures->cognitive;
        detail->nesting = figures->nesting;
    }
}

void draft_place_in_file(builder *self)
{
    for (decl_id id = 1; id < self->decls.len; id++) {
        place_spelling(self, id);
        place_decl(self, &self->decls.items[id]);
    }
    vec_each(detail, &self->details)
        place_detail(self, detail);
    measure_as_written(self);
    for (op *o = self->ops.items + 1; o < self->ops.items + self->ops.len; o++) {
        const text_piece *piece = piece_at(self->expanded, o->at);
        o->flags |= (piece->is_copy ? 0 : OP_GENERATED) | (piece->is_unsure ? OP_UNSURE : 0) |
                    (piece->is_echo && op_has_role(o) ? OP_HIDDEN : 0);
        o->at = o->kind == OP_END ? end_in_file(self, o->at) : start_in_file(self, o->at);
    }

    const facts *plain = self->plain;
    self->metadata.len = 0;
    for (uint32_t i = 0; i < plain->metadata_count; i++)
        builder_add_metadata(self, facts_string(plain, plain->metadata[i].key),
                             facts_string(plain, plain->metadata[i].value));
}
