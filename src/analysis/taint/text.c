/* text.c: what the constants that data is joined with say of the string that it becomes. */
#include <ctype.h>

#include "analysis/taint/interpreter.h"
#include "base/text.h"

static bool looks_like_sql(const char *text)
{
    static const char *const phrases[] = {"select ",   " where ",      "insert into ",
                                          "order by ", "delete from ", "drop table ",
                                          " values ("};
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (text_contains_any_case(text, phrases[i]))
            return true;
    return text_contains_any_case(text, "update ") && text_contains_any_case(text, " set ");
}

static bool looks_like_markup(const char *text)
{
    for (const char *tag = strchr(text, '<'); tag; tag = strchr(tag + 1, '<'))
        if (isalpha((unsigned char)tag[1]) || tag[1] == '/')
            return true;
    return false;
}

static bool starts_location(slice text)
{
    return slice_ends_with(text, "Location: ") || slice_contains(text, "Location: %s");
}

/* Only what precedes a placeholder counts. A lone slash does not: a second would start a host. */
static bool is_past_host(slice text)
{
    text.len = strcspn(text.ptr, "%{");
    const char *slashes = slice_find(text, SLICE("//"));
    slice rest = slashes ? slice_cut(text, slashes + 2 - text.ptr, text.len) : text;
    return !slice_is(text, "/") && (slice_contains(rest, "/") || slice_contains(rest, "?"));
}

uint8_t shape_of_text(slice text)
{
    return (looks_like_sql(text.ptr) ? SHAPE_SQL : 0) |
           (looks_like_markup(text.ptr) ? SHAPE_MARKUP : 0) |
           (starts_location(text) ? SHAPE_LOCATION : 0) |
           (is_past_host(text) ? SHAPE_PAST_HOST : 0);
}

taint_bits bits_of_shape(uint8_t shape)
{
    return (shape & SHAPE_SQL ? TAINT_IN_SQL : 0) | (shape & SHAPE_MARKUP ? TAINT_IN_MARKUP : 0) |
           (shape & SHAPE_LOCATION ? TAINT_IN_LOCATION : 0);
}

slice constant_text(const facts *f, op_id id)
{
    const op *o = &f->ops[id];
    return facts_string(f, o->kind == OP_CONST && o->sub == LITERAL_STRING ? o->b : 0);
}

/* A constant from elsewhere, by the usual capitals. At the start of a URL, it holds the host. */
static bool is_named_constant(const facts *f, op_id id)
{
    slice name = written_name(f, id);
    return name.len > 1 && strspn(name.ptr, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == name.len;
}

void join_text(interpreter *in, node_id whole, op_id part)
{
    node_id value = value_of(in, part);
    uint8_t before = in->shapes.items[whole], shape = before | in->shapes.items[value];
    if (before & SHAPE_PAST_HOST && in->f->ops[part].kind != OP_CONST) {
        node_id tail = add_node(in);
        node_at(in, tail)->clears = 1 << RULE_SSRF | 1 << RULE_REDIRECT;
        add_flow(in, value, tail);
        value = tail;
    }
    add_flow(in, value, whole);
    in->shapes.items[whole] = shape | (is_named_constant(in->f, part) ? SHAPE_PAST_HOST : 0);
    node_at(in, whole)->adds |= bits_of_shape(shape);
}
