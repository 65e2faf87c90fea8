#include "support/dump.h"

static void dump_word(strbuf *out, const char *words, unsigned nth)
{
    slice rest = slice_of(words), word;
    while (slice_next(&rest, ' ', &word))
        if (nth-- == 0)
            strbuf_printf(out, " %.*s", SLICE_ARGS(word));
}

static void dump_place(const facts *f, strbuf *out, uint32_t offset)
{
    position at = lines_position(&f->lines, offset, COLUMNS_CODE_POINTS);
    strbuf_printf(out, " @%u:%u", at.line + 1, at.column + 1);
}

static void dump_operand(const facts *f, strbuf *out, const char *label, operand_kind kind,
                         uint32_t value)
{
    if (kind == OPERAND_NONE || (*label && !value))
        return;
    strbuf_printf(out, " %s", label);
    if (kind == OPERAND_OP || kind == OPERAND_MARK) {
        strbuf_printf(out, "%%%u", value);
    } else if (kind == OPERAND_LIST) {
        op_list list = facts_list(f, value);
        strbuf_putc(out, '[');
        for (uint32_t i = 0; i < list.len; i++)
            strbuf_printf(out, "%s%%%u", i ? " " : "", list.items[i]);
        strbuf_putc(out, ']');
    } else if (kind == OPERAND_DECL) {
        strbuf_printf(out, "%s#%u", facts_string(f, f->decls[value].name).ptr, value);
    } else {
        string_id text = kind == OPERAND_IMPORT ? f->imports[value].specifier : value;
        strbuf_printf(out, "\"%s\"", facts_string(f, text).ptr);
    }
}

static void dump_decl(const facts *f, strbuf *out, decl_id id, int depth)
{
    static const char flag_names[] =
        "local hoisted exported export-only internal transparent wildcard hidden prototype "
        "abstract static property constant conditional structural async explicit receiver "
        "optional variadic keywords keyword-only public override entry test private "
        "generates-constructor";
    const decl *d = &f->decls[id];
    const decl_detail *detail = facts_detail(f, id);
    strbuf_printf(out, "%*s%s", 2 * depth, "", decl_kind_name(d->kind));
    dump_operand(f, out, "", OPERAND_DECL, id);
    dump_place(f, out, d->at);
    for (unsigned bit = 0; bit < 8 * sizeof d->flags; bit++)
        if (d->flags >> bit & 1)
            dump_word(out, flag_names, bit);
    dump_operand(f, out, "type=", OPERAND_OP, d->type);
    dump_operand(f, out, "values=", OPERAND_LIST, d->values);
    dump_operand(f, out, "bases=", OPERAND_LIST, detail->bases);
    dump_operand(f, out, "decorators=", OPERAND_LIST, detail->decorators);
    dump_operand(f, out, "context=", OPERAND_OP, detail->context);
    dump_operand(f, out, "condition=", OPERAND_STRING, detail->condition);
    if (detail->doc.end)
        strbuf_puts(out, " documented");
    if (detail->cyclomatic)
        strbuf_printf(out, " cyclomatic=%u cognitive=%u nesting=%u", detail->cyclomatic,
                      detail->cognitive, detail->nesting);
    strbuf_putc(out, '\n');
    each_member(child, f, id)
        dump_decl(f, out, child, depth + 1);
}

void facts_dump(const facts *self, strbuf *out)
{
    if (self->first_error) {
        strbuf_puts(out, "syntax error");
        dump_place(self, out, self->first_error - 1);
        strbuf_putc(out, '\n');
    }
    for (uint32_t i = 0; i < self->metadata_count; i++)
        strbuf_printf(out, "metadata %s = %s\n", facts_string(self, self->metadata[i].key).ptr,
                      facts_string(self, self->metadata[i].value).ptr);
    dump_decl(self, out, 0, 0);

    int depth = 0;
    for (op_id id = 1; id < self->op_count; id++) {
        const op *o = &self->ops[id];
        const op_shape *shape = &op_shapes[o->kind];
        depth -= o->kind == OP_END;
        strbuf_printf(out, "%%%-4u %*s%s", id, 2 * depth, "", shape->name);
        depth += o->kind == OP_ENTER || o->kind == OP_BRANCH;
        dump_word(out, shape->subs, o->sub);
        dump_operand(self, out, "", shape->a, o->a);
        dump_operand(self, out, "", shape->b, o->b);
        if (o->flags & OP_FALLBACK)
            strbuf_puts(out, " fallback");
        if (o->flags & OP_TYPE_ONLY)
            strbuf_puts(out, " type-only");
        if (o->flags & OP_HIDDEN)
            strbuf_puts(out, " hidden");
        else if (op_has_role(o))
            dump_place(self, out, o->at);
        strbuf_putc(out, '\n');
    }
}
