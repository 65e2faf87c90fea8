/* moves.c: mends `import` and `from` statements, and the dotted names that go through a module.
 *
 * A module's *place* is its path without ".py" or "/__init__.py". */
#include "base/pool_vec.h"
#include "lang/python/modules.h"
#include "lang/python/python.h"

typedef struct {
    slice old, new;
} module_place;

static slice place_of_path(slice path)
{
    slice stem = path_without_extension(path);
    return slice_is(path_name(stem), "__init__") ? path_folder(stem) : stem;
}

/* False for what is no module of the project. */
static bool find_place(move_scope *s, module_ref module, module_place *out)
{
    slice path = module.kind == MODULE_FILE    ? move_path_of(s, module.file)
                 : module.kind == MODULE_SPACE ? slice_of(module.name)
                                               : SLICE("/");
    if (slice_starts_with(path, "/"))
        return false;
    slice new_path = path.len ? s->moved(s, path) : path;
    *out = module.kind == MODULE_FILE ? (module_place){place_of_path(path), place_of_path(new_path)}
                                      : (module_place){path, new_path};
    return true;
}

/* Absolute names start at the nearest folder above that is no package. */
static slice root_above(project *p, slice place)
{
    slice folder = path_folder(place);
    while (folder.len && project_file_in(p, folder, "__init__.py"))
        folder = path_folder(folder);
    return folder;
}

static slice dotted(move_scope *s, uint32_t at, slice relative)
{
    for (slice rest = relative, part; slice_next(&rest, '/', &part);)
        if (name_check(&language_python.names, part, false, NULL) != CG_OK)
            s->refuse(s, at, "the new path cannot be imported");
    return replace_char(s->pool, relative, '/', '.');
}

/* `written` is what the module was called, if that was absolute; else empty. */
static slice absolute_name(move_scope *s, uint32_t at, module_place place, slice written)
{
    slice root;
    if (!written.len || !move_root_of(place.old, replace_char(s->pool, written, '.', '/'), &root))
        root = root_above(s->before, place.old);
    root = root.len ? s->moved(s, root) : root;
    if (!path_is_within(place.new, root))
        root = root_above(s->after, place.new);
    return dotted(s, at, move_path_under(place.new, root));
}

/* A relative name stays one, unless it would have to leave the top package. */
static slice name_for(move_scope *s, uint32_t at, module_place place, slice written)
{
    if (!slice_starts_with(written, "."))
        return absolute_name(s, at, place, written);
    strbuf dots = {0};
    slice common = path_folder(s->new_path),
          old_root = root_above(s->before, place_of_path(s->path));
    for (strbuf_putc(&dots, '.'); !path_is_within(place.new, common); common = path_folder(common))
        strbuf_putc(&dots, '.');
    bool is_package = common.len > old_root.len || project_file_in(s->after, common, "__init__.py");
    strbuf_add(&dots, dotted(s, at, move_path_under(place.new, common)));
    slice relative = slice_of(pool_take(s->pool, &dots));
    return is_package ? relative : absolute_name(s, at, place, SLICE(""));
}

/* Statements. */

/* An `import`'s module, or a `from` statement's with the names after it. */
typedef struct {
    op_id module;
    span written;
    module_place place;
    uint32_t names;
} statement;

/* Whether the op names a submodule of `parent` by its own name, and that does not move with it. */
static bool leaves_parent(move_scope *s, op_id id, module_place parent, module_place *out)
{
    slice name = facts_string(s->facts, s->facts->ops[id].b);
    return find_place(s, s->module_of(s, id), out) &&
           slice_equals(path_folder(out->old), parent.old) &&
           slice_equals(path_name(out->old), name) &&
           !(slice_equals(path_folder(out->new), parent.new) &&
             slice_equals(path_name(out->new), name));
}

static const decl *binding_of(const facts *f, op_id target)
{
    for (decl_id id = 1; id < f->decl_count; id++)
        if (f->decls[id].kind == DECL_IMPORT && f->decls[id].type == target)
            return &f->decls[id];
    return f->decls;
}

/* A name of the list with its alias and one of the commas beside it. */
static span listed_span(const move_scope *s, span item)
{
    slice after = slice_cut(s->text, item.end, s->text.len),
          before = slice_trim(slice_cut(s->text, 0, item.start));
    if (!slice_starts_with(slice_trim(after), ","))
        return (span){before.ptr + before.len - 1 - s->text.ptr, item.end};
    slice rest = slice_trim(after);
    const char *next = rest.ptr + 1;
    while (next < s->text.ptr + s->text.len && *next == ' ')
        next++;
    return (span){item.start, next - s->text.ptr};
}

/* Takes a submodule out of a list of names, into a statement of its own before that. */
static void split_off(move_scope *s, op_id id, module_place place, slice package)
{
    const op *o = &s->facts->ops[id];
    const decl *bound = binding_of(s->facts, id);
    span item = {o->at, bound->at + facts_string(s->facts, bound->name).len};
    slice alias = slice_cut(s->text, o->at + path_name(place.old).len, item.end);
    uint32_t start = bound->extent.start;
    slice indent = slice_cut(
        s->text, lines_start(&s->facts->lines, lines_line_of(&s->facts->lines, start)), start);
    bool starts_line = !slice_trim(indent).len;
    s->edit(s, s->file, listed_span(s, item), SLICE(""));
    s->edit(s, s->file, (span){start, start},
            FORMAT_SLICE(s->pool, "from %.*s import %.*s%.*s%s%.*s", SLICE_ARGS(package),
                         SLICE_ARGS(path_name(place.new)), SLICE_ARGS(alias),
                         starts_line ? move_line_end(s->text) : "; ",
                         SLICE_ARGS(starts_line ? indent : SLICE(""))));
}

static void mend_statement(move_scope *s, statement from)
{
    slice written = slice_cut(s->text, from.written.start, from.written.end);
    bool is_affected = !slice_equals(from.place.old, from.place.new) ||
                       (slice_starts_with(written, ".") && !slice_equals(s->path, s->new_path));
    slice name = is_affected ? name_for(s, from.written.start, from.place, written) : written;
    for (op_id id = from.module + 1; id <= from.module + from.names; id++) {
        module_place place;
        if (!leaves_parent(s, id, from.place, &place))
            continue;
        uint32_t at = s->facts->ops[id].at;
        module_place parent = {from.place.old, path_folder(place.new)};
        slice package = name_for(s, at, parent, written);
        if (!package.len)
            s->give_up(s, at, "a top-level module needs an `import` statement");
        else if (from.names > 1 && !slice_equals(parent.new, from.place.new))
            split_off(s, id, place, package);
        else
            move_replace(s, (span){at, at + path_name(place.old).len},
                         dotted(s, at, path_name(place.new)));
        name = from.names == 1 && package.len ? package : name;
    }
    move_replace(s, from.written, name);
}

/* Uses. */

/* A name that a plain `import a`, or a `from p import a` with no alias, has bound to a module. */
static void mend_bound_name(move_scope *s, op_id id, module_place place)
{
    const op *o = &s->facts->ops[id];
    const decl *bound = &s->facts->decls[facts_import_named(s->facts, o)];
    const op *target = &s->facts->ops[bound->type];
    slice name = path_name(place.old);
    span where = move_span_of(s, o->at, name);
    if (bound->kind != DECL_IMPORT || where.end == where.start ||
        !slice_equals(facts_string(s->facts, bound->name), name))
        return;
    if (target->kind == OP_MEMBER && target->at == bound->at)
        move_replace(s, where, path_name(place.new));
    else if (target->kind == OP_IMPORT && (target->at == bound->at || target->flags & OP_HIDDEN))
        move_replace(s, where, absolute_name(s, o->at, place, name));
}

/* The `b` of `a.b.f()`. One that goes to another package is written in full. */
static void mend_dotted(move_scope *s, op_id id)
{
    const op *o = &s->facts->ops[id], *first = &s->facts->ops[move_chain_start(s->facts, id)];
    module_place parent, place;
    if (!find_place(s, s->module_of(s, o->a), &parent) || !leaves_parent(s, id, parent, &place))
        return;
    span name = {o->at, o->at + path_name(place.old).len};
    slice written = slice_cut(s->text, first->at, name.end), root;
    if (slice_equals(path_folder(place.new), parent.new))
        move_replace(s, name, dotted(s, o->at, path_name(place.new)));
    else if (move_root_of(place.old, replace_char(s->pool, written, '.', '/'), &root))
        move_replace(s, (span){first->at, name.end}, absolute_name(s, o->at, place, written));
}

void python_mend_imports(move_scope *s)
{
    const facts *f = s->facts;
    for (op_id id = 1; id < f->op_count; id++) {
        const op *o = &f->ops[id];
        statement from = {id};
        if (o->flags & OP_HIDDEN)
            continue;
        if (o->kind == OP_MEMBER && o->sub != ROLE_IMPORT)
            mend_dotted(s, id);
        if ((o->kind == OP_NAME || o->kind == OP_LOCAL) && facts_import_named(f, o) &&
            find_place(s, s->module_of(s, id), &from.place) &&
            !slice_equals(from.place.old, from.place.new))
            mend_bound_name(s, id, from.place);
        if (o->kind != OP_IMPORT || !find_place(s, s->imports[o->a], &from.place))
            continue;
        from.written = move_span_of(s, o->at, facts_string(f, f->imports[o->a].specifier));
        for (const op *next = o + 1; next < f->ops + f->op_count && next->kind == OP_MEMBER &&
                                     next->a == id && next->sub == ROLE_IMPORT;
             next++)
            from.names++;
        if (from.written.end > from.written.start)
            mend_statement(s, from);
    }
}
