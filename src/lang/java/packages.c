/* packages.c: package and import declarations, and the rules that find a package.
 *
 * A package is a space. It is known by what its files declare and never by their folders, so any
 * layout of source roots works. Each file provides its package and the packages around it, which
 * lets a qualified name be followed one part at a time. */
#include "lang/java/java.h"

/* A longer package name is cut short, since each of its prefixes is stored. */
enum {
    MAX_PACKAGE_LENGTH = 1000
};

slice java_package_label(arena *pool, slice package)
{
    return FORMAT_SLICE(pool, "java:%.*s", SLICE_ARGS(package));
}

static const node *dotted_name_in(const node *n)
{
    const node *name = node_child(n, N_scoped_identifier);
    return name ? name : node_child(n, N_identifier);
}

/* The text of a dotted name, without any white space and comments between its parts. */
static slice spell(lowering *lx, const node *name)
{
    char *text = arena_alloc(lx->pool, text_of(lx, name).len + 1), *end = text;
    for (uint32_t i = 0; name && i < name->size; i++) {
        if (name[i].kind != N_identifier)
            continue;
        if (end > text)
            *end++ = '.';
        slice part = text_of(lx, &name[i]);
        end = copy_and_advance(end, part.ptr, part.len);
    }
    return slice_cut((slice){text, end - text}, 0, MAX_PACKAGE_LENGTH);
}

void java_package(lowering *lx, const node *n)
{
    slice package = spell(lx, dotted_name_in(n));
    java_state_of(lx)->package = package;
    add_metadata(lx, JAVA_META_PACKAGE, package);

    slice provided = java_package_label(lx->pool, package);
    for (size_t end = 0; end <= provided.len; end++)
        if (end == provided.len || provided.ptr[end] == '.')
            add_metadata(lx, META_PROVIDES, slice_cut(provided, 0, end));

    each_named(part, n)
        if (node_is(part, N_annotation, N_marker_annotation))
            java_annotation(lx, part);
}

static bool has_capital(const lowering *lx, const node *name)
{
    for (uint32_t i = 0; name && i < name->size; i++)
        if (name[i].kind == N_identifier && is_capitalised(text_of(lx, &name[i])))
            return true;
    return false;
}

/* `import a.b.C.D` does not say where the package ends. The last `members` parts are sure to be
 * members, and so is taken any part from the first capital on. A member may still prove a
 * package. */
static op_id lower_imported(lowering *lx, const node *name, int members)
{
    if (node_kind(name) != N_scoped_identifier || (members <= 0 && !has_capital(lx, name)))
        return emit_import(lx, spell(lx, name), node_start(name), false);
    op_id scope = lower_imported(lx, node_field(name, F_scope), members - 1);
    return emit_member(lx, scope, node_field(name, F_name), ROLE_IMPORT);
}

void java_import(lowering *lx, const node *n)
{
    const node *name = dotted_name_in(n), *star = node_child(n, N_asterisk);
    int is_static = node_child(n, T_STATIC) != NULL;
    lombok_note_import(lx, text_of(lx, name), star);
    if (!star) {
        op_id target = lower_imported(lx, name, 1 + is_static);
        set_type(lx, declare(lx, DECL_IMPORT, node_field(name, F_name), n, 0), target);
        return;
    }

    /* A file's own package hides what `import a.*` brings, so it is imported before the first. */
    java_state *state = java_state_of(lx);
    if (!state->has_wildcards) {
        op_id own = hidden(lx, emit_import(lx, state->package, n->start, false));
        declare_wildcard(lx, spec_of(lx, DECL_IMPORT, star, n, DECL_HIDDEN), own);
        state->has_wildcards = true;
    }
    op_id source = lower_imported(lx, name, is_static);
    declare_wildcard(lx, spec_of(lx, DECL_IMPORT, star, n, 0), source);
}

/* Of a module's directives, only those about services name classes. */
void java_module(lowering *lx, const node *n)
{
    if (node_child(n, T_OPEN))
        add_metadata(lx, JAVA_META_EXPOSED, SLICE("*"));
    each_named(directive, node_field(n, F_body)) {
        if (node_is(directive, N_exports_module_directive, N_opens_module_directive))
            add_metadata(lx, JAVA_META_EXPOSED, spell(lx, node_first_named(directive)));
        else if (node_is(directive, N_uses_module_directive, N_provides_module_directive))
            each_named(class, directive)
                java_type(lx, class);
    }
}

bool java_is_private(project *p, file_id file)
{
    const char *package = facts_metadata(p->metadata(p, file), JAVA_META_PACKAGE, 0);
    file_id module = project_nearest(p, project_folder_of(p, file), "module-info.java");
    return package && module &&
           !project_has_metadata(p, module, JAVA_META_EXPOSED, slice_of(package)) &&
           !project_has_metadata(p, module, JAVA_META_EXPOSED, SLICE("*"));
}

static bool is_package(project *p, slice name)
{
    slice provided = java_package_label(p->pool, name);
    return !name.len || p->providers(p, provided).len > 0;
}

module_ref java_resolve_import(project *p, file_id from, slice specifier)
{
    (void)from;
    return (module_ref){.kind = is_package(p, specifier) ? MODULE_SPACE : MODULE_EXTERNAL,
                        .name = arena_strdup(p->pool, specifier)};
}

module_ref java_resolve_submodule(project *p, module_ref parent, slice name)
{
    if (parent.kind != MODULE_SPACE)
        return (module_ref){MODULE_UNKNOWN};
    const char *dotted = arena_format(p->pool, "%s.%.*s", parent.name, SLICE_ARGS(name));
    return java_resolve_free_name(p, 0, slice_of(dotted));
}

module_ref java_resolve_free_name(project *p, file_id from, slice name)
{
    module_ref found = java_resolve_import(p, from, name);
    return found.kind == MODULE_SPACE ? found : (module_ref){MODULE_UNKNOWN};
}

const char *java_space_of(arena *pool, slice path, const facts *file)
{
    (void)pool, (void)path;
    const char *package = facts_metadata(file, JAVA_META_PACKAGE, 0);
    return package ? package : "";
}

/* Several modules of one repository may declare the same class: the nearest in the tree wins. The
 * library's comes last, for a project that is itself part of the platform. */
int java_linkage_rank(slice from_path, slice definition_path)
{
    if (slice_starts_with(definition_path, "/"))
        return INT32_MAX;
    int climbed = 0;
    for (slice folder = path_folder(from_path);
         folder.len > 1 && !path_is_within(definition_path, folder); folder = path_folder(folder))
        climbed++;
    return climbed;
}
