/* ambient.c: the modules that a file declares by name, and the files that it refers to. */
#include "lang/javascript/javascript.h"
#include "lang/javascript/modules.h"

static bool declares_after(lowering *lx, decl_id last)
{
    each_declared(id, lx, 0)
        if (id > last && decl_at(lx, id)->kind != DECL_IMPORT)
            return true;
    return false;
}

static void note_clashes(lowering *lx, decl_id last)
{
    map *names = &js_state_of(lx)->ambient_names;
    each_declared(id, lx, 0) {
        const decl *d = decl_at(lx, id);
        if (id <= last || !d->name || d->flags & DECL_WILDCARD ||
            !(d->flags & (DECL_EXPORTED | DECL_EXPORT_ONLY)))
            continue;
        uint64_t *module = map_slot(names, d->name);
        if (*module && *module != last + 1)
            add_metadata(lx, JS_META_CLASHES, SLICE("true"));
        *module = last + 1;
    }
}

void js_ambient_module_body(lowering *lx, slice name, const node *body)
{
    decl_id last = 0;
    each_declared(id, lx, 0)
        last = MAX(last, id);
    js_provide(lx, name);
    js_state_of(lx)->provides_module = true;
    js_statements(lx, body);

    /* A module that only passes another on, as "node:fs" does "fs", agrees with it. */
    if (declares_after(lx, last))
        note_clashes(lx, last);
}

static void note_attribute(lowering *lx, slice directive, slice attribute, const char *key)
{
    if (directive.len <= attribute.len || !slice_starts_with(directive, attribute.ptr))
        return;
    slice rest = slice_cut(directive, attribute.len + 1, directive.len), value;
    if (slice_next(&rest, directive.ptr[attribute.len], &value) && value.len)
        add_metadata(lx, key, value);
}

void js_note_references(lowering *lx)
{
    static const char start[] = "/// <reference ";
    vec_each(comment, &lx->tree->comments) {
        slice text = text_in(lx, *comment);
        if (!slice_starts_with(text, start))
            continue;
        text = slice_trim(slice_cut(text, strlen(start), text.len));
        note_attribute(lx, text, SLICE("path="), JS_META_REFERENCED_PATH);
        note_attribute(lx, text, SLICE("types="), JS_META_REFERENCED_TYPES);
    }
}
