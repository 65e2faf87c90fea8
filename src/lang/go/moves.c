/* moves.c: mends import paths when a package's folder moves, and the clause of a file that leaves
 * its package. A package that moves keeps its name, by which its users go on to know it. */
#include "lang/common/tokenizer.h"
#include "lang/go/modules.h"

/* Whether the go command lets a package import another, which may be under an `internal`. */
static bool may_import(slice importer, slice imported)
{
    for (; imported.len; imported = path_folder(imported))
        if (slice_is(path_name(imported), "internal"))
            return path_is_within(importer, path_folder(imported));
    return true;
}

static void mend_import(move_scope *s, span where, slice folder)
{
    slice new_folder = folder.len ? s->moved(s, folder) : folder;
    if (may_import(path_folder(s->path), folder) &&
        !may_import(path_folder(s->new_path), new_folder))
        s->give_up(s, where.start, "an internal package would be out of reach");
    file_id manifest = project_nearest(s->after, new_folder, "go.mod");
    const char *module = project_metadata(s->after, manifest, GO_META_MODULE, 0);
    if (slice_equals(folder, new_folder) || !module)
        return;
    slice inner = move_path_under(new_folder, project_folder_of(s->after, manifest));
    move_replace(
        s, where,
        FORMAT_SLICE(s->pool, "%s%s%.*s", module, inner.len ? "/" : "", SLICE_ARGS(inner)));
}

/* The package of the files that are in the folder already, or else the folder's name. */
static slice package_in(move_scope *s, slice folder)
{
    vec_each(file, &s->sources) {
        slice path = move_path_of(s, *file);
        bool is_there = slice_equals(path_folder(path), folder) && slice_ends_with(path, ".go") &&
                        !go_is_test_path(path);
        const char *package = project_metadata(s->before, is_there ? *file : 0, GO_META_PACKAGE, 0);
        if (package)
            return slice_of(package);
    }
    return replace_char(s->pool, path_name(folder), '-', '_');
}

static void mend_clause(move_scope *s)
{
    slice folder = path_folder(s->path), new_folder = path_folder(s->new_path);
    const char *own = facts_metadata(s->facts, GO_META_PACKAGE, 0);
    if (!own || slice_equals(folder.len ? s->moved(s, folder) : folder, new_folder))
        return;
    slice name = package_in(s, new_folder);
    if (!name.len || (strcmp(own, "main") == 0 && !s->before->has_folder(s->before, new_folder)))
        return;
    tokenizer reader;
    tokenizer_start(&reader, s->text, &language_go.lexical, TOKENIZER_NONE);
    int words = 0;
    for (lexeme next; words < 2 && tokenizer_next(&reader, &next);)
        if (next.kind == LEXEME_WORD && ++words == 2)
            move_replace(s, next.at,
                         FORMAT_SLICE(s->pool, "%.*s%s", SLICE_ARGS(name),
                                      slice_ends_with(slice_of(own), "_test") ? "_test" : ""));
}

void go_mend_imports(move_scope *s)
{
    mend_clause(s);
    for (op_id id = 1; id < s->facts->op_count; id++) {
        const op *o = &s->facts->ops[id];
        if (o->kind != OP_IMPORT || s->imports[o->a].kind != MODULE_SPACE)
            continue;
        slice folder = go_folder_of_space(s->imports[o->a].name);
        span where =
            move_span_of(s, o->at, facts_string(s->facts, s->facts->imports[o->a].specifier));
        if (where.end > where.start && !slice_starts_with(folder, "/") &&
            !path_is_under(folder, GO_VENDOR))
            mend_import(s, where, folder);
    }
}
