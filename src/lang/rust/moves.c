/* moves.c: mends `mod` declarations and paths when a module's file moves within its crate.
 *
 * A module's *place* is its path without ".rs" or "/mod.rs"; a crate root's is its folder. */
#include "base/pool_vec.h"
#include "lang/comments.h"
#include "lang/rust/modules.h"
#include "lang/rust/rust.h"

typedef struct {
    slice old, new;
    slice root; /* The place of its crate's root, afterwards. */
} module_place;

static slice place_of_path(slice path, bool is_root)
{
    return is_root || slice_is(path_name(path), "mod.rs") ? path_folder(path)
                                                          : path_without_extension(path);
}

static module_place place_of(move_scope *s, file_id file)
{
    file_id root = rust_root_of(s->before, file);
    return (module_place){place_of_path(move_path_of(s, file), file == root),
                          place_of_path(move_new_path_of(s, file), file == root),
                          path_folder(move_new_path_of(s, root))};
}

/* Whether the module has another parent afterwards. One in an inline module is taken to stay. */
static bool changes_parent(move_scope *s, file_id file, module_place place)
{
    module_ref parent = rust_parent_of_file(s->before, file);
    if (!parent.file || slice_equals(path_folder(place.old), path_folder(place.new)))
        return false;
    module_place above = place_of(s, parent.file);
    return slice_equals(above.old, path_folder(place.old)) &&
           !slice_equals(above.new, path_folder(place.new));
}

/* "a::b" for a module, and "" for the root. */
static slice path_in_crate(move_scope *s, module_place place)
{
    strbuf path = {0};
    for (slice rest = move_path_under(place.new, place.root), part; slice_next(&rest, '/', &part);)
        strbuf_printf(&path, "%s%.*s", path.len ? "::" : "", SLICE_ARGS(part));
    return slice_of(pool_take(s->pool, &path));
}

static slice full_path(move_scope *s, module_place place)
{
    slice inner = path_in_crate(s, place);
    return FORMAT_SLICE(s->pool, "crate%s%s", inner.len ? "::" : "", inner.ptr);
}

/* Declarations. */

static bool declares_file(const facts *f, decl_id id)
{
    const op *o = &f->ops[f->decls[id].type];
    return f->decls[id].kind == DECL_IMPORT && o->kind == OP_IMPORT &&
           slice_starts_with(facts_string(f, f->imports[o->a].specifier), RUST_MOD);
}

static file_id file_of_place(move_scope *s, slice place, slice root)
{
    if (slice_equals(place, root))
        return rust_root_of(s->before, s->file);
    file_id inside = project_file_in(s->before, place, "mod.rs");
    return inside ? inside
                  : s->before->file(s->before, FORMAT_SLICE(s->pool, "%.*s.rs", SLICE_ARGS(place)));
}

/* Where a further `mod` goes: after the last that there is, or else at the end. */
static uint32_t place_for_declaration(const facts *f)
{
    uint32_t at = f->lines.text_len;
    each_member(id, f, 0)
        if (declares_file(f, id))
            at = lines_start(&f->lines, lines_line_of(&f->lines, f->decls[id].extent.end) + 1);
    return at;
}

/* The lines of a declaration, from its documentation and attributes on. */
static span lines_of(move_scope *s, decl_id id)
{
    const line_map *lines = &s->facts->lines;
    uint32_t first = lines_line_of(lines, s->facts->decls[id].extent.start);
    for (; first; first--) {
        slice above = slice_trim(
            slice_cut(s->text, lines_start(lines, first - 1), lines_end(lines, first - 1)));
        if (!slice_starts_with(above, "#[") && !slice_starts_with(above, "///"))
            break;
    }
    return (span){lines_start(lines, first),
                  lines_start(lines, lines_line_of(lines, s->facts->decls[id].extent.end) + 1)};
}

/* Those who saw the module through its old parent must see it in the new one. */
static void move_declaration(move_scope *s, decl_id id, module_place place)
{
    const decl *d = &s->facts->decls[id];
    file_id parent = path_is_within(place.new, place.root)
                         ? file_of_place(s, path_folder(place.new), place.root)
                         : 0;
    span lines = lines_of(s, id);
    slice head = slice_cut(s->text, lines.start, d->at),
          text = parent ? s->text_of(s, parent) : (slice){0};
    if (!text.ptr || !slice_ends_with(head, "mod ") ||
        !slice_is(slice_trim(slice_cut(s->text, d->extent.end, lines.end)), "")) {
        s->give_up(s, d->at,
                   text.ptr ? "the declaration shares its line"
                            : "no module of the crate has the new folder");
        return;
    }
    head.len -= strlen("mod ");
    const char *narrow = slice_ends_with(head, "pub(super) ") ? "pub(super) " : "";
    head.len -= strlen(narrow);
    uint32_t at = place_for_declaration(s->before->metadata(s->before, parent));
    const char *end = move_line_end(text);
    s->edit(s, s->file, lines, SLICE(""));
    s->edit(s, parent, (span){at, at},
            FORMAT_SLICE(s->pool, "%s%.*s%smod %.*s;%s",
                         at && !char_is_among(text.ptr[at - 1], "\r\n") ? end : "",
                         SLICE_ARGS(head), *narrow || d->flags & DECL_PRIVATE ? "pub(crate) " : "",
                         SLICE_ARGS(path_name(place.new)), end));
}

static void mend_declaration(move_scope *s, decl_id id)
{
    const decl *d = &s->facts->decls[id];
    file_id file = s->imports[s->facts->ops[d->type].a].file;
    module_place place = file ? place_of(s, file) : (module_place){0};
    span name = move_span_of(s, d->at, path_name(place.old));
    if (name.end == name.start || slice_equals(place.old, place.new))
        return;
    if (name_check(&language_rust.names, path_name(place.new), false, NULL) != CG_OK)
        s->refuse(s, d->at, "the new name cannot be a module's");
    else if (changes_parent(s, file, place))
        move_declaration(s, id, place);
    else
        move_replace(s, name, path_name(place.new));
}

/* Paths. */

/* Where the path that ends at `offset` starts, as far as it is written in one piece. */
static uint32_t start_of_path(slice text, uint32_t offset)
{
    while (slice_ends_with(slice_cut(text, 0, offset), "::")) {
        span part = name_around(&language_rust.names, slice_cut(text, 0, offset - 2), offset - 2);
        if (part.start == part.end)
            break;
        offset = part.start;
    }
    return offset;
}

/* A path to a module with a new parent starts at its crate, even within `use crate::{...}`. */
static void rewrite_path(move_scope *s, op_id id, span name, file_id file)
{
    module_place place = place_of(s, file);
    op_id first = move_chain_start(s->facts, id);
    uint32_t start = start_of_path(s->text, name.start), parts = 0, written = 0;
    for (op_id part = id; part != first; part = s->facts->ops[part].a)
        parts++;
    for (uint32_t at = start; at < name.start; at++)
        written += s->text.ptr[at] == ':';
    bool is_own_crate = rust_root_of(s->before, file) == rust_root_of(s->before, s->file);
    bool starts_at_crate = s->module_of(s, first).file == rust_root_of(s->before, file);
    if (written >= 2 * parts && is_own_crate)
        move_replace(s, (span){start, name.end}, full_path(s, place));
    else if (written + 2 >= 2 * parts && starts_at_crate)
        move_replace(s,
                     (span){written >= 2 * parts
                                ? name_around(&language_rust.names, s->text, start).end + 2
                                : start,
                            name.end},
                     path_in_crate(s, place));
    else
        s->give_up(s, name.start, "this list of imports would have to be split");
}

static void mend_path(move_scope *s, op_id id)
{
    const op *o = &s->facts->ops[id];
    module_ref module = s->module_of(s, id);
    if (module.kind != MODULE_FILE || (module.name && *module.name) ||
        path_is_absolute(move_path_of(s, module.file).ptr) ||
        slice_equals(move_path_of(s, module.file), move_new_path_of(s, module.file)))
        return;
    module_place place = place_of(s, module.file);
    span name = move_span_of(s, o->at, path_name(place.old));
    if (name.end == name.start || o->flags & (OP_HIDDEN | OP_GENERATED) ||
        module.file == rust_root_of(s->before, module.file))
        return;

    /* A name that a `use` has brought in is mended there. */
    decl_id bound = o->kind == OP_MEMBER ? 0 : facts_import_named(s->facts, o);
    if (changes_parent(s, module.file, place) && (!bound || declares_file(s->facts, bound)))
        rewrite_path(s, id, name, module.file);
    else
        move_replace(s, name, path_name(place.new));
}

static uint32_t count_inline_modules(const facts *f, uint32_t offset)
{
    uint32_t count = 0;
    for (decl_id id = 1; id < f->decl_count; id++)
        count += f->decls[id].kind == DECL_NAMESPACE && span_holds(f->decls[id].extent, offset);
    return count;
}

/* Mends the run of `super`s at `offset` if it leads elsewhere now, and gives its end. */
static uint32_t mend_supers(move_scope *s, uint32_t offset)
{
    uint32_t end = offset + strlen("super"), levels = 1;
    for (; slice_starts_with(slice_cut(s->text, end, s->text.len), "::super"); levels++)
        end += strlen("::super");
    file_id target = s->file;
    slice now = place_of(s, s->file).new;
    for (uint32_t inner = count_inline_modules(s->facts, offset); levels > inner && target;
         levels--) {
        target = rust_parent_of_file(s->before, target).file;
        now = path_folder(now);
    }
    if (!target || slice_equals(place_of(s, target).new, now))
        return end;
    bool is_visibility = slice_ends_with(slice_cut(s->text, 0, offset), "pub(");
    move_replace(s, (span){offset, end},
                 is_visibility ? SLICE("crate") : full_path(s, place_of(s, target)));
    return end;
}

void rust_mend_paths(move_scope *s)
{
    for (decl_id id = 1; id < s->facts->decl_count; id++)
        if (declares_file(s->facts, id))
            mend_declaration(s, id);
    for (op_id id = 1; id < s->facts->op_count; id++)
        if (s->facts->ops[id].kind >= OP_NAME && s->facts->ops[id].kind <= OP_MEMBER)
            mend_path(s, id);
    if (slice_equals(path_folder(s->path), path_folder(s->new_path)))
        return;
    span_vec inert = {0};
    comments_and_strings_find(&inert, &language_rust.lexical, s->text);
    for (uint32_t at = 0; name_find(&language_rust.names, s->text, SLICE("super"), &at); at++)
        if (!span_holding(&inert, at))
            at = mend_supers(s, at);
    vec_free(&inert);
}
