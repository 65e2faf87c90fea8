/* ambient.c: the modules that a file declares by name, and the files that it refers to. */
#include "lang/javascript/javascript.h"
#include "lang/javascript/modules.h"

/* The top-level declaration that follows `id`, or the first if that is 0. */
static decl_id next_after(lowering *lx, decl_id id)
{
    return id ? decl_at(lx, id)->sibling : decl_at(lx, 0)->child;
}

static bool declares_from(lowering *lx, decl_id id)
{
    while (id && decl_at(lx, id)->kind == DECL_IMPORT)
        id = next_after(lx, id);
    return id;
}

/* A module is known by its first declaration. */
static bool clashes_from(lowering *lx, decl_id first)
{
    bool clashes = false;
    for (decl_id id = first; id; id = next_after(lx, id)) {
        const decl *d = decl_at(lx, id);
        if (!d->name || d->flags & DECL_WILDCARD ||
            !(d->flags & (DECL_EXPORTED | DECL_EXPORT_ONLY)))
            continue;
        uint64_t *module = map_slot(&js_state_of(lx)->ambient_names, d->name);
        clashes |= *module && *module != first;
        *module = first;
    }
    return clashes;
}

void js_ambient_module_body(lowering *lx, slice name, const node *body)
{
    js_state *state = js_state_of(lx);
    while (next_after(lx, state->before_ambient))
        state->before_ambient = next_after(lx, state->before_ambient);
    js_provide(lx, name);
    add_metadata(lx, JS_META_AMBIENT, name);
    state->provides_module = true;
    js_statements(lx, body);

    /* A module that only passes another on, as "node:fs" does "fs", agrees with it. */
    decl_id first = next_after(lx, state->before_ambient);
    if (declares_from(lx, first) && clashes_from(lx, first))
        add_metadata(lx, JS_META_CLASHES, name);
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
