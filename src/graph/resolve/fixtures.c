/* fixtures.c: the fixture that a test runner passes to a parameter. */
#include "graph/resolve/resolver.h"

/* A fixture that asks for its own name means the one that it overrides. */
static symbol fixture_among(resolver *r, const binding *found, symbol asker)
{
    for (uint32_t i = found->len; i--;) {
        symbol s = found->items[i].sym;
        if (read_decl(r, s)->flags & DECL_FIXTURE && !symbol_equals(s, asker))
            return s;
    }
    return (symbol){0};
}

static symbol fixture_in_file(resolver *r, file_id file, name wanted, symbol asker)
{
    const type *module = module_type(r, (module_ref){MODULE_FILE, file, NULL});
    return fixture_among(r, module_member(r, module, wanted, ROLE_CALL), asker);
}

symbol fixture_for(resolver *r, symbol parameter)
{
    const char *shared = r->ecosystem->testing.shared_file;
    const decl *d = decl_of(r, parameter);
    symbol asker = parent_of(r, parameter);
    if (!shared || d->kind != DECL_PARAM || d->flags & (DECL_RECEIVER | DECL_OPTIONAL) ||
        !(read_decl(r, asker)->flags & DECL_TEST))
        return (symbol){0};
    name wanted = name_of(r, parameter);
    symbol found = fixture_among(r, member_of(r, self_type(r, asker), wanted, ROLE_CALL), asker);
    if (!found.file)
        found = fixture_in_file(r, asker.file, wanted, asker);
    project *view = &r->rules_view;
    for (file_id file =
             found.file ? 0 : project_nearest(view, project_folder_of(view, asker.file), shared);
         file && !found.file; file = project_next_above(view, file))
        found = fixture_in_file(r, file, wanted, asker);
    return found;
}

const type *fixture_type(resolver *r, symbol parameter)
{
    symbol fixture = fixture_for(r, parameter);
    if (!fixture.file)
        return &unknown_type;
    const type *result = result_of(r, fixture);
    slice rest = slice_of(r->ecosystem->testing.fixture_wrappers);
    for (slice each; result->kind == TYPE_INSTANCE && slice_next(&rest, ' ', &each);) {
        const type *wrapper = prelude_type(r, arena_strdup(&r->pool, each));
        const type *as =
            in_library(r, result->sym) ? as_ancestor(r, result, wrapper->sym, NULL) : NULL;
        result = as ? type_arg(as, 0) : result;
    }
    return type_inferred(&r->pool, result, true);
}
