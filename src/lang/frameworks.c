/* frameworks.c: finds the unknown frameworks that a lowered file uses. */
#include "lang/frameworks.h"

#include "lang/common/lower.h"

const web_rule unknown_framework[] = {{0}};

static bool is_under_any(slice used, const char *modules)
{
    for (slice rest = slice_of(modules), module; slice_next(&rest, ' ', &module);)
        if (slice_equals(slice_cut(used, 0, module.len), module) &&
            (used.len == module.len || strchr("./", used.ptr[module.len])))
            return true;
    return false;
}

void frameworks_label_unknown(lowering *lx)
{
    const framework *each = lx->lang->ecosystem->frameworks;
    u32_vec used = {0};
    if (each)
        builder_list_modules(lx->out, &used);
    for (; used.len && each->name; each++) {
        bool is_used = false;
        for (uint32_t i = 0; each->rules == unknown_framework && i < used.len && !is_used; i++)
            is_used = is_under_any(builder_string(lx->out, used.items[i]), each->modules);
        if (is_used)
            add_metadata(lx, META_PROVIDES,
                         slice_of(arena_format(lx->pool, FRAMEWORK_LABEL, each->name)));
    }
    vec_free(&used);
}
