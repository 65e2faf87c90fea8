/* mocks.c: the names that tests write in strings, to replace what they name:
 *
 *   patch("shop.cart.total")        patch.object(Cart, "total")
 *   monkeypatch.setattr("shop.cart.total", 5)        monkeypatch.setattr(Cart, "total", 5)
 *
 * Each fails when the test runs, unless the name exists. */
#include "lang/python/python.h"

#include <ctype.h>

/* Whether the callee is `patch`, `mock.patch` or `mocker.patch`, and no HTTP client's method. */
static bool is_patch(lowering *lx, const node *callee)
{
    if (!text_is(lx, python_last_name(callee), "patch"))
        return false;
    return callee->kind == N_identifier ||
           slice_among(text_of(lx, python_last_name(node_first(callee))), "mock mocker");
}

static bool replaces_by_name(lowering *lx, const node *callee)
{
    const node *owner = node_kind(callee) == N_attribute ? node_first(callee) : NULL;
    slice name = text_of(lx, python_last_name(callee));
    return is_patch(lx, callee) || (slice_is(name, "object") && is_patch(lx, owner)) ||
           (slice_among(name, "setattr delattr") && text_is(lx, owner, "monkeypatch"));
}

/* The content of a string that is a dotted name; else empty. */
static slice dotted_name(lowering *lx, const node *string)
{
    if (node_kind(string) != N_string || node_child(string, N_interpolation))
        return (slice){0};
    slice text = text_in(lx, python_string_content(string));
    for (size_t i = 0; i < text.len; i++)
        if (!isalnum((unsigned char)text.ptr[i]) && text.ptr[i] != '_' && text.ptr[i] != '.')
            return (slice){0};
    return text;
}

static void name_members(lowering *lx, op_id object, slice path)
{
    for (slice part; object && slice_next(&path, '.', &part) && part.len;) {
        object = emit_member_at(lx, object, part, offset_of(lx, part),
                                path.len ? ROLE_READ : ROLE_WRITE);
        op_at(lx, object)->flags |= OP_QUOTED;
    }
}

void python_patch(lowering *lx, const node *call, list_id arguments)
{
    if (!arguments || !replaces_by_name(lx, node_field(call, F_function)) ||
        python_keyword_value(lx, call, "create") || python_keyword_value(lx, call, "raising"))
        return;
    const node *first = node_first_named(node_field(call, F_arguments));
    slice path = dotted_name(lx, first), package;
    if (node_kind(first) != N_string) {
        name_members(lx, list_nth(lx, arguments, 0), dotted_name(lx, node_next_named(first)));
    } else if (slice_next(&path, '.', &package) && package.len && path.len) {
        op_id module = emit_import(lx, package, offset_of(lx, package), false);
        op_at(lx, module)->flags |= OP_QUOTED;
        name_members(lx, module, path);
    }
}
