#include "analysis/navigate/closures.h"

enum {
    MAX_PATH_PARTS = 2
};

static const op *context_of(const facts *f, decl_id closure)
{
    return &f->ops[facts_detail(f, closure)->context];
}

/* The string that a call has as its first argument, or 0. */
static string_id title_of(const facts *f, const op *call)
{
    op_list arguments = facts_list(f, call->kind == OP_CALL ? call->b : 0);
    const op *first = &f->ops[arguments.len ? arguments.items[0] : 0];
    return first->kind == OP_CONST && first->sub == LITERAL_STRING ? first->b : 0;
}

bool closure_stands_alone(const facts *file, decl_id closure)
{
    decl_id around = file->decls[closure].parent;
    while (around && !decl_is_callable(&file->decls[around]))
        around = file->decls[around].parent;
    return !around || title_of(file, context_of(file, closure));
}

/* The last names of a path such as `a.b.c`. Returns whether it wrote any. */
static bool add_path(strbuf *out, const facts *f, op_id id, int parts)
{
    const op *o = &f->ops[id];
    while (o->kind == OP_APPLY)
        o = &f->ops[o->a];
    string_id name = o->kind == OP_LOCAL ? f->decls[o->a].name : op_has_role(o) ? o->b : 0;
    if (!name)
        return false;
    if (o->kind == OP_MEMBER && parts > 1 && add_path(out, f, o->a, parts - 1))
        strbuf_putc(out, '.');
    strbuf_add(out, facts_string(f, name));
    return true;
}

/* A title is cut at its first line break. */
static void add_call(strbuf *out, const facts *f, const op *call)
{
    const char *title = facts_string(f, title_of(f, call)).ptr;
    if (*title)
        strbuf_printf(out, "(\"%.*s\")", (int)strcspn(title, "\r\n"), title);
    strbuf_puts(out, " callback");
}

void closure_name(strbuf *out, const facts *file, decl_id closure)
{
    const op *context = context_of(file, closure);
    bool has_path = (context->kind == OP_CALL || context->kind == OP_ASSIGN) &&
                    add_path(out, file, context->a, MAX_PATH_PARTS);
    if (!has_path)
        strbuf_puts(out, context->kind == OP_RETURN ? "returned function" : "unnamed function");
    else if (context->kind == OP_CALL)
        add_call(out, file, context);
}
