/* imports.c: `import` and `from` statements. A specifier is the dotted name, leading dots too. */
#include "lang/python/python.h"

static op_id import_module(lowering *lx, const node *name)
{
    if (!name)
        return 0;

    /* Python allows white space around the dots. */
    slice written = text_of(lx, name);
    char *specifier = arena_strdup(lx->pool, written);
    size_t len = 0;
    for (size_t i = 0; i < written.len; i++)
        if ((unsigned char)written.ptr[i] > ' ' && written.ptr[i] != '\\')
            specifier[len++] = written.ptr[i];
    return emit_import(lx, (slice){specifier, len}, name->start, false);
}

static void bind_import(lowering *lx, const node *name, const node *statement, op_id target,
                        decl_flags flags)
{
    if (name && target)
        set_type(lx, python_declare(lx, DECL_IMPORT, name, statement, flags), target);
}

static const node *imported_name(const node *item)
{
    return item->kind == N_aliased_import ? node_field(item, F_name) : item;
}

void python_import(lowering *lx, const node *statement)
{
    each_field(item, statement, F_name) {
        const node *path = imported_name(item), *name = node_field(item, F_alias);
        op_id module = import_module(lx, path);
        if (!name) {
            /* `import a.b` depends on `a.b` and binds `a`. */
            name = node_first(path);
            if (node_next(name))
                module = hidden(lx, import_module(lx, name));
        }
        bind_import(lx, name, statement, module, 0);
    }
}

void python_import_from(lowering *lx, const node *statement)
{
    op_id module = import_module(lx, node_field(statement, F_module_name));
    bind_import(lx, node_child(statement, N_wildcard_import), statement, module, DECL_WILDCARD);
    each_field(item, statement, F_name) {
        const node *name = imported_name(item), *alias = node_field(item, F_alias);
        op_id member = emit_member(lx, module, name, ROLE_IMPORT);
        bind_import(lx, alias ? alias : name, statement, member, 0);
    }
}
