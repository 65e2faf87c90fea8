/* moves.c: mends specifiers. Each keeps its style: relative or by an alias, with its extension or
 * without, by its folder or by its index file. */
#include "base/path.h"
#include "lang/common/spelling.h"
#include "lang/javascript/modules.h"
#include "lang/javascript/search.h"

/* They take a module's specifier, and are no imports. */
#define LOADERS \
    "mock doMock unmock dontMock requireActual requireMock importActual importMock resolve URL"

/* The path that a specifier spells for a file: with the extension that it has, if that is one for
 * modules, and without "/index" if it names the folder. */
static slice spelled_path(arena *pool, slice specifier, slice target, slice new_target)
{
    slice stem = js_without_extension(new_target), last = path_name(specifier);
    slice extension = slice_cut(last, js_without_extension(last).len, last.len);
    bool names_folder = slice_is(path_name(js_without_extension(target)), "index") &&
                        !slice_is(js_without_extension(last), "index");
    if (names_folder && slice_is(path_name(stem), "index"))
        return path_folder(stem);
    bool is_compiled = slice_is(extension, ".js") && js_is_typescript(new_target);
    if (extension.len && slice_equals(extension, path_extension(target)) && !is_compiled)
        return new_target;
    return FORMAT_SLICE(pool, "%.*s%.*s", SLICE_ARGS(stem),
                        SLICE_ARGS(names_folder ? SLICE("") : extension));
}

static slice relative_specifier(move_scope *s, slice path)
{
    slice way = move_way(s->pool, path_folder(s->new_path), path);
    return path_leaves_root(way) ? way
                                 : FORMAT_SLICE(s->pool, ".%s%s", way.len ? "/" : "", way.ptr);
}

static bool still_leads_to(move_scope *s, slice specifier, slice new_target)
{
    module_ref found = js_resolve_import(s->after, s->file_after, specifier);
    return found.file && slice_equals(s->after->path(s->after, found.file), new_target);
}

/* An alias stands for a folder, so the ends of the specifier and of its path agree. Sets *out to
 * the same alias, or a shorter form of it, with the rest of the new path. */
static bool by_same_alias(move_scope *s, slice specifier, slice target, slice *out)
{
    slice new_target = s->moved(s, target);
    slice old_path = spelled_path(s->pool, specifier, target, target);
    slice new_path = spelled_path(s->pool, specifier, target, new_target);
    while (specifier.len && slice_equals(path_name(specifier), path_name(old_path))) {
        specifier = path_folder(specifier);
        old_path = path_folder(old_path);
        slice root = old_path.len ? s->moved(s, old_path) : old_path;
        if (!path_is_within(new_path, root))
            continue;
        slice rest = move_path_under(new_path, root);
        *out = FORMAT_SLICE(s->pool, "%.*s%s%.*s", SLICE_ARGS(specifier),
                            specifier.len && rest.len ? "/" : "", SLICE_ARGS(rest));
        if (still_leads_to(s, *out, new_target))
            return true;
    }
    return false;
}

static bool are_in_one_package(move_scope *s, slice new_target)
{
    return project_nearest(s->after, path_folder(s->new_path), "package.json") ==
           project_nearest(s->after, path_folder(new_target), "package.json");
}

static void mend_module(move_scope *s, span where, slice target)
{
    slice specifier = slice_cut(s->text, where.start, where.end), new_target = s->moved(s, target),
          mended;
    bool is_relative = slice_starts_with(specifier, ".");
    if (still_leads_to(s, specifier, new_target))
        return;
    if (!is_relative && by_same_alias(s, specifier, target, &mended))
        move_replace(s, where, mended);
    else if (is_relative || are_in_one_package(s, new_target))
        move_replace(s, where,
                     relative_specifier(s, spelled_path(s->pool, specifier, target, new_target)));
    else
        s->give_up(s, where.start, "the package's manifest names the old path");
}

/* A style sheet, an image or a file that is yet to be built is named by its very path. */
static void mend_asset(move_scope *s, span where)
{
    slice rest = slice_cut(s->text, where.start, where.end), written;
    slice_next(&rest, '?', &written);
    const char *path = path_join(s->pool, path_folder(s->path), written);
    const char *now = path_join(s->pool, path_folder(s->new_path), written);
    slice new_path = s->moved(s, slice_of(path));
    if (!slice_is(new_path, now))
        move_replace(s, (span){where.start, where.start + written.len},
                     FORMAT_SLICE(s->pool, "%s%s", relative_specifier(s, new_path).ptr,
                                  slice_ends_with(written, "/") ? "/" : ""));
}

static void mend_specifier(move_scope *s, span where, module_ref module)
{
    slice specifier = slice_cut(s->text, where.start, where.end);
    if (specifier.len && module.file && !path_is_absolute(move_path_of(s, module.file).ptr))
        mend_module(s, where, move_path_of(s, module.file));
    else if (slice_starts_with(specifier, "./") || slice_starts_with(specifier, "../"))
        mend_asset(s, where);
}

/* `path.resolve("./a")` and `new URL("./a", base)` start elsewhere than at the file. */
static bool loads_module(const facts *f, const op *call)
{
    const op *callee = &f->ops[facts_unapplied(f, call->a)];
    slice name = facts_callee_name(f, call->a);
    op_list arguments = facts_list(f, call->b);
    if (!arguments.len || !word_is_listed(name, LOADERS))
        return false;
    if (slice_is(name, "URL"))
        return arguments.len == 2 && slice_is(facts_callee_name(f, arguments.items[1]), "url");
    return callee->kind == OP_MEMBER &&
           word_is_listed(facts_callee_name(f, callee->a), "jest vi require");
}

void js_mend_imports(move_scope *s)
{
    const facts *f = s->facts;
    for (op_id id = 1; id < f->op_count; id++) {
        const op *o = &f->ops[id];
        if (o->kind == OP_IMPORT)
            mend_specifier(s, move_span_of(s, o->at, facts_string(f, f->imports[o->a].specifier)),
                           s->imports[o->a]);
        if (o->kind != OP_CALL || !loads_module(f, o))
            continue;
        const op *first = &f->ops[facts_list(f, o->b).items[0]];
        slice specifier = facts_string(f, first->kind == OP_CONST ? first->b : 0);
        if (specifier.len)
            mend_specifier(s, move_span_of(s, first->at + 1, specifier),
                           js_resolve_import(s->before, s->file, specifier));
    }
}
