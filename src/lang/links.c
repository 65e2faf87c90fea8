/* links.c: the manifest that says which folders stand for others; see LINKS_PATH. */
#include "lang/common/lower.h"

static void lower_links(lowering *lx, const node *root)
{
    (void)root;
    slice rest = lx->text, link, target;
    while (slice_next(&rest, '\n', &link) && slice_next(&rest, '\n', &target))
        builder_add_metadata(lx->out, link, target);
}

static bool claims(slice path)
{
    return slice_is(path, LINKS_PATH);
}

static module_ref resolve_nothing(project *p, file_id from, slice specifier)
{
    (void)p, (void)from, (void)specifier;
    return (module_ref){MODULE_UNKNOWN};
}

const ecosystem no_ecosystem = {.name = "none", .resolve_import = resolve_nothing};

const language language_links = {
    .name = "links",
    .ecosystem = &no_ecosystem,
    .is_manifest = true,
    .claims = claims,
    .lower = lower_links,
};
