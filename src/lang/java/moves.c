/* moves.c: mends package declarations, imports and qualified names. A file's package follows its
 * folder if it did so before. Classes that are parted get imports of each other. */
#include "base/pool_vec.h"
#include "base/text.h"
#include "lang/common/tokenizer.h"
#include "lang/java/java.h"

static slice package_of(move_scope *s, file_id file)
{
    const char *package = project_metadata(s->before, file, JAVA_META_PACKAGE, 0);
    return slice_of(package ? package : "");
}

/* Sets *root to the folder of the file's default package, if its folder agrees with its package. */
static bool source_root_of(move_scope *s, file_id file, slice *root)
{
    slice path = move_path_of(s, file);
    return slice_ends_with(path, ".java") &&
           move_root_of(path_folder(path), replace_char(s->pool, package_of(s, file), '.', '/'),
                        root);
}

/* The file's own source root if that holds it still, else the innermost other one, or `.../java`.
 */
static bool find_new_root(move_scope *s, slice own, slice folder, slice *out)
{
    *out = own.len ? s->moved(s, own) : own;
    if (path_is_within(folder, *out))
        return true;
    bool is_found = false;
    slice root;
    vec_each(other, &s->sources)
        if (source_root_of(s, *other, &root) && path_is_within(folder, root) &&
            (!is_found || root.len > out->len)) {
            *out = root;
            is_found = true;
        }
    for (root = folder; !is_found && root.len; root = path_folder(root))
        is_found = slice_is(path_name(*out = root), "java");
    return is_found;
}

static slice new_package_of(move_scope *s, file_id file)
{
    slice folder = path_folder(move_new_path_of(s, file)), root;
    if (slice_equals(folder, path_folder(move_path_of(s, file))) ||
        !source_root_of(s, file, &root) || !find_new_root(s, root, folder, &root))
        return package_of(s, file);
    return replace_char(s->pool, move_path_under(folder, root), '/', '.');
}

/* What a package is called afterwards: another name only if all its files go to that. */
static slice successor_of(move_scope *s, slice package)
{
    slice found = {0};
    each_of(file, s->before->providers(s->before, java_package_label(s->pool, package))) {
        if (!slice_equals(package_of(s, *file), package))
            continue;
        if (found.ptr && !slice_equals(found, new_package_of(s, *file)))
            return package;
        found = new_package_of(s, *file);
    }
    return found.ptr ? found : package;
}

/* One file. */

typedef struct {
    move_scope *scope;
    slice package;       /* Its own, afterwards. */
    span declared;       /* The name in its package declaration; empty if it has none. */
    uint32_t header_end; /* Where that declaration ends, or the file's code starts. */
    text_vec wildcards;  /* The packages that it imports whole, afterwards. */
    text_vec imports;    /* The classes that it needs to import. */
} file_mender;

static void find_declaration(file_mender *self)
{
    move_scope *s = self->scope;
    tokenizer reader;
    tokenizer_start(&reader, s->text, &language_java.lexical, TOKENIZER_NONE);
    slice old = package_of(s, s->file);
    bool is_inside = false;
    self->header_end = s->text.len - text_without_bom(s->text).len;
    for (lexeme next; old.len && tokenizer_next(&reader, &next);) {
        slice text = slice_cut(s->text, next.at.start, next.at.end);
        if (is_inside && slice_is(text, ";")) {
            self->header_end = next.at.end;
            return;
        }
        if (is_inside && next.kind == LEXEME_WORD)
            self->declared =
                (span){self->declared.end ? self->declared.start : next.at.start, next.at.end};
        is_inside |= next.kind == LEXEME_WORD && slice_is(text, "package");
    }
}

/* `a.b.C`, in an import or in code. */
static void mend_qualified(file_mender *self, op_id id, file_id definer)
{
    move_scope *s = self->scope;
    const op *o = &s->facts->ops[id], *first = &s->facts->ops[move_chain_start(s->facts, id)];
    slice package = new_package_of(s, definer);
    if (slice_equals(package, package_of(s, definer)) || s->module_of(s, o->a).kind != MODULE_SPACE)
        return;
    if (package.len)
        move_replace(s, (span){first->at, o->at},
                     FORMAT_SLICE(s->pool, "%.*s.", SLICE_ARGS(package)));
    else
        s->refuse(s, o->at, "a class of the default package cannot be imported");
}

static bool has_text(const text_vec *list, slice text)
{
    vec_each(each, list)
        if (slice_is(text, *each))
            return true;
    return false;
}

/* A plain `C` that no import names came from the file's package or from a wildcard. */
static void mend_simple(file_mender *self, const op *o, file_id definer)
{
    move_scope *s = self->scope;
    slice package = new_package_of(s, definer), name = facts_string(s->facts, o->b);
    bool is_as_before = slice_equals(package, package_of(s, definer)) &&
                        slice_equals(self->package, package_of(s, s->file));
    if (is_as_before || slice_equals(package, self->package) || facts_import_named(s->facts, o) ||
        has_text(&self->wildcards, package))
        return;
    if (slice_equals(name, path_without_extension(path_name(move_path_of(s, definer)))))
        name = path_without_extension(path_name(move_new_path_of(s, definer)));
    slice qualified = FORMAT_SLICE(s->pool, "%.*s.%.*s", SLICE_ARGS(package), SLICE_ARGS(name));
    if (!package.len)
        s->refuse(s, o->at, "a class of the default package cannot be imported");
    else if (!has_text(&self->imports, qualified))
        pool_push(s->pool, &self->imports, qualified.ptr);
}

static void mend_wildcards(file_mender *self)
{
    move_scope *s = self->scope;
    each_member(id, s->facts, 0) {
        const decl *d = &s->facts->decls[id];
        const op *o = &s->facts->ops[d->type];
        if (!(d->flags & DECL_WILDCARD) || d->flags & DECL_HIDDEN || o->kind != OP_IMPORT)
            continue;
        slice package = facts_string(s->facts, s->facts->imports[o->a].specifier);
        slice now = successor_of(s, package);
        span where = move_span_of(s, o->at, package);
        if (now.len && where.end > where.start)
            move_replace(s, where, now);
        pool_push(s->pool, &self->wildcards, arena_strdup(s->pool, now));
    }
}

/* A module lists the packages that it exports or opens. */
static void mend_exposed(move_scope *s)
{
    const char *package;
    for (uint32_t nth = 0; (package = facts_metadata(s->facts, JAVA_META_EXPOSED, nth)); nth++) {
        slice name = slice_of(package), now = successor_of(s, name);
        for (uint32_t at = 0; name_find(&language_java.names, s->text, name, &at); at++)
            if (slice_ends_with(slice_trim(slice_cut(s->text, 0, at)), "s") &&
                s->text.ptr[at + name.len] != '.')
                move_replace(s, (span){at, at + name.len}, now);
    }
}

/* New imports go before the first that the file has, or else after its package declaration. */
static void write_header(file_mender *self)
{
    move_scope *s = self->scope;
    const char *end = move_line_end(s->text);
    const decl *first = &s->facts->decls[s->facts->decls[0].child];
    bool has_imports = first->kind == DECL_IMPORT,
         is_new = !self->declared.end && self->package.len;
    strbuf added = {0};
    if (self->declared.end && !self->package.len)
        s->give_up(s, self->declared.start, "the file would be in the default package");
    else if (self->declared.end)
        move_replace(s, self->declared, self->package);
    if (is_new)
        strbuf_printf(&added, "package %.*s;%s%s", SLICE_ARGS(self->package), end, end);
    bool follows_package = self->declared.end && !has_imports;
    strbuf_puts(&added, follows_package && self->imports.len ? end : "");
    vec_each(each, &self->imports)
        strbuf_printf(&added, "%simport %s;%s", follows_package ? end : "", *each,
                      follows_package ? "" : end);
    uint32_t at = has_imports && !is_new ? first->extent.start : self->header_end;
    if (added.len)
        s->edit(s, s->file, (span){at, at}, strbuf_slice(&added));
    strbuf_free(&added);
}

static void check_package_name(file_mender *self)
{
    for (slice rest = self->package, part; slice_next(&rest, '.', &part);)
        if (name_check(&language_java.names, part, false, NULL) != CG_OK)
            self->scope->refuse(self->scope, self->declared.start,
                                "the folder's name cannot be a package's");
}

void java_mend_imports(move_scope *s)
{
    file_mender self = {s, new_package_of(s, s->file)};
    find_declaration(&self);
    check_package_name(&self);
    mend_wildcards(&self);
    mend_exposed(s);
    for (op_id id = 1; id < s->facts->op_count; id++) {
        const op *o = &s->facts->ops[id];
        file_id definer = o->kind == OP_NAME || o->kind == OP_MEMBER ? s->definer_of(s, id) : 0;
        if (definer && o->kind == OP_MEMBER)
            mend_qualified(&self, id, definer);
        else if (definer)
            mend_simple(&self, o, definer);
    }
    write_header(&self);
}
