/* tests.c: the tests that are no functions: those that macros may make, and those in doc comments.
 */
#include "base/map.h"
#include "lang/rust/rust.h"

void rust_note_macro_item(lowering *lx, slice macro)
{
    decl_id scope = current_id(lx), holder = 0;
    decl_kind kind = current_decl(lx)->kind;
    if ((kind != DECL_MODULE && kind != DECL_NAMESPACE) ||
        word_fits(macro, "*lazy_static *bitflags *compile_error"))
        return;
    for (; scope; scope = decl_at(lx, scope)->parent)
        holder = decl_at(lx, scope)->flags & DECL_TEST ? scope : holder;
    decl_at(lx, holder)->flags |= DECL_TEST_CASE;
}

/* `info` is what follows the fence that opens a block. */
static bool is_compiled(slice info)
{
    return !info.len || (word_fits(info, "rust* should_panic* no_run* edition*") &&
                         !slice_contains(info, "ignore"));
}

/* A doctest is a crate of its own, so its words are not resolved: each stands for its namesakes. */
static void lower_words(lowering *lx, slice line, map *seen)
{
    for (size_t start = 0, end; start < line.len; start = end + 1) {
        for (end = start; end < line.len && char_is_word(line.ptr[end]);)
            end++;
        slice word = slice_cut(line, start, end);
        if (word.len && map_add(seen, hash_text(word))) {
            op_id name = hidden(lx, emit_name_at(lx, word, offset_of(lx, word), ROLE_READ));
            hidden(lx, emit_member_at(lx, name, word, offset_of(lx, word), ROLE_READ));
        }
    }
}

static decl_id enter_doctests(lowering *lx, slice fence)
{
    decl_spec spec = spec_at(lx, DECL_FUNCTION, slice_cut(fence, 0, 0),
                             DECL_HIDDEN | DECL_TEST | DECL_TEST_CASE);
    spec.name = SLICE("doctests");
    decl_id id = builder_declare(lx->out, &spec);
    builder_enter(lx->out, id);
    return id;
}

void rust_lower_doctests(lowering *lx)
{
    map seen = {0};
    decl_id doctests = 0;
    bool in_block = false, in_test = false;
    slice rest = slice_contains(lx->text, "```") ? lx->text : (slice){0};
    for (slice line; slice_next(&rest, '\n', &line);) {
        line = slice_trim(line);
        bool is_doc = slice_starts_with(line, "///") || slice_starts_with(line, "//!");
        line = slice_trim(slice_cut(line, is_doc ? 3 : 0, line.len));

        /* A bare fence is in a block comment. */
        if (slice_starts_with(line, "```")) {
            in_block = !in_block;
            in_test = in_block && is_compiled(slice_trim(slice_cut(line, 3, line.len)));
            doctests = in_test && !doctests ? enter_doctests(lx, line) : doctests;
        } else if (in_test) {
            lower_words(lx, line, &seen);
        }
    }
    if (doctests)
        builder_leave(lx->out);
    map_free(&seen);
}
